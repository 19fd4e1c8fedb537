"""A trial gives llvmpipe nothing to compile, as its own trace of the calls shows."""

import re

import pytest
from playing import ALL, APIS, LLVMPIPE, PLAIN, PLAYER

GL_DEPTH_TEST = 0x0B71


def shaders_and_formats(trace):
    text = trace.read_text(errors="replace")
    targets = re.findall(r"method='create_surface'.*?PIPE_FORMAT_(\w+)", text, re.DOTALL)
    return text.count("method='create_fs_state'"), set(targets)


@pytest.mark.parametrize("api", ["core", "gles3"])
def test_a_scratch_target_is_laid_out_like_the_window(bare, record, tmp_path, api):
    scene = PLAYER, 1, PLAIN, "draw", f"enable={GL_DEPTH_TEST}", "draw", "swap"
    traces = tmp_path / "bare.xml", tmp_path / "tried.xml"
    bare(*scene, **LLVMPIPE, **APIS[api], GALLIUM_TRACE=str(traces[0]))
    run = record(*scene, **LLVMPIPE, **APIS[api], GALLIUM_TRACE=str(traces[1]), **ALL)
    assert ["geometry_ns" in draw["experiment"] for draw in run.of("draw")] == [True, True]
    own, tried = map(shaders_and_formats, traces)
    assert own[1] and tried == own
