"""Quantiles, modes, running extremes and histograms."""

import itertools
import math

import torch
from framework import Case, cases

from c_api.abi import DTYPES
from support.operands import FLOATS, INTEGERS, LAYOUTS, assorted, operand, sample

FILLS = ("normal", "ties", "extreme")
DIMS = ((0, False), (1, True), (-1, False), (3, False), (-4, False))
METHODS = ("linear", "lower", "higher", "midpoint", "nearest")


def _floating(x, dtype):
    default = torch.float64 if x.dtype in (torch.int32, torch.int64) else torch.get_default_dtype()
    return dtype or (x.dtype if x.is_floating_point() else default)


def _with_lowest_index(function, x, dim, keepdim, dtype):
    """Wick takes bool and `dtype`, and gives the lowest index that holds the value."""
    x = x.to(dtype or x.dtype).contiguous()  # PyTorch misreads a dim of stride 0
    numbers = x.to(torch.uint8) if x.dtype == torch.bool else x
    chosen = function(numbers, dim, True).values
    holds_it = (numbers == chosen) | (numbers.isnan() & chosen.isnan())
    index = holds_it.to(torch.uint8).argmax(dim, True)
    return tuple(t if keepdim else t.squeeze(dim) for t in (x.gather(dim, index), index))


def nanmedian(x, dim=None, keepdim=False, dtype=None):
    if dim is not None:
        return _with_lowest_index(torch.nanmedian, x, dim, keepdim, dtype)
    value, _ = _with_lowest_index(torch.nanmedian, x.flatten(), 0, False, dtype)
    if value.is_floating_point():  # the same value, whose ties share its gradient
        value = x.to(value.dtype).contiguous().nanmedian()
    return value.reshape([1] * x.ndim * keepdim)


def mode(x, dim=-1, keepdim=False, dtype=None):
    return _with_lowest_index(torch.mode, x, dim, keepdim, dtype)


@cases("nanmedian", reference=nanmedian)
def nanmedians(op):
    yield from choices(FILLS)


@cases("mode", reference=mode)
def modes(op):
    yield from choices(("normal", "ties"))  # PyTorch's order of NaNs is undefined


def choices(fills):
    for fill in fills:
        for x in assorted(fill=fill):
            yield from (Case(x, dim=dim, keepdim=keepdim) for dim, keepdim in DIMS)
            yield Case(x)
            yield Case(x, keepdim=True)
    for source, target in itertools.product(DTYPES, repeat=2):
        yield Case(sample((5, 9), source, fill="positive"), dim=0, dtype=target)


def quantile(x, q, dim=None, keepdim=False, interpolation="linear", dtype=None):
    """Wick takes every dtype, and computes in float64."""
    if dtype and not dtype.is_floating_point:
        raise TypeError("dtype must be floating")
    numbers = x.to(dtype or x.dtype).double()
    q = q.double() if isinstance(q, torch.Tensor) else q
    return numbers.quantile(q, dim, keepdim, interpolation=interpolation).to(_floating(x, dtype))


@cases("quantile", reference=quantile, ulps=1, scale=1.0)
def quantiles(op):
    vector = operand([0.5, 0, 0.3, 1], "float64")
    for x, method in zip(assorted(), itertools.cycle(METHODS)):
        for (dim, keepdim), q in itertools.product(DIMS, (0.4, vector)):
            yield Case(x, q, dim=dim, keepdim=keepdim, interpolation=method)
        yield Case(x, 0.75)
        yield Case(x, vector, keepdim=True)
    x = sample((4, 5))
    for q in (0, 1, -0.1, 1.1, math.nan, operand([[0.5]], "float32"), operand([], "float32")):
        yield Case(x, q)
    yield Case(x, 0.5, interpolation="cubic")
    yield Case(x, 0.5, dim=[0, -2]).refused()
    yield Case(operand([[1, math.nan], [2, 3]], "float32"), vector, dim=1)
    yield from (Case(x, 0.3, dtype=dtype) for dtype in DTYPES)


def _scan(op):
    def reference(x, dim=None, dtype=None):
        """Without a dim, Wick flattens. It takes `dtype`, and integers for logcumsumexp."""
        x = x.to(_floating(x, dtype) if op == "logcumsumexp" else dtype or x.dtype)
        if op == "logcumsumexp" and not x.is_floating_point():
            raise TypeError("dtype must be floating")
        if dim is not None and not -max(x.ndim, 1) <= dim < max(x.ndim, 1):
            raise IndexError("PyTorch lets a bad dim pass when there is nothing to scan")
        return getattr(torch, op)(*((x.flatten(), 0) if dim is None else (x, dim)))

    return reference


@cases("cummax", "cummin", "logcumsumexp")
def scans(op):
    found = [
        Case(x, dim=dim)
        for fill in FILLS
        for x in assorted(fill=fill)
        for dim in (None, 0, 1, -1, 3, -4)
    ]
    found += [Case(sample((5, 9), fill="positive"), dim=0, dtype=dtype) for dtype in DTYPES]
    for case in found:
        yield case.like(_scan(op)).within(int(op == "logcumsumexp"), 1.0)


def histc(x, **options):
    """Wick takes every dtype, places in float64, and counts in int64."""
    x = x.double()
    if x.unique().numel() == 1 and options.get("min") == options.get("max") and x.isfinite().all():
        x = x * 0  # PyTorch's range is x - 1 to x + 1, whose rounding can move x off the middle
    return torch.histc(x, **options).long()


@cases("histc", reference=histc)
def histograms(op):
    for fill in ("normal", "ties"):
        for x in assorted(fill=fill):
            yield Case(x)
            yield Case(x, bins=7, min=2, max=2)
            yield Case(x, bins=1)
    for x in assorted(fill="extreme"):
        yield Case(x, bins=5, min=-2, max=3)
    x = sample((9,))
    yield from (Case(x, bins=0), Case(x, bins=-1), Case(x, min=2, max=1), Case(x, max=math.inf))
    yield from (Case(x, min=math.nan), Case(x, bins=2**31).refused())
    yield from (Case(operand([1, odd], "float32")) for odd in (math.nan, math.inf))
    weighted = Case(operand([1, 2, 1]), bins=2, weights=operand([0.5, 4, 2]))
    yield weighted.like(lambda x, bins, weights: torch.histogram(x, bins, weight=weights).hist)
    yield Case(x, weights=operand([-1])).refused()


@cases("bincount")
def bincounts(op):
    for x in assorted(fill="ties"):
        # PyTorch lets an empty vector of any dtype pass.
        yield Case(x, minlength=2) if x.dtype in INTEGERS else Case(x).refused()
    for dtype, layout in itertools.product(DTYPES, LAYOUTS):
        x = sample((50,), "int16", layout, "positive")
        weights = sample((50,), dtype, layout, "positive")
        yield Case(x, weights=weights, minlength=12).within(int(dtype in FLOATS))
    x = operand([1, 2], "int64")
    yield from (Case(x, minlength=-1), Case(x, weights=sample((3,))), Case(operand([-1], "int8")))
    yield from (Case(operand([huge], "int64")).refused() for huge in (2**59, 2**63 - 1))
