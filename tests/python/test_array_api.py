"""wick.array_api against NumPy, and under the libraries that accept such a namespace.

The standard's own suite is run from outside: see docs/testing.md.
"""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import xarray

import wick
import wick.array_api as xp

S = np.s_
RNG = np.random.default_rng(0)
MATRICES = RNG.standard_normal((2, 3, 3))
COUNTS = np.array([[3, 0, 3], [-2, 7, 0]], np.int16)


def assert_same(ours, theirs):
    if isinstance(theirs, tuple | list):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
        return
    assert isinstance(ours, xp.Array)
    np.testing.assert_allclose(np.asarray(ours), theirs, 1e-6, 1e-12, strict=True)


@pytest.mark.parametrize(
    "text",
    """x + n[:, None]; n / 2; n // 2; n % -3; n * 1.5; 2**x; n << 2; -n; n == 70000; (n > 0) + 1
    xp.asarray(1.5, dtype=xp.float64) * xp.astype(x, xp.float32); xp.asarray([[True, 2], [3, 4]])
    xp.asarray([x[0, 0], x[1, 1]]); xp.arange(5); xp.arange(1, 0, -0.25); xp.eye(2, 3, k=1)
    xp.linspace(0, 1, 4, endpoint=False); xp.meshgrid(n[0], n[1, :2]); xp.full((2,), True)
    xp.sign(x); xp.signbit(-0.0 * x); xp.nextafter(x, 0) - x; xp.clip(n, 0, 3)
    xp.where(n > 0, n, 0.5); xp.concat([n]); xp.stack([n, n], axis=-1)
    xp.concat([n, x], axis=None); xp.flip(x); xp.tile(n, (2,)); xp.roll(x, 1, axis=(0, 2))
    xp.repeat(n, 2); xp.expand_dims(n, axis=(0, -1)); xp.unstack(n, axis=1)
    xp.take(n, xp.asarray([-1, 0]), axis=1)
    xp.take_along_axis(n, xp.argsort(n, stable=True) - 3, axis=1); xp.sum(n); xp.sum(x, axis=())
    xp.std(x, axis=1); xp.mean(n, axis=0); xp.argmax(n, axis=1)
    xp.cumulative_prod(n, axis=0, include_initial=True); xp.diff(n, prepend=n[:, :1])
    xp.nonzero(n); xp.unique_all(n); xp.isin(n, n[1])
    xp.searchsorted(xp.sort(n[0]), n, side="right"); xp.vecdot(x, x)
    xp.tensordot(x, x, axes=((1, 0), (2, 0))); xp.linalg.slogdet(x); xp.linalg.pinv(x[:, :2])
    xp.linalg.solve(x, x[0, 0]); xp.linalg.solve(x, x[0]); xp.linalg.matrix_power(x, -3)
    xp.linalg.matrix_rank(x[:, :1] * x[:, :, :1]); xp.linalg.trace(x, offset=1)
    xp.linalg.cross(x, x[0, 0]); xp.linalg.matrix_norm(x, ord=-1)
    xp.linalg.matrix_norm(x, ord="nuc"); xp.linalg.eigvalsh(x @ x.mT); x[0, :, [1, 2]]; x[x > 0]
    x[::-1, 1]
    xp.linalg.slogdet(x * 0 + 1); xp.linalg.slogdet(x * 1e200); xp.pad(n, [(1, 2)])
    xp.linspace(-10, 0, 4, dtype=xp.int64); xp.take(n, n[0] > 0); xp.clip(n, -70000, 2)""".replace(
        "\n", ";"
    ).split(";"),
)
def test_it_gives_what_numpy_does(text):
    ours, theirs = (
        eval(text.strip(), {"xp": m, "x": m.asarray(MATRICES), "n": m.asarray(COUNTS)})
        for m in (xp, np)
    )
    assert_same(ours, theirs)


@pytest.mark.parametrize(
    "key",
    [
        0,
        S[:0],
        S[..., 1],
        S[:, ::-2],
        MATRICES > 0,
        S[[1, 0], :, [0, 2]],
        S[:, [True, False, True]],
        S[1, 2, 0],
    ],
    ids=str,
)
def test_assignment(key):
    for value in 7, -MATRICES[key]:
        ours, theirs = xp.asarray(MATRICES, copy=True), MATRICES.copy()
        ours[key] = theirs[key] = value
        ours[key] *= 2
        theirs[key] *= 2
        assert_same(ours, theirs)


