"""The report's shares, against the program's own glFinish timing."""

import statistics
from collections.abc import Iterator, Mapping
from dataclasses import replace

from figures import Sample, Target, at_least, at_most, within
from running import Bench, Json, Run, Scene

SECONDS = 3
CROWD_HEAVY_SHARE = 0.85
DETAILS = "auto", "all"


def shares(times: Mapping[str, float]) -> dict[str, float]:
    return {label: time / sum(times.values()) for label, time in times.items()}


def reported_shares(report: Json, key: str = "label") -> dict[str, float]:
    found: dict[str, float] = {}
    for row in report["rows"]:
        found[row.get(key)] = found.get(row.get(key), 0) + (row.get("share") or 0)
    return found


def misplaced_percent(truth: Mapping[str, float], report: Json) -> float:
    """Half the summed differences in share."""
    true, found = shares(truth), reported_shares(report)
    return 50 * sum(abs(true.get(label, 0) - found.get(label, 0)) for label in {*true, *found})


def compare(bench: Bench, scene: Scene, detail: str = "auto",
            **settings: str) -> tuple[dict[str, float], Run]:
    """The true time of each step, and a recorded run."""
    truth, run = bench.alternate(
        lambda: bench.truth(scene),
        lambda: bench.record(scene, SECONDS, GPUFRAME_DETAIL=detail, **settings))
    return truth.step_ns(), run


def crowd(bench: Bench) -> Iterator[Sample]:
    """One draw of 85% among 1,500 tiny ones: the error of its share, in points"""
    def scale(steps: dict[str, float]) -> float:
        odds = CROWD_HEAVY_SHARE / (1 - CROWD_HEAVY_SHARE)
        return odds * (steps["before"] + steps["after"]) / steps["heavy"]

    scene = bench.fit(Scene("crowd"), scale)
    for detail in DETAILS:
        truth, run = compare(bench, scene, detail)
        true_share = shares(truth)["heavy"]
        program = next((d["program"] for d in run.logged("draw") if d.get("label") == "heavy"), "")
        by_program = reported_shares(run.report("--by", "program"), "program")
        found = {"draw": reported_shares(run.report()).get("heavy", 0),
                 "program": by_program.get(program, 0)}
        for grouping, share in found.items():
            yield Sample(f"{detail}, by {grouping}", 100 * (share - true_share), within(10),
                         f"true {true_share:.0%}")


def shuffled(bench: Bench) -> Iterator[Sample]:
    """Twelve draws of very different cost, in no order"""
    for detail in DETAILS:
        truth, run = compare(bench, bench.fit_frame(Scene("shuffled"), 30), detail)
        yield Sample(f"{detail}: time misplaced, %", misplaced_percent(truth, run.report()),
                     at_most(5))


def waiting_frame(bench: Bench, name: str, bounds: set[str]) -> Iterator[Sample]:
    """After a pause, llvmpipe's threads wake on one core or several by chance, so it gets one."""
    bench = replace(bench, most_threads=1)
    truth, run = compare(bench, bench.fit_frame(Scene(name), 5))
    report = run.report()
    context, = report["contexts"]
    yield Sample("time misplaced, %", misplaced_percent(truth, report), at_most(5))
    yield Sample("GPU time / true", context["gpu_ns"] / sum(truth.values()), Target(0.8, 1.25))
    yield Sample("the bound is named", context.get("bound") in bounds, at_least(1),
                 str(context.get("bound")))


def cpu_bound(bench: Bench) -> Iterator[Sample]:
    """5 ms of draws, with 20 ms of CPU work between them"""
    return waiting_frame(bench, "cpu-bound", {"cpu"})


def vsync(bench: Bench) -> Iterator[Sample]:
    """5 ms of draws, then a sleep until the next 60 Hz tick"""
    return waiting_frame(bench, "vsync", {"vsync", "idle"})


def clears_and_blits(bench: Bench) -> Iterator[Sample]:
    """A frame that is nearly all one clear and one blit"""
    truth, run = compare(bench, Scene("ops"))
    yield Sample("time misplaced, %", misplaced_percent(truth, run.report()), at_most(5))


def compiles(bench: Bench) -> Iterator[Sample]:
    """A first frame that compiles 25 programs, with the driver's shader cache off"""
    for detail in DETAILS:
        truth, run = compare(bench, Scene("compiles"), detail, MESA_SHADER_CACHE_DISABLE="true")
        usual_ns = statistics.median(frame.wall_ns for frame in run.frames)
        yield Sample(f"{detail}: time misplaced, %", misplaced_percent(truth, run.report()),
                     at_most(10), f"first frame {run.frames[0].wall_ns / usual_ns:.0f}x the rest")
