"""Frame times, what bounds them, and why a slow frame was slow."""

import pytest
from pytest import approx
from synthetic import MS, Log, draw, op, program, shares_in
from synthetic import report_fixture  # noqa: F401

USUAL = {"wall_ns": 10 * MS, "cpu_ns": 4 * MS, "swap_ns": 5 * MS, "sync_ns": 0, "upload_ns": 0,
         "upload_bytes": 0, "compile_ns": 0, "idle_ns": 0}


def steady(count=20, **keys):
    log = Log()
    context = log.context()
    for _ in range(count):
        context.frame(**{**USUAL, **keys})
    return log, context


def test_percentiles_leave_out_disturbed_frames_and_the_exit(report):
    log = Log()
    context = log.context()
    for ms in range(1, 101):
        context.frame([draw(1, MS)], "draw", wall_ns=900 * MS)
        context.frame(wall_ns=ms * MS)
    context.frame(wall_ns=5000 * MS, end="exit")
    [found] = report(log)["contexts"]
    assert [found[key] / MS for key in ("median_ns", "p95_ns", "p99_ns")] == [50, 95, 99]
    assert "disturbed" not in found


@pytest.mark.parametrize("detail", ["none", "draw"])
def test_start_up_is_named_and_kept_out_of_the_percentiles(report, detail):
    log = Log()
    context = log.context(first_frame=0)
    log.add(type="program", program=program(7), label="water", context=1, frame=0)
    context.frame(**{**USUAL, "wall_ns": 500 * MS, "cpu_ns": 404 * MS, "compile_ns": 9 * MS,
                     "upload_bytes": 1 << 20})
    for _ in range(3):
        context.frame(detail=detail, **USUAL)
    [found] = report(log)["contexts"]
    assert (found["p99_ns"], found["cpu_ns"], found["slow_frames"]) == (10 * MS, 4 * MS, 1)
    assert found["slowest"][0]["evidence"] == (
        "start-up: 400 ms more on the CPU, probably compiling program water; 1.00 MiB uploaded")


def test_a_lone_first_frame_has_a_time_and_no_bound(report):
    log = Log()
    log.context(first_frame=0).frame(**{**USUAL, "cpu_ns": 10 * MS})
    [found] = report(log)["contexts"]
    assert (found["median_ns"], found["slow_frames"], "bound" in found) == (10 * MS, 0, False)


@pytest.mark.parametrize("draws, advice", [
    ([5] * 20 + [80] * 100, "--context 1 --frames 21-120"),
    ([5] * 20 + [80] * 50 + [900] * 2 + [80] * 48 + [5] * 9, "--context 1 --frames 21-120"),
    ([*range(60, 120)] * 2, None),
    ([5, 80] * 60, None),
])
def test_figures_that_mix_scenes_say_so(report, draws, advice):
    log = Log()
    context = log.context()
    for number, count in enumerate(draws):
        is_measured = number % (4 if number < 20 else 25) == 0
        context.frame(detail="pass" if is_measured else "none", draws=count, **USUAL)
    evidence = report(log)["contexts"][0]["evidence"]
    assert evidence.endswith(advice) if advice else "--frames" not in evidence


def loading_then_playing(is_measured):
    log = Log()
    context = log.context()
    for number in range(1, 201):
        loads = number <= 20
        work = [op(9, 30 * MS)] if loads else [draw(i, i * MS, method="query") for i in (1, 3)]
        context.frame(*((work, "draw") if is_measured(number) else ()), draws=1 if loads else 50,
                      **USUAL)
    return log


def test_a_densely_measured_loading_screen_is_left_out(report):
    log = loading_then_playing(lambda number: number % (2 if number <= 20 else 40) == 0)
    found = report(log)
    [context] = found["contexts"]
    assert (shares_in(found), context["gpu_ns"]) == ({3: 0.75, 1: 0.25}, 4 * MS)
    assert (context["frames"], context["draw_frames"], context["opening_frames"]) == (200, 5, 23)
    assert "GPU figures leave out frames 1-23" in context["evidence"]
    assert 9 in shares_in(report(log, "--frames", "0-"))


@pytest.mark.parametrize("is_measured", [lambda number: number % 2, lambda number: number < 9])
def test_a_loading_screen_stays_if_it_has_its_due_or_is_all_there_is(report, is_measured):
    found = report(loading_then_playing(is_measured))
    assert 9 in shares_in(found) and "opening_frames" not in found["contexts"][0]


def test_an_uneven_rate_near_a_refresh_rate_is_not_vsync(report):
    log = Log()
    context = log.context()
    for wall_ns in [9 * MS, 16_667_000, 24 * MS] * 7:
        context.frame(**{**USUAL, "wall_ns": wall_ns, "swap_ns": wall_ns - 4 * MS})
    [found] = report(log)["contexts"]
    assert found["bound"] == "swap" and "may be waiting for the GPU" in found["evidence"]


def test_more_gpu_time_than_frame_time_is_pointed_out(report):
    for gpu_ms, is_noted in (10, False), (20, True):
        log, context = steady()
        context.frame(detail="pass", gpu_ns=gpu_ms * MS)
        assert ("GPU time exceeds" in report.text(log)) == is_noted


