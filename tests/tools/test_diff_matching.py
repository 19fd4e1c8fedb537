"""How `gpuframe diff` finds the same context and the same draw on both sides."""

import json

import pytest
from comparing import diff_fixture, figure, steady  # noqa: F401
from pytest import approx
from synthetic import MS, US, Log, draw, op, program, stall, whole_pass


def pairs(found):
    """{(id before, id after): verdict}, with None for a side that lacks the draw."""
    def number(row, side):
        return int(row[side]["id"], 16) if side in row else None

    return {(number(row, "before"), number(row, "after")): row["verdict"] for row in found["rows"]}


def shaded(number, ms, shader, **keys):
    return draw(number, ms * MS, program=program(shader << 32), **keys)


def test_rows_are_ranked_by_how_much_time_changed(diff):
    before = [op(9, MS), draw(1, 8 * MS), draw(2, MS, vertices=6), draw(3, 2 * MS, vertices=9),
              shaded(4, 3, 4, vertices=12)]
    after = [op(9, MS), shaded(5, 2, 5, vertices=15), draw(1, 4 * MS), draw(2, 2 * MS, vertices=6),
             draw(3, 2 * MS, vertices=9)]
    found = diff([steady(before)], [steady(after)])
    assert list(pairs(found).items()) == [
        ((1, 1), "helped"), ((4, None), "lost"), ((None, 5), "gained"), ((2, 2), "hurt"),
        ((9, 9), "unchanged"), ((3, 3), "unchanged")]
    assert [row["delta"] for row in found["rows"]] == approx(
        [ms * MS for ms in (-4, -3, 2, 1, 0, 0)])
    top = found["rows"][0]
    assert (top["id"], top["index"], top["before"]["index"]) == ("00000001", 1, 0)
    assert (top["before"]["share"], top["share"]) == approx((8 / 15, 4 / 11))
    assert len(diff([steady(before)], [steady(after)], "--top", 2)["rows"]) == 2


def test_an_edited_shader_is_the_same_draw(diff):
    sides = [[steady([shaded(1, 1, 1), shaded(number, ms, shader), shaded(3, 1, 3)])]
             for number, ms, shader in ((2, 4, 2), (7, 2, 7))]
    assert pairs(diff(*sides)) == {(2, 7): "helped", (1, 1): "unchanged", (3, 3): "unchanged"}
    assert "id 00000007, 3 verts; shaders changed\n" in diff.text(*sides)


def test_labels_tell_edited_draws_apart_when_their_order_changes(diff):
    before = [shaded(1, 1, 1, label="sky"), shaded(2, 4, 2, label="sea")]
    after = [shaded(3, 4, 3, label="sea"), shaded(4, 2, 4, label="sky")]
    assert pairs(diff([steady(before)], [steady(after)])) == {(1, 4): "hurt", (2, 3): "unchanged"}


def test_editing_one_of_several_alike_draws_renumbers_the_rest(diff):
    before = [shaded(1, 1, 1), shaded(2, 2, 1), shaded(3, 3, 1)]
    after = [shaded(9, 5, 2), shaded(1, 2, 1), shaded(2, 3, 1)]
    assert pairs(diff([steady(before)], [steady(after)])) == {
        (1, 9): "hurt", (2, 1): "unchanged", (3, 2): "unchanged"}


def test_a_new_mesh_is_the_same_draw(diff):
    sides = [[steady([shaded(1, 1, 1), shaded(number, ms, 2, vertices=vertices)])]
             for number, ms, vertices in ((2, 6, 9000), (5, 2, 3000))]
    top = diff(*sides)["rows"][0]
    assert (top["verdict"], top["edits"]) == ("helped", "9000 to 3000 vertices")


