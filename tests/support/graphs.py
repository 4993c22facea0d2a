"""Random graphs of views, pointwise ops, line ops and reductions, on one matrix or stack of them.

A graph is a list of steps `(op, operands, options)`. An integer in a one-item tuple is an earlier
value, the first being the input.
"""

import math

import numpy as np

import c_api
from support.operands import run as run_op

REDUCERS = ("mean", "std", "sum", "amax", "amin", "logsumexp", "norm2", "var_mean", "max", "argmin")
LINE_OPS = ("softmax", "log_softmax", "cumsum", "cummax", "sort", "logcumsumexp")


def results(step, values):
    op, operands, options = step
    filled = [values[x[0]] if isinstance(x, tuple) else x for x in operands]
    return run_op(op, *filled, **options)


def run(graph, x):
    """All its values."""
    values = [x]
    for step in graph:
        values += results(step, values)
    return values


def _pointwise(rng, at, values):
    shape = values[at].shape
    fitting = [i for i, other in enumerate(values) if _broadcasts(other.shape, shape)]
    other = rng.choice([fitting[-1], fitting[-1], rng.choice(fitting)])
    if rng.random() < 0.3:
        return rng.choice(["tanh", "square", "neg", "abs"]), [(at,)], {}
    return rng.choice(["sub", "add", "mul"]), [(at,), rng.choice([(other,)] * 4 + [0.75])], {}


def _broadcasts(small, large):
    pairs = zip(reversed(small), reversed(large), strict=False)
    return len(small) <= len(large) and all(a in (1, b) for a, b in pairs)


def _view(rng, at, values):
    shape = values[at].shape
    dim = rng.randrange(len(shape))
    factor = rng.choice([n for n in range(1, 13) if shape[-1] % n == 0])
    return rng.choice(
        [
            ("transpose", [(at,), 0, -1], {}),
            ("slice", [(at,)], {"dim": dim, "start": min(3, shape[dim] - 1)}),
            ("slice", [(at,)], {"dim": dim, "step": 2}),
            ("reshape", [(at,), [-1, shape[-1] // factor]], {}),
            ("reshape", [(at,), [shape[0], factor, -1]], {}),
        ]
    )


def _line(rng, at, values):
    x = values[at]
    dim = rng.choice([-1, -1, -1, rng.randrange(len(x.shape))])
    weights = np.random.default_rng(at).normal(size=(x.shape[-1], rng.choice([3, 70]))) / 8
    steps = [(op, [(at,)], {"dim": dim}) for op in rng.sample(LINE_OPS, 3)]
    steps += [("median", [(at,)], {"dim": dim, "keepdim": True})]
    steps += [("topk", [(at,), min(5, x.shape[dim])], {"dim": dim})]
    steps += [("matmul", [(at,), weights.astype(x.dtype)], {})] * (x.shape[-1] <= 512)
    return rng.choice(steps)


def _reduction(rng, at, values):
    op, ndim = rng.choice(REDUCERS), len(values[at].shape)
    options = {"keepdim": True, "dim": rng.choice([-1, -1, 0, rng.randrange(ndim)])}
    if op != "max" and rng.random() < 0.15:
        del options["dim"]
    return op, [(at,)], options


def draw(rng, shape, dtype, length):
    """Mostly on the newest of the large floating values, so that reductions are broadcast back."""
    graph, values = [], [c_api.meta(shape, dtype)]
    while len(graph) < length:
        floating = [i for i, x in enumerate(values) if x.dtype == dtype]
        large = [i for i in floating if math.prod(values[i].shape) * 6 >= math.prod(shape)]
        at = rng.choice([large[-1]] * 4 + [rng.choice(large), floating[-1]])
        (kind,) = rng.choices([_pointwise, _view, _line, _reduction], [9, 2, 2.5, 6])
        graph.append(kind(rng, at, values))
        values += results(graph[-1], values)
    return graph


def save_shards(rng, x, folder, dim=0):
    """Of uneven lengths, some empty. Gives their pattern."""
    folder.mkdir(parents=True)
    cuts = sorted(rng.randint(0, x.shape[dim]) for _ in range(rng.choice([1, 3, 5])))
    for number, part in enumerate(np.split(x, cuts, dim)):
        np.save(folder / f"{number}.npy", part)
    return folder / "*.npy"
