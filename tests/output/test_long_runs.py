"""Rotation, the slow-frame filter and the control FIFO."""

import os

import pytest
from conftest import read_log
from submitting import LOG, Host, frame_numbers, submit

MB = 2**20


def parts(run):
    return [read_log(run.path.with_name(LOG + ".old")), run.lines]


def test_each_part_reads_alone(tmp_path):
    run = submit(tmp_path, "context=2 context=1 definitions=50 gone=2 draws=3 frames=1000",
                 MAX_MB=0.05)
    assert 0.05 * MB <= (tmp_path / f"{LOG}.old").stat().st_size < 0.05 * MB + 400
    old, new = parts(run)
    for part in old, new[:-1]:
        assert [line["type"] for line in part] == (
            ["run", "context", "program", "program", "shader", "site"]
            + ["draw", "draw", "draw", "frame"] * len(frame_numbers(part)))
        assert part[1]["context"] == 1 and part[2]["label"] == "named"
    frames = frame_numbers(old + new)
    assert frames == list(range(frames[0], 1000))
    assert new[-1] == {"type": "end", "frames": 1000, "dropped": 0}
    assert f"the last {len(frame_numbers(new))} of 1000 frames" in run.stderr


def test_a_part_waits_for_another_contexts_frame(tmp_path):
    steps = "context=2 context=1 draws=1" + " begin use=2 frames=1 use=1 end" * 500
    for part in parts(submit(tmp_path, steps, MAX_MB=0.02)):
        assert frame_numbers(part, "draw") == frame_numbers(part) != []


def test_a_frame_that_never_ends_does_not_stop_rotation(tmp_path):
    run = submit(tmp_path, "context=2 draws=1 begin context=1 frames=2000", MAX_MB=0.02)
    assert (tmp_path / f"{LOG}.old").stat().st_size < 0.023 * MB
    assert frame_numbers(run.lines)[-1] == 1999


def test_a_tiny_limit_still_leaves_frames(tmp_path):
    old, new = parts(submit(tmp_path, "context=1 definitions=5000 frames=500", MAX_MB=0.0001))
    assert len(frame_numbers(old)) > 10 and frame_numbers(new)[-1] == 499


def test_shaders_are_forgotten_first(tmp_path):
    host = Host(tmp_path, "context=1" + " definitions=1000000 wait" * 5 + " frames=1", MAX_MB=4.5)
    for site in range(1, 5):
        host.until_logged(f'"site":{site}')
        host.resume()
    host.resume()
    run = host.finish()
    assert [len(run.of(x)) for x in ("program", "shader", "site")] == [10, 3, 5]
    assert run.of("frame")[0]["dropped"] == 2


@pytest.mark.parametrize("steps, expected", [
    ("frames=50", []),
    ("wall=20 frames=5", []),
    ("frames=10 wall=21 frames=1 wall=1 frames=10", range(7, 14)),
    ("wall=21 frames=1 wall=1 frames=5 wall=21 frames=1", range(7)),
    ("wall=21 frames=1 wall=1 frames=7 wall=21 frames=1", [0, 1, 2, 3, 5, 6, 7, 8]),
    ("wall=500 idle=490 frames=9 idle=400 frames=1", range(6, 10)),
    ("frames=5 captured=1 frames=1 captured=0 frames=5", [5]),
])
def test_only_slow_frames_and_their_neighbours_are_written(tmp_path, steps, expected):
    run = submit(tmp_path, "context=1 draws=1 " + steps, SLOW_MS=20)
    assert [(x["type"], x["frame"]) for x in run.lines[2:-1]] == [
        (line_type, frame) for frame in expected for line_type in ("draw", "frame")]
    assert run.lines[-1] == {"type": "end", "frames": len(expected), "dropped": 0}


def test_contexts_are_filtered_apart(tmp_path):
    steps = "context=1 frames=5 drop=7 context=2 frames=9 use=1 wall=99 frames=1 wall=1 use=2 end"
    run = submit(tmp_path, steps, SLOW_MS=20)
    assert [(x["context"], x["frame"]) for x in run.of("frame")] == [(1, n) for n in range(2, 6)]
    assert run.of("frame")[0]["dropped"] == 7


def test_a_huge_slow_frame_counts_what_could_not_be_held(tmp_path):
    run = submit(tmp_path, "context=1 wall=99 draws=100000 frames=1", SLOW_MS=20)
    assert 5000 < len(run.of("draw")) == 100000 - run.of("frame")[0]["dropped"] < 100000


@pytest.mark.parametrize("slow_ms", ["", 20])
def test_short_lived_contexts_do_not_grow_memory(tmp_path, slow_ms):
    rounds = [f"contexts=1000 definitions=1 context={n} wait heap" for n in (2000, 4000, 6000)]
    host = Host(tmp_path, "draws=2 " + " ".join(rounds), SLOW_MS=slow_ms)
    for serial in 2000, 4000, 6000:
        host.until_logged(f'"context":{serial}')
        host.resume()
    run = host.finish()
    sizes = [int(word) for word in run.stdout.split() if word.isdigit()]
    # The output buffer may grow by 64 KiB. A leak of 64 bytes a context is more than this.
    assert sizes[-1] - sizes[0] < 100000
    assert len(run.of("context")) == 3003


@pytest.mark.parametrize("disturbance", ["", "closefrom=3"])
def test_control_commands(tmp_path, disturbance):
    script = [
        (b"stop\n", "stopped 0"),
        (b"capture\r\ncapture", "stopped 2"),
        (b"\n start \n", "recording 2"),
        (b"halt\n" + b"x" * 999 + b"\ncapture\n", "recording 3"),
        (b"", "recording 3"),
    ]
    steps = f"control {disturbance} control" + " wait control" * len(script) + " wait"
    host = Host(tmp_path, steps, CONTROL="fifo")
    assert host.until_waiting() == ["recording 0"] * 2
    for command, state in script:
        (tmp_path / "fifo").write_bytes(command)
        host.resume()
        assert host.until_waiting() == [state]
    [message] = host.finish().stderr.splitlines()
    assert '"halt"' in message and "start, stop or capture" in message


def test_a_command_may_straddle_two_reads(tmp_path):
    host = Host(tmp_path, "control wait control control", CONTROL="fifo")
    host.until_waiting()
    (tmp_path / "fifo").write_bytes(b"\n" + b"capture\n" * 600)
    run = host.finish()
    assert run.stdout.splitlines()[-1] == "recording 600" and run.stderr == ""


@pytest.mark.parametrize("path, reason", [("file", "not a FIFO"), ("no/fifo", "No such file")])
def test_an_unusable_control_path_gets_one_message(tmp_path, path, reason):
    (tmp_path / "file").write_text("stop\n")
    run = submit(tmp_path, "control control", CONTROL=path)
    [message] = run.stderr.splitlines()
    assert "GPUFRAME_CONTROL" in message and reason in message
    assert run.stdout == "recording 0\n" * 2 and os.listdir(tmp_path) == ["file"]
