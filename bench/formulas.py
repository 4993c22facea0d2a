"""Whole commands: a formula, the average of two checkpoints, and nearest neighbours."""

import functools
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import faiss
import numpy as np
import torch
from safetensors.torch import load_file, save_file

import wick
from bench import THREADS, files, shards
from bench.latency import TORCH
from bench.targets import Target
from bench.timing import median_times, show_times
from c_api import to_numpy

STANDARDISE = "(x - x.mean(0)) / x.std(0)"
QUERIES, BASE, WIDTH, K = 1000, 200_000, 384, 10
PYTORCH = """import os, sys, torch; from safetensors.torch import load_file, save_file
a, b = load_file(sys.argv[1]), load_file(sys.argv[2])
save_file({name: torch.lerp(x, b[name], 0.5) for name, x in a.items()}, sys.argv[3])
os.fsync(os.open(sys.argv[3], os.O_RDONLY))"""
COPY_AND_READ = 'cp --reflink=never "$1" "$3" && sync "$3" && cat "$2" >/dev/null'


def race(name: str, commands: dict[str, list[str]], runs: int, rounds: int) -> dict[str, float]:
    turns = {who: functools.partial(files.command_seconds, runs, *c) for who, c in commands.items()}
    times = median_times({**turns}, rounds)
    show_times(name, times)
    return times


def private_megabytes(command: list[str]) -> float:
    """The most anonymous memory that a look every millisecond finds."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            text = Path(f"/proc/{process.pid}/status").read_text()
            peak = max([peak, *map(int, re.findall(r"RssAnon:\s*(\d+)", text))])
            time.sleep(0.001)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return peak * 1024 / 1e6


def _small(folder: str, rounds: int) -> Iterator[Target]:
    x = np.random.default_rng(0).standard_normal((100, 8), np.float32)
    np.save(f"{folder}/x.npy", x)
    wick = [TORCH, "eval", STANDARDISE, f"x={folder}/x.npy", "--print"]
    found = json.loads(subprocess.check_output(wick))
    if not np.allclose(found, (x - x.mean(0)) / x.std(0, ddof=1), atol=1e-5):
        raise SystemExit("a small formula: the result is wrong")
    ratio = {}
    for case, action in (("with a daemon", "start"), ("without one", "stop")):
        subprocess.check_output([TORCH, "daemon", action])
        times = race(f"formulas small, {case}", {"wick": wick, "true": ["/bin/true"]}, 50, rounds)
        ratio[case] = times["wick"] / times["true"]
    yield Target("a formula on a small file, times /bin/true", ratio, at_most=3)


def _big(folder: str, rounds: int) -> Iterator[Target]:
    x = np.random.default_rng(0).standard_normal((65536, 1024), np.float32)
    np.save(f"{folder}/x.npy", x)
    text, run = f"({STANDARDISE}).abs().amax(0)", functools.partial(shards.run_torch, folder)
    try:
        meta = run("meta", "[N,1024]")
        run("capture", run("eval", text, f"x={meta}"), "--inputs", meta, "--out", "f.wick")
    finally:
        run("daemon", "stop")
    commands = {
        "formula": [TORCH, "eval", text, f"x={folder}/x.npy", "--print"],
        "function": [TORCH, "call", f"{folder}/f.wick", f"{folder}/x.npy", "--print"],
    }
    right = np.abs(x - x.mean(0, dtype=float)).max(0) / x.std(0, dtype=float, ddof=1)
    for who, command in commands.items():
        if not np.allclose(json.loads(subprocess.check_output(command)), right, 1e-5):
            raise SystemExit(f"a big {who}: the result is wrong")
    times = race("formulas big", commands, 5, rounds)
    ratio = {"big": times["formula"] / times["function"]}
    yield Target("a formula on 256 MiB, times the captured function", ratio, at_most=1.05)


def _average(folder: str, rounds: int) -> Iterator[Target]:
    paths = [f"{folder}/{name}.safetensors" for name in ("a", "b", "out")]
    wick = [TORCH, "lerp", *paths[:2], "0.5", "--out", paths[2]]
    commands = {
        "wick": wick,
        "cp and read": ["/bin/sh", "-c", COPY_AND_READ, "sh", *paths],
        "PyTorch": [sys.executable, "-c", PYTORCH, *paths],
    }
    of_copy, over_torch = {}, {}
    for dtype in ("float32", "bfloat16"):
        a, b = (files.checkpoint_tensors(dtype, seed) for seed in (0, 1))
        save_file(a, paths[0])
        save_file(b, paths[1])
        subprocess.check_call(["sync", *paths[:2]])
        subprocess.check_call(wick)
        for name, x in load_file(paths[2]).items():
            torch.testing.assert_close(x, torch.lerp(a[name], b[name], 0.5))
        times = race(f"formulas average {dtype}", commands, 2, rounds)
        of_copy[dtype] = times["wick"] / times["cp and read"]
        over_torch[dtype] = times["PyTorch"] / times["wick"]
    text = "the average of two 500 MB checkpoints"
    yield Target(f"{text}, times a copy and a read", of_copy, at_most=1.5)
    yield Target(f"{text}, speed over PyTorch", over_torch, at_least=3)

    memory = {"500 MB": private_megabytes(wick)}
    places: dict[str, str] = {}
    for i in range(10):
        shard = f"{i}.safetensors"
        subprocess.check_call([TORCH, "convert", paths[0], f"{folder}/{shard}", f"--rename=^={i}."])
        places |= {f"{i}.{name}": shard for name in a}
    index = Path(folder, "model.safetensors.index.json")
    index.write_text(json.dumps({"weight_map": places}))
    memory["5 GB"] = private_megabytes([TORCH, "lerp", folder, folder, *wick[4:]])
    yield Target(f"{text}, and of ten times that: private MB", memory, at_most=100)


def _race_faiss(name: str, folder: str, queries: Any, base: Any, k: int, rounds: int) -> float:
    """Wick's speed over FAISS's. Where the two differ in a neighbour, FAISS's must be no nearer."""
    np.save(f"{folder}/q.npy", queries)
    np.save(f"{folder}/b.npy", base)
    faiss.omp_set_num_threads(THREADS)
    index, floats = faiss.IndexFlatL2(base.shape[1]), queries.astype(np.float32)
    index.add(base.astype(np.float32))
    theirs = {}

    def faiss_seconds() -> float:
        start = time.perf_counter()
        theirs["rows"] = index.search(floats, k)[1]
        return time.perf_counter() - start

    wick = functools.partial(files.command_seconds, 1, *_knn(folder, k))
    times = median_times({"wick": wick, "FAISS": faiss_seconds}, rounds)
    show_times(f"formulas {name}", times)
    found = np.load(f"{folder}/n.npz")
    own, peer = (
        np.sort(np.linalg.norm(base[rows] - queries[:, None].astype(float), axis=2))
        for rows in (found["indices"], theirs["rows"])
    )
    if not (own <= peer).all() or not np.allclose([found["values"], peer], own, 1e-5):
        raise SystemExit(f"{name}: the result is wrong")
    return times["FAISS"] / times["wick"]


