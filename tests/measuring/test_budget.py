"""What measuring adds to a run, which on the fake GPU is exactly how much later it ends."""

from statistics import median

import pytest
from faking import GPUS, MS, TILER
from playing import PLAYER, TEXTURED, column, grouped, texture

BUCKET_NS = 1000 * MS
FRAMES = 50
# Draws of 100 ms. All the trials that they could use would take more than either budget.
SCENE = [TEXTURED, texture(256), "viewport=2000,1000", "draw=4,56", "swap"]


def total_ns(run, key="wall_ns"):
    return sum(frame.get(key, 0) for frame in run.of("frame"))


@pytest.mark.parametrize("gpu", GPUS)
@pytest.mark.parametrize("percent", [0.1, 1])
def test_a_run_grows_by_no_more_than_its_budget_and_says_by_how_much(record, gpu, percent):
    plain = record(PLAYER, FRAMES, *SCENE, GPUFRAME_DETAIL="off", **GPUS[gpu])
    run = record(PLAYER, FRAMES, *SCENE, GPUFRAME_BUDGET=str(percent), **GPUS[gpu])
    added_ns = total_ns(run) - total_ns(plain)
    allowed_ns = BUCKET_NS + total_ns(run) * percent / 100
    assert allowed_ns / 4 < added_ns <= allowed_ns
    assert total_ns(run, "overhead_ns") == pytest.approx(added_ns, rel=0.01)


def test_a_short_frame_without_trials_grows_by_about_2_ms(record):
    # Isolating each of these draws would add 20 ms. A plan rests on estimates, so one may overrun.
    run = record(PLAYER, 40, "viewport=1,1", "draw=4,1000", "swap", **TILER)
    frames = grouped(run.of("frame")[1:], "detail")
    plain_ns, = set(column(frames["none"], "wall_ns"))
    growths_ns = [frame["wall_ns"] - plain_ns for frame in frames["draw"]]
    assert median(growths_ns) <= 2 * MS and max(growths_ns) <= 4 * MS
