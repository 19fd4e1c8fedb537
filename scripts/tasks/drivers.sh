# shellcheck shell=bash

source scripts/sysroot.sh

# Debian builds the drivers of Arm boards only for Arm, and those of PCs there too.
sysroot=$PWD/build-sysroots/drivers
SYSROOT_APT_OPTIONS=(-o "Dir::Etc::SourceList=$PWD/scripts/drivers.list" -o Dir::Etc::SourceParts=-
    -o APT::Default-Release=bookworm-backports)

targets=(hooks/libgpuframe.so tests/drivers/{scene,libkernel.so})
if [[ ${1:-} == --quick ]]; then
    set -- -m quick "${@:2}"
else
    targets+=(tools/gpuframe tests/host/{targets,textures,shaders,queries})
fi

need_for_tests cross-aarch64 drivers
build build
mapfile -t packages < <(packages_of library command test-programs drm-shim)
make_sysroot "$sysroot" arm64 "${packages[@]}"
describe_sysroot "$sysroot" aarch64-linux-gnu >"$sysroot/meson.ini"
say "building in build-drivers/"
configure build-drivers --cross-file packaging/cross/aarch64.ini --cross-file "$sysroot/meson.ini" \
    -Dtests=true -Dwerror=true -Dbuildtype=plain
quietly ninja -C build-drivers "${targets[@]}"
say "testing under qemu-aarch64"
# test_self_test.py is for ./dev test: under qemu the self-test cannot start its child, and this
# Mesa's GALLIUM_NOOP crashes programs even without the library.
GPUFRAME_TEST_DRIVERS=1 GPUFRAME_TEST_EMULATOR=qemu-aarch64 QEMU_LD_PREFIX=$sysroot \
    run_pytest build-drivers tests/drivers --ignore tests/drivers/test_self_test.py "$@"
