"""Gradients of shape, index and linalg ops at inputs that the sampled cases may miss."""

import numpy as np
import pytest

import cwick
from support.operands import operand


def tensor(values, dtype="float64"):
    return operand(np.array(values), dtype).tensor()


def gradient(values, function):
    leaf = cwick.requiring_grad(tensor(values))
    cwick.backward(cwick.call("sum", function(leaf)))
    return cwick.grad(leaf)


def test_a_weights_gradient_lies_as_the_weight_does():
    x = tensor(np.arange(24.0).reshape(2, 4, 3))
    found = gradient(np.ones((5, 3)), lambda w: cwick.call("matmul", x, cwick.call("t", w))).numpy()
    assert found.flags.c_contiguous
    assert found.tolist() == [[84, 92, 100]] * 5


def test_det_of_a_singular_matrix_has_its_cofactors_and_nan_stays_in_its_matrix():
    found = gradient([[[1, 2], [2, 4]], [[np.nan, 0], [0, 1]]], lambda a: cwick.call("det", a))
    np.testing.assert_allclose(found.numpy(), [[[4, -2], [-2, 1]], np.full((2, 2), np.nan)])


def test_overlapping_pieces_add_up():
    def joined(x):
        return cwick.call("cat", list(cwick.call("tensor_split", x, [3, 1])))

    assert gradient([0, 0, 0, 0], joined).numpy().tolist() == [1, 2, 2, 1]


def test_narrow_from_the_end():
    assert gradient([0, 0, 0], lambda x: cwick.call("narrow", x, 0, -2, 2)).numpy().tolist() == [
        0,
        1,
        1,
    ]


def test_einsum_takes_a_diagonal_of_elements_that_share_memory():
    leaf = cwick.requiring_grad(cwick.call("expand", tensor([1, 2]), [2, 2]))
    cwick.backward(cwick.call("einsum", [leaf], equation="ii"))
    assert cwick.grad(leaf).numpy().tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("op", ["cross_entropy", "nll_loss"])
def test_ignored_samples_alone_give_zeros(op):
    target = tensor([-100, -100], "int64")
    assert not gradient([[1, 2], [3, 4]], lambda x: cwick.call(op, x, target)).numpy().any()
