# shellcheck shell=bash

# sources PATHSPEC... lists files, committed or not, each ending in a NUL.
sources() {
    git ls-files -z --cached --others --exclude-standard -- "$@"
}

lint_c_format() {
    sources '*.c' '*.h' | xargs -0 clang-format --dry-run --Werror
}

lint_c() {
    # clang-tidy needs the generated headers, and tests/musl is not part of this build.
    build build -Dtests=true -Dwerror=true &&
        sources '*.c' ':!tests/musl' |
        quietly xargs -0 -n 8 -P "$(nproc)" clang-tidy -p build --quiet
}

lint_layers() {
    sources '*.c' '*.h' ':!tests' | xargs -0 python3 scripts/check_layers.py
}

lint_shell() {
    sources dev .ci/run '*.sh' '*.bash' | xargs -0 shellcheck --external-sources
}

lint_python() {
    sources '*.py' | xargs -0 flake8 --max-line-length 100
}

lint_python_types() {
    # The scripts are programs of their own, and some share a name.
    sources '*.py' ':!tests' | xargs -0 -n 1 mypy --strict --no-error-summary &&
        mypy --strict --no-error-summary tests/conformance.py tests/bench
}

lint_javascript() {
    if command -v node >/dev/null; then
        sources '*.js' '*.mjs' | xargs -0 -r -n 1 node --check
    else
        say "skipped: there is no node"
    fi
}

need_for_tests lint
failed=()
for linter in c_format layers shell python python_types javascript c; do
    say "linting: $linter"
    "lint_$linter" || failed+=("$linter")
done
[[ ${#failed[@]} -eq 0 ]] || fail "these linters failed: ${failed[*]}"
