"""Functions of NumPy's beyond the standard, which xarray looks for in a namespace."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

import numpy

import wick
from wick.array_api._array import Array
from wick.array_api._creation import asarray
from wick.array_api._dtypes import DType
from wick.array_api._shapes import Axes, axes_of, permute_dims
from wick.array_api._statistics import name_if_given, real_dtype, reduce

# fmt: off
__all__ = [
    "lib", "nanmax", "nanmean", "nanmin", "nanprod", "nanstd", "nansum", "nanvar", "pad",
    "transpose",
]
# fmt: on


def _skipping(op: str, *, averages: bool = False) -> Callable[..., Array]:
    def function(
        x: Array,
        /,
        axis: Axes | None = None,
        dtype: DType | None = None,
        *,
        keepdims: bool = False,
        ddof: float = 0,
    ) -> Array:
        options: dict[str, Any] = {"correction": ddof} if op in ("std", "var") else {}
        wanted = name_if_given(dtype) or (real_dtype(x) if averages else None)
        return reduce(op, x, axis, keepdims, dtype=wanted, skipna=True, **options)

    return function


nansum, nanprod, nanmax, nanmin = map(_skipping, ("sum", "prod", "amax", "amin"))
nanmean, nanstd, nanvar = (_skipping(op, averages=True) for op in ("mean", "std", "var"))


def transpose(x: Array, /, axes: Sequence[int] | None = None) -> Array:
    return x.T if axes is None else permute_dims(x, axes)


def pad(
    x: Array,
    pad_width: Any,
    mode: str = "constant",
    *,
    constant_values: Any = 0,
) -> Array:
    pairs = numpy.broadcast_to(pad_width, (x.ndim, 2))
    if (pairs < 0).any():
        raise ValueError(f"pad takes no negative width, as in {pad_width}")
    modes: dict[str, Any] = {"edge": "replicate", "wrap": "circular"}
    value = asarray(constant_values)._wick_tensor.item() if mode == "constant" else None
    widths = pairs[::-1].ravel().tolist()
    return Array(wick.pad(x, widths, mode=modes.get(mode, mode), value=value))


def sliding_window_view(x: Array, window_shape: Axes, axis: Axes | None = None) -> Array:
    windows = window_shape if isinstance(window_shape, Sequence) else [window_shape]
    dense = x.shared().contiguous()
    shape = list(x.shape)
    steps = [math.prod(shape[dim + 1 :]) for dim in range(x.ndim)]
    for window, dim in zip(windows, axes_of(axis, x.ndim), strict=True):
        if not 0 < window <= shape[dim]:
            raise ValueError(f"a window of {window} does not fit in a dim of size {shape[dim]}")
        shape[dim] -= window - 1
        shape.append(window)
        steps.append(steps[dim])
    return Array(dense.as_strided(shape, steps))


lib = SimpleNamespace(stride_tricks=SimpleNamespace(sliding_window_view=sliding_window_view))
