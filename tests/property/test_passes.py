"""Work that is planned as passes gives the bits of the same work done step by step."""

import os
import re

import numpy as np
import pytest

import c_api
import wick
from c_api import from_numpy, to_numpy
from support import graphs
from support.operands import run
from support.outcomes import described
from support.seeds import chooser, generator

EXAMPLES = int(os.environ.get("WICK_EXAMPLES", "60"))
SMALL = [(9, 64), (70, 100), (33, 4, 96), (300, 3), (5, 2100), (41, 768), (3, 8192), (2, 9000)]
BLOCKS = [(3100, 256), (200_000, 4), (700, 3, 300), (330, 2400), (9, 70_000)]  # of several each
MIB = 1 << 20


def step_by_step(function, *args):
    c_api.set_fusion(False)
    try:
        return function(*args)
    finally:
        c_api.set_fusion(None)


def check_graph(seed, shapes, folder=None):
    rng = chooser(seed)
    data = generator(seed).normal(size=rng.choice(shapes)).astype(rng.choice(["f4", "f8", "f8"]))
    graph = graphs.draw(rng, data.shape, data.dtype.name, 14)
    x = wick.neg(-data)
    if folder:
        dim = rng.choice([0, 0, 0, data.ndim - 1])
        x = wick.load(graphs.save_shards(rng, data, folder / str(seed), dim), cat=dim)
    with c_api.using(isa=rng.choice(c_api.available_isas())):
        plain = step_by_step(graphs.run, graph, x)
        with c_api.using(threads=rng.choice([1, 2, 3])), c_api.fusing():
            planned = dict(enumerate(graphs.run(graph, x)))
            wanted = [len(plain) - 1, *rng.sample(range(len(plain)), 4)]
            planned = {at: planned[at] for at in wanted}
            story = f"seed {seed}: {x.shape} {x.stride()}"
            story += "".join(f"\n{step!s:.99}" for step in graph)
            for at, value in planned.items():
                assert described(value) == described(plain[at]), f"{story}\nvalue {at} differs"


