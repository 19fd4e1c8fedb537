"""usage: man_page.py NAME.SECTION SUMMARY VERSION MARKDOWN...

Prints a man page made from the plain Markdown that docs/ is written in: headings, paragraphs,
bullets, tables and fenced code. A table becomes a list, which fits a terminal at any width.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

BLOCK = re.compile(r"^```.*?^```$|^\S.*?(?=\n\n|\Z)", re.M | re.S)


def escaped(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    text = re.sub(r"[^\0-\x7f]", lambda match: rf"\[u{ord(match[0]):04X}]", text)
    return re.sub(r"^\.", r"\\&.", text, flags=re.M)


def prose(text: str) -> str:
    text = re.sub(r"\[([^\]]+)\]\([^)]+\)", r"\1", " ".join(text.split()))
    return re.sub(r"(`|\*\*)(.+?)\1", r"\\fB\\%\2\\fR", escaped(text))


def table(block: str) -> Iterator[str]:
    """A row's first cell is its term, its last the meaning, and those between go by name."""
    rows = [re.split(r"(?<= )\|(?= )", row[1:-1]) for row in block.splitlines()]
    term = ""
    for first, *between, meaning in rows[2:]:
        term = first.strip() or term
        notes = [f" ({name.strip().lower()}: {cell.strip()})"
                 for name, cell in zip(rows[0][1:], between)]
        yield from [".TP", r"\&" + prose(term + "".join(notes)), prose(meaning)]


def convert(block: str) -> Iterator[str]:
    if block.startswith("#"):
        title = block.lstrip("# ").replace("`", "")
        yield ".SH " + escaped(title.upper())
    elif block.startswith("```"):
        code = "\n".join(block.splitlines()[1:-1])
        yield from [".IP", ".EX", escaped(code), ".EE"]
    elif block.startswith("|"):
        yield from table(block)
    elif block.startswith("- "):
        for item in re.split(r"^- ", block, flags=re.M)[1:]:
            yield from [r".IP \(bu 2", prose(item)]
    else:
        yield from [".PP", prose(block)]


def main(page: str, summary: str, version: str, *sources: str) -> None:
    name, section = page.split(".")
    print(f'.TH {name.upper()} {section} "" "gpuframe {version}"\n.nh\n.ad l')
    print(f".SH NAME\n{name} \\- {summary}")
    for source in sources:
        for block in BLOCK.findall(Path(source).read_text(encoding="utf-8").rstrip()):
            print(*convert(block), sep="\n")
    print(".SH SEE ALSO")
    others = [other for other in ("gpuframe(1)", "gpuframe-log(5)", "libgpuframe(7)")
              if other != f"{name}({section})"]
    print(prose(f"`{'`, `'.join(others)}`, and the manual in share/doc/gpuframe."))


if __name__ == "__main__":
    main(*sys.argv[1:])
