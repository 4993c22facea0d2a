"""Writes the files that come from the op table of a built library.

    include/wick/ops.h, src/ops/typed.c   the typed C functions
    src/exported.txt                      the symbols that the headers export
    python/wick/_ops.py                   the typed Python functions
    docs/reference/                       a page per op family, by the command

With --check it writes nothing, and fails if a file is stale or the library exports other symbols.
"""

# ruff: noqa: E402
import argparse
import os
import re
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterable
from pathlib import Path

# The library's composites may call typed functions that are yet to be written.
sys.setdlopenflags(os.RTLD_LAZY)

import python_functions

from wick import _table
from wick._table import Op, Param, ParamType, Role

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / os.environ.get("WICK_BUILD", "build")
NOTICE = "Generated from the op table by `make generate`. Do not edit."
HEADER = ROOT / "include/wick/ops.h"
SOURCE = ROOT / "src/ops/typed.c"
EXPORTED = ROOT / "src/exported.txt"
FUNCTIONS = ROOT / "python/wick/_ops.py"
REFERENCE = ROOT / "docs/reference"
WIDTH = 100

# A required parameter's C type, and the macro that makes a wick_value of it.
C_TYPES = {
    ParamType.TENSOR: ("wick_tensor *", "WICK_TENSOR"),
    ParamType.INDEX: ("wick_tensor *", "WICK_TENSOR"),
    ParamType.REALS: ("wick_tensor *", "WICK_TENSOR"),
    ParamType.BOOL: ("bool ", "WICK_BOOL"),
    ParamType.INT: ("int64_t ", "WICK_INT"),
    ParamType.FLOAT: ("double ", "WICK_FLOAT"),
    ParamType.DTYPE: ("wick_dtype ", "WICK_DTYPE"),
    ParamType.STRING: ("const char *", "WICK_STRING"),
}

# How to write an argument that is a wick_value.
MACROS = {
    **{param_type: macro for param_type, (_, macro) in C_TYPES.items()},
    ParamType.TENSORS: "WICK_TENSORS",
    ParamType.INTS: "WICK_INTS",
    ParamType.SIZE: "WICK_INT",
    ParamType.SIZES: "WICK_INTS",
    ParamType.NUMBER: "WICK_BOOL, WICK_INT or WICK_FLOAT",
    ParamType.GENERATOR: "WICK_GENERATOR",
}


def required(op: Op) -> list[Param]:
    return [param for param in op.params if param.role is not Role.OPTION]


def comment(paragraphs: Iterable[str], indent: str = "") -> str:
    width = WIDTH - len(indent) - len("/*  */")
    lines = [
        line
        for paragraph in paragraphs
        for line in textwrap.wrap(
            paragraph.replace("*/", "* /").replace("/*", "/ *"),
            width,
            subsequent_indent="    " if paragraph.startswith(" ") else "",
        )
    ]
    return f"{indent}/* " + f"\n{indent} * ".join(lines) + " */"


def describe(param: Param) -> str:
    text = param.help
    if param.choices:
        text += f"; one of {', '.join(param.choices)}"
    if param.default is not None:
        text += f"; default {str(param.default).lower()}"
    if param.role is Role.OPTION or param.type not in C_TYPES:
        text += f" ({MACROS[param.type]})"
    return text


def field(name: str, text: str) -> str:
    declaration = f"    wick_value {name};"
    beside = f"{declaration} {comment([text])}"
    if len(beside) <= WIDTH and "\n" not in beside:
        return beside
    return f"{comment([text], '    ')}\n{declaration}"


def signature(op: Op, prefix: str = "") -> str:
    start = f"{prefix}{'wick_list' if op.returns_list else 'wick_tensor'} *wick_{op.name}("
    params = [C_TYPES.get(p.type, ("wick_value ",))[0] + p.name for p in required(op)]
    first, *rest = [*params, f"const wick_{op.name}_opts *opts"]
    lines = [start + first]
    for param in rest:
        if len(f"{lines[-1]}, {param}) {{") <= WIDTH:
            lines[-1] += f", {param}"
        else:
            lines[-1] += ","
            lines.append(" " * len(start) + param)
    return "\n".join(lines) + ")"


