"""What the command says about itself."""

import functools
import re
import subprocess

from conftest import COMMAND


def help_of(*command):
    return subprocess.check_output([*command, "--help"], text=True)


@functools.cache
def options_by_verb():
    """Each verb's options, long and short, as --help lists them."""
    verbs = re.findall(r"^  (\w[\w-]*) +\S", help_of(COMMAND), re.M)
    assert {"run", "report"} <= set(verbs)
    names = re.compile(r"^ +(?:(-\w), )?(--[\w-]+)", re.M)
    return {verb: set(sum(names.findall(help_of(COMMAND, verb)), ())) - {""} for verb in verbs}


def long_options(verb):
    return {name for name in options_by_verb()[verb] if name.startswith("--")}
