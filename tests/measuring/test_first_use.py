"""What a new user meets: glmark2 with nothing set but LD_PRELOAD."""

import re

import pytest
from conftest import LIBRARY, read_log
from playing import ALL, PLAYER, column, grouped

SCENES = ["texture:texture-filter=mipmap", "effect2d"]
VALIDATED_SCENES = ["build", "texture", "shading:shading=phong", "bump:bump-render=normals",
                    "effect2d", "pulsar", "desktop:effect=blur", "buffer", "conditionals"]


@pytest.mark.parametrize("command", ["glmark2", "glmark2-es2", "glmark2-es2 --off-screen"])
def test_glmark2_gives_frames_draws_and_stalls(bare, display, tmp_path, command):
    scenes = [f"--benchmark={scene}:nframes=40" for scene in SCENES]
    done = bare(*command.split(), "--size=320x240", *scenes, preload=[LIBRARY], DISPLAY=display)
    assert done.returncode == 0, done.stderr
    log, = tmp_path.glob(f"gpuframe-{command.split()[0]}-*.jsonl")
    assert log.name in done.stderr

    lines = grouped(read_log(log), "type")
    contexts = grouped(lines["draw"], "context")
    assert len(contexts) == len(SCENES)
    for context, draws in contexts.items():
        assert column(grouped(lines["frame"], "context")[context], "draws").count(1) >= 39
        assert all(draw["gpu_ns"] > 0 for draw in draws)
        assert any("experiment" in draw and "ratio" in draw["memory_stall"] for draw in draws)


@pytest.mark.slow
@pytest.mark.parametrize("program", ["glmark2", "glmark2-es2"])
def test_glmark2_validates_the_same_with_every_draw_measured(bare, record, display, program):
    arguments = ["--validate", *(f"--benchmark={scene}" for scene in VALIDATED_SCENES)]
    expected = bare(program, *arguments, DISPLAY=display).stdout
    run = record(program, *arguments, DISPLAY=display, **ALL)
    assert len(re.findall("Validation: Success", expected)) > len(VALIDATED_SCENES) / 2
    assert run.stdout == expected
    assert any("experiment" in draw for draw in run.of("draw"))


@pytest.mark.parametrize("path, cause", [("missing/log.jsonl", "No such file"),
                                         ("/dev/full", "No space")])
def test_a_log_that_cannot_be_written_gets_one_message(record, path, cause):
    run = record(PLAYER, 50, "draw", "swap", GPUFRAME_OUTPUT=path, GPUFRAME_QUIET="1")
    message, = run.stderr.splitlines()
    assert path in message and cause in message


@pytest.mark.parametrize("command", [["true"], [PLAYER, 3, "compile=1", "call=glFinish"]],
                         ids=["no GL", "a context"])
def test_a_process_that_never_draws_leaves_no_trace(bare, tmp_path, command):
    done = bare(*command, preload=[LIBRARY])
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert not list(tmp_path.iterdir())
