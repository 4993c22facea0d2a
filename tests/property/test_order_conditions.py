"""Order statistics, scans and histograms under conditions, against each slice by itself."""

import itertools

import numpy as np
import pandas as pd
import pytest

import c_api
import wick
from c_api import from_numpy, to_numpy
from c_api.abi import DTYPES
from support.judge import assert_values, bits, everywhere
from support.operands import FLOATS, operand, run, sample
from support.seeds import generator

NAN, INF, MIB = np.nan, np.inf, 1 << 20
METHODS = ("linear", "midpoint", "lower", "higher", "nearest")
Q = np.array([0, 0.3, 0.5, 1])
OPS = {"median": (), "nanmedian": (), "mode": (), "quantile": (Q,)}


def gappy(shape, seed=0, ties=False):
    """With NaNs alone and in a run, spikes, and both zeros."""
    rng = generator(seed, *shape)
    x = rng.integers(-3, 4, shape).astype(float) if ties else rng.normal(size=shape)
    for odd in (NAN, NAN, 1e30, INF, -INF, -0.0):
        x[rng.random(shape) < 0.02] = odd
    x[len(x) // 3 : len(x) // 3 + 12] = NAN
    return x


def windows(size, window, step=1, partial=False, center=False):
    before = window // 2 if center else window - 1
    starts = range(-before, size - before) if partial else range(size - window + 1)
    return [np.arange(max(at, 0), min(at + window, size)) for at in starts[::step]]


def groups(keys):
    return [np.flatnonzero(keys == key) for key in np.unique(keys[keys == keys])]


def each_by_itself(op, x, dim, slices, args, options):
    """The op's results on some positions of `dim` at a time, with the input's own indices."""
    parts = []
    for places in slices:
        part = operand(x.exact.take(places, dim), x.dtype)
        found = [to_numpy(t) for t in run(op, part, *args, dim=dim, keepdim=True, **options)]
        parts.append(found if len(found) == 1 else [found[0], places[found[1]]])
    return [np.concatenate(each, dim - x.ndim) for each in zip(*parts, strict=True)]


def assert_same(op, results, expected):
    assert len(results) == len(expected)
    for result, right in zip(results, expected, strict=True):
        assert_values(result, right)
        if op != "quantile":
            assert np.array_equal(
                np.signbit(to_numpy(result)[right == 0]), np.signbit(right[right == 0])
            )


def check_slices(op, x, dim, conditions, args=None, **options):
    args = OPS[op] if args is None else args
    slices = groups(conditions["by"]) if "by" in conditions else windows(x.shape[dim], **conditions)
    expected = each_by_itself(op, x, dim, slices, args, options)
    for results in everywhere(op, x, *args, dim=dim, **conditions, **options):
        assert_same(op, results, expected)


# ---- Whole lines ----


@pytest.mark.filterwarnings("ignore:All-NaN")
@pytest.mark.parametrize("shape", [(40, 70), (300, 3), (140_000, 1)])
def test_skipna_and_min_count_of_whole_lines(shape):
    rng = generator(*shape)
    x = np.where(rng.random(shape) < 0.4, NAN, rng.integers(0, 9, shape))
    x[:, 1:2] = NAN
    counts = (x == x).sum(0)
    for least in (None, int(counts[0]), int(counts[0]) + 1):
        options = {"dim": 0, "skipna": True, "min_count": least}
        blank = np.where(counts >= (least or 1), 0, NAN)
        for method in METHODS:
            result = wick.quantile(x, Q, interpolation=method, **options)
            assert_values(result, np.nanquantile(x, Q, 0, method=method) + blank, ulps=1)
        modes = pd.DataFrame(x).mode().to_numpy()[0]
        for op, right in (("median", np.nanquantile(x, 0.5, 0, method="lower")), ("mode", modes)):
            assert_same(op, run(op, x, **options), [right + blank, (x == right).argmax(0)])


# ---- Windows ----

WINDOWS = [
    {"window": 1},
    {"window": 4},
    {"window": 7, "step": 3},
    {"window": 5, "step": 5},
    {"window": 3, "step": 11, "partial": True},
    {"window": 6, "partial": True, "center": True},
    {"window": 99, "partial": True, "center": True, "step": 2},
]


@pytest.mark.parametrize("op", OPS)
@pytest.mark.parametrize("ties", [False, True])
def test_windows(op, ties):
    x = operand(gappy((50, 3), ties=ties), "float64")
    for conditions, skipna in itertools.product(WINDOWS, (False, True)):
        check_slices(op, x, 0, conditions, skipna=skipna)
    check_slices(op, x, 0, WINDOWS[5], skipna=True, min_count=5)


@pytest.mark.parametrize("op", OPS)
@pytest.mark.parametrize(("size", "window", "step"), [(3000, 30, 41), (30_000, 5000, 997)])
def test_windows_of_several_runs(op, size, window, step):
    far_apart = np.where(np.arange(size) % 2, 1, -1) * (size - np.arange(size))
    for x in (gappy((size,)), gappy((size,), ties=True), far_apart):
        conditions = {"window": window, "step": step, "partial": True}
        check_slices(op, operand(x, "float64"), 0, conditions, skipna=True)


@pytest.mark.parametrize("window", [2, 100, 3000])
def test_windows_against_pandas(window):
    x = gappy((20_000,))
    x[np.isinf(x)] = -1e30  # pandas takes an infinity as missing
    for center, method in ((False, "linear"), (True, "higher")):
        right = pd.Series(x).rolling(window, 2, center).quantile(0.25, method)
        options = {"window": window, "partial": True, "center": center, "interpolation": method}
        result = wick.quantile(x, 0.25, skipna=True, min_count=2, **options)
        assert_values(result, right.to_numpy(), ulps=1, scale=1)


# ---- Groups ----

KEYS = {
    "one": np.zeros,
    "distinct": lambda n: generator(n).permutation(n),
    "sorted": lambda n: np.arange(n) // 6,
    "missing": lambda n: np.where(np.arange(n) % 5, np.arange(n) % 3 / 2, NAN),
    "sparse": lambda n: generator(n).integers(-2, 3, n) * 10**17,
}


@pytest.mark.parametrize("op", OPS)
@pytest.mark.parametrize("keys", KEYS)
def test_groups(op, keys):
    for ties, skipna in itertools.product((False, True), repeat=2):
        x = operand(gappy((54, 19), ties=ties), "float64")
        check_slices(op, x, 0, {"by": KEYS[keys](54)}, skipna=skipna)
    check_slices(op, x, 0, {"by": KEYS[keys](54)}, skipna=True, min_count=6)


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype_and_layout(dtype):
    slices = ({"by": np.arange(9) % 2}, {"window": 4, "step": 2})
    layouts = itertools.cycle(("dense", "transposed", "stepped"))
    for op, conditions in itertools.product(("median", "mode", "quantile"), slices):
        check_slices(op, sample((3, 9, 2), dtype, next(layouts), "extreme"), 1, conditions)
    for conditions in slices:
        check_slices("median", sample((9,), fill="positive"), 0, conditions, dtype=dtype)


@pytest.mark.parametrize("method", METHODS)
def test_groups_against_pandas(method):
    x, keys = gappy((100_000,)), generator(1).integers(0, 50, 100_000)
    q = np.linspace(0.1, 0.9, 30 if method == "linear" else 2)
    right = pd.Series(x).groupby(keys).apply(lambda s: np.nanquantile(s, q, method=method))
    for (result,) in everywhere("quantile", x, q, by=keys, skipna=True, interpolation=method):
        assert_values(result, np.stack(right.to_list(), 1), ulps=1)
    result = wick.quantile(x, 0.5, by=keys, skipna=True, transform=True)
    assert_values(result, pd.Series(x).groupby(keys).transform("median").to_numpy(), 1, 1)


def test_keys_of_several_dims():
    x, keys = generator(2).integers(0, 4, (4, 5, 3)), generator(3).integers(0, 3, (4, 5))
    flat, by = x.reshape(20, 3), keys.ravel()
    assert bits(run("mode", x, by=keys)) == bits(run("mode", flat, dim=0, by=by))
    assert bits(run("median", x, by=keys)) == bits(run("median", flat, dim=0, by=by)[:1])
    right = to_numpy(wick.quantile(flat, Q, by=by))
    turned = np.moveaxis(x, 2, 1)
    result = wick.quantile(turned, Q, dim=[0, 2], by=keys, keepdim=True)
    assert_values(result, right[..., None])
    result = wick.quantile(x, Q, by=keys, transform=True)
    assert_values(result, right[:, keys])


def test_symbolic_and_empty_shapes():
    x = c_api.meta(["N", "C"])
    result = wick.quantile(x, c_api.meta(["K"]), dim=0, window=5, step=2)
    assert c_api.layout(result, {"N": 11, "C": 3, "K": 2}).shape == (2, 4, 3)
    for result in run("mode", x, by=c_api.meta(["N"]), transform=True):
        assert c_api.layout(result, {"N": 11, "C": 3}).shape == (11, 3)
    assert run("median", np.zeros((0, 2)), by=np.zeros(0))[0].shape == (0, 2)
    assert run("median", np.zeros(3), by=np.full(3, NAN))[0].shape == (0,)
    assert run("quantile", np.zeros(3), np.zeros(0), window=2)[0].shape == (0, 2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"window": 0}, "window must be 1 or more"),
        ({"window": 7}, "longer than the dim"),
        ({"by": np.arange(5)}, "by has shape"),
        ({"step": 2}, "step needs window"),
        ({"min_count": 7}, "int64 has no NaN"),
        ({"min_count": 2, "by": np.arange(6)}, "int64 has no NaN"),
        ({"min_count": 2, "window": 3, "partial": True}, "int64 has no NaN"),
    ],
)
def test_bad_conditions(options, cause):
    for op in ("median", "mode"):
        with pytest.raises(wick.Error, match=cause):
            run(op, np.arange(6), **options)


