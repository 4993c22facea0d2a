"""Tensors in files."""

import os
import warnings

from wick import _core
from wick._operands import required
from wick._tensor import Tensor
from wick._types import DType, TensorLike


def load(
    path: str | os.PathLike[str],
    *,
    name: str | None = None,
    dtype: DType | None = None,
    copy: bool = False,
) -> Tensor:
    """Reads a tensor from a file of any format that Wick knows, gzipped or not.

    Args:
        name: the tensor or column to take, where the file has several
        dtype: what to convert it to
        copy: take a snapshot. Otherwise a big file is mapped, and ops fail once it has changed
    """
    loaded, lines = _core.load(os.fsencode(path), name, dtype, copy)
    for line in lines.splitlines():
        warnings.warn(line, stacklevel=2)
    return loaded


def save(tensor: TensorLike, path: str | os.PathLike[str]) -> None:
    """Writes the format that the name ends in. A file is replaced whole or not at all."""
    _core.save(required(tensor), os.fsencode(path))
