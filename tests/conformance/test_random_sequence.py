"""After any series of draws the generator is where PyTorch's is."""

import numpy as np
import pytest
import torch

import wick
from c_api import to_numpy
from support.operands import FLOATS
from support.seeds import SEED, chooser


@pytest.mark.parametrize("series", range(4))
def test_a_series_of_draws_stays_in_step(series):
    choices = chooser(series)
    seed = choices.getrandbits(32)
    ours, theirs = wick.Generator(seed), torch.Generator().manual_seed(seed)
    for _ in range(200):
        op, dtype = choices.choice(["rand", "randn"]), choices.choice(FLOATS)
        count = choices.choice([0, 1, 3, 4, 15, 16, 17, 40, 333, 700])
        actual = to_numpy(getattr(wick, op)(count, dtype=dtype, generator=ours))
        expected = getattr(torch, op)(count, dtype=getattr(torch, dtype), generator=theirs)
        slack = 4 * torch.finfo(expected.dtype).eps if op == "randn" else 0
        np.testing.assert_allclose(actual, expected.double(), rtol=slack, atol=slack)


def test_integers_and_permutations_stay_in_step():
    choices = chooser(0)
    ours, theirs = wick.Generator(SEED), torch.Generator().manual_seed(SEED)
    for _ in range(100):
        count, high = choices.choice([0, 1, 2, 333, 1025]), choices.choice([1, 10, 2**28, 2**40])
        op, args = choices.choice([("randint", (high, [count])), ("randperm", (count,))])
        actual = to_numpy(getattr(wick, op)(*args, generator=ours))
        np.testing.assert_array_equal(actual, getattr(torch, op)(*args, generator=theirs))
