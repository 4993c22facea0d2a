"""Inputs large enough for the specialised kernels: wide loads, and reductions in two stages."""

import numpy as np
import pytest

import c_api
import wick
from c_api import to_numpy
from support.devices import on_device, on_host, run_on_device
from support.judge import assert_values, bits
from support.operands import operand, run, sample

INF, NAN = np.inf, np.nan


def assert_like_cpu(op, *args, ulps=0, scale=0.0, **options):
    results = [on_host(result) for result in run_on_device(op, *args, **options)]
    for result, right in zip(results, run(op, *args, **options), strict=True):
        assert result.dtype == right.dtype
        assert_values(result, to_numpy(right), ulps, scale)
    assert bits(map(on_host, run_on_device(op, *args, **options))) == bits(results)


@pytest.mark.parametrize(
    ("shape", "dtype", "layout"),
    [
        ((70_000,), "float32", "dense"),
        ((70_001,), "bfloat16", "sliced"),  # off a vector boundary, and with a tail
        ((280, 256), "uint8", "sliced"),
        ((40, 44, 48), "float64", "permuted"),
    ],
)
def test_pointwise(shape, dtype, layout):
    assert_like_cpu("add", sample(shape, dtype, layout), sample(shape, dtype, seed=1))


@pytest.mark.parametrize(
    ("op", "shape", "dtype", "layout", "dim"),
    [
        ("sum", (300_000,), "float32", "dense", [0]),
        ("sum", (3, 100_003), "uint8", "dense", [1]),
        ("sum", (20_000, 16), "float16", "dense", [0]),
        ("std", (100_000, 3), "float32", "dense", [0]),
        ("std", (30_000, 3), "float32", "dense", [1]),
        ("mean", (60, 7, 500), "float64", "stepped", [0, 2]),
        ("logsumexp", (12, 20_000), "bfloat16", "transposed", [1]),
    ],
)
def test_reduction(op, shape, dtype, layout, dim):
    assert_like_cpu(op, sample(shape, dtype, layout, "positive"), dim=dim, ulps=1)


@pytest.mark.parametrize("layout", ["dense", "transposed"])
def test_first_of_ties_and_of_nans_wins(layout):
    values = np.zeros((8, 40_000))
    places = np.array([0, 3, 255, 1024, 4097, 20_001, 33_333, 39_999])
    for row, place in enumerate(places):
        values[row, place::7] = NAN if row % 2 else 7
        values[row, :place] = 9 if row % 2 else -1
    (found,) = run_on_device("argmax", operand(values, layout=layout), dim=1)
    assert_values(on_host(found), places)


def test_chain_through_broadcasts_and_views():
    def chain(x, row, column):
        with c_api.fusing():
            scaled = wick.mul(wick.sub(x, row), column)
            part = wick.narrow(wick.t(scaled), 0, 4, 256)
            y = wick.where(wick.gt(part, 0.5), part, wick.abs(part))
        assert c_api.residence(y) == "pending"
        return on_host(wick.amax(y, dim=1)), on_host(y)

    inputs = [sample((300, 264)), sample((264,), "int16"), sample((300, 1), "float16")]
    assert bits(chain(*on_device(inputs))) == bits(chain(*(x.tensor() for x in inputs)))


def cancelling_terms():
    values = np.zeros(1 << 17)
    values[[0, 1, 1 << 16]] = 2**24, 1, -(2**24)
    return operand(values)


@pytest.mark.parametrize(
    ("op", "make", "options", "right"),
    [
        ("norm", lambda: operand(np.full(1024**2, 0.02)), {}, 20.48),
        ("mean", lambda: operand(np.full((200_000, 2), 0.1)), {"dim": 0}, [0.1, 0.1]),
        ("norm", lambda: operand([3e19, 4e19]), {}, 5e19),
        ("mean", lambda: operand([2e38, 3e38]), {}, 2.5e38),
        ("std", lambda: operand([-2e200, 0, 2e200], "float64"), {}, 2e200),
        ("cumsum", lambda: operand(np.ones(3000), "float16"), {"dim": 0}, np.arange(1.0, 3001)),
        ("sum", lambda: operand([200, 100, 7], "uint8"), {}, 307),
        ("sum", cancelling_terms, {}, 1),
        ("var", lambda: operand([10001, 10002, 10003]), {}, 1),
        ("logsumexp", lambda: operand([-INF, -INF]), {"dim": 0}, -INF),
        ("argmax", lambda: operand([2, NAN, 9, NAN]), {}, 1),
        ("argmax", lambda: operand([4, 7, 7, 1]), {}, 1),
    ],
)
def test_inputs_that_lose_accuracy_elsewhere(op, make, options, right):
    (result,) = run_on_device(op, make(), **options)
    assert_values(on_host(result), right, ulps=1)
