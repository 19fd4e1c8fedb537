# shellcheck shell=bash

need_for_tests
build build -Dtests=true
run_pytest build -m slow "$@"
