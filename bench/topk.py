"""The k largest, along either dim of a matrix and of one long vector."""

import functools
from collections.abc import Iterator
from typing import Any

import torch

from bench.arrays import Array
from bench.cases import SQUARE, Case, N
from bench.targets import Target
from bench.timing import Timing

GROUP = "top"
FORMS = {"first": (SQUARE, 0), "last": (SQUARE, 1), "long": (Array((N * N,)), 0)}


def _torch_topk(x: torch.Tensor, k: int, dim: int) -> Any:
    if x.dtype != torch.float64:
        return torch.topk(x, k, dim)
    # The run that checks, not the one that is timed: ties go to the lowest index.
    values, indices = torch.topk(x, k + 8, dim)
    indices, by_index = indices.sort(dim)
    values, by_value = values.gather(dim, by_index).sort(dim=dim, descending=True, stable=True)
    return values.narrow(dim, 0, k), indices.gather(dim, by_value).narrow(dim, 0, k)


def cases() -> Iterator[Case]:
    for label, (x, dim) in FORMS.items():
        for k in (1, 10, 100):
            peer = functools.partial(_torch_topk, dim=dim)
            yield Case(GROUP, f"{label} k={k}", "topk", (x, k), {"dim": dim}, peer, None)


def target(timings: list[Timing]) -> Target:
    figures = {t.name: t.over_torch for t in timings if t.group == GROUP}
    return Target("topk, speed over PyTorch", figures, at_least=2)
