"""Every reducer with missing values, weights, groups and windows, against that same reducer on each
slice by itself."""

import math
import os

import numpy as np
import pytest

import c_api
import wick
from c_api import from_numpy, to_numpy
from support import graphs, slices
from support.judge import assert_values, bits, everywhere
from support.operands import FLOATS, LAYOUTS, operand, run, sample
from support.seeds import chooser, generator
from wick._table import ops

EXAMPLES = int(os.environ.get("WICK_EXAMPLES", "60"))
SHAPES = [(1,), (40,), (2600,), (5, 3), (3, 300), (290, 3), (13, 21), (4, 7, 9), (2, 140, 2)]
DTYPES = ("float32", "float32", "float64", "float64", "bfloat16", "int64", "int16", "uint8", "bool")
ORDER = {"median", "nanmedian", "mode", "quantile"}
NAN, INF, MIB = np.nan, np.inf, 1 << 20


def names_of(op):
    return [param.name for param in ops()[op].params]


REDUCERS = [op for op in ops() if "window" in names_of(op) and op not in ORDER]
BLANKS = {"prod": 1, "all": True, "equals_with_eps": True, "any": False}
BLANKS |= dict.fromkeys(("sum", "nansum", "abs_sum", "dot", "any_nan", "any_inf"), 0)
BLANKS |= dict.fromkeys(("count", "count_zero", "count_nonzero", "match_condition"), 0)
EXTRAS = {"match_condition": ("gt",)}


def draw_operands(rng, op, shape):
    dtype = "float64" if "cross_entropy" in op else rng.choice(DTYPES)
    operands = []
    for _ in range(sum(name in ("input", "other", "target") for name in names_of(op))):
        fill = "unit" if op == "prod" else rng.choice(["positive", "ties"])
        values = sample(shape, dtype, fill=fill, seed=int(rng.integers(1000))).exact
        if "cross_entropy" in op:
            values /= 4
        if dtype in FLOATS:
            values[rng.random(shape) < rng.choice([0, 0.02, 0.3, 0.9])] = NAN
        operands.append(operand(values, dtype, rng.choice(LAYOUTS)))
    return operands


def alone(op, lines, dtype, places, options):
    """The op's results for one slice of one line; None if it has too few elements."""
    present = ~np.any([np.isnan(line[places]) for line in lines], 0)
    places = np.array(places)[present if options.get("skipna") else slice(None)]
    if len(places) < options.get("min_count", op not in BLANKS):
        return None
    tensors = [operand(line[places], dtype) for line in lines]
    dim = {"dim": 0} if op in ("max", "min") else {}
    results = [to_numpy(result) for result in run(op, *tensors, *EXTRAS.get(op, ()), **dim)]
    if op in ("max", "min", "argmax", "argmin"):
        results[-1] = places[results[-1]]
    return results


