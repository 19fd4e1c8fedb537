"""A draw that waits for memory is found to, with the right kind and ratio, and its twin is not."""

import re
from dataclasses import dataclass, field
from statistics import median

import pytest
from faking import CACHED_SIZE, FLOOR_NS, GPUS, IMMEDIATE, MS, NATIVE, draw_ns
from playing import (ALL, APIS, GL_RGBA32F, GL_SHADER_STORAGE_BUFFER, PLAIN, PLAYER, TEXTURED,
                     framebuffer, grouped, labelled, report, texture)

GL_DEPTH_TEST = 0x0B71
GL_RASTERIZER_DISCARD = 0x8C89

PIXELS = 500 * 400
# The two take the same time. The twin's texture needs a stand-in too, but fits in the cache.
SCENE = [TEXTURED,
         texture(512), "viewport=500,400", *labelled("stalled"),
         texture(CACHED_SIZE), "viewport=1000,1000", *labelled("twin"),
         "swap"]
# Whatever misses the cache takes 50 ns in place of 10.
RATIOS = {"stalled": 0.8, "twin": 0}
# A trial is of a part, which holds more than its share of the cost of calls.
TOLERANCE = 0.02
MEMORY = {"FAKE_GPU_MEMORY": "1"}

each_gpu = pytest.mark.parametrize("gpu", GPUS)


def with_ratios(run):
    return [draw for draw in run.of("draw") if "ratio" in draw.get("memory_stall", {})]


def near(ratio):
    return pytest.approx(ratio, abs=TOLERANCE)


def assert_logged(run):
    tried = grouped(with_ratios(run), "label")
    assert tried.keys() == RATIOS.keys()
    for label, draws in tried.items():
        for draw in draws:
            stall = draw["memory_stall"]
            assert stall["source"] == "experiment"
            assert stall["ratio"] == stall["parts"]["texture"] == near(RATIOS[label])
            assert stall["ns"] == pytest.approx(stall["ratio"] * draw["gpu_ns"],
                                                abs=1e-4 * draw["gpu_ns"])
            if "experiment" in draw:
                assert draw["experiment"]["as_is_ns"] == pytest.approx(draw["gpu_ns"], TOLERANCE)
    assert {draw["memory_stall"]["kind"] for draw in tried["stalled"]} == {"texture"}


def assert_reported(gpuframe, run):
    rows = report(gpuframe, run)["rows"]
    assert {row["label"]: row["memory_stall"]["ratio"] for row in rows} == near(RATIOS)
    assert [row["share"] for row in rows] == pytest.approx([0.5, 0.5], abs=1e-4)
    text = gpuframe("report", run.path).stdout
    assert re.search(r"\b(79|80)% .*stalled", text) and re.search(r"\b0% .*twin", text), text


@each_gpu
@pytest.mark.parametrize("api", APIS)
def test_a_stall_is_found_and_its_twin_has_none(record, gpuframe, gpu, api):
    run = record(PLAYER, 8, *SCENE, **ALL, **GPUS[gpu], **APIS[api])
    assert_logged(run)
    assert_reported(gpuframe, run)


@each_gpu
def test_by_default_a_short_run_finds_the_stall(record, gpuframe, gpu):
    run = record(PLAYER, 30, *SCENE, **GPUS[gpu])
    assert_logged(run)
    assert_reported(gpuframe, run)


@each_gpu
def test_a_trial_keeps_the_programs_scissor(record, gpu):
    run = record(PLAYER, 1, TEXTURED, texture(512), "viewport=500,400", "scissor=50,40", "draw",
                 "swap", **ALL, **GPUS[gpu])
    draw, = run.of("draw")
    assert draw["gpu_ns"] == draw_ns(pixels=50 * 40, misses=True) + FLOOR_NS[gpu]
    assert draw["experiment"]["as_is_ns"] == pytest.approx(draw["gpu_ns"], TOLERANCE)


def storage(size):
    return f"buffer={GL_SHADER_STORAGE_BUFFER},{size}"


