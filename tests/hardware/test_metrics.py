"""Derived metrics in the report, from logs whose counters are known."""

import csv
import json
import re

import pytest
from tools.synthetic import MS, Log, draw, whole_pass

GIB = 1 << 30
G77_MP7 = {"model": "Mali-G77", "cores": 7, "units_per_core": 2, "l2_slices": 2, "bus_bytes": 32}
G78_MP14 = {**G77_MP7, "model": "Mali-G78", "cores": 14}
COUNTS = {
    "GPU_ACTIVE": 1000,
    "JS0_ACTIVE": 900,
    "JS1_ACTIVE": 300,
    "L2_EXT_READ_BEATS": GIB // 32,
    "L2_EXT_WRITE_BEATS": GIB // 64,
    "L2_EXT_AR_STALL": 400,
    "L2_EXT_W_STALL": 600,
    "L2_RD_MSG_IN_STALL": 1600,
    "L2_WR_MSG_IN_STALL": 1200,
    "EXEC_CORE_ACTIVE": 1400,
    "EXEC_STARVE_ARITH": 2100,
    "EXEC_INSTR_FMA": 280,
    "EXEC_INSTR_CVT": 140,
    "EXEC_INSTR_SFU": 175,
    "TEX_TFCH_STARVED_PENDING_DATA_FETCH": 700,
    "TEX_FILT_NUM_OPERATIONS": 560,
    "BEATS_RD_TEX": 280,
    "BEATS_RD_TEX_EXT": 70,
    "BEATS_RD_LSC": 30,
    "BEATS_RD_LSC_EXT": 20,
    "BEATS_WR_TIB": 10,
    "LS_MEM_READ_FULL": 140,
    "LS_MEM_READ_SHORT": 70,
    "LS_MEM_WRITE_FULL": 35,
    "LS_MEM_WRITE_SHORT": 28,
    "LS_MEM_ATOMIC": 7,
    "VARY_SLOT_32": 100,
    "VARY_SLOT_16": 40,
}
# By Arm's formulas, for those counts over half a second on a G77 MP7, with a 12 GiB/s ceiling.
EXPECTED = {
    "external_read_bytes": GIB,
    "external_write_bytes": GIB / 2,
    "external_read_gib_s": 2,
    "external_write_gib_s": 1,
    "external_gib_s": 3,
    "bandwidth_share": 0.25,
    "gpu_cycles": 1000,
    "bus_read_stall_cycles": 400,
    "bus_write_stall_cycles": 600,
    "l2_read_stall_cycles": 1600,
    "l2_write_stall_cycles": 1200,
    "core_cycles": 1400,
    "texture_stall_cycles": 700,
    "texture_l2_bytes": 4480,
    "texture_memory_bytes": 1120,
    "texture_cycles": 560,
    "texture_l2_bytes_per_cycle": 8,
    "texture_memory_bytes_per_cycle": 2,
    "load_store_full_reads": 140,
    "load_store_partial_reads": 70,
    "load_store_l2_bytes": 480,
    "load_store_memory_bytes": 320,
    "tile_write_bytes": 160,
    "arithmetic_instructions": 1190,
    "fma_instructions": 560,
    "cvt_instructions": 280,
    "sfu_instructions": 350,
    "bus_read_stall": 0.2,
    "bus_write_stall": 0.3,
    "bus_stall": 0.3,
    "l2_read_stall": 0.8,
    "l2_write_stall": 0.6,
    "texture_stall": 0.1,
    "arithmetic_starvation": 1.5,
    "fragment_queue_use": 0.9,
    "vertex_queue_use": 0.3,
    "core_use": 0.2,
    "arithmetic_use": 0.5,
    "load_store_use": 0.2,
    "varying_use": 0.1,
    "texture_use": 0.4,
}


def start(gpu, names, backend="panfrost"):
    def scope(name):
        return "unit" if name.startswith("EXEC_INSTR_") else "gpu"

    log = Log()
    counters = {n: {"unit": "events", "backend": backend, "scope": scope(n)} for n in names}
    return log, log.context(gpu=gpu, counters=counters, tiler=True)


