"""Tensors, to and from NumPy arrays."""

from __future__ import annotations

import ctypes
import itertools
from typing import TYPE_CHECKING, Any

from cwick.abi import DTYPES, Deleter, Error, WrapOpts, checked, integers_value, lib

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Tensor:
    """Owns one reference to a wick_tensor."""

    def __init__(self, handle: int) -> None:
        self.handle = handle
        self._release = lib.wick_release  # globals may be gone by the time that __del__ runs

    def __del__(self) -> None:
        self._release(self.handle)

    def __repr__(self) -> str:
        if self.is_meta:
            return f"Tensor({self.dtype}, meta)"
        return f"Tensor({self.dtype}, shape={self.shape}, strides={self.strides})"

    @property
    def is_meta(self) -> bool:
        return bool(lib.wick_is_meta(self.handle))

    def _numbers(self, items: Any) -> tuple[int, ...]:
        if not items:
            raise Error
        return tuple(items[: lib.wick_ndim(self.handle)])

    @property
    def dtype(self) -> str:
        return DTYPES[int(lib.wick_dtype_of(self.handle)) - 1]

    @property
    def device(self) -> str:
        return str(lib.wick_device(self.handle).decode())

    @property
    def shape(self) -> tuple[int, ...]:
        return self._numbers(lib.wick_shape(self.handle))

    @property
    def strides(self) -> tuple[int, ...]:
        """In elements."""
        return self._numbers(lib.wick_strides(self.handle))

    @property
    def storage_offset(self) -> int:
        return int(lib.wick_storage_offset(self.handle))

    @property
    def is_contiguous(self) -> bool:
        return bool(lib.wick_is_contiguous(self.handle))

    @property
    def address(self) -> int:
        """Of the first element."""
        return int(lib.wick_data(self.handle) or 0)

    def numpy(self) -> NDArray[Any]:
        """A row-major copy, made by NumPy. bfloat16 becomes float32."""
        import numpy as np

        stored = np.dtype("uint16" if self.dtype == "bfloat16" else self.dtype)
        if 0 in self.shape:
            array = np.empty(self.shape, stored)
        else:
            strides = [stride * stored.itemsize for stride in self.strides]
            last = sum((n - 1) * stride for n, stride in zip(self.shape, strides, strict=True))
            memory = (ctypes.c_char * (last + stored.itemsize)).from_address(checked(self.address))
            array = np.ndarray(self.shape, stored, memoryview(memory), strides=strides).copy()
        if self.dtype != "bfloat16":
            return array
        bits = array.astype(np.uint32)
        bits <<= 16
        return bits.view(np.float32)


def take_list(handle: int | None) -> tuple[Tensor, ...]:
    """The tensors of a wick_list, which it frees."""
    count = lib.wick_list_count(checked(handle))
    tensors = tuple(Tensor(lib.wick_retain(lib.wick_list_get(handle, i))) for i in range(count))
    lib.wick_list_free(handle)
    return tensors


# The arrays whose memory the library holds, by the context that it will give the deleter.
_lent: dict[int, object] = {}
_contexts = itertools.count(1)
_take_back = Deleter(_lent.pop)
# A tensor may be released while the interpreter is tearing this module down.
ctypes.pythonapi.Py_IncRef(ctypes.py_object(_take_back))


def from_numpy(array: NDArray[Any], *, bfloat16: bool = False, writable: bool = False) -> Tensor:
    """A tensor over the array's own memory, with its strides, none of which may be negative.

    With `bfloat16` the array holds bit patterns as uint16. Unless the tensor is `writable`, the
    array must not change while the tensor or a view of it lives.
    """
    if array.dtype.name not in (("uint16",) if bfloat16 else DTYPES) or not array.dtype.isnative:
        raise TypeError(f"cannot wrap an array of {array.dtype}")
    if not array.flags.aligned:
        raise ValueError("cannot wrap an unaligned array")
    dtype = DTYPES.index("bfloat16" if bfloat16 else array.dtype.name) + 1
    strides = integers_value([stride // array.itemsize for stride in array.strides])
    context = next(_contexts)
    opts = WrapOpts(ctypes.sizeof(WrapOpts), strides, _take_back, context, not writable)
    _lent[context] = array
    handle = lib.wick_wrap(array.ctypes.data, dtype, integers_value(list(array.shape)), opts)
    if not handle:
        del _lent[context]
        raise Error
    return Tensor(handle)
