"""A run is cut into scenes, and each counts by its frames, however often it was measured."""

import pytest
from synthetic import MS, Log, draw, op, report_fixture, shares_in, split, whole_pass  # noqa: F401


def timed(number, ms, **keys):
    return draw(number, ms * MS, method="query", **keys)


def play(context, frames, work, is_measured, **keys):
    keys = {"draws": len(work), "wall_ns": sum(line["gpu_ns"] for line in work), **keys}
    for number in range(frames):
        context.frame(*((work, "draw") if is_measured(number) else ()), **keys)


def ranges(context, key="scenes"):
    return [(each["first"], each["last"]) for each in context.get(key, [])]


def densely(number):
    return number % 4 == 3


def sparsely(number):
    return number % 90 == 4


@pytest.mark.parametrize("second, keys, last", [
    ([timed(3, 10)], {"draws": 50}, 100),
    ([timed(3, 10)], {"draws": 3}, 100),
    ([timed(3, 10)], {"draws": 2}, 102),
    ([timed(1, 1), timed(2, 9)], {}, 102)],
    ids=["many more draws", "one more", "as many", "the same, with other times"])
def test_each_scene_counts_by_its_frames(report, second, keys, last):
    log = Log()
    context = log.context()
    play(context, 100, [timed(1, 9), timed(2, 1)], densely)
    play(context, 900, second, sparsely, **keys)
    found = report(log)
    assert ranges(found["contexts"][0]) == [(1, last), (last + 1, 1000)]
    late = {int(line["id"], 16): line["gpu_ns"] / (10 * MS) for line in second}
    expected = {number: 0.1 * {1: 0.9, 2: 0.1}.get(number, 0) + 0.9 * late.get(number, 0)
                for number in {1, 2, *late}}
    assert shares_in(found) == pytest.approx(expected, abs=0.003)


def test_a_lasting_rise_in_time_is_a_scene_with_its_own_heaviest_draw(report):
    log = Log()
    context = log.context()
    play(context, 300, [timed(1, 8, **split({"texture": 0.1})), timed(2, 2)], densely)
    play(context, 100, [timed(1, 8), timed(2, 32, **split({"vertex": 0.7}))],
         lambda number: number > 20 and number % 10 == 0)
    [found] = report(log)["contexts"]
    first, second = found["scenes"]
    assert first["last"] == pytest.approx(300, abs=2)
    assert found["gpu_ns"] == pytest.approx(17.5 * MS, 0.01)
    assert (first["frame_ns"], second["frame_ns"]) == (10 * MS, 40 * MS)
    assert [(each["id"], each["share"], round(each["memory_stall"]["ratio"], 3))
            for each in (first["heaviest"], second["heaviest"])] == [
        ("00000001", 0.8, 0.1), ("00000002", 0.8, 0.7)]
    assert "40.0 ms      2 draws  80% in 00000002, stall 70%" in report.text(log)


def play_spell(context, frames, ms, ratio):
    """As the library does: it notices, has four trials among its looks, and then routine frames."""
    plain, tried = [timed(1, ms)], [timed(1, ms, **split({"texture": ratio or 0}))]
    unnoticed = 600 // ms
    play(context, unnoticed, plain, lambda number: False)
    for _ in range(4):
        play(context, 2, plain, lambda number: number == 0)
        play(context, 2, plain if ratio is None else tried, lambda number: number == 0)
    play(context, frames - unnoticed - 16, plain, lambda number: number % 20 == 0)


@pytest.mark.parametrize("spells, ratio", [
    ([(200, 4, 0.0), (2000, 16, 0.8)], 0.78), ([(2000, 4, 0.0), (100, 16, 0.8)], 0.13),
    ([(1000, 4, 0.1), (1000, 12, 0.7)], 0.55),
    ([(1000, 4, 0.0), (500, 16, 0.8), (1000, 4, 0.0)], 0.4),
    ([(1000, 4, 0.3), (1000, 16, None)], 0.3),
    ([(500, 4, 0.1), (1000, 40, None), (500, 12, 0.7)], 0.55)],
    ids=["after a menu", "briefly", "by halves", "there and back", "untried", "untried between"])
def test_a_stall_counts_by_the_time_that_it_lasted(report, spells, ratio):
    log = Log()
    context = log.context()
    for spell in spells:
        play_spell(context, *spell)
    found = report(log)
    assert found["rows"][0]["memory_stall"]["ratio"] == pytest.approx(ratio, abs=0.02)
    first = found["contexts"][0]["scenes"][0]
    assert first["heaviest"]["memory_stall"]["ratio"] == pytest.approx(spells[0][2])


