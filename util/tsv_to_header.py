#!/usr/bin/env python3
"""Turns a tab-separated table into a C header that defines NAME_ROWS, its initializers.

Lines that start with # are comments. The first other line names a struct member in each column,
and after a colon says how its cells are read:

    (nothing)   a string
    c           a C expression
    formula     a struct gf_formula; see counters/backends/hardware/formula.h
    PREFIX_     an enum constant, less that prefix, in any case

A cell that holds only - leaves its member zero.
"""

import json
import re
import sys
from pathlib import Path

COUNTER = re.compile(r"\{([^}]+)\}")
GPU_PROPERTY = re.compile(r"\bgpu\.(\w+)")


def formula_value(text: str, functions: list[str]) -> str:
    """Returns a formula's initializer, and appends the function that it points to."""
    inputs = list(dict.fromkeys(COUNTER.findall(text)))
    body = COUNTER.sub(lambda match: f"inputs[{inputs.index(match[1])}]", text)
    body = GPU_PROPERTY.sub(r"gf_formula_known(gpu->\1)", body)
    name = f"formula_{len(functions)}"
    functions.append(
        f"static double {name}(const double *inputs, const struct gf_gpu_info *gpu)\n"
        f"{{\n    (void)gpu;\n    return {body};\n}}\n"
    )
    return f"{{{name}, {len(inputs)}, {{{', '.join(map(json.dumps, inputs))}}}}}"


def member_initializer(heading: str, cell: str, functions: list[str]) -> str:
    member, _, reading = heading.partition(":")
    if not reading:
        value = json.dumps(cell)
    elif reading == "c":
        value = cell
    elif reading == "formula":
        value = formula_value(cell, functions)
    else:
        value = reading + cell.upper()
    return f".{member} = {value}"


def header_text(table: Path) -> str:
    lines = table.read_text(encoding="utf-8").splitlines()
    headings, *rows = (line.split("\t") for line in lines if line and not line.startswith("#"))
    functions: list[str] = []
    macro = [f"#define {table.stem.upper()}_ROWS"]
    for row in rows:
        if len(row) != len(headings):
            sys.exit(f"{table}: this row does not have {len(headings)} cells: {row}")
        cells = [pair for pair in zip(headings, row) if pair[1] != "-"]
        members = (member_initializer(heading, cell, functions) for heading, cell in cells)
        macro.append(f"    {{{', '.join(members)}}},")
    return "\n".join([f"/* Generated from {table.name}. */", *functions, " \\\n".join(macro), ""])


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(header_text(Path(sys.argv[1])), encoding="utf-8")
