# shellcheck shell=bash

need_for_tests clang

# Without optimisation there are no tail calls, so a hook that relies on one fails here.
build build-debug -Dtests=true -Dwerror=true -Dbuildtype=debug
run_pytest build-debug tests/host/test_loader.py

CC=clang build build-clang -Dtests=true -Dwerror=true
meson test -C build-clang --no-rebuild --print-errorlogs
run_pytest build-clang tests/host/test_loader.py

build build-library -Dtools=false -Dwerror=true -Dbuildtype=minsize
