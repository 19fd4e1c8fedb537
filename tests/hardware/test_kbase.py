"""The kbase backend, over a fake of Arm's kernel driver."""

import errno
import json
import re
import zlib
from dataclasses import replace

import pytest
from fakes import ALL_BACKENDS, G52, MALI_WORK, backend, draws, row
from fakes import system_fixture  # noqa: F401
from kbase_fakes import G71, G76, G610, TYPES, KbaseMali

NEW_G76 = replace(G76, version=(11, 40))
NEW_G610 = replace(G610, version=(1, 21))
each_interface = pytest.mark.parametrize("mali", [G76, NEW_G610], ids=["vinstr", "prfcnt"])


def cycles(lines):
    return [line.get("counters", {}).get("GPU_ACTIVE") for line in lines]


# The heavy draw's stall in each core, the cores, their units, the L2 slices and the bus's bytes.
@pytest.mark.parametrize(
    "mali, kind, stalled, cores, units, slices, bus_bytes",
    [
        (G71, "shader", 6000, 8, 3, 2, 16),
        (G76, "shader", 6000, 5, 3, 4, 16),
        (NEW_G76, "shader", 6000, 5, 3, 4, 16),
        (G610, "texture", 5000, 4, 2, 4, 32),
        (NEW_G610, "texture", 5000, 4, 2, 4, 32),
    ],
    ids=["G71", "G76 vinstr", "G76 prfcnt", "G610 vinstr", "G610 prfcnt"],
)
def test_each_draw_has_its_stall_per_gpu_core_and_unit(
    system, mali, kind, stalled, cores, units, slices, bus_bytes
):
    # One unit of each core is watched, and runs 700 instructions in the heavy draw.
    watched = 28 if kind == "shader" else 27
    instructions = [("word", block * 64 + watched, 500, 700) for block in mali.blocks("shader")]
    system.describe(*mali.facts(), *instructions)
    run = system.record(TEST_CONTEXT="gles")

    gpu = run.of("context")[0]["gpu"]
    described = [gpu[key] for key in ("model", "cores", "units_per_core", "l2_slices", "bus_bytes")]
    assert described == [f"Mali-{mali.name}", cores, units, slices, bus_bytes]
    for index, ratio in enumerate([0, stalled / 8000, 0]):
        stalls = [line["memory_stall"] for line in draws(run, index)]
        found = [(stall["kind"], stall["ratio"], stall["source"]) for stall in stalls]
        assert found == [(kind, ratio, "kbase")] * 6
    assert cycles(run.of("frame")) == [10000] * 6
    assert not any("aligned" in line or "overflow" in line for line in run.of("draw"))

    for per, parts in [("gpu", 1), ("core", cores), ("unit", cores * units)]:
        metrics = row(system.report(run, "--per", per), 1)["metrics"]
        expected = {
            f"{kind}_stall_cycles": stalled * cores / parts,
            "core_cycles": 7000 * cores / parts,
            "texture_memory_bytes": 3000 * 16 * cores / parts,
            "arithmetic_instructions": 700 * cores * units / parts,
            "external_read_bytes": 5100 * slices * bus_bytes,
            f"{kind}_stall": stalled / 8000,
            "bus_stall": 2000 / 8000,
        }
        assert {name: metrics[name]["value"] for name in expected} == pytest.approx(expected, 1e-4)


G715 = KbaseMali("G715", 0xB8A20000, (1, 14), core_mask=0b1101, core_features=4)


@pytest.mark.parametrize(
    "mali, version, interface",
    [
        (KbaseMali("T860", 0x08602000, ()), (11, 0), "vinstr"),
        (G76, (11, 39), "vinstr"),
        (G76, (11, 40), "prfcnt"),
        (G610, (1, 5), "vinstr"),
        (G610, (1, 20), "vinstr"),
        (G610, (1, 38), "prfcnt"),
        (G715, (1, 14), "prfcnt"),
    ],
)
def test_each_version_is_read_by_an_interface_that_it_has(system, mali, version, interface):
    system.describe(("spare_bytes", 8), *replace(mali, version=version).facts())
    # More samples than a ring has slots
    assert cycles(draws(system.record("frames", 6), 1)) == [8000] * 6
    assert (system.events(interface), system.events("dump") > 32) == (1, True)