def test_views_see_assignments_and_other_results_do_not():
    x = xp.zeros((2, 2))
    copies = [
        +x,
        x[0, 0],
        x * 1,
        xp.astype(x, xp.float64),
        xp.concat([x]),
        xp.sum(x, axis=()),
        xp.floor(x),
    ]
    row, turned = x[1], x.T
    row += 1
    turned[0, 0] = 5
    x[:, 1:] = x[:, :1]
    x[1, 1, ...][...] += 1
    x[xp.asarray(0)][0] = 9
    assert_same(x, np.array([[5.0, 5], [1, 2]]))
    assert not any(xp.any(copy) for copy in copies)
    assert xp.zeros(0).__iadd__(1).shape == (0,)
    with pytest.raises(TypeError, match="cannot take"):
        xp.arange(2).__iadd__(0.5)


def test_threads_assign_to_rows_of_their_own():
    def count(row):
        for _ in range(100):
            x[row, [0, 1]] += 1

    x = xp.zeros((4, 20_000))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(4)))
    assert_same(x[:, 0], np.full(4, 100.0))


@pytest.mark.parametrize(
    "call",
    [
        lambda: xp.take_along_axis(xp.arange(4), xp.asarray([-5])),
        lambda: xp.ones((2, 3, 4))[:, [0, 1], ..., [1, 2]],
        lambda: xp.pad(xp.arange(3), [(-1, 1)]),
    ],
)
def test_what_would_differ_from_numpy_is_refused(call):
    with pytest.raises((IndexError, ValueError)):
        call()


def test_memory_is_shared_with_numpy_and_not_with_a_tensor():
    array, tensor = np.zeros(2), wick.from_dlpack(np.zeros(2))
    for source in array, tensor, np.broadcast_to(array, (1, 2))[0]:
        xp.asarray(source)[0] += 1
    assert (array.tolist(), tensor.tolist()) == ([1, 0], [0, 0])
    assert_same(pickle.loads(pickle.dumps(xp.asarray(COUNTS))), COUNTS)


@pytest.mark.parametrize(
    "job",
    [
        lambda a: a.mean("t"),
        lambda a: a.std(),
        lambda a: a.std("x", ddof=1, skipna=False),
        lambda a: a.groupby("month").mean(),
        lambda a: a.groupby("month") - a.groupby("month").std(),
        lambda a: a.rolling(t=3).mean(),
        lambda a: a.rolling(t=4, center=True, min_periods=2).std(),
    ],
)
def test_xarray(job):
    values = np.where(RNG.random((24, 5)) < 0.05, np.nan, RNG.standard_normal((24, 5)))
    months = {"month": ("t", np.arange(24) % 3)}
    ours, theirs = (job(xarray.DataArray(m.asarray(values), months, ("t", "x"))) for m in (xp, np))
    assert_same(ours.data, theirs.data)


def test_scipy_and_scikit_learn(program):
    program("""
        import os
        os.environ["SCIPY_ARRAY_API"] = "1"
        import numpy as np, sklearn, wick.array_api as xp
        from scipy import cluster, special, stats
        from sklearn import decomposition, discriminant_analysis, linear_model
        from sklearn import metrics, preprocessing

        sklearn.set_config(array_api_dispatch=True)
        x = np.random.default_rng(0).standard_normal((60, 4))
        y = (x[:, 0] > 0).astype(int)
        for job in (
            lambda x, y: special.logsumexp(x, axis=0),
            lambda x, y: stats.zscore(x),
            lambda x, y: stats.ttest_ind(x, x * x).pvalue,
            lambda x, y: cluster.vq.whiten(x),
            lambda x, y: decomposition.PCA(2, svd_solver="full").fit_transform(x),
            lambda x, y: linear_model.Ridge(solver="svd").fit(x, x[:, 1] * y).predict(x),
            lambda x, y: discriminant_analysis.LinearDiscriminantAnalysis().fit(x, y).predict(x),
            lambda x, y: preprocessing.StandardScaler().fit_transform(x),
            lambda x, y: metrics.pairwise.cosine_similarity(x),
        ):
            ours = job(xp.asarray(x), xp.asarray(y))
            assert isinstance(ours, xp.Array)
            np.testing.assert_allclose(np.asarray(ours), job(x, y), atol=1e-12)
    """)
