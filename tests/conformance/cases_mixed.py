"""Padding, sums through an index, diagonals, and products that sum over no dim."""

import itertools

import torch
from cases_index import EXTREMES, positions, resized, size_of
from cases_shape import HUGE, RANK_16, integers
from framework import Case, cases
from torch.nn import functional

from c_api.abi import DTYPES
from support.operands import LAYOUTS, operand, rounded, sample


def few(shape=(3, 4, 5), fill="normal"):
    """One shape in every dtype and layout, and the odd shapes."""
    yield from (sample(shape, dtype, fill=fill) for dtype in DTYPES)
    yield from (sample(shape, layout=layout, fill=fill) for layout in LAYOUTS)
    yield from (sample(odd) for odd in ((), (0,), (1,), (4,), (1, 3), (0, 2), (2, 0, 3)))


@cases("tril", "triu", "diag")
def diagonals(op):
    for x in few((3, 4) if op == "diag" else (2, 3, 4), "extreme"):
        yield from (Case(x, diagonal=diagonal) for diagonal in (-4, -1, 0, 2, 5))
    yield from (Case(sample((3, 4)), diagonal=diagonal) for diagonal in (-HUGE // 2, HUGE))


@cases("trace", reference=lambda x: x.diagonal().sum() if x.ndim == 2 else x.trace(), ulps=1)
def traces(op):
    yield from map(Case, few((3, 4)))


@cases("outer", "kron")
def products(op):
    for x in few((3,) if op == "outer" else (2, 3)):
        for other in (sample((2,), x.dtype), sample((2,), "uint8"), sample((2, 1, 3), x.dtype)):
            case = Case(x, other)
            yield case.like(lambda a, b: getattr(torch, op)(a.contiguous(), b))
    yield Case(sample((2,)), sample((), "float64"))
    yield Case(sample(RANK_16), sample((2, 3)))
    yield Case(sample((2,) * 9), sample((2,) * 8)).refused()


@cases("cross", ulps=1)
def crosses(op):
    for x, options in itertools.product(few((2, 3, 3)), ({}, {"dim": -1}, {"dim": 0})):
        pair = x, sample(x.shape, x.dtype, seed=1)
        if x.dtype == "float64":  # short enough that the reference's products are exact
            pair = [operand(rounded(z.values, "float32"), "float64") for z in pair]
        yield Case(*pair, **options)
    for shape in ((1, 3), (3,), (2, 3), (4, 1)):
        yield Case(sample((4, 3)), sample(shape))
    yield Case(sample((3,)), sample((3,), "float64"))


@cases("unbind")
def unbinds(op):
    yield from (Case(x, dim=dim) for x in few() for dim in (0, -1, 2))


@cases("nonzero")
def nonzeros(op):
    yield from map(Case, (*few(fill="ties"), *few(fill="extreme"), sample(RANK_16, "bool")))


@cases("one_hot", reference=functional.one_hot)
def one_hots(op):
    yield from (Case(integers([1, 0], dtype)) for dtype in DTYPES)
    for shape, classes in itertools.product([(), (0,), (5,), (2, 3)], (-2, -1, 0, 1, 6)):
        yield Case(positions(shape, 4, layout="transposed"), num_classes=classes)
    yield from (Case(integers([0, position]), num_classes=4) for position in EXTREMES)
    yield Case(integers([-1, -2]))


def pad_any_rank(x, pad, mode):
    """PyTorch's modes take few ranks and dtypes, so they pad the positions of one dim at a time."""
    if len(pad) > 2 * x.ndim:
        raise ValueError("too many pads")
    for i in range(len(pad) // 2):
        places = torch.arange(x.shape[-1 - i]).double()[None, None]
        x = x.index_select(
            -1 - i, functional.pad(places, pad[2 * i : 2 * i + 2], mode)[0, 0].long()
        )
    return x


@cases("pad", reference=functional.pad)
def pads(op):
    for x in few():
        yield Case(x, [1, 2], value=1)
        yield Case(x, [-1, 2, 2, 0, 1, -1])
    x = sample((2, 2, 3))
    yield from (Case(x, pad) for pad in ([], [1], [HUGE, HUGE]))
    for pad in itertools.product((-4, -2, -1, 0, 2, 3, 4), repeat=2):
        yield from (Case(x, list(pad), mode=mode) for mode in ("constant", "reflect", "replicate"))
        case = Case(x, list(pad), mode="circular")
        yield case.refused() if max(pad) > 3 + sum(min(n, 0) for n in pad) else case
    for mode in ("reflect", "replicate", "circular"):
        yield Case(sample((2, 3, 4, 5)), [2, 1, 1, 2, 1, -1], mode=mode)
        yield Case(x, [1, 1], mode=mode, value=2)
        for x_any in few():
            if x_any.stored.size:
                yield Case(x_any, [2, -1, 1, 2], mode=mode).like(pad_any_rank)
    yield Case(sample((2,), "uint8"), [1, 1], value=300)


@cases("scatter_add", reference=lambda x, index, src, dim=0: x.scatter_add(dim, index, src), ulps=1)
def scatter_adds(op):
    for x, dim in itertools.product(few(), (0, -1, 2)):
        index = positions(resized(x, dim, 6) if x.ndim else (), size_of(x, dim))
        yield Case(x, index, sample(index.shape, x.dtype, "transposed", seed=1), dim=dim)
    x, index = sample((4, 5)), positions((3, 4), 4, "int32")
    yield from (Case(x, index, sample(shape)) for shape in [(5, 6), (2, 4), (12,)])
    yield Case(x, index, sample((3, 4), "float64")).refused()
    yield Case(x, index, 2).like(lambda x, index, n: x.scatter_add(0, index, torch.full_like(x, n)))
    yield from (Case(sample((4,)), integers([0, at]), sample((2,))) for at in EXTREMES)


def index_add(x, index, source, dim=0, alpha=1):
    return torch.index_add(x, dim, index, source, alpha=alpha)


@cases("index_add", reference=index_add, ulps=1)
def index_adds(op):
    for x, dim in itertools.product(few(), (0, -1)):
        if x.stored.size:
            count = 6 if x.ndim else 1
            source = sample(resized(x, dim, count), x.dtype, "stepped", seed=1)
            yield Case(x, positions((count,), size_of(x, dim)), source, dim=dim, alpha=2)
    x, index = sample((4, 5)), positions((3,), 4, "int32")
    yield from (Case(x, index, sample(shape), alpha=-0.3) for shape in [(3, 5), (2, 5), (3, 4)])
    yield Case(x, index, sample((3, 5)), dim=2)
    yield Case(x, integers([]), sample((0, 5)))
    yield Case(x, integers([[0]]), sample((1, 5)))
    yield Case(x, index, sample((3, 5), "float64")).refused()
    yield Case(sample((4,), "int32"), index, sample((3,), "int32"), alpha=0.5).refused()
    yield from (Case(sample((4,)), integers([0, at]), sample((2,))) for at in EXTREMES)
