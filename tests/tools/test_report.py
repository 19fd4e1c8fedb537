"""Stalls, groupings, filters and formats of `gpuframe report`."""

import csv
import io
import os
import re
import subprocess
import unicodedata

import pytest
from conftest import COMMAND, SOURCE
from pytest import approx
from synthetic import MS, US, Log, draw, op, program, shares_in, stall, trial, whole_pass
from synthetic import report_fixture  # noqa: F401

HUGE_TEXTURE = {"target": "2D", "width": 8192, "height": 8192, "depth": 1, "levels": 1,
                "format": "RGBA8", "min_filter": "LINEAR", "mag_filter": "LINEAR",
                "bytes": 256 << 20}


def one_draw(*lines):
    """A log with a frame for each set of keys."""
    log = Log()
    context = log.context()
    for keys in lines:
        context.frame([draw(1, 10 * MS, **keys)], "draw")
    return log


def tried(*times_ms, **keys):
    times = [None if ms is None else round(ms * MS) for ms in times_ms]
    return {"experiment": trial(*times), "memory_stall": stall(0), **keys}


def scene():
    log = Log()
    log.add(type="program", program=program(2), label="water")
    context = log.context(counters={"fragments": {"unit": "fragments"}})
    for _ in range(2):
        context.frame([
            op(9, 1 * MS),
            draw(1, 2 * MS, label="land", site=1, counters={"fragments": 900},
                 memory_stall=stall(0.9, source="panfrost")),
            draw(2, 3 * MS, label="land", site=2, counters={"fragments": 100},
                 memory_stall=stall(0.4, source="panfrost")),
            draw(3, 4 * MS, label="sea", site=2, program=program(2), **{"pass": 1}),
        ], "draw")
    return log, context


def columns(line):
    return sum(2 if unicodedata.east_asian_width(c) == "W" else 1 for c in line)


@pytest.mark.parametrize("lines, bound, ratio, words", [
    ([tried(10, 2, 1, textures=[HUGE_TEXTURE])], "memory", 0.8,
     "80% waits for textures: 8192x8192 RGBA8, 256 MiB, LINEAR, no mipmaps"),
    ([tried(10, 10, 8)], "geometry", 0, "80% is vertex and triangle work"),
    ([tried(10, 9, 1, counters={"fragments": 1_000_000})], "shading", 0.1,
     "80% is fragment work: 1.00 M fragments at 8.0 ns each"),
    ([tried(None, None, 7)], "geometry", 0, "70% is vertex"),
    ([{"memory_stall": stall(0)}], None, 0, ""),
    ([tried(10, 9, None)], None, 0.1, ""),
    ([tried(10, 9, 1), tried(10, 11, 1)], "shading", 0, ""),
    ([tried(10, 5, 1), tried(10, 60, 1), tried(10, 5, 1)], "memory", 0.5, ""),
    ([{"memory_stall": stall(0.6, "shader", "panfrost")}], "memory", 0.6, "60% is shader stalls"),
], ids=["gathers", "geometry", "arithmetic", "geometry trial alone", "no texture, no trial",
        "geometry unknown", "clamped after averaging", "preempted trial", "counter"])
def test_what_bounds_a_draw(report, lines, bound, ratio, words):
    [row] = report(one_draw(*lines))["rows"]
    assert (row.get("bound"), row["memory_stall"]["ratio"]) == (bound, approx(ratio))
    assert words in row.get("evidence", "")


@pytest.mark.parametrize("gpu, vertices, bound", [
    ({"tiler": True}, 300_000, None),
    ({"tiler": True}, 600, "shading"),
    ({"tiler": True, "software": True}, 300_000, "shading"),
    ({}, 300_000, "shading"),
])
def test_a_tilers_binning_is_not_taken_for_shading(report, gpu, vertices, bound):
    log = Log()
    log.context(**gpu).frame([draw(1, 10 * MS, vertices=vertices, **tried(10, 9, 1))], "draw")
    assert report(log)["rows"][0].get("bound") == bound