def one_draw(tmp_path, gpu=G77_MP7, counts=COUNTS, backend="panfrost", **keys):
    log, context = start(gpu, counts, backend)
    measures = {"gpu_ns": 500 * MS, "counters": counts, **keys}
    context.frame([draw(1, **measures)], "draw", **measures)
    context.frame([whole_pass(0, **measures)], "pass", **measures)
    return log.write(tmp_path / "log.jsonl")


def report(gpuframe, path, *arguments):
    return json.loads(gpuframe("report", "--format=json", *arguments, path).stdout)


def values(figures):
    return {name: figure["value"] for name, figure in figures.items()}


def test_every_metric_for_draw_pass_and_frame(gpuframe, tmp_path):
    found = report(gpuframe, one_draw(tmp_path), "--bandwidth", 12)
    frame = found["contexts"][0]
    for span in (found["rows"][0], frame["whole_passes"][0], frame):
        assert values(span["metrics"]) == pytest.approx(EXPECTED)
    assert found["rows"][0]["counters"] == COUNTS


@pytest.mark.parametrize(
    "gpu, per, basis, texture_bytes, fma, is_estimate",
    [
        (G77_MP7, "gpu", "GPU total", 4480, 560, True),
        (G77_MP7, "core", "mean per core", 4480 / 7, 560 / 7, True),
        (G77_MP7, "unit", "mean per unit", 4480 / 14, 560 / 14, False),
        (G78_MP14, "unit", "mean per unit", 4480 / 28, 560 / 28, False),
    ],
)
def test_per(gpuframe, tmp_path, gpu, per, basis, texture_bytes, fma, is_estimate):
    row = report(gpuframe, one_draw(tmp_path, gpu), "--per", per)["rows"][0]
    metrics = row["metrics"]
    assert metrics["texture_l2_bytes"] == {"value": texture_bytes, "unit": "bytes", "basis": basis}
    for figure in (metrics["fma_instructions"], row["converted_counters"]["EXEC_INSTR_FMA"]):
        assert (figure["value"], figure["basis"]) == (fma, basis)
        assert figure.get("estimate", False) == is_estimate
    assert metrics["external_read_bytes"] == {"value": GIB, "unit": "bytes", "basis": "GPU total"}
    assert metrics["texture_l2_bytes_per_cycle"]["value"] == 8
    assert "bandwidth_share" not in metrics and "GPU_ACTIVE" not in row["converted_counters"]


QUEUES = {"ITER_FRAG": (900, 100), "ITER_TILER": (400, 100), "ITER_COMP": (250, 0)}


# By Arm's formulas for each generation: the cycles of the arithmetic and the varying unit.
@pytest.mark.parametrize(
    "model, arithmetic, varying",
    [("G610", 700 + 140 + 60, 70), ("G715", 200 + 500 / 2, 35), ("G725", 900 - 400, 35)],
)
def test_csf_metrics_follow_the_generation(gpuframe, tmp_path, model, arithmetic, varying):
    counts = {name: count for name, count in COUNTS.items() if not name.startswith("JS")}
    counts.update(EXEC_INSTR_FMA=700, EXEC_INSTR_SFU=60, EXEC_INSTR_SLOT_1=400)
    for queue, (queued, blocked) in QUEUES.items():
        counts.update({f"{queue}_ACTIVE": queued, f"{queue}_READY_BLOCKED": blocked})
    path = one_draw(tmp_path, {**G77_MP7, "model": f"Mali-{model}"}, counts, "kbase")
    found = values(report(gpuframe, path)["rows"][0]["metrics"])
    expected = {
        "arithmetic_use": arithmetic / 1400,
        "varying_use": varying / 1400,
        "fragment_queue_use": 0.8,
        "vertex_queue_use": 0.3,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-4)
    assert ("texture_use" in found) == (model != "G725")


