"""`gpuframe report --format html`, as a person uses it in a browser."""

import json
import re

from browser import browser_fixture, show_fixture  # noqa: F401
from synthetic import MS, US, Log, draw, op, program, split, stall, trial, whole_pass

AXIS_PX = 52
DRAW_LANE_PX = 68
TEXTURE = {"target": "2D", "width": 8192, "height": 4096, "depth": 1, "levels": 1,
           "format": "RGBA8", "min_filter": "LINEAR", "mag_filter": "NEAREST", "bytes": 128 << 20}
HOSTILE = "</script><!--<script><img src=x onerror=\"document.title='run'\">&amp;\u2028\\\"é"


def scene(log=None):
    """Frames 1 to 100 take 10 ms, and from 51 on 20 ms. Each tenth is measured; 77 is a hitch."""
    log = log or Log()
    context = log.context(counters={"fragments": {"unit": "count", "backend": "pipeline"}})
    for number in range(1, 101):
        keys = {"wall_ns": (10 if number <= 50 else 20) * MS, "cpu_ns": 2 * MS, "compile_ns": 0}
        if number == 77:
            keys.update(wall_ns=90 * MS, compile_ns=70 * MS)
        work = [
            draw(1, 2 * MS, label="sky", memory_stall=stall(0, "bus", "panfrost"), method="query",
                 counters={"fragments": 900}),
            draw(2, (4 if number <= 50 else 6) * MS, label="terrain", program=program(2), site=1,
                 memory_stall=stall(1, "bus", "panfrost"), textures=[TEXTURE], method="query",
                 counters={"fragments": 300}),
            whole_pass(0, (6 if number <= 50 else 8) * MS),
            draw(3, 3 * MS, label="hud", method="query", **{"pass": 1}),
            whole_pass(1, 3 * MS),
        ]
        context.frame(*((work, "draw") if number % 10 == 0 else ()), **keys)
    return log


def names(page):
    return [re.search(r"(\w+):", name)[1] for name in page.texts("#rows td:first-child")]


def point(page, canvas, fraction, y):
    box = page.box(canvas)
    return box["x"] + AXIS_PX + fraction * (box["width"] - AXIS_PX), box["y"] + y


def colours(page, canvas, fraction, y):
    """The colours of eight pixels in a row, from a fraction of the way along a chart."""
    levels = page.each(canvas, f"""[...it.getContext("2d").getImageData(
        {AXIS_PX} + {fraction} * (it.width - {AXIS_PX}), {y}, 8, 1).data]""")[0]
    return {tuple(levels[i:i + 4]) for i in range(0, len(levels), 4)}


def go_to_frame(page, number):
    page.focus("#chart")
    page.press("Escape")
    page.enter("#range-first", str(number))
    page.focus("#chart")
    page.press("Home", "Escape")


def test_figures_are_those_of_the_other_formats(show, gpuframe):
    page = show(scene())
    text = gpuframe("report", "log.jsonl").stdout
    figures = page.terms("#section-figures")
    assert "100 frames, median {median}, p95 {p95}, p99 {p99}".format(**figures) in text
    assert names(page) == ["terrain", "hud", "sky"]
    assert list(zip(page.column("share"), page.column("per frame"))) == re.findall(
        r"^ +(\d+%) +(\S+ ms)", text, re.M)
    assert all(note in " ".join(text.split()) for note in page.texts("#notes li"))
    assert page.texts("#notes li") and not page.texts(".notice")


def test_brushing_zooms_and_sums_up_the_range(show):
    page = show(scene())
    page.drag(point(page, "#chart", 0.605, 50), point(page, "#chart", 0.795, 50))
    assert page.shown_range() == [61, 80]
    assert "18 undisturbed frames, median 20.0 ms" in page.text("#range-figures")
    assert "slowest 90.0 ms" in page.text("#range-figures")
    assert page.text("#range-figures code") == "--context 1 --frames 61-80"
    assert page.column("per frame") == ["6.00 ms", "3.00 ms", "2.00 ms"]

    page.drag(point(page, "#overview", 0.205, 10), point(page, "#overview", 0.005, 10))
    assert page.shown_range() == [1, 21]
    assert page.column("per frame")[0] == "4.00 ms"
    page.drag(point(page, "#chart", 0.5, 50), point(page, "#chart", 0.5, 50))
    assert page.text("#frame-title") == "Frame 11"
    page.click("#range-reset")
    assert page.shown_range() == [1, 100]
    assert not page.text("#range-figures") and page.text("#table-scope") == "whole run"


