# shellcheck shell=bash

source scripts/sysroot.sh

# Debian's name for each architecture, its multiarch tuple, and its emulator.
declare -A TARGETS=(
    [aarch64]='arm64 aarch64-linux-gnu qemu-aarch64'
    [armhf]='armhf arm-linux-gnueabihf qemu-arm'
    [i386]='i386 i386-linux-gnu qemu-i386'
)
TESTS=(tests/shipping/test_cross.py tests/host/test_loader.py tests/hardware/test_panfrost.py)
QUICK_TESTS='test_cross or no_gl or (lands_on_its_draw and shader)'

# cross TARGET PYTEST-ARGUMENT...
cross() {
    local architecture tuple qemu packages folder=build-$1 sysroot=$PWD/build-sysroots/$1
    read -r architecture tuple qemu <<<"${TARGETS[$1]}"
    mapfile -t packages < <(packages_of library command gl test-programs)
    need "cross-$1"
    make_sysroot "$sysroot" "$architecture" "${packages[@]}"
    describe_sysroot "$sysroot" "$tuple" >"$sysroot/meson.ini"
    build "$folder" --cross-file "packaging/cross/$1.ini" --cross-file "$sysroot/meson.ini" \
        -Dtests=true -Dwerror=true
    say "testing under $qemu"
    GPUFRAME_TEST_EMULATOR=$qemu QEMU_LD_PREFIX=$sysroot run_pytest "$folder" "${TESTS[@]}" "${@:2}"
}

targets=()
selection=()
for word; do
    if [[ $word == --quick ]]; then
        selection=(-k "$QUICK_TESTS")
    else
        [[ -v TARGETS[$word] ]] || fail "cross takes aarch64, armhf, i386 or --quick, not '$word'"
        targets+=("$word")
    fi
done
[[ ${#targets[@]} -gt 0 ]] || targets=(aarch64 armhf i386)

need_for_tests
build build
for target in "${targets[@]}"; do
    cross "$target" "${selection[@]}"
done