def test_a_skipped_experiment_gives_its_reason_and_no_number(report):
    log = one_draw({"memory_stall": {"skipped": "transform feedback is active"}})
    assert report(log)["rows"][0]["memory_stall"] == {"skipped": "transform feedback is active"}
    assert "stalls not measured: transform feedback is active" in report.text(log)


def test_kinds_of_stall_are_never_mixed(report):
    log = one_draw({"memory_stall": stall(0.9, "bus", "panfrost")},
                   tried(10, 5, 1, memory_stall=stall(0.2, "shader", "panfrost")))
    [row] = report(log)["rows"]
    assert [(s["kind"], s["ratio"]) for s in row["stalls"]] == [
        ("shader", 0.2), ("texture", 0.5), ("bus", 0.9)]
    assert row["memory_stall"]["kind"] == "shader"


@pytest.mark.parametrize("by, expected", [
    ("label", {"land": 0.5, "sea": 0.4}),
    ("program", {1: 0.5, 2: 0.4}),
    ("site", {2: 0.7, 1: 0.2}),
    ("pass", {0: 0.6, 1: 0.4}),
])
def test_groupings(report, by, expected):
    log, _ = scene()
    found = report(log, "--by", by)
    assert list(shares_in(found, by).items()) == list(expected.items())
    assert sum(row["share"] for row in found["rows"]) == approx(1)
    assert f"{round(100 * max(expected.values()))}%" in report.text(log, "--by", by)


def test_a_group_sums_counters_and_weighs_stalls_by_time(report):
    land = report(scene()[0], "--by", "label")["rows"][0]
    assert (land["counters"], land["memory_stall"]["ratio"]) == ({"fragments": 1000}, 0.6)


def test_whole_passes_outrank_the_sum_of_their_draws(report):
    log, context = scene()
    context.frame([whole_pass(0, 1 * MS), whole_pass(1, 3 * MS), whole_pass(2, 4 * MS)], "pass")
    assert shares_in(report(log, "--by", "pass"), "pass") == {2: 0.5, 1: 0.375, 0: 0.125}
    assert "pass 2: framebuffer 2, 640x480" in report.text(log, "--by", "pass")


@pytest.mark.parametrize("sort, ids", [
    ("time", [3, 2, 1, 9]), ("stall", [1, 2, 3, 9]), ("fragments", [1, 2, 3, 9])])
def test_sorting(report, sort, ids):
    assert list(shares_in(report(scene()[0], "--sort", sort))) == ids
    assert list(shares_in(report(scene()[0], "--sort", sort, "--top", 2))) == ids[:2]


def test_a_row_has_its_usual_index(report):
    [row] = report(one_draw({"index": 7}, {"index": 4}, {"index": 4}, {"index": 4},
                            {"index": 9}))["rows"]
    assert (row["index"], row["context"], row["id"]) == (4, 1, "00000001")


def test_filters(report):
    log, first = scene()
    first.frame([draw(5, MS)], "draw")
    log.context().frame([draw(6, MS)], "draw")
    assert shares_in(report(log, "--frames", "3-")) == {5: 1}
    assert shares_in(report(log, "--context", 2)) == {6: 1}


@pytest.mark.parametrize("arguments, message", [
    (["--by", "color"], "draw, program, pass, label or site"),
    (["--format", "xml"], "text, json"),
    (["--top", "0"], "from 1"),
    (["--frames", "9-3"], "100-200"),
    (["--sort", "pixels"], "fragments"),
    (["--context", "7"], "no frame matches"),
    (["--color"], "no option --color"),
    (["--top"], "--top needs a value"),
    (["-o", "missing/report.txt"], "No such file"),
    (["-o", "/dev/full"], "No space"),
    (["-o", "./log.jsonl"], "would overwrite the log"),
])
def test_bad_usage_names_its_cause(gpuframe, tmp_path, arguments, message):
    log, _ = scene()
    path = log.write(tmp_path / "log.jsonl")
    done = gpuframe("report", path, *arguments, status=2)
    assert message in done.stderr and not done.stdout
    assert path.read_text() == log.text()


