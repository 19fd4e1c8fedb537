"""A program that another context has relinked is not repeated until this one binds it again."""

import pytest

from .logs import outcomes

STALE = "skipped: another context has relinked its program, and this one may run the old code"
FRAMES_WITH_OLD_CODE = 12


@pytest.mark.parametrize("scenario, at_last", [
    ("linked", "tried"), ("loaded", "tried"), ("linked_after_failure", "tried"),
    # Nothing follows the calls that give a pipeline the new code.
    ("linked_in_pipeline", STALE),
])
def test_old_code_is_not_judged_by_the_new(unnoticed, scenario, at_last):
    runs = unnoticed("host/relinks", scenario, fake_times=True, TEST_CONTEXT="core")
    assert runs.bare.returncode == 0
    draws = runs.detailed.of("draw")[1:]
    assert outcomes(draws[:FRAMES_WITH_OLD_CODE]) == [STALE]
    assert outcomes(draws[FRAMES_WITH_OLD_CODE:])[-1] == at_last
