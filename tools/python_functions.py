"""The text of the Python package's functions, one for each op."""

import json
import textwrap

import wick
from wick._table import Op, Param, ParamType, Role

WIDTH = 100
TENSOR, TENSORS = "Tensor", "tuple[Tensor, ...]"

TYPES = {
    ParamType.TENSOR: "TensorLike",
    ParamType.INDEX: "TensorLike",
    ParamType.REALS: "TensorLike",
    ParamType.TENSORS: "Sequence[TensorLike]",
    ParamType.BOOL: "bool",
    ParamType.INT: "int",
    ParamType.SIZE: "int",
    ParamType.INTS: "int | Sequence[int]",
    ParamType.SIZES: "int | Sequence[int]",
    ParamType.FLOAT: "float",
    ParamType.NUMBER: "float",
    ParamType.DTYPE: "DType",
    ParamType.STRING: "str",
    ParamType.GENERATOR: "Generator",
}

START = """\
from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, overload

from wick._core import Direct, Generator, Handle
from wick._core import call_into as _call
from wick._types import DType, Out, TensorLike

if TYPE_CHECKING:
    from wick._tensor import Tensor
"""


# In PyTorch and NumPy something else follows their operand.
DIM_BY_KEYWORD = {"diff", "norm", "unique"}
# The class has its own of three, which take sizes one by one. In PyTorch's methods of the rest, the
# tensor is not the first operand.
NO_METHOD = {"expand", "permute", "reshape", "where"}


def literal(value: object) -> str:
    return json.dumps(value) if isinstance(value, str) else repr(value)


def type_of(param: Param) -> str:
    if param.choices:
        return f"Literal[{', '.join(map(literal, param.choices))}]"
    return TYPES[param.type]


def declared(param: Param) -> str:
    if param.role is not Role.OPTION:
        return f"{param.name}: {type_of(param)}"
    if param.default is not None:
        return f"{param.name}: {type_of(param)} = {literal(param.default)}"
    if param.type is ParamType.BOOL:
        return f"{param.name}: bool = False"
    return f"{param.name}: {type_of(param)} | None = None"


def enclosed(start: str, items: list[str], end: str, indent: str = "") -> str:
    line = f"{indent}{start}{', '.join(items)}{end}"
    if len(line) <= WIDTH:
        return line
    inner = indent + "    "
    lines = [
        textwrap.fill(f"{item},", WIDTH, initial_indent=inner, subsequent_indent=inner + "    ")
        for item in items
    ]
    return "\n".join([indent + start, *lines, indent + end])


def most_in_order(op: Op) -> int:
    """Options go by keyword, since their order is not always PyTorch's; a leading dim need not."""
    options = [param.name for param in op.params if param.role is Role.OPTION]
    return (
        len(op.params) - len(options) + (options[:1] == ["dim"] and op.name not in DIM_BY_KEYWORD)
    )


def signature(op: Op, result: str, **replaced: str) -> str:
    items = [replaced.get(param.name) or declared(param) for param in op.params]
    in_order = most_in_order(op)
    items += [] if op.gives_verdict else ["out: Out = None"]
    if in_order < len(items):
        items.insert(in_order, "*")
    return enclosed(f"def {op.name}(", items, f") -> {result}:")


def docstring(op: Op) -> str:
    def paragraph(text: str, first: str = "    ", rest: str = "    ") -> str:
        escaped = text.replace("\\", "\\\\").replace('"""', r"\"\"\"")
        return textwrap.fill(escaped, WIDTH, initial_indent=first, subsequent_indent=rest)

    args = [paragraph(f"{p.name}: {p.help}", " " * 8, " " * 12) for p in op.params]
    parts = [
        paragraph(f"{op.summary.rstrip('.')}.", '    """'),
        paragraph(f"{op.details.rstrip('.')}.") if op.details else "",
        "\n".join(["    Args:", *args]),
        paragraph(f"Result dtype: {op.result_dtype.rstrip('.')}."),
    ]
    return "\n\n".join(filter(None, parts)) + '\n    """'


def result_count(op: Op, **options: bool) -> int:
    """The table does not count results, so an op of one operand is asked. 0 if it cannot be."""
    required = [param for param in op.params if param.role is not Role.OPTION]
    if [param.type for param in required] != [ParamType.TENSOR]:
        return 0
    arguments = [options.get(param.name) for param in op.params[1:]]
    try:
        results = wick._core.call(op.name, wick._core.call("ones", [2, 2]), *arguments)
    except wick.Error:
        return 0
    return len(results) if isinstance(results, tuple) else 1


def is_single_without_dim(op: Op) -> bool:
    """As `max` is."""
    has_dim = any(param.name == "dim" and param.default is None for param in op.params)
    return op.returns_list and has_dim and result_count(op) == 1


def switches_that_add_results(op: Op) -> list[str]:
    """As the `counts` of `unique` does."""
    names = [p.name for p in op.params if p.type is ParamType.BOOL and not op.returns_list]
    return [name for name in names if result_count(op, **{name: True}) > 1]


def function(op: Op) -> str:
    arguments = [literal(op.name), "None" if op.gives_verdict else "out"]
    arguments += [param.name for param in op.params]
    overloads = []
    if op.gives_verdict:
        result, body = "bool", enclosed("return bool(_call(", arguments, "))", "    ")
    elif is_single_without_dim(op):
        dim = next(param for param in op.params if param.name == "dim")
        overloads = [
            f"@overload\n{signature(op, TENSOR, dim='dim: None = None')} ...",
            f"@overload\n{signature(op, TENSORS, dim=f'dim: {type_of(dim)}')} ...",
        ]
        result = f"{TENSOR} | {TENSORS}"
        body = enclosed("results = _call(", arguments, ")", "    ")
        body += "\n    return results[0] if dim is None else results"
    elif switches := switches_that_add_results(op):
        off = {name: f"{name}: Literal[False] = False" for name in switches}
        forms = [signature(op, TENSOR, **off)]
        forms += [signature(op, TENSORS, **{name: f"{name}: Literal[True]"}) for name in switches]
        overloads = [f"@overload\n{form} ..." for form in forms]
        result, body = f"{TENSOR} | {TENSORS}", enclosed("return _call(", arguments, ")", "    ")
    else:
        result = TENSORS if op.returns_list else TENSOR
        body = enclosed("return _call(", arguments, ")", "    ")
    text = "\n".join([*overloads, signature(op, result), docstring(op), body])
    if overloads or op.gives_verdict:
        return text
    direct = enclosed(
        f"{op.name} = Direct(", [op.name, literal(op.name), str(most_in_order(op))], ")"
    )
    return f"{text}\n\n\n{direct}"


def methods(ops: list[Op]) -> str:
    names = [
        op.name for op in ops if op.params[0].type is ParamType.TENSOR and op.name not in NO_METHOD
    ]
    lines = [
        "class Methods(Handle):",
        '    """The ops that start with a tensor."""',
        "",
        "    __slots__ = ()",
        "",
    ]
    return "\n".join([*lines, *(f"    {name} = {name}" for name in names)])


def module(ops: list[Op], notice: str) -> str:
    names = enclosed("__all__ = [", [literal(op.name) for op in ops], "]")
    head = f"# {notice}\n# fmt: off\n# ruff: noqa: RUF022\n# mypy: no-warn-return-any\n"
    return "\n\n\n".join([f"{head}{START}\n{names}", *map(function, ops), methods(ops)]) + "\n"