def test_text_has_totals_first_each_with_its_meaning(gpuframe, tmp_path):
    text = gpuframe("report", "--bandwidth=12", "--per=core", one_draw(tmp_path)).stdout
    assert "for the whole GPU" in text and "Mali-G77: 7 cores, 14 units," in text
    assert re.search(r"1.00 GiB +512 MiB +3.00 +25% +20% +10% +30% +#0", text)
    assert re.search(r"fma_instructions +~80 +~80 +Multiplies and adds", text)
    assert text.index("GPU total") < text.index("mean per core") < text.index("  average")
    assert all(re.search(rf"\n +{name} .*\d.*  [A-Z][^.\n]+\n", text) for name in EXPECTED)
    assert max(map(len, text.splitlines())) <= 100


def test_csv_headings_say_what_a_figure_is_of(gpuframe, tmp_path):
    text = gpuframe("report", "--format=csv", "--per=core", one_draw(tmp_path)).stdout
    (row,) = csv.DictReader(text.splitlines())
    assert float(row["external_read_bytes (GPU total)"]) == GIB
    assert float(row["fma_instructions (mean per core, estimate)"]) == 80
    assert float(row["core_use (average)"]) == 0.2
    assert float(row["EXEC_INSTR_FMA"]) == 280


def test_what_is_not_known_is_left_out(gpuframe, tmp_path):
    counts = {"GPU_ACTIVE": 0, "JS0_ACTIVE": 0, "L2_EXT_READ_BEATS": 5, "EXEC_INSTR_FMA": 3}
    row = report(gpuframe, one_draw(tmp_path, {"l2_slices": 1}, counts), "--per=core")["rows"][0]
    assert row["metrics"] == {
        "gpu_cycles": {"value": 0, "unit": "cycles", "basis": "GPU total"},
        "fma_instructions": {"value": 3, "unit": "instructions", "basis": "one unit a core"},
    }


def test_counters_with_no_metric_are_shown_as_they_are(gpuframe, tmp_path):
    path = one_draw(tmp_path, {}, {"inst_issued0": 1234, "odd\x1b[2J": 1}, "perfmon")
    text = gpuframe("report", path).stdout
    assert re.search(r"inst_issued0 +1.23 k +1.23 k +events", text)
    assert "whole GPU" not in text and "\x1b" not in text


def traffic(beats):
    return {"L2_EXT_READ_BEATS": beats, "L2_EXT_WRITE_BEATS": beats}


@pytest.mark.parametrize("draws_in_pass, excess", [(2, 0.5), (3, None)])
def test_how_far_the_draws_depart_from_their_pass(gpuframe, tmp_path, draws_in_pass, excess):
    log, context = start(G77_MP7, traffic(0))
    context.frame([draw(1, MS, counters=traffic(100)), draw(2, MS, counters=traffic(50))], "draw")
    measures = {"gpu_ns": MS, "counters": traffic(100)}
    context.frame([whole_pass(0, draws=draws_in_pass, **measures)], "pass", **measures)
    path = log.write(tmp_path / "log.jsonl")

    row = report(gpuframe, path, "--by=pass")["rows"][0]
    assert row["metrics"]["external_read_bytes"]["value"] == 3200
    assert row.get("draws_traffic_excess") == excess
    text = " ".join(gpuframe("report", "--by=pass", path).stdout.split())
    assert "GPU total frame pass 0 external_read_bytes" in text
    assert ("The draws of pass 0 sum to 50% more." in text) == bool(excess)
    assert "Trust the whole passes" in text


