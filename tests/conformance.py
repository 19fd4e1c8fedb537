#!/usr/bin/env python3
"""Runs piglit with and without the library, and fails if any result differs."""

import argparse
import ast
import gzip
import json
import os
import re
import resource
import shelve
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from x_server import x_server

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("GPUFRAME_TEST_BUILD", SOURCE / "build")).resolve()
LIBRARY = BUILD / "hooks" / "libgpuframe.so"

# A test that needs more CPU without the library is left out. With it, only a hang is cut short.
BARE_CPU_LIMIT_S = 1
HANG_LIMIT_S = 120
RERUNS = 30
QUICK_SHARE = 40

# Name, what its tests' names match, and the most to take. A test belongs to the first that fits.
AREAS = [
    ("queries", r"occlusion_query|timer_query|pipeline_statistics|conditional_render", 100),
    ("display lists", r"dlist|display.?list|beginend|rendermode|feedback-?mode|select", 100),
    ("transform feedback", r"transform_feedback", 270),
    ("compute", r"compute_shader|atomic_counters|storage_buffer_object@(?!.*layout)", 150),
    ("GLX", r"^glx@", 80),
    ("EGL", r"^spec@egl", 80),
    ("GLES", r"gles|!opengl es|^spec@oes_|glsl-es-.*@execution@(?!built-in)", 220),
    ("debug and objects", r"khr_debug|direct_state|sampler_objects|separate_shader|_binary", 150),
    ("framebuffers", r"fbo|framebuffer_(object|blit|srgb|no_att)|blend|draw_buffers", 600),
    ("multisampling", r"(multisample|sample_shading).*\b[24]\b", 80),
    ("draws", r"draw|vertex_(array|buffer)|primitive_restart|instanced|viewport_array", 320),
    ("textures", r"^(?!.*(gather|textureSize|texelFetch|compiler|@execution)).*tex", 420),
    ("fixed function", r"!opengl [123]|arb_(vertex|fragment)_program", 260),
    ("shaders", r"^shaders@|(tessellation_shader|subroutine|glsl-1.50)@execution", 1200),
]
# These take seconds each, or use all the memory that they can get.
SLOW = re.compile(
    r"max-|max_|large|huge|leak|stress|multithread|sync_control|astc|texwrap|formats|miplevel"
    r"|accuracy|streaming|all-|copy_image|built-in-functions|linker|preprocessor"
    r"|barrier-blending|fast-clear|copyteximage|texsubimage|depth-array|draw-pixels|-sync|visuals"
)
# These judge when the driver does its work, which measuring has to change.
TIMING = re.compile(r"time-elapsed|query gl_timestamp|flush-control|depth-cs-probe")


@dataclass(frozen=True)
class Test:
    name: str
    command: tuple[str, ...]


@dataclass(frozen=True)
class Outcome:
    """The exit status, or None after a timeout, and the results of the test and its subtests."""

    status: int | None
    results: tuple[str, ...]

    @property
    def skipped(self) -> bool:
        return any(json.loads(result).get("result") == "skip" for result in self.results[-1:])


# Outcomes without the library, by the test's name.
Baseline = MutableMapping[str, tuple[int | None, tuple[str, ...]]]


def find_piglit() -> Path:
    for profile in Path("/usr/lib").glob("*/piglit/tests/opengl.xml.gz"):
        return profile.parent.parent
    sys.exit("conformance: piglit was not found; install Debian's piglit package")


def read_profile(piglit: Path, profile: str) -> Iterator[Test]:
    with gzip.open(piglit / "tests" / f"{profile}.xml.gz") as file:
        entries = ElementTree.parse(file).getroot()
    for entry in entries:
        options = {option.get("name"): option.get("value", "") for option in entry}
        program, *arguments = ast.literal_eval(options["command"])
        offscreen = ["-fbo"] if options["run_concurrent"] == "True" else []
        command = (str(piglit / "bin" / program), *arguments, "-auto", *offscreen)
        yield Test(entry.get("name", ""), command)


