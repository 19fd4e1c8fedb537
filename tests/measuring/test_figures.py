"""Times and pipeline counters on real drivers. Times are compared only where one dwarfs another."""

import pytest
from playing import (ALL_UNTRIED, APIS, HEAVY, LIGHT, LOOPING, PLAIN, PLAYER, SOFTPIPE, backend,
                     column, framebuffer, grouped, in_frame, labelled, report)

MIXED = [framebuffer(32, 32), "call=glClear", "draw", "call=glMultiDrawArrays", "framebuffer",
         "call=glDrawElementsInstanced", "call=glBlitFramebuffer", "call=glDrawArraysIndirect",
         "swap"]
DRIVERS = {"llvmpipe": {}, "softpipe": SOFTPIPE}


def least_ns(lines):
    """By label. Whatever else the machine does can only add to a time."""
    return {label: min(column(each, "gpu_ns")) for label, each in grouped(lines, "label").items()}


def light(label):
    return labelled(label, LIGHT, "draw")


def test_pipeline_counters_are_exact(record):
    run = record(PLAYER, 1, "viewport=64,64", "draw", "viewport=16,8", "draw=10",
                 "call=glDrawArraysInstanced", "swap", **ALL_UNTRIED, **SOFTPIPE)
    assert column(run.of("draw"), "counters") == [
        {"vertices": 4, "primitives": 2, "fragments": 64 * 64},
        {"vertices": 10, "primitives": 8, "fragments": 16 * 8},
        {"vertices": 12, "primitives": 4, "fragments": 2 * (16 * 8 // 2)},
    ]
    assert set(run.of("draw")[0]["counters"]) <= set(run.of("context")[0]["counters"])


def test_counters_that_gles_lacks_are_absent(record):
    run = record(PLAYER, 1, "draw", "swap", TEST_CONTEXT="gles", **ALL_UNTRIED)
    assert run.of("draw")[0].get("counters", {}) in ({}, {"primitives": 2})


@pytest.mark.parametrize("driver", DRIVERS)
def test_draws_and_ops_add_up_to_their_pass_and_frame(record, driver):
    run = record(PLAYER, 3, *MIXED, **ALL_UNTRIED, **DRIVERS[driver])
    for frame in run.of("frame"):
        passes = in_frame(run, "pass", frame["frame"])
        work = in_frame(run, "draw", frame["frame"]) + in_frame(run, "op", frame["frame"])
        assert (len(passes), len(work)) == (2, 6)
        assert column(passes, "gpu_ns") == [
            sum(column(grouped(work, "pass")[number], "gpu_ns")) for number in (0, 1)]
        assert frame["gpu_ns"] == sum(column(passes, "gpu_ns"))


def test_passes_add_up_to_their_frame(record):
    run = record(PLAYER, 3, *MIXED, GPUFRAME_DETAIL="pass")
    assert column(run.of("frame"), "gpu_ns") == [
        sum(column(in_frame(run, "pass", frame), "gpu_ns")) for frame in range(3)]


@pytest.mark.parametrize("place, api", [(0, "gl"), (1, "gles3"), (2, "gles2")])
def test_a_heavy_draw_keeps_its_time_wherever_it_is(record, place, api):
    draws = [light("a"), light("b")]
    draws.insert(place, labelled("heavy", HEAVY, "draw"))
    run = record(PLAYER, 4, LOOPING, *sum(draws, []), "swap", **ALL_UNTRIED, **APIS[api])
    times = least_ns(run.of("draw"))
    assert times["heavy"] > 4 * max(times["a"], times["b"])


def test_a_heavy_pass_keeps_its_time(record):
    run = record(PLAYER, 4, LOOPING, framebuffer(64, 64), HEAVY, "draw", "framebuffer", LIGHT,
                 "draw", "swap", GPUFRAME_DETAIL="pass")
    heavy, following = (min(column(each, "gpu_ns"))
                        for each in grouped(run.of("pass"), "pass").values())
    assert heavy > 4 * following


@pytest.mark.parametrize("detail, line_type", [("all", "draw"), ("pass", "pass")])
def test_time_between_draws_is_not_theirs(record, detail, line_type):
    run = record(PLAYER, 4, "draw", "sleep=100", "draw", "swap", GPUFRAME_DETAIL=detail)
    for lines in grouped(run.of(line_type), "index").values():
        assert min(column(lines, "gpu_ns")) < 50e6


def test_gles_without_timer_queries_is_timed_by_the_cpu_clock(record):
    run = record(PLAYER, 2, "draw", "swap", TEST_CONTEXT="gles", **ALL_UNTRIED, **SOFTPIPE,
                 MESA_EXTENSION_OVERRIDE="-GL_EXT_disjoint_timer_query")
    assert backend(run, "timer")["active"]
    assert all(draw["method"] == "finish" and draw["gpu_ns"] > 0 for draw in run.of("draw"))


def test_a_first_use_does_not_decide_the_ranking(record, gpuframe):
    # The first draw of this program makes the driver compile for longer than all the others run.
    statements = "".join(f"color = atan(color, uv.xyxy + {i}.0);" for i in range(60))
    run = record(PLAYER, 8, f"program=void main() {{ color = uv.xyxy; {statements} }}",
                 "viewport=1,1", *labelled("compiled"), LOOPING, "viewport=64,64",
                 *labelled("heavy", "turns=4000", "draw"), "swap",
                 MESA_SHADER_CACHE_DISABLE="true", **ALL_UNTRIED)
    assert column(report(gpuframe, run)["rows"], "label") == ["heavy", "compiled"]


def test_a_frame_of_clears_is_put_down_to_them(record, gpuframe):
    run = record(PLAYER, 6, PLAIN, framebuffer(2048, 2048), "call=glClear", "framebuffer",
                 "viewport=1,1", "draw", "swap", **ALL_UNTRIED)
    assert least_ns(run.of("op"))[None] > 4 * least_ns(run.of("draw"))[None]
    assert set(column(report(gpuframe, run)["rows"], "call")) == {"glClear", "glDrawArrays"}