@pytest.mark.parametrize(
    "gpu_id, variant, model, units",
    [
        (0xAC740000, 0, "G310", 1),
        (0xAC740000, 3, "G310", 2),
        (0xAC730000, 5, "G510", 1),
        (0xC8700000, 4, "G720", 2),
        (0x0E080001_F0000000, 4, "G1-Premium", 2),
        (0xD8200000, 9, "G725", None),
    ],
)
def test_models_and_their_units(system, gpu_id, variant, model, units):
    system.describe(*KbaseMali(model, gpu_id, (1, 30), core_features=variant).facts())
    run = system.record("frames", 1)
    gpu = run.of("context")[0]["gpu"]
    assert (gpu["model"], gpu.get("units_per_core")) == (f"Mali-{model}", units)
    assert draws(run, 1)[0]["memory_stall"]["ratio"] == 5000 / 8000


# From Arm's tables: the number of counters, and the CRC-32 of their sorted "NAME type word shift"
# lines.
@pytest.mark.parametrize(
    "gpu_id, count, checksum",
    [
        (0xA8630000, 156, 0xF4C00BDC),
        (0xB8A30000, 174, 0xAC8F883B),
        (0xC8710000, 185, 0x2E369B8B),
        (0xD8210000, 209, 0x41C335B7),
        (0x0E080003_F0000000, 214, 0x352F0503),
    ],
)
def test_every_csf_counter_is_read_from_its_place(system, gpu_id, count, checksum):
    mali = KbaseMali("G", gpu_id, (1, 30), core_mask=0b100, core_features=1)
    # Every value is odd, so that its shift shows.
    places = [
        ("word", mali.blocks(kind)[0] * mali.words + word, 0, 2 * (number * 128 + word) + 1)
        for kind, number in TYPES.items()
        for word in range(mali.words)
    ]
    system.describe(("background", 1), *mali.facts({}), *places)
    done = system.gpuframe("counters", "--interval=0.001", "--format=json", GPUFRAME_COUNTERS="all")
    lines = []
    for name, figure in json.loads(done.stdout)["counters"].items():
        value = int(figure["value"])
        shift = (value & -value).bit_length() - 1
        place = value >> shift >> 1
        lines.append(f"{name} {place // 128} {place % 128} {shift}")
    assert (len(lines), zlib.crc32("\n".join(sorted(lines)).encode())) == (count, checksum)


@each_interface
def test_another_client_takes_nothing_from_a_draw(system, mali):
    system.describe(("other_client", 1), *mali.facts())
    run = system.record()
    assert cycles(run.of("draw")) == [1000, 8000, 1000] * 6
    assert not any("aligned" in line for line in run.of("draw"))


@each_interface
def test_undetailed_frames_never_wait(system, mali):
    system.describe(*mali.facts())
    frames = system.record(detail="off").of("frame")
    assert cycles(frames) == [0, 0] + [10000] * 4
    assert system.events("finish") == 1 and system.events("dump") <= len(frames) + 2
    assert all(line["wall_ns"] == 0 for line in frames)


@pytest.mark.parametrize(
    "mali, pauses",
    [
        (G610, True),
        (replace(NEW_G610, release="v1.g13p0-01eac0"), True),
        (replace(NEW_G610, release="v1.r54p0-00eac0"), False),
    ],
)
def test_an_older_csf_driver_is_left_to_power_down_before_a_sample(system, mali, pauses):
    system.describe(*mali.facts())
    run = system.record("frames", 12, GPUFRAME_BACKENDS=ALL_BACKENDS)
    assert any("experiment" in line for line in run.of("draw"))
    assert (system.events("dump in power-down") == 0) == pauses
    assert ("pause of 3 ms" in backend(run, "kbase")["reason"]) == pauses
    assert {line["gpu_ns"] for line in draws(run, 1)} == {100_000}


@pytest.mark.parametrize("mali, overflows", [(G610, True), (NEW_G610, False)])
def test_only_the_older_interface_overflows_at_32_bits(system, mali, overflows):
    system.describe(*mali.facts({**MALI_WORK, "EXEC_CORE_ACTIVE": (0xF0000000, 5 << 32, 0)}))
    run = system.record("frames", 1)
    light, heavy = draws(run, 0)[0], draws(run, 1)[0]
    assert light["counters"]["EXEC_CORE_ACTIVE"] == 4 * 0xF0000000 and "overflow" not in light
    assert heavy["counters"]["EXEC_CORE_ACTIVE"] == 4 * (0xFFFFFFFF if overflows else 5 << 32)
    assert ("overflow" in heavy, "memory_stall" in heavy) == (overflows, not overflows)


@each_interface
@pytest.mark.parametrize("dump", [12, 13])
def test_a_failed_dump_leaves_a_gap_and_no_wrong_number(system, mali, dump):
    system.describe(("fault", dump, dump, errno.EIO), *mali.facts())
    run = system.record()
    assert cycles(run.of("draw") + run.of("op")).count(None) == 1
    assert set(cycles(draws(run, 1))) <= {8000, None}
    assert set(cycles(draws(run, 0) + draws(run, 2))) <= {1000, None}
    assert cycles(run.of("frame"))[-1] == 10000


