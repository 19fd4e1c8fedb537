"""Logs that release 0.1.0 wrote, and what is printed for them. The logs are never rewritten, and
the outputs only to correct a figure, reword a line, or add a key or a finding.

software.jsonl is glmark2 on llvmpipe, less its shader sources. The other two are from the fake
Mali-G57 of tests/hardware. Paths of the recording machine were replaced.
"""

import shutil
from pathlib import Path

import pytest
from conftest import read_log

FOLDER = Path(__file__).with_name("released")
LOGS = sorted(FOLDER.glob("*.jsonl"))
PRINTED = {
    "software.txt": "report software.jsonl",
    "software.json": "report software.jsonl --format json",
    "software_sites.txt": "report software.jsonl --by site --sort stall",
    "software_passes.csv": "report software.jsonl --by pass --format csv",
    "software_shaders.txt": "shaders software.jsonl",
    "mali.txt": "report mali.jsonl --per core",
    "mali.json": "report mali.jsonl --top 1 --format json",
    "mali_passes.txt": "report mali_passes.jsonl --bandwidth 0.6",
    "mali_diff.txt": "diff mali.jsonl mali_passes.jsonl",
}


@pytest.mark.parametrize("name", PRINTED)
def test_a_released_log_gives_the_same_output(gpuframe, tmp_path, name):
    for log in LOGS:
        shutil.copy(log, tmp_path)
    assert gpuframe(*PRINTED[name].split()).stdout == (FOLDER / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("log", LOGS, ids=lambda path: path.name)
def test_a_released_log_fits_the_schema(log):
    assert read_log(log)[-1]["type"] == "end"
