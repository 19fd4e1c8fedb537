# shellcheck shell=bash

# Debian has musl, but builds no other library for it: tests/musl/ makes up for that.
extras=$PWD/build-musl/extras
tuple=$(gcc -print-multiarch)
UNITS=(tests/output/test_{map,queue,settings} tests/measuring/test_{estimate,sampler})
PROGRAMS=(tests/output/{submit,print_schema} tests/host/loader/{host,linked}
    tests/host/loader/plugins/lib{linked,EGL_layer,overlay,plugin}.so)
# These need GLX, dlvsym or mallinfo2, or expect glibc's scopes, locales, wording or export list.
LEFT_OUT='libGL names_are_found dlsym_hook'
LEFT_OUT+=' hooked deep_bound local_plugin exports grow_memory decimal_comma unwritable'

build_extras() {
    local library compile=(musl-gcc -shared -fPIC -w -D_GNU_SOURCE "-Wl,-Bsymbolic")
    mkdir -p "$extras"
    "${compile[@]}" tests/musl/glibc_names.c -o "$extras/libglibc_names.so"
    for library in libEGL.so.1 libOpenGL.so.0; do
        "${compile[@]}" tests/musl/egl.c "-Wl,-soname,$library" -o "$extras/$library"
    done
    ln -sf "/usr/lib/$tuple/"{libdrm.so.2,libcmocka.so.0,libjson-c.so.5} "$extras"
    # They ask for glibc's loader by name.
    for library in "/usr/lib/$tuple/"ld-linux*; do
        ln -sf libglibc_names.so "$extras/${library##*/}"
    done
}

need_for_tests musl
build_extras
say "building in build-musl/"
# musl-gcc leaves out the table that unwinding starts from, which a musl system's gcc does not.
link=("-Wl,--eh-frame-hdr,--allow-shlib-undefined,-rpath,$extras" "-L$extras"
    "-Wl,--push-state,--no-as-needed,-lglibc_names,--pop-state")
flags=(-idirafter /usr/include -idirafter "/usr/include/$tuple" -include
    "$PWD/tests/musl/glibc_names.h")
CC="musl-gcc" CFLAGS="${flags[*]}" LDFLAGS="${link[*]}" \
    configure build-musl -Dtests=true -Dwerror=true -Dbuildtype=plain
quietly ninja -C build-musl hooks/libgpuframe.so "${UNITS[@]}" "${PROGRAMS[@]}"
for unit in "${UNITS[@]}"; do
    quietly "build-musl/$unit"
done
run_pytest build-musl tests/output tests/host/test_loader.py \
    -k "not (${LEFT_OUT// / or })" "$@"