@each_interface
def test_a_gpu_that_keeps_failing_is_given_up(system, mali):
    system.describe(("fault", 4, 10**6, errno.EIO), *mali.facts())
    run = system.record()
    assert system.events("dump") == 6 and len(run.of("frame")) == 6
    assert run.stderr.count("kbase: no more counters") == 1


@pytest.mark.parametrize(
    "facts, reason, fix",
    [
        ([("denied", "open", errno.EACCES), *G76.facts()], "may not use /dev/mali0", "group"),
        ([("denied", "open", errno.ENOENT), *G76.facts()], "there is no /dev/mali0", "container"),
        ([("denied", "setup", errno.EPERM), *G76.facts()], "does not let", "security policy"),
        ([("denied", "setup", errno.ENOTTY), *NEW_G76.facts()], "lacks the counter", "kernel"),
        ([("denied", "setup", errno.ENOMEM), *G76.facts()], "Cannot allocate memory", "dmesg"),
        ([("counter_set", 1), *NEW_G610.facts()], "another set", "PRFCNT_SET_SECONDARY"),
        ([("layout_version", 4), *G76.facts()], "lay out its counters", "report it"),
        ([("blocks", 8, 64), *G76.facts({})], "lay out its counters", "report it"),
        ([f for f in NEW_G76.facts() if f[:2] != ("block", 2)], "lay out its", "report it"),
        ([f for f in G76.facts() if f[:2] != ("property", 25)], "describe the GPU", "report it"),
        (replace(G76, version=(10, 6)).facts(), "version of Arm's kernel driver", "r21"),
        (replace(G76, gpu_id=0x700F0000).facts(), "0x700f", "mali_models.tsv"),
        ([("renderer", "llvmpipe (LLVM 15)"), *G76.facts()], "does not render with", "libmali"),
    ],
)
def test_each_refusal_has_its_own_message(system, facts, reason, fix):
    system.describe(*facts)
    run = system.record("frames", 2)
    status = backend(run, "kbase")
    assert not status["active"] and reason in status["reason"] and fix in status["fix"]
    assert cycles(run.of("frame")) == [None, None]
    assert status["fix"] in system.report_text(run)


def test_a_mali_under_panfrost_hears_nothing_of_kbase(system):
    system.describe(*G52.facts())
    assert "kbase" not in system.report_text(system.record("frames", 1))


@each_interface
@pytest.mark.parametrize(
    "scenario, count, readers",
    [("two_contexts", 7, 1), ("closes_descriptors", 6, 2), ("forks", 6, 2)],
)
def test_the_reader_is_shared_and_taken_again(system, mali, scenario, count, readers):
    system.describe(*mali.facts())
    assert cycles(draws(system.record(scenario, 3), 1)) == [8000] * count
    assert system.events("vinstr") + system.events("prfcnt") == readers
    assert system.events("foreign ioctl") == 0


def test_frames_have_the_clock(system):
    system.describe(*G610.facts())
    system.write("/sys/class/misc/mali0/device/devfreq/fb000000.gpu/cur_freq", "1000000000\n")
    assert {line["gpu_hz"] for line in system.record().of("frame")} == {10**9}


@each_interface
def test_counters_over_an_interval(system, mali):
    system.describe(("background", 1), *mali.facts())
    text = system.gpuframe("counters", "--interval=0.001").stdout
    assert f"Mali-{mali.name}: " in text and re.search(r"bus_read_stall +25% +average", text)


def test_denied_counters_can_be_listed_but_not_read(system):
    system.describe(("denied", "setup", errno.EPERM), *G610.facts())
    assert "ITER_FRAG_ACTIVE" in system.gpuframe("counters", "--list").stdout
    complaint = system.gpuframe("counters", status=2).stderr
    assert "kbase is off" in complaint and "panfrost" not in complaint


def test_a_csf_model_is_listed_without_its_gpu(gpuframe):
    listed = json.loads(gpuframe("counters", "--gpu=G610", "--format=json").stdout)["counters"]
    assert len(listed) == 156 and listed["EXEC_INSTR_FMA"]["backend"] == "kbase"


def test_doctor(system):
    system.describe(*G610.facts())
    text = system.gpuframe("doctor", "--gles").stdout
    assert "Mali-G610: 4 cores, 8 units, 4 L2 slices, 32-byte bus" in text
    assert re.search(r"kbase +on", text) and "texture stalls, from the kbase backend" in text
