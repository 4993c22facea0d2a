"""Captured functions."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Sequence
from pathlib import Path

from cwick.abi import Error, Kind, Payload, Value, checked, lib
from cwick.tensors import Tensor, take_list


def _tensors(tensors: Sequence[Tensor]) -> Value:
    handles = (ctypes.c_void_p * len(tensors))(*(tensor.handle for tensor in tensors))
    return Value(Kind.TENSORS, len(tensors), Payload(handles=handles))


class Function:
    """Owns one reference to a wick_function."""

    def __init__(self, handle: int) -> None:
        self.handle = handle
        self._release = lib.wick_function_release

    def __del__(self) -> None:
        self._release(self.handle)

    @classmethod
    def capture(cls, outputs: Sequence[Tensor], inputs: Sequence[Tensor]) -> Function:
        return cls(checked(lib.wick_capture(_tensors(outputs), _tensors(inputs))))

    @classmethod
    def load(cls, path: Path) -> Function:
        return cls(checked(lib.wick_function_load(os.fsencode(path))))

    def save(self, path: Path) -> None:
        if lib.wick_function_save(self.handle, os.fsencode(path), None):
            raise Error

    def __call__(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return take_list(lib.wick_function_call(self.handle, _tensors(inputs)))
