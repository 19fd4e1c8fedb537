"""The host forks, dies and keeps its process state as it would without the library."""

import os
import signal
import subprocess

import pytest

from conftest import EMULATOR, LIBRARY, SANITIZER, read_log
from measuring.faking import NATIVE

from .logs import draws_per_frame

# Softpipe has no threads and compiles no machine code, so it leaves the process predictable.
SOFTPIPE = {"GALLIUM_DRIVER": "softpipe", "MESA_SHADER_CACHE_DISABLE": "true"}


@pytest.mark.parametrize(
    "scenario, frames",
    [
        ("child_exits", 7),
        ("child_runs_shell", 7),
        ("draws_at_exit", 6),
        ("last_thread_exits", 3),
        ("signals", 6),
        ("process_state", 3),
        ("closes_descriptors", 6),
        ("small_stack", 3),
    ],
)
def test_process(unnoticed, scenario, frames):
    # A forked child abandons the library's memory on purpose, and a main thread that calls
    # pthread_exit abandons glibc's record of its destructor.
    abandons = scenario in ("child_exits", "last_thread_exits")
    leaks = {"ASAN_OPTIONS": "detect_leaks=0"} if abandons else {}
    runs = unnoticed("host/process", scenario, **SOFTPIPE, **leaks)
    assert runs.bare.returncode == 0
    for run in runs.recorded:
        assert draws_per_frame(run) == [1] * frames
        assert len(run.of("run")) == len(run.of("end")) == 1


@pytest.mark.skipif(bool(SANITIZER or EMULATOR), reason="it needs a process to itself")
def test_a_host_that_looks_for_leaks_finds_none_of_ours(record):
    run = record("host/process", "signals", preload=["liblsan.so.0", LIBRARY], **SOFTPIPE)
    assert run.stderr.count("gpuframe:") == len(run.stderr.splitlines())
    assert len(run.of("frame")) == 6


@pytest.mark.parametrize("scenario, frames", [("child_draws", 7), ("forks_before_drawing", 3)])
def test_each_process_has_its_own_log(bare, record, tmp_path, scenario, frames):
    run = record("host/process", scenario, GPUFRAME_OUTPUT="log-%p.jsonl", GPUFRAME_DETAIL="all")
    assert run.stdout == bare("host/process", scenario).stdout
    logs = [read_log(path) for path in tmp_path.glob("log-*.jsonl")]
    assert sorted(sum(line["type"] == "frame" for line in log) for log in logs) == [3, frames]


@pytest.mark.parametrize(
    "how, status",
    [("_exit", 3), ("exit_group", 3), ("abort", -signal.SIGABRT), ("kill", -signal.SIGKILL)],
)
def test_frames_reach_the_log_without_an_exit(record, how, status):
    run = record("host/process", "dies", how, status=status)
    assert len(run.of("frame")) >= 3 and not run.of("end")


def test_exit_while_another_thread_has_a_context(unnoticed):
    runs = unnoticed("host/process", "exits_while_thread_has_context", **SOFTPIPE)
    assert runs.bare.returncode == 3
    for run in runs.recorded:
        assert run.lines[-1]["type"] == "end"
        assert run.lines[-1]["frames"] == len(run.of("frame")) > 0


@pytest.mark.parametrize("scenario, status", [("returns", 0), ("exits", 3), ("exits_in_thread", 3)])
def test_exit_waits_for_a_trial_and_no_other_begins(record, scenario, status):
    run = record("host/leaving", scenario, status=status, GPUFRAME_DETAIL="all", **NATIVE,
                 **SOFTPIPE)
    assert run.stdout == "held 0\nrepeats during the exit 0\n"


def test_decimal_comma(unnoticed, tmp_path):
    (tmp_path / "source").write_text(
        'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n'
    )
    # It warns of the missing categories, and so exits with 1.
    subprocess.run(["localedef", "-c", "--quiet", "-i", "source", "./de_DE"], cwd=tmp_path)
    locale = {"LOCPATH": str(tmp_path), "LC_ALL": "", "LANG": "C", "LC_NUMERIC": "de_DE"}
    runs = unnoticed("host/process", "sets_locale", fake_times=True, GPUFRAME_BUDGET="2.5",
                     **locale)
    assert runs.bare.stdout.endswith("de_DE 0,5\n")
    assert "GPUFRAME_BUDGET" not in runs.default.stderr
    assert any("ratio" in draw.get("memory_stall", {}) for draw in runs.detailed.of("draw"))


@pytest.mark.parametrize("path", ["/dev/full", "/no/such/folder/log"])
def test_log_that_cannot_be_written(unnoticed, path):
    runs = unnoticed("host/process", "process_state", GPUFRAME_OUTPUT=path, **SOFTPIPE)
    assert path in runs.default.stderr


@pytest.mark.slow
def test_pipe_that_nobody_opens(unnoticed, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert unnoticed("host/process", "plain", GPUFRAME_OUTPUT="pipe").bare.returncode == 0


def test_program_without_gl_leaves_no_trace(record, tmp_path):
    run = record("sh", "-c", "ls; exit 5", status=5)
    assert run.stdout == run.stderr == "" and not list(tmp_path.iterdir())
