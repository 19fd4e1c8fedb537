"""A planted stutter shows in the frame key for its cause, and the report names it."""

import pytest
from faking import MS, PROGRAM_NS, READ_PIXEL_NS, SWAP_NS, TILER, UPLOADED_BYTE_NS, WAKE_NS, draw_ns
from playing import GL_SHADER_STORAGE_BUFFER, GL_TEXTURE_2D, PLAYER, column, report

FRAMES = 30
SLOW = 20
UNDETAILED = {"GPUFRAME_DETAIL": "off", **TILER}
HEAVY = "viewport=4000,5000"
HEAVY_WAIT_NS = draw_ns(pixels=4000 * 5000) + WAKE_NS
USUAL = {"cpu_ns": SWAP_NS, "swap_ns": draw_ns() + WAKE_NS + SWAP_NS, "sync_ns": 0, "upload_ns": 0,
         "compile_ns": 0}


def once(*steps):
    return [f"{SLOW}@{step}" for step in steps]


def waiting(step, key, more_ns=0):
    """The step waits for a heavy draw, which leaves the swap none to wait for."""
    return (["viewport=64,64", *once(HEAVY), "draw", step],
            {"swap_ns": WAKE_NS + SWAP_NS, key: HEAVY_WAIT_NS + more_ns})


def working(step, key, work_ns):
    return ["draw", *once(step)], {key: work_ns, "cpu_ns": work_ns + SWAP_NS}


# The report's word for the cause, the steps before the swap, and the slow frame's unusual times.
STUTTERS = {
    "cpu": ("cpu", *working("spin=200", "cpu_ns", 200 * MS)),
    "swap": ("swap", *waiting("viewport=64,64", "swap_ns", SWAP_NS)),
    "finish": ("sync", *waiting("call=glFinish", "sync_ns")),
    "fence": ("sync", *waiting("fence=wait", "sync_ns")),
    "read-back": ("sync", *waiting("call=glReadPixels", "sync_ns", 16 * 16 * READ_PIXEL_NS)),
    "map": ("upload", *waiting(f"map={GL_SHADER_STORAGE_BUFFER}", "upload_ns")),
    "upload": ("upload", *working(f"upload={GL_TEXTURE_2D},2048", "upload_ns",
                                  2048 * 2048 * 4 * UPLOADED_BYTE_NS)),
    "compile": ("compile", *working("compile=10", "compile_ns", 10 * PROGRAM_NS)),
    "blocked": ("blocked", ["draw", *once("sleep=200")], {}),
}


@pytest.mark.parametrize("kind", STUTTERS)
def test_a_stutter_is_put_down_to_its_cause(record, gpuframe, kind):
    word, steps, unusual = STUTTERS[kind]
    run = record(PLAYER, FRAMES, f"0@buffer={GL_SHADER_STORAGE_BUFFER}", *steps, "swap",
                 **UNDETAILED)
    frame = run.of("frame")[SLOW]
    assert {key: frame.get(key, 0) for key in USUAL} == {**USUAL, **unusual}

    context, = report(gpuframe, run)["contexts"]
    slowest = context["slowest"][0]
    assert (slowest["frame"], slowest["cause"]) == (SLOW, word)


def test_uploaded_bytes_are_counted_in_their_frame(record):
    run = record(PLAYER, 4, "draw", f"1@upload={GL_TEXTURE_2D},128",
                 f"2@buffer={GL_SHADER_STORAGE_BUFFER}", f"3@upload={GL_SHADER_STORAGE_BUFFER},32",
                 "swap", GPUFRAME_DETAIL="all")
    sizes = column(run.of("frame"), "upload_bytes")
    assert (sizes[1], sizes[3]) == (128 * 128 * 4, 32 * 32 * 4)


def test_sleep_is_idle_only_before_the_frames_first_work(record):
    run = record(PLAYER, 4, "1@sleep=400", "draw", "2@sleep=400", "swap", **UNDETAILED)
    _, before, after, _ = run.of("frame")
    assert (before["idle_ns"], after.get("idle_ns", 0)) == (400 * MS, 0)
    assert before["wall_ns"] == after["wall_ns"] == 400 * MS + USUAL["swap_ns"]


def test_work_before_the_first_draw_is_not_idle(record):
    frame = record(PLAYER, 2, "1@spin=200", "draw", "swap", **UNDETAILED).of("frame")[1]
    assert (frame["cpu_ns"], frame.get("idle_ns", 0)) == (200 * MS + SWAP_NS, 0)


def test_a_freeze_is_a_slow_frame_on_either_side_of_the_first_draw(record, gpuframe):
    run = record(PLAYER, FRAMES, *once("sleep=500"), "draw", "10@sleep=100", "swap", **UNDETAILED)
    context, = report(gpuframe, run)["contexts"]
    slowest = column(context["slowest"], "frame")
    assert slowest[:2] == [SLOW, 10]


def test_an_upload_after_a_sleep_does_not_shorten_it(record):
    run = record(PLAYER, 2, "1@sleep=400", f"1@upload={GL_TEXTURE_2D},1024", "draw", "swap",
                 **UNDETAILED)
    frame = run.of("frame")[1]
    assert (frame["idle_ns"], frame["upload_ns"]) == (400 * MS, 1024 * 1024 * 4 * UPLOADED_BYTE_NS)


def test_the_gpu_time_that_a_query_waits_for_is_counted(record):
    run = record(PLAYER, 2, HEAVY, "wait_for_query", "swap", GPUFRAME_DETAIL="pass", **TILER)
    frame = run.of("frame")[1]
    assert (frame["sync_ns"], frame["gpu_ns"]) == (HEAVY_WAIT_NS, HEAVY_WAIT_NS + WAKE_NS)


@pytest.mark.parametrize("steps", [[*once("sleep=200"), "draw"], ["draw", *once("spin=200")]])
def test_a_slow_frame_names_the_calls_around_its_gap(record, gpuframe, steps):
    run = record(PLAYER, FRAMES, "sleep=10", *steps, "swap", **UNDETAILED)
    gaps = {frame["frame"]: frame["gap"] for frame in run.of("frame")[10:] if "gap" in frame}
    assert list(gaps) == [SLOW] and gaps[SLOW]["ns"] >= 200 * MS
    slow = report(gpuframe, run)["contexts"][0]["slowest"][0]
    assert slow["frame"] == SLOW and "between the GL calls at" in slow["evidence"]
    assert slow["stack_before"][0] != slow["stack_after"][0]
