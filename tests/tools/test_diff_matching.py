"""How `gpuframe diff` finds the same context and the same draw on both sides."""

import json

import pytest
from comparing import diff_fixture, figure, steady  # noqa: F401
from pytest import approx
from synthetic import MS, US, Log, draw, op, program, stall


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
    assert "shaders changed: program 00000002 to 00000007" in diff.text(*sides)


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


def test_a_draw_that_a_side_never_measured_alone_is_not_gained(diff):
    windowed = [draw(1, MS), draw(0, 2 * MS, count=5)]
    found = diff([steady(windowed)], [steady([draw(1, MS), shaded(2, 2, 2, vertices=6)])])
    assert pairs(found)[None, 2] == "inconclusive"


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
