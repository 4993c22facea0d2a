"""What is timed, and the fastest plain way to ask PyTorch and NumPy for the same results."""

import functools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from bench import peers
from bench.arrays import Array

Peer = Callable[..., Any]

N = 4096
SQUARE = Array((N, N))
INPUTS = {
    "square": SQUARE,
    "cached": Array((512, 512)),
    "tall": Array((4_000_000, 3)),
    "transposed": replace(SQUARE, order=(1, 0)),
    "uint8": replace(SQUARE, dtype="uint8"),
    "bfloat16": replace(SQUARE, dtype="bfloat16"),
    "float64": replace(SQUARE, dtype="float64"),
    "mapped": replace(SQUARE, mapped=True),
}


@dataclass(frozen=True)
class Case:
    """Each contender gets `args`, with its own kind of tensor for each Array."""

    group: str  # a key of INPUTS, or the name of a family
    label: str
    op: str
    args: tuple[Any, ...]
    options: dict[str, Any]
    torch: Peer
    numpy: Peer | None
    others: Callable[[], peers.Calls] = dict

    @property
    def name(self) -> str:
        return f"{self.group} {self.op} {self.label}".strip()


def _with_index(find: Peer) -> Peer:
    def values_and_indices(x: Any, axis: int) -> Any:
        indices = np.expand_dims(find(x, axis), axis)
        return np.take_along_axis(x, indices, axis).squeeze(axis), indices.squeeze(axis)

    return values_and_indices


def _numpy_extreme(value: Peer, place: Peer) -> Peer:
    return lambda x, axis: value(x) if axis is None else _with_index(place)(x, axis)


def _numpy_median(x: Any, axis: int | None) -> Any:
    middle = ((x.size if axis is None else x.shape[axis]) - 1) // 2
    if axis is None:
        return np.partition(x, middle, axis=None)[middle]
    return _with_index(lambda x, axis: np.argpartition(x, middle, axis).take(middle, axis))(x, axis)


def _numpy_logsumexp(x: Any, axis: int | None) -> Any:
    x = x.astype(np.result_type(x, np.float32), copy=False)
    peak = x.max(axis, keepdims=True)
    shifted = x - peak
    return np.log(np.exp(shifted, out=shifted).sum(axis)) + peak.squeeze(axis)


def _numpy_float(function: Peer, **options: Any) -> Peer:
    """float32 for uint8 too, which is faster than NumPy's default."""
    return lambda x, axis: function(x, axis, np.result_type(x, np.float32), **options)


def _numpy_norm(x: Any, axis: int | None) -> Any:
    return np.linalg.norm(x.astype(np.result_type(x, np.float32), copy=False), axis=axis)


def _torch_plain(function: Peer) -> Peer:
    return lambda x, dim: function(x) if dim is None else function(x, dim=dim)


def _torch_float(function: Peer) -> Peer:
    return lambda x, dim: function(x if x.is_floating_point() else x.float(), dim=dim)


def _torch_flat(function: Peer) -> Peer:
    return lambda x, dim: function(x.flatten(), dim=0) if dim is None else function(x, dim=dim)


# PyTorch's and NumPy's, each a function of the input and a dim or None.
REDUCTIONS: dict[str, tuple[Peer, Peer]] = {
    "sum": (_torch_plain(torch.sum), np.sum),
    "prod": (_torch_plain(torch.prod), np.prod),
    "nansum": (_torch_plain(torch.nansum), np.nansum),
    "mean": (_torch_float(torch.mean), _numpy_float(np.mean)),
    "amax": (_torch_plain(torch.amax), np.amax),
    "amin": (_torch_plain(torch.amin), np.amin),
    "all": (_torch_plain(torch.all), np.all),
    "any": (_torch_plain(torch.any), np.any),
    "logsumexp": (_torch_flat(torch.logsumexp), _numpy_logsumexp),
    "count_nonzero": (_torch_plain(torch.count_nonzero), np.count_nonzero),
    "max": (_torch_plain(torch.max), _numpy_extreme(np.max, np.argmax)),
    "min": (_torch_plain(torch.min), _numpy_extreme(np.min, np.argmin)),
    "median": (_torch_plain(torch.median), _numpy_median),
    "argmax": (_torch_plain(torch.argmax), np.argmax),
    "argmin": (_torch_plain(torch.argmin), np.argmin),
    "std": (_torch_float(torch.std), _numpy_float(np.std, ddof=1)),
    "var": (_torch_float(torch.var), _numpy_float(np.var, ddof=1)),
    "norm": (_torch_float(torch.linalg.vector_norm), _numpy_norm),
    "cumsum": (_torch_flat(torch.cumsum), np.cumsum),
    "cumprod": (_torch_flat(torch.cumprod), np.cumprod),
    "diff": (_torch_plain(torch.diff), lambda x, axis: np.diff(x, axis=axis)),
}
ONE_PASS = set(REDUCTIONS) - {"logsumexp", "median", "cumsum", "cumprod", "diff"}

