"""Work of several passes, written from basic ops, beside jitted JAX and torch.compile; and passes
over shards, beside a plain read of them."""

import functools
import json
import tempfile
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch

import c_api
import wick
from bench import THREADS, arrays, shards
from bench.cases import SQUARE
from bench.chains import JaxOps
from bench.peers import jitted
from bench.targets import Target
from bench.timing import floor_turn, median_times, show_times, turn
from c_api import to_numpy

ROWS = {"dim": -1, "keepdim": True}


def _four_results(t: Any, x: Any) -> list[Any]:
    return [t.mean(x), t.std(x), t.amin(x), t.amax(x)]


def _standardised(t: Any, x: Any) -> list[Any]:
    return [t.div(t.sub(x, t.mean(x, dim=0)), t.std(x, dim=0))]


def _rms_norm(t: Any, x: Any) -> list[Any]:
    return [t.div(x, t.sqrt(t.add(t.mean(t.square(x), **ROWS), 1e-5)))]


def _layer_norm(t: Any, x: Any) -> list[Any]:
    return _rms_norm(t, t.sub(x, t.mean(x, **ROWS)))


def _softmax(t: Any, x: Any) -> list[Any]:
    terms = t.exp(t.sub(x, t.amax(x, **ROWS)))
    return [t.div(terms, t.sum(terms, **ROWS))]


# The steps; and the plain reads and copies that they are held against, and by how much.
CASES = {
    "mean, std, min and max": (_four_results, 1, 0, 1.5),
    "standardising columns": (_standardised, 1, 1, 1.3),
    "layer norm": (_layer_norm, 0, 1, 1.5),
    "RMS norm": (_rms_norm, 0, 1, 1.5),
    "softmax": (_softmax, 0, 1, 1.5),
}


def _contenders(steps: Callable[..., Any], *, peers: bool) -> dict[str, Callable[[], Any]]:
    meta = c_api.meta(SQUARE.shape, SQUARE.dtype)
    function = c_api.Function.capture(steps(wick, meta), [meta])
    calls: dict[str, Callable[[], Any]] = {
        "wick": functools.partial(function, arrays.as_wick(SQUARE))
    }
    if peers:
        compiled = torch.compile(steps, fullgraph=True)
        calls["jax"] = jitted(functools.partial(steps, JaxOps()), SQUARE)
        calls["torch.compile"] = functools.partial(compiled, torch, arrays.as_torch(SQUARE))
    answers = steps(torch, arrays.as_float64(SQUARE))
    for name, call in calls.items():
        for found, answer in zip(call(), answers, strict=True):
            values = to_numpy(found) if name == "wick" else np.asarray(found)
            if not np.allclose(values, answer, 1e-5 if name == "wick" else 1e-3, 1e-6):
                raise SystemExit(f"passes: the result of {name} is wrong")
    return calls


def _in_memory(rounds: int, *, peers: bool) -> Iterator[Target]:
    size = arrays.as_torch(SQUARE).nbytes
    over_peer = {}
    for case, (steps, reads, copies, bound) in CASES.items():
        turns: dict[str, Callable[[], float]] = {
            name: functools.partial(turn, call)
            for name, call in _contenders(steps, peers=peers).items()
        }
        turns["read"] = functools.partial(floor_turn, size, 0, THREADS)
        turns["copy"] = functools.partial(floor_turn, size, size, THREADS)
        times = median_times(turns, rounds)
        show_times(f"passes {case}", times)
        floor = reads * times["read"] + copies * times["copy"]
        yield Target(f"{case}, times the floor", {case: times["wick"] / floor}, at_most=bound)
        if peers and not reads:
            over_peer[case] = min(times["jax"], times["torch.compile"]) / times["wick"]
    yield Target("norms and softmax, over the faster of JAX and torch.compile", over_peer, 1)


def _wide_rows(rounds: int) -> Target:
    data = np.random.default_rng(0).standard_normal((8, 1 << 23), np.float32)
    turns: dict[str, Callable[[], float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, width in ("wide", data.shape[1]), ("narrow", 16):
            for i, row in enumerate(data):
                np.save(f"{folder}/{name}{i}.npy", row.reshape(-1, width))
            std = functools.partial(wick.std, wick.load(f"{folder}/{name}*.npy", cat=0), dim=0)
            right = data.reshape(-1, width).std(0, dtype=float, ddof=1)
            if not np.allclose(to_numpy(std()), right, 1e-6):
                raise SystemExit("passes: std of shards is wrong")
            turns[name] = functools.partial(turn, std)
        times = median_times(turns, rounds)
    show_times("passes std of eight shards", times)
    ratio = {"std": times["wide"] / times["narrow"]}
    return Target("eight shards of one wide row, over the same in narrow rows", ratio, at_most=2)


def _median(rounds: int) -> Target:
    data = np.random.default_rng(0).standard_normal(10 * shards.BUDGET // 4, np.float32)
    middle = (data.size - 1) // 2
    with tempfile.TemporaryDirectory() as folder:
        for i, part in enumerate(np.split(data, 10 * shards.SHARDS_IN_BUDGET)):
            np.save(f"{folder}/part{i}.npy", part)
        try:
            x = shards.run_torch(folder, "load", "part*.npy", "--cat", "0")
            calls = {
                op: functools.partial(shards.run_torch, folder, op, x, "--print")
                for op in ("median", "sum")
            }
            if np.float32(json.loads(calls["median"]())) != np.partition(data, middle)[middle]:
                raise SystemExit("passes: the median is wrong")
            times = median_times(
                {op: functools.partial(turn, call) for op, call in calls.items()}, rounds
            )
        finally:
            shards.run_torch(folder, "daemon", "stop")
    show_times("passes ten times the budget", times)
    ratio = {"median": times["median"] / times["sum"]}
    return Target("the median of ten times the budget, over its sum", ratio, at_most=5)


def targets(wanted: Callable[[str], object], rounds: int, *, peers: bool) -> Iterator[Target]:
    with c_api.using(threads=THREADS):
        if wanted("passes in memory"):
            yield from _in_memory(rounds, peers=peers)
        if wanted("passes over files"):
            yield _wide_rows(rounds)
            yield _median(rounds)