TABLE = "layout(binding = 0) readonly buffer Table { vec4 table[]; };"
FETCHING = ("program=uniform sampler2D image;"
            "void main() { color = texelFetch(image, ivec2(0), 0); }")
READING = (f"program=#version 430\n{TABLE} in vec2 uv; out vec4 color;"
           "void main() { color = table[int(uv.x)]; }")
GATHERING = (f"compute=#version 430\n{TABLE} layout(local_size_x = 8) in;"
             "layout(binding = 1) buffer Sum { vec4 sum; }; void main() { sum = table[0]; }")
COPYING = ("compute=#version 430\nlayout(binding = 0) buffer Table { vec4 table[]; };"
           "layout(local_size_x = 8) in; void main() { table[1] = table[0]; }")
LARGE = "viewport=400,300"


@dataclass
class Stall:
    kind: str
    slow: list
    twin: list
    rest: list = field(default_factory=lambda: ["draw"])
    settings: dict = field(default_factory=dict)


# The twins are large enough to be tried as well, and yet stay in the cache.
STALLS = {
    "fetched texture": Stall("texture", [texture(512)], [texture(CACHED_SIZE)],
                             [FETCHING, LARGE, "draw"]),
    "vertices": Stall("vertex", ["stride=64"], ["stride=8"], [PLAIN, "viewport=1,1", "draw=30000"]),
    "storage buffer": Stall("buffer", [storage(1 << 20)], [storage(1 << 16)],
                            [READING, LARGE, "draw"]),
    "dispatch": Stall("buffer", [storage(1 << 20)], [storage(1 << 16)],
                      [GATHERING, f"buffer={GL_SHADER_STORAGE_BUFFER},0,1", "dispatch=200,50"]),
    "target": Stall("framebuffer", [framebuffer(400, 300, 0, GL_RGBA32F)], [framebuffer(400, 300)]),
    "layers": Stall("texture", [texture(512)], [texture(CACHED_SIZE)],
                    [TEXTURED, LARGE, f"enable={GL_DEPTH_TEST}", "draw=40"],
                    {"FAKE_GPU_MESH": "4"}),
}


@each_gpu
@pytest.mark.parametrize("name", STALLS)
@pytest.mark.parametrize("is_twin", [False, True], ids=["slow", "twin"])
def test_each_kind_of_stall_has_its_ratio(record, gpu, name, is_twin):
    case = STALLS[name]
    run = record(PLAYER, 24, *(case.twin if is_twin else case.slow), *case.rest, "swap",
                 **GPUS[gpu], **MEMORY, **case.settings)
    draw = with_ratios(run)[-1]
    stall = draw["memory_stall"]
    # On a tiler the draw's time holds the wait for it, which is no stall.
    ratio = 0 if is_twin else 0.8 * (1 - FLOOR_NS[gpu] / draw["gpu_ns"])
    assert stall["ratio"] == near(ratio)
    assert stall["parts"] == near({**dict.fromkeys(stall["parts"], 0), case.kind: ratio})
    assert is_twin or stall["kind"] == case.kind
    assert "untested" not in stall


def test_a_short_draws_first_trial_is_not_misled_by_cold_code(record):
    run = record(PLAYER, 24, TEXTURED, texture(512), "viewport=50,50", "draw", "swap", **IMMEDIATE,
                 FAKE_GPU_FAULT="code")
    assert with_ratios(run)[0]["memory_stall"]["parts"]["texture"] == near(0.8)


def test_a_draw_on_a_small_part_of_its_target_is_cut_finer(record):
    strip = FETCHING.replace("{", "{ if (gl_FragCoord.y > 50.0) discard;")
    run = record(PLAYER, 40, framebuffer(400, 400), strip, texture(512), "draw", "swap",
                 **IMMEDIATE, **MEMORY, FAKE_GPU_ROWS="50")
    assert with_ratios(run)[-1]["memory_stall"]["ratio"] == pytest.approx(0.8, abs=0.05)


