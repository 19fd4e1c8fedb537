"""What the host tests ask of a log."""


def draws_per_frame(run, end="swap"):
    return [frame["draws"] for frame in run.of("frame") if frame["end"] == end]


def trials(run):
    return [draw for draw in run.of("draw") if "experiment" in draw]


def skipped(run):
    return [draw for draw in run.of("draw") if "skipped" in draw.get("memory_stall", {})]
