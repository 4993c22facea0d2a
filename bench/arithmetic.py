"""Arithmetic on a matrix and another, a number or a row."""

import functools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from bench.arrays import Array
from bench.cases import SQUARE, Case, N
from bench.targets import Target
from bench.timing import Timing

GROUP = "arithmetic"
OTHER = replace(SQUARE, seed=1)
SECOND_OPERANDS = {"matrix": OTHER, "number": 0.75, "row": Array((N,), seed=2)}


def _torch_maximum(x: torch.Tensor, y: Any) -> torch.Tensor:
    return torch.maximum(x, y) if torch.is_tensor(y) else x.clamp(min=y)


PEERS: dict[str, tuple[Any, Any]] = {
    "add": (torch.add, np.add),
    "mul": (torch.mul, np.multiply),
    "div": (torch.div, np.divide),
    "maximum": (_torch_maximum, np.maximum),
    "lt": (torch.lt, np.less),
}


def cases() -> Iterator[Case]:
    for op, peers in PEERS.items():
        for label, other in SECOND_OPERANDS.items():
            yield Case(GROUP, label, op, (SQUARE, other), {}, *peers)
    bounds = {"min": -1.0, "max": 1.0}
    clamp = functools.partial(torch.clamp, min=-1.0, max=1.0)
    yield Case(GROUP, "numbers", "clamp", (SQUARE,), bounds, clamp, lambda x: x.clip(-1, 1))
    yield Case(GROUP, "number", "pow", (SQUARE, 2), {}, torch.pow, np.power)
    yield Case(GROUP, "number", "lerp", (SQUARE, OTHER, 0.25), {}, torch.lerp, None)
    for label, third in (("matrix", replace(SQUARE, seed=2)), ("row", SECOND_OPERANDS["row"])):
        yield Case(GROUP, label, "addcmul", (SQUARE, OTHER, third), {}, torch.addcmul, None)


def target(timings: list[Timing]) -> Target:
    figures = {t.name: t.of_floor for t in timings if t.group == GROUP}
    return Target("arithmetic, time over the floor", figures, at_most=1.3)