def test_misses_that_the_real_draw_has_no_time_for_are_not_a_stall(record):
    run = record(PLAYER, 24, framebuffer(72, 72), PLAIN, "draw=30000", "swap",
                 **IMMEDIATE, **MEMORY, FAKE_GPU_MESH="30000", FAKE_GPU_FAULT="cold")
    assert with_ratios(run)[-1]["memory_stall"]["parts"]["framebuffer"] == near(0)


@pytest.mark.parametrize("mib, is_tried", [(6, True), (10, False)])
def test_a_dispatch_may_spend_most_of_its_trial_on_copies(record, mib, is_tried):
    run = record(PLAYER, 8, COPYING, storage(mib << 20), "dispatch=200,50", "swap", **IMMEDIATE,
                 **MEMORY)
    assert bool(with_ratios(run)) == is_tried


def test_a_dispatch_that_often_starts_late_is_not_taken_to_wait_for_memory(record):
    case = STALLS["dispatch"]
    run = record(PLAYER, 24, *case.twin, *case.rest, "swap", **IMMEDIATE, **MEMORY,
                 FAKE_GPU_FAULT="jitter")
    assert len(with_ratios(run)) >= 4
    assert with_ratios(run)[-1]["memory_stall"]["ratio"] == near(0)


def test_one_slow_copy_does_not_end_the_trials(record):
    run = record(PLAYER, 60, COPYING, storage(2 << 20), "dispatch=200,50", "swap", **IMMEDIATE,
                 **MEMORY, FAKE_GPU_FAULT="hiccup")
    assert len(with_ratios(run)) >= 6


@pytest.mark.parametrize("steps, kind", [
    ([framebuffer(400, 300, 0, GL_RGBA32F), FETCHING, texture(512), "draw"], "framebuffer"),
    ([COPYING, storage(1 << 20), "dispatch=200,50"], "buffer"),
], ids=["a target beside a texture", "a buffer that had to be copied"])
def test_a_kind_that_had_no_trial_is_listed(record, steps, kind):
    run = record(PLAYER, 24, *steps, "swap", **IMMEDIATE, **MEMORY)
    assert {tuple(draw["memory_stall"]["untested"]) for draw in with_ratios(run)} == {(kind,)}


def reasons(run):
    return {draw["memory_stall"]["skipped"] for draw in run.of("draw") if "memory_stall" in draw}


@each_gpu
@pytest.mark.parametrize("fault, word", [("slow", "more"), ("quick", "less")])
def test_a_repeat_that_is_not_like_the_draw_gives_no_ratio(record, gpu, fault, word):
    run = record(PLAYER, 24, TEXTURED, texture(512), LARGE, "draw", "swap", **GPUS[gpu],
                 FAKE_GPU_FAULT=fault)
    assert not with_ratios(run)
    assert reasons(run) == {f"the repeated draw did {word} work than the real one"}


@each_gpu
@pytest.mark.parametrize("program", [TEXTURED, FETCHING], ids=["stand-ins", "warm repeats"])
def test_a_draw_that_is_suddenly_a_hundred_times_as_dear_is_given_up_early(record, gpu, program):
    run = record(PLAYER, 24, program, texture(512), LARGE, "draw", "swap", **GPUS[gpu],
                 FAKE_GPU_FAULT="sudden")
    assert reasons(run) == {"its trial took far longer than was planned"}
    assert sum("memory_stall" in draw for draw in run.of("draw")) > 2
    usual_ns = draw_ns(pixels=400 * 300, misses=True)
    assert max(frame.get("overhead_ns", 0) for frame in run.of("frame")) < 6 * usual_ns


def test_trials_go_on_after_one_that_was_given_up(record):
    run = record(PLAYER, 40, PLAIN, "stride=64", "viewport=1,1", "draw=30000", "swap", **IMMEDIATE,
                 **MEMORY, FAKE_GPU_FAULT="once")
    stalls = [draw["memory_stall"] for draw in run.of("draw") if "memory_stall" in draw]
    assert stalls[0] == {"skipped": "its trial took far longer than was planned"}
    assert [stall["ratio"] for stall in stalls[1:4]] == near([0.8] * 3)


