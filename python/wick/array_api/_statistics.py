"""Reductions and scans."""

from __future__ import annotations

from typing import Any

import wick
from wick.array_api._array import Array
from wick.array_api._dtypes import DType, floating, name_of
from wick.array_api._shapes import Axes, axes_of, concat

# fmt: off
__all__ = [
    "all", "any", "argmax", "argmin", "count_nonzero", "cumulative_prod", "cumulative_sum", "diff",
    "max", "mean", "min", "prod", "std", "sum", "var",
]
# fmt: on


def reduce(op: str, x: Array, axis: Axes | None, keepdims: bool, **options: Any) -> Array:
    """To the ops, no dims mean all."""
    axes = axes_of(axis, x.ndim)
    if not axes:
        return Array(getattr(wick, op)(wick.unsqueeze(x, 0), dim=0, **options))
    return Array(getattr(wick, op)(x, dim=axes, keepdim=keepdims, **options))


def name_if_given(dtype: DType | None) -> wick.DType | None:
    return None if dtype is None else name_of(dtype)


def real_dtype(x: Array) -> wick.DType:
    return name_of(floating(x.dtype))


def all(x: Array, /, *, axis: Axes | None = None, keepdims: bool = False) -> Array:
    return reduce("all", x, axis, keepdims)


def any(x: Array, /, *, axis: Axes | None = None, keepdims: bool = False) -> Array:
    return reduce("any", x, axis, keepdims)


def max(x: Array, /, *, axis: Axes | None = None, keepdims: bool = False) -> Array:
    return reduce("amax", x, axis, keepdims)


def min(x: Array, /, *, axis: Axes | None = None, keepdims: bool = False) -> Array:
    return reduce("amin", x, axis, keepdims)


def count_nonzero(x: Array, /, *, axis: Axes | None = None, keepdims: bool = False) -> Array:
    return reduce("count_nonzero", x, axis, keepdims)


def argmax(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    return Array(wick.argmax(x, axis, keepdim=keepdims))


def argmin(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    return Array(wick.argmin(x, axis, keepdim=keepdims))


def sum(
    x: Array, /, *, axis: Axes | None = None, dtype: DType | None = None, keepdims: bool = False
) -> Array:
    return reduce("sum", x, axis, keepdims, dtype=name_if_given(dtype))


def prod(
    x: Array, /, *, axis: Axes | None = None, dtype: DType | None = None, keepdims: bool = False
) -> Array:
    return reduce("prod", x, axis, keepdims, dtype=name_if_given(dtype))


def mean(x: Array, /, *, axis: Axes | None = None, keepdims: bool = False) -> Array:
    return reduce("mean", x, axis, keepdims, dtype=real_dtype(x))


def std(
    x: Array,
    /,
    *,
    axis: Axes | None = None,
    correction: float = 0.0,
    keepdims: bool = False,
    ddof: float = 0,
) -> Array:
    return reduce("std", x, axis, keepdims, correction=correction or ddof, dtype=real_dtype(x))


def var(
    x: Array,
    /,
    *,
    axis: Axes | None = None,
    correction: float = 0.0,
    keepdims: bool = False,
    ddof: float = 0,
) -> Array:
    return reduce("var", x, axis, keepdims, correction=correction or ddof, dtype=real_dtype(x))


def _scan(
    op: str, start: int, x: Array, axis: int | None, dtype: DType | None, include_initial: bool
) -> Array:
    if axis is None and x.ndim > 1:
        raise ValueError("an array of several dims needs an axis to run along")
    result: wick.Tensor = getattr(wick, op)(x, axis, dtype=name_if_given(dtype))
    if include_initial:
        later = result.ndim - 1 - (axis or 0) % result.ndim
        result = result.pad([*[0, 0] * later, 1, 0], value=start)
    return Array(result)


def cumulative_sum(
    x: Array,
    /,
    *,
    axis: int | None = None,
    dtype: DType | None = None,
    include_initial: bool = False,
) -> Array:
    return _scan("cumsum", 0, x, axis, dtype, include_initial)


def cumulative_prod(
    x: Array,
    /,
    *,
    axis: int | None = None,
    dtype: DType | None = None,
    include_initial: bool = False,
) -> Array:
    return _scan("cumprod", 1, x, axis, dtype, include_initial)


def diff(
    x: Array,
    /,
    *,
    axis: int = -1,
    n: int = 1,
    prepend: Array | None = None,
    append: Array | None = None,
) -> Array:
    parts = [part for part in (prepend, x, append) if part is not None]
    return Array(wick.diff(concat(parts, axis=axis) if len(parts) > 1 else x, dim=axis, n=n))
