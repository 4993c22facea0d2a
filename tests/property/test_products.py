"""Products big enough to be cut into blocks, slices and passes."""

import ctypes
import threading

import numpy as np
import pytest

import c_api
import wick
from c_api import from_numpy, to_numpy
from c_api.abi import untyped
from support.judge import bits, check_integers
from support.operands import LAYOUTS, operand, run, sample
from support.seeds import generator

SHAPES = [
    ((130, 200), (200, 90)),  # blocks
    ((1100, 3), (3, 1030)),
    ((5, 40000), (40000, 3)),  # slices of the depth
    ((100003,), (100003,)),
    ((700, 900), (900,)),
    ((900,), (900, 700)),
    ((3, 4, 50, 40), (40, 70)),  # one tall matrix
    ((3, 1, 50, 40), (4, 40, 70)),
    ((3000, 2, 3), (3000, 3, 2)),
]


@pytest.mark.parametrize(("left", "right"), SHAPES)
def test_small_whole_numbers_are_exact_in_every_layout(left, right):
    dtypes = ("float32", "float64", "int64", "int16", "float32", "int32", "float32")
    for first, second, dtype in zip(LAYOUTS, LAYOUTS[1:] + LAYOUTS[:1], dtypes, strict=True):
        a, b = sample(left, dtype, first, "ties"), sample(right, dtype, second, "ties", seed=1)
        expected = a.exact.astype(float) @ b.exact.astype(float)
        if dtype == "int16" and expected.max() >= 2**15:
            check_integers("matmul", a, b, expect=expected, result_dtype=dtype)
        else:
            np.testing.assert_array_equal(to_numpy(run("matmul", a, b)[0]), expected)


@pytest.mark.parametrize(("left", "right"), SHAPES)
def test_bits_do_not_depend_on_threads_or_other_callers(left, right):
    a, b = sample(left), sample(right, seed=1)
    results = []

    def multiply(threads):
        with c_api.using(threads=threads):
            results.append(bits(run("matmul", a, b)))

    multiply(2)
    callers = [threading.Thread(target=multiply, args=(count,)) for count in (1, 2, 5)]
    for caller in callers:
        caller.start()
    for caller in callers:
        caller.join()
    assert results == [results[0]] * 4


def test_a_long_product_is_summed_over_several_passes():
    a, b = (operand(x, "int64") for x in generator().integers(-(2**27), 2**27, (2, 420, 420)))
    np.testing.assert_array_equal(to_numpy(run("mm", a, b)[0])[::50], a.exact[::50] @ b.exact)


def test_halves_are_summed_in_float32():
    ones = from_numpy(np.ones(5000, np.float16))
    assert to_numpy(run("matmul", ones, ones)[0]) == 5000


def test_a_length_past_the_int_of_the_blas_is_refused():
    row = from_numpy(np.broadcast_to(np.float32(1), (2**31,)))
    with pytest.raises(wick.Error, match="at most 2147483647 columns, not 2147483648"):
        run("matmul", row, row)


def test_einsum_agrees_with_numpy_on_random_equations():
    rng = generator()
    for _ in range(150):
        sizes = dict(zip("abcDe", rng.integers(1, 4, 5).tolist(), strict=True))
        count = rng.integers(1, 6)
        terms = ["".join(rng.choice(list(sizes), rng.integers(0, 4))) for _ in range(count)]
        used = rng.permutation(sorted(set("".join(terms))))
        output = "->" + "".join(used[: rng.integers(0, 4)]) if rng.random() < 0.7 else ""
        equation = ",".join(terms) + output
        operands = [sample([sizes[c] for c in t], "int64", rng.choice(LAYOUTS)) for t in terms]
        (result,) = run("einsum", operands, equation=equation)
        expected = np.einsum(equation, *(x.values for x in operands))
        np.testing.assert_array_equal(to_numpy(result), expected, equation, strict=True)


def test_einsum_takes_an_order_that_avoids_a_huge_product():
    x = from_numpy(np.ones(10**6, np.float32))
    assert to_numpy(run("einsum", [x] * 4, equation="i,j,i,j")[0]) == np.float32(1e12)


def test_einsum_takes_many_operands():
    x = sample((3,), "int64", fill="unit")
    (result,) = run("einsum", [x] * 301, equation=",".join("i" * 301) + "->i")
    np.testing.assert_array_equal(to_numpy(result), x.values)


@pytest.mark.parametrize("op", ["matmul", "det"])
def test_a_batch_can_be_cancelled(op):
    x = sample((8, 100, 100))
    stop = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64)(
        lambda *_: False
    )
    with c_api.using(threads=1):
        untyped.wick_set_progress(stop, None)
        try:
            with pytest.raises(wick.Error, match="cancelled"):
                c_api.call(op, *[x.tensor()] * (2 if op == "matmul" else 1))
        finally:
            untyped.wick_set_progress(None, None)
