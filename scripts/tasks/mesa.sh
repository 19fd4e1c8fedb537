# shellcheck shell=bash

MESA_VERSION=26.2
mesa=$PWD/build-mesa-$MESA_VERSION

need_for_tests
# All of libglvnd, whose parts must be of one release.
need_from_conda "$mesa" "mesalib=$MESA_VERSION" mesa-llvmpipe libgl libgles libopengl
build build -Dtests=true

export LD_LIBRARY_PATH=$mesa/lib
export __EGL_VENDOR_LIBRARY_FILENAMES=$mesa/share/glvnd/egl_vendor.d/50_mesa.json
# Two releases of Mesa that share a cache resize its index under each other, and die of SIGBUS.
export MESA_SHADER_CACHE_DIR=$mesa/cache
export GPUFRAME_TEST_MESA_LACKS='gles softpipe'
[[ $(build/tools/gpuframe doctor) == *"Mesa $MESA_VERSION"* ]] ||
    fail "programs do not get Mesa $MESA_VERSION from $mesa"
run_pytest build "$@"
