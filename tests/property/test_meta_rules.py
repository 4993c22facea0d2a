"""When a shape rule guards, when it uses a hint, and when it fails."""

import re

import numpy as np
import pytest

import c_api
import wick
from c_api import call, guards, layout, meta, to_numpy


def shape(tensor):
    return layout(tensor).shape


def same(conditions, *expected):
    return conditions == [c_api.sym(condition) for condition in expected]


def test_sizes_that_must_agree_become_a_guard():
    y = call("add", meta(["B"]), meta(["T"]))
    assert same(guards(y), "B == T")
    assert layout(y, {"B": 3, "T": 3}).shape == (3,)
    with pytest.raises(wick.Error, match=r"B == T.*B ?= ?3.*T ?= ?1"):
        layout(y, {"B": 3, "T": 1})


def test_guards_travel_with_tensors_and_are_not_repeated():
    b, t = meta(["B"]), meta(["T"])
    y = call("mul", call("add", b, t), b)
    assert same(guards(call("sum", y)), "B == T")
    assert guards(call("neg", b)) == []


def test_a_number_wins_over_the_symbol_that_must_equal_it():
    for operands in ([meta(["B"]), meta([4])], [meta([4]), meta(["B"])]):
        y = call("add", *operands)
        assert shape(y) == (4,) and same(guards(y), "B == 4")


def test_a_symbol_broadcasts_only_where_the_hints_leave_no_other_way():
    y = call("add", meta(["B=1"]), meta(["T=5"]))
    assert shape(y) == ("T",) and same(guards(y), "B == 1")
    assert same(guards(call("add", meta(["B=1"]), meta(["T=1"]))), "B == T")
    assert same(guards(call("expand", meta(["B"]), ["T"])), "B == T")
    y = call("expand", meta(["B=1"]), [5])
    assert layout(y).strides == (0,) and same(guards(y), "B == 1")


@pytest.mark.parametrize(
    ("op", "shapes", "args"),
    [
        ("add", [["B+1"], ["B+2"]], []),
        ("add", [["2*B"], ["2*T+1"]], []),
        ("reshape", [["B", 64]], [["B", 63]]),
        ("narrow", [["B"]], [0, 1, "B"]),
        ("split", [["B"]], [["B", 1]]),
        ("cdist", [["N", "D"], ["M", "D+1"]], []),
    ],
)
def test_what_is_certainly_false_fails_at_once(op, shapes, args):
    with pytest.raises(wick.Error, match=f"^{op}: "):
        call(op, *map(meta, shapes), *args)
    assert c_api.last_status() == c_api.Status.SHAPE


@pytest.mark.parametrize(
    ("size", "expected", "guard"),
    [("B=1", (3,), "B == 1"), ("B=2", ("B", 3), "B != 1"), ("B", ("B", 3), "B != 1")],
)
def test_squeeze_uses_the_hint_and_guards_on_it(size, expected, guard):
    y = call("squeeze", meta([size, 1, 3]))
    assert shape(y) == expected and same(guards(y), guard)


def test_a_count_of_results_needs_a_hint():
    with pytest.raises(wick.Error, match="give B a hint"):
        call("split", meta(["B"]), 4)
    pieces = call("split", meta(["B=10"]), 4)
    assert [layout(piece, {"B": 9}).shape for piece in pieces] == [(4,), (4,), (1,)]
    for size in (8, 13):
        with pytest.raises(wick.Error, match="guard"):
            layout(pieces[0], {"B": size})


def test_a_count_that_is_certain_needs_none():
    for pieces in (call("split", meta(["3*B"]), "B"), call("chunk", meta(["3*B"]), 3)):
        assert [(shape(piece), guards(piece)) for piece in pieces] == [(("B",), [])] * 3


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("contiguous", []),
        ("flatten", []),
        ("reshape", [["T*B"]]),
        ("reshape", [[-1, "B"]]),
        ("neg", []),
        ("flip", [[0]]),
        ("roll", [[1]]),
        ("unsqueeze", [1]),
        ("expand", [["N", "B", -1]]),
        ("repeat", [["N", 2]]),
        ("repeat_interleave", [3]),
        ("sum", []),
        ("argmax", []),
        ("median", []),
        ("diff", []),
    ],
)
def test_choices_of_layout_never_guard(op, args):
    for strides in (None, [1, "B"], ["S", "R"], [0, "R"]):
        results = c_api.Call(op, meta(["B", "T"], strides=strides), *args).results()
        assert results and not any(map(guards, results))


