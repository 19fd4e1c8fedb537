"""Picks shader lines out of a recorded run, and reads softpipe's messages without gpuframe."""

import re

SOFTPIPE_MESSAGE = re.compile(
    r"(VS|FS) shader: (\d+) inst, (\d+) loops, (\d+) temps, (\d+) const, (\d+) imm")
SOFTPIPE_NAMES = ("instructions", "loops", "temps", "const", "imm")


def fragment(*comments, body="color = uv.yxyx;"):
    """A fragment shader with comments for the fake compiler."""
    return "".join(f"//{comment}\n" for comment in comments) + f"void main() {{ {body} }}"


def program_with(run, text):
    """The hash of the one program whose source holds `text`."""
    (program,) = {line["program"] for line in run.of("shader") if text in line.get("source", "")}
    return program


def binaries(run, program=None):
    """(stage, variant, at_draw, stats) of each line of statistics, in order."""
    return [(line["stage"], line.get("variant"), line.get("at_draw", False), line["stats"])
            for line in run.of("shader")
            if "stats" in line and program in (None, line["program"])]


def softpipe_messages(text):
    """(stage, stats) of each message that a scene printed."""
    return [({"VS": "vertex", "FS": "fragment"}[stage], dict(zip(SOFTPIPE_NAMES, map(int, values))))
            for stage, *values in SOFTPIPE_MESSAGE.findall(text)]