def test_the_command_lists_its_verbs_and_their_options(gpuframe):
    assert "report" in gpuframe("--help").stdout
    assert re.fullmatch(r"gpuframe \d+\.\d+\.\d+\n", gpuframe("--version").stdout)
    assert "--sort KEY" in gpuframe("report", "--help").stdout
    assert "no verb 'reprot'" in gpuframe("reprot", status=2).stderr


def test_csv_has_the_rows_of_json(report):
    log, _ = scene()
    table = list(csv.DictReader(io.StringIO(report.text(log, "--format", "csv"))))
    assert {int(row["id"], 16): float(row["share"]) for row in table} == shares_in(report(log))
    assert [row["fragments"] for row in table] == ["", "100", "900", ""]


def test_labels_stay_text(report):
    label = '=cmd|"x",\x1b[2J\n\u202e\x9b水'
    log = one_draw({"label": label})
    assert report(log)["rows"][0]["label"] == label
    assert '=cmd|"x",?[2J???水' in report.text(log)
    [row] = csv.DictReader(io.StringIO(report.text(log, "--format", "csv")))
    assert row["label"] == '\'=cmd|"x",?[2J???水'


def test_thirty_contexts_get_a_line_each_and_one_set_of_notes(report):
    log = Log(command=["bench", "x" * 300])
    denied = {"name": "panfrost", "active": False, "reason": "denied " * 30, "fix": "ask root"}
    foreign = {"name": "intel", "active": False, "reason": "not an Intel GPU"}
    for ms in range(1, 31):
        context = log.context(backends=[denied, foreign])
        context.frame([draw(i + 1, ms * MS, label="水" * 99) for i in range(9)], "draw")
        for _ in range(3):
            context.frame(wall_ns=ms * MS)
    text = report.text(log)
    assert len(re.findall(r"^ +\d+ +4 ", text, re.M)) == 30
    assert re.findall(r"^Context (\d+)", text, re.M) == ["30", "29", "28"]
    assert (text.count("ask root"), text.count("Test GPU"), text.count("Intel")) == (1, 1, 0)
    assert max(map(columns, text.splitlines())) <= 100


def test_whatever_was_dropped_is_shown(report, gpuframe, tmp_path):
    log, context = scene()
    context.frame(dropped=40)
    context.frame(dropped=2)
    assert report(log)["dropped"] == 42
    text = gpuframe("report", log.write(tmp_path / "cut.jsonl", ended=False)).stdout
    assert "Records dropped while recording: 42" in text and "no end line" in text


def test_a_stall_from_one_trial_or_noisy_ones_is_marked_as_rough(report):
    assert " ~80%  memory" in report.text(one_draw(tried(10, 2, 1)))
    assert "  80%  memory" in report.text(one_draw(*[tried(10, 2, 1)] * 3))
    assert " ~" in report.text(one_draw(*[tried(ms, 6, 1) for ms in (4, 10, 16)]))


def test_a_heavy_draw_without_a_bound_says_why(report):
    untried = report(one_draw({"counters": {"fragments": 5000}}))
    assert untried["rows"][0]["evidence"] == (
        "bottleneck unknown (not yet tested for stalls): 5.00 k fragments")
    assert any("--budget" in note for note in untried["notes"])
    contradicted = report(one_draw(tried(10, 2, 9)))
    assert contradicted["rows"][0]["evidence"] == (
        "bottleneck unknown (its stall tests are inconclusive)")
    assert not any("--budget" in note for note in contradicted["notes"])


