"""Formulas and fused functions, and that no result depends on an array once its call is over."""

import numpy as np
import pandas
import pytest
import torch

import wick


@pytest.fixture
def x():
    return np.random.default_rng(0).standard_normal((300, 40))


def standardised(x):
    return (x - x.mean(0)) / x.std(0)


def test_a_formula(x):
    right = standardised(torch.from_numpy(x))
    for operand in x, wick.tensor(x), torch.from_numpy(x), x.tolist():
        np.testing.assert_allclose(wick.eval("(x - x.mean(0)) / x.std(0)", x=operand), right)
    mean, total = wick.eval("x.mean(d), (x * k)[m].sum()", x=x, d=1, k=0.5, m=x > 0)
    np.testing.assert_allclose([*mean.tolist(), total.item()], [*x.mean(1), x[x > 0].sum() / 2])
    assert wick.eval("gelu(x, approximate=how)", x=[0.0], how="tanh").tolist() == [0]
    with pytest.raises(ValueError, match="column 3: unknown function 'meen'"):
        wick.eval("x.meen()", x=x)
    with pytest.raises(TypeError, match="eval: x takes a tensor"):
        wick.eval("x", x=None)


@pytest.mark.parametrize("run", ["wick.eval('(x * x + 1).sum()', x=x)", "wick.fuse(f)(x)"])
def test_a_chain_on_an_array_takes_no_memory_of_its_size(program, run):
    assert (
        program(f"""
        import os
        os.environ["WICK_MEMORY"] = "4M"
        import numpy, wick
        x, f = numpy.ones(1 << 22, "f4"), lambda x: (x * x + 1).sum()
        print({run}.item())
    """)
        == f"{2.0**23}\n"
    )


def test_a_function_is_traced_once_for_all_sizes(x):
    traced = []

    @wick.fuse
    def scaled(x, *, by=1.0):
        traced.append(x.ndim)
        return standardised(x) * by, x.amax()

    for part in x, x[:7], x.T, x[::2, 3:9]:
        ours, peak = scaled(part)
        np.testing.assert_allclose(ours, standardised(torch.from_numpy(part)))
        assert peak.item() == part.max()
    assert traced == [2]
    assert scaled(x[0].astype("f4"))[0].dtype == "float32"
    np.testing.assert_allclose(scaled(x, by=-2)[0], -2 * np.asarray(scaled(x)[0]))
    assert traced == [2, 1, 2]


def test_sizes_that_a_trace_rests_on(x):
    add, mean = wick.fuse(lambda a, b: a + b), wick.fuse(lambda a: a.sum(0) / len(a))
    for a, b in (x, x), (x[:1], x), (x, x[:, :1]), (x[:0], x[:1]), (x[:5], x[:5]):
        np.testing.assert_array_equal(add(a, b), a + b)
    for a in x, x[:5], x:
        np.testing.assert_allclose(mean(a), a.mean(0))
    with pytest.raises(ValueError, match="do not broadcast"):
        add(x, x[:5])
    outer = wick.fuse(lambda a: add(a, a) + wick.eval("2 * a", a=a))
    np.testing.assert_array_equal(outer(x), 4 * x)


def test_what_cannot_be_traced_is_refused(x):
    weight = wick.ones(40, dtype="float64", requires_grad=True)
    for function, message in (
        (lambda a: a if a.sum() > 0 else -a, "meta"),
        (lambda a: a + wick.rand(40), "rand_like"),
        (lambda a: a + wick.eval("rand([40])"), "rand_like"),
        (lambda a: wick.no_grad().__enter__(), "detach"),
        (lambda a: [a], "gives a tensor or a tuple"),
        (lambda a: a * weight, "as an argument"),
    ):
        with pytest.raises((wick.Error, ValueError, TypeError), match=message):
            wick.fuse(function)(x)
    draw = wick.fuse(wick.rand_like)
    assert not wick.equal(draw(x), draw(x))


@pytest.mark.parametrize("dtype", ["float32", "bool", ">f4"])
@pytest.mark.parametrize(
    "call",
    [
        wick.t,
        wick.contiguous,
        lambda a: wick.unbind(a)[1],
        lambda a: wick.eval("a", a=a),
        lambda a: wick.eval("a[1:] * a[1:]", a=a),
        lambda a: wick.eval("a * a", a=wick.from_dlpack(a) if a.dtype.isnative else a),
        wick.fuse(lambda a: a.T),
        wick.fuse(lambda a: (a * a).sum(0)),
    ],
)
def test_a_later_change_to_an_array_changes_no_result(call, dtype):
    array = np.ones((70, 900), dtype)
    result, right = call(array), call(array.copy())
    array[...] = 0
    assert wick.equal(result, right) and result.any()


def test_shards_stay_lazy_beside_an_array(program):
    assert (
        program("""
        import os
        os.environ["WICK_MEMORY"] = "8M"
        import numpy, wick
        for i in range(8):
            numpy.save(f"{i}.npy", numpy.full((1 << 14, 64), i, "f4"))
        x, centre = wick.load("*.npy", cat=0), numpy.ones(64, "f4")
        results = x - centre, wick.eval("x - c", x=x, c=centre), wick.fuse(wick.sub)(x, centre)
        centre[:] = 0
        print([y.mean().item() for y in results])
    """)
        == "[2.5, 2.5, 2.5]\n"
    )


@pytest.mark.parametrize("how", ["ops", "eval", "fuse"])
def test_gradients(x, how):
    def loss(w, x):
        return (x @ w).tanh().square().mean()

    theirs = torch.full((40,), 0.1, dtype=torch.float64, requires_grad=True)
    loss(theirs, torch.from_numpy(x)).backward()
    w = wick.tensor(theirs, requires_grad=True)
    assert w.requires_grad and w.grad is None
    total = {
        "ops": lambda: np.float64(1) * (x @ w).tanh().square().mean(),
        "eval": lambda: wick.eval("(x @ w).tanh().square().mean()", x=x, w=w),
        "fuse": lambda: wick.fuse(loss)(w, x),
    }[how]()
    x[...] = 0
    total.backward()
    np.testing.assert_allclose(w.grad, theirs.grad)
    with pytest.raises(TypeError, match="detach"):
        np.sin(w)
    w.zero_grad()
    w[:2].backward([1, 2])
    assert w.grad[:3].tolist() == [1, 2, 0]
    with wick.no_grad():
        assert not (w * 2).requires_grad
    assert (w * 2).requires_grad and not w.detach().requires_grad


def test_numpy_scalars_and_tables_are_arguments(x):
    total = wick.fuse(lambda a, dim: (np.float64(2) * a).sum(dim))
    np.testing.assert_allclose(total(pandas.DataFrame(x), np.int64(1)), 2 * x.sum(1))


def test_lists_keep_their_digits_beside_float64():
    assert wick.eval("x == y", y=[0.1], x=np.array([0.1])).item()
    assert wick.cat([[0.1], np.ones(1)]).tolist() == [0.1, 1]
    assert wick.add([0.1], [0.123456789012]).item() == 0.1 + 0.123456789012


def test_a_generator_is_not_left_out_of_a_record():
    noisy = wick.fuse(lambda x: x + wick.rand_like(x, generator=wick.Generator(1)))
    with pytest.raises(ValueError, match="default generator"):
        noisy(np.ones(3))
