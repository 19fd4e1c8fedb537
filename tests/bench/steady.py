"""The cost in a steady scene, from frames of one process that are recorded and that are not."""

import itertools
import math
import os
import random
import statistics
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from figures import Sample, at_most
from running import NS_PER_S, Bench, Json, Run, overhead_ns, require

SETTLING_S = 10
SWITCHED_S = 40
# The library reads its control FIFO ten times a second.
BLOCK_S = 0.15
# For normal noise, with the spread taken between the quartiles.
MEDIAN_ERROR_PER_SPREAD = 0.93
TARGET = at_most(1.01)


def settled_frames(run: Run) -> list[Json]:
    return [frame for frame in run.logged("frame")
            if frame["start_ns"] > SETTLING_S * NS_PER_S and frame["end"] == "swap"]


def duration_ns(frames: Sequence[Json]) -> int:
    return int(frames[-1]["start_ns"] + frames[-1]["wall_ns"] - frames[0]["start_ns"])


def is_plain(frame: Json) -> bool:
    return frame["detail"] == "none" and not frame.get("watched")


def detail_share(frames: Sequence[Json]) -> float:
    """The budget refills while the library is out too, so these are a cost of all the time."""
    return overhead_ns(each for each in frames if not is_plain(each)) / duration_ns(frames)


def paired_sample(name: str, ratios: Sequence[float], frames: Sequence[Json]) -> Sample:
    """A median leaves detail and watched frames out, so what they logged as their cost is added."""
    low, middle, high = statistics.quantiles(ratios)
    error = MEDIAN_ERROR_PER_SPREAD * (high - low) / math.sqrt(len(ratios))
    return Sample(name, middle + detail_share(frames), TARGET,
                  f"standard error {error:.4f}, from {len(ratios)} pairs")


def switch(fifo: Path, is_over: threading.Event) -> None:
    descriptor = os.open(fifo, os.O_RDWR)
    is_over.wait(SETTLING_S)
    while not is_over.is_set():
        for word in random.sample([b"stop\n", b"start\n"], 2):
            os.write(descriptor, word)
            is_over.wait(BLOCK_S)
    os.close(descriptor)


def run_switched(bench: Bench, command: Sequence[str]) -> Run:
    """After the settling time, it is recorded in half of its blocks."""
    fifo, is_over = bench.folder / f"control-{next(bench.run_numbers)}", threading.Event()
    os.mkfifo(fifo)
    switcher = threading.Thread(target=switch, args=(fifo, is_over))
    switcher.start()
    try:
        return bench.run(command, True, GPUFRAME_CONTROL=str(fifo))
    finally:
        is_over.set()
        switcher.join()


def recorded_blocks(frames: Sequence[Json]) -> list[list[Json]]:
    runs = itertools.groupby(enumerate(frames), lambda each: int(each[1]["frame"] - each[0]))
    return [[frame for _, frame in block] for _, block in runs]


def stopped_frame_ns(before: Sequence[Json], after: Sequence[Json]) -> float:
    """Frames that were not recorded are the gaps in the log."""
    gap_ns = after[0]["start_ns"] - before[-1]["start_ns"] - before[-1]["wall_ns"]
    return float(gap_ns / (after[0]["frame"] - before[-1]["frame"] - 1))


def block_ratios(blocks: Sequence[Sequence[Json]]) -> Iterator[float]:
    """Each block's plain frames, over the stopped frames before and after it."""
    for before, block, after in zip(blocks, blocks[1:], blocks[2:]):
        times_ns = [frame["wall_ns"] for frame in block if is_plain(frame)]
        if times_ns:
            stopped_ns = (stopped_frame_ns(before, block) + stopped_frame_ns(block, after)) / 2
            yield statistics.fmean(times_ns) / stopped_ns


def glmark2_scene(bench: Bench, name: str) -> Iterator[Sample]:
    frames = settled_frames(run_switched(bench, [
        require("glmark2"), "--size=400x300",
        f"--benchmark={name}:duration={SETTLING_S + SWITCHED_S}"]))
    recorded_ns = sum(frame["wall_ns"] for frame in frames)
    stopped = frames[-1]["frame"] - frames[0]["frame"] + 1 - len(frames)
    yield Sample(f"{name}: recorded frames / stopped ones",
                 recorded_ns / len(frames) / ((duration_ns(frames) - recorded_ns) / stopped),
                 TARGET, f"{len(frames)} and {stopped} frames")
    yield paired_sample(f"{name}: the same, block by block",
                        list(block_ratios(recorded_blocks(frames))), frames)
    upkeep_share = overhead_ns(filter(is_plain, frames)) / recorded_ns
    yield Sample(f"{name}: overhead_ns, % of the time",
                 100 * (detail_share(frames) + upkeep_share), at_most(1))


def steady(bench: Bench) -> Iterator[Sample]:
    """Two scenes of glmark2 after ten seconds, with recording stopped and started"""
    bench.require_llvmpipe()
    for name in "terrain", "refract":
        yield from glmark2_scene(bench, name)
