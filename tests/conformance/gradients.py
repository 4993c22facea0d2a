"""The gradients of a conformance case, against PyTorch's and against finite differences.

What is differentiated is the sum of some of the op's results, each weighted at random.
"""

import copy
import functools

import framework
import numpy as np
import torch
from numpy.lib.stride_tricks import as_strided

import wick
from c_api import to_numpy
from support.operands import FLOATS, Operand, operand, rounded, run
from wick._table import ops

# The error allowed: a share of the element, and one of the largest element or of 1.
TOLERANCES = {
    "bfloat16": (2**-4, 2**-5),
    "float16": (2**-7, 2**-8),
    "float32": (2e-4, 2e-5),
    "float64": (1e-8, 1e-11),
}
STEP = 1e-6
POINTS_TO_TRY = 16  # of an operand, until one has a slope: many lie outside an op's domain

# These read one triangle, and their gradient is that for a matrix that stays symmetric.
OF_SYMMETRIC_MATRICES = {"cholesky", "eigh"}

# Where the derivative is infinite, and PyTorch gives a large number or NaN.
INFINITE_AT = {"digamma": lambda x: (x < 0) & (x == np.round(x)) & np.isfinite(x), "i0": np.isinf}


def substituted(case, replacements):
    """The case with other things in place of some operands."""

    def replaced(arg):
        if isinstance(arg, list | tuple):
            return [replaced(item) for item in arg]
        return replacements.get(arg, arg) if isinstance(arg, Operand) else arg

    other = copy.copy(case)
    other.args = replaced(case.args)
    other.options = {name: replaced(arg) for name, arg in case.options.items()}
    return other


def float64_copy(x, through="float64"):
    """With the same strides, and the same values in the gaps."""
    span = 1 + sum((n - 1) * stride for n, stride in zip(x.shape, x.strides, strict=True))
    memory = as_strided(x.stored, [span if x.stored.size else 0], [x.stored.itemsize])
    strides = [8 * stride for stride in x.strides]
    values = rounded(Operand(memory, x.dtype).exact, through).astype(np.float64)
    return Operand(as_strided(values, x.shape, strides), "float64")


def widened(case):
    """On the numbers that the op reads, which a `dtype` option may have rounded."""
    dtype = case.options.get("dtype")
    through = dtype if dtype in FLOATS else "float64"
    copies = {x: float64_copy(x, through) for x in case.operands if x.dtype in FLOATS}
    wide = substituted(case, copies)
    if dtype in FLOATS:
        wide.options["dtype"] = "float64"
    return wide


def coarsest(case, results):
    """The floating dtype of the fewest digits that the call goes through."""
    dtypes = {case.options.get("dtype"), *(x.dtype for x in (*case.operands, *results))}
    return next(dtype for dtype in TOLERANCES if dtype in dtypes)


def floating_operands(op, case):
    """Each with the name of its parameter."""
    names = [param.name for param in ops()[op].params]
    return {
        x: name
        for name, arg in (*zip(names, case.args, strict=False), *case.options.items())
        for x in (arg if isinstance(arg, list | tuple) else [arg])
        if isinstance(x, Operand) and x.dtype in FLOATS
    }


def forward(op, case):
    if case.seed is not None:
        wick.manual_seed(case.seed)
    return run(op, *case.args, **case.options)


def _gradient_or_zeros(leaf):
    if (gradient := leaf.grad) is None:
        return np.zeros(leaf.shape)
    assert (gradient.dtype, gradient.shape) == (leaf.dtype, leaf.shape), f"{gradient} for {leaf}"
    return to_numpy(gradient)


def our_gradients(op, case, leaves, weights):
    """`weights` has an array for the number of each result that counts."""
    tensors = {x: x.tensor().requires_grad_() for x in leaves}
    results = forward(op, substituted(case, tensors))
    pairs = [(results[k], operand(w, results[k].dtype).tensor()) for k, w in weights.items()]
    if len(pairs) == 1:
        wick.Tensor.backward(*pairs[0])
    else:
        terms = (wick.sum(wick.mul(*pair)) for pair in pairs)
        functools.reduce(wick.add, terms).backward()
    return [_gradient_or_zeros(tensor) for tensor in tensors.values()]


