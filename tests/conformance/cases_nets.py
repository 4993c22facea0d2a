"""Embeddings, classification losses and group normalisation, with their gradients."""

import itertools
import math

import numpy as np
import torch
from cases_shape import integers
from framework import Case, cases
from torch.nn import functional

from c_api.abi import DTYPES
from support.operands import FLOATS, LAYOUTS, operand, sample
from support.seeds import generator

aten = torch.ops.aten
REDUCTIONS = ("none", "mean", "sum")
OUT_OF_RANGE = (-(2**63), -1, 4, 2**32, 2**63 - 1)


def labels(shape, count, dtype="int64", layout="dense"):
    return integers(generator(count).integers(0, max(count, 1), shape), dtype, layout)


def positive(shape, dtype="float32", layout="dense"):
    return sample(shape, dtype, layout, "positive")


@cases("embedding", reference=lambda weight, at, **rest: functional.embedding(at, weight, **rest))
def embeddings(op):
    for dtype, layout in itertools.product(DTYPES, LAYOUTS):
        yield Case(sample((4, 3), dtype, layout), labels((2, 5), 4, layout=layout))
    for shape, at in itertools.product(
        [(4, 3), (4, 0), (), (4,), (4, 3, 2)], [(), (0,), (2, 0, 3)]
    ):
        yield Case(sample(shape), labels(at, 4))
    table = sample((4, 3))
    yield from (Case(table, labels((5,), 4, dtype)) for dtype in DTYPES)
    yield from (Case(table, integers([0, index])) for index in OUT_OF_RANGE)
    for padding in (-4, 0, 3):
        yield Case(table, labels((5,), 4), padding_idx=padding, scale_grad_by_freq=True)
    # PyTorch refuses these by an assertion.
    yield from (Case(table, labels((5,), 4), padding_idx=row).refused() for row in (-5, 4))


def table_gradient(grad, indices, rows, padding_idx=None, scale_grad_by_freq=False):
    padding = -1 if padding_idx is None else range(rows)[padding_idx]
    return aten.embedding_dense_backward(grad, indices, rows, padding, scale_grad_by_freq)


@cases("embedding_backward", reference=table_gradient, ulps=1, scale=1.0)
def embedding_gradients(op):
    for dtype, layout in itertools.product(FLOATS, LAYOUTS):
        yield Case(sample((2, 5, 3), dtype, layout), labels((2, 5), 4, layout=layout), 6)
    for shape in [(3,), (0, 3), (5, 0), (7, 1100)]:
        yield Case(sample(shape), labels(shape[:-1], 4), 4)
    grad, at = sample((9, 3)), labels((9,), 4)
    yield from (Case(grad, labels((9,), 4, dtype), 4) for dtype in DTYPES)
    for padding, scaled in itertools.product((-5, -4, -1, 0, 3, 4), (False, True)):
        yield Case(grad, at, 4, padding_idx=padding, scale_grad_by_freq=scaled)
    # PyTorch passes over an index out of range.
    yield from (Case(sample((2, 3)), integers([0, i]), 4).refused() for i in OUT_OF_RANGE)
    yield Case(grad, at, -1)
    yield Case(grad, labels((8,), 4), 4).refused()
    yield Case(sample(()), labels((), 4), 4).refused()
    yield Case(sample((9, 3), "int32"), at, 4).refused()


