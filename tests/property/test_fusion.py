"""Random programs give the same bits, layouts and errors with fusion on and off.

WICK_EXAMPLES=2000 runs more of them.
"""

import collections
import ctypes
import functools
import io
import math
import os
from dataclasses import dataclass, field
from pathlib import Path

import io_binding
import numpy as np
import pytest

import c_api
import wick
from c_api import from_numpy, to_numpy
from c_api.abi import DTYPES, Writer, untyped
from c_api.tensors import pointer
from support.operands import FILLS, FLOATS, LAYOUTS, WRITABLE_LAYOUTS, operand, run, sample
from support.outcomes import attempt, described
from support.seeds import chooser, generator
from wick._table import ParamType, ops

EXAMPLES = int(os.environ.get("WICK_EXAMPLES", "60"))

SMALL = [(), (1,), (7,), (0, 3), (3, 1, 2), (4, 6), (6, 6), (2, 3, 4, 5), (17, 33)]
TILES = [(1023,), (1025,), (4097,), (3, 2051), (2051, 3), (65, 130), (96, 96), (5, 33, 18)]
THREADED = [(140_001,), (384, 384), (3, 50_001), (50_001, 3), (130, 1100), (20, 70, 100)]
MAX_ELEMENTS = 320_000

UNARY = ("neg", "abs", "square", "sqrt", "exp", "log")
BINARY = ("add", "sub", "mul", "div") * 3 + ("eq", "ne", "lt", "le", "gt", "ge")
NUMBERS = (True, 0, 2, -3, 300, 0.5, -1.25, 0.1, 1e10)
REDUCTIONS = [op for op in ops().values() if op.family == "reduction"]
REQUIRED = {"q": 0.3, "k": 1, "condition": "gt"}


@dataclass(frozen=True)
class Slot:
    index: int


@dataclass(frozen=True)
class Step:
    """An op, or one of ACTIONS. It may write into a new tensor of this dtype, shape and layout."""

    op: str
    args: list
    options: dict = field(default_factory=dict)
    out: tuple = ()


def _cast(rng):
    return rng.choice([*DTYPES, *FLOATS, "float32"])


def _pointwise(rng, x, shape, other):
    op = rng.choice(BINARY)
    options = {"alpha": rng.choice(NUMBERS)} if op in ("add", "sub") and rng.random() < 0.2 else {}
    return rng.choice(
        [
            Step(rng.choice(UNARY), [x]),
            Step("to", [x], {"dtype": _cast(rng)}),
            Step(op, rng.sample([x, rng.choice(NUMBERS)], 2), options),
            Step(op, rng.sample([x, other], 2), options),
            Step(op, [x, rng.choice([x, other])], options),
        ]
    )


