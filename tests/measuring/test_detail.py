"""The levels of detail, and the settings that choose what is recorded."""

import os

import pytest
from faking import GPUS, NATIVE, TILER
from playing import (ALL, LLVMPIPE, PLAYER, SOFTPIPE, TEXTURED, backend, column, framebuffer,
                     grouped, in_frame, texture)

TWO_PASSES = [framebuffer(32, 32), "draw=4,2", "framebuffer", "draw", "swap"]


def numbers(run):
    return column(run.of("frame"), "frame")


@pytest.mark.parametrize("setting, detail, passes, draws",
                         [("off", "none", 0, 0), ("pass", "pass", 2, 0), ("all", "draw", 2, 3)])
def test_a_fixed_level_holds_for_every_frame(record, setting, detail, passes, draws):
    run = record(PLAYER, 6, *TWO_PASSES, GPUFRAME_DETAIL=setting)
    assert column(run.of("frame"), "detail") == [detail] * 6
    assert column(run.of("frame"), "draws") == [3] * 6
    assert (len(run.of("pass")), len(run.of("draw"))) == (6 * passes, 6 * draws)


@pytest.mark.parametrize("gpu", GPUS)
def test_by_default_all_levels_occur_and_half_of_the_frames_are_undisturbed(record, gpu):
    run = record(PLAYER, 100, *TWO_PASSES, **GPUS[gpu])
    details = column(run.of("frame"), "detail")
    assert set(details) == {"none", "pass", "draw"}
    assert details[0] == "none"
    assert all("none" in pair for pair in zip(details, details[1:]))
    assert {details[draw["frame"]] for draw in run.of("draw")} == {"draw"}
    assert "none" not in {details[each["frame"]] for each in run.of("pass")}


def test_lines_come_before_their_frame(record):
    ended = -1
    for line in record(PLAYER, 40, "call=glClear", *TWO_PASSES, **SOFTPIPE).lines:
        if line["type"] in ("draw", "op", "pass", "frame"):
            assert line["frame"] == ended + 1
            ended += line["type"] == "frame"
    assert ended == 39


def test_llvmpipe_is_isolated_and_has_no_time_for_undetailed_frames(record):
    run = record(PLAYER, 20, *TWO_PASSES, **LLVMPIPE, **NATIVE)
    assert set(column(run.of("draw"), "method")) == {"finish"}
    assert all(("gpu_ns" in f) == (f["detail"] != "none") for f in run.of("frame"))


def test_softpipe_is_not_isolated(record):
    run = record(PLAYER, 20, *TWO_PASSES, **SOFTPIPE, **NATIVE)
    assert set(column(run.of("draw"), "method")) == {"query"}


def test_a_large_frame_is_measured_in_runs_that_leave_no_draw_out(record):
    run = record(PLAYER, 12, "viewport=2,2", "draw=4,3000", "swap", **TILER)
    assert any("count" in draw for draw in run.of("draw"))
    for draws in grouped(run.of("draw"), "frame").values():
        ends = [draw["index"] + draw.get("count", 1) for draw in draws]
        assert [*column(draws, "index"), 3000] == [0, *ends]


def test_clears_among_draws_do_not_multiply_the_runs(record):
    run = record(PLAYER, 12, "viewport=2,2", *["call=glClear", "draw"] * 500, "swap", **TILER)
    assert run.of("draw") + run.of("op")
    for lines in grouped(run.of("draw") + run.of("op"), "frame").values():
        assert len(lines) < 500
        assert sum(line.get("count", 1) for line in lines) == 1000


def test_a_detail_frame_that_never_ends_is_cut(record):
    def endless_frames(swaps):
        # In a detail frame, each flush costs a span.
        run = record(PLAYER, 1500, "draw", f"0-{swaps - 1}@swap", f"{swaps}-1499@call=glFlush",
                     "sleep=2", **TILER)
        return run.of("frame")[swaps:]

    # Which frame gets detail is the planner's choice.
    cut, rest = next(frames for frames in map(endless_frames, range(1, 9))
                     if frames[0]["detail"] != "none")
    assert (cut["end"], rest["end"], rest["detail"]) == ("timeout", "exit", "none")
    assert 2e9 < cut["wall_ns"] < 2.2e9