def classifications():
    """An input, a target of classes, and options: valid or not."""
    shapes = [(4,), (6, 4), (3, 4, 5), (2, 4, 3, 2), (2, 4, 1, 3, 2), (0, 4), (2, 4, 0), (3, 37)]
    for shape, reduction in itertools.product(shapes, REDUCTIONS):
        count = shape[len(shape) > 1]
        target = labels(shape[:1] + shape[2:] if len(shape) > 1 else (), count)
        for extra in ({}, {"weight": positive((count,))}, {"ignore_index": 2}):
            yield sample(shape), target, {"reduction": reduction, **extra}
    for dtype, layout in itertools.product(FLOATS, LAYOUTS):
        weight = positive((4,), dtype, layout)
        target = labels((3, 5), 4, layout=layout)
        yield sample((3, 4, 5), dtype, layout), target, {"weight": weight}
    x, target = sample((2, 4)), labels((2,), 4)
    for dtype in DTYPES:
        yield sample((2, 4), dtype), target, {}
        yield x, labels((2,), 4, dtype), {}
        yield x, target, {"weight": positive((4,), dtype)}
    for label in (*OUT_OF_RANGE, -100):
        yield x, integers([0, label]), {}
    yield x, integers([-100, -100]), {}
    yield x, target, {"weight": positive((3,))}
    yield x, target, {"reduction": "most"}
    for shape in [(3,), (2, 1), ()]:
        yield x, labels(shape, 4), {}
    for shape in [(1,), (2,)]:
        yield sample((4,)), labels(shape, 4), {}
    yield sample(()), labels((), 1), {}


@cases("nll_loss", reference=functional.nll_loss, ulps=1, scale=1.0)
def likelihoods(op):
    yield from (Case(x, target, **options) for x, target, options in classifications())


def as_batch(x, target):
    """PyTorch's own forward and backward ops take two dims at most."""
    if x.ndim <= 2:
        return x, target
    return x.movedim(1, -1).flatten(0, -2), target.flatten()


def likelihood_forward(x, target, weight=None, reduction="mean", ignore_index=-100):
    code = REDUCTIONS.index(reduction)
    loss, total = aten.nll_loss_forward(*as_batch(x, target), weight, code, ignore_index)
    return loss.reshape(target.shape) if loss.ndim else loss, total


@cases("nll_loss_forward", reference=likelihood_forward, ulps=1, scale=1.0)
def likelihoods_with_weight(op):
    yield from likelihoods(op)


def likelihood_gradient(grad, x, target, total, weight=None, reduction="mean", ignore_index=-100):
    likelihood_forward(x, target, weight, reduction, ignore_index)  # for its checks
    if x.ndim == 1:
        target = target.reshape(())  # PyTorch takes [1] only going forward
    flat = grad.flatten() if grad.ndim > 1 else grad
    code = REDUCTIONS.index(reduction)
    rows = aten.nll_loss_backward(flat, *as_batch(x, target), weight, code, ignore_index, total)
    return rows if x.ndim <= 2 else rows.reshape(*target.shape, x.shape[1]).movedim(-1, 1)


@cases("nll_loss_backward", reference=likelihood_gradient, ulps=1)
def likelihood_gradients(op):
    for x, target, options in classifications():
        shape = target.shape if options.get("reduction") == "none" else ()
        yield Case(sample(shape, x.dtype), x, target, positive((), x.dtype), **options)
    x, target, one = sample((2, 4)), labels((2,), 4), positive(())
    yield Case(sample((2,)), x, target, one)
    yield Case(sample((3,)), x, target, one, reduction="none")
    yield Case(one, x, target, positive((2,)))
    yield Case(positive((), "float64"), x, target, one)


