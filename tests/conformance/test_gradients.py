"""The derivative of every op in the table, on a sample of its conformance cases."""

import importlib
import itertools
import math
import os
import random
from collections import Counter, defaultdict
from pathlib import Path

import framework
import gradients
import numpy as np
import pytest

import cwick
from support.operands import FLOATS, Operand, operand

for path in sorted(Path(__file__).parent.glob("cases_*.py")):
    importlib.import_module(path.stem)

CASES_PER_OP = int(os.environ.get("WICK_EXAMPLES", "16"))
MOST_ELEMENTS = 2000

# The backward pass fails, and says so: for "op", or for one parameter as "op.name".
NO_DERIVATIVE = {
    "avg_pool2d_backward",
    "conv2d_weight",
    "floor_divide",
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
    "count_nonzero",
    "count_zero",
    "detach",
    "full_like",
    "hamming_distance",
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

TAKING_TENSORS = [
    name for name, op in cwick.ops().items() if any(p.role is cwick.Role.OPERAND for p in op.params)
]


def is_suitable(case):
    dtypes = {case.options.get("dtype"), *(x.dtype for x in case.operands)}
    return (
        any(x.dtype in FLOATS for x in case.operands)
        and not dtypes & {"float16", "bfloat16"}
        and sum(x.stored.size for x in case.operands) <= MOST_ELEMENTS
    )


def kind_of(case):
    def kind(arg):
        if isinstance(arg, Operand):
            return min(arg.stored.size, 2), bool(np.isfinite(arg.stored).all())
        return arg if isinstance(arg, str | bool) else type(arg)

    return *map(kind, case.args), *((name, kind(arg)) for name, arg in case.options.items())


def runnable_cases(op):
    """In a random order that takes one of each kind before a second of any."""
    cases = [case for source in framework.SOURCES[op] for case in source() if is_suitable(case)]
    random.Random(op).shuffle(cases)
    kinds = defaultdict(list)
    for case in cases:
        kinds[kind_of(case)].append(case)
    for case in filter(None, itertools.chain(*itertools.zip_longest(*kinds.values()))):
        try:
            gradients.forward(op, case)
        except cwick.Error:
            continue
        yield case


def random_weights(results, rng):
    """For all floating results, or half of the time for one of them."""
    floating = [k for k, result in enumerate(results) if result.dtype in FLOATS]
    chosen = rng.permutation(floating)[: rng.choice([1, len(floating)])]
    return {int(k): rng.standard_normal(results[k].shape, np.float32) for k in chosen}


def check_constant(op, case, operands):
    tracked = {x: cwick.requiring_grad(x.tensor()) for x in operands}
    for result in gradients.forward(op, gradients.substituted(case, tracked)):
        assert not cwick.requires_grad(result), f"{result} requires a gradient"


def is_the_slope(op, case):
    """As in PyTorch, some gradients are by definition another thing."""
    if op == "scatter" and case.args[1].stored.size:  # a replaced element gets one too
        dim = case.options.get("dim", 0)
        return np.diff(np.sort(np.atleast_1d(case.args[1].values), dim), axis=dim).all()
    if op == "svd":  # the columns that complete a basis count for nothing
        return case.options.get("some") or len(set(case.args[0].shape[-2:])) == 1
    return op != "embedding" or not case.options


def is_right_in_pytorch(op, case):
    if op == "det":  # it gives 0 for a singular matrix
        with np.errstate(all="ignore"):
            return np.all(np.linalg.det(case.args[0].values) != 0)
    if op == "nll_loss_backward":  # it divides by a total weight of its own
        return case.options.get("reduction", "mean") != "mean"
    overlooked = {"embedding_backward": "scale_grad_by_freq", "lstsq": "rcond"}
    return not case.options.get(overlooked.get(op))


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
    for x in operands.keys() - leaves.keys():
        if x.stored.size and all(w.size for w in weights.values()):
            with pytest.raises(cwick.Error, match="no derivative"):
                gradients.our_gradients(op, case, [x], weights)
            yield "refusal"
    if not leaves:
        return
    if is_right_in_pytorch(op, case) and gradients.compare_with_pytorch(
        op, case, leaves, weights, results
    ):
        yield "PyTorch"
    if any(x.dtype == "float32" for x in (*case.operands, *results)):
        wide = gradients.widened(case)
        if any(x.dtype == "float32" for x in case.operands):
            yield from check(op, wide, rng)
    elif is_the_slope(op, case) and gradients.compare_with_differences(
        op, case, leaves, weights, results, rng
    ):
        yield "differences"


def check_all(op, cases):
    rng, checks, disagreements = np.random.default_rng(0), Counter(), []
    for case in cases:
        try:
            checks.update(check(op, case, rng))
        except (AssertionError, cwick.Error, pytest.fail.Exception) as problem:
            disagreements.append(f"{op}{case}: {str(problem).splitlines()[0]}")
    if disagreements:
        some = disagreements[:: 1 + len(disagreements) // 5]
        pytest.fail("\n".join([f"{len(disagreements)} disagree, such as:", *some]), pytrace=False)
    return checks


@pytest.mark.parametrize("op", TAKING_TENSORS)
def test_gradients(op):
    cases = list(itertools.islice(runnable_cases(op), CASES_PER_OP))
    checks = check_all(op, cases)
    if op in CONSTANT:
        assert checks["constant"]
    elif op in NO_DERIVATIVE:
        assert checks["refusal"]
    elif checks["floating"]:
        assert checks["differences"], f"no case was compared with finite differences: {checks}"
        assert checks["PyTorch"] or op in NOT_IN_PYTORCH, "no case was compared with PyTorch"


def landmarks(count):
    """Operands that hold between them every combination of the values where conventions matter."""
    values = [0.0, -0.0, 0.5, 1, -1, 2, -2.5, math.inf, -math.inf, math.nan]
    return [operand(axis.ravel()) for axis in np.meshgrid(*[values] * count)]


@pytest.mark.parametrize(
    "op", [op for op in TAKING_TENSORS if cwick.ops()[op].family == "pointwise"]
)
def test_kinks_ties_and_nan(op):
    """Each kind of call, with its floating operands at the landmarks."""
    cases = {}
    for case in itertools.islice(runnable_cases(op), 2 * CASES_PER_OP):
        operands = gradients.floating_operands(op, case)
        if len(operands) == len(case.operands):
            moved = gradients.substituted(
                case, dict(zip(operands, landmarks(len(operands)), strict=True))
            )
            cases[repr(moved)] = moved
    checks = check_all(op, cases.values())
    assert not cases or checks["PyTorch"] or checks["refusal"] or op in CONSTANT, checks


def test_listed_ops_exist():
    params = {f"{name}.{param.name}" for name, op in cwick.ops().items() for param in op.params}
    assert not (NO_DERIVATIVE | CONSTANT) - params - set(TAKING_TENSORS)
