"""How a draw is named: its id, label, program, call site and pass."""

import subprocess

import pytest
from conftest import BUILD
from faking import TILER
from playing import (ALL_UNTRIED, APIS, PLAIN, PLAYER, TEXTURED, column, framebuffer, grouped,
                     in_frame, labelled, texture)

GL_RGBA16F = 0x881A
SCENE = [PLAIN, "draw=4", "draw=6", TEXTURED, "draw=4,2", "swap"]


@pytest.fixture
def play(record):
    return lambda *arguments, **environment: record(
        PLAYER, *arguments, **ALL_UNTRIED, **environment)


def ids(run, frame=0):
    return column(in_frame(run, "draw", frame), "id")


def test_ids_differ_within_a_frame_and_hold_across_frames_and_runs(play):
    first, second = play(3, *SCENE), play(1, *SCENE)
    assert len(set(ids(first))) == 4
    assert ids(first) == ids(first, 1) == ids(first, 2) == ids(second)


def test_ids_are_the_same_at_any_level_of_detail(play, record):
    expected = ids(play(1, *SCENE))
    sampled = [draw for draw in record(PLAYER, 20, *SCENE, **TILER).of("draw")
               if "count" not in draw]
    assert sampled
    assert all(draw["id"] == expected[draw["index"]] for draw in sampled)


def test_ids_hold_when_a_texture_or_an_object_name_changes(play):
    plain = play(1, texture(128), *SCENE)
    changed = play(2, "0@compile=3", texture(16), "1@" + texture(256), *SCENE)
    assert ids(plain) == ids(changed) == ids(changed, 1)


@pytest.mark.parametrize("unrelated", [
    ["1@draw=9"],
    ["1@program=void main() { color = vec4(0.5); }", "1@draw=4"],
    [f"1@{step}" for step in labelled("extra")],
    ["1@call=glClear"],
], ids=["vertices", "program", "label", "clear"])
def test_ids_hold_when_an_unrelated_draw_comes_and_goes(play, unrelated):
    run = play(3, PLAIN, *unrelated, *SCENE)
    assert ids(run, 0) == ids(run, 1)[-4:] == ids(run, 2)


def test_ids_hold_when_an_unrelated_pass_comes_and_goes(play):
    run = play(3, PLAIN, "1@" + framebuffer(16, 16), "1@draw=9", "framebuffer", *SCENE)
    assert ids(run, 0) == ids(run, 1)[1:] == ids(run, 2)


@pytest.mark.parametrize("api", APIS)
def test_labels_are_the_debug_groups(play, api):
    suffix = "KHR" if api == "gles2" else ""
    steps = ["draw", *labelled("terrain", "draw", *labelled("far"), "call=glClear"), "draw", "swap"]
    run = play(2, *(step.replace("DebugGroup", "DebugGroup" + suffix) for step in steps),
               **APIS[api])
    assert column(in_frame(run, "draw", 1), "label") == [None, "terrain", "terrain/far", None]
    assert column(run.of("op"), "label") == ["terrain"] * 2


def test_a_program_is_named_by_its_sources(play):
    run = play(1, PLAIN, "draw", TEXTURED, "draw", PLAIN, "draw", "swap")
    plain, textured, plain_again = column(run.of("draw"), "program")
    assert plain == plain_again != textured
    assert {plain, textured} <= set(column(run.of("program"), "program"))
    assert play(1, TEXTURED, "draw", "swap").of("draw")[0]["program"] == textured


def test_a_program_has_its_label(play):
    run = play(3, PLAIN, "label_program=sky", "draw", "swap")
    labels = {line["program"]: line["label"] for line in run.of("program") if "label" in line}
    assert labels == {run.of("draw")[0]["program"]: "sky"}


def test_only_the_first_draw_of_a_program_is_marked(play):
    run = play(2, PLAIN, "draw=4,2", "swap")
    assert column(run.of("draw"), "first_use") == [True, None, None, None]


def test_a_site_leads_to_the_function_that_drew(play):
    run = play(2, "draw", "call=glDrawElements", "draw", "swap")
    sites = column(run.of("draw"), "site")
    assert sites[0] == sites[2] != sites[1]
    assert sites[:3] == sites[3:]

    caller = grouped(run.of("site"), "site")[sites[0]][0]["stack"][0]
    assert caller["module"] == str(BUILD / "tests" / PLAYER)
    found = subprocess.check_output(
        ["addr2line", "--functions", "--exe", caller["module"], hex(caller["offset"] - 1)])
    assert found.split()[0] == b"draw"


def test_passes_follow_the_render_target(play):
    run = play(2, framebuffer(32, 16), "draw=4,2", framebuffer(8, 24, 4, GL_RGBA16F), "draw",
               "framebuffer", "draw=4,3", "swap")
    passes = in_frame(run, "pass", 1)
    assert [(each["pass"], each["draws"]) for each in passes] == [(0, 2), (1, 1), (2, 3)]
    assert column(in_frame(run, "draw", 1), "pass") == [0, 0, 1, 2, 2, 2]

    small, multisampled, window = column(passes, "target")
    assert [(t["width"], t["height"]) for t in (small, multisampled, window)] == [
        (32, 16), (8, 24), (64, 64)]
    assert window["framebuffer"] == 0 != small["framebuffer"] != multisampled["framebuffer"]
    assert "RGBA8" in small["format"] and "RGBA16F" in multisampled["format"]
    assert multisampled["samples"] == 4


def test_binding_a_target_without_using_it_starts_no_pass(play):
    run = play(2, "framebuffer", "draw", framebuffer(8, 8), "framebuffer", "draw", "swap")
    assert column(in_frame(run, "pass", 1), "draws") == [2]
