"""Matrix products and contractions."""

import functools
import itertools

import torch
from framework import Case, cases

from c_api.abi import DTYPES
from support.operands import LAYOUTS, sample

SHAPES = {
    "mm": [((3, 4), (4, 5)), ((9, 20), (20, 7)), ((1, 30), (30, 9)), ((0, 4), (4, 5))],
    "bmm": [((2, 3, 4), (2, 4, 5)), ((3, 9, 20), (3, 20, 1)), ((2, 3, 0), (2, 0, 4))],
    "matmul": [
        ((4,), (4,)),
        ((20,), (2, 20, 9)),
        ((2, 9, 20), (20,)),
        ((2, 3, 5, 8), (8, 6)),
        ((2, 1, 5, 8), (3, 8, 6)),
        ((0,), (0,)),
        ((0, 3, 4), (4, 5)),
    ],
}


# Half an ulp for each of up to 30 terms.
@cases("mm", "bmm", "matmul", ulps=15, scale=64.0)
def products(op):
    for dtype, (a, b) in itertools.product(DTYPES, SHAPES[op]):
        case = Case(sample(a, dtype), sample(b, dtype, seed=1))
        yield case.refused() if dtype == "bool" else case
    a, b = SHAPES[op][1]
    for first, second in itertools.product(LAYOUTS, repeat=2):
        yield Case(sample(a, layout=first), sample(b, layout=second))
    for dtype in ("uint8", "int16", "int32", "int64", "float32"):
        yield Case(sample(a, dtype, fill="extreme"), sample(b, dtype, fill="extreme"))
    yield Case(sample(a), sample(b, "float64"))
    for a, b in (((), (3,)), ((3, 4), (5, 4)), ((2, 3, 4), (3, 4, 5)), ((1, 3, 4), (2, 4, 5))):
        yield Case(sample(a), sample(b))


def promoted(*tensors):
    """Wick promotes, and keeps that dtype through the sums of several operands."""
    dtype = functools.reduce(torch.promote_types, [x.dtype for x in tensors])
    if dtype == torch.bool:
        raise TypeError("bool has no matrix product")
    return dtype, [x.double() if dtype.is_floating_point else x.long() for x in tensors]


def einsum(tensors, equation=None):
    if len(tensors) == 1:
        return torch.einsum(equation, *tensors)
    dtype, tensors = promoted(*tensors)
    return torch.einsum(equation, *tensors).to(dtype)


EQUATIONS = [
    ("ij,jk->ik", (3, 4), (4, 5)),
    (" i j , j K ", (3, 4), (4, 5)),
    ("bij,bkj->kbi", (2, 3, 4), (2, 5, 4)),
    ("...ij,...jk", (2, 1, 3, 4), (5, 4, 2)),
    ("i...j,j...->i", (2, 3, 4), (4, 3)),
    ("ij,jk->ik", (3, 1), (4, 5)),
    ("ij,ij->ij", (1, 4), (3, 1)),
    ("i,j", (3,), (4,)),
    (",i->i", (), (4,)),
    ("iij,jkl->ik", (3, 3, 2), (2, 4, 2)),
    ("ii,i->i", (1, 1), (3,)),
    ("ij,jk,kl,l", (2, 3), (3, 2), (2, 2), (2,)),
    ("bi,oij,bj->bo", (2, 3), (4, 3, 2), (2, 2)),
    ("ij,jk", (3, 0), (0, 5)),
    ("ij,jk", (0, 2), (2, 5)),
    ("ij,j", (2, 1), (0,)),
    ("ij->ji", (3, 4)),
    ("ii->i", (3, 3)),
    ("iji->ji", (3, 2, 3)),
    ("ii", (3, 3)),
    ("...j->...", (2, 3, 4)),
    ("", ()),
]
MALFORMED = ("ij", "ij,jk,kl", "i,jk", "ijk,jk", "ij,jk->ii", "ij,jk->z", "ij,jk->i,k", "ij,kj")
MALFORMED += ("ij,jk->i->k", "i1,1k", "..j,jk", "......,jk", "ij,jk-ik", "ii,jk", "ij,jk->é", "")


@cases("einsum", reference=einsum, ulps=15, scale=64.0)
def einsums(op):
    for dtype, (equation, *shapes) in itertools.product(DTYPES, EQUATIONS):
        operands = [sample(shape, dtype, seed=seed) for seed, shape in enumerate(shapes)]
        yield Case(operands, equation=equation)
    for layout in LAYOUTS:
        x, y = sample((3, 4, 3), layout=layout), sample((4, 3), "int16", layout)
        yield Case([x, y], equation="iji,jk->ki")
    x, y = sample((3, 4)), sample((4, 5))
    for equation in MALFORMED:
        yield Case([x, y], equation=equation)
    yield Case([x, y]).refused()


def tensordot(a, b, dims=2):
    dtype, tensors = promoted(a, b)
    return torch.tensordot(*tensors, dims).to(dtype)


@cases("tensordot", reference=tensordot, ulps=15, scale=64.0)
def tensordots(op):
    for dtype, layout in zip(DTYPES, itertools.cycle(LAYOUTS)):
        x = sample((2, 3, 4), dtype, layout)
        yield Case(x, sample((3, 4, 5), dtype))
        for dims, shape in ((0, (2,)), (1, (4, 2)), (3, (2, 3, 4)), (2, (1, 4)), (1, (4, 0))):
            yield Case(x, sample(shape, dtype, seed=1), dims=dims)
    for dims in (-1, 1, 2, 3):
        yield Case(sample((2, 3)), sample((4, 5)), dims=dims)
