"""Logs as people keep them, damaged ones, and files that are no log."""

import gzip
import json
import os
import pty
import random
import select
import subprocess
from pathlib import Path

import pytest
from conftest import COMMAND
from synthetic import MS, Log, draw

FIXTURE = Path(__file__).with_name("format1.jsonl")
ODD_VALUES = [0, 1, 2, -1, 2**31 - 1, 2**60, 0.5, "", "\x1b", None, [], [1], {}]
BOM = b"\xef\xbb\xbf"


def clean():
    log = Log()
    context = log.context()
    for _ in range(3):
        context.frame([draw(1, 3 * MS, label="ü"), draw(2, 1 * MS)], "draw")
        context.frame(wall_ns=5 * MS)
    return log.text().encode()


def each_line(change):
    return lambda log: b"".join(change(json.loads(line)).encode() + b"\n"
                                for line in log.splitlines())


@pytest.fixture
def read(gpuframe, tmp_path):
    def run(content, status=0):
        (tmp_path / "log").write_bytes(content)
        done = gpuframe("report", "log", "--format", "json", status=status)
        return json.loads(done.stdout or "null"), done.stderr

    return run


SAME = {
    "crlf": lambda log: log.replace(b"\n", b"\r\n"),
    "byte-order mark": lambda log: BOM + log,
    "blank lines": lambda log: b"\n" * 40 + log.replace(b"\n", b"\n \t\n"),
    "no last newline": lambda log: log[:-1],
    "cut last line": lambda log: log + b'{"type":"draw","cont',
    "zeros from a power cut": lambda log: log + bytes(5000),
    "gzip": gzip.compress,
    "gzip in parts": lambda log: gzip.compress(log[:700]) + gzip.compress(log[700:]),
    "cut gzip": lambda log: gzip.compress(log)[:-6],
    "unknown types": lambda log: log.replace(b"\n", b'\n{"type":"weather","frame":"x"}\n'),
    "unknown keys": each_line(lambda line: json.dumps({"new": [{"a": None}], **line})),
    "nulls": each_line(lambda line: json.dumps({"gpu_ns": None, "label": None, **line})),
    "decimal points": lambda log: log.replace(b'"context":1,', b'"context":1.0,'),
    "exponents": lambda log: log.replace(b":3000000,", b":3e+6,"),
}


@pytest.mark.parametrize("form", SAME)
def test_other_forms_of_a_log_read_the_same(read, form):
    assert read(SAME[form](clean())) == (read(clean())[0], "")


def test_standard_input(gpuframe, read):
    for content in clean(), gzip.compress(clean()):
        piped = gpuframe("report", "-", "--format", "json", stdin=content).stdout
        assert json.loads(piped) == read(content)[0]


@pytest.mark.parametrize("first", [clean(), clean()[:-1], clean()[:-9], clean() + BOM])
def test_joined_runs_stay_apart(read, first):
    found, errors = read(first + clean())
    assert [(c["run"], c["context"], c["frames"]) for c in found["contexts"]] == [
        (1, 1, 6), (2, 1, 6)]
    assert not errors


def test_a_growing_log_gives_its_whole_frames_at_any_moment(read):
    content = clean()
    for size in range(content.index(b"\n") + 1, len(content), 97):
        found, errors = read(content[:size])
        whole = sum(line.startswith(b'{"type":"frame"') and line.endswith(b"}")
                    for line in content[:size].splitlines())
        assert (sum(context["frames"] for context in found["contexts"]), errors) == (whole, "")


def test_a_terminal_sees_progress_that_is_then_erased():
    screen, terminal = pty.openpty()
    with subprocess.Popen([COMMAND, "report", "-"], stdin=subprocess.PIPE, stderr=terminal,
                          stdout=subprocess.DEVNULL) as process:
        process.stdin.write(clean())
        for _ in range(2000):
            process.stdin.write(b"\n" * 70_000)
            if select.select([screen], [], [], 0.05)[0]:
                break
    shown = b""
    while not shown.endswith(b"\x1b[K") and select.select([screen], [], [], 10)[0]:
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert shown.startswith(b"Reading: ") and shown.endswith(b"iB\r\x1b[K")


def test_the_tail_of_a_log_reads(read):
    found, errors = read(clean()[-900:])
    assert found["rows"][0]["share"] == 0.75 and "skipped line 1:" in errors


@pytest.mark.parametrize("line, cause", [
    (b'{"type":"draw","conte', "not JSON"),
    (b"libEGL warning: DRI2", "not JSON"),
    (b'{"type":"draw","context":1,"frame":1,"label":"\xff"}', "not JSON"),
    (b'{"type":"end","frames":1}\0garbage', "not JSON"),
    (b"[1]", '"type"'),
    (b'{"type":"draw","context":1}', '"frame"'),
    (b'{"type":"draw","context":1,"frame":1,"gpu_ns":-5}', '"gpu_ns"'),
    (b'{"type":"draw","context":1,"frame":1,"gpu_ns":"5"}', '"gpu_ns"'),
    (b'{"type":"draw","context":1,"frame":1,"gpu_ns":1e99}', '"gpu_ns"'),
    (b'{"type":"draw","context":1,"frame":1,"id":"xyz"}', '"id"'),
    (b'{"type":"draw","context":1,"frame":1,"shared":0}', '"shared"'),
])
def test_a_damaged_line_is_named_and_the_rest_is_used(read, line, cause):
    lines = clean().splitlines()
    found, errors = read(b"\n".join([*lines[:3], line, *lines[3:]]))
    assert "line 4:" in errors and cause in errors
    assert (found["rows"], found["damaged_lines"]) == (read(clean())[0]["rows"], 1)


