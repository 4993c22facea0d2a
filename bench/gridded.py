"""Whole commands on NetCDF and Zarr, beside CDO, NCO and xarray.

The data is three years of a half-degree grid, a month to a file, with a third of it missing.
"""

import os
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from bench import THREADS
from bench.latency import TORCH
from bench.targets import Target
from bench.timing import median_times, show_times

GRID, YEARS = (360, 720), 3
JOBS = {"mean": ["--dim", "time"], "climatology": ["--by", "time.month"]}
BUDGET = {"WICK_MEMORY": "128M"}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run(words: list[str], env: dict[str, str] | None = None) -> None:
    subprocess.run(words, check=True, capture_output=True, env=os.environ | (env or {}))


def within_budget(words: list[str]) -> tuple[float, float]:
    """The best seconds under a budget of 128 MB, and the most megabytes that were resident."""
    timed = ["/usr/bin/time", "-f", "%e %M", *words]
    runs = [
        subprocess.run(timed, check=True, capture_output=True, env=os.environ | BUDGET).stderr
        for _ in range(2)
    ]
    times, kilobytes = zip(*(map(float, text.split()[-2:]) for text in runs), strict=True)
    return min(times), max(kilobytes) / 1024


def _write_month(folder: str, month: int) -> None:
    start = np.datetime64("2001-01") + month
    days = np.arange(start, start + 1, dtype="M8[D]")
    noise = np.random.default_rng(month).normal(15 + month % 12, 1, (len(days), *GRID))
    values = (np.round(noise * 128) / 128).astype("f4")
    values[:, 100:300, 100:530] = np.nan
    grid = {"lat": np.linspace(-89.75, 89.75, GRID[0]), "lon": np.arange(GRID[1]) / 2}
    data = xr.Dataset({"sst": (("time", "lat", "lon"), values)}, {"time": days} | grid)
    for kind, packing in {"plain": {}, "deflated": {"zlib": True, "complevel": 1}}.items():
        sst = {"_FillValue": -999.0, "chunksizes": (1, *GRID)} | packing
        clock = {"units": "days since 2001-01-01", "dtype": "f8"}
        data.to_netcdf(
            f"{folder}/{kind}/{month:02}.nc",
            unlimited_dims="time",
            encoding={"sst": sst, "time": clock},
        )


def _write(folder: str) -> None:
    for kind in ("plain", "deflated"):
        Path(folder, kind).mkdir()
    with ProcessPoolExecutor(THREADS) as pool:
        list(pool.map(partial(_write_month, folder), range(12 * YEARS)))
    with xr.open_mfdataset(f"{folder}/plain/*.nc") as data:
        data.drop_encoding().chunk(time=30, lat=180).to_zarr(f"{folder}/sst.zarr")


def _by_xarray(job: str, opener: Callable[[], xr.Dataset], out: str) -> None:
    with opener() as data:
        result = data.sst.mean("time") if job == "mean" else data.sst.groupby("time.month").mean()
        result.compute().to_netcdf(out)


def _nco_months(files: list[str], out: str) -> None:
    """NCO knows no months, but here each file is one."""
    months = [["ncra", "-O", "-L", "0", *files[month::12], f"{out}.{month}"] for month in range(12)]
    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(run, months))


def _peers(kind: str, job: str, folder: str) -> dict[str, Callable[[], object]]:
    out = f"{folder}/peer.nc"
    if kind == "zarr":
        return {
            "xarray": partial(_by_xarray, job, partial(xr.open_zarr, f"{folder}/sst.zarr"), out)
        }
    files = sorted(map(str, Path(folder, kind).iterdir()))
    options: dict[str, Any] = {"combine": "nested", "concat_dim": "time", "compat": "override"}
    options |= {"data_vars": "minimal", "coords": "minimal", "chunks": {"time": -1}}
    operator = "timmean" if job == "mean" else "ymonmean"
    cdo = ["cdo", "-s", "-O", "-P", str(THREADS), operator, "-cat", "[", *files, "]", out]
    return {
        "xarray": partial(
            _by_xarray, job, partial(xr.open_mfdataset, files, **options), f"{out}.x"
        ),
        "cdo": partial(run, cdo),
        "nco": partial(run, ["ncra", "-O", "-L", "0", *files, out])
        if job == "mean"
        else partial(_nco_months, files, out),
    }


def _command(kind: str, job: str, folder: str, copies: int = 1) -> list[str]:
    source = f"{folder}/sst.zarr" if kind == "zarr" else f"{folder}/{kind}/*.nc"
    if copies > 1:
        source = f"{folder}/copy*/{source.removeprefix(folder)[1:]}"
    return [TORCH, "mean", f"{source}:sst", *JOBS[job], "--skipna", "--out", f"{folder}/ours.nc"]


def targets(rounds: int) -> Iterator[Target]:
    speed: dict[str, dict[str, float]] = {"plain": {}, "deflated": {}, "zarr": {}}
    memory: dict[str, float] = {}
    growth = {}
    idle = {"cdo": ["cdo", "-V"], "nco": ["ncra", "-r"]}
    start_up = {name: min(seconds(partial(run, idle[name])) for _ in range(3)) for name in idle}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        _write(folder)
        for copy in range(10):
            Path(folder, f"copy{copy}").symlink_to(".")
        for kind, figures in speed.items():
            for job in JOBS:
                work = {"wick": partial(run, _command(kind, job, folder))} | _peers(
                    kind, job, folder
                )
                times = median_times(
                    {name: partial(seconds, call) for name, call in work.items()}, rounds
                )
                for name in start_up.keys() & times.keys():
                    starts = 12 / THREADS if (name, job) == ("nco", "climatology") else 1
                    times[name] -= starts * start_up[name]
                show_times(f"{kind} {job}", times)
                right = xr.load_dataset(f"{folder}/peer.nc" + ("" if kind == "zarr" else ".x")).sst
                xr.testing.assert_allclose(
                    xr.load_dataset(f"{folder}/ours.nc").sst, right, rtol=1e-4
                )
                ours = times.pop("wick")
                figures[job] = min(times.values()) / ours
            small, large = (
                within_budget(_command(kind, "climatology", folder, n)) for n in (1, 10)
            )
            memory |= {f"{kind} 1 GB": small[1], f"{kind} 11 GB": large[1]}
            growth[kind] = large[0] / small[0]
    yield Target(
        "NetCDF-4, speed over the fastest of CDO, NCO and xarray", speed["plain"], at_least=3
    )
    yield Target("deflated NetCDF-4, speed over the same", speed["deflated"], at_least=2)
    yield Target("Zarr with zstd, speed over xarray with Dask", speed["zarr"], at_least=2)
    yield Target("a climatology under a budget of 128 MB, resident MB", memory, at_most=128)
    yield Target("a climatology of ten times the data, times as long", growth, at_most=11)
