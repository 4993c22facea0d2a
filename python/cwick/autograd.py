"""Gradients.

x = cwick.requiring_grad(cwick.from_numpy(numpy.ones(3)))
cwick.backward(cwick.call("sum", cwick.call("square", x)))
twos = cwick.grad(x)
"""

import contextlib
import ctypes
from collections.abc import Iterator
from ctypes import c_bool, c_int, c_size_t, c_void_p

from cwick.abi import SIGNATURES, Error, Kind, Payload, Value, checked, lib
from cwick.tensors import Tensor


class BackwardOpts(ctypes.Structure):
    _fields_ = (("size", c_size_t), ("gradient", Value))


SIGNATURES.update(
    wick_backward=(c_int, c_void_p, ctypes.POINTER(BackwardOpts)),
    wick_grad=(c_void_p, c_void_p),
    wick_requires_grad=(c_bool, c_void_p),
    wick_set_grad_enabled=(c_bool, c_bool),
    wick_set_requires_grad=(c_int, c_void_p, c_bool),
    wick_zero_grad=(c_int, c_void_p),
)


def requiring_grad(tensor: Tensor) -> Tensor:
    """Makes it a leaf, and returns it."""
    if lib.wick_set_requires_grad(tensor.handle, True):
        raise Error
    return tensor


def requires_grad(tensor: Tensor) -> bool:
    return bool(lib.wick_requires_grad(tensor.handle))


def backward(result: Tensor, gradient: Tensor | None = None) -> None:
    opts = BackwardOpts(ctypes.sizeof(BackwardOpts))
    if gradient is not None:
        opts.gradient = Value(Kind.TENSOR, 0, Payload(integer=gradient.handle))
    if lib.wick_backward(result.handle, opts):
        raise Error


def grad(leaf: Tensor) -> Tensor:
    return Tensor(checked(lib.wick_grad(leaf.handle)))


def zero_grad(leaf: Tensor) -> None:
    if lib.wick_zero_grad(leaf.handle):
        raise Error


@contextlib.contextmanager
def no_grad() -> Iterator[None]:
    """This thread records no steps for the length of a `with` block."""
    was_enabled = lib.wick_set_grad_enabled(False)
    try:
        yield
    finally:
        lib.wick_set_grad_enabled(was_enabled)
