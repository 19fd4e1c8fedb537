"""The perfmon and intel backends, over fakes of their GL extensions."""

import pytest
from fakes import backend, draws, intel_facts, monitor_facts, monitor_groups, monitor_weights
from fakes import NODE, row
from fakes import system_fixture  # noqa: F401

NOUVEAU = {
    "NVC0": "inst_issued",
    "NVC1": "inst_issued2_1",
    "NVE4": "l1_global_load_miss",
    "NVF0": "global_ld_mem_divergence_replays",
    "NV117": "inst_issued0",
    "NV124": "global_load",
}
BASIC_SET = "Render Metrics Basic set"


def checked_names(lines, kind):
    """The names of the lines' counters, whose values must be those of one such draw."""
    for line in lines:
        assert line["counters"] == {name: monitor_weights(name)[kind] for name in line["counters"]}
    return {name for line in lines for name in line["counters"]}


@pytest.mark.parametrize("renderer", NOUVEAU)
def test_nouveau_memory_set(system, renderer):
    system.describe(*monitor_facts(renderer))
    run = system.record()
    names = checked_names(draws(run, 1), 1)
    assert names == checked_names(draws(run, 2), 0) == set(run.of("context")[0]["counters"])
    assert {"active_cycles", "inst_executed", NOUVEAU[renderer]} <= names
    assert not any("memory_stall" in line for line in run.of("draw"))
    assert system.events("GL error") == 0


@pytest.mark.parametrize("renderer", NOUVEAU)
def test_all_of_nouveaus_counters_take_turns(system, renderer):
    system.describe(*monitor_facts(renderer))
    run = system.record("frames", 16, GPUFRAME_COUNTERS="all", TEST_CONTEXT="gles")
    _, listed = next(monitor_groups(renderer))
    assert checked_names(draws(run, 1), 1) == {counter.split("/")[0] for counter in listed}
    expected = {name: monitor_weights(name)[1] for name in run.of("context")[0]["counters"]}
    assert row(system.report(run), 1)["counters"] == expected
    assert "take turns" in backend(run, "perfmon")["reason"]
    assert system.events("GL error") == 0


def test_the_experiment_supplies_nouveaus_stall(system):
    system.describe(*monitor_facts("NV117"))
    run = system.record("frames", 30, GPUFRAME_BACKENDS="timer,experiment,perfmon")
    assert "experiment" in {line.get("memory_stall", {}).get("source") for line in draws(run, 1)}
    assert checked_names(draws(run, 1), 1)


V3D_TIME = {
    "QPU-total-active-clk-cycles-fragment-shading": (70, 100),
    "QPU-total-active-clk-cycles-vertex-coord-shading": (10, 50),
    "QPU-total-clk-cycles-waiting-fragment-shading": (10, 600),
    "QPU-total-clk-cycles-waiting-vertex-coord-shading": (10, 50),
}
VC4_WORK = {
    "QPU-total-clk-cycles-waiting-TMU": (0, 500),
    "QPU-total-clk-cycles-fragment-shading": (90, 700),
    "QPU-total-clk-cycles-vertex-coord-shading": (10, 100),
}
VIVANTE_WORK = {
    "hi-total-cycles": (200, 1000),
    "hi-idle-cycles": (100, 200),
    "hi-axi-cycles-read-request-stalled": (0, 500),
    "hi-axi-cycles-write-data-stalled": (0, 300),
}
ADRENO_WORK = {"PERF_SP_STALL_CYCLES_TP": (0, 5 << 32), "PERF_SP_BUSY_CYCLES": (100, 8 << 32)}


@pytest.mark.parametrize(
    "renderer, kind, work",
    [
        ("FD630", "texture", ADRENO_WORK),
        ("V3D 4.2", "shader", {**V3D_TIME, "QPU-total-clk-cycles-waiting-TMU": (0, 500)}),
        ("V3D 7.1", "shader", {**V3D_TIME, "QPU-stalls-TMU": (0, 500)}),
        ("VC4 V3D 2.1", "texture", VC4_WORK),
        ("Vivante GC2000 rev 5108", "bus", VIVANTE_WORK),
    ],
)
def test_a_stall_lands_on_its_draw_exactly(system, renderer, kind, work):
    system.describe(("writes_32_bits", int("Vivante" in renderer)), *monitor_facts(renderer, work))
    run = system.record()
    for line in draws(run, 1):
        stall = line["memory_stall"]
        assert (stall["kind"], stall["ratio"], stall["source"]) == (kind, 5 / 8, "perfmon")
        assert all(line["counters"][name] == weights[1] for name, weights in work.items())
    assert {line["memory_stall"]["ratio"] for line in draws(run, 0)} == {0}
    assert row(system.report(run), 1)["memory_stall"]["ratio"] == 5 / 8


def test_every_turn_has_the_stall(system):
    system.describe(*monitor_facts("FD630", ADRENO_WORK))
    run = system.record("frames", 8, GPUFRAME_COUNTERS="all")
    assert "are left out" in backend(run, "perfmon")["reason"]
    assert len({frozenset(line["counters"]) for line in draws(run, 1)}) > 1
    assert {line["memory_stall"]["ratio"] for line in draws(run, 1)} == {5 / 8}


