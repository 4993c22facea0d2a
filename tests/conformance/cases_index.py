"""Ops that an index or a mask steers."""

import itertools

import torch
from cases_shape import RANK_16, dims_around, inputs, integers
from framework import Case, cases

from c_api.abi import DTYPES
from support.operands import LAYOUTS, assorted, sample
from support.seeds import generator

EXTREMES = (-(2**63), -5, -4, -1, 3, 4, 2**32, 2**63 - 1)


def size_of(x, dim):
    return x.shape[dim] if -x.ndim <= dim < x.ndim else 1


def positions(shape, size, dtype="int64", layout="dense"):
    return integers(generator(size).integers(0, max(size, 1), shape), dtype, layout)


def resized(x, dim, size):
    return tuple(size if d == dim % x.ndim else n for d, n in enumerate(x.shape))


def indexings():
    """An input, an index with a position for each element, and a dim: valid or not."""
    for x in inputs():
        for dim in dims_around(x):
            yield x, positions(resized(x, dim, 3), size_of(x, dim)), dim
    x = sample((3, 4, 5))
    for dim, layout, dtype in itertools.product(range(3), LAYOUTS, ("int64", "int32")):
        yield x, positions((3, 4, 5), x.shape[dim], dtype, layout), dim
    shapes = [(), (2,), (0,), (2, 2), (1, 3, 1), (2, 9, 2), (4, 2, 2), (3, 0, 5), (9, 0, 9)]
    for shape in shapes:
        yield x, positions(shape, 4), 1
    for shape, index_shape in itertools.product([(), (1,), (3,)], [(), (1,), (2,), (1, 1)]):
        yield sample(shape), positions(index_shape, 1), 0
    for dtype in DTYPES:
        yield sample((4,)), integers([1, 0], dtype), 0


@cases("gather", reference=lambda x, index, dim=0: torch.gather(x, dim, index))
def gathers(op):
    yield from (Case(x, index, dim=dim) for x, index, dim in indexings())
    yield from (Case(sample((4,)), integers([0, position])) for position in EXTREMES)


@cases("scatter", reference=lambda x, index, src, dim=0: torch.scatter(x, dim, index, src))
def scatters(op):
    for x, index, dim in indexings():
        yield Case(x, index, sample(index.shape, x.dtype, seed=1), dim=dim)
        yield Case(x, index, 1, dim=dim)
    x, index = sample((4, 5)), positions((3, 4), 4)
    for shape, layout in itertools.product([(3, 4), (5, 6), (2, 4), (3, 3), (12,), ()], LAYOUTS):
        yield Case(x, index, sample(shape, layout=layout, seed=1))
    for dtype in DTYPES:
        yield Case(x, index, sample((3, 4), dtype))
        for number in (True, -1, 2.75, 300, 1e10):
            yield Case(sample((4, 5), dtype), index, number).like(scatter_number(dtype))
    yield from (Case(sample((4,)), integers([0, position]), 1) for position in EXTREMES)


def scatter_number(dtype):
    """The number is checked against the input's own dtype, also when values are run in float64."""
    return lambda x, index, number: x.to(getattr(torch, dtype)).scatter(0, index, number)


@cases("take_along_dim")
def takes(op):
    for x, index, dim in indexings():
        case = Case(x, index, dim=dim)
        yield case.refused() if size_of(x, dim) == 0 and index.stored.size else case
    # Without a dim, PyTorch refuses what it cannot flatten as a view.
    for x in assorted():
        case = Case(x, positions((2, 3), x.stored.size, layout="transposed"))
        yield case.like(lambda x, index: torch.take_along_dim(x.contiguous(), index.contiguous()))
    yield Case(sample((1, 4)), positions((3, 2), 4), dim=1)
    # PyTorch takes every index modulo the size along a dim, and no negative one without a dim.
    for position, options in itertools.product(EXTREMES, ({}, {"dim": 0})):
        case = Case(sample((4,)), integers([0, position]), **options)
        yield case.like(lambda x, index, dim=None: x[index])


@cases("index_select", reference=lambda x, index, dim=0: torch.index_select(x, dim, index))
def selections(op):
    for x in inputs():
        for dim, shape in itertools.product(dims_around(x), [(), (0,), (1,), (6,), (1, 2)]):
            yield Case(x, positions(shape, size_of(x, dim)), dim=dim)
    for dtype, layout in itertools.product(DTYPES, ("dense", "stepped", "broadcast")):
        yield Case(sample((4, 7)), integers([1, 0, 1], dtype, layout))
    for shape, position in itertools.product([(4,), (4, 9), (4, 0)], EXTREMES):
        yield Case(sample(shape), integers([0, position]))


@cases("masked_select", reference=lambda x, mask: torch.masked_select(x, mask != 0))
def masks(op):
    for x in inputs():
        for shape in (x.shape, x.shape[-1:], (), (2, 1, 1, 1), (6,)):
            yield Case(x, sample(shape, "bool"))
    for dtype, layout, fill in itertools.product(DTYPES, LAYOUTS, ("ties", "extreme")):
        yield Case(sample((3, 4, 5)), sample((3, 4, 5), dtype, layout, fill))
    yield Case(sample(()), sample(RANK_16, "bool"))
