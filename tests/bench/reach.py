"""How much of real programs' GPU time is in draws that have a stall figure."""

from collections import Counter
from collections.abc import Callable, Iterator

from figures import Sample, at_least
from kinds import has_ratio
from programs import SUPERTUXKART_OPTIONS
from running import Bench, Run, Unavailable, require

REASONS_LISTED = 4
GLMARK2_SCENES = [
    "build", "texture:texture-filter=mipmap", "shading:shading=phong", "bump:bump-render=high-poly",
    "effect2d", "pulsar", "desktop:effect=blur", "buffer", "ideas", "jellyfish", "terrain",
    "shadow", "refract", "conditionals", "function", "loop",
]
NEVERBALL_REPLAY = "/usr/share/games/neverball/gui/demo1.nbr"
# Its usual anisotropic filtering leaves llvmpipe about one frame a second.
NEVERBALL_SETTINGS = "aniso 0\nwidth 640\nheight 480\n"
NEVERBALL_S = 20


def coverage(name: str, run: Run) -> Iterator[Sample]:
    """A context weighs as much as its frames' GPU time. Clears and blits are left out."""
    report = run.report()
    frames = {(part["context"], part.get("surface")): part["frames"] for part in report["contexts"]}
    covered_ns = 0.0
    missing_ns: Counter[str] = Counter()
    for row in report["rows"]:
        if row["kind"] == "op":
            continue
        time_ns = row.get("gpu_ns", 0) * frames[row["context"], row.get("surface")]
        if has_ratio(row):
            covered_ns += time_ns
        else:
            missing_ns[row.get("memory_stall", {}).get("skipped", "no trial")] += time_ns
    total_ns = covered_ns + missing_ns.total()
    yield Sample(f"{name}: part with a figure", covered_ns / total_ns if total_ns else None,
                 at_least(0.95))
    for reason, time_ns in missing_ns.most_common(REASONS_LISTED):
        yield Sample(f"{name}: {reason}", time_ns / total_ns if total_ns else None)


def glmark2_command(bench: Bench) -> list[str]:
    return [require("glmark2"), *(f"--benchmark={scene}:duration=4" for scene in GLMARK2_SCENES)]


def supertuxkart_command(bench: Bench) -> list[str]:
    return [require("supertuxkart"), *SUPERTUXKART_OPTIONS]


def neverball_command(bench: Bench) -> list[str]:
    """It waits for a key after the replay, and takes SIGTERM as a request to quit."""
    settings = bench.folder / ".neverball" / "neverballrc"
    settings.parent.mkdir(exist_ok=True)
    settings.write_text(NEVERBALL_SETTINGS)
    return ["timeout", "--foreground", "--preserve-status", str(NEVERBALL_S), require("neverball"),
            "--replay", NEVERBALL_REPLAY]


PROGRAMS: dict[str, Callable[[Bench], list[str]]] = {
    "glmark2": glmark2_command,
    "SuperTuxKart": supertuxkart_command,
    "neverball": neverball_command,
}


def stall_coverage(bench: Bench) -> Iterator[Sample]:
    """The part of the draws' GPU time that has a stall figure, and the reasons for the rest"""
    bench.require_llvmpipe()
    homes = dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"], str(bench.folder))
    for name, make_command in PROGRAMS.items():
        try:
            command = make_command(bench)
        except Unavailable as reason:
            yield Sample(f"{name}: skipped", None, note=str(reason))
        else:
            yield from coverage(name, bench.run(command, True, SDL_AUDIODRIVER="dummy", **homes))