@cases("cross_entropy", reference=functional.cross_entropy, ulps=2)
def entropies(op):
    for (x, target, options), smoothing in itertools.product(classifications(), (0.0, 0.25)):
        case = Case(x, target, **options, label_smoothing=smoothing)
        # PyTorch's smoothing alone trips over these targets.
        if not smoothing or (target.dtype != "uint8" and (x.ndim, target.ndim) != (1, 1)):
            yield case
    shapes = [(4,), (6, 4), (3, 4, 5), (0, 4), (2, 4, 0)]
    for shape, reduction, smoothing in itertools.product(shapes, REDUCTIONS, (0.0, 0.25, 1.0)):
        for extra in ({}, {"weight": positive((4,))}):
            options = {"reduction": reduction, "label_smoothing": smoothing, **extra}
            yield Case(sample(shape), positive(shape, layout="transposed"), **options)
    for first, second in itertools.product(FLOATS, FLOATS):
        yield Case(sample((3, 4), first), positive((3, 4), second))
    x = sample((3, 4))
    yield Case(x, positive((3, 4)), weight=positive((4,), "float64"))
    yield Case(x, positive((3, 4)), ignore_index=1)
    yield Case(x, labels((3, 4), 4))
    yield Case(x, labels((3,), 4), label_smoothing=1.5)
    yield Case(x, labels((3,), 4), label_smoothing=-0.5).refused()
    odd = [-math.inf, math.inf, math.nan, 1e30, 0.0]
    rows = operand(np.array(list(itertools.product(odd, odd))))
    yield Case(rows, labels((25,), 1), reduction="none")


def normalisations():
    """An input, its groups, and options: valid or not."""
    for shape, groups in itertools.product([(3, 6), (2, 6, 5), (2, 6, 3, 150), (0, 6, 2)], (1, 3)):
        weight, bias = sample((6,), seed=1), sample((6,), seed=2)
        for options in ({}, {"weight": weight}, {"bias": bias, "eps": 0.5}):
            yield sample(shape), groups, options
    for dtype, layout in itertools.product(FLOATS, LAYOUTS):
        for other in sorted({dtype, "float32"}):
            options = {"weight": sample((4,), other, layout), "bias": positive((4,), other)}
            yield sample((3, 4, 5), dtype, layout), 2, options
    for dtype in DTYPES:
        yield sample((2, 4, 3), dtype), 2, {}
    x = sample((2, 4, 3))
    yield from ((x, groups, {}) for groups in (3, 4, 8))
    yield x, 2, {"weight": sample((3,))}
    yield x, 2, {"bias": sample((2, 2))}
    yield x, 2, {"weight": sample((4,), "float64")}


@cases("group_norm", reference=torch.group_norm, ulps=1, scale=1.0)
def group_norms(op):
    yield from (Case(x, groups, **options) for x, groups, options in normalisations())
    yield from (Case(sample(shape), 2) for shape in [(2, 4, 0), (2, 0, 3)])
    yield from (Case(sample((2, 4)), groups).refused() for groups in (0, -2))
    yield Case(sample((4,)), 2)


def sizes(x):
    return x.shape[0], x.shape[1], math.prod(x.shape[2:])


def native_norm(x, groups, weight=None, bias=None, eps=1e-5):
    return aten.native_group_norm(x.contiguous(), weight, bias, *sizes(x), groups, eps)


@cases("native_group_norm", ulps=1, scale=1.0, reference=native_norm)
def native_group_norms(op):
    yield from group_norms(op)


def norm_gradients(grad, x, mean, rstd, groups, weight=None, bias=None, eps=1e-5):
    native_norm(x, groups, weight, bias, eps)  # for its checks
    weight = torch.ones(x.shape[1], dtype=mean.dtype) if weight is None else weight
    tensors = (tensor.contiguous() for tensor in (grad, x, mean, rstd, weight))
    return aten.native_group_norm_backward(*tensors, *sizes(x), groups, [True] * 3)


@cases("native_group_norm_backward", reference=norm_gradients, ulps=1, scale=4.0)
def group_norm_gradients(op):
    for x, groups, options in normalisations():
        dtype = options.get("weight", x).dtype
        moments = sample((x.shape[0], groups), dtype), positive((x.shape[0], groups), dtype)
        yield Case(sample(x.shape, x.dtype, "transposed", seed=3), x, *moments, groups, **options)
    x, moment = sample((2, 4, 3)), positive((2, 2))
    yield Case(sample((2, 4, 2)), x, moment, moment, 2).refused()
    yield Case(x, x, positive((2, 1)), moment, 2).refused()
    yield Case(x, x, moment, positive((2, 2), "float64"), 2).refused()
