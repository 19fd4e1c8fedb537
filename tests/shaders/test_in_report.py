"""What `gpuframe report` shows of the compiles and shaders that the library logs."""

import json

import pytest

from shaders.logs import fragment
from tools.browser import browser_fixture  # noqa: F401
from tools.synthetic import MS

HITCH_FRAME = 12
# What a draw takes under the fake compiler. All of a first draw counts as compiling.
DRAW_NS = 100_000


@pytest.mark.parametrize("name, comments, setting", [
    ("late_link", ["link_ms 900"], "0"),
    ("late_link", ["link_ms 900"], "1"),
    ("programs", ["draw_ms 900"], "0"),
    ("programs", ["draw_ms 900", "draw FS shader: 5 inst"], "1"),
])
def test_a_compile_that_makes_a_hitch_is_its_cause(scene, gpuframe, name, comments, setting):
    run = scene(name, HITCH_FRAME, fragment(*comments), driver="fake", GPUFRAME_SHADERS=setting)
    first_draw_ns = DRAW_NS if name == "programs" else 0
    assert run.of("frame")[HITCH_FRAME]["compile_ns"] == 900 * MS + first_draw_ns
    (context,) = json.loads(gpuframe("report", run.path, "--format", "json").stdout)["contexts"]
    assert {slow["frame"]: slow.get("cause") for slow in context["slowest"]}[
        HITCH_FRAME] == "compile"
    words = "more compiling shaders"
    if name == "late_link":
        words += f" (program {run.of('program')[-1]['program'][:8]})"
    assert words in gpuframe("report", run.path).stdout


@pytest.mark.parametrize("detail", ["off", "auto", "all"])
def test_only_a_programs_first_draw_counts_as_a_compile(scene, detail):
    # Each program is also made current when it is linked, long before it draws.
    run = scene("programs", 3, fragment("a"), fragment("b"), GPUFRAME_SHADERS="0",
                GPUFRAME_DETAIL=detail)
    assert [frame["frame"] for frame in run.of("frame") if frame.get("compile_ns")] == [0, 3]
    assert [frame["draws"] for frame in run.of("frame")] == [1] * 3 + [3] * 4


def test_a_draw_that_reports_a_compile_counts_as_one(scene):
    run = scene("pipeline", "", "//draw_ms 300\n//draw FS shader: 8 inst", driver="fake")
    assert run.of("frame")[0]["compile_ns"] == 300 * MS + DRAW_NS


@pytest.fixture
def page(browser, gpuframe, tmp_path):
    def show(run):
        gpuframe("report", run.path, "--format", "html", "-o", "report.html")
        browser.open(tmp_path / "report.html")
        return browser

    return show


def test_the_page_shows_a_draws_sources_and_statistics(scene, page):
    run = scene("late_link", 2, fragment(), driver="softpipe", GPUFRAME_DETAIL="all")
    lines = [line for line in run.of("shader") if line["program"] == run.of("draw")[0]["program"]]
    assert len(lines) == 4
    shown = page(run)
    assert shown.texts("#shaders code") == [
        line["source"].rstrip() for line in lines if "source" in line]
    assert shown.texts("#shaders .stages dd") == [
        str(value) for line in lines for value in line.get("stats", {}).values()]


def test_the_page_shows_a_pipelines_parts(scene, page):
    shown = page(scene("pipeline", "//link VS shader: 5 inst", "//draw FS shader: 8 inst",
                       driver="fake", GPUFRAME_DETAIL="all"))
    assert [text.splitlines()[-1] for text in shown.texts("#shaders code")] == [
        "//link VS shader: 5 inst", "//draw FS shader: 8 inst"]
    assert shown.texts("#shaders .stages dd") == ["5", "8", "compiled at a draw"]
