"""Pixels, query results, errors, debug messages and state are the same under the library."""

import re
from dataclasses import dataclass, field

import pytest

from .logs import draws_per_frame, outcomes

SAMPLES_PASSED, ANY_SAMPLES_PASSED, ANY_SAMPLES_CONSERVATIVE = 0x8914, 0x8C2F, 0x8D6A
TIME_ELAPSED, PRIMITIVES_GENERATED, VERTICES_SUBMITTED = 0x88BF, 0x8C87, 0x82EE
FRAGMENT_INVOCATIONS = 0x82F4
COMPILE, COMPILE_AND_EXECUTE, FRONT, BACK = 0x1300, 0x1301, 0x404, 0x405
RGBA8, SRGB8_ALPHA8, RGB565, RGB10_A2 = 0x8058, 0x8C43, 0x8D62, 0x8059
RGBA16F, RGBA32F, RGBA8_SNORM, ETC2, DXT1 = 0x881A, 0x8814, 0x8F97, 0x9274, 0x83F0
LUMINANCE, TEXTURE_2D, TEXTURE_3D, TEXTURE_2D_ARRAY, EXTERNAL = (
    0x1909, 0xDE1, 0x806F, 0x8C1A, 0x8D65,
)

# Most have a debug callback, which tells of an error even if something then hides it.
CONTEXTS = {
    "gl": {"TEST_CONTEXT": "gl,debug"},
    "core": {"TEST_CONTEXT": "core,debug"},
    "gles": {"TEST_CONTEXT": "gles,debug"},
    "gles1": {"TEST_CONTEXT": "gles1"},
    "gles2": {"TEST_CONTEXT": "gles,debug", "MESA_GLES_VERSION_OVERRIDE": "2.0"},
    "gles3.0": {"TEST_CONTEXT": "gles,debug", "MESA_GLES_VERSION_OVERRIDE": "3.0"},
    "gl1.4": {"TEST_CONTEXT": "gl,debug", "MESA_GL_VERSION_OVERRIDE": "1.4"},
    "gl2.1": {"TEST_CONTEXT": "gl,debug", "MESA_GL_VERSION_OVERRIDE": "2.1"},
    "gl2001": {
        "TEST_CONTEXT": "gl",
        "MESA_GL_VERSION_OVERRIDE": "1.3",
        "MESA_EXTENSION_MAX_YEAR": "2001",
    },
    "core3.3": {"TEST_CONTEXT": "core,debug", "MESA_GL_VERSION_OVERRIDE": "3.3"},
    "plain": {"TEST_CONTEXT": "gl"},
    "no_error": {"TEST_CONTEXT": "core,no_error"},
    "msaa": {"TEST_CONTEXT": "gles,msaa,debug"},
    "glx": {"TEST_CONTEXT": "gl,glx,debug"},
    "glx_gles": {"TEST_CONTEXT": "gles,glx,debug"},
    "softpipe": {"TEST_CONTEXT": "gl,debug", "GALLIUM_DRIVER": "softpipe"},
}


def skipped(word):
    return [f"skipped: .*{word}"]


def geometry_only(word):
    return [f"geometry only: .*{word}"]


# What the experiment makes of a frame's draws, in order: patterns for logs.outcomes().
TRIED = ["tried"]
LEFT_ALONE = []
BEGIN = skipped("glBegin")
IN_QUERY = skipped("query")
LIST = skipped("display list")
# A first trial cannot cut a draw into pieces, so it needs stand-ins, and it needs a sample to pass.
NO_STAND_IN = geometry_only("not been timed")
NO_SAMPLE = skipped("no work")
REJECTED = skipped("rejected")
ATOMICS = skipped("atomics")


@dataclass
class Case:
    scenario: str
    contexts: str
    first_frame: list
    argument: int = None
    draws: list = field(default_factory=lambda: [1, 1, 1])
    # What else a later frame may have. Which of them get trials is the planner's choice.
    later: list = field(default_factory=list)


