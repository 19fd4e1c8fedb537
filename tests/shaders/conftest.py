"""Ways to run the scenes with GPUFRAME_SHADERS=1, and `gpuframe shaders` on what they leave."""

import json

import pytest

from conftest import BUILD, LIBRARY
from tools.synthetic import Log

FAKE_COMPILER = BUILD / "tests" / "shaders" / "libfake_compiler.so"


@pytest.fixture
def scene(record):
    """scene(name, *arguments, driver=..., **environment); the driver may also be "fake"."""

    def run(*arguments, driver="llvmpipe", **environment):
        preload = [LIBRARY, FAKE_COMPILER] if driver == "fake" else [LIBRARY]
        environment = {"GALLIUM_DRIVER": driver.replace("fake", "llvmpipe"),
                       "GPUFRAME_SHADERS": "1", "MESA_SHADER_CACHE_DISABLE": "", **environment}
        return record("shaders/scenes", *arguments, preload=preload, **environment)

    return run


@pytest.fixture
def shaders(gpuframe, tmp_path):
    """shaders(*logs and options) gives the JSON; shaders.text() the text. A Log is written out."""

    def run(*arguments, **keys):
        return gpuframe("shaders", *(
            it.write(tmp_path / f"side{place}.jsonl") if isinstance(it, Log) else it
            for place, it in enumerate(arguments)), **keys)

    def parsed(*arguments):
        return json.loads(run(*arguments, "--format", "json").stdout)

    parsed.text = lambda *arguments: run(*arguments).stdout
    parsed.error = lambda *arguments: " ".join(run(*arguments, status=2).stderr.split())
    return parsed