def their_gradients(case, leaves, weights):
    tensors = {x: framework.to_torch(x).requires_grad_() for x in leaves}
    theirs = framework.reference_results(
        substituted(case, tensors), framework.to_torch, case.options.get("dtype")
    )
    loss = sum(
        (theirs[k] * torch.tensor(w, dtype=theirs[k].dtype)).sum() for k, w in weights.items()
    )
    if not loss.requires_grad:
        return [np.zeros(x.shape) for x in leaves]
    gradients = torch.autograd.grad(loss, list(tensors.values()), materialize_grads=True)
    return [gradient.double().numpy(force=True) for gradient in gradients]


def gradients_in_float64(op, case, leaves, weights):
    """Ours, on the same numbers."""
    wide = widened(case)
    copies = dict(zip(case.operands, wide.operands, strict=True))
    found = our_gradients(op, wide, [copies[x] for x in leaves], weights)
    return [rounded(gradient, x.dtype) for gradient, x in zip(found, leaves, strict=True)]


def _is_close(ours, right, dtype):
    of_element, of_largest = TOLERANCES[dtype]
    largest = np.max(np.abs(right), where=np.isfinite(right), initial=1)
    return np.isclose(ours, np.float64(right), of_element, of_largest * largest, equal_nan=True)


def compare(op, case, leaves, weights, dtype, answers):
    """`answers` names lists of gradients. Each element of ours must be close to one of them."""
    actual = our_gradients(op, case, leaves, weights)
    for number, (ours, name) in enumerate(zip(actual, leaves.values(), strict=True)):
        close = np.any([_is_close(ours, right[number], dtype) for right in answers.values()], 0)
        if op in INFINITE_AT:
            close = np.where(INFINITE_AT[op](case.operands[0].values), np.isinf(ours), close)
        if not close.all():
            at = tuple(np.argwhere(~close)[0].tolist())
            others = [f"in {source} {right[number][at]}" for source, right in answers.items()]
            values = [float(x.values[at]) for x in leaves if x.shape == ours.shape]
            raise AssertionError(
                f"{name}{list(at)} has the gradient {ours[at]}, and {' and '.join(others)}; "
                f"the operands there are {values}"
            )


def _slope(op, case, x, direction, step, weights, centre):
    """The central difference and its possible error; None where the four slopes between five
    points differ, as they do at a kink, a jump or a pole."""
    changes = {0: 0.0}
    for steps in (-2, -1, 1, 2):
        moved = float64_copy(x)
        moved.stored[...] = x.stored + steps * step * direction
        try:
            results = [to_numpy(r) for r in forward(op, substituted(case, {x: moved}))]
        except wick.Error:
            return None
        if [r.shape for r in results] != [r.shape for r in centre]:
            return None
        changes[steps] = sum(
            np.sum(w * (results[k] - centre[k]), where=w != 0) for k, w in weights.items()
        )
    slopes = np.diff([changes[steps] for steps in sorted(changes)]) / step
    size = sum(np.sum(np.abs(w * centre[k]), where=w != 0) for k, w in weights.items())
    noise = 1e-14 * (1 + size) / step
    central, spread = (slopes[1] + slopes[2]) / 2, np.ptp(slopes)
    if not np.isfinite(spread) or spread > 1e-4 * abs(central) + noise:
        return None
    return central, 1e-6 * abs(central) + spread + noise


@np.errstate(all="ignore")
def compare_with_differences(op, case, leaves, weights, results, rng):
    """For a case in float64. Says whether there was anything to compare."""
    centre = [to_numpy(result) for result in results]
    weights = {k: np.where(np.isfinite(centre[k]), w, 0) for k, w in weights.items()}
    all_finite = all(np.isfinite(a).all() for a in (*centre, *(x.stored for x in case.operands)))
    compared = False
    for (x, name), ours in zip(
        leaves.items(), our_gradients(op, case, leaves, weights), strict=True
    ):
        for value in rng.permutation(x.stored[np.isfinite(x.stored)])[:POINTS_TO_TRY]:
            # Equal elements move together, so how a gradient is shared among ties does not matter.
            direction = x.stored == value
            if op in OF_SYMMETRIC_MATRICES:
                direction = direction | direction.swapaxes(-1, -2)
            slope = np.sum(ours, where=direction)
            found = _slope(op, case, x, direction, STEP * max(1, abs(value)), weights, centre)
            if found and (all_finite or np.isfinite(slope)):
                assert abs(slope - found[0]) <= found[1], (
                    f"{name} at {value} has the gradient {slope}, and by differences {found[0]}"
                )
                compared = True
                break
    return compared
