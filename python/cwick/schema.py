"""The op table."""

import enum
import functools
import itertools
from dataclasses import dataclass

from cwick.abi import DTYPES, Kind, RawParam, Value, lib

Default = bool | int | float | str | list[int] | None


class Role(enum.IntEnum):
    OPERAND = 0
    POSITIONAL = 1
    OPTION = 2


class ParamType(enum.IntEnum):
    TENSOR = 0
    INDEX = 1
    TENSORS = 2
    BOOL = 3
    INT = 4
    INTS = 5
    SIZE = 6
    SIZES = 7
    FLOAT = 8
    NUMBER = 9
    DTYPE = 10
    STRING = 11
    GENERATOR = 12
    REALS = 13


@dataclass(frozen=True)
class Param:
    name: str
    role: Role
    type: ParamType
    help: str
    default: Default
    choices: tuple[str, ...]
    min_count: int
    symbolic: bool  # whether it takes an expression


@dataclass(frozen=True)
class Op:
    handle: int
    name: str
    family: str
    summary: str
    details: str
    result_dtype: str
    example: str
    example_output: str
    returns_list: bool
    gives_verdict: bool
    params: tuple[Param, ...]


def _text(raw: bytes | None) -> str:
    return raw.decode() if raw else ""


def _default(value: Value) -> Default:
    match value.kind:
        case Kind.BOOL:
            return bool(value.payload.integer)
        case Kind.INT:
            return int(value.payload.integer)
        case Kind.FLOAT:
            return float(value.payload.real)
        case Kind.INTS:
            return list(value.payload.integers[: value.count])
        case Kind.DTYPE:
            return DTYPES[int(value.payload.integer) - 1]
        case Kind.STRING:
            return _text(value.payload.string)
    return None


def _param(raw: RawParam) -> Param:
    choices = itertools.takewhile(bool, raw.choices) if raw.choices else ()
    return Param(
        name=_text(raw.name),
        role=Role(raw.role),
        type=ParamType(raw.type),
        help=_text(raw.help),
        default=_default(raw.fallback),
        choices=tuple(map(_text, choices)),
        min_count=raw.min_count,
        symbolic=raw.symbolic or raw.type in (ParamType.SIZE, ParamType.SIZES),
    )


def describe(handle: int) -> Op:
    raw = lib.wick_op_schema(handle).contents
    params = itertools.takewhile(bool, (lib.wick_op_param(handle, i) for i in itertools.count()))
    return Op(
        handle=handle,
        name=_text(raw.name),
        family=_text(raw.family),
        summary=_text(raw.summary),
        details=_text(raw.details),
        result_dtype=_text(raw.result_dtype),
        example=_text(raw.example),
        example_output=_text(raw.example_output),
        returns_list=raw.returns_list,
        gives_verdict=raw.gives_verdict,
        params=tuple(_param(param.contents) for param in params),
    )


@functools.cache
def ops() -> dict[str, Op]:
    """Every op, in the order of their names."""
    handles = itertools.takewhile(bool, map(lib.wick_op_at, itertools.count()))
    return {op.name: op for op in map(describe, handles)}
