"""Each rule's cost and limits, on logs whose times are known."""

import pytest
from tools.synthetic import MS, Log, draw, split, trial, whole_pass
from tools.synthetic import report_fixture  # noqa: F401

PIXELS = 640 * 480
STATE = {"primitive": "triangles", "viewport_pixels": PIXELS}
PICTURE = {"target": "2d", "width": 4096, "height": 4096, "levels": 1, "bytes": 64 << 20, "site": 9}
GEOMETRY = {"experiment": trial(10 * MS, 10 * MS, 8 * MS)}


def scene(work=(), events=lambda frame: [], frames=40, **keys):
    """Frames of 20 ms. Every fourth has its draws timed."""
    log = Log()
    context = log.context(tiler=True)
    lines = [{**line, "method": "query"} for line in work or [draw(1, 10 * MS)]]
    for frame in range(frames):
        detail = "none" if frame % 4 else "draw"
        context.frame([*lines, whole_pass(0, 10 * MS)] if detail == "draw" else [], detail, 20 * MS,
                      **{"draws": 2, "watched": True, "events": events(frame) or None, **keys})
    return log


def costs_ms(found):
    return {each["kind"]: pytest.approx(each["cost_ns"] / MS, 0.02) for each in found["findings"]}


def heavy(**keys):
    return [draw(1, 10 * MS, state=STATE, site=3, **keys)]


def event(kind, ms, **keys):
    return {"kind": kind, "call": "glCall", "site": 5, "index": 1, "ns": round(ms * MS),
            "blocked_ns": 0, **keys}


@pytest.mark.parametrize("work, expected", [
    (heavy(**split({"texture": 0.8}, textures=[PICTURE])), {"no-mipmaps": 8}),
    (heavy(**split({"texture": 0.8}, textures=[{**PICTURE, "levels": 13}])), {"texture-stall": 8}),
    (heavy(**split({"texture": 0.8}, textures=[{**PICTURE, "fetched": True}])),
     {"texture-stall": 8}),
    (heavy(**split({"texture": 0.8}, textures=[{**PICTURE, "width": 1280, "height": 960}])),
     {"texture-stall": 8}),
    (heavy(**split({"texture": 0.2}, textures=[PICTURE])), {}),
    (heavy(**split({"vertex": 0.6}, geometry=0.7, geometry_cached=0.1)), {"vertex-stall": 6}),
    (heavy(**split({"buffer": 0.7})), {"buffer-stall": 7}),
    (heavy(**split({"framebuffer": 0.6})), {"framebuffer-stall": 6}),
    (heavy(**split({"framebuffer": 0.4}, geometry=0.05, geometry_cached=0.05)),
     {"framebuffer-stall": 4}),
    (heavy(experiment={"as_is_ns": 10 * MS, "isotropic_ns": 3 * MS}), {"anisotropy": 7}),
    (heavy(experiment={"as_is_ns": 10 * MS, "isotropic_ns": 9 * MS}), {}),
    (heavy(vertices=150_000, pixels=200_000, **GEOMETRY), {"tiny-triangles": 6.83}),
    (heavy(vertices=15_000, pixels=200_000, **GEOMETRY), {}),
    (heavy(pixels=4 * PIXELS), {"overdraw": 7.5}),
    (heavy(pixels=2 * PIXELS), {}),
    ([draw(n, MS, pixels=PIXELS, state={**STATE, "inset": n > 1}) for n in range(1, 5)], {}),
])
def test_what_a_draw_costs(report, work, expected):
    assert costs_ms(report(scene(work))) == expected


def test_a_stall_points_at_the_line_that_made_its_texture(report):
    finding, = report(scene(heavy(**split({"texture": 0.8}, textures=[PICTURE]))))["findings"]
    assert (finding["site"], finding["ids"], finding["basis"]) == (9, ["00000001"], "measured")
    assert "4096x4096" in finding["evidence"] and "55 texels for each pixel" in finding["evidence"]


@pytest.mark.parametrize("events, expected", [
    (lambda _: [event("readback", 6)], {"sync": 6}),
    (lambda _: [event("readback", 15)], {"sync": 10}),
    (lambda _: [event("readback", 6, object=1)], {}),
    (lambda _: [event("upload", 7, blocked_ns=6 * MS)], {"sync": 6}),
    (lambda _: [event("upload", 7)], {}),
    (lambda _: [event("query", 6, count=3000)], {}),
    (lambda _: [event("wait", 6, index=2)], {}),
    (lambda _: [event("pacing", 6, blocked_ns=6 * MS)], {}),
    (lambda _: [event("from the future", 6, blocked_ns=6 * MS)], {}),
    (lambda frame: [event("readback", 6)] * (frame == 5), {}),
    (lambda _: [event("upload", 4, content="same", bytes=1000)], {"redundant-upload": 4}),
    (lambda frame: [event("upload", 4, content="same" if frame % 2 else "changed")],
     {"redundant-upload": 2}),
    (lambda _: [event("upload", 4, content="changed")], {}),
    (lambda _: [event("mipmaps", 3, content="same")], {"redundant-mipmaps": 3}),
    (lambda frame: [event("compile", 30)] * (frame % 10 == 9), {"compile": 3}),
    (lambda frame: [event("compile", 30)] * (frame < 20), {}),
])
def test_what_a_call_costs(report, events, expected):
    assert costs_ms(report(scene(events=events))) == expected


def test_a_finding_under_2_percent_is_shown_only_on_request(report):
    log = scene(events=lambda _: [event("upload", 0.3, content="same")])
    assert report(log)["findings"] == [] and "redundant-upload" not in report.text(log)
    assert [each["minor"] for each in report(log, "--all-findings")["findings"]] == [True]


def test_text_opens_with_the_three_dearest(report):
    uploads = [event("upload", ms, content="same", site=ms) for ms in range(1, 6)]
    log = scene(events=lambda _: uploads)
    text = report.text(log)
    assert text.index("5.00 ms a frame") < text.index("3.00 ms a frame") < text.index("median")
    assert "2.00 ms a frame" not in text and "--all-findings shows 2 more" in text
    assert "1.00 ms a frame" in report.text(log, "--all-findings")


@pytest.mark.parametrize("kinds, status", [("sync", 1), ("compile,sync", 1), ("any", 1),
                                           ("compile", 0), ("sink", 2), ("", 2), ("sync,", 2)])
def test_fail_on_is_a_gate(gpuframe, tmp_path, kinds, status):
    log = scene(events=lambda _: [event("readback", 6)]).write(tmp_path / "log.jsonl")
    done = gpuframe("report", log, f"--fail-on={kinds}", status=status)
    assert ("sync" in done.stderr) == (status != 0)
    assert ("Fix:" in done.stdout) == (status != 2)


def test_a_warning_stays_text(report):
    log = scene(events=lambda _: [{"kind": "warning", "message": "\x1b[2J</script>"}])
    assert "?[2J</script>" in report.text(log)
    assert "[2J</script>" not in report.text(log, "--format=html")
