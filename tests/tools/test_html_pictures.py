"""A log's pictures in the HTML report, on a target of 200x100 whose shapes have known places."""

import base64
import json
import re
import struct
import zlib

from browser import browser_fixture, show_fixture  # noqa: F401
from synthetic import MS, Log, draw, split

WIDTH, HEIGHT = 200, 100
GREY = 200
# As [x, y, width, height] from the lower left, and a point in each alone, from the upper left.
SKY, GROUND, SMOKE = [0, 50, 200, 50], [0, 0, 150, 50], [100, 25, 50, 50]
IN_SKY, IN_GROUND, IN_NOTHING = (0.2, 0.2), (0.2, 0.8), (0.9, 0.9)
SMOKE_ON_SKY, SMOKE_ON_GROUND = (0.6, 0.4), (0.6, 0.6)
TEXTURE = {"target": "2D", "width": 8192, "height": 4096, "depth": 1, "levels": 14,
           "format": "RGBA8", "min_filter": "LINEAR", "mag_filter": "LINEAR", "bytes": 128 << 20}


def png(level_at):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(
            ">I", zlib.crc32(kind + data))

    rows = b"".join(bytes([0, *(level_at(x, y) for x in range(WIDTH))])
                    for y in reversed(range(HEIGHT)))
    return base64.b64encode(
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 0, 0, 0, 0))
        + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")).decode()


def picture(level=GREY, **keys):
    return {"type": "picture", "pass": None, "index": None, "start_ns": None, "width": WIDTH,
            "height": HEIGHT, "png": png(lambda x, y: level), **keys}


def footprint(number, box, layers=1, **keys):
    left, bottom, width, height = box
    grey = png(lambda x, y: 16 * layers * (0 <= x - left < width and 0 <= y - bottom < height))
    return picture(**{"id": f"{number:08x}", "box": box, "layers": layers, "png": grey,
                      "coverage": width * height / WIDTH / HEIGHT, **keys})