CASES = [
    Case("targets window", " ".join(CONTEXTS.keys() - {"gles1", "gl1.4", "gl2001"}), TRIED),
    Case("targets normalized_target", "gl gles", TRIED, SRGB8_ALPHA8, [2] * 3),
    Case("targets normalized_target", "gles", TRIED, RGB565, [2] * 3),
    Case("targets normalized_target", "core", TRIED, RGB10_A2, [2] * 3),
    Case("targets normalized_target", "core", TRIED, RGBA8_SNORM, [2] * 3),
    Case("targets float_target", "core no_error", TRIED, RGBA32F),
    Case("targets float_target", "gles", TRIED, RGBA16F),
    Case("targets integer_target", "gles", TRIED),
    Case("targets multisampled_target", "core", TRIED),
    Case("targets two_attachments", "gles", TRIED, RGBA8),
    Case("targets two_attachments", "core", TRIED, RGBA32F),
    Case("targets depth_only_target", "core", TRIED),
    Case("targets incomplete_target", "core", skipped("incomplete")),
    Case("targets deleted_target", "gles", TRIED, draws=[2] * 3),
    Case("targets logic_operation", "core", TRIED),
    Case("targets blend_constant", "core gles2", TRIED),
    Case("targets unclamped_blend_constant", "gl core", TRIED, draws=[2] * 3),
    Case("targets old_indexed_blending", "gl2.1", TRIED),
    Case("targets advanced_blending", "gles", TRIED),
    Case("targets dual_source_blending", "core", TRIED),
    Case("targets framebuffer_fetch", "gles", TRIED),
    Case("targets scissor_array", "core", TRIED, 0),
    Case("targets scissor_array", "core", TRIED, 1),
    Case("targets rasterizer_discard", "core", NO_SAMPLE, later=TRIED),
    Case("targets target_is_texture", "core", TRIED),
    Case("textures mipmaps", "core gles3.0 no_error", TRIED),
    Case("textures incomplete_texture", "core gles2 no_error", TRIED),
    Case("textures default_texture", "gl", TRIED),
    Case("textures unsized_format", "gl2.1 gles", TRIED, LUMINANCE),
    Case("textures compressed", "gles", TRIED, ETC2),
    Case("textures compressed", "core", TRIED, DXT1),
    Case("textures cube_map", "gles", TRIED),
    Case("textures layered", "core", TRIED, TEXTURE_3D),
    Case("textures layered", "gles", TRIED, TEXTURE_2D_ARRAY),
    Case("textures rectangle", "core", TRIED),
    Case("textures shadow_map", "gles", TRIED),
    Case("textures integer_texture", "core", TRIED),
    Case("textures buffer_texture", "core", NO_STAND_IN, later=TRIED),
    Case("textures egl_image", "gles", NO_STAND_IN, EXTERNAL, later=TRIED),
    Case("textures egl_image", "gles2", NO_STAND_IN, TEXTURE_2D, later=TRIED),
    Case("textures sampler_objects", "core", TRIED),
    Case("textures unpack_state", "gles", TRIED),
    Case("textures compressed_unpack_state", "core", TRIED),
    Case("textures texture_deleted_elsewhere", "core gles", NO_STAND_IN, later=TRIED),
    Case("textures texture_name_reused_elsewhere", "gl", NO_STAND_IN, later=TRIED),
    Case("textures sampler_deleted_elsewhere", "core", NO_STAND_IN, later=TRIED),
    Case("textures buffer_deleted_elsewhere", "core", NO_STAND_IN, later=TRIED),
    Case("textures query_buffer_deleted_elsewhere", "core", NO_SAMPLE, draws=[300] * 3),
    Case("textures renderbuffer_deleted_elsewhere", "core", skipped("deleted")),
    Case("shaders storage_buffer", "core", ATOMICS),
    Case("shaders storage_in_vertex_shader", "core", ATOMICS),
    Case("shaders atomic_counter", "core", ATOMICS),
    Case("shaders image_store", "core", ATOMICS),
    Case("shaders storage_in_pipeline", "core", ATOMICS),
    Case("shaders relinked_with_storage", "core", TRIED + ATOMICS, draws=[2, 1, 1]),
    Case("shaders binary_with_storage", "core", TRIED + skipped("binary"), draws=[2, 1, 1]),
    Case("shaders failed_relink_with_storage", "core", skipped("link")),
    Case("shaders deleted_program", "gles", TRIED),
    Case("shaders subroutine", "core", TRIED),
    Case("shaders compute", "core", ATOMICS),
    Case("shaders transform_feedback", "gles", skipped("transform feedback"), 0, [3] * 3),
    Case("shaders transform_feedback", "core", skipped("transform feedback"), 1, [3] * 3),
    Case("shaders every_kind_of_draw", "core", TRIED, draws=[9] * 3),
    Case("queries query_around_draws", "gl", IN_QUERY, SAMPLES_PASSED, [2] * 3),
    Case("queries query_around_draws", "gles3.0", IN_QUERY, ANY_SAMPLES_PASSED, [2] * 3),
    Case("queries query_around_draws", "gles", IN_QUERY, ANY_SAMPLES_CONSERVATIVE, [2] * 3),
    Case("queries query_around_draws", "core", IN_QUERY, PRIMITIVES_GENERATED, [2] * 3),
    Case("queries query_around_draws", "no_error", IN_QUERY, FRAGMENT_INVOCATIONS, [2] * 3),
    Case("queries query_across_swaps", "core gles", TRIED, TIME_ELAPSED, [1] * 6),
    Case("queries query_across_swaps", "core", IN_QUERY, VERTICES_SUBMITTED, [1] * 6, later=TRIED),
    Case("queries indexed_query", "core", IN_QUERY, SAMPLES_PASSED),
    Case("queries queries_on_two_streams", "core", IN_QUERY),
    Case("queries failed_query_calls", "core", IN_QUERY),
    # Nothing can read a deleted query, so a repeat has no result to spoil.
    Case("queries deleted_active_query", "core", TRIED),
    Case("queries query_in_lists", "gl", LIST + IN_QUERY + LIST, SAMPLES_PASSED, [3] * 3),
    Case("queries query_buffer", "core", TRIED),
    Case("queries conditional_render", "core", NO_SAMPLE, later=TRIED),
    Case("queries picked_query_names", "gl", TRIED, draws=[1, 64, 64, 64], later=IN_QUERY),
    Case("queries picked_timestamp_names", "gl", TRIED, draws=[1] * 4),
    Case("queries picked_object_names", "gl gles", TRIED, draws=[1] * 4),
    Case("queries deleted_unused_names", "core", TRIED, draws=[1] * 4),
    Case("queries pending_error", "plain gles", TRIED, draws=[1] * 6),
    Case("queries failed_draws", "core", REJECTED + TRIED, draws=[5] * 3),
    Case("queries debug_log", "core", TRIED + REJECTED, draws=[2] * 3),
    Case("queries odd_labels", "core", TRIED),
    Case("legacy fixed_function", "gl", TRIED),
    Case("legacy fixed_function", "gles1 gl1.4 gl2001", LEFT_ALONE),
    Case("legacy immediate_mode", "gl", BEGIN),
    Case("legacy misused_immediate_mode", "gl", BEGIN + TRIED, draws=None),
    # The context may be inside glBegin at any time, where no GL call of the library's is legal.
    Case("legacy begin_and_end_in_lists", "gl", LEFT_ALONE, draws=None),
    Case("legacy display_list", "gl", LIST, COMPILE),
    Case("legacy display_list", "gl", LIST, COMPILE_AND_EXECUTE, None),
    Case("legacy swap_while_compiling", "gl", TRIED, draws=None, later=LIST),
    Case("legacy failed_new_list", "gl", TRIED),
    Case("legacy state_in_list", "gl", LIST + TRIED, draws=[3] * 3),
    Case("legacy feedback_and_selection", "gl", skipped("selection"), draws=[2] * 3),
    Case("legacy raster_operations", "gl", skipped("kind of call"), draws=None),
    Case("legacy assembly_program", "gl", skipped("assembly")),
    Case("legacy two_sided_stencil", "gl", TRIED, FRONT),
    Case("legacy two_sided_stencil", "gl", TRIED, BACK),
    Case("legacy back_stencil_face_is_active", "gl", TRIED),
    Case("legacy pixel_transfer", "gl", TRIED),
]


