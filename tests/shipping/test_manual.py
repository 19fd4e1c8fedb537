"""The manual has every setting, option and log key that the code has, and no others."""

import json
import re
import shlex

import pytest
from conftest import SOURCE
from usage import help_of, long_options, options_by_verb

PAGES = {
    path: path.read_text(encoding="utf-8")
    for pattern in ("*.md", "docs/**/*.md", "packaging/*.md")
    for path in sorted(SOURCE.glob(pattern))
}
SETTINGS = dict(re.findall(r"^\| `(GPUFRAME_\w+)` (.*)", PAGES[SOURCE / "docs/settings.md"], re.M))
LOG_PAGE = PAGES[SOURCE / "docs/log.md"]
CODE_FOLDERS = ("counters", "hooks", "output", "packaging", "preload", "scripts", "tests", "tools",
                "util")
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
OPTION = re.compile(r"(?<![\w-])--[a-z][\w-]*")

each_page = pytest.mark.parametrize("page", PAGES,
                                    ids=lambda path: str(path.relative_to(SOURCE)))


def read_all(*patterns):
    return "".join(path.read_text() for pattern in patterns for path in SOURCE.glob(pattern))


def code_spans(text):
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", FENCED.sub("", text))]


def command_lines(text):
    blocks = "".join(block for _, block in FENCED.findall(text)).replace("\\\n", " ")
    return blocks.splitlines() + code_spans(text)


def schema_keys():
    keys = set()
    json.loads((SOURCE / "docs/log.schema.json").read_text(),
               object_hook=lambda part: keys.update(part.get("properties", ())) or part)
    return keys


def test_settings_are_those_of_the_parser():
    assert list(SETTINGS) == re.findall(r'\{"(GPUFRAME_\w+)"', read_all("preload/settings.c"))


@pytest.mark.parametrize("name", ["GPUFRAME_DETAIL", "GPUFRAME_FRAME_END", "GPUFRAME_BACKENDS"])
def test_a_setting_has_the_words_that_the_library_accepts(record, name):
    complaint = record("measuring/player", 1, "swap", **{name: "?"}).stderr
    accepted = re.search(r"(?:one|out) of (\w+(?:, \w+)+)", complaint)[1].split(", ")
    assert set(re.findall(r"`([a-z]+)`", SETTINGS[name])) == set(accepted)


def test_every_variable_that_is_named_exists():
    code = read_all("preload/*.c", "tools/**/*.c", "tests/*.py")
    named = set(re.findall(r"GPUFRAME_\w+", "".join(PAGES.values())))
    assert {name for name in named if f'"{name}"' not in code} == set()


def test_every_option_is_on_a_page_about_its_verb():
    missing = []
    for verb in options_by_verb():
        text = "".join(text for path, text in PAGES.items()
                       if path.parent.name == "docs" and f"gpuframe {verb}" in text)
        documented = {"--help", *OPTION.findall(text)}
        missing += [f"{verb} {option}" for option in long_options(verb) - documented]
    assert missing == []


@each_page
def test_commands_use_real_verbs_and_options(page):
    for line in command_lines(PAGES[page]):
        for verb, rest in re.findall(r"(?:^|[\s/])gpuframe ([a-z][a-z-]*)((?: [^|;&#]*)?)", line):
            own = shlex.split(rest.split(" -- ")[0])
            used = {word.split("=")[0] for word in own if re.match(r"--?[a-z]", word)}
            assert verb in options_by_verb() and used <= options_by_verb()[verb], line


def test_every_option_that_is_named_exists():
    scripts = read_all("dev", "tests/conformance.py", "tests/bench/*.py")
    known = {"--version", *OPTION.findall(scripts)}.union(*options_by_verb().values())
    spans = [span for text in PAGES.values() for span in code_spans(text)]
    assert {found[0] for found in map(OPTION.match, spans) if found} - known == set()


def test_the_log_page_has_the_keys_of_the_schema():
    assert schema_keys() - set(code_spans(LOG_PAGE)) == set()
    terms = "".join(re.findall(r"^\|(.*) \| [^|]*\|$", LOG_PAGE, re.M))
    types = re.findall(r"`(\w+)`", "".join(re.findall(r"^## .*", LOG_PAGE, re.M)))
    assert set(code_spans(terms)) - set(types) - schema_keys() == set()


def test_tasks_of_dev_are_listed_and_real():
    tasks = {path.stem for path in SOURCE.glob("scripts/tasks/*.sh")}
    assert set(re.findall(r"^  ([a-z]+) ", help_of(SOURCE / "dev"), re.M)) == tasks
    assert set(re.findall(r"\./dev ([a-z]+)", "".join(PAGES.values()))) == tasks


def anchors(text):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", text), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each link within the project, as its file and its anchor."""
    found = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", FENCED.sub("", PAGES[page]))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in found]


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists(), target
        assert not anchor or anchor in anchors(PAGES[target]), f"{target}#{anchor}"


def test_every_page_can_be_reached_from_the_readme():
    reached = [SOURCE / "README.md"]
    for page in reached:
        reached += {target for target, _ in links(page) if target in PAGES} - set(reached)
    assert set(SOURCE.glob("docs/**/*.md")) - set(reached) == set()


@each_page
def test_paths_that_are_named_exist(page):
    paths = [span for span in code_spans(PAGES[page])
             if re.fullmatch(rf"({'|'.join(CODE_FOLDERS)}|docs)/[a-z0-9_./]*", span)]
    assert [path for path in paths if not (SOURCE / path).exists()] == []


def test_pages_that_the_code_names_exist():
    code = read_all(*(f"{folder}/**/*.{suffix}" for folder in CODE_FOLDERS
                      for suffix in ("[ch]", "py", "sh", "js", "tsv")))
    named = set(re.findall(r"docs/[\w/-]+\.md", code))
    assert named and {name for name in named if SOURCE / name not in PAGES} == set()
