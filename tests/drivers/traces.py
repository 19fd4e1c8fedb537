"""Reads the drivers' own traces of scene.c: what each frame submits, and in what mode it draws."""

import gzip
import os
import re
import struct
from dataclasses import dataclass
from pathlib import Path

from .gpus import SCENE

JOB = "kernel: job"


@dataclass
class Format:
    """A draw's mode is the last match of each pattern in `state`. The scene's draws are strips."""

    settings: dict
    draw: str
    state: list
    unless: str = None  # a mode with this is another kind of draw, or one that counts samples
    reset: str = None  # this sets all state to zero, which the driver then leaves unsaid


FORMATS = {
    "panfrost": Format(
        {"PAN_MESA_DEBUG": "trace", "PANDECODE_DUMP_FILE": "stderr"},
        "Draw mode: Triangle strip",
        [r"Allow forward pixel to kill: \w+", "Pixel kill operation: .*", "ZS update operation: .*",
         "Depth function: .*", r"Depth write mask: \w+", r"Load Destination: \w+",
         "Mode: (Opaque|Fixed-Function|Shader|Off)", "Occlusion query: .*"],
        "Occlusion query: (Predicate|Counter)"),
    "freedreno": Format(
        {"FD_RD_DUMP": "enable,combine"},
        "draw strip",
        ["render .*", "RB_MRT_CONTROL .*", "RB_DEPTH_CNTL .*", "RB_DEPTH_PLANE_CNTL .*"]),
    "v3d": Format(
        {"V3D_DEBUG": "cl_nobin"},
        "mode: 5 .. TRIANGLE_STRIP",
        # How early the test is done means nothing to one that always passes.
        [r"Blend enable: \d", r"Depth-Test Function: (7|.*(\n +(Z|Early) .*)*)"]),
    "vc4": Format(
        {"VC4_DEBUG": "cl"},
        "mode: 5 .. TRIANGLE_STRIP",
        [r"Depth-Test Function: \d", r"  Z updates enable: \d", r"Early Z enable: \d",
         r"Early Z updates enable: \d"]),
    "nouveau": Format(
        {"NOUVEAU_LIBDRM_DEBUG": "1"},
        r"_BEGIN\s+.OP = TRIANGLE_STRIP",
        [r"SET_DEPTH_TEST\s+.*", r"CT_WRITE\(0\)\s+.*",
         r"CALL_MME_MACRO\(2\)\s+.*"]),  # the macro that turns blending on and off
    "radeonsi": Format(
        {"AMD_DEBUG": "ib"},
        "DRAW_INDEX_AUTO",
        [r"CB_BLEND0_CONTROL <- \w+", r"DB_DEPTH_CONTROL <- \w+", r"DB_SHADER_CONTROL <- \w+",
         r" PRIM_TYPE = \w+"],
        "PRIM_TYPE = (?!DI_PT_TRISTRIP)", "CLEAR_STATE"),
}


class Adreno:
    """Turns freedreno's dump of a6xx command streams into lines like the other drivers'."""

    ADDRESS, STREAM, CONTENTS, SUBMISSION = 3, 6, 12, 14
    DRAW, CALL, SET_DRAW_STATE, SET_MARKER = 0x38, 0x3F, 0x43, 0x65
    STRIP = 6
    PASSES = {1: "render straight to memory", 4: "render in tiles"}
    REGISTERS = {0x8820: "RB_MRT_CONTROL", 0x8870: "RB_DEPTH_PLANE_CNTL", 0x8871: "RB_DEPTH_CNTL"}

    def __init__(self, dump):
        self.jobs, self.buffers = [], {}
        at = 0
        while at < len(dump):
            kind, size = struct.unpack_from("II", dump, at)
            self.read_section(kind, dump[at + 8:at + 8 + size])
            at += 8 + size

    def read_section(self, kind, body):
        if kind == self.SUBMISSION:
            self.jobs.append([])
        elif kind == self.CONTENTS:
            self.buffers[self.address] = body
        elif kind in (self.ADDRESS, self.STREAM):
            low, size, high = struct.unpack("III", body)
            self.address = high << 32 | low
            if kind == self.STREAM:
                self.jobs[-1] += self.run(low, high, size)

    def run(self, low, high, count):
        address = high << 32 | low
        start = max(start for start in self.buffers if start <= address)
        words = struct.unpack_from(f"{count}I", self.buffers[start], address - start)
        while words:
            writes_registers = words[0] >> 28 == 4
            size = words[0] & (0x7F if writes_registers else 0x3FFF)
            header, body, words = words[0], words[1:1 + size], words[1 + size:]
            if not writes_registers:
                yield from self.command(header >> 16 & 0x7F, body)
                continue
            for register, value in enumerate(body, header >> 8 & 0x7FFFF):
                if register in self.REGISTERS:
                    yield f"{self.REGISTERS[register]} {value:x}"

    def command(self, code, body):
        if code == self.CALL:
            yield from self.run(*body)
        elif code == self.SET_DRAW_STATE:
            for flags, low, high in zip(body[::3], body[1::3], body[2::3]):
                yield from self.run(low, high, flags & 0xFFFF) if flags & 0xFFFF else ()
        elif code == self.SET_MARKER and body[0] & 0xF in self.PASSES:
            yield self.PASSES[body[0] & 0xF]
        elif code == self.DRAW and body[0] & 0x3F == self.STRIP:
            yield "draw strip"


def with_adreno_dump(text, name):
    """The driver will write its dump nowhere but in /tmp."""
    (path,) = Path("/tmp").glob(f"{name}_*_combined.rd.gz")
    jobs = iter(Adreno(gzip.decompress(path.read_bytes())).jobs)
    path.unlink()
    return re.sub(JOB, lambda _: "\n".join([JOB, *next(jobs)]), text)


@dataclass
class Frame:
    text: str
    modes: list  # of its draws, in order

    @property
    def jobs(self):
        return self.text.count(JOB)


def read_modes(text, form, state):
    patterns = {**dict(enumerate(form.state)), "draw": form.draw, "reset": form.reset}
    for match in re.finditer("|".join(f"(?P<_{k}>{v})" for k, v in patterns.items() if v), text):
        if match.lastgroup == "_reset":
            state.clear()
        elif match.lastgroup != "_draw":
            state[match.lastgroup] = " ".join(match.group().split())
        else:
            mode = "; ".join(sorted(each for each in state.values() if not each.endswith("<- 0")))
            if not (form.unless and re.search(form.unless, mode)):
                yield mode


def read_frames(text, form):
    state = {}
    parts = re.sub(r"\x1b\[[\d;]*m", "", text).split("scene: end")[0].split("scene: frame")
    return [Frame(part, list(read_modes(part, form, state))) for part in parts][1:]


def traced(run, gpu, count, **options):
    """Runs the scene with the `bare` or `record` fixture. Returns the run and its frames."""
    form, name = FORMATS[gpu.driver], f"gpuframe{os.getpid()}"
    done = run(SCENE, "frames", count,
               **gpu.options(FD_RD_DUMP_TESTNAME=name, **form.settings, **options))
    text = with_adreno_dump(done.stderr, name) if gpu.driver == "freedreno" else done.stderr
    frames = read_frames(text, form)
    assert len(frames) == count, done.stderr[-2000:]
    return done, frames
