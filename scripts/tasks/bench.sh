# shellcheck shell=bash

need_for_tests bench
build build -Dtests=true
PYTHONPATH=tests python3 tests/bench/bench.py "$@"