@pytest.mark.parametrize(
    "options, verdict",
    [
        ([], "Give --bandwidth the figure from 'gpuframe doctor --bandwidth'."),
        (["--bandwidth=2.5"], "Bandwidth is probably the limit: traffic is 80% of the ceiling."),
        (["--bandwidth=5"], "Bandwidth probably limits pass 1, at 80% of the ceiling."),
        (["--bandwidth=10"], "Bandwidth is not the frame's limit: traffic is 20% of the ceiling."),
    ],
)
def test_whether_bandwidth_is_the_limit(gpuframe, tmp_path, options, verdict):
    log, context = start(G77_MP7, traffic(0))
    two_gib = traffic(GIB // 32)
    passes = [
        whole_pass(number, gpu_ns=500 * MS, counters=counters)
        for number, counters in enumerate([traffic(0), two_gib])
    ]
    context.frame(passes, "pass", gpu_ns=1000 * MS, counters=two_gib)
    text = " ".join(gpuframe("report", *options, log.write(tmp_path / "log.jsonl")).stdout.split())
    assert verdict in text and text.count("Bandwidth ") == len(options)


@pytest.mark.parametrize(
    "texture, bus, blamed", [(3500, 0, True), (700, 0, False), (3500, 600, False)]
)
def test_stalls_with_bandwidth_to_spare_are_latency(gpuframe, tmp_path, texture, bus, blamed):
    stalls = {"L2_EXT_AR_STALL": bus, "L2_EXT_W_STALL": 0}
    counts = {**COUNTS, **stalls, "TEX_TFCH_STARVED_PENDING_DATA_FETCH": texture}
    text = gpuframe("report", "--bandwidth=12", one_draw(tmp_path, counts=counts)).stdout
    assert "Bandwidth is not the frame's limit" in text
    assert ("probably latency" in " ".join(text.split())) == blamed


@pytest.mark.parametrize("core_cycles, is_explained", [(1190, True), (6000, False)])
def test_idle_cores_are_explained(gpuframe, tmp_path, core_cycles, is_explained):
    path = one_draw(tmp_path, counts={**COUNTS, "EXEC_CORE_ACTIVE": core_cycles})
    text = " ".join(gpuframe("report", path).stdout.split())
    assert ("have threads only" in text, "only 17% of the time" in text) == (is_explained,) * 2
    assert ("jobs run 90% of the time, and vertex or compute jobs 30%." in text) == is_explained


def test_an_overflow_is_marked_and_supports_no_verdict(gpuframe, tmp_path):
    path = one_draw(tmp_path, overflow=True)
    text = gpuframe("report", "--bandwidth=12", path).stdout
    assert all(f"(overflow) {name}" in text for name in ("frame", "pass 0", "#0"))
    assert "Bandwidth " not in text and "have threads only" not in text
    (row,) = csv.DictReader(gpuframe("report", "--format=csv", path).stdout.splitlines())
    assert row["overflow"] == "true"


def test_counters_that_no_detail_frame_had_come_from_the_others(gpuframe, tmp_path):
    log, context = start({}, ["first_turn", "second_turn"], "perfmon")
    context.frame([whole_pass(0, gpu_ns=MS)], "pass", counters={"first_turn": 3})
    context.frame(counters={"second_turn": 5})
    text = gpuframe("report", log.write(tmp_path / "log.jsonl")).stdout
    assert re.search(r"first_turn +3 +events\n +second_turn +5 +events", text)


def test_unaligned_traffic_is_over_the_frames_time(gpuframe, tmp_path):
    log, context = start(G77_MP7, traffic(0))
    for _ in range(3):
        context.frame(wall_ns=250 * MS, gpu_ns=MS, counters=traffic(GIB // 32), aligned=False)
    path = log.write(tmp_path / "log.jsonl")
    metrics = report(gpuframe, path)["contexts"][0]["metrics"]
    assert metrics["external_gib_s"]["value"] == pytest.approx(8, rel=0.02)
    text = gpuframe("report", "--bandwidth=100", path).stdout
    assert "idle GPU included" in text and "Bandwidth " not in text
    assert "Is bandwidth the limit? Record with GPUFRAME_DETAIL=pass." in text


@pytest.mark.parametrize("megahertz, warns", [((800, 800, 801), False), ((800, 200, 800), True)])
def test_a_clock_that_moved(gpuframe, tmp_path, megahertz, warns):
    log = Log()
    context = log.context()
    for value in megahertz:
        context.frame(gpu_hz=value * 10**6)
    text = gpuframe("report", log.write(tmp_path / "log.jsonl")).stdout
    assert ("clock moved between 200 and 800 MHz" in text, "clock moved" in text) == (warns, warns)


@pytest.mark.parametrize("option", ["--per=slice", "--bandwidth=0", "--bandwidth=nan"])
def test_bad_options(gpuframe, tmp_path, option):
    assert option.split("=")[0] in gpuframe("report", option, one_draw(tmp_path), status=2).stderr
