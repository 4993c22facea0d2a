"""Reductions on both sides of each choice of loop. The data is whole numbers, so sums are exact."""

import numpy as np
import pytest

import c_api
import wick
from c_api import to_numpy
from support.judge import assert_values, everywhere
from support.operands import operand
from support.seeds import generator

FORMS = {
    "short rows": [((67, n), 1) for n in (*range(2, 20), 31, 32, 33, 63, 64, 65, 255, 257)],
    "rows read as several streams": [((3, n), 1) for n in (1537, 3071, 3073, 8193, 12_289, 40_001)],
    "columns": [((n, width), 0) for n in (2, 3, 256, 257, 600) for width in (31, 64, 1100)],
    "small slabs": [((40, n, inner), 1) for n in (2, 10, 100) for inner in (2, 3, 16, 64, 65)],
}
ANSWERS = {
    "sum": np.sum,
    "count_nonzero": np.count_nonzero,
    "amax": np.max,
    "argmax": np.argmax,
    "argmin": np.argmin,
    "var": lambda x, dim: x.var(dim, ddof=1),
    "norm": lambda x, dim: np.linalg.norm(x, axis=dim),
}


@pytest.mark.parametrize("dtype", ["uint8", "bfloat16", "float32", "float64"])
@pytest.mark.parametrize("form", FORMS)
def test_reductions(form, dtype):
    rng = generator()
    for shape, dim in FORMS[form]:
        x = operand(rng.integers(0, 256, shape), dtype)
        for op, answer in ANSWERS.items():
            right = answer(x.exact, dim)
            for (result,) in everywhere(op, x, dim=dim):
                assert_values(result, right, ulps=op in ("var", "norm"))


@pytest.mark.parametrize("dim", [0, 1])
def test_the_largest_bytes_overflow_no_lane(dim):
    x = operand(np.full((70_000, 64), 255).swapaxes(0, dim).copy(), "uint8")
    for op, right in ("sum", 70_000 * 255), ("squared_norm", 70_000 * 255**2), ("var", 0):
        for (result,) in everywhere(op, x, dim=dim):
            assert_values(result, np.full(64, right))


def test_logsumexp_of_long_rows_with_special_values():
    values = generator().normal(0, 1, (7, 9001)).astype("f4")
    values[0, 5], values[1, -1], values[2], values[3, 1:] = np.nan, np.inf, -np.inf, -np.inf
    values[4] += 1e6
    values[5] *= 50
    with np.errstate(invalid="ignore"):
        right = np.logaddexp.reduce(values.astype(np.longdouble), 1).astype(float)
    for (result,) in everywhere("logsumexp", operand(values), dim=1):
        assert_values(result, right, ulps=2)


def test_a_step_too_large_for_the_cache():
    x = generator().standard_normal((2049, 4099), "f4")
    total = wick.add(x, x[0])
    assert c_api.residence(total) == "resident" and np.array_equal(to_numpy(total), x + x[0])


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "float64"])
@pytest.mark.parametrize("width", [4096, 4099])
def test_a_transpose_too_large_for_the_cache(width, dtype):
    columns = (32 << 20) // 4096 // np.dtype(dtype).itemsize + 5
    x = generator().integers(0, 256, (width, columns), np.uint8).astype(dtype).T
    assert np.array_equal(to_numpy(wick.contiguous(x)), x)


def test_the_count_of_threads_that_tests_choose_is_the_one_used():
    with c_api.using(threads=5):
        wick.ones([2])
        assert c_api.lib.wick_threads() == 5
