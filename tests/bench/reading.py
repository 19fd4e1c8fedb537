"""How fast, and in how much memory, the report reads a large log, against jq's ranking of it."""

import json
import os
import random
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from figures import Sample, at_least, at_most
from running import COMMAND, Bench, require

GIGABYTE = 10**9
DRAWS_PER_FRAME = 200
RANKED = 10
JQ_RANKING = f"""
    reduce (inputs | select(.type == "draw") | [.id, .gpu_ns]) as [$id, $ns] ({{}}; .[$id] += $ns)
    | to_entries | sort_by(-.value) | .[:{RANKED}] | map(.key)"""


@dataclass(frozen=True)
class Usage:
    cpu_s: float
    peak_mib: float
    output: str


@dataclass(frozen=True)
class Reading:
    report: Usage
    jq: Usage

    @property
    def speedup(self) -> float:
        return self.jq.cpu_s / self.report.cpu_s

    @property
    def rankings_agree(self) -> bool:
        ours = [row["id"] for row in json.loads(self.report.output)["rows"]]
        return bool(ours == json.loads(self.jq.output))


def frame_template() -> str:
    """The lines of one frame, with @ for its number."""
    costs_ns = [round(1000 * 1.04**rank) for rank in range(DRAWS_PER_FRAME)]
    random.Random(1).shuffle(costs_ns)
    place = {"context": 1, "frame": "@", "start_ns": 334567890}
    lines: list[dict[str, object]] = [
        {"type": "draw", **place, "index": index, "id": f"{index + 1:08x}", "call": "glDrawArrays",
         "vertices": 600, "instances": 1, "program": f"{index % 16 + 1:016x}", "pass": 0,
         "label": "terrain/far", "site": 3, "gpu_ns": cost_ns, "method": "finish",
         "counters": {"vertices": 600, "primitives": 200, "fragments": 148992},
         "memory_stall": {"ratio": 0.5, "ns": cost_ns // 2, "kind": "shader", "source": "panfrost"}}
        for index, cost_ns in enumerate(costs_ns)]
    lines.append({"type": "frame", **place, "surface": 1, "end": "swap", "detail": "draw",
                  "draws": DRAWS_PER_FRAME, "wall_ns": sum(costs_ns), "gpu_ns": sum(costs_ns)})
    return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)


def write_log(path: Path, size_bytes: int) -> None:
    template = frame_template()
    with path.open("w") as log:
        log.write('{"type":"run","format":1}\n')
        for frame in range(size_bytes // len(template) + 1):
            log.write(template.replace('"@"', str(frame)))


def usage_of(command: Sequence[str]) -> Usage:
    """The peak counts this script's own memory before the exec, so it errs on the high side."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def measure(folder: Path, size_bytes: int = GIGABYTE) -> Reading:
    """Writes a log of that size in `folder`, has both rank its draws, and removes it."""
    jq, log = require("jq"), folder / "large.jsonl"
    try:
        write_log(log, size_bytes)
        return Reading(
            usage_of([str(COMMAND), "report", str(log), "--format", "json", "--top", str(RANKED)]),
            usage_of([jq, "--null-input", JQ_RANKING, str(log)]))
    finally:
        log.unlink(missing_ok=True)


def large_log(bench: Bench) -> Iterator[Sample]:
    """Ranking the draws of a 1 GB log"""
    reading = measure(bench.folder)
    yield Sample("jq's CPU time / the report's", reading.speedup, at_least(2),
                 f"{reading.report.cpu_s:.1f} s against {reading.jq.cpu_s:.1f} s")
    yield Sample("peak memory, MiB", reading.report.peak_mib, at_most(100))
    yield Sample("the rankings agree", reading.rankings_agree, at_least(1))