def choose_tests(piglit: Path, share: int) -> dict[str, list[Test]]:
    """Spreads each area's picks evenly over its tests, in the order of their names."""
    tests = [*read_profile(piglit, "opengl"), *read_profile(piglit, "shader")]
    tests = [t for t in tests if not SLOW.search(t.name) and not TIMING.search(t.name)]
    left = {t.name: t for t in tests if Path(t.command[0]).exists()}
    chosen = {}
    for area, pattern, most in AREAS:
        fitting = [left.pop(name) for name in sorted(filter(re.compile(pattern).search, left))]
        count = min(most // share, len(fitting))
        chosen[area] = [fitting[i * len(fitting) // count] for i in range(count)]
    return chosen


class Runner:
    def __init__(self, piglit: Path, display: str, folder: Path, baseline: Baseline) -> None:
        self.piglit = piglit
        self.baseline = baseline
        self.log = folder / "log.jsonl"
        self.bare = {k: v for k, v in os.environ.items() if not k.startswith("GPUFRAME_")} | {
            "DISPLAY": display,
            "PIGLIT_PLATFORM": "mixed_glx_egl",
            "PIGLIT_SOURCE_DIR": str(piglit),
        }
        self.preloaded = self.bare | {
            "LD_PRELOAD": str(LIBRARY),
            "GPUFRAME_DETAIL": "all",
            "GPUFRAME_OUTPUT": str(self.log),
        }

    def run(self, test: Test, environment: dict[str, str], cpu_s: int = HANG_LIMIT_S) -> Outcome:
        def set_limits() -> None:
            resource.setrlimit(resource.RLIMIT_CPU, (cpu_s, cpu_s + 1))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

        try:
            done = subprocess.run(
                test.command,
                env=environment,
                cwd=self.piglit,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=HANG_LIMIT_S,
                preexec_fn=set_limits,
            )
        except subprocess.TimeoutExpired:
            return Outcome(None, ())
        results = re.findall(r"^PIGLIT: (.*)", done.stdout.decode(errors="replace"), re.MULTILINE)
        out_of_time = done.returncode in (-signal.SIGXCPU, -signal.SIGKILL)
        return Outcome(None if out_of_time else done.returncode, tuple(results))

    def expect(self, test: Test) -> Outcome:
        if test.name not in self.baseline:
            outcome = self.run(test, self.bare, BARE_CPU_LIMIT_S)
            self.baseline[test.name] = (outcome.status, outcome.results)
        return Outcome(*self.baseline[test.name])

    def compare(self, test: Test) -> list[str]:
        """Returns the columns of the summary that the test counts in."""
        expected = self.expect(test)
        if expected.status is None or expected.skipped:
            return ["left out"]
        self.log.unlink(missing_ok=True)
        found = self.run(test, self.preloaded)
        tried = self.log.exists() and b'"experiment":{' in self.log.read_bytes()
        columns = ["compared", "with a trial"] if tried else ["compared"]
        return columns if found == expected else [*columns, self.judge(test, expected, found)]

    def judge(self, test: Test, expected: Outcome, found: Outcome) -> str:
        """A test is flaky only if it also varies without the library."""
        varies = any(self.run(test, self.bare) != expected for _ in range(RERUNS))
        verdict = "flaky" if varies else "different"
        print(f"{verdict}: {test.name}")
        print("  command:", *test.command)
        for side, one, other in [("without", expected, found), ("with", found, expected)]:
            print(f"  {side}: status {one.status}", *sorted(set(one.results) - set(other.results)))
        return verdict


COLUMNS = ["compared", "with a trial", "left out", "flaky", "different"]


def print_row(name: str, cells: list[str] | list[int]) -> None:
    print(f"{name:20}", *(f"{cell:>13}" for cell in cells), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help=f"run one test in {QUICK_SHARE}")
    parser.add_argument("--match", default="", metavar="TEXT", help="only names with this in them")
    parser.add_argument(
        "--baseline", metavar="FILE", help="keep the results without the library for later runs"
    )
    options = parser.parse_args()
    if not LIBRARY.exists():
        sys.exit(f"conformance: {LIBRARY} has not been built")
    piglit = find_piglit()

    total: Counter[str] = Counter()
    print_row("", COLUMNS)
    with (
        x_server("1280x1024") as display,
        tempfile.TemporaryDirectory() as folder,
        shelve.open(options.baseline or f"{folder}/baseline") as baseline,
    ):
        runner = Runner(piglit, display, Path(folder), baseline)
        for area, tests in choose_tests(piglit, QUICK_SHARE if options.quick else 1).items():
            wanted = [test for test in tests if options.match in test.name]
            counts = Counter(column for test in wanted for column in runner.compare(test))
            print_row(area, [counts[column] for column in COLUMNS])
            total += counts
    print_row("all", [total[column] for column in COLUMNS])
    if not total["with a trial"]:
        sys.exit("conformance: no test ran the stall experiment, so the run shows nothing")
    return 1 if total["different"] else 0


if __name__ == "__main__":
    sys.exit(main())
