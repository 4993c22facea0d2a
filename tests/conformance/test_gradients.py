"""The derivative of every op in the table, on a sample of its conformance cases.

A float64 gradient must be PyTorch's, and the slope that finite differences find. A narrower one
must be PyTorch's in that dtype or, where that is poorer or missing, the float64 one.
"""

import importlib
import itertools
import math
from collections import Counter, defaultdict
from pathlib import Path

import framework
import gradients
import numpy as np
import pytest

import wick
from support.operands import FLOATS, Operand, operand, rounded
from support.outcomes import attempt
from support.seeds import ALL_CASES, chooser, generator
from wick._table import Role, ops

for path in sorted(Path(__file__).parent.glob("cases_*.py")):
    importlib.import_module(path.stem)

CASES_PER_OP = math.inf if ALL_CASES else 16

# The backward pass fails, and says so: for "op", or for one parameter as "op.name".
NO_DERIVATIVE = {
    "avg_pool2d_backward",
    "conv2d_weight",
    "floor_divide",
    "histc",
    "knn",
    "max_pool2d_backward",
    "native_group_norm_backward",
    "nll_loss.weight",
    "nll_loss_backward.total_weight",
    "nll_loss_backward.weight",
    "nll_loss_forward.weight",
}

# Their floating results need no gradient.
CONSTANT = {
    "argmax",
    "argmin",
    "count",
    "count_nonzero",
    "count_zero",
    "detach",
    "full_like",
    "hamming_distance",
    "match_condition",
    "ones_like",
    "rand_like",
    "randint_like",
    "randn_like",
    "zeros_like",
}

# Their references have no gradient, so finite differences alone judge ours.
NOT_IN_PYTORCH = {
    "bincount",
    "cosine_distance",
    "cosine_similarity",
    "dot",
    "euclidean_distance",
    "jaccard_distance",
    "manhattan_distance",
    "unique",
}

# They take no floats.
OF_INTEGERS = {"one_hot", *(op for op in ops() if op.startswith("bitwise_"))}

TAKING_FLOATS = [
    name
    for name, op in ops().items()
    if any(p.role is Role.OPERAND for p in op.params) and name not in OF_INTEGERS
]
POINTWISE = [op for op in TAKING_FLOATS if ops()[op].family == "pointwise"]


def kind_of(case):
    def kind(arg):
        if isinstance(arg, Operand):
            return min(arg.stored.size, 2), bool(np.isfinite(arg.stored).all())
        return arg if isinstance(arg, str | bool) else type(arg)

    return *map(kind, case.args), *((name, kind(arg)) for name, arg in case.options.items())


def runnable_cases(op):
    """In a random order that takes one of each kind before a second of any."""
    cases = [case for source in framework.SOURCES[op] for case in source()]
    cases = [case for case in cases if any(x.dtype in FLOATS for x in case.operands)]
    chooser(op).shuffle(cases)
    kinds = defaultdict(list)
    for case in cases:
        kinds[kind_of(case)].append(case)
    for case in filter(None, itertools.chain(*itertools.zip_longest(*kinds.values()))):
        if not attempt(gradients.forward, op, case)[1]:  # test_conformance.py judges the errors
            yield case


def random_weights(results, rng):
    """For all floating results, or half of the time for one of them."""
    floating = [k for k, result in enumerate(results) if result.dtype in FLOATS]
    chosen = rng.permutation(floating)[: rng.choice([1, len(floating)])]
    return {int(k): rounded(rng.standard_normal(results[k].shape), "bfloat16") for k in chosen}


def check_constant(op, case, operands):
    tracked = {x: x.tensor().requires_grad_() for x in operands}
    for result in gradients.forward(op, gradients.substituted(case, tracked)):
        assert not result.requires_grad, f"{result} requires a gradient"


def is_the_slope(op, case):
    """As in PyTorch, some gradients are by definition another thing."""
    if op == "scatter" and case.args[1].stored.size:  # a replaced element gets one too
        dim = case.options.get("dim", 0)
        return np.diff(np.sort(np.atleast_1d(case.args[1].values), dim), axis=dim).all()
    if op == "svd":  # the columns that complete a basis count for nothing
        return case.options.get("some") or len(set(case.args[0].shape[-2:])) == 1
    return op != "embedding" or not case.options


@np.errstate(all="ignore")
def fault_in_pytorch(op, case):
    """Why PyTorch cannot judge this case, or None. Finite differences still do, and where they
    cannot, test_reduction_gradients.py and test_shape_gradients.py have the right values."""
    x, *others = (arg.exact for arg in case.operands)
    options = case.options
    if op in NOT_IN_PYTORCH:
        return "it has no gradient"
    if op == "det" and (np.linalg.det(x) == 0).any():
        return "it gives 0 for a singular matrix"
    if op == "prod" and not np.isfinite(x).all():
        return "it divides by infinity, unless there is a 0 anywhere in the tensor"
    if op == "binary_cross_entropy" and ((x < math.exp(-100)) | (x == 1)).any():
        return "for the target it forgets that the logarithms stop at -100"
    if op == "quantile" and np.unique(x).size < x.size:
        return "its order of ties is undefined"
    if op in ("std", "var", "std_mean", "var_mean") and not has_freedom(op, case):
        return "it divides by a negative count, and in another way without a dim"
    if (
        op in ("cross_entropy", "nll_loss", "nll_loss_forward")
        and x.ndim == others[0].ndim == 1 < x.size
    ):
        return "it takes a target of shape [1] only going forward" if others[0].size == 1 else None
    if op == "cross_entropy" and "weight" in options and case.args[1].dtype not in FLOATS:
        return "the weight has no gradient"
    if op in ("scatter", "scatter_add") and others[0].shape != others[-1].shape:
        return "it fails for a source larger than the index"
    if op == "masked_fill" and others[1:] and others[1].ndim:
        return "it takes a single value"
    if op == "nll_loss_backward" and options.get("reduction", "mean") == "mean":
        return "it divides by a total weight of its own"
    overlooked = {"embedding_backward": "scale_grad_by_freq", "lstsq": "rcond"}.get(op)
    return f"it overlooks {overlooked}" if options.get(overlooked) else None


