"""Matrix products beside OpenBLAS called directly, on its own threads, and beside PyTorch."""

import ctypes
import functools
import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

import c_api
import wick
from bench import THREADS
from bench.targets import Target
from bench.timing import turn
from c_api import to_numpy

ROW_MAJOR, AS_IS, TRANSPOSED = 101, 111, 112
PAUSE = 0.15  # OpenBLAS's threads spin for about a tenth of a second after a call

# Rows, depth, columns; which operands are transposed views; the dtype.
PRODUCTS = (
    (128, 784, 256, "nn", "float32"),
    (128, 256, 784, "nt", "float32"),
    (784, 128, 256, "tn", "float32"),
    (512, 512, 512, "nn", "float32"),
    (1024, 1024, 1024, "nn", "float32"),
    (1024, 1024, 1024, "nt", "float64"),
    (2048, 2048, 2048, "nn", "float32"),
    (10000, 784, 128, "nn", "float32"),
    (64, 100000, 64, "tn", "float32"),
)


@functools.cache
def _openblas() -> ctypes.CDLL:
    library = ctypes.CDLL("libopenblas.so.0")
    library.openblas_set_num_threads(THREADS)
    return library


def _matrix(rows: int, columns: int, form: str, dtype: str) -> NDArray[Any]:
    values = np.random.default_rng(rows).random((rows, columns)).astype(dtype)
    return np.asfortranarray(values) if form == "t" else values


def _direct(a: NDArray[Any], b: NDArray[Any], c: NDArray[Any]) -> Callable[[], object]:
    wide = c.dtype == np.float64
    real = ctypes.c_double if wide else ctypes.c_float
    flags = [AS_IS if x.flags.c_contiguous else TRANSPOSED for x in (a, b)]
    at, bt, ct = ((ctypes.c_void_p(x.ctypes.data), max(x.strides) // x.itemsize) for x in (a, b, c))
    gemm = _openblas().cblas_dgemm if wide else _openblas().cblas_sgemm
    sizes = *c.shape, a.shape[1]
    return functools.partial(gemm, ROW_MAJOR, *flags, *sizes, real(1), *at, *bt, real(0), *ct)


def _seconds(a: NDArray[Any], b: NDArray[Any], rounds: int) -> list[float]:
    """The best times of Wick, OpenBLAS and PyTorch."""
    c = np.empty((a.shape[0], b.shape[1]), a.dtype)
    call = functools.partial(wick.mm, a, b)
    peer = functools.partial(torch.mm, torch.from_numpy(a), torch.from_numpy(b))
    contenders: list[Callable[[], object]] = [call, _direct(a, b, c), peer]
    best = [math.inf] * len(contenders)
    for _ in range(rounds):
        for at, contender in enumerate(contenders):
            time.sleep(PAUSE)
            best[at] = min(best[at], turn(contender))
    if not np.allclose(to_numpy(call()), c, rtol=1e-4):
        raise SystemExit(f"mm of {a.shape} and {b.shape}: the result is wrong")
    return best


def target(wanted: Callable[[str], object], rounds: int) -> Target:
    figures = {}
    for rows, depth, columns, form, dtype in PRODUCTS:
        name = f"mm {rows}x{depth}x{columns} {form} {dtype}"
        if not wanted(name):
            continue
        a, b = _matrix(rows, depth, form[0], dtype), _matrix(depth, columns, form[1], dtype)
        with c_api.using(threads=THREADS):
            ours, blas, peer = _seconds(a, b, rounds)
        figures[name] = ours / blas
        times = f"wick {ours * 1e3:.3f} ms, OpenBLAS {blas * 1e3:.3f}, PyTorch {peer * 1e3:.3f}"
        print(f"{name:<40}{times}", flush=True)
    return Target("matrix products, time over OpenBLAS called directly", figures, at_most=1.05)
