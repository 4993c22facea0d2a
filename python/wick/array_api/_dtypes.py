"""The dtypes, which are NumPy's own since xarray takes no others, and its rules for mixing them."""

from __future__ import annotations

import builtins
from typing import Any, NamedTuple, TypeAlias

import numpy

import wick

# fmt: off
__all__ = [
    "bool",
    "can_cast",
    "finfo",
    "float32",
    "float64",
    "iinfo",
    "int8",
    "int16",
    "int32",
    "int64",
    "isdtype",
    "result_type",
    "uint8",
]
# fmt: on


DType: TypeAlias = Any

BY_NAME: dict[str, DType] = {
    name: numpy.dtype(name)
    for name in ("bool", "uint8", "int8", "int16", "int32", "int64", "float32", "float64")
}
bool, uint8, int8, int16, int32, int64, float32, float64 = BY_NAME.values()
OURS = {dtype: dtype for dtype in BY_NAME.values()}
OF_SCALARS = {builtins.bool: bool, int: int64, float: float64}


def as_dtype(like: Any) -> DType:
    """Also takes a name, a Python or NumPy type, or what has a dtype."""
    dtype = numpy.dtype(like if isinstance(like, type) else getattr(like, "dtype", like))
    if dtype not in OURS:
        raise TypeError(f"wick.array_api has no dtype {dtype}; it has {', '.join(BY_NAME)}")
    return OURS[dtype]


def result_type(*arrays_and_dtypes: Any) -> DType:
    """A Python number lifts the others to its kind, and never to its width."""
    given = (type(x)() if type(x) in OF_SCALARS else as_dtype(x) for x in arrays_and_dtypes)
    return OURS[numpy.result_type(*given)]


def name_of(dtype: DType) -> wick.DType:
    name: wick.DType = as_dtype(dtype).name
    return name


def floating(dtype: DType) -> DType:
    return dtype if dtype.kind == "f" else float64


def can_cast(from_: Any, to: DType, /) -> builtins.bool:
    return numpy.can_cast(as_dtype(from_), to)


def isdtype(dtype: DType, kind: Any) -> builtins.bool:
    return numpy.isdtype(dtype, kind)


class FloatInfo(NamedTuple):
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


def finfo(type: Any, /) -> FloatInfo:
    """In Python's numbers, which unlike NumPy's promote no array."""
    info = numpy.finfo(as_dtype(type))
    limits = float(info.eps), float(info.max), float(info.min), float(info.smallest_normal)
    return FloatInfo(info.bits, *limits, info.dtype)


def iinfo(type: Any, /) -> numpy.iinfo[Any]:
    return numpy.iinfo(as_dtype(type))