def test_the_manuals_jq_recipes(tmp_path):
    log = Log()
    context = log.context()
    context.frame([draw(0x5c1e9a07, 9 * MS, **tried(10, 2, 1)), draw(2, MS)], "draw")
    context.frame(wall_ns=15 * MS, compile_ns=5 * MS)
    log.write(tmp_path / "LOG")
    recipes = re.findall(r"^(?:.*\| )?jq .*", (SOURCE / "docs/reference/json.md").read_text(), re.M)
    path = f"{COMMAND.parent}:{os.environ['PATH']}"
    answers = [subprocess.check_output(recipe, shell=True, cwd=tmp_path, text=True,
                                       env={**os.environ, "PATH": path}) for recipe in recipes]
    assert answers == ["5c1e9a07\n", "true\n", "1,2,15\n",
                       '{"context":1,"frame":2,"compile_ns":5000000}\n', "[1,9000000]\n"]


def test_a_groups_evidence_names_the_draw_that_it_is_of(report):
    log = Log()
    log.context().frame([draw(1, MS), draw(2, 10 * MS, **tried(10, 2, 1))], "draw")
    assert "mostly 00000002: 80% waits" in report.text(log, "--by", "program")


def test_a_draw_that_was_seen_once_says_so(report):
    log = Log()
    context = log.context()
    for extra in [], [draw(2, 90 * MS)], []:
        context.frame([draw(1, MS), *extra], "draw")
    assert ["seen once" in row["evidence"] for row in report(log)["rows"]] == [False, True]


def test_trials_that_disagree_both_count(report):
    log = Log()
    context = log.context()
    for cached_ms in (9, 3):
        context.frame([draw(1, 10 * MS, experiment=trial(10 * MS, cached_ms * MS))], "draw")
    found = report(log)["rows"][0]["memory_stall"]
    assert (found["ratio"], found["error"]) == approx((0.4, 0.3), abs=1e-3)


def test_counters_of_undetailed_frames_alone_are_kept(report):
    log = Log()
    context = log.context()
    context.frame(counters={"drm-engine-gfx": 7})
    context.frame([whole_pass(0, MS)], "pass", gpu_ns=MS, counters={"fragments": 5})
    assert report(log)["contexts"][0]["counters"] == {"drm-engine-gfx": 7, "fragments": 5}


def test_the_evidence_has_a_draws_latest_textures(report):
    log = Log()
    context = log.context()
    for size in (1, 4096):
        context.frame([draw(1, MS, textures=[{"width": size, "height": size}])], "draw")
    assert report(log)["rows"][0]["textures"][0]["width"] == 4096


def test_a_comma_in_a_label_does_not_cut_the_name(report):
    log = Log()
    for _ in range(5):
        log.context().frame([draw(1, MS, label="a, b")], "draw")
    assert report.text(log).count("#0 a, b: glDraw") == 5 + 3


def test_the_parts_of_a_rotated_log_are_no_killed_program(gpuframe, tmp_path):
    log = Log()
    log.context().frame()
    parts = log.write(tmp_path / "log.old", ended=False), log.write(tmp_path / "log")
    assert "killed" not in gpuframe("report", *parts).stdout
    assert "killed" in gpuframe("report", parts[0]).stdout


@pytest.mark.parametrize("bus, geometry_ns, bound", [
    (0.6, None, None), (0.6, 400 * US, None), (0.1, 400 * US, None), (0.7, 2400 * US, "geometry")])
def test_a_busy_bus_is_no_part_of_a_draws_time(report, bus, geometry_ns, bound):
    log = Log()
    context = log.context()
    tried = {"experiment": trial(geometry_ns=geometry_ns)} if geometry_ns else {}
    for keys in {}, tried, {}:
        context.frame([draw(1, 4 * MS, method="query", memory_stall=stall(bus, "bus", "panfrost"),
                            **keys)], "draw")
    row = report(log)["rows"][0]
    assert row.get("bound") == bound
    assert row["evidence"].endswith(f"; bus stalls {bus:.0%} (panfrost)")
