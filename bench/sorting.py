"""Sorting with indices, beside the peers' stable sorts, and values alone, beside np.sort."""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch

from bench.arrays import Array
from bench.cases import SQUARE, Case, N
from bench.targets import Target
from bench.timing import Timing

GROUP = "order"
FORMS = {
    "long": (Array((N * N,)), 0),
    "first": (SQUARE, 0),
    "last": (SQUARE, 1),
    "short": (Array((N * N // 32, 32)), 1),
    "int64": (Array((N * N // 4,), "int64", "wide"), 0),
}


def _numpy_sort(x: Any, axis: int) -> Any:
    indices = np.argsort(x, axis, kind="stable")
    return np.take_along_axis(x, indices, axis), indices


def cases() -> Iterator[Case]:
    for label, (x, dim) in FORMS.items():
        torch_sort = functools.partial(torch.sort, dim=dim, stable=True)
        numpy_sort = functools.partial(_numpy_sort, axis=dim)
        yield Case(GROUP, label, "sort", (x,), {"dim": dim}, torch_sort, numpy_sort)
        if dim == 0:
            yield Case(
                GROUP, label, "msort", (x,), {}, torch.msort, functools.partial(np.sort, axis=0)
            )


def targets(timings: list[Timing]) -> Iterator[Target]:
    ours = [t for t in timings if t.group == GROUP]
    yield Target("sorting, speed over PyTorch", {t.name: t.over_torch for t in ours}, at_least=2)
    figures = {t.name: t.over_fastest_peer for t in ours}
    yield Target("sorting, speed over the fastest peer", figures, at_least=1)
