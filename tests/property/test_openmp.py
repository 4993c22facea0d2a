"""Debian's OpenMP build of OpenBLAS, which keeps a thread count for each thread."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")

PROGRAM = """
import ctypes, hashlib, sys, threading, numpy as np, wick
if sys.argv[1] == "host":
    ctypes.CDLL("libopenblas.so.0")
random = np.random.default_rng(0)
def draw(*shape): return random.normal(size=shape)
square, batch = draw(700, 700), draw(6, 200, 200)
vector, tall = draw(700), draw(300, 300)
images, filters = draw(4, 32, 24, 24), draw(64, 32, 3, 3)
def compute():
    found = wick.mm(square, square), wick.matmul(square, vector), wick.conv2d(images, filters)
    found += *wick.qr(batch), wick.inverse(batch), *wick.qr(tall)
    results = b"".join(x.numpy().tobytes() for x in found)
    print(hashlib.sha256(results).hexdigest())
compute()
blas = ctypes.CDLL("libopenblas.so.0")
assert blas.openblas_get_parallel() == 2
blas.omp_set_num_threads(2)
compute()
assert blas.omp_get_max_threads() == 2
other = threading.Thread(target=compute)
other.start()
other.join()
"""


def digests(loader, threads, omp_threads):
    (folder,) = CACHE.glob("wick/openmp/usr/lib/*/openblas-openmp")  # from tools/setup.sh
    settings = {"LD_LIBRARY_PATH": str(folder), "WICK_THREADS": threads}
    env = os.environ | settings | {"OMP_NUM_THREADS": omp_threads}
    return subprocess.check_output([sys.executable, "-c", PROGRAM, loader], env=env).split()


@pytest.mark.parametrize("loader", ["wick", "host"])
def test_the_bits_are_those_of_one_thread_and_the_host_keeps_its_count(loader):
    alone = digests(loader, "1", "1")[0]
    assert digests(loader, "3", "3") == [alone] * 3
