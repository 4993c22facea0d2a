"""Views, and the shape ops that copy."""

import itertools

import numpy as np
import torch
from framework import Case, cases

from c_api.abi import DTYPES
from support.operands import LAYOUTS, assorted, operand, sample

HUGE = 2**62
RANK_16 = (2, 1, 2, 1, 1, 3, 1, 2, 1, 1, 2, 1, 1, 1, 2, 2)


def inputs():
    yield from assorted()
    yield sample(RANK_16)
    yield sample(RANK_16, layout="transposed")


def dims_around(x, extra=0):
    """Each dim of a small tensor, and one too far at either end."""
    rank = max(x.ndim + extra, 1)
    return sorted({-rank - 1, -rank, -1, 0, 1, 2, rank - 1, rank})


def dim_lists(x):
    yield from ([dim] for dim in dims_around(x))
    yield from ([], [0, 0], [0, -1], [2, 0], [1, 2, 0])


def integers(values, dtype="int64", layout="dense"):
    return operand(np.array(values, np.int64), dtype, layout)


@cases("reshape")
def reshapes(op):
    shapes = [[], [-1], [1, -1, 1], [0], [0, 5], [-1, 0], [-1, -1], [-2, -30], [7], [2, -1]]
    shapes += [[12, 5], [3, 20], [3, 2, 2, 5], [4, 3, 5], [3, 1, 4, 1, 5, 1], [HUGE, 4], [HUGE, -1]]
    for x, shape in itertools.product(inputs(), shapes):
        if HUGE not in shape or x.stored.size:
            yield Case(x, shape)
    for x in inputs():
        yield Case(x, list(x.shape))
    yield Case(sample((96,)), list(RANK_16))
    yield Case(sample((1,)), [1] * 17).refused()


@cases("flatten")
def flattens(op):
    for x in inputs():
        yield Case(x)
        for start, end in itertools.product(dims_around(x), repeat=2):
            if x.dtype == "float32":
                yield Case(x, start_dim=start, end_dim=end)


@cases("squeeze")
def squeezes(op):
    for x in inputs():
        yield Case(x)
        yield Case(x, dim=-1)
        yield from (Case(x, dim=dims) for dims in dim_lists(x))


@cases("unsqueeze")
def unsqueezes(op):
    for x in inputs():
        for dim in dims_around(x, 1):
            yield Case(x, dim) if x.ndim < 16 else Case(x, dim).refused()


@cases("permute")
def permutations(op):
    for x in inputs():
        yield from (Case(x, dims) for dims in dim_lists(x))
        yield Case(x, list(range(-1, -x.ndim - 1, -1)))
        yield Case(x, [0] * 40)


@cases("transpose")
def transposes(op):
    for x in inputs():
        yield from (Case(x, dim, other) for dim in dims_around(x) for other in (0, -1, 2))


@cases("t", "detach")
def matrix_transposes(op):
    yield from map(Case, inputs())


@cases("movedim")
def moves(op):
    for x in inputs():
        yield from (Case(x, dim, other) for dim in dims_around(x) for other in (0, -1))
    for x in assorted(["int32"]):
        yield from (Case(x, *lists) for lists in itertools.product(dim_lists(x), repeat=2))


@cases("expand", reference=torch.Tensor.expand)
def expansions(op):
    for x in inputs():
        yield Case(x, [-1] * x.ndim)
        yield Case(x, [4 if size == 1 else size for size in x.shape[:6]] + list(x.shape[6:]))
        for lead in ([1], [2], [0], [-1], [3, 1]):
            case = Case(x, [*lead, *x.shape])
            yield case if x.ndim < 16 else case.refused()
        yield from (Case(x, shape) for shape in ([], [0], [7], [3, 0, 2], [3, 4, 6]))
    yield Case(sample((1,)), [-2]).refused()
    yield Case(sample((1,)), [HUGE, HUGE])


@cases("narrow")
def ranges(op):
    for x in inputs():
        yield from (Case(x, dim, 1, 1) for dim in dims_around(x))
    starts, lengths = (-HUGE, -6, -5, -2, 0, 3, 5, 6, 2**63 - 1), (-1, 0, 2, 5, 6, 2**63 - 1)
    for x, start, length in itertools.product(assorted(["float32"]), starts, lengths):
        yield Case(x, -1, start, length)


