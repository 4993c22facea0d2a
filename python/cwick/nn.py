"""Modules and optimizers, driven by the table of kinds.

net = nn.sequential(nn.module("linear", 4, 8), nn.module("relu"))
adam = nn.optimizer("adam", net, lr=0.01)
"""

import ctypes
import functools
import itertools
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p
from typing import Any

from cwick.abi import SIGNATURES, Arg, Error, checked, lib
from cwick.archives import Archive
from cwick.calls import Call
from cwick.schema import Op, describe
from cwick.tensors import Tensor


class ModuleInfo(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("kind", c_char_p),
        ("arguments", c_char_p),
        ("training", c_bool),
        ("children", c_int64),
        ("parameters", c_int64),
        ("elements", c_int64),
        ("bytes", c_int64),
    )


class OptimizerInfo(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("kind", c_char_p),
        ("arguments", c_char_p),
        ("module", c_void_p),
        ("lr", c_double),
        ("steps", c_int64),
        ("bytes", c_int64),
    )


SIGNATURES.update(
    wick_forward=(c_void_p, c_void_p, c_void_p),
    wick_module_describe=(c_int, c_void_p, POINTER(ModuleInfo)),
    wick_module_load_state=(c_int, c_void_p, c_void_p),
    wick_module_new=(c_void_p, c_char_p, POINTER(Arg), c_size_t),
    wick_module_parameter=(c_void_p, c_void_p, c_int64),
    wick_module_parameter_name=(c_char_p, c_void_p, c_int64),
    wick_module_release=(None, c_void_p),
    wick_module_set_training=(c_int, c_void_p, c_bool),
    wick_module_state=(c_void_p, c_void_p),
    wick_module_zero_grad=(c_int, c_void_p),
    wick_nn_kind_at=(c_void_p, c_size_t),
    wick_optimizer_describe=(c_int, c_void_p, POINTER(OptimizerInfo)),
    wick_optimizer_new=(c_void_p, c_char_p, c_void_p, POINTER(Arg), c_size_t),
    wick_optimizer_release=(None, c_void_p),
    wick_optimizer_set_lr=(c_int, c_void_p, c_double),
    wick_sequential=(c_void_p, POINTER(c_void_p), c_size_t),
    wick_step=(c_int, c_void_p),
)


def _succeed(status: int) -> None:
    if status:
        raise Error


@functools.cache
def kinds() -> dict[str, Op]:
    handles = itertools.takewhile(bool, map(lib.wick_nn_kind_at, itertools.count()))
    return {kind.name: kind for kind in map(describe, handles)}


class Module:
    """Owns one reference to a wick_module."""

    def __init__(self, handle: int) -> None:
        self.handle = handle
        self._release = lib.wick_module_release

    def __del__(self) -> None:
        self._release(self.handle)

    def __call__(self, tensor: Tensor) -> Tensor:
        return Tensor(checked(lib.wick_forward(self.handle, tensor.handle)))

    def info(self) -> ModuleInfo:
        info = ModuleInfo(ctypes.sizeof(ModuleInfo))
        _succeed(lib.wick_module_describe(self.handle, info))
        return info

    def parameters(self) -> dict[str, Tensor]:
        """The leaves, with the values that they have now."""
        return {
            lib.wick_module_parameter_name(self.handle, index).decode(): Tensor(
                checked(lib.wick_module_parameter(self.handle, index))
            )
            for index in range(self.info().parameters)
        }

    def train(self, training: bool = True) -> None:
        _succeed(lib.wick_module_set_training(self.handle, training))

    def zero_grad(self) -> None:
        _succeed(lib.wick_module_zero_grad(self.handle))

    def state(self) -> Archive:
        return Archive(checked(lib.wick_module_state(self.handle)))

    def load_state(self, archive: Archive) -> None:
        _succeed(lib.wick_module_load_state(self.handle, archive.handle))


class Optimizer:
    """Owns one reference to a wick_optimizer."""

    def __init__(self, handle: int) -> None:
        self.handle = handle
        self._release = lib.wick_optimizer_release

    def __del__(self) -> None:
        self._release(self.handle)

    def step(self) -> None:
        _succeed(lib.wick_step(self.handle))

    def set_lr(self, lr: float) -> None:
        _succeed(lib.wick_optimizer_set_lr(self.handle, lr))

    def info(self) -> OptimizerInfo:
        info = OptimizerInfo(ctypes.sizeof(OptimizerInfo))
        _succeed(lib.wick_optimizer_describe(self.handle, info))
        return info


def module(kind: str, /, *args: Any, **options: Any) -> Module:
    call = Call(kinds()[kind], *args, **options)
    return Module(checked(lib.wick_module_new(kind.encode(), *call.arguments)))


def sequential(*children: Module) -> Module:
    handles = (c_void_p * len(children))(*(child.handle for child in children))
    return Module(checked(lib.wick_sequential(handles, len(children))))


def optimizer(kind: str, trained: Module, /, **options: Any) -> Optimizer:
    call = Call(kinds()[kind], **options)
    handle = lib.wick_optimizer_new(kind.encode(), trained.handle, *call.arguments)
    return Optimizer(checked(handle))