@pytest.mark.parametrize("part", range(2))
@pytest.mark.parametrize("is_sharded", [False, True], ids=["memory", "shards"])
def test_graphs(tmp_path, is_sharded, part):
    before = c_api.memory_used()
    for seed in range(part, 3 * EXAMPLES, 2):
        check_graph(seed, SMALL, tmp_path if is_sharded else None)
    for seed in range(10_000 + part, 10_000 + EXAMPLES // (2 if is_sharded else 6), 2):
        check_graph(seed, BLOCKS, tmp_path if is_sharded else None)
    assert c_api.memory_used() <= before


def passes(tensor):
    return int(re.search(r"in (\d+) pass", c_api.explain(tensor))[1])


def layer_norm(x):
    centred = wick.sub(x, wick.mean(x, dim=-1, keepdim=True))
    variance = wick.mean(wick.square(centred), dim=-1, keepdim=True)
    return wick.div(centred, wick.sqrt(wick.add(variance, 1e-5)))


def standardised(x):
    return wick.div(wick.sub(x, wick.mean(x, dim=0)), wick.std(x, dim=0))


def spread(x):
    width = wick.sub(wick.amax(x), wick.amin(x))
    return wick.div(wick.add(wick.mean(x), wick.std(x)), width)


@pytest.mark.parametrize("is_sharded", [False, True], ids=["memory", "shards"])
@pytest.mark.parametrize(
    ("function", "count"),
    [
        (layer_norm, 1),
        (standardised, 2),
        (spread, 1),
        (lambda x: spread(standardised(x)), 2),
        (lambda x: standardised(layer_norm(x)), 2),
        (lambda x: standardised(standardised(x)), 3),
    ],
)
def test_the_fewest_passes(tmp_path, function, count, is_sharded):
    data = generator(1).normal(size=(600, 128))
    x = wick.neg(data)
    if is_sharded:
        for i, part in enumerate(np.split(data, 3)):
            np.save(tmp_path / f"{i}.npy", part)
        x = wick.load(tmp_path / "*.npy", cat=0)
    with c_api.fusing():
        result = function(x)
        assert passes(result) == count
    assert described(result) == described(step_by_step(function, x))


@pytest.mark.parametrize("dtype", ["u1", "i2", "i8", "f4", "f8"])
@pytest.mark.parametrize("width", [1, 3, 17, 1021, 4096, 70_001])
def test_shards_of_a_few_rows(tmp_path, dtype, width):
    """Their rows are read where they lie, and never past their ends."""
    for rows in [1] * 8, [2, 1, 5], [1] * 16, [3] * 7:
        data = generator(width).uniform(0, 100, (sum(rows), width)).astype(dtype)
        for i, part in enumerate(np.split(data, np.cumsum(rows)[:-1])):
            np.save(tmp_path / f"{len(rows)}-{i}.npy", part)
        x = wick.load(tmp_path / f"{len(rows)}-*.npy", cat=0)
        for op in "amax", "argmin":
            assert np.array_equal(
                to_numpy(getattr(wick, op)(x, dim=0)), getattr(np, op)(data, axis=0)
            )
        assert np.allclose(to_numpy(wick.sum(x, dim=0)), data.sum(0, float), 1e-6, 0)
        assert np.allclose(to_numpy(wick.std(x, dim=0)), data.std(0, float, ddof=1), 1e-6, 0)


def test_results_of_one_input_share_a_pass():
    x, other = (wick.neg(generator(i).normal(size=(300, 40))) for i in range(2))
    with c_api.fusing():
        found = [getattr(wick, op)(x) for op in ("mean", "std", "amin", "amax")]
        apart = wick.mean(other)
    assert {c_api.residence(each) for each in found} == {"pending"}
    c_api.compute(found[2])
    assert {c_api.residence(each) for each in found} == {"resident"}
    assert c_api.residence(apart) == "pending"


def test_a_reduction_does_not_outlive_its_scope_on_memory_that_may_change():
    data = np.ones(1000)
    x = from_numpy(data)
    with c_api.fusing():
        total = wick.sum(wick.neg(x))
    data[:] = 2
    assert to_numpy(total) == -1000


def test_reductions_keep_no_input_alive():
    before = c_api.memory_used()
    with c_api.fusing():
        totals = []
        for i in range(100):
            totals.append(wick.sum(wick.full([MIB], i)))
            assert c_api.memory_used() - before < 9 * MIB
    assert c_api.memory_used() - before < MIB
    assert [to_numpy(total) for total in totals] == [i * MIB for i in range(100)]


def test_more_reductions_than_can_wait():
    x = wick.neg(-np.arange(200.0))
    with c_api.fusing():
        sums = [wick.sum(wick.add(x, i)) for i in range(200)]
    assert [to_numpy(total) for total in sums] == [19900 + 200 * i for i in range(200)]


@pytest.mark.parametrize("dtype", ["u1", "i2", "f2", "f4", "i8", "f8"])
def test_selection_in_passes_is_that_in_memory(tmp_path, dtype):
    rng = chooser(dtype)
    for seed in range(max(EXAMPLES // 10, 3)):
        shape = rng.choice([(600_000,), (90_000, 7), (2000, 3, 100), (20, 30_000)])
        data = generator(seed).normal(0, rng.choice([0.3, 40]), shape)
        data = rng.choice([data, data.round(), np.full(shape, -0.0)])
        data = (abs(data) if dtype == "u1" else data).astype(dtype)
        if dtype[0] == "f" and rng.random() < 0.4:
            data.flat[:: rng.choice([3, 100_003])] = rng.choice([np.nan, np.inf])
        x = wick.load(graphs.save_shards(rng, data, tmp_path / str(seed)), cat=0)
        fractions = np.array(rng.choice([[0.5], [0, 0.01, 0.5, 1], np.linspace(0, 1, 15)]))
        calls = [
            (rng.choice(["median", "nanmedian"]), [], options) for options in ({}, {"dim": 0})
        ] + [
            ("quantile", [fractions], rng.choice([{}, {"dim": 0}])),
            ("topk", [rng.choice([1, 7])], {"dim": 0, "smallest": rng.random() < 0.5}),
        ]
        for op, args, options in calls:
            right = run(op, data, *args, **options)
            room = data.nbytes * 3 + 4 * sum(to_numpy(each).nbytes for each in right)
            with c_api.using(budget=c_api.memory_used() + max(room, 2 * MIB)):
                found = run(op, x, *args, **options)
            for ours, theirs in zip(found, right, strict=True):
                assert described(ours) == described(theirs), (seed, op, options, shape)


@pytest.mark.parametrize("dtype", ["i2", "f4", "f8"])
def test_selection_from_one_file_far_over_the_budget(tmp_path, dtype):
    shape = (96 * MIB // np.dtype(dtype).itemsize // 3, 3)
    np.save(tmp_path / "x.npy", generator(2).normal(0, 900, shape).astype(dtype))
    x = wick.load(tmp_path / "x.npy")
    for op, *args in ["median"], ["quantile", np.array([0.1, 0.5])]:
        for view, options in (x, {}), (x, {"dim": 0}), (wick.select(x, 1, 1), {}):
            right = run(op, view, *args, **options)
            with c_api.using(budget=c_api.memory_used() + 2 * MIB):
                found = run(op, view, *args, **options)
            assert list(map(described, found)) == list(map(described, right)), (op, options)
