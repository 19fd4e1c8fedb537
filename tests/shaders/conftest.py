"""Ways to run the scenes with GPUFRAME_SHADERS=1."""

import pytest

from conftest import BUILD, LIBRARY

FAKE_COMPILER = BUILD / "tests" / "shaders" / "libfake_compiler.so"


@pytest.fixture
def scene(record):
    """scene(name, *arguments, driver=..., **environment); the driver may also be "fake"."""

    def run(*arguments, driver="llvmpipe", **environment):
        preload = [LIBRARY, FAKE_COMPILER] if driver == "fake" else [LIBRARY]
        environment = {"GPUFRAME_SHADERS": "1", "GALLIUM_DRIVER": driver.replace("fake", "llvmpipe"),
                       "MESA_SHADER_CACHE_DISABLE": "", **environment}
        return record("shaders/scenes", *arguments, preload=preload, **environment)

    return run
