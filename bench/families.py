"""The reducer families of one operand, and the losses: their cases and targets."""

import functools
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import torch
from torch.nn import functional

from bench import peers
from bench.cases import SQUARE, Case, Peer
from bench.targets import Target
from bench.timing import Timing

DIMS = (("all", None), ("first", 0), ("last", -1))
PROBABILITIES = replace(SQUARE, fill="probabilities")


def _norm(order: float) -> Peer:
    return functools.partial(torch.linalg.vector_norm, ord=order)


def _entropy(x: Any, dim: int | None) -> Any:
    """nansum drops the NaN of 0 ln 0, which lets PyTorch use its vectorised logarithm."""
    return -x.log().mul_(x).nansum(dim)


ONE_PASS: dict[str, Peer] = {
    "abs_sum": _norm(1),
    "abs_max": lambda x, dim: x.abs().amax(dim),
    "abs_min": lambda x, dim: x.abs().amin(dim),
    "abs_mean": lambda x, dim: x.abs().mean(dim),
    "norm1": _norm(1),
    "norm2": _norm(2),
    "norm_max": lambda x, dim: x.abs().amax(dim),
    "squared_norm": lambda x, dim: _norm(2)(x, dim=dim).square(),
    "any_inf": lambda x, dim: x.isinf().any(dim),
    "any_nan": lambda x, dim: x.isnan().any(dim),
    "count_zero": lambda x, dim: (x == 0).count_nonzero(dim),
    "nanmean": torch.nanmean,
    "aminmax": torch.aminmax,
    "var_mean": torch.var_mean,
    "std_mean": torch.std_mean,
}
ENTROPIES: dict[str, Peer] = {
    "entropy": _entropy,
    "shannon_entropy": lambda x, dim: _entropy(x, dim) / math.log(2),
    "log_entropy": lambda x, dim: _entropy(x, dim).log(),
}


def _count_above(x: Any, _condition: str, dim: int | None) -> Any:
    return (x > 1).count_nonzero(dim)


def _jax_entropy(op: str, dim: int | None) -> peers.Calls:
    def entropy(x: Any) -> Any:
        jnp = peers.jax().numpy
        nats = -jnp.nansum(x * jnp.log(x), dim)
        return {"entropy": nats, "shannon_entropy": nats / math.log(2)}.get(op, jnp.log(nats))

    return {"JAX": peers.jitted(entropy, PROBABILITIES)}


def cases() -> Iterator[Case]:
    for label, dim in DIMS:
        for op, function in ONE_PASS.items():
            peer = functools.partial(function, dim=dim)
            yield Case("family", label, op, (SQUARE,), {"dim": dim}, peer, None)
        for op, function in ENTROPIES.items():
            peer = functools.partial(function, dim=dim)
            others = functools.partial(_jax_entropy, op, dim)
            yield Case("entropies", label, op, (PROBABILITIES,), {"dim": dim}, peer, None, others)
        options, peer = {"dim": dim, "value": 1}, functools.partial(_count_above, dim=dim)
        yield Case("family", label, "match_condition", (SQUARE, "gt"), options, peer, None)

    operands = PROBABILITIES, replace(PROBABILITIES, seed=1)
    for op in ("mse_loss", "l1_loss", "smooth_l1_loss", "huber_loss"):
        yield Case("family", "", op, operands, {}, getattr(functional, op), None)
    # These take a logarithm of each element, so memory is not what bounds them.
    for op in ("binary_cross_entropy", "binary_cross_entropy_with_logits", "kl_div"):
        peer = functools.partial(getattr(functional, op), reduction="sum")
        yield Case("loss", "", op, operands, {"reduction": "sum"}, peer, None)


def targets(timings: list[Timing]) -> Iterator[Target]:
    one_pass = {t.name: t.of_floor for t in timings if t.group == "family"}
    yield Target("one-pass reducer families, times the floor", one_pass, at_most=1.25)
    entropies = {t.name: t.over_fastest_peer for t in timings if t.group == "entropies"}
    yield Target("entropies, speed over the fastest peer", entropies, at_least=2)
