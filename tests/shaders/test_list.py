"""`gpuframe shaders LOG`"""

import gzip
import json

import pytest
from pytest import approx

from shaders.logs import add_context, add_shader, fragment, log_of, numbers, program_with
from tools.synthetic import MS, US, Log, draw, op, program, stall

HOSTILE = "\x1b[2J\n\"é"


def test_programs_are_ranked_with_their_statistics_stalls_and_link_times(shaders):
    log = Log()
    log.add(type="program", program=program(3), link_ns=2 * MS)
    log.add(type="program", program=program(1), compile_ns=500 * US, link_ns=7 * MS)
    log.add(type="program", program=program(1), link_ns=1 * US)
    log.add(type="program", program=program(1), label="sky")
    add_shader(log, 1, "vertex", "position", instructions=9, cycles=0.291667)
    add_shader(log, 2, instructions=1234567)
    context = log.context()
    for _ in range(10):
        context.frame([op(9, 1 * MS, method="query"),
                       draw(1, 3 * MS, method="query"),
                       draw(2, 4 * MS, program=program(2), method="query", memory_stall=stall(0.9)),
                       draw(3, 2 * MS, program=program(2), method="query", memory_stall=stall(0))],
                      "draw")
    assert shaders.text(log) == """\
3 programs on Test GPU; 2 timed, with 90% of GPU time

  share  GPU time stall   compile      link  program
    60%   6.00 ms   60%         -         -  00000000
         fragment: 1234567 instructions
    30%   3.00 ms     -    500 us   7.00 ms  00000000 sky
         vertex position: 9 instructions, 0.29167 cycles
      -         -     -         -   2.00 ms  00000000
         no statistics were reported
"""
    heavy, sky, unused = shaders(log)["rows"]
    assert heavy["memory_stall"] == {"ratio": approx(0.6), "kind": "texture"}
    assert sky == {
        "program": program(1), "label": "sky", "share": approx(0.3), "gpu_ns": 3 * MS,
        "compile_ns": 500 * US, "link_ns": 7 * MS, "links": 2,
        "shaders": [{"program": program(1), "label": "sky", "stage": "vertex",
                     "variant": "position", "stats": {"instructions": 9, "cycles": 0.291667}}]}
    assert unused == {"program": program(3), "link_ns": 2 * MS, "links": 1, "shaders": []}
    assert numbers(shaders(log, "--top", 1)["rows"]) == [2]
    assert shaders.text(log, "--top", 1).endswith("instructions\nand 2 more\n")


def test_a_context_counts_for_as_long_as_it_ran_and_runs_count_alike(shaders, tmp_path):
    game = Log()
    add_context(game, {1: 50}, frames=2)
    add_context(game, {1: 1, 2: 2}, frames=100)
    rows = shaders(game)["rows"]
    assert [(row["share"], row["gpu_ns"]) for row in rows] == [
        (approx(0.5), approx(200 * MS / 102, abs=1)), (approx(0.5), 2 * MS)]

    (tmp_path / "all").mkdir()
    game.write(tmp_path / "all" / "game.jsonl")
    (tmp_path / "all" / "tool.jsonl.gz").write_bytes(
        gzip.compress(log_of({}, {2: 1, 3: 3}).text().encode()))
    log_of({4: 5}).write(tmp_path / "all" / "untimed.jsonl")
    rows = shaders("all")["rows"]
    assert dict(zip(numbers(rows), (row.get("share") for row in rows))) == approx(
        {2: 0.375, 3: 0.375, 1: 0.25, 4: None})


def test_each_distinct_binary_is_listed_once(shaders):
    log = Log()
    for _ in range(2):
        add_shader(log, 1, instructions=39)
        add_shader(log, 1, variant="simd16", instructions=39)
        for count in (39, 44):
            add_shader(log, 1, at_draw=True, instructions=count)
    assert [line.strip() for line in shaders.text(log).splitlines() if "instructions" in line] == [
        "fragment: 39 instructions", "fragment simd16: 39 instructions",
        "fragment at draw #2: 44 instructions"]
    assert len(shaders(log)["rows"][0]["shaders"]) == 3


def test_a_pipeline_shows_the_shaders_of_its_parts(scene, shaders):
    run = scene("pipeline", "//link VS shader: 5 inst", "//link FS shader: 8 inst", driver="fake",
                GPUFRAME_DETAIL="all")
    whole = shaders(run.path)["rows"][0]
    assert whole["program"] == run.of("draw")[0]["program"]
    assert [(it["label"], it["stats"]["instructions"]) for it in whole["shaders"]] == [
        ("front", 5), ("back", 8)]


