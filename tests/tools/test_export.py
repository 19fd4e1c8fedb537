"""The rows of `gpuframe export`. `./dev perfetto` reads them with the real trace processor too."""

import os
import pty
import subprocess

import pytest
from conftest import COMMAND
from synthetic import MS, US, Log, draw, op, split, stall, whole_pass
from traces import Decoder, Sample, process

ORIGIN_NS = 1000 * 1000 * MS
UI_FOLDER = os.environ.get("GPUFRAME_TEST_PERFETTO_UI")


@pytest.fixture(name="export", params=["decoder"] + ["trace processor"] * bool(UI_FOLDER))
def export_fixture(request, gpuframe, tmp_path):
    """export(text of a log, *options) gives the trace's rows."""

    def export(text, *options):
        export.stderr = gpuframe("export", "-", "-o", "trace", *options, stdin=text.encode()).stderr
        data = (tmp_path / "trace").read_bytes()
        return Decoder().read(data) if request.param == "decoder" else process(data, UI_FOLDER)

    return export


def spans(trace, track_end):
    """(start from the origin, duration, name)"""
    return sorted((each.ts - ORIGIN_NS, each.dur, each.name)
                  for each in trace.slices if each.track.endswith(track_end))


def scene():
    log = Log(command=["/usr/games/scene", "--fast"])
    context = log.context(counters={"read": {"unit": "bytes"}})
    context.frame(wall_ns=10 * MS, counters={"read": 1 << 40})
    context.frame([
        op(9, 1 * MS, start_ns=11 * MS),
        draw(1, 2 * MS, start_ns=13 * MS, label="land/far", counters={"read": 64},
             memory_stall=stall(0.75)),
        whole_pass(0, 3 * MS, start_ns=11 * MS),
    ], "draw", wall_ns=8 * MS, gpu_ns=3 * MS, counters={"read": 64}, memory_stall=stall(0.5, "bus"))
    return log


def test_frames_passes_and_draws_are_on_the_boot_clock(export):
    trace = export(scene().text())
    assert trace.processes == {100: "scene"}
    assert spans(trace, "context 1 frames") == [(0, 10 * MS, "frame 1"),
                                                (10 * MS, 8 * MS, "frame 2")]
    assert spans(trace, "scene 100 context 1 passes") == [
        (11 * MS, 3 * MS, "pass 0: window, 640x480")]
    assert spans(trace, "scene 100 context 1 draws") == [
        (11 * MS, 1 * MS, "glClear 00000009"), (13 * MS, 2 * MS, "land/far: glDrawArrays 00000001")]
    assert all(each.is_gpu != each.name.startswith("frame") for each in trace.slices)


def test_a_slice_has_the_keys_of_its_line(export):
    named = {each.name.split()[0]: each.arguments for each in export(scene().text()).slices}
    assert named["land/far:"].items() >= {
        "id": "00000001", "frame": "2", "counters.read": "64", "memory_stall.ratio": "0.75"}.items()
    assert named["frame"].items() >= {"detail": "draw", "gpu_ns": "3000000"}.items()


def test_counters_have_samples_only_where_they_were_measured(export):
    def sample(ms, name, value, unit=None):
        return Sample(ORIGIN_NS + ms * MS, f"context 1 {name}", value, unit)

    assert sorted(export(scene().text()).samples) == [
        sample(0, "draws", 0), sample(0, "read", 1 << 40, "bytes"),
        sample(0, "wall_ns", 10 * MS, "ns"), sample(10, "bus_stall", 50), sample(10, "draws", 1),
        sample(10, "gpu_ns", 3 * MS, "ns"), sample(10, "read", 64, "bytes"),
        sample(10, "wall_ns", 8 * MS, "ns")]


def test_draws_issued_ahead_of_the_gpu_queue_up_within_their_frame(export):
    log = Log()
    context = log.context()
    for start_ns in (0, 5 * MS):
        context.frame([draw(1, 4 * MS, start_ns=start_ns), draw(2, 3 * MS, start_ns=start_ns + US)],
                      "draw", wall_ns=5 * MS)
    assert [span[:2] for span in spans(export(log.text()), "draws")] == [
        (0, 4 * MS), (4 * MS, 3 * MS), (5 * MS, 4 * MS), (9 * MS, 3 * MS)]


def test_what_was_not_measured_is_not_made_up(export):
    log = Log()
    log.context().frame([{**draw(1, 0), "gpu_ns": None}, draw(2, MS, start_ns=None),
                         draw(0, MS, count=12)], "draw")
    trace = export(log.text())
    assert spans(trace, "untimed") == [(0, 0, "glDrawArrays 00000001")]
    assert spans(trace, "draws") == [(0, MS, "12 draws")]
    assert "no start_ns: 1" in export.stderr


