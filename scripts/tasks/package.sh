# shellcheck shell=bash

out=$PWD/build-package

# The packages that the library and the command load. dpkg-shlibdeps wants a source package.
dependencies_of() {
    install -D /dev/null "$1/debian/control"
    env -C "$1" dpkg-shlibdeps --warnings=0 -O "$2/usr/bin/gpuframe" "$2"/usr/lib/*/libgpuframe.so |
        sed 's/^shlibs:Depends=//'
}

# make_deb SOURCE-FOLDER
make_deb() {
    local root=$out/work/root depends
    build "$1/build" "$1" --prefix=/usr
    quietly meson install -C "$1/build" --strip --destdir "$root"
    gzip -9n "$root"/usr/share/man/man?/*
    # The library has json-c linked in.
    cat "$1/LICENSE" /usr/share/doc/libjson-c-dev/copyright >"$root/usr/share/doc/gpuframe/copyright"
    depends=$(dependencies_of "$1" "$root")
    mkdir "$root/DEBIAN"
    sed -e "s/@VERSION@/$version/" -e "s/@ARCHITECTURE@/$(dpkg --print-architecture)/" \
        -e "s/@SIZE@/$(du -sk "$root/usr" | cut -f1)/" -e "s/@DEPENDS@/$depends/" \
        packaging/control.in >"$root/DEBIAN/control"
    echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"
    quietly dpkg-deb --root-owner-group --build "$root" "$out"
}

[[ -e .git ]] || fail "package archives the last commit, and this is not a git checkout"
need toolchain library command package
[[ -z $(git status --porcelain) ]] || say "what is not committed is left out"

umask 022
version=$(git show HEAD:meson.build | sed -n "s/^  version: '\(.*\)',/\1/p")
SOURCE_DATE_EPOCH=$(git log -1 --format=%ct)
export SOURCE_DATE_EPOCH
rm -rf "$out"
mkdir -p "$out/work"
git archive --prefix="gpuframe-$version/" -o "$out/gpuframe-$version.tar.gz" HEAD
# Built from the tarball, the .deb shows that the tarball is whole.
tar -C "$out/work" -xf "$out/gpuframe-$version.tar.gz"
make_deb "$out/work/gpuframe-$version"
rm -rf "$out/work"
ls build-package/*
