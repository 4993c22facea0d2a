"""The speed targets, and whether a run met them."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from bench.cases import INPUTS, ONE_PASS
from bench.timing import Timing


@dataclass(frozen=True)
class Target:
    """A bound on each case's figure, or on their geometric mean."""

    text: str
    figures: dict[str, float]
    at_least: float = 0
    at_most: float = float("inf")
    on_average: bool = False

    def holds(self, figure: float) -> bool:
        return self.at_least <= figure <= self.at_most

    @property
    def worst_first(self) -> list[tuple[str, float]]:
        return sorted(self.figures.items(), key=lambda item: item[1], reverse=not self.at_least)

    @property
    def figure(self) -> float:
        if self.on_average:
            return statistics.geometric_mean(self.figures.values())
        return self.worst_first[0][1]

    @property
    def met(self) -> bool:
        return self.holds(self.figure)

    def __str__(self) -> str:
        bound = f"at least {self.at_least:g}" if self.at_least else f"at most {self.at_most:g}"
        text = f"{'met   ' if self.met else 'MISSED'} {self.text}: {self.figure:.2f} ({bound})"
        if len(self.figures) == 1:
            return text
        outside = sum(not self.holds(figure) for figure in self.figures.values())
        if outside and not self.on_average:
            text += f"; {outside} of {len(self.figures)} cases miss"
        worst = ", ".join(f"{name} {figure:.2f}" for name, figure in self.worst_first[:4])
        return f"{text}\n         worst: {worst}"


def throughput(timings: list[Timing]) -> Iterator[Target]:
    reductions = [t for t in timings if t.group in INPUTS]
    over_torch = {t.name: t.over_torch for t in reductions}
    over_peer = {t.name: t.over_fastest_peer for t in reductions}
    yield Target("reductions, mean speed over PyTorch", over_torch, at_least=6, on_average=True)
    yield Target("reductions, mean speed over the fastest peer", over_peer, 3.5, on_average=True)
    yield Target("reductions, least speed over the fastest peer", over_peer, at_least=0.95)
    figures = {t.name: t.over_fastest_peer for t in reductions if t.op == "logsumexp"}
    yield Target("logsumexp, speed over the fastest peer", figures, at_least=2)

    for group in INPUTS:
        one_pass = [t for t in timings if t.group == group and t.op in ONE_PASS]
        text = f"one-pass reductions, {group}"
        if group == "cached":
            figures = {t.name: t.over_fastest_peer for t in one_pass}
            yield Target(f"{text}, mean speed over the fastest peer", figures, 2.5, on_average=True)
        else:
            figures = {t.name: t.of_floor for t in one_pass}
            yield Target(f"{text}, times the floor", figures, at_most=1.25)
    for group, text, bound in (
        ("copy", "copying shape ops", 1.5),
        ("transpose", "transposes", 2),
        ("shuffle", "element-wise indexing", 2.5),
    ):
        figures = {t.name: t.of_floor for t in timings if t.group == group}
        yield Target(f"{text}, times the floor", figures, at_most=bound)


def latency(small_ops: dict[str, float], commands: dict[str, float]) -> Iterator[Target]:
    nanoseconds = {name: seconds * 1e9 for name, seconds in small_ops.items()}
    yield Target("a small op from C, ns", nanoseconds, at_most=300)
    for name, bound in (("warm", 1.3), ("cold", 15)):
        if commands:
            ratio = {name: commands[name] / commands["true"]}
            yield Target(f"a {name} command, times /bin/true", ratio, at_most=bound)
