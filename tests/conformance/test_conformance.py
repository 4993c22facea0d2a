"""Every op in the table against live PyTorch. framework.py says how to write cases."""

import importlib
from pathlib import Path

import framework
import pending
import pytest

import wick
from c_api.abi import DTYPES
from wick._table import Role, ops

for path in sorted(Path(__file__).parent.glob("cases_*.py")):
    importlib.import_module(path.stem)

# PyTorch's generators are its own objects, and its devices and gradients are not compared here.
UNSHARED_OPTIONS = {"generator", "device", "requires_grad"}


@pytest.mark.parametrize("op", sorted({*ops(), *framework.SOURCES}))
def test_op(op):
    assert op in ops(), "there are cases, but no such op"
    cases = [case for source in framework.SOURCES[op] for case in source()]
    assert cases, "the op has no case"

    disagreements, outcomes = [], set()
    for number, case in enumerate(cases):
        try:
            outcomes.add(framework.check(op, case, number))
        except (AssertionError, wick.Error, pytest.fail.Exception) as problem:
            disagreements.append(f"{op}{case}: {str(problem).splitlines()[0]}")
    if disagreements:
        some = disagreements[:: 1 + len(disagreements) // 12]
        summary = f"{len(disagreements)} of {len(cases)} cases disagree, among them:"
        pytest.fail("\n".join([summary, *some]), pytrace=False)

    pending.check_sample(op, cases)
    assert True in outcomes, "no case gives a result"
    params = ops()[op].params
    # An op of one tensor alone may well take any.
    assert False in outcomes or len(params) == 1, "no case fails"
    options = {param.name for param in params if param.role is Role.OPTION}
    unused = options - UNSHARED_OPTIONS - {name for case in cases for name in case.options}
    assert not unused, "no case uses these options"
    if any(param.role is Role.OPERAND for param in params):
        assert {x.dtype for case in cases for x in case.operands} == set(DTYPES)
