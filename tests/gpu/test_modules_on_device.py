"""Training on a device against the CPU's."""

import numpy as np

import c_api
import wick
from c_api import nn, to_numpy
from support.devices import DEVICE, counting, on_host
from support.seeds import generator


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


def test_a_training_step_of_the_example_copies_back_only_its_loss():
    rng = generator()
    pixels, labels = rng.integers(0, 256, (500, 784), np.uint8), rng.integers(0, 10, 500)

    def train(device):
        wick.manual_seed(0)
        first, last = (
            nn.module("linear", *sizes, device=device) for sizes in ((784, 256), (256, 10))
        )
        model = nn.sequential(first, nn.module("relu"), last)
        adam = nn.optimizer("adam", model)
        images, classes, order = (
            wick.to(x, device=device) for x in (pixels, labels, np.arange(500))
        )
        for rows in wick.split(order, 128):
            with counting() as counts, c_api.fusing():
                scores = model((images.index_select(rows) - 73.0) / 90.0)
                loss = wick.cross_entropy(scores, classes.index_select(rows))
                value = loss.item()
                loss.backward()
                adam.step()
                model.zero_grad()
            yield value, counts["downloaded"]

    (ours, downloads), (right, _) = (zip(*train(d), strict=True) for d in (DEVICE, "cpu"))
    np.testing.assert_allclose(ours, right, 1e-4)
    assert downloads == (4,) * 4
