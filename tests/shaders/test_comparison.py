"""`gpuframe shaders BEFORE AFTER`"""

import json

from pytest import approx

from shaders.logs import (SOFTPIPE_NAMES, add_context, add_shader, by_name, log_of, numbers,
                          program_with, softpipe_messages)
from tools.synthetic import MS, Log, program


def amounts(found):
    return found["before"], found["after"]


def counts(statistic):
    return statistic["helped"]["count"], statistic["hurt"]["count"]


def worked_example():
    """The one in docs/shaders.md."""
    sides = []
    for programs in (
        {"terrain": (100, 6), "water": (40, 3), "hud": (10, 1), "menu": (50, 0), "fog": (7, 0)},
        {"terrain": (110, 6.3), "water": (30, 2.4), "hud": (10, 1), "menu": (20, 0), "rain": (9, 0)}
    ):
        log = Log()
        hashes = {label: int.from_bytes(label.encode().ljust(8, b"x"), "big") for label in programs}
        for label, (count, _) in programs.items():
            log.add(type="program", program=program(hashes[label]), label=label)
            add_shader(log, hashes[label], instructions=count, spills=0)
        add_context(log, {hashes[label]: ms for label, (_, ms) in programs.items() if ms})
        sides.append(log)
    return sides


def test_worked_example_as_text(shaders):
    # Weighted: 0.6 * 10% - 0.3 * 25%. Measured: 0.6 * 5% - 0.3 * 20%, or 9 ms becoming 8.7.
    assert shaders.text(*worked_example()) == """\
instructions helped: 6d656e75 menu fragment: 50 -> 20 (-60.00%)
instructions helped: 77617465 water fragment: 40 -> 30 (-25.00%)

instructions HURT:   74657272 terrain fragment: 100 -> 110 (+10.00%)

LOST:   666f6778 fog fragment

GAINED: 7261696e rain fragment

total instructions in shared programs: 200 -> 170 (-15.00%)
instructions in affected programs: 190 -> 160 (-15.79%)
helped: 2
HURT: 1
weighted by GPU time: -1.50%, measured: -3.00% (affected programs had 90% of it)

total spills in shared programs: 0 -> 0 (0.00%)

LOST:   1
GAINED: 1

  share    before     after  measured  compiler               program
    60%   6.00 ms   6.30 ms    +5.00%   +10.00% instructions  74657272 terrain
    30%   3.00 ms   2.40 ms   -20.00%   -25.00% instructions  77617465 water

affected programs had 90% of GPU time, and it changed by -3.33%
unaffected programs had 10% of GPU time, and it changed by 0.00%
"""


def test_worked_example_as_json(shaders):
    found = shaders(*worked_example())
    instructions = by_name(found)["instructions"]
    assert instructions["shared"] == {"before": 200, "after": 170, "change": approx(-0.15)}
    assert [instructions[key] for key in ("share", "weighted", "measured")] == approx(
        [0.9, -0.015, -0.03])
    assert [it["label"] for it in instructions["helped"]["shaders"]] == ["menu", "water"]
    assert [found[key]["shaders"][0]["label"] for key in ("lost", "gained")] == ["fog", "rain"]
    assert [row["label"] for row in found["rows"]] == ["terrain", "water", "menu"]
    assert amounts(found["rows"][1]["gpu_ns"]) == (3 * MS, 2.4 * MS)
    assert "gpu_ns" not in found["rows"][2] and "weighted" not in by_name(found)["spills"]

    cut = by_name(shaders(*worked_example(), "--top", 1))["instructions"]
    assert counts(cut) == (2, 1) and len(cut["helped"]["shaders"]) == 1
    assert "(-60.00%)\nand 1 more\n" in shaders.text(*worked_example(), "--top", 1)


# glsl_zero_init makes softpipe's compiler do more for the first and less for the second.
SOURCES = ["void main() { vec4 c; if (uv.x > 0.5) c = sin(uv.xyxy); color = c; }",
           "void main() { vec4 c; color = c * uv.x + sin(uv.y * c.x); }",
           "void main() { color = cos(uv.xyxy); }"]


