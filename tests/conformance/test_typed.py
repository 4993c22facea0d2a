"""Each op's typed C function gives what the call by name gives."""

import ctypes
import itertools

import framework
import pytest
import test_conformance  # noqa: F401 (it gathers the cases)
from generate import C_TYPES

import c_api
import wick
from c_api import to_numpy
from c_api.abi import Kind, Value
from c_api.tensors import take, take_list
from support import BUILD
from support.operands import for_wick
from wick._table import Role, ops

library = ctypes.CDLL(BUILD / "lib/libwick.so")

# How a plain C parameter is got from a wick_value.
PLAIN = {
    "wick_tensor *": lambda value: ctypes.c_void_p(value.payload.handle),
    "bool ": lambda value: ctypes.c_bool(value.payload.integer),
    "int64_t ": lambda value: ctypes.c_int64(value.payload.integer),
    "double ": lambda value: ctypes.c_double(
        value.payload.real if value.kind == Kind.FLOAT else value.payload.integer
    ),
    "wick_dtype ": lambda value: ctypes.c_int(value.payload.integer),
    "const char *": lambda value: value.payload.string,
}


def typed_results(call):
    op, args = call.op, call.array
    names = [param.name for param in op.params]
    given = {arg.name.decode() if arg.name else names[at]: arg.value for at, arg in enumerate(args)}
    required, options = [], [Value()]  # the first is `out`
    for param in op.params:
        value = given.get(param.name, Value())
        if param.role is Role.OPTION:
            options.append(value)
        else:
            required.append(
                PLAIN[C_TYPES[param.type][0]](value) if param.type in C_TYPES else value
            )

    class Opts(ctypes.Structure):
        _fields_ = (("size", ctypes.c_size_t), ("values", Value * len(options)))

    function = library[f"wick_{op.name}"]
    function.restype = ctypes.c_void_p
    result = function(*required, ctypes.byref(Opts(ctypes.sizeof(Opts), tuple(options))))
    assert result
    return take_list(result) if op.returns_list else (take(result),)


def seeded_values(run):
    wick.manual_seed(0)
    return [(result.dtype, result.shape, to_numpy(result).tobytes()) for result in run()]


def calls_that_work(op):
    for case in (case for source in framework.SOURCES[op] for case in source()):
        options = {name: for_wick(value) for name, value in case.options.items()}
        try:
            call = c_api.Call(op, *for_wick(case.args), **options)
            yield call, seeded_values(call.results)
        except wick.Error:  # test_conformance.py judges the errors
            continue


@pytest.mark.parametrize("op", ops())
def test_typed(op):
    sample = list(itertools.islice(calls_that_work(op), 0, 60, 6))
    assert sample
    for call, by_name in sample:
        assert seeded_values(lambda call=call: typed_results(call)) == by_name
