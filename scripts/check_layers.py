"""Fails if an #include goes up a layer, or if files include each other in a circle.

Usage: check_layers.py FILE...    (C sources and headers, named from the root)
"""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

BASE = "util preload output"
# What the command knows of stages and hardware counters, without running a backend.
TABLES = "counters/gl/stages.h counters/backends/hardware/stall.h counters/backends/mali/mali.h"
# Each folder, and what it may include beside itself. A file belongs to its longest match.
LAYERS = {
    "util": "",
    "preload": "util",
    "output": "util preload",
    "counters/gl": BASE,
    "counters/backends": f"{BASE} counters/gl",
    "counters/experiment": f"{BASE} counters/gl",
    "counters/what_if": f"{BASE} counters/gl counters/experiment",
    "counters/pictures": f"{BASE} counters/gl counters/experiment",
    "counters/sampling": BASE,
    "counters/capture": f"{BASE} counters",
    "hooks": f"{BASE} counters/gl counters/backends counters/what_if counters/capture",
    "tools/util": "util",
    "tools/log": f"{BASE} tools/util",
    "tools/analysis": f"{BASE} {TABLES} tools/util tools/log",
    "tools/render": f"{BASE} {TABLES} tools/util tools/log tools/analysis",
    "tools/verbs": f"{BASE} counters/gl counters/backends tools",
}


def is_in(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + "/")


def includes_of(path: str) -> list[str]:
    """Generated headers have no folder, and no layer."""
    return re.findall(r'^#include "(.+/.+)"', Path(path).read_text(), re.MULTILINE)


def upward_includes(path: str) -> list[str]:
    layer = max((folder for folder in LAYERS if is_in(path, folder)), key=len, default=None)
    if not layer:
        return [f"{path}: its folder is in no layer"]
    allowed = [layer, *LAYERS[layer].split()]
    return [
        f"{path}: {layer}/ may not include {header}"
        for header in includes_of(path)
        if not any(is_in(header, folder) for folder in allowed)
    ]


def circles(paths: list[str]) -> list[str]:
    """A source and its header count as one file."""
    graph: TopologicalSorter[Path] = TopologicalSorter()
    for path in paths:
        module = Path(path).with_suffix("")
        included = {Path(header).with_suffix("") for header in includes_of(path)}
        graph.add(module, *included - {module})
    try:
        graph.prepare()
    except CycleError as error:
        return ["a circle of includes: " + " -> ".join(map(str, reversed(error.args[1])))]
    return []


def main() -> None:
    paths = sys.argv[1:]
    problems = [problem for path in paths for problem in upward_includes(path)] + circles(paths)
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