@pytest.mark.parametrize("kept", ["samples", "pixels"])
def test_passes_that_live_in_the_tiles_stay_whole(record, kept):
    run = record(PLAYER, 4, f"0@keep_in_tiles={kept}", *TWO_PASSES, TEST_CONTEXT="gles", **ALL)
    assert column(run.of("frame"), "detail") == ["pass"] * 4


def test_all_gives_every_draw_of_a_large_frame_a_line(record):
    run = record(PLAYER, 2, "viewport=2,2", "draw=4,1000", "swap", **ALL)
    assert column(in_frame(run, "draw", 1), "index") == list(range(1000))


@pytest.mark.parametrize("frames, expected", [("3-5", [3, 4, 5]), ("7-", [7, 8, 9])])
def test_only_the_chosen_frames_are_recorded(record, frames, expected):
    run = record(PLAYER, 10, "draw", "swap", GPUFRAME_FRAMES=frames, **ALL)
    assert numbers(run) == column(run.of("draw"), "frame") == expected


@pytest.mark.parametrize("backends, active", [
    ("timer", {"timer"}),
    ("pipeline", {"pipeline"}),
    ("timer,experiment", {"timer", "experiment"}),
    ("-experiment", {"timer", "pipeline"}),
    ("-pipeline", {"timer", "experiment"}),
])
def test_only_the_chosen_backends_measure(record, backends, active):
    run = record(PLAYER, 1, TEXTURED, texture(256), "draw", "swap", GPUFRAME_BACKENDS=backends,
                 **ALL, **NATIVE)
    keys = {"timer": "gpu_ns", "pipeline": "counters", "experiment": "experiment"}
    assert {each["name"] for each in run.of("context")[0]["backends"] if each["active"]} == active
    assert {name for name, key in keys.items() if key in run.of("draw")[0]} == active


def test_a_backend_that_cannot_work_says_why(record):
    run = record(PLAYER, 2, "draw", "swap", GPUFRAME_BACKENDS="timer,panfrost")
    assert not backend(run, "panfrost")["active"]
    assert backend(run, "panfrost")["reason"]
    assert run.stderr.count("the panfrost backend is off") == 1
    assert numbers(run) == [0, 1]


def test_a_program_whose_name_matches_is_recorded(record):
    assert numbers(record(PLAYER, 2, "draw", "swap", GPUFRAME_PROCESS="pl?y*")) == [0, 1]


def test_any_other_program_is_left_alone(record):
    run = record(PLAYER, 2, "draw", "swap", GPUFRAME_PROCESS="play")
    assert (run.path.exists(), run.stderr) == (False, "")


@pytest.fixture
def control(tmp_path):
    os.mkfifo(tmp_path / "control")
    return {"GPUFRAME_CONTROL": str(tmp_path / "control"), **TILER}


def test_recording_is_on_until_stopped_and_again_once_started(record, control):
    run = record(PLAYER, 30, "10@control=stop", "20@control=start", "draw", "swap", **control)
    assert numbers(run) == [*range(10), *range(20, 30)]


@pytest.mark.parametrize("before", [[], ["2@control=stop"]], ids=["recording", "stopped"])
def test_capture_takes_one_frame_in_full(record, control, before):
    run = record(PLAYER, 10, *before, "5@control=capture", "draw=4,300", "swap",
                 GPUFRAME_DETAIL="off", **control)
    assert set(column(run.of("draw"), "frame")) == {5}
    assert column(run.of("draw"), "index") == list(range(300))


def test_only_slow_frames_and_their_neighbours_are_written(record):
    run = record(PLAYER, 200, "draw", "50@spin=590", "100@spin=610", "swap", GPUFRAME_SLOW_MS="600",
                 **TILER)
    assert numbers(run) == list(range(97, 104))


def test_a_program_that_sleeps_between_frames_is_not_slow(record):
    run = record(PLAYER, 60, "50@sleep=700", "draw", "10@sleep=700", "swap", GPUFRAME_SLOW_MS="600",
                 **TILER)
    assert numbers(run) == list(range(7, 14))
