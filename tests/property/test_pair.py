"""Reducers of pairs against their formulas, over any dims and over all pairs of rows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import c_api
from c_api import to_numpy
from support.judge import check, check_integers, everywhere
from support.operands import operand, run, sample
from support.pairs import FORMULAS, formula, result_dtype
from support.strategies import dims_of, operands


def check_pair(op, x, y, a, b, axes, ulps=1, **options):
    """`a` and `b` are the operands' values, shaped so that the formula reduces `axes`."""
    dtype = result_dtype(op, x.dtype)
    if dtype == "int64":
        exact = formula(op, a.astype(object), b.astype(object), axes)
        check_integers(op, x, y, expect=exact, **options)
        return
    # Where terms cancel, float64's rounding counts relative to their size.
    scale = 0.0
    if op == "dot":
        scale = formula(op, abs(a * 1.0), abs(b * 1.0), axes)
    elif op.startswith(("cosine", "jaccard")):
        scale = 1.0
    scale = scale * (1 if dtype == "float64" else 2**-20)
    expect = formula(op, a, b, axes)
    check(op, x, y, expect=expect, result_dtype=dtype, ulps=ulps, scale=scale, **options)


def fills(op):
    """Jaccard's ratio is well conditioned only where nothing is negative."""
    tame = ("positive", "ties", "sparse")
    return tame if op == "jaccard_distance" else (*tame, "normal", "extreme")


@pytest.mark.parametrize("op", FORMULAS)
@given(st.data())
def test_any_dims(op, data):
    x = data.draw(operands(fills=fills(op)))
    dims = data.draw(dims_of(x))
    axes = tuple(range(x.ndim)) if dims is None else tuple(d % x.ndim for d in dims)
    shape = tuple(n if d in axes or data.draw(st.booleans()) else 1 for d, n in enumerate(x.shape))
    y = data.draw(operands([x.dtype], fills=fills(op), shape=shape))
    if data.draw(st.booleans()):
        x, y = y, x
    check_pair(op, x, y, x.exact, y.exact, axes, dim=dims)


@pytest.mark.parametrize("op", FORMULAS)
@given(st.data(), st.sampled_from([0, 1, 3, 16, 33, 129, 700]))
def test_all_pairs(op, data, depth):
    n, m = (data.draw(st.sampled_from([0, 1, 6, 23, 24, 25, 50])) for _ in range(2))
    x = data.draw(operands(fills=fills(op), shape=(n, depth)))
    y = data.draw(operands([x.dtype], fills=fills(op), shape=(m, depth)))
    ulps = 16 if (op, x.dtype) == ("euclidean_distance", "float32") else 1  # from products
    check_pair(op, x, y, x.exact[:, None], y.exact[None], (2,), ulps, all_pairs=True)


@pytest.mark.parametrize("dtype", ["uint8", "bfloat16", "float32", "float64"])
def test_a_row_against_itself_is_exact(dtype):
    x = sample((50, 300), dtype)
    for op, same in (("cosine_similarity", 1), ("cosine_distance", 0), ("euclidean_distance", 0)):
        check(op, x, x, dim=1, expect=np.full(50, same))
        for (result,) in everywhere(op, x, x, all_pairs=True):
            assert (to_numpy(result).diagonal() == same).all()


@pytest.mark.parametrize(
    ("op", "dtype", "a", "b", "right"),
    [
        ("cosine_similarity", "float32", [2, 3], [2, 3], 1),
        ("cosine_similarity", "float32", [0, 0], [2, 3], 0),
        ("cosine_similarity", "float32", [3e-30, 4e-30], [4e30, 3e30], 0.96),
        ("cosine_similarity", "float64", [3e-200, 4e-200], [4e200, 3e200], 0.96),
        ("cosine_distance", "float32", [1, 0], [1, 2**-14], 2**-29),
        ("dot", "float32", [2**24, 1, -(2**24)], [1, 1, 1], 1),
        ("dot", "uint8", [200, 100], [200, 100], 50000),
        ("dot", "int32", [2**31 - 1, 1], [2**31 - 1, 1], (2**31 - 1) ** 2 + 1),
        ("euclidean_distance", "float32", [3e19, 4e19], [0, 0], 5e19),
        ("euclidean_distance", "float64", [3e200, 0], [0, 4e200], 5e200),
        ("euclidean_distance", "int64", [2**62 + 3, 4], [2**62, 0], 5),
        ("manhattan_distance", "uint8", [3], [5], 2),
        ("hamming_distance", "int64", [2**62 + 1, 4], [2**62, 4], 0.5),
        ("jaccard_distance", "float32", [0, 0], [0, 0], 0),
        ("jaccard_distance", "float64", [1e308, 1e308], [1e308, 0], 0.5),
    ],
)
def test_known_traps(op, dtype, a, b, right):
    ulps = 0 if right in (0, 1) else 1
    check(op, operand(a, dtype), operand(b, dtype), expect=right, ulps=ulps)
    x, y = operand([a] * 20, dtype), operand([b] * 20, dtype)
    check(op, x, y, all_pairs=True, expect=np.full((20, 20), right), ulps=ulps)


def test_an_eps_of_0_tells_large_integers_apart():
    x, y = operand([[2**62], [2**62 + 1]], "int64"), operand([2**62], "int64")
    check("equals_with_eps", x, y, dim=1, eps=0, expect=[True, False])


@pytest.mark.parametrize("op", FORMULAS)
@pytest.mark.parametrize(("dtype", "layout"), [("float32", "dense"), ("int16", "transposed")])
def test_a_pair_reduction_makes_no_temporary(op, dtype, layout):
    x, y, row = sample((2048, 2048), dtype, layout), sample((2048, 2048)), sample((2048,))
    for other, dim in ((y, None), (y, 0), (y, 1), (row, 1)):
        with c_api.using(budget=c_api.memory_used() + x.stored.nbytes // 4, threads=2):
            run(op, x, other, dim=dim)


@pytest.mark.parametrize("rows", [700, 1000, 5000])
def test_a_float64_column_of_equal_terms_does_not_drift(rows):
    row = np.linspace(1, 2, 600)
    x, ones = (operand(np.tile(values, (rows, 1)), "float64") for values in (row, row * 0 + 1))
    check("dot", x, ones, dim=0, expect=row * rows, ulps=0.5)
    check("sum", x, dim=0, expect=row * rows, ulps=0.5)


@pytest.mark.parametrize("dtype", ["int32", "int64"])
@pytest.mark.parametrize("rows", [700, 4000])
def test_columns_of_wide_integers_do_not_drift(rows, dtype):
    top = np.iinfo(dtype).max
    row = top - np.arange(1, 18) * (top // 37)
    x, zeros = (operand(np.tile(values, (rows, 1)), dtype) for values in (row, row * 0))
    check("manhattan_distance", x, zeros, dim=0, expect=row * float(rows), ulps=0.5)
    check("euclidean_distance", x, zeros, dim=0, expect=row * rows**0.5, ulps=0.5)
    check("mean", x, dim=0, expect=row * 1.0, ulps=0.5)
