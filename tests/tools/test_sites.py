"""Call sites, from a module and an offset to a function and a line."""

import os
import subprocess

import pytest
from conftest import program_path
from synthetic import MS, Log, draw
from synthetic import report_fixture  # noqa: F401

PROGRAM = program_path("tools/call_site")
BUILD_ID = "0123456789abcdef"


@pytest.fixture
def call(bare):
    """The line in main, the line in its inlined helper, and the return address."""
    return [int(word) for word in bare("tools/call_site").stdout.split()]


def log_with(module, build_id, offset):
    log = Log()
    log.add(type="site", site=1,
            stack=[{"module": str(module), "build_id": build_id, "offset": offset}])
    log.context().frame([draw(1, MS, site=1)], "draw")
    return log


def test_an_inlined_helper_and_its_caller_get_their_lines(report, call):
    outer, inner, offset = call
    log = log_with(PROGRAM, BUILD_ID, offset)
    stack = report(log)["rows"][0]["stack"]
    assert [(entry["function"], entry["line"]) for entry in stack] == [
        ("draw_helper", inner), ("main", outer)]
    assert f"at draw_helper (call_site.c:{inner}) < main (call_site.c:{outer})" in report.text(log)
    assert f"< main (call_site.c:{outer})" in report.text(log, "--by", "site")


@pytest.mark.parametrize("option, words", [
    ("--strip-debug", "at main (copy+{:#x})"), ("--strip-all", "at copy+{:#x}")])
def test_a_stripped_module_gives_what_it_has(report, call, tmp_path, option, words):
    subprocess.run(["strip", option, "-o", tmp_path / "copy", PROGRAM], check=True)
    assert words.format(call[2]) in report.text(log_with(tmp_path / "copy", BUILD_ID, call[2]))


def test_another_build_or_no_module_gives_no_wrong_line(report, call, tmp_path):
    os.mkfifo(tmp_path / "fifo")
    (tmp_path / "text").write_text("not ELF")
    for module in PROGRAM, tmp_path / "missing", tmp_path / "fifo", tmp_path / "text":
        [row] = report(log_with(module, "ffff", call[2]))["rows"]
        assert row["stack"] == [{"module": str(module), "offset": call[2]}]
