"""Training on a device against the CPU's."""

import numpy as np

import cwick
from cwick import nn
from support.devices import on_host


def trained_state(device):
    cwick.manual_seed(1)
    net = nn.sequential(
        nn.module("linear", 3, 4, no_bias=True, device=device),
        nn.module("batch_norm", 4, device=device),
        nn.module("leaky_relu"),
    )
    adam = nn.optimizer("adam", net, lr=0.1)
    x = cwick.call("randn", [5, 3], device=device)
    cwick.backward(net(x), cwick.call("randn", [5, 4], device=device))
    adam.step()
    return net.state()


def test_a_step_stays_on_the_device(device):
    expected = trained_state("cpu")
    for name, value in trained_state(device).items():
        assert value.device.startswith(device)
        np.testing.assert_allclose(on_host(value).numpy(), expected[name].numpy(), 1e-5, 1e-6)
