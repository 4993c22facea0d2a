"""The median against a sort, on every instruction set and thread count."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wick
from c_api import to_numpy
from c_api.abi import DTYPES
from support.judge import check
from support.operands import FLOATS, operand, rounded, run, sample
from support.seeds import generator
from support.strategies import dim_of, operands

# A slice's length and the number of slices, on both sides of each change of method.
METHODS = [(3, 200), (12, 70), (13, 70), (255, 70), (256, 9), (9_001, 7), (131_073, 2)]

PATTERNS = {
    "rising": np.arange,
    "falling": lambda n: np.arange(n)[::-1],
    "constant": lambda n: np.full(n, 7),
    "two values": lambda n: np.arange(n) % 2,
    "two values, the upper in the middle": lambda n: np.arange(n) >= n // 2 - 2,
    "organ pipe": lambda n: np.minimum(np.arange(n), np.arange(n)[::-1]),
    "sawtooth": lambda n: np.arange(n) % 64 - 32,
    "close together": lambda n: 2.0**23 + generator(n).permutation(n),
}


def check_median(x, dim=None, keepdim=False, dtype=None):
    values = rounded(x.exact, dtype) if dtype else x.exact
    slices, axis = (values.reshape(-1), 0) if dim is None else (values, dim)
    middle = np.sort(slices, axis).take([(slices.shape[axis] - 1) // 2], axis)
    nans = np.isnan(slices)
    holds_it = np.where(nans.any(axis, keepdims=True), nans, slices == middle)
    index = holds_it.argmax(axis, keepdims=True)
    shape = np.zeros(values.shape, bool).any(dim, keepdims=keepdim).shape
    value = np.take_along_axis(slices, index, axis).reshape(shape)
    expect = value if dim is None else (value, index.reshape(shape))
    options = {"dim": dim, "keepdim": keepdim, "dtype": dtype}
    check("median", x, **options, expect=expect, result_dtype=dtype or x.dtype)


@given(operands(min_size=1), st.booleans(), st.data())
def test_median(x, keepdim, data):
    check_median(x, data.draw(st.none() | dim_of(x)) if x.ndim else None, keepdim)


@given(operands(fills=("positive",), min_dims=1, min_size=1), st.sampled_from(DTYPES), st.data())
def test_the_input_is_cast_first(x, dtype, data):
    check_median(x, data.draw(st.none() | dim_of(x)), dtype=dtype)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(("length", "count"), METHODS)
def test_every_method(length, count, dtype):
    check_median(sample((count, length), dtype, fill="extreme"), 1)
    check_median(sample((length, count), dtype), 0)


@pytest.mark.parametrize("dtype", ["int16", "float32", "float64"])
@pytest.mark.parametrize("pattern", PATTERNS)
def test_patterns_that_slow_a_partition(pattern, dtype):
    for length, count in ((200, 8), (5_000, 1), (140_000, 1)):
        row = PATTERNS[pattern](length).astype(np.int64)
        check_median(operand(np.tile(row, (count, 1)), dtype), 1)


def test_the_kept_keys_are_sampled_again():
    check_median(sample((2_000_003,)), 0)


def sampled_positions(length):
    """Where select_long.c looks."""
    count = int(np.cbrt(float(length) ** 2))
    stretch, longer = divmod(length, count)
    random, positions = 0, []
    for i in range(count):
        random = (random * 1664525 + 1013904223) % 2**32
        positions.append(i * stretch + min(i, longer) + ((random >> 16) * stretch >> 16))
    return positions


@pytest.mark.parametrize("dtype", ["int8", "bfloat16", "float32", "int64"])
@pytest.mark.parametrize("lie", [[-120], [120], [-120, 120]])
def test_a_sample_that_misleads(lie, dtype):
    values = sample((140_000,), dtype).exact
    positions = sampled_positions(len(values))
    values[positions] = np.resize(lie, len(positions))
    check_median(operand(values, dtype), 0)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(("length", "count"), METHODS)
def test_zeros_tie_and_the_first_nan_wins(length, count, dtype):
    values = np.zeros((count, length))
    values[:, 0] = -0.0
    values[1, 1:3] = np.nan, -np.nan
    x = operand(values, dtype)
    check_median(x, 1)
    assert np.signbit(to_numpy(run("median", x, dim=1)[0])[0])


@pytest.mark.parametrize(("shape", "dim"), [((0,), None), ((2, 0), None), ((2, 0), 1)])
def test_the_median_of_nothing_is_an_error(shape, dim):
    with pytest.raises(wick.Error, match="is empty"):
        run("median", sample(shape, "int32"), dim=dim)
