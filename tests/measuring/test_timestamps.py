"""Timer queries on an immediate-mode GPU, faults included, over the fake GPU."""

import pytest
from faking import CLEARED_PIXEL_NS, IMMEDIATE, MS, WAKE_NS, WINDOW_PIXELS, draw_ns
from playing import ALL, PLAYER, backend, column, in_frame

GL_GPU_DISJOINT_EXT = 0x8FBB
SCENE = ["draw=100", "draw=1000", "draw=30", "swap"]
DRAW_NS = [draw_ns(100), draw_ns(1000), draw_ns(30)]
FRAME_NS = sum(DRAW_NS)
# The fake's faults come in its eleventh draw.
FAULT_FRAME, FAULT_INDEX = 3, 1


@pytest.fixture
def play(record):
    def run(*arguments, **environment):
        settings = {"TEST_CONTEXT": "gles", **ALL, "GPUFRAME_BACKENDS": "timer", **environment}
        return record(PLAYER, *arguments, **IMMEDIATE, **settings)

    return run


def times_ns(run, frame):
    return column(in_frame(run, "draw", frame), "gpu_ns")


@pytest.mark.parametrize("context", ["gl", "gles"])
def test_draws_are_timed_exactly_without_isolation(play, context):
    run = play(4, *SCENE, TEST_CONTEXT=context)
    assert column(run.of("draw"), "gpu_ns") == DRAW_NS * 4
    assert set(column(run.of("draw"), "method")) == {"query"}
    assert not run.of("context")[0].keys() & {"tiler", "software"}


def test_frames_of_every_detail_have_their_time(play):
    frames = play(30, *SCENE, GPUFRAME_DETAIL="auto").of("frame")
    assert set(column(frames, "detail")) == {"none", "pass", "draw"}
    assert column(frames, "gpu_ns") == [FRAME_NS] * 30


@pytest.mark.parametrize("detail", ["off", "auto", "all"])
def test_late_timestamps_reach_their_frames_without_a_wait(play, detail):
    run = play(20, *SCENE, "19@draw=200", "19@swap", FAKE_GPU_LAG="9", GPUFRAME_DETAIL=detail)
    assert column(run.of("frame"), "gpu_ns") == [FRAME_NS] * 20 + [draw_ns(200)]
    assert set(run.stdout.splitlines()) <= {"waited after draw 61"}


@pytest.mark.parametrize("place", [40, 777, 1499])
def test_a_heavy_draw_in_a_crowd_is_cornered_within_a_few_draw_frames(play, place):
    crowd = ["viewport=1,1", f"draw=3,{place}", "draw=30000", f"draw=3,{1500 - place}", "swap"]
    run = play(60, *crowd, GPUFRAME_DETAIL="auto", GPUFRAME_BUDGET="100")
    draw_frames = [frame["frame"] for frame in run.of("frame") if frame["detail"] == "draw"]
    found = next(draw for draw in run.of("draw") if draw.get("vertices") == 30000)
    assert (found["index"], found["gpu_ns"]) == (place, draw_ns(30000, pixels=1))
    assert draw_frames.index(found["frame"]) < 10


def test_timestamps_that_never_become_available_lose_no_frame(play):
    run = play(400, *SCENE, FAKE_GPU_LAG="1000000", GPUFRAME_DETAIL="off")
    assert column(run.of("frame"), "frame") == list(range(400))
    assert set(column(run.of("frame"), "gpu_ns")) <= {FRAME_NS, None}


def test_a_clock_of_0_bits_gives_way_to_the_cpu_clock(play):
    run = play(3, *SCENE, FAKE_GPU_BITS="0")
    assert set(column(run.of("draw"), "method")) == {"finish"}
    assert column(run.of("draw"), "gpu_ns") == [ns + WAKE_NS for ns in DRAW_NS] * 3
    assert backend(run, "timer")["reason"]


def test_a_clock_of_36_bits_may_wrap_within_a_draw(play):
    run = play(3, *SCENE, FAKE_GPU_BITS="36", FAKE_GPU_ZERO_NS=str(DRAW_NS[0] + 5000))
    assert column(run.of("draw"), "gpu_ns") == DRAW_NS * 3


