#!/usr/bin/env bash
# Usage: tools/gpu_kit.sh PYTHON ARCHIVE
# Packs the build in WICK_BUILD for tools/gpu_check.sh, with the shared libraries and the
# pure-Python test packages that another machine may lack. That machine's glibc must be no older.
set -euo pipefail

kit=$(mktemp -d)
trap 'rm -rf "$kit"' EXIT
mkdir -p "$kit"/{bin,lib,system,python} "$(dirname "$2")"
cp -L "$WICK_BUILD/lib/libwick.so" "$kit/lib"
cp "$WICK_BUILD"/bin/* "$kit/bin"
find "$WICK_BUILD" -maxdepth 3 -path '*/libexec/*' -type f -printf '%P\0' |
    (cd "$WICK_BUILD" && xargs -0 -r cp --parents -t "$kit")

# These two are loaded at their first use, so ldd does not know of them.
for name in libopenblas.so.0 liblapacke.so.3; do
    cp -L "$("${CC:-cc}" -print-file-name="$name")" "$kit/system"
done
mapfile -t needed < <(find "$kit" -type f -exec ldd {} + 2>/dev/null |
    awk '$3 ~ /^\// && $1 !~ /^lib(c|m|dl|rt|pthread|wick)\.so/ { print $3 }' | sort -u)
cp -L "${needed[@]}" "$kit/system"

packages=$("$1" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
(cd "$packages" && cp -r --target-directory "$kit/python" {_pytest,py.py} \
    {pytest,xdist,execnet,pluggy,iniconfig,packaging,pygments,mpmath} pytest_xdist-*.dist-info)

tar --create --gzip --exclude __pycache__ --file "$2" --directory "$kit" .
du -h "$2"
