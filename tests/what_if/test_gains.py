"""From blocks of frames to gains, on logs and on a GPU whose truth is known."""

import json
import random

import pytest
from measuring.faking import GPUS, SWAP_NS, draw_ns
from measuring.playing import PLAIN, PLAYER, TEXTURED, texture
from tools.synthetic import MS, Log, draw, split

TIMED = 6
REFRESH_NS = 1e9 / 60


def add_block(context, test, pair, changed, frame_keys, **facts):
    for place in range(-3, TIMED):
        keys = frame_keys(changed, place)
        block = {"test": test, "pair": pair, "calls": 1, **facts, **keys.pop("block", {})}
        block.update({"timed_frames": TIMED} if place >= 0 else {})
        if place in (-1, TIMED - 1):
            block.setdefault("drain_ns", 1)
        context.frame(what_if=test.split(":")[0] if changed else None, block=block, **keys)


def tried(frame_keys, pairs=10, test="no-blend", seed=1, log=None, context=None, **facts):
    """`frame_keys(changed, place)` describes each frame. Places below 0 are the settling ones."""
    log = log or Log()
    context = context or log.context()
    dice = random.Random(seed)
    for pair in range(1, pairs + 1):
        context.frame(**{"wall_ns": frame_keys(False, 0)["wall_ns"]})
        for changed in dice.sample([False, True], 2):
            add_block(context, test, pair, changed, frame_keys, **facts)
    return log


def steady(before_ms, after_ms):
    return lambda changed, place: {"wall_ns": (after_ms if changed else before_ms) * MS}


@pytest.fixture
def report(gpuframe):
    return lambda log, *options: json.loads(
        gpuframe("report", "-", "--format", "json", *options, stdin=log.text().encode()).stdout)


@pytest.fixture
def gain(report):
    def only(log):
        row, = report(log)["gains"]
        return row

    return only


@pytest.mark.parametrize("after_ms, part, verdict", [
    (4, 0.6, "helped"), (10, 0, "unchanged"), (15, -0.5, "hurt")])
def test_the_gain_is_the_part_of_the_frame_saved(gain, after_ms, part, verdict):
    row = gain(tried(steady(10, after_ms)))
    assert (row["change"], row["ids"], row["verdict"]) == ("no-blend", [], verdict)
    assert (row["frame_ns"], row["changed_ns"]) == (10 * MS, after_ms * MS)
    assert (row["gain"], row["error"]) == pytest.approx((part, 0))


def test_frames_after_a_switch_do_not_count(gain):
    row = gain(tried(lambda changed, place: {
        "wall_ns": (200 if place < 0 else 10 - 5 * changed) * MS}))
    assert row["gain"] == pytest.approx(0.5)


def test_the_librarys_own_time_is_taken_off_unless_the_gpu_hid_it(gain):
    def frames(**block):
        return lambda changed, place: {"wall_ns": 10 * MS, "overhead_ns": 4 * MS * changed,
                                       "block": dict(block)}

    assert gain(tried(frames()))["gain"] == pytest.approx(0.4)
    assert gain(tried(frames(drain_ns=15 * MS)))["gain"] == 0


@pytest.mark.parametrize("cpu_ms, gpu_ms, changed_gpu_ms, part", [
    (10, 8, 1, 0), (4, 10, 5, 0.5), (6, 10, 1, 0.4)])
def test_the_slower_of_cpu_and_gpu_sets_the_pace(gain, cpu_ms, gpu_ms, changed_gpu_ms, part):
    def one_in_flight(changed, place):
        gpu = changed_gpu_ms if changed else gpu_ms
        wall = cpu_ms if place == 0 else max(cpu_ms, gpu)
        if place < TIMED - 1:
            return {"wall_ns": wall * MS}
        return {"wall_ns": (wall + gpu) * MS, "block": {"drain_ns": (wall + gpu - cpu_ms) * MS}}

    assert gain(tried(one_in_flight))["gain"] == pytest.approx(part)


def test_a_wild_block_does_not_move_the_gain(gain):
    times = iter(range(10 ** 6))
    row = gain(tried(lambda changed, place: {
        "wall_ns": (10 - 5 * changed) * MS * (30 if 40 < next(times) < 48 else 1)}))
    assert (row["gain"], row["verdict"]) == (pytest.approx(0.5), "helped")


def wandering(seed, part):
    """The cost doubles in the run, and wanders so slowly that a block's frames are much alike."""
    dice, state = random.Random(seed), {"frames": 0, "level": 0}

    def frames(changed, place):
        state["frames"] += 1
        state["level"] = 0.9 * state["level"] + dice.gauss(0, 0.04)
        return {"wall_ns": 10 * MS * (1 + state["frames"] / 380) * (1 + state["level"])
                * (1 - part * changed)}

    return frames


def test_drift_and_correlated_frames_make_no_false_gain(gain):
    verdicts = [gain(tried(wandering(seed, 0), 20, seed=seed))["verdict"] for seed in range(40)]
    assert verdicts.count("helped") <= 2


def test_the_interval_holds_the_truth(gain):
    rows = [gain(tried(wandering(seed, 0.3), 20, seed=seed)) for seed in range(40)]
    assert sum(row["low"] <= 0.3 <= row["high"] for row in rows) >= 36
    assert max(row["error"] for row in rows) < 0.07


