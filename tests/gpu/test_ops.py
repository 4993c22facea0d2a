"""Every op's conformance cases with their operands on the device, against the CPU's results.

Compiling a kernel takes far longer than running it, and cases with the same dtypes and modes share
their kernels. So an op runs one such group and some cases that fail, unless WICK_GPU_CASES=all.
"""

import importlib
import os
import re
from collections import defaultdict

import framework
import numpy as np
import pytest

import c_api
import wick
from c_api import to_numpy
from support import ROOT
from support.devices import DEVICE, on_host, run_on_device
from support.judge import assert_values
from support.layouts import significant
from support.operands import FLOATS, WRITABLE_LAYOUTS, Operand, operand, run
from support.outcomes import attempt
from support.seeds import chooser
from wick._table import ops

for path in sorted(ROOT.glob("tests/conformance/cases_*.py")):
    importlib.import_module(path.stem)

ALL_CASES = os.environ.get("WICK_GPU_CASES") == "all"
CASES_PER_GROUP = 8
FAILURES_PER_OP = 8
# An inexact result may be as far on one side of the truth as the CPU's is on the other, and a
# device's own exp, pow and the like add these.
DEVICE_ULPS = 4


def signature(arg):
    """What the text of a kernel depends on, roughly."""
    if isinstance(arg, list | tuple):
        return tuple(signature(item) for item in arg if isinstance(item, Operand))
    if isinstance(arg, Operand):
        return arg.dtype
    return arg if isinstance(arg, str) else type(arg).__name__


def seeded_attempt(function, op, case, **extra):
    wick.manual_seed(case.seed or 0)
    results, error = attempt(function, op, *case.args, **case.options, **extra)
    return results, error and (error[0], re.sub(r"\d+ in use", "some in use", error[1]))


def chosen(op, cases):
    if ALL_CASES:
        return cases
    rng = chooser(op)
    groups, failures = defaultdict(list), []
    for case in rng.sample(cases, len(cases)):
        if seeded_attempt(run, op, case)[1]:
            failures.append(case)
        else:
            modes = [signature(v) for v in case.options.values() if isinstance(v, str | Operand)]
            groups[(*map(signature, case.args), *modes)].append(case)
    # The group of the first case with some data: the odds go by a group's size.
    with_data = (g for g in groups.values() if any(x.stored.size > 1 for x in g[0].operands))
    group = next(with_data, next(iter(groups.values())))
    return group[:CASES_PER_GROUP] + failures[:FAILURES_PER_OP]


def assert_same_values(op, result, expected, case):
    ulps, scale = case.tolerance
    values = to_numpy(expected)
    if expected.dtype in FLOATS:
        values = values.astype(np.float64)
    if (op, expected.dtype) == ("cumsum", "float64"):
        # The case counts on PyTorch's order of adding. In another, the partial sums set the error.
        scale = np.abs(values[np.isfinite(values)]).max(initial=0)
    assert_values(on_host(result), values, ulps and 2 * ulps + DEVICE_ULPS, scale)


def check_out(op, case, expected, layout, extra):
    """A device's results can be written to tensors on the CPU."""
    out = [operand(np.full(x.shape, 77), x.dtype, layout).tensor(writable=True) for x in expected]
    _, error = seeded_attempt(run_on_device, op, case, out=out if out[1:] else out[0], **extra)
    assert not error, f"with out: {error}"
    for written, right in zip(out, expected, strict=True):
        assert_same_values(op, written, right, case)


def check(op, case, number):
    takes_device = any(param.name == "device" for param in ops()[op].params)
    extra = {"device": DEVICE} if takes_device and not case.operands else {}
    expected, their_error = seeded_attempt(run, op, case)
    results, error = seeded_attempt(run_on_device, op, case, **extra)
    assert error == their_error, f"{error}, and on the CPU {their_error}"
    if error:
        return
    assert len(results) == len(expected), f"{len(results)} results, not {len(expected)}"
    for result, right in zip(results, expected, strict=True):
        assert (result.dtype, result.shape) == (right.dtype, right.shape), f"{result}, not {right}"
        if 0 not in right.shape:
            assert significant(c_api.layout(result)) == significant(c_api.layout(right)), (
                f"{result}, not {right}"
            )
        if (case.operands or extra) and not ops()[op].gives_verdict:  # a bool has no device
            assert result.device.startswith(DEVICE), f"the result is on {result.device}"
        assert_same_values(op, result, right, case)
    if results and (case.operands or extra) and number % 4 == 0:
        check_out(op, case, expected, WRITABLE_LAYOUTS[number % len(WRITABLE_LAYOUTS)], extra)


@pytest.mark.parametrize("op", ops())
def test_op(op):
    cases = [case for source in framework.SOURCES[op] for case in source()]
    cases = chosen(op, [case for case in cases if "device" not in case.options])
    assert cases, "the op has no case"
    disagreements = []
    for number, case in enumerate(cases):
        try:
            check(op, case, number)
        except (AssertionError, wick.Error) as problem:
            disagreements.append(f"{op}{case}: {str(problem).splitlines()[0]}")
    if disagreements:
        summary = f"{len(disagreements)} of {len(cases)} cases disagree, among them:"
        some = disagreements[:: 1 + len(disagreements) // 6]
        pytest.fail("\n".join([summary, *some]), pytrace=False)


@pytest.mark.parametrize("dtype", ["int32", "int64"])
def test_integer_products_of_all_pairs_are_bounded_first(dtype):
    x = np.arange(12).reshape(3, 4)
    (result,) = run_on_device("dot", operand(x, dtype), operand(x, dtype), all_pairs=True)
    assert_values(on_host(result), x @ x.T)
