"""`gpuframe run`. Most cases use submit.c, which writes a real log without GL."""

import json
import os
import pty
import shlex
import shutil
import signal
import subprocess

import pytest
from conftest import BUILD, COMMAND, LIBRARY, TIMEOUT_S, clean_environment, program_path

SUBMIT = shlex.quote(program_path("output/submit"))
RUNTIME = os.environ.get("GPUFRAME_TEST_SANITIZER_RUNTIME", "")
# Stays until a signal comes, and says when it is ready for one.
WAITING = f"{SUBMIT} context=1 frames=3; trap 'echo caught; exit 7' INT TERM; echo ready; " \
          "while :; do sleep 0.05; done"


@pytest.fixture
def run(gpuframe):
    def in_shell(script, *options, **keys):
        keys.setdefault("LD_PRELOAD", RUNTIME)
        return gpuframe("run", *options, "--", "sh", "-c", script, ASAN_OPTIONS="detect_leaks=0",
                        **keys)

    return in_shell


def frame_counts(done):
    return [context["frames"] for context in json.loads(done.stdout)["contexts"]]


def test_a_gl_program_gets_a_report(gpuframe, display, tmp_path):
    done = gpuframe("run", "--format", "json", "-o", "report.json", "--detail", "all",
                    program_path("bench/workload"), "shuffled", "gl", "16", "0.2",
                    DISPLAY=display, LD_PRELOAD=RUNTIME, ASAN_OPTIONS="detect_leaks=0")
    rows = json.loads((tmp_path / "report.json").read_text())["rows"]
    assert len([row for row in rows if row["kind"] == "draw"]) == 12
    [log] = tmp_path.glob("gpuframe-workload-*.jsonl")
    assert log.name in done.stderr


@pytest.mark.parametrize("ending, status", [
    ("exit 0", 0), ("exit 42", 42), ("kill -TERM $$", -signal.SIGTERM),
    ("kill -KILL $$", -signal.SIGKILL)])
def test_it_reports_and_ends_as_the_program_did(run, ending, status):
    done = run(f"{SUBMIT} context=1 frames=3; {ending}", "--format", "json", status=status)
    assert frame_counts(done) == [3]


@pytest.mark.parametrize("program, status", [("no-such-program", 127), ("/dev/null", 126)])
def test_a_program_that_cannot_start(gpuframe, program, status):
    [message] = gpuframe("run", program, status=status).stderr.splitlines()
    assert f"cannot run {program}" in message


@pytest.mark.parametrize("log", [[], ["--log", "[a] *%%.json"]])
def test_it_finds_all_logs_behind_a_wrapper_and_no_others(run, log):
    run(f"{SUBMIT} context=1 frames=9", *log)
    done = run(f"cd /; {SUBMIT} context=1 frames=2; {SUBMIT} context=1 frames=5",
               "--format", "json", *log)
    assert sorted(frame_counts(done)) == [2, 5]


def test_flags_become_settings(run):
    done = run("env", "--detail", "pass", "--shaders", "--frames", "5-")
    assert {"GPUFRAME_DETAIL=pass", "GPUFRAME_SHADERS=1",
            "GPUFRAME_FRAMES=5-"} <= set(done.stdout.splitlines())


@pytest.mark.skipif(bool(RUNTIME), reason="the sanitizer has to be preloaded")
@pytest.mark.parametrize("theirs, together", [
    ("", "{}"), ("libm.so.6", "{}:libm.so.6"), ("/x/libasan.so.8", "/x/libasan.so.8:{}"),
    ("libclang_rt.tsan-x86_64.so libm.so.6", "libclang_rt.tsan-x86_64.so:{} libm.so.6")])
def test_the_library_goes_before_every_preload_but_a_sanitizer(run, theirs, together):
    done = run("env", LD_PRELOAD=theirs)
    assert "LD_PRELOAD=" + together.format(LIBRARY) in done.stdout.splitlines()


@pytest.mark.parametrize("options", [
    ["--detail", "most"], ["--budget", "200"], ["--log", "missing/log"], ["--log", "."],
    ["-o", "missing/report"], ["-o", "."], ["--backends", "tmier"]])
def test_bad_options_are_refused_before_the_program_runs(run, options):
    assert run("echo ran", *options, status=2).stdout == ""


def test_it_says_what_to_try_when_nothing_was_recorded(run):
    errors = run("true").stderr
    assert all(word in errors for word in ["nothing was recorded", "Vulkan", "RTLD_DEEPBIND"])


def test_a_streamed_log_gets_no_report(run):
    done = run(f"{SUBMIT} context=1 frames=3", "--log", "/dev/stdout")
    assert json.loads(done.stdout.splitlines()[-1])["type"] == "end"
    assert "nothing was recorded" not in done.stderr


@pytest.mark.parametrize("how", ["keyboard", "kill"])
def test_an_interrupt_reaches_the_program_and_the_report_still_comes(tmp_path, how):
    keyboard, terminal = pty.openpty()
    with subprocess.Popen(
            ["env", "--default-signal", "setsid", "--ctty", COMMAND, "run", "sh", "-c", WAITING],
            cwd=tmp_path, env={**clean_environment(), "LD_PRELOAD": RUNTIME}, stdin=terminal,
            stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "ready\n"
        if how == "keyboard":
            os.write(keyboard, b"\x03")
        else:
            process.terminate()
        output = process.communicate(timeout=TIMEOUT_S)[0]
    os.close(keyboard)
    os.close(terminal)
    assert process.returncode == 7 and output.count("caught") == 1 and "3 frames" in output


def test_an_installation_finds_its_own_library_wherever_it_is_moved(tmp_path):
    installed = json.loads((BUILD / "meson-info" / "intro-installed.json").read_text())
    root = tmp_path / "a folder"
    command, library = (root / installed[str(built)].lstrip("/") for built in (COMMAND, LIBRARY))
    for built, copy in (COMMAND, command), (LIBRARY, library):
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(built, copy)

    def maps():
        return subprocess.run([command, "run", "cat", "/proc/self/maps"], cwd=tmp_path, text=True,
                              env={**clean_environment(), "LD_PRELOAD": RUNTIME},
                              capture_output=True, check=False)

    assert str(library) in maps().stdout
    library.unlink()
    assert "cannot find libgpuframe.so" in maps().stderr
