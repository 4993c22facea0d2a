"""Expressions and meta tensors. An expression is its text, or a number once it is plain.

x = meta(["B", "T=128", 64])
y = call("reshape", x, ["B*T", -1])
layout(y).shape                      # ("B*T", 64)
layout(y, {"B": 2, "T": 5}).shape    # (10, 64)
"""

import ctypes
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from c_api.abi import (
    DTYPES,
    Binding,
    Kind,
    MetaOpts,
    Payload,
    Value,
    checked,
    int64,
    last_error,
    lib,
    succeed,
)
from c_api.tensors import pointer, take
from wick import Tensor

Size = int | str
Bindings = Mapping[str, int]


class Context:
    """Owns a wick_sym_context, and so the values that it gives."""

    def __init__(self) -> None:
        self._free = lib.wick_sym_context_free
        self.handle = lib.wick_sym_context_new()
        checked(self.handle)

    def __del__(self) -> None:
        self._free(self.handle)

    def parse(self, sizes: Size | Sequence[Size]) -> Value:
        text = str(sizes) if isinstance(sizes, int | str) else f"[{','.join(map(str, sizes))}]"
        return _checked_value(lib.wick_sym_parse(self.handle, text.encode()))

    def read(self, value: Value, bindings: Bindings | None = None) -> Any:
        """With bindings, the numbers; they must be complete and meet the value's guards."""
        if bindings is not None:
            value = _checked_value(lib.wick_sym_evaluate(self.handle, value, *_encode(bindings)))
        return _decode(value)


def _checked_value(value: Value) -> Value:
    if value.kind == Kind.UNSET:
        raise last_error()
    return value


def _encode(bindings: Bindings) -> tuple[Any, int]:
    items = [Binding(name.encode(), int64(number)) for name, number in bindings.items()]
    return (Binding * len(items))(*items), len(items)


def _word(word: int) -> Value:
    return Value(Kind.SYM, 0, Payload(integer=word))


def _decode(value: Value) -> Any:
    if value.kind in (Kind.INTS, Kind.SYMS):
        return tuple(_decode(_word(word)) for word in value.payload.integers[: value.count])
    if value.kind == Kind.BOOL:
        return bool(value.payload.integer)
    if value.kind == Kind.FLOAT:
        return value.payload.real
    if value.kind == Kind.INT or (
        value.kind == Kind.SYM and lib.wick_sym_is_plain(value.payload.integer, None)
    ):
        return value.payload.integer
    text = ctypes.create_string_buffer(checked(lib.wick_sym_format(value, None, 0)) + 1)
    lib.wick_sym_format(value, text, len(text))
    return text.value.decode()


def sym(expression: Size | Sequence[Size], bindings: Bindings | None = None) -> Any:
    """Simplifies an expression or a list of them, or evaluates it at the bindings."""
    context = Context()
    return context.read(context.parse(expression), bindings)


def meta(
    shape: Sequence[Size],
    dtype: str = "float32",
    *,
    strides: Sequence[Size] | None = None,
    offset: Size = 0,
) -> Tensor:
    """A tensor without data. "B=32" is a symbol with a hint."""
    context = Context()
    steps = Value() if strides is None else context.parse(strides)
    opts = MetaOpts(ctypes.sizeof(MetaOpts), steps, context.parse(offset))
    code = DTYPES.index(dtype) + 1
    return take(lib.wick_meta(context.parse(shape), code, opts))


@dataclass(frozen=True)
class Layout:
    dtype: str
    shape: tuple[Size, ...]
    strides: tuple[Size, ...]
    offset: Size


def layout(tensor: Tensor, bindings: Bindings | None = None) -> Layout:
    """Of any tensor. With bindings it is all numbers, or an error if they break a guard."""
    if bindings is not None:
        check_guards(tensor, bindings)
    context = Context()
    return Layout(
        tensor.dtype,
        context.read(lib.wick_sym_shape(pointer(tensor)), bindings),
        context.read(lib.wick_sym_strides(pointer(tensor)), bindings),
        context.read(_word(lib.wick_sym_storage_offset(pointer(tensor))), bindings),
    )


def guards(tensor: Tensor) -> list[str]:
    """The conditions that the steps to a meta tensor rest on, in the order that they arose."""
    context = lib.wick_sym_context_of(pointer(tensor))
    values = (lib.wick_sym_guard_at(context, i) for i in itertools.count())
    return [_decode(value) for value in itertools.takewhile(lambda value: value.kind, values)]


def check_guards(tensor: Tensor, bindings: Bindings) -> None:
    """Raises if the bindings break a guard or a symbol's range. They need not be complete."""
    succeed(lib.wick_sym_check(lib.wick_sym_context_of(pointer(tensor)), *_encode(bindings)))
