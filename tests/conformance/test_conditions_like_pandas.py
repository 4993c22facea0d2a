"""The usual reducers under conditions, beside pandas and xarray."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import wick
from c_api import to_numpy
from support.seeds import generator

# Of an even count pandas takes the mean of the middle two, as `quantile` does.
THEIR_NAMES = {"amax": "max", "amin": "min", "quantile": "median"}
USUAL = ["sum", "mean", "var", "std", "amax", "amin", "quantile"]


def with_gaps(*shape):
    rng = generator(*shape)
    x = rng.normal(size=shape)
    x[rng.random(shape) < 0.3] = np.nan
    return x, rng.integers(-3, 40, shape[0])


def call(op, x, **options):
    return getattr(wick, op)(x, *[0.5] * (op == "quantile"), **options)


def check(found, expected):
    np.testing.assert_allclose(to_numpy(found), expected, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("op", [*USUAL, "count"])
def test_groups(op):
    x, keys = with_gaps(200)
    x[keys == keys[0]] = np.nan
    groups, name = pd.Series(x).groupby(keys), THEIR_NAMES.get(op, op)
    check(call(op, x, by=keys, skipna=True), groups.agg(name))
    check(call(op, x, by=keys, skipna=True, transform=True), groups.transform(name))


@pytest.mark.parametrize("op", USUAL)
@pytest.mark.parametrize("window", [5, 8])
@pytest.mark.parametrize("center", [False, True])
def test_windows(op, window, center):
    x, _ = with_gaps(200)
    options = {"window": window, "center": center}
    expected = pd.Series(x).rolling(min_periods=3, **options).agg(THEIR_NAMES.get(op, op))
    check(call(op, x, skipna=True, min_count=3, partial=True, **options), expected)


@pytest.mark.parametrize("op", ["sum", "mean", "var", "std"])
def test_weights(op):
    x, keys = with_gaps(30, 4, 5)
    weights = keys + 3.5
    weighted = xr.DataArray(x).weighted(xr.DataArray(weights))
    check(getattr(wick, op)(x, dim=0, weights=weights, skipna=True), getattr(weighted, op)("dim_0"))
