"""A log made on a board reads on a desktop. `./dev cross` runs this under qemu."""

import json
import subprocess

import pytest
from conftest import EMULATOR, SOURCE

pytestmark = pytest.mark.skipif(not EMULATOR, reason="only for ./dev cross")

NATIVE_COMMAND = SOURCE / "build" / "tools" / "gpuframe"
TEXTURED = "program=uniform sampler2D image; void main() { color = texture(image, uv); }"
RGBA_TEXTURE = "texture=3553,6408,512,0"
FRAMES, DRAWS = 8, 2


def without_stacks(report):
    """Only the board has the libraries that name a stack's functions."""
    return json.loads(report, object_hook=lambda part: {**part, "stack": None})


def test_llvmpipe_frames_give_one_report_on_both_machines(record, gpuframe):
    steps = [TEXTURED, RGBA_TEXTURE, f"draw=4,{DRAWS}", "swap"]
    run = record("measuring/player", FRAMES, *steps, GPUFRAME_DETAIL="all", TEST_CONTEXT="gles")

    assert "llvmpipe" in run.of("context")[0]["renderer"]
    assert run.of("run")[0]["system"]["machine"] != "x86_64"
    assert [frame["draws"] for frame in run.of("frame")] == [DRAWS] * FRAMES
    assert all(0 < draw["gpu_ns"] < 60e9 for draw in run.of("draw"))
    assert any("experiment" in draw for draw in run.of("draw"))
    assert run.of("site")

    arguments = ["report", run.path, "--format", "json"]
    on_desktop = without_stacks(subprocess.check_output([NATIVE_COMMAND, *arguments]))
    on_board = without_stacks(gpuframe(*arguments).stdout)
    assert {row["id"] for row in on_desktop["rows"]} == {draw["id"] for draw in run.of("draw")}
    assert on_board == on_desktop
