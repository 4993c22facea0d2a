"""Gradients of shape, index and linalg ops at inputs that the sampled cases may miss."""

import numpy as np
import pytest

import wick
from c_api import to_numpy
from support.operands import operand


def tensor(values, dtype="float64"):
    return operand(np.array(values), dtype).tensor()


def gradient(values, function):
    leaf = tensor(values).requires_grad_()
    wick.sum(function(leaf)).backward()
    return leaf.grad


def test_a_weights_gradient_lies_as_the_weight_does():
    x = tensor(np.arange(24.0).reshape(2, 4, 3))
    found = to_numpy(gradient(np.ones((5, 3)), lambda w: wick.matmul(x, wick.t(w))))
    assert found.flags.c_contiguous
    assert found.tolist() == [[84, 92, 100]] * 5


def test_det_of_a_singular_matrix_has_its_cofactors_and_nan_stays_in_its_matrix():
    found = gradient([[[1, 2], [2, 4]], [[np.nan, 0], [0, 1]]], wick.det)
    np.testing.assert_allclose(to_numpy(found), [[[4, -2], [-2, 1]], np.full((2, 2), np.nan)])


def test_overlapping_pieces_add_up():
    def joined(x):
        return wick.cat(list(wick.tensor_split(x, [3, 1])))

    assert to_numpy(gradient([0, 0, 0, 0], joined)).tolist() == [1, 2, 2, 1]


def test_narrow_from_the_end():
    assert to_numpy(gradient([0, 0, 0], lambda x: wick.narrow(x, 0, -2, 2))).tolist() == [
        0,
        1,
        1,
    ]


def test_einsum_takes_a_diagonal_of_elements_that_share_memory():
    leaf = wick.expand(tensor([1, 2]), [2, 2]).requires_grad_()
    wick.einsum([leaf], equation="ii").backward()
    assert to_numpy(leaf.grad).tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("op", ["cross_entropy", "nll_loss"])
def test_ignored_samples_alone_give_zeros(op):
    target = tensor([-100, -100], "int64")
    assert not to_numpy(gradient([[1, 2], [3, 4]], lambda x: getattr(wick, op)(x, target))).any()
