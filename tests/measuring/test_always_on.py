"""Late scenes, deadlines and crowds, from the program to the report, on the fake GPU."""

import pytest
from faking import FLOOR_NS, GPUS, IMMEDIATE, MS, TILER, draw_ns
from playing import (ALL_UNTRIED, PLAIN, PLAYER, TEXTURED, framebuffer, grouped, labelled, report,
                     texture)

each_gpu = pytest.mark.parametrize("gpu", GPUS)


def during(frames, *steps):
    return [f"{frames}@{step}" for step in steps]


@each_gpu
def test_a_late_scene_is_measured_and_counts_by_its_frames(record, gpuframe, gpu):
    run = record(PLAYER, 2000, f"0@{PLAIN}", "viewport=1000,1000",
                 *during("0-1799", *labelled("early")),
                 *during(1800, TEXTURED, texture(512)),
                 *during("1800-1999", "viewport=1000,600", *labelled("late")), "swap", **GPUS[gpu])
    found = report(gpuframe, run)
    early, late = found["contexts"][0]["scenes"]
    assert late["first"] == pytest.approx(1800, abs=4) and late["heaviest"]["label"] == "late"
    assert late["heaviest"]["memory_stall"]["ratio"] == pytest.approx(0.8, abs=0.02)
    assert {row["label"]: row["share"] for row in found["rows"]} == pytest.approx(
        {"early": 0.75, "late": 0.25}, abs=0.01)
    settled = [frame for frame in run.of("frame") if 1000 <= frame["frame"] < 1800]
    assert any(frame["detail"] == "draw" for frame in settled)
    assert (sum(frame.get("overhead_ns", 0) for frame in settled)
            < 0.005 * sum(frame["wall_ns"] for frame in settled))


OTHER_CALLS = {
    "none": ["1200-1299@draw=3"],
    "size": ["1200-1299@draw=4"],
    "program": [f"1200@{PLAIN} // another", "1200-1299@draw=3"],
    "target": [f"1200@{framebuffer(1000, 1000)}", "1200-1299@draw=3"],
    "label": during("1200-1299", *labelled("late", "draw=3")),
}


@pytest.mark.parametrize("change", OTHER_CALLS)
def test_other_calls_in_frames_of_the_same_length_get_a_look_at_once(record, change):
    run = record(PLAYER, 1300, f"0@{PLAIN}", "viewport=1000,1000", "0-1199@draw=3",
                 *OTHER_CALLS[change], "swap", GPUFRAME_BACKENDS="-experiment", **IMMEDIATE)
    details = {frame["detail"] for frame in run.of("frame")[1200:1206]}
    assert ("draw" in details) == (change != "none")


@each_gpu
def test_trials_fit_in_the_time_that_a_paced_frame_has_to_spare(record, gpuframe, gpu):
    run = record(PLAYER, 300, *during(0, TEXTURED, texture(512)), "sleep=8", "viewport=400,400",
                 "draw", "swap", **GPUS[gpu])
    usual_ns = draw_ns(pixels=400 * 400, misses=True)
    longest_ns = max(frame["wall_ns"] - frame["idle_ns"] for frame in run.of("frame")[1:])
    assert longest_ns < usual_ns + 8 * MS
    assert report(gpuframe, run)["rows"][0]["memory_stall"]["ratio"] == pytest.approx(0.8, abs=0.03)


def test_flushes_before_the_first_swap_are_start_up(record, gpuframe):
    run = record(PLAYER, 3025, f"0@{PLAIN}", *during("0-2999", "draw", "call=glFlush"),
                 *during("3000-3024", "viewport=500,500", "draw", "swap"), **IMMEDIATE)
    found = report(gpuframe, run)
    [context] = found["contexts"]
    assert (context["frames"], context["start_up_frames"]) == (25, 3000)
    assert found["rows"][0]["gpu_ns"] == pytest.approx(draw_ns(pixels=500 * 500), 0.01)


def test_a_heavy_draw_is_named_late_in_a_huge_crowd(record, gpuframe):
    run = record(PLAYER, 40, f"0@{PLAIN}", "viewport=1,1", "draw=3,16000", "viewport=1500,1400",
                 *labelled("heavy"), "viewport=1,1", "draw=3,4000", "swap", GALLIUM_NOOP="true",
                 GPUFRAME_BACKENDS="-experiment", **TILER)
    heavy, = (row for row in report(gpuframe, run)["rows"] if row.get("label") == "heavy")
    assert heavy["share"] == pytest.approx(0.5, abs=0.05)


def test_under_detail_all_tiny_draws_always_have_a_line_and_take_turns_alone(record, gpuframe):
    run = record(PLAYER, 20, f"0@{PLAIN}", "viewport=1,1", "draw=3,160", "viewport=400,400",
                 *labelled("heavy"), "swap", **ALL_UNTRIED, **TILER)
    frames = grouped(run.of("draw"), "frame")
    assert [len(frames[number]) for number in range(20)] == [161] * 20
    alone = [draw for number in range(4, 20) for draw in frames[number] if "shared" not in draw]
    assert len({draw["id"] for draw in alone}) == 161 and len(alone) <= 16 * (1 + 160 / 8)
    heavy_ns = draw_ns(pixels=400 * 400)
    assert report(gpuframe, run)["rows"][0]["share"] == pytest.approx(
        heavy_ns / (heavy_ns + 160 * draw_ns(3, 1)), abs=2 * FLOOR_NS["tiler"] / heavy_ns)