def passes(*contents):
    """A side whose frames have a pass for each (framebuffer, its draws)."""
    log = Log()
    context = log.context()
    work = [{**line, "pass": number, "method": "query"}
            for number, (_, lines) in enumerate(contents) for line in lines]
    gpu_ns = sum(line["gpu_ns"] for line in work)
    for number, (framebuffer, _) in enumerate(contents):
        work.append(whole_pass(number, MS,
                               target={"framebuffer": framebuffer, "width": 64, "height": 48}))
    for _ in range(6):
        context.frame(work, "draw", gpu_ns=gpu_ns)
    return [log]


def test_a_draw_with_another_target_is_the_same_draw(diff):
    sides = (passes((1, [op(8, MS), shaded(1, 20, 1)]), (2, [shaded(2, 3, 2)]),
                    (0, [op(9, MS), shaded(3, 5, 3)])),
             passes((0, [op(9, MS), shaded(4, 20, 1)])))
    found = diff(*sides)
    assert list(pairs(found).items()) == [
        ((3, None), "lost"), ((2, None), "lost"), ((8, None), "lost"), ((9, 9), "unchanged"),
        ((1, 4), "unchanged")]
    edit = "target changed from an off-screen 64x48 buffer to the 64x48 window"
    assert [row.get("edits") for row in found["rows"]] == [None] * 4 + [edit]
    assert edit in diff.text(*sides)


def test_another_target_for_one_of_several_alike_draws_renumbers_the_rest(diff):
    before = passes((1, [shaded(1, 1, 1), shaded(2, 4, 1), shaded(5, 2, 2)]))
    after = passes((0, [shaded(9, 1, 1)]), (1, [shaded(1, 4, 1)]))
    assert pairs(diff(before, after)) == {
        (1, 9): "unchanged", (2, 1): "unchanged", (5, None): "lost"}


def test_an_edit_is_shown_past_the_top_and_the_rest_is_summed(diff):
    blurs = [shaded(number, 1, number) for number in range(10, 22)]
    sides = passes((1, [shaded(1, 20, 1)]), (0, blurs)), passes((0, [shaded(2, 20, 1)]))
    text = diff.text(*sides)
    assert "target changed" in text and "and 2 more that changed, explaining 17%." in text
    assert "target changed" not in diff.text(*sides, "--top", 3)


def test_sure_changes_explain_the_frames_and_lead_the_noise_of_a_heavy_draw(diff):
    def side(heavy_ms, *others):
        return [steady([shaded(1, heavy_ms, 1), *others])]

    sides = (side(100, shaded(2, 6, 2, vertices=6), shaded(3, 0.2, 3, vertices=9),
                  shaded(4, 1, 4, vertices=12)),
             side(93, shaded(4, 4.2, 4, vertices=12)))
    found = diff(*sides)
    assert [(row["id"][-1], row["verdict"], row.get("explains")) for row in found["rows"]] == [
        ("2", "lost", approx(0.6)), ("4", "hurt", approx(-0.32)), ("1", "inconclusive", None),
        ("3", "lost", approx(0.02))]
    context, = found["contexts"]
    assert (context["unexplained_ns"], context["unexplained"]) == (-7 * MS, approx(0.7))
    text = diff.text(*sides)
    assert " explains\n" in text and " 60%\n" in text and " -32%\n" in text
    assert "-10.0 ms. Draws that surely changed explain -3.00 ms; unexplained: -7.00 ms (70%)." in (
        " ".join(text.split()))


def test_a_frame_that_did_not_change_has_no_parts(diff):
    sides = [[steady([shaded(1, a, 1), shaded(2, b, 2)])] for a, b in ((2, 8), (8, 2.01))]
    found = diff(*sides)
    assert [(row["verdict"], "explains" in row) for row in found["rows"]] == [
        ("hurt", False), ("helped", False)]
    assert "unexplained" not in found["contexts"][0] and "explain" not in diff.text(*sides)


