"""Positions, ranges and pieces of a dim: as views, as copies, and written into."""

import itertools

import torch
from framework import Case, cases

from c_api.abi import DTYPES
from support.operands import LAYOUTS, assorted, sample

aten = torch.ops.aten
HUGE = 2**62
BOUNDS = (None, -HUGE, -6, -5, -2, 0, 1, 4, 5, 6, 2**63 - 1)


def given(**options):
    return {name: value for name, value in options.items() if value is not None}


def ranges():
    """Options for the last dim of [3,4,5], each with the length that it keeps."""
    for start, end, step in itertools.product(BOUNDS, BOUNDS, (1, 2, 7)):
        yield given(dim=-1, start=start, end=end, step=step), len(range(5)[start:end:step])


@cases("select", "select_copy")
def selections(op):
    for x in assorted():
        for dim, index in ((0, 0), (0, -1), (1, 3), (1, 4), (-1, -5), (-1, -6), (3, 0), (-4, 0)):
            yield Case(x, dim, index)
    yield Case(sample((3,)), 0, HUGE)


@cases("slice", reference=aten.slice)
@cases("slice_copy")
def slices(op):
    for x in assorted():
        yield Case(x)
        yield Case(x, start=1)
        yield Case(x, dim=1, end=-1, step=2)
    x = sample((3, 4, 5), layout="sliced")
    for options, _ in ranges():
        yield Case(x, **options)
    yield from (Case(x, step=step) for step in (0, -1))
    yield Case(x, step=2**63 - 1).like(lambda x, step: x[:1] if op == "slice" else x[:1].clone())


def subscripted(x, text):
    return eval(f"x[{text}]", {"x": x})


@cases("index", reference=subscripted)
def subscripts(op):
    texts = ["0", "-1,", ":", "...", "None", "0,:4,::2,None,...", "..., -2", " 1 : , None , +1 "]
    texts += ["None,...,None", "1,...,1:-1", "2,3,4", "3", "0,0,-6", ":,:,:,:", "::0", "::-1", "::"]
    for x, text in itertools.product(assorted(), texts):
        yield Case(x, text)
    x = sample((3, 4, 5))
    yield Case(x, f"-{10**30}:{10**30}").like(lambda x, text: x[:])
    malformed = ["", ",", "0,,1", "1 2", "a", "1.5", "[0,1]", ":::", "..", "...,...", "Nones", "-"]
    for text in (*malformed, "None," * 14, "None," * 40, str(10**30)):
        yield Case(x, text).refused()


@cases("narrow_copy", reference=lambda x, *where: x.narrow(*where).clone())
def narrow_copies(op):
    for x in assorted():
        for where in ((0, 0, 1), (-1, 1, 3), (1, -2, 2), (0, 1, 0), (0, 2, 9), (0, 0, -1)):
            yield Case(x, *where)


def cloned_pieces(x, sizes, dim=0):
    return [piece.clone() for piece in x.split(sizes, dim)]


@cases("unsafe_split", reference=torch.split)
@cases("split_copy", reference=cloned_pieces)
def splits(op):
    for x in assorted():
        for size, dim in ((2, 0), (3, -1), (0, 0), (-1, 0), (1, 3)):
            yield Case(x, size, dim=dim).like(getattr(torch, op))
        yield Case(x, [1, 0, 4], dim=-1)


@cases("tensor_split")
def tensor_splits(op):
    for x in assorted():
        for sections in (1, 3, 9, 0, -1, [], [2], [1, 3], [3, 1], [-2, 9]):
            yield Case(x, sections, dim=-1)
        yield Case(x, 2)
    yield Case(sample((3,)), 2, dim=1)
    yield Case(sample((3,)), HUGE).refused()


def on_a_copy(function):
    """PyTorch keeps even the strides of 0, which it then cannot write through."""
    return lambda x, *args, **options: function(x.contiguous(), *args, **options)


@cases("select_scatter", reference=on_a_copy(torch.select_scatter))
def select_scatters(op):
    for dtype, layout in itertools.product(DTYPES, LAYOUTS):
        x = sample((3, 4, 5), dtype, layout)
        yield Case(x, sample((3, 5), dtype, layout, seed=1), 1, -1)
        yield Case(x, sample((3, 4), "int8", fill="positive"), -1, 2)
    yield Case(sample((3,)), sample(()), 0, 1)
    yield Case(sample((3, 0)), sample((0,)), 0, 1)
    for shape, dim, index in (((5,), 0, 0), ((1, 5), 0, 0), ((4, 5), 0, 3), ((4, 5), 3, 0)):
        yield Case(sample((3, 4, 5)), sample(shape), dim, index)


@cases("slice_scatter", reference=on_a_copy(torch.slice_scatter))
def slice_scatters(op):
    for dtype, layout in itertools.product(DTYPES, LAYOUTS):
        x = sample((3, 4, 5), dtype, layout)
        yield Case(x, sample((2, 4, 5), dtype, layout, seed=1), step=2)
    x = sample((3, 4, 5))
    for options, length in ranges():
        yield Case(x, sample((3, 4, length), seed=1), **options)
    yield Case(x, sample((1, 4, 5)))
    yield Case(x, x, step=0)


@cases("select_backward", reference=aten.select_backward)
def select_gradients(op):
    for grad in assorted():
        yield Case(grad, [3, *grad.shape], 0, 1)
        yield Case(grad, [*grad.shape, 2], -1, -1)
        yield Case(grad, [*grad.shape, 2], -1, 2)
    for sizes in ([2, 3, 4], [2, 5], [2], [], [-2, 4]):
        yield Case(sample((4,)), sizes, 0, 0)


def slice_backward(grad, sizes, dim=0, start=0, end=2**63 - 1, step=1):
    return aten.slice_backward(grad, sizes, dim, start, end, step)


@cases("slice_backward", reference=slice_backward)
def slice_gradients(op):
    for grad in assorted():
        yield Case(grad, list(grad.shape))
        yield Case(grad, [*grad.shape[:-1], 10], dim=-1, step=2)
    for options, length in ranges():
        yield Case(sample((3, 4, length)), [3, 4, 5], **options)


@cases("as_strided")
def strided_views(op):
    views = [([], []), ([2, 2], [1, 2]), ([3, 4], [0, 1]), ([60], [1]), ([0, 3], [9, 9])]
    for x, (size, stride) in itertools.product(assorted(), views):
        # A seeded case is judged in its own dtype. A float64 copy would have another storage.
        yield Case(x, size, stride).seeded(0)
        yield Case(x, size, stride, storage_offset=1).seeded(0)
    x = sample((7,))
    for size, stride in (([2], [-1]), ([-1], [1]), ([2], [1, 1]), ([2], [7]), ([2], [6])):
        yield Case(x, size, stride)
    yield Case(x, [1], [1], storage_offset=-1)
    yield Case(x, [1], [1], storage_offset=HUGE)
    yield Case(x, [5, 5], [HUGE, HUGE]).refused()
    yield Case(x, [0, 2], [1, HUGE]).refused()
    yield Case(x, [1] * 17, [1] * 17).refused()
