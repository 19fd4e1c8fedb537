"""The host's callback, filter, message log and queries are the same with the library as without."""

import re

import pytest

from shaders.logs import binaries

STEPS = 500


@pytest.mark.slow
@pytest.mark.parametrize("seed, context, detail", [
    (1, "gl", "auto"), (2, "core,debug", "all"), (3, "gles", "all"), (4, "gles,debug", "off")])
def test_random_use_of_debug_output(bare, record, seed, context, detail):
    arguments = ["shaders/debug_calls", "random_steps", seed, STEPS]
    environment = {"GALLIUM_DRIVER": "softpipe", "TEST_CONTEXT": context}
    expected = bare(*arguments, **environment).stdout
    for sign in (r"callback \w+: 8248", "log: 8248", "log: 8246", "state 9145"):
        assert re.search(sign, expected)

    assert record(*arguments, GPUFRAME_DETAIL=detail, **environment).stdout == expected
    run = record(*arguments, GPUFRAME_DETAIL=detail, GPUFRAME_SHADERS="1", **environment)
    assert run.stdout == expected
    # Whatever the host had switched off or filtered out, each link was heard.
    assert sum(not at_draw for _, _, at_draw, _ in binaries(run)) == 2 * expected.count("linked")
