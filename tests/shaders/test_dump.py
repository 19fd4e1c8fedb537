"""`gpuframe shaders --dump`, against what Mesa captures and what piglit loads."""

import re
import subprocess
from pathlib import Path

import pytest

from conftest import TIMEOUT_S, clean_environment, require_of_mesa
from shaders.logs import by_name
from tools.synthetic import Log, program

ES_100 = ["void main() { gl_Position = vec4(1.0); }", "void main() { gl_FragColor = vec4(1.0); }"]
# Lines that a loader would take for its own.
AWKWARD = ["void main() { vec4 a[1]; a\n[0] = vec4(2.0); gl_Position = a[0]; }",
           "/*\nGL_is_no_extension\n[test]\n*/ void main() {}"]


def texts_in(directory):
    return sorted(path.read_bytes() for path in directory.glob("*.shader_test"))


@pytest.fixture
def dump(shaders, tmp_path):
    def run(log):
        said = shaders.text(log, "--dump", "new/dump/")
        assert said.startswith(f"Wrote {len(texts_in(tmp_path / 'new/dump'))} .shader_test file")
        return tmp_path / "new/dump"

    return run


@pytest.fixture
def capture(tmp_path):
    (tmp_path / "capture").mkdir()
    return tmp_path / "capture"


def assert_same_as_mesas(dumped, capture):
    """Mesa writes a file for each link, and no line that tells piglit which context to make."""
    ours = [re.sub(rb"\nGL (ES|COMPAT) >= \d\.\d\n", b"\n", text) for text in texts_in(dumped)]
    theirs = sorted(set(texts_in(capture)))
    # Mesa 26 gives every program this version.
    if all(b"GLSL >= 0.00" in text for text in theirs):
        ours = [re.sub(rb"GLSL( ES)? >= \S+", b"GLSL >= 0.00", text, count=1) for text in ours]
    assert sorted(ours) == theirs


def test_each_kind_of_program_agrees_with_mesa(scene, dump, capture):
    dumped = dump(scene("kinds", MESA_SHADER_CAPTURE_PATH=str(capture)).path)
    # Mesa also captures a program that fails to link.
    for path in capture.iterdir():
        if "never_defined" in path.read_text():
            path.unlink()
    assert len(texts_in(dumped)) == 8
    assert_same_as_mesas(dumped, capture)


def test_a_source_without_a_version_has_that_of_its_context(scene, dump, capture):
    run = scene("sources", *ES_100, TEST_CONTEXT="gles", MESA_SHADER_CAPTURE_PATH=str(capture))
    dumped = dump(run.path)
    assert texts_in(dumped)[0].startswith(b"[require]\nGLSL ES >= 1.00\nGL ES >= 2.0\n\n[vertex")
    assert_same_as_mesas(dumped, capture)


@pytest.mark.slow
@pytest.mark.parametrize("glmark2", ["glmark2", "glmark2-es2"])
def test_glmark2_on_softpipe(record, display, shaders, dump, capture, glmark2):
    run = record(glmark2, "-s", "32x32", "-b", ":nframes=1", DISPLAY=display,
                 GALLIUM_DRIVER="softpipe", GPUFRAME_SHADERS="1",
                 MESA_SHADER_CAPTURE_PATH=str(capture))
    rows = shaders(run.path)["rows"]
    assert len(rows) == len(set(texts_in(capture))) >= 40
    for row in rows:
        counts = {it["stage"]: it["stats"]["instructions"] for it in row["shaders"]}
        assert counts["vertex"] > 0 and counts["fragment"] > 0
    assert_same_as_mesas(dump(run.path), capture)
    assert by_name(shaders(run.path, run.path))["instructions"]["shared"]["before"] == sum(
        it["stats"]["instructions"] for row in rows for it in row["shaders"])


@pytest.mark.parametrize("arguments, context", [
    (["kinds"], "gl"), (["sources", *ES_100, *AWKWARD], "gles")])
def test_piglit_loads_and_links_every_file(scene, dump, arguments, context):
    runners = next(Path("/usr/lib").glob("*/piglit/bin"), None)
    if not runners:
        pytest.skip("needs Debian's piglit package")
    require_of_mesa("gles")
    for path in dump(scene(*arguments, TEST_CONTEXT=context).path).iterdir():
        es = re.search(r"^GL ES >= (\d)", path.read_text(), re.M)
        with path.open("a") as file:
            file.write("[test]\nlink success\n")
        done = subprocess.run(
            [runners / ("shader_runner" + (f"_gles{es[1]}" if es else "")), path, "-auto", "-fbo"],
            env={**clean_environment(), "PIGLIT_PLATFORM": "surfaceless_egl"},
            capture_output=True, text=True, timeout=TIMEOUT_S, check=False)
        assert '{"result": "pass" }' in done.stdout, path.read_text() + done.stdout + done.stderr


def log_with_source(number):
    log = Log()
    for _ in range(2):
        log.add(type="shader", program=program(number), stage="fragment", source="void main() {}")
    return log


def test_a_directory_gives_one_file_for_each_distinct_program(gpuframe, tmp_path):
    for name, number in (("a", 1), ("b", 1), ("c", 2)):
        log = log_with_source(number)
        log.add(type="program", program=program(3), link_ns=1)
        log.write(tmp_path / f"{name}.jsonl")
    assert "lack of a source, as after glProgramBinary: 1" in gpuframe(
        "shaders", ".", "--dump", "out").stderr
    assert {path.name: path.read_text() for path in (tmp_path / "out").iterdir()} == {
        f"{program(number)}.shader_test":
        "[require]\nGLSL >= 1.10\n\n[fragment shader]\nvoid main() {}\n" for number in (1, 2)}


def test_failures_name_their_cause(scene, shaders, tmp_path):
    error = shaders.error(scene("programs", 0, GPUFRAME_SHADERS="0").path, "--dump", "out")
    assert "no shader sources to dump" in error and "GPUFRAME_SHADERS=1" in error
    assert not (tmp_path / "out").exists()
    (tmp_path / "file").write_text("mine")
    for directory in ("file", "file/below"):
        assert "Not a directory" in shaders.error(log_with_source(1), "--dump", directory)
    assert (tmp_path / "file").read_text() == "mine"
