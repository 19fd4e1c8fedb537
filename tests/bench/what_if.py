"""What if: how near a predicted gain is to the fixed twin's, and how often a false one is named."""

import json
import statistics
from collections.abc import Iterator, Sequence

from causes import CAUSES, frame_times_ns, play
from figures import Sample, at_least, at_most, within
from programs import SUPERTUXKART_OPTIONS
from running import COMMAND, NS_PER_MS, NS_PER_S, Bench, Json, require

RUN_S = 4
NULL_RUNS = 20
NULL_FRAMES = 800
CHANGES = {
    "minified_picture": "mipmaps",
    "slanted_floor": "no-anisotropy",
    "huge_texture": "small-textures",
    "many_pixels": "quarter-pixels",
    "dear_shader": "flat-shader",
    "blended_for_nothing": "no-blend",
    "needless_draw": "skip-draw",
    "shown_upload": "skip-redundant",
    "shown_mipmaps": "skip-redundant",
    "stored_depth": "invalidate",
}


def tried(bench: Bench, options: Sequence[str], command: Sequence[str],
          **settings: str) -> list[Json]:
    path = bench.folder / f"gains-{next(bench.run_numbers)}.json"
    bench.run([str(COMMAND), "what-if", "--format", "json", "-o", str(path), *options, "--",
               *command], False, **settings)
    rows: list[Json] = json.loads(path.read_text())["rows"]
    return rows


def heaviest_draw(bench: Bench, scene: str) -> str:
    return str(play(bench, scene, "GL", "slow", 30, True).report()["rows"][0]["id"])


def gains(bench: Bench) -> Iterator[Sample]:
    """Four seconds of a scene for each change, against what its fixed twin gains"""
    for scene, change in CHANGES.items():
        slow_ns, fixed_ns = frame_times_ns(bench, scene, "GL")
        draws = ["--draw", heaviest_draw(bench, scene)] if change == "skip-draw" else []
        row, = tried(bench, ["--change", change, *draws],
                     [str(CAUSES), scene, "slow", str(round(RUN_S * NS_PER_S / slow_ns))])
        yield Sample(f"{change}, {scene}: gain - twin's",
                     row["gain"] - (1 - fixed_ns / slow_ns) if "gain" in row else None, within(0.1),
                     f"{slow_ns / NS_PER_MS:.1f} to {fixed_ns / NS_PER_MS:.1f} ms")


def false_gains(bench: Bench) -> Iterator[Sample]:
    """Twenty runs of changes that cannot matter, in a scene whose cost doubles as it runs"""
    helped = {"no-anisotropy": 0, "no-blend": 0}
    for _ in range(NULL_RUNS):
        rows = tried(bench, ["--change", ",".join(helped)],
                     [str(CAUSES), "drifting_with_speck", "slow", str(NULL_FRAMES)])
        for row in rows:
            helped[row["change"]] += row["verdict"] == "helped"
    yield Sample("no-anisotropy with none: runs that helped", helped["no-anisotropy"], at_most(1))
    yield Sample("no-blend on no pixels: runs that helped", helped["no-blend"], at_most(1))


def race_frame_ns(bench: Bench, command: Sequence[str], **folders: str) -> float:
    """The mean over the race, in which frames draw far more than the loading screen's."""
    frames = list(bench.run(command, True, GPUFRAME_DETAIL="off", **folders).logged("frame"))
    racing = statistics.median(frame["draws"] for frame in frames[-10:]) / 2
    return float(statistics.median(each["wall_ns"] for each in frames if each["draws"] > racing))


def game_gain(bench: Bench) -> Iterator[Sample]:
    """SuperTuxKart with no change named, against its own setting for anisotropy"""
    bench.require_llvmpipe()
    game = [require("supertuxkart"), *SUPERTUXKART_OPTIONS]
    folders = {f"XDG_{kind}_HOME": str(bench.folder) for kind in ("CONFIG", "DATA")}
    slow_ns, fixed_ns = (race_frame_ns(bench, [*game, f"--anisotropic={amount}"], **folders)
                         for amount in (4, 0))
    rows = tried(bench, [], [*game, "--anisotropic=4"], **folders)
    named = bool(rows) and (rows[0]["change"], rows[0]["verdict"]) == ("no-anisotropy", "helped")
    yield Sample("no-anisotropy comes first, and helped", named, at_least(1))
    yield Sample("gain - the setting's",
                 rows[0]["gain"] - (1 - fixed_ns / slow_ns) if named else None,
                 within(0.1), f"{slow_ns / NS_PER_MS:.0f} to {fixed_ns / NS_PER_MS:.0f} ms")
