"""An installed tree serves a user's C program and shell, wherever it is moved."""

import os
import re
import subprocess
from pathlib import Path

import pytest

import wick

HERE = Path(__file__).parent
STRICT = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]


def output(*command, **env):
    result = subprocess.run(
        command, env=os.environ | env, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    output("cmake", "--install", wick.BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def libdir(prefix):
    return next(prefix.rglob("libwick.a")).parent


@pytest.fixture(scope="module")
def flags():
    """A library built with sanitizers needs their runtimes."""
    cache = (wick.BUILD / "CMakeCache.txt").read_text()
    sanitizers = re.search(r"^WICK_SANITIZE:STRING=(.*)$", cache, re.MULTILINE)[1]
    return [*STRICT, f"-fsanitize={sanitizers}"] if sanitizers else STRICT


def assert_runs(program, **env):
    variances, error = output(program, **env).splitlines()
    assert variances == "2 8 18"
    assert error.startswith("reshape: ")


@pytest.mark.parametrize("static", [False, True])
def test_pkg_config(libdir, flags, tmp_path, static):
    query = ["pkg-config", "--cflags", "--libs", "wick", *(["--static"] if static else [])]
    found = output(*query, PKG_CONFIG_PATH=f"{libdir}/pkgconfig").split()
    if static:
        found[found.index("-lwick")] = "-l:libwick.a"
    output("cc", *flags, HERE / "consumer.c", *found, "-o", tmp_path / "consumer")
    assert_runs(tmp_path / "consumer", **({} if static else {"LD_LIBRARY_PATH": str(libdir)}))


@pytest.mark.parametrize("source", sorted(wick.ROOT.glob("examples/*.c")), ids=lambda p: p.stem)
def test_an_example_prints_what_it_says(libdir, flags, tmp_path, source):
    promise = re.search(r"^ \* Prints:\n((?: \* {5}.*\n)+)", source.read_text(), re.MULTILINE)
    assert promise, f"{source.name} has no 'Prints:' block"
    query = ["pkg-config", "--cflags", "--libs", "wick"]
    found = output(*query, PKG_CONFIG_PATH=f"{libdir}/pkgconfig").split()
    output("cc", *flags, source, *found, "-lm", "-o", tmp_path / "example")
    printed = output(tmp_path / "example", LD_LIBRARY_PATH=str(libdir))
    assert printed.splitlines() == [
        line.removeprefix(" *     ").removesuffix(" */") for line in promise[1].splitlines()
    ]


def test_find_package(prefix, flags, tmp_path):
    settings = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_C_FLAGS={' '.join(flags)}"]
    output("cmake", "-S", HERE, "-B", tmp_path, *settings)
    output("cmake", "--build", tmp_path)
    assert_runs(tmp_path / "with_wick")
    assert_runs(tmp_path / "with_wick_static")


@pytest.mark.parametrize("compiler", [["cc", "-xc", *STRICT], ["c++", "-xc++", "-Wall", "-Werror"]])
def test_each_header_stands_alone(prefix, compiler):
    headers = list((prefix / "include/wick").iterdir())
    assert headers
    output(*compiler, "-fsyntax-only", f"-I{prefix}/include", *headers)


@pytest.mark.parametrize("name", ["torch", "wick"])
def test_the_command(prefix, name):
    assert output(prefix / "bin" / name, "sum", "[1,2,3]", "--print") == "6.0\n"


def test_a_prefix_in_the_home_folder():
    plan = output("make", "--dry-run", "-C", wick.ROOT, "install", "PREFIX=~/a b", HOME="/home/u")
    assert '--prefix "/home/u/a b"' in plan
