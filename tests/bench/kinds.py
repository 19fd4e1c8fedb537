"""Stalls of every kind: the self-test's draws, against twins that do the same work in cache."""

import itertools
import statistics
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from cost import peak_mib
from figures import Sample, at_most, within
from running import NS_PER_MS, Bench, Json, Run, Scene

APIS = "GL", "GLES 3"
ROWS = 512
RUN_S = 3
DRAWS_BY_KIND = {
    "vertex": ["mesh", "stride", "instances", "instanced-mesh", "indirect", "multi-draw"],
    "texture": ["table", "chain", "nomips", "anisotropic", "binary", "self-hiding"],
    "buffer": ["storage", "vertex-storage", "texture-buffer", "image-load", "compute",
               "image-store"],
    "framebuffer": ["wide-target", "many-targets"],
}
KINDS = {label: kind for kind, labels in DRAWS_BY_KIND.items() for label in labels}
ARITHMETIC = ["fragment-math", "textured-math", "vertex-math", "compute-math"]
UNSTALLED = [*KINDS, *ARITHMETIC]
WORST_ERROR = 0.15
LOADED_RUNS = 20
# With more in a frame, a loaded run would end before their trials.
DRAWS_PER_LOADED_RUN = 3
STUTTER_DRAWS = ["mesh", "table", "self-hiding", "compute", "image-store", "wide-target",
                 "4k-targets"]
STUTTER_FLOOR_NS = 8 * NS_PER_MS
COMPILING_TRIALS = 1


def record(bench: Bench, labels: Sequence[str], api: str, *options: str) -> Run:
    return bench.play(Scene(",".join(labels), api, ROWS), RUN_S, *options, preload=True)


def draw_rows(run: Run) -> dict[str, Json]:
    """By label, the report's row of the draw. A clear in the same debug group is left out."""
    return {row.get("label"): row for row in run.report()["rows"] if row["kind"] == "draw"}


def stall_of(run: Run, label: str) -> Json:
    return draw_rows(run).get(label, {}).get("memory_stall") or {"skipped": "no figure"}


def has_ratio(row: Json) -> bool:
    return "ratio" in row.get("memory_stall", {})


def describe(stall: Json) -> str:
    if "skipped" in stall:
        return f"skipped: {stall['skipped']}"
    parts = [f"{kind} {ratio:.2f}" for kind, ratio in stall.get("parts", {}).items()]
    untested = [f"{kind} untested" for kind in stall.get("untested", [])]
    return f"{stall['ratio']:.2f} {stall['kind']} ({', '.join(parts + untested)})"


def own_times_ns(run: Run) -> tuple[float, float]:
    """
    The draw's and its twin's, in frames that the library left alone. They are of the recorded run
    itself, since what a draw finds in a shared cache differs by a third from one run to the next.
    """
    plain = {frame["frame"] for frame in run.logged("frame") if frame["detail"] == "none"}
    draw_ns, twin_ns = (
        statistics.median(int(ns) for _, ns, frame in run.printed(word) if int(frame) in plain)
        for word in ("step", "small"))
    return draw_ns, twin_ns


def stall_kinds(bench: Bench) -> Iterator[Sample]:
    """Three seconds of each memory-bound draw, against its cached twin"""
    for api in APIS:
        errors, wrong = [], []
        for label, kind in KINDS.items():
            run = record(bench, [label], api, "--time-twins")
            real_ns, twin_ns = own_times_ns(run)
            true_ratio = 1 - twin_ns / real_ns
            stall = stall_of(run, label)
            error = stall["ratio"] - true_ratio if "ratio" in stall else None
            yield Sample(f"{api}: {label}, error", error, within(WORST_ERROR),
                         f"true {true_ratio:.2f} of {real_ns / NS_PER_MS:.0f} ms; "
                         f"{describe(stall)}")
            errors.append(1 if error is None else abs(error))
            if stall.get("kind") != kind:
                wrong.append(label)
        yield Sample(f"{api}: median error", statistics.median(errors), at_most(0.07))
        yield Sample(f"{api}: worst error", max(errors), at_most(WORST_ERROR))
        yield Sample(f"{api}: draws without the right kind", len(wrong), at_most(0),
                     " ".join(wrong))


