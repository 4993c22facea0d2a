"""Scans and differences against NumPy, on every instruction set and thread count."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wick
from c_api import to_numpy
from c_api.abi import DTYPES
from support.judge import check, check_integers
from support.operands import FLOATS, operand, rounded, run, sample
from support.seeds import generator
from support.strategies import dim_of, operands

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

# A shape and a dim for each way in which the work is shared out.
PLANS = {
    "one row in segments": ((300_001,), 0),
    "two rows in segments": ((2, 50_003), 1),
    "narrow columns in segments": ((70_001, 3), 0),
    "wide columns in segments": ((2, 9_001, 21), 1),
    "two strips in segments": ((601, 1_030), 0),
    "whole strips": ((37, 4_099), 0),
    "whole rows": ((35, 9_001), 1),
    "short rows": ((30_001, 3), 1),
    "short narrow columns": ((5_001, 7, 2), 1),
    "short wide columns": ((2_001, 6, 5), 1),
}


def check_scan(op, x, dim, dtype=None):
    result_dtype = dtype or (x.dtype if x.dtype in FLOATS else "int64")
    values = rounded(x.exact, dtype) if dtype else x.exact
    options = {"dim": dim, "dtype": dtype, "result_dtype": result_dtype}
    if result_dtype not in FLOATS:
        expect = getattr(np, op)(values.astype(np.int64).astype(object), dim)
        check_integers(op, x, expect=expect, **options)
        return
    expect = getattr(np, op)(values.astype(np.longdouble), dim)
    ulps, scale = 1, 0.0
    if result_dtype == "float64":  # each step may round the same way
        ulps += (values.size if dim is None else values.shape[dim]) / 64
    if op == "cumsum":  # only a float64 result can show what a float64 sum loses
        scale = np.cumsum(np.abs(values), dim, np.float64)
        scale *= 1 if result_dtype == "float64" else 2.0**-24
    check(op, x, expect=expect.astype(np.float64), ulps=ulps, scale=scale, **options)


def dim_or_none(x):
    return st.none() | dim_of(x) if x.ndim else st.none()


@given(operands(), st.data())
def test_cumsum(x, data):
    check_scan("cumsum", x, data.draw(dim_or_none(x)))


@given(operands(fills=("unit", "sparse")), st.data())
def test_cumprod(x, data):
    check_scan("cumprod", x, data.draw(dim_or_none(x)))


@given(operands(fills=("positive",)), st.sampled_from(DTYPES[1:]), st.data())
def test_the_input_is_cast_first(x, dtype, data):
    check_scan("cumsum", x, data.draw(dim_or_none(x)), dtype)


@pytest.mark.parametrize("dtype", ["int8", "bfloat16", "float32", "float64"])
@pytest.mark.parametrize("plan", PLANS)
def test_every_plan(plan, dtype):
    shape, dim = PLANS[plan]
    check_scan("cumsum", sample(shape, dtype), dim)
    check_scan("cumprod", sample(shape, dtype, fill="unit"), dim)


def test_the_state_is_wider_than_the_dtype():
    (sums,) = run("cumsum", operand(np.ones(3000), "float16"))
    assert to_numpy(sums)[-1] == 3000
    check("cumsum", operand([200, 100, 7], "uint8"), expect=[200, 300, 307], result_dtype="int64")
    check("cumsum", operand([3e38, 3e38, -3e38]), expect=[3e38, np.inf, 3e38])


@pytest.mark.parametrize("dtype", ["int32", "int64"])
def test_integers_never_wrap(dtype):
    odd = sample((100_000,), dtype, fill="extreme").exact | 1
    check_scan("cumsum", operand(odd, dtype), 0)
    check_integers("cumprod", operand(odd, dtype), expect=math.prod(odd[:9].tolist()))


@pytest.mark.parametrize(("dtype", "reach"), [("float32", 126), ("float64", 1022)])
@pytest.mark.parametrize("shape", [(40,), (40, 9), (80_000,), (40_000, 5)])
@pytest.mark.parametrize("direction", [1, -1])
def test_a_product_comes_back_from_overflow_and_underflow(dtype, reach, shape, direction):
    away = generator().integers(reach // 2, reach, (shape[0] // 2, *shape[1:])) * direction
    powers = np.concatenate([away, -away[::-1]])
    expect = np.ldexp(1.0, np.cumsum(powers, 0).clip(-2000, 2000))
    assert (expect[-1] == 1).all() and np.isin(expect, (0, np.inf)).any()
    check("cumprod", operand(np.ldexp(1.0, powers), dtype), dim=0, expect=expect)


def test_a_product_of_special_values():
    tiny, huge, inf, nan = 2.0**-1074, 2.0**1023, np.inf, np.nan
    x = [[3 * tiny, huge, huge], [huge, huge, 0], [0, inf, 1], [inf, tiny, -tiny], [2, nan, 0]]
    expect = [
        [3 * tiny, 3 * 2.0**-51, 3 * 2.0**972],
        [huge, inf, 0],
        [0, nan, nan],
        [inf, inf, -inf],
        [2, nan, nan],
    ]
    check("cumprod", operand(x, "float64"), dim=1, expect=expect)


def test_a_segment_may_overflow_where_the_running_sum_does_not():
    x = np.zeros(100_000)
    x[[0, 50_000, 50_001]] = -1.5e308, 1.5e308, 1.5e308
    check("cumsum", operand(x, "float64"), expect=np.cumsum(x))


@given(operands(min_dims=1), st.integers(0, 4), st.data())
def test_diff(x, n, data):
    dim = data.draw(dim_of(x))
    expect = x.values
    for _ in range(n):
        expect = rounded(np.diff(expect, axis=dim), x.dtype)
    check("diff", x, dim=dim, n=n, expect=expect, result_dtype=x.dtype)


def test_a_huge_order_with_an_empty_result_takes_no_steps():
    check("diff", sample((2, 5)), n=2**63 - 1, expect=np.zeros((2, 0)))
    nothing = wick.zeros([0, 2**50])
    assert wick.diff(nothing, n=2**49).shape == (0, 2**49)
