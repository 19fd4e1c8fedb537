"""The HTML report keeps its place, fits a phone, and agrees with the text report."""

import re

from browser import browser_fixture, show_fixture  # noqa: F401
from synthetic import MS, US, Log, draw, program, split, stall
from synthetic import report_fixture  # noqa: F401

PHONE = (390, 800)
LONG = "SceneGraph::DeferredRenderer::drawEveryTransparentMeshOfTheWorld"


def crowd(contexts=2):
    """In each context 150 draws, the last the heaviest, in each tenth of 100 frames."""
    log = Log()
    log.add(type="site", site=1, stack=[{"module": f"/gone/{LONG}.so", "offset": 16}])
    log.add(type="shader", program=program(1), stage="fragment", source="x;\n" * 200)
    for serial in range(contexts):
        context = log.context(counters={"fragments": {"unit": "count", "backend": "pipeline"}})
        work = [draw(n, (n + 50) * 10 * US, label=f"{LONG}/{'oak' if n % 2 else 'fir'} {n}", site=1,
                     method="query", counters={"fragments": n * 1000},
                     **split({"texture": 0.5, "vertex": 0.2}, ["buffer"])) for n in range(1, 151)]
        for number in range(1, 101):
            context.frame(*((work, "draw") if number % 10 == 0 else ([], "none")),
                          (300 - serial * 100) * MS)
    return log


def view(page):
    return {"context": page.texts("#contexts [aria-selected=true], #section-title"),
            "range": page.shown_range(), "frame": page.text("#frame-title"),
            "controls": page.each("#grouping, #counter, #filter", "it.value"),
            "table": page.texts("#table-title, th[aria-sort], #rows tr"),
            "row": page.texts("#rows [aria-selected=true], #details h2")}


def remembered_view(page):
    page.until("history.state.range.join() === [byId('range-first').value - 1,"
               " byId('range-last').value - 1].join() &&"
               " history.state.table.filter === byId('filter').value &&"
               " byId('rows').children[history.state.row]?.ariaSelected === 'true' &&"
               " byId('contexts').children[history.state.section].ariaSelected === 'true'")
    return view(page)


def focus_of(page):
    return page.evaluate("document.activeElement.closest('[id]')?.id")


