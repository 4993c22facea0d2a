"""The k largest."""

import itertools

import torch
from framework import Case, cases

from support.operands import assorted, sample


def topk(x, k, dim=-1, smallest=False, unsorted=False):
    """Wick takes bool, gives ties to the lowest index, and leaves unsorted results in place."""
    numbers = (x.to(torch.uint8) if x.dtype == torch.bool else x).contiguous()
    theirs = numbers.topk(k, dim, largest=not smallest)
    if x.ndim == 0:
        return x.clone(), torch.zeros_like(theirs.indices)
    indices = numbers.argsort(dim=dim, descending=not smallest, stable=True).narrow(dim, 0, k)
    torch.testing.assert_close(numbers.gather(dim, indices), theirs.values, equal_nan=True)
    if unsorted:
        indices = indices.sort(dim).values
    return x.gather(dim, indices), indices


@cases("topk", reference=topk)
def largest(op):
    for fill in ("ties", "extreme"):
        for x in assorted(fill=fill):
            yield Case(x, 1)
            yield Case(x, 3, dim=0, smallest=True)
            yield Case(x, 2, dim=1, unsorted=True)
    for k, dim in itertools.product((-1, 0, 5, 6), (-1, 2, -3)):
        yield Case(sample((4, 5)), k, dim=dim)
    # Without ties the indices are PyTorch's own.
    for k, dim in itertools.product((1, 10, 130), (0, 1)):
        yield Case(sample((300, 200), "float64"), k, dim=dim).like(torch.topk)
