"""softmax and log_softmax: along and across a matrix, on short lines and on long ones."""

import functools
from collections.abc import Iterator

import scipy.special  # type: ignore[import-untyped]
import torch

from bench.arrays import Array
from bench.cases import SQUARE, Case
from bench.targets import Target
from bench.timing import Timing

GROUP = "lines"
FORMS = {
    "first": (SQUARE, 0),
    "last": (SQUARE, 1),
    "short": (Array((1_000_000, 10)), 1),
    "long": (Array((64, 50_000)), 1),
}


def cases() -> Iterator[Case]:
    for op in ("softmax", "log_softmax"):
        for label, (x, dim) in FORMS.items():
            torch_peer = functools.partial(getattr(torch, op), dim=dim)
            numpy_peer = functools.partial(getattr(scipy.special, op), axis=dim)
            yield Case(GROUP, label, op, (x,), {"dim": dim}, torch_peer, numpy_peer)


def targets(timings: list[Timing]) -> list[Target]:
    ours = [t for t in timings if t.group == GROUP]
    over_peers = {t.name: t.over_faster_peer for t in ours}
    over_torch = {t.name: t.over_torch for t in ours}
    return [
        Target("softmax, speed over the faster peer", over_peers, at_least=1),
        Target("softmax, mean speed over PyTorch", over_torch, at_least=2, on_average=True),
    ]
