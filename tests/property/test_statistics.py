"""Quantiles, modes, running extremes and histograms against NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.judge import check
from support.operands import FLOATS, INTEGERS, float_for, operand, sample
from support.seeds import generator
from support.strategies import dim_of, dims_of, operands

INF, NAN = np.inf, np.nan
METHODS = ("linear", "lower", "higher", "midpoint", "nearest")

# A slice's length and the number of slices, on both sides of each change of method.
SLICES = [(3, 200), (48, 2), (49, 2), (255, 70), (256, 9), (9_001, 3), (140_001, 1)]
WIDTHS = ("int8", "bfloat16", "float32", "float64")

# Whole scans, strips of columns, and segments both narrow and wide.
SCANS = [((70_001,), 0), ((40_001, 3), 0), ((30_001, 6), 0), ((5, 9_001), 1), ((70, 1_101), 0)]


def with_nans(shape, dtype, share):
    values = sample(shape, dtype).exact
    if dtype in FLOATS:
        values[generator(1).random(shape) < share] = NAN
    return operand(values, dtype)


def check_choice(op, x, dim, chosen):
    """`chosen` has `dim` with size 1."""
    index = ((x.exact == chosen) | np.isnan(x.exact) & np.isnan(chosen)).argmax(dim)
    check(op, x, dim=dim, expect=(chosen.squeeze(dim), index), result_dtype=x.dtype)


def check_nanmedian(x, dim):
    numbers = (~np.isnan(x.exact)).sum(dim, keepdims=True)
    middle = np.take_along_axis(np.sort(x.exact, dim), np.maximum(numbers - 1, 0) // 2, dim)
    check_choice("nanmedian", x, dim, middle)


def check_mode(x, dim):
    ordered = np.moveaxis(np.sort(x.exact, dim), dim, -1)
    before, places = np.roll(ordered, 1, -1), np.arange(ordered.shape[-1])
    repeats = (ordered == before) | np.isnan(ordered) & np.isnan(before)
    run_length = places - np.maximum.accumulate(np.where(repeats, 0, places), -1)
    chosen = np.take_along_axis(ordered, run_length.argmax(-1, keepdims=True), -1)
    check_choice("mode", x, dim, np.moveaxis(chosen, -1, dim))


def check_quantile(x, q, dims, method="linear", keepdim=False):
    values = x.exact.astype(np.float64)
    axis = None if dims is None else tuple(np.atleast_1d(dims))
    expect = np.quantile(values, q, axis, method=method, keepdims=keepdim)
    options = {"dim": dims, "interpolation": method, "keepdim": keepdim}
    q = operand(q, "float64") if np.ndim(q) else q
    check(
        "quantile",
        x,
        q,
        **options,
        expect=expect,
        result_dtype=float_for(x.dtype),
        ulps=1,
        scale=0.1,
    )


@given(operands(min_dims=1, min_size=1), st.data())
def test_nanmedian(x, data):
    check_nanmedian(x, data.draw(dim_of(x)))


@given(operands(min_dims=1, min_size=1), st.data())
def test_mode(x, data):
    check_mode(x, data.draw(dim_of(x)))


@given(operands(min_size=1, fills=("normal", "ties")), st.data())
def test_quantile(x, data):
    q = data.draw(st.floats(0, 1) | st.lists(st.floats(0, 1), min_size=1, max_size=3))
    method, keepdim = data.draw(st.sampled_from(METHODS)), data.draw(st.booleans())
    check_quantile(x, q, data.draw(dims_of(x)), method, keepdim)


@pytest.mark.parametrize("dtype", WIDTHS)
@pytest.mark.parametrize("shape", SLICES)
def test_each_way_of_selecting(shape, dtype):
    for share in (0.01, 0.6, 0.9999):
        check_nanmedian(with_nans(shape, dtype, share), 0)
    for share in (0, 0.3):
        check_mode(with_nans(shape, dtype, share), 0)
    for q in ([0, 0.37, 1], np.linspace(0, 1, 30)):
        check_quantile(sample(shape, dtype), q, [0])
        check_quantile(with_nans(shape, dtype, 0.5 / shape[0]), q, [0], "higher")


@pytest.mark.parametrize("dtype", ["int16", "int32", "int64"])
@pytest.mark.parametrize("place", [0, 1, 2, 3, 50, 66])
def test_sorting_heeds_a_byte_that_differs_in_one_element(dtype, place):
    values = np.full(67, 5)
    values[place] -= 256
    check_quantile(operand(values, dtype), np.linspace(0, 1, 30), None, "lower")


@pytest.mark.parametrize(
    ("values", "q", "expect"),
    [
        ([1, 2, INF], 1, INF),
        ([1, 2, INF], 0.5, 2),
        ([1, 2, INF], 0.75, INF),
        ([-INF, -INF, 1], 0.25, -INF),
        ([-INF, 1], 0.75, -INF),
        ([-INF, INF], 0.5, NAN),
        ([-1.5e308, 1.5e308], 0.5, 0),
    ],
)
def test_quantile_at_the_ends_of_the_range(values, q, expect):
    check("quantile", operand(values, "float64"), q, expect=np.float64(expect))


def test_quantile_takes_q_at_full_precision():
    check("quantile", operand([-1, 1], "float32"), 0.5 + 2**-40, expect=np.float64(2**-39))


def check_extreme(op, x, dim):
    values, axis = (x.exact.reshape(-1), 0) if dim is None else (x.exact, dim)
    values = np.moveaxis(values, axis, -1)
    running = {"cummax": np.maximum, "cummin": np.minimum}[op].accumulate(values, -1)
    holds_it = (values == running) | np.isnan(values)
    index = np.maximum.accumulate(np.where(holds_it, np.arange(values.shape[-1]), 0), -1)
    expect = np.moveaxis(running, -1, axis), np.moveaxis(index, -1, axis)
    check(op, x, dim=dim, expect=expect, result_dtype=x.dtype)


def check_logcumsumexp(x, dim):
    values = x.exact.astype(np.longdouble)
    with np.errstate(invalid="ignore"):
        expect = np.logaddexp.accumulate(*((values.ravel(), 0) if dim is None else (values, dim)))
    expect = expect.astype(np.float64)
    check(
        "logcumsumexp",
        x,
        dim=dim,
        expect=expect,
        result_dtype=float_for(x.dtype),
        ulps=1,
        scale=1.0,
    )


@given(st.sampled_from(["cummax", "cummin"]), operands(min_dims=1), st.data())
def test_running_extremes(op, x, data):
    check_extreme(op, x, data.draw(st.none() | dim_of(x)))


@given(operands(min_dims=1, fills=("normal", "extreme")), st.data())
def test_logcumsumexp(x, data):
    check_logcumsumexp(x, data.draw(st.none() | dim_of(x)))


@pytest.mark.parametrize("dtype", ["int16", "float32", "float64"])
@pytest.mark.parametrize(("shape", "dim"), SCANS)
def test_each_way_of_scanning(shape, dim, dtype):
    check_extreme("cummax", sample(shape, dtype), dim)
    check_extreme("cummin", sample(shape, dtype, fill="extreme"), dim)
    check_logcumsumexp(sample(shape, dtype), dim)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(
    ("values", "expect"),
    [
        ([-INF, -INF, 3], [-INF, -INF, 3]),
        ([1, INF, INF, 2], [1, INF, INF, INF]),
        ([1, NAN, INF], [1, NAN, NAN]),
        ([0, -50], [0, np.exp(-50)]),
        ([-2000, 2000, 2000], [-2000, 2000, 2000 + np.log(2)]),
    ],
)
def test_logcumsumexp_at_the_ends_of_the_range(values, expect, dtype):
    check("logcumsumexp", operand(values, dtype), expect=np.array(expect, float), ulps=1)


@pytest.mark.parametrize("shape", [(70000,), (30000, 9), (3000, 2100)])
def test_logcumsumexp_of_like_terms_does_not_drift(shape):
    values = np.full(shape, -0.3)
    values[0] = 0
    steps = np.arange(shape[0], dtype=np.longdouble).reshape(-1, *[1] * (len(shape) - 1))
    expect = np.log1p(steps * np.exp(np.longdouble(-0.3))).astype(np.float64)
    x = operand(values, "float64")
    check("logcumsumexp", x, dim=0, expect=np.broadcast_to(expect, shape), ulps=0.1, scale=1.0)


@given(operands(), st.sampled_from([1, 2, 64, 2048]))
def test_histc(x, bins):
    expect, _ = np.histogram(x.exact.astype(np.float64), bins, (-3, 5))
    check("histc", x, bins=bins, min=-3, max=5, expect=expect, result_dtype="int64")


def test_histc_counts_past_the_input_dtype():
    check("histc", operand(np.full(3000, 0.5), "float16"), bins=1, expect=np.array([3000]))


def test_histc_of_huge_values():
    check("histc", operand([-1.7e308, 1, 1.7e308], "float64"), bins=3, expect=np.array([1, 1, 1]))
    check("histc", operand([1e300, 1e300], "float64"), bins=3, expect=np.array([0, 2, 0]))


@given(
    operands(
        INTEGERS, fills=("positive", "ties"), shape=st.sampled_from([(1,), (1_027,), (99_999,)])
    ),
    st.sampled_from([0, 7, 3_000]),
    st.sampled_from(FLOATS),
)
def test_bincount(x, minlength, dtype):
    expect = np.bincount(x.exact, minlength=minlength)
    check("bincount", x, minlength=minlength, expect=expect, result_dtype="int64")
    weights = sample(x.shape, dtype, "stepped", "positive")
    sums = np.zeros(expect.shape, np.longdouble)
    np.add.at(sums, x.exact, weights.exact.astype(np.longdouble))
    check("bincount", x, weights=weights, minlength=minlength, expect=sums.astype(float), ulps=1)


def test_bincount_of_a_part_that_takes_several_rounds():
    values = np.arange(1_100_000) % 70_001
    check("bincount", operand(values, "int32"), expect=np.bincount(values))
