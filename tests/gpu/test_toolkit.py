"""Our use of CUDA, against the headers and the compiler that come with PyTorch or a toolkit."""

import sysconfig
from pathlib import Path

import pytest

from support.headers import check_declarations
from support.mocks import build_mock

PACKAGES = Path(sysconfig.get_path("purelib"))


def test_declarations_match_nvidias_headers():
    folders = [*PACKAGES.glob("nvidia/*/include"), PACKAGES / "triton/backends/nvidia/include"]
    headers, libraries = ["cuda.h", "nvrtc.h", "cublas_v2.h"], ["CUDA", "NVRTC", "CUBLAS"]
    check_declarations("cuda", headers, libraries, [*folders, "/usr/local/cuda/include"])


@pytest.fixture
def off_the_path(sh):
    """The real NVRTC, in a toolkit that the loader knows nothing of, over a stand-in driver."""
    nvrtc = max(PACKAGES.glob("nvidia/*/lib/libnvrtc.so.*"))
    (sh.folder / "lib64").mkdir()
    for library in nvrtc.parent.glob("libnvrtc*"):
        (sh.folder / "lib64" / library.name).symlink_to(library)
    build_mock("cuda", sh.folder / "libcuda.so.1")
    version = str(1000 * int(nvrtc.suffix[1:]))
    sh.env |= dict.fromkeys(("CUDA_HOME", "LD_LIBRARY_PATH"), str(sh.folder))
    sh.env |= {"MOCK_DRIVER": version, "WICK_CACHE_DIR": "none"}
    return sh


def test_nvrtc_finds_its_own_builtins(off_the_path):
    off_the_path.out("torch zeros 2 --device cuda")
    maps = Path(f"/proc/{off_the_path.status()['pid']}/maps").read_text()
    (builtins,) = {line.split()[-1] for line in maps.splitlines() if "nvrtc-builtins" in line}
    assert Path(builtins).is_relative_to(PACKAGES.resolve())
