"""Factorisations by reconstruction, at sizes where LAPACK works in blocks, and on bad input."""

import ctypes
import os
import subprocess
import sys

import numpy as np
import pytest

import c_api
import wick
from c_api import from_numpy, to_numpy
from support.judge import bits
from support.operands import operand, run, sample

OF_ONE = ("det", "inverse", "cholesky", "eigh", "qr", "svd")
OF_TWO = ("solve", "lstsq")
each_dtype = pytest.mark.parametrize("dtype", ["float32", "float64"])


def factors(op, *args, **options):
    """As float64, once 1 and 3 threads gave equal bits."""
    runs = []
    for threads in (1, 3):
        with c_api.using(threads=threads):
            runs.append(run(op, *args, **options))
    assert bits(runs[0]) == bits(runs[1])
    return [to_numpy(result).astype(np.float64) for result in runs[0]]


def assert_near(actual, expected, dtype):
    allowed = 200 * np.finfo(dtype).eps * np.abs(expected).max()
    np.testing.assert_allclose(actual, np.broadcast_to(expected, actual.shape), 0, allowed)


def flipped(x):
    return x.swapaxes(-1, -2)


def assert_orthonormal(q, dtype):
    assert_near(flipped(q) @ q, np.eye(q.shape[-1]), dtype)


@each_dtype
@pytest.mark.parametrize("shape", [(90, 40), (3, 35, 70), (200, 3, 2)])
def test_qr_svd_and_lstsq(shape, dtype):
    a, k = sample(shape, dtype, "sliced"), min(shape[-2:])
    for mode in ("reduced", "complete"):
        q, r = factors("qr", a, mode=mode)
        assert_orthonormal(q, dtype)
        assert not np.tril(r, -1).any()
        assert_near(q @ r, a.exact, dtype)
    for some in (False, True):
        u, s, v = factors("svd", a, some=some)
        assert_orthonormal(u, dtype)
        assert_orthonormal(v, dtype)
        assert (np.diff(s) <= 0).all() and (s >= 0).all()
        assert_near(u[..., :k] * s[..., None, :] @ flipped(v[..., :k]), a.exact, dtype)
    b = sample((*shape[:-1], 4), dtype, seed=1)
    assert_near(factors("lstsq", a, b)[0], np.linalg.pinv(a.exact) @ b.exact, dtype)


@each_dtype
@pytest.mark.parametrize("shape", [(100, 100), (5, 30, 30), (400, 3, 3)])
def test_symmetric_matrices(shape, dtype):
    noise, identity = sample(shape, fill="positive").exact - 1, np.eye(shape[-1])
    a = operand((noise + flipped(noise)) / shape[-1] + identity, dtype, "transposed")
    values, vectors = factors("eigh", a)
    assert_orthonormal(vectors, dtype)
    assert (np.diff(values) >= 0).all()
    assert_near(vectors * values[..., None, :] @ flipped(vectors), a.exact, dtype)
    (lower,) = factors("cholesky", a)
    assert not np.triu(lower, 1).any()
    assert_near(lower @ flipped(lower), a.exact, dtype)
    assert_near(factors("det", a)[0], np.linalg.det(a.exact), dtype)
    assert_near(factors("inverse", a)[0] @ a.exact, identity, dtype)
    b = sample(shape[-1:], dtype)
    assert_near(a.exact @ factors("solve", a, b)[0][..., None], b.exact[:, None], dtype)


def test_a_determinant_survives_pivots_whose_product_overflows_on_the_way():
    a = operand(np.diag([2.0**1000] * 2 + [2.0**-1000] * 2), "float64")
    assert factors("det", a)[0] == 1


@pytest.mark.parametrize(
    ("op", "cause"), [("inverse", "singular"), ("cholesky", "not positive definite")]
)
def test_the_first_bad_matrix_of_a_batch_is_named(op, cause):
    batch = np.tile(np.eye(3), (2000, 1, 1))
    batch[[700, 1001, 1999], 2, 2] = 0
    with pytest.raises(wick.Error, match=f"^{op}: matrix 700 of the batch is {cause}$"):
        run(op, operand(batch))


@pytest.mark.parametrize("size", [2, 70])
@each_dtype
def test_det_takes_a_subnormal_pivot(dtype, size):
    limits = np.finfo(dtype)
    a = np.eye(size, dtype=dtype)
    a[0, 0], a[1, 1] = limits.smallest_subnormal, 2.0 ** (limits.maxexp - 1)
    (found,) = run("det", from_numpy(np.stack([a, np.eye(size, dtype=dtype), a])))
    product = float(a[0, 0]) * float(a[1, 1])
    assert to_numpy(found).tolist() == [product, 1, product]


@pytest.mark.parametrize("op", ["inverse", "solve"])
@each_dtype
def test_a_pivot_out_of_range_is_refused(op, dtype):
    limits = np.finfo(dtype)
    for scale in (limits.max, limits.smallest_subnormal):
        a = from_numpy(np.array([[1, 1], [1, -1]], dtype) * scale)
        with pytest.raises(wick.Error, match="a pivot that overflows or is subnormal"):
            run(op, *[a] * (1 + (op in OF_TWO)))


@pytest.mark.parametrize("op", OF_ONE + OF_TWO)
def test_awkward_values_give_a_result_or_an_error_and_print_nothing(op, capfd):
    for size in (1, 3, 40):
        for scale in (0, 1e-44, 3e38, np.inf, np.nan):
            a = operand(sample((size, size), fill="unit").exact.clip(-1, 1) * scale)
            try:
                run(op, *[a] * (1 + (op in OF_TWO)))
            except wick.Error as error:
                assert ("is not finite" in str(error)) != np.isfinite(scale)
            else:
                assert op == "det" or np.isfinite(scale)
    ctypes.CDLL(None).fflush(None)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("op", OF_ONE[:1] + OF_TWO)
def test_a_matrix_past_the_int_of_lapack_is_refused(op):
    a = from_numpy(np.broadcast_to(np.float32(1), (50000, 50000)))
    b = from_numpy(np.ones(50000, np.float32))
    with pytest.raises(wick.Error, match="past the limit"):
        run(op, *([a, b] if op in OF_TWO else [a]))


HOST = """
import ctypes, os, numpy as np, wick
def threads(): return len(os.listdir("/proc/self/task"))
x = np.random.default_rng(0).normal(size=(300, 300))
def compute(): return [y.numpy().tobytes() for y in (wick.mm(x, x), *wick.qr(x))]
wick.neg(x)  # freeing a big block starts a thread of Wick's own
before, cpus = threads(), os.sched_getaffinity(0)
alone = compute()
assert (threads(), os.sched_getaffinity(0)) == (before, cpus)
blas = ctypes.CDLL("libopenblas.so.0")
blas.openblas_set_num_threads(2)
assert compute() == alone
assert blas.openblas_get_num_threads() == 2
"""


def test_openblas_starts_no_threads_and_a_host_keeps_its_setting():
    settings = {
        "WICK_THREADS": "1",
        "LD_PRELOAD": os.environ.get("SANITIZER_RUNTIME", ""),
        "ASAN_OPTIONS": "detect_leaks=0",
    }
    subprocess.run([sys.executable, "-c", HOST], check=True, env=os.environ | settings)
