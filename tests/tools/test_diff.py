"""Intervals, verdicts and the gate of `gpuframe diff`. Values of t are from a printed table."""

import gzip
import json
import math
import random
from statistics import mean, stdev, variance

import pytest
from comparing import MALI, diff_fixture, figure, steady  # noqa: F401
from pytest import approx
from synthetic import MS, US, Log, draw, op, split, stall

T_TWO_SIDED_95 = {4: 2.776445, 5: 2.570582, 6: 2.446912, 7: 2.364624}
NORMAL_95 = 1.96


def runs(*times_ms, **keys):
    return [steady([draw(1, ms * MS)], **keys) for ms in times_ms]


def interval(found):
    return [found["change_low"], found["change"], found["change_high"]]


def around(log_ratio, reach):
    return [math.expm1(log_ratio + side * reach) for side in (-1, 0, 1)]


def test_runs_that_took_turns_are_compared_in_pairs(diff):
    before, after = [10, 12, 14, 17, 20], [11.1, 13.1, 15.6, 18.5, 22.1]
    ratios = [math.log(b / a) for a, b in zip(before, after)]
    context, = diff(runs(*before), runs(*after))["contexts"]
    reach = T_TWO_SIDED_95[4] * stdev(ratios) / math.sqrt(5)
    assert interval(context) == approx(around(mean(ratios), reach), abs=1e-5)
    assert context["paired"] and context["verdict"] == "hurt"


def test_runs_that_did_not_take_turns_get_welchs_interval_and_a_note(diff):
    before, after = [10, 11, 9, 10.5, 9.5], [7, 8, 6.5, 7.5]
    logs = [[math.log(ms) for ms in side] for side in (before, after)]
    parts = [variance(side) / len(side) for side in logs]
    freedom = int(sum(parts) ** 2 / (parts[0] ** 2 / 4 + parts[1] ** 2 / 3))
    found = diff(runs(*before), runs(*after), take_turns=False)
    reach = T_TWO_SIDED_95[freedom] * math.sqrt(sum(parts))
    context, = found["contexts"]
    assert interval(context) == approx(around(mean(logs[1]) - mean(logs[0]), reach), abs=1e-5)
    assert context["verdict"] == "helped" and "paired" not in context
    assert any("take turns" in note for note in found["notes"])


@pytest.mark.parametrize("software, drift, verdict", [(None, 0.03, "hurt"),
                                                      (True, 0.08, "inconclusive")])
def test_one_run_a_side_is_not_trusted_for_its_many_frames(diff, software, drift, verdict):
    found = diff(runs(10, software=software, frames=200), runs(11.5, software=software, frames=200))
    context, = found["contexts"]
    reach = NORMAL_95 * drift * math.sqrt(2)
    assert interval(context) == approx(around(math.log(1.15), reach), abs=0.005)
    assert context["verdict"] == verdict
    assert any("One run" in note for note in found["notes"])


def test_an_interval_stops_at_all_of_the_time(diff):
    context, = diff(runs(2, 10, 30), runs(0, 0, 0))["contexts"]
    assert interval(context)[:2] == [-1, -1]


def test_frames_that_drift_together_widen_a_lone_runs_interval(diff):
    def width(times_ms):
        log = Log()
        context = log.context()
        for ms in times_ms:
            context.frame(gpu_ns=round(ms * MS))
        found, = diff([log], [log])["contexts"]
        return found["change_high"] - found["change_low"]

    rising = [7 + i / 120 for i in range(720)]
    assert width(rising) > 2 * width(random.Random(1).sample(rising, len(rising)))


@pytest.mark.parametrize("after, verdict", [
    ([10.1, 9.9, 10.2, 9.8, 10.0], "unchanged"),
    ([10.05] * 5, "unchanged"),
    ([6, 15, 9, 14, 8], "inconclusive"),
    ([9.7, 9.6, 9.7, 9.8, 9.7], "helped"),
])
def test_verdicts(diff, after, verdict):
    found = diff(runs(*[10] * 5), runs(*after))
    assert found["contexts"][0]["verdict"] == found["rows"][0]["verdict"] == verdict


@pytest.mark.parametrize("after, status", [
    ([15.1, 14.8, 15.0, 15.3, 14.9], 1),
    ([10.8] * 5, 0),
    ([11.0] * 5, 0),
    ([5] * 5, 0),
    ([10, 10, 30, 10, 10], 0),
])
def test_the_gate_fires_on_what_is_surely_over_its_limit(diff, after, status):
    found = diff(runs(*[10] * 5), runs(*after), "--fail-over", 10, status=status)
    assert found["gate"] == {"fail_over": 0.1, "compared": 1, "failed": status}


def test_a_gate_that_is_unsure_says_so(diff):
    text = diff.text(runs(*[10] * 5), runs(10, 10, 30, 10, 10), "--fail-over", 10)
    assert "seems worse" in text and "The gate passed" in text


