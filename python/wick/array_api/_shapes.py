"""Rearranging and picking."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import wick
from wick._errors import OutOfRange
from wick.array_api._array import Array
from wick.array_api._creation import asarray, join
from wick.array_api._dtypes import int64

# fmt: off
__all__ = [
    "broadcast_arrays", "broadcast_shapes", "broadcast_to", "concat", "expand_dims", "flip",
    "matrix_transpose", "moveaxis", "permute_dims", "repeat", "reshape", "roll", "squeeze",
    "stack", "take", "take_along_axis", "tile", "unstack",
]
# fmt: on

Axes = int | Sequence[int]


def axes_of(axis: Axes | None, ndim: int) -> list[int]:
    """From 0; all of them for None."""
    given = range(ndim) if axis is None else axis if isinstance(axis, Sequence) else [axis]
    for each in given:
        if not -ndim <= each < ndim:
            raise OutOfRange(f"axis {each} is out of range for {ndim} dims")
    axes = [each % ndim for each in given]
    if len(set(axes)) < len(axes):
        raise ValueError(f"an axis is repeated in {axis}")
    return axes


def broadcast_shapes(*shapes: Sequence[int]) -> tuple[int, ...]:
    sizes = [
        set(dim) - {1} or {1} for dim in itertools.zip_longest(*map(reversed, shapes), fillvalue=1)
    ]
    if any(len(size) > 1 for size in sizes):
        raise ValueError(f"shapes {' and '.join(str(list(s)) for s in shapes)} do not broadcast")
    return tuple(size.pop() for size in reversed(sizes))


def broadcast_to(x: Array, /, shape: Sequence[int]) -> Array:
    return Array(asarray(x).shared().expand(shape))


def broadcast_arrays(*arrays: Array) -> tuple[Array, ...]:
    shape = broadcast_shapes(*(x.shape for x in arrays))
    return tuple(broadcast_to(x, shape) for x in arrays)


def reshape(x: Array, /, shape: Axes, *, copy: bool | None = None) -> Array:
    if copy:
        return Array(wick.reshape(x, shape))
    result = x.shared().reshape(shape)
    if copy is False and x.size and result.data_ptr() != x.shared().data_ptr():
        raise ValueError(f"this array cannot take the shape {shape} without a copy")
    return Array(result)


def concat(arrays: Sequence[Array], /, *, axis: int | None = 0) -> Array:
    if axis is None:
        return join("cat", [reshape(x, -1) for x in arrays], 0)
    return join("cat", arrays, axis)


def stack(arrays: Sequence[Array], /, *, axis: int = 0) -> Array:
    return join("stack", arrays, axis)


def unstack(x: Array, /, *, axis: int = 0) -> tuple[Array, ...]:
    return tuple(map(Array, x.shared().unbind(axis)))


def expand_dims(x: Array, /, axis: Axes = 0) -> Array:
    view = x.shared()
    for dim in sorted(axes_of(axis, x.ndim + (len(axis) if isinstance(axis, Sequence) else 1))):
        view = view.unsqueeze(dim)
    return Array(view)


def squeeze(x: Array, /, axis: Axes) -> Array:
    axes = axes_of(axis, x.ndim)
    if any(x.shape[dim] != 1 for dim in axes):
        raise ValueError(f"axis {axis} of shape {list(x.shape)} does not have size 1")
    return reshape(x, [n for dim, n in enumerate(x.shape) if dim not in axes])


def permute_dims(x: Array, /, axes: Sequence[int]) -> Array:
    return Array(x.shared().permute(axes))


def moveaxis(x: Array, source: Axes, destination: Axes, /) -> Array:
    return Array(x.shared().movedim(source, destination))


def matrix_transpose(x: Array, /) -> Array:
    return x.mT


def flip(x: Array, /, *, axis: Axes | None = None) -> Array:
    axes = axes_of(axis, x.ndim)
    return Array(wick.flip(x, axes) if axes else wick.to(x))


def roll(x: Array, /, shift: Axes, *, axis: Axes | None = None) -> Array:
    if isinstance(axis, Sequence) and not isinstance(shift, Sequence):
        shift = [shift] * len(axis)
    return Array(wick.to(x) if shift in ((), []) else wick.roll(x, shift, dims=axis))


def repeat(x: Array, repeats: int | Array, /, *, axis: int | None = None) -> Array:
    return Array(wick.repeat_interleave(x, asarray(repeats, dtype=int64), axis))


def tile(x: Array, repetitions: Sequence[int], /) -> Array:
    return Array(wick.repeat(x, [*[1] * (x.ndim - len(repetitions)), *repetitions]))


def take(x: Array, indices: Array, /, *, axis: int | None = None) -> Array:
    if axis is None:
        x, axis = reshape(x, -1), 0
    return x[(*[slice(None)] * axes_of(axis, x.ndim)[0], asarray(indices, dtype=int64))]


def take_along_axis(x: Array, indices: Array, /, *, axis: int = -1) -> Array:
    places, size = wick.to(indices, dtype="int64"), x.shape[axes_of(axis, x.ndim)[0]]
    return Array(wick.take_along_dim(x, places + ((places < 0) & (places >= -size)) * size, axis))
