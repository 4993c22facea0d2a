"""Whole commands on Parquet files of about 1 GB, beside Polars, DuckDB and pyarrow."""

import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from bench import THREADS
from bench.gridded import run, seconds, within_budget
from bench.latency import TORCH
from bench.targets import Target
from bench.timing import median_times, show_times

ROWS, VECTORS, LENGTH = 24_000_000, 650_000, 384
NUMBERS = ["id", "count", "price", "score", "x", "y"]
STATISTICS = ["count", "mean", "std", "min", "max"]


def _write(folder: str) -> None:
    random = np.random.default_rng(0)
    regions = pa.array([f"region {i}" for i in range(50)])
    table = {
        "region": regions.take(random.integers(0, len(regions), ROWS)),
        "id": random.integers(0, 1 << 40, ROWS),
        "count": random.integers(0, 100, ROWS),
        "price": pa.array(random.lognormal(size=ROWS), mask=random.random(ROWS) < 0.05),
        "score": random.random(ROWS, "f4"),
        "x": random.normal(size=ROWS),
        "y": random.normal(size=ROWS),
    }
    pq.write_table(pa.table(table), f"{folder}/table.parquet")
    vectors = pa.FixedSizeListArray.from_arrays(random.random(VECTORS * LENGTH, "f4"), LENGTH)
    pq.write_table(pa.table({"v": vectors}), f"{folder}/vectors.parquet", row_group_size=50_000)


def _by_polars(path: str, by: list[str]) -> pl.DataFrame:
    figures = [getattr(pl.col(NUMBERS), name)().name.suffix(f" {name}") for name in STATISTICS]
    rows = pl.scan_parquet(path)
    plan = rows.group_by(by).agg(figures).sort(by) if by else rows.select(figures)
    return plan.collect(engine="streaming")


def _by_duckdb(path: str, by: list[str]) -> object:
    names = [name.replace("std", "stddev") for name in STATISTICS]
    figures = ", ".join([*by, *(f'{name}("{column}")' for column in NUMBERS for name in names)])
    with duckdb.connect(config={"threads": THREADS}) as database:
        return database.sql(f"SELECT {figures} FROM '{path}' GROUP BY ALL").fetchall()


def _by_pyarrow(path: str) -> NDArray[np.float64]:
    chunks = pq.read_table(path, memory_map=True)["v"].chunks
    sums = [chunk.flatten().to_numpy().reshape(-1, LENGTH).sum(0) for chunk in chunks]
    return np.asarray(np.sum(sums, 0, dtype=float) / VECTORS)


def _printed(words: list[str]) -> Any:
    return json.loads(subprocess.run(words, check=True, capture_output=True).stdout)


def _race(
    case: str, words: list[str], peers: dict[str, Callable[[], object]], rounds: int
) -> float:
    work = {"wick": partial(run, words)} | peers
    times = median_times({name: partial(seconds, call) for name, call in work.items()}, rounds)
    show_times(case, times)
    ours = times.pop("wick")
    return min(times.values()) / ours


def targets(rounds: int) -> Iterator[Target]:
    stats, growth = {}, {}
    memory: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as folder:
        _write(folder)
        table, vectors = f"{folder}/table.parquet", f"{folder}/vectors.parquet"
        commands = {
            "stats": [TORCH, "stats", table, "--json"],
            "stats --by": [TORCH, "stats", table, "--json", "--by", "region"],
            "embeddings": [TORCH, "mean", f"{vectors}:v", "--dim", "0", "--print"],
        }
        for case, by in {"stats": [], "stats --by": ["region"]}.items():
            right = _by_polars(table, by)
            found = [[row[name] for name in STATISTICS[1:]] for row in _printed(commands[case])]
            order = [f"{column} {name}" for column in NUMBERS for name in STATISTICS[1:]]
            np.testing.assert_allclose(
                np.ravel(found), right.select(order).to_numpy().ravel(), 1e-5
            )
            peers: dict[str, Callable[[], object]] = {
                "polars": partial(_by_polars, table, by),
                "duckdb": partial(_by_duckdb, table, by),
            }
            stats[case] = _race(f"Parquet {case}", commands[case], peers, rounds)
        np.testing.assert_allclose(_printed(commands["embeddings"]), _by_pyarrow(vectors), 1e-4)
        peers = {"pyarrow": partial(_by_pyarrow, vectors)}
        lead = _race("Parquet embeddings", commands["embeddings"], peers, rounds)
        for copy in range(10):
            Path(folder, f"copy{copy}").symlink_to(".")
        for case, words in commands.items():
            tenfold = [word.replace(folder, f"{folder}/copy*") for word in words]
            small, large = (
                within_budget(words),
                within_budget(tenfold + ["--cat", "0"] * ("stats" in case)),
            )
            memory |= {f"{case} 1 GB": small[1], f"{case} 10 GB": large[1]}
            growth[case] = large[0] / small[0]
    yield Target("stats of Parquet, speed over the faster of Polars and DuckDB", stats, at_least=1)
    yield Target("Parquet embeddings, speed over pyarrow and NumPy", {"mean": lead}, at_least=2)
    yield Target("Parquet under a budget of 128 MB, resident MB", memory, at_most=128)
    yield Target("ten times the Parquet, times as long", growth, at_most=11)
