"""Which draws the stall experiment tries, and why it skips the others."""

import pytest
from faking import TILER, WAKE_NS, draw_ns
from playing import (ALL, APIS, GL_RGBA, GL_SHADER_STORAGE_BUFFER, GL_TEXTURE_2D, PLAIN,
                     PLAYER, TEXTURED, framebuffer, texture)

GL_COMPILE = 0x1300
GL_TEXTURE_3D = 0x806F
GL_TEXTURE_CUBE_MAP = 0x8513
GL_TEXTURE_2D_ARRAY = 0x8C1A
GL_DEPTH_COMPONENT24 = 0x81A6
GL_COMPRESSED_RGBA_S3TC_DXT5 = 0x83F3
GL_LINEAR_MIPMAP_LINEAR = 0x2703
GL_RGBA16F = 0x881A
GL_SRGB8_ALPHA8 = 0x8C43
GL_TIME_ELAPSED = 0x88BF
GL_SAMPLES_PASSED = 0x8914
GL_TRANSFORM_FEEDBACK_BUFFER = 0x8C8E
GL_STENCIL_TEST_TWO_SIDE = 0x8910
GL_FRAGMENT_PROGRAM = 0x8804
GL_ATOMIC_COUNTER_BUFFER = 0x92C0

SIZE = 256
RATIO = 1 - (draw_ns() + WAKE_NS) / (draw_ns(misses=True) + WAKE_NS)
# The sampler, its coordinates, the target, the format, the filter, and whether GLES 2 has it.
KINDS = {
    "2d": ("sampler2D", "uv", GL_TEXTURE_2D, GL_RGBA, 0, True),
    "mipmapped": ("sampler2D", "uv", GL_TEXTURE_2D, GL_RGBA, GL_LINEAR_MIPMAP_LINEAR, True),
    "compressed": ("sampler2D", "uv", GL_TEXTURE_2D, GL_COMPRESSED_RGBA_S3TC_DXT5, 0, True),
    "cube": ("samplerCube", "uv.xyx", GL_TEXTURE_CUBE_MAP, GL_RGBA, 0, True),
    "array": ("sampler2DArray", "uv.xyx", GL_TEXTURE_2D_ARRAY, GL_RGBA, 0, False),
    "3d": ("sampler3D", "uv.xyx", GL_TEXTURE_3D, GL_RGBA, 0, False),
    "depth": ("sampler2D", "uv", GL_TEXTURE_2D, GL_DEPTH_COMPONENT24, 0, False),
}


def sampling(body, declarations=""):
    return (f"program=#version 430\nin vec2 uv; out vec4 color; uniform sampler2D image;"
            f"{declarations} void main() {{ color = texture(image, uv); {body} }}")


WRITING = sampling("total += 1;", "layout(binding = 0) buffer block { int total; };")
# The steps, whose last draw must be skipped, and a word of the reason.
SKIPS = {
    "query": ([TEXTURED, f"begin_query={GL_SAMPLES_PASSED}", "draw",
               f"end_query={GL_SAMPLES_PASSED}"], "query"),
    "transform feedback": ([TEXTURED, "capture_positions", f"buffer={GL_TRANSFORM_FEEDBACK_BUFFER}",
                            "call=glBeginTransformFeedback", "draw", "call=glEndTransformFeedback"],
                           "feedback"),
    "atomic": ([sampling("atomicCounterIncrement(total);",
                         "layout(binding = 0) uniform atomic_uint total;"),
                f"buffer={GL_ATOMIC_COUNTER_BUFFER}", "draw"], "atomics"),
    "unbound image": ([sampling("imageStore(other, ivec2(0), color);",
                                "writeonly uniform image2D other;"), "draw"], "cannot be copied"),
    "binary that writes": ([WRITING, f"buffer={GL_SHADER_STORAGE_BUFFER}", "reload", "draw"],
                           "binary"),
    "display list": ([TEXTURED, f"list={GL_COMPILE}", "call=glCallList"], "list"),
    "immediate mode": ([TEXTURED, "call=glEnd"], "glBegin"),
    "pixels": ([TEXTURED, "call=glDrawPixels"], "kind of call"),
    "selection": ([TEXTURED, "select", "draw"], "selection"),
    "assembly": ([TEXTURED, f"enable={GL_FRAGMENT_PROGRAM}", "draw"], "assembly"),
    "failed link": ([TEXTURED, "break_link", "draw"], "link"),
}

