"""Scans and differences."""

import itertools

import torch
from framework import Case, cases

from cwick import DTYPES
from support.operands import assorted, sample


def dims(x):
    yield {}
    for dim in sorted({0, 1, -1, -x.ndim, x.ndim, -x.ndim - 1}):
        yield {"dim": dim}


def flat_by_default(function):
    """PyTorch wants a `dim`."""

    def reference(x, dim=None, **options):
        return function(x.flatten(), 0, **options) if dim is None else function(x, dim, **options)

    return reference


@cases("cumsum", "cumprod", ulps=1)
def scans(op):
    reference = flat_by_default(getattr(torch, op))
    for x in assorted(fill="normal" if op == "cumsum" else "unit"):
        for options in dims(x):
            yield Case(x, **options).like(reference)
    for dtype, fill, dim in itertools.product(DTYPES, ("ties", "extreme"), (0, 1)):
        yield Case(sample((6, 9), dtype, fill=fill), dim=dim)
    for source, target in itertools.product(DTYPES, repeat=2):
        for layout in ("dense", "stepped"):
            yield Case(sample((3, 8), source, layout, "positive"), dim=1, dtype=target)


def diff(x, dtype=None, **options):
    """`dtype` converts the input first, as in torch.sum."""
    return torch.diff(x.to(dtype or x.dtype), **options)


@cases("diff", reference=diff)
def differences(op):
    for x in itertools.chain(assorted(), assorted(fill="extreme")):
        for options in dims(x):
            yield Case(x, **options)
    # Small whole numbers, since each order is rounded to the dtype.
    for dtype, n, dim in itertools.product(DTYPES, (-1, 0, 1, 2, 3, 4, 5, 6, 100), (0, 1)):
        yield Case(sample((4, 5), dtype, fill="ties"), n=n, dim=dim)
    for source, target in itertools.product(DTYPES, repeat=2):
        for n in (0, 1, 9):
            yield Case(sample((3, 4), source, fill="positive"), n=n, dtype=target)
