"""The types that signatures use."""

from typing import Any, Literal, Protocol, TypeAlias


class SupportsDLPack(Protocol):
    def __dlpack__(self) -> Any: ...


class SupportsArray(Protocol):
    def __array__(self) -> Any: ...


TensorLike: TypeAlias = SupportsDLPack | SupportsArray | float | list[Any] | tuple[Any, ...]

Out: TypeAlias = SupportsDLPack | list[Any] | tuple[Any, ...] | None

DType: TypeAlias = Literal[
    "bool", "uint8", "int8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64"
]
