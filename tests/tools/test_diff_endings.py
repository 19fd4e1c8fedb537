"""What `gpuframe diff` makes of runs that stopped early, and of contexts that never ran."""

import json

import pytest
from synthetic import MS, Log, draw, program


def run(*frames, ms=10, ended=True, command="scene", now_ns=0):
    """The text of a log with a scene for each count of frames."""
    log = Log(command=[command])
    for scene, count in enumerate(frames, 1):
        context = log.context()
        context.now_ns = now_ns
        work = [draw(scene, MS, vertices=scene, program=program(scene), method="query")]
        for _ in range(count):
            context.frame(work, "draw", gpu_ns=MS, wall_ns=ms * MS)
        now_ns = context.now_ns
    return log.text(ended)


def killed(*frames, **keys):
    return run(*frames, ended=False, **keys)


@pytest.fixture(name="compare")
def compare_fixture(gpuframe, tmp_path):
    """compare(before, after, *options) gives the JSON and the standard error, in one line."""

    def compare(before, after, *options, status=0):
        for side, texts in (("before", before), ("after", after)):
            (tmp_path / side).mkdir(exist_ok=True)
            for pid, text in enumerate(texts):
                (tmp_path / side / f"{pid}.jsonl").write_text(
                    text.replace('"pid":100', f'"pid":{pid}'))
        done = gpuframe("diff", "before", "after", "--format", "json", *options, status=status)
        return json.loads(done.stdout or "null"), " ".join(done.stderr.split())

    return compare


@pytest.mark.parametrize("before, after", [
    ([run(40)], [killed(40)]),
    ([run(40)] * 3, [run(40), killed(5), run(40)]),
    ([killed(40)], [killed(5)]),
    ([killed(40), run(40), run(40)], [killed(40)]),
], ids=["at its end", "one of several", "before its timeout", "more often"])
def test_a_crash_fails_the_gate_and_is_noted_without_one(compare, before, after):
    found, said = compare(before, after, "--fail-over", 10, status=1)
    assert "The gate failed: 1 run after the change stopped early, with no end line" in said
    assert found["gate"] == {"fail_over": 0.1, "compared": 1, "failed": 0, "cut_short": 1}
    found, said = compare(before, after)
    assert found["notes"][0].startswith("After: 1 run stopped early") and not said


@pytest.mark.parametrize("after, doubt", [
    (killed(38), "on each side"),
    (killed(20, ms=20), "on each side"),
    (killed(40, ms=5), "on each side"),
    (run(40), "from before"),
], ids=["alike", "slower", "faster", "ended"])
def test_runs_that_a_timeout_stopped_pass_but_not_in_silence(compare, after, doubt):
    _, said = compare([killed(40)], [after], "--fail-over", 10)
    assert "The gate passed" in said and f"A log {doubt} has no end line" in said


@pytest.mark.parametrize("after", [[run(20)] * 3, [run(20, 20), run(20), run(20, 20)]],
                         ids=["every run", "one run"])
def test_a_context_that_never_ran_fails_the_gate(compare, after):
    found, said = compare([run(20, 20)] * 3, after, "--fail-over", 10, status=1)
    assert "The gate failed: a run after the change lacks context 2 (an early exit, " in said
    assert [(each["context"], each.get("missing"), each.get("fails_gate"))
            for each in found["contexts"]] == [(1, None, None), (2, True, True)]
    found, _ = compare([run(20, 20)] * 3, after)
    assert any("lacks 1 context" in note for note in found["notes"])
    assert not any("fails_gate" in each for each in found["contexts"])
    compare([run(20, 20)] * 3, after, "--fail-over", 10, "--context", 1)


@pytest.mark.parametrize("before, after", [
    ([run(20)], [run(20, 20)]),
    ([run(20, 20), run(20)], [run(20), run(20, 20)]),
    ([run(20, 20), run(20, command="menu")], [run(20, 20), run(20, command="menu")]),
    ([run(20, 20)], [killed(20) + run(0, 20, now_ns=200 * MS)]),
], ids=["a gained context", "one that comes and goes", "another program", "a rotated log, joined"])
def test_what_is_no_loss_passes_in_silence(compare, before, after):
    found, said = compare(before, after, "--fail-over", 10)
    assert not said and not any(note.startswith("After: a run") for note in found["notes"])


def test_a_run_that_ended_soon_is_noted(compare):
    found, _ = compare([run(40)], [run(5)], "--fail-over", 10)
    assert "far fewer frames" in found["notes"][0]


def test_a_crash_before_the_first_frame_is_named(compare):
    _, said = compare([run(40)], [killed()], "--fail-over", 10, status=2)
    assert "no end line: the program may have crashed" in said
