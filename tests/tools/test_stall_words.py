"""Stalls of several kinds: their parts, their gaps, and the words for them."""

import csv
import json

import pytest
from comparing import diff_fixture, figure, steady  # noqa: F401
from pytest import approx
from synthetic import MS, Log, draw, program, report_fixture, split, stall, whole_pass  # noqa: F401

MIB = 1 << 20
SKIPPED = {"memory_stall": {"skipped": "it is a display list"}}
DISPATCH = {"call": "glDispatchCompute", "geometry": None}
INPUTS = {
    "textures": [{"target": "2d", "width": 512, "height": 512, "bytes": MIB},
                 {"target": "buffer", "bytes": 8 * MIB}],
    "buffers": [{"use": "index", "bytes": MIB}, {"use": "vertex", "bytes": 256 * MIB, "stride": 64},
                {"use": "uniform", "bytes": 256}],
}
MESH = split({"vertex": 0.78}, geometry=0.95, geometry_cached=0.17, **INPUTS)


def one_draw(*lines):
    log = Log()
    context = log.context()
    target = {"framebuffer": 1, "width": 2048, "height": 2048, "format": "RGBA32F"}
    for keys in lines:
        context.frame([draw(1, 10 * MS, **keys), whole_pass(0, 10 * MS, target=target)], "draw")
    return log


@pytest.mark.parametrize("lines, bound, words", [
    ([MESH] * 2, "memory", "78% waits for vertices: 256 MiB buffer, stride 64"),
    ([split({"buffer": 0.8}, **INPUTS)] * 2, "memory", "80% waits for an 8.00 MiB buffer texture"),
    ([split({"buffer": 0.8}, buffers=[{"use": "storage", "bytes": 128 * MIB}], **DISPATCH)] * 2,
     "memory", "80% waits for a 128 MiB storage buffer"),
    ([split({"framebuffer": 0.5, "texture": 0.2, "vertex": 0.01}, **INPUTS)] * 2, "memory",
     "50% waits for its target: 2048x2048 RGBA32F; 20% waits for textures: 512x512, 1.00 MiB"),
    ([split({"buffer": 0.6}, ["buffer"])] * 2, "memory",
     "≥60% waits for buffers; buffer stalls not fully tested"),
    ([split({"vertex": 0.02}, geometry=0.9, geometry_cached=0.88)], "geometry",
     "90% is vertex and triangle work"),
    ([split({"buffer": 0.02}, **DISPATCH)], "shading", "98% is shader work"),
    ([split({"texture": 0}, ["vertex", "buffer"])] * 2, None,
     "bottleneck unknown (its stall tests are inconclusive); vertex and buffer stalls not tested"),
    ([split({"buffer": 0.8})], None,
     "bottleneck unknown (only one stall test so far); 80% waits for buffers"),
    ([split({"buffer": 0.9}), split({"buffer": 0.5})], None,
     "bottleneck unknown (its stall tests are inconclusive); 70% (+-20) waits for buffers"),
    ([{**SKIPPED, **INPUTS, "experiment": {"geometry_ns": 9 * MS}}], "geometry",
     "90% is vertex and triangle work; stalls not measured: it is a display list"),
    ([INPUTS], None, "bottleneck unknown (not yet tested for stalls)"),
])
def test_the_bound_and_what_is_to_blame(report, lines, bound, words):
    [row] = report(one_draw(*lines))["rows"]
    assert (row.get("bound"), row["evidence"]) == (bound, words)


def test_a_draw_has_one_stall_whichever_part_is_largest(report):
    [row] = report(one_draw(split({"texture": 0.3, "vertex": 0.2}, **INPUTS),
                            split({"texture": 0.3, "vertex": 0.6})))["rows"]
    [found] = row["stalls"]
    assert (found["kind"], found["ratio"], found["samples"]) == ("vertex", approx(0.7), 2)
    assert found["parts"] == approx({"texture": 0.3, "vertex": 0.4})
    assert row["buffers"] == INPUTS["buffers"] and "lower_bound" not in found


@pytest.mark.parametrize("later, untested", [
    (split({"vertex": 0.2}), None),
    (split({"vertex": 0.2}, ["vertex"]), ["vertex"]),
    (split({"vertex": 0.2}, memory_stall=stall(0.1, "bus", "panfrost")), ["buffer"]),
    (SKIPPED, ["vertex", "buffer"]),
])
def test_a_kind_is_untested_until_a_trial_covers_it(report, later, untested):
    [row] = report(one_draw(split({"texture": 0.1}, ["vertex", "buffer"]), later))["rows"]
    assert row["memory_stall"].get("untested") == untested