def preempted(own_ms, *delays_ms):
    """A run for each delay, which all of its frames but one suffer."""
    logs = [Log() for _ in delays_ms]
    for log, delay_ms in zip(logs, delays_ms):
        context = log.context()
        for frame in range(9):
            context.frame(gpu_ns=(own_ms + delay_ms * (frame != 4)) * MS)
    return logs


def test_on_a_busy_machine_the_fastest_frames_decide(diff):
    before = preempted(10, 0, 30, 5, 40, 10)
    found = diff(before, preempted(15, 30, 0, 40, 5, 10), "--fail-over", 10, status=1)
    context, = found["contexts"]
    assert (context["metric"], context["change"]) == ("fastest_gpu_ns", approx(0.5))
    assert figure(found, "gpu_ns")["verdict"] == "inconclusive"
    assert any("fastest frame" in note for note in found["notes"])
    for after in preempted(10, 50, 30, 60, 10, 40), preempted(15, *[0] * 5):
        assert diff(before, after, "--fail-over", 10)["contexts"][0]["verdict"] == "inconclusive"


def test_the_fastest_frames_may_show_more_than_the_others(diff):
    after = [preempted(ms, 0)[0] for ms in (14, 16, 15, 17, 13)]
    found = diff(preempted(10, 0, 4, 5, 3, 1), after, "--fail-over", 10, status=1)
    usual = figure(found, "gpu_ns")
    assert usual["change_low"] < 0.1 and usual["change_high"] < found["contexts"][0]["change_high"]


def test_the_fastest_frames_do_not_hide_that_the_others_got_slower(diff):
    found = diff(preempted(10, *[0] * 5), preempted(11, 8, 14, 10, 18, 12), "--fail-over", 10,
                 status=1)
    assert found["contexts"][0]["metric"] == "gpu_ns"


def drifting_machine(seed, slowdown):
    """Each run's speed wanders by 5% from the last's, and its frames scatter by 10%."""
    chance, speed, sides = random.Random(seed), 1, ([], [])
    for turn in range(10):
        speed *= chance.lognormvariate(0, 0.05)
        log = Log()
        context = log.context()
        for _ in range(30):
            time_ns = 10 * MS * speed * chance.lognormvariate(0, 0.1) * slowdown ** (turn % 2)
            context.frame(gpu_ns=round(time_ns))
        sides[turn % 2].append(log)
    return sides


@pytest.mark.parametrize("slowdown, status", [(1, 0), (1.5, 1)])
def test_twenty_trials_on_a_drifting_machine(diff, slowdown, status):
    for seed in range(20):
        diff(*drifting_machine(seed, slowdown), "--fail-over", 10, status=status)


def test_one_slow_context_among_many_fails_the_gate_and_is_listed_first(diff):
    def benchmark(third_ms):
        log = Log()
        for scene in range(1, 7):
            steady([draw(scene, (third_ms if scene == 3 else 10) * MS, vertices=scene)], log=log)
        return log

    sides = [benchmark(10)] * 3, [benchmark(15)] * 3
    found = diff(*sides, "--fail-over", 10, status=1)
    assert [(each["context"], each.get("fails_gate")) for each in found["contexts"]] == [
        (3, True), (1, None), (2, None), (4, None), (5, None), (6, None)]
    text = diff.text(*sides, "--fail-over", 10, status=1)
    assert "gpu is over 10% worse in context 3." in text
    assert text.count("\nContext ") == 3 and "\n  6 " in text


def test_p99_gates_on_hitches_that_leave_the_median_alone(diff):
    def hitching(hitch_ms):
        log = Log()
        context = log.context()
        for frame in range(100):
            context.frame(wall_ns=(hitch_ms if frame % 25 == 0 else 10) * MS)
        return [log] * 3

    sides = hitching(12), hitching(36)
    diff(*sides, "--metric", "median", "--fail-over", 10)
    found = diff(*sides, "--metric", "p99", "--fail-over", 10, status=1)
    assert found["contexts"][0]["change"] == approx(2, rel=0.03)


@pytest.mark.parametrize("before, after, status", [(1000, 1050, 0), (1000, 1101, 1), (0, 5, 1),
                                                   (0, 0, 0)])
def test_a_counter_can_gate(diff, before, after, status):
    sides = [runs(10, counters={"fragments": count}) for count in (before, after)]
    found = diff(*sides, "--metric", "fragments", "--fail-over", 10, status=status)
    assert found["contexts"][0]["delta"] == approx(after - before)


PIPELINE = {"fragments": {"unit": "count", "backend": "pipeline", "scope": "gpu"}}


