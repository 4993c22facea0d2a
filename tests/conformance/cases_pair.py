"""Reducers of pairs, against their formulas in float64 and against SciPy."""

import functools
import itertools
import math

import numpy as np
import torch
from framework import Case, cases
from scipy.spatial import distance

from c_api.abi import DTYPES
from support.operands import FLOATS, INTEGERS, LAYOUTS, operand, sample
from support.pairs import FORMULAS, formula, result_dtype

SCIPY_METRICS = {
    "cosine_distance": "cosine",
    "euclidean_distance": "euclidean",
    "manhattan_distance": "cityblock",
    "hamming_distance": "hamming",
    "jaccard_distance": "jaccard",
}


def reduced_dims(x, y, dim):
    ndim = max(x.ndim, y.ndim)
    listed = [dim] if isinstance(dim, int) else dim or range(ndim)
    if any(not -max(ndim, 1) <= d < max(ndim, 1) for d in listed):
        raise IndexError("no such dim")
    dims = tuple(d % ndim for d in listed) if ndim else ()
    first, second = ((1,) * (ndim - t.ndim) + t.shape for t in (x, y))
    if len(set(dims)) < len(dims) or any(first[d] != second[d] for d in dims):
        raise ValueError("a dim is repeated, or the operands differ in it")
    return dims


def reference(op, x, y, dim=None, keepdim=False, dtype=None, all_pairs=False, **options):
    read_as = dtype or torch.result_type(x, y)
    if dtype and not dtype.is_floating_point and op != "dot":
        raise TypeError("the dtype must be floating")
    if all_pairs:
        if x.ndim != 2 or y.ndim != 2 or dim not in (None, 1, -1):
            raise ValueError("all_pairs takes the rows of two matrices")
        x, y, dim = x[:, None], y[None], 2
    dims = reduced_dims(x, y, dim)
    wide = torch.float64 if read_as.is_floating_point else torch.int64
    values = formula(op, *(t.to(read_as).to(wide).numpy() for t in (x, y)), dims, **options)
    result = torch.from_numpy(np.expand_dims(values, dims) if keepdim else values)
    name = result_dtype(op, str(read_as).removeprefix("torch."))
    if name == "float32" and not read_as.is_floating_point:
        return result.to(torch.get_default_dtype())
    return result.to(dtype or getattr(torch, name))


def pair(first, second, dtype="float32", fill="normal", layout="dense"):
    return sample(first, dtype, layout, fill), sample(second, dtype, fill=fill, seed=1)


def shapes_and_dims():
    for dtype in DTYPES:
        for shape in ((), (0,), (1,), (7,), (2, 0, 3), (3, 1, 2)):
            for dim in (None, 0, -1, 1):
                yield Case(*pair(shape, shape, dtype, "positive"), dim=dim)
        for layout, dim in zip(LAYOUTS, itertools.cycle((0, [0, 2], -1, None))):
            yield Case(*pair((3, 4, 5), (3, 4, 5), dtype, "ties", layout), dim=dim, keepdim=True)
        for n, m, depth in ((3, 4, 5), (26, 30, 9), (0, 3, 2), (2, 3, 0), (1, 40, 3)):
            yield Case(*pair((n, depth), (m, depth), dtype, "ties"), all_pairs=True)
    yield Case(*pair((20, 4), (21, 4), fill="ties"), all_pairs=True, keepdim=True, dim=-1)
    # Only the first three agree in the reduced dims.
    for first, second, dim in (
        ((9, 6), (6,), -1),
        ((2, 1, 6), (5, 6), 2),
        ((6, 1), (6, 4), 0),
        ((9, 6), (6,), 0),
        ((9, 6), (6,), None),
        ((9, 6), (9, 1), 1),
        ((9, 6), (8, 6), 1),
        ((9, 6), (9, 6), [1, -1]),
    ):
        yield Case(*pair(first, second, fill="positive"), dim=dim)
    for first, second in (((3, 4), (4,)), ((3, 4), (3, 5)), ((3, 4), (3, 1)), ((2, 3, 4), (3, 4))):
        yield Case(*pair(first, second), all_pairs=True)
    yield Case(*pair((3, 3), (3, 3)), all_pairs=True, dim=0)


def on_stored(op, rows, *_, **__):
    return reference(op, rows, rows, all_pairs=True)


def odd_values(op):
    odd = (0, 1, -2, math.nan, math.inf, -math.inf)
    rows = list(itertools.product(odd, repeat=2))
    for dtype in FLOATS:
        x = operand(rows, dtype)
        yield Case(x, x, all_pairs=True)
        yield Case(operand(np.array(rows)[:, None], dtype), x, dim=-1)
    for dtype in INTEGERS:
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        x = operand([[low, low], [high, high], [high - 1, high], [0, 0]] * 5, dtype)
        if op == "dot" and dtype in ("int32", "int64"):
            yield Case(x, x, all_pairs=True).refused()
        elif op != "jaccard_distance" or dtype == "uint8":  # its sums cancel for signed extremes
            # The framework would round int64 operands to float64 for its wider run.
            kept = functools.partial(on_stored, op, torch.from_numpy(x.stored))
            yield Case(x, x, all_pairs=True).like(kept)
            yield Case(operand(x.values[:, None], dtype), x, dim=-1).like(kept)


def dtypes(op):
    for first, second in itertools.product(DTYPES, repeat=2):
        x, y = sample((17, 5), first, fill="positive"), sample((17, 5), second, fill="positive")
        yield Case(x, y, dim=1)
        yield Case(x, y, all_pairs=True)
        if op != "equals_with_eps" and second != "bool":
            yield Case(x, sample((17, 5), first, fill="ties"), dim=0, dtype=second)
            yield Case(x, sample((18, 5), first, fill="ties"), all_pairs=True, dtype=second)


def scipy_cdist(metric, x, y, all_pairs):
    return torch.from_numpy(distance.cdist(x, y, metric)).to(torch.get_default_dtype())


def own_cases(op):
    if op in SCIPY_METRICS:
        dtype = "bool" if op == "jaccard_distance" else "float32"  # SciPy's is of sets
        fill = "ties" if op == "hamming_distance" else "normal"
        case = Case(*pair((30, 12), (27, 12), dtype, fill), all_pairs=True)
        yield case.like(functools.partial(scipy_cdist, SCIPY_METRICS[op]))
    if op == "equals_with_eps":
        x = operand([[0], [1e-6], [0.05], [1], [1.05], [1000], [1000.001], [1050], [-1000]])
        for eps in (0, 1e-5, 0.1, math.inf):
            yield Case(x, x, all_pairs=True, eps=eps)
        for eps in (-1, math.nan):
            yield Case(x, x, eps=eps).refused()


@cases(*FORMULAS, ulps=1)
def pairs(op):
    # Their terms cancel, so the rounding of float64 counts relative to 1.
    cancels = op in ("cosine_similarity", "cosine_distance", "jaccard_distance")
    for case in itertools.chain(shapes_and_dims(), odd_values(op), dtypes(op), own_cases(op)):
        case.reference = case.reference or functools.partial(reference, op)
        in_float64 = "float64" in (case.options.get("dtype"), *(x.dtype for x in case.operands))
        yield case.within(1, scale=cancels * (1 if in_float64 else 2**-24))
