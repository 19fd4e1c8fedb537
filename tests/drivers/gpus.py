"""The GPUs that Mesa's drivers are run for, over drm-shim and kernel.c."""

import os
from dataclasses import dataclass, field

import pytest
from conftest import BUILD, LIBRARY

KERNEL = BUILD / "tests" / "drivers" / "libkernel.so"
SCENE = "drivers/scene"


@dataclass(frozen=True)
class Gpu:
    name: str
    driver: str
    renderer: str  # how it begins
    kernel: str
    settings: dict = field(default_factory=dict)
    quick: bool = False  # ./dev drivers --quick runs one GPU of each driver

    def options(self, library=True, **environment):
        """What the `bare` and `record` fixtures need to run a program on it."""
        shim = {"radeonsi": "amdgpu"}.get(self.driver, self.driver)
        preload = [*([LIBRARY] if library else []), KERNEL, f"lib{shim}_noop_drm_shim.so"]
        return {"preload": preload, "TEST_KERNEL": self.kernel,
                "MESA_SHADER_CACHE_DISABLE": "true", **self.settings, **environment}


def mali(name, product, kernel="panfrost", quick=False):
    return Gpu(name, "panfrost", f"Mali-{name}", kernel, {"PAN_GPU_ID": product}, quick)


def adreno(number, renderer, quick=False):
    settings = {"FD_GPU_ID": number, "FD_MESA_DEBUG": "perfcntrs"}
    return Gpu(f"A{number}", "freedreno", renderer, "msm", settings, quick)


def nvidia(name, chipset, quick=False):
    return Gpu(name, "nouveau", f"NV{chipset}", "nouveau", {"NOUVEAU_CHIPSET": chipset}, quick)


def radeon(name, quick=False):
    return Gpu(name, "radeonsi", "AMD Radeon", "amdgpu", {"AMDGPU_GPU_ID": name}, quick)


GPUS = {gpu.name: gpu for gpu in [
    mali("T860", "860"),
    mali("G52", "7212", quick=True),
    mali("G57", "9093"),
    mali("G610", "a867", "panthor"),
    adreno("530", "FD530"),
    adreno("630", "FD630", quick=True),
    adreno("740", "FD740"),
    Gpu("V3D-4.2", "v3d", "V3D 4.2", "v3d", quick=True),
    Gpu("V3D-7.1", "v3d", "V3D 7.1", "v3d", {"TEST_V3D_71": "1"}),
    Gpu("VC4", "vc4", "VC4 V3D 2.1", "vc4", quick=True),
    nvidia("GF100", "C0"),
    nvidia("GK110", "F0", quick=True),
    nvidia("GM107", "117"),
    radeon("polaris10"),
    radeon("navi10", quick=True),
]}
ONE_OF_EACH = [name for name, gpu in GPUS.items() if gpu.quick]


def on(*names, quick=()):
    """Runs a test for each named `gpu`, or for all. Those in `quick` are in the quick slice."""
    def decorate(test):
        gpus = [pytest.param(GPUS[name], id=name, marks=[pytest.mark.quick] * (name in quick))
                for name in names or GPUS]
        needs = pytest.mark.skipif("GPUFRAME_TEST_DRIVERS" not in os.environ,
                                   reason="only for ./dev drivers")
        return needs(pytest.mark.parametrize("gpu", gpus)(test))

    return decorate
