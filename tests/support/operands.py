"""Test inputs: any dtype, in any layout, for the library and for a reference alike."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import as_strided

import c_api
import wick
from c_api import from_numpy
from c_api.abi import DTYPES
from support.seeds import generator
from wick._table import ops

FLOATS = ("float16", "bfloat16", "float32", "float64")
INTEGERS = ("uint8", "int8", "int16", "int32", "int64")

# dense       row-major
# transposed  column-major
# permuted    dense, with the first dim fastest and the others in order
# sliced      rows with gaps between them, starting off a vector boundary
# stepped     every other element of every dim
# broadcast   stride 0 in the first dim
# smeared     stride 0 in the last dim
LAYOUTS = ("dense", "transposed", "permuted", "sliced", "stepped", "broadcast", "smeared")
WRITABLE_LAYOUTS = LAYOUTS[:5]

# normal    both signs, a few units wide
# positive  from 0.5 to 1.5 (integers 1 to 9): sums are well conditioned
# unit      near 1 or -1: long products stay in range
# ties      0, 1, 2 and 3
# sparse    zeros but for a few
# extreme   the whole range of an integer; a few NaN, infinities and -0.0 among floats
FILLS = ("normal", "positive", "unit", "ties", "sparse", "extreme")


def float_for(dtype):
    """Of the result, where an op makes floats."""
    return dtype if dtype in FLOATS else "float64" if dtype in ("int32", "int64") else "float32"


def rounded(values, dtype):
    """The nearest values of `dtype`. Those of bfloat16 come as float32."""
    with np.errstate(all="ignore"):
        if dtype != "bfloat16":
            return np.asarray(values).astype(dtype)
        values = np.asarray(values)
        singles = values.astype(np.float32)
        bits = singles.view(np.uint32).astype(np.uint64)
        # What looks like a tie in float32 may be none.
        beyond = np.abs(values.astype(np.float64)) - np.abs(singles)
        up = (beyond > 0) | (beyond == 0) & ((bits >> 16) & 1 == 1)
        bits = np.asarray((bits + 0x7FFF + up) & 0xFFFF0000, np.uint32)
        return np.where(np.isnan(singles), np.float32("nan"), bits.view(np.float32))


@dataclass(frozen=True, eq=False, repr=False)
class Operand:
    stored: np.ndarray  # bfloat16 as uint16
    dtype: str

    def __repr__(self):
        shown = f" {self.values.tolist()}" if 0 < self.stored.size <= 8 else ""
        return f"<{self.dtype} {list(self.shape)} strides {list(self.strides)}{shown}>"

    @property
    def shape(self):
        return self.stored.shape

    @property
    def ndim(self):
        return self.stored.ndim

    @property
    def strides(self):
        return tuple(stride // self.stored.itemsize for stride in self.stored.strides)

    @property
    def values(self):
        """As to_numpy gives them: in the same dtype, but bfloat16 as float32."""
        if self.dtype != "bfloat16":
            return self.stored
        return np.asarray(self.stored.astype(np.uint32) << 16).view(np.float32)

    @property
    def exact(self):
        """As float64 or int64."""
        return self.values.astype(np.float64 if self.dtype in FLOATS else np.int64)

    def tensor(self, writable=False):
        return from_numpy(self.stored, bfloat16=self.dtype == "bfloat16", writable=writable)


def _strides(shape, layout):
    order = list(range(len(shape)))[::-1]  # fastest first
    if layout == "transposed":
        order.reverse()
    elif layout == "permuted":
        order = order[-1:] + order[:-1]
    strides, step = [0] * len(shape), 2 if layout == "stepped" else 1
    for dim in order:
        if (layout, dim) not in (("broadcast", 0), ("smeared", len(shape) - 1)):
            strides[dim] = step
            step *= max(shape[dim], 1)
            step += {"sliced": 3, "stepped": 1}.get(layout, 0)
    return strides


def operand(values, dtype="float32", layout="dense"):
    """Lays out `values`. Along a dim of stride 0, one of them stands for all."""
    assert dtype in DTYPES and layout in LAYOUTS
    values = rounded(values, dtype)
    if dtype == "bfloat16":
        values = np.asarray(values.view(np.uint32) >> 16, np.uint16)
    strides = _strides(values.shape, layout)
    span = 1 + sum(max(n - 1, 0) * stride for n, stride in zip(values.shape, strides, strict=True))
    offset = 1 if layout == "sliced" else 0
    # The gaps hold a value that would show in a result. There is no slack after the last element.
    memory = np.full(offset + span, 0x42F6 if dtype == "bfloat16" else 123).astype(values.dtype)
    stored = as_strided(memory[offset:], values.shape, [s * values.itemsize for s in strides])
    stored[...] = values
    return Operand(stored, dtype)


def _filled(rng, count, dtype, fill):
    floating, signed = dtype in FLOATS, dtype not in ("bool", "uint8")
    if fill == "positive":
        return rng.uniform(0.5, 1.5, count) if floating else rng.integers(1, 10, count)
    if fill == "unit":
        signs = rng.choice([-1, 1] if signed else [1], count)
        return signs * np.exp(rng.normal(0, max(count, 1) ** -0.5, count)) if floating else signs
    if fill == "sparse":
        return rng.integers(1, 4, count) * (rng.random(count) * count < 2)
    if dtype == "bool":
        return rng.integers(0, 2, count)
    if fill == "ties":
        return rng.integers(0, 4, count)
    if not floating and fill == "normal":
        return rng.integers(-9 if signed else 0, 10, count)
    if floating:
        values, odd = rng.normal(0, 3, count), [np.nan, np.inf, -np.inf, -0.0]
    else:
        odd = [np.iinfo(dtype).min, np.iinfo(dtype).max]
        values = rng.integers(*odd, count, endpoint=True)
    if fill == "extreme" and count:
        values[rng.integers(0, count, 3)] = rng.choice(odd, 3)
    return values


def sample(shape, dtype="float32", layout="dense", fill="normal", seed=0):
    """Random values: the same ones for the same arguments."""
    assert fill in FILLS
    rng = generator(seed, *shape)
    return operand(_filled(rng, math.prod(shape), dtype, fill).reshape(shape), dtype, layout)


def assorted(dtypes=DTYPES, fill="normal"):
    """Small operands of each dtype: 0-d, empty, with dims of size 1, and in every layout."""
    for dtype in dtypes:
        for shape in ((), (0,), (1,), (7,), (2, 0, 3), (3, 1, 2), (4, 5)):
            yield sample(shape, dtype, fill=fill)
        for layout in LAYOUTS:
            yield sample((3, 4, 5), dtype, layout, fill)


def for_wick(arg):
    """An argument of an op, with each Operand in it as a Tensor."""
    if isinstance(arg, list | tuple):
        return [for_wick(item) for item in arg]
    if isinstance(arg, np.ndarray):  # read-only, so that work on it can be put off
        return from_numpy(arg)
    return arg.tensor() if isinstance(arg, Operand) else arg


def run(op, *args, **options):
    """Calls an op on Operands. Gives a tuple of Tensors, even of one."""
    args, options = for_wick(args), {name: for_wick(value) for name, value in options.items()}
    if "out" in options and ops()[op].gives_verdict:  # only C has that
        return c_api.Call(op, *args, **options).results()
    found = getattr(wick, op)(*args, **options)
    if isinstance(found, bool):
        return (wick.tensor(found),)
    return found if isinstance(found, tuple) else (found,)
