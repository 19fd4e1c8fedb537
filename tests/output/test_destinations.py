"""Where the log goes, and what happens when that or the process goes wrong."""

import json
import os
import select
import shlex
import signal
import socket

import pytest
from conftest import BUILD, TIMEOUT_S, read_log
from submitting import LOG, Host, frame_numbers, submit, until

ONE_FRAME = "context=1 frames=1"
NEEDS_LAST_THREAD = pytest.mark.skipif(
    b"__tsan_init" in (BUILD / "tests" / "output" / "submit").read_bytes(),
    reason="ThreadSanitizer's own thread never ends",
)


def parse(text):
    return [json.loads(line) for line in text.splitlines()]


def errors(run):
    return [line for line in run.stderr.splitlines() if not line.startswith("gpuframe: writing")]


def test_a_process_without_a_context_leaves_no_trace(tmp_path):
    assert submit(tmp_path, "definitions=10 drop=1 gone=1").stderr == ""
    assert os.listdir(tmp_path) == []


def test_the_default_name_is_in_the_starting_directory(tmp_path):
    folder = tmp_path / "it's 100%p"
    folder.mkdir()
    host = Host(folder, "chdir=.. context=1 frames=2", OUTPUT="")
    first, last = host.finish().stderr.splitlines()
    path = folder / f"gpuframe-submit-{host.process.pid}.jsonl"
    assert frame_numbers(read_log(path)) == [0, 1]
    assert first == f"gpuframe: writing {path}"
    assert last.startswith("gpuframe: 2 frames; ")
    assert shlex.split(last)[-3:] == ["gpuframe", "report", str(path)]


def test_other_percent_signs_stand_for_themselves(tmp_path):
    assert submit(tmp_path, ONE_FRAME, OUTPUT="%%e%x%", QUIET=1).stderr == ""
    assert os.listdir(tmp_path) == ["%e%x%"]


@pytest.mark.parametrize("target", [LOG, "behind-a-link"])
def test_an_earlier_file_is_kept(tmp_path, target):
    (tmp_path / target).write_text("earlier")
    if target != LOG:
        (tmp_path / LOG).symlink_to(target)
    assert frame_numbers(submit(tmp_path, ONE_FRAME).lines) == [0]
    assert (tmp_path / f"{target}.old").read_text() == "earlier"
    assert (tmp_path / LOG).is_symlink() == (target != LOG)


def test_processes_that_start_together_lose_nothing(tmp_path):
    hosts = [Host(tmp_path, "context=1 frames=3 wait") for _ in range(6)]
    for host in hosts:
        assert b"writing" in host.process.stderr.readline()
    for host in hosts:
        host.finish()
    logs = [read_log(path) for path in tmp_path.iterdir()]
    assert sorted(log[0]["pid"] for log in logs) == sorted(host.process.pid for host in hosts)
    assert [frame_numbers(log) for log in logs] == [[0, 1, 2]] * 6


@pytest.mark.parametrize("output, reason", [
    ("missing/log", "No such file or directory"),
    (".", "Is a directory"),
    ("/dev/full", "No space left on device"),
    ("/dev/fd/99", "Bad file descriptor"),
    ("/dev/fd/0", "Bad file descriptor"),
    ("%e" * 1000, "File name too long"),
], ids=lambda value: value[:12])
def test_an_unwritable_log_gets_one_message(tmp_path, output, reason):
    with open(os.devnull) as read_only:
        run = submit(tmp_path, "context=1 frames=9 until-unusable context=2 frames=9",
                     streams={"stdin": read_only}, OUTPUT=output)
    [message] = run.stderr.splitlines()
    assert message.startswith("gpuframe: cannot write") and reason in message


def test_a_full_disk_leaves_whole_lines(tmp_path):
    run = submit(tmp_path, "fsize=5000 context=1 frames=999 until-unusable frames=9")
    [message] = errors(run)
    assert "File too large" in message
    assert 4800 < run.path.stat().st_size <= 5000 and run.path.read_text().endswith("}\n")


def test_lines_reach_the_file_without_an_exit(tmp_path):
    host = Host(tmp_path, "context=1 frames=20 wait")
    host.until_logged('"frame":19')
    host.process.kill()
    assert frame_numbers(host.finish(-signal.SIGKILL).lines) == list(range(20))


def writer_threads(host):
    tasks = f"/proc/{host.process.pid}/task"
    found = []
    for task in os.listdir(tasks):
        try:
            with open(f"{tasks}/{task}/status") as status:
                found.append(dict(line.split(":\t", 1) for line in status.read().splitlines()))
        except (FileNotFoundError, ProcessLookupError):
            continue
    return [task for task in found if task["Name"] == "gpuframe"]


def test_the_writer_takes_no_signals_and_rests_when_idle(tmp_path):
    host = Host(tmp_path, "context=1 frames=1 wait frames=1 wait")
    host.until_logged('"frame":0')
    for thread in writer_threads(host):
        unblocked = {n for n in range(1, 32) if not int(thread["SigBlk"], 16) >> (n - 1) & 1}
        assert unblocked == {signal.SIGKILL, signal.SIGSTOP}
    until(lambda: not writer_threads(host))
    host.resume()
    host.until_logged('"frame":1')
    assert host.finish().lines[-1] == {"type": "end", "frames": 2, "dropped": 0}


