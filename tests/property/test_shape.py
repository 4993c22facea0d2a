"""Shape, index and creation ops against NumPy, on every instruction set and thread count."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import c_api
import wick
from c_api import to_numpy
from c_api.abi import DTYPES
from support.judge import check, everywhere
from support.operands import FLOATS, LAYOUTS, operand, rounded, run, sample
from support.seeds import generator
from support.strategies import broadcastable, dim_of, dims_of, operands, shapes

WIDTHS = ("uint8", "bfloat16", "float32", "int64")


def with_size(shape, dim, size):
    return tuple(size if d == dim % len(shape) else n for d, n in enumerate(shape))


@st.composite
def indices(draw, shape, low, high, dtypes=("int64", "int32")):
    values = generator(draw(st.integers(0, 99))).integers(low, high, shape)
    layout = draw(st.sampled_from(("dense", "dense", *LAYOUTS)))
    return operand(values, draw(st.sampled_from(dtypes)), layout)


def lengths(size):
    """For the indexed dim of an index."""
    return st.sampled_from([size, size, size // 3, 1, size + 2])


def scattered(x, index, source, dim):
    """The last write wins: the greatest step that names a position supplies it."""
    places = list(np.indices(index.shape, sparse=True))
    steps = np.broadcast_to(places[dim], index.shape)
    places[dim] = index
    last = np.full(x.shape, -1)
    np.maximum.at(last, tuple(places), steps)
    written = list(np.nonzero(last >= 0))
    result = x.copy()
    result[last >= 0] = source[(*written[:dim], last[last >= 0], *written[dim + 1 :])]
    return result


@given(operands(min_dims=1), st.data())
def test_a_permuted_view_reshapes(x, data):
    order = data.draw(st.permutations(range(x.ndim)))
    shape = data.draw(st.permutations([*x.shape, 1]))
    (view,) = run("permute", x, order)
    check("reshape", view, shape, expect=x.exact.transpose(order).reshape(shape))


@given(operands(min_dims=1), st.data())
def test_cat(x, data):
    dim = data.draw(dim_of(x))
    sizes = data.draw(st.lists(st.sampled_from([0, 1, 3, x.shape[dim]]), min_size=1, max_size=3))
    parts = [x, *(data.draw(operands([x.dtype], shape=with_size(x.shape, dim, n))) for n in sizes)]
    check("cat", parts, dim=dim, expect=np.concatenate([part.exact for part in parts], dim))


@given(shapes(), st.sampled_from(DTYPES), st.integers(2, 4), st.data())
def test_stack(shape, dtype, count, data):
    dim = data.draw(st.integers(-len(shape) - 1, len(shape)))
    parts = [sample(shape, dtype, seed=seed) for seed in range(count)]
    check("stack", parts, dim=dim, expect=np.stack([part.exact for part in parts], dim))


@given(operands(min_dims=1, min_size=1), st.data())
def test_split(x, data):
    dim = data.draw(dim_of(x))
    size = data.draw(st.integers(x.shape[dim] // 8 + 1, x.shape[dim] + 1))
    pieces = np.split(x.exact, range(size, x.shape[dim], size), dim)
    check("split", x, size, dim=dim, expect=tuple(pieces))


@given(operands(), st.data())
def test_flip(x, data):
    dims = data.draw(dims_of(x)) or []
    check("flip", x, dims, expect=np.flip(x.exact, dims), result_dtype=x.dtype)


@given(operands(), st.data())
def test_roll(x, data):
    dims = data.draw(dims_of(x))
    shifts = [data.draw(st.integers(-(10**6), 10**6)) for _ in dims or [0]]
    check("roll", x, shifts, dims=dims, expect=np.roll(x.exact, shifts, dims))


@given(operands(), st.data())
def test_repeat(x, data):
    counts = st.lists(st.integers(1, 3), min_size=x.ndim, max_size=x.ndim + 1)
    repeats = data.draw(counts.filter(lambda repeats: math.prod(repeats) <= 9))
    check("repeat", x, repeats, expect=np.tile(x.exact, repeats))


@given(operands(min_dims=1), st.integers(0, 5), st.data())
def test_repeat_interleave(x, count, data):
    dim = data.draw(st.none() | dim_of(x))
    check("repeat_interleave", x, count, dim=dim, expect=np.repeat(x.exact, count, dim))
    size = x.stored.size if dim is None else x.shape[dim]
    counts = data.draw(indices((size,), 0, count + 2, ("int64", "int32", "int16", "uint8")))
    check("repeat_interleave", x, counts, dim=dim, expect=np.repeat(x.exact, counts.exact, dim))


@given(operands(min_dims=1, min_size=1), st.data())
def test_index_select(x, data):
    dim = data.draw(dim_of(x))
    index = data.draw(indices((data.draw(lengths(x.shape[dim])),), 0, x.shape[dim]))
    check("index_select", x, index, dim=dim, expect=np.take(x.exact, index.exact, dim))


@given(operands(min_dims=1, min_size=1), st.data())
def test_gather(x, data):
    dim = data.draw(dim_of(x))
    size = x.shape[dim]
    index = data.draw(indices(with_size(x.shape, dim, data.draw(lengths(size))), 0, size))
    check("gather", x, index, dim=dim, expect=np.take_along_axis(x.exact, index.exact, dim))


@given(operands(min_dims=1, min_size=1), st.data())
def test_take_along_dim(x, data):
    dim = data.draw(dim_of(x))
    size = x.shape[dim]
    shape = tuple(data.draw(st.sampled_from([n, 1])) for n in x.shape)
    index = data.draw(indices(shape, -size, size, ["int64"]))
    check("take_along_dim", x, index, dim=dim, expect=np.take_along_axis(x.exact, index.exact, dim))
    check("take_along_dim", x, index, expect=x.exact.ravel()[index.exact.ravel()])


@given(operands(min_dims=1, min_size=1), st.booleans(), st.data())
def test_scatter(x, every_lane, data):
    dim = data.draw(st.integers(0, x.ndim - 1))
    lanes = x.shape if every_lane else tuple(n - n // 3 for n in x.shape)
    shape = with_size(lanes, dim, data.draw(lengths(x.shape[dim])))
    index = data.draw(indices(shape, 0, x.shape[dim]))
    source = data.draw(operands([x.dtype], shape=shape))
    expect = scattered(x.exact, index.exact, source.exact, dim)
    check("scatter", x, index, source, dim=dim, expect=expect)


@pytest.mark.parametrize("dtype", WIDTHS)
@pytest.mark.parametrize(("layout", "dim"), [("dense", 0), ("transposed", 0), ("transposed", 1)])
def test_tables_too_big_for_the_cache(dtype, layout, dim):
    x, source = sample((1100, 1003), dtype, layout), sample((1100, 1003), dtype, seed=1)
    index = generator().integers(0, x.shape[dim], x.shape)
    check("gather", x, index, dim=dim, expect=np.take_along_axis(x.exact, index, dim))
    check("scatter", x, index, source, dim=dim, expect=scattered(x.exact, index, source.exact, dim))
    check("index_select", x, index[0], dim=dim, expect=np.take(x.exact, index[0], dim))


@pytest.mark.parametrize("shape", [(5_000_000,), (70_000, 80)])
def test_the_last_write_wins_over_a_long_index(shape):
    x = sample((4000, *shape[1:]), "int32")
    index = generator().integers(0, 4000, shape, np.int32)
    source = np.arange(index.size, dtype=np.int32).reshape(shape)
    check("scatter", x, index, source, expect=scattered(x.exact, index, source, 0))


@pytest.mark.parametrize("op", ["gather", "take_along_dim", "scatter"])
@pytest.mark.parametrize("dim", [0, 1])
@pytest.mark.parametrize("bad", [700, -701])
def test_one_bad_index_among_many_is_named(op, dim, bad):
    x, index = sample((700, 700)), np.zeros((700, 700), np.int64)
    index[555, 444] = bad
    message = f"^{op}: index {bad} is out of range for dim {dim} of size 700$"
    with c_api.using(threads=5), pytest.raises(wick.Error, match=message):
        run(op, x, index, *([x] if op == "scatter" else []), dim=dim)


@given(operands(), st.data())
def test_masked_select(x, data):
    masks = operands(("bool", "bool", *DTYPES), shape=broadcastable(x.shape))
    mask = data.draw(masks)
    expect = x.exact[np.broadcast_to(mask.exact != 0, x.shape)]
    check("masked_select", x, mask, expect=expect, result_dtype=x.dtype)


@given(shapes(), st.sampled_from(DTYPES), st.integers(0, 100))
def test_full(shape, dtype, value):
    check("full", list(shape), value, dtype=dtype, expect=rounded(np.full(shape, value), dtype))


@given(st.integers(-1000, 1000), st.integers(0, 100_000), st.sampled_from([1, -3, 0.125, -0.75]))
def test_arange(start, count, step):
    values, end = start + np.arange(count) * step, start + count * step
    for dtype in ("float32", "float64", "int32", "int64"):
        check("arange", end, start=start, step=step, dtype=dtype, expect=rounded(values, dtype))


def test_arange_stays_exact_past_the_integers_of_float32():
    start = 2**24 - 5
    expect = np.arange(start, start + 1000)
    check("arange", start + 1000, start=start, expect=expect, result_dtype="float64")
    check("arange", start + 1000, start=start, dtype="float32", expect=expect)


def test_roll_of_an_empty_tensor():
    for options in ({}, {"dims": 0}, {"dims": 1}):
        check("roll", sample((2, 0)), 1, **options, expect=np.zeros((2, 0)))


def test_a_bad_index_or_dim_is_neither_wrapped_nor_clamped():
    for options in ({}, {"dim": 0}):
        with pytest.raises(wick.Error, match=r"index 6 is out of range .* size 4"):
            run("take_along_dim", operand([5, 6, 7, 8]), operand([6], "int64"), **options)
    with pytest.raises(wick.Error, match="-3"):
        run("flatten", sample((2, 3)), start_dim=-3)
    assert c_api.last_status() is c_api.Status.INDEX


def test_a_chain_of_views_keeps_its_strides():
    x = wick.reshape(wick.arange(12), [2, 3, 2])
    view = wick.permute(wick.narrow(x, 1, 1, 2), [2, 0, 1])
    assert (view.stride(), view.storage_offset()) == ((1, 6, 2), 2)
    for (total,) in everywhere("sum", view, dim=[0, 2]):
        assert to_numpy(total).tolist() == [14, 38]


@pytest.mark.parametrize(("op", "number"), [("split", 1), ("chunk", 2**40)])
def test_too_many_pieces_are_refused(op, number):
    with pytest.raises(wick.Error, match="over the limit"):
        getattr(wick, op)(wick.expand(wick.ones(1), 2**40), number)


def test_rand_is_the_mersenne_twister():
    words = np.random.RandomState(42).randint(0, 2**32, 300_001, np.uint32)
    for isa in c_api.available_isas():
        with c_api.using(isa=isa):
            values = wick.rand(words.size, generator=wick.Generator(42))
        assert np.array_equal(to_numpy(values), (words & 0xFFFFFF) / 2**24)


@pytest.mark.parametrize("dtype", FLOATS)
def test_randn_is_normal_and_the_same_on_any_threads(dtype):
    for isa in c_api.available_isas():
        runs = []
        for threads in (1, 2, 5):
            with c_api.using(isa=isa, threads=threads):
                draw = wick.randn(300_007, dtype=dtype, generator=wick.Generator(1))
            runs.append(to_numpy(draw).astype(np.float64))
        assert np.array_equal(runs[0], runs[1]) and np.array_equal(runs[0], runs[2])
        moments = [np.mean(runs[0] ** power) for power in (1, 2, 3, 4)]
        assert np.allclose(moments, [0, 1, 0, 3], atol=0.05)