def check_case(op, rng):
    shape = SHAPES[rng.integers(len(SHAPES))]
    operands = draw_operands(rng, op, shape)
    one_dim, has_dim = op in ("max", "min", "argmax", "argmin"), "dim" in names_of(op)
    if not has_dim:
        operands = [operand(x.exact.reshape(-1)[:200], x.dtype) for x in operands]
        shape = operands[0].shape
    slicing = slices.draw(
        rng, shape, one_dim, most_slices=max(300 * max(shape) // math.prod(shape) // 8, 4)
    )
    options = slicing.options | {"skipna": rng.random() < 0.7}
    if rng.random() < 0.2:
        options["min_count"] = int(rng.integers(1, 4))
    if has_dim:
        options["dim"] = slicing.dims[0] if one_dim else list(slicing.dims)
    story = f"{op} of {operands} with {options}"

    lines = [slicing.lines(x.exact) for x in operands]
    kept = lines[0].shape[:-1]
    found = [
        alone(op, [line[at] for line in lines], operands[0].dtype, places, options)
        for at in np.ndindex(kept)
        for places in slicing.slices
    ]
    plain = run(
        op,
        *(operand(np.ones(1), x.dtype) for x in operands),
        *EXTRAS.get(op, ()),
        **({"dim": 0} if one_dim else {}),
    )
    lacks_key = options.get("transform") and sum(map(len, slicing.slices)) < lines[0].shape[-1]
    arguments = [*operands, *EXTRAS.get(op, ())]
    if (lacks_key or None in found) and any(result.dtype not in FLOATS for result in plain):
        with pytest.raises(wick.Error, match=r"no NaN|no index"):
            run(op, *arguments, **options)
        return
    with c_api.using(isa=rng.choice(c_api.available_isas())):
        results = run(op, *arguments, **options)
    for i, result in enumerate(results):
        expected = np.array([NAN if each is None else each[i] for each in found])
        expected = slicing.arranged(expected.reshape(*kept, len(slicing.slices)), shape)
        assert result.dtype == plain[i].dtype, story
        try:
            assert_values(result, expected, ulps=2, scale=4.0)
        except AssertionError as error:
            raise AssertionError(f"{story}: {error}") from None


@pytest.mark.parametrize("op", REDUCERS)
def test_each_slice_is_as_if_alone(op):
    for seed in range(max(EXAMPLES // 5, 3)):
        check_case(op, generator(seed, *op.encode()))


def test_no_reducer_is_left_out():
    assert {"sum", "skew", "kurtosis", "count", "mse_loss", "dot"} < set(REDUCERS)
    assert len(REDUCERS) > 50


def viewed(x, slicing, function):
    lines = slicing.lines(x)
    results = np.stack([function(lines[..., places]) for places in slicing.slices], -1)
    return slicing.arranged(results, x.shape)


def in_windows(x, window, dim):
    return np.lib.stride_tricks.sliding_window_view(x, window, dim)


@pytest.mark.parametrize(
    ("shape", "dim"),
    [((70_001,), 0), ((20_001, 3), 0), ((2, 30_001), 1), ((400, 333), 0), ((333, 400), 1)],
)
def test_long_windows_on_all_threads(shape, dim):
    x = generator(*shape).normal(size=shape).round(1)
    for window in 3, 130:
        views = in_windows(x, window, dim)
        first = np.expand_dims(
            np.arange(views.shape[dim]), tuple(range(1 - dim, len(shape) - dim)) if dim == 0 else 0
        )
        for (std,) in everywhere("std", x, dim=dim, window=window):
            assert_values(std, views.std(-1, ddof=1), ulps=2, scale=1.0)
        for (place,) in everywhere("argmax", x, dim=dim, window=window):
            assert_values(place, views.argmax(-1) + first)
        edges = [(65, 64) if d == dim else (0, 0) for d in range(len(shape))]
    centred = in_windows(np.pad(x, edges, constant_values=-INF), 130, dim).max(-1)
    for step in 1, 7:
        (found,) = run("amax", x, dim=dim, window=130, step=step, partial=True, center=True)
        assert_values(found, centred.take(range(0, shape[dim], step), dim))


@pytest.mark.parametrize(
    ("shape", "dims", "count"),
    [
        ((300_000,), (0,), 50),
        ((200_000,), (0,), 3000),
        ((90_000, 3), (0,), 5),
        ((5000, 70), (0,), 3),
        ((120, 3000), (0,), 12),
        ((9, 40_000), (1,), 7),
        ((60, 5, 700), (0, 2), 4),
    ],
)
def test_large_groups_on_all_threads(shape, dims, count):
    rng = generator(*shape)
    x = rng.normal(1000, 1, shape)
    x[rng.random(shape) < 0.01] = NAN
    keys = rng.integers(0, count, [shape[d] for d in dims])
    order = np.argsort(keys, axis=None, kind="stable")
    starts = np.unique(keys.reshape(-1)[order], return_index=True)[1]
    slicing = slices.Slicing({"by": keys}, dims, np.split(order, starts[1:]))
    expected = viewed(x - 1000, slicing, lambda part: np.nanvar(part, -1))
    for (found,) in everywhere("var", x, dim=list(dims), by=keys, skipna=True, correction=0):
        assert_values(found, expected, ulps=2, scale=1.0)


@pytest.mark.parametrize("spike", [1e30, 1e300, -INF, NAN])
@pytest.mark.parametrize("op", ["sum", "mean", "std", "skew", "logsumexp", "amax", "prod"])
def test_a_spike_leaves_no_trace(op, spike):
    x = generator(0).uniform(0.9, 1.1, 5000)
    spiked = x.copy()
    spiked[2500] = spike
    for window in 10, 300:
        calm, found = (to_numpy(getattr(wick, op)(each, window=window)) for each in (x, spiked))
        outside = np.r_[: 2501 - window, 2501 : len(calm)]
        assert calm[outside].tobytes() == found[outside].tobytes()


def test_long_sums_do_not_drift():
    x = np.full(3_000_000, 0.1)
    assert_values(wick.mean(x, by=np.zeros(x.size, np.uint8)), [0.1], ulps=1)
    assert_values(wick.mean(x[:99_999], window=50_000), x[:50_000], ulps=1)
    assert_values(wick.mean(x, skipna=True), 0.1, ulps=1)


def test_int64_keeps_its_digits():
    x, keys = 2**62 + np.array([1, 5, 3, 9]), np.array([0, 1, 0, 1])
    assert to_numpy(wick.var(x, by=keys)).tolist() == [2, 8]
    assert to_numpy(wick.var(x, window=2)).tolist() == [8, 2, 18]
    assert to_numpy(wick.l1_loss(x, x[::-1].copy(), by=keys)).tolist() == [5, 5]
    for options in {"by": keys}, {"window": 2}:
        with pytest.raises(wick.Error, match="does not fit"):
            wick.sum(x, **options)


def weighted(op, x, w, correction):
    w = np.where(np.isnan(x), 0, w).astype(np.longdouble)
    x = np.nan_to_num(x).astype(np.longdouble)
    with np.errstate(all="ignore"):
        mean = (w * x).sum(-1) / w.sum(-1)
        squares = (w * (x - mean[..., None]) ** 2).sum(-1)
        var = squares / np.maximum(w.sum(-1) - correction, 0)
    return {"sum": (w * x).sum(-1), "mean": mean, "var": var, "std": np.sqrt(var)}[op].astype(float)


@pytest.mark.parametrize("op", ["sum", "mean", "var", "std"])
def test_weights(op):
    for seed in range(EXAMPLES):
        rng = generator(seed, *op.encode())
        shape = SHAPES[rng.integers(len(SHAPES))]
        x = (rng.normal(size=shape) + rng.choice([0, 1e6])).astype(rng.choice(["f4", "f8"]))
        x[rng.random(shape) < 0.1] = NAN
        slicing = slices.draw(rng, shape)
        along = len(slicing.dims) == 1 and rng.random() < 0.5
        sizes = [n if not along or d in slicing.dims else 1 for d, n in enumerate(shape)]
        w = rng.choice([0, 0.5, 1, 3, 40], sizes)
        options = {"correction": 0.25} if op in ("var", "std") and rng.random() < 0.5 else {}
        (found,) = run(
            op,
            x,
            dim=list(slicing.dims),
            weights=w.reshape(-1) if along else w,
            skipna=True,
            **slicing.options,
            **options,
        )
        xs, ws = slicing.lines(x), slicing.lines(np.broadcast_to(w, shape))
        expected = [
            weighted(op, xs[..., at], ws[..., at], options.get("correction", 0))
            for at in slicing.slices
        ]
        expected = np.stack(expected, -1) if expected else np.empty((*xs.shape[:-1], 0))
        assert found.dtype == "float64"
        assert_values(
            found, slicing.arranged(expected, shape), ulps=2, scale=np.sqrt(40.0 * max(shape))
        )


def test_a_light_outlier_costs_no_digits():
    for outlier, weight in (1e300, 0), (1e9, 1e-30):
        x, w = np.array([outlier, 1, 2, 3, 6] * 40), np.array([weight, 1, 1, 1, 1] * 40)
        expected = 3.5 + weight * outlier * outlier / 4
        assert_values(wick.var(x, weights=w), expected, ulps=1)
        assert_values(wick.var(x, weights=w, window=5), np.full(196, expected), ulps=1)


@pytest.mark.parametrize("scale", [1e308, 1e-308])
def test_a_weighted_variance_at_any_scale_of_weights(scale):
    x = np.tile([1.0, 2.0, 4.0, 4.0], 100)
    for size in 1e100, 1e-100:
        found = to_numpy(wick.std(x * size, weights=np.full(400, scale)))
        assert found == pytest.approx(x.std() * size, rel=1e-14, abs=0)


def test_a_weighted_mean_does_not_overflow_on_the_way():
    small, huge = np.array([1.0, 2, 3]), np.full(3, 1e308)
    assert_values(wick.mean(small, weights=huge), 2, ulps=1)
    assert_values(wick.mean(huge, weights=small), 1e308, ulps=1)


@pytest.mark.parametrize("op", ["sum", "amax", "argmax"])
def test_no_elements_make_no_slices(op):
    for options in {"by": np.zeros(0)}, {"window": 2, "partial": True}:
        assert getattr(wick, op)(np.zeros(0), **options).shape == (0,)


def test_weights_do_not_round_the_input():
    stamps = np.array([1_700_000_001, 1_700_000_005])
    assert to_numpy(wick.mean(stamps, weights=np.float32([3, 1]))) == 1_700_000_002
    assert to_numpy(wick.sum(stamps * 2**20, weights=np.uint8([3, 1]))) == 6_800_000_008 * 2**20


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_skew_and_kurtosis_at_any_scale_and_offset(scale):
    x = generator(0).integers(0, 30, 20_000) ** 2.0
    x[0] = 20_000
    wide = x.astype(np.longdouble)
    z = (wide - wide.mean()) / wide.std()
    for offset in 0, 2.0**40:
        moved = np.ldexp(x + offset, int(math.log2(scale)))
        assert_values(wick.skew(moved), (z**3).mean(), ulps=2)
        assert_values(wick.kurtosis(moved), (z**4).mean() - 3, ulps=2)
    assert np.isnan(to_numpy(wick.skew(np.full(99, scale))))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"by": np.arange(4)}, r"by has shape \[4\], and the first dims of \[3,4\] are \[3\]"),
        ({"by": np.arange(3), "dim": 1}, "the reduced dims"),
        ({"by": 1}, "one number"),
        ({"weights": np.ones(3), "dim": 1}, "do not fit the reduced dim"),
        ({"weights": np.ones((2, 3, 4))}, "do not broadcast"),
        ({"weights": np.array([1, -1, 1]), "dim": 0}, "a weight is negative"),
        ({"weights": np.array([1, NAN, 1]), "dim": 0}, "a weight is NaN"),
        ({"window": 0, "dim": 0}, "window must be 1 or more"),
        ({"window": 2, "step": 0, "dim": 0}, "step must be 1 or more"),
        ({"window": 4, "dim": 0}, "longer than the dim"),
        ({"window": 2}, "one dim"),
        ({"window": 2, "dim": 0, "center": True}, "center needs partial"),
        ({"window": 2, "by": np.arange(3)}, "cannot be combined"),
        ({"transform": True}, "transform needs by"),
        ({"min_count": -1}, "min_count must be 0 or more"),
    ],
)
def test_bad_conditions(options, cause):
    with pytest.raises(wick.Error, match=cause):
        wick.mean(np.ones((3, 4)), **options)


