"""Which findings `gpuframe diff` says went away, and which are new."""

import json

import pytest
from comparing import MALI, diff_fixture, steady  # noqa: F401
from pytest import approx
from synthetic import MS, Log, draw, stall, whole_pass

BUSY = {"GPU_ACTIVE": 1000, "EXEC_CORE_ACTIVE": 900, "L2_EXT_READ_BEATS": 1 << 26,
        "L2_EXT_WRITE_BEATS": 0}
IDLE = {**BUSY, "EXEC_CORE_ACTIVE": 200}


def board(*scenes):
    log = Log()
    for counts in scenes:
        declared = {name: {"unit": "events", "backend": "panfrost", "scope": "gpu"}
                    for name in counts}
        measures = {"gpu_ns": 1000 * MS, "counters": counts}
        log.context(gpu=MALI, counters=declared).frame([whole_pass(0, **measures)], "pass",
                                                       **measures)
    return log


def verdicts(found):
    return {each["kind"]: each["verdict"] for each in found["findings"]}


@pytest.mark.parametrize("before, after, verdict, word", [
    ([IDLE], [BUSY], "lost", "gone"),
    ([BUSY], [IDLE], "gained", "new"),
    ([IDLE], [IDLE], "unchanged", "remains"),
    ([IDLE, IDLE, BUSY], [BUSY] * 3, "lost", "gone"),
    ([BUSY] * 3, [BUSY, IDLE, BUSY], "inconclusive", "maybe new"),
    ([IDLE], [{}], "inconclusive", "maybe gone"),
])
def test_a_finding_comes_and_goes(diff, before, after, verdict, word):
    sides = [[board(counts) for counts in side] for side in (before, after)]
    finding, = diff(*sides)["findings"]
    assert (finding["context"], finding["kind"], finding["verdict"]) == (1, "idle-cores", verdict)
    assert [finding.get(side, {}).get("runs", 0) for side in ("before", "after")] == [
        before.count(IDLE), after.count(IDLE)]
    assert f"\n    {word:11}idle-cores. " in diff.text(*sides)


def test_rules_get_the_boards_bandwidth(diff):
    sides = [board(BUSY)], [board({**BUSY, "L2_EXT_READ_BEATS": 1 << 20})]
    assert verdicts(diff(*sides)) == {}
    assert verdicts(diff(*sides, "--bandwidth", 1.25)) == {"bandwidth": "lost"}


def test_a_context_that_gets_no_detail_still_names_what_is_new(diff):
    text = diff.text([board(*[BUSY] * 5)], [board(*[BUSY] * 4, IDLE)])
    assert "\nProblems in context 5: idle-cores is new\n" in text


@pytest.fixture(name="labelled")
def labelled_fixture(bare, tmp_path):
    """labelled(format, before, after) compares two lists of draws, with diff_findings.c."""
    return lambda form, *sides: bare("tools/diff_findings", form, *(
        steady(work).write(tmp_path / f"{side}.jsonl") for side, work in enumerate(sides))).stdout


def test_findings_are_matched_by_kind_and_their_costs_summed(labelled):
    before = [draw(1, 3 * MS, label="heavy"), draw(2, 5 * MS, label="heavy", vertices=6),
              draw(3, 7 * MS, label="wasteful")]
    after = [draw(4, 2 * MS, label="heavy", vertices=9)]
    gone, cheaper = json.loads(labelled("json", before, after))["findings"]
    assert (gone["kind"], gone["verdict"], gone["delta"]) == ("wasteful", "lost", -7 * MS)
    assert gone["before"] == {"runs": 1, "cost_ns": 7 * MS, "basis": "estimated",
                              "evidence": "It has 3 vertices.", "fix": "Draw less."}
    assert "after" not in gone
    assert (cheaper["verdict"], cheaper["change"]) == ("helped", approx(-0.75))
    assert [(cheaper[side]["cost_ns"], cheaper[side]["basis"], cheaper[side]["evidence"])
            for side in ("before", "after")] == [
        (8 * MS, "measured", "It has 6 vertices."), (2 * MS, "measured", "It has 9 vertices.")]
    assert ("    gone       wasteful, about 7.00 ms a frame before. Before: It has 3 vertices.\n"
            "    cheaper    heavy, 8.00 ms a frame before, 2.00 ms a frame after. It has 9 "
            ) in labelled("text", before, after)


@pytest.mark.parametrize("after, verdict", [
    ([draw(1, MS, memory_stall=stall(0))], "lost"),
    ([draw(1, MS)], "inconclusive"),
], ids=["tested", "not tested"])
def test_a_finding_has_not_gone_where_nobody_looked(labelled, after, verdict):
    before = [draw(1, 3 * MS, label="heavy", memory_stall=stall(0.5))]
    assert verdicts(json.loads(labelled("json", before, after))) == {"heavy": verdict}