def test_trials_made_before_a_change_is_sure_belong_to_it(report):
    log = Log()
    context = log.context()
    play_spell(context, 200, 4, 0.0)
    plain, tried = timed(1, 16), timed(1, 16, **split({"texture": 0.8}))
    for work in plain, tried, tried, plain, plain:
        play(context, 90, [work], lambda number: number == 0)
    assert report(log)["rows"][0]["memory_stall"]["ratio"] == pytest.approx(0.72, abs=0.01)


def test_two_slow_samples_do_not_give_a_stray_trial_weight(report):
    log = Log()
    context = log.context()
    play_spell(context, 200, 4, 0.1)
    for work in timed(1, 40), timed(1, 40), timed(1, 40, **split({"texture": 0.9})), timed(1, 4):
        play(context, 100, [work], lambda number: number == 0, wall_ns=4 * MS)
    assert report(log)["rows"][0]["memory_stall"]["ratio"] == pytest.approx(0.1)


@pytest.mark.parametrize("draws, ms", [
    ([80] * 50 + [900] * 2 + [80] * 48, [10]), ([*range(60, 120)] * 2, [10]), ([5, 80] * 60, [10]),
    ([80] * 300, [10, 30]), ([80] * 300, [10] * 95 + [200] * 5),
    ([80] * 3000, [0.1] * 1500 + [0.5] * 1500)],
    ids=["spike", "swell", "alternating draws", "alternating times", "stutters", "under 1 ms"])
def test_what_does_not_last_is_no_scene(report, draws, ms):
    log = Log()
    context = log.context()
    for number, count in enumerate(draws):
        context.frame(draws=count, wall_ns=ms[number % len(ms)] * MS)
    assert "scenes" not in report(log)["contexts"][0]


def test_one_slow_sample_is_no_scene(report):
    log = Log()
    context = log.context()
    for number in range(20):
        context.frame([timed(1, 90 if number in (9, 10) else 3), timed(2, 1)], "draw")
    assert "scenes" not in report(log)["contexts"][0]


def test_what_was_not_measured_is_named_and_has_no_weight(report):
    log = Log()
    context = log.context()
    play(context, 80, [timed(1, 10)], densely)
    play(context, 360, [timed(2, 10)], lambda number: False, draws=40)
    found = report(log)
    [context] = found["contexts"]
    assert ranges(context, "unmeasured") == ranges(context)[1:] == [(81, 440)]
    assert context["scenes"][1]["draw_frames"] == 0 and "gpu_ns" not in context["scenes"][1]
    assert (shares_in(found), context["gpu_ns"]) == ({1: 1}, 10 * MS)
    assert "No draw was measured in frames 81-440." in context["evidence"]


def test_a_loading_screen_counts_by_its_frames_and_stays_out_of_the_passes(report):
    log = Log()
    context = log.context()
    for frames, work, count, every in [(20, op(9, 30 * MS, method="query"), 1, 2),
                                       (180, timed(3, 4), 50, 20)]:
        whole = {**whole_pass(0, work["gpu_ns"]), "draws": count}
        for number in range(1, frames + 1):
            lines = ([work], "draw") if number % (2 * every) else ([whole], "pass")
            context.frame(*(() if number % every else lines), draws=count)
    found = report(log)
    assert shares_in(found) == pytest.approx({9: 3 / 6.6, 3: 3.6 / 6.6})
    assert found["contexts"][0]["opening_frames"] == 23
    assert report(log, "--by", "pass")["rows"][0]["gpu_ns"] == 4 * MS


@pytest.mark.parametrize("swaps, frames, start_up", [(25, 25, 300), (1, 300, None)])
def test_frames_before_the_first_swap_are_start_up(report, swaps, frames, start_up):
    log = Log()
    context = log.context()
    play(context, 300, [timed(1, 0.05)], densely, end="flush")
    play(context, swaps, [timed(2, 3)], densely)
    found = report(log)
    [context] = found["contexts"]
    assert (context["frames"], context.get("start_up_frames")) == (frames, start_up)
    assert shares_in(found) == {2 if start_up else 1: 1}
    assert shares_in(report(log, "--frames", "0-300")) == {1: 1}


def test_turns_alone_do_not_swell_the_whole_frame(report):
    log = Log()
    context = log.context()
    for number in range(40):
        alone = range(number % 8 * 10, number % 8 * 10 + 10) if number % 4 != 1 else []
        work = [draw(100, 4.1 * MS), *(draw(i + 1, 0.11 * MS) if i in alone else
                                       draw(i + 1, 0.01 * MS, shared=80) for i in range(80))]
        context.frame(work, "draw", gpu_ns=sum(line["gpu_ns"] for line in work))
    assert report(log)["contexts"][0]["gpu_ns"] == pytest.approx(4.9 * MS)
