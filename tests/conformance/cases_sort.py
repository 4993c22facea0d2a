import itertools

import torch
from framework import Case, cases

from c_api.abi import DTYPES
from support.operands import assorted, operand, sample


def sort(x, dim=-1, descending=False):
    return tuple(torch.sort(x.contiguous(), dim=dim, descending=descending, stable=True))


@cases("sort", reference=sort)
def sorts(op):
    for x in assorted(fill="extreme"):
        yield Case(x)
    for x in assorted(fill="ties"):
        yield Case(x, dim=0, descending=True)
    for dim in (1, -2, 2, -3):
        yield Case(sample((40, 9), fill="extreme"), dim=dim, descending=True)


@cases("argsort", reference=lambda x, **options: sort(x, **options)[1])
def argsorts(op):
    yield from sorts(op)


@cases("msort", reference=lambda x: sort(x, 0)[0])
def msorts(op):
    for x in assorted(fill="extreme"):
        yield Case(x)


def unique(x, dim=None, inverse=False, counts=False):
    return torch.unique(x, return_inverse=inverse, return_counts=counts, dim=dim)


@cases("unique", reference=unique)
def uniques(op):
    for x in assorted(fill="ties"):
        yield Case(x)
        yield Case(x, inverse=True, counts=True)
    for dtype, dim in itertools.product(DTYPES, (0, 1, -1, 3)):
        rows = operand(sample((30, 2, 2), "int8", fill="ties").exact.clip(0, 1), dtype)
        yield Case(rows, dim=dim, inverse=dim != 1, counts=dim >= 0)
    yield Case(operand([[0.0, 1], [-0.0, 1], [-1, 2]]), dim=0, counts=True)
    yield Case(operand([2, float("nan"), 1, float("nan"), 2]))


def ascending(shape, dtype):
    values = sample(shape, dtype, fill="ties").exact.copy()
    values.sort()
    return operand(values, dtype, "transposed")


def search(sorted_rows, values, right=False):
    """Wick takes bool."""
    numbers = (x.to(torch.uint8) if x.dtype == torch.bool else x for x in (sorted_rows, values))
    return torch.searchsorted(*(x.contiguous() for x in numbers), right=right)


def bucketize(values, boundaries, right=False):
    if boundaries.ndim != 1:
        return torch.bucketize(values, boundaries)
    return search(boundaries, values, right)


@cases("searchsorted", reference=search)
def searches(op):
    for dtype in DTYPES:
        for right in (False, True):
            values = sample((3, 4), dtype, "transposed", "ties", seed=1)
            yield Case(ascending((7,), dtype), values, right=right)
            yield Case(ascending((3, 6), dtype), values, right=right)
        yield Case(ascending((7,), dtype), sample((5,)))
    for rows, values in (
        ((0,), (2,)),
        ((3, 0), (3, 2)),
        ((3, 2), (2, 2)),
        ((3, 2), (2,)),
        ((), (2,)),
    ):
        yield Case(sample(rows), sample(values))


@cases("bucketize", reference=bucketize)
def buckets(op):
    for x in assorted(fill="ties"):
        yield Case(x, ascending((5,), x.dtype))
        yield Case(x, ascending((4,), "float64"), right=True)
    yield Case(sample((2, 2)), ascending((2, 2), "float32"))
