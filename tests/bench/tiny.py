"""
The cost of 2,000 tiny draws a frame, to a few parts in 1,000. Two processes differ by ten times
that, and so do two moments. So two run abreast, and take turns to bypass the library: whatever
belongs to a process or to a moment falls once on each side of the ratio.
"""

import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from cost import TINY, mean_wall_ns
from figures import Sample, at_most, within
from running import Bench, Frame, Run, overhead_ns
from steady import SETTLING_S, TARGET, settled_frames

PAIRS = 5
TURNS = 6
# A routine frame is due at once after a bypass, and then about every second.
TURN_S = 3
# For two X servers and two programs to start.
START_S = 1

Frames = Sequence[Frame]


@dataclass(frozen=True)
class Turn:
    """The frames of two processes over the same time. `run` is the one that has the library in."""

    run: Run
    profiled: Frames
    bare: Frames


def frames_by_turn(run: Run) -> list[Frames]:
    """The first turn is bypassed, and the last is cut short."""
    return [run.frames[turn.start:turn.stop] for turn in run.stretches("turn")]


def miscounted_frames(run: Run) -> int:
    """The library must see every frame that is not bypassed, and no other."""
    bypassed = sum(map(len, frames_by_turn(run)[::2]))
    return abs(sum(1 for _ in run.logged("frame")) - (len(run.frames) - bypassed))


def cross_over(bench: Bench, preload: bool) -> list[Turn]:
    def play(side: Bench, first_turn: int) -> Run:
        return side.play(TINY, SETTLING_S + (TURNS + 1) * TURN_S + 2 * START_S,
                         f"--bypass={settled_s + first_turn * TURN_S},{TURN_S}", preload=preload)

    settled_s = time.clock_gettime(time.CLOCK_BOOTTIME) + START_S + SETTLING_S
    early, late = bench.abreast(partial(play, first_turn=0), partial(play, first_turn=1))
    both = list(zip(frames_by_turn(early)[1:], frames_by_turn(late)))[:TURNS]
    return [Turn(late, lates, earlies) if number % 2 else Turn(early, earlies, lates)
            for number, (earlies, lates) in enumerate(both)]


def one_after_the_other(bench: Bench, preload: bool) -> list[Turn]:
    """A GPU cannot be divided between two programs."""
    seconds = SETTLING_S + TURNS * TURN_S
    bare, run = bench.alternate(lambda: bench.play(TINY, seconds),
                                lambda: bench.play(TINY, seconds, preload=preload))
    return [Turn(run, run.frames_after(SETTLING_S), bare.frames_after(SETTLING_S))]


def compare(bench: Bench, preload: bool) -> list[Turn]:
    return (cross_over if bench.display else one_after_the_other)(bench, preload)


def mean_cpu_ns(frames: Frames) -> float:
    return statistics.fmean(frame.cpu_ns for frame in frames)


def ratio(turns: Sequence[Turn], mean_ns: Callable[[Frames], float]) -> float:
    return statistics.geometric_mean(mean_ns(turn.profiled) / mean_ns(turn.bare) for turn in turns)


def logged_share(turn: Turn) -> float:
    frames = settled_frames(turn.run)
    return overhead_ns(frames) / len(frames) / mean_wall_ns(turn.bare)


def tiny_draws(bench: Bench) -> Iterator[Sample]:
    """Default settings on 2,000 tiny draws a frame, in five pairs of processes a round"""
    for _ in range(PAIRS):
        turns = compare(bench, preload=True)
        slowdown = ratio(turns, mean_wall_ns)
        logged = statistics.fmean(map(logged_share, turns[:2]))
        yield Sample("run time / bare", slowdown, TARGET)
        yield Sample("CPU time of all threads / bare", ratio(turns, mean_cpu_ns), TARGET)
        yield Sample("overhead_ns, % of bare", 100 * logged)
        yield Sample("overhead_ns less the slowdown seen, points", 100 * (logged - (slowdown - 1)),
                     within(2))
        yield Sample("frames on the wrong side of the bypass",
                     sum(miscounted_frames(turn.run) for turn in turns[:2]), at_most(0))


def noise(bench: Bench) -> Iterator[Sample]:
    """The same with no library: the error of the method"""
    for _ in range(PAIRS):
        yield Sample("run time / bare", ratio(compare(bench, preload=False), mean_wall_ns))