def test_load_that_looks_like_a_stall_gives_no_verdict(record):
    run = record(PLAYER, 24, TEXTURED, texture(CACHED_SIZE), LARGE, "draw", "swap", **NATIVE,
                 FAKE_GPU_FAULT="load")
    assert with_ratios(run)
    for draw in with_ratios(run):
        assert "cached_ns" not in draw["experiment"]
        assert draw["memory_stall"]["untested"] == ["texture"]
        assert draw["memory_stall"]["ratio"] == near(0)


@pytest.mark.parametrize("fault, trials", [("none", 1), ("load", 4)])
def test_a_light_draw_is_tried_again_while_its_textures_are_untested(record, fault, trials):
    heavy = [PLAIN, "viewport=1000,1000", *["draw"] * 4]
    run = record(PLAYER, 100, *heavy, TEXTURED, texture(CACHED_SIZE), "viewport=240,240",
                 *["draw"] * 4, "swap", **NATIVE, FAKE_GPU_FAULT=fault)
    tried = grouped(with_ratios(run), "index")
    assert [len(tried[index]) for index in range(4, 8)] == [trials] * 4


@each_gpu
@pytest.mark.parametrize("detail", ["auto", "all"])
def test_a_driver_that_executes_nothing_gives_no_stall_or_bound(record, gpuframe, gpu, detail):
    run = record(PLAYER, 24, *SCENE[:-1], PLAIN, "stride=64", "draw=30000", "stride=8", "swap",
                 **GPUS[gpu], **MEMORY, FAKE_GPU_FAULT="idle", GPUFRAME_DETAIL=detail)
    assert run.of("draw") and not with_ratios(run)
    assert not any("experiment" in draw for draw in run.of("draw"))
    rows = report(gpuframe, run)["rows"]
    assert rows and not any(row.get("bound") for row in rows)


def assert_trials_are_brief(run):
    lengths_ns = [frame["wall_ns"] for frame in run.of("frame")]
    tried = {draw["frame"] for draw in run.of("draw") if "experiment" in draw}
    assert tried
    assert max(lengths_ns[frame] for frame in tried) <= 2 * median(lengths_ns) + 8 * MS


# The real driver then draws nothing, which the fake does not notice.
UNDRAWN = f"enable={GL_RASTERIZER_DISCARD}"


@each_gpu
@pytest.mark.parametrize("steps", [
    [TEXTURED, texture(512), "viewport=1000,1000", f"enable={GL_DEPTH_TEST}", "draw=400"],
    [FETCHING, texture(512), "viewport=2000,2000", "draw"],
    [PLAIN, "stride=64", "viewport=1,1", "draw=30000,20"],
], ids=["a hundred layers", "one long draw", "many draws"])
def test_no_trial_makes_a_frame_much_longer(record, gpu, steps):
    mesh = {"FAKE_GPU_MESH": "4"} if "draw=400" in steps else {}
    assert_trials_are_brief(record(PLAYER, 40, UNDRAWN, *steps, "swap", **GPUS[gpu], **MEMORY,
                                   **mesh))


@pytest.mark.parametrize("area", ["viewport=3840,2160", "viewport=256,256"])
def test_scratch_memory_is_bounded_with_four_4k_float_targets(record, area):
    run = record(PLAYER, 24, UNDRAWN, framebuffer(3840, 2160, 0, GL_RGBA32F), "attachments=4",
                 TEXTURED, texture(512), area, "draw", "swap", **IMMEDIATE, FAKE_GPU_MEMORY="2")
    most_bytes, last_bytes = map(int, run.stdout.split())
    assert 0 < most_bytes <= 64 << 20 and last_bytes == 0
    assert_trials_are_brief(run)
