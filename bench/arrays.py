"""The benchmarks' inputs. Every contender reads the same memory, on huge pages
unless it is a file's."""

import functools
import math
import mmap
import os
import tempfile
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

import wick
from c_api import from_numpy

HUGE_PAGE = 2 << 20


def huge_bytes(count: int) -> NDArray[np.uint8]:
    """Memory whose pages are all present and distinct."""
    pages = mmap.mmap(-1, count + 2 * HUGE_PAGE, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
    pages.madvise(mmap.MADV_HUGEPAGE)
    memory = np.frombuffer(pages, np.uint8)
    memory = memory[-memory.ctypes.data % HUGE_PAGE :][:count]
    memory.fill(1)
    return memory


@dataclass(frozen=True)
class Array:
    """The recipe for an input."""

    shape: tuple[int, ...]
    dtype: str = "float32"
    fill: str = "random"
    order: tuple[int, ...] = ()  # a permutation to view it through
    seed: int = 0
    mapped: bool = False  # from a file in the page cache


def _values(array: Array) -> torch.Tensor:
    torch.manual_seed(array.seed)
    shape = array.shape
    match array.fill, array.dtype:
        case "near one", _:  # products that underflow would slow some contenders down
            return 1 + torch.randn(shape) * 1e-4
        case "probabilities", _:
            return torch.rand(shape)
        case "above one", _:
            return 1 + 9 * torch.rand(shape)
        case "zeros", _:  # `any` has to look at them all
            return torch.zeros(shape)
        case "shuffled first", _:
            return torch.rand(shape[::-1]).argsort().t()
        case "shuffled last", _:
            return torch.rand(shape).argsort()
        case "wide", _:  # as wide as float64 holds exactly
            return torch.randint(-(2**53), 2**53, shape)
        case "counts", _:
            return torch.randint(4, shape)
        case "random", "bool" | "uint8" | "int32" | "int64":
            return torch.randint(2 if array.dtype == "bool" else 256, shape)
    return torch.randn(shape, dtype=torch.float64 if array.dtype == "float64" else torch.float32)


def _mapped(tensor: torch.Tensor) -> torch.Tensor:
    with tempfile.TemporaryFile() as file:
        tensor.numpy().tofile(file)
        os.fsync(file.fileno())
        return torch.from_numpy(np.memmap(file, tensor.numpy().dtype, "c", shape=tensor.shape))


@functools.lru_cache(maxsize=6)
def as_torch(array: Array) -> torch.Tensor:
    dtype = getattr(torch, array.dtype)
    memory = torch.from_numpy(huge_bytes(math.prod(array.shape) * dtype.itemsize))
    tensor = memory.view(dtype).view(array.shape).copy_(_values(array))
    tensor = _mapped(tensor) if array.mapped else tensor
    return tensor.permute(array.order) if array.order else tensor


@functools.lru_cache(maxsize=2)
def as_float64(array: Array) -> torch.Tensor:
    """For checking results. Indices and masks stay as they are."""
    tensor = as_torch(array)
    return tensor if array.dtype in ("int64", "bool") else tensor.double()


def as_numpy(array: Array) -> NDArray[Any]:
    """bfloat16 as its bits."""
    tensor = as_torch(array)
    return (tensor.view(torch.uint16) if array.dtype == "bfloat16" else tensor).numpy()


def as_wick(array: Array) -> wick.Tensor:
    return from_numpy(as_numpy(array), bfloat16=array.dtype == "bfloat16")
