"""Operands on the device under test."""

import contextlib
import os

from numpy.lib.stride_tricks import as_strided

import wick
from c_api.runtime import describe_device
from support.operands import Operand, run

DEVICE = os.environ.get("WICK_TEST_DEVICE", "opencl")


def on_device(arg):
    """An argument of an op, with each Operand in it on the device: strides, gaps and all."""
    if isinstance(arg, list | tuple):
        return [on_device(item) for item in arg]
    if not isinstance(arg, Operand):
        return arg
    if 0 in arg.shape:
        whole = wick.zeros([0], dtype=arg.dtype)
    else:
        span = 1 + sum((n - 1) * stride for n, stride in zip(arg.shape, arg.strides, strict=True))
        whole = Operand(as_strided(arg.stored, [span], [arg.stored.itemsize]), arg.dtype).tensor()
    return wick.as_strided(wick.to(whole, device=DEVICE), arg.shape, arg.strides)


def on_host(tensor):
    return wick.to(tensor, device="cpu")


def run_on_device(op, *args, **options):
    """As operands.run. The results stay on the device."""
    options = {name: on_device(value) for name, value in options.items()}
    return run(op, *on_device(args), **options)


@contextlib.contextmanager
def counting():
    """Gives a dict that the end of the block fills with the launches and the bytes copied in it."""
    counts, before = {}, describe_device(DEVICE)
    yield counts
    after = describe_device(DEVICE)
    for name in ("launches", "uploaded", "downloaded"):
        counts[name] = getattr(after, name) - getattr(before, name)