def test_stalls_read_and_rank_as_in_the_text(show, report):
    log = Log()
    context = log.context()
    for number in range(6):
        noisy = split({"texture": 0.05 if number % 2 else 0.95})
        context.frame([
            draw(1, MS, label="small", **split({"texture": 0.9})),
            draw(2, 20 * MS, label="large", **split({"texture": 0.2})),
            draw(3, 4 * MS, label="once", **(split({"texture": 0.6}) if number == 0 else {})),
            draw(4, 3 * MS, label="noisy", **noisy),
            draw(5, MS // 2, label="full", **split({"texture": 1}, ["buffer"])),
            draw(6, 6 * MS, label="calm", memory_stall=stall(0, "bus", "panfrost")),
            draw(7, 7 * MS, label="unknown")], "draw")
    page = show(log)
    page.click("#sort-stall")
    text = report.text(log, "--sort", "stall")
    rows = re.findall(r"^ +\d+% +\S+ [mµu]s +(\S+) .*?(\w+):", text, re.M)
    shown = [(cell.split()[0].replace("–", "-"), re.search(r"(\w+):", name)[1])
             for cell, name in zip(page.column("stall"), page.column("draw"))]
    assert shown == rows and len(rows) == 7
    assert shown[:2] == [("20%", "large"), ("~60%", "once")]
    page.click("#rows tr:nth-child(2)")
    assert page.terms("#details")["memory stalls"].startswith("~60%")
    assert "~60% memory stalls" in page.text("#span-readout")

    page = show(log, "--sort", "stall")
    assert page.texts("th[aria-sort]") == ["stall"] and "large" in page.column("draw")[0]


def test_a_draw_has_one_number(show):
    log = Log()
    context = log.context()
    for extra in 0, 0, 0, 8:
        context.frame([*[draw(n, 10 * US) for n in range(2, 5 + extra)], draw(1, 9 * MS)], "draw")
    page = show(log)
    assert page.text("#frame-title") == "Frame 4", "where it comes twelfth"
    for place in "#rows [aria-selected=true]", "#details", "#span-readout":
        assert re.findall(r"#\d+", page.text(place)) == ["#3"], place


def test_draws_and_contexts_go_by_their_names(show, report):
    log = Log()
    for number, title in enumerate(["water.frag", "<b>fire.frag"], 1):
        log.add(type="program", program=program(number), title=title)
        context = log.context()
        for _ in range(3):
            context.frame([draw(number, MS, program=program(number))], "draw", number * MS)
    page = show(log)
    names = [context["name"] for context in report(log)["contexts"]]
    assert page.texts("#contexts span.clip") == names and "fire" in names[1]
    assert page.text("#section-title") == f"Context 2 ({names[1]})"
    for place in "#rows .name", "#details h2", "#span-readout":
        assert re.match(r".*fire\.frag #0: ", page.text(place)), place


def test_the_filter_takes_words_and_stays_in_its_context(show):
    page = show(crowd())
    for text in "oak 147 ", " OAK  147", "147 oak":
        page.enter("#filter", text)
        assert ["oak 147" in name for name in page.column("draw")] == [True], text
    page.enter("#filter", "oak")
    page.focus("#grouping")
    page.press("l")
    assert len(page.column("label")) == 75 and "oak 149" in page.text("#details h2")
    page.click("#contexts li:last-child")
    assert page.each("#filter", "it.value") == [""]
    assert page.text("#row-count").startswith("100 of 150 rows")


def test_back_and_forward_bring_a_view_back_whole(show, tmp_path):
    page = show(crowd())
    opening = view(page)
    page.enter("#range-first", "40")
    page.focus("#grouping")
    page.press("l")
    page.click("#sort-counter")
    page.enter("#filter", "fir")
    page.click("#rows tr:nth-child(3)")
    zoomed = remembered_view(page)
    page.click("#contexts li:last-child")
    other = remembered_view(page)

    for step, wanted in (-1, zoomed), (1, other), (-1, zoomed):
        page.evaluate(f"new Promise((done) => (onpopstate = () => done(), history.go({step})))")
        assert view(page) == wanted
    (tmp_path / "elsewhere.html").write_text("<!DOCTYPE html><meta charset=utf-8>")
    page.leave_and_come_back(tmp_path / "elsewhere.html")
    assert view(page) == zoomed != opening


def test_a_new_report_at_the_same_address_starts_afresh(show, gpuframe, tmp_path):
    page = show(crowd())
    page.click("#contexts li:last-child")
    page.enter("#filter", "fir")
    remembered_view(page)
    gpuframe("report", crowd(1).write(tmp_path / "log.jsonl"), "--format", "html", "-o",
             "report.html")
    page.reload()
    assert page.each("#filter", "it.value") == [""] and len(page.column("draw")) == 100


def test_focus_and_scrolling_survive_a_redraw(show):
    page = show(crowd())
    page.click("#more-rows")
    assert focus_of(page) == "rows"
    page.click("#rows tr:nth-child(120)")
    page.each("#shaders pre, #details", "it.scrollTop = 40")
    page.focus("#chart")
    places = "#table-box, #shaders pre, #details, html"
    before = page.each(places, "it.scrollTop")
    chosen = page.text("#details h2")
    assert all(before[1:])
    page.press("+", "ArrowRight", "Escape")
    assert page.each(places, "it.scrollTop") == before and focus_of(page) == "chart"
    assert chosen == page.text("#details h2") == page.text("#rows [aria-selected=true] .name")

    page.focus("#rows [aria-selected=true]")
    page.press("ArrowUp")
    assert page.each("#shaders pre", "it.scrollTop") == [40], "the same program"
    for button in "sort-time", "measured-next":
        page.focus(f"#{button}")
        page.press(*["Enter"] * 10)
        assert focus_of(page) == button
    page.enter("#range-last", "50")
    page.focus("#range-reset")
    page.press("Enter")
    assert focus_of(page) == "range-reset" and page.shown_range() == [1, 100]

    page.focus("#grouping")
    page.press("s")
    page.focus("#details .link")
    page.press("Enter")
    assert focus_of(page) == "details"


def test_nothing_is_cut_off_on_a_phone(show):
    page = show(crowd(), size=PHONE)
    assert page.texts("#findings > li") and page.texts("#row-stack li")
    for grouping in "d", "s":
        page.focus("#grouping")
        page.press(grouping)
        page.click("#sort-stall")
        assert page.cut_off() == []