def test_a_real_compiler_change_gives_the_figures_of_the_drivers_own_messages(
        bare, scene, shaders, gpuframe):
    said, runs, times = [], [], []
    for setting in ("false", "true"):
        text = bare("shaders/scenes", "programs", 0, *SOURCES, GALLIUM_DRIVER="softpipe",
                    SHOW_MESSAGES="1", glsl_zero_init=setting).stdout
        said.append([[stats for _, stats in softpipe_messages(part)[:2]]
                     for part in text.split("program ")])
        runs.append(scene("programs", 0, *SOURCES, driver="softpipe", glsl_zero_init=setting,
                          GPUFRAME_DETAIL="all"))
        report = gpuframe("report", runs[-1].path, "--by", "program", "--format", "json").stdout
        times.append({row.get("program"): row for row in json.loads(report)["rows"]})
    hashes = [program_with(runs[0], text) for text in ["vec4(uv, 0.0, 1.0)", *SOURCES]]
    found = by_name(shaders(runs[0].path, runs[1].path))

    for name in SOFTPIPE_NAMES:
        programs = [[(old[name], new[name]) for old, new in zip(*sides)] for sides in zip(*said)]
        pairs = sum(programs, [])
        changed = [(old, new) for old, new in pairs if old != new]
        assert amounts(found[name]["shared"]) == tuple(map(sum, zip(*pairs)))
        assert amounts(found[name]["affected"]) == tuple(map(sum, zip((0, 0), *changed)))
        assert counts(found[name]) == (sum(new < old for old, new in pairs),
                                       sum(new > old for old, new in pairs))
        if name != "instructions":
            continue
        weighted = measured = 0
        for key, stages in zip(hashes, programs, strict=True):
            if any(old != new for old, new in stages):
                old, new = map(sum, zip(*stages))
                before, after = times[0][key], times[1][key]
                weighted += before["share"] * (new / old - 1)
                measured += before["share"] * (after["gpu_ns"] / before["gpu_ns"] - 1)
        assert all(counts(found[name]))
        assert found[name]["weighted"] == approx(weighted)
        assert found[name]["measured"] == approx(measured, rel=1e-3, abs=1e-4)


def test_more_threads_are_better_and_changed_loops_count_only_as_loops(shaders):
    before, after = Log(), Log()
    add_shader(before, 1, instructions=10, threads=1, waves=8, max_waves=4, loops=0, old=1)
    add_shader(after, 1, instructions=12, threads=2, waves=6, max_waves=5, loops=0, new=1)
    add_shader(before, 2, instructions=10, loops=1)
    add_shader(after, 2, instructions=80, loops=0)
    found = shaders(before, after)
    assert {name: counts(it) for name, it in by_name(found).items()} == {
        "instructions": (0, 1), "threads": (1, 0), "waves": (0, 1), "max_waves": (1, 0),
        "loops": (1, 0)}
    assert amounts(by_name(found)["instructions"]["shared"]) == (10, 12)
    assert "loop count changed in 1 shader," in found["notes"][-1]


def test_variants_are_matched_one_by_one(shaders):
    before, after = Log(), Log()
    for log, figures in ((before, [(39, 39), (20, 21)]), (after, [(38, 38), (20, 20)])):
        for number, (at_link, at_draw) in enumerate(figures, 1):
            add_shader(log, number, instructions=at_link)
            add_shader(log, number, at_draw=True, instructions=at_draw)
    add_shader(before, 1, variant="simd32", instructions=70)
    add_shader(after, 2, at_draw=True, instructions=25)
    found = shaders(before, after)
    instructions = by_name(found)["instructions"]
    assert amounts(instructions["shared"]) == (39 + 20 + 21, 38 + 20 + 20)
    assert [(it.get("at_draw"), *amounts(it)) for it in instructions["helped"]["shaders"]] == [
        (True, 21, 20), (None, 39, 38)]
    assert [it["variant"] for it in found["lost"]["shaders"]] == ["simd32"]
    assert [it["ordinal"] for it in found["gained"]["shaders"]] == [2]


