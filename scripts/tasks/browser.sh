# shellcheck shell=bash

need_for_tests browser
build build -Dtests=true
run_pytest build tests/tools/test_html*.py tests/tools/test_findings.py \
    tests/shaders/test_in_report.py
