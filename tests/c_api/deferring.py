"""Deferred work: wick/fusion.h."""

import contextlib
import ctypes
from collections.abc import Iterator

from c_api.abi import (
    Kind,
    Payload,
    Value,
    Writer,
    checked,
    lib,
    succeed,
)
from c_api.tensors import pointer
from wick import Tensor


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
    succeed(lib.wick_set_fusion(value))


def compute(tensor: Tensor) -> Tensor:
    """Gives a pending tensor its memory, and returns it."""
    succeed(lib.wick_compute(pointer(tensor)))
    return tensor


def residence(tensor: Tensor) -> str:
    """One of pending, resident, mapped, moved_out and meta."""
    return str(lib.wick_residence_name(lib.wick_residence_of(pointer(tensor))).decode())


def explain(tensor: Tensor) -> str:
    """The pending steps, and the passes that reading them takes."""
    text = bytearray()

    def write(_context: int, piece: int, count: int) -> bool:
        text.extend(ctypes.string_at(piece, count))
        return True

    succeed(lib.wick_explain(pointer(tensor), Writer(write), None))
    return text.decode()
