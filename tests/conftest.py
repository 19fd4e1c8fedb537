"""Fixtures that run the built library and command as a user would."""

import functools
import json
import os
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import jsonschema
import pytest
from x_server import x_server

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("GPUFRAME_TEST_BUILD", SOURCE / "build")).resolve()
LIBRARY = BUILD / "hooks" / "libgpuframe.so"
COMMAND = BUILD / "tools" / "gpuframe"
# The qemu that runs a build made for another architecture.
EMULATOR = os.environ.get("GPUFRAME_TEST_EMULATOR")
# The parts of Mesa that this driver lacks. It is told, not detected, so that no test skips unseen.
MESA_LACKS = os.environ.get("GPUFRAME_TEST_MESA_LACKS", "").split()
# What a sanitized build has to preload first, and otherwise empty.
SANITIZER = os.environ.get("GPUFRAME_TEST_SANITIZER_RUNTIME", "")
TIMEOUT_S = 120
# Validation is slow, and a long log repeats itself.
VALIDATED_LINES_PER_TYPE = 50
# No minimum, maximum or constant in the schema is this large.
ABOVE_SCHEMA_BOUNDS = 10


@dataclass
class Run:
    """A finished program and the log that it left."""

    status: int
    stdout: str
    stderr: str
    path: Path
    lines: list

    def of(self, line_type):
        return [line for line in self.lines if line["type"] == line_type]


@functools.cache
def log_validator():
    schema = json.loads((SOURCE / "docs" / "log.schema.json").read_text())
    return jsonschema.Draft202012Validator(schema)


def shape_of(value):
    """The value without what the schema cannot tell apart: the size of a large integer."""
    if isinstance(value, dict):
        return {key: shape_of(each) for key, each in value.items()}
    if isinstance(value, list):
        return [shape_of(each) for each in value]
    return min(value, ABOVE_SCHEMA_BOUNDS) if type(value) is int else value


@functools.cache
def validate_shape(text):
    log_validator().validate(json.loads(text))


def read_log(path):
    """Parses a log and checks it against the schema."""
    lines = [json.loads(text) for text in path.read_text(encoding="utf-8").splitlines()]
    seen = Counter()
    for line in lines:
        seen[line["type"]] += 1
        if seen[line["type"]] <= VALIDATED_LINES_PER_TYPE:
            validate_shape(json.dumps(shape_of(line)))
    return lines


def clean_environment():
    return {k: v for k, v in os.environ.items() if not k.startswith("GPUFRAME_")}


def program_path(program):
    """A name with a slash is a program built under tests/; any other is on PATH."""
    return str(BUILD / "tests" / program) if "/" in str(program) else program


def require_of_mesa(part):
    if part in MESA_LACKS:
        pytest.skip(f"this driver has no {part}")


def execute(command, env, **options):
    require_of_mesa(env.get("GALLIUM_DRIVER"))
    if any(name.startswith("MESA_") and name.endswith("_OVERRIDE") for name in env):
        require_of_mesa("overrides")
    if "gles" in env.get("TEST_CONTEXT", "") or {"glmark2-es2", "--gles"} & set(command):
        require_of_mesa("gles")
    if EMULATOR:
        # Left in the environment, the libraries would be offered to qemu itself.
        command = [EMULATOR, "-E", "LD_PRELOAD=" + env.pop("LD_PRELOAD", ""), *command]
    return subprocess.run(
        command, env=env, capture_output=True, timeout=TIMEOUT_S, check=False, **options
    )


@pytest.fixture
def bare(tmp_path):
    """bare(program, *arguments, preload=[...], **environment) runs without the library."""

    def run(program, *arguments, preload=(), **environment):
        libraries = " ".join([SANITIZER, *map(str, preload)]).strip()
        return execute(
            [program_path(program), *map(str, arguments)],
            env={**clean_environment(), "LD_PRELOAD": libraries, **environment},
            cwd=tmp_path,
            stdin=subprocess.DEVNULL,
            text=True,
            errors="replace",
        )

    return run


@pytest.fixture
def record(bare, tmp_path):
    """Like `bare`, with the library preloaded. The program must exit with `status`."""

    def run(program, *arguments, preload=(LIBRARY,), status=0, **environment):
        path = tmp_path / f"run{len(list(tmp_path.glob('run*.jsonl')))}.jsonl"
        environment.setdefault("GPUFRAME_OUTPUT", str(path))
        done = bare(program, *arguments, preload=preload, **environment)
        assert done.returncode == status, done.stderr
        lines = read_log(path) if path.exists() else []
        return Run(done.returncode, done.stdout, done.stderr, path, lines)

    return run


@pytest.fixture
def gpuframe(tmp_path):
    """gpuframe(*arguments, status=0, stdin=b"", **environment) runs the command."""

    def run(*arguments, status=0, stdin=b"", **environment):
        done = execute(
            [COMMAND, *map(str, arguments)],
            env={**clean_environment(), **environment},
            cwd=tmp_path,
            input=stdin,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode(errors="replace")
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def display():
    """The DISPLAY of an X server that the tests own."""
    require_of_mesa("glx")
    with x_server() as name:
        yield name
