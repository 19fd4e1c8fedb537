"""Builds logs whose truth is known, for tests of the command.

    log = Log()
    context = log.context()
    for _ in range(10):
        context.frame(detail="draw", work=[draw(1, 3 * MS), draw(2, 1 * MS)])
        context.frame(wall_ns=5 * MS)
    path = log.write(tmp_path / "log.jsonl")

Any key of a line can be given by name, and None leaves it out.
"""

import json

import pytest

US = 1_000
MS = 1_000_000


def present(line):
    return {key: value for key, value in line.items() if value is not None}


def draw(number, gpu_ns, **keys):
    """A draw whose id is `number`. Its frame fills in the context, frame, pass and index."""
    return {"type": "draw", "id": f"{number:08x}", "call": "glDrawArrays", "vertices": 3,
            "instances": 1, "program": program(1), "method": "finish", "gpu_ns": round(gpu_ns),
            **keys}


def op(number, gpu_ns, **keys):
    return {"type": "op", "id": f"{number:08x}", "call": "glClear", "method": "finish",
            "gpu_ns": round(gpu_ns), **keys}


def whole_pass(number, gpu_ns, **keys):
    return {"type": "pass", "pass": number, "draws": 1, "gpu_ns": round(gpu_ns),
            "target": {"framebuffer": number, "width": 640, "height": 480}, **keys}


def program(number):
    return f"{number:016x}"


def stall(ratio, kind="texture", source="experiment"):
    return {"ratio": ratio, "ns": 0, "kind": kind, "source": source}


def trial(as_is_ns=None, cached_ns=None, geometry_ns=None):
    return present({"as_is_ns": as_is_ns, "cached_ns": cached_ns, "geometry_ns": geometry_ns})


def split(parts, untested=None, geometry=0.05, geometry_cached=None, **keys):
    """The keys of a line whose trial of 10 ms found these ratios, by kind."""
    times = {"as_is_ns": 1, "geometry_ns": geometry, "geometry_cached_ns": geometry_cached,
             **{f"{kind}_cached_ns".removeprefix("texture_"): 1 - part
                for kind, part in parts.items()}}
    running = stall(sum(parts.values()), max(parts, key=parts.get))
    return {"experiment": {key: round(10 * MS * ratio) for key, ratio in present(times).items()},
            "memory_stall": present({**running, "parts": parts, "untested": untested}), **keys}


class Context:
    def __init__(self, log, serial, first_frame):
        self.log, self.serial, self.next_frame, self.now_ns = log, serial, first_frame, 0

    def frame(self, work=(), detail="none", wall_ns=10 * MS, **keys):
        """Adds the draw, op and pass lines of `work`, then their frame line."""
        place = {"context": self.serial, "frame": self.next_frame, "start_ns": self.now_ns}
        index = 0
        for line in work:
            defaults = {} if line["type"] == "pass" else {"pass": 0, "index": index}
            self.log.add(**{**place, **defaults, **line})
            index += line.get("count", 1) if line["type"] == "draw" else 0
        self.log.add(**{"type": "frame", **place, "surface": 1, "end": "swap", "detail": detail,
                        "draws": index, "wall_ns": round(wall_ns), **keys})
        self.next_frame += 1
        self.now_ns += round(wall_ns)


class Log:
    def __init__(self, **keys):
        self.lines = []
        self.contexts = 0
        self.add(**{"type": "run", "format": 1, "version": "0.1.0", "pid": 100,
                    "command": ["scene"], "started": "2026-01-01T00:00:00Z",
                    "origin": {"s": 1000, "ns": 0}, "settings": {}, "system": {}, **keys})

    def add(self, **line):
        self.lines.append(present(line))

    def context(self, first_frame=1, **keys):
        """Frames count from 1 unless told, because the report distrusts frame 0."""
        self.contexts += 1
        self.add(**{"type": "context", "context": self.contexts, "api": "gles", "winsys": "egl",
                    "renderer": "Test GPU", "gl_version": "OpenGL ES 3.2", "backends": [],
                    "counters": {}, **keys})
        return Context(self, self.contexts, first_frame)

    def text(self, ended=True):
        frames = [line for line in self.lines if line["type"] == "frame"]
        end = {"type": "end", "frames": len(frames),
               "dropped": sum(frame.get("dropped", 0) for frame in frames)}
        lines = [*self.lines, end] if ended else self.lines
        return "".join(json.dumps(line, separators=(",", ":"), ensure_ascii=False) + "\n"
                       for line in lines)

    def write(self, path, ended=True):
        path.write_text(self.text(ended), encoding="utf-8")
        return path


def shares_in(found, key="id"):
    """The rows' shares. Ids and programs are given back as the numbers that they were made from."""
    return {int(row[key], 16) if key in ("id", "program") else row[key]: row["share"]
            for row in found["rows"] if key in row}


@pytest.fixture(name="report")
def report_fixture(gpuframe, tmp_path):
    """report(log, *options) gives the JSON report; report.text(log, *options) the text."""

    def text(log, *options):
        return gpuframe("report", log.write(tmp_path / "log.jsonl"), *options).stdout

    def parsed(log, *options):
        return json.loads(text(log, "--format", "json", *options))

    parsed.text = text
    return parsed