def stall_twins(bench: Bench) -> Iterator[Sample]:
    """Three seconds of each cached twin, and of draws that are bound by arithmetic"""
    for api in APIS:
        for label in UNSTALLED:
            stall = stall_of(record(bench, [label], api, "--small"), label)
            yield Sample(f"{api}: {label}, ratio", stall.get("ratio"), at_most(0.1),
                         describe(stall))


@contextmanager
def busy_loops(count: int) -> Iterator[None]:
    with ExitStack() as loops:
        for _ in range(count):
            loop = loops.enter_context(subprocess.Popen(["sh", "-c", "while :; do :; done"]))
            loops.callback(loop.kill)
        yield


def stall_load(bench: Bench) -> Iterator[Sample]:
    """Twenty runs beside two busy loops, each of some twins and arithmetic draws in turn"""
    labels = itertools.cycle(UNSTALLED)
    rows: list[Json] = []
    with busy_loops(2):
        for api in itertools.islice(itertools.cycle(APIS), LOADED_RUNS):
            chosen = list(itertools.islice(labels, DRAWS_PER_LOADED_RUN))
            rows += draw_rows(record(bench, chosen, api, "--small")).values()
    accused = [row["label"] for row in rows if row.get("bound") == "memory"]
    ratios = [row["memory_stall"]["ratio"] for row in rows if has_ratio(row)]
    # Each round has its own name, as a median would forgive a wrong verdict.
    yield Sample(f"round {bench.round + 1}: draws called memory-bound", len(accused), at_most(0),
                 " ".join(accused))
    yield Sample("part of the draws with a figure", len(ratios) / len(rows),
                 note=f"{len(ratios)} of {len(rows)}")
    yield Sample("largest ratio", max(ratios, default=None))


def stutter(run: Run, label: str) -> Sample:
    """A trial that is thrown away logs nothing, so every frame that could hold one counts."""
    details = {line["frame"]: line["detail"] for line in run.logged("frame")}
    tried = sorted({draw["frame"] for draw in run.logged("draw") if "experiment" in draw})
    name, target = f"{label}: longest / (2 x usual + 8 ms)", at_most(1)
    if len(tried) <= COMPILING_TRIALS:
        return Sample(name, None, target, f"{len(tried)} trials; {describe(stall_of(run, label))}")
    # Counting pixels takes a variant of its own.
    compiling = tried[:COMPILING_TRIALS] + [draw["frame"] for draw in run.logged("draw")
                                            if "pixels" in draw]
    frames = [frame for frame in run.frames[1:] if frame.number not in compiling]
    usual_ns = statistics.median(f.wall_ns for f in frames if details.get(f.number) == "none")
    longest_ns = max(f.wall_ns for f in frames if details.get(f.number) == "draw")
    return Sample(name, longest_ns / (2 * usual_ns + STUTTER_FLOOR_NS), target,
                  f"{longest_ns / NS_PER_MS:.0f} ms, usually {usual_ns / NS_PER_MS:.0f} ms; "
                  f"{len(tried)} trials")


def trial_stutter(bench: Bench) -> Iterator[Sample]:
    """The time and the memory that trials add, once the driver has compiled their variants"""
    for label in STUTTER_DRAWS:
        # This fills the driver's shader cache.
        record(bench, [label], "GL")
        bare, run = bench.play(Scene(label, "GL", ROWS), 0.5), record(bench, [label], "GL")
        yield stutter(run, label)
        yield Sample(f"{label}: peak memory added, MiB", peak_mib(run) - peak_mib(bare),
                     at_most(64))
