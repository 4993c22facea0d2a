"""Inputs large enough for the specialised kernels: wide loads, and reductions in two stages."""

import numpy as np
import pytest

import c_api
import wick
from c_api import to_numpy
from support.devices import counting, on_device, on_host, run_on_device
from support.judge import assert_values, bits
from support.operands import operand, run, sample
from support.seeds import generator

INF, NAN = np.inf, np.nan


def assert_like_cpu(op, *args, ulps=0, scale=0.0, may_download=16, **options):
    with counting() as counts:
        results = run_on_device(op, *args, **options)
    assert counts["downloaded"] <= may_download, "it went through the host"
    results = [on_host(result) for result in results]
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
        ("sum", (71, 1001), "float32", "sliced", [1]),  # rows that start anywhere
        ("var", (9, 30_001), "float16", "dense", [1]),
        ("var", (1100, 64), "float32", "dense", [1]),
        ("logsumexp", (12, 20_000), "bfloat16", "transposed", [1]),
    ],
)
def test_reduction(op, shape, dtype, layout, dim):
    assert_like_cpu(op, sample(shape, dtype, layout, "positive"), dim=dim, ulps=1)


@pytest.mark.parametrize("layout", ["dense", "transposed"])
def test_first_of_ties_and_of_nans_wins(layout):
    values = np.zeros((8, 40_001))
    places = np.array([0, 3, 255, 1024, 4097, 20_001, 33_333, 40_000])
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


@pytest.mark.parametrize(("shape", "dtype"), [((301, 257), "float32"), ((9, 70, 111), "uint8")])
def test_transpose(shape, dtype):
    x = sample(shape, dtype)
    found = wick.contiguous(on_device(x).mT)
    assert_values(on_host(found), x.values.swapaxes(-1, -2))


@pytest.mark.parametrize(
    ("op", "shape", "dtype", "layout", "dim", "ulps"),
    [
        ("softmax", (9, 16_384), "float32", "dense", 1, 8),
        ("softmax", (700, 101), "bfloat16", "sliced", 1, 1),
        ("log_softmax", (5, 300, 64), "float32", "stepped", 2, 3),
        ("softmax", (20_000, 4), "float32", "dense", 0, 8),
    ],
)
def test_softmax(op, shape, dtype, layout, dim, ulps):
    x = operand(sample(shape).values * 8, dtype, layout)
    (found,), (right,) = (
        run_on_device(op, x, dim=dim),
        run(op, operand(x.exact, "float64"), dim=dim),
    )
    assert_values(on_host(found), to_numpy(right), ulps, scale=float(op == "log_softmax"))


