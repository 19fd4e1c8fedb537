# shellcheck shell=bash

need_for_tests
build build -Dtests=true
meson test -C build --no-rebuild --print-errorlogs
run_pytest build -m 'not slow' "$@"