@pytest.mark.parametrize("fault, bits", [("back", "64"), ("back", "36"), ("disjoint", "64")])
@pytest.mark.parametrize("lag", ["0", "4"])
def test_a_time_across_a_fault_is_absent(play, fault, bits, lag):
    run = play(12, *SCENE, FAKE_GPU_FAULT=fault, FAKE_GPU_BITS=bits, FAKE_GPU_LAG=lag)
    assert times_ns(run, FAULT_FRAME)[FAULT_INDEX] is None
    assert "gpu_ns" not in run.of("frame")[FAULT_FRAME]
    assert all(draw.get("gpu_ns") in (None, DRAW_NS[draw["index"]]) for draw in run.of("draw"))
    assert times_ns(run, 0) == times_ns(run, 11) == DRAW_NS


@pytest.mark.parametrize("place", [2, 4], ids=["after the draw", "after the swap"])
def test_the_host_and_the_library_both_see_a_disjoint_event(play, place):
    scene = [*SCENE[:place], f"print={GL_GPU_DISJOINT_EXT}", *SCENE[place:]]
    run = play(6, *scene, FAKE_GPU_FAULT="disjoint")
    assert run.stdout.split() == ["1" if frame == FAULT_FRAME else "0" for frame in range(6)]
    assert times_ns(run, FAULT_FRAME)[FAULT_INDEX] is None


MULTIVIEW = ["multiview", "draw=100", "framebuffer", "draw=30", "swap"]
ISOLATED_NS = [draw_ns(100) + WAKE_NS, draw_ns(30) + WAKE_NS]


@pytest.mark.parametrize("detail, line_type", [("pass", "pass"), ("all", "draw")])
def test_under_multiview_times_come_from_the_cpu_clock(play, detail, line_type):
    run = play(3, *MULTIVIEW, GPUFRAME_DETAIL=detail)
    assert column(run.of(line_type), "gpu_ns") == ISOLATED_NS * 3
    assert column(run.of("frame"), "gpu_ns") == [sum(ISOLATED_NS)] * 3
    assert column(run.of("draw"), "method") == ["finish"] * len(run.of("draw"))


def test_multiview_that_starts_in_mid_frame_costs_no_draw_its_time(play):
    run = play(3, "draw=10", *(f"1-2@{step}" for step in MULTIVIEW[:-1]), "swap")
    assert column(run.of("draw"), "gpu_ns") == [
        draw_ns(10), draw_ns(10), *ISOLATED_NS, draw_ns(10) + WAKE_NS, *ISOLATED_NS]


def test_no_time_comes_from_a_timestamp_under_multiview(play):
    frames = play(3, *MULTIVIEW, GPUFRAME_DETAIL="off").of("frame")
    assert [(frame["draws"], frame.get("gpu_ns")) for frame in frames] == [(2, None)] * 3


@pytest.mark.parametrize("detail", ["off", "pass"])
@pytest.mark.parametrize("then", [[], ["call=glReadPixels"]], ids=["alone", "then a read-back"])
def test_a_frame_that_left_the_gpu_idle_after_a_wait_has_no_time(play, then, detail):
    run = play(3, "viewport=1000,1000", "1@wait_for_query", "1@spin=50",
               *(f"1@{step}" for step in then), "draw", "swap", GPUFRAME_DETAIL=detail,
               TEST_CONTEXT="gl")
    usual_ns = draw_ns(pixels=1000 * 1000)
    assert column(run.of("frame"), "gpu_ns") == [usual_ns, None, usual_ns]


@pytest.mark.parametrize("detail, spans", [("pass", 1), ("all", 2)])
def test_the_wait_for_a_windows_buffer_is_not_gpu_time(play, detail, spans):
    run = play(3, "call=glClear", "draw", "swap", FAKE_GPU_BITS="0", GPUFRAME_DETAIL=detail,
               FAKE_GPU_WINDOW_MS="500")
    for frame in run.of("frame")[1:]:
        assert frame["gpu_ns"] == WINDOW_PIXELS * CLEARED_PIXEL_NS + draw_ns() + spans * WAKE_NS
        assert frame["wall_ns"] > 500 * MS


@pytest.mark.parametrize("detail", ["off", "pass", "all"])
@pytest.mark.parametrize("rest", [["draw", "swap"], []], ids=["in mid-frame", "ending the frame"])
def test_cpu_work_after_a_read_back_is_not_gpu_time(play, rest, detail):
    def gpu_times_ns(spin_ms):
        run = play(4, "viewport=1000,1000", "draw", "call=glReadPixels", f"spin={spin_ms}", *rest,
                   GPUFRAME_DETAIL=detail)
        return [line.get("gpu_ns") for line in run.lines if line.get("frame") == 2]

    assert gpu_times_ns(50) == gpu_times_ns(100)
