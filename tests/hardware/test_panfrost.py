"""The panfrost backend, over a fake kernel device."""

import errno
import fcntl
import json
import re

import pytest
from fakes import ALL_BACKENDS, G52, G57, MALI_WORK, NODE, T720, T860, Mali
from fakes import backend, draws, row, strings
from fakes import system_fixture  # noqa: F401

FRAME_CYCLES = 1000 + 8000 + 1000
SOFTWARE = [("vendor", "Mesa"), ("renderer", "llvmpipe (LLVM 15)")]
SECOND_MALI = ("device", "/dev/dri/renderD129", "panfrost")
# The heavy draw's stall, and the GPU's model, cores, units in each core, and L2 slices.
KNOWN_STALLS = [
    (T720, "bus", 2000 / 8000, ("Mali-T720", 2, 1, 1)),
    (T860, "bus", 2000 / 8000, ("Mali-T860", 4, 2, 1)),
    (G52, "shader", 6000 / 8000, ("Mali-G52", 2, 2, 1)),
    (G57, "texture", 5000 / 8000, ("Mali-G57", 3, 2, 2)),
]


def without_egl_node(facts):
    return [fact for fact in facts if fact[0] != "egl_node"]


def cycles(lines):
    return [line.get("counters", {}).get("GPU_ACTIVE") for line in lines]


@pytest.mark.parametrize("mali, kind, ratio, gpu", KNOWN_STALLS)
def test_a_stall_lands_on_its_draw_exactly(system, mali, kind, ratio, gpu):
    system.describe(*mali.facts())
    run = system.record(TEST_CONTEXT="gles")

    described = run.of("context")[0]["gpu"]
    assert tuple(described[k] for k in ("model", "cores", "units_per_core", "l2_slices")) == gpu
    assert described["bus_bytes"] == 16
    for line in draws(run, 1):
        stall = line["memory_stall"]
        assert (stall["kind"], stall["ratio"], stall["source"]) == (kind, ratio, "panfrost")
        assert stall["ns"] == pytest.approx(ratio * line["gpu_ns"], abs=1)
        assert line["counters"]["L2_EXT_READ_BEATS"] == 5100 * mali.slices
        assert "aligned" not in line and "overflow" not in line
    for line in draws(run, 0) + draws(run, 2):
        assert line["memory_stall"]["ratio"] == 0
        assert line["counters"]["GPU_ACTIVE"] == 1000
    assert cycles(run.of("frame")) == [FRAME_CYCLES] * 6
    assert "no timestamp queries" in backend(run, "timer")["reason"]


@pytest.mark.parametrize("mali, kind, ratio", [stall[:3] for stall in KNOWN_STALLS])
def test_the_report_has_that_stall_on_that_draw(system, mali, kind, ratio):
    system.describe(*mali.facts())
    run = system.record()
    report = system.report(run)
    for index, expected in enumerate([0, ratio, 0]):
        found = row(report, index)
        assert found["metrics"][f"{kind}_stall"]["value"] == expected
        assert (found["memory_stall"]["kind"], found["memory_stall"]["ratio"]) == (kind, expected)
    heavy = row(report, 1)
    assert heavy["metrics"]["external_read_bytes"]["value"] == 5100 * 16 * mali.slices
    assert system.report(run, "--sort=stall")["rows"][0]["id"] == heavy["id"]

    text = system.report_text(run)
    assert re.search(rf" {ratio:.0%} \S+ {heavy['id']} {heavy['title']} #1:", text)
    assert "for the whole GPU and every program on it" in text


@pytest.mark.parametrize("mali", [T720, T860, G52, G57])
def test_the_bus_stall_is_reported_beside_any_other(system, mali):
    system.describe(*mali.facts())
    run = system.record(GPUFRAME_BACKENDS=ALL_BACKENDS)
    report = system.report(run)
    assert [row(report, i)["metrics"]["bus_stall"]["value"] for i in range(3)] == [0, 0.25, 0]
    assert f"25% {row(report, 1)['title']} #1" in system.report_text(run)


@pytest.mark.parametrize(
    "per, busy, fma", [("gpu", 21000, 4200), ("core", 7000, 1400), ("unit", 3500, 700)]
)
def test_per_counts_no_hole_as_a_core(system, per, busy, fma):
    system.describe(*G57.facts())
    metrics = row(system.report(system.record("frames", 2), "--per", per), 1)["metrics"]
    assert (metrics["core_cycles"]["value"], metrics["fma_instructions"]["value"]) == (busy, fma)


@pytest.mark.parametrize(
    "mali, cores, units",
    [
        (Mali(0x620, core_mask=0x3F, l2_mask=0x11), 4, 2),
        (Mali(0x7093, core_mask=1, params={13: 0x2000}), 1, 1),
        (Mali(0x7093, core_mask=1), 1, 2),
        (Mali(0x7212, params={9: 0x13}), 2, 3),
        (Mali(0x9093, core_mask=1 << 63 | 1, slices=16), 2, 2),
    ],
)
def test_cores_and_units(system, mali, cores, units):
    system.describe(*mali.facts())
    run = system.record("frames", 1)
    gpu = run.of("context")[0]["gpu"]
    assert (gpu["cores"], gpu["units_per_core"]) == (cores, units)
    counters = draws(run, 1)[0]["counters"]
    assert counters.get("EXEC_CORE_ACTIVE", counters.get("TRIPIPE_ACTIVE")) == 7000 * cores