def test_a_part_whose_trials_are_in_other_frames_still_counts(report):
    running = split({"texture": 0.2, "vertex": 0.5})["memory_stall"]
    log = one_draw(split({"vertex": 0.5}), split({"texture": 0.1}, memory_stall=running))
    found = report(log, "--frames", "2-2")["rows"][0]["memory_stall"]
    assert (found["ratio"], found["kind"]) == (approx(0.6), "vertex")


@pytest.mark.parametrize("other, cell, parts", [
    (split({"vertex": 0.8}), "50%", {"texture": 0.3, "vertex": 0.2}),
    (split({"vertex": 0.8}, ["buffer"]), "≥50%", {"texture": 0.3, "vertex": 0.2}),
    (SKIPPED, "≥30%", {"texture": 0.3}),
])
def test_a_program_adds_up_its_draws(report, gpuframe, other, cell, parts):
    log = steady([draw(1, 3 * MS, **split({"texture": 0.4})), draw(2, MS, **other)])
    log.add(type="program", program=program(1))
    [row] = report(log, "--by", "program")["rows"]
    [listed] = json.loads(gpuframe("shaders", "log.jsonl", "--format", "json").stdout)["rows"]
    for found in row["memory_stall"], listed["memory_stall"]:
        assert (found["parts"], found.get("lower_bound", False)) == (approx(parts), "≥" in cell)
    assert row["memory_stall"]["ns"] == approx(4 * MS * sum(parts.values()))
    for text in report.text(log, "--by", "program"), gpuframe("shaders", "log.jsonl").stdout:
        assert f"4.00 ms {cell:>5} " in text


def test_a_lower_bound_never_reads_as_zero(report):
    log = one_draw(*[split({"texture": 0}, ["vertex"])] * 2)
    text = report.text(log)
    assert "10.0 ms   ≥0%  -  " in text and "≥ marks a lower bound" in text
    assert "texture stalls only" not in text
    [row] = csv.DictReader(report.text(log, "--format", "csv").splitlines())
    assert row["stall_is_lower_bound"] == "true"


def test_long_evidence_is_wrapped_and_not_cut(report):
    line = split({"vertex": 0.5, "texture": 0.3}, ["buffer"], **INPUTS)
    text = report.text(one_draw(line, line))
    assert "buffer stalls not tested" in " ".join(text.split())
    assert max(map(len, text.splitlines())) <= 100


def runs(*lines):
    return [steady([draw(i + 1, 5 * MS, **keys) for i, keys in enumerate(lines)])] * 2


def test_diff_compares_each_part(diff):
    found = diff(runs(split({"texture": 0.6, "vertex": 0.2})),
                 runs(split({"texture": 0.1, "vertex": 0.2})))
    assert {each["name"]: each["verdict"] for each in found["contexts"][0]["figures"]
            if each["name"].endswith("stall_ns")} == {
        "memory_stall_ns": "helped", "texture_stall_ns": "helped", "vertex_stall_ns": "unchanged"}


@pytest.mark.parametrize("before, after", [
    ([split({"texture": 0.6})], [split({"texture": 0.1, "buffer": 0.5})]),
    ([split({"texture": 0.6})], [split({"texture": 0.1}, ["buffer"])]),
    ([{"memory_stall": stall(0.6)}], [split({"texture": 0.1, "buffer": 0.5})]),
    ([split({"texture": 0.1})] * 5 + [split({"texture": 0.9})],
     [split({"texture": 0.1})] * 5 + [SKIPPED]),
], ids=["another kind", "an untested kind", "an older log", "a skipped draw"])
def test_a_stall_that_moved_or_hid_is_no_improvement(diff, before, after):
    found = diff(runs(*before), runs(*after))
    assert figure(found, "texture_stall_ns")["verdict"] == "inconclusive"
    assert "helped" not in json.dumps(found["contexts"][0]["figures"])


def test_diff_marks_a_lower_bound(diff):
    sides = runs(split({"texture": 0.6})), runs(split({"texture": 0.1}, ["buffer"]))
    whole = figure(diff(*sides), "memory_stall")
    assert whole["after_is_lower_bound"] and "before_is_lower_bound" not in whole
    text = diff.text(*sides)
    assert f"{'60%':>9} {'≥10%':>9} " in text and "stalls get no verdict" in text
