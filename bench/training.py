"""Training on Fashion-MNIST from C, and the regression from bash, each beside PyTorch."""

import gzip
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from bench import THREADS
from bench.targets import Target
from support import BUILD, ROOT

DATA = Path(os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist"))
BATCH = 128
OPTIMIZERS: dict[str, Callable[..., torch.optim.Optimizer]] = {
    "sgd": torch.optim.SGD,
    "adam": torch.optim.Adam,
}

Run = tuple[list[float], float]  # the losses, and the seconds


@dataclass(frozen=True)
class Case:
    network: str
    optimizer: str
    lr: float
    images: int

    @property
    def name(self) -> str:
        return f"training {self.network} {self.optimizer}"


CASES = (
    Case("dense", "sgd", 0.1, 60000),
    Case("dense", "adam", 0.001, 60000),
    Case("conv", "adam", 0.001, 40 * BATCH),
)

REGRESSION = """
import torch
torch.manual_seed(42)
x, y = torch.tensor([[0.], [1.], [2.], [3.]]), torch.tensor([[1.], [3.], [5.], [7.]])
model = torch.nn.Linear(1, 1)
optimizer = torch.optim.SGD(model.parameters(), lr=0.05)
for step in range(1, 201):
    loss = torch.nn.functional.mse_loss(model(x), y)
    if step in (1, 200):
        print(f"step {step}: loss {loss.item()}")
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
"""


def _write_data(folder: str) -> list[str]:
    def read(kind: str, header: int) -> np.typing.NDArray[np.uint8]:
        with gzip.open(DATA / f"train-{kind}-ubyte.gz") as file:
            return np.frombuffer(file.read(), np.uint8, offset=header)

    paths = [f"{folder}/images.npy", f"{folder}/labels.npy"]
    np.save(paths[0], read("images-idx3", 16).reshape(-1, 1, 28, 28) / np.float32(255))
    np.save(paths[1], read("labels-idx1", 8).astype(np.int64))
    return paths


def _network(kind: str) -> nn.Module:
    if kind == "dense":
        return nn.Sequential(nn.Flatten(), nn.Linear(784, 256), nn.ReLU(), nn.Linear(256, 10))
    return nn.Sequential(
        *(nn.Conv2d(1, 16, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Conv2d(16, 32, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Flatten(), nn.Linear(32 * 7 * 7, 10)),
    )


def _torch_run(case: Case, paths: list[str]) -> Run:
    images, labels = (torch.from_numpy(np.load(path))[: case.images] for path in paths)
    batches = list(zip(torch.split(images, BATCH), torch.split(labels, BATCH), strict=True))
    torch.manual_seed(0)
    network = _network(case.network)
    optimizer = OPTIMIZERS[case.optimizer](network.parameters(), lr=case.lr)
    losses = []
    start = time.perf_counter()
    for x, y in batches:
        loss = nn.functional.cross_entropy(network(x), y)
        losses.append(loss.item())
        torch.autograd.backward(loss)
        optimizer.step()
        optimizer.zero_grad()
    return losses, time.perf_counter() - start


def _wick_run(case: Case, paths: list[str]) -> Run:
    words = [*paths, case.network, case.optimizer, str(case.lr), str(case.images)]
    env = os.environ | {"WICK_THREADS": str(THREADS)}
    printed = subprocess.check_output([BUILD / "bench/training", *words], env=env)
    *losses, seconds = map(float, printed.split())
    return losses, seconds


def _speed(name: str, ours: list[Run], theirs: list[Run]) -> float:
    best, peer = (min(seconds for _, seconds in runs) for runs in (ours, theirs))
    print(f"{name:<40}{best * 1e3:>11.0f}{peer * 1e3:>11.0f}", flush=True)
    return peer / best


def _network_speed(case: Case, paths: list[str], rounds: int) -> float:
    ours, theirs = [], []
    for _ in range(rounds):
        ours.append(_wick_run(case, paths))
        theirs.append(_torch_run(case, paths))
    # Rounding differs, and training widens the difference.
    a, b = ours[0][0], theirs[0][0]
    starts_alike = len(a) == len(b) and np.allclose(a[:5], b[:5], rtol=1e-3)
    if not starts_alike or not np.isclose(np.mean(a[-30:]), np.mean(b[-30:]), rtol=0.02):
        raise SystemExit(f"{case.name}: the losses are wrong")
    return _speed(case.name, ours, theirs)


def _regression_speed(folder: str, rounds: int) -> float:
    """From start to finish: the daemon's start counts, as does Python's."""
    path = f"{BUILD}/bin:{os.environ['PATH']}"
    env = os.environ | {"WICK_SOCKET": f"{folder}/socket", "PATH": path}

    def run(*command: str) -> Run:
        start = time.perf_counter()
        lines = subprocess.check_output(command, env=env, text=True).splitlines()
        return [float(line.split()[-1]) for line in lines[:2]], time.perf_counter() - start

    ours, theirs = [], []
    for _ in range(rounds):
        try:
            ours.append(run(str(ROOT / "examples/training/regression.sh")))
        finally:
            subprocess.check_output([BUILD / "bin/torch", "daemon", "stop"], env=env)
        theirs.append(run(sys.executable, "-c", REGRESSION))
    if not np.allclose(ours[0][0], theirs[0][0], rtol=1e-5, atol=1e-8):
        raise SystemExit("training regression: the losses are wrong")
    return _speed("training regression", ours, theirs)


def targets(wanted: Callable[[str], object], rounds: int) -> list[Target]:
    cases = [case for case in CASES if wanted(case.name)]
    speeds: dict[str, dict[str, float]] = {"dense": {}, "conv": {}, "bash": {}}
    with tempfile.TemporaryDirectory() as folder:
        paths = _write_data(folder) if cases else []
        for case in cases:
            speeds[case.network][case.name] = _network_speed(case, paths, rounds)
        if wanted("training regression"):
            speeds["bash"]["training regression"] = _regression_speed(folder, rounds)
    return [
        Target("an epoch of 784-256-10 from C, speed over PyTorch", speeds["dense"], at_least=1.5),
        Target("a convolutional network from C, speed over PyTorch", speeds["conv"], at_least=1),
        Target("the regression in bash, speed over Python", speeds["bash"], at_least=1),
    ]
