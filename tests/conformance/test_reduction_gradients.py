"""Gradients at the points that random cases seldom reach: ties, zeros, NaN and half types."""

import math

import numpy as np
import pytest
import torch
import torch.nn.functional as F

import cwick
from support.operands import operand, run

ROWS = [[2, 0, 3, 3], [0, 5, 0, -5], [0, 0, 0, 0], [1, math.nan, 4, math.nan], [-1, 2, -1, 0.5]]
NUMBERS = [row for row in ROWS if not np.isnan(row).any()]
ORDERS = (0, 0.5, 1, 1.5, 2, 3, math.inf)


def compare(op, reference, *values, dtype="float64", tolerance=1e-12, **options):
    ours = [cwick.requiring_grad(operand(x, dtype).tensor()) for x in values]
    theirs = [torch.tensor(x, dtype=torch.float64, requires_grad=True) for x in values]
    result, expected = run(op, *ours, **options)[0], reference(*theirs, **options)
    expected = expected[0] if isinstance(expected, tuple) else expected
    weights = np.arange(expected.numel()).reshape(expected.shape) % 5 - 1.5
    cwick.backward(result, operand(weights, result.dtype).tensor())
    gradients = torch.autograd.grad(expected, theirs, torch.tensor(weights), materialize_grads=True)
    for leaf, gradient in zip(ours, gradients, strict=True):
        assert cwick.grad(leaf).dtype == dtype
        actual = cwick.call("to", cwick.grad(leaf), dtype="float64").numpy()
        np.testing.assert_allclose(actual, gradient, tolerance, tolerance)


@pytest.mark.parametrize("op", ["amax", "amin", "max", "min", "std", "nansum", "nanmean"])
@pytest.mark.parametrize("options", [{}, {"dim": 0}, {"dim": 1}])
def test_reductions_of_ties_zeros_and_nan(op, options):
    for values in (ROWS, NUMBERS):
        compare(op, getattr(torch, op), values, **options)


@pytest.mark.parametrize("options", [{}, {"dim": 0}, {"dim": 1}])
def test_products_of_zeros_or_nan(options):
    for values in (NUMBERS, NUMBERS[:1], ROWS[3:]):
        compare("prod", torch.prod, values, **options)


@pytest.mark.parametrize("op", ["cumprod", "cummax", "cummin", "logcumsumexp"])
@pytest.mark.parametrize("dim", [0, 1])
def test_scans_of_ties_and_zeros(op, dim):
    compare(op, getattr(torch, op), NUMBERS, dim=dim)


@pytest.mark.parametrize("op", ["median", "nanmedian"])
def test_ties_share_a_median(op):
    for values in (ROWS, NUMBERS):
        compare(op, getattr(torch, op), values)


@pytest.mark.parametrize("p", ORDERS)
def test_norms_and_distances_at_zero(p):
    compare("cdist", torch.cdist, NUMBERS, NUMBERS[1:], p=p)
    if p:
        compare("norm", torch.norm, NUMBERS, p=p, dim=1)


@pytest.mark.parametrize("method", ["linear", "midpoint", "lower", "higher", "nearest"])
def test_quantile_of_ties(method):
    def reference(x, **options):
        """PyTorch's own order of ties is undefined, so it only places the rank here."""
        rank = torch.arange(x.shape[1], dtype=x.dtype).quantile(0.4, interpolation=method)
        ordered = x.sort(dim=options["dim"], stable=True).values
        return torch.lerp(ordered[:, int(rank)], ordered[:, int(rank.ceil())], rank.frac())

    compare("quantile", reference, NUMBERS, q=0.4, dim=1, interpolation=method)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_half_types(dtype):
    near = {"dtype": dtype, "tolerance": 2**-6}
    for op in ("mean", "var", "amax", "max", "norm", "logsumexp", "cumsum", "cumprod", "sort"):
        compare(op, getattr(torch, op), NUMBERS, dim=1, **near)
    compare("mse_loss", F.mse_loss, NUMBERS, NUMBERS[::-1], **near)
    compare("cdist", torch.cdist, NUMBERS, NUMBERS[1:], **near)


def test_a_number_as_the_target():
    x = cwick.requiring_grad(operand([1, 4], "float64").tensor())
    cwick.backward(cwick.call("mse_loss", x, 0.1))
    assert cwick.grad(x).numpy().tolist() == [0.9, 3.9]
