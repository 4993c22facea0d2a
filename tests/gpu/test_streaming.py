"""Files and shards of ten times the device's budget, from the shell."""

import json

import numpy as np
import pytest

from support.devices import DEVICE
from support.seeds import generator

BUDGET = 2 << 20


@pytest.fixture(scope="module")
def data(shared):
    values = generator().normal(3, 2, (10 * BUDGET // 400, 100)).astype(np.float32)
    np.save(shared.folder / "x.npy", values)
    for number, part in enumerate(np.split(values, [1, 9000, 9001, 30_000])):
        np.save(shared.folder / f"part{number}.npy", part)
    shared.env |= {"WICK_DEVICE_MEMORY": str(BUDGET), "WICK_CACHE_DIR": "none"}
    return values.astype(np.float64)


def uploaded(shell):
    rows = json.loads(shell.out("torch devices --json"))
    return next(row["uploaded"] for row in rows if row["device"].startswith(DEVICE))


def standardised(x):
    return (x - x.mean(0)) / x.std(0, ddof=1)


def softmax(x):
    return np.exp(x) / np.exp(x).sum(1, keepdims=True)


@pytest.mark.parametrize("source", ["x.npy", "'part*.npy' --cat 0"])
@pytest.mark.parametrize(
    ("formula", "right", "passes"),
    [
        ("x.square().mean()", lambda x: np.square(x).mean(), 1),
        ("x.std(0) + x.amax(0)", lambda x: x.std(0, ddof=1) + x.max(0), 1),
        ("x.argmin(0)", lambda x: x.argmin(0), 1),
        ("x.T.argmax()", lambda x: x.T.argmax(), 1),
        ("x.int().sort(1)[0]", lambda x: np.sort(np.trunc(x), 1), 1),
        ("r = x[0] * 2; (x" + " + r" * 50 + ").amax(0)", lambda x: x.max(0) + 100 * x[0], 1),
        ("x.sum(1)", lambda x: x.sum(1), 1),
        ("(x - x.mean(0)) / x.std(0)", standardised, 2),
        ("x.softmax(1)", softmax, 1),
        ("x[9000:9003] * 2", lambda x: x[9000:9003] * 2, 0.1),
    ],
)
def test_it_streams(shared, data, source, formula, right, passes):
    x = shared.out(f"torch load {source} --device {DEVICE}")
    before = uploaded(shared)
    shared.out(f"torch eval '{formula}' x={x} --out y.npy; torch free {x}")
    np.testing.assert_allclose(np.load(shared.folder / "y.npy"), right(data), 1e-5, 1e-6)
    assert 0 < uploaded(shared) - before <= 1.01 * passes * 10 * BUDGET


def test_what_cannot_stream_is_one_error_and_harms_nothing(shared, data):
    x = shared.out(f"torch load x.npy --device {DEVICE}")
    near = shared.out("torch tensor '[1,2]' --device cpu")
    assert "WICK_DEVICE_MEMORY" in shared.error(f"torch sort {x} --dim 0")
    assert shared.out(f"torch value {near}") == "[1.0,2.0]"
    assert np.float32(shared.out(f"torch amax {x} --print")) == data.max()


def test_the_states_of_wide_rows_need_not_fit(shared, data):
    wide = data.ravel()[: 12 * 60_000].reshape(12, -1)
    np.save(shared.folder / "wide.npy", wide.astype(np.float32))
    shared.out(f"torch load wide.npy --device {DEVICE} | torch var --dim 0 --out y.npy")
    np.testing.assert_allclose(np.load(shared.folder / "y.npy"), wide.var(0, ddof=1), 1e-6)
