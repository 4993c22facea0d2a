"""What `pip install .` delivers: its files, its types and its manual."""

import doctest
import importlib.metadata
import os
import re
import subprocess
import sys
from pathlib import Path

import wick
import wick.array_api
from wick import _ops


def test_the_wheel_holds_the_package_and_the_command(root):
    wheel = importlib.metadata.distribution("wick")
    names = {str(path) for path in wheel.files if "dist-info" not in str(path)}
    assert all(
        re.fullmatch(
            r"wick/[\w/.-]+\.(pyi?|pyc|typed|abi3\.so)|wick/wickd|.*bin/(torch|wick)", name
        )
        for name in names
    )
    assert {"wick/py.typed", "wick/_core.pyi", "wick/_core.abi3.so"} <= names
    assert "Tag: cp310-abi3-" in wheel.read_text("WHEEL")
    assert wheel.version == wick.__version__ and not wheel.requires


def test_the_command_runs():
    command = [Path(wick.__file__).parents[1] / "bin/torch", "sum", "[1,2]", "--print"]
    assert subprocess.check_output(command, stdin=subprocess.DEVNULL) == b"3.0\n"


def test_the_public_names(root):
    public = {name for name in dir(wick) if not name.startswith("_")} - {"array_api"}
    others = "DType Error Tensor TensorLike from_dlpack load load_keys manual_seed save"
    others += " set_threads tensor Archive Generator eval fuse load_all no_grad"
    assert sorted(public) == sorted([*_ops.__all__, *others.split()])
    typed = (root / "include/wick/ops.h").read_text()
    assert set(_ops.__all__) == set(re.findall(r"typedef struct wick_(\w+)_opts", typed))


def test_the_extension_exports_its_entry_point_alone():
    command = ["nm", "--dynamic", "--defined-only", "--just-symbols", wick._core.__file__]
    assert subprocess.check_output(command, text=True).split() == ["PyInit__core"]


def test_it_needs_neither_numpy_nor_pytorch(program):
    assert "3 []" in program("""
        import sys, wick
        print(wick.sum([1, 2]).item(), [name for name in ("numpy", "torch") if name in sys.modules])
    """)


def test_a_missing_library_is_named(root, tmp_path):
    env = os.environ | {"PKG_CONFIG_LIBDIR": str(tmp_path), "PKG_CONFIG_PATH": ""}
    command = ["cmake", "-S", root, "-B", tmp_path, "-DWICK_PYTHON=ON"]
    result = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    assert result.returncode != 0
    assert "sudo apt-get install libsleef-dev zlib1g-dev" in result.stderr


def test_mypy_accepts_the_right_lines_and_no_others(tmp_path):
    source = Path(__file__).with_name("typed_program.py")
    command = [sys.executable, "-m", "mypy", "--strict", "--config-file=", source]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    found = re.findall(r":(\d+): error: .*\[([\w-]+)\]$", result.stdout, re.MULTILINE)
    lines = enumerate(source.read_text().splitlines(), 1)
    wrong = [(str(n), line.split()[-1]) for n, line in lines if "  # wrong: " in line]
    assert wrong and found == wrong, result.stdout + result.stderr


def test_the_manuals_examples(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "".join((root / f"docs/{page}.md").read_text() for page in ("python", "array-api"))
    text = text.replace("```", "") + wick.__doc__ + wick.array_api.__doc__
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "", "", 0))
    assert results.attempted > 5 and not results.failed
