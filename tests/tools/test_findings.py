"""Findings, as each format prints them."""

import json
import re

import pytest
from browser import browser_fixture  # noqa: F401
from synthetic import MS, Log, draw, whole_pass
from synthetic import report_fixture  # noqa: F401

GIB = 1 << 30
LABEL = "</script><b>sky"
TITLE = "Context 1, draw 00000001 and others: heavy, about 3.00 ms a frame."
WORDS = f"It draws {LABEL}. Draw less."
MALI = {"model": "Mali-G77", "cores": 1, "units_per_core": 2, "l2_slices": 1, "bus_bytes": 32}
BUSY = {"GPU_ACTIVE": 1000, "EXEC_CORE_ACTIVE": 900, "L2_EXT_READ_BEATS": GIB // 32,
        "L2_EXT_WRITE_BEATS": 0, "L2_EXT_AR_STALL": 0, "L2_EXT_W_STALL": 0,
        "TEX_TFCH_STARVED_PENDING_DATA_FETCH": 0}


@pytest.fixture(name="printed")
def printed_fixture(bare, tmp_path):
    """printed(format) is a report with the finding of extra_rule.c."""
    log = Log()
    log.add(type="site", site=7, stack=[{"module": "/gone/game", "offset": 16}])
    work = [draw(1, 3 * MS, label=LABEL, site=7, method="query"), draw(2, MS, method="query")]
    log.context().frame(work, "draw")
    return lambda form: bare("tools/extra_rule", form, log.write(tmp_path / "log.jsonl")).stdout


def test_json_has_every_field_of_a_finding(printed):
    assert json.loads(printed("json"))["findings"] == [{
        "run": 1, "context": 1, "surface": 1, "kind": "heavy", "title": TITLE,
        "ids": ["00000001", "00000002"], "site": 7,
        "stack": [{"module": "/gone/game", "offset": 16}], "cost_ns": 3 * MS,
        "basis": "estimated", "bytes": 4096, "per_frame": 2, "evidence": f"It draws {LABEL}.",
        "fix": "Draw less.", "what_if": "skip-draw"}]


def test_text_opens_with_a_finding(printed):
    opening = printed("text").split("\n\n")[1]
    assert [line.strip() for line in opening.splitlines()] == [
        TITLE, f"It draws {LABEL}.", "Fix: Draw less.", "at game+0x10"]


def test_the_page_opens_with_a_finding(printed, browser, tmp_path):
    (tmp_path / "report.html").write_text(printed("html"), encoding="utf-8")
    browser.open(tmp_path / "report.html")
    assert browser.text("#findings > li").startswith(f"{TITLE} {WORDS}")
    assert browser.texts("#findings li li") == ["game+0x10"] and not browser.complaints


@pytest.mark.parametrize("counts, ceiling, kinds", [
    ({}, 10, []),
    ({}, 1.25, ["bandwidth"]),
    ({"TEX_TFCH_STARVED_PENDING_DATA_FETCH": 500}, 10, ["latency"]),
    ({"TEX_TFCH_STARVED_PENDING_DATA_FETCH": 500}, 1.25, ["bandwidth"]),
    ({"EXEC_CORE_ACTIVE": 200}, 10, ["idle-cores"]),
    ({"EXEC_CORE_ACTIVE": 200}, 1.25, ["bandwidth", "idle-cores"]),
])
def test_hardware_verdicts_are_findings_in_every_format(report, counts, ceiling, kinds):
    log = Log()
    declared = {name: {"unit": "events", "backend": "panfrost", "scope": "gpu"} for name in BUSY}
    measures = {"gpu_ns": 1000 * MS, "counters": {**BUSY, **counts}}
    context = log.context(gpu=MALI, counters=declared)
    context.frame([whole_pass(0, **measures)], "pass", **measures)

    option = f"--bandwidth={ceiling}"
    findings = report(log, option)["findings"]
    assert [finding["kind"] for finding in findings] == kinds
    text = " ".join(report.text(log, option).split())
    for finding in findings:
        assert text.count(f"{finding['evidence']} {finding.get('fix', '')}") == 1
    page = re.search(r'id="report">([^<]*)<', report.text(log, option, "--format=html"))[1]
    assert json.loads(page)["findings"] == findings