def _knn(folder: str, k: int) -> list[str]:
    return [TORCH, "knn", f"{folder}/q.npy", f"{folder}/b.npy", str(k), "--out", f"{folder}/n.npz"]


def _nearest(folder: str, rounds: int) -> Iterator[Target]:
    rng = np.random.default_rng(0)
    queries, base = (rng.standard_normal((n, WIDTH), np.float32) for n in (QUERIES, BASE))
    speed = _race_faiss("knn", folder, queries, base, K, rounds)
    yield Target("knn, speed over FAISS", {"knn": speed}, at_least=1.5)
    memory = {"knn": private_megabytes(_knn(folder, K))}
    yield Target("knn, MB beyond its operands", memory, at_most=64)


def _nearest_image(folder: str, rounds: int) -> Iterator[Target]:
    data = os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist")
    tests, training = (
        to_numpy(wick.load(f"{data}/{name}-images-idx3-ubyte.gz")).reshape(-1, 784)
        for name in ("t10k", "train")
    )
    speed = _race_faiss("nearest image", folder, tests, training, 1, rounds)
    yield Target("the nearest training image, speed over FAISS", {"knn": speed}, at_least=2)


def targets(wanted: Callable[[str], object], rounds: int) -> Iterator[Target]:
    parts = {"small": _small, "big": _big, "average": _average}
    for name, part in (parts | {"knn": _nearest, "nearest image": _nearest_image}).items():
        if wanted(f"formulas {name}"):
            with tempfile.TemporaryDirectory() as folder:
                yield from part(folder, rounds)
