"""The shape and index ops on a device give the CPU's results, exactly."""

import numpy as np
import pytest

import c_api
import wick
from c_api import to_numpy
from support.devices import on_device, on_host, run_on_device
from support.operands import operand, run, sample
from support.seeds import generator


def agrees(op, *args, **options):
    (expected,) = run(op, *args, **options)
    (found,) = run_on_device(op, *args, **options)
    assert found.device != "cpu"
    np.testing.assert_array_equal(to_numpy(on_host(found)), to_numpy(expected), strict=True)


def indices(shape, high, low=0):
    return operand(generator().integers(low, high, shape), "int64")


@pytest.mark.parametrize("layout", ["dense", "transposed", "sliced", "broadcast"])
def test_shape_ops(layout):
    x = sample((7, 11, 13), layout=layout)
    agrees("cat", [x, sample((7, 0, 13)), sample((7, 3, 13))], dim=1)
    agrees("stack", [x, x], dim=2)
    agrees("flip", x, [0, 2])
    agrees("roll", x, [3, -4], dims=[1, 2])
    agrees("roll", x, [300])
    agrees("repeat", x, [2, 1, 3, 2])
    for count in (0, 3):
        agrees("repeat_interleave", x, count, dim=1)
        agrees("repeat_interleave", x, count)
    agrees("select_scatter", x, sample((7, 13)), 1, 4)
    agrees("slice_scatter", x, sample((7, 11, 7)), dim=2, step=2)
    agrees("select_backward", x, [7, 3, 11, 13], 1, 2)
    agrees("slice_backward", x, [14, 11, 13], step=2)
    agrees("pad", x, [2, -1, 0, 3], value=2.5)
    for mode in ("reflect", "replicate", "circular"):
        agrees("pad", x, [2, 3, 1, 0], mode=mode)
    for diagonal in (-(2**40), -2, 0, 3, 2**40):
        agrees("tril", x, diagonal=diagonal)
        agrees("triu", x, diagonal=diagonal)


def test_diagonals():
    agrees("diag", sample((300,), layout="stepped"), diagonal=-2)
    agrees("diag", sample((9, 7)), diagonal=1)


def test_constants(device):
    agrees("full_like", sample((30, 21), layout="transposed"), -2.5)
    for shape in ([], [0, 3], [257]):
        made = wick.full(shape, 7, device=device)
        assert made.device != "cpu"
        np.testing.assert_array_equal(to_numpy(on_host(made)), np.full(shape, 7))


@pytest.mark.parametrize("layout", ["dense", "transposed", "sliced"])
@pytest.mark.parametrize("dim", [0, 1, 2])
def test_index_ops(layout, dim):
    x = sample((7, 11, 13), layout=layout)
    size = x.shape[dim]
    shape = [40 if d == dim else n - 1 for d, n in enumerate(x.shape)]
    agrees("gather", x, indices(shape, size), dim=dim)
    agrees("index_select", x, indices(50, size), dim=dim)
    line = [5 if d == dim else 1 for d in range(3)]
    agrees("take_along_dim", x, indices(line, size, -size), dim=dim)
    agrees("scatter", x, indices(shape, size), sample(shape, layout=layout), dim=dim)
    agrees("scatter", x, indices(shape, 3), 2.5, dim=dim)


def test_the_last_write_wins_across_groups():
    agrees("scatter", sample((50,)), indices(20_000, 40), sample((20_000,)))


def test_large_tensors_move_in_runs():
    table = sample((300, 256))
    agrees("embedding", table, indices((20, 15), 300))
    agrees("triu", table, diagonal=-5)


def test_pending_inputs():
    x, index = sample((40, 9)), indices((60, 9), 40)
    with c_api.fusing():
        found = wick.gather(wick.neg(on_device(x)), on_device(index))
    expected = np.take_along_axis(-x.values, index.values, 0)
    np.testing.assert_array_equal(to_numpy(on_host(found)), expected)


@pytest.mark.parametrize("bad", [5, -6, 2**32, -(2**63)])
@pytest.mark.parametrize("op", ["gather", "index_select", "take_along_dim", "scatter"])
def test_an_index_out_of_range(op, bad):
    x = sample((5,))
    rest = [sample((601,))] if op == "scatter" else []
    index = operand([1] * 300 + [bad] + [2] * 299 + [77], "int64")
    with pytest.raises(wick.Error) as expected:
        run(op, x, index, *rest)
    with pytest.raises(wick.Error) as found:
        run_on_device(op, x, index, *rest)
    assert str(found.value) == str(expected.value)
    agrees(op, x, indices(601, 5), *rest)
