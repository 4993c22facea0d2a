"""Huge tensors, and what ops allocate."""

import functools

import numpy as np
import pytest

import c_api
import wick
from c_api import to_numpy
from support.operands import run, sample
from wick._table import ops

REDUCTIONS = [name for name, op in ops().items() if op.family == "reduction"]


def required(op, x):
    others = {"other": x, "condition": "gt", "k": 2, "q": 0.5}
    return [x, *(others[param.name] for param in ops()[op].params if param.name in others)]


def spare(size):
    """A budget with room for `size` more bytes."""
    return c_api.using(budget=c_api.memory_used() + size, threads=2)


def test_more_than_2_to_the_31_elements():
    rows, columns = 2**16 + 1, 2**15
    count = rows * columns
    data = np.full(count, 3, np.uint8)
    data[[2**31 + 5, count - 1]] = 250, 0
    total = 3 * (count - 2) + 250

    assert to_numpy(wick.sum(data)) == total
    assert to_numpy(wick.count_nonzero(data)) == count - 1
    assert to_numpy(wick.argmax(data)) == 2**31 + 5
    assert to_numpy(wick.argmin(data)) == count - 1
    matrix = data.reshape(rows, columns)
    down = 3 * (rows - 1) + matrix[-1].astype(np.int64)
    assert np.array_equal(to_numpy(wick.sum(matrix, dim=0)), down)
    assert to_numpy(wick.amax(matrix, dim=1)).tolist() == [3] * (rows - 1) + [250]


@pytest.fixture(
    scope="module",
    params=[
        ("float32", "dense"),
        ("float32", "transposed"),
        ("float16", "sliced"),
        ("uint8", "dense"),
    ],
    ids="-".join,
)
def big(request):
    return sample((2048, 2048), *request.param)


# Those that pick by rank may copy, and bincount takes only a vector of counts.
MAY_COPY = ("median", "nanmedian", "quantile", "mode", "topk")


@pytest.mark.parametrize("op", [op for op in REDUCTIONS if op not in (*MAY_COPY, "bincount")])
def test_a_reduction_allocates_no_copy_of_its_input(op, big):
    x = big.tensor()
    if op in ("prod", "cumprod") and big.dtype == "uint8":
        x = wick.sign(x)  # so that the product fits
    for options in ({}, {"dim": 0}, {"dim": 1}) if op != "histc" else ({},):
        call = functools.partial(run, op, *required(op, x), **options)
        results = sum(to_numpy(result).nbytes for result in call())
        with spare(results + big.stored.nbytes // 4):
            call()


def test_the_budget_would_notice_a_copy(big):
    with spare(big.stored.nbytes // 4), pytest.raises(wick.Error):
        wick.contiguous(big.tensor() if big.strides[0] != 2048 else big.stored.T)
    assert c_api.last_status() is c_api.Status.MEMORY


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("chunk", [3]),
        ("expand", [[5, 300, 400]]),
        ("flatten", []),
        ("movedim", [0, 1]),
        ("narrow", [1, 10, 20]),
        ("permute", [[1, 0]]),
        ("reshape", [[-1, 100]]),
        ("split", [7]),
        ("squeeze", []),
        ("t", []),
        ("transpose", [0, 1]),
        ("unsqueeze", [1]),
    ],
)
def test_a_view_copies_nothing(op, args):
    x = wick.ones([300, 400])
    before = c_api.memory_used()
    views = run(op, x, *args)
    assert c_api.memory_used() == before
    assert {view.data_ptr() - 4 * view.storage_offset() for view in views} == {x.data_ptr()}


def test_memory_comes_back():
    before = c_api.memory_used()
    x = wick.ones([1000, 1000])
    assert c_api.memory_used() >= before + 4_000_000
    for op in (op for op in REDUCTIONS if op not in ("bincount", "histc")):
        run(op, *required(op, x), dim=0)
        with pytest.raises(wick.Error):
            run(op, *required(op, x), dim=2)
    del x
    assert c_api.memory_used() == before