def test_the_chart_counts_freezes_and_not_frames_that_found_the_gpu_idle(show):
    log = Log()
    context = log.context()
    for number in range(1, 81):
        keys = {"wall_ns": 8 * MS, "sync_ns": 7 * MS}
        if number % 10 == 0:
            keys.update(detail="pass", wall_ns=38 * MS, overhead_ns=30 * MS, gpu_ns=8 * MS)
        if number % 10 in (1, 2) and number > 10:
            keys.update(wall_ns=70 * US, sync_ns=0)
        if number % 10 == 5 or number == 40:
            sleep_ns = (200 if number == 40 else 50) * MS
            keys.update(wall_ns=keys["wall_ns"] + sleep_ns, idle_ns=sleep_ns)
        context.frame(**keys)
    page = show(log)
    causes = [text.split(", ")[1] for text in page.texts("#slow-frames button")]
    assert causes == ["blocked"] * 9 + ["measuring"] * 7
    assert page.texts("#slow-frames button")[0] == (
        "frame 40: 208 ms, blocked, at 0.55 s (00:00:00 UTC)")
    page.enter("#range-first", "2")
    assert "58 undisturbed frames, median 8.00 ms, p95 58.0 ms, slowest 208 ms" in page.text(
        "#range-figures")
    assert page.terms("#section-figures")["p99"] == "208 ms"


def test_a_slow_frame_leads_to_its_cause_and_the_nearest_timeline(show):
    page = show(scene())
    page.click("#slow-frames button")
    assert page.text("#frame-title") == "Frame 77"
    assert page.terms("#frame-figures") == {"time": "90.0 ms", "GPU": "not measured",
                                            "CPU": "2.00 ms", "compiles": "70.0 ms", "draws": "0"}
    assert "compiling shaders" in page.text("#timeline-caption")
    assert "were not timed. Shown is frame 80" in page.text("#timeline-caption")


def test_timeline_is_to_scale_and_coloured_by_stalls(show):
    page = show(scene())
    go_to_frame(page, 10)
    # Sky ends at 2 of 9 ms, and terrain at 6.
    for fraction in (0.02, 0.2):
        assert colours(page, "#timeline", fraction, DRAW_LANE_PX) == {(191, 224, 236, 255)}
    for fraction in (0.23, 0.65):
        assert colours(page, "#timeline", fraction, DRAW_LANE_PX) == {(165, 28, 28, 255)}
    assert (0, 0, 0, 0) in colours(page, "#timeline", 0.68, DRAW_LANE_PX), "hatched"

    page.drag(*[point(page, "#timeline", 0.8, DRAW_LANE_PX)] * 2)
    assert page.text("#span-readout") == (
        page.text("#details h2") + " · 3.00 ms · stalls not measured")
    assert "hud" in page.text("#details h2") and "hud" in page.text("#rows [aria-selected=true]")
    page.drag(point(page, "#timeline", 0.3, 10), point(page, "#timeline", 0.5, 10))
    assert colours(page, "#timeline", 0.02, DRAW_LANE_PX) == {(165, 28, 28, 255)}


