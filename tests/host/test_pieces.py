"""Trials by pieces, and against copies of what a shader writes, change nothing for the host."""

import pytest

from .logs import outcomes
from .test_gl_state import CONTEXTS, TEXTURE_2D, TEXTURE_2D_ARRAY

TABLE = "layout(binding = 0) buffer Table { uint table[]; };"
READ_TABLE = TABLE.replace("buffer", "readonly buffer")
SUMS = "Sums { uint sums[]; };"
DECLARATIONS = {
    "no readonly": f"{TABLE} layout(binding = 1) buffer {SUMS}",
    "macro": f"#define STORE layout(binding = 1) buffer\n{READ_TABLE} STORE {SUMS}",
    "argument": f"#define KEEP(x) x\n{READ_TABLE} layout(binding = 1) KEEP(buffer) {SUMS}",
    "dropped readonly": f"#define DROP(x)\n{READ_TABLE} layout(binding = 1) DROP(readonly) "
                        f"buffer {SUMS}",
}
AT_PIXEL = ("uniform sampler2D image;"
            "void main() { color = texelFetch(image, ivec2(gl_FragCoord.xy), 0); }")


def run_scenario(unnoticed, scenario, context, *arguments, **settings):
    runs = unnoticed("host/pieces", scenario, *arguments, fake_times=True, FAKE_GPU_MEMORY="1",
                     **CONTEXTS[context], **settings)
    assert runs.bare.returncode == 0
    return runs.detailed.of("draw")


def last_stall(draws):
    return [draw for draw in draws if "experiment" in draw][-1]["memory_stall"]


@pytest.mark.parametrize("scenario, context", [
    ("strip", "core"), ("line_strip", "no_error"), ("indexed", "core"), ("base_vertex", "core"),
    ("instanced", "no_error"), ("base_instance", "core"), ("multi", "core"), ("indirect", "core"),
    ("multi_indirect", "no_error"), ("client_arrays", "gl"), ("client_multi", "gl"),
    ("patches", "core"),
])
def test_each_kind_of_draw_is_cut_into_pieces(unnoticed, scenario, context):
    stall = last_stall(run_scenario(unnoticed, scenario, context, FAKE_GPU_MESH="6000"))
    assert stall["kind"] == "vertex" and stall["parts"]["vertex"] > 0.5


@pytest.mark.parametrize("context", ["gles", "gles2", "gl2.1"])
def test_pieces_need_no_recent_gl(unnoticed, context):
    runs = unnoticed("host/pieces", "client_arrays", fake_times=True, FAKE_GPU_MESH="6000",
                     **CONTEXTS[context])
    assert "vertex" in last_stall(runs.detailed.of("draw"))["parts"]


def test_a_fan_cannot_be_cut(unnoticed):
    assert "vertex" in last_stall(run_scenario(unnoticed, "fan", "core"))["untested"]


@pytest.mark.parametrize("scenario, context, arguments", [
    ("storage", "core", []),
    *(pytest.param("storage", "core", [text], id=name) for name, text in DECLARATIONS.items()),
    ("storage_range", "core", [0]),
    ("storage_range", "no_error", [1]),
    ("image_in_fragments", "core", [TEXTURE_2D]),
    ("image_in_fragments", "no_error", [TEXTURE_2D]),
    ("dispatch", "core", []),
    ("indirect_dispatch", "no_error", []),
    ("image_in_dispatch", "core", [TEXTURE_2D]),
])
def test_what_a_shader_writes_is_copied(unnoticed, scenario, context, arguments):
    assert "buffer" in last_stall(run_scenario(unnoticed, scenario, context, *arguments))["parts"]


def test_what_a_gles_shader_writes_is_copied(unnoticed):
    runs = unnoticed("host/pieces", "storage", fake_times=True, **CONTEXTS["gles"])
    assert "buffer" in last_stall(runs.detailed.of("draw"))["parts"]


@pytest.mark.parametrize("scenario, context, arguments, word", [
    ("indirect_without_indices", "gl", [], "own memory"),
    ("storage_replaced_elsewhere", "gl", [], "deleted"),
    ("storage_after_failed_binary", "core", [], "link failed"),
    ("image_in_fragments", "core", [TEXTURE_2D_ARRAY], "cannot be copied"),
    ("image_in_fragments", "no_error", [TEXTURE_2D_ARRAY], "cannot be copied"),
    ("dispatch", "core", ["sums[gl_WorkGroupID.x] += gl_NumWorkGroups.x;"], "run apart"),
    ("dispatch", "core", ["atomicAdd(sums[0], table[0] + 1u);"], "atomics"),
    ("dispatch", "core", ["uint n = sums[gl_WorkGroupID.x] % 9u;"
                          "for (uint i = 0u; i < n; i++) sums[gl_WorkGroupID.x] += table[i];"],
     "loop"),
])
def test_what_cannot_be_repeated_safely_is_skipped(unnoticed, scenario, context, arguments, word):
    later = outcomes(run_scenario(unnoticed, scenario, context, *arguments)[1:])
    assert len(later) == 1 and later[0].startswith("skipped") and word in later[0], later


@pytest.mark.parametrize("scenario, arguments", [
    ("band", []), ("offset_viewport", []), ("offset_viewport", [AT_PIXEL])],
    ids=["band", "offset", "gl_FragCoord"])
@pytest.mark.parametrize("context", ["core", "gles3.0"])
def test_a_scratch_target_may_lie_elsewhere_than_the_hosts(unnoticed, scenario, arguments, context):
    runs = unnoticed("host/pieces", scenario, *arguments, fake_times=True, **CONTEXTS[context])
    assert last_stall(runs.detailed.of("draw"))["parts"]["texture"] == pytest.approx(0.8, abs=0.05)
