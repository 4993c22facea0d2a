"""After any series of draws the generator is where PyTorch's is."""

import random

import numpy as np
import pytest
import torch

import wick
from support.operands import FLOATS


@pytest.mark.parametrize("seed", range(4))
def test_a_series_of_draws_stays_in_step(seed):
    choices = random.Random(seed)
    ours, theirs = wick.Generator(seed), torch.Generator().manual_seed(seed)
    for _ in range(200):
        op, dtype = choices.choice(["rand", "randn"]), choices.choice(FLOATS)
        count = choices.choice([0, 1, 3, 4, 15, 16, 17, 40, 333, 700])
        actual = wick.call(op, count, dtype=dtype, generator=ours).numpy()
        expected = getattr(torch, op)(count, dtype=getattr(torch, dtype), generator=theirs)
        slack = 4 * torch.finfo(expected.dtype).eps if op == "randn" else 0
        np.testing.assert_allclose(actual, expected.double(), rtol=slack, atol=slack)
