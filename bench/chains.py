"""Chains of basic ops, which Wick fuses, beside eager PyTorch, torch.compile, JAX and numexpr."""

import functools
import importlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

import c_api
import wick
from bench import arrays
from bench.arrays import Array
from bench.cases import SQUARE
from bench.peers import jax, jitted
from bench.targets import Target
from bench.timing import floor_turn, median_times, turn
from c_api import to_numpy

COLUMNS = ("wick ms", "eager ms", "compile ms", "JAX ms", "numexpr ms", "floor ms", "extra MB")
MB = 1 << 20


class JaxOps:
    """jax.numpy, in PyTorch's words."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        names = {"sub": "subtract", "mul": "multiply", "div": "divide", "gt": "greater"}
        function = getattr(jax().numpy, names.get(name, name))
        words = {"dim": "axis", "keepdim": "keepdims"}
        fixed = {"ddof": 1} if name == "std" else {}
        return lambda *args, **options: function(
            *args, **fixed, **{words[word]: value for word, value in options.items()}
        )


@dataclass(frozen=True)
class Chain:
    label: str
    inputs: tuple[Array, ...]
    steps: Callable[..., Any]  # of `torch` or and the inputs
    formula: str  # the same, of x and y
    numexpr: Callable[..., Any]
    reduces: bool
    passes: int = 1

    @property
    def name(self) -> str:
        return f"chain {self.label}"


@dataclass(frozen=True)
class ChainTiming:
    """In seconds; 0 for a peer that was left out."""

    name: str
    reduces: bool
    extra_bytes: int
    wick: float
    floor: float
    eager: float = 0
    compiled: float = 0
    jax: float = 0
    numexpr: float = 0

    @property
    def cells(self) -> tuple[str, ...]:
        times = self.wick, self.eager, self.compiled, self.jax, self.numexpr, self.floor
        return (*(f"{s * 1e3:.3f}" if s else "-" for s in times), f"{self.extra_bytes / MB:.2f}")


def _squared_distance(t: Any, a: Any, b: Any) -> Any:
    return t.sum(t.square(t.sub(a, b)))


def _standardised(t: Any, x: Any) -> Any:
    return t.div(t.sub(x, t.mean(x, dim=0)), t.std(x, dim=0))


def _masked_mean(t: Any, x: Any, mask: Any) -> Any:
    return t.div(t.sum(t.mul(x, mask)), t.sum(mask))


def _threshold_count(t: Any, x: Any) -> Any:
    return t.sum(t.gt(t.abs(x), 1.5))


def _normalised_image(t: Any, x: Any) -> Any:
    return t.div(t.sub(t.div(x, 255), 0.45), 0.225)


def _polynomial(t: Any, x: Any) -> Any:
    y = t.add(t.mul(x, 0.25), -1.5)
    return t.add(t.mul(t.add(t.mul(y, x), 2.0), x), 0.75)


def numexpr() -> Any:
    """Loaded at first use: bench/gpu.py takes the chains to machines that lack it."""
    return importlib.import_module("numexpr")


def _evaluate(text: str, **operands: Any) -> Any:
    """Constants go in as float32, or numexpr would compute in float64."""
    named = {k: np.float32(v) if isinstance(v, float) else v for k, v in operands.items()}
    return numexpr().evaluate(text, local_dict=named)


# numexpr reduces on one thread, so its fastest way is to leave the reductions to NumPy.
CHAINS = (
    Chain(
        "squared distance",
        (SQUARE, replace(SQUARE, seed=1)),
        _squared_distance,
        "square(x - y).sum()",
        lambda a, b: _evaluate("(a - b)**2", a=a, b=b).sum(),
        reduces=True,
    ),
    Chain(
        "standardise columns",
        (SQUARE,),
        _standardised,
        "(x - x.mean(0)) / x.std(0)",
        lambda x: _evaluate("(x - m) / s", x=x, m=x.mean(0), s=x.std(0, ddof=1)),
        reduces=False,
        passes=2,
    ),
    Chain(
        "masked mean",
        (replace(SQUARE, fill="probabilities"), replace(SQUARE, dtype="bool", seed=1)),
        _masked_mean,
        "(x * y).sum() / y.sum()",
        lambda x, mask: _evaluate("x * mask", x=x, mask=mask).sum() / np.count_nonzero(mask),
        reduces=True,
    ),
    Chain(
        "threshold count",
        (SQUARE,),
        _threshold_count,
        "(abs(x) > 1.5).sum()",
        lambda x: np.count_nonzero(_evaluate("abs(x) > t", x=x, t=1.5)),
        reduces=True,
    ),
    Chain(
        "normalise image",
        (replace(SQUARE, dtype="uint8"),),
        _normalised_image,
        "(x / 255 - 0.45) / 0.225",
        lambda x: _evaluate("(x / top - m) / s", x=x, top=255.0, m=0.45, s=0.225),
        reduces=False,
    ),
    Chain(
        "polynomial",
        (SQUARE,),
        _polynomial,
        "((x * 0.25 - 1.5) * x + 2.0) * x + 0.75",
        lambda x: _evaluate("((x*a + b)*x + c)*x + d", x=x, a=0.25, b=-1.5, c=2.0, d=0.75),
        reduces=False,
    ),
)


def captured(chain: Chain) -> Callable[[], wick.Tensor]:
    metas = [c_api.meta(x.shape, x.dtype) for x in chain.inputs]
    function = c_api.Function.capture([chain.steps(wick, *metas)], metas)
    inputs = [arrays.as_wick(x) for x in chain.inputs]
    return lambda: c_api.compute(function(*inputs)[0])


def check(chain: Chain, contender: str, result: Any, tolerance: float) -> None:
    answer = chain.steps(torch, *map(arrays.as_float64, chain.inputs)).double()
    ours = torch.from_numpy(np.array(result, float))
    if ours.shape != answer.shape or not torch.allclose(ours, answer, tolerance, 1e-5):
        raise SystemExit(f"{chain.name}: the result of {contender} is wrong")


def _extra_bytes(run: Callable[[], object], result_bytes: int) -> int:
    """The least power of two which, as room in the budget beside the result, lets it run."""
    extra = 1 << 16
    while True:
        c_api.trim_memory()
        try:
            with c_api.using(budget=c_api.memory_used() + result_bytes + extra):
                run()
        except wick.Error:
            if c_api.last_status() != c_api.Status.MEMORY or extra > c_api.memory_budget():
                raise
            extra *= 2
        else:
            return extra


def _peers(chain: Chain, threads: int) -> dict[str, Callable[[], object]]:
    """Each has been called once, which compiles it."""
    numexpr().set_num_threads(threads)
    tensors = [arrays.as_torch(x) for x in chain.inputs]
    peers: dict[str, Callable[[], object]] = {
        "eager": functools.partial(chain.steps, torch, *tensors),
        "compiled": functools.partial(torch.compile(chain.steps, fullgraph=True), torch, *tensors),
        "jax": jitted(functools.partial(chain.steps, JaxOps()), *chain.inputs),
        "numexpr": functools.partial(chain.numexpr, *map(arrays.as_numpy, chain.inputs)),
    }
    for name, call in peers.items():
        check(chain, name, call(), 1e-3)  # they add in float32
    return peers


def measure(chain: Chain, threads: int, rounds: int, *, peers: bool) -> ChainTiming:
    run = captured(chain)
    result = to_numpy(run())
    check(chain, "wick", result, 1e-6)
    extra = _extra_bytes(run, result.nbytes)
    read = chain.passes * sum(arrays.as_torch(x).nbytes for x in chain.inputs)

    calls = {"wick": run, **(_peers(chain, threads) if peers else {})}
    turns = {name: functools.partial(turn, call) for name, call in calls.items()}
    turns["floor"] = functools.partial(floor_turn, read, result.nbytes, threads)
    return ChainTiming(chain.name, chain.reduces, extra, **median_times(turns, rounds))


def targets(timings: list[ChainTiming]) -> Iterator[Target]:
    compared = [t for t in timings if t.eager]
    over_eager = {t.name: t.eager / t.wick for t in compared}
    yield Target("chains, mean speed over eager PyTorch", over_eager, 6, on_average=True)
    over_compiled = {t.name: min(t.compiled, t.jax) / t.wick for t in compared}
    yield Target("chains, least speed over torch.compile and JAX", over_compiled, at_least=1)
    over_numexpr = {t.name: t.numexpr / t.wick for t in compared}
    yield Target("chains, least speed over numexpr", over_numexpr, at_least=1)

    of_floor = {t.name: t.wick / t.floor for t in timings}
    yield Target("chains, times the floor of their passes", of_floor, at_most=1.25)
    extra = {t.name: t.extra_bytes / MB for t in timings if t.reduces}
    yield Target("chains that end in a reduction, extra MB", extra, at_most=16)