def _factors(rng, count):
    factor = rng.choice([n for n in range(1, 70) if count % n == 0])
    return rng.sample([factor, count // factor], 2)


def _view(rng, x, shape, other):
    ndim, count = len(shape), math.prod(shape)
    dim, second = (rng.randrange(max(ndim, 1)) for _ in range(2))
    size = shape[dim] if shape else 1
    start = rng.choice([0, 1, size // 3])
    rows, columns = _factors(rng, count // 4 or 1)
    strides = rng.choice([[columns, 1], [1, 1], [0, 2], [2, rows + 1], [columns + 3, 2]])
    return rng.choice(
        [
            Step("transpose", [x, dim, second]),
            Step("permute", [x, rng.sample(range(ndim), ndim)]),
            Step("slice", [x], {"dim": dim, "start": start, "step": rng.choice([1, 2, 3])}),
            Step("narrow", [x, dim, start, rng.choice([size - start, size // 2, 1])]),
            Step("select", [x, dim, rng.choice([0, -1, size // 2, size])]),
            Step("unsqueeze", [x, dim]),
            Step("expand", [x, [rng.choice([1, 2, 5]) if n == 1 else n for n in (1, *shape)]]),
            Step("reshape", [x, _factors(rng, count)]),
            Step("flatten", [x], {"start_dim": min(dim, second), "end_dim": max(dim, second)}),
            Step("as_strided", [x, [rows, columns], strides], {"storage_offset": start}),
        ]
    )


def _reduction(rng, x, shape, other):
    op = rng.choice([ops()[rng.choice(["sum", "std", "amax"])], *rng.sample(REDUCTIONS, 3)])
    params = {param.name: param for param in op.params}
    args = rng.sample([x, other], 2) if "other" in params else [x]
    args += [REQUIRED[name] for name in params if name in REQUIRED]
    options = {}
    if "dim" in params and shape and rng.random() < 0.8:
        dims = rng.sample(range(len(shape)), rng.choice([1, rng.randint(1, len(shape))]))
        options["dim"] = dims if params["dim"].type is ParamType.INTS else dims[0]
    if "keepdim" in params:
        options["keepdim"] = rng.random() < 0.6
    if "dtype" in params and rng.random() < 0.15:
        options["dtype"] = _cast(rng)
    if op.name == "bincount":  # its result is as long as the largest value
        return Step("where", [x, other, 1])
    return Step(op.name, args, options)


def _copy(rng, x, shape, other):
    dim = rng.randrange(max(len(shape), 1))
    return rng.choice(
        [
            Step("contiguous", [x]),
            Step("flip", [x, [dim]]),
            Step("roll", [x, 5], {"dims": dim}),
            Step("repeat", [x, [rng.choice([1, 1, 2]) for _ in shape]]),
            Step("repeat_interleave", [x, 2], {"dim": dim}),
            Step(rng.choice(["cat", "stack"]), [[x, other]], {"dim": dim}),
            Step("index_select", [x, np.array([0, 2, 0])], {"dim": dim}),
            Step("where", [sample(shape, "bool").stored, x, other]),
            Step("mse_loss", [x, other]),
        ]
    )


def _action(rng, x, shape, other):
    return Step(rng.choice(["save", "compute", "text" if math.prod(shape) < 9999 else "show"]), [x])


def _saved(x):
    file = io.BytesIO()
    write = Writer(lambda _, data, count: file.write(ctypes.string_at(data, count)) == count)
    if untyped.wick_save_stream(pointer(x), b"x.npy", write, None, None):
        raise c_api.last_error()
    return described(io_binding.load_bytes(file.getvalue()))


ACTIONS = {
    "save": _saved,
    "compute": described,
    "text": io_binding.text,
    "show": lambda x: io_binding.text(x, form="preview"),
}


class Machine:
    """Runs steps on numbered values, and logs all that can be seen without computing one."""

    def __init__(self, inputs):
        self.values = dict(enumerate(x.tensor() for x in inputs))
        self.count = len(inputs)
        self.log = []
        self.tally = collections.Counter()

    def _filled(self, arg):
        if isinstance(arg, list):
            return [self._filled(item) for item in arg]
        return self.values[arg.index] if isinstance(arg, Slot) else arg

    def _call(self, step, args):
        options = dict(step.options)
        if step.out:
            dtype, shape, layout = step.out
            buffer = operand(np.full(shape, 77), dtype, layout)
            options["out"] = buffer.tensor(writable=True)
        results = run(step.op, *args, **options)
        if step.out:
            return described(buffer.tensor())
        for result in results:
            if math.prod(result.shape) <= MAX_ELEMENTS:
                self.values[self.count] = result
                self.count += 1
        is_pointwise = ops()[step.op].family in ("pointwise", "comparison")
        if is_pointwise and math.prod(results[0].shape) > 1:  # a lone number is never deferred
            self.tally["pointwise"] += 1
            self.tally["deferred"] += c_api.residence(results[0]) == "pending"
        return [(x.dtype, x.shape, x.stride(), x.storage_offset()) for x in results]

    def run(self, step):
        args = self._filled(step.args)
        if step.op == "free":
            del self.values[step.args[0].index]
            self.log.append((None, None))
        elif step.op in ACTIONS:
            self.log.append(attempt(ACTIONS[step.op], *args))
        else:
            if ops()[step.op].family == "reduction":
                tensors = [x for x in args if isinstance(x, wick.Tensor)]
                self.tally["reductions"] += 1
                self.tally["fused"] += "pending" in map(c_api.residence, tensors)
            self.log.append(attempt(self._call, step, args))


@functools.cache
def _broadcast_size(a, b):
    try:
        return math.prod(np.broadcast_shapes(a, b))
    except ValueError:
        return None


def _next_step(rng, values, pointwise_weight):
    """Mostly on the newest of the big values, so that a reduction does not end the program."""
    shapes = {at: values[at].shape for at in [*values][:2] + [*values][-8:]}
    most = max(map(math.prod, shapes.values()))
    big = [at for at, shape in shapes.items() if math.prod(shape) * 8 >= most]
    at = rng.choice([big[-1]] * 4 + [rng.choice([*shapes])])
    shape = shapes[at]
    sizes = {i: _broadcast_size(shape, other) for i, other in shapes.items()}
    fitting = [i for i, size in sizes.items() if size is not None and size <= MAX_ELEMENTS]
    misfits = [i for i, size in sizes.items() if size is None]
    other = rng.choice(misfits if misfits and rng.random() < 0.03 else fitting)
    if len(values) > 3 and rng.random() < 0.25:
        return Step("free", [Slot(rng.choice([i for i in values if i != big[-1]]))])
    kinds = _pointwise, _view, _reduction, _copy, _action
    (kind,) = rng.choices(kinds, [pointwise_weight, 5, 5, 1.5, 0.7])
    return kind(rng, Slot(at), shape, Slot(other))


def _inputs(rng, shapes):
    shape = rng.choice(shapes)
    smaller = tuple(rng.choice([n, 1]) for n in shape[rng.randint(0, 1) :])
    return [
        sample(s, _cast(rng), rng.choice(["dense", rng.choice(LAYOUTS)]), rng.choice(FILLS), i)
        for i, s in enumerate((smaller, shape, shape))
    ]


@dataclass(frozen=True)
class Sharded:
    """An input that is loaded from several files."""

    pattern: Path
    dim: int

    def tensor(self):
        return wick.load(self.pattern, cat=self.dim)


def _sharded(rng, x, stem):
    if not x.ndim:
        return x
    dim = rng.choice([0, rng.randrange(x.ndim)])
    cuts = sorted(rng.randint(0, x.shape[dim]) for _ in range(3))
    for number, part in enumerate(np.split(x.values, cuts, dim)):
        np.save(f"{stem}-{number}.npy", part)
    return Sharded(Path(f"{stem}-*.npy"), dim)


def _run_unfused(rng, machine, length, pointwise_weight):
    """Makes the program up while it runs. Some steps are repeated with `out`."""
    steps = []
    while len(steps) < length:
        count = machine.count
        steps.append(step := _next_step(rng, machine.values, pointwise_weight))
        machine.run(step)
        if machine.count == count + 1 and rng.random() < 0.08:
            result = machine.values[count]
            out = result.dtype, result.shape, rng.choice(WRITABLE_LAYOUTS)
            steps.append(Step(step.op, step.args, step.options, out))
            machine.run(steps[-1])
    return steps


def check_program(seed, shapes, length, pointwise_weight, shard_folder=None):
    rng = chooser(seed)
    inputs = _inputs(rng, shapes)
    if shard_folder:
        inputs = [_sharded(rng, x, shard_folder / f"{seed}-{i}") for i, x in enumerate(inputs)]
    plain, fused = Machine(inputs), Machine(inputs)
    with c_api.using(isa=rng.choice(c_api.available_isas()), threads=1):
        c_api.set_fusion(False)
        try:
            steps = _run_unfused(rng, plain, length, pointwise_weight)
        finally:
            c_api.set_fusion(None)
        assert not plain.tally["deferred"]

        story = [f"seed {seed}", *map(repr, inputs)]
        with c_api.using(threads=rng.choice([1, 2, 3, 5])), c_api.fusing():
            for step, expected in zip(steps, plain.log, strict=True):
                story.append(f"{fused.count}: {step}")
                fused.run(step)
                if fused.log[-1] != expected:
                    story.append(f"{fused.log[-1]!s:.200}, not {expected!s:.200}")
                    pytest.fail("\n".join(story), pytrace=False)
            for at in rng.sample([*plain.values], len(plain.values)):
                if described(fused.values.pop(at)) != described(plain.values[at]):
                    pytest.fail("\n".join([*story, f"value {at} differs"]), pytrace=False)
    return fused.tally


@pytest.mark.parametrize(
    ("shapes", "length", "pointwise_weight", "programs"),
    [
        pytest.param(SMALL, 30, 10, max(2 * EXAMPLES, 120), id="small"),  # enough for the shares
        pytest.param(TILES, 30, 10, 2 * EXAMPLES, id="tiles"),
        pytest.param(THREADED, 20, 10, EXAMPLES // 2, id="threaded"),
        pytest.param(TILES, 200, 150, EXAMPLES // 6, id="deep"),
    ],
)
def test_programs(shapes, length, pointwise_weight, programs):
    before = c_api.memory_used()
    tally = collections.Counter()
    for seed in range(programs):
        tally += check_program(seed, shapes, length, pointwise_weight)
    assert tally["deferred"] > 0.9 * tally["pointwise"], tally
    assert tally["fused"] > 0.3 * tally["reductions"], tally
    assert c_api.memory_used() <= before


def test_programs_on_shards(tmp_path):
    for seed in range(EXAMPLES // 2):
        check_program(seed, TILES, 30, 10, tmp_path)


@pytest.mark.parametrize("columns", [40, 1089, 2048, 5000])
@pytest.mark.parametrize("op", ["var", "prod", "logsumexp"])
def test_columns_are_rounded_alike_through_a_buffer(op, columns):
    x = sample((250, columns), "float64").tensor()
    with c_api.fusing():
        pending = wick.neg(x)
    expected = getattr(wick, op)(wick.neg(x), dim=0)
    assert described(c_api.call(op, pending, dim=0)) == described(expected)


@pytest.mark.parametrize("source", ["uint8", "int8"])
@pytest.mark.parametrize("dtype", DTYPES)
def test_a_chain_on_bytes_that_is_looked_up(source, dtype):
    """The random programs seldom keep to one input for long enough."""
    x = sample((71, 131), source, fill="extreme").tensor()

    def results():
        rows = wick.slice(x, start=3)
        y = wick.mul(wick.exp(wick.div(rows, 37)), rows)
        y = wick.to(wick.sub(y, 0.45), dtype=dtype)
        view = wick.slice(wick.t(y), start=5, step=2)
        return wick.sum(view, dim=1), y

    expected = [*map(described, results())]
    with c_api.fusing():
        assert [*map(described, results())] == expected


def test_a_result_too_big_for_the_cache():
    """From 32 MiB on it is written by other instructions."""
    x = generator().standard_normal((9 << 20) + 5, np.float32)
    with c_api.fusing():
        result = from_numpy(x) * 3 + 1
    assert c_api.residence(result) == "pending"
    assert np.array_equal(to_numpy(result), x * 3 + 1)
