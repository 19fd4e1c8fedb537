#!/bin/bash
# usage: register_library.sh LIBDIR
# A bare LD_PRELOAD=libgpuframe.so is looked up in the loader's cache, which meson leaves stale.
set -euo pipefail
PATH+=:/usr/sbin:/sbin

# Whoever installs the staged files does this.
[[ -z ${DESTDIR:-} ]] || exit 0

while read -r folder; do
    if [[ $folder -ef $1 ]]; then
        ldconfig || echo "Run ldconfig as root, so that LD_PRELOAD=libgpuframe.so is found."
        exit 0
    fi
done < <(ldconfig -NXv 2>/dev/null | sed -n 's|^\(/[^:]*\):.*|\1|p')

echo "The loader does not search $1. For LD_PRELOAD=libgpuframe.so, add it to" \
    "LD_LIBRARY_PATH, or give the library's whole path. gpuframe run needs neither."
