# shellcheck shell=bash

need_for_tests
build build -Dtests=true
if [[ $# -gt 0 ]]; then
    run_pytest build -m slow "$@"
    return
fi
run_pytest build -m slow -k 'not self_test'
# The self-test gives up on a machine that is too busy.
run_pytest build -m slow -k self_test --numprocesses=0