def test_timeline_of_whole_passes_and_of_runs_of_draws(show):
    log = Log()
    context = log.context()
    context.frame([whole_pass(0, 3 * MS, memory_stall=stall(0.4, "bus", "panfrost"))], "pass")
    context.frame([op(1, 1 * MS), draw(1, 2 * MS, count=40), draw(2, 1 * MS)], "draw")
    page = show(log)
    page.focus("#timeline")
    page.press("Home", "ArrowRight")
    assert page.text("#span-readout").startswith("40 draws measured as one · 2.00 ms")
    page.press("ArrowRight")
    assert re.match(r"#40 glDrawArrays[^·]* · 1.00 ms", page.text("#span-readout"))
    page.click("#measured-previous")
    page.focus("#timeline")
    page.press("ArrowRight")
    assert page.text("#span-readout").startswith("pass 0: window, 640×480 · 3.00 ms · 40% bus")
    assert page.terms("#details")["target"] == "window, 640×480"


def test_table_sorts_with_the_unmeasured_last(show):
    page = show(scene())
    page.click("#sort-stall")
    assert names(page) == ["terrain", "sky", "hud"]
    assert page.column("stall") == ["100% 4.96 ms", "0%", "–"]
    page.click("#sort-stall")
    assert names(page) == ["sky", "terrain", "hud"]
    assert page.each("th[aria-sort]", "[it.textContent, it.ariaSort]") == [["stall", "ascending"]]
    page.click("#sort-counter")
    assert page.column("fragments") == ["900", "300", "–"]
    page.enter("#filter", "TERR")
    assert names(page) == ["terrain"]


def test_options_choose_what_the_page_opens_with(show):
    page = show(scene(), "--by", "label", "--sort", "fragments", "--top", 2, "--frames", "11-30")
    assert page.texts("#rows td:first-child") == ["sky", "terrain"]
    assert "the 1 lowest-ranked row" in page.text("#rows-left-out")
    assert page.shown_range() == [11, 30]
    page.click("#details .link")
    assert page.each("#grouping", "it.value") == ["draw"]
    assert page.text("#details h2").startswith("#0 sky")


def test_a_draw_has_its_counters_textures_and_shaders(show):
    log = Log()
    source = "#version 300 es\r\nvoid main() {\r\n\tif (a < b) discard;\r\n}\r\n"
    log.add(type="site", site=1, stack=[{"module": "/opt/game", "offset": 0x1234}])
    for _ in range(2):
        log.add(type="program", program=program(2), label="ground", link_ns=3 * MS)
        log.add(type="shader", program=program(2), stage="fragment", source=source,
                stats={"instructions": 1234, "spills": 0})
        log.add(type="shader", program=program(2), stage="vertex", source="void main() {}")
    page = show(scene(log))
    log.add(type="shader", program=program(2), stage="fragment", variant="SIMD16", at_draw=True,
            stats={"instructions": 77})
    assert page.terms("#details")["fragments"] == "300"
    assert page.terms("#details")["bus stalls"].startswith("100%, from the panfrost")
    assert page.texts("#details li") == [
        "8192×4096 RGBA8, 128 MiB 2D, no mipmaps, min LINEAR, mag NEAREST", "game+0x1234"]
    assert page.texts("#shaders code") == ["void main() {}", source.replace("\r", "").strip()]
    assert page.terms("#shaders") == {"linked in": "3.00 ms", "instructions": "1,234",
                                      "spills": "0"}
    assert page.texts("#shaders h3") == ["vertex the driver reported no statistics", "fragment"]
    page.click("#rows tr:last-child")
    assert "GPUFRAME_SHADERS=1" in page.text("#shaders")

    page = show(log)
    assert page.texts("#shaders .stages dd") == ["1,234", "0", "77", "SIMD16, compiled at a draw"]


def test_a_real_draw_has_its_source_line(show, record):
    page = show(record("measuring/player", 4, "draw", "swap", GPUFRAME_DETAIL="all").path)
    calls = page.texts("#details ol li")
    assert re.fullmatch(r"draw actions\.c:\d+", calls[0]) and calls[-1].startswith("main player.c:")


