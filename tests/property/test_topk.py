"""topk against a stable sort, on every instruction set and thread count."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from c_api import to_numpy
from c_api.abi import DTYPES
from support.judge import check
from support.operands import operand, run, sample
from support.seeds import generator
from support.strategies import dim_of, operands


def check_topk(x, k, dim, smallest=False, unsorted=False):
    ranks = np.unique(x.exact, return_inverse=True)[1].reshape(x.shape)
    indices = np.argsort(ranks if smallest else -ranks, dim, kind="stable").take(range(k), dim)
    if unsorted:
        indices = np.sort(indices, dim)
    expect = np.take_along_axis(x.exact, indices, dim), indices
    options = {"dim": dim, "smallest": smallest, "unsorted": unsorted}
    check("topk", x, k, **options, expect=expect, result_dtype=x.dtype)


@pytest.mark.parametrize("k", [0, 1])
def test_a_number_is_its_own_top(k):
    check("topk", operand(5), k, expect=(np.float32(5), np.int64(0)))


@given(operands(min_dims=1), st.booleans(), st.booleans(), st.data())
def test_topk(x, smallest, unsorted, data):
    dim = data.draw(dim_of(x))
    check_topk(x, data.draw(st.integers(0, x.shape[dim])), dim, smallest, unsorted)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("k", [1, 33, 121, 700, 4500])
def test_slices_of_several_stretches(k, dtype):
    check_topk(sample((2, 4500), dtype, fill="extreme"), k, 1)
    check_topk(sample((4500, 2), dtype, fill="extreme"), k, 0, smallest=True)


@pytest.mark.parametrize("pattern", [lambda i: i, lambda i: -i, lambda i: 0 * i, lambda i: i // 50])
@pytest.mark.parametrize("smallest", [False, True])
def test_ordered_input(pattern, smallest):
    check_topk(operand(pattern(np.arange(5000))), 40, 0, smallest)


@pytest.mark.parametrize(("shape", "fill"), [((1_100_003,), "extreme"), ((17_001, 65), "ties")])
def test_slices_that_are_cut_into_parts(shape, fill):
    check_topk(sample(shape, fill=fill), 5, 0, smallest=fill == "ties")


def test_the_winners_of_parts_are_cut_into_parts_again():
    rng = generator()
    column = rng.integers(0, 200, 1_100_000).astype(np.uint8)
    x = operand(column, "uint8").tensor()
    wide = run("as_strided", x, [len(column), 64], [1, 0])[0]
    indices = to_numpy(run("topk", wide, 128, dim=0)[1])
    assert (indices == np.flatnonzero(column == 199)[:128, None]).all()


def test_zeros_tie_and_keep_their_signs():
    values, indices = run("topk", operand([-1, -0.0, 0.0, -0.0]), 3)
    assert to_numpy(indices).tolist() == [1, 2, 3]
    assert np.signbit(to_numpy(values)).tolist() == [True, False, True]
