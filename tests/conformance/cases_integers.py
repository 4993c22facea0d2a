"""The identity matrix, random integers and permutations."""

import itertools

import torch
from framework import Case, cases

from c_api.abi import DTYPES
from support.operands import assorted


def eye(n, m=None, **options):
    return torch.eye(n, n if m is None else m, **options)


@cases("eye", reference=eye)
def identities(op):
    for dtype, n in itertools.product(DTYPES, (0, 1, 4, -1)):
        yield Case(n, dtype=dtype)
        yield from (Case(n, m=m, dtype=dtype) for m in (0, 2, 7, -1))
    yield Case(300)
    yield Case(2**40)


def randint(high, shape, low=0, **options):
    return torch.randint(low, high, shape, **options)


@cases("randint", reference=randint)
def integers(op):
    ranges = [(0, 2), (0, 3), (-128, 128), (-129, 0), (0, 256), (-1, 1), (5, 6), (5, 5), (6, 5)]
    for dtype, (low, high) in itertools.product(DTYPES, ranges):
        yield Case(high, [3, 7], low=low, dtype=dtype).seeded(1)
    for high in (2**28 - 1, 2**28, 2**31, 2**32, 2**32 + 1, 2**53):
        for dtype in ("int32", "int64", "float64"):
            yield Case(high, [1500], dtype=dtype).seeded(2)
    yield Case(2**63 - 1, [9], low=-(2**62)).seeded(3)
    yield from (Case(10, shape).seeded(4) for shape in ([], [0], [-1], [5000]))
    # PyTorch warns, and rounds the values.
    yield Case(258, [3], dtype="bfloat16").refused()
    yield Case(2**24 + 2, [3], dtype="float32").refused()


def randint_like(x, high, low=0, **options):
    return torch.randint_like(x, low, high, **options)


@cases("randint_like", reference=randint_like)
def integers_like(op):
    for x in assorted():
        yield Case(x, 2).seeded(1)
        yield Case(x, 100, low=-100).seeded(2)
        yield Case(x, 2**40, dtype="int64").seeded(3)


@cases("randperm")
def permutations(op):
    for dtype, n in itertools.product(DTYPES, (0, 1, 2, 128, -1)):
        case = Case(n, dtype=dtype).seeded(1)
        yield case.refused() if dtype == "bool" else case
    yield from (Case(n).seeded(2) for n in (1024, 1025, 1026, 300_000))
    yield Case(2049, dtype="float16").seeded(3)
    yield Case(2050, dtype="float16")
    yield Case(129, dtype="int8").refused()