def declaration(op: Op) -> str:
    about = [
        " ".join(f"{text.rstrip('.')}." for text in (op.summary, op.details) if text),
        *(f"  {param.name}: {describe(param)}" for param in required(op)),
        f"Result dtype: {op.result_dtype.rstrip('.')}.",
    ]
    return "\n".join(
        [
            f"typedef struct wick_{op.name}_opts {{",
            "    size_t size;",
            "    wick_value out;",
            *(field(p.name, describe(p)) for p in op.params if p.role is Role.OPTION),
            f"}} wick_{op.name}_opts;\n",
            comment(about),
            signature(op, "WICK_API ") + ";\n",
        ]
    )


def definition(op: Op) -> str:
    values = [
        f"{C_TYPES[p.type][1]}({p.name})" if p.type in C_TYPES else p.name for p in required(op)
    ]
    array = f"(wick_value[]){{{', '.join(values)}}}" if values else "NULL"
    forward = "wk_typed_list" if op.returns_list else "wk_typed_tensor"
    return (
        f"extern const wick_op wk_op_{op.name};\n"
        f"{signature(op)} {{\n    return {forward}(&wk_op_{op.name}, {array}, opts);\n}}\n"
    )


def header(ops: list[Op]) -> str:
    about = (
        "A function per op. Its operands and positional parameters come first, then NULL or its "
        "options, made with WICK_OPTS. Every op has the option `out`: a tensor for each result "
        "(WICK_TENSOR or WICK_TENSORS), of the result's shape and of a dtype that the result can "
        "be cast to, which is written and returned."
    )
    parts = [
        f"/* {NOTICE} */\n/* clang-format off */\n",
        comment([about]),
        "#ifndef WICK_OPS_H\n#define WICK_OPS_H\n\n#include <wick/value.h>\n",
    ]
    for family in sorted({op.family for op in ops}):
        parts.append(f"/* ---- {family} ---- */\n")
        parts += [declaration(op) for op in ops if op.family == family]
    return "\n".join([*parts, "#endif\n"])


def source(ops: list[Op]) -> str:
    start = f'/* {NOTICE} */\n/* clang-format off */\n#include "graph/typed.h"\n'
    return "\n".join([start, "#include <wick/ops.h>\n", *map(definition, ops)])


def declared_symbols(ops_header: str) -> list[str]:
    others = (path.read_text() for path in HEADER.parent.glob("*.h") if path != HEADER)
    text = "\n".join([ops_header, *others])
    return sorted(re.findall(r"^WICK_API [^(;]*\b(wick_\w+)\(", text, re.MULTILINE))


def exported_symbols() -> list[str]:
    command = ["nm", "--dynamic", "--defined-only", "--format=posix", f"{BUILD}/lib/libwick.so"]
    return [line.split()[0] for line in subprocess.check_output(command, text=True).splitlines()]


def reference_pages() -> dict[Path, str]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([BUILD / "bin/torch", "reference", folder], check=True)
        return {REFERENCE / page.name: page.read_text() for page in Path(folder).iterdir()}


def wanted_files() -> dict[Path, str | None]:
    """None for a file that should not exist."""
    ops = list(_table.ops().values())
    symbols = declared_symbols(header(ops))
    files: dict[Path, str | None] = {
        HEADER: header(ops),
        SOURCE: source(ops),
        FUNCTIONS: python_functions.module(ops, NOTICE),
        EXPORTED: "\n".join([f"# {NOTICE}", *symbols, ""]),
    }
    if (BUILD / "bin/torch").exists():
        files |= dict.fromkeys(REFERENCE.glob("*.md")) | reference_pages()
    return files


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check

    problems = []
    for path, text in wanted_files().items():
        if text == (path.read_text() if path.exists() else None):
            continue
        if check:
            problems.append(f"{path.relative_to(ROOT)} is stale: run `make generate`")
        elif text is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
            print(f"wrote {path.relative_to(ROOT)}")
    if check:
        listed, exported = set(EXPORTED.read_text().splitlines()[1:]), set(exported_symbols())
        problems += [f"{name} is exported but not listed" for name in sorted(exported - listed)]
        problems += [f"{name} is listed but not exported" for name in sorted(listed - exported)]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
