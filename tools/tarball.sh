#!/usr/bin/env bash
# Usage: tools/tarball.sh BUILD FOLDER
# Writes into FOLDER an installed tree that runs wherever it is unpacked. It carries the libraries
# that it needs, with their licences, all but glibc and MPI.
#
# $ORIGIN is for the loader to expand:
# shellcheck disable=SC2016
set -euo pipefail

name=wick-$("$1/bin/torch" --version | grep -Eo '[0-9]+\.[0-9]+\.[0-9]+')-linux-$(uname -m)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
tree=$stage/$name
cmake --install "$1" --prefix "$tree" --strip >/dev/null

library=$(find "$tree" -type f -name 'libwick.so.*')
carried=${library%/*}/wick
mkdir -p "$carried"
mapfile -t for_formats <"$1/format_libraries.txt"
needed=$("$(dirname "$0")/needed_libraries.sh" "$1" "${for_formats[@]}")
while read -r path; do
    cp -L "$path" "$carried"
    patchelf --set-rpath '$ORIGIN' "$carried/${path##*/}"
done <<<"$needed"
"$(dirname "$0")/copy_licences.sh" "$tree/share/doc/wick/licences" <<<"$needed"

for program in "$library" "$tree"/lib*/wick/wickd "$tree"/bin/torch-mpi; do
    [[ -e $program ]] || continue
    patchelf --set-rpath "\$ORIGIN/$(realpath --relative-to="${program%/*}" "$carried")" "$program"
done

tar --create --gzip --owner=0 --group=0 --file "$2/$name.tar.gz" --directory "$stage" "$name"