def test_contexts_and_joined_runs_get_their_own_tracks(export):
    second = Log(pid=200, origin={"s": 1001, "ns": 5})
    for context in second.context(), second.context():
        context.frame([draw(1, MS)], "draw")
    trace = export(scene().text() + second.text())
    assert trace.processes == {100: "scene", 200: "scene"}
    for serial in (1, 2):
        assert spans(trace, f"run 2 context {serial} frames") == [
            (1000 * MS + 5, 10 * MS, "frame 1")]
        assert len(spans(trace, f"scene 200 run 2 context {serial} draws")) == 1


def test_filters(export):
    log = scene()
    log.context().frame([draw(1, MS)], "draw")
    assert len(export(log.text(), "--context", 1, "--frames", "2-").slices) == 4
    assert len(export(log.text(), "--context", 2).slices) == 2


def test_the_tail_of_a_log_is_exported_with_a_warning(export):
    trace = export(scene().text().split("\n", 2)[2])
    assert min(each.ts for each in trace.slices) == 0 and len(trace.slices) == 5
    assert "will not line up" in export.stderr


def test_long_labels_stay_text(export):
    label = "x" + "長" * 7000
    log = Log()
    log.context().frame([draw(1, MS, label=label)], "draw")
    found, = (each for each in export(log.text()).slices if each.is_gpu)
    assert found.arguments["label"] == label
    assert found.name.startswith("x長長") and found.name.endswith("長: glDrawArrays 00000001")


def test_more_names_than_are_remembered(export):
    log = Log()
    log.context().frame([{"type": "draw", "id": f"{number:08x}", "gpu_ns": 1}
                         for number in range(1, 5001)], "draw")
    assert spans(export(log.text()), "draws") == [
        (number - 1, 1, f"draw {number:08x}") for number in range(1, 5001)]


def test_a_real_run(export, record):
    run = record("measuring/player", 5, "program=void main() { color = vec4(1.0); }", "draw",
                 "draw", "swap", GPUFRAME_DETAIL="all")
    origin = run.of("run")[0]["origin"]
    shift_ns = origin["s"] * 1000 * MS + origin["ns"] - ORIGIN_NS
    trace = export(run.path.read_text())
    assert [span[:2] for span in spans(trace, "frames")] == [
        (shift_ns + line["start_ns"], line["wall_ns"]) for line in run.of("frame")]
    for track, line_type, count in (("draws", "draw", 10), ("passes", "pass", 5)):
        durations = [span[1] for span in spans(trace, track)]
        assert durations == [line["gpu_ns"] for line in run.of(line_type)]
        assert len(durations) == count


@pytest.mark.parametrize("arguments, cause", [
    (["-o", "trace"], "needs one log"),
    (["missing", "-o", "trace"], "No such file"),
    (["trace", "-o", "other"], "trace"),
    (["log.jsonl", "-o", "trace", "--frames", "50-"], "no frame to export"),
    (["log.jsonl", "-o", "log.jsonl"], "would overwrite"),
    (["log.jsonl", "-o", "missing/trace"], "cannot write missing/trace"),
    (["log.jsonl", "-o", "/dev/full"], "No space left"),
])
def test_bad_input_is_refused_and_no_file_is_lost(gpuframe, tmp_path, arguments, cause):
    scene().write(tmp_path / "log.jsonl")
    (tmp_path / "trace").write_text("earlier\n")
    assert cause in gpuframe("export", *arguments, status=2).stderr
    assert (tmp_path / "trace").read_text() == "earlier\n"
    assert (tmp_path / "log.jsonl").read_text() == scene().text()


def test_a_trace_goes_to_a_pipe_but_not_to_a_terminal(tmp_path):
    command = [COMMAND, "export", scene().write(tmp_path / "log.jsonl")]
    assert len(Decoder().read(subprocess.check_output(command)).slices) == 5
    terminal = pty.openpty()
    done = subprocess.run(command, stdout=terminal[1], stderr=subprocess.PIPE, check=False)
    for end in terminal:
        os.close(end)
    assert done.returncode == 2 and b"with -o" in done.stderr


def test_a_stall_with_untested_kinds_is_a_lower_bound(export):
    log = Log()
    log.context().frame([draw(1, MS, **split({"texture": 0.12}, ["vertex"])),
                         draw(2, MS, **split({"texture": 0.12}))], "draw")
    draws = [each for each in export(log.text()).slices if each.track.endswith("draws")]
    assert [each.arguments.get("memory_stall.lower_bound") for each in draws] == ["≥12%", None]


def test_a_finding_is_an_instant_with_its_keys(export):
    log = Log()
    context = log.context()
    wait = {"kind": "readback", "call": "glReadPixels", "index": 1, "ns": 6 * MS, "blocked_ns": 0}
    for _ in range(5):
        context.frame(draws=2, watched=True, events=[wait])
    finding, = (each for each in export(log.text()).slices if each.track.endswith("findings"))
    assert finding.name == "Context 1: sync, about 6.00 ms a frame."
    assert (finding.arguments["kind"], finding.arguments["cost_ns"]) == ("sync", str(6 * MS))
