"""Frame times, what bounds them, and why a slow frame was slow."""

import random

import pytest
from pytest import approx
from synthetic import MS, US, Log, draw, program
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
    assert "frame times include that cost" in " ".join(report.text(log).split())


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


def test_a_hitch_in_a_measured_frame_is_the_programs_or_the_librarys(report):
    log, context = steady()
    log.add(type="program", program=program(7), label="water", context=1, frame=21)
    context.frame(detail="draw", wall_ns=300 * MS, overhead_ns=200 * MS, compile_ns=90 * MS)
    context.frame(detail="draw", wall_ns=300 * MS, overhead_ns=280 * MS)
    context.frame(detail="draw", wall_ns=18 * MS, overhead_ns=8 * MS)
    [found] = report(log)["contexts"]
    own, slow = found["slowest"]
    assert (own["frame"], own["time_ns"], own["cause"]) == (22, 300 * MS, "measuring")
    assert (own["cause_ns"], found["own_hitches"]) == (280 * MS, 1)
    assert "2 slow frames, 1 of gpuframe's making" in report.text(log)
    assert (slow["frame"], slow["time_ns"]) == (21, 100 * MS)
    assert slow["evidence"] == "90.0 ms more compiling shaders (program water)"


def test_text_names_the_slowest_frames_and_json_all(report):
    log, context = steady(50)
    for ms in [30, 90, 40, 80, 50, 70, 60]:
        context.frame(**{**USUAL, "wall_ns": ms * MS})
    [found] = report(log)["contexts"]
    assert [slow["time_ns"] // MS for slow in found["slowest"]] == [90, 80, 70, 60, 50, 40, 30]
    assert found["slow_frames"] == 7
    assert report.text(log).count("    frame ") == 5


def test_past_the_limit_slow_frames_are_only_counted(report):
    log = Log()
    context = log.context()
    for number in range(31_500):
        context.frame(wall_ns=30 * MS + number if number % 3 == 0 else 10 * MS)
    [found] = report(log)["contexts"]
    assert found["slow_frames"] == 10_500
    assert [slow["frame"] for slow in found["slowest"]] == list(range(31_498, 1500, -3))


def test_a_slow_frame_has_its_clock_time(report):
    log = Log(started="2026-12-31T23:59:00Z")
    context = log.context()
    for ms in [2500] * 25 + [9000]:
        context.frame(wall_ns=ms * MS)
    [slow] = report(log)["contexts"][0]["slowest"]
    assert (slow["start_ns"], slow["started"]) == (62_500 * MS, "2027-01-01T00:00:02Z")
    assert "; at 62.50 s (00:00:02 UTC)\n" in report.text(log)
    log.lines[0]["started"] = "yesterday"
    assert "; at 62.50 s\n" in report.text(log)


def sleeping(sleeps_ms, work_ms=lambda sleep_ms: 5, detailed=()):
    log = Log()
    context = log.context()
    for number, sleep_ms in enumerate(sleeps_ms, 1):
        overhead_ns = 70 * MS * (number in detailed)
        context.frame(detail="draw" if overhead_ns else "none", overhead_ns=overhead_ns,
                      wall_ns=(work_ms(sleep_ms) + sleep_ms) * MS + overhead_ns,
                      idle_ns=round(sleep_ms * MS) or None)
    return log


@pytest.mark.parametrize("frame", [1, 30, 60])
@pytest.mark.parametrize("is_detailed", [False, True])
@pytest.mark.parametrize("usual_ms", [0, 2, 28])
def test_a_freeze_before_the_first_draw_is_a_stutter(report, usual_ms, is_detailed, frame):
    sleeps_ms = [usual_ms + 200 * (number == frame) for number in range(1, 61)]
    log = sleeping(sleeps_ms, detailed=[frame] * is_detailed)
    [found] = report(log)["contexts"]
    [slow] = found["slowest"]
    assert (found["median_ns"], found["p99_ns"], found["slow_frames"]) == (5 * MS, 205 * MS, 1)
    assert (slow["frame"], slow["time_ns"], slow["cause"]) == (frame, 205 * MS, "blocked")
    assert slow["evidence"].startswith("200 ms frozen before its first draw")
    assert report(log, "--frames", str(frame))["contexts"][0]["median_ns"] >= 205 * MS


def test_freezes_are_found_under_a_limiter_in_a_row_and_with_every_frame_detailed(report):
    dice = random.Random(1)
    sleeps_ms = [dice.uniform(1, 14) for _ in range(200)]
    sleeps_ms[50:52] = 100, 300
    for detailed in (), range(201):
        log = sleeping(sleeps_ms, lambda sleep_ms: max(16.7 - sleep_ms, 3), detailed)
        frozen = [slow["frame"] for slow in report(log)["contexts"][0]["slowest"]]
        assert frozen == [52, 51]


MEANT_SLEEPS = {
    "events": lambda dice, number: dice.expovariate(1 / 300),
    "quick events": lambda dice, number: dice.expovariate(1 / 8),
    "events and bursts": lambda dice, number: dice.choice([0, 11, 60, 900]) * dice.random(),
    "animations": lambda dice, number: 11 if number % 12 else 1500,
    "a cursor that stops blinking": lambda dice, number: 500 if number % 50 else 4000,
    "a slower menu": lambda dice, number: 95 if 100 < number < 130 else 11,
    "a limiter after loading": lambda dice, number: 0 if number < 250 else 28,
}


@pytest.mark.parametrize("program_kind", MEANT_SLEEPS)
def test_sleeps_that_a_program_means_are_no_stutters(report, program_kind):
    dice = random.Random(1)
    log = sleeping([MEANT_SLEEPS[program_kind](dice, number) for number in range(1, 301)])
    [found] = report(log)["contexts"]
    assert (found["p99_ns"], found["slowest"]) == (approx(5 * MS), [])


def in_flight(details, spared, cpu_ns=70 * US):
    """Frames of 8 ms on the GPU. So many after each detail frame have nothing to wait for."""
    log = Log()
    context = log.context()
    since = spared
    for letter in details:
        since = since + 1 if letter == "." else 0
        wait_ns = 0 if 0 < since <= spared else 8 * MS - cpu_ns
        detail = {".": "none", "d": "draw", "p": "pass"}[letter]
        context.frame(detail=detail, wall_ns=cpu_ns + wait_ns + (0 if since else 9 * MS),
                      cpu_ns=cpu_ns, sync_ns=wait_ns, gpu_ns=None if since else 8 * MS)
    return log


@pytest.mark.parametrize("cpu_ns", [70 * US, 5 * MS])
@pytest.mark.parametrize("spared", [1, 2, 3])
def test_frames_that_find_the_gpu_idle_are_not_undisturbed(report, spared, cpu_ns):
    [found] = report(in_flight("d.p.d..d.p....d.d..p.d....d.", spared, cpu_ns))["contexts"]
    assert (found["median_ns"], found["sync_ns"]) == (8 * MS, 8 * MS - cpu_ns)
    assert (found["bound"], found["slow_frames"], "disturbed" in found) == ("gpu", 0, False)


def test_frame_times_from_a_few_frames_say_so(report):
    assert "rest on a few" in report.text(in_flight("d.p.d..d.p...", 2))
    assert "rest on a few" not in report.text(in_flight("d.p.d..d.p...", 0))


def test_a_run_with_only_such_frames_is_marked(report):
    [found] = report(in_flight("d.p.d..d.p.", 2))["contexts"]
    assert (found["median_ns"], found["disturbed"]) == (17 * MS, True)


@pytest.mark.parametrize("frame", [{"wall_ns": 10 * MS, "swap_ns": 0},
                                   {"wall_ns": 5 * MS, "swap_ns": 4 * MS}])
def test_ordinary_frames_between_detail_frames_count(report, frame):
    log = Log()
    context = log.context()
    for detail, gpu_ms in ("draw", 300), ("pass", 8), ("draw", 30):
        context.frame(detail=detail, wall_ns=400 * MS, gpu_ns=gpu_ms * MS)
        context.frame(**frame)
    [found] = report(log)["contexts"]
    assert (found["median_ns"], "disturbed" in found) == (frame["wall_ns"], False)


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
