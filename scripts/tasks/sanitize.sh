# shellcheck shell=bash

# ThreadSanitizer's own thread never ends, so no process under it ends with its last thread.
THREADED='(output or thread or plugins_load) and not last_thread'

# sanitized NAME SANITIZERS RUNTIME PYTEST-ARGUMENT...
sanitized() {
    local folder=build-$1 preloads
    CC=gcc build "$folder" -Dtests=true -Db_sanitize="$2" -Db_lundef=false -Doptimization=1
    meson test -C "$folder" --no-rebuild --print-errorlogs --timeout-multiplier 10
    preloads="$(gcc -print-file-name="$3") $PWD/$folder/tests/support/libkeep_loaded.so"
    GPUFRAME_TEST_SANITIZER_RUNTIME=$preloads run_pytest "$folder" "${@:4}"
}

need_for_tests
export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
export LSAN_OPTIONS=suppressions=$PWD/tests/leaks.supp:print_suppressions=0:malloc_context_size=2
# The leak check can misread a driver's thread-local block, and crash on it.
LSAN_OPTIONS+=:intercept_tls_get_addr=0
export TSAN_OPTIONS=suppressions=$PWD/tests/races.supp:halt_on_error=1
[[ $# -gt 0 ]] || set -- address thread
for sanitizer; do
    case $sanitizer in
    address) sanitized address address,undefined libasan.so ;;
    thread) sanitized thread thread libtsan.so tests/output tests/host -k "$THREADED" ;;
    *) fail "sanitize takes address or thread, not '$sanitizer'" ;;
    esac
done
