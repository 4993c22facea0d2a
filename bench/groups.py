"""Reductions by group, by window and over missing values, beside the fastest of numbagg,
bottleneck, flox, Polars and DuckDB; and the same over shards that hold ten times the budget."""

import functools
import json
import subprocess
import tempfile
import timeit
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import c_api
import wick
from bench import THREADS, arrays, files, group_peers, shards
from bench.group_peers import Contender
from bench.latency import TORCH
from bench.targets import Target
from bench.timing import as_tuple, floor_turn, median_times, show_times, turn
from c_api import to_numpy

SHAPES = {
    "series": (10_000_000,),
    "grid": (1460, 180, 180),
    "shards": (10 * shards.BUDGET // (4 * shards.COLUMNS), shards.COLUMNS),
}
MONTHS, LONG_WINDOW, CHECKED = 12, 10_000, 40
CSV_ROWS, CSV_COLUMNS, CSV_KEYS = 1_045_000, 9, 100


@functools.lru_cache(maxsize=1)
def _input(name: str) -> NDArray[Any]:
    """The series is float64. The others are float32, and a tenth of their elements are NaN."""
    dtype = "float64" if name == "series" else "float32"
    x: NDArray[Any] = arrays.as_numpy(arrays.Array(SHAPES[name], dtype))
    if name != "series":
        x[np.random.default_rng(1).integers(10, size=x.shape, dtype=np.uint8) == 0] = np.nan
    return x


@functools.lru_cache(maxsize=1)
def _keys(name: str, count: int) -> NDArray[np.int64]:
    """From 0, as numbagg needs them. The grid's are the months of its days, the others random."""
    length = SHAPES[name][0]
    keys = arrays.huge_bytes(8 * length).view(np.int64)
    if name == "grid":
        keys[:] = np.arange(length).astype("M8[D]").astype("M8[M]").astype(np.int64) % count
    else:
        keys[:] = np.random.default_rng(2).permutation(length) % count
    return keys


@dataclass(frozen=True)
class Case:
    """A reduction along dim 0."""

    input: str
    op: str
    groups: int = 0
    window: int = 0

    @property
    def name(self) -> str:
        by = "month" if self.input == "grid" else f"{self.groups} keys"
        slices = f" by {by}" if self.groups else f" window {self.window}" if self.window else ""
        return f"groups {self.input} {self.op}{slices}"

    @property
    def keys(self) -> NDArray[np.int64]:
        return _keys(self.input, self.groups)

    @property
    def wick_op(self) -> str:
        return "amax" if self.op == "max" else self.op

    @property
    def options(self) -> dict[str, Any]:
        options: dict[str, Any] = {} if self.input == "series" else {"skipna": True}
        if self.groups:
            return options | {"by": self.keys}
        options |= {} if self.input == "series" else {"dim": 0}
        return options | ({"window": self.window} if self.window else {})


CASES = (
    *(Case("series", op, window=100) for op in ("mean", "std", "max", "median")),
    *(Case("series", op, groups=n) for n in (100, 100_000) for op in ("mean", "std", "median")),
    Case("grid", "mean", groups=MONTHS),
    Case("grid", "std", groups=MONTHS),
    Case("grid", "std"),
    Case("grid", "mean", window=30),
)
SHARDED = (
    Case("shards", "std"),
    Case("shards", "std", groups=100),
    Case("shards", "median", groups=100),
    Case("shards", "mean", window=30),
)


@functools.lru_cache(maxsize=CHECKED)
def _answer(case: Case, entry: int, *, lower: bool) -> NDArray[Any]:
    """NumPy's, on that group or window by itself."""
    x = _input(case.input)
    part = x[case.keys == entry] if case.groups else x[entry : entry + (case.window or len(x))]
    part = part.astype(np.float64)
    if lower:
        return np.asarray(np.nanquantile(part, 0.5, axis=0, method="lower"))
    options = {"ddof": 1} if case.op == "std" else {}
    return np.asarray(getattr(np, f"nan{case.op}")(part, axis=0, **options))


def _check(case: Case, who: str, found: NDArray[Any]) -> None:
    """Evenly spaced results. Wick's median is the lower middle value, and its peers' a mean."""
    x = _input(case.input)
    count = case.groups or (len(x) - case.window + 1 if case.window else 1)
    found = found if case.groups or case.window else found[None]
    lower = case.op == "median" and who == "wick"
    error = 1e-3 if who != "wick" else 1e-6 if x.dtype == np.float32 else 1e-12
    if found.shape != (count, *x.shape[1:]) or not all(
        np.allclose(found[entry], _answer(case, entry, lower=lower), error, error, equal_nan=True)
        for entry in np.unique(np.linspace(0, count - 1, CHECKED, dtype=int))
    ):
        raise SystemExit(f"{case.name}: the result of {who} is wrong")


def _wick(case: Case) -> tuple[Callable[[], float], int]:
    """Its turn, and the bytes that it writes."""
    call = functools.partial(getattr(wick, case.wick_op), _input(case.input), **case.options)
    result = to_numpy(as_tuple(call())[0])
    _check(case, "wick", result)
    return functools.partial(turn, lambda: c_api.compute(as_tuple(call())[0])), result.nbytes


def _race(
    name: str,
    turns: dict[str, Callable[[], float]],
    peers: dict[str, Contender],
    check: Callable[[str, NDArray[Any]], None],
    rounds: int,
) -> dict[str, float]:
    """A peer's first call warms it up. One that then takes twice the fastest is timed no more."""
    for who, peer in peers.items():
        check(who, peer.as_array(peer.call()))
    once = {who: timeit.timeit(peer.call, number=1) for who, peer in peers.items()}
    fast = [who for who in peers if once[who] < 2 * min(once.values())]
    times = median_times(
        turns | {who: functools.partial(turn, peers[who].call) for who in fast}, rounds
    )
    times |= {who: min(seconds, times.get(who, seconds)) for who, seconds in once.items()}
    show_times(name, times)
    return times


def _peers(case: Case) -> dict[str, Contender]:
    x = _input(case.input)
    if case.groups:
        return group_peers.by_group(case.op, x, case.keys, case.groups)
    if case.window:
        return group_peers.by_window(case.op, x, case.window)
    return group_peers.skipping_nan(case.op, x)


def _in_memory(cases: list[Case], rounds: int, *, peers: bool) -> Iterator[Target]:
    over_peer, of_floor, growth = {}, {}, {}
    for case in cases:
        wick, written = _wick(case)
        read = _input(case.input).nbytes + (case.keys.nbytes if case.groups else 0)
        turns = {"wick": wick}
        turns["floor"] = functools.partial(floor_turn, read, written, THREADS)
        long = f"wick at {LONG_WINDOW}"
        if case.input == "series" and case.window and case.op != "median":
            turns[long], _ = _wick(replace(case, window=LONG_WINDOW))
        others = _peers(case) if peers else {}
        times = _race(case.name, turns, others, functools.partial(_check, case), rounds)
        name = case.name.removeprefix("groups ")
        if others:
            over_peer[name] = min(times[who] for who in others) / times["wick"]
        if case.input == "grid":
            of_floor[name] = times["wick"] / times["floor"]
        if long in times:
            growth[case.op] = times[long] / times["wick"]
    text = "groups and windows"
    yield Target(f"{text}, mean speed over the fastest peer", over_peer, 3, on_average=True)
    yield Target(f"{text}, least speed over the fastest peer", over_peer, at_least=1)
    yield Target(f"{text} along a first dim, times the floor", of_floor, at_most=1.5)
    yield Target(f"a window of {LONG_WINDOW}, times one of 100", growth, at_most=1.5)


def _table(rounds: int, *, peers: bool) -> Target:
    """Wick is a whole command. Its peers are calls in this process, which has them loaded."""
    rng = np.random.default_rng(0)
    values = rng.standard_normal((CSV_ROWS, CSV_COLUMNS)).round(6)
    keys = rng.integers(CSV_KEYS, size=CSV_ROWS)
    names = [f"c{i}" for i in range(CSV_COLUMNS)]
    right = [
        np.stack([np.full(CSV_COLUMNS, len(x)), x.mean(0), x.std(0, ddof=1), x.min(0), x.max(0)], 1)
        for x in (values[keys == key] for key in range(CSV_KEYS))
    ]

    def check(who: str, found: NDArray[Any]) -> None:
        if found.size != np.size(right) or not np.allclose(
            found.flat, np.ravel(right), 1e-9, 1e-12
        ):
            raise SystemExit(f"groups CSV: the result of {who} is wrong")

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sales.csv")
        form = ",".join(["region %02d"] + ["%.6f"] * CSV_COLUMNS)
        header = ",".join(["region", *names])
        np.savetxt(path, np.column_stack([keys, values]), form, header=header, comments="")
        words = (TORCH, "stats", str(path), "--by", "region", "--json")
        rows = json.loads(subprocess.check_output(words))
        check("wick", np.array([[row[k] for k in group_peers.STATS] for row in rows]))
        others = group_peers.of_table(path, "region", names) if peers else {}
        wick = functools.partial(files.command_seconds, 2, *words)
        times = _race("groups CSV", {"wick": wick}, others, check, rounds)
    over_peer = {who: times[who] / times["wick"] for who in others}
    return Target("stats --by of a 100 MB CSV, speed over Polars and DuckDB", over_peer, 1)


def _peak_share(folder: str, case: Case) -> float:
    """Of the budget, in a daemon of its own."""
    words = ["--skipna", "--out", "result.npy"]
    if case.groups:
        np.save(f"{folder}/keys.npy", case.keys)
    words += ["--by", "keys.npy"] if case.groups else ["--dim", "0"]
    words += ["--window", str(case.window)] if case.window else []
    try:
        x = shards.run_torch(folder, "load", "part*.npy", "--cat", "0")
        run = functools.partial(shards.run_torch, folder, case.wick_op, x, *words)
        show_times(case.name, {"wick": timeit.timeit(run, number=1)})
        peak = shards.peak_bytes(folder)
    finally:
        shards.run_torch(folder, "daemon", "stop")
    _check(case, "wick", np.load(f"{folder}/result.npy", mmap_mode="r"))
    return peak / shards.BUDGET


def _over_budget(cases: list[Case]) -> Target:
    with tempfile.TemporaryDirectory() as folder:
        for i, part in enumerate(np.split(_input("shards"), 10 * shards.SHARDS_IN_BUDGET)):
            np.save(f"{folder}/part{i:02}.npy", part)
        share = {c.name.removeprefix("groups shards "): _peak_share(folder, c) for c in cases}
    text = "groups and windows of ten times the budget, peak memory over the budget"
    return Target(text, share, at_most=1)


def targets(wanted: Callable[[str], object], rounds: int, *, peers: bool) -> Iterator[Target]:
    with c_api.using(threads=THREADS):
        yield from _in_memory([case for case in CASES if wanted(case.name)], rounds, peers=peers)
    if wanted("groups CSV"):
        yield _table(rounds, peers=peers)
    if sharded := [case for case in SHARDED if wanted(case.name)]:
        yield _over_budget(sharded)
