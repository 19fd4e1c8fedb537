"""What the library costs real programs, by their own frame rates."""

import itertools
import re
import statistics
from collections.abc import Iterator, Sequence

from figures import Sample, at_least
from running import NS_PER_S, Bench, Run, Unavailable, overhead_ns, require

# The budget charges a quarter more than overhead_ns.
OPENING_NS = NS_PER_S / 1.25
# Each scene is a new context, so these spend the opening second of budget. They are not scored.
GLMARK2_OPENING = ["jellyfish:duration=1"] * 8
GLMARK2_SCENES = ["build", "texture", "shading:shading=phong", "effect2d", "ideas", "jellyfish"]
# With these a race takes some 30 s on llvmpipe. Slower settings hang.
SUPERTUXKART_OPTIONS = ["--no-start-screen", "--track=sandtrack", "--profile-time=5",
                        "--disable-dynamic-lights", "--disable-ibl", "--screensize=640x480",
                        "--no-sound", "--seed=1"]
# With anisotropy, llvmpipe takes ten seconds over a frame now and then. The race is long
# enough to spread the opening second thin. Of two like options, the game heeds the first.
STEADY_RACE = ["--anisotropic=0", "--profile-time=60", "--screensize=1024x768"]
# Near 120 steps a second the game keeps real time, and its rate no longer follows its frames.
FASTEST_RACE_RATE = 90


def run_abreast(bench: Bench, command: Sequence[str], **settings: str) -> list[Run]:
    bench.require_llvmpipe()
    return bench.abreast(lambda side: side.run(command, False, **settings),
                         lambda side: side.run(command, True, **settings))


def glmark2_score(run: Run) -> float:
    """The mean frame rate, as glmark2 scores, from frame times that have more digits."""
    frame_ms = re.findall(r"FrameTime: ([\d.]+) ms", run.output)
    return statistics.fmean(1000 / float(ms) for ms in frame_ms[len(GLMARK2_OPENING):])


def logged_overhead(run: Run) -> Sample:
    """From the frame at which the detail frames have used up the opening second."""
    frames = list(run.logged("frame"))
    spent_ns = itertools.accumulate(frame.get("overhead_ns", 0) for frame in frames)
    later = [frame for frame, ns in zip(frames, spent_ns) if ns > OPENING_NS]
    wall_ns = sum(frame["wall_ns"] for frame in later[1:])
    return Sample("overhead_ns after the opening second, %",
                  100 * overhead_ns(later[1:]) / wall_ns if wall_ns else None,
                  note=f"the last {wall_ns / NS_PER_S:.0f} s")


def glmark2(bench: Bench) -> Iterator[Sample]:
    """glmark2 with default settings"""
    scenes = [*GLMARK2_OPENING, *(f"{scene}:duration=3" for scene in GLMARK2_SCENES)]
    command = [require("glmark2"), *(f"--benchmark={scene}" for scene in scenes)]
    bare, run = run_abreast(bench, command)
    yield Sample("score / bare", glmark2_score(run) / glmark2_score(bare), at_least(0.97),
                 f"bare score {glmark2_score(bare):.0f}")
    yield logged_overhead(run)


def race_rate(run: Run) -> float:
    """What SuperTuxKart calls frames a second are steps of its physics, so only a ratio is kept."""
    return float(re.findall(r"Average FPS: ([\d.]+)", run.output)[0])


def supertuxkart(bench: Bench) -> Iterator[Sample]:
    """SuperTuxKart with default settings, the opening second of budget included"""
    command = [require("supertuxkart"), *STEADY_RACE, *SUPERTUXKART_OPTIONS]
    folders = {f"XDG_{kind}_HOME": str(bench.folder) for kind in ("CONFIG", "DATA")}
    bare, run = run_abreast(bench, command, **folders)
    if race_rate(bare) > FASTEST_RACE_RATE:
        raise Unavailable("this machine is too fast for the game's rate to count its frames")
    yield Sample("frame rate / bare", race_rate(run) / race_rate(bare), at_least(0.97))
    yield logged_overhead(run)