def test_percentiles_of_disturbed_frames_alone_say_so(report):
    log, _ = steady(detail="draw", work=[draw(1, 9 * MS)])
    [found] = report(log)["contexts"]
    assert (found["median_ns"], found["disturbed"], "bound" in found) == (10 * MS, True, False)
    assert "frame times include that cost" in report.text(log)


@pytest.mark.parametrize("bound, gpu_ms, frame", [
    ("gpu", 9, {}),
    ("cpu", 1, {"cpu_ns": 9 * MS, "swap_ns": 1 * MS}),
    ("vsync", 2, {"wall_ns": 16_667_000, "swap_ns": 12 * MS}),
    ("gpu", 15, {"wall_ns": 16_667_000, "swap_ns": 12 * MS}),
    ("swap", 1, {"wall_ns": 25 * MS, "swap_ns": 20 * MS}),
    ("sync", 1, {"cpu_ns": 1 * MS, "swap_ns": 0, "sync_ns": 8 * MS}),
    ("idle", 9, {"wall_ns": 500 * MS, "idle_ns": 490 * MS}),
    (None, 1, {"cpu_ns": 1 * MS, "swap_ns": 1 * MS}),
])
def test_what_bounds_the_frame(report, bound, gpu_ms, frame):
    log, context = steady(**frame)
    context.frame(detail="pass", gpu_ns=gpu_ms * MS)
    assert report(log)["contexts"][0].get("bound") == bound


@pytest.mark.parametrize("cause, words, planted", [
    ("compile", "40.0 ms more compiling", {"compile_ns": 40 * MS, "cpu_ns": 44 * MS}),
    ("upload", "64.0 MiB uploaded, usually 0 B",
     {"upload_ns": 40 * MS, "upload_bytes": 64 << 20, "cpu_ns": 44 * MS}),
    ("sync", "waiting on fences", {"sync_ns": 40 * MS}),
    ("swap", "in the swap", {"swap_ns": 45 * MS}),
    ("gpu", "on the GPU; 900 draws, usually 10",
     {"gpu_ns": 45 * MS, "swap_ns": 45 * MS, "draws": 900}),
    ("cpu", "on the CPU", {"cpu_ns": 44 * MS}),
    ("blocked", "blocked or preempted", {}),
])
def test_a_planted_stutter_is_explained(report, cause, words, planted):
    usual = {**USUAL, "gpu_ns": 5 * MS, "draws": 10}
    log, context = steady(**usual)
    context.frame(**{**usual, "wall_ns": 50 * MS, **planted})
    [found] = report(log)["contexts"]
    [slow] = found["slowest"]
    assert (found["slow_frames"], slow["frame"], slow["cause"]) == (1, 21, cause)
    assert slow["cause_ns"] == approx(40 * MS)
    assert words in report.text(log)


def test_a_compile_in_a_measured_frame_is_a_hitch_and_measuring_is_not(report):
    log, context = steady()
    log.add(type="program", program=program(7), label="water", context=1, frame=21)
    context.frame(detail="draw", wall_ns=300 * MS, overhead_ns=200 * MS, compile_ns=90 * MS)
    context.frame(detail="draw", wall_ns=300 * MS, overhead_ns=100 * MS)
    [slow] = report(log)["contexts"][0]["slowest"]
    assert (slow["frame"], slow["time_ns"]) == (21, 100 * MS)
    assert slow["evidence"] == "90.0 ms more compiling shaders (program water)"


def test_the_slowest_frames_are_named_and_the_rest_counted(report):
    log, context = steady(50)
    for ms in [30, 90, 40, 80, 50, 70, 60]:
        context.frame(**{**USUAL, "wall_ns": ms * MS})
    [found] = report(log)["contexts"]
    assert [slow["time_ns"] // MS for slow in found["slowest"]] == [90, 80, 70, 60, 50]
    assert found["slow_frames"] == 7


def test_idling_is_not_slow(report):
    log, context = steady()
    context.frame(**{**USUAL, "wall_ns": 60_010 * MS, "idle_ns": 60_000 * MS})
    [found] = report(log)["contexts"]
    assert (found["p99_ns"], found["slowest"]) == (10 * MS, [])


def test_one_sleep_does_not_make_a_busy_program_idle(report):
    log, context = steady(idle_ns=None, cpu_ns=9 * MS, swap_ns=0)
    context.frame(**{**USUAL, "wall_ns": 60 * MS, "idle_ns": 50 * MS})
    assert report(log)["contexts"][0]["bound"] == "cpu"


def test_surfaces_are_kept_apart(report):
    log = Log()
    context = log.context()
    for _ in range(3):
        for surface, ms in (1, 2), (2, 30):
            context.frame([draw(1, ms * MS)], "draw", surface=surface)
            context.frame(wall_ns=ms * MS, surface=surface)
    found = report(log)
    assert {c["surface"]: c["median_ns"] for c in found["contexts"]} == {1: 2 * MS, 2: 30 * MS}
    assert [(r["surface"], r["gpu_ns"]) for r in found["rows"]] == [(2, 30 * MS), (1, 2 * MS)]
    assert "Context 1, surface 2: 6 frames" in report.text(log)
