"""Order statistics."""

import itertools

import torch
from framework import Case, cases

from c_api.abi import DTYPES
from support.operands import assorted, operand, sample


def median(x, dim=None, keepdim=False, dtype=None):
    """Wick takes bool and `dtype`, refuses an empty input, and gives the lowest of tied indices."""
    x = x.to(dtype or x.dtype).contiguous()  # PyTorch misreads a dim of stride 0
    numbers = x.to(torch.uint8) if x.dtype == torch.bool else x
    if dim is None:
        if x.numel() == 0:
            raise ValueError("the median of nothing")
        return numbers.median().to(x.dtype).reshape([1] * x.ndim * keepdim)
    middle = numbers.median(dim, keepdim=True).values
    holds_it = (numbers == middle) | numbers.isnan()
    index = holds_it.to(torch.uint8).argmax(dim, True)
    return tuple(t if keepdim else t.squeeze(dim) for t in (x.gather(dim, index), index))


@cases("median", reference=median)
def medians(op):
    for fill in ("normal", "ties", "extreme"):
        for x in assorted(fill=fill):
            for dim, keepdim in ((0, False), (1, True), (-1, False), (3, False), (-4, False)):
                yield Case(x, dim=dim, keepdim=keepdim)
            yield Case(x)
            yield Case(x, keepdim=True)
    for source, target in itertools.product(DTYPES, repeat=2):
        yield Case(sample((5, 9), source, fill="positive"), dim=0, dtype=target)
        yield Case(sample((5, 9), source, fill="positive"), dtype=target)
    # Without ties the indices are PyTorch's own.
    for shape, dim in itertools.product(((9, 30), (300, 20)), (0, 1)):
        yield Case(sample(shape, "float64"), dim=dim).like(torch.median)


def of_slices(op, slices, least=1):
    """PyTorch's op on each list of rows, which has numbers and no ties."""

    def reference(x, *q, dim, **_):
        found = []
        for rows in map(torch.tensor, slices):
            enough = torch.tensor(len(rows) >= least)
            if op == "quantile":
                found.append([x[rows].nanquantile(*q, dim).where(enough, torch.nan)])
                continue
            numbers = x[rows].nan_to_num(torch.inf)
            values, places = numbers.min(dim) if op == "mode" else x[rows].nanmedian(dim)
            found.append([values.where(enough, torch.nan), rows[places]])
        results = tuple(torch.stack(each) for each in zip(*found, strict=True))
        return results[0] if op == "quantile" else results

    return reference


@cases("median", "nanmedian", "mode", "quantile")
def conditions(op):
    x = operand([[3, 1], [torch.nan, 8], [2, 6], [5, torch.nan], [9, 4]], "float64")
    keys, odd, even = operand([7, 2, 7, 2, 7], "int64"), [1, 3], [0, 2, 4]
    for options, slices in (
        ({"by": keys}, [odd, even]),
        ({"by": keys, "transform": True}, [even, odd, even, odd, even]),
        ({"window": 3, "step": 2}, [[0, 1, 2], [2, 3, 4]]),
        ({"window": 3, "step": 4, "partial": True, "center": True}, [[0, 1], [3, 4]]),
        ({"by": keys, "min_count": 3}, [odd, even]),
    ):
        case = Case(x, *[0.5] * (op == "quantile"), dim=0, skipna=True, **options)
        yield case.like(of_slices(op, slices, options.get("min_count", 1)))
