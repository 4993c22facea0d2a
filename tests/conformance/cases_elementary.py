"""The unary functions. tests/property/test_elementary.py holds them to their stated errors."""

import math
import re

import torch
from framework import Case, cases

from c_api.abi import DTYPES
from support.operands import FLOATS, operand, sample
from wick._table import ops

ORDINARY = [0.0, -0.0, 0.25, 0.5, -0.75, 1, -1, 1.5, 2.5, -2.5, 3, 7.25, 30, math.nan]


def operands():
    for dtype in DTYPES:
        yield sample((11,), dtype)
    for dtype in FLOATS:
        yield operand([*ORDINARY, math.inf, -math.inf], dtype)
    yield from (sample(()), sample((2, 0)), sample((3, 5), layout="transposed"))


def stated_ulps(op):
    return float(re.search(r"([\d.]+) ulp", ops()[op].details)[1])


@cases("round", "floor", "ceil", "trunc", "frac", "sign", "sgn", "relu")
def exact(op):
    return map(Case, operands())


@cases("exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sigmoid", "reciprocal", "rsqrt")
@cases("sin", "cos", "tan", "asin", "acos", "atan", "deg2rad", "rad2deg", "erf", "erfc", "logit")
@cases("sinh", "cosh", "tanh", "asinh", "acosh", "atanh")
def inexact(op):
    for x in operands():
        yield Case(x).within(stated_ulps(op))


@cases("sinc", "lgamma", "digamma")
def cancelling(op):
    for x in operands():
        yield Case(x).within(stated_ulps(op), scale=1)


@cases("i0")
def bessel(op):
    def reference(x):  # PyTorch gives NaN for an infinity
        return torch.where(x.isinf(), math.inf, torch.i0(x))

    for x in operands():
        yield Case(x).like(reference).within(stated_ulps(op))


@cases("logit")
def clamped_logit(op):
    for x in operands():
        yield Case(x, eps=0.125).within(stated_ulps(op))
    yield Case(sample((3,)), eps="small")


@cases("silu", reference=torch.nn.functional.silu)
def silu(op):
    for x in operands():
        yield Case(x).within(stated_ulps(op))


@cases("gelu", reference=torch.nn.functional.gelu)
def gelu(op):
    for x in operands():
        for approximate in ("none", "tanh"):
            yield Case(x, approximate=approximate).within(stated_ulps(op), scale=1)
    yield Case(sample((3,)), approximate="sigmoid")
