"""The interface that programs and scripts are written against, as one fact a line.

They are what the public headers, the help and the Python package show: names, types and defaults,
but no layout. Run as a program, it brings tests/compatibility/promised.txt up to date. A line that
no longer holds stays, and fails the tests, until the changelog's newest section names its subject.
"""

import ast
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / os.environ.get("WICK_BUILD", "build")
PROMISED = ROOT / "tests/compatibility/promised.txt"
CHANGELOG = ROOT / "CHANGELOG.md"

Entry = Any  # of the debugging information


def _output(*command: str | Path, stdin: str = "") -> str:
    return subprocess.check_output(command, input=stdin, text=True)


def _name(entry: Entry) -> str:
    name = entry.attributes.get("DW_AT_name")
    return str(name.value.decode()) if name else ""


def _target(entry: Entry) -> Entry:
    return entry.get_DIE_from_attribute("DW_AT_type") if "DW_AT_type" in entry.attributes else None


def _spell(kind: Entry) -> str:
    """A type, read from left to right."""
    if kind is None:
        return "void"
    match kind.tag:
        case "DW_TAG_pointer_type":
            return f"{_spell(_target(kind))}*"
        case "DW_TAG_const_type":
            return f"{_spell(_target(kind))} const"
        case "DW_TAG_array_type":
            last = next(kind.iter_children()).attributes["DW_AT_upper_bound"].value
            return f"{_spell(_target(kind))}[{last + 1}]"
        case "DW_TAG_subroutine_type":
            params = ", ".join(_spell(_target(param)) for param in kind.iter_children())
            return f"{_spell(_target(kind))} ({params})"
    return _name(kind) or "unnamed"


def _fields(struct: Entry, path: str) -> Iterator[str]:
    for field in struct.iter_children():
        kind = _target(field)
        if kind.tag in ("DW_TAG_structure_type", "DW_TAG_union_type") and not _name(kind):
            yield from _fields(kind, f"{path}.{_name(field)}")
        else:
            yield f"field {path}.{_name(field)}: {_spell(kind)}"


def _declared(entry: Entry) -> Iterator[str]:
    name = _name(entry)
    if entry.tag == "DW_TAG_variable":
        yield f"function {name.removeprefix('address_of_')}: {_spell(_target(_target(entry)))}"
    elif entry.tag == "DW_TAG_enumeration_type":
        for item in entry.iter_children():
            if _name(item).startswith("WICK_"):
                yield f"constant {_name(item)}"
    elif not name.startswith("wick_"):
        return
    elif entry.tag == "DW_TAG_typedef":
        yield from [f"type {name}: {text}"] if (text := _spell(_target(entry))) != name else []
    elif entry.tag == "DW_TAG_structure_type" and entry.has_children:
        yield from _fields(entry, name)


def c_facts(include: Path) -> Iterator[str]:
    """Each function, type, constant and macro. One whose name ends in _ is the headers' own."""
    source = "#include <wick/wick.h>\n"
    compiler = "gcc", "-xc", "-", f"-I{include}"
    text = _output(*compiler, "-E", "-dD", stdin=source)
    for name in re.findall(r"^#define (WICK_\w*[^\W_])\b.*\S", text, re.M):
        yield f"macro {name}"
    symbols = re.findall(r'^(?!#).*visibility\("default"\)[^(;]*\b(wick_\w+)\(', text, re.M)
    source += "".join(f"__typeof__({name}) *address_of_{name};\n" for name in symbols)
    with tempfile.NamedTemporaryFile() as file:
        _output(
            *compiler,
            "-c",
            "-g",
            "-fno-eliminate-unused-debug-types",
            "-o",
            file.name,
            stdin=source,
        )
        debugging = ELFFile.load_from_path(file.name).get_dwarf_info()
        for entry in next(debugging.iter_CUs()).get_top_DIE().iter_children():
            yield from _declared(entry)


