"""The comparison that every host test makes."""

from dataclasses import dataclass
from subprocess import CompletedProcess

import pytest

from conftest import LIBRARY, Run
from measuring.faking import NATIVE

FAILED_SCENARIO = 70


@dataclass
class Runs:
    """One program without the library, with its defaults, and with all detail and pictures."""

    bare: CompletedProcess
    default: Run
    detailed: Run

    @property
    def recorded(self):
        return [self.default, self.detailed]


@pytest.fixture
def unnoticed(bare, record, request):
    """unnoticed(program, *arguments, ...) requires the same output and status in all three runs.

    `preload` lists the libraries in order, and the bare run leaves gpuframe out of it.
    `fake_times` puts the fake GPU under the detailed run, so that noise cannot void a trial.
    """

    def run(program, *arguments, preload=(LIBRARY,), fake_times=False, **environment):
        if "glx" in environment.get("TEST_CONTEXT", ""):
            environment["DISPLAY"] = request.getfixturevalue("display")
        others = [library for library in preload if library != LIBRARY]
        expected = bare(program, *arguments, preload=others, **environment)
        assert expected.stdout and expected.returncode != FAILED_SCENARIO, expected.stderr
        runs = []
        detailed = {"GPUFRAME_DETAIL": "all", "GPUFRAME_PICTURES": "1"}
        for settings in [{}, {**detailed, **(NATIVE if fake_times else {})}]:
            options = {"preload": preload, "status": expected.returncode, **settings, **environment}
            runs.append(record(program, *arguments, **options))
            assert runs[-1].stdout == expected.stdout, settings
        return Runs(expected, *runs)

    return run
