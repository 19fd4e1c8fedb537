"""usage: verbs.py COMMAND

Prints the part of gpuframe(1) that the command's --help knows, as Markdown.
"""

import re
import subprocess
import sys

VERB = re.compile(r"^  (\w[\w-]*) +\S", re.M)
OPTION = re.compile(r"^ +((?:-\w, )?--[\w-]+)(?: (\S+))? +(.+)", re.M)


def ask_help(*command: str) -> list[str]:
    """Returns the usage line, the summary, and the rest."""
    text = subprocess.check_output([*command, "--help"], text=True)
    return text.removeprefix("Usage: ").split("\n", 2)


def print_verb(command: str, verb: str) -> None:
    usage, summary, options = ask_help(command, verb)
    print(f"## gpuframe {verb}\n\n`{usage.strip()}`\n\n{summary}\n")
    print("| Option | Meaning |\n|---|---|")
    for names, value, meaning in OPTION.findall(options):
        if names != "-h, --help":
            print(f"| `{names}` {value} | {meaning} |")
    print()


def main(command: str) -> None:
    usage, summary, verbs = ask_help(command)
    print(f"## Synopsis\n\n`{usage}`\n\n## Description\n\n{summary}")
    print("Every verb takes `-h` or `--help`, and `gpuframe --version` prints the version.\n")
    for verb in VERB.findall(verbs):
        print_verb(command, verb)


if __name__ == "__main__":
    main(sys.argv[1])