def test_a_pipeline_is_weighted_by_its_parts_which_count_once(shaders):
    sides = [log_of({1: 10, 2: count, 3: 30}, {8: ms, 9: 2}) for count, ms in ((30, 6), (20, 3))]
    for log in sides:
        log.add(type="program", program=program(8), parts=[program(1), program(2)])
        log.add(type="program", program=program(9), parts=[program(1), program(3)])
    instructions = by_name(shaders(*sides))["instructions"]
    assert amounts(instructions["shared"]) == (70, 60)
    assert (instructions["weighted"], instructions["measured"]) == approx((-0.75 / 4, -0.75 / 2))


def test_directories_are_collections_in_which_a_program_counts_once(shaders, tmp_path):
    for side, count, ms in (("before", 100, 4), ("after", 50, 3)):
        (tmp_path / side).mkdir()
        log_of({1: count, 2: 10}, {1: ms, 2: 4}).write(tmp_path / side / "game.jsonl")
        log_of({1: count, 3: 10}, {1: ms / 4, 3: 3}).write(tmp_path / side / "tool.jsonl")
    log_of({4: 5}).write(tmp_path / "after" / "new.jsonl")
    found = shaders("before", "after")
    instructions = by_name(found)["instructions"]
    assert amounts(instructions["shared"]) == (120, 70) and counts(instructions) == (1, 0)
    share = (0.5 + 0.25) / 2
    assert (instructions["weighted"], instructions["measured"]) == approx((-share / 2, -share / 4))
    assert numbers(found["gained"]["shaders"]) == [4]


def test_how_long_each_context_ran_is_no_change(shaders):
    sides = [log_of({1: count}) for count in (10, 9)]
    for log, frames in zip(sides, (5, 50)):
        add_context(log, {1: 1}, frames=frames)
        add_context(log, {1: 20})
    add_context(sides[1], {1: 300})
    assert by_name(shaders(*sides))["instructions"]["measured"] == 0


def test_a_lone_context_is_matched_whatever_its_number(shaders):
    after = log_of({1: 9})
    add_context(after, {1: 1})
    assert shaders(log_of({1: 10}, {1: 2}), after)["affected"]["measured"] == approx(-0.5)


def test_what_was_not_measured_is_absent(shaders):
    before = log_of({1: 0, 2: 10}, {1: 1, 2: 3})
    instructions = by_name(shaders(before, log_of({1: 5, 2: 5})))["instructions"]
    assert instructions["share"] == 1 and not {"weighted", "measured"} & set(instructions)
    assert "change" not in instructions["hurt"]["shaders"][0]
    text = shaders.text(before, log_of({1: 5, 2: 5}))
    assert "fragment: 0 -> 5\n" in text and "weighted by GPU time: -, measured: - " in text
    assert "were not timed again" in text and "After: No draw was timed" in text
    assert "25% was timed again, and it changed by +100.00%" in shaders.text(
        before, log_of({1: 5, 2: 5}, {1: 2}))
    assert "weighted" not in shaders.text(log_of({1: 5}), log_of({1: 4}))


def test_another_renderer_is_noted(shaders):
    before, after = Log(), log_of({1: 5}, {1: 1})
    add_shader(before, 1, instructions=5)
    add_context(before, {1: 1}, renderer="Mali-G52")
    assert shaders(before, after)["notes"] == ["The renderer changed from Mali-G52 to Test GPU."]


def test_a_side_without_statistics_is_refused_with_the_reason(scene, shaders):
    error = shaders.error(log_of({1: 5}), scene("programs", 0).path)
    assert "run0.jsonl has no statistics to compare" in error and "llvmpipe never does" in error
