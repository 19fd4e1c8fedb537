"""What the library costs a synthetic workload, and whether it keeps its budget."""

import bisect
import os
import statistics
import time
from collections.abc import Iterator, Sequence

from figures import Sample, Target, at_most
from running import LIBRARY, NS_PER_MS, NS_PER_S, Bench, Frame, Run, Scene, overhead_ns, require

TINY = Scene("tiny")
TINY_DRAWS = 2000
WARM_UP_S = 0.5
LENGTHENING_FLOOR_NS = 4 * NS_PER_MS
NEIGHBOURS = 4
STARTS = 200


def mean_wall_ns(frames: Sequence[Frame]) -> float:
    return statistics.fmean(frame.wall_ns for frame in frames)


def steady_wall_ns(run: Run) -> float:
    return mean_wall_ns(run.frames_after(WARM_UP_S))


def logged_overhead_ns(run: Run, frames: Sequence[Frame]) -> int:
    numbers = {frame.number for frame in frames}
    return overhead_ns(frame for frame in run.logged("frame") if frame["frame"] in numbers)


def apitrace(bench: Bench) -> Iterator[Sample]:
    """apitrace recording the tiny draws, before any replay"""
    bench.require_llvmpipe()
    trace = [require("apitrace"), "trace", "--api", "gl", "--output", "tiny.trace"]
    bare, traced = bench.alternate(lambda: bench.play(TINY, WARM_UP_S + 1),
                                   lambda: bench.play(TINY, WARM_UP_S + 1, under=trace))
    yield Sample("run time / bare", steady_wall_ns(traced) / steady_wall_ns(bare))


def every_draw(bench: Bench) -> Iterator[Sample]:
    """GPUFRAME_DETAIL=all on the tiny draws"""
    finishing, run = bench.alternate(
        lambda: bench.play(TINY, WARM_UP_S + 2, "--finish-draws"),
        lambda: bench.record(TINY, WARM_UP_S + 2, GPUFRAME_DETAIL="all"),
    )
    ratio = steady_wall_ns(run) / mean_wall_ns(finishing.frames[1:])
    yield Sample("run time / bare with a glFinish after each draw", ratio, at_most(0.25))
    yield Sample("lines dropped", next(run.logged("end"))["dropped"], at_most(0))


def overhead(bench: Bench) -> Iterator[Sample]:
    """overhead_ns against the time seen from outside, where it is large enough to see"""
    for scene in TINY, Scene("gather"):
        bare_ns = mean_wall_ns(bench.play(scene, 2).frames[1:])
        for name, detail in ("opening second", "auto"), ("all", "all"):
            run = bench.record(scene, 2, GPUFRAME_DETAIL=detail)
            frames = run.frames[1:]
            wall_ns = mean_wall_ns(frames)
            logged_ns = logged_overhead_ns(run, frames) / len(frames)
            yield Sample(f"{scene.name}, {name}: (bare + overhead_ns) / run time",
                         (bare_ns + logged_ns) / wall_ns, Target(0.9, 1.1),
                         f"run time {wall_ns / bare_ns:.2f}x")


def lengthenings(frames: Sequence[Frame], plain: Sequence[Frame]) -> list[float]:
    """Sorted. Each frame is compared with the plain frames around it, as the machine drifts."""
    numbers = [frame.number for frame in plain]
    found = []
    for frame in frames:
        at = bisect.bisect(numbers, frame.number)
        around = plain[max(at - NEIGHBOURS, 0):at + NEIGHBOURS]
        usual_ns = statistics.median(other.wall_ns for other in around if other != frame)
        found.append((frame.wall_ns - usual_ns) / max(usual_ns / 2, LENGTHENING_FLOOR_NS))
    return sorted(found)


