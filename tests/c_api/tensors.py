"""The package's tensors as wick_tensor pointers, and over NumPy's memory."""

import ctypes
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from c_api.abi import DTYPES, Deleter, Kind, Payload, Value, WrapOpts, checked, integers_value, lib
from wick import Tensor

_allocate = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object, ctypes.c_ssize_t)(
    ("PyType_GenericAlloc", ctypes.pythonapi)
)


def pointer(tensor: Tensor) -> ctypes.c_void_p:
    """The one field of python/extension/handle.c's object. It is good while the tensor lives."""
    assert isinstance(tensor, Tensor)
    return ctypes.c_void_p.from_address(id(tensor) + object.__basicsize__)


def take(handle: int | None) -> Tensor:
    """Takes over a reference, or raises the failure that made it null."""
    checked(handle)
    tensor: Tensor = _allocate(Tensor, 0)
    pointer(tensor).value = handle
    return tensor


def take_list(handle: int | None) -> tuple[Tensor, ...]:
    """The tensors of a wick_list, which it frees."""
    count = lib.wick_list_count(checked(handle))
    tensors = tuple(take(lib.wick_retain(lib.wick_list_get(handle, i))) for i in range(count))
    lib.wick_list_free(handle)
    return tensors


def tensors_value(tensors: Sequence[Tensor]) -> Value:
    handles = (ctypes.c_void_p * len(tensors))(*map(pointer, tensors))
    return Value(Kind.TENSORS, len(tensors), Payload(handles=handles))


def to_numpy(tensor: Tensor) -> NDArray[Any]:
    """A row-major copy, made by NumPy, with bfloat16 as float32. Unlike an export it runs no
    kernel, and leaves the tensor read-only, so that work on it can still be put off."""
    stored = np.dtype("uint16" if tensor.dtype == "bfloat16" else tensor.dtype)
    if 0 in tensor.shape:
        array = np.empty(tensor.shape, stored)
    else:
        strides = [stride * stored.itemsize for stride in tensor.stride()]
        last = sum((n - 1) * stride for n, stride in zip(tensor.shape, strides, strict=True))
        memory = (ctypes.c_char * (last + stored.itemsize)).from_address(tensor.data_ptr())
        array = np.ndarray(tensor.shape, stored, memoryview(memory), strides=strides).copy()
    if tensor.dtype != "bfloat16":
        return array
    bits = array.astype(np.uint32)
    bits <<= 16
    return bits.view(np.float32)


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
    return take(handle)
