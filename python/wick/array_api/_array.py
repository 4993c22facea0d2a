"""The array: a tensor that can be assigned to, and whose views see that.

Given an Array, an op treats its memory as another library's, so the result never shares it. A view
is made from `shared()`.
"""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Iterator
from typing import Any, final

import wick
from wick import _core
from wick import array_api as xp
from wick._subscripts import gives_view, read_subscript, subscript
from wick.array_api._dtypes import BY_NAME, OF_SCALARS, DType

VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")

# Assigning by indices or a mask rewrites the whole array, and must not undo another thread's work.
_assigning = threading.RLock()


def check_device(device: object) -> None:
    if device not in (None, "cpu"):
        raise ValueError(f'the one device is "cpu", not {device!r}')


def _is_operand(other: object) -> bool:
    return (
        type(other) in OF_SCALARS
        or isinstance(other, Array | list | tuple)
        or type(other).__module__ == "numpy"
    )


def _operators(name: str) -> tuple[Callable[[Array, Any], Array], ...]:
    """The plain one, the reflected one and the one in place."""

    def plain(self: Array, other: Any) -> Any:
        return getattr(xp, name)(self, other) if _is_operand(other) else NotImplemented

    def reflected(self: Array, other: Any) -> Any:
        return getattr(xp, name)(other, self) if _is_operand(other) else NotImplemented

    def in_place(self: Array, other: Any) -> Array:
        result = getattr(xp, name)(self, other)
        if result.dtype.kind != self.dtype.kind and (
            result.dtype.kind == "f" or self.dtype.kind == "b"
        ):
            raise TypeError(
                f"{name} gives {result.dtype}, which an array of {self.dtype} cannot take"
            )
        self[...] = result
        return self

    return plain, reflected, in_place


def _method(name: str) -> Callable[..., Array]:
    def method(self: Array, *args: Any, **options: Any) -> Any:
        return getattr(xp, name)(self, *args, **options)

    return method


