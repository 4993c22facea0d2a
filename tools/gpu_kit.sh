#!/usr/bin/env bash
# Usage: tools/gpu_kit.sh PYTHON ARCHIVE
# Packs the build in WICK_BUILD for tools/gpu_check.sh, with the shared libraries and the
# pure-Python test packages that another machine may lack. That machine's glibc must be no older.
set -euo pipefail

kit=$(mktemp -d)
trap 'rm -rf "$kit"' EXIT
mkdir -p "$kit"/{bin,lib,system,package,python} "$(dirname "$2")"
cp -P "$WICK_BUILD"/lib/libwick.so* "$kit/lib"
cp -rL "$WICK_BUILD/python/wick" "$kit/package"
cp "$WICK_BUILD/bin/torch" "$kit/bin"
find "$WICK_BUILD" -maxdepth 3 -path '*/libexec/*' -type f -printf '%P\0' |
    (cd "$WICK_BUILD" && xargs -0 -r cp --parents -t "$kit")

"$(dirname "$0")/needed_libraries.sh" "$WICK_BUILD" | xargs cp -L -t "$kit/system"

packages=$("$1" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
(cd "$packages" && cp -r --target-directory "$kit/python" {_pytest,py.py} \
    {pytest,xdist,execnet,pluggy,iniconfig,packaging,pygments,mpmath} pytest_xdist-*.dist-info)

tar --create --gzip --exclude __pycache__ --file "$2" --directory "$kit" .
du -h "$2"
