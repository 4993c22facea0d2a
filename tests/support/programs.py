"""Random programs of views, pointwise ops, reductions and copies on meta tensors."""

from dataclasses import dataclass

import c_api
import wick
from c_api.abi import DTYPES
from support.operands import sample
from support.seeds import chooser

SYMBOLS = ("B", "T", "C")
SIZES = (*SYMBOLS, *SYMBOLS, "2*B", "T+1", 1, 2, 3, 4)
MAX_DIMS = 5


@dataclass(frozen=True)
class Slot:
    """The value of that number: the inputs come first, then the last result of each step."""

    index: int


@dataclass(frozen=True)
class Step:
    op: str
    args: tuple
    options: dict

    def run(self, values):
        def filled(arg):
            if isinstance(arg, list):
                return [filled(item) for item in arg]
            return values[arg.index] if isinstance(arg, Slot) else arg

        return c_api.Call(self.op, *map(filled, self.args), **self.options).results()[-1]

    def bound(self, bindings):
        def number(arg):
            if isinstance(arg, list):
                return [number(item) for item in arg]
            return c_api.sym(arg, bindings) if isinstance(arg, str) else arg

        return Step(self.op, tuple(map(number, self.args)), self.options)


def _regrouped(rng, shape):
    """Splits or merges some dims. It may leave a size to infer."""
    sizes = []
    for size in shape:
        if sizes and rng.random() < 0.4:
            sizes[-1] = f"({sizes[-1]})*({size})"
        elif rng.random() < 0.15:
            sizes += [2, f"({size})//2"]
        else:
            sizes.append(size)
    if sizes and rng.random() < 0.4:
        sizes[rng.randrange(len(sizes))] = -1
    return sizes


def _random_step(rng, values):
    at = rng.choice([len(values) - 1] * 3 + [rng.randrange(len(values))])
    x, other = Slot(at), Slot(rng.randrange(len(values)))
    shape = c_api.layout(values[at]).shape
    dim, second = (rng.randrange(max(len(shape), 1)) for _ in range(2))
    size = shape[dim] if shape else 1
    start, length = rng.choice([(1, f"({size})-1"), (0, f"({size}+1)//2"), (-1, 1), (0, size)])
    reducing = {"dim": dim, "keepdim": rng.random() < 0.5}
    op, args, options = rng.choice(
        [
            ("transpose", [dim, second], {}),
            ("permute", [rng.sample(range(len(shape)), len(shape))], {}),
            ("unsqueeze", [dim], {}),
            ("squeeze", [], {"dim": dim}),
            ("narrow", [dim, start, length], {}),
            ("expand", [[rng.choice(SIZES) if n == 1 else -1 for n in (1, *shape)]], {}),
            ("reshape", [_regrouped(rng, shape)], {}),
            ("reshape", [_regrouped(rng, shape)], {}),
            ("flatten", [], {"start_dim": min(dim, second), "end_dim": max(dim, second)}),
            ("chunk", [2], {"dim": dim}),
            ("contiguous", [], {}),
            ("to", [], {"dtype": rng.choice(DTYPES)}),
            (rng.choice(["neg", "abs", "square"]), [], {}),
            (rng.choice(["add", "mul", "div", "lt"]), [other], {}),
            (rng.choice(["add", "mul", "sub", "eq"]), [rng.choice([other, 2, 0.5])], {}),
            (rng.choice(["sum", "mean", "amax", "argmin", "std", "median"]), [], reducing),
            (rng.choice(["cumsum", "diff"]), [], {"dim": dim}),
            ("flip", [[dim]], {}),
            ("repeat", [[rng.choice([1, 1, 2, "C"]) for _ in shape]], {}),
            ("repeat_interleave", [2], {"dim": dim}),
            (rng.choice(["cat", "stack"]), None, {"dim": dim}),
        ]
    )
    return Step(op, ([x, other],) if args is None else (x, *args), options)


class Program:
    """Its steps are all valid at the hints, so some bindings meet the guards."""

    def __init__(self, seed, length=8):
        self.rng = rng = chooser(seed)
        self.hints = {name: rng.randint(2, 4) for name in SYMBOLS}
        first = [*rng.sample(SYMBOLS, len(SYMBOLS))]
        shapes = [first, [rng.choice([n, n, 1, rng.choice(SIZES)]) for n in first]]
        self.inputs = [c_api.meta(self._hinted(s), rng.choice(DTYPES)) for s in shapes]
        self.values, self.steps = [*self.inputs], []
        while len(self.steps) < length:
            step = _random_step(rng, self.values)
            try:
                result = step.run(self.values)
                shape = c_api.layout(result, self.hints).shape
            except wick.Error:
                continue
            if len(shape) <= MAX_DIMS and 0 not in shape and max(shape, default=0) <= 200:
                self.steps.append(step)
                self.values.append(result)

    def __repr__(self):
        inputs = [str(c_api.layout(x)) for x in self.inputs]
        return "\n".join([*inputs, *map(str, self.steps)])

    def _hinted(self, shape):
        return [f"{n}={self.hints[n]}" if n in self.hints else n for n in shape]

    def random_bindings(self):
        return {n: self.rng.choice([h, h, self.rng.randint(1, 6)]) for n, h in self.hints.items()}

    def admits(self, bindings):
        try:
            for value in self.values:
                c_api.check_guards(value, bindings)
        except wick.Error:
            return False
        return True

    def real_inputs(self, bindings):
        return [sample(c_api.layout(x, bindings).shape, x.dtype).tensor() for x in self.inputs]

    def real_values(self, bindings):
        values = self.real_inputs(bindings)
        for step in self.steps:
            values.append(step.bound(bindings).run(values))
        return values

    def overflows(self, bindings):
        """Whether a sum of integers is refused when the steps run one by one."""
        try:
            self.real_values(bindings)
        except wick.Error as error:
            if "does not fit" not in str(error):
                raise
            return True
        return False
