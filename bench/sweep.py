"""Looks for cliffs: shapes that take much longer than others of the same size.

Each series is named as in "sweep rows float32 sum". A time is held against the floor's for the
bytes that the case reads and writes. Sizes, which span the caches, are held against their
neighbours.
"""

import functools
import itertools
import math
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch

import c_api
import wick
from bench import THREADS, arrays
from bench.arrays import Array
from bench.targets import Target
from bench.timing import PAUSE, floor_turn
from c_api import from_numpy, to_numpy

Form = tuple[tuple[int, ...], int]  # a shape, and the dim to reduce

BYTES = 64 << 20
DTYPES = ("float32", "float64", "bfloat16", "float16", "uint8", "int32", "int64")
OPS = ("sum", "amax", "std", "argmax")
# The code's thresholds are powers of two.
EDGES = [(1 << power) + side for power in range(9, 19) for side in (-1, 0, 1)]
INNER = (2, 3, 5, 8, 16, 31, 64, 100, 1000)


def _rows(count: int) -> Iterator[Form]:
    return (((count // n, n), 1) for n in (*range(2, 301), *EDGES))


def _columns(count: int) -> Iterator[Form]:
    return (((count // n, n), 0) for n in (*range(2, 20), *range(20, 301, 7), *EDGES))


def _middles(count: int) -> Iterator[Form]:
    for n, inner in itertools.product((2, 3, 10, 32, 100, 1000), INNER):
        yield (count // n // inner, n, inner), 1
    for channels, side in (3, 224), (64, 56), (512, 7):
        images = count // channels // side**2
        for dim in 1, 2:
            yield (images, channels, side, side), dim
            yield (images, side, side, channels), dim


SERIES = {"rows": _rows, "columns": _columns, "middles": _middles}


def _seconds(op: str, data: Array, form: Form, rounds: int) -> tuple[float, int]:
    """Also gives the result's bytes. Its first and last elements are checked."""
    shape, dim = form
    count = math.prod(shape)
    stored = arrays.as_numpy(data)[:count].reshape(shape)
    call = functools.partial(
        getattr(wick, op), from_numpy(stored, bfloat16=data.dtype == "bfloat16"), dim=dim
    )
    result = call()
    lines = arrays.as_torch(data)[:count].view(shape).movedim(dim, -1)
    for end in 0, -1:
        at = (end,) * (len(shape) - 1)
        found: Any = result
        for _ in at:
            found = wick.select(found, 0, end)
        answer = getattr(torch, op)(lines[at].double()).to(getattr(torch, result.dtype))
        if not np.allclose(to_numpy(found), answer.double(), 1e-2 if "16" in data.dtype else 1e-6):
            raise SystemExit(f"sweep: {op} of {data.dtype} {shape} over dim {dim} is wrong")
    written = count // shape[dim] * getattr(torch, result.dtype).itemsize
    del result, found
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times), written


def _slowest(ratios: dict[Form, float]) -> list[Form]:
    return sorted(ratios, key=ratios.__getitem__, reverse=True)[:4]


def _over_floor(op: str, data: Array, forms: Iterator[Form], rounds: int) -> dict[Form, float]:
    """Of hundreds of shapes some are unlucky, so the slowest are timed again, each beside a fresh
    floor, until those that lead have been."""
    read = floor_turn(BYTES, 0, THREADS)
    write = floor_turn(BYTES, BYTES, THREADS) - read

    def again(form: Form) -> float:
        seconds, written = _seconds(op, data, form, rounds)
        time.sleep(PAUSE)
        return seconds / floor_turn(BYTES, written, THREADS)

    ratios = {}
    for form in forms:
        seconds, written = _seconds(op, data, form, rounds)
        ratios[form] = seconds / (read + write * written / BYTES)
    confirmed: set[Form] = set()
    while doubtful := set(_slowest(ratios)) - confirmed:
        ratios |= {form: statistics.median(again(form) for _ in range(3)) for form in doubtful}
        confirmed |= doubtful
    return ratios


def _steps(op: str, data: Array, rounds: int) -> dict[Form, float]:
    """The time for a few more elements than a power of two, over that for a few fewer."""
    ratios: dict[Form, float] = {}
    for size in (1 << power for power in range(8, 23)):
        below, above = (_seconds(op, data, ((size + n,), 0), 9 * rounds)[0] for n in (-1, 1))
        ratios[(size,), 0] = max(above / below, below / above)
    return ratios


def targets(wanted: Callable[[str], object], rounds: int) -> Iterator[Target]:
    worst: dict[str, float] = {}
    steps: dict[str, float] = {}
    torch.set_num_threads(1)  # or its threads would spin after each check, while Wick is timed
    with c_api.using(threads=THREADS):
        for dtype, series, op in itertools.product(DTYPES, (*SERIES, "sizes"), OPS):
            name = f"sweep {series} {dtype} {op}"
            if not wanted(name):
                continue
            data = Array((BYTES // getattr(torch, dtype).itemsize,), dtype)
            if series == "sizes":
                ratios = _steps(op, data, rounds)
            else:
                ratios = _over_floor(op, data, SERIES[series](data.shape[0]), rounds)
            middle = statistics.median(ratios.values())
            slowest = _slowest(ratios)
            places = "; ".join(f"{list(s)} dim {d} {ratios[s, d]:.2f}" for s, d in slowest)
            print(f"{name}: median {middle:.2f}; {places}", flush=True)
            (steps if series == "sizes" else worst)[name] = ratios[slowest[0]]
    torch.set_num_threads(THREADS)
    yield Target("the slowest shape of each sweep, times the floor", worst, at_most=2)
    yield Target("the largest step in time across a power of two", steps, at_most=1.5)
