"""Stand-ins for the vendors' libraries."""

import os
import subprocess

from support import ROOT


def build_mock(name, library, *flags):
    """Of tests/cli/mock_NAME.c."""
    source = ROOT / f"tests/cli/mock_{name}.c"
    command = [os.environ.get("CC", "cc"), "-shared", "-fPIC", *flags, source, "-o", library]
    subprocess.run(command, check=True)


def build_mock_cuda(folder):
    """The driver, and the toolkit of CUDA 12."""
    build_mock("cuda", folder / "libcuda.so.1")
    for name in ("libnvrtc.so.12", "libcublas.so.12"):
        (folder / name).symlink_to("libcuda.so.1")
