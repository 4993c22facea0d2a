"""Gradients at the points that random cases seldom reach: ties, zeros, NaN and half types."""

import itertools
import math

import numpy as np
import pytest
import torch
import torch.nn.functional as F

import wick
from c_api import from_numpy, to_numpy
from support.operands import FLOATS, operand, run

ROWS = [[2, 0, 3, 3], [0, 5, 0, -5], [0, 0, 0, 0], [1, math.nan, 4, math.nan], [-1, 2, -1, 0.5]]
NUMBERS = [row for row in ROWS if not np.isnan(row).any()]
ORDERS = (0, 0.5, 1, 1.5, 2, 3, math.inf)


def compare(op, reference, *values, dtype="float64", tolerance=1e-12, **options):
    ours = [operand(x, dtype).tensor().requires_grad_() for x in values]
    theirs = [torch.tensor(x, dtype=torch.float64, requires_grad=True) for x in values]
    result, expected = run(op, *ours, **options)[0], reference(*theirs, **options)
    expected = expected[0] if isinstance(expected, tuple) else expected
    weights = np.arange(expected.numel()).reshape(expected.shape) % 5 - 1.5
    result.backward(operand(weights, result.dtype).tensor())
    gradients = torch.autograd.grad(expected, theirs, torch.tensor(weights), materialize_grads=True)
    for leaf, gradient in zip(ours, gradients, strict=True):
        assert leaf.grad.dtype == dtype
        actual = to_numpy(wick.to(leaf.grad, dtype="float64"))
        np.testing.assert_allclose(actual, gradient, tolerance, tolerance)


@pytest.mark.parametrize("op", ["amax", "amin", "max", "min", "std", "nansum", "nanmean"])
@pytest.mark.parametrize("options", [{}, {"dim": 0}, {"dim": 1}])
def test_reductions_of_ties_zeros_and_nan(op, options):
    for values in (ROWS, NUMBERS):
        compare(op, getattr(torch, op), values, **options)


def gradients_of_sum(op, *values, dtype="float64", **options):
    leaves = [operand(x, dtype).tensor().requires_grad_() for x in values]
    wick.sum(getattr(wick, op)(*leaves, **options)).backward()
    return [to_numpy(leaf.grad) for leaf in leaves]


@pytest.mark.parametrize("dtype", FLOATS)
def test_a_factor_gets_the_product_of_the_others(dtype):
    rows = list(itertools.product([0, 64, -32, math.inf, -math.inf, math.nan], repeat=3))
    (found,) = gradients_of_sum("prod", rows, dim=1, dtype=dtype)  # float16 products overflow
    np.testing.assert_array_equal(found, [[b * c, a * c, a * b] for a, b, c in rows])


def test_the_target_of_a_cross_entropy_has_the_slope_of_the_clamped_logarithms():
    x, y = np.array([0, 1e-50, 0.5, 1]), np.full(4, 0.25)
    of_input, of_target = gradients_of_sum("binary_cross_entropy", x, y, reduction="sum")
    assert of_target.tolist() == [100, 100, 0, -100]
    np.testing.assert_allclose(of_input, [-0.25e12, -0.25e12, 1, 0.75e12])


@pytest.mark.parametrize("correction", [2, 30])
def test_a_variance_without_freedom_has_no_finite_gradient(correction):
    assert gradients_of_sum("var", [1, 3], correction=correction)[0].tolist() == [-np.inf, np.inf]
    assert np.isnan(gradients_of_sum("std", [1, 3], correction=correction)).all()


def test_a_slice_with_nan_adds_nothing_to_the_gradient_of_q():
    assert gradients_of_sum("quantile", [[1, math.nan], [2, 5]], [0.5], dim=1)[1] == 3


def test_the_logarithm_of_no_entropy():
    compare("log_entropy", lambda x: (-torch.xlogy(x, x)).sum().log(), [0, 1])


@pytest.mark.parametrize("p", ORDERS[:-1])
def test_distances_to_nan_and_infinity(p):
    rows = list(itertools.product([0, 2, math.inf, math.nan], repeat=2))
    for row in rows:
        compare("cdist", torch.cdist, [row], rows, p=p)


def test_the_largest_difference_may_be_infinite():
    """PyTorch finds the largest by subtracting it, and so gives NaN for both."""
    found, _ = gradients_of_sum("cdist", [[math.inf, 1], [math.nan, 1]], [[0, 0]], p=math.inf)
    np.testing.assert_array_equal(found, [[1, 0], [math.nan, 0]])


@pytest.mark.parametrize("dtype", ["bfloat16", "float32"])
def test_a_group_norm_does_not_magnify_the_rounding_of_its_statistics(dtype):
    x = 1 / torch.finfo(getattr(torch, dtype)).eps + np.array([[0, 1, 3, 0, 1, 1]])
    near = {"dtype": dtype, "tolerance": 2**-8}
    compare("group_norm", lambda x, groups: F.group_norm(x, num_groups=groups), x, groups=2, **near)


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
    x = operand([1, 4], "float64").tensor().requires_grad_()
    wick.mse_loss(x, 0.1).backward()
    assert to_numpy(x.grad).tolist() == [0.9, 3.9]


@pytest.mark.parametrize("op", ["nanmean", "amax"])
def test_a_share_of_a_gradient_has_the_digits_of_float64(op):
    x = from_numpy(np.array([1.0] * 7 + [np.nan])).requires_grad_()
    getattr(wick, op)(x, skipna=True, min_count=2).backward()
    assert to_numpy(x.grad).tolist() == [1 / 7] * 7 + [0]
