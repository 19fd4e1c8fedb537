"""The gains that what-if measured, in the HTML report."""

import random
import re

import pytest
from browser import browser_fixture, show_fixture  # noqa: F401
from synthetic import MS, Log, draw
from synthetic import report_fixture  # noqa: F401
from what_if.test_gains import tried


def tries():
    """Of 10 ms, flat-shader saves 60% on the ground, mipmaps 20%, and no-blend costs 30%."""
    log = Log()
    context = log.context()
    dice = random.Random(1)
    for _ in range(3):
        context.frame([draw(1, 2 * MS, label="sky"), draw(2, 7 * MS, label="ground")], "draw")
    for test, after_ms in ("no-blend", 13), ("flat-shader:00000002", 4), ("mipmaps", 8):
        tried(lambda changed, place, ms=after_ms: {
            "wall_ns": (ms if changed else 10) * MS * dice.uniform(0.85, 1.15)},
            test=test, log=log, context=context, chosen=1)
    tried(lambda changed, place: {"wall_ns": 10 * MS}, test="skip-draw:00000001", log=log,
          context=context, chosen=1, calls=0, refusal="<b>it writes to memory")
    return log


def test_gains_are_ranked_with_their_intervals(show, report):
    log = tries()
    page = show(log)
    gains = report(log)["gains"]
    assert page.texts("#gains > li > b") == [gain["change"] for gain in gains] == [
        "flat-shader", "mipmaps", "no-blend", "skip-draw"]
    *figures, refused = page.texts("#gains .figure")
    assert figures == [" ".join(row) for row in re.findall(
        r"(-?\d+% \(\S+ to \S+\)) +(\w+)", report.text(log))]
    assert [figure.split()[-1] for figure in figures] == ["helped", "helped", "hurt"]
    assert refused == "not measured inconclusive"
    assert "<b>it writes to memory" in page.text("#gains > li:last-child")

    zero = page.box("#gains .zero")["left"]
    full = page.box(".gain-bar")["right"] - zero
    ends = page.each("#gains .interval",
                     "[it.getBoundingClientRect().left, it.getBoundingClientRect().right]")
    assert [(x - zero) / full for pair in ends for x in pair] == pytest.approx(
        [gain[end] for gain in gains[:3] for end in ("low", "high")], abs=0.01)
    page.resize(390, 800)
    assert page.cut_off() == []


def test_a_gain_leads_to_its_draw_and_its_context(show):
    log = tries()
    slower = log.context()
    for _ in range(3):
        slower.frame(wall_ns=90 * MS)
    page = show(log)
    assert not page.texts("#gains-box")
    assert re.match(r"Context 1.*: flat-shader gains \d+% \(", page.texts("#other-findings li")[0])
    page.click("#other-findings .link")
    page.click("#rows tr:last-child")
    assert page.text("#details .tried") == "Tried skip-draw: gain not measured, inconclusive."
    page.click("#gains .link")
    assert "ground" in page.text("#details h2")
    assert page.text("#details .tried") == "Tried flat-shader: gain {}, helped.".format(
        page.texts("#gains .figure b")[0])
