"""A draw's pixels are counted, even where no trial can afford a copy of its whole target."""

import pytest
from faking import IMMEDIATE
from playing import APIS, GL_RGBA32F, PLAIN, PLAYER, framebuffer

WIDTH, HEIGHT = 800, 720
# Four float attachments.
PIXEL_BYTES = 64
# What is kept, and its rows.
SHAPES = {
    "all": ("true", HEIGHT),
    "bottom": ("uv.y < 0.25", 180),
    "middle": ("uv.y > 0.25 && uv.y < 0.75", 360),
    "top": ("uv.y > 0.75", 180),
}


def play(record, kept, **environment):
    program = f"program=void main() {{ if (!({kept})) discard; color = vec4(1.0); }}"
    return record(PLAYER, 60, framebuffer(WIDTH, HEIGHT, 0, GL_RGBA32F), "attachments=4", program,
                  "draw", "swap", **IMMEDIATE, FAKE_GPU_MEMORY="2", **environment)


def counts(run):
    return [draw["pixels"] for draw in run.of("draw") if "pixels" in draw]


def assert_was_in_bands(run):
    assert 0 < int(run.stdout.split()[0]) < PIXEL_BYTES * WIDTH * HEIGHT


@pytest.mark.parametrize("shape", SHAPES)
def test_bands_add_up_to_one_exact_count(record, shape):
    kept, rows = SHAPES[shape]
    run = play(record, kept)
    assert_was_in_bands(run)
    assert counts(run) == [WIDTH * rows]


def test_gles_probes_each_band(record):
    run = play(record, "uv.x < 0.5", **APIS["gles3"])
    assert_was_in_bands(run)
    assert counts(run) == [WIDTH * HEIGHT / 2]


def test_a_shader_that_knows_its_place_is_not_counted_in_bands(record):
    run = play(record, "gl_FragCoord.y < 100.0")
    assert_was_in_bands(run)
    assert not counts(run)


@pytest.mark.parametrize("fault, logged", [("none", 1), ("quick", 0)])
def test_a_count_waits_for_a_trial_that_is_like_the_draw(record, fault, logged):
    run = record(PLAYER, 60, PLAIN, "viewport=400,300", "draw", "swap", **IMMEDIATE,
                 FAKE_GPU_FAULT=fault)
    assert len(counts(run)) == logged
