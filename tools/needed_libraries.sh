#!/usr/bin/env bash
# Usage: tools/needed_libraries.sh BUILD [LIBRARY...]
# Prints the path of each shared library that the build's `torch` and libwick need, but for glibc's.
set -euo pipefail

# These, and any that are named, are loaded at their first use, so ldd does not know of them.
loaded=()
for name in libopenblas.so.0 liblapacke.so.3 "${@:2}"; do
    loaded+=("$("${CC:-cc}" -print-file-name="$name")")
done
{
    printf '%s\n' "${loaded[@]}"
    ldd "$1"/lib*/wick/wickd "$1/lib/libwick.so" "${loaded[@]}" |
        awk '$3 ~ /^\// && $1 !~ /^lib(c|m|dl|rt|pthread|resolv)\.so/ { print $3 }'
} | awk -F/ '!seen[$NF]++'
