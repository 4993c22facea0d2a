#!/usr/bin/env bash
# Usage: tools/pytest.sh PYTHON ARG...
# Runs pytest on the build in WICK_BUILD. A library built with AddressSanitizer loads only if that
# runtime came first, so it is preloaded; tests/conftest.py keeps it from the programs that tests
# start. Python does not free its own memory, so leaks are left to those programs to find.
set -euo pipefail

runtime=$(ldd "${WICK_BUILD:-build}/lib/libwick.so" | awk '/asan/ { print $3 }')
if [[ -n $runtime ]]; then
    export LD_PRELOAD=$runtime ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1
    set -- "$@" --capture=sys # so that a sanitizer's last words are seen
fi
exec "$1" -m pytest --numprocesses "${JOBS:-auto}" --dist worksteal "${@:2}"
