"""Modules and optimizers.

net = nn.sequential(nn.module("linear", 4, 8), nn.module("relu"))
adam = nn.optimizer("adam", net, lr=0.01)
"""

import ctypes
import itertools
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p
from typing import Any

from c_api.abi import (
    SIGNATURES,
    Arg,
    checked,
    lib,
    succeed,
)
from c_api.archives import Archive
from c_api.calls import Arguments
from c_api.tensors import pointer, take
from wick import Tensor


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
    wick_op_param=(POINTER(c_char_p), c_void_p, c_size_t),  # both structs start with a name
    wick_op_schema=(POINTER(c_char_p), c_void_p),
    wick_optimizer_describe=(c_int, c_void_p, POINTER(OptimizerInfo)),
    wick_optimizer_new=(c_void_p, c_char_p, c_void_p, POINTER(Arg), c_size_t),
    wick_optimizer_release=(None, c_void_p),
    wick_optimizer_set_lr=(c_int, c_void_p, c_double),
    wick_sequential=(c_void_p, POINTER(c_void_p), c_size_t),
    wick_step=(c_int, c_void_p),
)


def _param_names(kind: int) -> list[str]:
    params = (lib.wick_op_param(kind, i) for i in itertools.count())
    return [param[0].decode() for param in itertools.takewhile(bool, params)]


def kinds() -> dict[str, list[str]]:
    """With the names of their parameters."""
    handles = itertools.takewhile(bool, map(lib.wick_nn_kind_at, itertools.count()))
    return {lib.wick_op_schema(kind)[0].decode(): _param_names(kind) for kind in handles}


class Module:
    """Owns one reference to a wick_module."""

    def __init__(self, handle: int) -> None:
        self.handle = handle
        self._release = lib.wick_module_release

    def __del__(self) -> None:
        self._release(self.handle)

    def __call__(self, tensor: Tensor) -> Tensor:
        return take(lib.wick_forward(self.handle, pointer(tensor)))

    def info(self) -> ModuleInfo:
        info = ModuleInfo(ctypes.sizeof(ModuleInfo))
        succeed(lib.wick_module_describe(self.handle, info))
        return info

    def parameters(self) -> dict[str, Tensor]:
        """The leaves, with the values that they have now."""
        return {
            lib.wick_module_parameter_name(self.handle, index).decode(): take(
                lib.wick_module_parameter(self.handle, index)
            )
            for index in range(self.info().parameters)
        }

    def train(self, training: bool = True) -> None:
        succeed(lib.wick_module_set_training(self.handle, training))

    def zero_grad(self) -> None:
        succeed(lib.wick_module_zero_grad(self.handle))

    def state(self) -> Archive:
        return Archive(checked(lib.wick_module_state(self.handle)))

    def load_state(self, archive: Archive) -> None:
        succeed(lib.wick_module_load_state(self.handle, archive.handle))


class Optimizer:
    """Owns one reference to a wick_optimizer."""

    def __init__(self, handle: int) -> None:
        self.handle = handle
        self._release = lib.wick_optimizer_release

    def __del__(self) -> None:
        self._release(self.handle)

    def step(self) -> None:
        succeed(lib.wick_step(self.handle))

    def set_lr(self, lr: float) -> None:
        succeed(lib.wick_optimizer_set_lr(self.handle, lr))

    def info(self) -> OptimizerInfo:
        info = OptimizerInfo(ctypes.sizeof(OptimizerInfo))
        succeed(lib.wick_optimizer_describe(self.handle, info))
        return info


def module(kind: str, /, *args: Any, **options: Any) -> Module:
    given = Arguments((), args, options)
    return Module(checked(lib.wick_module_new(kind.encode(), given.array, len(given.array))))


def sequential(*children: Module) -> Module:
    handles = (c_void_p * len(children))(*(child.handle for child in children))
    return Module(checked(lib.wick_sequential(handles, len(children))))


def optimizer(kind: str, trained: Module, /, **options: Any) -> Optimizer:
    given = Arguments((), (), options)
    handle = lib.wick_optimizer_new(kind.encode(), trained.handle, given.array, len(given.array))
    return Optimizer(checked(handle))
