"""The unary functions, on a float32 matrix in memory and on one in cache."""

import functools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch

from bench.cases import INPUTS, Case
from bench.targets import Target
from bench.timing import Timing

TRANSCENDENTAL, PLAIN = "elementary", "rounding"

# The group and the fill of the input, and the ops that take it.
OPS = {
    (TRANSCENDENTAL, "random"): "exp exp2 expm1 sin cos tan atan sinh cosh tanh asinh "
    "sigmoid silu gelu erf erfc sinc i0",
    (TRANSCENDENTAL, "probabilities"): "log log2 log10 log1p asin acos atanh logit",
    (TRANSCENDENTAL, "above one"): "acosh lgamma digamma",
    (PLAIN, "random"): "floor round frac sign relu deg2rad reciprocal",
    (PLAIN, "above one"): "rsqrt",
}


def cases() -> Iterator[Case]:
    for size in ("square", "cached"):
        for (group, fill), ops in OPS.items():
            x = replace(INPUTS[size], fill=fill)
            for op in ops.split():
                peer = getattr(torch, op, None) or getattr(torch.nn.functional, op)
                # NumPy's i0 and sinc are written in Python, and take seconds.
                numpy = getattr(np, op, None) if op not in ("i0", "sinc") else None
                yield Case(group, size, op, (x,), {}, peer, numpy)
        peer = functools.partial(torch.nn.functional.gelu, approximate="tanh")
        options = {"approximate": "tanh"}
        yield Case(TRANSCENDENTAL, f"tanh {size}", "gelu", (INPUTS[size],), options, peer, None)


def targets(timings: list[Timing]) -> Iterator[Target]:
    ours = [t for t in timings if t.group == TRANSCENDENTAL]
    over_torch = {t.name: t.over_torch for t in ours}
    over_peer = {t.name: t.over_fastest_peer for t in ours}
    of_floor = {t.name: t.of_floor for t in timings if t.group == PLAIN and "square" in t.name}
    yield Target("transcendentals, mean speed over PyTorch", over_torch, 2, on_average=True)
    yield Target("transcendentals, least speed over the fastest peer", over_peer, at_least=1)
    yield Target("rounding and signs, times the floor", of_floor, at_most=1.3)
