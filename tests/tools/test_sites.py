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


def test_cxx_names_are_demangled(report, call, tmp_path):
    subprocess.run(["objcopy", "--strip-debug", "--redefine-sym", "main=_ZNK5Scene4drawEPFviE",
                    PROGRAM, tmp_path / "copy"], check=True)
    [row] = report(log_with(tmp_path / "copy", BUILD_ID, call[2]))["rows"]
    assert row["stack"][0]["function"] == "Scene::draw"


def test_a_stack_without_symbols_is_kept_short(report):
    log = Log()
    modules = ["/opt/engine.so"] * 2 + ["/opt/game"] * 2 + ["/lib/libc.so.6", "/opt/game"]
    log.add(type="site", site=1, stack=[{"module": module, "offset": 16 + depth}
                                        for depth, module in enumerate(modules)])
    log.context().frame([draw(1, MS, site=1)], "draw")
    assert " at engine.so+0x10 < +0x11 < game+0x12\n" in report.text(log)
    assert " < +0x11 < game+0x12 < +0x13\n" in report.text(log, "--by", "site")
    for _ in range(3):
        log.context().frame([draw(1, MS, site=1)], "draw")
    assert "0x" not in report.text(log)


def test_another_build_or_no_module_gives_no_wrong_line(report, call, tmp_path):
    os.mkfifo(tmp_path / "fifo")
    (tmp_path / "text").write_text("not ELF")
    for module in PROGRAM, tmp_path / "missing", tmp_path / "fifo", tmp_path / "text":
        [row] = report(log_with(module, "ffff", call[2]))["rows"]
        assert row["stack"] == [{"module": str(module), "offset": call[2]}]
