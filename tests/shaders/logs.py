"""Makes shader lines, picks them out of a run, and reads softpipe's messages without gpuframe."""

import re

from tools.synthetic import MS, Log, draw, program

SOFTPIPE_MESSAGE = re.compile(
    r"(VS|FS) shader: (\d+) inst, (\d+) loops, (\d+) temps, (\d+) const, (\d+) imm")
SOFTPIPE_NAMES = ("instructions", "loops", "temps", "const", "imm")


def fragment(*comments, body="color = uv.yxyx;"):
    """A fragment shader with comments for the fake compiler."""
    return "".join(f"//{comment}\n" for comment in comments) + f"void main() {{ {body} }}"


def program_with(run, text):
    """The hash of the one program whose source holds `text`."""
    (found,) = {line["program"] for line in run.of("shader") if text in line.get("source", "")}
    return found


def binaries(run, of_program=None):
    """(stage, variant, at_draw, stats) of each line of statistics, in order."""
    return [(line["stage"], line.get("variant"), line.get("at_draw", False), line["stats"])
            for line in run.of("shader")
            if "stats" in line and of_program in (None, line["program"])]


def softpipe_messages(text):
    """(stage, stats) of each message that a scene printed."""
    return [({"VS": "vertex", "FS": "fragment"}[stage], dict(zip(SOFTPIPE_NAMES, map(int, values))))
            for stage, *values in SOFTPIPE_MESSAGE.findall(text)]


def add_shader(log, number, stage="fragment", variant=None, at_draw=None, **stats):
    log.add(type="shader", program=program(number), stage=stage, variant=variant, at_draw=at_draw,
            stats=stats)


def add_context(log, times_ms, frames=10, **keys):
    """A context in each of whose frames program N takes times_ms[N]."""
    context = log.context(**keys)
    for _ in range(frames):
        context.frame([draw(place, ms * MS, program=program(number), method="query")
                       for place, (number, ms) in enumerate(times_ms.items(), 1)], "draw")


def log_of(instructions, times_ms=None, **keys):
    """A log in which program N has a fragment shader of instructions[N]."""
    log = Log(**keys)
    for number, count in instructions.items():
        add_shader(log, number, instructions=count)
    add_context(log, times_ms or {})
    return log


def numbers(rows):
    return [int(row["program"], 16) for row in rows]


def by_name(comparison):
    return {statistic["name"]: statistic for statistic in comparison["statistics"]}
