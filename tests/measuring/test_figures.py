"""Pipeline counters and sums on real drivers, and exact times on the fake GPU."""

import pytest
from faking import CLEARED_PIXEL_NS, FLOOR_NS, GPUS, MS, NATIVE, WAKE_NS, draw_ns
from playing import (ALL_UNTRIED, APIS, LLVMPIPE, PLAIN, PLAYER, SOFTPIPE, backend, column,
                     framebuffer, grouped, in_frame, labelled, report)

MIXED = [framebuffer(32, 32), "call=glClear", "draw", "call=glMultiDrawArrays", "framebuffer",
         "call=glDrawElementsInstanced", "call=glBlitFramebuffer", "call=glDrawArraysIndirect",
         "swap"]
DRIVERS = {"llvmpipe": {}, "softpipe": SOFTPIPE}
# llvmpipe is isolated as a tiler is, and its time inside a draw call counts too.
POSES = {**GPUS, "llvmpipe": {**NATIVE, **LLVMPIPE}}
FLOORS_NS = {**FLOOR_NS, "llvmpipe": WAKE_NS}
LIGHT, LIGHT_NS = "viewport=8,8", draw_ns(pixels=8 * 8)
HEAVY, HEAVY_NS = "viewport=1000,1000", draw_ns(pixels=1000 * 1000)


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


@pytest.mark.parametrize("gpu", POSES)
@pytest.mark.parametrize("place, api", [(0, "gl"), (1, "gles3"), (2, "gles2")])
def test_a_heavy_draw_keeps_its_time_wherever_it_is(record, place, api, gpu):
    steps, times_ns = [LIGHT, "draw", LIGHT, "draw"], [LIGHT_NS, LIGHT_NS]
    steps[2 * place:2 * place] = [HEAVY, "draw"]
    times_ns.insert(place, HEAVY_NS)
    run = record(PLAYER, 4, *steps, "swap", **ALL_UNTRIED, **APIS[api], **POSES[gpu])
    assert column(run.of("draw"), "gpu_ns") == [ns + FLOORS_NS[gpu] for ns in times_ns] * 4


@pytest.mark.parametrize("gpu", POSES)
def test_a_heavy_pass_keeps_its_time(record, gpu):
    run = record(PLAYER, 4, framebuffer(64, 64), HEAVY, "draw=4,2", "framebuffer", LIGHT, "draw",
                 "swap", GPUFRAME_DETAIL="pass", **POSES[gpu])
    assert column(run.of("pass"), "gpu_ns") == [2 * HEAVY_NS + FLOORS_NS[gpu],
                                                LIGHT_NS + FLOORS_NS[gpu]] * 4


@pytest.mark.parametrize("gpu", POSES)
@pytest.mark.parametrize("detail, line_type, draws", [("all", "draw", 1), ("pass", "pass", 2)])
def test_time_between_draws_is_not_theirs(record, detail, line_type, draws, gpu):
    run = record(PLAYER, 4, "draw", "sleep=100", "spin=100", "draw", "swap", GPUFRAME_DETAIL=detail,
                 **POSES[gpu])
    assert set(column(run.of(line_type), "gpu_ns")) == {draws * draw_ns() + FLOORS_NS[gpu]}


def test_gles_without_timer_queries_is_timed_by_the_cpu_clock(record):
    run = record(PLAYER, 2, "draw", "swap", TEST_CONTEXT="gles", **ALL_UNTRIED, **SOFTPIPE,
                 MESA_EXTENSION_OVERRIDE="-GL_EXT_disjoint_timer_query")
    assert backend(run, "timer")["active"]
    assert all(draw["method"] == "finish" and draw["gpu_ns"] > 0 for draw in run.of("draw"))


def test_a_first_use_does_not_decide_the_ranking(record, gpuframe):
    # The heavy draw's own first use comes before the recorded frames.
    run = record(PLAYER, 9, "1-8@" + PLAIN, LIGHT, *labelled("compiled", "1-8@draw"),
                 "program=void main() { color = uv.xyxy; }", HEAVY, *labelled("heavy"), "swap",
                 FAKE_GPU_FIRST_USE_MS="500", GPUFRAME_FRAMES="1-", **ALL_UNTRIED,
                 **POSES["llvmpipe"])
    assert in_frame(run, "draw", 1)[0]["gpu_ns"] == 500 * MS + LIGHT_NS + WAKE_NS
    rows = report(gpuframe, run)["rows"]
    assert column(rows, "label") == ["heavy", "compiled"]
    assert rows[0]["share"] == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize("gpu", POSES)
def test_a_frame_of_clears_is_put_down_to_them(record, gpuframe, gpu):
    run = record(PLAYER, 6, "viewport=4000,4000", "call=glClear", LIGHT, "draw", "swap",
                 **ALL_UNTRIED, **POSES[gpu])
    assert column(run.of("op"), "gpu_ns") == [4000 * 4000 * CLEARED_PIXEL_NS + FLOORS_NS[gpu]] * 6
    rows = report(gpuframe, run)["rows"]
    assert column(rows, "call") == ["glClear", "glDrawArrays"]
    assert rows[0]["share"] == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize("detail", ["auto", "all"])
def test_the_price_of_isolation_does_not_swell_a_crowd_of_tiny_draws(record, gpuframe, detail):
    # Isolated, the crowd takes twice as long as the heavy draw. In truth it has a tenth.
    heavy_ns, crowd_ns = draw_ns(pixels=300 * 300), 100 * draw_ns(pixels=1)
    run = record(PLAYER, 60, "viewport=300,300", *labelled("heavy"), "viewport=1,1",
                 *labelled("crowd", "draw=4,100"), "swap", GPUFRAME_DETAIL=detail, **GPUS["tiler"])
    rows = report(gpuframe, run, "--by", "label")["rows"]
    assert column(rows, "label")[:2] == ["heavy", "crowd"]
    assert rows[0]["share"] == pytest.approx(heavy_ns / (heavy_ns + crowd_ns), abs=0.02)
