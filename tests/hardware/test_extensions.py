"""The perfmon and intel backends, over fakes of their GL extensions."""

import fcntl

import pytest
from fakes import backend, draws, intel_facts, monitor_facts, monitor_groups, monitor_weights
from fakes import NODE, radeonsi_facts, row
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
PI_5_WORK = {"QPU-stalls-TMU": (0, 500), "QPU-stalls": (10, 600), "QPU-active": (90, 200)}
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
        ("V3D 7.1", "shader", PI_5_WORK),
        ("VC4 V3D 2.1", "texture", VC4_WORK),
        ("Vivante GC2000 rev 5108", "bus", VIVANTE_WORK),
    ],
)
def test_a_stall_lands_on_its_draw_exactly(system, renderer, kind, work):
    system.describe(*monitor_facts(renderer, work))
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


# A host's monitor has the first of these, and the default set the second.
ADRENO_CYCLES = dict.fromkeys(["PERF_CP_ALWAYS_COUNT", "PERF_CP_BUSY_CYCLES"], (0, 500))
# The GPU, a counter, its sum over a frame, and a host that reads the same.
BOTH = [
    (list(monitor_facts("FD630", ADRENO_CYCLES)), "PERF_CP_BUSY_CYCLES", 500, "own_monitor"),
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


def test_contexts_take_turns_with_monitors(system):
    facts, name, per_frame, _ = BOTH[0]
    system.describe(*facts)
    # The timer's queries are the real driver's, and may still be out when the first context goes.
    frames = system.record("two_contexts", 4, GPUFRAME_BACKENDS="perfmon").of("frame")
    counted = {(line["context"], line["counters"][name]) for line in frames if line["frame"] < 2}
    assert counted == {(1, per_frame), (2, per_frame)}
    assert system.events("GL error") == 0


@pytest.mark.parametrize("facts, name, _, __", BOTH)
def test_the_hosts_egl_error_outlasts_the_backends_start(system, facts, name, _, __):
    system.describe(*facts)
    assert name in system.record("pending_egl_error").of("frame")[0]["counters"]


I915 = [("device", NODE, "i915"), ("takes_descriptor_0", 1)]
XE = [("device", NODE, "xe")]


@pytest.mark.parametrize(
    "kernel, closings", [(I915, 0), (XE, 0), (I915[1:], 1)], ids=["i915", "xe", "no node"]
)
def test_intels_stream_is_busy_in_another_program(system, kernel, closings):
    system.describe(*kernel, *intel_facts(BASIC_SET))
    with open(system.write("stream", ""), encoding="ascii") as stream:
        fcntl.flock(stream, fcntl.LOCK_EX)
        run = system.record("keeps_its_input", 2)
    status = backend(run, "intel")
    assert not status["active"] and "busy" in status["reason"]
    assert system.events("closed descriptor 0") == closings


@pytest.mark.parametrize("kernel", [I915, XE], ids=["i915", "xe"])
def test_intels_stream_is_busy_in_another_context(system, kernel):
    system.describe(*kernel, *intel_facts(BASIC_SET))
    run = system.record("guest_thread", 2)
    assert backend(run, "intel", 0)["active"] and "busy" in backend(run, "intel", 1)["reason"]
    assert [line["context"] for line in draws(run, 1) if "counters" in line] == [1, 1]
    assert system.events("closed descriptor 0") == 0


def test_intels_stream_is_free_after_a_contexts_first_release_only(system):
    system.describe(*I915, *intel_facts(BASIC_SET))
    run = system.record("two_contexts", 3)
    counted = {(line["context"], line["frame"]) for line in run.of("frame") if "counters" in line}
    assert (1, 0) in counted and [frame for context, frame in counted if context == 2] == [0]
    assert run.stderr.count("busy") == 1 and system.events("closed descriptor 0") == 0


@pytest.mark.parametrize("detail, spans", [("off", 1), ("all", 4)])
def test_intels_results_are_read_once_the_kernel_has_published_them(system, detail, spans):
    system.describe(*intel_facts(BASIC_SET))
    frames = system.record("paced_frames", 20, detail=detail).of("frame")
    assert [line["counters"]["GPU Core Clocks"] for line in frames] == [10000] * 20
    # Those of the last seven frames are left to the wait at the end.
    assert (system.events("spin"), system.events("read") >= 13 * spans) == (0, True)


@pytest.mark.parametrize("renderer", ["V3D 4.2", "V3D 7.1", "VC4 V3D 2.1"])
def test_a_kernel_without_monitors_is_named(system, renderer):
    system.describe(("cannot_start", 1), *monitor_facts(renderer))
    status = backend(system.record("frames", 1), "perfmon")
    assert not status["active"] and "use a kernel whose" in status["fix"]


@pytest.mark.parametrize("never_clears, counted", [(0, 6), (1, 1)])
def test_counters_that_never_clear_are_given_up(system, never_clears, counted):
    # 960 MHz for the 0.1 ms that a draw takes
    work = {**PI_5_WORK, "cycle-count": (60_000, 90_000)}
    system.describe(("never_clears", never_clears), *monitor_facts("V3D 7.1", work))
    run = system.record(GPUFRAME_COUNTERS="QPU-active")
    assert sum("counters" in line for line in draws(run, 0)) == counted
    assert run.stderr.count("this kernel never clears them") == never_clears


DISTURBED = ["V3D 4.2", "V3D 7.1", "VC4 V3D 2.1", "Vivante GC2000 rev 5108"]


@pytest.mark.parametrize("renderer", DISTURBED)
def test_monitors_that_hold_the_gpu_up_stay_out_of_undetailed_frames(system, renderer):
    system.describe(*monitor_facts(renderer))
    system.record("frames", 1, detail="off")
    for_planning = system.events("monitor")
    run = system.record("frames", 20, detail="off")
    assert system.events("monitor") == 2 * for_planning
    assert "only in the frames that are timed" in backend(run, "perfmon")["reason"]


def test_the_report_has_the_counters_of_the_detail_frames(system):
    system.describe(*monitor_facts("Vivante GC2000 rev 5108"))
    run = system.record("frames", 60, detail="auto")
    counted = {(line["detail"] != "none", "counters" in line) for line in run.of("frame")}
    assert counted == {(True, True), (False, False)}
    light, heavy = monitor_weights("hi-total-read-bytes")
    metrics = system.report(run)["contexts"][0]["metrics"]
    assert metrics["external_read_bytes"]["value"] == 2 * light + heavy


def test_counters_that_are_named_without_detail_are_counted_in_every_frame(system):
    system.describe(*monitor_facts("VC4 V3D 2.1", VC4_WORK))
    run = system.record(detail="off", GPUFRAME_COUNTERS="default")
    assert [line["counters"]["QPU-total-clk-cycles-waiting-TMU"] for line in run.of("frame")] == [
        500
    ] * 6
    assert "frames take longer" in backend(run, "perfmon")["reason"]


def test_an_etnaviv_that_loses_its_results_is_refused(system):
    old_mesa = [("release", "Mesa 22.3.6"), ("loses_results", 1)]
    system.describe(*old_mesa, *monitor_facts("Vivante GC2000 rev 5108"))
    run = system.record()
    status = backend(run, "perfmon")
    assert not status["active"] and "before Mesa 25" in status["reason"]
    assert not any("counters" in line for line in run.of("draw"))


@pytest.mark.parametrize(
    "flags, is_warned", [("perfcntrs", True), ("perfcntrs,gmem", False), ("sysmem", False)]
)
def test_freedreno_has_a_caveat_unless_its_mode_is_pinned(system, flags, is_warned):
    system.describe(*monitor_facts("FD630"))
    run = system.record("frames", 2, FD_MESA_DEBUG=flags)
    assert ("mode of its pass" in backend(run, "timer")["reason"]) == is_warned
    assert ("add gmem or sysmem to FD_MESA_DEBUG" in system.report_text(run)) == is_warned


# Each block's slots and instances. Weights grow with the instance, so three add up to six times.
GCN = {"GRBM": (2, 1), "GRBMSE": (4, 1), "CPF": (2, 1), "TCC": (4, 2), "TCP": (4, 3)}
RDNA = {"GRBM": (2, 1), "CPF": (2, 1), "GL2C": (4, 1), "TCP": (4, 3)}
# The renderer, its blocks, the busy and stall selectors, those of traffic, and the bytes of a heavy
# draw by AMD's formulas, if each of the last counts its own number.
RADEONS = [
    ("AMD Radeon RX 580 Series (polaris10, LLVM 15.0.6, DRM 3.49)", GCN, ("GRBM", 2), 3,
     [35, 26], 3 * 32 * 35, 3 * 32 * 26),
    ("AMD RENOIR (LLVM 15.0.6, DRM 3.49)", GCN, ("CPF", 23), 6,
     [41, 42, 29, 30], 3 * 32 * (2 * 41 - 42), 3 * 32 * (29 + 30)),
    ("AMD Radeon RX 5700 XT (radeonsi, navi10, ACO, DRM 3.61)", RDNA, ("CPF", 24), 36,
     [89, 90, 91, 92, 75, 76], 32 * (89 + 2 * 90 + 3 * 91 + 4 * 92), 32 * (75 + 76)),
    ("AMD Custom GPU 0405 (radeonsi, vangogh, ACO, DRM 3.61)", RDNA, ("CPF", 24), 36,
     [99, 100, 101, 102, 83, 85], 32 * (99 + 2 * 100 + 3 * 101 + 4 * 102), 32 * (83 + 85)),
]  # fmt: skip


@pytest.mark.parametrize("renderer, blocks, busy, stall, traffic, read, written", RADEONS)
def test_radeonsi_has_a_default_set_and_a_stall(
    system, renderer, blocks, busy, stall, traffic, read, written
):
    work = {busy: (1000, 8000), ("TCP", stall): (0, 4000)}
    work.update({("TCC" if blocks is GCN else "GL2C", s): (0, s) for s in traffic})
    system.describe(*radeonsi_facts(renderer, blocks, work, 3 if "LLVM" in renderer else 4))
    run = system.record()
    # 24,000 cycles over three compute units in each of four engines
    assert {(line["memory_stall"]["kind"], line["memory_stall"]["ratio"])
            for line in draws(run, 1)} == {("bus", 2000 / 8000)}  # fmt: skip
    metrics = row(system.report(run), 1)["metrics"]
    assert metrics["external_read_bytes"]["value"] == read
    assert metrics["external_write_bytes"]["value"] == written
    assert system.events("GL error") == 0


def test_a_radeonsi_counter_is_recorded_beside_the_sum_that_has_it(system):
    work = {("CPF", 24): (1000, 8000), ("TCP", 36): (0, 4000)}
    system.describe(*radeonsi_facts(RADEONS[2][0], RDNA, work))
    run = system.record("frames", 1, GPUFRAME_COUNTERS="TCP1_0036")
    assert draws(run, 1)[0]["counters"] == {
        "amd-busy-cycles": 8000,
        "amd-memory-stall-cycles": 2000,
        "TCP1_0036": 8000,
    }