def test_much_damage_is_counted_not_listed(read):
    _, errors = read(clean() + b"noise\n" * 1000)
    assert len(errors.splitlines()) == 6 and "1000 damaged lines" in errors


REFUSED = {
    "empty": (lambda: b"\n", "it is empty"),
    "text": (lambda: b"hello\n", "not a gpuframe log"),
    "program": (COMMAND.read_bytes, "not a gpuframe log"),
    "other JSON lines": (lambda: b'{"type":"user"}\n' * 99, "not a gpuframe log"),
    "indented": (lambda: each_line(lambda line: json.dumps(line, indent=1))(clean()), "each line"),
    "UTF-16": (lambda: clean().decode().encode("utf-16"), "UTF-8"),
    "newer": (lambda: clean().replace(b'"format":1', b'"format":2'), "format 2"),
    "long": (lambda: clean() + b"x" * (9 << 20), "line 16 is past the limit of 8 MiB"),
    "deep": (lambda: clean() + b"[" * 99 + b"\n", "line 16 is past the limit of 32 levels"),
    "wide": (lambda: clean() + b"[" + b"{}," * 99_999, "line 16 is past the limit of 32768 values"),
    "bad gzip": (lambda: gzip.compress(clean())[:-8] + bytes(8), "incorrect data check"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals_name_their_cause(read, case):
    content, cause = REFUSED[case]
    found, errors = read(content(), status=2)
    assert found is None and cause in errors and len(errors.splitlines()) == 1


@pytest.mark.parametrize("path, cause", [
    ("missing", "No such file"), (".", "Is a directory"), ("/dev/zero", "past the limit")])
def test_paths_that_hold_no_log(gpuframe, path, cause):
    assert cause in gpuframe("report", path, status=2).stderr


def test_the_format_1_fixture_always_opens(read):
    found, errors = read(FIXTURE.read_bytes())
    assert not errors and found["contexts"][0]["frames"] == 10
    top = found["rows"][0]
    assert (top["id"], top["label"], top["textures"][0]["width"]) == ("1db485a6", "terrain", 1024)
    assert sum(row["share"] for row in found["rows"]) == pytest.approx(1)


def mutated(content, rng):
    lines = content.splitlines()
    for _ in range(30):
        at = rng.randrange(len(lines))
        try:
            line = json.loads(lines[at])
        except ValueError:
            continue
        holder = rng.choice([line, *(v for v in line.values() if v and isinstance(v, dict))])
        key = rng.choice([*holder, "count", "shared", "stands_for", "surface"])
        holder[key] = rng.choice(ODD_VALUES)
        text = json.dumps(line).encode()
        lines[at] = text[:rng.randrange(len(text))] if rng.random() < 0.1 else text
        lines.insert(rng.randrange(len(lines)), rng.choice(lines))
    return b"\n".join(lines)


def test_mutated_logs_give_a_sound_report(gpuframe, tmp_path):
    for seed in range(40):
        rng = random.Random(seed)
        content = mutated(FIXTURE.read_bytes(), rng).replace(b'"format"', b'"format":1,"was"')
        (tmp_path / "log").write_bytes(content)
        by = ["--by", rng.choice(["draw", "program", "pass", "label", "site"])]
        rows = json.loads(gpuframe("report", "log", "--format", "json", *by).stdout)["rows"]
        assert all(0 <= row.get("share", 0) <= 1 for row in rows), seed
        for form in "text", "csv", "html":
            assert "\x1b" not in gpuframe("report", "log", "--format", form, *by).stdout, seed


FLOODS = {
    "draws": lambda i: (f'{{"type":"draw","context":1,"frame":1,"id":"{i:x}","gpu_ns":9,'
                        f'"label":"{i:0200}"}}\n'),
    "contexts": lambda i: f'{{"type":"frame","context":{i + 1},"frame":1,"wall_ns":9}}\n',
}


@pytest.mark.skipif("GPUFRAME_TEST_SANITIZER_RUNTIME" in os.environ, reason="sanitizers add memory")
@pytest.mark.parametrize("flood, note", [("draws", "pooled"), ("contexts", "left out")])
def test_memory_is_bounded_whatever_the_log_holds(tmp_path, flood, note):
    with (tmp_path / "log").open("w") as log:
        log.writelines(map(FLOODS[flood], range(300_000)))
        log.write('{"type":"frame","context":1,"frame":1,"detail":"draw"}\n')
    done = subprocess.run(["sh", "-c", 'ulimit -d 102400; exec "$0" report log', COMMAND],
                          cwd=tmp_path, capture_output=True, text=True, check=True)
    assert note in done.stdout


def test_a_plain_log_after_a_gzipped_one_is_refused(gpuframe, tmp_path):
    log = Log()
    context = log.context()
    for _ in range(500):
        context.frame()
    (tmp_path / "log").write_bytes(gzip.compress(log.text().encode()) + log.text().encode())
    assert "plain data follows" in gpuframe("report", tmp_path / "log", status=2).stderr
