"""Every op in the table on meta tensors, against its own run on the data of its conformance cases.

A case is replayed with plain sizes, and with symbols for the sizes, strides and offsets of its
operands and for its size arguments. At the symbols' values the guards must hold and the layouts
must be the real ones; where the real run refuses what needs no data, so must this one or a guard.
"""

import importlib
import itertools
import re
from pathlib import Path

import framework
import pytest

import c_api
import wick
from support.layouts import MAY_COPY, is_row_major_copy, significant
from support.operands import Operand, for_wick, operand
from support.seeds import some
from wick._table import ParamType, ops

for path in sorted(Path(__file__).parent.glob("cases_*.py")):
    importlib.import_module(path.stem)

CASES_PER_OP = 100
OFFSET = 7  # of every meta operand, where the real ones have 0

# Other errors that only the data shows, beside bad indices, counts, fractions and targets.
OF_THE_DATA = re.compile(
    "division by zero|do not add up to the output size|needs too many bins|is not finite"
    "|is singular|positive definite|the result does not fit|^bincount: .* memory budget"
    "|sum of repeats overflows|a weight is"
)


class Replay:
    """Turns arguments into meta tensors and symbols, and keeps the symbols' values."""

    def __init__(self, symbolic):
        self.symbolic = symbolic
        self.bindings = {}
        self.integers = True

    def symbol(self, number):
        """With a hint. What a symbol cannot stand for stays a number."""
        if not self.symbolic or type(number) is not int or not 1 <= number < 2**31:
            return number
        name = f"s{len(self.bindings)}"
        self.bindings[name] = number
        return f"({name}={number})"

    def tensor(self, x):
        """A dim that lies right outside another has a product for its stride, as in a real one."""
        sizes = [self.symbol(size) for size in x.shape]
        strides, spelled = [0] * x.ndim, {0: 0, 1: 1}
        for d in sorted(range(x.ndim), key=lambda d: (x.strides[d], x.shape[d] > 1, -d)):
            stride = x.strides[d]
            strides[d] = spelled[stride] if stride in spelled else self.symbol(stride)
            if stride and x.shape[d]:
                spelled[stride * x.shape[d]] = f"{strides[d]}*{sizes[d]}"
        return c_api.meta(sizes, x.dtype, strides=strides, offset=self.symbol(OFFSET))

    def argument(self, arg, param):
        if isinstance(arg, list | tuple):
            return [self.argument(item, param) for item in arg]
        if isinstance(arg, Operand):
            return self.tensor(arg)
        if param and param.name == "storage_offset" and arg >= 0:
            arg += OFFSET  # the same element of the operand
        return self.symbol(arg) if param and param.symbolic and self.integers else arg

    def call(self, op, case):
        params = ops()[op].params
        # A range of floats has a size that no integer expression gives.
        self.integers = case.operands or float not in map(
            type, [*case.args, *case.options.values()]
        )
        named = {param.name: param for param in params}
        in_order = itertools.chain(params, itertools.repeat(None))
        args = [self.argument(arg, next(in_order)) for arg in case.args]
        options = {k: self.argument(arg, named.get(k)) for k, arg in case.options.items()}
        return c_api.Call(op, *args, **options)


def evaluated(result, real, bindings):
    """A size that depends on data is a fresh symbol, which gets a value that gives the real one."""
    fresh = set(re.findall(r"\bu\d+", str(c_api.layout(result).shape)))
    if not fresh:
        return c_api.layout(result, bindings)
    (name,) = fresh
    for value in range(max(real.shape), -1, -1):
        try:
            layout = c_api.layout(result, bindings | {name: value})
        except wick.Error:
            continue
        if layout.shape == real.shape:
            return layout
    raise AssertionError(f"{c_api.layout(result).shape} cannot be {real.shape}")


def check_result(op, case, replay, result, real):
    layout = evaluated(result, real, replay.bindings)
    assert (layout.dtype, layout.shape) == (real.dtype, real.shape), f"{layout}, not {real}"
    if 0 in real.shape:
        return
    start = real.data_ptr() - real.storage_offset() * operand(0, real.dtype).stored.itemsize
    is_view = any(x.stored.ctypes.data == start for x in case.operands)
    # That a view exists may hang on the values of symbols, and a choice of layout never guards.
    if is_view and replay.symbolic and op in MAY_COPY and is_row_major_copy(layout):
        return
    assert significant(layout) == significant(c_api.layout(real)), f"{layout}, not {real}"
    assert layout.offset == real.storage_offset() + OFFSET * is_view, f"offset {layout.offset}"


def checks_values(op):
    types = {param.type for param in op.params}
    return op.family == "loss" or types & {ParamType.INDEX, ParamType.REALS}


def check_refusal(call, bindings, refusal):
    if c_api.last_status() in (c_api.Status.ARGUMENT, c_api.Status.INDEX) and checks_values(
        call.op
    ):
        return
    if c_api.last_status() == c_api.Status.OVERFLOW and bindings:
        return  # what a symbol multiplies is checked when it has a value
    try:
        for result in call.results():
            c_api.check_guards(result, bindings)
    except wick.Error:
        return
    assert OF_THE_DATA.search(str(refusal)), f"nothing stands for the error '{refusal}'"


def check(op, case, symbolic):
    """Says whether it compared a meta result with a real one."""
    replay = Replay(symbolic)
    call = replay.call(op, case)
    try:
        options = {name: for_wick(value) for name, value in case.options.items()}
        expected = c_api.Call(op, *for_wick(case.args), **options).results()
    except wick.Error as refusal:
        check_refusal(call, replay.bindings, refusal)
        return False
    if not case.operands and not replay.bindings:
        return False
    results = call.results()
    assert len(results) == len(expected), f"{len(results)} results, not {len(expected)}"
    for result, real in zip(results, expected, strict=True):
        assert c_api.residence(result) == "meta"
        check_result(op, case, replay, result, real)
    return True


@pytest.mark.parametrize("op", ops())
def test_op_on_meta_tensors(op):
    cases = [case for source in framework.SOURCES[op] for case in source()]
    cases = some(cases, CASES_PER_OP, op)
    disagreements, compared = [], False
    for case, symbolic in itertools.product(cases, (False, True)):
        try:
            compared |= check(op, case, symbolic) and symbolic
        except (AssertionError, wick.Error) as problem:
            sizes = "symbolic" if symbolic else "plain"
            disagreements.append(f"{op}{case}, {sizes}: {str(problem).splitlines()[0]}")
    if disagreements:
        shown = disagreements[:: 1 + len(disagreements) // 6]
        pytest.fail("\n".join([f"{len(disagreements)} disagree, such as:", *shown]), pytrace=False)
    assert compared, "no case runs on symbols"