def test_keyboard_reaches_everything(show):
    page = show(scene(scene()))
    stops = []
    # One more Tab would leave the page.
    while "timeline" not in stops and len(stops) < 40:
        page.press("Tab")
        stops.append(page.evaluate("document.activeElement.closest('[id]')?.id"))
    wanted = ["contexts", "chart", "range-first", "slow-frames", "grouping", "counter", "filter",
              "sort-stall", "rows", "details", "timeline"]
    assert [stop for stop in dict.fromkeys(stops) if stop in wanted] == wanted

    page.focus("#contexts [aria-selected=true]")
    page.press("ArrowDown")
    assert page.text("#section-title") == "Context 2 (terrain)"
    page.focus("#chart")
    page.press("Home", "ArrowRight", "]", "]", "]", "[", "ArrowLeft")
    assert page.text("#frame-title") == "Frame 19"
    assert page.each("#chart", "it.ariaValueText") == ["Frame 19: 10.0 ms"]
    page.press("+", "+")
    assert page.shown_range() == [7, 31]
    page.press("End", "ArrowRight")
    assert page.shown_range() == [20, 44]

    page.focus("#timeline")
    page.press("End", "ArrowUp")
    assert page.text("#details h2").startswith("pass 1")
    page.press("ArrowLeft", "ArrowDown")
    assert page.text("#details h2").startswith("#0 sky")
    page.focus("#sort-name")
    page.press("Enter", "Enter")
    assert names(page) == ["hud", "terrain", "sky"]
    page.focus("#rows [aria-selected=true]")
    page.press("ArrowUp")
    assert "terrain" in page.text("#details h2") and "terrain" in page.text("#rows :focus")


def test_the_hosts_text_stays_text(show):
    log = Log(command=[HOSTILE])
    log.add(type="program", program=program(1), label=HOSTILE)
    log.add(type="shader", program=program(1), stage="vertex", source=HOSTILE, variant=HOSTILE,
            stats={HOSTILE: 1, "broken": float("nan")})
    log.add(type="site", site=1, stack=[{"module": "<b>game", "offset": 1}])
    context = log.context(renderer=HOSTILE, backends=[
        {"name": "timer", "active": False, "reason": HOSTILE}])
    context.frame([draw(1, 2 * MS, label=HOSTILE, site=1, textures=[{"format": HOSTILE}],
                        counters={HOSTILE: 5, "constructor": 1}),
                   draw(2, MS, label="é" * 50_000, counters={"__proto__": 2})], "draw")
    page = show(log)
    for place in ("#command", "#driver", "#rows td", "#span-readout", "#details h2", "#details dt",
                  "#details li", "#columns", "#shaders h2", "#shaders code", "#shaders dd",
                  "#notes"):
        assert HOSTILE in page.text(place), place
    assert "<b>game+0x1" in page.texts("#details li")
    assert page.terms("#shaders")["broken"] == "not measured"
    assert page.evaluate("document.images.length") == 0
    page.click("#rows tr:last-child")
    assert page.evaluate("document.body.scrollWidth <= innerWidth")


def test_nothing_unmeasured_reads_as_zero(show):
    log = Log()
    context = log.context()
    untimed = {**draw(1, 0, memory_stall={"skipped": "it writes to an image"}), "gpu_ns": None}
    context.frame([untimed], "draw")
    context.frame()
    log.context().frame(end="exit")
    page = show(log)
    assert page.terms("#section-figures")["GPU"] == "not measured"
    assert page.terms("#frame-figures")["CPU"] == "not measured"
    assert page.texts("#rows td")[1:] == ["–"] * 4
    assert page.text("#row-cost") == "Its GPU time was not measured."
    assert page.terms("#details")["memory stalls"] == "not measured: it writes to an image"
    assert "Not timed, so not drawn: 1" in page.text("#timeline-caption")
    assert "time not measured" in page.text("#span-readout")
    for context in page.texts("#contexts li"):
        shown = page.evaluate("byId('page').innerText").replace("Memory stalls 0%", "")
        assert not re.search(r"\b0 ns|\b0%|NaN|undefined|null|false", shown), context
        page.click("#contexts li:last-child")
    assert page.terms("#frame-figures")["time"] == "not measured"
    assert page.text("#row-count") == "No draw was measured in these frames."


