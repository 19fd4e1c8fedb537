"""Whether the library can be left on: late scenes, deadlines and large programs."""

import statistics
from collections import Counter
from collections.abc import Iterator
from functools import partial

from accuracy import shares
from figures import Sample, at_most, within
from running import BUILD, NS_PER_MS, NS_PER_S, Bench, Json, Run, Scene, overhead_ns

SCENES = ["shuffled", "gather", "crowd", "plain", "late"]
SCENE_S = 10
# The other steps read only what a cache holds. The twin of `small-mips` just filters more cheaply.
STALLED_STEPS = {"gather", "cube"}
PACED_S = 30
PERIOD_NS = NS_PER_S / 60
BUDGET = 0.03
LARGE = str(BUILD / "tests" / "bench" / "large")
LARGE_S = 30
# How much of its heap the driver touches differs by some MiB from one process to the next.
LARGE_PAIRS = 2


def scene_samples(name: str, found: Json, truth: Run, frames: range) -> Iterator[Sample]:
    """By mean times, as a step's median jumps between the two speeds of a shared core."""
    times_ns, small_ns = (truth.step_ns(word, frames, statistics.fmean)
                          for word in ("step", "small"))
    (label, share), (_, next_share) = Counter(shares(times_ns)).most_common(2)
    heaviest = found.get("heaviest", {})
    is_named = heaviest.get("label") == label
    yield Sample(f"{name}: true lead of the heaviest, points", 100 * (share - next_share))
    yield Sample(f"{name}: error of the heaviest's share, points",
                 100 * (heaviest["share"] - share) if is_named else None, within(5))
    ratio = heaviest.get("memory_stall", {}).get("ratio") if is_named else None
    stall = 1 - small_ns[label] / times_ns[label] if label in STALLED_STEPS else 0
    yield Sample(f"{name}: error of its stall", None if ratio is None else ratio - stall,
                 within(0.1), f"true {stall:.2f}")


def five_scenes(bench: Bench) -> Iterator[Sample]:
    """Five scenes of ten seconds each in one context, abreast of a run that times its own steps"""
    scenes = Scene("/".join(SCENES))
    run, truth = bench.abreast(lambda side: side.record(scenes, SCENE_S),
                               lambda side: side.truth(scenes, SCENE_S))
    found = run.report()["contexts"][0].get("scenes", [{"first": 0, "last": 0}])
    for name, frames, true_frames in zip(SCENES, run.stretches("scene"), truth.stretches("scene")):
        listed = max(found, key=lambda scene: int(min(scene["last"], frames.stop)
                                                  - max(scene["first"], frames.start)))
        yield from scene_samples(name, listed, truth, true_frames)
    spent_ns = overhead_ns(run.logged("frame"))
    allowed_ns = NS_PER_S + BUDGET * sum(frame.wall_ns for frame in run.frames)
    yield Sample("overhead_ns / the budget", spent_ns / allowed_ns, at_most(1))
    yield Sample("scenes listed", len(found))


def deadlines(bench: Bench) -> Iterator[Sample]:
    """Half a minute at 60 Hz with half of each frame to spare, against its unmeasured frames"""
    for name in "vsync", "paced-gather":
        run = bench.record(bench.fit_frame(Scene(name), PERIOD_NS / 2 / NS_PER_MS), PACED_S)
        compiling = [draw for draw in run.logged("draw") if "variants" in draw]
        left_out = {0, *(draw["frame"] for draw in compiling)}
        late: dict[bool, list[bool]] = {False: [], True: []}
        for frame in (each for each in run.logged("frame") if each["frame"] not in left_out):
            busy_ns = frame["wall_ns"] - frame.get("idle_ns", 0)
            late[frame["detail"] != "none"].append(busy_ns > PERIOD_NS)
        excess = sum(late[True]) - statistics.fmean(late[False]) * len(late[True])
        yield Sample(f"{name}: more late frames in 1,000",
                     1000 * excess / (len(late[True]) + len(late[False])), at_most(1),
                     f"{sum(late[True])} of {len(late[True])} measured, {sum(late[False])} others")
        variants: Counter[str] = Counter()
        for draw in compiling:
            variants[draw["program"]] += draw["variants"]
        yield Sample(f"{name}: most variants of a program", max(variants.values(), default=0),
                     at_most(2))


def large_run(bench: Bench, preload: bool) -> tuple[float, float]:
    """The growth of a draw's CPU time, and the peak in MiB, on a driver that costs little."""
    contexts = bench.run([LARGE, "20000", "5000", "300", str(LARGE_S * bench.scale)], preload,
                         GALLIUM_NOOP="true", GPUFRAME_BACKENDS="-experiment").printed("context")
    times_ns = [float(ns) for ns, _ in contexts]
    return (statistics.fmean(times_ns[200:]) / statistics.fmean(times_ns[100:200]),
            max(int(kib) for _, kib in contexts) / 1024)


def large(bench: Bench) -> Iterator[Sample]:
    """20,000 draws a frame, 5,000 programs and 300 contexts in turn; --scale lengthens it"""
    bench.require_llvmpipe()
    for _ in range(LARGE_PAIRS):
        (drift, bare_mib), (growth, mib) = bench.abreast(partial(large_run, preload=False),
                                                         partial(large_run, preload=True))
        yield Sample("memory added, MiB", mib - bare_mib, at_most(8))
        yield Sample("CPU time of a draw / bare, last third / middle third", growth / drift,
                     at_most(1.1))
        yield Sample("the bare one's own last third / middle third", drift)
