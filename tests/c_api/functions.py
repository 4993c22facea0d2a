"""Captured functions."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from c_api.abi import (
    checked,
    lib,
    succeed,
)
from c_api.tensors import take_list, tensors_value
from wick import Tensor


class Function:
    """Owns one reference to a wick_function."""

    def __init__(self, handle: int) -> None:
        self.handle = handle
        self._release = lib.wick_function_release

    def __del__(self) -> None:
        self._release(self.handle)

    @classmethod
    def capture(cls, outputs: Sequence[Tensor], inputs: Sequence[Tensor]) -> Function:
        return cls(checked(lib.wick_capture(tensors_value(outputs), tensors_value(inputs))))

    @classmethod
    def load(cls, path: Path) -> Function:
        return cls(checked(lib.wick_function_load(os.fsencode(path))))

    def save(self, path: Path) -> None:
        succeed(lib.wick_function_save(self.handle, os.fsencode(path), None))

    def __call__(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return take_list(lib.wick_function_call(self.handle, tensors_value(inputs)))