def test_a_log_without_frames_says_so(show):
    page = show(Log())
    assert page.text(".notice") == "The log holds no whole frame."


def test_thirty_contexts_fit_and_keep_their_own_frames(show):
    log = Log()
    contexts = [log.context() for _ in range(30)]
    for _ in range(3):
        for context in contexts:
            time_ns = (99 if context.serial == 17 else context.serial) * MS
            context.frame([draw(1, time_ns)], "draw", time_ns)
    page = show(log)
    assert page.text("#section-title") == "Context 17", "the slowest"
    assert len(page.texts("#contexts li")) == 30
    assert all(page.each("#contexts li *", "it.scrollWidth <= it.clientWidth || !it.clientWidth"))
    page.click("#contexts li:last-child")
    assert page.terms("#frame-figures")["time"] == "30.0 ms"
    assert "30.0 ms" in page.text("#span-readout")


def test_runs_and_surfaces_are_kept_apart(show, tmp_path):
    logs = [Log(command=["first"]), Log(command=["second"])]
    for run, log in enumerate(logs, 1):
        log.add(type="shader", program=program(1), stage="vertex", stats={"instructions": run})
        context = log.context()
        for surface in (1, 2):
            context.frame([draw(1, MS)], "draw", (10 * run + surface) * MS, surface=surface)
    (tmp_path / "joined.jsonl").write_text(logs[0].text() + logs[1].text())
    page = show(tmp_path / "joined.jsonl")
    page.click("#contexts li:nth-child(3)")
    assert page.text("#section-title") == "Context 1, surface 1 of run 2"
    assert page.text("#command") == "second"
    assert page.terms("#frame-figures")["time"] == "21.0 ms"
    assert page.terms("#shaders") == {"instructions": "2"}


def long_log(path, frames, hitches):
    """Frames of 10 ms in context 1, of which `hitches` take 80 ms, and five in context 2."""
    log = Log()
    log.context()
    short = log.context()
    for _ in range(5):
        short.frame()
    line = '{"type":"frame","context":1,"frame":%d,"wall_ns":%d}\n'
    path.write_text(log.text(ended=False) + "".join(
        line % (frame, (80 if frame in hitches else 10) * MS) for frame in range(frames)))
    return path


def test_a_hundred_thousand_frames_are_all_there(show, tmp_path):
    page = show(long_log(tmp_path / "long.jsonl", 100_000, {54_321}), "--context", 1)
    assert not page.texts(".notice")
    assert page.evaluate("document.querySelectorAll('*').length") < 500
    assert len(colours(page, "#chart", 0.54, 20)) > 1, "the hitch shows"
    assert len(colours(page, "#chart", 0.64, 20)) == 1
    page.enter("#range-first", "54000")
    page.enter("#range-last", "54999")
    assert "1,000 undisturbed frames, median 10.0 ms" in page.text("#range-figures")


def test_more_frames_are_thinned_without_losing_a_hitch(show, tmp_path):
    hitches = [0, 1001, 131_071, 279_999]
    page = show(long_log(tmp_path / "long.jsonl", 280_000, set(hitches)))
    page.click("#contexts li:first-child")
    assert page.shown_range() == [1, 5] and not page.texts(".notice")
    page.click("#contexts li:last-child")
    assert "of every 4 frames the chart has only the slowest" in page.text("#frames-left-out")
    assert page.terms("#section-figures")["frames"] == "280,000"
    frames = json.loads(page.evaluate("byId('section-1').textContent"))["frames"]
    assert len(frames["number"]) == 70_000
    assert [frame for frame, ms in zip(frames["number"], frames["time_ms"]) if ms == 80] == hitches
    page.enter("#range-last", "5000")
    assert "median" not in page.text("#range-figures")


