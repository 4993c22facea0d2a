"""Arithmetic, comparisons, `where` and conversions."""

import itertools

import torch
from framework import Case, cases

from c_api.abi import DTYPES
from support.operands import FLOATS, LAYOUTS, assorted, operand, sample

COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
SHAPE_PAIRS = [
    ((), ()),
    ((0,), ()),
    ((2, 0), (1,)),
    ((3, 1), (4,)),
    ((2, 1, 4), (3, 1)),
    ((2, 3), (2, 4)),
    ((2,), (0,)),
]


def alike():
    """Pairs of one dtype."""
    for dtype in DTYPES:
        for left, right in SHAPE_PAIRS:
            yield sample(left, dtype), sample(right, dtype, seed=1)
        for fill in ("ties", "extreme"):
            yield sample((37,), dtype, fill=fill), sample((37,), dtype, fill=fill, seed=1)
    for left, right in itertools.product(LAYOUTS, repeat=2):
        yield sample((3, 4, 5), layout=left), sample((3, 4, 5), layout=right, seed=1)


def mixed():
    """Each step of promotion: a tensor beside a tensor, a 0-d tensor and a number."""
    for left, right in itertools.product(DTYPES, repeat=2):
        for shapes in (((9,), (9,)), ((9,), ()), ((), (9,)), ((), ())):
            yield sample(shapes[0], left), sample(shapes[1], right, fill="positive", seed=1)
    for dtype, shape, number in itertools.product(DTYPES, ((), (9,)), (True, 0, 3, -2, 2.5, 0.1)):
        yield sample(shape, dtype), number


def is_whole(*args):
    return not any(isinstance(x, float) or getattr(x, "dtype", None) in FLOATS for x in args)


@cases("add", "sub", "mul", "div", *COMPARISONS)
def binary(op):
    for x, y in alike():
        yield Case(x, y)
    for x, y in mixed():
        # An operand may be rounded to the result's dtype first, and a sum may then cancel.
        case = Case(x, y).within(2, scale=8 if op in ("add", "sub") else 0)
        if op in COMPARISONS and "uint8" in (x.dtype, getattr(y, "dtype", None)) and is_whole(x, y):
            # PyTorch wraps a negative number or 0-d tensor around, and so finds that 8 < -2.
            case.like(lambda x, y: getattr(torch, op)(x.long(), torch.as_tensor(y).long()))
        yield case


@cases("add", "sub", "mul", "div")
def number_first(op):
    for dtype, number in itertools.product(DTYPES, (3, 2.5)):
        yield Case(number, sample((9,), dtype)).within(1)


@cases("add", "sub", ulps=2, scale=32)
def alpha(op):
    for dtype, factor in itertools.product(DTYPES, (0, 1, 2, -3, 0.5, True)):
        yield Case(sample((9,), dtype), sample((9,), dtype, seed=1), alpha=factor)


@cases("neg", "abs", "square", "sqrt", "contiguous")
def correctly_rounded(op):
    reference = torch.Tensor.contiguous if op == "contiguous" else None
    for x in itertools.chain(assorted(), assorted(fill="extreme")):
        # PyTorch's own float64 square root is not always the nearest.
        inexact = op == "sqrt" and x.dtype in ("int32", "int64", "float64")
        yield Case(x).like(reference).within(1 if inexact else 0)


@cases("exp", "log", ulps=1)
def transcendental(op):
    for x in itertools.chain(assorted(), assorted(fill="extreme")):
        yield Case(x)
    for dtype in FLOATS:
        yield Case(operand([0.0, -0.0, 1, 1e-40, 1e-7, -104, -87.5, 88.7, 89, 710, -746], dtype))


@cases("where")
def selection(op):
    def mask(x):
        return sample(x.shape, "bool", seed=2)

    for x, y in itertools.chain(alike(), mixed()):
        yield Case(mask(x), x, y)
    yield Case(sample((4, 1), "bool"), 1, 2.5)
    yield Case(sample((4, 1), "bool"), sample((3,)), 0)
    yield Case(sample((4,), "bool"), sample((3,)), 0)
    # Unlike in PyTorch, a mask of any dtype means `!= 0`.
    for dtype, fill in itertools.product(DTYPES, ("ties", "extreme")):
        case = Case(sample((9,), dtype, fill=fill), sample((9,)), sample((9,), seed=1))
        yield case.like(lambda condition, x, y: torch.where(condition != 0, x, y))


@cases("to", reference=torch.Tensor.to)
def conversion(op):
    for source, target in itertools.product(DTYPES, repeat=2):
        # A float outside an integer type's range converts as the CPU sees fit.
        defined = source not in FLOATS or target in (*FLOATS, "bool")
        for x in assorted([source], "extreme" if defined else "positive"):
            yield Case(x, dtype=target)
    for source, target in itertools.product(FLOATS, ("int8", "int16", "int32", "int64")):
        yield Case(sample((37,), source), dtype=target)
    yield Case(sample((3,)), device="cpu")
    yield Case(sample((3,)), device="nowhere")
