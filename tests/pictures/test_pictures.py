"""Pictures and footprints of shapes whose places are known, and the hints at a program's name."""

import base64

import pytest

from host.test_gl_state import CONTEXTS, RGBA8, RGBA16F

from .png import read_png

WIDTH, HEIGHT = 160, 120
RED, BLUE = (255, 0, 0), (0, 0, 255)
# Plain, three layers across the edge, outside, half discarded, scissored, in an inset viewport.
BOXES = [[8, 16, 40, 24], [100, 90, 60, 30], None, [80, 10, 20, 30], [5, 70, 33, 21],
         [120, 30, 20, 10]]
LAYERS = [1, 3, None, 1, 1, 1]


@pytest.fixture
def take(bare, record, request):
    """take(context, scenario, ...) gives the first pictures, if the host noticed nothing."""

    def run(context, *arguments, detail="all"):
        environment = dict(CONTEXTS.get(context, {"TEST_CONTEXT": context}))
        if "glx" in context:
            environment["DISPLAY"] = request.getfixturevalue("display")
        log = record("pictures/shapes", *arguments, GPUFRAME_PICTURES="1", GPUFRAME_DETAIL=detail,
                     **environment)
        assert log.stdout == bare("pictures/shapes", *arguments, **environment).stdout
        assert "error" not in log.stdout and "changed" not in log.stdout
        first = [line for line in log.lines if line.get("frame") == log.of("picture")[0]["frame"]]
        pictures = [line for line in first if line["type"] == "picture"]
        footprints = [line for line in pictures if "id" in line]
        draws = [line for line in first if line["type"] == "draw"]
        if detail == "all":
            assert [line["id"] for line in footprints] == [line["id"] for line in draws]
        assert first[-1]["type"] == "frame"
        return [line for line in pictures if "id" not in line], footprints

    return run


def pixels_of(picture):
    return read_png(base64.b64decode(picture["png"], validate=True))


def holds(box, x, y):
    return bool(box) and box[0] <= x < box[0] + box[2] and box[1] <= y < box[1] + box[3]


def painted(boxes, inside, outside):
    return [[inside if any(holds(box, x, y) for box in boxes) else outside for x in range(WIDTH)]
            for y in range(HEIGHT)]


def check(footprints, boxes=BOXES, layers=LAYERS):
    assert [line.get("box") for line in footprints] == boxes, footprints
    for line, box, count in zip(footprints, boxes, layers):
        assert (line["width"], line["height"]) == (WIDTH, HEIGHT)
        area = box[2] * box[3] if box else 0
        assert line["coverage"] == pytest.approx(area / WIDTH / HEIGHT, abs=1e-4)
        assert line.get("layers") == (pytest.approx(count, abs=0.02) if box else None)


@pytest.mark.parametrize("context", ["gl", "core", "gles", "gles2", "gl2.1", "no_error", "msaa",
                                     "core,msaa", "glx", "softpipe"])
def test_shapes_on_a_window(take, context):
    (frame,), footprints = take(context, "window")
    check(footprints)
    assert not any("pass" in line for line in [frame, *footprints])
    assert pixels_of(frame) == painted(BOXES, RED, BLUE)
    assert pixels_of(footprints[1]) == painted(BOXES[1:2], (48,), (0,))


def test_the_budget_pays_for_pictures_in_a_short_run(take):
    (frame,), footprints = take("gles", "window", 30, detail="auto")
    check(footprints)


def test_clip_control_flips_the_shapes(take):
    boxes = [box and [box[0], HEIGHT - box[1] - box[3], *box[2:]] for box in BOXES[:4]] + BOXES[4:]
    (frame,), footprints = take("core", "flipped")
    check(footprints, boxes)
    assert pixels_of(frame) == painted(boxes, RED, BLUE)


