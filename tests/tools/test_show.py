"""`gpuframe show`."""

import pytest
from pictures.png import read_png
from synthetic import MS, Log, draw, op, program, split, whole_pass

MARK = (255, 0, 200)


@pytest.fixture
def shapes(record):
    return record("pictures/shapes", "offscreen", GPUFRAME_PICTURES="1", GPUFRAME_DETAIL="all",
                  GPUFRAME_BACKENDS="timer")


def one_draw(*pictures):
    log = Log()
    log.add(type="program", program=program(1), title="rock.frag", samplers=["moss"],
            uniforms=["wetness"])
    texture = {"target": "2d", "width": 4096, "height": 4096, "levels": 1, "format": "RGBA8",
               "min_filter": "linear", "bytes": 64 << 20}
    state = {"primitive": "triangles", "viewport_pixels": 307200, "blend": True}
    work = draw(10, 10 * MS, state=state, textures=[texture], pixels=307200,
                buffers=[{"use": "vertex", "bytes": 2048, "stride": 16}], **split({"texture": 0.8}))
    context = log.context()
    for _ in range(8):
        context.frame([op(11, MS / 10), work, whole_pass(0, 10 * MS)], "draw", gpu_ns=10 * MS)
    for keys in pictures:
        log.add(type="picture", context=1, frame=8, id="0000000a", width=64, height=64, **keys)
    return log


def test_all_that_is_known_fits_one_screen(gpuframe, tmp_path):
    text = gpuframe("show", one_draw().write(tmp_path / "log"), "--draw", "0000000A").stdout
    assert text.startswith("0000000a  rock.frag #0: glDrawArrays")
    for words in ["pass 0: window, 640x480", "80% of its time, texture 80%", "no-mipmaps",
                  "glGenerateMipmap", "triangles, blending", "4096x4096 RGBA8, 64.0 MiB",
                  "vertex 2.00 KiB, stride 16", "samplers moss; uniforms wetness", "--pictures"]:
        assert words in " ".join(text.split())
    assert len(text.splitlines()) <= 24


@pytest.mark.parametrize("index, box, where", [
    (0, [8, 16, 40, 24], "5.0% of its target"), (6, [0, 0, 80, 60], "25% of the screen")])
def test_the_draw_is_marked_on_its_own_target(gpuframe, shapes, tmp_path, index, box, where):
    x, y, width, height = box
    text = gpuframe("show", shapes.path, "--draw", shapes.of("draw")[index]["id"], "-o", "a.png")
    assert where in text.stdout and f"within {width}x{height} at {x},{y}" in text.stdout
    assert "##" in text.stdout and "\x1b" not in text.stdout
    pixels = read_png((tmp_path / "a.png").read_bytes())
    marked = {(column, row) for row, line in enumerate(pixels) for column, pixel in enumerate(line)
              if pixel[0] > 200}
    assert marked == {(x + i, y + j) for i in range(width) for j in range(height)}
    assert pixels[y][x] == MARK != pixels[y + 1][x + 1]
    # Another shape, dimmed, which only the offscreen target has.
    assert pixels[100][120] == ((114, 0, 0) if index == 0 else (0, 0, 114))


@pytest.mark.parametrize("pictures, reason", [
    ([], "the log has no pictures"),
    ([{"skipped": "it is a \x1b display list"}], "it is a ? display list"),
    ([{"png": "AAAA", "coverage": 0.5, "box": [1 << 59] * 4}], "damaged"),
])
def test_a_picture_that_cannot_be_made_gets_a_reason(gpuframe, tmp_path, pictures, reason):
    path = one_draw(*pictures).write(tmp_path / "log")
    done = gpuframe("show", path, "--draw", "0000000a", "-o", "a.png", status=2)
    assert reason in " ".join(done.stderr.split()) and "rock.frag" in done.stdout
    assert not (tmp_path / "a.png").exists()


@pytest.mark.parametrize("options, reason", [
    ([], "--draw"), (["--draw", "#2"], "8 hex digits"),
    (["--draw", "0000000c"], "no draw 0000000c"),
    (["--draw", "0000000a", "--frames", "50-"], "--frames"),
    (["--draw", "0000000a", "-o", "log"], "overwrite"),
])
def test_bad_requests(gpuframe, tmp_path, options, reason):
    one_draw().write(tmp_path / "log")
    assert reason in gpuframe("show", "log", *options, status=2).stderr
