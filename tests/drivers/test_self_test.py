"""gpuframe doctor --self-test. How often its timed checks pass is for an idle machine to say."""

import getpass
import json
import socket

import pytest
from conftest import SANITIZER

KINDS = "vertex", "texture", "buffer", "framebuffer"
NAMES = ["scenes", "pixels", "draw times",
         *(f"{kind} {what}" for kind in KINDS for what in ("stall", "twin")),
         "arithmetic", "bytes read", "bytes written"]
# Mesa leaks when eglTerminate unloads its driver.
SOFTWARE = {"LIBGL_ALWAYS_SOFTWARE": "1", "ASAN_OPTIONS": "detect_leaks=0"}
UNSANITIZED = pytest.mark.skipif(bool(SANITIZER), reason="its child would not preload the runtime")


def verdicts(done):
    checks = json.loads(done.stdout)["checks"]
    assert all(list(check) == ["name", "expected", "measured", "verdict"] for check in checks)
    assert [check["name"] for check in checks] == NAMES
    return {check["name"]: check["verdict"] for check in checks}


def test_a_driver_that_executes_nothing_fails(gpuframe):
    done = gpuframe("doctor", "--self-test", "--format=json", status=1, GALLIUM_NOOP="1",
                    **SOFTWARE)

    assert verdicts(done) == {**dict.fromkeys(NAMES, "skipped"), "scenes": "fail"}


def test_the_text_has_nothing_personal(gpuframe):
    text = gpuframe("doctor", "--self-test", status=1, GALLIUM_NOOP="1", **SOFTWARE).stdout

    assert "the driver draws nothing" in text and "0 passed, 1 failed, 13 skipped." in text
    assert "/" not in text and not {getpass.getuser(), socket.gethostname()} & set(text.split())


def test_an_old_driver_is_refused(gpuframe):
    done = gpuframe("doctor", "--self-test", status=2, MESA_GL_VERSION_OVERRIDE="2.1",
                    MESA_GLES_VERSION_OVERRIDE="2.0", **SOFTWARE)

    assert "needs GL 4.3 or GLES 3.1" in done.stderr and not done.stdout


@pytest.mark.parametrize("options", ["--format=json", "--self-test --bandwidth"])
def test_options_that_do_not_go_together(gpuframe, options):
    assert "--self-test" in gpuframe("doctor", *options.split(), status=2).stderr


@pytest.mark.slow
@UNSANITIZED
def test_without_trials_no_stall_is_found(gpuframe):
    done = gpuframe("doctor", "--self-test", "--gles", "--format=json", status=1,
                    GPUFRAME_BACKENDS="timer", GPUFRAME_FRAMES="9999-", **SOFTWARE)

    found = verdicts(done)
    assert (found["scenes"], found["pixels"], found["bytes read"]) == ("pass", "pass", "skipped")
    assert {found[f"{kind} twin"] for kind in KINDS} == {"fail"}
    assert "pass" not in {found[f"{kind} stall"] for kind in KINDS}
