"""Runs programs bare, under the library and under apitrace, and reads what they leave."""

import itertools
import json
import os
import shutil
import statistics
import subprocess
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from x_server import x_server

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GPUFRAME_TEST_BUILD", SOURCE / "build")).resolve()
LIBRARY = BUILD / "hooks" / "libgpuframe.so"
COMMAND = BUILD / "tools" / "gpuframe"
WORKLOAD = BUILD / "tests" / "bench" / "workload"
TIMEOUT_S = 300
NS_PER_S = 1e9
NS_PER_MS = 1e6
COLUMNS = 512
MAX_ROWS = 768
TURN_S = 0.05

Json = dict[str, Any]
Environment = Mapping[str, str]
Result = TypeVar("Result")

APIS: dict[str, tuple[str, Environment]] = {
    "GL": ("gl", {}),
    "GLES 3": ("gles", {}),
    "GLES 2": ("gles", {"MESA_GLES_VERSION_OVERRIDE": "2.0"}),
}


class Unavailable(Exception):
    """A case needs what this machine or this driver lacks."""


def require(program: str) -> str:
    path = shutil.which(program) or shutil.which(program, path="/usr/games")
    if not path:
        raise Unavailable(f"{program} is not installed")
    return path


@dataclass(frozen=True)
class Frame:
    """A frame as the workload timed it. `cpu_ns` is that of all its threads."""

    number: int
    wall_ns: int
    cpu_ns: int


@dataclass(frozen=True)
class Scene:
    """A scene of the workload. `rows` is the height of its window, and so sets its cost."""

    name: str
    api: str = "GL"
    rows: int = 128


@dataclass
class Run:
    """A finished program. workload.c describes the lines that it prints."""

    output: str
    log: Path

    def printed(self, word: str) -> list[list[str]]:
        lines = (line.split() for line in self.output.splitlines())
        return [line[1:] for line in lines if line[:1] == [word]]

    @cached_property
    def frames(self) -> list[Frame]:
        return [Frame(*map(int, fields)) for fields in self.printed("frame")]

    def frames_after(self, seconds: float) -> list[Frame]:
        elapsed_ns = 0
        for frame in self.frames[1:]:
            if elapsed_ns >= seconds * NS_PER_S:
                return self.frames[frame.number:]
            elapsed_ns += frame.wall_ns
        return self.frames[-1:]

    def stretches(self, word: str) -> list[range]:
        """The frames from each that the program marked with `word` to the next, or to the end."""
        firsts = [*(int(first) for first, in self.printed(word)), len(self.frames)]
        return [range(first, end) for first, end in itertools.pairwise(firsts)]

    def step_ns(self, word: str = "step", frames: range | None = None,
                average: Callable[[list[int]], float] = statistics.median) -> dict[str, float]:
        """By label, the time of a step between two glFinish calls."""
        times: dict[str, list[int]] = {}
        for label, time_ns, frame in self.printed(word):
            if frames is None or int(frame) in frames:
                times.setdefault(label, []).append(int(time_ns))
        return {label: average(values) for label, values in times.items()}

    def logged(self, line_type: str) -> Iterator[Json]:
        with self.log.open(encoding="utf-8") as lines:
            yield from (line for line in map(json.loads, lines) if line["type"] == line_type)

    def report(self, *options: str) -> Json:
        command = [str(COMMAND), "report", str(self.log), "--format", "json", "--top", "10000"]
        report: Json = json.loads(subprocess.check_output([*command, *options]))
        return report


def overhead_ns(frames: Iterable[Json]) -> int:
    return sum(frame.get("overhead_ns", 0) for frame in frames)