def test_a_whole_pass_loads_its_tiles_once(system):
    system.describe(*G52.facts())
    passes = system.record(detail="pass").of("pass")
    assert [line["counters"]["L2_EXT_WRITE_BEATS"] for line in passes] == [100] * 6


@pytest.mark.parametrize("detail", ["off", "pass"])
@pytest.mark.parametrize("is_window, stores", [(1, 0), (0, 6)], ids=["window", "pbuffer"])
def test_a_pass_stores_its_depth_only_where_it_would_unprofiled(system, detail, is_window, stores):
    system.describe(("window", is_window), *G52.facts())
    system.record(detail=detail, TEST_CONTEXT="gles")
    assert system.events("depth store") == stores


def test_the_draws_depart_from_their_pass_by_the_extra_tile_loads(system):
    system.describe(*G57.facts())
    run = system.record()
    # `auto` mixes both kinds of frame too, but as its budget allows.
    whole = system.record(detail="pass").lines
    later = [{**line, "frame": line["frame"] + 6} for line in whole if "frame" in line]
    lines = run.lines[:-1] + later + run.lines[-1:]
    run.path.write_text("".join(json.dumps(line) + "\n" for line in lines))

    (found,) = system.report(run)["contexts"][0]["whole_passes"]
    beats = 10 + 5000 + 10 + 200
    assert found["draws_traffic_excess"] == pytest.approx(2 * 200 / beats, rel=1e-4)
    assert "The draws of pass 0 sum to 8% more." in system.report_text(run)


def test_repeated_draws_are_credited_to_nothing(system):
    system.describe(*T860.facts())
    run = system.record("frames", 30, GPUFRAME_BACKENDS="timer,experiment,panfrost")
    assert any("experiment" in line for line in run.of("draw"))
    assert set(cycles(draws(run, 1))) == {8000}
    assert set(cycles(draws(run, 2))) == {1000}
    assert "experiment" in {line["memory_stall"].get("source") for line in draws(run, 1)}


def test_no_experiment_where_counters_show_shaders_waiting(system):
    system.describe(*G52.facts())
    run = system.record("frames", 10, GPUFRAME_BACKENDS="timer,experiment,panfrost")
    assert {line["memory_stall"]["source"] for line in run.of("draw")} == {"panfrost"}


def test_undetailed_frames_never_wait(system):
    system.describe(*G52.facts())
    frames = system.record(detail="off").of("frame")
    assert cycles(frames) == [0, 0] + [FRAME_CYCLES] * 4
    assert all(line["aligned"] is False and "gpu_ns" not in line for line in frames)
    assert system.events("finish") == 1
    assert system.events("dump") <= len(frames) + 2


def test_detail_frames_take_nothing_from_the_others(system):
    system.describe(*G52.facts())
    frames = system.record("frames", 60, detail="auto").of("frame")
    undetailed = [line for line in frames if line["detail"] == "none"]
    assert 0 < len(undetailed) < len(frames)
    still_in_flight = len(undetailed) * FRAME_CYCLES - sum(cycles(undetailed))
    assert still_in_flight in (0, FRAME_CYCLES, 2 * FRAME_CYCLES)


def test_sums_have_64_bits_and_overflow_is_flagged(system):
    work = {**MALI_WORK, "EXEC_CORE_ACTIVE": (0xF0000000, 1 << 32, 0)}
    system.describe(*G57.facts(work))
    run = system.record("frames", 1)
    light, heavy = draws(run, 0)[0], draws(run, 1)[0]
    assert light["counters"]["EXEC_CORE_ACTIVE"] == 3 * 0xF0000000 and "overflow" not in light
    assert heavy["overflow"] and "memory_stall" not in heavy
    assert run.of("frame")[0]["overflow"]


def test_counters_by_name_keep_the_stall(system):
    system.describe(*G57.facts())
    run = system.record("frames", 1, GPUFRAME_COUNTERS="EXEC_INSTR_?MA, L2_EXT_W_STALL,NOPE")
    assert draws(run, 1)[0]["counters"] == {
        "GPU_ACTIVE": 8000,
        "TEX_TFCH_STARVED_PENDING_DATA_FETCH": 15000,
        "EXEC_INSTR_FMA": 2100,
        "L2_EXT_W_STALL": 2000,
    }
    declared = run.of("context")[0]["counters"]
    assert (declared["EXEC_INSTR_FMA"]["scope"], declared["GPU_ACTIVE"]["scope"]) == ("unit", "gpu")
    assert run.stderr.count('GPUFRAME_COUNTERS: no panfrost counter matches "NOPE"') == 1


