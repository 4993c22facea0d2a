"""Operands on the device under test."""

import os

from numpy.lib.stride_tricks import as_strided

import cwick
from support.operands import Operand

DEVICE = os.environ.get("WICK_TEST_DEVICE", "opencl")


def on_device(arg):
    """An argument of an op, with each Operand in it on the device: strides, gaps and all."""
    if isinstance(arg, list | tuple):
        return [on_device(item) for item in arg]
    if not isinstance(arg, Operand):
        return arg
    if 0 in arg.shape:
        whole = cwick.call("zeros", [0], dtype=arg.dtype)
    else:
        span = 1 + sum((n - 1) * stride for n, stride in zip(arg.shape, arg.strides, strict=True))
        whole = Operand(as_strided(arg.stored, [span], [arg.stored.itemsize]), arg.dtype).tensor()
    return cwick.call("as_strided", cwick.call("to", whole, device=DEVICE), arg.shape, arg.strides)


def on_host(tensor):
    return cwick.call("to", tensor, device="cpu")


def run_on_device(op, *args, **options):
    """As operands.run. The results stay on the device."""
    options = {name: on_device(value) for name, value in options.items()}
    return cwick.Call(op, *on_device(args), **options).results()
