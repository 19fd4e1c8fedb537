"""`gpuframe top` and `run --top`."""

import contextlib
import gzip
import json
import os
import pty
import select
import shlex
import signal
import subprocess
import termios

import pytest
from conftest import COMMAND, SANITIZER, TIMEOUT_S, clean_environment, program_path
from synthetic import MS, Log, draw, program, split

ENTER, LEAVE = "\x1b[?1049h", "\x1b[?25h\x1b[?1049l"
SUBMIT = shlex.quote(program_path("output/submit"))


def play(context, seconds, frame_ms, work=None):
    """Every tenth frame has its draws timed, if there are any."""
    for frame in range(seconds * 1000 // frame_ms):
        is_timed = work and frame % 10 == 5
        context.frame(work if is_timed else [], "draw" if is_timed else "none", frame_ms * MS)


def begun():
    log = Log()
    log.add(type="program", program=program(1), title="rock.frag")
    return log, log.context()


def test_only_the_last_seconds_count(gpuframe, tmp_path):
    log, context = begun()
    play(context, 10, 100, [draw(0xA, 90 * MS)])
    play(context, 6, 20, [draw(0xB, 15 * MS), draw(0xC, 5 * MS)])
    text = gpuframe("top", log.write(tmp_path / "log", ended=False), "--once").stdout
    assert "median 20.0 ms, p95 20.0 ms, p99 20.0 ms" in text and "slowest 20.0 ms" in text
    assert "75%   15.0 ms     -  -        0000000b  rock.frag #0" in text
    assert "0000000a" not in text and "\x1b" not in text


def test_old_draw_frames_stand_in_but_leave_the_frame_times_alone(gpuframe, tmp_path):
    log, context = begun()
    play(context, 2, 100, [draw(0xA, 90 * MS)])
    play(context, 8, 20)
    (tmp_path / "log.gz").write_bytes(gzip.compress(log.text().encode()))
    text = gpuframe("top", "log.gz").stdout
    assert "0000000a" in text and "last timed 8.40 s ago" in text and "slowest 20.0 ms" in text


def test_a_draw_keeps_the_stall_that_was_found_long_ago(gpuframe, tmp_path):
    log, context = begun()
    play(context, 2, 20, [draw(0xA, 10 * MS, **split({"vertex": 0.7})), draw(0xB, 9 * MS)])
    play(context, 20, 20, [draw(0xA, 10 * MS)])
    text = gpuframe("top", log.write(tmp_path / "log"), "--once").stdout
    assert "70%  memory   0000000a" in text and "vertex-stall" in text and "0000000b" not in text


def test_many_draws_fit_one_screen(gpuframe, tmp_path):
    log, context = begun()
    play(context, 1, 20, [draw(n, n * MS / 100) for n in range(1, 60)])
    lines = gpuframe("top", log.write(tmp_path / "log"), "--once").stdout.splitlines()
    assert len(lines) == 24 and lines[-1].endswith("more")


@pytest.mark.parametrize("text, status, words", [
    (None, 2, "No such file"), ("hello\n", 2, "not a gpuframe log"), ("", 0, "No frame"),
    ('{"type":"run","format":9}\n{"type":"frame","context":1,"frame":1}\n', 2, "upgrade"),
])
def test_what_is_no_log(gpuframe, tmp_path, text, status, words):
    if text is not None:
        (tmp_path / "log").write_text(text)
    done = gpuframe("top", "log", "--once", status=status)
    assert words in done.stderr + done.stdout


def test_a_fifo_is_refused(gpuframe, tmp_path):
    os.mkfifo(tmp_path / "log")
    assert "plain file" in gpuframe("top", "log", status=2).stderr


@contextlib.contextmanager
def started(*arguments, **options):
    environment = {**clean_environment(), "LD_PRELOAD": SANITIZER}
    with subprocess.Popen([COMMAND, *arguments], env=environment, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(fd, words):
    seen = b""
    while words.encode() not in seen:
        assert select.select([fd], [], [], TIMEOUT_S)[0], seen
        more = os.read(fd, 65536)
        assert more, seen
        seen += more
    return seen.decode(errors="replace")


def test_it_follows_half_written_lines_and_rotation_to_the_end(tmp_path):
    log, context = begun()
    opening, path = log.text(ended=False), tmp_path / "log"
    play(context, 1, 10, [draw(0xA, 9 * MS)])
    first = log.text(ended=False)
    path.write_text(first[:-20])
    with started("top", path, stdout=subprocess.PIPE) as top:
        read_until(top.stdout.fileno(), "to 990 ms")
        with path.open("a") as file:
            file.write(first[-20:])
        path.rename(tmp_path / "log.old")
        play(context, 1, 10, [draw(0xB, 3 * MS)])
        path.write_text(opening + log.text()[len(first):])
        last = top.communicate(timeout=TIMEOUT_S)[0].decode().split("The last")[-1]
    assert top.returncode == 0 and "\x1b" not in last
    assert "to 2.00 s (ended)" in last and "0000000a" in last and "0000000b" in last


@pytest.fixture
def terminal():
    ends = pty.openpty()
    yield ends
    for end in ends:
        os.close(end)


@pytest.mark.parametrize("ending", ["q", signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_the_terminal_is_restored(tmp_path, terminal, ending):
    (ours, its), (log, context) = terminal, begun()
    play(context, 1, 10, [draw(0xA, 9 * MS)])
    before = termios.tcgetattr(its)
    with started("top", log.write(tmp_path / "log"), stdin=its, stdout=its,
                 preexec_fn=lambda: ending == "q" or signal.signal(ending, signal.SIG_DFL)) as top:
        assert read_until(ours, "0000000a").startswith(ENTER)
        assert termios.tcgetattr(its) != before
        if ending == "q":
            os.write(ours, b"q")
        else:
            top.send_signal(ending)
        assert read_until(ours, LEAVE).endswith(LEAVE)
        assert top.wait(TIMEOUT_S) == (0 if ending == "q" else -ending)
    assert termios.tcgetattr(its) == before


def test_run_shows_the_view_and_then_the_report(tmp_path, terminal):
    ours, its = terminal
    script = f"{SUBMIT} context=1 frames=3; read line; exit 7"
    with started("run", "--top", "--", "sh", "-c", script, cwd=tmp_path, stdin=its,
                 stdout=its) as run:
        assert ENTER in read_until(ours, "Context 1: median")
        os.write(ours, b"\n")
        assert LEAVE in read_until(ours, "Context 1: 3 frames")
        assert run.wait(TIMEOUT_S) == 7


@pytest.mark.parametrize("options, is_watched", [
    (["--top"], True), (["--top", "1"], False), (["--top=1"], False),
    (["--top", "--top", "1"], True),
])
def test_with_a_number_top_still_sets_the_rows(gpuframe, options, is_watched):
    done = gpuframe("run", *options, "--format", "json", "sh", "-c",
                    f"{SUBMIT} context=1 frames=3; sleep {0.6 * is_watched}", LD_PRELOAD=SANITIZER,
                    ASAN_OPTIONS="detect_leaks=0")
    assert json.loads(done.stdout)["contexts"][0]["frames"] == 3
    assert ("The last 5 s" in done.stderr) == is_watched