def test_edges():
    def call(op, x, **options):
        return to_numpy(getattr(wick, op)(np.array(x, float), **options))

    assert call("sum", [1, 2], window=2**62, partial=True).tolist() == [1, 3]
    assert call("sum", [1, 2], window=1, step=2**62).tolist() == [1]
    assert call("sum", [], window=3, partial=True).shape == (0,)
    assert call("sum", [], by=np.zeros(0)).shape == (0,)
    assert call("sum", [1, 2], by=np.full(2, NAN)).shape == (0,)
    assert np.isnan(call("sum", [1, 2], by=np.full(2, NAN), transform=True)).all()
    assert call("sum", np.ones((2, 0)), by=np.arange(2)).shape == (2, 0)
    assert call("sum", np.ones((2, 3, 4)), by=np.ones((2, 3)), keepdim=True).shape == (1, 1, 4)
    assert np.isnan(to_numpy(wick.count(np.arange(2), min_count=3, dtype="float32")))


def test_groups_cost_their_count_and_not_their_range():
    x, few = np.ones(200_000), np.arange(200_000) % 3 * 2**60
    with c_api.using(budget=c_api.memory_used() + 8 * MIB):
        assert to_numpy(wick.sum(x, by=few)).tolist() == [66_667, 66_667, 66_666]
        for step in 1, 2**40:
            with pytest.raises(wick.Error, match=r"\d+ groups are too many"):
                wick.var(x, by=np.arange(200_000) * step)


