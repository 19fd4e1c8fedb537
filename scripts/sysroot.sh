# Unpacks another architecture's Debian packages into a folder, leaving the system's own alone.
# shellcheck shell=bash

# A task may add to this, to choose other sources than the system's.
SYSROOT_APT_OPTIONS=()

# foreign_apt STATE-FOLDER DEBIAN-ARCHITECTURE APT-ARGUMENT...
foreign_apt() {
    apt-get --yes -o Dir::State="$1" -o Dir::State::status=/dev/null -o Dir::Cache="$1" \
        -o APT::Architecture="$2" -o APT::Architectures="$2" -o APT::Sandbox::User="$(id -un)" \
        -o Acquire::Retries=3 "${SYSROOT_APT_OPTIONS[@]}" "${@:3}"
}

# The linker would follow an absolute link out of the sysroot.
make_links_relative() {
    local link
    find "$1" -type l -lname '/*' | while read -r link; do
        ln --symbolic --force --no-dereference --relative "$1$(readlink "$link")" "$link"
    done
}

# make_sysroot FOLDER DEBIAN-ARCHITECTURE PACKAGE... does nothing if FOLDER has those packages.
make_sysroot() {
    local sysroot=$1 architecture=$2 state=$1.apt
    shift 2
    [[ $(cat "$sysroot/.packages" 2>/dev/null) != "$*" ]] || return 0
    say "unpacking $architecture packages into ${sysroot#"$PWD"/}/"
    rm -rf "$sysroot" "$state"
    mkdir -p "$sysroot/etc" "$state/lists/partial" "$state/archives/partial"
    quietly foreign_apt "$state" "$architecture" update ||
        say "apt-get update failed; trying the package lists as they are"
    quietly foreign_apt "$state" "$architecture" \
        satisfy --download-only --no-install-recommends "$@" ||
        fail "apt's sources have no $architecture packages, or could not be reached"
    find "$state/archives" -name '*.deb' -exec dpkg-deb --extract {} "$sysroot" ';'
    rm -rf "$state"
    make_links_relative "$sysroot"
    # qemu falls back on the machine's own files, and its cache may name an i386 libc.
    touch "$sysroot/etc/ld.so.cache"
    echo "$*" >"$sysroot/.packages"
}

# describe_sysroot FOLDER MULTIARCH-TUPLE prints a meson cross file that builds against it.
describe_sysroot() {
    cat <<END
[constants]
root = '$1'
libraries = root / 'usr/lib/$2'

[properties]
needs_exe_wrapper = true
sys_root = root
pkg_config_libdir = [libraries / 'pkgconfig', root / 'usr/share/pkgconfig']

[built-in options]
c_args = ['--sysroot=' + root]
c_link_args = c_args + ['-Wl,-rpath-link=' + libraries + ':' + root / 'lib/$2']
END
}
