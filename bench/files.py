"""Whole commands on big files, beside a plain read and the one-liners that a user would write."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file

from bench.latency import TORCH
from bench.targets import Target
from support import BUILD

CHECKPOINT_BYTES, CSV_ROWS, CSV_COLUMNS = 500_000_000, 1_052_000, 10
DTYPES = ("float32", "bfloat16", "float16")
LAYER = {"qkv": (768, 2304), "qkv.bias": (2304,), "mlp": (768, 3072), "norm": (768,)}
PYTORCH = """import sys; from safetensors.torch import load_file
for name, x in load_file(sys.argv[1]).items():
    print(name, x.mean().item(), x.std().item(), x.min().item(), x.max().item(),
          (x == 0).sum().item(), x.isnan().sum().item(), x.isinf().sum().item())"""
PANDAS = """import sys, pandas
print(pandas.read_csv(sys.argv[1]).agg(["count", "mean", "std", "min", "max"]))"""


def command_seconds(runs: int, *command: str, stdin: Path = Path("/dev/null")) -> float:
    times = []
    for _ in range(runs):
        with stdin.open() as source:
            printed = subprocess.check_output([BUILD / "bench/launch", *command], stdin=source)
        times.append(float(printed.splitlines()[-1]))
    return min(times)


def _check_stats(path: Path, tensors: dict[str, torch.Tensor]) -> None:
    rows = json.loads(subprocess.check_output([TORCH, "stats", path, "--json"]))
    found = {row["name"]: [row[k] for k in ("count", "mean", "std", "min", "max")] for row in rows}
    for name, tensor in tensors.items():
        x = tensor.double()
        right = [x.numel(), *(float(y) for y in (x.mean(), x.std(), x.min(), x.max()))]
        if not np.allclose(found[name], right, rtol=1e-10, atol=1e-14):
            raise SystemExit(f"stats of {path.name}: the result is wrong")


def checkpoint_tensors(dtype: str, seed: int = 0) -> dict[str, torch.Tensor]:
    torch.manual_seed(seed)
    layer = {k: (torch.randn(shape) / 50).to(getattr(torch, dtype)) for k, shape in LAYER.items()}
    count = round(CHECKPOINT_BYTES / sum(x.nbytes for x in layer.values()))
    return {f"h.{i}.{name}": x.roll(i) for i in range(count) for name, x in layer.items()}


def _checkpoint(path: Path, dtype: str) -> dict[str, float]:
    tensors = checkpoint_tensors(dtype)
    save_file(tensors, path)
    _check_stats(path, tensors)
    listed = json.loads(subprocess.check_output([TORCH, "ls", path, "--json"]))
    if {r["name"]: r["bytes"] for r in listed} != {k: x.nbytes for k, x in tensors.items()}:
        raise SystemExit("ls: the result is wrong")
    read = ("/bin/dd", f"if={path}", "of=/dev/null", "bs=128k", "status=none")
    return {
        f"{dtype} ls": command_seconds(50, TORCH, "ls", str(path)),
        f"{dtype} stats": command_seconds(9, TORCH, "stats", str(path)),
        f"{dtype} read": command_seconds(9, *read),
        f"{dtype} PyTorch": command_seconds(2, sys.executable, "-c", PYTORCH, str(path)),
    }


def _table(path: Path) -> dict[str, float]:
    values = np.random.default_rng(0).standard_normal((CSV_ROWS, CSV_COLUMNS)).round(6)
    names = [f"c{i}" for i in range(CSV_COLUMNS)]
    np.savetxt(path, values, "%.6f", ",", header=",".join(names), comments="")
    _check_stats(path, dict(zip(names, torch.from_numpy(values).T, strict=True)))
    each = f"1-{CSV_COLUMNS}"
    ops = [word for op in ("count", "mean", "sstdev", "min", "max") for word in (op, each)]
    return {
        "CSV stats": command_seconds(5, TORCH, "stats", str(path)),
        "CSV pandas": command_seconds(2, sys.executable, "-c", PANDAS, str(path)),
        "CSV datamash": command_seconds(
            2, "/usr/bin/datamash", "-t,", "--header-in", *ops, stdin=path
        ),
    }


def seconds() -> dict[str, float]:
    times = {"true": command_seconds(50, "/bin/true")}
    with tempfile.TemporaryDirectory() as folder:
        for dtype in DTYPES:
            times |= _checkpoint(Path(folder, "model.safetensors"), dtype)
        return times | _table(Path(folder, "table.csv"))


def targets(times: dict[str, float]) -> Iterator[Target]:
    if not times:
        return
    listing = {"ls": times["float32 ls"] / times["true"]}
    yield Target("ls of 500 MB, times /bin/true", listing, at_most=10)
    over_torch = {d: times[f"{d} PyTorch"] / times[f"{d} stats"] for d in DTYPES}
    yield Target("stats of 500 MB, speed over PyTorch", over_torch, at_least=10)
    of_read = {d: times[f"{d} stats"] / times[f"{d} read"] for d in DTYPES}
    yield Target("stats of 500 MB, times a plain read", of_read, at_most=2)
    for peer, bound in (("pandas", 2), ("datamash", 1)):
        ratio = {peer: times[f"CSV {peer}"] / times["CSV stats"]}
        yield Target(f"stats of a 100 MB CSV, speed over {peer}", ratio, at_least=bound)
