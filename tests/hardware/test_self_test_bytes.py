"""The self-test's known transfer, against a fake Mali's counters."""

import json

import pytest
from conftest import SANITIZER
from fakes import G52, MALI_WORK
from fakes import system_fixture  # noqa: F401

BEATS = (64 << 20) // 16


@pytest.mark.slow
@pytest.mark.skipif(bool(SANITIZER), reason="its child would not preload the runtime")
def test_a_counter_that_reads_double_fails(system):
    work = {"L2_EXT_READ_BEATS": (BEATS, 0, 0), "L2_EXT_WRITE_BEATS": (2 * BEATS, 0, 0)}
    system.describe(*G52.facts({**MALI_WORK, **work}))

    result = json.loads(system.gpuframe("doctor", "--self-test", "--format=json", status=1).stdout)
    checks = {check["name"]: (check["verdict"], check["measured"]) for check in result["checks"]}
    assert "OpenGL ES 3.1" in result["gl_version"] and "panfrost" in result["backends"]
    assert (checks["scenes"][0], checks["pixels"][0]) == ("pass", "pass"), checks["scenes"]
    assert checks["bytes read"] == ("pass", "64.0 MiB")
    assert checks["bytes written"] == ("fail", "128 MiB")