def each_case():
    for case in CASES:
        suffix = "" if case.argument is None else f"-{case.argument:x}"
        for context in sorted(case.contexts.split()):
            yield pytest.param(case, context, id=f"{case.scenario.split()[1]}{suffix}-{context}")


@pytest.mark.parametrize("case, context", each_case())
def test_scenario(unnoticed, case, context):
    program, scenario = case.scenario.split()
    arguments = [] if case.argument is None else [case.argument]
    runs = unnoticed(f"host/{program}", scenario, *arguments, fake_times=True, **CONTEXTS[context])

    assert runs.bare.returncode == 0
    for run in runs.recorded:
        counts = draws_per_frame(run)
        assert counts == case.draws if case.draws else len(counts) >= 3 and all(counts)
    first = outcomes(draw for draw in runs.detailed.of("draw") if draw["frame"] == 0)
    assert len(first) == len(case.first_frame), first
    assert all(map(re.match, case.first_frame, first)), first
    for outcome in outcomes(runs.detailed.of("draw")):
        assert any(re.match(pattern, outcome) for pattern in case.first_frame + case.later), outcome


@pytest.mark.parametrize("scenario", ["query_buffer", f"query_across_swaps {TIME_ELAPSED}"])
def test_draws_are_timed_beside_the_hosts_queries(record, scenario):
    run = record("host/queries", *scenario.split(), GPUFRAME_DETAIL="all", TEST_CONTEXT="core")
    assert run.of("draw") and all(draw["gpu_ns"] > 0 for draw in run.of("draw"))


@pytest.mark.parametrize("in_pipeline", [0, 1])
def test_geometry_shaders_are_timed_but_not_counted_in_software(unnoticed, in_pipeline):
    runs = unnoticed("host/shaders", "geometry_without_output", in_pipeline, **CONTEXTS["core"],
                     GALLIUM_DRIVER="llvmpipe")
    draws = runs.detailed.of("draw")
    assert runs.bare.returncode == 0 and len(draws) == 3
    assert all(draw["gpu_ns"] > 0 and "counters" not in draw for draw in draws)


@pytest.mark.slow
@pytest.mark.parametrize("seed, context", [(1, "gl"), (2, "core"), (3, "gles")])
def test_random_calls(unnoticed, seed, context):
    runs = unnoticed("host/random_calls", "run", seed, 4, fake_times=True, **CONTEXTS[context])
    assert len(draws_per_frame(runs.detailed)) == 4 * 3
    assert "tried" in outcomes(runs.detailed.of("draw"))
