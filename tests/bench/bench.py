#!/usr/bin/env python3
"""
Measures gpuframe's cost and accuracy, on llvmpipe or on the GPU with the number in TEST_EGL_DEVICE.
Exits with 1 if a target is missed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path

import accuracy
import always_on
import causes
import cost
import gating
import kinds
import programs
import reach
import reading
import stalls
import steady
import tiny
import what_if
from figures import HEADING, Sample, gather
from running import Bench, Unavailable
from x_server import x_server

Case = Callable[[Bench], Iterator[Sample]]

# A case yields one round's samples. Its docstring is its heading.
GROUPS: dict[str, list[Case]] = {
    "cost": [tiny.tiny_draws, tiny.noise, cost.apitrace, cost.every_draw, cost.instructions,
             cost.overhead, cost.lengthening, cost.memory, cost.log_size, cost.no_gl],
    "always-on": [steady.steady, always_on.five_scenes, always_on.deadlines, always_on.large],
    "programs": [programs.glmark2, programs.supertuxkart],
    "accuracy": [accuracy.shuffled, accuracy.crowd, accuracy.cpu_bound, accuracy.vsync,
                 accuracy.clears_and_blits, accuracy.compiles],
    "stalls": [stalls.gather, stalls.eviction, stalls.short_draws, stalls.traps,
               stalls.texture_kinds, kinds.stall_kinds, kinds.stall_twins, kinds.stall_load,
               reach.stall_coverage, kinds.trial_stutter],
    "findings": [causes.causes],
    "what-if": [what_if.gains, what_if.false_gains, what_if.game_gain],
    "reading": [reading.large_log],
    "gate": [gating.gate_rates],
}


def name_of(case: Case) -> str:
    return case.__name__.replace("_", "-")


def describe_cases() -> str:
    lines = []
    for group, cases in GROUPS.items():
        lines += [f"{group}:", *(f"  {name_of(case):<18}{case.__doc__}" for case in cases)]
    return "\n".join(lines)


def parse_arguments() -> tuple[list[Case], argparse.Namespace]:
    parser = argparse.ArgumentParser(description=__doc__, epilog=describe_cases(),
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="CASE", help="a case or a group (default: all)")
    parser.add_argument("--rounds", type=int, default=3, help="times to run each (default: 3)")
    parser.add_argument("--scale", type=int, default=1,
                        help="make scenes this many times as wide and as high (default: 1)")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the logs in this folder")
    arguments = parser.parse_args()

    known = {name_of(case): [case] for cases in GROUPS.values() for case in cases} | GROUPS
    for name in set(arguments.names) - set(known):
        parser.error(f"no case is named {name}; --help lists them")
    if min(arguments.rounds, arguments.scale) < 1:
        parser.error("--rounds and --scale take a number from 1")
    return [case for name in arguments.names or GROUPS for case in known[name]], arguments


def run_case(case: Case, bench: Bench, rounds: int) -> bool:
    """Prints the case's figures. False if it missed a target or could not finish."""
    print(f"\n{name_of(case)}: {case.__doc__}", flush=True)
    samples: list[Sample] = []
    try:
        for bench.round in range(rounds):
            samples += case(bench)
    except Unavailable as reason:
        print(f"  skipped: {reason}")
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        print(f"  FAILED: {error}\n{(error.stderr or b'').decode(errors='replace')}")
        return False
    figures = gather(samples)
    for figure in figures:
        print(f"  {figure}", flush=True)
    return all(figure.verdict != "MISSED" for figure in figures)


def main() -> int:
    cases, arguments = parse_arguments()
    missed = []
    print(f"  {HEADING}")
    with nullcontext() if "TEST_EGL_DEVICE" in os.environ else x_server() as display:
        for case in cases:
            with tempfile.TemporaryDirectory(prefix="gpuframe-bench-") as scratch:
                folder = (arguments.keep or Path(scratch)).resolve() / name_of(case)
                folder.mkdir(parents=True, exist_ok=True)
                if not run_case(case, Bench(folder, display, arguments.scale), arguments.rounds):
                    missed.append(name_of(case))
    print(f"\nMissed: {' '.join(missed)}" if missed else "\nNo target was missed.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
