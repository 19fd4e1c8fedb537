"""What each change does: the twin's picture in changed frames, and the host's own in others."""

import pytest
from findings.scenes import APIS

CAUSES = "findings/causes"
# The opening and one pair of blocks, with frames to spare after them.
FRAMES = 38
EACH = {"TEST_EACH_PICTURE": "1", "GPUFRAME_DETAIL": "off"}


def pictures(done):
    return [line for line in done.stdout.splitlines() if line.startswith("each")]


def timed(run, changed=True):
    return [frame for frame in run.of("frame") if ("what_if" in frame) == changed
            and "timed_frames" in frame.get("block", {})]


@pytest.fixture
def play(bare, record):
    """Checks that every unchanged frame is the program's own. Returns its pictures, and the run."""

    def run(scene, plan, api="GL", frames=FRAMES):
        own = pictures(bare(CAUSES, scene, "slow", frames, **EACH, **APIS[api]))
        tried = record(CAUSES, scene, "slow", frames, GPUFRAME_WHAT_IF=plan, **EACH, **APIS[api])
        changed = {frame["frame"] for frame in tried.of("frame") if "what_if" in frame}
        assert len(own) == frames and timed(tried) and timed(tried, changed=False)
        assert [each for number, each in enumerate(pictures(tried)) if number not in changed] == [
            each for number, each in enumerate(own) if number not in changed]
        return own, tried

    return run


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("scene, change", [
    ("slanted_floor", "no-anisotropy"), ("many_pixels", "quarter-pixels"),
    ("blended_for_nothing", "no-blend"), ("shown_mipmaps", "skip-redundant"),
    ("same_image", "skip-redundant"), ("same_vertices", "skip-redundant")])
def test_a_changed_frame_is_the_fixed_twins(play, bare, scene, change, api):
    _, run = play(scene, change, api)
    twin = pictures(bare(CAUSES, scene, "fixed", 4, **EACH, **APIS[api]))[-1]
    for frame in timed(run):
        assert (frame["what_if"], pictures(run)[frame["frame"]]) == (change, twin)
        assert frame["block"]["calls"] > 0 and "refused" not in frame["block"]


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("change", ["mipmaps", "small-textures", "flat-shader", "skip-draw"])
def test_a_change_shows_only_in_its_own_frames(play, change, api):
    own, run = play("shown_upload", change, api)
    for frame in timed(run):
        assert pictures(run)[frame["frame"]] != own[frame["frame"]]
        assert frame["block"]["calls"] == 1 and frame["block"]["reads_back"]


def test_only_the_chosen_draw_changes(play, bare, record):
    profiled = record(CAUSES, "needless_draw", "slow", 4, GPUFRAME_DETAIL="all")
    _, run = play("needless_draw", "skip-draw:" + profiled.of("draw")[-1]["id"])
    twin = pictures(bare(CAUSES, "needless_draw", "fixed", 4, **EACH))[-1]
    assert {pictures(run)[frame["frame"]] for frame in timed(run)} == {twin}
    assert {frame["block"]["chosen"] for frame in timed(run)} == {1}


def test_depth_that_is_never_read_is_invalidated(play):
    own, run = play("stored_depth", "invalidate", frames=60)
    assert pictures(run) == own and timed(run)[-1]["block"]["calls"] == 2


@pytest.mark.parametrize("scene, skips", [
    ("rare_texel", {0, 1}), ("upload_after_draw", {0}), ("one_texel_changes", {0}),
    ("buffer_reset_after_copy", {0}), ("reset_and_patched", {0}), ("pixel_buffer", {0})])
def test_an_upload_that_changes_anything_is_made(play, scene, skips):
    own, run = play(scene, "skip-redundant")
    assert pictures(run) == own
    assert {frame["block"].get("calls", 0) for frame in timed(run)} == skips


def test_bytes_that_gl_would_not_read_are_not_compared(play):
    own, run = play("unreadable_bytes", "skip-redundant")
    assert pictures(run) == own


@pytest.mark.parametrize("change", ["skip-draw", "flat-shader", "quarter-pixels"])
def test_what_is_drawn_to_be_kept_is_refused(play, change):
    _, run = play("kept_target", change)
    refusals = {frame["frame"] % 5: frame["block"].get("refusal") for frame in timed(run)}
    assert "may keep" in refusals.pop(0) and set(refusals.values()) == {None}


def test_nothing_changes_unless_asked(record):
    run = record(CAUSES, "dear_shader", "slow", FRAMES, **EACH)
    assert len(set(pictures(run))) == 1
    assert not any({"what_if", "block"} & set(frame) for frame in run.of("frame"))


@pytest.mark.parametrize("plan", ["faster", "no-blend:12", "skip-redundant:00000001"])
def test_a_bad_setting_is_named_and_changes_nothing(record, plan):
    run = record(CAUSES, "dear_shader", "slow", FRAMES, GPUFRAME_WHAT_IF=plan, **EACH)
    assert "GPUFRAME_WHAT_IF" in run.stderr and len(set(pictures(run))) == 1
