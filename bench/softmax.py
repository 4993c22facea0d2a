"""softmax and log_softmax: along and across a matrix, on short lines and on long ones."""

import functools
from collections.abc import Iterator

import scipy.special  # type: ignore[import-untyped]
import torch

from bench import peers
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


def _jax(op: str, x: Array, dim: int) -> peers.Calls:
    return {"JAX": peers.jitted(functools.partial(getattr(peers.jax().nn, op), axis=dim), x)}


def cases() -> Iterator[Case]:
    for op in ("softmax", "log_softmax"):
        for label, (x, dim) in FORMS.items():
            torch_peer = functools.partial(getattr(torch, op), dim=dim)
            numpy_peer = functools.partial(getattr(scipy.special, op), axis=dim)
            others = functools.partial(_jax, op, x, dim)
            yield Case(GROUP, label, op, (x,), {"dim": dim}, torch_peer, numpy_peer, others)


def targets(timings: list[Timing]) -> list[Target]:
    figures = {t.name: t.over_fastest_peer for t in timings if t.group == GROUP}
    return [Target("softmax, speed over the fastest peer", figures, at_least=2)]
