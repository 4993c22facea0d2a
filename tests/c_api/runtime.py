"""Threads, instruction set and memory."""

import contextlib
import ctypes
import functools
from collections.abc import Iterator

import wick
from c_api.abi import (
    SIGNATURES,
    lib,
    succeed,
)


@contextlib.contextmanager
def using(
    *, threads: int | None = None, isa: str | None = None, budget: int | None = None
) -> Iterator[None]:
    """Changes settings for the length of a `with` block."""
    before = lib.wick_threads(), lib.wick_isa(), lib.wick_memory_budget()
    try:
        if threads is not None:
            wick.set_threads(threads)  # or its calls would put its own count back
        if isa is not None:
            succeed(lib.wick_set_isa(isa.encode()))
        if budget is not None:
            lib.wick_set_memory_budget(budget)
        yield
    finally:
        wick.set_threads(before[0])
        lib.wick_set_isa(before[1])
        lib.wick_set_memory_budget(before[2])


@functools.cache
def available_isas() -> tuple[str, ...]:
    """The instruction sets that this machine runs, the best last."""
    with using():
        names = ("baseline", "avx2", "avx512")
        return tuple(name for name in names if not lib.wick_set_isa(name.encode()))


def memory_budget() -> int:
    return int(lib.wick_memory_budget())


def memory_used() -> int:
    return int(lib.wick_memory_used())


def trim_memory() -> None:
    lib.wick_memory_trim()


class DeviceInfo(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_size_t),
        *((name, ctypes.c_char_p) for name in ("name", "model")),
        ("has_float64", ctypes.c_bool),
        *((name, ctypes.c_size_t) for name in ("memory", "budget", "used", "cached")),
        *((n, ctypes.c_int64) for n in ("launches", "compilations", "uploaded", "downloaded")),
    )


SIGNATURES.update(wick_device_describe=(ctypes.c_int, ctypes.c_char_p, ctypes.POINTER(DeviceInfo)))


def describe_device(name: str) -> DeviceInfo:
    info = DeviceInfo(ctypes.sizeof(DeviceInfo))
    succeed(lib.wick_device_describe(name.encode(), info))
    return info
