"""Quantiles, modes, running extremes and histograms."""

import functools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from bench.arrays import Array
from bench.cases import Case, Peer

GROUP = "statistics"

# Small enough for PyTorch's quantile, which has a limit.
SQUARE = Array((2048, 2048))
FORMS: dict[str, tuple[Array, int]] = {
    "long": (Array((2048 * 2048,)), 0),
    "first": (SQUARE, 0),
    "last": (SQUARE, 1),
    "short": (Array((500_000, 8)), 1),
}


def _lowest_index(function: Peer) -> Peer:
    """PyTorch may point at any of equal values, so results are checked against the lowest."""

    def peer(x: torch.Tensor, dim: int) -> Any:
        values, indices = function(x, dim)
        if x.dtype == torch.float64:  # the run that checks, not the one that is timed
            indices = (x == values.unsqueeze(dim)).byte().argmax(dim)
        return values, indices

    return peer


def _along(label: str, x: Array, dim: int) -> Iterator[Case]:
    def case(op: str, args: tuple[Any, ...], peer: Peer, numpy: Peer | None) -> Case:
        in_numpy = functools.partial(numpy, axis=dim) if numpy else None
        return Case(
            GROUP, label, op, args, {"dim": dim}, functools.partial(peer, dim=dim), in_numpy
        )

    yield case("quantile", (x, 0.9), torch.quantile, np.quantile)
    yield case("nanmedian", (x,), _lowest_index(torch.nanmedian), np.nanmedian)
    yield case("mode", (x,), _lowest_index(torch.mode), None)
    yield case("cummax", (x,), torch.cummax, None)  # NumPy's has no indices
    yield case("cummin", (x,), torch.cummin, None)
    yield case("logcumsumexp", (x,), torch.logcumsumexp, np.logaddexp.accumulate)


def _histogram(label: str, limits: tuple[int, int] | None) -> Case:
    low, high = limits or (0, 0)
    options = {"min": low, "max": high}
    numpy = functools.partial(np.histogram, bins=100, range=limits)
    in_torch = functools.partial(torch.histc, min=low, max=high)
    return Case(GROUP, label, "histc", (SQUARE,), options, in_torch, numpy)


def _torch_bincount(x: torch.Tensor) -> torch.Tensor:
    return torch.bincount(x.long() if x.is_floating_point() else x)


def statistics_cases() -> Iterator[Case]:
    for label, (x, dim) in FORMS.items():
        yield from _along(label, x, dim)
    yield _histogram("own range", None)
    yield _histogram("given range", (-2, 2))
    for dtype, fill in (("uint8", "random"), ("int64", "counts")):
        x = replace(FORMS["long"][0], dtype=dtype, fill=fill)
        yield Case(GROUP, dtype, "bincount", (x,), {}, _torch_bincount, np.bincount)
