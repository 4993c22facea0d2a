"""cdist against its formula, and where the matrix-product form goes wrong."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import c_api
import wick
from c_api import to_numpy
from support.judge import check, everywhere
from support.operands import operand, sample
from support.pairs import distances, result_dtype
from support.seeds import generator
from support.strategies import operands
from wick._table import ops

# On both sides of the least work for tiles, and of the widths of panels and stretches.
ROWS = st.sampled_from([0, 1, 5, 6, 13, 23, 24, 25, 47, 49, 101])
DEPTHS = st.sampled_from([0, 1, 3, 15, 16, 33, 127, 128, 129, 300])
BATCHES = st.sampled_from([((), ())] * 4 + [((2,), ()), ((2, 1), (2,))])
WORST_ERROR = 5e-5  # as the op's details say
PRODUCT_ULPS = 16  # their "few ulp"


@given(st.data(), ROWS, ROWS, DEPTHS, BATCHES, st.sampled_from([2, 2, 2, 2, 0, 1, 0.5, 3, np.inf]))
def test_cdist(data, n, m, depth, batches, p):
    if p in (0.5, 3):
        depth = min(depth, 33)
    x = data.draw(operands(shape=(*batches[0], n, depth)))
    y = data.draw(operands([x.dtype], shape=(*batches[1], m, depth)))
    ulps = PRODUCT_ULPS if p == 2 and x.dtype == "float32" else 1
    expect = distances(x.exact, y.exact, p)
    check("cdist", x, y, p=p, expect=expect, result_dtype=result_dtype("cdist", x.dtype), ulps=ulps)


def hard_rows():
    rng = generator()
    noise = rng.normal(size=(60, 200))
    yield "far from the origin", noise + 20000
    yield "two far clusters", noise + 1e4 * rng.choice([-1, 1], (60, 1))
    yield "near duplicates", noise[:6].repeat(10, 0) + 1e-5 * noise
    yield "all degrees of likeness", noise[0] * rng.normal(size=(60, 1)) * 3 + noise
    yield "rounding errors of one sign", np.linspace(-1, 1, 60)[:, None] * np.full(200, 1.1)
    yield "huge", noise * 3e19
    yield "at the end of the range", np.sign(noise) * 3e38
    yield "tiny", noise * 1e-25
    yield "every scale", noise * np.logspace(-30, 30, 60)[:, None]
    odd = noise.copy()
    odd[[0, 7, 8, 30], [3, 199, 199, 50]] = np.nan, np.inf, -np.inf, np.inf
    yield "not finite", odd
    yield "longest", np.linspace(-1, 1, 17)[:, None] * np.full(2**15, 1.1)


@pytest.mark.parametrize("rows", [pytest.param(rows, id=name) for name, rows in hard_rows()])
def test_the_stated_error_holds(rows):
    x = operand(rows)
    with np.errstate(all="ignore"):
        expect = np.array([np.linalg.norm(x.exact - row, axis=1) for row in x.exact], np.float32)
    for (result,) in everywhere("cdist", x, x):
        np.testing.assert_allclose(to_numpy(result), expect, rtol=WORST_ERROR, atol=0)
    assert "5e-5" in ops()["cdist"].details


@pytest.mark.parametrize("depth", [33, 129, 700])
def test_rows_of_one_value(depth):
    """All the terms of a product are alike, so their roundings do not cancel."""
    values = generator().uniform(0.5, 1.5, 200).astype(np.float32).astype(float)
    x = operand(np.repeat(values[:, None], depth, 1))
    check("cdist", x, x, expect=abs(values[:, None] - values) * depth**0.5, ulps=PRODUCT_ULPS)


@pytest.mark.parametrize("depth", [1, 40])
def test_close_points_far_from_the_origin(depth):
    points = np.full((26, depth), 20000.0)
    points[:, 0] += np.arange(26)
    x = operand(points)
    check("cdist", x, x, expect=abs(np.arange(26) - np.arange(26)[:, None]), ulps=4 * (depth > 1))


@pytest.mark.parametrize("rows", [1, 30])
@pytest.mark.parametrize(
    ("dtype", "a", "b", "p", "distance"),
    [
        ("float32", [3e19, 4e19], [0, 0], 2, 5e19),
        ("float64", [3e200, 4e200], [0, 0], 2, 5e200),
        ("float64", [3e-200, 4e-200], [0, 0], 2, 5e-200),
        ("float32", [1e30, 1e20], [0, 0], 100, 1e30),
        ("uint8", [3], [5], 1, 2),
        ("int8", [-128], [127], 2, 255),
        ("int32", [-(2**31)], [2**31 - 1], 2, 2**32 - 1),
        ("int64", [-(2**63)], [2**63 - 1], np.inf, 2.0**64),
        ("int64", [2**62 + 3, 4], [2**62, 0], 2, 5),
    ],
)
def test_the_ends_of_a_dtypes_range(rows, dtype, a, b, p, distance):
    x, y = operand([a] * rows, dtype), operand([b] * rows, dtype)
    check("cdist", x, y, p=p, expect=np.full((rows, rows), float(distance)), ulps=1)


def test_bytes_are_exact():
    x = operand(255 - sample((30, 3000), "uint8", fill="ties").exact, "uint8")
    check("cdist", x, x, expect=distances(x.exact, x.exact))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_operands_of_several_slabs(dtype):
    rows = 20_000_000 // (9000 * np.dtype(dtype).itemsize) // 2 + 7
    x, y = sample((rows, 9000), dtype), sample((rows + 1, 9000), dtype)
    a, b = x.exact, y.exact
    expect = np.sqrt((a * a).sum(1)[:, None] + (b * b).sum(1) - 2 * a @ b.T)
    with c_api.using(budget=c_api.memory_used() + (20 << 20)):
        result = to_numpy(wick.cdist(x.tensor(), y.tensor()))
    np.testing.assert_allclose(result, expect, rtol=1e-6 if dtype == "float32" else 1e-13)