def test_a_change_among_draws_timed_in_groups_is_unexplained(diff):
    sides = [[steady([draw(1, MS), draw(0, ms * MS, count=5)])] for ms in (2, 6)]
    context, = diff(*sides)["contexts"]
    assert context["unexplained"] == approx(1)
    assert [context[side]["grouped_ns"] for side in ("before", "after")] == [2 * MS, 6 * MS]
    assert "only in groups took 2.00 ms before and 6.00 ms" in " ".join(diff.text(*sides).split())


def test_draws_too_cheap_to_time_are_listed_only_if_new_and_say_so(diff):
    def side(count, us):
        return [steady([draw(number, us * US, vertices=number, shared=count)
                        for number in range(1, count + 1)])]

    text = diff.text(side(3, 100), side(4, 120))
    assert "1 gained, 3 inconclusive" in text and text.count("  id ") == 1
    assert "id 00000004, 4 verts; too cheap to time, so this is the mean of such draws" in text


def test_a_draw_that_a_side_never_measured_alone_is_not_gained(diff):
    windowed = [draw(1, MS), draw(0, 2 * MS, count=5)]
    found = diff([steady(windowed)], [steady([draw(1, MS), shaded(2, 2, 2, vertices=6)])])
    assert list(pairs(found).items()) == [((None, 2), "inconclusive"), ((1, 1), "unchanged")]


def test_a_crowd_that_changes_by_chance_gets_no_verdicts(diff):
    def crowd(run):
        return steady([draw(number, (100 + hash((number, run, 7)) % 21) * US, vertices=number)
                       for number in range(1, 201)], frames=2)

    found = diff([crowd(run) for run in range(5)], [crowd(run) for run in range(5, 10)])
    assert sum(row["p"] < 0.05 for row in found["rows"]) >= 3
    assert set(pairs(found).values()) == {"unchanged"}


def benchmark(*scenes):
    log = Log()
    for scene, shader, ms in scenes:
        steady([shaded(shader, ms, shader, vertices=3 * scene)], log=log)
    return [log]


def test_contexts_are_known_by_what_they_draw(diff):
    before = benchmark((1, 1, 1), (2, 2, 2), (3, 3, 3))
    after = benchmark((4, 4, 4), (1, 1, 1), (2, 8, 6))
    found = diff(before, after, "--fail-over", 10, status=1)
    assert {(each.get("before", {}).get("context"), each.get("after", {}).get("context")):
            each["verdict"] for each in found["contexts"]} == {
        (2, 3): "hurt", (1, 2): "unchanged", (None, 1): "gained", (3, None): "lost"}
    assert "Context 3 (was 2): hurt, gpu +200%" in diff.text(before, after)


def test_contexts_that_draw_the_same_are_matched_in_order(diff):
    found = diff(benchmark((1, 1, 1), (1, 1, 5)), benchmark((1, 1, 1), (1, 1, 5)))
    assert [each["change"] for each in found["contexts"]] == [0, 0]


def test_two_contexts_of_one_log_are_compared_however_unlike(gpuframe, tmp_path):
    benchmark((1, 1, 2), (2, 2, 9), (3, 3, 3))[0].write(tmp_path / "log.jsonl", ended=False)
    options = "log.jsonl", "--context", "1,3", "--fail-over", 100
    context, = json.loads(gpuframe("diff", *options, "--format", "json").stdout)["contexts"]
    assert (context["before"]["context"], context["after"]["context"]) == (1, 3)
    assert (context["verdict"], context["change"]) == ("hurt", approx(0.5))
    assert "After:  context 3 of log.jsonl" in gpuframe("diff", *options).stdout


def test_two_contexts_of_several_runs_are_paired(gpuframe, tmp_path):
    (tmp_path / "runs").mkdir()
    for run, ms in enumerate((2, 5, 9)):
        log, = benchmark((1, 1, ms), (2, 2, 1.05 * ms))
        log.lines[0]["origin"]["s"] += run
        log.write(tmp_path / "runs" / f"{run}.jsonl")
    done = gpuframe("diff", "runs", "--context", "1,2", "--format", "json")
    context, = json.loads(done.stdout)["contexts"]
    assert (context["paired"], context["verdict"]) == (True, "hurt")


