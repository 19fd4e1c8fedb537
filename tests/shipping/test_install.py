"""What `meson install` gives, used away from the build tree and from its own prefix."""

import json
import re
import subprocess

import pytest
from conftest import BUILD, LIBRARY, SOURCE, program_path, read_log
from usage import long_options, options_by_verb

DRAWING = [program_path("measuring/player"), 3, "program=void main() { color = uv.xyxy; }",
           "draw", "swap"]
COMPLETE = """
source "$1" && shift
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_gpuframe "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
printf '%s\\n' "${COMPREPLY[@]}"
"""


@pytest.fixture(scope="module", name="installed")
def installed_fixture(tmp_path_factory):
    """installed(name) finds a file in an installation that has a space in its path."""
    root = tmp_path_factory.mktemp("installed here")
    subprocess.run(["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir", root],
                   check=True)

    def find(name):
        [path] = root.rglob(name)
        return path

    return find


def test_the_command_finds_the_library_beside_it(installed, bare):
    done = bare(installed("bin/gpuframe"), "run", "--format", "json", "--", *DRAWING)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["contexts"][0]["frames"] == 3

    done = bare(installed("bin/gpuframe"), "run", "--", "cat", "/proc/self/maps")
    assert str(installed("libgpuframe.so")) in done.stdout and str(LIBRARY) not in done.stdout


def test_the_library_is_preloaded_by_its_bare_name(installed, bare, tmp_path):
    folder = str(installed("libgpuframe.so").parent)
    bare(*DRAWING, preload=["libgpuframe.so"], LD_LIBRARY_PATH=folder)
    [log] = tmp_path.glob("gpuframe-player-*.jsonl")
    assert read_log(log)[-1]["frames"] == 3


def test_the_schema_and_the_manual_are_installed(installed):
    schema = installed("share/gpuframe/log.schema.json")
    assert schema.read_text() == (SOURCE / "docs/log.schema.json").read_text()
    for page in SOURCE.glob("docs/**/*.md"):
        assert installed(f"share/doc/gpuframe/{page.relative_to(SOURCE / 'docs')}").is_file()


def rendered(page):
    done = subprocess.run(["groff", "-man", "-ww", "-Tutf8", "-P-cbou", page],
                          capture_output=True, encoding="utf-8", check=True)
    assert done.stderr == ""
    assert not re.search(r"`|\]\(|\|---", done.stdout), "Markdown shows through"
    return done.stdout


def test_the_man_page_of_the_command_has_every_option(installed):
    sections = re.split(r"^(?=[A-Z])", rendered(installed("man1/gpuframe.1")), flags=re.M)
    for verb in options_by_verb():
        [section] = [text for text in sections if text.startswith(f"GPUFRAME {verb.upper()}\n")]
        terms = re.findall(r"^ {7}(?:-\w, )?(--[\w-]+)", section, re.M)
        assert {"--help", *terms} == long_options(verb)


@pytest.mark.parametrize("page, source", [("man7/libgpuframe.7", "settings.md"),
                                          ("man5/gpuframe-log.5", "log.md")])
def test_a_man_page_loses_no_word_of_its_source(installed, page, source):
    text = re.sub(r"\]\(.*?\)|^```.*|^\|.*\n\|---.*|^#.*", "",
                  (SOURCE / "docs" / source).read_text(encoding="utf-8"), flags=re.M)
    assert set(re.findall(r"\w+", text)) <= set(re.findall(r"\w+", rendered(installed(page))))


@pytest.fixture(name="complete")
def complete_fixture(installed):
    """complete(*words) gives what Tab offers for the last word."""

    def complete(*words):
        script = ["bash", "-c", COMPLETE, "bash", installed("completions/gpuframe")]
        offers = subprocess.check_output([*script, installed("bin/gpuframe"), *words], text=True)
        return set(offers.split())

    return complete


def test_completion_knows_every_verb_and_option(complete):
    assert complete("") == {*options_by_verb(), "--help", "--version"}
    for verb in options_by_verb():
        assert complete(verb, "--") == long_options(verb)


@pytest.mark.parametrize("words, offers", [
    (["rep"], "report"),
    (["report", "--by", ""], "draw program pass label site"),
    (["report", "--by", "=", "p"], "program pass"),
    (["report", "--by", "="], "draw program pass label site"),
    (["report", "--format", ""], "text json csv html"),
    (["report", "--per", ""], "gpu core unit"),
    (["report", "--sort", ""], "time stall"),
    (["report", "--top", ""], ""),
    (["run", "--detail", "a"], "auto all"),
    (["run", "--shaders", "--frame-e"], "--frame-end"),
    (["run", "--", "readel"], "readelf"),
    (["run", "--", "glmark2", "--"], ""),
])
def test_completion_of_values(complete, words, offers):
    assert complete(*words) == set(offers.split())
