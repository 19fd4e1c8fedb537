"""What a benchmark finds, and the table that shows it."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Target:
    low: float = -math.inf
    high: float = math.inf

    def __str__(self) -> str:
        if self.low == -math.inf:
            return f"<= {self.high:g}"
        if self.high == math.inf:
            return f">= {self.low:g}"
        return f"{self.low:g} to {self.high:g}"


def at_most(high: float) -> Target:
    return Target(high=high)


def at_least(low: float) -> Target:
    return Target(low=low)


def within(distance: float) -> Target:
    return Target(-distance, distance)


@dataclass(frozen=True)
class Sample:
    """One round's value of a figure. A figure without a target is there for comparison."""

    name: str
    value: float | None  # None: the round gave no figure
    target: Target | None = None
    note: str = ""
    optional: bool = False  # giving no figure meets the target


@dataclass
class Figure:
    """The samples of one name, judged by their median."""

    samples: list[Sample] = field(default_factory=list)

    @property
    def values(self) -> list[float]:
        return [sample.value for sample in self.samples if sample.value is not None]

    @property
    def verdict(self) -> str:
        target = self.samples[0].target
        if target is None:
            return ""
        if any(sample.value is None and not sample.optional for sample in self.samples):
            return "MISSED"
        if self.values and not target.low <= statistics.median(self.values) <= target.high:
            return "MISSED"
        return "met"

    def __str__(self) -> str:
        last, values = self.samples[-1], self.values
        return format_row(
            last.name,
            f"{statistics.median(values):.3f}" if values else "-",
            f"{min(values):.3f} to {max(values):.3f}" if len(values) > 1 else "",
            str(last.target or ""),
            self.verdict,
            last.note,
        )


def format_row(name: str, figure: str, spread: str, target: str, verdict: str, note: str) -> str:
    return f"{name:<54} {figure:>8}  {spread:<18} {target:<12} {verdict:<6} {note}".rstrip()


HEADING = format_row("", "median", "spread", "target", "", "")


def gather(samples: Iterable[Sample]) -> list[Figure]:
    figures: dict[str, Figure] = {}
    for sample in samples:
        figures.setdefault(sample.name, Figure()).samples.append(sample)
    return list(figures.values())
