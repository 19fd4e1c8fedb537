# shellcheck shell=bash

need library command gl x-server conformance
build build
python3 tests/conformance.py "$@"
