"""Names for draws and contexts that have no label."""

import json

import pytest
from synthetic import MS, Log, draw, program
from synthetic import report_fixture  # noqa: F401


def log_of(*programs, **keys):
    """A draw for each program, the first the heaviest."""
    log = Log()
    for number, hints in enumerate(programs, 1):
        log.add(type="program", program=program(number), **hints)
    context = log.context()
    for _ in range(3):
        context.frame([draw(n, (10 - n) * MS, program=program(n), **keys)
                       for n in range(1, len(programs) + 1)], "draw")
    return log


def titles(found):
    return [row.get("title") for row in found["rows"]]


def test_a_title_comes_before_uniforms_and_a_label_before_both(report):
    log = log_of({"title": "water.frag", "samplers": ["foam"]},
                 {"title": "sky.frag", "label": "Sky"})
    assert titles(report(log)) == ["water.frag", "Sky"]
    assert "00000001  water.frag #0: glDrawArrays, 3 verts, shaders 00000000" in report.text(log)
    assert f"water.frag, {program(1)}" in report.text(log, "--by", "program")
    labelled = report(log_of({"title": "water.frag"}, label="sea/near"))
    assert labelled["rows"][0]["name"].startswith("#0 sea/near: glDrawArrays")
    assert titles(labelled) == ["sea/near"] and labelled["contexts"][0]["name"] == "sea"


def test_uniforms_name_a_shader_if_they_set_it_apart(report):
    common = ["u_modelViewProjectionMatrix", "uMVP", "fog"]
    log = log_of({"samplers": ["tex0", "snowMap"], "uniforms": [*common, "depth", "wind"]},
                 {"samplers": ["tex0"], "uniforms": [*common, "waveHeight"]},
                 {"samplers": ["Texture1"], "uniforms": ["ModelViewMatrix"]})
    assert titles(report(log)) == ["snowMap+depth", "waveHeight", None]


def test_a_name_is_only_text(report):
    log = log_of({"title": "\x1b[2J" + "é" * 90, "samplers": [""]})
    log.context().frame([draw(1, MS)], "draw")
    assert "\x1b" not in report.text(log) and "Context 1 (?[2Jé" in report.text(log)
    assert titles(report(log))[0] == "\x1b[2J" + "é" * 16 + "..."


def test_the_first_function_that_is_no_wrapper_names_a_draw(record, gpuframe):
    log = record("pictures/shapes", "offscreen", GPUFRAME_DETAIL="all", GPUFRAME_BACKENDS="timer")
    rows = json.loads(gpuframe("report", log.path, "--format", "json").stdout)["rows"]
    draws = sorted((row for row in rows if row["kind"] == "draw"), key=lambda row: row["index"])
    assert {row["stack"][0]["function"] for row in draws} == {"rectangle"}
    functions = [draws[i]["title"].split(" in ")[1] for i in (0, 6)]
    assert functions == ["draw_shapes", "draw_two_passes"]


@pytest.mark.slow
def test_the_contexts_of_a_stripped_program_read_as_its_scenes(record, gpuframe, display):
    scenes = ["build", "texture", "shading", "pulsar"]
    log = record("glmark2", "--size=64x64", *(f"--benchmark={name}:nframes=3" for name in scenes),
                 DISPLAY=display, GPUFRAME_BUDGET="100", ASAN_OPTIONS="detect_leaks=0")
    found = json.loads(gpuframe("report", log.path, "--format", "json").stdout)
    names = [f"Scene{name.title()}" for name in scenes]
    assert [context["name"] for context in found["contexts"]] == names
    text = gpuframe("report", log.path).stdout
    assert all(f" {name}\n" in text for name in names)
    assert max(map(len, text.splitlines())) <= 100
