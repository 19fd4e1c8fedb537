"""The HTML report of a range of frames, and of draws that only a part of the run has."""

import pytest
from browser import browser_fixture, show_fixture  # noqa: F401
from synthetic import MS, US, Log, draw, op, program, split, stall, whole_pass
from synthetic import report_fixture  # noqa: F401

LARGE = {"target": "2D", "width": 8192, "height": 4096, "depth": 1, "levels": 14,
         "format": "RGBA8", "min_filter": "LINEAR", "mag_filter": "LINEAR", "bytes": 128 << 20}
STALLED = split({"texture": 0.8}, textures=[LARGE])
WAIT = {"kind": "wait", "call": "glFinish", "site": 2, "index": 1, "ns": 4 * MS,
        "blocked_ns": 4 * MS}


def sited_log():
    log = Log()
    for site, module in enumerate(["scene", "hud", "loader"], 1):
        log.add(type="site", site=site, stack=[{"module": f"/gone/{module}", "offset": 16}])
    return log


def journey(floor_ns=0):
    """Water until frame 200, and from then on a cliff and a wait. Some draws are in a run."""
    log = sited_log()
    context = log.context()
    for number in range(1, 401):
        is_late = number > 200
        own = [op(9, MS // 2), draw(1, (2 if is_late else 4) * MS, label="sky", site=1),
               draw(3, 8 * MS, label="cliff", program=program(3), site=1, **STALLED) if is_late
               else draw(2, 3 * MS, label="water", program=program(2), site=2),
               draw(4, MS, count=10), draw(5, 1500 * US, label="hud", site=2, **{"pass": 1})]
        scene_ns, hud_ns = sum(line["gpu_ns"] for line in own[:-1]), own[-1]["gpu_ns"]
        if number % 20 == 0:
            context.frame([{**line, "gpu_ns": line["gpu_ns"] + floor_ns} for line in own], "draw")
        elif number % 20 == 10:
            context.frame([whole_pass(0, scene_ns), whole_pass(1, hud_ns)], "pass",
                          gpu_ns=scene_ns + hud_ns)
        else:
            context.frame(wall_ns=20 * MS, draws=13, watched=number % 10 == 5 or None,
                          events=[WAIT] if is_late and number % 10 == 5 else None)
    return log


def group_by(page, grouping):
    page.each("#grouping", f"(it.value = '{grouping}', it.dispatchEvent(new Event('change')))")


def titles(page):
    return page.texts("#findings > li > b")


@pytest.mark.parametrize("floor_ns", [0, 400 * US])
def test_the_table_of_a_range_is_that_of_a_report_on_it(show, report, floor_ns):
    log = journey(floor_ns)
    page = show(log)
    for first, last in (1, 200), (201, 400):
        page.show_range(first, last)
        assert page.text("#table-scope") == f"frames {first} to {last}"
        for grouping in "draw", "program", "pass", "label", "site":
            group_by(page, grouping)
            rows = report(log, "--frames", f"{first}-{last}", "--by", grouping)["rows"]
            assert page.column(grouping) == [row["name"] for row in rows]
            assert [float(cell.rstrip("%")) for cell in page.column("share")] == pytest.approx(
                [100 * row["share"] for row in rows], abs=0.51)
            assert page.column("per frame") == page.evaluate(
                f"{[row['gpu_ns'] for row in rows]}.map(words.ns)")


def test_loading_work_is_no_part_of_a_ranges_usual_frame(show):
    log = Log()
    context = log.context()
    context.frame([draw(1, 2 * MS), op(2, 300 * MS), draw(3, 900 * MS, count=30)], "draw")
    for _ in range(9):
        context.frame([draw(1, 2 * MS)], "draw")
    page = show(log)
    page.enter("#range-last", "5")
    assert (page.column("share"), page.column("per frame")) == (["100%", "–"], ["2.00 ms", "–"])
    page.click("#rows tr:last-child")
    assert "once in frames 1 to 5, when it took 300 ms" in page.text("#row-cost")


def test_a_range_with_no_measured_frame_has_no_rows(show):
    page = show(journey())
    page.show_range(201, 209)
    assert not page.texts("#rows tr")
    assert page.text("#row-count") == "No draw was measured in these frames."
    page.click("#timeline", 0.3, 0.6)
    assert page.text("#row-cost") == "Its GPU time was not measured in frames 201 to 209."


def test_findings_follow_the_range(show, report):
    log = journey()
    page = show(log)
    whole = {finding["kind"]: finding for finding in report(log)["findings"]}
    assert set(whole) == {"texture-stall", "sync"}
    assert titles(page) == [finding["title"] for finding in whole.values()]

    page.show_range(1, 200)
    assert not titles(page)
    assert page.text("#findings-absent") == "Not seen in these frames: 2 findings of the whole run."
    page.show_range(201, 400)
    stalled, waiting = titles(page)
    assert whole["texture-stall"]["cost_ns"] == pytest.approx(3.2 * MS, rel=0.01)
    assert stalled.endswith("texture-stall, about 6.40 ms a frame in this range.")
    assert waiting == whole["sync"]["title"][:-1] + " over the whole run."
    page.click("#findings .link")
    assert "cliff" in page.text("#details h2")
    assert page.text("#details .fix") == whole["texture-stall"]["fix"]


def test_what_is_minor_in_the_run_is_a_finding_where_it_is_dear(show):
    log = Log()
    context = log.context()
    for number in range(1, 201):
        flash = [draw(2, 5 * MS, **STALLED)] if 100 <= number < 104 else []
        context.frame([draw(1, 5 * MS, method="query"), *flash], "draw")
    page = show(log)
    assert page.text("#findings-absent") == "None."
    page.show_range(100, 103)
    assert titles(page)[0].endswith("texture-stall, about 4.00 ms a frame in this range.")


def test_findings_of_another_context_lead_there(show):
    log = journey()
    slower = log.context()
    for _ in range(3):
        slower.frame(wall_ns=90 * MS)
    page = show(log)
    assert not titles(page)
    others = page.texts("#other-findings li")
    page.click("#other-findings .link")
    assert page.text("#section-title").startswith("Context 1") and titles(page) == others
    assert page.evaluate("document.activeElement.id") == "findings-panel"


@pytest.mark.parametrize("typed, shown", [
    ([("first", "300"), ("last", "350")], [300, 350]),
    ([("last", "50"), ("first", "20")], [20, 50]),
    ([("last", "350"), ("first", "300")], [300, 350]),
    ([("first", "")], [1, 200]),
    ([("last", "")], [100, 400]),
    ([("last", "9999")], [100, 400]),
    ([("first", "200")], [200, 200]),
])
def test_typed_frames_are_the_range(show, typed, shown):
    page = show(journey())
    page.show_range(100, 200)
    for end, text in typed:
        page.enter(f"#range-{end}", text)
    assert page.shown_range() == shown


def test_a_range_typed_with_tab_holds_no_frame_beyond_it(show):
    log = Log()
    context = log.context()
    for number in range(1, 101):
        context.frame(surface=1 if number % 10 == 0 else 2, wall_ns=(9 - number % 10) * MS + MS)
    page = show(log)
    page.show_range(10, 30)
    page.each("#range-first", "(it.focus(), it.select())")
    page.press(*"55", "Tab", *"85", "Enter")
    assert page.shown_range() == [60, 80]


def loading_then_scene(loading_frames, loader_site):
    """A loading screen whose one draw has the id of the scene's heaviest."""
    log = sited_log()
    context = log.context()
    for _ in range(loading_frames):
        context.frame([draw(1, MS, site=loader_site, memory_stall=stall(0.1, "bus", "panfrost")),
                       whole_pass(0, MS, target={"framebuffer": 0, "width": 32, "height": 32})],
                      "draw")
    for number in range(200):
        work = [draw(1, 9 * MS, site=1, **STALLED), *[draw(n, 100 * US) for n in range(2, 12)],
                whole_pass(0, 10 * MS)]
        context.frame(*((work, "draw") if number % 20 == 10 else ()), draws=11)
    return log


@pytest.mark.parametrize("loading_frames, site, module, remark", [
    (20, 3, "loader", "in the opening"),
    (20, 1, "scene", "in the opening"),
    (1, 3, "loader", "from another call site"),
])
def test_a_draw_is_not_taken_for_another_with_its_id(show, loading_frames, site, module, remark):
    page = show(loading_then_scene(loading_frames, site))
    assert page.texts("#row-stack li") == ["scene+0x10"]
    page.focus("#chart")
    page.press("Home")
    page.click("#timeline", 0.5, 0.6)
    assert page.text("#details h2").endswith(remark)
    assert page.texts("#row-stack li") == [f"{module}+0x10"]
    assert page.text("#span-readout").endswith("1.00 ms · 10% bus stalls")
    assert page.terms("#details")["bus stalls"].startswith("10%")
    assert "texture" not in page.text("#details") and not page.texts("#rows [aria-selected=true]")

    page.enter("#range-last", str(loading_frames))
    assert page.column("draw") == page.texts("#details h2")
    assert (page.column("per frame"), page.column("stall")) == (["1.00 ms"], ["10%"])
    assert not titles(page)


def test_a_pass_of_the_opening_is_not_the_scenes(show):
    page = show(loading_then_scene(20, 3))
    page.focus("#chart")
    page.press("Home")
    page.click("#timeline", 0.5, 0.15)
    assert page.text("#details h2") == "pass 0 in the opening"
    assert page.terms("#details")["target"] == "window, 32×32"
    assert "80%" not in page.text("#details") + page.text("#span-readout")
