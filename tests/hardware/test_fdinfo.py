"""The fdinfo backend, over a fake of the kernel's files."""

import pytest
from fakes import G52, backend, strings
from fakes import system_fixture  # noqa: F401

PANTHOR = strings("Panfrost", "Mali-G610 (Panfrost)", "panthor")
MEMORY = [("fdinfo", "drm-resident-memory", "KiB", 2048)]
PROFILING = [
    ("fdinfo", "drm-engine-panthor", "ns", 5_000_000_000, 1000, 8000),
    ("fdinfo", "drm-cycles-panthor", "", 0, 100, 800),
    ("fdinfo", "drm-maxfreq-panthor", "Hz", 1_000_000_000),
    ("fdinfo", "drm-curfreq-panthor", "MHz", 300),
]
SYSFS = "/sys/class/drm/renderD128/device/"


@pytest.mark.parametrize("scenario", ["frames", "duplicated_descriptors"])
def test_time_cycles_memory_and_clock(system, scenario):
    system.describe(*PANTHOR, *PROFILING, *MEMORY)
    run = system.record(scenario, detail="off")
    assert run.of("context")[0]["counters"]["drm-resident-memory"]["level"]
    for line in run.of("frame")[2:]:
        assert line["counters"] == {
            "drm-engine-panthor": 10000,
            "drm-cycles-panthor": 1000,
            "drm-resident-memory": 2 << 20,
        }
        assert (line["gpu_ns"], line["gpu_hz"], line["aligned"]) == (10000, 300_000_000, False)
    assert "gpu_ns" not in run.of("frame")[0]
    assert system.events("finish") == 1


def test_draws_get_nothing_but_their_frames_get_the_clock(system):
    system.describe(*PANTHOR, *PROFILING)
    run = system.record()
    assert not any("counters" in line for line in run.of("draw"))
    assert {line["gpu_hz"] for line in run.of("frame")} == {300_000_000}


def test_the_report_says_what_panthor_lacks_and_that_the_clock_moved(system):
    rising_clock = ("fdinfo", "drm-curfreq-panthor", "MHz", 300, 0, 100)
    system.describe(*PANTHOR, *PROFILING[:2], rising_clock)
    text = system.report_text(system.record(detail="off"))
    assert "drm-engine-panthor 8.00 us drm-cycles-panthor 800 cycles" in text
    assert "Panthor has no counters of stalls" in text
    assert "clock moved between 300 and 700 MHz" in text


def test_keys_whose_prefixes_clash(system):
    system.describe(
        *strings("Mesa", "Unheard of", "i915"),
        ("egl_node", "/dev/dri/renderD128"),
        ("fdinfo", "drm-engine-render", "ns", 0, 1, 8),
        ("fdinfo", "drm-engine-video", "ns", 0, 100, 800),
        ("fdinfo", "drm-engine-capacity-video", "", 2),
        ("fdinfo", "drm-total-cycles-rcs", "", 0, 0, 7),
        ("fdinfo", "drm-total-system0", "MiB", 5000),
        ("fdinfo", "drm-total-odd", "furlongs", 1),
    )
    last = system.record(detail="off").of("frame")[-1]
    assert last["counters"] == {
        "drm-engine-render": 10,
        "drm-engine-video": 1000,
        "drm-total-cycles-rcs": 7,
        "drm-total-system0": 5000 << 20,
    }
    assert last["gpu_ns"] == 10


def test_a_total_that_dips_is_held(system):
    system.describe(*PANTHOR, ("fdinfo", "drm-engine-panthor", "ns", 1000, 0, 2**64 - 1))
    frames = system.record(detail="off").of("frame")
    assert {line["counters"]["drm-engine-panthor"] for line in frames[1:]} == {0}


def test_a_total_that_wraps_costs_one_frame(system):
    wrap_ns = 2**64 // 24_000_000
    engine = ("fdinfo", "drm-engine-panthor", "ns", wrap_ns - 35000, 1000, 8000, 0, wrap_ns)
    system.describe(*PANTHOR, engine)
    frames = system.record("frames", 10, detail="off").of("frame")
    assert [line.get("gpu_ns") for line in frames[2:]] == [10000] * 3 + [None] + [10000] * 4


def test_the_timer_stands_where_it_has_a_time(system):
    system.describe(*strings("AMD", "AMD Radeon RX 580", "amdgpu"), *MEMORY)
    run = system.record(detail="off")
    assert "drm-engine-gfx" in run.of("context")[0]["counters"]
    assert all(line["gpu_ns"] > 0 for line in run.of("frame")[:4])


def test_profiling_switch_is_named(system):
    system.describe(*PANTHOR, *MEMORY)
    run = system.record(detail="off")
    status = backend(run, "fdinfo")
    assert status["active"]
    assert status["fix"] == "echo 3 | sudo tee /sys/bus/platform/drivers/panthor/*/profiling"
    assert not any("gpu_ns" in line for line in run.of("frame"))


def test_the_panfrost_backends_own_file_is_left_out(system):
    system.describe(*G52.facts(), *MEMORY)
    last = system.record(detail="off").of("frame")[-1]
    assert last["counters"]["drm-resident-memory"] == 2 << 20


@pytest.mark.parametrize(
    "path, text",
    [("devfreq/ff9a0000.gpu/cur_freq", "800000000"), ("tile0/gt0/freq0/act_freq", "800")],
)
def test_a_kernel_without_fdinfo_still_gives_the_clock(system, path, text):
    system.describe(*G52.facts())
    status = backend(system.record("frames", 1), "fdinfo")
    assert (status["active"], status["fix"]) == (False, "use a newer kernel")
    system.write(SYSFS + path, text + "\n")
    assert {line["gpu_hz"] for line in system.record(detail="off").of("frame")} == {800_000_000}


@pytest.mark.parametrize("actual_mhz, hz", [(350, 350_000_000), (0, None)])
@pytest.mark.parametrize(
    "driver, path", [("i915", "drm/card0/gt_{}_freq_mhz"), ("xe", "tile0/gt0/freq0/{}_freq")]
)
def test_intels_clock_is_the_actual_one(system, driver, path, actual_mhz, hz):
    system.describe(*strings("Intel", "Mesa Intel(R) Graphics", driver))
    system.write(SYSFS + path.format("cur"), "1100\n")
    system.write(SYSFS + path.format("act"), f"{actual_mhz}\n")
    assert {line.get("gpu_hz") for line in system.record(detail="off").of("frame")} == {hz}


def test_adrenos_clock_is_on_a_device_apart(system):
    system.describe(*strings("freedreno", "FD630", "msm"))
    path = "/sys/bus/platform/drivers/adreno/5000000.gpu/devfreq/5000000.gpu/cur_freq"
    system.write(path, "710000000\n")
    assert {line.get("gpu_hz") for line in system.record(detail="off").of("frame")} == {710_000_000}