def lengthening(bench: Bench) -> Iterator[Sample]:
    """How much longer a frame gets, apart from experiments, in units of max(half of it, 4 ms)"""
    for name in "tiny", "crowd", "shuffled":
        run = bench.record(Scene(name), 3)
        tried = {draw["frame"] for draw in run.logged("draw") if "experiment" in draw}
        detailed = {line["frame"] for line in run.logged("frame") if line["detail"] != "none"}
        frames = [frame for frame in run.frames[1:] if frame.number not in tried]
        plain = [frame for frame in frames if frame.number not in detailed]
        added = lengthenings([frame for frame in frames if frame.number in detailed], plain)
        yield Sample(f"{name}: median", statistics.median(added))
        yield Sample(f"{name}: 95th percentile", added[len(added) * 95 // 100])
        yield Sample(f"{name}: longest", added[-1], at_most(1))
        yield Sample(f"{name}: longest undetailed frame", lengthenings(plain, plain)[-1])


def callgrind_costs(bench: Bench, preload: bool) -> dict[str, float]:
    """By event, the cost of a draw in the cheapest of some frames, which is an undetailed one."""
    stem = "preloaded" if preload else "bare"
    callgrind = [require("valgrind"), "--tool=callgrind", f"--callgrind-out-file={stem}.out",
                 "--toggle-collect=issue_tiny_draws", "--dump-after=issue_tiny_draws",
                 "--collect-bus=yes", "--collect-systime=yes"]
    # A driver that draws varies by more instructions than the hooks add.
    bench.play(TINY, 0, "--frames=8", under=callgrind, preload=preload, GALLIUM_NOOP="true")
    frames = []
    for dump in bench.folder.glob(f"{stem}.out.*"):
        header = dict(line.split(":", 1) for line in dump.read_text().splitlines()
                      if line.startswith(("events:", "totals:")))
        events = header["events"].split()
        # Zeros at the end of the line are left out.
        totals = [*map(int, header["totals"].split()), *[0] * len(events)]
        frames.append({event: total / TINY_DRAWS for event, total in zip(events, totals)})
    return min(frames, key=lambda costs: costs["Ir"])


def instructions(bench: Bench) -> Iterator[Sample]:
    """What is added to a draw that is not being measured, by callgrind"""
    bench.require_llvmpipe()
    bare, preloaded = callgrind_costs(bench, False), callgrind_costs(bench, True)
    # The work done once a frame is spread over its draws, so none of these is quite 0.
    for name, event, limit in (("instructions", "Ir", 25), ("atomic operations", "Ge", 0.05),
                               ("system calls", "sysCount", 0.05)):
        yield Sample(name, preloaded[event] - bare[event], at_most(limit))


def peak_mib(run: Run) -> float:
    return int(run.printed("peak_kib")[0][0]) / 1024


def memory(bench: Bench) -> Iterator[Sample]:
    """Peak resident memory added, with the driver's shader variants in it"""
    # Whichever run found the driver's shader cache cold would load the compiler.
    bench.record(TINY, 0.5)
    bare = peak_mib(bench.play(TINY, 1))
    short, long = peak_mib(bench.record(TINY, 1)), peak_mib(bench.record(TINY, 10))
    yield Sample("1 s run, MiB", short - bare, at_most(16))
    yield Sample("10 s run, MiB", long - bare, at_most(16))
    yield Sample("growth, MiB", long - short, at_most(1))


def log_size(bench: Bench) -> Iterator[Sample]:
    """The log's growth with default settings, the opening second of budget included"""
    for name in "rapid", "tiny":
        run = bench.record(Scene(name), 5)
        seconds = sum(frame.wall_ns for frame in run.frames) / NS_PER_S
        yield Sample(f"{name}: MB a second", run.log.stat().st_size / 1e6 / seconds, at_most(1),
                     f"{len(run.frames) / seconds:.0f} frames a second")


def no_gl(bench: Bench) -> Iterator[Sample]:
    """A process that never uses GL"""
    true = require("true")

    def start_ms(preload: str) -> float:
        environment = bench.environment({"LD_PRELOAD": preload})
        start_ns = time.perf_counter_ns()
        os.waitpid(os.posix_spawn(true, [true], environment), 0)
        return (time.perf_counter_ns() - start_ns) / NS_PER_MS

    added = [start_ms(str(LIBRARY)) - start_ms("") for _ in range(STARTS)]
    yield Sample("ms added", statistics.median(added), at_most(1))
