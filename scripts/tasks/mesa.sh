# shellcheck shell=bash

MESA_VERSION=26.2
mesa=$PWD/build-mesa-$MESA_VERSION

need_for_tests
need_from_conda "$mesa" "mesalib=$MESA_VERSION" mesa-llvmpipe
build build -Dtests=true

export LD_LIBRARY_PATH=$mesa/lib
export __EGL_VENDOR_LIBRARY_FILENAMES=$mesa/share/glvnd/egl_vendor.d/50_mesa.json
export VK_DRIVER_FILES=$mesa/share/vulkan/icd.d/lvp_icd.$(uname -m).json
[[ $(build/tools/gpuframe doctor) == *"Mesa $MESA_VERSION"* ]] ||
    fail "programs do not get Mesa $MESA_VERSION from $mesa"
run_pytest build "$@"