def counting(log, *frames):
    """Adds a context as the library logs it: only draw frames count, if all their calls did."""
    context = log.context(counters=PIPELINE)
    for work in frames:
        work = [{**line, "method": "query"} for line in work]
        gpu_ns = sum(line["gpu_ns"] for line in work)
        counts = [(line.get("counters") or {}).get("fragments") for line in work]
        context.frame(work, "draw", gpu_ns=gpu_ns,
                      counters=None if None in counts else {"fragments": sum(counts)})
        context.frame([], "pass", gpu_ns=gpu_ns)
        context.frame()
    return log


def counted(number, fragments):
    return draw(number, 5 * MS, counters=fragments and {"fragments": fragments})


@pytest.mark.parametrize("frames, value, is_lower_bound", [
    (lambda n: [[counted(1, n), counted(2, 100)]] * 4, 1100, None),
    (lambda n: [[counted(1, n), counted(2, 100)], [counted(1, n)]] * 2, 1050, None),
    (lambda n: [[counted(1, n), counted(2, None)], [counted(1, None), counted(2, 100)]] * 2,
     1100, None),
    (lambda n: [[counted(1, n), op(9, MS)]] * 4, 1000, None),
    (lambda n: [[counted(1, n), draw(0, 100 * US, count=7)]] * 4, 1000, True),
], ids=["all", "one comes and goes", "in turns", "not a clear", "not some tiny draws"])
def test_a_frames_fragments_are_those_of_its_draws(diff, frames, value, is_lower_bound):
    sides = [[counting(Log(), *frames(count))] for count in (1000, 1500)]
    found = diff(*sides, "--metric", "fragments", "--fail-over", 10, status=1)
    fragments = figure(found, "fragments")
    assert (fragments["before"], fragments["after"]) == approx((value, value + 500))
    assert fragments.get("before_is_lower_bound") == is_lower_bound
    assert any("≥ means" in note for note in found["notes"]) == bool(is_lower_bound)


def test_fragments_are_not_guessed_where_much_was_not_counted(gpuframe, tmp_path):
    crowd = [[counted(1, 1000), draw(0, MS, count=7)]] * 4
    counting(counting(Log(), *crowd), *[[counted(2, 9)]] * 4).write(tmp_path / "log.jsonl")
    command = "diff", "log.jsonl", "log.jsonl", "--metric", "fragments", "--fail-over", 10
    assert "timed one by one" in gpuframe(*command, "--context", 1, status=2).stderr
    assert "too few samples to judge context 1." in " ".join(gpuframe(*command).stderr.split())


def texturing(megabytes, million_cycles):
    return runs(10, gpu=MALI, counters={"BEATS_RD_TEX_EXT": megabytes * 1_000_000 // 16,
                                        "TEX_FILT_NUM_OPERATIONS": million_cycles * 1_000_000})


def test_totals_lead_and_a_ratio_that_disagrees_gets_a_note(diff):
    sides = texturing(111, 365), texturing(102, 272)
    found = diff(*sides)
    total = figure(found, "texture_memory_bytes")
    ratio = figure(found, "texture_memory_bytes_per_cycle")
    assert (total["before"], total["after"]) == approx((111e6, 102e6))
    assert total["verdict"] == figure(found, "texture_cycles")["verdict"] == "helped"
    assert (ratio["before"], ratio["after"]) == approx((111 / 365, 102 / 272))
    assert ratio["verdict"] == "rose"
    assert "improvement" in ratio["note"] and "from 365 M to 272 M" in ratio["note"]

    text = diff.text(*sides)
    assert text.index("texture_cycles") < text.index("Ratios") < text.index("Note: ")
    assert "regression" in figure(diff(*reversed(sides)), ratio["name"])["note"]
    assert "note" not in figure(diff(sides[0], texturing(50, 365)), ratio["name"])


def test_a_faster_shader_that_stalls_for_a_larger_part_is_an_improvement(diff):
    sides = [[steady([draw(1, ms * MS, memory_stall=stall(ratio, source="panfrost"))])] * 2
             for ms, ratio in ((10, 0.5), (5, 0.8))]
    found = diff(*sides)
    stalled = figure(found, "texture_stall_ns")
    assert (stalled["before"], stalled["after"]) == approx((5 * MS, 4 * MS))
    assert "improvement" in figure(found, "texture_stall")["note"]


def test_a_stall_that_is_all_but_gone_has_helped(diff):
    def run(ratios):
        log = Log()
        context = log.context()
        for ratio in ratios:
            context.frame([draw(1, 10 * MS, method="query", **split({"texture": ratio}))], "draw",
                          gpu_ns=10 * MS)
        return [log]

    found = diff(run([0.79, 0.81] * 4), run([-0.04, 0.05] * 4))
    assert figure(found, "texture_stall_ns")["verdict"] == "helped"