@pytest.mark.parametrize("pause", ["idle_ns", "swap_ns", "asleep_ns"])
def test_a_capped_rate_gives_the_gain_in_busy_time(gain, pause):
    def frames(changed, place):
        spare = {pause: round(REFRESH_NS) - (10 - 6 * changed) * MS}
        return {"wall_ns": REFRESH_NS, **({} if pause == "asleep_ns" else spare),
                "block": {"drain_ns": 1, **(spare if pause == "asleep_ns" else {})}}

    row = gain(tried(frames))
    assert (row["capped"], row["frame_ns"], row["changed_ns"]) == (True, 10 * MS, 4 * MS)
    assert "capped" in row["caveats"]


def test_a_slow_swap_at_no_refresh_rate_is_work(gain):
    row = gain(tried(lambda changed, place: {
        "wall_ns": (27 - 5 * changed) * MS, "swap_ns": 9 * MS}))
    assert "capped" not in row and row["gain"] == pytest.approx(5 / 27)


def test_two_pairs_are_too_few(gain):
    row = gain(tried(steady(10, 4), pairs=2))
    assert row["verdict"] == "inconclusive" and "too soon" in row["caveats"]


def test_a_block_that_lost_a_frame_is_left_out(gain):
    log = tried(steady(10, 4))
    log.lines.remove(next(line for line in log.lines if "timed_frames" in line.get("block", {})))
    assert gain(log)["pairs"] == 9


def test_a_change_that_found_nothing_never_helped(gain):
    row = gain(tried(steady(10, 9), calls=0))
    assert row["verdict"] == "unchanged" and "nothing to change" in row["caveats"]


def test_a_refused_change_has_its_reason_and_no_gain(gain):
    row = gain(tried(steady(10, 10), calls=0, refused=1, refusal="it is a display list"))
    assert not {"gain", "frame_ns", "error"} & set(row)
    assert (row["verdict"], row["caveats"]) == ("inconclusive", "Refused: it is a display list.")


@pytest.mark.parametrize("flag, word", [("reads_back", "reads"), ("may_keep", "keep")])
def test_what_may_outlast_a_block_is_flagged(gain, flag, word):
    row = gain(tried(steady(10, 4), **{flag: True}))
    assert row[flag] and word in row["caveats"]


def test_a_report_is_of_the_unchanged_frames(report, gpuframe):
    log = tried(steady(10, 4))
    context, = report(log)["contexts"]
    assert context["frames"] == 10 * (1 + 3 + TIMED)
    assert (context["median_ns"], context["p99_ns"]) == pytest.approx((10 * MS, 10 * MS), 0.01)
    assert "60% (60% to 60%)" in gpuframe("report", "-", stdin=log.text().encode()).stdout


@pytest.mark.parametrize("draws, after_ms, cost_ms, is_told", [
    ("00000001", 7, 3, True), ("00000001", 10, 8, True), ("00000002", 7, 8, False)])
def test_a_gain_that_helped_becomes_its_findings_cost(report, draws, after_ms, cost_ms, is_told):
    log = Log()
    context = log.context()
    for _ in range(6):
        context.frame([draw(1, 10 * MS, **split({"texture": 0.8}))], "draw")
    tried(steady(10, after_ms), test=f"small-textures:{draws}", log=log, context=context, chosen=1)
    finding, = report(log)["findings"]
    assert (finding["what_if"], finding["basis"]) == ("small-textures", "measured")
    assert finding["cost_ns"] == pytest.approx(cost_ms * MS, 0.01)
    assert ("gain" in finding, "Tried with" in finding["evidence"]) == (is_told, is_told)


@pytest.mark.parametrize("gpu", GPUS)
@pytest.mark.parametrize("change, changed_ns", [
    ("skip-draw", 0), ("quarter-pixels", draw_ns(pixels=250 * 200, misses=True)),
    ("small-textures", draw_ns(pixels=500 * 400))])
def test_on_the_fake_gpu_the_gain_is_the_models(record, gpuframe, gpu, change, changed_ns):
    run = record(PLAYER, 200, f"0@{TEXTURED}", f"0@{texture(512)}", "viewport=500,400", "draw",
                 "call=glFinish", "swap", GPUFRAME_WHAT_IF=change, **GPUS[gpu])
    row, = json.loads(gpuframe("report", run.path, "--format", "json").stdout)["gains"]
    saved_ns = draw_ns(pixels=500 * 400, misses=True) - changed_ns
    assert row["frame_ns"] - row["changed_ns"] == pytest.approx(saved_ns, abs=SWAP_NS)


def test_a_frame_that_waits_for_the_cpu_gains_nothing_from_the_gpu(record, gpuframe):
    run = record(PLAYER, 200, f"0@{PLAIN}", "viewport=500,400", "spin=3", "draw", "call=glFlush",
                 GPUFRAME_WHAT_IF="skip-draw", **GPUS["immediate"])
    row, = json.loads(gpuframe("report", run.path, "--format", "json").stdout)["gains"]
    assert (row["verdict"], row["gain"]) == ("unchanged", pytest.approx(0, abs=0.01))
