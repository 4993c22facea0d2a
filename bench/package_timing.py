"""Prints, as JSON, the seconds of each contender on each case of bench/package.py."""

import functools
import json
import time
import timeit
from typing import Any

import numpy as np
import torch

import c_api
import wick
from bench import THREADS, arrays, chains
from bench.timing import median_times, turn

ROUNDS, PAUSE = 3, 0.02

# Wick's, NumPy's and PyTorch's statements. Each of the big cases starts from a NumPy array.
CASES = {
    "small sum": ("wick.sum(ours)", "small.sum()", "torch.sum(theirs)"),
    "small add": ("ours + ours", "small + small", "theirs + theirs"),
    "small sum of an array": ("wick.sum(small)", "small.sum()", "torch.from_numpy(small).sum()"),
    "small add of arrays": (
        "wick.add(small, small)",
        "small + small",
        "torch.from_numpy(small) + torch.from_numpy(small)",
    ),
    "big std first": (
        "np.asarray(wick.std(big, dim=0))",
        "big.std(0, ddof=1)",
        "torch.from_numpy(big).std(0).numpy()",
    ),
    "big argmax first": (
        "np.asarray(wick.argmax(big, dim=0))",
        "big.argmax(0)",
        "torch.from_numpy(big).argmax(0).numpy()",
    ),
}


def measure(name: str, names: dict[str, Any]) -> dict[str, float]:
    statements = dict(zip(("wick", "numpy", "torch"), CASES[name], strict=True))
    ours, answer = (np.asarray(eval(statements[who], names)) for who in ("wick", "numpy"))
    if ours.shape != answer.shape or not np.allclose(ours, answer, 1e-4):
        raise SystemExit(f"python {name}: the result is wrong")
    calls = 2000 if name.startswith("small") else 1
    best = dict.fromkeys(statements, float("inf"))
    for _ in range(ROUNDS):
        for who, statement in statements.items():
            time.sleep(PAUSE)
            times = timeit.repeat(statement, number=calls, repeat=3, globals=names)
            best[who] = min(best[who], min(times) / calls)
    return best


def measure_chain(chain: chains.Chain) -> dict[str, float]:
    inputs = [arrays.as_numpy(x) for x in chain.inputs]
    chains.numexpr().set_num_threads(THREADS)
    calls: dict[str, Any] = {
        "eval": functools.partial(
            wick.eval, chain.formula, **dict(zip("xy", inputs, strict=False))
        ),
        "fuse": functools.partial(wick.fuse(functools.partial(chain.steps, wick)), *inputs),
        "C": chains.captured(chain),
        "numexpr": functools.partial(chain.numexpr, *inputs),
    }
    for name in "eval", "fuse":
        chains.check(chain, name, calls[name](), 1e-6)
    with c_api.using(threads=THREADS):
        return median_times(
            {who: functools.partial(turn, call) for who, call in calls.items()}, 3 * ROUNDS
        )


def main() -> None:
    wick.set_threads(THREADS)
    small = np.arange(8, dtype=np.float32)
    big = np.random.default_rng(0).standard_normal((4096, 4096), dtype=np.float32)
    names = {"wick": wick, "np": np, "torch": torch, "small": small, "big": big}
    names |= {"ours": wick.tensor(small), "theirs": torch.tensor(small)}
    seconds = {name: measure(name, names) for name in CASES}
    print(json.dumps(seconds | {chain.name: measure_chain(chain) for chain in chains.CHAINS}))


main()
