"""`gpuframe what-if`, as a user runs it."""

import json
import sys

import pytest
from conftest import SANITIZER, program_path
from tools.synthetic import MS, Log, draw, split
from what_if.test_gains import steady, tried

CAUSES = program_path("findings/causes")
# It stands for a program with the library in it: it logs in steps, each once the plan has a text.
ACTOR = """
import json, os, sys, time
with open(os.environ["GPUFRAME_OUTPUT"].replace("%p", str(os.getpid())), "w") as log:
    for awaited, text in json.load(open(os.environ.get("SCRIPT", "script.json"))):
        text = text.replace("RUN-ID", os.environ["GPUFRAME_RUN_ID"])
        lines = text.replace('"RUN-S"', str(int(time.time() * 100))).splitlines(True)
        log.writelines(lines if not awaited else lines[:-SPARE])
        log.flush()
        spare = lines[-SPARE:]
        while awaited and awaited not in open(os.environ["GPUFRAME_WHAT_IF"]).read().split():
            log.write(spare.pop(0) if spare else "")
            log.flush()
            time.sleep(0.1)
""".replace("SPARE", "100")


def acted_log():
    return Log(settings={"GPUFRAME_RUN_ID": "RUN-ID"}, origin={"s": "RUN-S", "ns": 0})


@pytest.fixture
def what_if(gpuframe):
    return lambda *arguments, **options: gpuframe("what-if", *arguments, LD_PRELOAD=SANITIZER,
                                                  **options)


@pytest.fixture
def act(what_if):
    return lambda *options, **keys: what_if("--log", "log-%p.jsonl", *options, "--", sys.executable,
                                            "-c", ACTOR, ASAN_OPTIONS="detect_leaks=0", **keys)


def idle(context):
    for _ in range(100):
        context.frame()


def test_it_tries_what_a_finding_suggests_and_stops_when_that_is_clear(act, tmp_path):
    log = acted_log()
    context = log.context()
    for _ in range(6):
        context.frame([draw(1, 10 * MS, **split({"texture": 0.8}))], "draw")
    idle(context)
    steps = [("100.1/small-textures:00000001", log.text(ended=False))]
    log.lines.clear()
    tried(steady(10, 4), test="small-textures:00000001", log=log, context=context, chosen=1)
    idle(context)
    steps.append(("100.1/-small-textures:00000001", log.text(ended=False)))
    (tmp_path / "script.json").write_text(json.dumps(steps))
    done = act()
    assert "texture-stall, so trying small-textures" in done.stderr and "; done" in done.stderr
    row, fix = done.stdout.splitlines()[3:5]
    assert " ".join(row.split()) == (
        "small-textures 1 00000001 10.0 ms 4.00 ms 60% (60% to 60%) helped")
    assert fix.startswith("  Fix: ")


def test_a_variable_is_compared_over_alternating_runs_with_the_counters(act, tmp_path):
    for name, frame_ms, beats in [("script.json", 10, 8000), ("other.json", 15, 20000)]:
        log = acted_log()
        context = log.context(counters={"L2_EXT_READ_BEATS": {"backend": "panfrost"}})
        for _ in range(20):
            context.frame(wall_ns=frame_ms * MS, counters={"L2_EXT_READ_BEATS": beats})
        (tmp_path / name).write_text(json.dumps([(None, log.text())]))
    done = act("--env", "SCRIPT=other.json", "--runs", "2", "--format", "json")
    assert [line.split()[-2] for line in done.stderr.splitlines()] == [
        "without", "with", "with", "without"]
    row, = json.loads(done.stdout)["rows"]
    assert (row["change"], row["verdict"], row["pairs"]) == ("SCRIPT=other.json", "hurt", 2)
    assert row["gain"] == pytest.approx(-0.5, abs=0.02)
    counter, = (each for each in row["figures"] if each["name"] == "L2_EXT_READ_BEATS")
    assert (counter["before"], counter["after"]) == pytest.approx((8000, 20000))
    assert "L2_EXT_READ_BEATS" in act("--env", "SCRIPT=other.json", "--runs", "1").stdout


def test_a_run_that_fails_ends_the_comparison(what_if):
    done = what_if("--env", "A=1", "--", "sh", "-c", "exit 7", status=7,
                   ASAN_OPTIONS="detect_leaks=0")
    assert "sh failed without the variable" in done.stderr and not done.stdout


def test_rows_are_ranked_and_the_log_is_kept(what_if, tmp_path):
    what_if("--change", "no-anisotropy,flat-shader", "--format=json", "-o", "gains.json", "--log",
            "kept.jsonl", "--", CAUSES, "dear_shader", "slow", 250)
    rows = json.loads((tmp_path / "gains.json").read_text())["rows"]
    assert {row["change"] for row in rows} == {"flat-shader", "no-anisotropy"}
    assert rows[0]["gain"] >= rows[1]["gain"] and (tmp_path / "kept.jsonl").exists()


@pytest.mark.parametrize("options, frames, words", [
    (["--change", "no-blend"], 5, "too soon"), (["--change", "flat-shader"], 40, "too soon"),
    ([], 5, "No finding suggests")])
def test_it_says_why_it_has_no_answer(what_if, options, frames, words):
    assert words in what_if(*options, "--", CAUSES, "dear_shader", "slow", frames).stdout


def test_an_id_that_no_draw_has_is_an_error(what_if):
    done = what_if("--draw", "0badc0de", "--", CAUSES, "dear_shader", "slow", 30, status=2,
                   ASAN_OPTIONS="detect_leaks=0")
    assert "no draw had the id 0badc0de; the heaviest are " in done.stderr


@pytest.mark.parametrize("options, words", [
    ("--change mipmaps,faster", "or invalidate, not 'faster'"),
    ("--draw 12", "eight hex digits"),
    ("--change skip-redundant --draw 0badc0de", "takes no --draw"),
    ("--env NAME", "NAME=VALUE"),
    ("--env A=1 --change mipmaps", "takes no --change"),
    ("--runs 2", "only with --env"),
    ("--log /dev/null", "plain file"),
    ("-o missing/gains.txt", "cannot write")])
def test_bad_options_are_refused_before_the_program_starts(what_if, tmp_path, options, words):
    assert words in what_if(*options.split(), "--", "touch", "started", status=2).stderr
    assert not (tmp_path / "started").exists()