@pytest.mark.parametrize("contexts, change", [("2", 1), ("2,1", -0.5), ("1,2", 3)])
def test_each_of_two_sides_can_have_its_own_context(diff, contexts, change):
    sides = benchmark((1, 1, 1), (2, 2, 2)), benchmark((1, 1, 1), (2, 2, 4))
    context, = diff(*sides, "--context", contexts)["contexts"]
    assert context["change"] == approx(change)


def test_a_gate_between_unrelated_programs_has_nothing_to_compare(diff):
    diff(benchmark((1, 1, 1), (2, 2, 1)), benchmark((3, 3, 1), (4, 4, 1)), "--fail-over", 10,
         status=2)


SHADER = """program=void main() {
    vec4 sum = uv.xyxy;
    for (int i = 0; i < %d; i++)
        sum = sin(sum * 1.7 + sum.yzwx);
    color = sum;
}"""


@pytest.fixture(name="play")
def play_fixture(record):
    def play(*steps):
        return record("measuring/player", 8, *steps, "swap", GPUFRAME_DETAIL="all",
                      GPUFRAME_BACKENDS="-experiment").path

    return play


def test_real_runs_with_an_edited_shader(play, gpuframe):
    logs = [play(SHADER % 1, "draw", SHADER % turns, "draw", SHADER % 3, "draw")
            for turns in (2, 15000)]
    found = json.loads(gpuframe("diff", *logs, "--format", "json").stdout)
    assert sorted((row["before"]["index"], row["after"]["index"]) for row in found["rows"]) == [
        (0, 0), (1, 1), (2, 2)]
    edited, = (row for row in found["rows"] if "edits" in row)
    assert edited is found["rows"][0] and edited["index"] == 1 and edited["delta"] > 0
    assert edited["before"]["id"] != edited["after"]["id"]
    assert figure(found, "fragments")["change"] == 0 and found["differences"] == []


def test_real_runs_with_one_more_draw_fail_a_gate_on_fragments(play, gpuframe):
    logs = [play(SHADER % 1, *["draw"] * draws) for draws in (2, 3)]
    done = gpuframe("diff", *logs, "--format", "json", "--metric", "fragments", "--fail-over", 40,
                    status=1)
    found = json.loads(done.stdout)
    assert found["contexts"][0]["change"] == approx(0.5)
    assert [row["index"] for row in found["rows"] if row["verdict"] == "gained"] == [2]
    assert "The gate failed" in done.stderr


@pytest.mark.parametrize("metric", ["gpu", "median", "p95", "p99", "cpu", "fragments", "vertices",
                                    "primitives"])
def test_each_metric_judges_a_real_run_with_the_default_detail(record, gpuframe, metric):
    log = record("measuring/player", 30, SHADER % 1, "draw", "draw", "call=glFinish", "swap",
                 GPUFRAME_BUDGET="100", GPUFRAME_BACKENDS="-experiment").path
    done = gpuframe("diff", log, log, "--format", "json", "--metric", metric, "--fail-over", 10)
    context, = json.loads(done.stdout)["contexts"]
    assert (context["metric"].removesuffix("_ns"), context["change"]) == (metric, 0)


def test_programs_without_draw_lines_are_not_taken_for_repeats(diff):
    def side():
        logs = [Log(command=[name]) for name in ("one", "two")]
        for ms, log in enumerate(logs, 1):
            context = log.context()
            for _ in range(5):
                context.frame(gpu_ns=ms * MS)
        return logs

    assert [each["change"] for each in diff(side(), side())["contexts"]] == [0, 0]


def test_a_draw_with_no_stall_figure_does_not_dilute_the_others(diff):
    def side(other):
        return [steady([draw(1, 9 * MS, memory_stall=stall(0.5)), draw(2, MS, memory_stall=other)])]

    assert figure(diff(side(None), side(stall(0.5))), "texture_stall")["change"] == approx(0)
