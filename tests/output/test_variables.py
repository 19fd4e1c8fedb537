"""The GPUFRAME_* variables as a user meets them. test_settings.c covers their values."""

import re

import pytest
from conftest import SOURCE
from submitting import submit

PARSER = (SOURCE / "preload" / "settings.c").read_text()
BACKENDS = re.findall(r"^ +X\((\w+),", (SOURCE / "preload" / "backend_list.h").read_text(), re.M)
BAD_VALUES = {
    "DETAIL": ("auto, all, pass, off", ["al", "a\nb\x1b[2J"]),
    "BUDGET": ("0 to 100", ["101", "-1", "1,5", "nan", ".", "1.2.3"]),
    "FRAMES": ("100-200", ["9-3", "-3", "1-2-3", "9" * 19]),
    "FRAME_END": ("swap", ["timeout"]),
    "BACKENDS": (", ".join(BACKENDS), ["timer,gpu", "-", ","]),
    "SHADERS": ("0, 1", ["yes"]),
    "MAX_MB": ("above 0", ["0", "1G", "9" * 400]),
    "SLOW_MS": ("milliseconds", ["inf", "0x10"]),
    "CONTROL": ("path", ["x" * 5000]),
}


@pytest.mark.parametrize("name", BAD_VALUES)
def test_a_bad_value_gets_one_line(tmp_path, name):
    hint, values = BAD_VALUES[name]
    for value in values:
        run = submit(tmp_path, "context=1 frames=1", QUIET=1, **{name: value})
        [message] = run.stderr.splitlines()
        assert f"GPUFRAME_{name}=" in message and hint in message and message.isprintable()
        assert len(run.of("frame")) == 1


@pytest.mark.parametrize("value, expected", [
    ("", BACKENDS),
    ("intel", ["intel"]),
    ("fdinfo, timer", ["timer", "fdinfo"]),
    ("-timer,-pipeline", BACKENDS[2:]),
    ("timer,intel,-intel", ["timer"]),
    ("timer,nonsense", BACKENDS),
])
def test_backends_are_chosen_by_name(tmp_path, value, expected):
    run = submit(tmp_path, [f"backend={name}" for name in BACKENDS], BACKENDS=value)
    assert [name for name, on in zip(BACKENDS, run.stdout.split()) if on == "1"] == expected
