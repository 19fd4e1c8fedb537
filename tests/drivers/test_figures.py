"""What is logged and reported on real drivers, which execute nothing here."""

import json
import subprocess

from conftest import SOURCE

from .gpus import ONE_OF_EACH, SCENE, on

NATIVE_COMMAND = SOURCE / "build" / "tools" / "gpuframe"
FRAMES = 6
# In this Mesa nouveau has its counters, but does not announce the extension.
MONITORS = {"MESA_EXTENSION_OVERRIDE": "+GL_AMD_performance_monitor"}


def native(*arguments):
    return json.loads(subprocess.check_output([NATIVE_COMMAND, *arguments, "--format=json"]))


def rows_of(path):
    lines = (SOURCE / path).read_text().splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def groups_of(run):
    """By name: the most counters at once, and the counters."""
    rows = (line.split("\t") for line in run.stdout.splitlines())
    return {name: (int(most), counters) for _, name, most, *counters in rows}


def backend(run, name):
    return next(each for each in run.of("context")[0]["backends"] if each["name"] == name)


@on(quick=ONE_OF_EACH)
def test_shaders_are_read_and_no_figure_is_invented(gpu, record):
    # kernel.c makes up counts for Panfrost.
    run = record(SCENE, "frames", FRAMES, **gpu.options(
        GPUFRAME_DETAIL="all", GPUFRAME_SHADERS="1", GPUFRAME_BACKENDS="-panfrost"))

    assert run.of("context")[0]["renderer"].startswith(gpu.renderer)
    assert [frame["draws"] for frame in run.of("frame")][:FRAMES] == [2] * FRAMES
    stats = {line["stage"]: line["stats"] for line in run.of("shader") if "stats" in line}
    size = "code_size" if gpu.driver == "radeonsi" else "instructions"
    assert stats["vertex"][size] > 0 and stats["fragment"][size] > 0

    assert not [line for line in run.of("draw") if "experiment" in line]
    assert not [line for line in run.lines if "ratio" in line.get("memory_stall", {})]
    report = native("report", run.path)
    assert len([row for row in report["rows"] if row["kind"] == "draw"]) == 2
    for row in report["rows"]:
        assert "bound" not in row and "ratio" not in row.get("memory_stall", {})
    assert not report.get("findings")


@on("A530", "A630", "A740", "V3D-4.2", "V3D-7.1", "VC4", "GF100", "GK110", "GM107")
def test_default_counters_are_the_drivers_own(gpu, record):
    run = record(SCENE, "frames", 2, "+", "counters",
                 **gpu.options(GPUFRAME_DETAIL="all", **MONITORS))

    names = {name for _, counters in groups_of(run).values() for name in counters}
    logged = run.of("context")[0]["counters"]
    chosen = {name for name, counter in logged.items() if counter["backend"] == "perfmon"}
    assert backend(run, "perfmon")["active"]
    assert len(chosen) >= 3 and chosen <= names


@on("polaris10", "navi10")
def test_radeonsi_has_the_counters_that_are_summed(gpu, record):
    run = record(SCENE, "frames", 2, **gpu.options(GPUFRAME_DETAIL="all"))

    assert {name for name in run.of("context")[0]["counters"] if name.startswith("amd-")} == {
        "amd-busy-cycles", "amd-memory-stall-cycles", "amd-read-bytes", "amd-write-bytes"}
    assert "refuses" not in backend(run, "perfmon").get("reason", "")


@on("G52", "A630")
def test_the_self_test_fails(gpu, bare):
    done = bare("../tools/gpuframe", "doctor", "--self-test", "--format=json",
                **gpu.options(library=False))

    result = json.loads(done.stdout)
    assert done.returncode == 1 and result["renderer"].startswith(gpu.renderer)
    assert "pass" not in [check["verdict"] for check in result["checks"]]


@on("A630", "V3D-4.2", "V3D-7.1", "VC4", "GF100", "GK110", "GM107", quick=["V3D-4.2"])
def test_the_fake_lists_only_what_the_driver_has(gpu, bare):
    real = groups_of(bare(SCENE, "counters", **gpu.options(library=False, **MONITORS)))

    faked = [row for row in rows_of("tests/hardware/monitors.tsv") if row[0] == gpu.renderer]
    assert faked
    for _, group, most, counters in faked:
        assert int(most) == real[group][0]
        names = {counter.split("/")[0].rstrip("%") for counter in counters.split()}
        assert names - set(real[group][1]) == set()


@on("G52", quick=["G52"])
def test_panfrost_counts_each_draws_own_jobs(gpu, record):
    run = record(SCENE, "frames", FRAMES,
                 **gpu.options(GPUFRAME_DETAIL="all", GPUFRAME_COUNTERS="JS?_JOBS"))

    assert backend(run, "panfrost")["active"]
    assert run.of("context")[0]["gpu"]["cores"] == 4
    assert len(run.of("draw")) == 2 * FRAMES
    for draw in run.of("draw"):
        # One chain of vertex and tiler jobs and one fragment job, and none of a trial's.
        assert (draw["counters"]["JS1_JOBS"], draw["counters"]["JS0_JOBS"]) == (1, 1)
        # Each core starves for 500 of the two jobs' 2,000 cycles.
        assert (draw["memory_stall"]["kind"], draw["memory_stall"]["ratio"]) == ("shader", 0.25)


@on("T860", "G57", "G610")
def test_panfrost_knows_the_model_or_the_other_kernel_driver(gpu, record):
    run = record(SCENE, "frames", 1, **gpu.options())

    if gpu.kernel == "panthor":
        assert "Panthor" in backend(run, "panfrost")["reason"]
    else:
        assert gpu.name in run.of("context")[0]["gpu"]["model"]
