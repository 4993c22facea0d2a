"""Training on a device against the CPU's."""

import numpy as np

import wick
from c_api import nn, to_numpy
from support.devices import on_host


def trained_state(device):
    wick.manual_seed(1)
    net = nn.sequential(
        nn.module("linear", 3, 4, no_bias=True, device=device),
        nn.module("batch_norm", 4, device=device),
        nn.module("leaky_relu"),
    )
    adam = nn.optimizer("adam", net, lr=0.1)
    x = wick.randn([5, 3], device=device)
    net(x).backward(wick.randn([5, 4], device=device))
    adam.step()
    return net.state()


def test_a_step_stays_on_the_device(device):
    expected = trained_state("cpu")
    for name, value in trained_state(device).items():
        assert value.device.startswith(device)
        np.testing.assert_allclose(to_numpy(on_host(value)), to_numpy(expected[name]), 1e-5, 1e-6)
