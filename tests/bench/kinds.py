"""Stalls of every kind: the draws of twins.c, against twins that do the same work in cache."""

import statistics
from collections.abc import Iterator, Sequence

from figures import Sample, at_most, within
from running import NS_PER_MS, Bench, Json, Run, Scene

APIS = "GL", "GLES 3"
ROWS = 512
RUN_S = 3
TRUTH_S = 1.5
DRAWS_BY_KIND = {
    "vertex": ["mesh", "stride", "instances", "indirect", "multi-draw"],
    "texture": ["table", "chain", "nomips", "anisotropic", "binary", "self-hiding"],
    "buffer": ["storage", "vertex-storage", "texture-buffer", "image-load", "compute",
               "image-store"],
    "framebuffer": ["wide-target", "many-targets"],
}
KINDS = {label: kind for kind, labels in DRAWS_BY_KIND.items() for label in labels}
ARITHMETIC = ["fragment-math", "textured-math", "vertex-math", "compute-math"]
UNSTALLED = [*KINDS, *ARITHMETIC]
WORST_ERROR = 0.15


def record(bench: Bench, labels: Sequence[str], api: str, *options: str) -> Run:
    return bench.play(Scene(",".join(labels), api, ROWS), RUN_S, *options, preload=True)


def draw_rows(run: Run) -> dict[str, Json]:
    """By label, the report's row of the draw. A clear in the same debug group is left out."""
    return {row.get("label"): row for row in run.report()["rows"] if row["kind"] == "draw"}


def stall_of(run: Run, label: str) -> Json:
    return draw_rows(run).get(label, {}).get("memory_stall") or {"skipped": "no figure"}


def describe(stall: Json) -> str:
    if "skipped" in stall:
        return f"skipped: {stall['skipped']}"
    parts = [f"{kind} {ratio:.2f}" for kind, ratio in stall.get("parts", {}).items()]
    untested = [f"{kind} untested" for kind in stall.get("untested", [])]
    return f"{stall['ratio']:.2f} {stall['kind']} ({', '.join(parts + untested)})"


def stall_kinds(bench: Bench) -> Iterator[Sample]:
    """Three seconds of each memory-bound draw, against its cached twin"""
    for api in APIS:
        errors, wrong = [], []
        for label, kind in KINDS.items():
            truth, run = bench.alternate(lambda: bench.truth(Scene(label, api, ROWS), TRUTH_S),
                                         lambda: record(bench, [label], api))
            real_ns = truth.step_ns()[label]
            true_ratio = 1 - truth.step_ns("small")[label] / real_ns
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
