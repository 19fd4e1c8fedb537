"""gpuframe doctor and gpuframe counters."""

import json
import re
import zlib

import pytest
from fakes import G52, G57, Mali, monitor_facts
from fakes import system_fixture  # noqa: F401

# Mesa leaks when eglTerminate unloads its driver.
SOFTWARE = {"LIBGL_ALWAYS_SOFTWARE": "1", "ASAN_OPTIONS": "detect_leaks=0"}
BLOCKS = ["jm", "tiler", "l2", "shader"]
# Product id, model, and from Arm's tables the number of counters and the CRC-32 of their sorted
# "NAME block word" lines.
MODELS = [
    (0x0600, "Mali-T600", 184, 0x80303183),
    (0x0620, "Mali-T620", 184, 0xD7B3A5B1),
    (0x0720, "Mali-T720", 61, 0x42EDBF68),
    (0x0750, "Mali-T760", 76, 0x7AF94A78),
    (0x0820, "Mali-T820", 68, 0xC4113C2B),
    (0x0830, "Mali-T830", 68, 0xC4113C2B),
    (0x0860, "Mali-T860", 76, 0x7AF94A78),
    (0x0880, "Mali-T880", 76, 0x7AF94A78),
    (0x6000, "Mali-G71", 156, 0x7FD62D4A),
    (0x6001, "Mali-G72", 156, 0x7FD62D4A),
    (0x7000, "Mali-G51", 156, 0x599FCC1D),
    (0x7001, "Mali-G76", 158, 0x83D5750A),
    (0x7002, "Mali-G52", 158, 0x605AD0B6),
    (0x7003, "Mali-G31", 156, 0x3B3B8950),
    (0x9000, "Mali-G77", 158, 0x6CF77169),
    (0x9001, "Mali-G57", 158, 0x6CF77169),
    (0x9002, "Mali-G78", 158, 0x4DCCCD8A),
    (0x9003, "Mali-G57", 158, 0x6CF77169),
    (0x9004, "Mali-G68", 158, 0x4DCCCD8A),
    (0x9005, "Mali-G78AE", 158, 0x4DCCCD8A),
]


def count_background(system, *arguments, **environment):
    """One step, in which other programs do the work of one heavy draw."""
    arguments = ("counters", "--interval", "0.001", *arguments)
    return system.gpuframe(*arguments, **environment).stdout


@pytest.mark.parametrize("product, model, count, checksum", MODELS)
def test_every_mali_counter_is_read_from_its_place(system, product, model, count, checksum):
    mali = Mali(product, core_mask=0b100)
    places = [
        ("word", mali.blocks(kind)[0] * 64 + word, 0, BLOCKS.index(kind) * 64 + word)
        for kind in BLOCKS
        for word in range(64)
    ]
    system.describe(("background", 1), *mali.facts({}), *places)
    # Per unit, a counter that watches one unit stands as it is.
    found = {
        per: json.loads(
            count_background(system, "--format=json", "--per", per, GPUFRAME_COUNTERS="all")
        )
        for per in ("gpu", "unit")
    }
    lines = []
    for name, figure in found["gpu"]["counters"].items():
        place = int((found["unit"]["counters"][name] if "estimate" in figure else figure)["value"])
        lines.append(f"{name} {BLOCKS[place // 64]} {place % 64}")
    assert found["gpu"]["gpu"] == model
    assert (len(lines), zlib.crc32("\n".join(sorted(lines)).encode())) == (count, checksum)


def test_counters_over_an_interval(system):
    system.describe(("background", 1), *G57.facts())
    text = count_background(system)
    assert "Mali-G57: 3 cores, 6 units, 2 L2 slices, 16-byte bus" in text
    assert re.search(r"external_read_bytes +156 KiB +GPU total", text)
    assert re.search(r"bus_read_stall +25% +average", text)
    assert re.search(r"fma_instructions +~4.20 k +GPU total", text) and "estimate" in text


def test_a_long_interval_is_read_in_steps(system):
    system.describe(("background", 1), *G52.facts({"GPU_ACTIVE": (0, 0xF0000000)}))
    found = json.loads(system.gpuframe("counters", "--interval=0.6", "--format=json").stdout)
    steps = system.events("dump") - 2
    assert found["counters"]["GPU_ACTIVE"]["value"] == steps * 0xF0000000
    assert found["interval_ns"] == 600_000_000 and "overflow" not in found


def test_locked_counters_can_be_listed_but_not_read(system):
    system.describe(("unstable_ioctls", 0), *G52.facts())
    assert "EXEC_INSTR_STARVING" in system.gpuframe("counters", "--list").stdout
    assert "echo Y | sudo tee" in system.gpuframe("counters", status=2).stderr


def test_the_list_has_more_than_a_context_can_record(system):
    system.describe(*monitor_facts("FD630"))
    listed = json.loads(system.gpuframe("counters", "--list", "--format=json").stdout)["counters"]
    assert len(listed) == 489
    assert listed["PERF_SP_STALL_CYCLES_TP"]["default"]
    assert "other programs" in system.gpuframe("counters", status=2).stderr


def test_a_model_is_listed_without_its_gpu(gpuframe):
    text = gpuframe("counters", "--list", "--gpu", "mali-g77").stdout
    assert len(text.splitlines()) == 1 + 158
    assert re.search(r"EXEC_INSTR_FMA +instructions +unit +yes", text)
    assert "T860, T880, G71" in gpuframe("counters", "--gpu", "G999", status=2).stderr
    assert "no hardware counters" in gpuframe("counters", "--list", status=2, **SOFTWARE).stderr


def test_doctor_names_the_command_that_unlocks_the_counters(system):
    system.describe(("unstable_ioctls", 0), *G52.facts())
    text = system.gpuframe("doctor").stdout
    assert "Mali-G52: 2 cores" in text and re.search(r"panfrost +off", text)
    assert "fix: echo Y | sudo tee /sys/module/panfrost/parameters/unstable_ioctls\n" in text
    assert "buffer and framebuffer, by repeating heavy draws" in text


def test_doctor_with_the_counters_on(system):
    system.describe(*G52.facts())
    text = system.gpuframe("doctor", "--gles").stdout
    assert "OpenGL ES" in text and re.search(r"panfrost +on", text)
    assert "shader stalls, from the panfrost backend" in text and "repeating" not in text


@pytest.mark.slow
def test_doctor_measures_bandwidth(gpuframe):
    text = gpuframe("doctor", "--bandwidth", "--gles", **SOFTWARE).stdout
    assert "renders on the CPU" in text
    assert float(re.search(r"gpuframe report --bandwidth (\S+) LOG", text)[1]) > 0


def test_doctor_without_a_driver(gpuframe):
    done = gpuframe("doctor", status=2, __EGL_VENDOR_LIBRARY_FILENAMES="/nonexistent.json")
    assert "no EGL display" in done.stderr
