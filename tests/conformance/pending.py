"""An op on pending tensors, against its own run on the same cases with fusion off."""

from numpy.lib.stride_tricks import as_strided

import c_api
import wick
from support.operands import Operand, for_wick
from support.outcomes import attempt, described
from support.seeds import some

CASES_PER_OP = 30


def pending(x):
    """Times true, which changes no value or dtype. A layout with gaps is a view of all its span."""
    if 0 in x.shape:
        return x.tensor()
    dims = list(zip(x.shape, x.strides, strict=True))
    with c_api.fusing():
        result = wick.mul(x.tensor(), True)
        if result.stride() != x.strides:
            span = 1 + sum((n - 1) * stride for n, stride in dims)
            flat = Operand(as_strided(x.stored, [span], [x.stored.itemsize]), x.dtype)
            whole = wick.mul(flat.tensor(), True)
            result = wick.as_strided(whole, x.shape, x.strides)
    assert c_api.residence(result) == "pending" or not any(n > 1 and s for n, s in dims)
    return result


def with_pending(arg):
    if isinstance(arg, list | tuple):
        return [with_pending(item) for item in arg]
    return pending(arg) if isinstance(arg, Operand) else arg


def run_in_no_scope(op, *args, **options):
    """The package would open one, for a pending operand."""
    return c_api.Call(op, *for_wick(args), **{k: for_wick(v) for k, v in options.items()}).results()


def outcome(op, args, options):
    wick.manual_seed(1)
    results, error = attempt(run_in_no_scope, op, *args, **options)
    return error or [described(result) for result in results]


def check_sample(op, cases):
    cases = [case for case in cases if case.operands] or cases
    for number, case in enumerate(some(cases, CASES_PER_OP, op)):
        c_api.set_fusion(False)
        try:
            expected = outcome(op, case.args, case.options)
        finally:
            c_api.set_fusion(None)
        args = with_pending(case.args)
        options = {name: with_pending(value) for name, value in case.options.items()}
        if number % 2:
            with c_api.fusing():
                actual = outcome(op, args, options)
        else:
            actual = outcome(op, args, options)
        assert actual == expected, f"{op}{case} differs on pending tensors"