@pytest.mark.parametrize("context, colour, samples, flip", [
    ("core", RGBA8, 0, 0), ("core", RGBA8, 4, 0), ("gles", RGBA8, 4, 0), ("core", RGBA8, 0, 1),
    ("gles", RGBA16F, 0, 0), ("core", RGBA16F, 4, 0),
])
def test_an_offscreen_pass_shows_its_own_target(take, context, colour, samples, flip):
    (frame, target), footprints = take(context, "offscreen", 3, colour, samples, flip)
    check(footprints, BOXES + [[0, 0, 80, 60]], LAYERS + [1])
    assert [line.get("pass") for line in [frame, target, *footprints]] == [None, *[0] * 7, None]
    # llvmpipe draws some samples outside a scissor, which is above these rows.
    rows = 69 if samples else HEIGHT
    assert pixels_of(target)[:rows] == painted(BOXES, RED, BLUE)[:rows]
    assert pixels_of(frame) == painted([[0, 0, 80, 60]], RED, BLUE)


def test_with_no_window_the_last_target_is_the_frame(take):
    (frame,), footprints = take("gles,surfaceless", "no_window")
    check(footprints)
    assert not any("pass" in line for line in [frame, *footprints])
    assert pixels_of(frame) == painted(BOXES, RED, BLUE)


@pytest.mark.parametrize("context", ["core", "gles", "msaa", "core,msaa"])
def test_what_the_depth_test_rejects_is_left_out(take, context):
    _, footprints = take(context, "hidden")
    check(footprints, [[0, 0, 100, HEIGHT], [100, 20, 40, 50]], [1, 1])
    assert not any("unoccluded" in line for line in footprints)


def test_gles2_says_that_it_cannot_tell_what_is_hidden(take):
    _, footprints = take("gles2", "hidden")
    check(footprints, [[0, 0, 100, HEIGHT], [40, 20, 100, 50]], [1, 1])
    assert all(line["unoccluded"] for line in footprints)


def test_a_shadow_map_shows_its_depth(take):
    (_, target), footprints = take("core", "shadow_map")
    check(footprints, [[0, 0, 100, HEIGHT], [100, 20, 40, 50]], [1, 1])
    assert [pixels_of(target)[30][x][0] for x in (10, 120, 150)] == [63, 191, 255]


def test_packing_and_blending_are_put_aside_and_back(take):
    (frame,), footprints = take("core", "odd_state")
    check(footprints)
    assert pixels_of(frame) == painted(BOXES, (255, 0, 255), BLUE)


def test_a_draw_that_is_discarded_gets_a_reason(take):
    _, footprints = take("core", "discarded")
    assert all("discard" in line["skipped"] and "coverage" not in line for line in footprints)


def test_noise_adds_at_most_5_mb(record):
    log = record("pictures/shapes", "noise", 20, GPUFRAME_PICTURES="1", GPUFRAME_DETAIL="all",
                 GPUFRAME_BACKENDS="timer")
    lines = log.path.read_text().splitlines()
    assert 3e6 < sum(len(line) for line in lines if '"picture"' in line) <= 5e6
    for frame in {line["frame"] for line in log.of("picture")}:
        assert log.of("frame")[frame]["overhead_ns"] > 0
    assert log.of("end")[0]["dropped"] == 0


def test_a_log_holds_no_picture_unasked(record):
    log = record("pictures/shapes", "window", GPUFRAME_DETAIL="all")
    assert log.of("draw") and not log.of("picture")


@pytest.mark.parametrize("opening, title", [
    ("// Wet rock\n// and more", "Wet rock"),
    ("/*******\n * Wet rock *\n */", "Wet rock"),
    ("//data/shaders/rock.frag", "rock.frag"),
    ("// A game\n// Copyright 2020\n\n#define A 1\nprecision highp float;\n// Rock", "Rock"),
    ("/* SPDX-License-Identifier: MIT */", None),
    ("#define SHADER_NAME rock", "rock"),
    ('#extension GL_ARB_shading_language_include : enable\n#line 1 "a/rock.glsl"', "rock.glsl"),
    ("#line 1\n//\nfloat early;\n// Too late", None),
])
def test_a_program_says_what_it_is_called(record, opening, title):
    log = record("pictures/shapes", "titled", opening, GPUFRAME_DETAIL="all")
    link, names = log.of("program")
    assert link.get("title") == title
    assert link["site"] in [line["site"] for line in log.of("site")]
    assert (names["samplers"], names["uniforms"]) == (["rock"], ["tints"])
