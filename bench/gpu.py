"""Reductions, chains and copies on a GPU, beside PyTorch there. Exits with 1 if a target is missed.

With a device other than CUDA, PyTorch runs on the CPU, and the targets say nothing.
"""

import argparse
import functools
import math
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import torch

import c_api
import wick
from bench.chains import CHAINS, Chain
from bench.targets import Target
from c_api import to_numpy
from c_api.abi import lib

REDUCTIONS = ("sum", "mean", "prod", "amax", "argmax", "var", "std", "norm", "count_nonzero")
TWO_PASS = ("logsumexp",)  # in PyTorch: held to its speed, and not to the bandwidth
COPIES: dict[str, Callable[[Any], Any]] = {
    "transpose": lambda x: x.T.contiguous(),
    "softmax": lambda x: x.softmax(1),
}
LEAST_SHARES = {"transpose": 0.7, "softmax": 0.8}
ROUNDS = 3


@dataclass(frozen=True)
class Timing:
    name: str
    read: int  # bytes, with those written where they count
    wick: float  # seconds
    torch: float

    def __str__(self) -> str:
        figures = self.wick * 1e3, self.torch * 1e3, self.torch / self.wick
        row = "".join(f"{figure:12.3f}" for figure in figures)
        return f"{self.name:36}{row}{self.read / self.wick / 1e9:12.1f}"


def seconds(call: Callable[[], Any], wait: Callable[[Any], object], calls: int) -> float:
    """The best mean of a run of calls, the last of which is waited for."""
    wait(call())
    best = math.inf
    for _ in range(ROUNDS):
        start = time.perf_counter()
        for _ in range(calls - 1):
            call()
        wait(call())
        best = min(best, (time.perf_counter() - start) / calls)
    return best


def wait_for_wick(result: wick.Tensor) -> None:
    if lib.wick_device_wait(result.device.encode()):
        raise c_api.last_error()


def wait_for_torch(result: torch.Tensor) -> None:
    if result.is_cuda:
        torch.cuda.synchronize(result.device)


def check(name: str, result: wick.Tensor, right: torch.Tensor, slack: float = 0) -> None:
    ours = torch.from_numpy(to_numpy(wick.to(result, device="cpu"))).to(right.device)
    same = ours.shape == right.shape and (
        torch.allclose(ours.double(), right.double(), 1e-5, slack)
        if ours.is_floating_point()
        else torch.equal(ours, right)
    )
    if not same:
        raise SystemExit(f"{name}: the result is wrong")


