"""Integers at the ends of their range, against Python's own."""

import itertools
import math
import operator
import statistics

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from c_api import to_numpy
from support.judge import check_integers, everywhere
from support.operands import operand, run

LOWEST, HIGHEST = -(2**63), 2**63 - 1
EDGES = [0, 1, -1, 2, -2, 2**31, -(2**31), 2**32, 2**53 + 1, 2**62, -(2**62), HIGHEST, LOWEST]
integers = st.sampled_from(EDGES) | st.integers(-9, 9) | st.integers(LOWEST, HIGHEST)
lists = st.lists(integers, min_size=1, max_size=40)


def longs(values):
    return operand(np.array(values, np.int64), "int64")


@given(lists, st.booleans())
@example([2**62, 2, -1], False)
@example([LOWEST, -1], False)
@example([HIGHEST, HIGHEST, 0], False)
def test_sums_and_products(values, cancel):
    values = values + [~n for n in values] if cancel else values
    columns = longs([[n] * 9 for n in values])
    for op, answer in {
        "sum": sum(values),
        "abs_sum": sum(map(abs, values)),
        "abs_max": max(map(abs, values)),
        "prod": math.prod(values),
    }.items():
        check_integers(op, longs(values), expect=answer)
        check_integers(op, columns, dim=0, expect=[answer] * 9)


@given(st.lists(st.sampled_from([1, -1, 1, -1, 2, 2**31, -(2**31)]), min_size=1, max_size=12))
def test_products_near_the_limit(values):
    check_integers("prod", longs(values), expect=math.prod(values))


@given(st.lists(st.tuples(integers, integers), min_size=1, max_size=20), st.booleans())
@example([(LOWEST, LOWEST)] * 4, False)
def test_dot(pairs, cancel):
    if cancel:
        pairs = pairs + [(-a, b) for a, b in pairs if a != LOWEST] + [(3, 5)]
    a, b = map(longs, zip(*pairs, strict=True))
    for op in ("dot", "matmul"):
        check_integers(op, a, b, expect=sum(x * y for x, y in pairs))


@given(st.lists(integers, min_size=1, max_size=6))
def test_scans(values):
    for op, step in (("cumsum", operator.add), ("cumprod", operator.mul)):
        answer = list(itertools.accumulate(values, step))
        check_integers(op, longs(values), expect=answer)
        columns = longs([[n] * 9 for n in values])
        check_integers(op, columns, dim=0, expect=[[n] * 9 for n in answer])


@pytest.mark.parametrize("last", [0, HIGHEST])
def test_long_runs_whose_parts_overflow(last):
    values = np.zeros(300_000, np.int64)
    values[[5, 100_001, 100_002, 200_000]] = LOWEST, HIGHEST, HIGHEST, last
    running = list(itertools.accumulate(values.tolist()))
    check_integers("sum", longs(values), expect=running[-1])
    check_integers("cumsum", longs(values), expect=running)


@given(integers, st.lists(st.integers(0, 3) | st.integers(0, 2**20), min_size=2, max_size=200))
def test_variance_far_from_zero(base, offsets):
    values = [min(base, HIGHEST - 2**20) + offset for offset in offsets]
    for variance, mean in everywhere("var_mean", longs(values)):
        assert to_numpy(variance) == pytest.approx(statistics.variance(values), rel=1e-13, abs=0)
        assert to_numpy(mean) == pytest.approx(statistics.mean(values), rel=1e-15, abs=1e-9)


@given(st.lists(st.integers(-1000, 1000), min_size=1, max_size=300), st.integers(-9, 9))
def test_a_whole_mean_is_exact(values, mean):
    values = [*values, mean * (len(values) + 1) - sum(values)]
    for dtype in ("int32", "int64", "float32"):
        for _, found in everywhere("var_mean", operand(values, dtype)):
            assert to_numpy(found) == mean


@given(lists, st.sampled_from(["float16", "float32", "float64"]), st.integers(-1, 1))
def test_comparisons_with_floats(values, dtype, nudge):
    a = longs([*values, 0, 0, 0])
    near = operand([*map(float, values), math.nan, math.inf, -math.inf], dtype).values
    b = operand(np.nextafter(near, near.dtype.type(nudge * math.inf)) if nudge else near, dtype)
    number = float(values[0])
    for op in ("eq", "ne", "lt", "le", "gt", "ge"):
        for x, y in ((a, b), (b, a)):
            answer = list(map(getattr(operator, op), x.values.tolist(), y.values.tolist()))
            assert to_numpy(run(op, x, y)[0]).tolist() == answer
        answer = [getattr(operator, op)(n, number) for n in a.values.tolist()]
        assert to_numpy(run(op, a, number)[0]).tolist() == answer


def test_einsum_narrows_only_its_result():
    x, signs = operand([100, 100, 1], "int8"), operand([1, -1, 1], "int8")
    check_integers("einsum", [x, x, signs], equation="i,i,i->", expect=1, result_dtype="int8")
    check_integers("einsum", [x, x], equation="i,i->", expect=20001, result_dtype="int8")
    check_integers("einsum", [longs([2**32])] * 3, equation="i,i,i->", expect=2**96)
