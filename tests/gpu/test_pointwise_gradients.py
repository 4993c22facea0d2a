"""Gradients of pointwise ops on a device, and across a move to it."""

import numpy as np

import wick

VALUES = np.array([-1.5, 0, 0.25, 2], np.float32)


def test_a_gradient_returns_to_the_device_and_dtype_of_its_input(device):
    for source, target in (("cpu", device), (device, "cpu")):
        x = wick.requiring_grad(wick.call("to", VALUES, dtype="float16", device=source))
        moved = wick.call("to", x, dtype="float32", device=target)
        wick.backward(moved, wick.call("to", VALUES, device=target))
        gradient = wick.grad(x)
        assert (gradient.device, gradient.dtype) == (x.device, "float16")
        assert np.array_equal(wick.call("to", gradient, device="cpu").numpy(), VALUES)


def test_a_number_beside_a_tensor_on_a_device(device):
    x = wick.requiring_grad(wick.call("to", VALUES, device=device))
    wick.backward(wick.call("pow", 2, x), wick.call("ones_like", x))
    assert wick.grad(x).device == x.device
    gradient = wick.call("to", wick.grad(x), device="cpu").numpy()
    np.testing.assert_allclose(gradient, np.log(2) * 2**VALUES, rtol=1e-6)
