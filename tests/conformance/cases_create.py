"""Creation ops. Wick's default dtype is float32 for all of them."""

import itertools
import math

import torch
from framework import Case, cases

from c_api.abi import DTYPES
from support.operands import FLOATS

SHAPES = ([], [0], [5], [2, 0, 3], [3, 4], [1] * 16, [-1], [2, -3], [2**62, 4])


def float_by_default(function):
    return lambda *args, dtype=None, **options: function(
        *args, dtype=dtype or torch.get_default_dtype(), **options
    )


@cases("zeros", "ones")
def constants(op):
    for shape in SHAPES:
        yield Case(shape)
        yield from (Case(shape, dtype=dtype) for dtype in DTYPES)
    yield Case(3, device="cpu")
    yield Case(3, device="nowhere")
    yield Case([1] * 17).refused()


@cases("full", reference=float_by_default(torch.full))
def fills(op):
    yield from (Case(shape, 7) for shape in SHAPES)
    values = [True, False, 0, -1, -1.5, 0.1, 2.75, 127, 128, -128, -129, 255, 256, -255, -256]
    values += [65504, 70000, 2**31, 2**53 + 1, -(2**63), 1e19, 1e39, math.inf, math.nan]
    for dtype, value in itertools.product(DTYPES, values):
        yield Case([3], value, dtype=dtype)


def arange(end, start=0, step=1, dtype=None):
    return torch.arange(start, end, step, dtype=dtype or torch.get_default_dtype())


@cases("arange", reference=arange)
def ranges(op):
    yield from (Case(end) for end in (0, 1, 5, 2.5, -1, 70_000, math.inf, math.nan, 1e30))
    for dtype in DTYPES:
        for start, end, step in itertools.product((-3, 0, 7), (-3, 0, 100), (-2, 0, 1, 3)):
            yield Case(end, start=start, step=step, dtype=dtype)
    for dtype, step in itertools.product(FLOATS, (0.1, 0.25, 1 / 3, -0.1, 1e-3, 7.5)):
        yield Case(3, start=0.5, step=step, dtype=dtype).within(1)
    yield Case(2**62 + 5, start=2**62, dtype="int64")
    yield Case(-(2**62), start=2**61, step=-(2**60) - 1, dtype="int64")
    # PyTorch truncates the start and the step; Wick truncates the values.
    yield Case(4, start=0.5, step=1.5, dtype="int32").like(
        lambda end, dtype, **options: arange(end, **options, dtype=torch.float64).to(dtype)
    )


# Around a group of normals, the state of the generator (624 words), and a batch.
COUNTS = (1, 2, 3, 15, 16, 17, 31, 32, 311, 313, 623, 624, 625, 5000, 2**17 + 21)


@cases("rand", "randn")
def draws(op):
    # An angle is rounded before its sine is taken, so the error follows the radius, not the value.
    tolerance = (0, 0) if op == "rand" else (4, 1)
    for dtype, count in itertools.product(FLOATS, COUNTS):
        allowed = (1, 2**-10) if op == "randn" and dtype in FLOATS[:2] else tolerance
        yield Case([count], dtype=dtype).seeded(count).within(*allowed)
    for seed in (0, 2**32 + 7, 2**64 - 1):
        yield Case([4, 5]).seeded(seed).within(*tolerance)
    yield from (Case(shape).seeded(1).within(*tolerance) for shape in SHAPES)
    yield from (Case([3], dtype=dtype) for dtype in DTYPES if dtype not in FLOATS)
