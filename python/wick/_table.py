"""The op table, from which the typed functions of C and Python are written."""

import enum
import functools
from dataclasses import dataclass
from typing import Any

from wick import _core

# As wick_role and wick_param_type.
Role = enum.IntEnum("Role", "OPERAND POSITIONAL OPTION", start=0)
ParamType = enum.IntEnum(
    "ParamType",
    "TENSOR INDEX TENSORS BOOL INT INTS SIZE SIZES FLOAT NUMBER DTYPE STRING GENERATOR REALS",
    start=0,
)


@dataclass(frozen=True)
class Param:
    name: str
    role: Role
    type: ParamType
    help: str
    default: bool | int | float | str | tuple[int, ...] | None
    choices: tuple[str, ...]
    symbolic: bool  # whether it takes an expression


@dataclass(frozen=True)
class Op:
    name: str
    family: str
    summary: str
    details: str
    result_dtype: str
    returns_list: bool
    gives_verdict: bool
    params: tuple[Param, ...]


def _param(fields: tuple[Any, ...]) -> Param:
    name, role, kind, text, default, choices, symbolic = fields
    symbolic = bool(symbolic) or kind in (ParamType.SIZE, ParamType.SIZES)
    return Param(name, Role(role), ParamType(kind), text, default, tuple(choices), symbolic)


def _op(fields: tuple[Any, ...]) -> Op:
    (name, family, summary, details, dtype), is_list, is_verdict, params = fields
    described = tuple(map(_param, params))
    return Op(
        name, family, summary, details or "", dtype, bool(is_list), bool(is_verdict), described
    )


@functools.cache
def ops() -> dict[str, Op]:
    """Every op, in the order of their names."""
    return {op.name: op for op in map(_op, _core.op_table())}
