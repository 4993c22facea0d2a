#!/usr/bin/env bash
# Usage: tools/setup.sh GROUP...     (the cases of list_needs)
# Installs what the groups need and the machine lacks: system packages on Debian and Ubuntu, and
# Python tools in a virtual environment, with what must not be installed system-wide beside it.
# On another system it names the missing packages.
set -euo pipefail

venv=${XDG_CACHE_HOME:-$HOME/.cache}/wick/venv
nushell=${venv%/venv}/nushell
sysroot=${venv%/venv}/aarch64
openmp=${venv%/venv}/openmp
wants_nushell=false
wants_openmp=false
wants_sysroot=false
packages=()
wheels=()

# need PACKAGE COMMAND...: the package is wanted unless the command succeeds.
need() {
    "${@:2}" >/dev/null 2>&1 || packages+=("$1")
}

need_program() { need "$1" command -v "${2:-$1}"; }
need_library() { need "$1" pkg-config --exists "$2"; }

has_c_toolchain() { "${CC:-cc}" -E -x c - <<<'#include <stdio.h>'; }
has_hdf5() { pkg-config --exists hdf5-serial || pkg-config --exists hdf5; }
has_libfuzzer() { compgen -G "$(clang -print-resource-dir)/lib/*/libclang_rt.fuzzer*.a"; }

list_needs() {
    case $1 in
    build)
        need build-essential has_c_toolchain
        need_program cmake
        need_program ninja-build ninja
        need_program pkg-config
        need_library libsleef-dev sleef
        need_library zlib1g-dev zlib
        need_library libdeflate-dev libdeflate
        need_library libpng-dev libpng
        need_library libopenblas-dev openblas
        need_library liblapacke-dev lapacke
        need libhdf5-dev has_hdf5
        need_library libzstd-dev libzstd
        need_library libblosc-dev blosc
        need_library libsnappy-dev snappy
        need_library liblz4-dev liblz4
        need_library libbrotli-dev libbrotlidec
        need_library libturbojpeg0-dev libturbojpeg
        ;;
    demo)
        need dataset-fashion-mnist test -d "${FASHION_MNIST:-/usr/share/datasets/fashion-mnist}"
        ;;
    generate)
        need_program python3
        need_library python3-dev python3
        list_needs mpi
        wheels+=(pyelftools)
        ;;
    test)
        list_needs demo
        need_library python3-dev python3
        wheels+=(pytest_xdist)
        need_program g++ c++
        need_library libcmocka-dev cmocka
        need_library ocl-icd-opencl-dev OpenCL
        # The test runs on the CPU, so a graphics card's driver will not do.
        need pocl-opencl-icd compgen -G '/etc/OpenCL/vendors/pocl*.icd'
        for shell in dash zsh fish; do need_program "$shell"; done
        need_program groff-base groff
        list_needs mpi
        wheels+=(safetensors gguf onnx pyelftools)
        wheels+=(numpy scipy mpmath pytest hypothesis)
        list_needs formats
        need ferret-datasets test -d /usr/share/ferret-vis/data
        ;;
    formats)
        need_program cdo
        need_program nco ncra
        wheels+=(xarray netcdf4 h5py zarr pyarrow polars duckdb pillow)
        ;;
    nushell)
        wants_nushell=true
        ;;
    openmp)
        wants_openmp=true
        ;;
    mpi)
        need_program mpich mpirun
        need libmpich-dev mpicc -E -x c - <<<'#include <mpi.h>'
        ;;
    package)
        need_program dpkg-dev dpkg-shlibdeps
        need_program file
        need_program patchelf
        list_needs python
        wheels+=('auditwheel~=6.6.0' wheel) # later ones refuse Debian 12's patchelf
        ;;
    clang)
        need_program clang
        need_program git
        ;;
    aarch64)
        need_program gcc-aarch64-linux-gnu aarch64-linux-gnu-gcc
        # The other build of qemu 7.2 crashes when a forked child starts a thread.
        need_program qemu-user-static qemu-aarch64-static
        wants_sysroot=true
        ;;
    pytorch)
        wheels+=(numpy scipy safetensors gguf torch pandas xarray)
        ;;
    models)
        wheels+=(transformers peft)
        ;;
    python)
        need_library python3-dev python3
        wheels+=(scikit_build_core 'mypy~=2.5.0')
        ;;
    array-api)
        wheels+=(scikit_learn)
        ;;
    gpu)
        wheels+=(nvidia_cuda_nvrtc nvidia_cuda_nvdisasm)
        ;;
    fuzz)
        need_program clang
        need libclang-rt-dev has_libfuzzer
        need_library python3-dev python3
        wheels+=(numpy pytest gguf onnx xarray netcdf4 h5py zarr pyarrow pillow)
        ;;
    bench)
        list_needs demo
        need_program datamash
        need time test -x /usr/bin/time
        need_program g++ c++ # these two are for torch.compile
        need_library python3-dev python3
        list_needs formats
        wheels+=(pandas numexpr jax numbagg bottleneck flox dask faiss_cpu numkong)
        ;;
    coverage)
        wheels+=(gcovr)
        ;;
    chart)
        wheels+=(matplotlib)
        ;;
    lint)
        for tool in git clang-format clang-tidy shellcheck; do need_program "$tool"; done
        wheels+=('ruff~=0.17.8' 'mypy~=2.5.0')
        ;;
    *)
        echo "setup: no group named '$1'" >&2
        exit 2
        ;;
    esac
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "setup: install your system's packages for these Debian ones: $*" >&2
        exit 1
    fi
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "setup: there is no sudo here; as root, run: apt-get install $*" >&2
            exit 1
        fi
        apt=(sudo "${apt[@]}")
    fi
    echo "setup: installing with apt-get: $*"
    "${apt[@]}" update || true # it fails if any one source does, which need not be ours
    "${apt[@]}" install --yes --no-install-recommends "$@" >/dev/null
}

