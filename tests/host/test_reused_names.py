"""A binding is left alone just when it is older than another context's deletion of its name."""

import pytest

NEWER = ["bound_again", "bound_by_unit", "made_here", "bound_after_many_deletions",
         "buffers_bound_again", "sampler_made_here"]
OLDER = ["replaced_twice", "bound_to_another_unit", "bound_in_a_list", "reused_for_another_target",
         "many_deletions_later"]


def draws_of(unnoticed, scenario):
    # Mesa tells a texture's target only in a core profile.
    context = "core,debug" if scenario == "bound_by_unit" else "gl,debug"
    runs = unnoticed("host/reused_names", scenario, fake_times=True, TEST_CONTEXT=context)
    assert runs.bare.returncode == 0 and len(runs.detailed.of("draw")) == 3
    return runs.detailed.of("draw")


@pytest.mark.parametrize("scenario", NEWER)
def test_a_binding_newer_than_the_deletion_is_replaced_in_a_trial(unnoticed, scenario):
    draw = draws_of(unnoticed, scenario)[0]
    assert "cached_ns" in draw.get("experiment", {}), draw["memory_stall"]
    assert draw["counters"]["vertices"] == 4


@pytest.mark.parametrize("scenario", OLDER)
def test_a_binding_older_than_the_deletion_is_left_alone(unnoticed, scenario):
    """Only a stand-in can give a figure in a first trial, as that has no time to cut by."""
    draws = draws_of(unnoticed, scenario)
    assert "cached_ns" not in draws[0]["experiment"]
