"""Deferred work.

with cwick.fusing():
    squares = cwick.call("square", x)       # pending
total = cwick.call("sum", squares)          # one pass over x
"""

import contextlib
import ctypes
from collections.abc import Iterator

from cwick.abi import Error, Kind, Payload, Value, Writer, checked, lib
from cwick.tensors import Tensor


@contextlib.contextmanager
def fusing() -> Iterator[None]:
    """This thread defers what it can for the length of a `with` block."""
    scope = checked(lib.wick_scope_new_fusing())
    try:
        yield
    finally:
        lib.wick_scope_free(scope)


def set_fusion(enabled: bool | None) -> None:
    """Whether this thread defers at all. None restores the default."""
    value = Value() if enabled is None else Value(Kind.BOOL, 0, Payload(integer=enabled))
    if lib.wick_set_fusion(value):
        raise Error


def compute(tensor: Tensor) -> Tensor:
    """Gives a pending tensor its memory, and returns it."""
    if lib.wick_compute(tensor.handle):
        raise Error
    return tensor


def residence(tensor: Tensor) -> str:
    """One of pending, resident, mapped, moved_out and meta."""
    return str(lib.wick_residence_name(lib.wick_residence_of(tensor.handle)).decode())


def explain(tensor: Tensor) -> str:
    """The pending steps, and the passes that reading them takes."""
    text = bytearray()

    def write(_context: int, piece: int, count: int) -> bool:
        text.extend(ctypes.string_at(piece, count))
        return True

    if lib.wick_explain(tensor.handle, Writer(write), None):
        raise Error
    return text.decode()