def test_the_default_applies_when_no_name_matches(system):
    system.describe(*G52.facts())
    run = system.record("frames", 1, GPUFRAME_COUNTERS="NOPE")
    assert draws(run, 1)[0]["counters"]["L2_EXT_AR_STALL"] == 2000


@pytest.mark.parametrize(
    "facts, reason, fix",
    [
        ([("unstable_ioctls", 0), *G52.facts()], "unstable_ioctls", "echo Y | sudo tee /sys/"),
        ([("fault", 1, 1, errno.ETIMEDOUT), *G52.facts()], "timed out", "dmesg"),
        ([("fault", 1, 1, errno.EACCES), *G52.facts()], "may not open", "usermod"),
        ([("fault", 1, 1, errno.EIO), *G52.facts()], "Input/output error", "dmesg"),
        ([SECOND_MALI, *without_egl_node(G52.facts())], "which device", "EGL"),
        (Mali(0x900F).facts(), "0x900f", "mali_models.tsv"),
        (strings("Panfrost", "Mali-G610 (Panfrost)", "panthor"), "Panthor", ""),
        (strings("ARM", "Mali-G78", "mediatek"), "the kbase backend reads", ""),
        ([("device", "/dev/mali0", "kbase"), *SOFTWARE], "the kbase backend reads", ""),
        (strings("lima", "Mali400", "lima"), "Lima", ""),
        ([*SOFTWARE, *G52.facts()], "does not render with", ""),
    ],
)
def test_each_refusal_has_its_own_message(system, facts, reason, fix):
    system.describe(*facts)
    run = system.record("frames", 2, GPUFRAME_BACKENDS=ALL_BACKENDS)
    status = backend(run, "panfrost")
    assert not status["active"] and reason in status["reason"] and fix in status.get("fix", "")
    assert cycles(run.of("frame")) == [None, None]
    assert system.events("foreign ioctl") == 0
    text = system.report_text(run)
    assert "Hardware counters" not in text
    assert not fix or (status["reason"] in text and status["fix"] in text)


def test_the_report_keeps_the_unlocking_command_on_one_line(system, gpuframe):
    system.describe(("unstable_ioctls", 0), *G52.facts())
    text = gpuframe("report", system.record("frames", 2).path).stdout
    assert ": echo Y | sudo tee /sys/module/panfrost/parameters/unstable_ioctls\n" in text


@pytest.mark.parametrize("rendering_node, is_busy", [(NODE, True), (SECOND_MALI[1], False)])
def test_counters_held_by_another_program_on_one_of_two_gpus(system, rendering_node, is_busy):
    system.describe(("egl_node", rendering_node), SECOND_MALI, *G52.facts())
    with open(system.root / NODE.lstrip("/"), encoding="ascii") as node:
        fcntl.flock(node, fcntl.LOCK_EX)
        status = backend(system.record("frames", 1), "panfrost")
    assert (status["active"], "another program" in status["reason"]) == (not is_busy, is_busy)


@pytest.mark.parametrize("egl_node", [[], [("egl_node", "/dev/dri/card0")]])
def test_the_gpu_is_found_behind_a_display_controller(system, egl_node):
    facts = without_egl_node(G52.facts())
    system.describe(("device", "/dev/dri/card0", "rockchip"), *egl_node, *facts)
    assert cycles(draws(system.record("frames", 1), 1)) == [8000]
    assert system.events("foreign ioctl") == 0


@pytest.mark.parametrize("error", [errno.EINTR, errno.ETIMEDOUT])
@pytest.mark.parametrize("dump", [12, 13])
def test_a_lost_dump_leaves_a_gap_and_no_wrong_number(system, error, dump):
    system.describe(("fault", dump, dump, error), *G52.facts())
    run = system.record()
    assert cycles(run.of("draw") + run.of("op")).count(None) == 1
    assert set(cycles(draws(run, 1))) <= {8000, None}
    assert set(cycles(draws(run, 0) + draws(run, 2))) <= {1000, None}
    assert cycles(run.of("frame"))[-1] == FRAME_CYCLES


def test_a_silent_gpu_is_given_up(system):
    system.describe(("fault", 4, 10**6, errno.ETIMEDOUT), *G52.facts())
    run = system.record()
    assert system.events("dump") == 6
    assert run.stderr.count("stopped answering") == 1
    assert len(run.of("frame")) == 6


def test_contexts_share_the_counters(system):
    system.describe(*G52.facts())
    run = system.record("two_contexts", 3)
    assert cycles(draws(run, 1)) == [8000] * 7
    assert system.events("enable") == 1


def test_threads_share_the_counters(system):
    system.describe(*G52.facts())
    run = system.record("two_threads", 20)
    assert [backend(run, "panfrost", context)["active"] for context in (0, 1)] == [True, True]
    assert all(count >= 8000 for count in cycles(draws(run, 1)))


@pytest.mark.parametrize("scenario", ["closes_descriptors", "forks"])
def test_the_counters_are_taken_again(system, scenario):
    system.describe(*G52.facts())
    assert cycles(draws(system.record(scenario, 3), 1)) == [8000] * 6
    assert system.events("enable") == 2
