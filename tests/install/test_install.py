"""An installed tree serves a user's C program and shell, wherever it is moved.

It is this build's; or, with WICK_CLONE from tools/package_test.sh, that clone's and its packages'.
"""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from chunked_files import chunked_files

from support import BUILD, ROOT
from test_links import broken_links

HERE = Path(__file__).parent
CLONE = os.environ.get("WICK_CLONE")
STRICT = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]


def output(*command, **env):
    result = subprocess.run(
        command, env=os.environ | env, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def package(pattern):
    (found,) = Path(CLONE, "packages").glob(pattern)
    return found


def from_this_build(folder):
    output("cmake", "--install", BUILD, "--prefix", folder / "first")
    return folder / "first"


def from_the_clone(folder):
    """The script has installed it, and removed all but the packages."""
    return shutil.copytree(Path(CLONE, "installed"), folder / "first", symlinks=True)


def from_the_debs(folder):
    debs = package("wick_*.deb"), package("wick-mpi_*.deb")
    output("apt-get", "install", "--simulate", *debs)
    for deb in debs:
        output("dpkg-deb", "--extract", deb, folder)
    return folder / "usr"


def from_the_tarball(folder):
    output("tar", "--extract", "--file", package("*.tar.gz"), "--directory", folder)
    (top,) = folder.iterdir()
    needed = re.findall(r"=> (\S+)", output("ldd", *top.glob("lib*/wick/*"), *top.glob("lib/*.so")))
    outside = {Path(path).name for path in needed if not path.startswith(str(top))}
    glibc = {"libc.so.6", "libm.so.6", "libpthread.so.0", "libdl.so.2", "libresolv.so.2"}
    assert outside <= glibc
    return top


SOURCES = [from_the_clone, from_the_debs, from_the_tarball] if CLONE else [from_this_build]


@pytest.fixture(scope="module", params=SOURCES, ids=lambda source: source.__name__)
def prefix(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    return request.param(folder).rename(folder / "moved")


@pytest.fixture(scope="module")
def libdir(prefix):
    return next(prefix.rglob("libwick.a")).parent


@pytest.fixture(scope="module")
def flags():
    """A library built with sanitizers or counters needs their runtimes."""
    cache = (BUILD / "CMakeCache.txt").read_text()
    if "CMAKE_BUILD_TYPE:STRING=Coverage" in cache:
        return [*STRICT, "--coverage"]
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


def link_as_documented(libdir, flags, source, program):
    query = ["pkg-config", "--cflags", "--libs", "wick"]
    found = output(*query, PKG_CONFIG_PATH=f"{libdir}/pkgconfig").split()
    output("cc", *flags, source, *found, "-o", program)


def test_the_readme_s_program(prefix, libdir, flags, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    body = re.search(r"(?s)```c\n(.*?)```", (ROOT / "README.md").read_text())[1]
    source = f"#include <stdio.h>\n#include <wick/wick.h>\nint main(void) {{\n{body}}}\n"
    Path("mean.c").write_text(source)
    link_as_documented(libdir, flags, "mean.c", "mean")
    np.save("images.npy", [[1.0, 2.0], [3.0, 6.0]])
    output("./mean", LD_LIBRARY_PATH=str(libdir))
    assert np.load("mean.npy").tolist() == [2, 4]


def test_the_readme_s_covariance_is_of_columns(prefix, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    samples = np.random.default_rng(0).normal(size=(50, 3))
    np.save("samples.npy", samples)
    line = re.search(r"(?m)^torch.* cov .*", (ROOT / "README.md").read_text())[0]
    printed = output("bash", "-c", line, PATH=f"{prefix}/bin:/usr/bin:/bin")
    values = json.loads(printed.splitlines()[0])
    np.testing.assert_allclose(values, np.linalg.eigvalsh(np.cov(samples, rowvar=False)))


def test_formats_find_their_libraries(prefix, tmp_path):
    for name, content in chunked_files().items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    largest = {"new.nc:x": 5, "new.zarr:x": 5, "old.zarr:k": 5, "keyed.parquet:x": 3, "x.png": 128}
    for name, expected in largest.items():
        printed = output(prefix / "bin/torch", "amax", tmp_path / name, "--skipna", "--print")
        assert json.loads(printed) == expected


def test_a_program_loads_only_the_release_that_it_was_built_for(prefix, libdir):
    release = re.search(r"\d+\.\d+", output(prefix / "bin/torch", "--version"))[0]
    soname = re.search(r"SONAME +(\S+)", output("objdump", "-p", libdir / "libwick.so"))[1]
    assert [path.name for path in libdir.glob("libwick.so.*")] == [soname]
    assert soname == f"libwick.so.{release}"


def test_the_installed_docs_have_no_broken_link(prefix):
    pages = list((prefix / "share/doc/wick").rglob("*.md"))
    assert {"README.md", "CHANGELOG.md", "python.md"} <= {page.name for page in pages}
    assert [link for page in pages for link in broken_links(page)] == []


def test_the_training_example_links(libdir, flags, tmp_path):
    """tests/cli/test_training.py runs it."""
    (source,) = ROOT.glob("examples/*/*.c")
    link_as_documented(libdir, flags, source, tmp_path / "example")


@pytest.mark.parametrize("source", sorted(ROOT.glob("examples/*.c")), ids=lambda p: p.stem)
def test_an_example_prints_what_it_says(libdir, flags, tmp_path, source):
    promise = re.search(r"^ \* Prints:\n((?: \* {5}.*\n)+)", source.read_text(), re.MULTILINE)
    assert promise, f"{source.name} has no 'Prints:' block"
    link_as_documented(libdir, flags, source, tmp_path / "example")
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


def test_linear_algebra_finds_its_libraries(prefix):
    assert output(prefix / "bin/torch", "det", "[[2,0],[0,4]]", "--print") == "8.0\n"


def test_ranks(prefix, tmp_path):
    for name, values in ("a", "1,2"), ("b", "3"):
        (tmp_path / f"{name}.json").write_text(f"[{values}]")
    words = "mpirun", "-n", "2", prefix / "bin/torch-mpi", "sum", f"{tmp_path}/*.json"
    assert output(*words) == "6\n"


def test_the_demo_prints_the_figures_that_pytorch_gives(prefix, tmp_path):
    demo = prefix / "share/doc/wick/examples/demo.sh"
    printed = output(demo, PATH=f"{prefix}/bin:/usr/bin:/bin", TMPDIR=str(tmp_path))
    answers = re.findall(r"^(\S+) +\([\d.]+ ms\)$", printed, re.MULTILINE)

    shape, pixel, total, mean, deviation, classified = answers
    assert shape == "[60000,28,28]"
    assert pixel == "43"
    assert total == "3431114169"
    assert float(mean) == pytest.approx(72.940352, abs=1e-5)
    assert float(deviation) == pytest.approx(90.021183, abs=1e-5)
    assert "\nfloat32 [10,28,28], min 0, max 209.5\n" in printed
    assert classified == "6768"
    assert not list(tmp_path.iterdir())


def test_a_prefix_in_the_home_folder():
    plan = output("make", "--dry-run", "-C", ROOT, "install", "PREFIX=~/a b", HOME="/home/u")
    assert '--prefix "/home/u/a b"' in plan
