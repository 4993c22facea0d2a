"""Times a case for Wick, its peers and the floor, and checks the results."""

import ctypes
import functools
import statistics
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

import wick
from bench import arrays
from bench.arrays import Array
from bench.cases import Case
from bench.peers import Calls
from c_api import to_numpy
from support import BUILD

TURN = 0.025  # seconds of calls that a contender gets in each round
PAUSE = 0.02  # for the last contender's threads to stop spinning
OUTRUN = 2  # a peer that takes so many times as long as another sits out later rounds


@dataclass(frozen=True)
class Timing:
    """In seconds."""

    name: str
    group: str
    op: str
    wick: float
    floor: float
    peers: dict[str, float]

    @property
    def fastest_peer(self) -> str:
        return min(self.peers, key=self.peers.__getitem__)

    @property
    def over_torch(self) -> float:
        return self.peers["PyTorch"] / self.wick

    @property
    def over_fastest_peer(self) -> float:
        return self.peers[self.fastest_peer] / self.wick

    @property
    def of_floor(self) -> float:
        return self.wick / self.floor


@functools.cache
def _floor_parts() -> tuple[Any, NDArray[np.uint8], NDArray[np.uint8]]:
    function = ctypes.CDLL(str(BUILD / "bench/libfloor.so")).floor_seconds
    function.restype = ctypes.c_double
    function.argtypes = [*(ctypes.c_void_p, ctypes.c_size_t) * 2, ctypes.c_int, ctypes.c_double]
    return function, arrays.huge_bytes(512 << 20), arrays.huge_bytes(256 << 20)


def floor_turn(read: int, written: int, threads: int, source: NDArray[Any] | None = None) -> float:
    function, huge, target = _floor_parts()
    source = huge if source is None else source
    assert read <= source.nbytes and written <= target.size
    return float(function(source.ctypes.data, read, target.ctypes.data, written, threads, TURN))


def turn(call: Callable[[], object]) -> float:
    """Two calls at least, as the first finds the threads asleep. A result is dropped in time."""
    times: list[float] = []
    end = time.perf_counter() + TURN
    while len(times) < 2 or time.perf_counter() < end:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def median_times(
    turns: Mapping[str, Callable[[], float]], rounds: int, rivals: Collection[str] = ()
) -> dict[str, float]:
    """The median of interleaved rounds. Of the rivals, only the fastest matters."""
    times: dict[str, list[float]] = {name: [] for name in turns}
    for done in range(rounds):
        for name, take_turn in turns.items():
            is_outrun = (
                done > 0
                and name in rivals
                and min(times[name]) > OUTRUN * min(min(times[other]) for other in rivals)
            )
            if not is_outrun:
                time.sleep(PAUSE)
                times[name].append(take_turn())
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def show_times(case: str, times: dict[str, float]) -> None:
    figures = ", ".join(f"{name} {seconds * 1e3:.2f}" for name, seconds in times.items())
    print(f"{case}, ms: {figures}", flush=True)


def _arguments(case: Case, convert: Callable[[Array], Any]) -> list[Any]:
    def converted(arg: Any) -> Any:
        if isinstance(arg, list):
            return [converted(item) for item in arg]
        return convert(arg) if isinstance(arg, Array) else arg

    return [converted(arg) for arg in case.args]


def as_tuple(found: Any) -> tuple[Any, ...]:
    return found if isinstance(found, tuple) else (found,)


def _check(case: Case, results: tuple[wick.Tensor, ...]) -> int:
    """Compares the results with PyTorch's in float64, and returns their size in bytes."""
    moves = case.group in ("copy", "shuffle", "transpose")
    convert = arrays.as_torch if moves else arrays.as_float64
    answers = as_tuple(case.torch(*_arguments(case, convert)))
    values = [torch.from_numpy(to_numpy(result)) for result in results]
    size = sum(
        v.numel() * getattr(torch, r.dtype).itemsize for r, v in zip(results, values, strict=True)
    )
    if case.op == "median" and len(values) == 2:  # PyTorch may point at any of equal values
        x, dim = arrays.as_float64(case.args[0]), case.options["dim"]
        values[1] = x.take_along_dim(values[1].unsqueeze(dim), dim).squeeze(dim)
        answers = answers[0], answers[0]
    for result, ours, answer in zip(results, values, answers, strict=True):
        rounds = ours.is_floating_point() and convert is arrays.as_float64
        error = 1e-2 if result.dtype == "bfloat16" else 1e-6
        theirs = answer.to(ours.dtype)
        right = torch.equal(ours, theirs) or (rounds and torch.allclose(ours, theirs, error, 1e-6))
        if ours.shape != theirs.shape or not right:
            raise SystemExit(f"{case.name}: the result is wrong")
    return int(size)


def measure(case: Case, threads: int, rounds: int) -> Timing:
    call: Callable[[], Any] = functools.partial(
        getattr(wick, case.op), *_arguments(case, arrays.as_wick), **case.options
    )
    written = _check(case, as_tuple(call()))
    inputs = [x for arg in case.args for x in (arg if isinstance(arg, list) else [arg])]
    read = sum(arrays.as_torch(x).nbytes for x in inputs if isinstance(x, Array))

    peers: Calls = {"PyTorch": functools.partial(case.torch, *_arguments(case, arrays.as_torch))}
    if case.numpy:
        peers["NumPy"] = functools.partial(case.numpy, *_arguments(case, arrays.as_numpy))
    peers |= case.others()
    turns = {name: functools.partial(turn, run) for name, run in {"wick": call, **peers}.items()}
    mapping = arrays.as_numpy(inputs[0]) if case.group == "mapped" else None
    turns["floor"] = functools.partial(floor_turn, read, written, threads, mapping)
    times = median_times(turns, rounds, peers)
    return Timing(case.name, case.group, case.op, times.pop("wick"), times.pop("floor"), times)
