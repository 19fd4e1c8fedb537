"""Where the library's hot code lies. Nothing but a benchmark would miss it otherwise."""

import re
import subprocess

import pytest

from conftest import BUILD, LIBRARY, SANITIZER, SOURCE

PAGE_BYTES = 4096
CACHE_LINE_BYTES = 64
DRAW_ENTRY = r"gl(Multi(Mode)?)?(Draw|Dispatch|Call|Eval|Rect|Bitmap)[A-Za-z0-9]*(_looked_up)?"

pytestmark = pytest.mark.skipif(bool(SANITIZER), reason="a sanitizer adds code of its own")


@pytest.fixture(scope="module")
def addresses():
    rows = subprocess.check_output(["nm", "--numeric-sort", LIBRARY], text=True).splitlines()
    return {row[2]: int(row[0], 16) for row in map(str.split, rows) if row[1] in "tT"}


def test_functions_of_every_frame_still_exist():
    script = (SOURCE / "hooks" / "every_frame.ld").read_text()
    listed = set(re.findall(r"\.text\.(\w+)(?=[\s)])(?! :)", script))
    folders = [BUILD / "hooks", *(SOURCE / name for name in
                                  ("counters", "hooks", "output", "preload", "util"))]
    code = "".join(path.read_text() for folder in folders for path in folder.rglob("*.c"))
    assert "gf_frame_open" in listed
    assert listed - set(re.findall(r"^\w.*?(\w+)\((?!\()", code, re.MULTILINE)) == set()


def test_end_of_code_is_after_the_functions_of_every_frame(addresses):
    """That is how a call site leaves out the library's own frames."""
    assert max(addresses, key=addresses.get) == "_etext"


def test_draw_entries_begin_a_page_and_each_a_cache_line(addresses):
    names = list(addresses)
    first = names.index("glDrawArrays")
    while re.fullmatch(DRAW_ENTRY, names[first - 1]):
        first -= 1
    assert addresses[names[first]] % PAGE_BYTES == 0
    for name in "glDrawArrays", "glDrawElements", "glDrawArrays_looked_up":
        assert addresses[name] % CACHE_LINE_BYTES == 0