def _verb_facts(name: str, manual: str) -> Iterator[str]:
    usage = manual.partition("\n")[0].removeprefix(f"usage: torch {name}")
    yield f"verb {name}: {usage.partition(' [--')[0].strip()}".rstrip()
    rows = re.sub(r"\n {3,}", " ", manual.partition("\nexample:")[0])
    for word, value, text in re.findall(r"^  (--\w+|[A-Z_]+)(?:\.\.\.)?( \S+)? +(.*)", rows, re.M):
        if word.startswith("--"):
            default = re.search(r"\(default: (.*)\)$", text)
            yield f"flag {name} {word}{' VALUE' * bool(value)}"
            yield from [f"default {name} {word}: {default[1]}"] if default else []
        for choices in re.findall(r"; one of ([\w, ]*\w)", text):
            yield from (f"choice {name} {word}: {choice}" for choice in choices.split(", "))


def command_facts(torch: Path) -> Iterator[str]:
    """Each op and verb, with its arguments, flags, defaults and choices."""
    for row in json.loads(_output(torch, "ops", "--json")):
        yield from _verb_facts(row["name"], _output(torch, *row["name"].split(), "--help"))


def cluster_facts(program: Path) -> Iterator[str]:
    for flag, value in re.findall(r"^  (--\w+)( [A-Z]+)? ", _output(program, "--help"), re.M):
        yield f"flag torch-mpi {flag}{' VALUE' * bool(value)}"


def _signature_facts(name: str, args: ast.arguments) -> Iterator[str]:
    in_order = [*args.posonlyargs, *args.args]
    options = list(zip(args.kwonlyargs, args.kw_defaults, strict=True))
    if args.defaults and in_order[-1].arg == "dim":  # an option that may also go without its name
        options.append((in_order.pop(), args.defaults[-1]))
    yield f"python {name}({', '.join(arg.arg for arg in in_order)})"
    for arg, default in options:
        yield f"python {name} {arg.arg}={ast.unparse(default) if default else ''}"


def python_facts(package: Path) -> Iterator[str]:
    """Each name that the package exports, with its parameters or its methods."""
    exported = set(re.findall(r"import (\w+) as \1$", (package / "__init__.py").read_text(), re.M))
    exported |= set(re.findall(r'^    "(\w+)",$', (package / "_ops.py").read_text(), re.M))
    yield from (f"python {name}" for name in exported if name[0].isupper())
    for module in package.glob("*.py"):
        for node in ast.parse(module.read_text()).body:
            if (
                isinstance(node, ast.FunctionDef)
                and node.name in exported
                and not node.decorator_list
            ):
                yield from _signature_facts(node.name, node.args)
            elif isinstance(node, ast.ClassDef) and node.name in exported:
                for method in node.body:
                    if isinstance(method, ast.FunctionDef) and not re.match("_[^_]", method.name):
                        yield from _signature_facts(f"{node.name}.{method.name}", method.args)


def facts() -> set[str]:
    c = c_facts(ROOT / "include")
    commands = {*command_facts(BUILD / "bin/torch"), *cluster_facts(BUILD / "bin/torch-mpi")}
    return {*c, *commands, *python_facts(ROOT / "python/wick")}


def promised() -> set[str]:
    return set(PROMISED.read_text().splitlines())


def _names(text: str) -> list[str]:
    """One name for an op in the command, Python and C, and one for its flag, keyword and field."""
    words = re.findall(r"\w[\w-]*", text)
    return [word.replace("-", "_").removeprefix("wick_").removesuffix("_opts") for word in words]


def _subject(fact: str) -> list[str]:
    """An op, type or function, then perhaps a flag, field or keyword of it."""
    return _names(re.split(r"[:(=]| VALUE", fact.partition(" ")[2])[0])


def broken(promises: set[str], holding: set[str], changelog: str) -> set[str]:
    """The promises that no longer hold, and that the newest section does not name in backticks.

    What is gone whole is named once. For a change to a part, the part is named.
    """
    newest = "".join(re.split(r"(?m)^## ", changelog)[:2])
    named = set(_names(" ".join(re.findall(r"`+([^`]+)`+", newest))))
    remaining = {_subject(fact)[0] for fact in holding}
    subjects = {fact: _subject(fact) for fact in promises - holding}
    return {
        fact
        for fact, names in subjects.items()
        if names[-1 if names[0] in remaining else 0] not in named
    }


if __name__ == "__main__":
    today = facts()
    kept = today | broken(promised(), today, CHANGELOG.read_text())
    PROMISED.write_text("".join(f"{fact}\n" for fact in sorted(kept)))