@pytest.mark.parametrize("settings, words", [
    ({"driver": "llvmpipe"}, "The driver reported no statistics"),
    ({"GPUFRAME_SHADERS": "0"}, "Record with GPUFRAME_SHADERS=1"),
    ({"MESA_SHADER_CACHE_DISABLE": "false"}, "left the shader cache on"),
    ({"GPUFRAME_DETAIL": "off"}, "No draw was timed"),
    ({"GPUFRAME_FRAMES": "0-0"}, "timed only on first use"),
])
def test_what_is_missing_is_explained(scene, shaders, tmp_path, settings, words):
    run = scene("programs", 0, fragment(), **{
        "driver": "softpipe", "GPUFRAME_DETAIL": "all", "MESA_SHADER_CACHE_DIR": str(tmp_path),
        **settings})
    (note,) = shaders(run.path)["notes"]
    assert words in note and words in " ".join(shaders.text(run.path).split())


def test_shaders_linked_before_the_recorded_frames_are_listed(scene, shaders):
    run = scene("late_link", 1, fragment("late"), driver="softpipe", GPUFRAME_FRAMES="3-")
    rows = {row["program"]: row for row in shaders(run.path)["rows"]}
    assert len(rows) == 2 and len(rows[program_with(run, "//late")]["shaders"]) == 2


def test_a_cut_and_damaged_log_is_read_with_notes(gpuframe):
    text = log_of({1: 5}, {1: 2}).text(ended=False).replace("\n", "\r\n{broken\r\n", 1)
    found = json.loads(gpuframe("shaders", "-", "--format", "json", stdin=text.encode()).stdout)
    assert found["rows"][0]["shaders"][0]["stats"] == {"instructions": 5}
    assert [note.split()[:3] for note in found["notes"]] == [
        ["Lines", "were", "dropped"], ["A", "log", "has"]]


def test_odd_lines_add_nothing(shaders):
    log = log_of({1: 5}, {1: 2})
    add_shader(log, 1, "mesh", instructions=1)
    add_shader(log, 1, None, instructions=1)
    add_shader(log, 1, instructions="many", cycles=float("inf"), loops=None)
    log.add(type="shader", program=program(1), stage="vertex", stats=[1], source=2)
    log.add(type="shader", stage="vertex", stats={"instructions": 1})
    log.add(type="program", program=program(1), parts=[program(7), None])
    assert shaders(log) == shaders(log_of({1: 5}, {1: 2}))


def test_the_hosts_text_stays_text(shaders):
    before, after = Log(), Log()
    for log, count in ((before, 1), (after, 2)):
        log.add(type="program", program=program(1), label=HOSTILE * 200)
        add_shader(log, 1, variant=HOSTILE, **{HOSTILE: count})
        add_shader(log, 1 + count, variant=HOSTILE, **{HOSTILE: count})
        add_context(log, {1: 1}, renderer=HOSTILE * count)
    for text in (shaders.text(before), shaders.text(before, after)):
        assert "?[2J?\"é" in text and "\x1b" not in text
        assert max(map(len, text.splitlines())) <= 100
    assert shaders(before)["rows"][0]["shaders"][0]["stats"] == {HOSTILE: 1}
    assert shaders(before, after)["statistics"][0]["name"] == HOSTILE


def test_limits(shaders):
    log = Log()
    for count in range(300):
        add_shader(log, 1, instructions=count)
    found = shaders(log)
    assert len(found["rows"][0]["shaders"]) == 256 and "left out" in found["notes"][-1]
    add_shader(log, 2, **{f"n{i}": i for i in range(256)})
    assert "more than 256 shader statistics" in shaders.error(log)


@pytest.mark.parametrize("arguments, words", [
    ([], "takes one log or directory"),
    (["a", "b", "c"], "takes one log or directory"),
    (["missing.jsonl"], "missing.jsonl: No such file"),
    (["empty"], "holds no log"),
    (["log.jsonl", "--format", "csv"], "text or json"),
    (["log.jsonl", "log.jsonl", "--dump", "out"], "--dump takes one log"),
    (["log.jsonl", "--dump", "out", "-o", "list"], "no other option"),
    (["log.jsonl", "--dump", ""], "the name of a directory"),
    ([".", "-o", "log.jsonl"], "would overwrite the log"),
    (["log.jsonl", "-o", "missing/list"], "cannot write missing/list"),
])
def test_bad_usage_names_the_cause(shaders, tmp_path, arguments, words):
    log = log_of({1: 5})
    log.write(tmp_path / "log.jsonl")
    (tmp_path / "empty").mkdir()
    assert words in shaders.error(*arguments)
    assert (tmp_path / "log.jsonl").read_text() == log.text()