def test_hints_order_strides_that_nothing_else_does():
    assert layout(call("neg", meta([3, 4], strides=["S=9", "R=2"]))).strides == (4, 1)
    assert layout(call("neg", meta([3, 4], strides=["S=2", "R=9"]))).strides == (1, 3)


def test_a_number_for_a_quantile_is_checked_without_data():
    with pytest.raises(wick.Error, match="q must be from 0 to 1"):
        call("quantile", meta(["B"]), 1.5)


def test_splitting_and_merging_dims_is_a_view_without_guards():
    y = call("reshape", meta(["B", "T", 64], offset="K"), ["B*T", 8, -1])
    assert layout(y) == c_api.Layout("float32", ("B*T", 8, 8), (64, 8, 1), "K")
    assert guards(y) == []


def test_splitting_a_dim_is_a_view_under_the_guard_that_it_divides():
    y = call("reshape", meta(["B", "C"], strides=[1, "B"]), ["B", 8, -1])
    assert layout(y, {"B": 3, "C": 16}).strides == (1, 6, 3) and len(guards(y)) == 1


def test_a_size_that_may_be_zero_does_not_force_a_copy():
    x = meta(["B", "T-1", 4], offset=5)
    assert layout(call("contiguous", x)).offset == 5
    y = call("flatten", call("narrow", x, 2, 0, 2), end_dim=1)
    assert layout(y).strides == (4, 1)


def test_a_size_that_depends_on_data_is_a_fresh_symbol():
    x, mask = meta(["B", 4]), meta([4], "bool")
    y = call("masked_select", x, mask)
    (name,) = shape(y)
    assert re.fullmatch(r"u\d+", name) and shape(call("masked_select", x, mask)) != (name,)
    for count in (0, 12):
        assert layout(y, {"B": 3, name: count}).shape == (count,)
    for count in (-1, 13):
        with pytest.raises(wick.Error, match=name):
            layout(y, {"B": 3, name: count})
    assert guards(call("amax", y))[len(guards(y)) :] == [c_api.sym(f"{name} >= 1")]


def test_a_range_takes_symbols():
    y = call("arange", "T")
    assert shape(y) == ("T",) and guards(y) == []
    y = call("arange", "B", start="T", step=-2)
    assert layout(y, {"B": 2, "T": 7}).shape == (3,) and same(guards(y)[:1], "T >= B")
    assert to_numpy(call("arange", "2+1")).tolist() == [0, 1, 2]
    with pytest.raises(wick.Error, match="must be integers"):
        call("arange", "T", step=0.5)
    with pytest.raises(wick.Error, match="steps away"):
        call("arange", "T", start="T+1")
    with pytest.raises(wick.Error, match="value must be a number"):
        call("full", [2], "T")


def test_diff_of_any_order_has_a_short_size():
    y = call("diff", meta(["B"]), n=10**12)
    assert shape(y) == (c_api.sym("max(B - 1000000000000, 0)"),) and guards(y) == []


def test_real_operands_mix_with_meta_ones():
    y = call("add", meta(["B", 3], "int8"), np.ones(3, np.float64))
    assert c_api.residence(y) == "meta"
    assert (y.dtype, shape(y), guards(y)) == ("float64", ("B", 3), [])


def test_repeated_slices_stay_simple():
    y = meta(["B"])
    for _ in range(40):
        y = call("slice", y, start=1, end=-1)
    assert shape(y) == (c_api.sym("max(B-80,0)"),)
    assert guards(y) == []