# Steps before a draw that has no stand-ins, and is tried by pieces once it has been timed.
WITHOUT_STAND_INS = {
    "binary": [TEXTURED, "0@reload"],
    "texelFetch": [sampling("color += texelFetch(image, ivec2(200), 0);")],
    "textureSize": [sampling("for (int i = 0; i < textureSize(image, 0).x; i++) color *= color;")],
    "texel loop": [sampling("while (color.r < 9.0) color += texture(image, color.gb) + 0.1;")],
}


def only_draw(record, *steps, **environment):
    draw, = record(PLAYER, 1, *steps, "swap", **ALL, **TILER, **environment).of("draw")
    return draw


def assert_tried(draw):
    """The draw fills a target of the window's size from a texture that misses the cache."""
    times_ns = {"as_is_ns": draw_ns(misses=True) + WAKE_NS, "cached_ns": draw_ns() + WAKE_NS,
                "geometry_ns": draw_ns(pixels=1) + WAKE_NS}
    assert {key: draw["experiment"][key] for key in times_ns} == pytest.approx(times_ns, 0.01)
    stall = draw["memory_stall"]
    assert (stall["kind"], stall["source"]) == ("texture", "experiment")
    assert stall["ratio"] == pytest.approx(RATIO, abs=0.01)


@pytest.mark.parametrize("kind, api", [
    (kind, api) for kind in KINDS for api in ("core", "gles3", "gles2")
    if api != "gles2" or KINDS[kind][-1]])
def test_each_kind_of_texture_is_tried(record, kind, api):
    sampler, coordinates, target, texel_format, min_filter, _ = KINDS[kind]
    function = "textureCube" if (kind, api) == ("cube", "gles2") else "texture"
    program = (f"program=uniform highp {sampler} image;"
               f"void main() {{ color = {function}(image, {coordinates}); }}")
    draw = only_draw(record, program, texture(SIZE, target, texel_format, min_filter), "draw",
                     **APIS[api])
    assert_tried(draw)
    described, = draw["textures"]
    assert (described["width"], described["height"]) == (SIZE, SIZE)
    assert described["levels"] == (9 if min_filter else 1)


@pytest.mark.parametrize("target", [
    framebuffer(64, 64), framebuffer(64, 64, 4), framebuffer(64, 64, 0, GL_RGBA16F),
    framebuffer(64, 64, 0, GL_SRGB8_ALPHA8)], ids=["rgba8", "multisampled", "float", "srgb"])
def test_draws_to_each_kind_of_target_are_tried(record, target):
    assert_tried(only_draw(record, target, TEXTURED, texture(SIZE), "draw"))


@pytest.mark.parametrize("program, size", [(PLAIN, SIZE), (TEXTURED, 64)],
                         ids=["unsampled", "small"])
def test_a_draw_with_no_texture_to_wait_for_has_ratio_0(record, program, size):
    assert only_draw(record, program, texture(size), "draw")["memory_stall"]["ratio"] == 0


@pytest.mark.parametrize("case", SKIPS)
def test_a_draw_that_must_not_be_repeated_says_why(record, case):
    steps, word = SKIPS[case]
    draw = only_draw(record, texture(SIZE), *steps)
    assert "as_is_ns" not in draw.get("experiment", {})
    assert list(draw["memory_stall"]) == ["skipped"]
    assert word.lower() in draw["memory_stall"]["skipped"].lower()


@pytest.mark.parametrize("case", WITHOUT_STAND_INS)
def test_a_draw_without_stand_ins_is_tried_once_it_has_been_timed(record, case):
    draws = record(PLAYER, 12, texture(SIZE), *WITHOUT_STAND_INS[case], "draw", "swap", **ALL,
                   **TILER).of("draw")
    assert draws[0]["memory_stall"] == {"skipped": "it has not been timed yet"}
    stall = [draw for draw in draws if "experiment" in draw][-1]["memory_stall"]
    assert (stall["kind"], stall["ratio"]) == ("texture", pytest.approx(RATIO, abs=0.02))


@pytest.mark.parametrize("steps", [[WRITING, f"buffer={GL_SHADER_STORAGE_BUFFER}"],
                                   [TEXTURED, f"enable={GL_STENCIL_TEST_TWO_SIDE}"]],
                         ids=["storage", "two-sided stencil"])
def test_a_draw_with_other_effects_is_tried(record, steps):
    assert_tried(only_draw(record, texture(SIZE), *steps, "draw"))


def test_a_draw_that_the_program_times_is_tried(record):
    assert_tried(only_draw(record, TEXTURED, texture(SIZE), f"begin_query={GL_TIME_ELAPSED}",
                           "draw", f"end_query={GL_TIME_ELAPSED}"))
