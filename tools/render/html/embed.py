#!/usr/bin/env python3
"""Turns the page into a C header that defines `page_head` and `page_tail`.

The style sheets and scripts that the page names are put inside it, and its Content Security Policy
gets their hashes, so that nothing else can run. The report's data goes between the two halves.
"""

import base64
import hashlib
import re
import sys
from pathlib import Path

REFERENCES = {
    "style": re.compile(r'<link rel="stylesheet" href="([^"]+)">'),
    "script": re.compile(r'<script src="([^"]+)"></script>'),
}
DATA_MARK = "<!-- data -->"


def inline(html: str, tag: str, folder: Path) -> str:
    hashes = []

    def element(reference: re.Match[str]) -> str:
        text = (folder / reference[1]).read_text(encoding="utf-8")
        if f"</{tag}" in text.lower() or "<!--" in text:
            sys.exit(f"{reference[1]}: '</{tag}' and '<!--' would end the element that holds it")
        digest = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
        hashes.append(f"'sha256-{digest}'")
        return f"<{tag}>{text}</{tag}>"

    return REFERENCES[tag].sub(element, html).replace(f"@{tag}-hashes@", " ".join(hashes))


def c_string(name: str, text: str) -> str:
    def escaped(byte: int) -> str:
        return chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}"

    lines = ("".join(map(escaped, line)) for line in text.encode().splitlines(keepends=True))
    return f"static const char {name}[] =" + "".join(f'\n    "{line}"' for line in lines) + ";\n"


def header_text(page: Path) -> str:
    html = page.read_text(encoding="utf-8")
    for tag in REFERENCES:
        html = inline(html, tag, page.parent)
    head, tail = html.split(DATA_MARK)
    definitions = c_string("page_head", head) + c_string("page_tail", tail)
    return f"/* Generated from {page.name}. */\n{definitions}"


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(header_text(Path(sys.argv[1])), encoding="utf-8")
