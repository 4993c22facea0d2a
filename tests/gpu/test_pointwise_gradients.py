"""Gradients of pointwise ops on a device, and across a move to it."""

import numpy as np

import cwick

VALUES = np.array([-1.5, 0, 0.25, 2], np.float32)


def test_a_gradient_returns_to_the_device_and_dtype_of_its_input(device):
    for source, target in (("cpu", device), (device, "cpu")):
        x = cwick.requiring_grad(cwick.call("to", VALUES, dtype="float16", device=source))
        moved = cwick.call("to", x, dtype="float32", device=target)
        cwick.backward(moved, cwick.call("to", VALUES, device=target))
        gradient = cwick.grad(x)
        assert (gradient.device, gradient.dtype) == (x.device, "float16")
        assert np.array_equal(cwick.call("to", gradient, device="cpu").numpy(), VALUES)


def test_a_number_beside_a_tensor_on_a_device(device):
    x = cwick.requiring_grad(cwick.call("to", VALUES, device=device))
    cwick.backward(cwick.call("pow", 2, x), cwick.call("ones_like", x))
    assert cwick.grad(x).device == x.device
    gradient = cwick.call("to", cwick.grad(x), device="cpu").numpy()
    np.testing.assert_allclose(gradient, np.log(2) * 2**VALUES, rtol=1e-6)