install_wheels() {
    local wheel missing=()
    for wheel in "$@"; do
        compgen -G "$venv/lib/python*/site-packages/${wheel%%~*}-*.dist-info" >/dev/null ||
            missing+=("$wheel")
    done
    ((${#missing[@]})) || return 0
    echo "setup: installing with pip into $venv: ${missing[*]}"
    [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
    # Compiling every module of PyTorch takes minutes, and few are ever imported.
    "$venv/bin/pip" install --no-compile --quiet --disable-pip-version-check "${missing[@]}"
}

# Debian has no Nushell.
install_nushell() {
    if command -v nu >/dev/null || [[ -x $nushell/bin/nu ]]; then return; fi
    if ! command -v micromamba >/dev/null; then
        echo "setup: these tests need Nushell: put nu on PATH, or micromamba to install it with" >&2
        exit 1
    fi
    echo "setup: installing with micromamba into $nushell: nushell"
    micromamba create --yes --quiet --prefix "$nushell" --override-channels --channel conda-forge \
        nushell >/dev/null
}

# Unpacked in a folder, since installing it could replace the OpenBLAS of every program.
install_openmp() {
    [[ ! -e $openmp/complete ]] || return 0
    echo "setup: unpacking libopenblas0-openmp into $openmp"
    rm -rf "$openmp"
    mkdir -p "$openmp"/lists/partial
    local apt=(apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::Cache="$openmp"
        -o Dir::State::lists="$openmp/lists")
    "${apt[@]}" update || true
    (cd "$openmp" && "${apt[@]}" download libopenblas0-openmp && dpkg-deb --extract ./*.deb .)
    rm -rf "$openmp"/{lists,*.deb,*.bin}
    touch "$openmp/complete"
}

# The libraries for aarch64, unpacked in a folder so that the system needs no second architecture.
install_sysroot() {
    [[ ! -e $sysroot/complete ]] || return 0
    echo "setup: unpacking arm64 packages into $sysroot"
    local state=$sysroot/apt archive
    rm -rf "$sysroot"
    mkdir -p "$state"/{lists,archives}/partial
    touch "$state/status"
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o APT::Sandbox::User="$(id -un)" -o Dir::State="$state" -o Dir::Cache="$state"
        -o Dir::State::status="$state/status")
    "${apt[@]}" update || true
    "${apt[@]}" install --yes --download-only --no-install-recommends libsleef-dev zlib1g-dev \
        libdeflate-dev libpng-dev libopenblas-pthread-dev liblapacke-dev \
        libcmocka-dev libhdf5-dev libzstd-dev libblosc-dev libsnappy-dev liblz4-dev libbrotli-dev \
        libturbojpeg0-dev >/dev/null
    for archive in "$state"/archives/*.deb; do dpkg-deb --extract "$archive" "$sysroot"; done
    rm -r "$state"
    find "$sysroot" -lname '/*' -exec sh -c 'ln -sfnr "$1$(readlink "$2")" "$2"' sh "$sysroot" {} \;
    # What update-alternatives would link.
    local libraries=$sysroot/usr/lib/aarch64-linux-gnu name
    ln -sfr "$libraries"/openblas-pthread/*.so* "$libraries"
    for name in openblas blas-openblas lapack-openblas; do
        ln -sfr "$libraries/openblas-pthread/pkgconfig/$name.pc" "$libraries/pkgconfig/${name%-*}.pc"
    done
    touch "$sysroot/complete"
}

for group in "$@"; do list_needs "$group"; done
if ((${#wheels[@]})) && [[ ! -x $venv/bin/pip ]]; then
    need python3-venv python3 -c 'import ensurepip'
fi
if ((${#packages[@]})); then install_packages "${packages[@]}"; fi
if ((${#wheels[@]})); then install_wheels "${wheels[@]}"; fi
if $wants_nushell; then install_nushell; fi
if $wants_openmp; then install_openmp; fi
if $wants_sysroot; then install_sysroot; fi
