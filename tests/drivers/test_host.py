"""The scenarios of tests/host, on real drivers: errors, messages and state stay as they were."""

import re

import pytest
from host.test_gl_state import CASES, CONTEXTS

from .gpus import on

CONTEXT_OF = {"G52": "gles", "V3D-4.2": "gles", "VC4": "gles2", "A630": "gles", "GK110": "core",
              "navi10": "core"}
# These need GLES 3.2, or extensions that boards lack.
BEYOND_BOARDS = {"advanced_blending"}
# A driver says when it compiles and why it flushes, and measuring a draw moves both.
DRIVERS_DIARY = re.compile(r"^message (8246 8250|8248 8251) .*\n+", re.M)


def scenarios(gpu, program):
    """As one command line, since a driver takes seconds to load under qemu."""
    words = []
    for case in CASES:
        owner, name = case.scenario.split()
        is_beyond = name in BEYOND_BOARDS and gpu.driver in ("panfrost", "v3d")
        if owner == program and CONTEXT_OF[gpu.name] in case.contexts.split() and not is_beyond:
            words += ["+", name, *([] if case.argument is None else [case.argument])]
    return words[1:]


def compare(gpu, program, bare, record):
    context = CONTEXTS[CONTEXT_OF[gpu.name]]
    command = f"host/{program}", *scenarios(gpu, program)
    expected = bare(*command, **gpu.options(library=False, **context))
    assert expected.returncode == 0, expected.stderr[-2000:]
    run = record(*command, **gpu.options(GPUFRAME_DETAIL="all", **context))

    assert run.of("draw")
    assert DRIVERS_DIARY.sub("", run.stdout) == DRIVERS_DIARY.sub("", expected.stdout)


@on(*CONTEXT_OF)
@pytest.mark.parametrize("program", ["targets", "textures"])
def test_the_host_notices_nothing(gpu, program, bare, record):
    compare(gpu, program, bare, record)


@on(*(name for name, context in CONTEXT_OF.items() if context != "gles2"))
@pytest.mark.parametrize("program", ["shaders", "queries"])
def test_nor_does_one_that_needs_more_than_gles_2(gpu, program, bare, record):
    compare(gpu, program, bare, record)