def test_symbolic_shapes():
    x, keys = c_api.meta(["N", 4], "float32"), c_api.meta(["N"], "int64")
    rolled = wick.mean(x, dim=0, window=3, step=2, weights=keys)
    anomaly = wick.sub(x, wick.mean(x, by=keys, transform=True))
    totals = wick.cumsum(wick.sum(x, by=keys), dim=0)
    function = c_api.Function.capture([rolled, anomaly, totals], [x, keys])
    data, labels = np.arange(28, dtype=np.float32).reshape(7, 4), np.array([1, 2, 1, 2, 5, 5, 1])
    found = [to_numpy(result) for result in function(from_numpy(data), from_numpy(labels))]
    assert [each.shape for each in found] == [(3, 4), (7, 4), (3, 4)]
    assert found[0][0, 0] == 4 and found[1][4, 0] == -2 and found[2][2, 0] == 84
    with pytest.raises(wick.Error):
        function(from_numpy(data[:2]), from_numpy(labels[:2]))


@pytest.mark.parametrize("shape", [(400_000,), (2500, 300), (30, 20_000), (90, 70, 80)])
def test_shards_and_chains_give_what_memory_does(tmp_path, shape):
    for seed in range(max(EXAMPLES // 10, 2)):
        rng = generator(seed, *shape)
        data = rng.integers(0, 50, shape).astype(np.float32)
        data[rng.random(shape) < 0.001] = NAN
        joined = int(rng.integers(len(shape)))
        pattern = graphs.save_shards(chooser(seed), data, tmp_path / str(seed), joined)
        op = str(rng.choice(["sum", "amax", "count", "mean"]))
        slicing = slices.draw(rng, shape, most_slices=10**9 if rng.random() < 0.8 else 50)
        options = slicing.options | {"dim": list(slicing.dims), "skipna": True}
        options |= {"dtype": "float64"} if op == "count" else {}
        expected = bits(run(op, -data, **options))
        with c_api.fusing():
            chain = wick.neg(wick.load(pattern, cat=joined))
            assert bits(run(op, chain, **options)) == expected, f"{op} {options}"


def test_ten_times_the_budget(tmp_path):
    rng = generator(0)
    data, keys = rng.normal(size=(10, 500_000)), rng.integers(0, 20, (10, 500_000))
    for i in range(10):
        np.save(tmp_path / f"x{i}.npy", data[i])
        np.save(tmp_path / f"k{i}.npy", keys[i])
    means = np.bincount(keys.reshape(-1), data.reshape(-1)) / np.bincount(keys.reshape(-1))
    rolling = in_windows(data.reshape(-1), 3, 0).mean(-1)
    with c_api.using(budget=c_api.memory_used() + 4 * MIB, threads=2), c_api.fusing():
        x, by = (wick.load(str(tmp_path / f"{name}*.npy"), cat=0) for name in "xk")
        assert_values(wick.mean(x, by=by), means, ulps=1, scale=1.0)
        anomaly = wick.sub(x, wick.mean(x, by=by, transform=True))
        assert_values(wick.amax(anomaly), (data - means[keys]).max(), ulps=1)
        assert_values(wick.amax(wick.mean(x, window=3)), rolling.max(), ulps=1)
