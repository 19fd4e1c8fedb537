"""What ends a frame, and which surface it belongs to."""

import pytest
from faking import TILER
from playing import PLAYER, column

ENDS = {"swap": "swap", "finish": "call=glFinish", "readback": "call=glReadPixels",
        "fence": "fence", "flush": "call=glFlush"}


def ends_and_draws(run):
    return [(frame["end"], frame["draws"]) for frame in run.of("frame")]


@pytest.mark.parametrize(
    "swap", ["eglSwapBuffers", "eglSwapBuffersWithDamageEXT", "eglSwapBuffersWithDamageKHR"])
def test_each_egl_swap_ends_one_frame(record, swap):
    run = record(PLAYER, 5, "draw=4,3", f"call={swap}")
    assert ends_and_draws(run) == [("swap", 3)] * 5
    assert column(run.of("frame"), "frame") == list(range(5))
    assert run.of("context")[0]["winsys"] == "egl"
    assert run.of("end") == [{"type": "end", "frames": 5, "dropped": 0}]


def test_a_glx_swap_ends_one_frame(record, display):
    run = record(PLAYER, 5, "draw_elsewhere", "swap", TEST_CONTEXT="glx", DISPLAY=display)
    assert ends_and_draws(run) == [("swap", 1)] * 5
    assert run.of("context")[0]["winsys"] == "glx"


@pytest.mark.parametrize("end", ENDS)
def test_a_context_gets_frames_from_the_only_end_it_uses(record, end):
    run = record(PLAYER, 5, "draw=4,2", ENDS[end])
    assert ends_and_draws(run) == [(end, 2)] * 5


@pytest.mark.parametrize("other", ["finish", "readback", "fence", "flush"])
def test_a_context_that_swaps_has_no_other_ends(record, other):
    run = record(PLAYER, 5, "1-4@draw", ENDS[other], "draw", ENDS[other], "swap")
    assert ends_and_draws(run) == [("swap", 1)] + [("swap", 2)] * 4


@pytest.mark.parametrize("strong", ["finish", "readback", "fence"])
def test_the_strongest_end_wins_once_it_has_been_seen(record, strong):
    run = record(PLAYER, 5, "draw", ENDS["flush"], "draw", ENDS[strong])
    assert ends_and_draws(run)[-4:] == [(strong, 2)] * 4
    assert sum(column(run.of("frame"), "draws")) == 10


@pytest.mark.parametrize("end", ENDS)
def test_the_setting_picks_one_end(record, end):
    others = [step for name, step in ENDS.items() if name != end]
    run = record(PLAYER, 4, "draw", *others, "draw", ENDS[end], GPUFRAME_FRAME_END=end)
    assert ends_and_draws(run) == [(end, 2)] * 4


def test_work_after_the_last_end_is_a_frame(record):
    run = record(PLAYER, 3, "draw=4,2", "0-1@swap")
    assert ends_and_draws(run) == [("swap", 2), ("swap", 2), ("exit", 2)]


def test_a_program_that_marks_no_frames_gets_one_every_two_seconds(record):
    run = record(PLAYER, 50, "draw=4,7", "sleep=110", GPUFRAME_DETAIL="off", **TILER)
    frames = run.of("frame")
    assert column(frames, "end") == ["timeout", "timeout", "exit"]
    assert sum(column(frames, "draws")) == 350


def test_surfaces_of_one_context_are_kept_apart(record):
    run = record(PLAYER, 4, "surface=0", "draw=4,3", "swap", "surface=1", "draw=4,7", "swap")
    assert len(run.of("context")) == 1
    assert [(f["surface"], f["draws"]) for f in run.of("frame")] == [(1, 3), (2, 7)] * 4


def test_a_surface_that_gets_an_old_handle_is_a_new_one(record):
    run = record(PLAYER, 10, "draw", "swap", "draw", "swap", "replace_surface")
    assert [frame["surface"] for frame in run.of("frame")] == sorted([*range(1, 11)] * 2)


def test_frames_go_on_when_the_current_surface_is_destroyed(record):
    run = record(PLAYER, 6, "2@destroy_surface", "draw", "0-1@swap", "2-5@failing_swap")
    assert [(frame["surface"], frame["end"]) for frame in run.of("frame")] == [(1, "swap")] * 6


def test_each_frame_starts_where_the_last_one_ended(record):
    frames = record(PLAYER, 20, "draw", "swap").of("frame")
    for frame, following in zip(frames[1:], frames[2:]):
        assert frame["start_ns"] + frame["wall_ns"] == following["start_ns"]