def confine(pid: int, core: int) -> None:
    """Moves every thread of a process, which may be ending, to one core."""
    with suppress(FileNotFoundError, ProcessLookupError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            os.sched_setaffinity(int(thread), {core})


@dataclass
class Bench:
    """What the cases share: a scratch folder, where they draw, and the number of the round."""

    folder: Path
    display: str | None  # None: they draw off screen, on the GPU that TEST_EGL_DEVICE names
    scale: int = 1  # multiplies both sides of every scene
    round: int = 0
    most_threads: int = 16  # of llvmpipe's, which can have no more than this
    run_numbers: Iterator[int] = field(default_factory=lambda: itertools.count(1))
    running: list[int] = field(default_factory=list)  # process ids
    fitted: dict[Scene, Scene] = field(default_factory=dict)

    def environment(self, settings: Environment) -> dict[str, str]:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("GPUFRAME_")}
        # llvmpipe would start no threads if it was confined to a core before it counted them.
        threads = str(min(len(os.sched_getaffinity(0)), self.most_threads))
        return {"LP_NUM_THREADS": threads, **inherited, "DISPLAY": self.display or "", **settings}

    @property
    def apis(self) -> list[str]:
        """Only Mesa can be made to offer an older version, and a GPU need not be Mesa's."""
        return [api for api, (_, overrides) in APIS.items() if self.display or not overrides]

    def require_llvmpipe(self) -> None:
        if not self.display:
            raise Unavailable("it needs llvmpipe and an X server")

    def see_through(self, process: subprocess.Popen[bytes]) -> None:
        self.running.append(process.pid)
        with process:
            try:
                _, errors = process.communicate(timeout=TIMEOUT_S * self.scale)
            finally:
                process.kill()
                self.running.remove(process.pid)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args, stderr=errors)

    def run(self, command: Sequence[str], preload: bool = False, **settings: str) -> Run:
        number = next(self.run_numbers)
        log, output = self.folder / f"{number}.jsonl", self.folder / f"{number}.txt"
        if preload:
            settings.update(LD_PRELOAD=str(LIBRARY), GPUFRAME_OUTPUT=str(log))
        # A pipe would wake this process up in the middle of the timed frames.
        with output.open("wb") as file:
            self.see_through(subprocess.Popen(command, env=self.environment(settings),
                                              cwd=self.folder, stdout=file, stderr=subprocess.PIPE))
        return Run(output.read_text(errors="replace"), log)

    def play(self, scene: Scene, seconds: float, *options: str, under: Sequence[str] = (),
             preload: bool = False, **settings: str) -> Run:
        api, environment = APIS[scene.api]
        place = [f"--columns={COLUMNS * self.scale}", *([] if self.display else ["--off-screen"])]
        command = [*under, str(WORKLOAD), *place, *options, scene.name, api,
                   str(scene.rows * self.scale), str(seconds)]
        return self.run(command, preload, **environment, **settings)

    def record(self, scene: Scene, seconds: float, **settings: str) -> Run:
        return self.play(scene, seconds, preload=True, **settings)

    def truth(self, scene: Scene, seconds: float = 1.5) -> Run:
        """The program's own timing of its steps, without the library."""
        return self.play(scene, seconds, "--time-steps")

    def fit(self, scene: Scene, scale: Callable[[dict[str, float]], float]) -> Scene:
        """Sizes a scene for this machine. `scale` says from step times how much it must grow."""
        if scene not in self.fitted:
            fitted = scene
            for _ in range(2):
                rows = round(fitted.rows * scale(self.truth(fitted, 0.4).step_ns()))
                fitted = Scene(scene.name, scene.api, min(max(rows, 1), MAX_ROWS))
            self.fitted[scene] = fitted
        return self.fitted[scene]

    def fit_frame(self, scene: Scene, frame_ms: float) -> Scene:
        return self.fit(scene, lambda steps: frame_ms * NS_PER_MS / sum(steps.values()))

    def order(self, count: int) -> list[int]:
        """It turns with the round, so that going first favours none."""
        return [(i + self.round) % count for i in range(count)]

    def alternate(self, *contenders: Callable[[], Result]) -> list[Result]:
        """Calls one after the other."""
        results = {i: contenders[i]() for i in self.order(len(contenders))}
        return [results[i] for i in range(len(contenders))]

    def abreast(self, *contenders: Callable[["Bench"], Result]) -> list[Result]:
        """
        Calls all at once. Their programs get a core each and keep trading them, so all drift alike.
        Each has an X server of its own, as a covered window is cheaper to show. A GPU cannot be
        divided so, and there they take turns.
        """
        if not self.display:
            return self.alternate(*(partial(contender, self) for contender in contenders))
        count = len(contenders)
        cores = sorted(os.sched_getaffinity(0))[:count]
        if len(cores) < count:
            raise Unavailable(f"it takes {count} cores")
        with ExitStack() as servers, ThreadPoolExecutor(count) as pool:
            benches = [replace(self, display=servers.enter_context(x_server())) for _ in cores]
            futures = {i: pool.submit(contenders[i], bench)
                       for i, bench in zip(self.order(count), benches)}
            while wait(futures.values(), TURN_S).not_done:
                cores = [*cores[1:], cores[0]]
                for pid, core in zip(list(self.running), cores):
                    confine(pid, core)
        return [futures[i].result() for i in range(count)]