@NEEDS_LAST_THREAD
def test_a_host_whose_last_thread_exits_still_ends(tmp_path):
    assert submit(tmp_path, "context=1 frames=3 pthread-exit").lines[-1]["frames"] == 3


@pytest.mark.parametrize("fork", ["fork", "raw-fork"])
def test_a_child_that_does_not_draw_writes_nothing(tmp_path, fork):
    run = submit(tmp_path, f"context=1 frames=500 {fork} exit frames=500",
                 environment={"LSAN_OPTIONS": "detect_leaks=0"})
    assert frame_numbers(run.lines) == list(range(1000))
    assert os.listdir(tmp_path) == [LOG] and len(run.stderr.splitlines()) == 2


def test_a_child_that_draws_has_its_own_log(tmp_path):
    host = Host(tmp_path, "context=1 wait frames=5 fork frames=1 context=2 frames=2 exit frames=1",
                environment={"LSAN_OPTIONS": "detect_leaks=0", "TSAN_OPTIONS": "die_after_fork=0"})
    host.until_logged('"context"')
    assert frame_numbers(host.finish().lines) == list(range(6))
    [path] = tmp_path.glob("log-*.jsonl")
    child = read_log(path)
    assert path.name == f"log-{child[0]['pid']}.jsonl"
    assert [line["type"] for line in child] == ["run", "context", "frame", "frame", "end"]


@pytest.mark.parametrize("first", [2, 3])
def test_a_host_may_take_every_descriptor(tmp_path, first):
    host = Host(tmp_path, f"context=1 frames=1 wait closefrom={first} frames=1 complain=hello")
    host.process.stderr.readline()
    host.until_logged('"frame":0')
    run = host.finish()
    assert frame_numbers(run.lines) == [0, 1]
    assert (tmp_path / "host-file").read_text() == ""
    assert ("hello" in run.stderr) == (first == 3)


def test_a_replaced_file_is_not_written_to(tmp_path):
    host = Host(tmp_path, "context=1 wait closefrom=3 frames=1 until-unusable")
    host.until_logged('"context"')
    host.path.rename(tmp_path / "moved")
    host.path.touch()
    run = host.finish()
    assert run.lines == [] and "cannot be opened again" in errors(run)[0]


def test_a_closed_stderr_pipe_raises_no_signal(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as stderr:
        run = submit(tmp_path, "complain=hello " + ONE_FRAME, streams={"stderr": stderr})
    assert frame_numbers(run.lines) == [0]


@pytest.mark.parametrize("output", ["/dev/stdout", "/dev/fd/1", "link", "shared"])
def test_a_redirected_stdout_is_shared_with_the_host(tmp_path, output):
    (tmp_path / "link").symlink_to("/dev/stdout")
    with open(tmp_path / "shared", "w") as stdout:
        submit(tmp_path, "print=1 context=1 frames=99 close print=2 stdout-blocks",
               streams={"stdout": stdout}, OUTPUT=output, MAX_MB=0.001)
    first, *lines, last = parse((tmp_path / "shared").read_text())
    assert (first, last) == (1, 2) and frame_numbers(lines) == list(range(99))


def test_stdout_may_be_a_socket(tmp_path):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        submit(tmp_path, ONE_FRAME, streams={"stdout": theirs}, OUTPUT="/dev/stdout")
        theirs.close()
        assert frame_numbers(parse(ours.makefile().read())) == [0]


def open_fifo(host):
    """Becomes the reader, resumes the host, and returns once there is something to read."""
    fd = os.open(host.path, os.O_RDONLY | os.O_NONBLOCK)
    host.resume()
    assert select.select([fd], [], [], TIMEOUT_S)[0]
    os.set_blocking(fd, True)
    return open(fd)


def test_a_reader_that_leaves_does_not_kill_the_host(tmp_path):
    os.mkfifo(tmp_path / LOG)
    host = Host(tmp_path, "wait context=1 wait frames=1 until-unusable")
    open_fifo(host).close()
    [message] = errors(host.finish())
    assert "Broken pipe" in message


def test_a_late_reader_learns_what_it_missed(tmp_path):
    os.mkfifo(tmp_path / LOG)
    host = Host(tmp_path, "context=1 draws=100000 frames=2 draws=0 frames=100 wait frames=1 wait")
    host.until_waiting()
    with open_fifo(host) as reader:
        host.resume()
        lines = parse(reader.read())
    host.finish()
    dropped = 200000 - len(frame_numbers(lines, "draw"))
    assert frame_numbers(lines) == list(range(103))
    assert 0 < dropped < 195000
    assert sum(line.get("dropped", 0) for line in lines[:-1]) == lines[-1]["dropped"] == dropped


@pytest.mark.parametrize("ending", ["exit", pytest.param("pthread-exit", marks=NEEDS_LAST_THREAD)])
def test_a_stalled_reader_does_not_hold_the_host(tmp_path, ending):
    reader, writer = os.pipe()
    with open(writer) as stdout:
        run = submit(tmp_path, f"context=1 frames=50000 stdout-blocks {ending}",
                     streams={"stdout": stdout}, OUTPUT="/dev/stdout")
    with open(reader) as pipe:
        assert frame_numbers(parse(pipe.read()))[:3] == [0, 1, 2]
    [message] = errors(run)
    assert "cut short" in message


def test_a_fifo_that_nobody_opens_does_not_hold_the_host(tmp_path):
    os.mkfifo(tmp_path / LOG)
    assert "nothing is reading" in submit(tmp_path, ONE_FRAME).stderr
