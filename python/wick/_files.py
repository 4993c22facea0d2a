"""Tensors in files."""

import os
import warnings
from collections.abc import Iterator, Mapping
from typing import Literal, final

from wick import _core
from wick._operands import required
from wick._tensor import Tensor
from wick._types import DType, TensorLike


def _warn(lines: str) -> None:
    for line in lines.splitlines():
        warnings.warn(line, stacklevel=3)


def load(
    path: str | os.PathLike[str],
    *,
    name: str | None = None,
    dtype: DType | None = None,
    copy: bool = False,
    dates: Literal["dmy", "mdy"] | None = None,
    cat: int | None = None,
    **table: str | int | None,
) -> Tensor:
    """Reads a tensor from a file of any format that Wick knows, gzipped or not.

    Args:
        name: the tensor or column to take, where the file has several
        dtype: what to convert it to
        copy: take a snapshot. Otherwise a big file is mapped, and ops fail once it has changed
        dates: the order of a table's dates such as 3/4/2024
        cat: the path is a pattern, whose files are joined along this dim and read only as needed
        table: columns, separator, decimal, comment, quote, encoding, header, skip_rows and na
    """
    loaded, lines = _core.load(
        os.fsencode(path), name=name, dtype=dtype, copy=copy, dates=dates, cat=cat, **table
    )
    _warn(lines)
    return loaded


@final
class Archive(Mapping[str, Tensor]):
    """The tensors of a file by their names. Each is loaded when it is looked up."""

    __module__ = "wick"

    def __init__(self, archive: object, names: list[bytes]) -> None:
        self._archive = archive
        self._places = {os.fsdecode(name): place for place, name in enumerate(names)}

    def __getitem__(self, name: str) -> Tensor:
        return _core.load_entry(self._archive, self._places[name])

    def __contains__(self, name: object) -> bool:
        return name in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def __repr__(self) -> str:
        return f"<wick.Archive of {list(self)}>"


def load_all(
    path: str | os.PathLike[str],
    *,
    match: str | None = None,
    copy: bool = False,
    dates: Literal["dmy", "mdy"] | None = None,
    **table: str | int | None,
) -> Archive:
    """Opens a checkpoint, a data set or a table. Options are as for `load`.

    Args:
        match: a glob that chooses the names
    """
    opened, lines = _core.open(os.fsencode(path), match=match, copy=copy, dates=dates, **table)
    _warn(lines)
    return Archive(*opened)


def load_keys(
    path: str | os.PathLike[str],
    *,
    name: str | None = None,
    dates: Literal["dmy", "mdy"] | None = None,
) -> tuple[Tensor, list[str]]:
    """Reads a column of text, times or numbers to group by.

    Gives a tensor for a reducer's `by`, and the key of each group, in order and as it is written.

    Args:
        name: the column or tensor, or the part of a time, such as "date.year"
        dates: the order of a table's dates such as 3/4/2024
    """
    keys, texts, lines = _core.load_keys(os.fsencode(path), name, dates)
    _warn(lines)
    return keys, texts


def save(tensor: TensorLike | Mapping[str, TensorLike], path: str | os.PathLike[str]) -> None:
    """Writes a tensor, or several by their names, in the format that the path ends in.

    A file is replaced whole or not at all.
    """
    if isinstance(tensor, Mapping):
        entries = tuple((os.fsencode(name), required(x)) for name, x in tensor.items())
        _core.save_all(entries, os.fsencode(path))
    else:
        _core.save(required(tensor), os.fsencode(path))
