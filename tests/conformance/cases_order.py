"""Order statistics."""

import itertools

import torch
from framework import Case, cases

from cwick import DTYPES
from support.operands import assorted, sample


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
