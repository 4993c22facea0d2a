"""knn where its bounds are weakest, against all pairs in long double."""

import numpy as np
import pytest

import c_api
import wick
from c_api import to_numpy
from support.seeds import generator


def scores(queries, base, metric):
    """The least is the best."""
    q, b = queries.astype(np.longdouble)[:, None], base.astype(np.longdouble)
    if metric == "euclidean":
        return np.sqrt(np.square(q - b).sum(-1))
    norms = np.sqrt(np.square(q).sum(-1) * np.square(b).sum(-1)) if metric == "cosine" else 1
    return -(q * b).sum(-1) / norms


DATA = {
    "plain": lambda x: x.astype("f4"),
    "far from 0": lambda x: (x + 3000).astype("f4"),
    "closer than float32 sees": lambda x: 1 + x * 1e-5,
    "huge": lambda x: x * 1e100,
    "tiny": lambda x: (x * 1e-30).astype("f4"),
    "mixed scales": lambda x: (x * 10.0 ** np.linspace(-20, 20, len(x))[:, None]).astype("f4"),
    "repeats": lambda x: np.tile(x[:50], (len(x) // 50, 1)).astype("f4"),
    "far apart": lambda x: (x + 1e4 * (np.arange(len(x))[:, None] % 3)).astype("f4"),
    "one long axis": lambda x: (x * [1e5, *[1] * 18]).astype("f4"),
    "with NaN": lambda x: np.where(x > 1.2, np.nan, x),
}


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "dot"])
@pytest.mark.parametrize("kind", DATA)
def test_the_neighbours_are_exact(kind, metric):
    x = DATA[kind](generator().standard_normal((1550, 19)))
    queries, base = x[::50], np.delete(x, np.s_[::50], 0)
    right = scores(queries, base, metric)
    found = []
    for threads in (1, 3):
        with c_api.using(threads=threads):
            found.append([to_numpy(y) for y in wick.knn(queries, base, 30, metric=metric)])
    np.testing.assert_array_equal(found[0][1], found[1][1])
    values, indices = found[0]
    own, best = np.take_along_axis(right, indices, 1), np.sort(right)[:, :30]
    np.testing.assert_allclose(own, best, rtol=4e-15)
    with np.errstate(over="ignore"):
        rounded = best.astype(values.dtype)
    np.testing.assert_allclose(values if metric == "euclidean" else -values, rounded, 1e-6)
    assert (np.diff(indices)[np.diff(own) == 0] > 0).all() or kind != "repeats"
    assert all(len(set(row)) == 30 for row in indices)


def test_many_queries_and_a_base_past_the_budget(tmp_path):
    rng = generator()
    base, queries = rng.standard_normal((40, 4000, 32), "f4"), rng.standard_normal((300, 32), "f4")
    for i, shard in enumerate(base):
        np.save(tmp_path / f"{i}.npy", shard)
    right = wick.knn(queries, base.reshape(-1, 32), 3)
    with c_api.using(budget=4 << 20):
        found = wick.knn(queries, wick.load(tmp_path / "*.npy", cat=0), 3)
    for ours, theirs in zip(found, right, strict=True):
        np.testing.assert_array_equal(to_numpy(ours), to_numpy(theirs))
    nearest = np.square(queries[-1] - base.reshape(-1, 32)).sum(1).argmin()
    assert to_numpy(right[1])[-1, 0] == nearest


@pytest.mark.parametrize("depth", [0, 1, 2, 511, 1025])
@pytest.mark.parametrize("count", [1, 2, 3, 37])
@pytest.mark.parametrize("dtype", ["uint8", "int64"])
def test_any_depth_and_count_of_queries(dtype, count, depth):
    rng = generator()
    queries, base = (rng.integers(0, 256, (n, depth)) for n in (count, 101))
    squares = np.square(queries[:, None] - base).sum(-1)
    offset = 1 << 60 if dtype == "int64" else 0
    _, indices = wick.knn(*((x + offset).astype(dtype) for x in (queries, base)), 5)
    np.testing.assert_array_equal(to_numpy(indices), squares.argsort(kind="stable")[:, :5])


def test_roundings_that_all_lean_one_way():
    """Both rows round to the same integers but for one, which favours the worse of them."""
    worse, better = np.full(1024, 899.51), np.full(1024, 900.49)
    for row in worse, better:
        row[0] = np.sqrt(32000**2 - np.square(row[1:]).sum())
    base = np.array([*[worse] * 50, (worse + better) / 2, *[worse] * 50, better])
    with c_api.using(threads=1):
        _, indices = wick.knn(np.ones(1024), base, 1, metric="dot")
    assert to_numpy(indices) == [len(base) - 1]
