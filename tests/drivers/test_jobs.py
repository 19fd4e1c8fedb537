"""What the library makes real drivers submit, by their own traces."""

import difflib
import re

from .gpus import ONE_OF_EACH, on
from .traces import traced

FRAMES = 8
DRAWS = 2
# On these the library adds nothing at all to a frame without detail. The others get timestamps or
# counters written around it.
UNTOUCHED = "panfrost", "v3d", "vc4"


def commands(frame):
    """A frame's trace, without the library's messages and the addresses that its buffers move."""
    text = re.sub(r"gpuframe: .*\n|@(createbuf|buffer|format blank).*\n", "", frame.text)
    text = re.sub(r"(0x|memory_|\b(?=[0-9a-f]{8,}\b))[0-9a-f]+", "ADDRESS", text)
    # V3D prints a job's lists in the order of their addresses.
    parts = re.split(r"^(?=@|scene:|kernel:)", text, flags=re.M)
    return "".join(sorted(part.strip() + "\n" for part in parts)).splitlines()


@on(*ONE_OF_EACH, "T860", "V3D-7.1", quick=["G52"])
def test_a_frame_without_detail_submits_the_same_jobs(gpu, bare, record):
    _, expected = traced(bare, gpu, FRAMES, library=False)
    run, frames = traced(record, gpu, FRAMES)

    details = [line["detail"] for line in run.of("frame")][:FRAMES]
    assert "draw" in details
    # The first frame sets the driver up, and so has the library's probes in it.
    plain = [number for number, detail in enumerate(details) if detail == "none"][1:]
    assert len(plain) >= 3
    for number in plain:
        assert len(expected[number].modes) >= DRAWS
        assert frames[number].modes == expected[number].modes
        assert frames[number].jobs == expected[number].jobs, number
        if gpu.driver in UNTOUCHED:
            changes = difflib.unified_diff(commands(expected[number]), commands(frames[number]))
            assert not (changes := "\n".join(changes)), changes


@on(*ONE_OF_EACH, "V3D-7.1", quick=["G52"])
def test_a_trial_runs_in_the_mode_of_the_real_draw(gpu, bare, record):
    # Left to choose, freedreno draws a pass in tiles and one isolated draw of it without.
    pinned = {"FD_MESA_DEBUG": "gmem"}
    _, expected = traced(bare, gpu, 2, library=False, **pinned)
    # With hardware that counts stalls, a trial would leave the fragments out.
    _, frames = traced(record, gpu, 2, GPUFRAME_DETAIL="all", GPUFRAME_BACKENDS="timer,experiment",
                       **pinned)

    real = set(expected[1].modes)
    assert len(real) == DRAWS
    modes = [mode for frame in frames for mode in frame.modes]
    assert set(modes) == real
    for mode in real:
        assert modes.count(mode) > sum(frame.modes.count(mode) for frame in expected), "no trial"
