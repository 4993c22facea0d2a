#!/usr/bin/env bash
# Usage: tools/gpu_check.sh ARCHIVE [test|bench]...
# Runs tests/gpu and bench/gpu.py on CUDA. It installs nothing and needs no network: python3 must
# have PyTorch, NumPy, SciPy and Hypothesis. It uses the build in WICK_BUILD, or else the archive,
# which tools/gpu_kit.sh makes.
set -euo pipefail

archive=$1
shift
(($#)) || set -- test bench
export WICK_TEST_DEVICE=${WICK_TEST_DEVICE:-cuda} WICK_GPU_CASES=${WICK_GPU_CASES:-all}
export PYTHONUNBUFFERED=1

add_libraries() { export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$1; }

# What the machine has is preferred, since PyTorch may depend on it.
unpack_kit() {
    export WICK_BUILD=$scratch PYTHONPATH=$scratch/package:$PYTHONPATH
    tar --extract --file "$archive" --directory "$scratch"
    { PATH=$PATH:/sbin ldconfig -p || true; } | awk -v folder="$scratch/system/" \
        '/=>/ { print folder $1 }' | xargs -d '\n' rm -f
    add_libraries "$scratch/lib:$scratch/system"
    python3 -c 'import mpmath, pytest, xdist' 2>/dev/null ||
        export PYTHONPATH=$PYTHONPATH:$scratch/python
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
if [[ ! -e $WICK_BUILD/python/wick/_core.abi3.so ]]; then
    if [[ ! -e $archive ]]; then
        echo "gpu-check: run make gpu-kit here, or elsewhere and bring $archive" >&2
        exit 1
    fi
    unpack_kit
fi
# NVRTC and cuBLAS, where they came with PyTorch and not with a toolkit.
packages=$(python3 -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
for folder in "$packages"/nvidia/*/lib; do add_libraries "$folder"; done

"$WICK_BUILD/bin/torch" devices
"$WICK_BUILD/bin/torch" zeros 1 --device "$WICK_TEST_DEVICE" --print >/dev/null
status=0
for part in "$@"; do
    case $part in
    test) tools/pytest.sh python3 tests/gpu || status=1 ;;
    bench) python3 -m bench.gpu --device "$WICK_TEST_DEVICE" || status=1 ;;
    *) echo "gpu-check: no part named '$part'" >&2 && exit 2 ;;
    esac
done
exit "$status"
