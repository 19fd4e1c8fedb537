"""Contexts may be moved, lost and misused, and frames may be huge or never end."""

import re

import pytest

from conftest import SANITIZER
from measuring.faking import FAKE_CLOCK

from .logs import draws_per_frame

# Room for what the writer has not yet freed. A leak of one record a draw is far larger.
SPARE_BYTES = 256 << 10

CASES = [
    ("moved_between_threads", "gl,debug", [2, 2, 2]),
    ("moved_between_threads", "glx", [2, 2, 2]),
    ("thread_exits_while_current", "gles", [1, 1, 1]),
    ("destroyed_while_current 0", "gles", [1]),
    ("destroyed_while_current 1", "gl", [1]),
    ("destroyed_while_current 0", "glx", [1]),
    ("terminated_while_current", "gles", [1, 1, 1]),
    ("pending_egl_error", "gles", [1, 1, 1]),
    ("used_after_release", "gl", [1, 1, 1]),
    ("swap_with_damage eglSwapBuffersWithDamageKHR", "gles", [1, 1, 1]),
    ("swap_with_damage eglSwapBuffersWithDamageEXT", "gles", [1, 1, 1]),
    ("old_glx_context", "glx", [1, 1, 1]),
    ("display_closed_while_current", "glx", [1, 1, 1]),
    ("failed_egl_calls", "gles", [1, 1, 1]),
]
NEW_CONTEXT_EACH_FRAME = ["terminated_while_current", "old_glx_context"]


@pytest.mark.parametrize("scenario, context, draws", CASES)
def test_context_life(unnoticed, scenario, context, draws):
    runs = unnoticed("host/contexts", *scenario.split(), TEST_CONTEXT=context)
    assert runs.bare.returncode == 0
    for run in runs.recorded:
        assert draws_per_frame(run) == draws
        assert len(run.of("context")) == (3 if scenario in NEW_CONTEXT_EACH_FRAME else 1)


@pytest.mark.parametrize("shared, context", [(0, "gles"), (1, "core"), (0, "glx")])
def test_two_threads_stay_apart(unnoticed, shared, context):
    for run in unnoticed("host/contexts", "two_threads", shared, TEST_CONTEXT=context).recorded:
        counts = {}
        for frame in run.of("frame"):
            counts.setdefault(frame["context"], []).append(frame["draws"])
        assert sorted(counts.values()) == [[3] * 20, [7] * 20]


@pytest.mark.parametrize("fence", [0, 1])
def test_context_without_a_surface(unnoticed, fence):
    runs = unnoticed("host/contexts", "never_swaps", fence, TEST_CONTEXT="gles,surfaceless,debug")
    for run in runs.recorded:
        assert [frame["draws"] for frame in run.of("frame") if frame["draws"]] == [1, 1, 1]


def growth_bytes(run):
    return int(re.findall(r"^grew (-?\d+)$", run.stderr, re.MULTILINE)[-1])


@pytest.mark.slow
def test_short_lived_contexts(record):
    settings = {"GALLIUM_DRIVER": "softpipe", "GPUFRAME_DETAIL": "all"}
    # A sanitizer is slow, and finds a leak in a few.
    count = 20 if SANITIZER else 1000
    run = record("host/contexts", "short_lived_contexts", count, **settings)
    assert growth_bytes(run) < SPARE_BYTES
    assert len({frame["context"] for frame in run.of("frame")}) == count


@pytest.mark.slow
def test_huge_frames(unnoticed):
    runs = unnoticed("host/contexts", "huge_frames", 100_000)
    for run in runs.recorded:
        assert growth_bytes(run) < SPARE_BYTES
        assert draws_per_frame(run) == [100_000, 100_000]
    logged = sum(draw.get("count", 1) for draw in runs.detailed.of("draw"))
    assert logged + runs.detailed.of("end")[0]["dropped"] >= 200_000


@pytest.mark.parametrize("detail", ["auto", "all"])
def test_program_that_ends_no_frame(record, detail):
    # llvmpipe's heap takes a step of 1.2 MB in some runs and not in others.
    settings = {"GALLIUM_DRIVER": "softpipe", "GPUFRAME_DETAIL": detail}
    run = record("host/contexts", "no_frame_ends", 2500, **settings, **FAKE_CLOCK)
    # What is known of each draw grows until the first frame is cut, two seconds in.
    assert growth_bytes(run) < 4 * SPARE_BYTES
    assert [frame["end"] for frame in run.of("frame")] == ["timeout", "exit"]
    assert sum(frame["draws"] for frame in run.of("frame")) == 2500
