"""Each draw's share of the GPU's time, from logs whose truth is known."""

import random

import pytest
from pytest import approx
from synthetic import MS, US, Log, draw, op, program, shares_in, whole_pass
from synthetic import report_fixture  # noqa: F401

TINY_DRAWS, TINY_NS, HEAVY, HEAVY_NS, FLOOR_NS = 1500, 1 * US, 9999, 8500 * US, 60 * US
WHOLE_NS = TINY_DRAWS * TINY_NS + HEAVY_NS


class Crowd:
    """1,500 tiny draws and one that takes 85%, on a driver with a noisy floor."""

    def __init__(self, seed):
        self.random, self.log = random.Random(seed), Log()
        self.context = self.log.context(first_frame=0)

    def isolated(self, true_ns):
        preempted_ns = 3 * MS if self.random.random() < 0.002 else 0
        floor_ns = FLOOR_NS * self.random.lognormvariate(0, 0.2)
        return true_ns * self.random.uniform(0.95, 1.05) + floor_ns + preempted_ns

    def heavy(self):
        return draw(HEAVY, self.isolated(HEAVY_NS), program=program(2))

    def frame(self, work):
        self.context.frame(work, "draw", gpu_ns=sum(line["gpu_ns"] for line in work))

    def whole_frame(self):
        self.context.frame([whole_pass(0, WHOLE_NS)], "pass", gpu_ns=WHOLE_NS + FLOOR_NS)

    def every_draw(self):
        self.frame([draw(i + 1, self.isolated(TINY_NS)) for i in range(TINY_DRAWS)]
                   + [self.heavy()])

    def shared_runs(self, size=100):
        work = []
        for first in range(0, TINY_DRAWS, size):
            each_ns = self.isolated(size * TINY_NS) / size
            work += [draw(first + i + 1, each_ns, shared=size) for i in range(size)]
        self.frame(work + [self.heavy()])

    def window(self, turn, size=50):
        alone = [draw((turn * size + i) % TINY_DRAWS + 1, self.isolated(TINY_NS),
                      stands_for=min(turn + 1, TINY_DRAWS // size)) for i in range(size)]
        rest = TINY_DRAWS - size
        self.frame([*alone, draw(0, self.isolated(rest * TINY_NS), count=rest), self.heavy()])


def with_detail_all(crowd):
    for _ in range(2):
        for _ in range(3):
            crowd.every_draw()
        crowd.shared_runs()


def with_windows(crowd, turns):
    for turn in range(turns):
        crowd.window(turn)
        crowd.whole_frame()


def after_a_search(crowd):
    for _ in range(5):
        crowd.frame([draw(0, crowd.isolated(WHOLE_NS), count=TINY_DRAWS + 1)])
    crowd.frame([draw(0, crowd.isolated(TINY_DRAWS * TINY_NS), count=TINY_DRAWS),
                 {**crowd.heavy(), "stands_for": 6}])
    with_windows(crowd, 2)


SCHEDULES = {
    "after a search": after_a_search,
    "all": with_detail_all,
    "few windows": lambda crowd: with_windows(crowd, 4),
    "many windows": lambda crowd: with_windows(crowd, 70),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("schedule", SCHEDULES)
def test_a_heavy_draw_in_a_crowd_gets_its_true_share(report, schedule, seed):
    crowd = Crowd(seed)
    SCHEDULES[schedule](crowd)
    by_draw = report(crowd.log)
    assert int(by_draw["rows"][0]["id"], 16) == HEAVY
    assert by_draw["rows"][0]["share"] == approx(0.85, abs=0.1)
    assert sum(row["share"] for row in by_draw["rows"]) == approx(1)
    assert shares_in(report(crowd.log, "--by", "program"), "program")[2] == approx(0.85, abs=0.1)


def test_a_slower_machine_in_whole_frames_does_not_swell_the_crowd(report):
    crowd = Crowd(0)
    for turn in range(20):
        crowd.window(turn)
        crowd.context.frame([whole_pass(0, 2 * WHOLE_NS)], "pass", gpu_ns=2 * WHOLE_NS)
    assert shares_in(report(crowd.log))[HEAVY] == approx(0.85, abs=0.1)


def test_draws_in_the_floor_are_not_ranked_by_their_noise(report):
    crowd = Crowd(0)
    with_detail_all(crowd)
    sunk = [row["share"] for row in report(crowd.log)["rows"] if row.get("in_floor")]
    assert len(sunk) > 0.99 * TINY_DRAWS and len(set(sunk)) == 1
    assert f"{len(sunk)} draws too cheap to rank" in report.text(crowd.log)


def test_a_lone_sample_gives_way_to_repeated_ones(report):
    log = Log()
    context = log.context()
    for frame in range(4):
        lone = [draw(2, 9 * MS, stands_for=4)] * (frame == 3)
        context.frame([draw(1, 8 * MS), draw(3, 1), *lone], "draw")
        context.frame([], "pass", gpu_ns=10 * MS)
    assert shares_in(report(log)) == approx({1: 0.8, 2: 0.2, 3: 0}, abs=0.01)


def test_draws_never_measured_alone_keep_their_time(report):
    log = Log()
    context = log.context()
    for _ in range(3):
        context.frame([draw(1, 2 * MS), draw(0, 6 * MS, count=40)], "draw")
        context.frame([], "pass", gpu_ns=8 * MS)
    rest, alone = report(log)["rows"]
    assert (rest["kind"], rest["per_frame"], "id" in rest) == ("unmeasured", 40, False)
    assert (rest["share"], alone["share"]) == approx((0.75, 0.25), abs=0.001)
    assert "other draws, so far timed only in batches" in report.text(log)


def test_the_floor_is_taken_off_draws_and_ops(report):
    log = Log()
    context = log.context()
    floor_ns = 200 * US
    context.frame([op(1, 1 * MS + floor_ns), draw(2, 3 * MS + floor_ns),
                   draw(3, 6 * MS + floor_ns)], "draw")
    context.frame([], "pass", gpu_ns=10 * MS)
    found = report(log)
    assert shares_in(found) == approx({3: 0.6, 2: 0.3, 1: 0.1})
    assert found["contexts"][0]["floor_ns"] == approx(floor_ns, abs=1)


def test_a_heavy_draws_noise_is_not_taken_for_a_floor(report):
    log = Log()
    context = log.context(1)
    wholes_ms = [42, 24, 38, 28, 34, 26, 40, 32]
    for alone_ms, whole_ms in zip([24, 40, 30, 44, 36, 28, 42, 36], wholes_ms):
        context.frame([draw(1, alone_ms * MS), draw(2, 1 * MS)], "draw")
        context.frame([], "pass", gpu_ns=whole_ms * MS)
    assert shares_in(report(log)) == approx({1: 35 / 36, 2: 1 / 36}, abs=0.001)


def test_queries_have_no_floor(report):
    log = Log()
    context = log.context()
    context.frame([draw(1, 1 * MS, method="query"), draw(2, 4 * MS, method="query")], "draw")
    context.frame([], "pass", gpu_ns=4 * MS)
    assert [row["gpu_ns"] for row in report(log)["rows"]] == [4 * MS, 1 * MS]


def test_without_a_whole_frame_the_floor_stays_and_is_said(report):
    log = Log()
    log.context().frame([draw(1, 1 * MS), draw(2, 3 * MS)], "draw")
    found = report(log)
    assert shares_in(found) == {2: 0.75, 1: 0.25}
    assert any("cost of waiting for it alone" in note for note in found["notes"])


@pytest.mark.parametrize("first_frame, spike", [
    (0, {}), (1, {}), (1, {"first_use": True}), (1, {"experiment": {"geometry_ns": 1}})])
def test_one_compile_or_preemption_decides_nothing(report, first_frame, spike):
    log = Log()
    context = log.context(first_frame)
    context.frame([draw(1, 200 * MS, **spike), draw(2, 3 * MS)], "draw")
    context.frame([draw(1, 1 * MS), draw(2, 3 * MS)], "draw")
    assert shares_in(report(log)) == approx({2: 0.75, 1: 0.25})


def test_work_of_the_first_frame_alone_is_no_part_of_a_frame(report):
    log = Log()
    context = log.context(first_frame=0)
    context.frame([op(1, 90 * MS, call="glGenerateMipmap"), draw(2, 1 * MS)], "draw")
    context.frame([draw(2, 1 * MS)], "draw")
    assert shares_in(report(log)) == {2: 1, 1: 0}


def usual_work(**keys):
    return [op(1, 1 * MS, **keys), draw(2, 3 * MS, **keys)]


MIPMAPS = op(9, 90 * MS, call="glGenerateMipmap")
ONE_OFFS = {
    "in the first of two": [[MIPMAPS, *usual_work()], usual_work()],
    "in the only one": [[MIPMAPS, *usual_work()]],
    "in the last": [usual_work(), usual_work(), [MIPMAPS, *usual_work()]],
    "a draw": [usual_work(), [draw(9, 90 * MS), *usual_work()], usual_work()],
    "in a batch": [[op(0, 91 * MS, count=2), draw(2, 3 * MS)],
                   [op(1, 1 * MS, stands_for=2), draw(2, 3 * MS)], usual_work()],
}


@pytest.mark.parametrize("first_frame", [0, 1])
@pytest.mark.parametrize("case", ONE_OFFS)
def test_work_done_once_is_no_part_of_a_frame(report, case, first_frame):
    log = Log()
    context = log.context(first_frame)
    for work in ONE_OFFS[case]:
        context.frame(work, "draw", gpu_ns=sum(line["gpu_ns"] for line in work))
    context.frame([], "pass", gpu_ns=4 * MS)
    found = report(log)
    assert [row["gpu_ns"] for row in found["rows"] if row["gpu_ns"]] == [3 * MS, 1 * MS]
    assert ("1 done only once" in report.text(log)) == (case != "in a batch")


def test_work_done_once_is_found_beside_batches(report):
    log = Log()
    context = log.context(0)
    for extra in [MIPMAPS], [], []:
        context.frame([*extra, draw(0, 1 * MS, count=50), draw(2, 3 * MS)], "draw")
    assert report(log)["contexts"][0]["gpu_ns"] == 4 * MS


def test_work_done_once_in_a_pass_frame_is_no_part_of_a_frame(report):
    log = Log()
    context = log.context()
    context.frame(usual_work(), "draw", gpu_ns=4 * MS)
    context.frame([whole_pass(0, 4 * MS), whole_pass(1, 90 * MS)], "pass", gpu_ns=94 * MS)
    assert report(log)["contexts"][0]["gpu_ns"] == 4 * MS
    for _ in range(2):
        context.frame([whole_pass(0, 4 * MS)], "pass", gpu_ns=4 * MS)
    assert shares_in(report(log, "--by", "pass"), "pass") == {0: 1, 1: 0}


def test_draws_that_differ_in_every_frame_are_usual_work(report):
    log = Log()
    context = log.context()
    for frame in range(5):
        context.frame([draw(1, 1 * MS), draw(10 + frame, 3 * MS)], "draw")
    assert shares_in(report(log))[1] == approx(0.25)


def test_a_draw_counts_for_the_frames_that_it_is_in(report):
    log = Log()
    context = log.context()
    for frame in range(8):
        context.frame([draw(1, 3 * MS)] + [draw(2, 4 * MS)] * (frame % 4 == 0), "draw")
    assert shares_in(report(log)) == approx({1: 0.75, 2: 0.25})


def test_a_lasting_change_of_cost_counts_in_full(report):
    log = Log()
    context = log.context()
    for frame in range(90):
        context.frame([draw(1, (1 if frame < 63 else 11) * MS)], "draw")
    assert report(log)["rows"][0]["gpu_ns"] == approx(4 * MS)


def test_a_frame_that_lost_its_frame_line_is_left_out(report):
    log = Log()
    context = log.context()
    context.frame([draw(1, 1 * MS), draw(2, 1 * MS)], "draw")
    context.frame([draw(1, 1 * MS)], "draw")
    log.lines.pop()
    context.frame()
    assert shares_in(report(log)) == {1: 0.5, 2: 0.5}
