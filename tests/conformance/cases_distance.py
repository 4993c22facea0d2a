"""cdist."""

import itertools
import math

import torch
from framework import Case, cases

from c_api.abi import DTYPES
from support.operands import LAYOUTS, sample

ORDERS = (0, 0.5, 1, 2, 3, math.inf)


def cdist(x, y, p=2):
    """Wick takes every dtype, and promotes."""
    dtype = torch.promote_types(x.dtype, y.dtype)
    x, y = x.to(dtype).double(), y.to(dtype).double()
    result = torch.cdist(x, y, p, compute_mode="donot_use_mm_for_euclid_dist")
    return result.to(dtype if dtype.is_floating_point else torch.get_default_dtype())


@cases("cdist", reference=cdist, ulps=1)
def cdists(op):
    shapes = (
        ((3, 4), (5, 4)),
        ((26, 9), (30, 9)),
        ((2, 1, 3, 4), (3, 5, 4)),
        ((17, 3), (2, 18, 3)),
        ((0, 4), (5, 4)),
        ((3, 0), (5, 0)),
        ((0, 3, 4), (5, 4)),
    )
    for dtype, p, (a, b) in itertools.product(DTYPES, ORDERS, shapes):
        yield Case(sample(a, dtype), sample(b, dtype, seed=1), p=p)
    for first, second in itertools.product(DTYPES, repeat=2):
        yield Case(sample((20, 5), first), sample((21, 5), second, fill="ties"))
    for first, second in itertools.product(LAYOUTS, repeat=2):
        x, y = sample((2, 30, 40), layout=first), sample((50, 40), layout=second)
        yield Case(x, y).like(torch.cdist).within(16)
    for p, rows in itertools.product((1, 2, 3), (4, 20)):
        yield Case(sample((rows, 6), fill="extreme"), sample((rows, 6), fill="extreme"), p=p)

    x = sample((3, 4))
    for other in ((), (4,), (3, 5), (3, 1)):
        yield Case(x, sample(other))
    yield Case(sample((2, 3, 4)), sample((3, 3, 4)))
    yield Case(x, x, p=-1)
    yield Case(x, x, p=math.nan)
