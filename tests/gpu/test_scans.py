"""Scans on a device against the CPU's."""

import numpy as np
import pytest

from c_api import to_numpy
from support.devices import on_host, run_on_device
from support.operands import operand, run, sample

# A shape and a dim for each way in which the work is shared out. All get one kernel.
PLANS = [
    ((), None),
    ((0, 3), 0),
    ((300, 5), 1),
    ((5, 1, 7), 1),
    ((3, 2_049), 1),
    ((40_001,), 0),
    ((2, 17_000), 1),
    ((9_001, 3), 0),
    ((2, 700, 37), 1),
    ((31, 9, 11), None),
]


def agrees(op, x, tolerance=0.0, **options):
    pairs = zip(run_on_device(op, x, **options), run(op, x, **options), strict=True)
    for result, right in pairs:
        assert result.device != "cpu"
        found, expected = to_numpy(on_host(result)), to_numpy(right)
        if tolerance:
            np.testing.assert_allclose(found, expected, rtol=tolerance, strict=True)
        else:
            np.testing.assert_array_equal(found, expected, strict=True)


@pytest.mark.parametrize(
    ("op", "dtype", "fill", "tolerance"),
    [
        ("cumsum", "int32", "extreme", 0),
        ("cumprod", "float32", "unit", 2**-23),
        ("logcumsumexp", "float64", "positive", 1e-13),
        ("cummax", "float32", "extreme", 0),
        ("cummin", "int64", "ties", 0),
    ],
)
def test_every_plan(op, dtype, fill, tolerance):
    for shape, dim in PLANS:
        for layout in ("dense", "transposed", "stepped"):
            agrees(op, sample(shape, dtype, layout, fill), tolerance, dim=dim)


def test_a_long_line_in_runs():
    agrees("cumsum", sample((300_004,), fill="positive"), 2**-23)


def test_values_at_the_limits():
    inf, nan = np.inf, np.nan
    for start in ([-inf] * 20 + [1], [1, inf] + [2] * 20 + [inf], [1, nan] + [3] * 20 + [nan]):
        agrees("logcumsumexp", operand([*start, 1000, -inf], "float64"), 1e-15)
        agrees("cummax", operand([*start, 1000, -inf]))
    agrees("cummin", operand(np.full(20, 2**63 - 1), "int64"))
    agrees("cumprod", operand([2.0**100] * 30 + [2.0**-100] * 30))
