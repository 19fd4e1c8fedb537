"""The scenarios of tests/host, on real drivers: errors, messages and state stay as they were."""

import pytest
from host.test_gl_state import CASES, CONTEXTS

from .gpus import GPUS, on

# What the drivers here cannot run, with or without the library.
LACKING = {}
CONTEXT_OF = {"VC4": "gles2", "GK110": "core", "navi10": "core"}


def scenarios(gpu, program, context):
    """As one command line, since a driver takes seconds to load under qemu."""
    words = []
    for case in CASES:
        owner, name = case.scenario.split()
        if owner == program and context in case.contexts.split():
            if name not in LACKING.get(gpu.name, ()):
                words += ["+", name, *([] if case.argument is None else [case.argument])]
    return words[1:]


@on("G52", "A630", "V3D-4.2", "VC4", "GK110", "navi10")
@pytest.mark.parametrize("program", ["targets", "textures", "shaders", "queries"])
def test_the_host_notices_nothing(gpu, program, bare, record):
    context = CONTEXT_OF.get(gpu.name, "gles")
    command = f"host/{program}", *scenarios(gpu, program, context)
    expected = bare(*command, **gpu.options(library=False, **CONTEXTS[context]))
    assert expected.returncode == 0, expected.stderr[-2000:]
    run = record(*command, **gpu.options(GPUFRAME_DETAIL="all", **CONTEXTS[context]))

    assert run.of("draw")
    assert run.stdout == expected.stdout
