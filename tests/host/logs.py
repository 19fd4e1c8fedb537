"""What the host tests ask of a log."""

from itertools import groupby


def draws_per_frame(run, end="swap"):
    return [frame["draws"] for frame in run.of("frame") if frame["end"] == end]


def outcome(draw):
    times, reason = draw.get("experiment", {}), draw.get("memory_stall", {}).get("skipped")
    if "as_is_ns" in times and not reason:
        return "tried"
    if times:
        return f"geometry only: {reason}"
    return reason and f"skipped: {reason}"


def outcomes(draws):
    """What the experiment made of the draws that it looked at. Equal neighbours count once."""
    return [each for each, _ in groupby(filter(None, map(outcome, draws)))]
