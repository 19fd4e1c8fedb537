"""Findings: whether each cause is named, and how near its cost is to what its fix gains."""

import statistics
from collections.abc import Iterator

from figures import Sample, at_least, at_most
from findings.scenes import APIS, SCENES
from kinds import ROWS, RUN_S, record
from running import BUILD, NS_PER_MS, NS_PER_S, Bench, Json, Run, Scene

CAUSES = BUILD / "tests" / "findings" / "causes"
FIRST = 3
TIMINGS = 3
TIMING_S = 0.25
# Of the frame. A smaller gain cannot be told from the machine's noise.
LEAST_GAIN = 0.15
STALLS = {"table": "texture-stall", "stride": "vertex-stall", "storage": "buffer-stall",
          "compute": "buffer-stall", "many-targets": "framebuffer-stall"}


def found(run: Run, kind: str, first: int | None = None) -> Json | None:
    return next((each for each in run.report()["findings"][:first] if each["kind"] == kind), None)


def play(bench: Bench, scene: str, api: str, twin: str, frames: float, preload: bool) -> Run:
    command = [str(CAUSES), scene, twin, str(max(round(frames), 10))]
    return bench.run(command, preload, **APIS[api])


def frame_times_ns(bench: Bench, scene: str, api: str) -> list[float]:
    """Of the slow twin and the fixed one, without the library."""
    times_ns = [[NS_PER_S], [NS_PER_S]]
    for _ in range(1 + TIMINGS):
        for twin, known in zip(["slow", "fixed"], times_ns):
            run = play(bench, scene, api, twin, TIMING_S * NS_PER_S / known[-1], False)
            known.append(int(run.printed("frame")[0][0]))
    return [statistics.median(known[2:]) for known in times_ns]


Outcome = tuple[str, Json | None, Json | None, float, float]


def scene_outcomes(bench: Bench) -> Iterator[Outcome]:
    for scene, (kind, apis) in SCENES.items():
        for api in (api for api in apis if api in bench.apis):
            slow_ns, fixed_ns = frame_times_ns(bench, scene, api)
            slow, fixed = (play(bench, scene, api, twin, RUN_S * NS_PER_S / time_ns, True)
                           for twin, time_ns in (("slow", slow_ns), ("fixed", fixed_ns)))
            finding = found(slow, kind, FIRST)
            if finding and scene not in [call.get("function") for call in finding.get("stack", [])]:
                finding = None
            yield f"{api}: {scene}", finding, found(fixed, kind), slow_ns, fixed_ns


def stall_outcomes(bench: Bench) -> Iterator[Outcome]:
    for label, kind in STALLS.items():
        truth = bench.truth(Scene(label, "GLES 3", ROWS))
        yield (f"GLES 3: {label}", found(record(bench, [label], "GLES 3"), kind, FIRST),
               found(record(bench, [label], "GLES 3", "--small"), kind),
               truth.step_ns()[label], truth.step_ns("small")[label])


def causes(bench: Bench) -> Iterator[Sample]:
    """Three seconds of each slow scene and of its fixed twin"""
    missed, false, factors = [], [], []
    outcomes = [*scene_outcomes(bench), *stall_outcomes(bench)]
    for name, finding, in_twin, slow_ns, fixed_ns in outcomes:
        missed += [] if finding else [name]
        false += [name] if in_twin else []
        if finding and slow_ns - fixed_ns > LEAST_GAIN * slow_ns:
            factors.append(finding.get("cost_ns", 0) / (slow_ns - fixed_ns))
            yield Sample(f"{name}: cost / gain", factors[-1],
                         note=f"{slow_ns / NS_PER_MS:.1f} to {fixed_ns / NS_PER_MS:.1f} ms")
    yield Sample("causes not in the first three findings", len(missed), at_most(0),
                 ", ".join(missed))
    yield Sample("causes found in the fixed twin", len(false), at_most(0), ", ".join(false))
    yield Sample("part of the costs within a factor of 2",
                 statistics.fmean(0.5 <= factor <= 2 for factor in factors), at_least(0.9),
                 f"of {len(factors)}")
