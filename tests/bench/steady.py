"""
The cost in glmark2's steady scenes. As in tiny.py, two processes run abreast and take turns, here
to have their recording stopped. The hooks stay in, and cost microseconds of these long frames.
"""

import itertools
import os
import statistics
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from figures import Sample, at_most
from running import NS_PER_S, Bench, Json, Run, overhead_ns, require

SETTLING_S = 10
# The budget refills during a stop, so a routine frame is due right after it. Short turns read high.
TURN_S = 8
TURNS = 4
# The first and the last turn only mark the ends of the others in both logs.
MARK_S = 1
# For two X servers and two programs to start, and to load their scene.
START_S = 3
ALONE_S = 15
TARGET = at_most(1.01)


def settled_frames(run: Run) -> list[Json]:
    return [frame for frame in run.logged("frame")
            if frame["start_ns"] > SETTLING_S * NS_PER_S and frame["end"] == "swap"]


def play(bench: Bench, name: str, seconds: int, **settings: str) -> Run:
    return bench.run([require("glmark2"), "--size=400x300",
                      f"--benchmark={name}:duration={seconds}"], True, **settings)


def switch(fifos: Sequence[int], is_over: threading.Event) -> None:
    is_over.wait(START_S + SETTLING_S)
    for turn, seconds in enumerate([MARK_S, *[TURN_S] * TURNS, MARK_S, 0]):
        for side, fifo in enumerate(fifos):
            os.write(fifo, b"stop\n" if seconds and turn % 2 == side else b"start\n")
        is_over.wait(seconds)


@contextmanager
def taking_turns(bench: Bench) -> Iterator[list[Path]]:
    """Two control FIFOs. The first one's process is the first to be stopped."""
    paths = [bench.folder / f"control-{next(bench.run_numbers)}" for _ in range(2)]
    for path in paths:
        os.mkfifo(path)
    fifos, is_over = [os.open(path, os.O_RDWR) for path in paths], threading.Event()
    switcher = threading.Thread(target=switch, args=(fifos, is_over))
    switcher.start()
    try:
        yield paths
    finally:
        is_over.set()
        switcher.join()
        for fifo in fifos:
            os.close(fifo)


def frame_ns_by_turn(run: Run) -> list[float]:
    """From its first stop on. The frames that were not recorded are the gaps in the log."""
    edges = []
    for before, after in itertools.pairwise(run.logged("frame")):
        if after["frame"] > before["frame"] + 1:
            edges += [(before["frame"] + 1, before["start_ns"] + before["wall_ns"]),
                      (after["frame"], after["start_ns"])]
    return [(end_ns - start_ns) / (end - start)
            for (start, start_ns), (end, end_ns) in itertools.pairwise(edges)]


def slowdown(bench: Bench, name: str) -> float:
    seconds = START_S + SETTLING_S + TURNS * TURN_S + 3 * MARK_S
    with taking_turns(bench) as fifos:
        early, late = map(frame_ns_by_turn, bench.abreast(*(
            partial(play, name=name, seconds=seconds, GPUFRAME_CONTROL=str(fifo))
            for fifo in fifos)))
    return statistics.geometric_mean(
        late[turn] / early[turn + 1] if turn % 2 else early[turn + 1] / late[turn]
        for turn in range(TURNS))


def logged_share(bench: Bench, name: str) -> float:
    """With all cores to itself, a program also loses their overlap to each wait for the GPU."""
    frames = settled_frames(play(bench, name, SETTLING_S + ALONE_S))
    return overhead_ns(frames) / sum(int(frame["wall_ns"]) for frame in frames)


def steady(bench: Bench) -> Iterator[Sample]:
    """Two scenes of glmark2 after ten seconds, with recording stopped and started"""
    bench.require_llvmpipe()
    for name in "terrain", "refract":
        yield Sample(f"{name}: recorded frames / stopped ones", slowdown(bench, name), TARGET)
        yield Sample(f"{name}: overhead_ns on all cores, %", 100 * logged_share(bench, name),
                     at_most(1))