FILLS = {"prod": "near one", "cumprod": "near one", "any": "zeros"}


def _reduction(group: str, op: str, label: str, dim: int | None) -> Case:
    x = replace(INPUTS[group], fill=FILLS.get(op, "random"))
    if op == "diff" and dim is None:  # it has no form for all dims: take them as one
        x, dim = replace(x, shape=(math.prod(x.shape),), order=()), 0
    in_torch, in_numpy = REDUCTIONS[op]
    numpy = None if x.dtype == "bfloat16" else functools.partial(in_numpy, axis=dim)
    in_torch = functools.partial(in_torch, dim=dim)
    others = functools.partial(peers.of_reduction, op, x, dim)
    return Case(group, label, op, (x,), {"dim": dim}, in_torch, numpy, others)


def _numpy_scatter(x: Any, index: Any, source: Any, axis: int) -> Any:
    result = x.copy()
    np.put_along_axis(result, index, source, axis)
    return result


def _along(label: str, dim: int) -> Iterator[Case]:
    """The shape ops that copy along a dim."""
    x, half = SQUARE, Array((N // 2, N))
    halves = [half, replace(half, seed=1)]
    lines = Array((N,), "int64", "shuffled last")
    places = Array((N, N), "int64", f"shuffled {label}")
    counts = Array((half.shape[dim],), "int64", "counts")
    twice = [2, 1] if dim == 0 else [1, 2]
    # Along the last dim these pick single elements, not rows.
    picking = "copy" if dim == 0 else "shuffle"

    def with_dim(group: str, op: str, args: tuple[Any, ...], peer: Peer, numpy: Peer) -> Case:
        in_numpy = functools.partial(numpy, axis=dim)
        return Case(group, label, op, args, {"dim": dim}, peer, in_numpy)

    def at_dim(function: Peer) -> Peer:
        return functools.partial(function, dim=dim)

    def dim_second(function: Peer) -> Peer:
        return lambda x, *rest: function(x, dim, *rest)

    repeat, along = at_dim(torch.repeat_interleave), np.take_along_axis
    yield with_dim("copy", "cat", (halves,), at_dim(torch.cat), np.concatenate)
    yield with_dim("copy", "stack", (halves,), at_dim(torch.stack), np.stack)
    yield with_dim("copy", "repeat_interleave", (half, 2), repeat, np.repeat)
    by_counts = with_dim(picking, "repeat_interleave", (half, counts), repeat, np.repeat)
    yield replace(by_counts, label=f"{label} counts")
    yield with_dim(picking, "index_select", (x, lines), dim_second(torch.index_select), np.take)
    yield with_dim("shuffle", "gather", (x, places), dim_second(torch.gather), along)
    yield with_dim("shuffle", "take_along_dim", (x, places), at_dim(torch.take_along_dim), along)
    scattered = (x, places, replace(x, seed=1))
    yield with_dim("shuffle", "scatter", scattered, dim_second(torch.scatter), _numpy_scatter)
    yield Case("copy", label, "flip", (x, [dim]), {}, torch.flip, lambda x, d: np.flip(x, d).copy())
    yield Case("copy", label, "repeat", (half, twice), {}, torch.Tensor.repeat, np.tile)
    rolls = functools.partial(torch.roll, dims=dim), functools.partial(np.roll, axis=dim)
    yield Case("copy", label, "roll", (x, 1001), {"dims": dim}, *rolls)


def _other_copies() -> Iterator[Case]:
    mask, transposed = replace(SQUARE, dtype="bool"), INPUTS["transposed"]
    yield Case(
        "copy", "", "where", (mask, SQUARE, Array((N, N), seed=1)), {}, torch.where, np.where
    )
    selections = torch.masked_select, lambda x, mask: x[mask]
    yield Case("shuffle", "", "masked_select", (SQUARE, mask), {}, *selections)
    yield Case(
        "shuffle", "transposed", "reshape", (transposed, [-1]), {}, torch.reshape, np.reshape
    )
    views = {
        "transposed": transposed,
        "transposed uint8": replace(transposed, dtype="uint8"),
        "transposed bfloat16": replace(transposed, dtype="bfloat16"),
        "transposed float64": replace(transposed, dtype="float64"),
        "channels first": Array((100, 224, 224, 3), order=(0, 3, 1, 2)),
    }
    for label, view in views.items():
        copies = torch.Tensor.contiguous, np.ascontiguousarray
        yield Case("transpose", label, "contiguous", (view,), {}, *copies)


def all_cases() -> Iterator[Case]:
    for group in INPUTS:
        for op in REDUCTIONS:
            for label, dim in (("all", None), ("first", 0), ("last", -1)):
                yield _reduction(group, op, label, dim)
    yield from _along("first", 0)
    yield from _along("last", -1)
    yield from _other_copies()
