"""Reductions."""

import itertools
import math

import torch
from framework import Case, cases

from c_api.abi import DTYPES
from support.operands import FLOATS, assorted, sample

INF = math.inf


def inputs(*fills):
    return itertools.chain.from_iterable(assorted(fill=fill) for fill in fills)


def one_dim(x):
    """Options that name no dim or one, in range or not."""
    yield {}
    for dim in sorted({0, 1, -1, -x.ndim, x.ndim, -x.ndim - 1}):
        yield {"dim": dim}
    yield {"dim": 0, "keepdim": True}
    yield {"dim": -1, "keepdim": True}


def many_dims(x):
    yield from one_dim(x)
    yield {"keepdim": True}
    yield {"dim": [0, 0]}
    if x.ndim == 3:
        yield {"dim": [0, 2]}
        yield {"dim": [-1, 1], "keepdim": True}
        yield {"dim": [2, 0, 1]}
        yield {"dim": [1, -2]}


def all_dims_by_default(function):
    """PyTorch wants a `dim` beside `keepdim`, and logsumexp always does."""

    def reference(x, dim=None, **options):
        return function(x, dim=list(range(x.ndim)) if dim is None else dim, **options)

    return reference


def floating(function):
    """Wick takes integers. `dtype` converts the input first, as in torch.sum."""

    def reference(x, dtype=None, **options):
        default = x.dtype if x.is_floating_point() else torch.get_default_dtype()
        return function(x.to(dtype or default), **options)

    return reference


def keeping_dims(function):
    """For a function that takes a list of dims, but no `keepdim`."""

    def reference(x, dim=None, keepdim=False):
        shape = torch.zeros(x.shape).sum(dim, keepdim).shape
        return function(x, dim).reshape(shape)

    return reference


def prod(x, dim=None, keepdim=False, dtype=None):
    """torch.prod takes one dim at most."""
    shape = torch.zeros(x.shape).sum(dim, keepdim).shape
    dims = range(x.ndim) if dim is None else dim if isinstance(dim, list) else [dim]
    for one in dims or [0]:
        x = x.prod(one, keepdim=True, dtype=dtype)
    return x.reshape(shape)


def mean(x, dtype=None, **options):
    """Wick's mean takes integers, and is never a 16-bit float."""
    default = torch.float64 if x.dtype == torch.float64 else torch.get_default_dtype()
    return all_dims_by_default(torch.mean)(x, dtype=dtype or default, **options)


def norm(x, p=2, **options):
    return torch.linalg.vector_norm(x, p, **options)


def as_bool(function):
    """PyTorch keeps uint8."""
    return lambda x, dim=None, keepdim=False: function(x, dim=dim, keepdim=keepdim).bool()


REFERENCES = {
    "sum": all_dims_by_default(torch.sum),
    "nansum": all_dims_by_default(torch.nansum),
    "prod": prod,
    "mean": mean,
    "amax": torch.amax,
    "amin": torch.amin,
    "all": as_bool(torch.all),
    "any": as_bool(torch.any),
    "count_nonzero": keeping_dims(torch.count_nonzero),
    "logsumexp": floating(all_dims_by_default(torch.logsumexp)),
    "std": floating(torch.std),
    "var": floating(torch.var),
    "norm": floating(norm),
}


def reduction(op, x, **options):
    exact = op in ("amax", "amin")
    # Terms of a few units may cancel in a sum, and in the sum of a maximum and a logarithm.
    cancels = op == "logsumexp" or (op in ("sum", "nansum", "mean") and x.dtype == "float64")
    return Case(x, **options).like(REFERENCES[op]).within(0 if exact else 2, 8 * cancels)


@cases(*REFERENCES)
def over_dims(op):
    for x in inputs("unit" if op == "prod" else "normal"):
        for options in many_dims(x):
            yield reduction(op, x, **options)
    for dtype, fill in itertools.product(DTYPES, ("ties", "sparse", "extreme")):
        for options in ({}, {"dim": 0}, {"dim": 1}):
            yield reduction(op, sample((4, 5), dtype, fill=fill), **options)


@cases("sum", "nansum", "prod", "mean", "logsumexp", "std", "var", "norm")
def result_dtype(op):
    for source, target in itertools.product(DTYPES, repeat=2):
        case = reduction(op, sample((3, 4), source, fill="positive"), dim=0, dtype=target)
        yield case if target in FLOATS or op in ("sum", "nansum", "prod") else case.refused()


@cases("std", "var")
def correction(op):
    for dtype, value in itertools.product(DTYPES, (0, 1, 2, 0.5, -1, 4, 4.5, 30)):
        for options in ({}, {"dim": 0}):
            yield reduction(op, sample((4, 5), dtype), correction=value, **options)


@cases("norm")
def orders(op):
    for p in (0, 1, 2, 3, 0.5, 2.5, -1, -2, -0.5, INF, -INF):
        for dtype, fill in itertools.product(DTYPES, ("normal", "ties")):
            yield reduction(op, sample((4, 5), dtype, fill=fill), p=p, dim=1)
        for dtype, dim in itertools.product(FLOATS, (0, 1)):
            yield reduction(op, sample((4, 5), dtype, fill="extreme"), p=p, dim=dim)
        for shape, dim in (((), 0), ((0, 2), 0), ((0, 2), 1), ((3, 1), 1)):
            yield reduction(op, sample(shape), p=p, dim=dim)


@cases("max", "min", "argmax", "argmin")
def extremes(op):
    def with_bools(x, **options):
        """Wick finds the first true or false, where PyTorch's argmax and argmin refuse bool."""
        return getattr(torch, op)(x.to(torch.uint8), **options)

    for x in inputs("ties", "extreme"):
        for options in one_dim(x):
            case = Case(x, **options)
            yield case.like(with_bools) if x.dtype == "bool" and op.startswith("arg") else case


@cases("amax", "amin", "max", "min")
def input_cast_first(op):
    """PyTorch has no `dtype` here, nor below."""

    def reference(x, dim, dtype):
        return getattr(torch, op)(x.to(dtype), dim)

    for source, target in itertools.product(DTYPES, repeat=2):
        yield Case(sample((5, 4), source, fill="positive"), dim=0, dtype=target).like(reference)


@cases("argmax", "argmin", "count_nonzero")
def result_cast(op):
    def reference(x, dim, dtype):
        return getattr(torch, op)(x.double(), dim).to(dtype)

    for source, target in itertools.product(DTYPES, repeat=2):
        case = Case(sample((5, 4), source, fill="ties"), dim=0, dtype=target)
        yield case.refused() if target == "bool" else case.like(reference)