def test_limits_of_an_unknown_driver_are_found_without_the_host_noticing(system):
    system.describe(("renderer", "Unheard of"), *monitor_facts("NV117"))
    assert "no default memory set" in backend(system.record("frames", 1), "perfmon")["reason"]
    run = system.record(GPUFRAME_COUNTERS="prof_trigger_*", TEST_CONTEXT="debug")
    assert len(checked_names(draws(run, 1), 1)) == 8
    assert system.events("GL error") > 0


def test_freedreno_says_what_turns_it_on(system):
    system.describe(("vendor", "freedreno"), ("renderer", "FD630"))
    assert "FD_MESA_DEBUG=perfcntrs" in backend(system.record("frames", 1), "perfmon")["fix"]


def test_intel_percentages_become_cycles_that_add_up(system):
    system.describe(*intel_facts("Compute Metrics Basic set", BASIC_SET))
    run = system.record()
    expected = {"GPU Core Clocks": 8000, "EU Stall": 6000, "GTI Read Throughput": 5 << 32}
    assert [line["counters"] for line in draws(run, 1)] == [expected] * 6
    assert {line["counters"]["EU Stall"] for line in run.of("frame")} == {6500}
    assert {line["gpu_hz"] for line in run.of("frame")} == {1_100_000_000}
    assert not any("memory_stall" in line for line in run.of("draw"))
    assert not backend(run, "perfmon")["active"]


@pytest.mark.parametrize("name", ["Render Metrics Basic Gen9", "RenderBasic"])
def test_intel_counters_by_name(system, name):
    system.describe(*intel_facts(name))
    run = system.record("frames", 1, GPUFRAME_COUNTERS="Rasterized Pixels,EU *")
    assert draws(run, 1)[0]["counters"] == {"Rasterized Pixels": 4096, "EU Stall": 6000}


@pytest.mark.parametrize(
    "driver, switch", [("i915", "perf_stream_paranoid"), ("xe", "observation_paranoid")]
)
def test_intel_without_permission(system, driver, switch):
    system.describe(("device", NODE, driver), *intel_facts())
    status = backend(system.record("frames", 1), "intel")
    assert not status["active"] and status["fix"] == f"sudo sysctl dev.{driver}.{switch}=0"


VC4 = list(monitor_facts("VC4 V3D 2.1", VC4_WORK))
# The GPU, its first counter, that counter's sum over a frame, and a host that reads it.
BOTH = [
    (VC4, "QPU-total-clk-cycles-waiting-TMU", 500, "own_monitor"),
    (list(intel_facts(BASIC_SET)), "GPU Core Clocks", 10000, "own_query"),
]


@pytest.mark.parametrize("facts, name, per_frame, _", BOTH)
def test_undetailed_frames_never_wait(system, facts, name, per_frame, _):
    system.describe(*facts)
    frames = system.record("frames", 20, detail="off").of("frame")
    assert [line["counters"][name] for line in frames] == [per_frame] * 20
    assert system.events("finish") == 1


@pytest.mark.parametrize("facts, _, per_frame, scenario", BOTH)
@pytest.mark.parametrize("frames_before, detail", [(0, "all"), (3, "all"), (3, "off")])
def test_a_host_that_counts_wins(system, facts, _, per_frame, scenario, frames_before, detail):
    system.describe(*facts)
    run = system.record(scenario, 4, frames_before, detail=detail)
    assert run.stdout == f"1 {4 * per_frame}\n"
    assert system.events("GL error") == 0
    assert not any("counters" in line for line in run.of("frame")[frames_before:])


@pytest.mark.parametrize("facts, _, per_frame, scenario", BOTH)
def test_a_host_that_counts_wins_in_its_other_contexts(system, facts, _, per_frame, scenario):
    system.describe(*facts)
    run = system.record(scenario, 4, 0, 1)
    assert run.stdout.split()[1] == str(4 * per_frame)
    assert system.events("GL error") == 0
    assert run.stderr.count("the program uses them itself") == 1


@pytest.mark.parametrize("facts, name, per_frame, _", BOTH)
def test_contexts_take_turns(system, facts, name, per_frame, _):
    system.describe(*facts)
    # The timer's queries are the real driver's, and may still be out when the first context goes.
    frames = system.record("two_contexts", 4, GPUFRAME_BACKENDS="perfmon,intel").of("frame")
    counted = {(line["context"], line["counters"][name]) for line in frames if line["frame"] < 2}
    assert counted == {(1, per_frame), (2, per_frame)}
    assert system.events("GL error") == 0


@pytest.mark.parametrize("facts, name, _, __", BOTH)
def test_the_hosts_egl_error_outlasts_the_backends_start(system, facts, name, _, __):
    system.describe(*facts)
    assert name in system.record("pending_egl_error").of("frame")[0]["counters"]
