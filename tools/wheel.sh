#!/usr/bin/env bash
# Usage: tools/wheel.sh PYTHON FOLDER
# Writes into FOLDER a wheel of the build in WICK_BUILD that needs only glibc. auditwheel brings in
# and renames the libraries that are linked. It cannot know of those that are loaded by name at
# their first use, so they go into the package first, under those names.
#
# $ORIGIN is for the loader to expand:
# shellcheck disable=SC2016
set -euo pipefail

tools=$(dirname "$0")
build=$(realpath "${WICK_BUILD:-build}")
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

"$1" -m pip wheel --quiet --disable-pip-version-check --no-index --no-build-isolation --no-deps \
    --wheel-dir "$stage" --config-settings="cmake.define.WICK_PYTHON_BASE=$build" "$tools/.."
"$1" -m wheel unpack --dest "$stage/tree" "$stage"/*.whl >/dev/null
rm "$stage"/*.whl
tree=$(echo "$stage"/tree/*)

# LAPACKE reaches OpenBLAS through three more, and must find the same copy that Wick does.
mapfile -t loaded <"$build/format_libraries.txt"
loaded+=(libpng16.so.16 libopenblas.so.0 liblapacke.so.3 liblapack.so.3 libblas.so.3 libtmglib.so.3)
mkdir "$tree/wick/libraries"
for name in "${loaded[@]}"; do
    cp -L "$("${CC:-cc}" -print-file-name="$name")" "$tree/wick/libraries"
    patchelf --set-rpath '$ORIGIN' "$tree/wick/libraries/$name"
done
patchelf --set-rpath '$ORIGIN/libraries' "$tree/wick/_core.abi3.so" "$tree/wick/wickd"
"$tools/needed_libraries.sh" "$build" "${loaded[@]}" |
    "$tools/copy_licences.sh" "$(echo "$tree"/*.dist-info)/licenses"

"$1" -m wheel pack --dest-dir "$stage" "$tree" >/dev/null
"$1" -m auditwheel repair --wheel-dir "$2" "$stage"/*.whl >"$stage/log" 2>&1 ||
    { cat "$stage/log" >&2 && exit 1; }
