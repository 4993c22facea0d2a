"""The exception, and the types that signatures use."""

from typing import Any, Literal, Protocol, TypeAlias


class Error(RuntimeError):
    """The library refused or failed. The message names the cause."""

    __module__ = "wick"


class SupportsDLPack(Protocol):
    def __dlpack__(self) -> Any: ...


class SupportsArray(Protocol):
    def __array__(self) -> Any: ...


TensorLike: TypeAlias = SupportsDLPack | SupportsArray | float | list[Any] | tuple[Any, ...]

DType: TypeAlias = Literal[
    "bool", "uint8", "int8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64"
]
