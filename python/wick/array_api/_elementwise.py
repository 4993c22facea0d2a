"""Functions of each element."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

import wick
from wick import _core
from wick.array_api._array import Array
from wick.array_api._creation import asarray, promoted, zeros_like
from wick.array_api._dtypes import as_dtype, iinfo

# fmt: off
__all__ = [
    "abs",
    "acos",
    "acosh",
    "add",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "bitwise_and",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "ceil",
    "clip",
    "conj",
    "copysign",
    "cos",
    "cosh",
    "divide",
    "equal",
    "exp",
    "expm1",
    "floor",
    "floor_divide",
    "greater",
    "greater_equal",
    "hypot",
    "imag",
    "isfinite",
    "isinf",
    "isnan",
    "less",
    "less_equal",
    "log",
    "log1p",
    "log2",
    "log10",
    "logaddexp",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "maximum",
    "minimum",
    "multiply",
    "negative",
    "nextafter",
    "not_equal",
    "positive",
    "pow",
    "real",
    "reciprocal",
    "remainder",
    "round",
    "sign",
    "signbit",
    "sin",
    "sinh",
    "sqrt",
    "square",
    "subtract",
    "tan",
    "tanh",
    "trunc",
    "where",
]
# fmt: on

FLOAT = 0.0  # for `least`


class Binary(Protocol):
    def __call__(self, x1: Array | float, x2: Array | float, /) -> Array: ...


def _unary(op: str, least: float | None = None) -> Callable[[Array], Array]:
    def function(x: Array, /) -> Array:
        return Array(_core.call(op, *promoted(x, least=least)))

    function.__doc__ = getattr(wick, op).__doc__.partition("\n")[0]
    return function


def _binary(op: str, least: float | None = None) -> Binary:
    def function(x1: Array | float, x2: Array | float, /) -> Array:
        return Array(_core.call(op, *promoted(x1, x2, least=least)))

    function.__doc__ = getattr(wick, op).__doc__.partition("\n")[0]
    return function


def _comparison(op: str) -> Binary:
    """An integer may lie beyond the dtype of the array that it is compared with."""
    promoting = _binary(op)

    def function(x1: Array | float, x2: Array | float, /) -> Array:
        if {type(x1), type(x2)} == {Array, int}:
            return Array(_core.call(op, x1, x2))
        return promoting(x1, x2)

    function.__doc__ = promoting.__doc__
    return function


acos = _unary("acos", FLOAT)
acosh = _unary("acosh", FLOAT)
asin = _unary("asin", FLOAT)
asinh = _unary("asinh", FLOAT)
atan = _unary("atan", FLOAT)
atanh = _unary("atanh", FLOAT)
cos = _unary("cos", FLOAT)
cosh = _unary("cosh", FLOAT)
exp = _unary("exp", FLOAT)
expm1 = _unary("expm1", FLOAT)
log = _unary("log", FLOAT)
log1p = _unary("log1p", FLOAT)
log2 = _unary("log2", FLOAT)
log10 = _unary("log10", FLOAT)
reciprocal = _unary("reciprocal", FLOAT)
sin = _unary("sin", FLOAT)
sinh = _unary("sinh", FLOAT)
sqrt = _unary("sqrt", FLOAT)
tan = _unary("tan", FLOAT)
tanh = _unary("tanh", FLOAT)
abs = _unary("abs")
ceil = _unary("ceil")
floor = _unary("floor")
isfinite = _unary("isfinite")
isinf = _unary("isinf")
isnan = _unary("isnan")
logical_not = _unary("logical_not")
round = _unary("round")
square = _unary("square")
trunc = _unary("trunc")
bitwise_invert = _unary("bitwise_not")
negative = _unary("neg")

atan2 = _binary("atan2", FLOAT)
copysign = _binary("copysign", FLOAT)
hypot = _binary("hypot", FLOAT)
logaddexp = _binary("logaddexp", FLOAT)
divide = _binary("div", FLOAT)
add = _binary("add")
bitwise_and = _binary("bitwise_and")
bitwise_left_shift = _binary("bitwise_left_shift")
bitwise_or = _binary("bitwise_or")
bitwise_right_shift = _binary("bitwise_right_shift")
bitwise_xor = _binary("bitwise_xor")
logical_and = _binary("logical_and")
logical_or = _binary("logical_or")
logical_xor = _binary("logical_xor")
maximum = _binary("maximum")
minimum = _binary("minimum")
pow = _binary("pow")
floor_divide = _binary("floor_divide")
multiply = _binary("mul")
subtract = _binary("sub")

equal = _comparison("eq")
not_equal = _comparison("ne")
less = _comparison("lt")
less_equal = _comparison("le")
greater = _comparison("gt")
greater_equal = _comparison("ge")


def remainder(x1: Array | float, x2: Array | float, /) -> Array:
    """With the sign of `x2`, which PyTorch does not give to a zero."""
    dividend, divisor = promoted(x1, x2)
    rest = wick.remainder(dividend, divisor)
    return Array(rest.copysign(divisor) if divisor.dtype.kind == "f" else rest)


def positive(x: Array, /) -> Array:
    return asarray(x, copy=True)


conj = real = positive


def imag(x: Array, /) -> Array:
    return zeros_like(x)


def sign(x: Array, /) -> Array:
    return Array(wick.where(wick.isnan(x), x, wick.sign(x)))


def signbit(x: Array, /) -> Array:
    return copysign(1, x) < 0


def where(condition: Array, x1: Array | float, x2: Array | float, /) -> Array:
    return Array(wick.where(asarray(condition, dtype=as_dtype(bool)), *promoted(x1, x2)))


def clip(x: Array, /, min: Array | float | None = None, max: Array | float | None = None) -> Array:
    """An integer beyond the dtype on its own side binds nothing."""
    limits = iinfo(x) if x.dtype.kind in "iu" else None
    if min is not None and not (limits and isinstance(min, int) and min < limits.min):
        x = maximum(x, min)
    if max is not None and not (limits and isinstance(max, int) and max > limits.max):
        return minimum(x, max)
    return positive(x)


def _same_bits(x: Any, dtype: wick.DType) -> wick.Tensor:
    return _core.from_bytes(_core.to_bytes(x, x.dtype), dtype).reshape(x.shape)


def nextafter(x1: Array | float, x2: Array | float, /) -> Array:
    """Floats of one sign are in the order of their bits."""
    start, goal = (x._wick_tensor for x in promoted(x1, x2, least=FLOAT))
    words: wick.DType = "int32" if start.dtype == "float32" else "int64"
    start = wick.where(start == 0, wick.copysign(start, goal), start)
    outwards = (start == 0) | ((start < goal) == (start > 0))
    moved = _same_bits(_same_bits(start, words) + (2 * outwards.to(dtype=words) - 1), start.dtype)
    return Array(
        wick.where(
            start == goal, goal, wick.where(start.isnan() | goal.isnan(), start + goal, moved)
        )
    )
