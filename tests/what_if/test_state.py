"""Under every change, awkward hosts keep their state, their errors and what their shaders write."""

import pytest
from host.test_gl_state import CASES, CONTEXTS

CHANGES = ["mipmaps", "no-anisotropy", "small-textures", "quarter-pixels", "flat-shader",
           "no-blend", "skip-draw", "skip-redundant", "invalidate"]
SCENARIOS = """old_indexed_blending advanced_blending scissor_array sampler_objects unpack_state
    texture_deleted_elsewhere storage_buffer deleted_program transform_feedback display_list
    immediate_mode pending_error failed_draws""".split()
PIXELS = ("colour", "depth", "stencil")


def but_pixels(done):
    return [line for line in done.stdout.splitlines() if not line.startswith(PIXELS)]


@pytest.mark.slow
@pytest.mark.parametrize("name", SCENARIOS)
def test_only_pixels_change(bare, record, name):
    case = next(case for case in CASES if case.scenario.endswith(f" {name}"))
    command = ["host/" + case.scenario.split()[0], name,
               *([] if case.argument is None else [case.argument])]
    environment = {**CONTEXTS[min(case.contexts.split())], "TEST_FRAMES": "250"}
    # A draw that is left out raises no error.
    changes = [change for change in CHANGES if (name, change) != ("failed_draws", "skip-draw")]
    run = record(*command, GPUFRAME_WHAT_IF=",".join(changes), GPUFRAME_DETAIL="off", **environment)
    assert but_pixels(run) == but_pixels(bare(*command, **environment))
    assert any("what_if" in frame for frame in run.of("frame"))
