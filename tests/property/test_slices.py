"""Slices with symbolic bounds against Python's, and the bounds of as_strided."""

import itertools

import pytest

import c_api
import wick
from support.operands import sample


def test_a_symbolic_slice_is_pythons_for_either_sign_and_needs_no_guard():
    part = c_api.call("slice", c_api.meta(["N", 2]), start="S-6", end="E-6", step="P")
    assert c_api.guards(part) == []
    for n, start, end, step in itertools.product((1, 4), range(-5, 6), range(-5, 6), (1, 3)):
        kept = range(n)[start:end:step]
        layout = c_api.layout(part, {"N": n, "S": start + 6, "E": end + 6, "P": step})
        assert layout.shape == (len(kept), 2)
        assert (layout.offset, layout.strides) == (2 * kept.start, (2 * step, 1))


def test_a_symbolic_position_is_guarded_only_by_its_range():
    row = c_api.call("select", c_api.meta(["N", 2]), 0, "I-6")
    for index in range(-3, 3):
        assert c_api.layout(row, {"N": 3, "I": index + 6}).offset == 2 * (index % 3)
    for index in (-4, 3):
        with pytest.raises(wick.Error, match="guard"):
            c_api.layout(row, {"N": 3, "I": index + 6})


def test_common_slices_have_plain_expressions():
    x = c_api.meta(["B", "T"])
    assert c_api.layout(wick.index(x, "1:,None,:")).shape == (c_api.sym("B-1"), 1, "T")
    assert c_api.layout(c_api.call("slice", x, dim=1, end="T//2")).shape == ("B", c_api.sym("T//2"))


def test_symbolic_sections_tile_the_dim():
    pieces = wick.tensor_split(c_api.meta(["N"]), 3)
    for n in range(1, 8):
        layouts = [c_api.layout(piece, {"N": n}) for piece in pieces]
        sizes = [n // 3 + (i < n % 3) for i in range(3)]
        assert [(x.offset, *x.shape) for x in layouts] == [
            (sum(sizes[:i]), sizes[i]) for i in range(3)
        ]


@pytest.mark.parametrize("make", [c_api.meta, lambda shape: sample(shape).tensor()])
def test_as_strided_reaches_all_of_the_storage_and_no_more(make):
    row = wick.select(make([3, 4]), 0, 1)
    copied = wick.reshape(wick.expand(row, [5, 4]), [20])
    for x, reach in ((row, 8), (copied, 20)):
        assert c_api.layout(wick.as_strided(x, [reach], [1])).shape == (reach,)
        with pytest.raises(wick.Error, match="the storage has"):
            wick.as_strided(x, [reach + 1], [1])


def test_as_strided_guards_on_a_symbolic_storage():
    view = wick.as_strided(c_api.meta(["N"]), [3], [2])
    assert c_api.layout(view, {"N": 5}).strides == (2,)
    with pytest.raises(wick.Error, match="guard"):
        c_api.layout(view, {"N": 4})