@cases("split", "chunk")
def cuts(op):
    for x in inputs():
        yield Case(x, 2)
        yield from (Case(x, 3, dim=dim) for dim in dims_around(x))
    for x, number in itertools.product(assorted(["int16"]), (-1, 0, 1, 4, 5, 6, 100)):
        yield from (Case(x, number, dim=dim) for dim in (0, 1, -1))


@cases("split")
def cuts_by_list(op):
    lists = ([], [0], [5], [2], [2, 3], [0, 5, 0], [6, -1], [3, 3])
    for x, sizes in itertools.product(assorted(["int16"]), lists):
        yield Case(x, sizes, dim=-1)
    yield Case(sample((5,)), [HUGE] * 4 + [5]).refused()  # the sum wraps round to 5


@cases("cat", "stack")
def joins(op):
    for x in inputs():
        for dim in dims_around(x, op == "stack"):
            case = Case([x, sample(x.shape, x.dtype, seed=1), x], dim=dim)
            yield case.refused() if op == "stack" and x.ndim == 16 else case
    for left, right in itertools.product(DTYPES, repeat=2):
        yield Case([sample((2, 3), left), sample((2, 3), right, seed=1)], dim=1)
        yield Case([sample((), left), sample((), right, seed=1)])
    for left, right in itertools.product(LAYOUTS, repeat=2):
        yield Case([sample((3, 4), layout=left), sample((3, 4), layout=right, seed=1)], dim=-1)
    shapes = [(), (0,), (3,), (2, 3), (2, 0), (0, 3), (2, 4), (1, 3), (2, 3, 1)]
    for left, right, dim in itertools.product(shapes, shapes, (0, 1)):
        yield Case([sample(left), sample(right, "float64")], dim=dim)
    yield Case([sample((2, 2), seed=seed) for seed in range(300)], dim=1)
    yield Case([sample((3,))]).refused()


@cases("flip")
def flips(op):
    for x in inputs():
        yield from (Case(x, dims) for dims in dim_lists(x))
        yield Case(x, list(range(x.ndim)))


@cases("roll")
def rolls(op):
    for x in inputs():
        yield from (Case(x, shift) for shift in (0, 1, -2, 61, [1, 2], [], HUGE))
        for dims in dim_lists(x):
            case = Case(x, [2, -1, 7][: len(dims)], dims=dims)
            # PyTorch does not look at the dim of an empty tensor.
            yield case if all(-x.ndim <= dim < x.ndim for dim in dims) else case.refused()
        yield Case(x, [1, 2], dims=[0])
    yield Case(sample(RANK_16), [1] * 16, dims=list(range(16)))


@cases("repeat", reference=torch.Tensor.repeat)
def tilings(op):
    for x in inputs():
        for repeats in ([], [3], [0], [2, 3], [1, 0, 2], [2, 1, 3], [2, 1, 2, 1]):
            yield Case(x, repeats)
        yield Case(x, [-1] * max(x.ndim, 1)).refused()
    yield Case(sample(RANK_16), [2, 2, 1, 3] + [1] * 10 + [2, 2])
    yield Case(sample((4,)), [HUGE]).refused()
    yield Case(sample((4,)), [1] * 17).refused()


@cases("repeat_interleave")
def interleavings(op):
    for x in inputs():
        for options in ({}, *({"dim": dim} for dim in dims_around(x) if x.ndim < 16)):
            dim = options.get("dim")
            size = x.shape[dim] if dim is not None and -x.ndim <= dim < x.ndim else x.stored.size
            counts = sample((size,), "int64", fill="ties")
            for repeats in (0, 3, -1, integers([2]), counts):
                case = Case(x, repeats, **options)
                yield case.refused() if x.ndim == 0 and options else case
    x = sample((2, 3))
    for dtype in ("uint8", "int32", "float32"):
        yield Case(x, integers([2, 0, 9], dtype, "stepped"), dim=1)
    for repeats in ([1, -1, 2], [1, 2], [[1, 2, 3]], 2, [0, 0, 0]):
        yield Case(x, integers(repeats), dim=1)
    for repeats, size in itertools.product((2, integers([1, 2, 3])), (-1, 0, 5, 6, 7)):
        yield Case(x, repeats, dim=1, output_size=size)
    yield Case(x, HUGE).refused()
    yield Case(x, integers([HUGE] * 6)).refused()
    yield Case(sample(RANK_16), 2, dim=5)
