"""Scans and differences."""

import itertools

import torch
from framework import Case, cases

from c_api.abi import DTYPES
from support.operands import assorted, operand, sample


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


@cases("cumsum", "cumprod", "logcumsumexp", "cummax", "cummin", ulps=2)
def over_nan(op):
    start = {"cumsum": 0, "cumprod": 1, "cummin": torch.inf}.get(op, -torch.inf)

    def reference(x, dim, skipna):
        return getattr(torch, op)(x.nan_to_num(start), dim)

    for dtype, dim in itertools.product(("float32", "float64"), (0, 1)):
        x = operand([[2, 1, 4], [3, torch.nan, 5], [1, 6, torch.nan]], dtype)
        yield Case(x, dim=dim, skipna=True).like(reference)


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
