"""Matrix products and contractions."""

import itertools

from framework import Case, cases

from support.operands import LAYOUTS, sample
from wick import DTYPES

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
