"""Accuracy at any length, and small inputs whose answers other libraries have got wrong."""

import math

import numpy as np
import pytest

import wick
from c_api import to_numpy
from support.judge import assert_values, check, everywhere
from support.operands import operand, run
from support.seeds import generator

INF, NAN = math.inf, math.nan

DATA = {
    "uniform": lambda rng, shape: rng.random(shape, np.float32),
    "far from zero": lambda rng, shape: rng.random(shape, np.float32) + np.float32(1000),
    "rising": lambda rng, shape: np.arange(math.prod(shape), dtype=np.float32).reshape(shape),
}


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize(
    ("shape", "dim"),
    [((3,), 0), ((1001,), 0), ((2**24 + 5,), 0), ((2_000_003, 3), 0), ((3, 2_000_003), 1)],
)
def test_float32_is_within_2_ulp(shape, dim, data):
    x = operand(DATA[data](generator(), shape))
    rows = np.ascontiguousarray(np.moveaxis(x.exact, dim, -1))
    answers = {
        "sum": rows.sum(-1),
        "mean": rows.mean(-1),
        "var": rows.var(-1, ddof=1),
        "norm": np.sqrt(np.square(rows).sum(-1)),
    }
    for op, answer in answers.items():
        for (result,) in everywhere(op, x, dim=dim):
            assert result.dtype == "float32"
            assert_values(result, answer, ulps=2)


def test_error_does_not_grow_with_length():
    check("norm", operand(np.full((4096, 4096), 0.02)), expect=81.92, ulps=1)


def test_error_does_not_grow_down_the_slow_dim():
    check("mean", operand(np.full((200_000, 2), 0.1)), dim=0, expect=[0.1, 0.1])


@pytest.mark.parametrize(
    ("op", "values", "dtype", "answer"),
    [
        ("norm", [3e19, 4e19], "float32", 5e19),
        ("norm", [3e-30, 4e-30], "float32", 5e-30),
        ("norm", [3e200, 4e200], "float64", 5e200),
        ("norm", [3e-200, 4e-200], "float64", 5e-200),
        ("mean", [2e38, 3e38], "float32", 2.5e38),
        ("mean", [1e308, 1.5e308], "float64", 1.25e308),
        ("std", [-2e30, 0, 2e30], "float32", 2e30),
        ("std", [-2e200, 0, 2e200], "float64", 2e200),
        ("std", [-2e-200, 0, 2e-200], "float64", 2e-200),
        ("logsumexp", [1000, 1000], "float32", 1000 + math.log(2)),
        ("logsumexp", [-1000, -1000], "float64", -1000 + math.log(2)),
    ],
)
def test_no_overflow_or_underflow_on_the_way_to_a_result_that_fits(op, values, dtype, answer):
    check(op, operand(values, dtype), expect=answer, ulps=1)
    columns = operand(np.transpose([values] * 19), dtype)
    check(op, columns, dim=0, expect=[answer] * 19, ulps=1)


def test_state_is_not_kept_in_a_narrow_type():
    check("sum", operand([200, 100, 7], "uint8"), expect=307)
    check("sum", operand(np.ones(3000), "float16"), expect=3000)
    check("cumsum", operand(np.ones(3000), "float16"), expect=np.arange(1, 3001))


def test_a_sum_does_not_depend_on_the_thread_count():
    values = np.zeros(65536)
    values[[0, 1, 32768]] = 2**24, 1, -(2**24)
    check("sum", operand(values), expect=1)


@pytest.mark.parametrize(("dtype", "mean"), [("float32", 10002), ("float64", 1e12)])
def test_a_variance_does_not_cancel(dtype, mean):
    check("var", operand([mean - 1, mean, mean + 1], dtype), expect=1)


def test_infinities_are_not_subtracted():
    check("logsumexp", operand([-INF, -INF]), expect=-INF)
    check("logsumexp", operand([INF, 1, INF]), expect=INF)


def test_the_first_nan_wins():
    check("argmax", operand([2, NAN, 9, NAN]), expect=1)
    check("argmin", operand([2, NAN, 9, NAN]), expect=1)


def test_a_tie_goes_to_the_lowest_index():
    check("argmax", operand([4, 7, 7, 1]), expect=1)


def test_empty_tensors():
    with pytest.raises(wick.Error, match=r"^median: "):
        run("median", operand([], "int32"))
    check("roll", operand(np.zeros((2, 0))), 1, expect=np.zeros((2, 0)))


def test_an_index_or_dim_out_of_range_is_refused():
    with pytest.raises(wick.Error, match=r"^take_along_dim: .*6"):
        run("take_along_dim", operand([5, 6, 7, 8]), operand([6], "int64"))
    with pytest.raises(wick.Error, match=r"^flatten: .*-3"):
        run("flatten", operand(np.zeros((2, 3))), start_dim=-3)


def test_the_strides_of_a_view_are_followed():
    x = operand(np.arange(12).reshape(2, 3, 2)).tensor()
    view = wick.permute(wick.narrow(x, 1, 1, 2), [2, 0, 1])
    check("sum", view, dim=[0, 2], expect=[14, 38])


@pytest.mark.parametrize("shape", [(8192,), (8192, 40)])
def test_a_leading_outlier_costs_a_float64_variance_no_digits(shape):
    values = generator().standard_normal(shape) + 1e6
    values[0] = 0
    expect = np.var(values.astype(np.longdouble), axis=0, ddof=1)
    check("var", operand(values, "float64"), dim=0, expect=expect, ulps=2)


def test_logsumexp_is_never_below_the_largest_element():
    rows = np.stack([np.linspace(-39, -20, 2000), np.zeros(2000)], axis=1)
    assert to_numpy(run("logsumexp", operand(rows, "float32"), dim=1)[0]).min() >= 0


def test_a_norm_of_small_order_stays_in_range():
    check("norm", operand(np.zeros(2000), "float32"), p=0.01, expect=0.0)
    (norm,) = run("norm", operand(np.full(3, 1e-200), "float64"), p=0.001)
    assert to_numpy(norm) == pytest.approx(float(np.longdouble(3) ** 1000 * 1e-200), rel=1e-12)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_product_comes_back_from_beyond_the_range(dtype):
    factors = np.repeat([2.0**120, 2.0**-120], 500)
    check("prod", operand(factors, dtype), expect=1.0)
    check("prod", operand(np.stack([factors] * 20, axis=1), dtype), dim=0, expect=np.ones(20))
    check("prod", operand(np.append(factors[:500], 0), dtype), expect=0.0)


@pytest.mark.parametrize("length", [256, 257, 2**24, 2**24 + 2])
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_an_index_is_exact_at_the_limit_of_narrow_lanes(length, dtype):
    values = np.zeros(length, np.uint8)
    values[-1] = 1
    assert to_numpy(run("argmax", operand(values, dtype))[0]) == length - 1


def test_a_number_or_an_index_that_does_not_fit_is_refused():
    byte = operand([1], "uint8")
    for op, args, options in [
        ("argmax", [operand(np.arange(301), "float32")], {"dtype": "uint8"}),
        ("argmax", [operand(np.arange(258), "float32")], {"dtype": "bfloat16"}),
        ("count_nonzero", [operand(np.ones(256), "float32")], {"dtype": "uint8"}),
        ("where", [operand([False], "bool"), byte, 300], {}),
        ("add", [byte, byte], {"alpha": 300}),
    ]:
        with pytest.raises(wick.Error, match=r"cannot hold|does not fit"):
            run(op, *args, **options)
