"""Each cause is found in a real program, and not in its twin. Costs are for the benchmark."""

import json

import pytest
from findings.scenes import APIS, SCENES

CAUSES = "findings/causes"
# Two bursts of watched frames.
FRAMES = 48
# These rest on ratios of times. test_rules.py has them with known times.
TIMED = {"tiny-triangles", "no-mipmaps", "anisotropy"}
# These need a second trial of each draw, which a busy machine could leave no budget for.
COUNTED = {"overdraw", "target-reload"}


@pytest.fixture(name="findings")
def findings_fixture(record, gpuframe):
    def run(scene, twin, kind, frames=FRAMES, **settings):
        log = record(CAUSES, scene, twin, frames, GPUFRAME_BUDGET="100", **settings).path
        report = json.loads(gpuframe("report", log, "--format=json", "--all-findings").stdout)
        return [finding for finding in report["findings"] if finding["kind"] == kind]

    return run


def functions(finding):
    return [call.get("function") for call in finding["stack"]]


def cases(kinds):
    return [(scene, api) for scene, (kind, apis) in SCENES.items() if kind in kinds for api in apis]


@pytest.mark.slow
@pytest.mark.parametrize("scene, api", cases({kind for kind, _ in SCENES.values()} - TIMED))
def test_a_cause_is_found_at_its_line_and_not_in_the_twin(findings, scene, api):
    kind = SCENES[scene][0]
    settings = APIS[api] | ({"GPUFRAME_DETAIL": "all", "frames": 24} if kind in COUNTED else {})
    finding, = findings(scene, "slow", kind, **settings)
    assert scene in functions(finding)
    assert finding["evidence"].endswith(".") and "gl" in finding["fix"]
    assert all(each.get("minor") for each in findings(scene, "fixed", kind, **settings))


@pytest.mark.parametrize("scene, settings", [
    ("one_texel_changes", {}), ("drawn_texture", {}), ("buffer_reset_after_copy", {}),
    ("reset_and_patched", {}), ("pixel_buffer", {}), ("pixel_buffer", APIS["GLES 2"]),
    ("pixel_buffer", {"MESA_GL_VERSION_OVERRIDE": "2.0"}),
])
def test_what_may_have_changed_is_never_called_the_same(record, scene, settings):
    frames = record(CAUSES, scene, "slow", 18, **settings).of("frame")
    events = [event for frame in frames for event in frame.get("events", [])]
    assert sum(event["kind"] == "upload" for event in events) >= 12
    assert "same" not in {event.get("content") for event in events}


def test_only_the_bytes_that_gl_read_are_compared(record):
    run = record(CAUSES, "unreadable_bytes", "slow", 18)
    frames = [frame for frame in run.of("frame") if "watched" in frame]
    assert [frame["frame"] for frame in frames] == list(range(4, 16))
    refused = [event for frame in frames for event in frame["events"]
               if event["call"] == "glBufferSubData"]
    assert len(refused) == len(frames) and not any("content" in event for event in refused)


def test_a_whole_map_counts_its_buffers_bytes(record):
    frame = record(CAUSES, "map", "slow", 6).of("frame")[4]
    maps, = (event for event in frame["events"] if event["call"] == "glMapBuffer")
    assert (maps["count"], maps["bytes"], frame["upload_bytes"]) == (20, 20 * 4096, 20 * 4096)


@pytest.mark.parametrize("twin, count", [("slow", 1), ("fixed", 0)])
def test_a_warning_reaches_both_the_report_and_the_program(findings, twin, count):
    found = findings("updated_static_buffer", twin, "driver-warning", GPUFRAME_SHADERS="1")
    assert len(found) == count
    for finding in found:
        assert finding["evidence"].startswith("glBufferSubData makes the driver warn")
        assert "GL_STATIC_DRAW" in finding["evidence"]
        assert "updated_static_buffer" in functions(finding)


@pytest.mark.parametrize("api", APIS)
def test_trying_a_draw_without_anisotropy_leaves_its_picture_and_state(bare, record, api):
    run = record(CAUSES, "slanted_floor", "slow", 8, GPUFRAME_DETAIL="all", **APIS[api])
    expected = bare(CAUSES, "slanted_floor", "slow", 8, **APIS[api])
    assert run.stdout.splitlines()[1] == expected.stdout.splitlines()[1]
    texture, = next(draw["textures"] for draw in run.of("draw") if "textures" in draw)
    assert texture["anisotropy"] == 16 and texture["anisotropy_site"] != texture["site"]
