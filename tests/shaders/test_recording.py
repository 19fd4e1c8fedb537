"""What GPUFRAME_SHADERS=1 puts in the log, and to whom it is credited."""

import pytest

from shaders.logs import binaries, fragment, program_with, softpipe_messages

ALL = {"GPUFRAME_DETAIL": "all"}
LOOP = "uniform int n; void main() { for (int i = 0; i < n; i++) color += sin(color + uv.x); }"


@pytest.mark.parametrize("context", ["gl", "core,no_error", "gles", "gles,debug"])
def test_softpipe_statistics_are_those_that_the_driver_reports(bare, scene, context):
    arguments = ["programs", 0, fragment(), LOOP]
    said = bare("shaders/scenes", *arguments, GALLIUM_DRIVER="softpipe", SHOW_MESSAGES="1",
                TEST_CONTEXT=context).stdout
    run = scene(*arguments, driver="softpipe", TEST_CONTEXT=context)
    for source, text in zip(arguments[2:], said.split("program ")[1:], strict=True):
        expected = [(stage, None, False, stats) for stage, stats in softpipe_messages(text)[:2]]
        assert len(expected) == 2
        assert binaries(run, program_with(run, source)) == expected


@pytest.mark.parametrize("detail", ["off", "auto", "all"])
def test_a_variant_that_softpipe_compiles_in_mid_run_is_credited(bare, scene, detail):
    said = bare("shaders/scenes", "variant", GALLIUM_DRIVER="softpipe", SHOW_MESSAGES="1").stdout
    ((stage, stats),) = softpipe_messages(said.partition("stippling")[2])
    run = scene("variant", driver="softpipe", GPUFRAME_DETAIL=detail)
    at_draw = [line for line in run.of("shader") if line.get("at_draw")]
    assert [(line["program"], line["stage"], line["stats"]) for line in at_draw] == [
        (program_with(run, "* 3.0"), stage, stats)]


@pytest.mark.parametrize("detail", ["off", "auto", "all"])
@pytest.mark.parametrize("first_frame", [0, 5])
def test_a_driver_that_reports_only_at_the_draw(scene, detail, first_frame):
    sources = [fragment(f"draw FS shader: {count} inst", "clear FS shader: 1 inst",
                        body="color = texture(image, uv);").replace(
                            "void", "uniform sampler2D image; void") for count in (20, 30)]
    run = scene("programs", first_frame, *sources, driver="fake", GPUFRAME_DETAIL=detail)
    for source, count in zip(sources, (20, 30)):
        assert binaries(run, program_with(run, source)) == [
            ("fragment", None, True, {"instructions": count})]


def test_a_pipeline_credits_each_stage_to_its_part(scene):
    run = scene("pipeline", "//draw VS shader: 5 inst", "//draw FS shader: 8 inst", driver="fake",
                **ALL)
    front, back = program_with(run, "5 inst"), program_with(run, "8 inst")
    assert binaries(run, front) == [("vertex", None, True, {"instructions": 5})]
    assert binaries(run, back) == [("fragment", None, True, {"instructions": 8})]
    (whole,) = [line for line in run.of("program") if "parts" in line]
    assert whole["parts"] == [front, back]
    assert {line["program"] for line in run.of("draw")} == {whole["program"]}


def test_nothing_is_recorded_without_the_setting(scene):
    run = scene("programs", 0, fragment(), driver="softpipe", GPUFRAME_SHADERS="0")
    assert run.of("program") and not run.of("shader")
    assert "GALLIUM_THREAD" not in run.of("run")[0]["system"]["environment"]


def test_a_warm_cache_is_not_used(scene, tmp_path):
    def cached_files():
        return {path for path in (tmp_path / "cache").rglob("*") if path.is_file()}

    cache = {"MESA_SHADER_CACHE_DIR": str(tmp_path / "cache")}
    scene("programs", 0, fragment(), **cache)
    assert not cached_files()
    scene("programs", 0, fragment(), GPUFRAME_SHADERS="0", **cache)
    assert len(cached_files()) > 1


def test_the_users_driver_options_stand(scene):
    run = scene("programs", 0, FD_MESA_DEBUG="perfcntrs", MESA_SHADER_CACHE_DISABLE="false")
    expected = {"FD_MESA_DEBUG": "perfcntrs,shaderdb", "ETNA_MESA_DEBUG": "shaderdb",
                "VC4_DEBUG": "shaderdb",
                "MESA_SHADER_CACHE_DISABLE": "false", "GALLIUM_THREAD": "0"}
    assert expected.items() <= run.of("run")[0]["system"]["environment"].items()


def test_other_processes_keep_their_environment(record):
    def variables(process):
        return record("env", GPUFRAME_SHADERS="1", GPUFRAME_PROCESS=process).stdout

    assert "GALLIUM_THREAD=0" in variables("env")
    assert "GALLIUM_THREAD" not in variables("game")


def test_more_source_than_the_queue_holds_before_the_first_draw(scene):
    run = scene("long_sources", 130, driver="softpipe")
    assert sum(len(line.get("source", "")) > 32000 for line in run.of("shader")) == 130
    assert run.of("end")[0]["dropped"] == 0
