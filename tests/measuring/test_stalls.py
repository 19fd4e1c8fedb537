"""A draw that waits for its texture 80% of the time is found to, and its twin is not."""

import re

import pytest
from faking import CACHED_SIZE, FLOOR_NS, GPUS, draw_ns
from playing import ALL, APIS, PLAYER, TEXTURED, grouped, labelled, report, texture

PIXELS = 500 * 400
# The two take the same time. The twin's texture needs a stand-in too, but fits in the cache.
SCENE = [TEXTURED,
         texture(512), "viewport=500,400", *labelled("stalled"),
         texture(CACHED_SIZE), "viewport=1000,1000", *labelled("twin"),
         "swap"]
TIMES_NS = {
    "stalled": {"as_is_ns": draw_ns(pixels=PIXELS, misses=True),
                "cached_ns": draw_ns(pixels=PIXELS),
                "geometry_ns": draw_ns(pixels=1, misses=True)},
    "twin": {"as_is_ns": draw_ns(pixels=5 * PIXELS),
             "cached_ns": draw_ns(pixels=5 * PIXELS),
             "geometry_ns": draw_ns(pixels=1)},
}
# Ratios are written to four places.
ROUNDING = 1e-4

each_gpu = pytest.mark.parametrize("gpu", GPUS)


def trial_ns(label, gpu):
    return {key: ns + FLOOR_NS[gpu] for key, ns in TIMES_NS[label].items()}


def ratio(label, gpu):
    times = trial_ns(label, gpu)
    return pytest.approx(1 - times["cached_ns"] / times["as_is_ns"], abs=ROUNDING)


def assert_logged(run, gpu):
    tried = grouped([draw for draw in run.of("draw") if "experiment" in draw], "label")
    assert tried.keys() == TIMES_NS.keys()
    for label, draws in tried.items():
        for draw in draws:
            assert draw["experiment"] == trial_ns(label, gpu)
            assert draw["gpu_ns"] == draw["experiment"]["as_is_ns"]
            stall = draw["memory_stall"]
            assert (stall["kind"], stall["source"]) == ("texture", "experiment")
            assert stall["ratio"] == ratio(label, gpu)
            assert stall["ns"] == pytest.approx(stall["ratio"] * draw["gpu_ns"],
                                                abs=ROUNDING * draw["gpu_ns"])


def assert_reported(gpuframe, run, gpu):
    rows = report(gpuframe, run)["rows"]
    assert {row["label"]: row["memory_stall"]["ratio"] for row in rows} == {
        label: ratio(label, gpu) for label in TIMES_NS}
    assert [row["share"] for row in rows] == pytest.approx([0.5, 0.5], abs=ROUNDING)
    text = gpuframe("report", run.path).stdout
    assert re.search(r" 80% .*stalled", text) and re.search(r" 0% .*twin", text), text


@each_gpu
@pytest.mark.parametrize("api", APIS)
def test_a_stall_is_found_and_its_twin_has_none(record, gpuframe, gpu, api):
    run = record(PLAYER, 8, *SCENE, **ALL, **GPUS[gpu], **APIS[api])
    assert_logged(run, gpu)
    assert_reported(gpuframe, run, gpu)


@each_gpu
def test_by_default_a_short_run_finds_the_stall(record, gpuframe, gpu):
    run = record(PLAYER, 30, *SCENE, **GPUS[gpu])
    assert_logged(run, gpu)
    assert_reported(gpuframe, run, gpu)


@each_gpu
def test_a_trial_keeps_the_programs_scissor(record, gpu):
    run = record(PLAYER, 1, TEXTURED, texture(512), "viewport=500,400", "scissor=50,40", "draw",
                 "swap", **ALL, **GPUS[gpu])
    draw, = run.of("draw")
    assert draw["experiment"]["as_is_ns"] == draw["gpu_ns"] == (
        draw_ns(pixels=50 * 40, misses=True) + FLOOR_NS[gpu])