def has_freedom(op, case):
    results = math.prod(gradients.forward(op, case)[0].shape)
    return case.args[0].stored.size > results * case.options.get("correction", 1)


def check(op, case, rng):
    """Yields the name of each check that the case allowed."""
    results = gradients.forward(op, case)
    operands = gradients.floating_operands(op, case)
    weights = random_weights(results, rng)
    if op in CONSTANT or not weights:
        check_constant(op, case, operands)
        yield "constant" if weights else "discrete"
        return
    yield "floating"
    leaves = {x: name for x, name in operands.items() if not {op, f"{op}.{name}"} & NO_DERIVATIVE}
    if op == "qr" and results[0].shape[-1] > case.args[0].shape[-1]:  # complete, of a tall matrix
        leaves = {}
    if op == "quantile" and {"by", "window"} & case.options.keys():
        leaves = {}
    for x in operands.keys() - leaves.keys():
        if x.stored.size and all(w.size for w in weights.values()):
            with pytest.raises(wick.Error, match="no derivative"):
                gradients.our_gradients(op, case, [x], weights)
            yield "refusal"
    if not any(x.stored.size for x in leaves):
        if leaves:
            gradients.our_gradients(op, case, leaves, weights)  # for their shapes and dtypes
        return
    dtype, answers = gradients.coarsest(case, results), {}
    if not fault_in_pytorch(op, case):
        answers["PyTorch"] = gradients.their_gradients(case, leaves, weights)
    if dtype != "float64":
        answers["float64"] = gradients.gradients_in_float64(op, case, leaves, weights)
    if answers:
        gradients.compare(op, case, leaves, weights, dtype, answers)
        yield from answers
    if any(x.dtype != "float64" for x in operands):
        yield from check(op, gradients.widened(case), rng)
    elif (
        dtype == "float64"
        and is_the_slope(op, case)
        and gradients.compare_with_differences(op, case, leaves, weights, results, rng)
    ):
        yield "differences"


def missing(op, checks, smooth):
    """The kinds of check that the op must get, and has not. Only `smooth` points have slopes."""
    if op in CONSTANT:
        needed = {"constant"}
    elif op in NO_DERIVATIVE:
        needed = {"refusal"}
    elif checks["floating"]:
        needed = {"float64" if op in NOT_IN_PYTORCH else "PyTorch", *["differences"] * smooth}
    else:
        needed = {"discrete"}
    return needed - set(checks)


def check_all(op, cases, smooth=True):
    """Goes past the usual number of cases while a kind of check is missing."""
    rng, checks, disagreements = generator(), Counter(), []
    for number, case in enumerate(cases):
        if number >= CASES_PER_OP and not missing(op, checks, smooth):
            break
        try:
            checks.update(check(op, case, rng))
        except (AssertionError, wick.Error, pytest.fail.Exception) as problem:
            disagreements.append(f"{op}{case}: {str(problem).splitlines()[0]}")
    if disagreements:
        some = disagreements[:: 1 + len(disagreements) // 5]
        pytest.fail("\n".join([f"{len(disagreements)} disagree, such as:", *some]), pytrace=False)
    assert not missing(op, checks, smooth), f"it had only these checks: {checks}"


@pytest.mark.parametrize("op", TAKING_FLOATS)
def test_gradients(op):
    check_all(op, runnable_cases(op))


def landmark_cases(op):
    """Each kind of call, on every combination of the values where conventions matter."""
    values = [0.0, -0.0, 0.5, 1, -1, 2, -2.5, math.inf, -math.inf, math.nan]
    seen = set()
    for case in runnable_cases(op):
        axes = np.meshgrid(*[values] * len(case.operands))
        landmarks = {
            x: operand(axis.ravel(), x.dtype if x.dtype in (*FLOATS, "bool") else "float32")
            for x, axis in zip(case.operands, axes, strict=True)
        }
        moved = gradients.substituted(case, landmarks)
        if repr(moved) not in seen:
            seen.add(repr(moved))
            yield moved


@pytest.mark.parametrize("op", POINTWISE)
def test_kinks_ties_and_nan(op):
    check_all(op, landmark_cases(op), smooth=False)


@pytest.mark.parametrize("op", sorted(OF_INTEGERS))
def test_an_op_of_integers_takes_no_floats(op):
    assert not list(runnable_cases(op))


def test_listed_ops_exist():
    params = {f"{name}.{param.name}" for name, op in ops().items() for param in op.params}
    assert not (NO_DERIVATIVE | CONSTANT | NOT_IN_PYTORCH) - params - set(TAKING_FLOATS)
