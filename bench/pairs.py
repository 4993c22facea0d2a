"""Pair reducers and distances: their cases and targets."""

import functools
from collections.abc import Iterator
from typing import Any

import torch
from torch.nn import functional

from bench import peers
from bench.arrays import Array
from bench.cases import SQUARE, Case, Peer
from bench.targets import Target
from bench.timing import Timing


def _cosine(x: Any, y: Any, dim: int | None) -> Any:
    if dim is None:
        x, y, dim = x.flatten(), y.flatten(), 0
    return functional.cosine_similarity(x, y, dim)


def _close(x: Any, y: Any, dim: int | None) -> Any:
    return torch.isclose(x, y, 1e-5, 1e-5).all(dim=dim)


PEERS: dict[str, Peer] = {
    "dot": lambda x, y, dim: (x * y).sum(dim) if dim is not None else x.flatten() @ y.flatten(),
    "cosine_similarity": _cosine,
    "euclidean_distance": lambda x, y, dim: torch.linalg.vector_norm(x - y, 2, dim),
    "manhattan_distance": lambda x, y, dim: torch.linalg.vector_norm(x - y, 1, dim),
    "hamming_distance": lambda x, y, dim: (x != y).mean(dim, dtype=x.dtype),
    "jaccard_distance": lambda x, y, dim: 1 - x.minimum(y).sum(dim) / x.maximum(y).sum(dim),
    "equals_with_eps": _close,
}


def cases() -> Iterator[Case]:
    operands = SQUARE, Array(SQUARE.shape, seed=1)
    for op, function in PEERS.items():
        for label, dim in (("all", None), ("first", 0), ("last", -1)):
            peer = functools.partial(function, dim=dim)
            others = functools.partial(peers.of_rows, op, *operands) if dim == -1 else dict
            yield Case("pair", label, op, operands, {"dim": dim}, peer, None, others)

    search = Array((1_000_000, 128)), Array((128,), seed=1)
    peer = functools.partial(_cosine, dim=-1)
    yield Case("query", "", "cosine_similarity", search, {"dim": -1}, peer, None)

    for n, m, depth in ((2000, 2000, 128), (2000, 10000, 784)):
        rows = Array((n, depth)), Array((m, depth), seed=1)
        label = f"{n}x{m}x{depth}"
        yield Case(
            "rows", label, "euclidean_distance", rows, {"all_pairs": True}, torch.cdist, None
        )
    rows = Array((1000, 128)), Array((1000, 128), seed=1)
    yield Case("rows", "p=1", "cdist", rows, {"p": 1}, functools.partial(torch.cdist, p=1), None)


def targets(timings: list[Timing]) -> Iterator[Target]:
    one_pass = {t.name: t.of_floor for t in timings if t.group == "pair"}
    yield Target("one-pass pair reducers, times the floor", one_pass, at_most=1.25)
    figures = {t.name: t.over_fastest_peer for t in timings if t.group == "pair"}
    yield Target("pair reducers, speed over the fastest peer", figures, at_least=0.95)
    for group, text, bound in (
        ("query", "cosine of one query", 5),
        ("rows", "all-pairs distances", 1),
    ):
        figures = {t.name: t.over_torch for t in timings if t.group == group}
        yield Target(f"{text}, speed over PyTorch", figures, at_least=bound)
