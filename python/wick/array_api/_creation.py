"""New arrays."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import wick
from wick._operands import flatten, required
from wick.array_api._array import Array, check_device
from wick.array_api._dtypes import BY_NAME, OF_SCALARS, DType, float64, name_of, result_type

# fmt: off
__all__ = [
    "arange", "asarray", "astype", "empty", "empty_like", "eye", "from_dlpack", "full",
    "full_like", "linspace", "meshgrid", "ones", "ones_like", "tril", "triu", "zeros",
    "zeros_like",
]
# fmt: on

Shape = int | Sequence[int]


def _name(dtype: DType | None, otherwise: DType, device: object) -> wick.DType:
    check_device(device)
    return name_of(otherwise if dtype is None else dtype)


def _from_lists(nested: Any, dtype: DType | None) -> Array:
    shape, items = flatten(nested)
    if any(hasattr(item, "__array__") for item in items):
        parts = [asarray(item, dtype=dtype) for item in items]
        joined = join("cat", [Array(wick.unsqueeze(part, 0)) for part in parts], 0)
        return Array(joined._wick_tensor.reshape(*shape, *parts[0].shape))
    kinds = {type(item) for item in items} & OF_SCALARS.keys() or {float}
    return Array(wick.tensor(nested, dtype=_name(dtype, result_type(*kinds), None)))


def asarray(
    obj: Any, /, *, dtype: DType | None = None, device: str | None = None, copy: bool | None = None
) -> Array:
    """Shares the memory of another library's array where it can, as NumPy does."""
    check_device(device)
    if isinstance(obj, Array):
        array = obj
    elif isinstance(obj, wick.Tensor) and copy is not False:  # it must not change
        array, copy = Array(wick.tensor(obj)), None
    elif hasattr(obj, "__dlpack__") and copy is False and not isinstance(obj, wick.Tensor):
        array = Array(wick.from_dlpack(obj, copy=False))
    elif copy is False:
        raise ValueError(f"an array cannot be made of {type(obj).__name__} without a copy")
    elif hasattr(obj, "__array__") or hasattr(obj, "__dlpack__"):
        array = Array(required(obj))
    else:
        return _from_lists(list(obj) if isinstance(obj, range) else obj, dtype)
    stored = array._wick_tensor.dtype
    wanted = name_of(BY_NAME.get(stored, "float32") if dtype is None else dtype)
    if wanted != stored and copy is False:
        raise ValueError(f"{stored} cannot become {wanted} without a copy")
    return Array(wick.to(array, dtype=wanted)) if copy or wanted != stored else array


def astype(x: Array, dtype: DType, /, *, copy: bool = True, device: str | None = None) -> Array:
    return asarray(x, dtype=dtype, device=device, copy=copy or None)


def from_dlpack(x: Any, /, *, device: str | None = None, copy: bool | None = None) -> Array:
    check_device(device)
    return asarray(Array(wick.from_dlpack(x, copy=copy)))


def promoted(*operands: Any, least: Any = None) -> list[Array]:
    """As arrays of one dtype. `least` is a Python number of the lowest kind that will do."""
    given = [x if isinstance(x, Array) or type(x) in OF_SCALARS else asarray(x) for x in operands]
    dtype = result_type(*given, *([] if least is None else [least]))
    return [
        x if isinstance(x, Array) and x.dtype is dtype else asarray(x, dtype=dtype) for x in given
    ]


def join(op: str, arrays: Sequence[Array], axis: int) -> Array:
    """The ops take two at least."""
    if not arrays:
        raise ValueError("there are no arrays to join")
    parts = promoted(*arrays)
    if len(parts) > 1:
        return Array(getattr(wick, op)(parts, axis))
    return Array(wick.unsqueeze(parts[0], axis) if op == "stack" else wick.slice(parts[0], axis))


def full(
    shape: Shape, fill_value: complex, *, dtype: DType | None = None, device: str | None = None
) -> Array:
    return Array(wick.expand(asarray(fill_value, dtype=dtype, device=device), shape).contiguous())


def zeros(shape: Shape, *, dtype: DType | None = None, device: str | None = None) -> Array:
    return Array(wick.zeros(shape, dtype=_name(dtype, float64, device)))


def ones(shape: Shape, *, dtype: DType | None = None, device: str | None = None) -> Array:
    return Array(wick.ones(shape, dtype=_name(dtype, float64, device)))


def full_like(
    x: Array, /, fill_value: complex, *, dtype: DType | None = None, device: str | None = None
) -> Array:
    return full(x.shape, fill_value, dtype=x.dtype if dtype is None else dtype, device=device)


def zeros_like(x: Array, /, *, dtype: DType | None = None, device: str | None = None) -> Array:
    return zeros(x.shape, dtype=x.dtype if dtype is None else dtype, device=device)


def ones_like(x: Array, /, *, dtype: DType | None = None, device: str | None = None) -> Array:
    return ones(x.shape, dtype=x.dtype if dtype is None else dtype, device=device)


empty, empty_like = zeros, zeros_like


def arange(
    start: float,
    /,
    stop: float | None = None,
    step: float = 1,
    *,
    dtype: DType | None = None,
    device: str | None = None,
) -> Array:
    if stop is None:
        start, stop = 0, start
    exact = result_type(start, stop, step, 0)
    count = math.ceil((stop - start) / step) if exact is float64 else -((start - stop) // step)
    values = wick.arange(max(count, 0), dtype=exact.name) * (step if count > 1 else 0) + (
        start if count > 0 else 0
    )
    return Array(values.to(dtype=_name(dtype, exact, device)))


def linspace(
    start: float,
    stop: float,
    /,
    num: int,
    *,
    dtype: DType | None = None,
    device: str | None = None,
    endpoint: bool = True,
) -> Array:
    values = wick.linspace(float(start), float(stop), num + (not endpoint), dtype="float64")
    name = _name(dtype, float64, device)
    return Array((values if "float" in name else values.floor())[:num].to(dtype=name))


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: DType | None = None,
    device: str | None = None,
) -> Array:
    shape = n_rows, n_rows if n_cols is None else n_cols
    k = max(-shape[0], min(k, shape[1]))
    return triu(tril(ones(shape, dtype=dtype, device=device), k=k), k=k)


def tril(x: Array, /, *, k: int = 0) -> Array:
    return Array(wick.tril(x, diagonal=k))


def triu(x: Array, /, *, k: int = 0) -> Array:
    return Array(wick.triu(x, diagonal=k))


def meshgrid(*arrays: Array, indexing: str = "xy") -> tuple[Array, ...]:
    if indexing not in ("xy", "ij"):
        raise ValueError(f'indexing is "xy" or "ij", not {indexing!r}')
    dims = list(range(len(arrays)))
    if indexing == "xy" and len(dims) > 1:
        dims[:2] = 1, 0
    shape = [arrays[dim].size for dim in dims]
    lines = (
        wick.reshape(x, [n if d == dim else 1 for d, n in enumerate(shape)])
        for x, dim in zip(arrays, dims, strict=True)
    )
    return tuple(Array(line.expand(shape).contiguous()) for line in lines)