def test_another_board_is_pointed_out(diff):
    def board(name, mhz, **keys):
        log = Log(system={"board": name, "kernel": "6.1"}, settings={"GPUFRAME_OUTPUT": name})
        return [steady([draw(1, MS)], log=log, gpu_hz=mhz * 1_000_000, **keys)]

    sides = board("one", 800), board("two", 400, renderer="Mali-G57", gl_version="Mesa 25")
    assert {each["name"]: (each["before"], each["after"])
            for each in diff(*sides)["differences"]} == {
        "clock": ("800 MHz", "400 MHz"), "board": ("one", "two"),
        "renderer": ("Test GPU", "Mali-G57"), "gl_version": ("OpenGL ES 3.2", "Mesa 25")}
    assert "clock: 800 MHz -> 400 MHz" in diff.text(*sides)
    assert diff(sides[0], board("one", 801))["differences"] == []


def test_what_a_report_would_warn_of_is_told_with_its_side(diff):
    lossy = steady([draw(1, MS)], dropped=1)
    assert any(note.startswith("After: Records dropped")
               for note in diff(runs(1), [lossy])["notes"])


def test_frames_can_be_left_out(diff):
    def warming_up(first_ms):
        log = Log()
        context = log.context()
        for frame in range(40):
            context.frame(gpu_ns=(first_ms if frame < 20 else 10) * MS)
        return [log]

    assert diff(warming_up(10), warming_up(30))["contexts"][0]["change"] > 0.5
    assert diff(warming_up(10), warming_up(30), "--frames", "21-")["contexts"][0]["change"] == 0


def test_text_fits_and_keeps_labels_as_text(diff):
    sides = [[steady([draw(1, us * US, label="\x1b[2J長" * 40)], renderer=f"\x1b]0;{us}")]
             for us in (1, 5000)]
    text = diff.text(*sides)
    assert "\x1b" not in text and "?[2J長" in text and "\n      id 00000001, 3 verts\n" in text
    assert max(len(line) + line.count("長") for line in text.splitlines()) <= 100


def test_a_side_may_be_gzip_joined_runs_or_standard_input(gpuframe, tmp_path):
    (tmp_path / "before").mkdir()
    first, second, old = (log.text().encode() for log in runs(10, 10, 99))
    (tmp_path / "before" / "1.jsonl").write_bytes(first)
    (tmp_path / "before" / "2.jsonl.gz").write_bytes(gzip.compress(second))
    (tmp_path / "before" / "1.jsonl.old").write_bytes(old)
    joined = "".join(log.text() for log in runs(5, 5, 5)).encode()
    gpuframe("diff", "before", "-", "--format", "json", "-o", "out.json", stdin=joined)
    context, = json.loads((tmp_path / "out.json").read_text())["contexts"]
    assert (context["before"]["runs"], context["after"]["runs"]) == (2, 3)
    assert context["change"] == approx(-0.5)


@pytest.mark.parametrize("arguments, cause", [
    (["log.jsonl"], "needs BEFORE and AFTER"),
    (["-", "-"], "only one side"),
    (["log.jsonl", "--context", "1"], "two different contexts"),
    (["log.jsonl", "--context", "1,1"], "two different contexts"),
    (["--context", "1,2"], "needs BEFORE and AFTER"),
    (["-", "--context", "1,2"], "has to be a file"),
    (["log.jsonl", "--context", "1,7"], "no whole frame to compare in context 7"),
    *[(["log.jsonl", "--context", text], f"as in 2,5, not '{text}'")
      for text in ("1,", ",1", "1,2,3", "0,1", "1,-2", "1-2", "a,b", "", "1,4294967298")],
    (["log.jsonl", "missing"], "missing: No such file"),
    (["log.jsonl", "empty"], "holds no log"),
    (["log.jsonl", "notes.txt"], "notes.txt"),
    (["log.jsonl", "frameless.jsonl"], "no whole frame"),
    (["log.jsonl", "log.jsonl", "--context", "7"], "no whole frame"),
    (["log.jsonl", "log.jsonl", "--metric", "speed"], "They hold: gpu_ns, median_ns"),
    (["log.jsonl", "log.jsonl", "--fail-over", "-5"], "--fail-over takes a number"),
    (["log.jsonl", "untimed.jsonl", "--fail-over", "10"], "nothing to compare"),
    (["untimed.jsonl", "log.jsonl", "-o", "log.jsonl"], "would overwrite"),
])
def test_bad_input_is_refused_with_the_cause(gpuframe, tmp_path, arguments, cause):
    log, = runs(10)
    log.write(tmp_path / "log.jsonl")
    Log().write(tmp_path / "frameless.jsonl")
    untimed = Log()
    untimed.context().frame()
    untimed.write(tmp_path / "untimed.jsonl")
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.txt").write_text("no log\n")
    assert cause in gpuframe("diff", *arguments, status=2).stderr
    assert (tmp_path / "log.jsonl").read_text() == log.text()
