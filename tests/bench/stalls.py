"""The experiment's stall ratios, against what the program finds with small textures of its own."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from figures import Sample, at_least, at_most, within
from running import Bench, Json, Scene

FRAME_MS = 30
SHORT_DRAWS_FRAME_MS = 15
HEAVY_SHARE = 0.03
NO_STALL = at_most(0.1)


@dataclass
class Trial:
    """By label, what the program and the report say of a scene's draws."""

    true_ratios: dict[str, float]
    true_shares: dict[str, float]
    stalls: dict[str, Json]

    def ratio(self, label: str) -> float | None:
        ratio: float | None = self.stalls[label].get("ratio")
        return ratio

    def error(self, label: str) -> float | None:
        ratio = self.ratio(label)
        return None if ratio is None else ratio - self.true_ratios[label]

    def note(self, label: str) -> str:
        return str(self.stalls[label].get("skipped", f"true {self.true_ratios[label]:.2f}"))

    def coverage(self, api: str) -> Sample:
        heavy = [label for label, share in self.true_shares.items() if share > HEAVY_SHARE]
        covered = sum(self.ratio(label) is not None for label in heavy)
        return Sample(f"{api}: part of the draws over 3% with a figure", covered / len(heavy),
                      at_least(1), f"{covered} of {len(heavy)}")


def try_scene(bench: Bench, name: str, api: str, seconds: float,
              frame_ms: int = FRAME_MS) -> Trial:
    scene = bench.fit_frame(Scene(name, api), frame_ms)
    truth, run = bench.alternate(lambda: bench.truth(scene, 2),
                                 lambda: bench.record(scene, seconds))
    as_is, small = truth.step_ns(), truth.step_ns("small")
    rows = {row.get("label"): row for row in run.report()["rows"]}
    return Trial(
        {label: 1 - small[label] / as_is[label] for label in as_is},
        {label: as_is[label] / sum(as_is.values()) for label in as_is},
        {label: rows.get(label, {}).get("memory_stall") or {} for label in as_is},
    )


def gather(bench: Bench) -> Iterator[Sample]:
    """Ten seconds of a 30 ms frame in which one draw gathers from a 256 MiB texture"""
    for api in bench.apis:
        trial = try_scene(bench, "gather", api, 10)
        yield Sample(f"{api}: gather, error", trial.error("gather"), within(0.1),
                     trial.note("gather"))
        for label in "arithmetic", "corner", "small-mips":
            yield Sample(f"{api}: {label}, ratio", trial.ratio(label), NO_STALL, trial.note(label))
        yield trial.coverage(api)


def eviction(bench: Bench) -> Iterator[Sample]:
    """Ten seconds of a 30 ms frame whose sixteen draws evict each other's 4 MiB textures"""
    for api in bench.apis:
        trial = try_scene(bench, "eviction", api, 10)
        errors = [error for error in map(trial.error, trial.stalls) if error is not None]
        yield Sample(f"{api}: mean error", statistics.fmean(errors) if errors else None,
                     within(0.2), f"true {statistics.fmean(trial.true_ratios.values()):.2f}")
        yield Sample(f"{api}: worst error", max(errors, key=abs) if errors else None, within(0.2))
        yield trial.coverage(api)


def short_draws(bench: Bench) -> Iterator[Sample]:
    """Draws of 0.1 to 0.3 ms beside a heavy one, which leaves them few trials each"""
    for api in "GL", "GLES 3":
        trial = try_scene(bench, "short", api, 5, SHORT_DRAWS_FRAME_MS)
        for kind in "gather", "patch":
            labels = [label for label in trial.stalls if label.startswith(kind)]
            sizes = [abs(error) for error in map(trial.error, labels) if error is not None]
            true_ratio = statistics.fmean(trial.true_ratios[label] for label in labels)
            share = statistics.fmean(trial.true_shares[label] for label in labels)
            yield Sample(f"{api}: {kind}, median error",
                         statistics.median(sizes) if sizes else None, at_most(0.1),
                         f"{len(sizes)} of {len(labels)}; true {true_ratio:.2f} "
                         f"of {share * SHORT_DRAWS_FRAME_MS:.2f} ms")
            yield Sample(f"{api}: {kind}, worst error", max(sizes) if sizes else None)


def traps(bench: Bench) -> Iterator[Sample]:
    """Draws that wait for no memory, but would do less work with a careless stand-in"""
    for api in bench.apis:
        trial = try_scene(bench, "traps", api, 4)
        for label, stall in trial.stalls.items():
            yield Sample(f"{api}: {label}, ratio", trial.ratio(label), NO_STALL,
                         stall.get("skipped", ""), optional="skipped" in stall)


def texture_kinds(bench: Bench) -> Iterator[Sample]:
    """Gathers from huge textures of the other kinds"""
    for api in "GL", "GLES 3":
        trial = try_scene(bench, "kinds", api, 5)
        for label in trial.stalls:
            yield Sample(f"{api}: {label}, error", trial.error(label), within(0.1),
                         trial.note(label))
