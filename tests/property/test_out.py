"""The `out` argument at its edges. Its plain use is part of every other op test."""

import numpy as np
import pytest

import c_api
import wick
from c_api import from_numpy, to_numpy
from support.seeds import generator


def writable(array):
    return from_numpy(array, writable=True)


@pytest.fixture
def x():
    return generator().integers(-9, 9, (300, 300)).astype(np.float32)


def test_a_result_is_cast(x):
    out = np.zeros(300, np.float64)
    wick.argmax(x, dim=0, out=writable(out))
    assert np.array_equal(out, x.argmax(0))


@pytest.mark.parametrize(
    ("out", "status"),
    [
        (np.zeros(299, np.float32), c_api.Status.SHAPE),
        (np.zeros((1, 300), np.float32), c_api.Status.SHAPE),
        (np.zeros(300, np.int64), c_api.Status.DTYPE),
    ],
)
def test_a_wrong_tensor_is_refused_and_left_alone(x, out, status):
    with pytest.raises(wick.Error, match=r"^sum: .*out"):
        wick.sum(x, dim=0, out=writable(out))
    assert c_api.last_status() is status
    assert not out.any()


def test_too_few_tensors_are_refused(x):
    with pytest.raises(wick.Error, match=r"^max: .*out"):
        wick.max(x, dim=0, out=writable(np.zeros(300, np.float32)))


def test_a_tensor_that_overlaps_itself_is_refused(x):
    out = wick.expand(writable(np.zeros(300, np.float32)), [300, 300])
    with pytest.raises(wick.Error, match=r"^neg: .*out"):
        wick.neg(x, out=out)


def test_it_may_be_the_input(x):
    expected, tensor = x * x, writable(x)
    wick.mul(tensor, tensor, out=tensor)
    assert np.array_equal(x, expected)


def test_it_may_overlap_an_input(x):
    expected, tensor = x + x.T, writable(x)
    wick.add(tensor, wick.t(tensor), out=tensor)
    assert np.array_equal(x, expected)

    expected = x.sum(0, keepdims=True)
    wick.sum(tensor, dim=0, keepdim=True, out=wick.narrow(tensor, 0, 7, 1))
    assert np.array_equal(x[7:8], expected)


def test_a_view_taken_earlier_keeps_its_value(x):
    out = wick.zeros([300, 300])
    earlier = wick.t(out)
    c_api.call("neg", x, out=out)  # which the package refuses
    assert np.array_equal(to_numpy(out), -x)
    assert not to_numpy(earlier).any()
