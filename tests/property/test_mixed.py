"""Ops with loops of their own, on operands that are split among threads."""

import numpy as np
import pytest

from c_api import to_numpy
from support.judge import check
from support.operands import operand, run, sample
from support.seeds import generator


@pytest.mark.parametrize("shape", [(140_000,), (300, 7, 40), (70_000, 1)])
def test_nonzero(shape):
    x = sample(shape, "int8", "transposed", "ties")
    check("nonzero", x, expect=np.argwhere(x.exact))


@pytest.mark.parametrize("layout", ["dense", "transposed"])
def test_triangles(layout):
    x = sample((3, 170, 150), "int16", layout)
    check("tril", x, diagonal=-3, expect=np.tril(x.exact, -3))
    check("triu", x, diagonal=5, expect=np.triu(x.exact, 5))


@pytest.mark.parametrize("dim", [0, 1])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_terms_are_added_in_order_and_in_float64(dtype, dim):
    x, src = sample((300, 300), dtype), sample((300, 300), dtype, seed=1)
    index = generator().integers(0, 9, src.shape)
    places = list(np.indices(src.shape))
    places[dim] = index
    expect = x.exact.copy()
    np.add.at(expect, tuple(places), src.exact)
    check("scatter_add", x, operand(index, "int64"), src, dim=dim, expect=expect)

    expect = x.exact.copy()
    np.add.at(expect, (slice(None),) * dim + (index[0],), src.exact)
    check("index_add", x, operand(index[0], "int64"), src, dim=dim, expect=expect)


def test_a_count_goes_on_past_a_round_and_past_the_precision_of_its_dtype():
    index = operand(np.ones(5_000_000), "int64", "broadcast")
    (counts,) = run("scatter_add", operand(np.array([0, 2.0**24])), index, 1)
    assert to_numpy(counts).tolist() == [0, 2**24 + 5_000_000]


def test_covariance_is_exact_where_the_mean_is_not():
    constant, spread = [0.1] * 3, 2.0**53 + np.array([0, 2, 2])
    x = operand(np.array([constant, spread]), "float64")
    check("cov", x, expect=np.array([[0, 0], [0, 4 / 3]]), ulps=1)
    check("corrcoef", x, expect=np.array([[np.nan, np.nan], [np.nan, 1]]), ulps=1)
