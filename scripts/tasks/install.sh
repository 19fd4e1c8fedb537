# shellcheck shell=bash

# Without dpkg-dev meson picks lib64, which Debian's loader does not search.
need toolchain library install
[[ " $* " == *' -Dtools=false '* ]] || need command
# A folder of its own, so that the last call's options do not linger.
rm -rf build-install
build build-install "$@"

folder=$(meson introspect --buildoptions build-install |
    python3 -c 'import json, sys; print(*(o["value"] for o in json.load(sys.stdin) if o["name"] == "prefix"))')
folder=${DESTDIR:-}$folder
until [[ -e $folder ]]; do folder=$(dirname "$folder"); done
if [[ -w $folder ]]; then
    meson install -C build-install --no-rebuild
else
    as_root env DESTDIR="${DESTDIR:-}" meson install -C build-install --no-rebuild
fi
