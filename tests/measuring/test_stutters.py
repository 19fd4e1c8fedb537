"""A planted stutter shows in the frame key for its cause, and the report names it."""

import pytest
from playing import (GL_SHADER_STORAGE_BUFFER, GL_TEXTURE_2D, HEAVY, LIGHT, LOOPING, PLAYER, column,
                     report)

FRAMES = 30
SLOW = 20
WAIT_KEYS = ["swap_ns", "sync_ns", "upload_ns", "compile_ns"]
STORING = """program=#version 430
uniform int turns;
layout(binding = 0) buffer block { vec4 stored; };
void main() {
    vec4 sum = gl_FragCoord;
    for (int i = 0; i < turns; i++)
        sum = sin(sum * 1.7 + sum.yzwx);
    stored = sum;
}"""


def once(*steps):
    return [f"{SLOW}@{step}" for step in steps]


def waiting_for_a_heavy_draw(*steps, program=LOOPING):
    return [program, LIGHT, *once(HEAVY), "draw=4,2", *steps]


# The steps before the swap, the key that must hold the time, and the report's word for it.
STUTTERS = {
    "cpu": (["draw", *once("spin=200")], "cpu_ns", "cpu"),
    "swap": (waiting_for_a_heavy_draw(), "swap_ns", "swap"),
    "finish": (waiting_for_a_heavy_draw("call=glFinish"), "sync_ns", "sync"),
    "fence": (waiting_for_a_heavy_draw("fence=wait"), "sync_ns", "sync"),
    "read-back": (waiting_for_a_heavy_draw("call=glReadPixels"), "sync_ns", "sync"),
    "map": ([f"buffer={GL_SHADER_STORAGE_BUFFER}",
             *waiting_for_a_heavy_draw(f"map={GL_SHADER_STORAGE_BUFFER}", program=STORING)],
            "upload_ns", "upload"),
    "upload": (["draw", *once(*[f"upload={GL_TEXTURE_2D},{4096 + i}" for i in range(4)])],
               "upload_ns", "upload"),
    "compile": (["draw", *once("compile=200")], "compile_ns", "compile"),
}


@pytest.mark.parametrize("kind", STUTTERS)
def test_a_stutter_is_put_down_to_its_cause(record, gpuframe, display, kind):
    steps, key, word = STUTTERS[kind]
    run = record(PLAYER, FRAMES, *steps, "swap", TEST_CONTEXT="glx", DISPLAY=display,
                 GPUFRAME_DETAIL="off", MESA_SHADER_CACHE_DISABLE="true")
    frame = run.of("frame")[SLOW]
    assert all(frame[key] > 2 * frame.get(other, 0) for other in WAIT_KEYS if other != key), frame

    context, = report(gpuframe, run)["contexts"]
    causes = {slow["frame"]: slow.get("cause") for slow in context["slowest"]}
    # On a busy machine a spinning thread also waits for a core, perhaps for longer.
    starved = kind == "cpu" and frame["wall_ns"] > 1.5 * frame["cpu_ns"]
    assert causes[SLOW] == word or (starved and causes[SLOW] == "blocked")


def test_uploaded_bytes_are_counted_in_their_frame(record):
    run = record(PLAYER, 4, "draw", f"1@upload={GL_TEXTURE_2D},128",
                 f"2@buffer={GL_SHADER_STORAGE_BUFFER}", f"3@upload={GL_SHADER_STORAGE_BUFFER},32",
                 "swap", GPUFRAME_DETAIL="all")
    sizes = column(run.of("frame"), "upload_bytes")
    assert (sizes[1], sizes[3]) == (128 * 128 * 4, 32 * 32 * 4)


def test_sleep_is_idle_only_before_the_frames_first_work(record):
    run = record(PLAYER, 4, "1@sleep=400", "draw", "2@sleep=400", "swap", GPUFRAME_DETAIL="off")
    _, before, after, _ = run.of("frame")
    assert 390e6 < before["idle_ns"] <= before["wall_ns"]
    assert after.get("idle_ns", 0) <= after["wall_ns"] - 400e6


def test_work_before_the_first_draw_is_not_idle(record):
    frame = record(PLAYER, 2, "1@spin=200", "draw", "swap", GPUFRAME_DETAIL="off").of("frame")[1]
    assert frame["cpu_ns"] >= 200e6
    assert frame.get("idle_ns", 0) <= frame["wall_ns"] - 190e6


def test_the_report_does_not_call_an_idle_frame_slow(record, gpuframe):
    run = record(PLAYER, FRAMES, *once("sleep=500"), "draw", "swap", GPUFRAME_DETAIL="off")
    context, = report(gpuframe, run)["contexts"]
    assert SLOW not in column(context["slowest"], "frame")


def test_an_upload_after_a_sleep_does_not_shorten_it(record):
    run = record(PLAYER, 2, "1@sleep=400", f"1@upload={GL_TEXTURE_2D},4096", "draw", "swap",
                 GPUFRAME_DETAIL="off")
    assert run.of("frame")[1]["idle_ns"] > 398e6


def test_the_gpu_time_that_a_query_waits_for_is_counted(record):
    run = record(PLAYER, 2, LOOPING, HEAVY, "wait_for_query", "swap", GPUFRAME_DETAIL="pass")
    frame = run.of("frame")[1]
    assert frame["gpu_ns"] > frame["sync_ns"] / 2 > 0
