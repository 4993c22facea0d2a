"""Gradients of pointwise ops on a device, and across a move to it."""

import numpy as np

import wick
from c_api import to_numpy

VALUES = np.array([-1.5, 0, 0.25, 2], np.float32)


def test_a_gradient_returns_to_the_device_and_dtype_of_its_input(device):
    for source, target in (("cpu", device), (device, "cpu")):
        x = wick.to(VALUES, dtype="float16", device=source).requires_grad_()
        moved = wick.to(x, dtype="float32", device=target)
        moved.backward(wick.to(VALUES, device=target))
        gradient = x.grad
        assert (gradient.device, gradient.dtype) == (x.device, "float16")
        assert np.array_equal(to_numpy(wick.to(gradient, device="cpu")), VALUES)


def test_a_number_beside_a_tensor_on_a_device(device):
    x = wick.to(VALUES, device=device).requires_grad_()
    wick.pow(2, x).backward(wick.ones_like(x))
    assert x.grad.device == x.device
    gradient = to_numpy(wick.to(x.grad, device="cpu"))
    np.testing.assert_allclose(gradient, np.log(2) * 2**VALUES, rtol=1e-6)
