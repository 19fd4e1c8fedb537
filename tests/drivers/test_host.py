"""The scenarios of tests/host, on real drivers: errors, messages and state stay as they were."""

import re

import pytest
from host.test_gl_state import CASES, CONTEXTS

from .gpus import on

PROGRAMS = ["targets", "textures", "shaders", "queries"]
NEEDS_GLES_32 = {"advanced_blending", "framebuffer_fetch", "integer_target", "two_attachments"}
BEYOND = {"panfrost": NEEDS_GLES_32, "v3d": NEEDS_GLES_32, "nouveau": {"framebuffer_fetch"},
          "radeonsi": {"framebuffer_fetch"}}
# With nothing executed, a pixel or a query's result is whatever the memory held.
READ_BACK = r"\w+ [0-9a-f]{8}|result \d+"
# A driver says when it compiles and why it flushes, and measuring a draw moves both.
REMARKS = r"message (8246 8250|8248 8251) .*"


def scenarios(gpu, program, context):
    """As one command line, since a driver takes seconds to load under qemu."""
    words = []
    for case in CASES:
        owner, name = case.scenario.split()
        is_beyond = name in BEYOND.get(gpu.driver, ())
        if owner == program and context in case.contexts.split() and not is_beyond:
            words += ["+", name, *([] if case.argument is None else [case.argument])]
    return words[1:]


def observed(run):
    return [line for line in run.stdout.splitlines()
            if line and not re.fullmatch(f"{READ_BACK}|{REMARKS}", line)]


@pytest.fixture
def compare(gpu, bare, record):
    def run(program, context):
        command = f"host/{program}", *scenarios(gpu, program, context)
        expected = bare(*command, **gpu.options(library=False, **CONTEXTS[context]))
        assert expected.returncode == 0, expected.stderr[-2000:]
        detailed = record(*command, **gpu.options(GPUFRAME_DETAIL="all", **CONTEXTS[context]))
        assert detailed.of("draw")
        assert observed(detailed) == observed(expected)

    return run


@on("G52", "A630", "V3D-4.2", "GK110", "navi10")
@pytest.mark.parametrize("program", PROGRAMS)
def test_a_gles_3_host_notices_nothing(compare, program):
    compare(program, "gles")


@on("VC4")
@pytest.mark.parametrize("program", PROGRAMS[:2])
def test_a_gles_2_host_notices_nothing(compare, program):
    compare(program, "gles2")


@on("GK110")
def test_a_gl_host_notices_nothing(compare):
    compare("queries", "core")
