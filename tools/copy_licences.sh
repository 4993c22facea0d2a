#!/usr/bin/env bash
# Usage: tools/copy_licences.sh FOLDER
# Copies into FOLDER the licence of each system library whose path is a line of stdin.
set -euo pipefail

mkdir -p "$1"
while read -r path; do
    real=$(realpath "$path")
    package=$(dpkg-query --search "*${real#/usr}") # the package may have it under /lib
    cp -L "/usr/share/doc/${package%%:*}/copyright" "$1/${package%%:*}"
done
cp -rL /usr/share/common-licenses "$1" # which those refer to