WORK = [draw(4, 2 * MS, label="shadows"),
        *({**line, "pass": 1} for line in [
            draw(1, 1 * MS, label="sky", **split({"texture": 0})),
            draw(2, 6 * MS, label="ground", **split({"texture": 0.8}, textures=[TEXTURE])),
            draw(3, 4 * MS, label="smoke"), draw(5, MS // 2, label="hud")])]
TAKE = [picture(), footprint(1, SKY), footprint(2, GROUND), footprint(3, SMOKE, 3),
        picture(100, **{"pass": 0}), footprint(4, [0, 0, 100, 100], **{"pass": 0})]


def scene(takes):
    """Frames 1 to 60, of which each tenth is measured. `takes` has picture lines by frame."""
    log = Log()
    context = log.context()
    for number in range(1, 61):
        context.frame(*((WORK + takes.get(number, []), "draw") if number % 10 == 0 else ()))
    return log


def settled(page):
    page.until("byId('picture-panel').ariaBusy === 'false'")
    return page


def colours(page, *points):
    return [tuple(settled(page).each("#picture", f"""[...it.getContext("2d").getImageData(
        {x} * it.width, {y} * it.height, 1, 1).data]""")[0][:3]) for x, y in points]


def lit(page, *points, level=GREY):
    return [colour == (level,) * 3 for colour in colours(page, *points)]


def choose(page, label):
    page.click(f"#rows td[title*='{label}']")
    return settled(page)


def labels(page, selector):
    return [re.search(r"sky|ground|smoke|shadows", text)[0] for text in page.texts(selector)]


def test_the_chosen_rows_pixels_are_marked(show):
    page = show(scene({20: TAKE}))
    assert lit(page, IN_SKY, IN_GROUND, IN_NOTHING) == [False, True, False], "the heaviest"
    assert page.text("#picture-caption").endswith("on 38% of the pixels.")
    assert page.text("#frame-title") == "Frame 20"
    assert lit(choose(page, "smoke"), IN_GROUND, SMOKE_ON_SKY) == [False, True]
    assert page.text("#picture-caption").endswith("3.0 layers deep.")
    assert lit(choose(page, "hud"), IN_SKY, IN_GROUND, IN_NOTHING) == [True] * 3
    assert page.text("#picture-caption").startswith("Nothing is marked")

    page.focus("#grouping")
    page.press("ArrowDown", "ArrowDown")
    assert page.text("#details h2") == "pass 1"
    assert lit(page, IN_SKY, IN_GROUND, IN_NOTHING) == [True, True, False]


def test_a_real_draw_is_found_where_it_landed(show, record):
    run = record("pictures/shapes", "window", 3, GPUFRAME_PICTURES="1", GPUFRAME_DETAIL="all",
                 TEST_CONTEXT="gles")
    page = settled(show(run.path))
    # The first two shapes, on a target of 160x120.
    for line, (x, y) in zip(run.of("draw"), [(28, 28), (130, 105)]):
        page.click("#picture", x / 160, 1 - y / 120)
        assert len(settled(page).texts("#picture-draws button")) == 1
        assert page.terms("#details")["id"].startswith(line["id"])


def test_an_offscreen_draw_is_marked_on_its_own_target(show):
    page = choose(show(scene({20: TAKE})), "shadows")
    assert page.each("#picture-target", "it.value") == ["pass 0, offscreen"]
    assert lit(page, IN_SKY, IN_NOTHING, level=100) == [True, False]
    page.click("#picture", *IN_SKY)
    assert labels(settled(page), "#picture-draws li") == ["shadows"]
    page.focus("#picture-target")
    page.press("ArrowUp")
    assert lit(page, IN_SKY, IN_NOTHING) == [True, True]
    assert page.text("#picture-caption").startswith("Nothing is marked")


def test_a_click_lists_the_draws_there_and_chooses_the_dearest(show):
    page = settled(show(scene({20: TAKE})))
    for point, wanted in ((IN_SKY, ["sky"]), (SMOKE_ON_GROUND, ["smoke", "ground"]),
                          (SMOKE_ON_SKY, ["smoke", "sky"])):
        page.click("#picture", *point)
        assert labels(settled(page), "#picture-draws li") == wanted
        assert labels(page, "#rows [aria-selected=true], #details h2") == wanted[:1] * 2
    assert page.texts("#picture-draws .share") == ["30%", "7%"]
    page.click("#picture-draws li:last-child button")
    assert labels(settled(page), "#details h2, #picture-draws :focus") == ["sky", "sky"]
    page.click("#picture", *IN_NOTHING)
    assert settled(page).text("#picture-draws") == "No heavy draw is at that spot."
    page.focus("#picture")
    page.press(*["ArrowLeft"] * 7)
    assert labels(settled(page), "#picture-draws li") == ["ground"]


def test_maps_show_where_the_time_the_stalls_and_the_layers_are(show):
    page = choose(show(scene({20: TAKE})), "hud")

    def heat(name, *points):
        page.click(f"#map-{name}")
        return [red + green for red, green, _ in colours(page, *points)]

    sky, ground, smoke_on_sky, smoke_on_ground = heat(
        "time", IN_SKY, IN_GROUND, SMOKE_ON_SKY, SMOKE_ON_GROUND)
    assert sky < ground < smoke_on_sky < smoke_on_ground
    # 6 ms on 7,500 pixels, and 4 ms on 2,500.
    assert page.text("#map-legend") == "0  2.40 µs a pixel or more"
    assert page.text("#picture-caption") == (
        "It adds up 3 heavy draws, with 81% of the GPU time; the rest is grey.")
    assert len(set(colours(page, IN_NOTHING)[0])) == 1, "grey"

    sky, ground = heat("stalls", IN_SKY, IN_GROUND)
    assert sky < ground and "640 ns a pixel" in page.text("#map-legend")
    assert "hatched: stalls not measured" in page.text("#map-legend")
    for (x, y), is_hatched in (IN_SKY, False), (SMOKE_ON_SKY, True):
        row = colours(page, *((x + step / WIDTH, y) for step in range(6)))
        assert (len(set(row)) > 1) == is_hatched

    sky, ground, smoke_on_sky, smoke_on_ground = heat(
        "overdraw", IN_SKY, IN_GROUND, SMOKE_ON_SKY, SMOKE_ON_GROUND)
    assert sky == ground < smoke_on_sky == smoke_on_ground
    assert page.text("#map-legend") == "0  4 layers or more"


def test_the_picture_follows_the_frame_the_range_and_the_row(show):
    log = scene({10: [picture(), footprint(1, SKY)], 30: TAKE,
                 50: [picture(), footprint(2, GROUND), footprint(5, SMOKE)]})

    def frame(page):
        return settled(page).each("#picture-frame", "it.value")[0]

    page = show(log)
    assert frame(page) == "frame 30", "it has most of the time"
    assert frame(choose(page, "hud")) == "frame 50"
    page.focus("#chart")
    page.press("Home")
    assert frame(page) == "frame 10"
    page.show_range(25, 35)
    assert frame(page) == "frame 30"
    page.show_range(55, 60)
    assert frame(page) == "frame 50"
    assert page.text("#picture-caption").startswith("This range has no picture")
    assert show(log, "--frames", "25-45").each("#picture-frame", "it.length") == [1]
    assert not show(log, "--frames", "35-45").texts("#picture-panel")


def test_what_is_missing_or_damaged_says_so(show):
    reason = "</script><b>it is multisampled"
    page = settled(show(scene({20: [
        picture(png=None, skipped=reason), footprint(1, SKY, png="bm8gcG5n"),
        footprint(2, GROUND, png=None, skipped=reason) | {"box": None},
        footprint(3, [0, 0, 0, 0]) | {"box": None}, footprint(77, SKY, png="*")]})))
    assert page.text("#picture-caption") == f"No picture: {reason}. Nothing is marked: {reason}."
    assert choose(page, "sky").text("#picture-caption").endswith("footprint cannot be read.")
    assert choose(page, "smoke").text("#picture-caption").endswith("covers no pixel here.")
    page.click("#map-time")
    assert not re.search(r"NaN|undefined|null", settled(page).text("#picture-panel"))


def test_the_answer_is_on_the_first_screen(show):
    log = scene({20: TAKE})
    log.context().frame()
    page = settled(show(log, size=(1280, 800)))
    parts = "#picture, #rows [aria-selected=true], #row-cost, #row-why, #details .fix, #lead"
    bottoms = page.each(parts, "it.getBoundingClientRect().bottom + scrollY")
    assert len(bottoms) == 6 and max(bottoms) <= 800
    assert page.text("#lead") == "Finding: texture-stall, 4.80 ms a frame"
    page.click("#lead")
    assert page.each("#findings", "it.getBoundingClientRect().top < 800") == [True]
    page.resize(390, 800)
    page.click("#picture", *SMOKE_ON_GROUND)
    assert settled(page).cut_off() == [] and len(page.texts("#picture-draws li")) == 2


def takes_in(gpuframe, log, tmp_path):
    html = gpuframe("report", log.write(tmp_path / "log.jsonl"), "--format", "html").stdout
    return [json.loads(text) for text in re.findall(r'id="pictures-\d+">([^<]*)<', html)]


def test_pictures_are_bounded_and_spread_over_the_run(gpuframe, tmp_path):
    log = Log()
    context = log.context()
    large = picture(png="A" * (1 << 20))
    for _ in range(40):
        context.frame([draw(1, MS), large], "draw")
    [found] = takes_in(gpuframe, log, tmp_path)
    frames = [take["frame"] for take in found["takes"]]
    assert (len(frames), found["left_out"]) == (15, 25)
    assert frames[0] == 1 and max(b - a for a, b in zip(frames, [*frames[1:], 40])) <= 5


def test_a_picture_belongs_to_its_frames_surface(gpuframe, tmp_path):
    log = Log()
    context = log.context()
    for surface in 1, 2, 2:
        context.frame([draw(1, MS), picture()], "draw", surface=surface)
    log.add(**picture(context=1, frame=4))
    assert [[take["frame"] for take in found["takes"]]
            for found in takes_in(gpuframe, log, tmp_path)] == [[1], [2, 3]]
