"""The ops that sort and search, against NumPy, on every instruction set and thread count."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import c_api
import wick
from c_api import to_numpy
from c_api.abi import DTYPES
from support.judge import check
from support.operands import operand, run, sample
from support.seeds import generator
from support.strategies import dim_of, operands

LONG = 2**18 + 77  # past what one thread sorts


def stable_order(values, dim, descending):
    if not descending:
        return np.argsort(values, dim, kind="stable")
    backwards = np.argsort(np.flip(values, dim), dim, kind="stable")
    return values.shape[dim] - 1 - np.flip(backwards, dim)


def check_sort(x, dim=0, descending=False):
    indices = stable_order(x.exact, dim, descending)
    expect = np.take_along_axis(x.exact, indices, dim), indices
    check("sort", x, dim=dim, descending=descending, expect=expect, result_dtype=x.dtype)


def check_bits(values, dtype, descending=False):
    """One run of each op along the first dim, with the values compared bit for bit."""
    x = operand(values, dtype)
    stored = to_numpy(x.tensor())
    order = stable_order(stored, 0, descending)
    expect = np.take_along_axis(stored, order, 0).tobytes()
    ours, indices = run("sort", x, dim=0, descending=descending)
    assert np.array_equal(to_numpy(indices), order)
    assert to_numpy(ours).tobytes() == expect
    assert descending or to_numpy(run("msort", x)[0]).tobytes() == expect


@given(operands(min_dims=1), st.booleans(), st.data())
def test_sort(x, descending, data):
    check_sort(x, data.draw(dim_of(x)), descending)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("length", [21, 64, 128, 129, 2500])
def test_each_way_with_a_line(length, dtype):
    x = sample((length, 9), dtype, fill="extreme")
    check_sort(x, descending=True)
    check("msort", x, expect=np.sort(x.exact, 0), result_dtype=dtype)
    rows = sample((9, length), dtype, fill="ties")
    check("argsort", rows, expect=stable_order(rows.exact, 1, False), result_dtype="int64")


def test_a_long_line_on_any_threads():
    check_sort(sample((LONG,), fill="extreme"), descending=True)


@pytest.mark.parametrize("dtype", ["bool", "int8", "bfloat16", "int32", "int64", "float64"])
def test_long_lines(dtype):
    check_bits(sample((LONG, 2 if dtype == "int32" else 1), dtype).exact, dtype)


@pytest.mark.parametrize("count", [5000, LONG + 50])
def test_clusters_within_clusters(count):
    """Outliers at every scale leave nearly all keys in one bucket, or tied, again and again."""
    values = generator().integers(0, 9, count)
    values[:40] = 2 ** np.arange(23, 63)
    values[40] = -(2**63)
    check_bits(values, "int64")
    check_bits(values.clip(-(2**31), 2**31 - 1), "int32")


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64"])
@pytest.mark.parametrize("shape", [(12, 8), (300,), (300, 3)])
@pytest.mark.parametrize("descending", [False, True])
def test_zeros_and_nans_tie_and_keep_their_bits(descending, shape, dtype):
    pool = [0.0, -0.0, np.nan, -np.nan, np.inf, -np.inf, 1, -1]
    check_bits(generator().choice(pool, shape), dtype, descending)


def test_a_long_line_with_few_zeros_keeps_their_signs():
    values = np.ones(LONG)
    values[[5, -5]] = 0.0, -0.0
    check_bits(values, "float32")


def test_a_long_line_keeps_its_bits():
    check_bits(generator().choice([0.0, -0.0, np.nan, -np.nan, 1], LONG), "float32")


@given(operands())
def test_unique(x):
    ours = run("unique", x)[0]
    assert ours.dtype == x.dtype
    np.testing.assert_array_equal(to_numpy(ours), np.unique(x.exact, equal_nan=False))


def test_the_size_of_unique_is_unknown_without_data():
    (size,) = c_api.layout(wick.unique(c_api.meta(["B", 3]))).shape
    assert re.fullmatch(r"u\d+", size)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("side", ["left", "right"])
def test_searchsorted(side, dtype):
    rows = operand(np.sort(sample((3, 77), dtype, fill="extreme").exact), dtype)
    values = sample((3, 3000), dtype, fill="extreme", seed=1)
    expect = np.stack(
        [np.searchsorted(*pair, side) for pair in zip(rows.exact, values.exact, strict=True)]
    )
    check("searchsorted", rows, values, right=side == "right", expect=expect, result_dtype="int64")


def test_a_number_that_is_looked_for_does_not_wrap():
    boundaries = operand([1, 100, 200], "uint8")
    assert [to_numpy(run("bucketize", n, boundaries)[0]) for n in (-1, 300, 100.5)] == [0, 3, 2]


@pytest.mark.parametrize("op", ["sort", "argsort", "msort", "unique"])
def test_a_line_over_the_limit_is_refused(op):
    with pytest.raises(wick.Error, match="4294967297 elements is over the limit"):
        run(op, run("expand", operand([1]), [2**32 + 1])[0])
