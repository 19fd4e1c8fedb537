# shellcheck shell=bash

MESA_VERSION=26.2
mesa=$PWD/build-mesa-$MESA_VERSION

install_mesa() {
    command -v micromamba >/dev/null ||
        fail "Mesa $MESA_VERSION comes from conda-forge: put micromamba on PATH"
    say "installing Mesa $MESA_VERSION into ${mesa#"$PWD"/}/"
    rm -rf "$mesa"
    quietly micromamba create --yes --prefix "$mesa" --override-channels --channel conda-forge \
        "mesalib=$MESA_VERSION" mesa-llvmpipe
    touch "$mesa/.complete"
}

need_for_tests
[[ -f $mesa/.complete ]] || install_mesa
build build -Dtests=true

export LD_LIBRARY_PATH=$mesa/lib
export __EGL_VENDOR_LIBRARY_FILENAMES=$mesa/share/glvnd/egl_vendor.d/50_mesa.json
export VK_DRIVER_FILES=$mesa/share/vulkan/icd.d/lvp_icd.$(uname -m).json
[[ $(build/tools/gpuframe doctor) == *"Mesa $MESA_VERSION"* ]] ||
    fail "programs do not get Mesa $MESA_VERSION from $mesa"
run_pytest build "$@"
