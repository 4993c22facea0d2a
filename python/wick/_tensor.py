"""The Tensor class."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, final, overload

from wick import _core, _ops
from wick._subscripts import read_subscript, subscript
from wick._types import DType, TensorLike

DLPACK_DEVICES = {"cpu": 1, "cuda": 2, "opencl": 4}
PLAIN_OPERANDS = (_core.Handle, int, float, list, tuple)


def _operator(op: str, *, reflected: bool = False) -> Callable[[Tensor, TensorLike], Tensor]:
    def method(self: Tensor, other: TensorLike) -> Any:
        if not (
            isinstance(other, PLAIN_OPERANDS)
            or hasattr(other, "__dlpack__")
            or hasattr(other, "__array__")
        ):
            return NotImplemented
        return _core.call(op, other, self) if reflected else _core.call(op, self, other)

    return method


def _unary(op: str) -> Callable[[Tensor], Tensor]:
    return lambda self: _core.call(op, self)


def _nested_empty(shape: tuple[int, ...]) -> list[Any]:
    return [_nested_empty(shape[1:]) for _ in range(shape[0])]


def _as_numpy(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_as_numpy, value))
    return value.__array__() if isinstance(value, Tensor) else value


def _sizes(given: tuple[Any, ...]) -> Any:
    return given[0] if len(given) == 1 else given


def _unpickled(
    elements: bytes, dtype: DType, shape: tuple[int, ...], requires_grad: bool
) -> Tensor:
    tensor = _core.from_bytes(elements, dtype).reshape(shape)
    return tensor.requires_grad_() if requires_grad else tensor


class _Export:
    """Carries `copy` past numpy.from_dlpack, which takes it only from NumPy 2.1."""

    def __init__(self, tensor: Tensor, copy: bool | None) -> None:
        self.tensor, self.copy = tensor, copy

    def __dlpack__(self, **asked: Any) -> Any:
        asked["copy"] = self.copy
        return self.tensor.__dlpack__(**asked)


@final
class Tensor(_ops.Methods):
    """The result of an op, or of `tensor`, `from_dlpack` or `load`. Only `out` changes it."""

    __module__ = "wick"
    __slots__ = ()

    def reshape(self, *shape: int | Sequence[int]) -> Tensor:
        return _ops.reshape(self, _sizes(shape))

    def permute(self, *dims: int | Sequence[int]) -> Tensor:
        return _ops.permute(self, _sizes(dims))

    def expand(self, *shape: int | Sequence[int]) -> Tensor:
        return _ops.expand(self, _sizes(shape))

    @property
    def T(self) -> Tensor:
        """With the dims in reverse order."""
        return self.permute(range(self.ndim)[::-1])

    @property
    def mT(self) -> Tensor:
        """With the last two dims swapped."""
        return self.transpose(-2, -1)

    def numel(self) -> int:
        return math.prod(self.shape)

    @overload
    def stride(self, dim: None = None) -> tuple[int, ...]: ...
    @overload
    def stride(self, dim: int) -> int: ...
    def stride(self, dim: int | None = None) -> int | tuple[int, ...]:
        """In elements."""
        return self._strides if dim is None else self._strides[dim]

    def __len__(self) -> int:
        if not self.ndim:
            raise TypeError("a 0-d tensor has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Tensor]:
        return (self.select(0, i) for i in range(len(self)))

    def __getitem__(self, key: Any) -> Tensor:
        return subscript(self, read_subscript(key, self.ndim))

    def __contains__(self, value: TensorLike) -> bool:
        return bool(self.eq(value).any())

    def requires_grad_(self, requires_grad: bool = True) -> Tensor:
        """Makes it a leaf, or makes it forget its history. No other thread may be using it."""
        _core.set_requires_grad(self, requires_grad)
        return self

    def backward(self, gradient: TensorLike | None = None) -> None:
        """Adds to the `grad` of each leaf that it comes of. One number needs no `gradient`."""
        _core.backward(self, *(() if gradient is None else (_ops.to(gradient, dtype=self.dtype),)))

    @property
    def grad(self) -> Tensor | None:
        """A leaf's gradient, once a backward pass has reached it."""
        return _core.grad(self)

    def zero_grad(self) -> None:
        _core.zero_grad(self)

    def _elements(self, shape: tuple[int, ...]) -> Any:
        if "float" in self.dtype:
            return memoryview(_core.to_bytes(self, "float64")).cast("d", shape).tolist()
        if self.dtype == "bool":
            return memoryview(_core.to_bytes(self, "bool")).cast("?", shape).tolist()
        return memoryview(_core.to_bytes(self, "int64")).cast("q", shape).tolist()

    def tolist(self) -> Any:
        """Nested lists of bools, ints or floats; for a 0-d tensor, just the one."""
        shape = self.shape
        return _nested_empty(shape) if 0 in shape else self._elements(shape)

    def item(self) -> Any:
        """The bool, int or float of a tensor of one element."""
        if math.prod(self.shape) != 1:
            raise ValueError(f"a tensor of shape {list(self.shape)} is not one number")
        return self._elements(())

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __index__(self) -> int:
        if self.shape or "int" not in self.dtype:
            raise TypeError("only a 0-d tensor of integers is an index")
        return int(self)

    def __repr__(self) -> str:
        return _core.preview(self).rstrip()

    def __format__(self, spec: str) -> str:
        return format(self.item(), spec) if spec else repr(self)

    def __dlpack_device__(self) -> tuple[int, int]:
        kind, _, number = self.device.partition(":")
        return DLPACK_DEVICES[kind], int(number or 0)

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Writable memory: the tensor's own, or a copy if it is shared, mapped or read-only."""
        if dl_device is not None and tuple(dl_device) != (DLPACK_DEVICES["cpu"], 0):
            raise BufferError("a tensor is exported only to the cpu")
        if stream not in (None, -1) and self.device == "cpu":
            raise BufferError("a tensor on the cpu has no stream")
        return _core.to_capsule(self, max_version is not None and max_version[0] >= 1, copy)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy

        if self.requires_grad:
            raise TypeError("NumPy would drop this tensor's gradient; give it .detach()")
        if self.dtype == "bfloat16":
            raise TypeError('NumPy has no bfloat16; convert with wick.to(t, dtype="float32")')
        array = numpy.from_dlpack(_Export(self, copy))
        if copy is False:
            return numpy.asarray(array, dtype, copy=False)
        if copy and not array.flags.writeable:  # as an older NumPy marks all that DLPack gives it
            return numpy.array(array, dtype)
        return numpy.asarray(array, dtype)

    @property
    def __array_priority__(self) -> float:
        """`array * tensor` is NumPy's to compute, unless the step must be recorded."""
        return math.inf if self.requires_grad or self._is_meta else -math.inf

    def __reduce__(self) -> tuple[Any, ...]:
        elements = _core.to_bytes(self, self.dtype)
        return _unpickled, (elements, self.dtype, self.shape, self.requires_grad)

    def numpy(self) -> Any:
        return self.__array__()

    def __array_function__(
        self, function: Callable[..., Any], _types: object, args: Any, options: dict[str, Any]
    ) -> Any:
        """Or numpy.std would call the method, whose arguments and defaults are PyTorch's."""
        implementation = getattr(function, "_implementation", function)
        return implementation(
            *_as_numpy(args), **{name: _as_numpy(x) for name, x in options.items()}
        )

    def __pos__(self) -> Tensor:
        return self

    __neg__ = _unary("neg")
    __abs__ = _unary("abs")
    __invert__ = _unary("bitwise_not")

    __add__ = _operator("add")
    __sub__ = _operator("sub")
    __mul__ = _operator("mul")
    __truediv__ = _operator("div")
    __floordiv__ = _operator("floor_divide")
    __mod__ = _operator("remainder")
    __pow__ = _operator("pow")
    __matmul__ = _operator("matmul")
    __and__ = _operator("bitwise_and")
    __or__ = _operator("bitwise_or")
    __xor__ = _operator("bitwise_xor")
    __lshift__ = _operator("bitwise_left_shift")
    __rshift__ = _operator("bitwise_right_shift")

    __radd__ = _operator("add", reflected=True)
    __rsub__ = _operator("sub", reflected=True)
    __rmul__ = _operator("mul", reflected=True)
    __rtruediv__ = _operator("div", reflected=True)
    __rfloordiv__ = _operator("floor_divide", reflected=True)
    __rmod__ = _operator("remainder", reflected=True)
    __rpow__ = _operator("pow", reflected=True)
    __rmatmul__ = _operator("matmul", reflected=True)
    __rand__ = _operator("bitwise_and", reflected=True)
    __ror__ = _operator("bitwise_or", reflected=True)
    __rxor__ = _operator("bitwise_xor", reflected=True)
    __rlshift__ = _operator("bitwise_left_shift", reflected=True)
    __rrshift__ = _operator("bitwise_right_shift", reflected=True)

    __lt__ = _operator("lt")
    __le__ = _operator("le")
    __gt__ = _operator("gt")
    __ge__ = _operator("ge")
    __eq__ = _operator("eq")  # type: ignore[assignment]
    __ne__ = _operator("ne")  # type: ignore[assignment]
    __hash__ = None  # type: ignore[assignment]


vars(_ops)["Tensor"] = Tensor  # for typing.get_type_hints
