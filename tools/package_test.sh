#!/usr/bin/env bash
# Usage: tools/package_test.sh PYTHON ARG...
# Clones the last commit, builds it with Clang and no warning, and runs its C tests. Then runs
# tests/install on what `make install` and `make package` gave, with the source and the build gone.
set -euo pipefail

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
git clone --quiet "file://$PWD" "$folder/source"
(
    cd "$folder/source"
    unset MAKEFLAGS WICK_BUILD
    CC=clang make install package BUILD=build PREFIX="$folder/installed" \
        CMAKE_FLAGS='-DWICK_WERROR=ON -DWICK_TESTS=ON -DWICK_MPI=ON' >"$folder/log" ||
        { cat "$folder/log" >&2 && exit 1; }
    ctest --test-dir build --output-on-failure --no-tests=error
)
mv "$folder/source/build/packages" "$folder"
rm -rf "$folder/source"
WICK_CLONE=$folder tools/pytest.sh "$1" tests/install/{test_install,check_wheel}.py "${@:2}"