# ---- Streaming ----


def sharded(folder, x, dim=0):
    folder.mkdir()
    for number, part in enumerate(np.array_split(x, 3, dim)):
        np.save(folder / f"{number}.npy", part)
    return wick.load(folder / "*.npy", cat=dim)


def assert_streams(op, source, x, *args, **options):
    expected = [to_numpy(t) for t in run(op, x, *args, **options)]
    with c_api.using(budget=c_api.memory_used() + MIB, threads=2), c_api.fusing():
        assert_same(op, run(op, source(), *args, **options), expected)


@pytest.mark.parametrize("ties", [False, True])
def test_ten_times_the_budget_with_one_group_of_most(tmp_path, ties):
    x = gappy((1_310_720,), ties=ties)
    x[x == 1e30] = 1 + generator(4).integers(0, 3, (x == 1e30).sum()) * 2.0**-52
    keys = np.where(np.arange(len(x)) % 10, 0, np.arange(len(x)) % 300 // 10).astype(np.int8)
    shards = sharded(tmp_path / "x", -x)
    for op, skipna in (("median", True), ("mode", ties), ("quantile", not ties)):
        assert_streams(op, lambda: wick.neg(shards), x, *OPS[op], by=keys, dim=0, skipna=skipna)


@pytest.mark.parametrize("joined", [0, 1])
def test_shards_of_columns(tmp_path, joined):
    x = generator(5).integers(-(2**63), 2**63, (9000, 19))
    x[::7] = 2**63 - 1
    keys = np.minimum(np.arange(9000) % 40, 2)
    shards = sharded(tmp_path / "x", x, joined)
    for op in ("median", "mode", "quantile"):
        assert_streams(op, lambda: shards, x, *OPS[op], by=keys, dim=0)
        options = {"dim": 0, "window": 20, "step": 7, "partial": True, "center": True}
        assert bits(run(op, shards, *OPS[op], **options)) == bits(run(op, x, *OPS[op], **options))


def test_windows_stream(tmp_path):
    x = gappy((2_000_000,))
    shards = sharded(tmp_path / "x", x)

    def count_positive(source):
        (medians,) = run("nanmedian", source, window=9)
        return to_numpy(wick.count_nonzero(wick.gt(medians, 0)))

    right = count_positive(x)
    with c_api.using(budget=c_api.memory_used() + 12 * MIB, threads=2), c_api.fusing():
        assert count_positive(shards) == right


# ---- Gradients ----


def gradient(op, x, *args, **options):
    """Of the first result, weighted by place, and those weights."""
    leaf = from_numpy(x).requires_grad_()
    result = run(op, leaf, *args, **options)[0]
    weights = 1.0 + np.arange(np.prod(result.shape, dtype=int)).reshape(result.shape)
    result.backward(from_numpy(np.array(weights)))
    return to_numpy(leaf.grad), weights


def assert_gradient(op, x, *args, **options):
    """Against differences, in which a NaN counts for nothing."""
    found, weights = gradient(op, x, *args, **options)
    for at in np.ndindex(x.shape):
        nudge = np.zeros_like(x)
        nudge[at] = 1e-6
        up, down = (to_numpy(run(op, x + way * nudge, *args, **options)[0]) for way in (1, -1))
        with np.errstate(invalid="ignore"):
            assert found[at] == pytest.approx(np.nansum((up - down) * weights) / 2e-6, abs=1e-5)


def with_holes():
    x = generator(6).normal(size=(6, 3))
    x[[0, 3], 0] = x[:, 1] = NAN
    return x


@pytest.mark.parametrize("op", ["median", "mode", "quantile"])
def test_gradients(op):
    x, keys = with_holes(), np.array([1, 0, 1, 1, 0, 1])
    cases = [{"dim": 0}, {"dim": 0, "min_count": 5}, {}, {"min_count": 11}]
    if op != "quantile":
        cases += [{"dim": 0, "window": 3, "partial": True, "min_count": 2}]
        cases += [{"dim": 0, "by": keys}, {"dim": 0, "by": keys, "transform": True}]
    if op == "mode":
        by = np.arange(18).reshape(6, 3) % 4
        cases += [{"by": by, key: True} for key in ("keepdim", "transform")]
        cases += [{"by": by}, {"by": keys}, {"window": 2}]
    for options in cases:
        assert_gradient(op, x, *OPS[op], skipna=True, **options)


def test_the_gradient_of_fractions():
    x, q = with_holes(), from_numpy(np.array([0.3])).requires_grad_()
    wick.quantile(x, q, dim=0, skipna=True).backward(from_numpy(np.ones((1, 3))))
    low, high = np.nanquantile(x[:, ::2], [0.3, 0.31], 0).sum(1)
    assert to_numpy(q.grad) == pytest.approx((high - low) / 0.01)


@pytest.mark.parametrize("op", ["median", "quantile"])
def test_no_gradient_without_indices(op):
    for options in ({"window": 2}, {"by": np.arange(4) % 2}):
        with pytest.raises(wick.Error, match="by groups or windows"):
            gradient(op, np.arange(4.0), *OPS[op], **options)


# ---- Scans ----

SCANS = {
    "cumsum": np.nancumsum,
    "cumprod": np.nancumprod,
    "logcumsumexp": lambda x, dim: np.logaddexp.accumulate(np.where(x == x, x, -INF), dim),
    "cummax": np.fmax.accumulate,
    "cummin": np.fmin.accumulate,
}


@pytest.mark.parametrize("op", SCANS)
def test_scans_carry_their_value(op, tmp_path):
    x = generator(7).choice([NAN, NAN, NAN, -INF, INF, 1, 2, -0.5], (7, 60))
    x[:, :30] = np.where(np.isinf(x[:, :30]), NAN, x[:, :30])
    with np.errstate(invalid="ignore"):
        right = SCANS[op](x, 0)
    for dtype in FLOATS:
        results = run(op, operand(x, dtype), dim=0, skipna=True)
        assert results[0].dtype == dtype
        assert_values(results[0], right, ulps=int(op == "logcumsumexp"), scale=1)
    if len(results) == 2:
        holds_it = (x == right) | np.isnan(right)
        assert_values(results[1], np.maximum.accumulate(holds_it * np.arange(7)[:, None]))
    shards = sharded(tmp_path / "x", x)
    for dim in (None, 0, 1):
        assert bits(run(op, shards, dim=dim, skipna=True)) == bits(run(op, x, dim=dim, skipna=True))
        assert_gradient(op, with_holes(), dim=dim, skipna=True)
    assert_gradient(op, np.array(NAN), dim=0, skipna=True)


# ---- Histograms ----


@pytest.mark.parametrize("shape", [(), (700,), (300, 1), (300, 700)])
def test_histc_with_weights(shape, tmp_path):
    x, weights = gappy((300, 700)), np.array(generator(8).random(shape))
    options = {"bins": 7, "min": -2, "max": 1.5}
    right = np.histogram(x, 7, (-2, 1.5), weights=np.broadcast_to(weights, x.shape))[0]
    results = [result for (result,) in everywhere("histc", x, weights=weights, **options)]
    results += run("histc", sharded(tmp_path / "x", x), weights=weights, **options)
    if shape == x.shape:
        results += run("histc", x, weights=sharded(tmp_path / "w", weights, 1), **options)
    for result in results:
        np.testing.assert_allclose(to_numpy(result), right, rtol=1e-11)


@pytest.mark.parametrize(
    ("weights", "cause"), [([1, -1], "negative"), ([NAN, 1], "NaN"), ([[1, 1]], "broadcast")]
)
def test_bad_weights(weights, cause):
    with pytest.raises(wick.Error, match=cause):
        run("histc", np.arange(2), weights=np.array(weights))