def test_timelines_and_rows_are_bounded(show):
    log = Log()
    context = log.context()
    for _ in range(4):
        context.frame([draw(number, 100 * US) for number in range(1, 20_011)], "draw")
    page = show(log)
    assert "last 10 draws and passes" in page.text("#timeline-left-out")
    assert "only 1 in 2 of the measured frames" in page.text("#timeline-left-out")
    assert "10,010 lowest-ranked rows" in page.text("#rows-left-out")
    page.click("#more-rows")
    assert page.text("#row-count").startswith("200 of 10,000 rows")
    go_to_frame(page, 3)
    assert page.text("#timeline-left-out code") == "--context 1 --frames 3"


def test_contexts_and_shaders_are_bounded(show, tmp_path):
    log = Log()
    for number in range(1, 61):
        log.add(type="shader", program=program(number), stage="vertex", source="x" * 300_000)
    log.context().frame([draw(n, n * MS, program=program(n)) for n in range(1, 61)], "draw")
    for _ in range(299):
        log.context().frame()
    page = show(log)
    assert "44 later contexts" in page.text("#report-left-out")
    assert (tmp_path / "report.html").stat().st_size < 9 << 20
    assert page.text("#shaders code").endswith("xxx…"), "the heaviest, though it came last"
    page.click("#rows tr:last-child")
    assert "Left out" in page.text("#shaders .notice") and not page.texts("#shaders code")


def test_the_page_needs_no_browser_and_no_second_reading(gpuframe, tmp_path):
    log = scene(Log(command=[HOSTILE])).write(tmp_path / "log.jsonl")
    html = gpuframe("report", "-", "--format", "html", stdin=log.read_bytes()).stdout
    assert html == gpuframe("report", log, "--format", "html").stdout
    assert not re.search(r"<[^>]*\b(src|href)=|url\(|@import", html)
    blocks = dict(re.findall(r'<script type="application/json" id="(.*?)">([^<]*)</script>', html))
    assert json.loads(blocks["report"])["runs"][0]["line"]["command"] == [HOSTILE]
    assert json.loads(blocks["section-0"])["frames"]["number"] == list(range(1, 101))


def test_any_trial_marks_its_span(gpuframe, tmp_path):
    log = Log()
    log.context().frame([draw(1, MS, experiment=trial(geometry_ns=US)),
                         draw(2, MS, experiment=trial(MS, US)), draw(3, MS)], "draw")
    html = gpuframe("report", log.write(tmp_path / "log.jsonl"), "--format", "html").stdout
    spans = json.loads(re.search(r'id="section-0">([^<]*)<', html)[1])["shapes"]
    assert [span.get("trial", False) for span in spans] == [True, True, False]


def test_stalls_show_their_kinds_their_gaps_and_their_reasons(show):
    log = Log()
    context = log.context()
    buffers = [{"use": "vertex", "bytes": 256 << 20, "stride": 64}]
    for _ in range(2):
        context.frame([
            draw(1, 5 * MS, **split({"texture": 0.1, "vertex": 0.7}, ["buffer"], buffers=buffers)),
            draw(2, 3 * MS, **split({"texture": 0}, ["framebuffer"])),
            draw(3, 2 * MS, memory_stall={"skipped": "it is a display list"})], "draw")
    page = show(log)
    assert page.column("stall") == ["≥80%", "≥0%", "–"]
    assert "Not measured: it is a display list" in page.each("#rows span", "it.title")
    facts = page.terms("#details")
    assert facts["memory stalls"] == "≥80%, from repeating it, 2 samples"
    assert facts["by kind"] == "vertex 70%, texture 10%, buffer not tested"
    assert page.texts("#details li") == ["vertex, 256 MiB, stride 64"]

    assert len(colours(page, "#timeline", 0.7, DRAW_LANE_PX)) > 1, "hatched"
    page.drag(*[point(page, "#timeline", 0.7, DRAW_LANE_PX)] * 2)
    assert page.text("#span-readout").split(" · ")[2:4] == [
        "≥0% memory stalls over the run", "texture 0%, framebuffer not tested"]
    page.drag(*[point(page, "#timeline", 0.9, DRAW_LANE_PX)] * 2)
    assert page.text("#span-readout").endswith("stalls not measured: it is a display list")
    assert page.terms("#details")["memory stalls"] == "not measured: it is a display list"
