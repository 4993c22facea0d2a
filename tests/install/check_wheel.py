"""The wheel of `make package`, in an empty environment. tools/package_test.sh names this file."""

import re
import sys
from pathlib import Path

import numpy as np
from chunked_files import chunked_files

from install.test_install import output, package
from support import ROOT

# What the manylinux standard lets a wheel count on.
ON_EVERY_MACHINE = ("libgcc_s.", "libstdc++.", "libresolv.", "libz.", "libm.")


def test_the_wheel_needs_only_glibc(tmp_path):
    """Its command and its package do the README's main job, and load every library from it."""
    wheel = package("*-cp310-abi3-manylinux*.whl")
    assert wheel.stat().st_size < 50e6
    output(sys.executable, "-m", "venv", "--without-pip", tmp_path / "v")
    output(
        sys.executable,
        "-m",
        "pip",
        "--python",
        tmp_path / "v/bin/python",
        "install",
        "--no-index",
        wheel,
    )
    for name, content in chunked_files().items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    np.save(tmp_path / "embeddings.npy", [[1.0, 2], [3, 6], [5, 10]])
    job = re.search(r"(?m)^torch eval .*", (ROOT / "README.md").read_text())[0]
    others = "torch det '[[2,0],[0,4]]' --print && torch amax new.nc:x --skipna --print"
    printed = output(
        "bash", "-c", f"cd {tmp_path} && {job} && {others}", PATH=f"{tmp_path}/v/bin:/bin"
    )
    assert list(map(float, printed.split())) == [8, 5]
    program = f"""if True:
        import os, wick
        os.chdir({str(tmp_path)!r})
        before = set(open("/proc/self/maps").read().split())
        for name in "new.nc:x", "new.zarr:x", "old.zarr:k", "keyed.parquet:x", "x.png":
            wick.load(name).sum()
        print(wick.inverse([[2.0]]).item(), wick.load("z.npy").tolist())
        new = set(open("/proc/self/maps").read().split()) - before
        print(*(word for word in new if ".so" in word and "cpython" not in word))"""
    results, libraries = output(tmp_path / "v/bin/python", "-I", "-c", program).splitlines()
    assert results == "0.5 [[-1.0, -1.0], [0.0, 0.0], [1.0, 1.0]]"
    outside = {Path(path).name for path in libraries.split() if not path.startswith(str(tmp_path))}
    outside = {name for name in outside if not name.startswith(ON_EVERY_MACHINE)}
    assert "libopenblas" in libraries and outside == set()