@final
class Array:
    __module__ = "wick.array_api"
    __slots__ = ("__weakref__", "_wick_tensor")
    __array_priority__ = -1  # NumPy's scalars give way to it, and its arrays do not

    def __init__(self, tensor: wick.Tensor) -> None:
        self._wick_tensor = tensor

    def shared(self) -> wick.Tensor:
        _core.make_writable(self._wick_tensor)
        return self._wick_tensor

    @property
    def dtype(self) -> DType:
        return BY_NAME[self._wick_tensor.dtype]

    @property
    def device(self) -> str:
        return "cpu"

    @property
    def shape(self) -> tuple[int, ...]:
        return self._wick_tensor.shape

    @property
    def ndim(self) -> int:
        return self._wick_tensor.ndim

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def T(self) -> Array:
        return Array(self.shared().T)

    @property
    def mT(self) -> Array:
        return Array(self.shared().mT)

    def to_device(self, device: str, /, *, stream: Any = None) -> Array:
        check_device(device)
        return self

    def __array_namespace__(self, /, *, api_version: str | None = None) -> Any:
        if api_version not in (None, *VERSIONS):
            raise ValueError(f"the versions of the standard are {', '.join(VERSIONS)}")
        return xp

    def __getitem__(self, key: Any, /) -> Array:
        """As in NumPy, one element is a copy, and so is what a 0-d array picks."""
        items, given = read_subscript(key, self.ndim), key if isinstance(key, tuple) else (key,)
        if not gives_view(items):
            return Array(subscript(self._wick_tensor, _joined(items)))
        is_element = len(items) == self.ndim and all(type(item) is int for item in items)
        if is_element or any(hasattr(item, "__dlpack__") for item in given):
            return xp.asarray(subscript(self._wick_tensor, items))
        return Array(subscript(self.shared(), items))

    def __setitem__(self, key: Any, value: Any, /) -> None:
        items, whole = read_subscript(key, self.ndim), self.shared()
        source = xp.asarray(value, dtype=self.dtype)._wick_tensor
        with _assigning:
            if gives_view(items):
                target = subscript(whole, items)
                _spread(source, target.shape).to(out=target)
            elif len(items) == 1 and not source.ndim and _is_mask_of(items[0], whole):
                wick.where(items[0], source, whole, out=whole)
            else:
                places = subscript(
                    wick.arange(self.size, dtype="int64").reshape(self.shape), _joined(items)
                )
                updated = whole.flatten().scatter(
                    places.flatten(), _spread(source, places.shape).flatten()
                )
                updated.reshape(self.shape).to(out=whole)

    def __len__(self) -> int:
        return len(self._wick_tensor)

    def __iter__(self) -> Iterator[Array]:
        return (self[i] for i in range(len(self)))

    def __repr__(self) -> str:
        return repr(self._wick_tensor)

    def __format__(self, spec: str) -> str:
        return format(self._wick_tensor, spec)

    def __bool__(self) -> bool:
        return bool(self._wick_tensor)

    def __int__(self) -> int:
        return int(self._wick_tensor)

    def __float__(self) -> float:
        return float(self._wick_tensor)

    def __complex__(self) -> complex:
        return complex(float(self))

    def __index__(self) -> int:
        return self._wick_tensor.__index__()

    def __dlpack__(
        self,
        /,
        *,
        stream: Any = None,
        max_version: Any = None,
        dl_device: Any = None,
        copy: bool | None = None,
    ) -> Any:
        return self._wick_tensor.__dlpack__(
            stream=stream, max_version=max_version, dl_device=dl_device, copy=copy
        )

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._wick_tensor.__dlpack_device__()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self._wick_tensor.__array__(dtype, copy)

    def __copy__(self) -> Array:
        return xp.asarray(self, copy=True)

    def __deepcopy__(self, _memo: object) -> Array:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        return Array, (self._wick_tensor,)

    __abs__ = _method("abs")
    __neg__ = _method("negative")
    __pos__ = _method("positive")
    __invert__ = _method("bitwise_invert")

    __add__, __radd__, __iadd__ = _operators("add")
    __sub__, __rsub__, __isub__ = _operators("subtract")
    __mul__, __rmul__, __imul__ = _operators("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _operators("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operators("floor_divide")
    __mod__, __rmod__, __imod__ = _operators("remainder")
    __pow__, __rpow__, __ipow__ = _operators("pow")
    __matmul__, __rmatmul__, __imatmul__ = _operators("matmul")
    __and__, __rand__, __iand__ = _operators("bitwise_and")
    __or__, __ror__, __ior__ = _operators("bitwise_or")
    __xor__, __rxor__, __ixor__ = _operators("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _operators("bitwise_left_shift")
    __rshift__, __rrshift__, __irshift__ = _operators("bitwise_right_shift")

    __lt__ = _operators("less")[0]
    __le__ = _operators("less_equal")[0]
    __gt__ = _operators("greater")[0]
    __ge__ = _operators("greater_equal")[0]
    __eq__ = _operators("equal")[0]  # type: ignore[assignment]
    __ne__ = _operators("not_equal")[0]  # type: ignore[assignment]
    __hash__ = None  # type: ignore[assignment]


def _is_mask_of(item: Any, whole: wick.Tensor) -> bool:
    return isinstance(item, wick.Tensor) and (item.dtype, item.shape) == ("bool", whole.shape)


def _spread(source: wick.Tensor, shape: tuple[int, ...]) -> wick.Tensor:
    while source.ndim > len(shape) and source.shape[0] == 1:
        source = source[0]
    return source.expand(shape)


def _joined(items: list[Any]) -> list[Any]:
    """Beside an array of indices NumPy takes an integer as one too; PyTorch applies it first."""
    if not any(isinstance(item, wick.Tensor) for item in items):
        return items
    picks = [at for at, item in enumerate(items) if isinstance(item, int | wick.Tensor)]
    if any(item is ... for item in items[picks[0] : picks[-1]]):
        raise IndexError("between arrays of indices, ... must stand for some dim")
    return [wick.tensor([item]) if type(item) is int else item for item in items]
