"""Files: archives of named tensors, their readers, and the options of loading and saving."""

from __future__ import annotations

import ctypes
import dataclasses
import os
from collections.abc import Callable, Iterator, Mapping
from ctypes import POINTER, c_bool, c_char_p, c_int, c_int64, c_size_t, c_void_p
from typing import Any

from c_api.abi import (
    DTYPES,
    SIGNATURES,
    Kind,
    Payload,
    Value,
    checked,
    int64,
    integers_value,
    last_error,
    lib,
    succeed,
)
from c_api.tensors import pointer, take
from wick import Tensor

Path = str | os.PathLike[str]
Warn = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)


class LoadOpts(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("dtype", c_int),
        ("default_dtype", c_int),
        ("copy", c_bool),
        ("warn", Warn),
        ("context", c_void_p),
        ("meta", c_bool),
        ("open", c_void_p),
        ("name", c_char_p),
        ("match", c_char_p),
        ("raw", c_int),
        ("shape", Value),
        ("offset", Value),
        ("columns", c_char_p),
        ("separator", c_char_p),
        ("decimal", c_char_p),
        ("comment", c_char_p),
        ("quote", c_char_p),
        ("encoding", c_char_p),
        ("header", Value),
        ("skip_rows", Value),
        ("strict", c_bool),
        ("with_text", c_bool),
        ("cat", Value),
        ("more_paths", c_void_p),
        ("na", c_char_p),
        ("dates", c_char_p),
        ("keys", c_char_p),
        ("formula", c_char_p),
        ("only_gridded", c_bool),
    )


class SaveOpts(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("format", c_char_p),
        ("directory", Value),
        ("umask", Value),
        ("dtype", c_int),
        ("warn", Warn),
        ("context", c_void_p),
        ("replaces", c_void_p),
        ("rows", c_void_p),
        ("shard", c_char_p),
        ("stored_as", c_char_p),
    )


class RawEntry(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("label", c_char_p),
        ("stored_as", c_char_p),
        ("dtype", c_int),
        ("ndim", c_int),
        ("shape", POINTER(c_int64)),
        ("stored_bytes", c_int64),
        ("tied_to", c_int64),
    )


SIGNATURES.update(
    wick_archive_add=(c_int, c_void_p, c_char_p, c_void_p),
    wick_archive_count=(c_int64, c_void_p),
    wick_archive_entry=(POINTER(RawEntry), c_void_p, c_int64),
    wick_archive_find=(c_int64, c_void_p, c_char_p),
    wick_archive_free=(None, c_void_p),
    wick_archive_has_header=(c_bool, c_void_p),
    wick_archive_is_table=(c_bool, c_void_p),
    wick_archive_load=(c_void_p, c_void_p, c_int64),
    wick_archive_new=(c_void_p,),
    wick_archive_open=(c_void_p, c_char_p, c_void_p),
    wick_archive_save=(c_int, c_void_p, c_char_p, c_void_p),
    wick_archive_whole=(c_void_p, c_void_p),
    wick_load=(c_void_p, c_char_p, c_void_p),
    wick_reader_free=(None, c_void_p),
    wick_reader_new=(c_void_p, c_void_p, c_int64),
    wick_reader_next=(c_void_p, c_void_p, c_int64),
)


def _warner(warn: Callable[[str], object]) -> Any:
    return Warn(lambda _, line: warn(line.decode(errors="replace")))


def _field(name: str, value: Any) -> Any:
    if name in ("dtype", "default_dtype", "raw"):
        return DTYPES.index(value) + 1
    if name in ("offset", "skip_rows", "cat", "directory", "umask"):
        return Value(Kind.INT, 0, Payload(integer=int64(value)))
    if name == "header":
        return Value(Kind.BOOL, 0, Payload(integer=bool(value)))
    if name == "shape":
        return integers_value(list(value))
    if name == "warn":
        return _warner(value)
    return os.fsencode(value) if isinstance(value, str) else value


def options_of(kind: type[ctypes.Structure], given: Mapping[str, Any]) -> Any:
    """Options go by their names in wick/io.h; `warn` is a function of one line."""
    if unknown := given.keys() - {field[0] for field in kind._fields_}:
        raise TypeError(f"unknown options: {sorted(unknown)}")
    fields = {name: _field(name, value) for name, value in given.items() if value is not None}
    return ctypes.byref(kind(size=ctypes.sizeof(kind), **fields))


def load(path: Path, **options: Any) -> Tensor:
    return take(lib.wick_load(os.fsencode(path), options_of(LoadOpts, options)))


@dataclasses.dataclass(frozen=True)
class Entry:
    name: str
    label: str
    stored_as: str
    dtype: str
    shape: tuple[int, ...]
    stored_bytes: int


class Archive(Mapping[str, Tensor]):
    """Owns a wick_archive, and loads a tensor when it is looked up."""

    def __init__(self, handle: int) -> None:
        self.handle = handle
        self._free = lib.wick_archive_free

    def __del__(self) -> None:
        self._free(self.handle)

    @classmethod
    def open(cls, path: Path, **options: Any) -> Archive:
        return cls(checked(lib.wick_archive_open(os.fsencode(path), options_of(LoadOpts, options))))

    @classmethod
    def of(cls, tensors: Mapping[str, Tensor]) -> Archive:
        archive = cls(checked(lib.wick_archive_new()))
        for name, tensor in tensors.items():
            succeed(lib.wick_archive_add(archive.handle, os.fsencode(name), pointer(tensor)))
        return archive

    def _entry(self, index: int) -> Entry:
        raw = lib.wick_archive_entry(self.handle, index).contents
        texts = os.fsdecode(raw.name), raw.label.decode(), raw.stored_as.decode()
        return Entry(*texts, DTYPES[raw.dtype - 1], tuple(raw.shape[: raw.ndim]), raw.stored_bytes)

    def _index(self, name: str) -> int:
        index = int(lib.wick_archive_find(self.handle, os.fsencode(name)))
        if index < 0:
            raise KeyError(str(last_error()))
        return index

    @property
    def entries(self) -> list[Entry]:
        return [self._entry(index) for index in range(len(self))]

    @property
    def is_table(self) -> bool:
        return bool(lib.wick_archive_is_table(self.handle))

    def __len__(self) -> int:
        return int(lib.wick_archive_count(self.handle))

    def __iter__(self) -> Iterator[str]:
        return (entry.name for entry in self.entries)

    def __getitem__(self, name: str) -> Tensor:
        return take(lib.wick_archive_load(self.handle, self._index(name)))

    def whole(self) -> Tensor:
        return take(lib.wick_archive_whole(self.handle))

    def pieces(self, name: str, count: int) -> Iterator[Tensor]:
        """The entry's elements in row-major order, `count` at a time."""
        reader = checked(lib.wick_reader_new(self.handle, self._index(name)))
        try:
            while (piece := take(lib.wick_reader_next(reader, count))).shape != (0,):
                yield piece
        finally:
            lib.wick_reader_free(reader)

    def save(self, path: Path, **options: Any) -> None:
        succeed(
            lib.wick_archive_save(self.handle, os.fsencode(path), options_of(SaveOpts, options))
        )
