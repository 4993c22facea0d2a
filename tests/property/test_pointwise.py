"""Pointwise ops against NumPy in float64, on every instruction set and thread count."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from c_api.abi import DTYPES
from support.judge import check
from support.operands import FLOATS, float_for, operand, rounded
from support.strategies import broadcastable, operands

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

NUMERIC = DTYPES[1:]
COMPARISONS = {
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
}


@st.composite
def pairs(draw, dtypes=DTYPES):
    """Two operands of one dtype that broadcast together."""
    x = draw(operands(dtypes))
    return draw(st.permutations([x, draw(operands([x.dtype], shape=broadcastable(x.shape)))]))


def as_floats(x):
    """An integer is rounded to float32 before anything is computed on it."""
    return rounded(x.exact, float_for(x.dtype)).astype(np.float64)


@pytest.mark.parametrize(
    ("op", "function"), [("add", np.add), ("sub", np.subtract), ("mul", np.multiply)]
)
@given(pair=pairs(NUMERIC))
def test_arithmetic_rounds_correctly_or_wraps(op, function, pair):
    x, y = pair
    check(op, x, y, expect=rounded(function(x.exact, y.exact), x.dtype), result_dtype=x.dtype)


@given(pairs())
def test_div(pair):
    x, y = pair
    check("div", x, y, expect=as_floats(x) / as_floats(y), result_dtype=float_for(x.dtype))


@pytest.mark.parametrize("op", COMPARISONS)
@given(pair=pairs())
def test_comparison(op, pair):
    x, y = pair
    check(op, x, y, expect=COMPARISONS[op](x.exact, y.exact), result_dtype="bool")


@pytest.mark.parametrize(
    ("op", "function"), [("neg", np.negative), ("abs", np.abs), ("square", np.square)]
)
@given(x=operands(NUMERIC))
def test_exact_function(op, function, x):
    check(op, x, expect=rounded(function(x.exact), x.dtype), result_dtype=x.dtype)


@pytest.mark.parametrize(("op", "ulps"), [("sqrt", 0), ("exp", 1), ("log", 1)])
@given(x=operands())
def test_float_function(op, ulps, x):
    check(op, x, expect=getattr(np, op)(as_floats(x)), result_dtype=float_for(x.dtype), ulps=ulps)


@given(pairs(), st.data())
def test_where(pair, data):
    x, y = pair
    mask = data.draw(operands(shape=broadcastable(np.broadcast_shapes(x.shape, y.shape))))
    expect = np.where(mask.exact != 0, x.exact, y.exact)
    check("where", mask, x, y, expect=expect, result_dtype=x.dtype)


@given(operands(), operands(FLOATS, shape=(1,)))
def test_mixed_dtypes_are_converted_on_the_way(x, y):
    """Python compares an int with a float exactly."""
    with np.errstate(invalid="ignore"):
        expect = x.exact.astype(object) > y.exact.astype(object)
    check("gt", x, y, expect=expect, result_dtype="bool")


@pytest.mark.parametrize("target", DTYPES)
@given(data=st.data())
def test_to(target, data):
    x = data.draw(operands())
    if x.dtype in FLOATS and target not in (*FLOATS, "bool"):
        x = data.draw(operands([x.dtype], fills=("positive", "ties")))  # in every integer's range
    check("to", x, dtype=target, expect=rounded(x.exact, target), result_dtype=target)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_every_16_bit_float_and_every_tie_between_two(dtype):
    patterns = np.arange(2**16, dtype=np.uint32)
    if dtype == "float16":
        values = patterns.astype(np.uint16).view(np.float16).astype(np.float32)
    else:
        values = (patterns << 16).view(np.float32)
    check("to", operand(values, dtype), dtype="float32", expect=values)

    ties = (values[:-1].astype(np.float64) / 2 + values[1:] / 2).astype(np.float32)
    near = np.stack([np.nextafter(ties, -np.inf), ties, np.nextafter(ties, np.inf)])
    check("to", operand(near), dtype=dtype, expect=rounded(near, dtype))


@given(operands())
def test_contiguous(x):
    check("contiguous", x, expect=x.exact, result_dtype=x.dtype)
