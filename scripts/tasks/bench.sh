# shellcheck shell=bash

need_for_tests bench
build build -Dtests=true
python3 tests/bench/bench.py "$@"
