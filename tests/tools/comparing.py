"""What the tests of `gpuframe diff` share."""

import copy
import itertools
import json

import pytest
from synthetic import Log

MALI = {"model": "Mali-G57", "cores": 1, "units_per_core": 1, "l2_slices": 1, "bus_bytes": 16}
CONTEXT_KEYS = ("gpu", "software", "renderer", "gl_version")


def steady(work, log=None, frames=6, **keys):
    """Adds a context whose frames all do `work`, timed by query. Keys go to it or to its frames."""
    log = log or Log()
    counters = {name: {"backend": "panfrost", "scope": "gpu", "unit": "events"}
                for name in keys.get("counters", {})}
    context = log.context(counters=counters,
                          **{key: keys.pop(key) for key in CONTEXT_KEYS if key in keys})
    gpu_ns = sum(line["gpu_ns"] for line in work)
    for _ in range(frames):
        context.frame([{**line, "method": "query"} for line in work], "draw", gpu_ns=gpu_ns, **keys)
        context.frame(gpu_ns=gpu_ns, **keys)
    return log


def figure(found, name):
    return next(each for each in found["contexts"][0]["figures"] if each["name"] == name)


@pytest.fixture(name="diff")
def diff_fixture(gpuframe, tmp_path):
    """diff(before, after, *options) compares two lists of logs as JSON; diff.text() as text."""
    calls = itertools.count()

    def text(before, after, *options, status=0, take_turns=True):
        folders = [tmp_path / f"{name}-{next(calls)}" for name in ("before", "after")]
        for side, (folder, logs) in enumerate(zip(folders, (before, after))):
            folder.mkdir()
            for run, log in enumerate(map(copy.deepcopy, logs)):
                log.lines[0]["origin"]["s"] += 2 * run + side if take_turns else run + 100 * side
                log.write(folder / f"{run}.jsonl")
        return gpuframe("diff", *folders, *options, status=status).stdout

    def parsed(before, after, *options, **keys):
        return json.loads(text(before, after, "--format", "json", *options, **keys))

    parsed.text = text
    return parsed
