# shellcheck shell=bash

need toolchain library command gl x-server conformance
build build
python3 tests/conformance.py "$@"