@pytest.mark.parametrize("shape", [(3, 23_001), (40, 2048), (9000, 9)])
@pytest.mark.parametrize("fill", ["extreme", "ties"])
def test_order(shape, fill):
    x = sample(shape, fill=fill)
    assert_like_cpu("sort", x, descending=True)
    assert_like_cpu("topk", x, shape[1] // 2, unsorted=True)
    assert_like_cpu("nanmedian", x, dim=1)
    assert_like_cpu(
        "quantile", x, operand([0, 0.3, 1], "float64"), dim=1, skipna=True, may_download=24
    )


def test_sums_through_an_index_keep_their_order():
    index = operand(generator().integers(0, 50, 70_000), "int64")
    assert_like_cpu("index_add", sample((50, 3), "float64"), index, sample((70_000, 3), "float64"))


def test_a_product_of_many_tiles():
    a, b = sample((3, 150, 77), fill="ties"), sample((77, 170), "float32", "transposed", "ties")
    assert_like_cpu("matmul", a, b)


@pytest.mark.parametrize(
    ("op", "args", "dtype", "ulps"),
    [("rand", [], "float32", 0), ("randint", [2**40], "int64", 0), ("randn", [], "float32", 8)],
)
def test_random_values_are_the_cpus_and_leave_the_generator_where_it_does(
    op, args, dtype, ulps, device
):
    ours, theirs = wick.Generator(5), wick.Generator(5)
    for count in (7, 100_003, 624, 33):
        with counting() as counts:
            found = getattr(wick, op)(*args, count, dtype=dtype, device=device, generator=ours)
        right = getattr(wick, op)(*args, count, dtype=dtype, generator=theirs)
        assert_values(on_host(found), to_numpy(right), ulps, scale=1)
        assert counts["uploaded"] < 16_000


def with_holes(shape):
    values = sample(shape).values.copy()
    values[generator(1).random(shape) < 0.3] = NAN
    values[..., 1], values[1] = NAN, NAN
    return operand(values + 100)


@pytest.mark.parametrize(
    ("op", "shape", "options"),
    [
        ("mean", (70, 1001), {"dim": 1}),
        ("std", (30_000, 4), {"dim": 0}),
        ("amax", (300, 256), {"dim": 0, "min_count": 210}),
        ("sum", (4, 20_000), {"dim": 1, "window": 50, "step": 3}),
        ("var", (900, 80), {"dim": 0, "window": 7, "partial": True, "center": True}),
    ],
)
def test_missing_values_and_windows(op, shape, options):
    assert_like_cpu(op, with_holes(shape), skipna=True, ulps=1, **options)


@pytest.mark.parametrize("transform", [False, True])
@pytest.mark.parametrize(("shape", "dim"), [((40_000, 3), 0), ((50, 1500), 1)])
def test_only_the_keys_of_groups_leave_the_device(shape, dim, transform):
    keys = np.floor(generator().exponential(3, shape[dim]))
    keys[::11] = NAN
    by = operand(keys)
    options = {"dim": dim, "by": by, "transform": transform, "skipna": True, "ulps": 1}
    assert_like_cpu("std", with_holes(shape), may_download=by.stored.nbytes + 4, **options)


def test_weights():
    weights = sample((300, 1), fill="positive")
    assert_like_cpu("mean", with_holes((300, 400)), dim=0, weights=weights, skipna=True, ulps=1)


@pytest.mark.parametrize(("shape", "dim", "launches"), [((300, 400), 1, 1), ((400_000,), 0, 2)])
def test_results_of_one_input_share_a_kernel_and_keep_their_bits(shape, dim, launches):
    x, ops = on_device(sample(shape)), (wick.mean, wick.std, wick.amin, wick.amax)
    alone = [on_host(op(x, dim=dim)) for op in ops]
    with counting() as counts, c_api.fusing():
        together = [op(x, dim=dim) for op in ops]
        assert bits(map(on_host, together)) == bits(alone)
    assert counts["launches"] == launches


def test_a_formula_of_several_passes():
    x = sample((700, 120))
    text = "z = (x - x.mean(0)) / x.std(0); z.abs().amax(1), (z - z.mean(1, keepdim=True)).sum()"
    for found, right in zip(
        wick.eval(text, x=on_device(x)), wick.eval(text, x=x.values), strict=True
    ):
        assert_values(on_host(found), to_numpy(right), ulps=4, scale=x.stored.size**0.5)


@pytest.mark.parametrize(("dtype", "dim"), [("bfloat16", 1), ("float32", 1), ("float32", 0)])
def test_a_product_that_leaves_the_range_on_its_way(dtype, dim):
    values = np.tile(np.repeat([2.0**127, 2.0**-126, 0.5], 96), (256, 1))
    (found,) = run_on_device("prod", operand(values if dim else values.T, dtype), dim=dim)
    assert_values(on_host(found), np.ones(256))


def test_a_pair_of_the_widest_chains():
    terms = {f"x{i}": sample((2047, 33), fill="ties", seed=i) for i in range(16)}
    text = f"dot({' + '.join([*terms][:8])}, {' + '.join([*terms][8:])}, dim=1)"
    found = wick.eval(text, **{name: on_device(x) for name, x in terms.items()})
    right = wick.eval(text, **{name: x.values for name, x in terms.items()})
    assert_values(on_host(found), to_numpy(right))
