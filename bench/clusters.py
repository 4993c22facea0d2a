"""torch-mpi on one and two ranks of one thread each, and what a rank sends as the data grows."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator

import numpy as np

from bench.latency import TORCH
from bench.targets import Target

SHARD_BYTES, COLUMNS, COUNTS, RUNS = 64 << 20, 1024, (2, 8, 32), 5
FUNCTION = """wick function 1
symbol N from 1
input %0 float32 [N,1024]
step %1 = tanh input=%0
step %2 = std input=%1 dim=0
return [%2]
"""
JOBS = {"std": ["std", "--dim", "0"], "std of tanh": ["call", "tanh.wick"]}


def _run(folder: str, ranks: int, words: list[str]) -> tuple[float, list[int]]:
    """The seconds from mpirun's start to its end, and the bytes that each rank sent."""
    command = ["mpirun", "-n", str(ranks), f"{TORCH}-mpi", *words, "part*.npy", "--traffic"]
    command += ["--out", f"result{ranks}.npy"]
    began = time.perf_counter()
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"WICK_THREADS": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    return time.perf_counter() - began, list(map(int, re.findall(r"sent (\d+)", done.stderr)))


def _check(folder: str, shard: np.ndarray, count: int) -> None:
    one, two = (np.load(f"{folder}/result{ranks}.npy") for ranks in (1, 2))
    rows = count * len(shard)
    right = np.sqrt(shard.var(0, dtype=float) * rows / (rows - 1))
    if one.tobytes() != two.tobytes() or not np.allclose(one, right, rtol=1e-6):
        raise SystemExit("clusters: the result is wrong")


def targets() -> Iterator[Target]:
    rng = np.random.default_rng(0)
    shard = rng.standard_normal((SHARD_BYTES // (4 * COLUMNS), COLUMNS), np.float32)
    speed_ups, most_sent = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        with open(f"{folder}/tanh.wick", "w") as file:
            file.write(FUNCTION)
        for i in range(1, COUNTS[-1] + 1):
            np.save(f"{folder}/part{i}.npy", rng.permutation(shard))
            for name, words in JOBS.items() if i in COUNTS else ():
                os.sync()
                one, two = (min(_run(folder, n, words) for _ in range(RUNS)) for n in (1, 2))
                _check(folder, shard if name == "std" else np.tanh(shard), i)
                print(
                    f"clusters {name}, {i * SHARD_BYTES >> 20} MiB: {one[0] * 1e3:.0f} ms on one "
                    f"rank, {two[0] * 1e3:.0f} on two, which sent {two[1]} bytes"
                )
                speed_ups[name], most_sent[i] = one[0] / two[0], max(two[1])
    yield Target("two ranks over one, on 2 GiB", speed_ups, at_least=1.5)
    growth = {"sent": most_sent[COUNTS[-1]] / most_sent[COUNTS[0]]}
    yield Target("bytes that a rank sends, for 16 times the data", growth, at_most=1.1)