@dataclass(frozen=True)
class Bench:
    device: str
    side: int  # of a square input
    calls: int
    wanted: str

    @property
    def torch_device(self) -> str:
        return self.device if self.device.startswith("cuda") else "cpu"

    def for_wick(self, x: torch.Tensor) -> wick.Tensor:
        return c_api.compute(wick.to(x.cpu().numpy(), device=self.device))

    def bandwidth(self) -> float:
        """Bytes read and written in a second by PyTorch's copy."""
        x = torch.rand(self.side**2, device=self.torch_device)
        copy = functools.partial(torch.empty_like(x).copy_, x)
        return 2 * x.nbytes / seconds(copy, wait_for_torch, self.calls)

    def race(
        self, name: str, read: int, ours: Callable[[], Any], theirs: Callable[[], Any]
    ) -> Timing:
        times = (
            seconds(ours, wait_for_wick, self.calls),
            seconds(theirs, wait_for_torch, self.calls),
        )
        timing = Timing(name, read, *times)
        print(timing)
        return timing

    def reductions(self, ops: tuple[str, ...]) -> Iterator[Timing]:
        n = self.side
        # Near 1, so that the product of all stays in range.
        flat = (torch.randn(n * n, device=self.torch_device) / n).exp()
        uploaded, wide = self.for_wick(flat), flat.double()
        for label, shape, dim in (
            ("all", [n * n], 0),
            ("square first", [n, n], 0),
            ("square last", [n, n], 1),
            ("middle", [64, n // 16, n // 4], 1),
            ("tall first", [n * n // 64, 64], 0),
            ("tall last", [n * n // 64, 64], 1),
        ):
            x = wick.reshape(uploaded, shape)
            for op in ops:
                if self.wanted not in (name := f"{op} {label}"):
                    continue
                ours = functools.partial(getattr(wick, op), x, dim=dim)
                check(name, ours(), getattr(torch, op)(wide.view(shape), dim=dim))
                theirs = functools.partial(getattr(torch, op), flat.view(shape), dim=dim)
                yield self.race(name, flat.nbytes, ours, theirs)

    def copies(self) -> Iterator[Timing]:
        """These write as much as they read."""
        x = torch.randn(self.side, self.side, device=self.torch_device)
        uploaded = self.for_wick(x)
        for name, steps in COPIES.items():
            if self.wanted in name:
                ours, theirs = (functools.partial(steps, each) for each in (uploaded, x))
                check(name, ours(), steps(x.double()))
                yield self.race(name, 2 * x.nbytes, ours, theirs)

    def chain(self, chain: Chain) -> Timing:
        shape, where = (self.side, self.side), self.torch_device
        inputs = [
            torch.rand(shape, device=where) * 4 - 1
            if x.dtype == "float32"
            else torch.randint(2 if x.dtype == "bool" else 256, shape, device=where).to(
                getattr(torch, x.dtype)
            )
            for x in chain.inputs
        ]
        metas = [c_api.meta(shape, x.dtype) for x in chain.inputs]
        function = c_api.Function.capture([chain.steps(wick, *metas)], metas)
        uploaded = [self.for_wick(x) for x in inputs]

        def ours() -> wick.Tensor:
            return c_api.compute(function(*uploaded)[0])

        right = chain.steps(torch, *(x.double() for x in inputs))
        check(chain.name, ours(), right, slack=1e-5)  # some terms cancel
        theirs = functools.partial(chain.steps, torch, *inputs)
        return self.race(chain.name, sum(x.nbytes for x in inputs), ours, theirs)


def over_torch(timings: list[Timing]) -> dict[str, float]:
    return {t.name: t.torch / t.wick for t in timings}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.gpu", description=__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--side", type=int, default=16384, help="a multiple of 16; this is 1 GiB")
    parser.add_argument("--calls", type=int, default=50, help="in each timed run")
    parser.add_argument("--filter", default="", help="only the cases with this in their name")
    args = parser.parse_args()
    bench = Bench(args.device, args.side, args.calls, args.filter)

    torch.manual_seed(0)
    bandwidth = bench.bandwidth()
    print(f"PyTorch {torch.__version__} copies {bandwidth / 1e9:.1f} GB/s on {bench.torch_device}")
    print(" " * 36 + "".join(f"{c:>12}" for c in ("wick ms", "torch ms", "torch/wick", "GB/s")))
    one_pass, others = list(bench.reductions(REDUCTIONS)), list(bench.reductions(TWO_PASS))
    chains = [bench.chain(chain) for chain in CHAINS if args.filter in chain.name]

    shares = {t.name: t.read / t.wick / bandwidth for t in one_pass}
    copies = {t.name: t.read / t.wick / bandwidth for t in bench.copies()}
    targets = (
        *(
            Target(f"{name}, share of the bandwidth", {name: share}, LEAST_SHARES[name])
            for name, share in copies.items()
        ),
        Target("one-pass reductions, least share of the bandwidth", shares, 0.85),
        Target("reductions, least speed over PyTorch", over_torch(one_pass + others), 0.9),
        Target("chains, least speed over eager PyTorch", over_torch(chains), 2.5),
    )
    judged = [target for target in targets if target.figures]
    print(*judged, sep="\n")
    sys.exit(not judged or not all(target.met for target in judged))


if __name__ == "__main__":
    main()
