"""Stand-ins for the system's and the vendors' libraries."""

import os
import subprocess

from support import ROOT


def build_library(source, library, *flags):
    command = [os.environ.get("CC", "cc"), "-shared", "-fPIC", *flags, source, "-o", library]
    subprocess.run(command, check=True)


def build_mock(name, library, *flags):
    build_library(ROOT / f"tests/cli/mock_{name}.c", library, *flags)


def build_mock_cuda(folder):
    """The driver, and the toolkit of CUDA 12."""
    build_mock("cuda", folder / "libcuda.so.1")
    for name in ("libnvrtc.so.12", "libcublas.so.12"):
        (folder / name).symlink_to("libcuda.so.1")
