"""Every kind of draw and op is seen, under the name that it was called by."""

import re
import subprocess

import pytest
from playing import ALL, COMPUTE, PLAYER, column, in_frame

GL_COMPILE = 0x1300
GL_COMPILE_AND_EXECUTE = 0x1301
GL_TRANSFORM_FEEDBACK_BUFFER = 0x8C8E

# The vertices and instances that calls.c passes. None where the count is the GPU's to read.
DRAWS = {
    "glDrawArrays": (6, 1),
    "glDrawArraysEXT": (6, 1),
    "glDrawArraysInstanced": (6, 2),
    "glDrawArraysInstancedARB": (6, 2),
    "glDrawArraysInstancedBaseInstance": (6, 2),
    "glDrawElements": (6, 1),
    "glDrawElementsBaseVertex": (6, 1),
    "glDrawElementsInstanced": (6, 2),
    "glDrawElementsInstancedEXT": (6, 2),
    "glDrawElementsInstancedBaseInstance": (6, 2),
    "glDrawElementsInstancedBaseVertex": (6, 2),
    "glDrawElementsInstancedBaseVertexBaseInstance": (6, 2),
    "glDrawRangeElements": (6, 1),
    "glDrawRangeElementsBaseVertex": (6, 1),
    "glMultiDrawArrays": (12, 1),
    "glMultiDrawElements": (12, 1),
    "glMultiDrawElementsBaseVertex": (12, 1),
    "glDrawArraysIndirect": None,
    "glDrawElementsIndirect": None,
    "glMultiDrawArraysIndirect": None,
    "glMultiDrawElementsIndirect": None,
    "glMultiDrawArraysIndirectCountARB": None,
    "glMultiDrawElementsIndirectCountARB": None,
    "glDrawTransformFeedback": None,
    "glDrawTransformFeedbackInstanced": None,
    "glDrawTransformFeedbackStream": None,
    "glDrawTransformFeedbackStreamInstanced": None,
}
OPS = [
    "glClear", "glClearBufferfv", "glClearBufferiv", "glClearBufferfi", "glClearNamedFramebufferfv",
    "glClearTexImage", "glBlitFramebuffer", "glBlitFramebufferEXT", "glBlitNamedFramebuffer",
    "glCopyTexImage2D", "glCopyTexSubImage2D", "glCopyImageSubData", "glGenerateMipmap",
    "glGenerateMipmapEXT", "glGenerateTextureMipmap", "glReadPixels", "glGetTexImage",
]
CAPTURE = ["0@capture_positions", f"0@buffer={GL_TRANSFORM_FEEDBACK_BUFFER}",
           "0@call=glBeginTransformFeedback", "0@call=glDrawArrays",
           "0@call=glEndTransformFeedback"]


def calls(names):
    return [f"call={name}" for name in names]


@pytest.mark.parametrize("context", ["gl", "core"])
def test_every_draw_has_its_line(record, context):
    names = [name for name in DRAWS if context == "gl" or name != "glDrawArraysEXT"]
    run = record(PLAYER, 2, *CAPTURE, *calls(names), "swap", TEST_CONTEXT=context, **ALL)
    draws = in_frame(run, "draw", 1)
    assert column(draws, "call") == names
    assert column(draws, "index") == list(range(len(names)))
    assert len(set(column(draws, "id"))) == len(names)
    assert run.of("frame")[1]["draws"] == len(names)
    for draw in draws:
        if DRAWS[draw["call"]]:
            assert (draw["vertices"], draw["instances"]) == DRAWS[draw["call"]], draw
        else:
            assert "vertices" not in draw


def test_dispatches_count_as_draws(record):
    names = ["glDispatchCompute", "glDispatchComputeIndirect"]
    run = record(PLAYER, 1, "draw", COMPUTE, *calls(names), "swap", **ALL)
    draw, *dispatches = run.of("draw")
    assert column(dispatches, "call") == names
    assert all(each["gpu_ns"] > 0 and each["program"] != draw["program"] for each in dispatches)
    assert run.of("frame")[0]["draws"] == 3


def test_old_ways_to_draw_have_one_line_each(record):
    names = ["glCallList", "glCallLists", "glEnd", "glDrawPixels"]
    run = record(PLAYER, 2, f"0@list={GL_COMPILE}", *calls(names), "swap", **ALL)
    assert column(run.of("frame"), "draws") == [4, 4]
    assert column(in_frame(run, "draw", 1), "call") == [
        "glCallList", "glCallLists", "glBegin", "glDrawPixels"]


def test_a_list_that_runs_as_it_is_compiled_counts(record):
    run = record(PLAYER, 1, "draw", f"list={GL_COMPILE_AND_EXECUTE}", "swap", **ALL)
    assert run.of("frame")[0]["draws"] == 2


def test_every_op_has_its_line_and_the_index_of_the_next_draw(record):
    run = record(PLAYER, 2, "draw=4,2", *calls(OPS), "draw", "swap", GPUFRAME_FRAME_END="swap",
                 **ALL)
    ops = in_frame(run, "op", 1)
    assert column(ops, "call") == OPS
    assert set(column(ops, "index")) == {2}
    assert all("gpu_ns" in op for op in ops)
    assert column(run.of("frame"), "draws") == [3, 3]


@pytest.mark.parametrize("program, api, swap", [("glmark2", "gl", "glXSwapBuffers"),
                                                ("glmark2-es2", "egl", "eglSwapBuffers")])
def test_counts_agree_with_apitrace(record, bare, tmp_path, display, program, api, swap):
    scenes = [f"--benchmark={name}:nframes=6:duration=100"
              for name in ("build", "pulsar", "shadow")]
    command = [program, "--size=64x64", *scenes]
    trace = tmp_path / "scenes.trace"
    # apitrace puts its own library first, where a sanitizer's runtime refuses to start.
    traced = bare("apitrace", "trace", "--api", api, "--output", trace, *command, DISPLAY=display,
                  LD_PRELOAD="")
    assert traced.returncode == 0, traced.stderr
    dump = subprocess.check_output(["apitrace", "dump", "--color=never", trace], text=True)
    *frames, _ = dump.split(f" {swap}(")
    expected = [len(re.findall(r" glDraw(Arrays|Elements)\(", frame)) for frame in frames]

    assert len(expected) >= 18 and len(set(expected)) >= 3
    for settings in {}, ALL:
        frames = record(*command, DISPLAY=display, **settings).of("frame")
        assert column(frames, "draws") == expected
