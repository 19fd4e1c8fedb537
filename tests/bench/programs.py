"""What the library costs real programs, by their own frame rates."""

import re
import statistics
from collections.abc import Iterator

from figures import Sample, at_least
from running import Bench, Run, require

# The first scene is there to spend the opening second of budget, and is not scored.
GLMARK2_OPENING = "shading:duration=5"
GLMARK2_SCENES = ["build", "texture", "shading:shading=phong", "effect2d", "ideas", "jellyfish"]
# With these a race takes some 30 s on llvmpipe. Slower settings hang.
SUPERTUXKART_OPTIONS = ["--no-start-screen", "--track=sandtrack", "--profile-time=5",
                        "--disable-dynamic-lights", "--disable-ibl", "--screensize=640x480",
                        "--no-sound", "--seed=1"]


def glmark2_score(run: Run) -> float:
    """The mean frame rate, as glmark2 scores, from frame times that have more digits."""
    frame_ms = re.findall(r"FrameTime: ([\d.]+) ms", run.output)
    return statistics.fmean(1000 / float(ms) for ms in frame_ms[1:])


def glmark2(bench: Bench) -> Iterator[Sample]:
    """glmark2 with default settings"""
    scenes = [GLMARK2_OPENING, *(f"{scene}:duration=1.5" for scene in GLMARK2_SCENES)]
    command = [require("glmark2"), *(f"--benchmark={scene}" for scene in scenes)]
    bare, run = bench.alternate(lambda: bench.run(command), lambda: bench.run(command, True))
    yield Sample("score / bare", glmark2_score(run) / glmark2_score(bare), at_least(0.97),
                 f"bare score {glmark2_score(bare):.0f}")


def supertuxkart(bench: Bench) -> Iterator[Sample]:
    """SuperTuxKart with default settings, the opening second of budget included"""
    command = [require("supertuxkart"), *SUPERTUXKART_OPTIONS]
    folders = {f"XDG_{kind}_HOME": str(bench.folder) for kind in ("CONFIG", "DATA")}

    def frame_rate(preload: bool) -> float:
        output = bench.run(command, preload, **folders).output
        return float(re.findall(r"Average FPS: ([\d.]+)", output)[0])

    bare, preloaded = bench.alternate(lambda: frame_rate(False), lambda: frame_rate(True))
    yield Sample("frame rate / bare", preloaded / bare, at_least(0.97),
                 f"bare {bare:.1f} frames a second")
