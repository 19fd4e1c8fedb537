"""How often `gpuframe diff --fail-over` fires, on real runs of an unchanged and a slower frame."""

import json
import os
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from figures import Sample, at_least, at_most
from running import COMMAND, Bench, Json, Scene

TRIALS = 20
RUNS_PER_SIDE = 5
FRAMES = 100
ROWS = {"before": 40, "same": 40, "slower": 60}
FAIL_OVER_PERCENT = 10


def record_trial(bench: Bench, folder: Path) -> None:
    """Leaves a directory of runs for each side. The sides take turns."""
    for side in ROWS:
        (folder / side).mkdir(parents=True, exist_ok=True)
    for run in range(RUNS_PER_SIDE):
        for side, rows in ROWS.items():
            played = bench.play(Scene("plain", rows=rows), 0, f"--frames={FRAMES}", preload=True)
            played.log.replace(folder / side / f"{run}.jsonl")


def gate(before: Path, after: Path, metric: str) -> Json:
    """A gate with nothing to compare has not fired."""
    done = subprocess.run([COMMAND, "diff", before, after, "--format", "json", "--metric", metric,
                           "--fail-over", str(FAIL_OVER_PERCENT)],
                          capture_output=True, check=False)
    context = json.loads(done.stdout)["contexts"][0]
    return {"fired": done.returncode == 1, "change": context.get("change")}


def rates(trials: list[Path], name: str, log: str, metric: str, judged: bool) -> Iterator[Sample]:
    same, slower = ([gate(trial / "before" / log, trial / side / log, metric) for trial in trials]
                    for side in ("same", "slower"))
    change = statistics.median(found["change"] for found in slower if found["change"] is not None)
    yield Sample(f"{name}: false alarms", sum(found["fired"] for found in same),
                 at_most(1) if judged else None)
    yield Sample(f"{name}: catches", sum(found["fired"] for found in slower),
                 at_least(TRIALS - 1) if judged else None, f"median change {change:+.0%}")


def gate_rates(bench: Bench) -> Iterator[Sample]:
    """--fail-over 10 in twenty trials, of an unchanged frame and of one with 50% more pixels"""
    if bench.round:
        return  # The trials are its rounds.
    trials = [bench.folder / f"trial-{trial}" for trial in range(TRIALS)]
    loads = []
    for trial in trials:
        record_trial(bench, trial)
        loads.append(os.getloadavg()[0])
    yield Sample("load average", statistics.mean(loads), note=f"{os.cpu_count()} cores")
    yield from rates(trials, "five runs a side", "", "gpu", judged=True)
    yield from rates(trials, "five runs a side, median", "", "median", judged=False)
    yield from rates(trials, "five runs a side, p99", "", "p99", judged=False)
    yield from rates(trials, "one run a side", "0.jsonl", "gpu", judged=False)
