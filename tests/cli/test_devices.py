"""Devices from the shell: OpenCL for real, and the CUDA driver's logic against a mock."""

import json
from pathlib import Path

import numpy as np
import pytest
from workplace import wait_until

from support.headers import check_declarations
from support.mocks import build_mock, build_mock_cuda


def device(sh, name):
    rows = json.loads(sh.out("torch devices --json"))
    return next(row for row in rows if row["device"] == name)


def places(sh):
    return [row["device"] for row in json.loads(sh.out("torch tensors --json"))]


@pytest.fixture(scope="module")
def mock_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mock")
    build_mock_cuda(folder)
    build_mock("cuda", folder / "libnvrtc.so.13", "-DOLDEST=80")
    return folder


@pytest.fixture
def cuda(sh, mock_folder):
    sh.env |= {"LD_LIBRARY_PATH": str(mock_folder), "CUDA_HOME": "", "WICK_DEVICE": "cuda"}
    return sh


def test_a_module_trains_on_opencl(sh):
    sh.env |= {"WICK_CACHE_DIR": "none"}
    script = """m=$(WICK_DEVICE=opencl torch nn linear 1 1 --weight '[[3]]' --no-bias)
        opt=$(torch nn sgd $m --lr 0.5); x=$(torch tensor '[2]' --requires_grad --device opencl)
        torch forward $m $x | torch backward; torch step $opt
        torch grad $x --print; torch forward $m '[4]' | torch value"""
    assert sh.out(script).split() == ["[3.0]", "[8.0]"]
    assert places(sh) == ["opencl:0"] * 3


def test_a_script_runs_on_opencl(sh):
    sh.env |= {"WICK_DEVICE": "opencl", "WICK_CACHE_DIR": "none"}
    x = sh.out("torch tensor '[1,2,3]'")
    assert sh.out(f"torch mul {x} '[2,2,2]' --print") == "[2.0,4.0,6.0]"
    assert device(sh, "opencl:0")["launches"] == 1
    sh.out(f"torch save {x} x.npy; torch load x.npy; torch load x.npy --device cpu; torch rand 2")
    assert places(sh) == ["opencl:0", "opencl:0", "cpu", "opencl:0"]
    assert sh.status()["device"] == "cpu,opencl:0"
    for verb in ("stats", "hist", "plot", "value", "check", "compare x.npy"):
        assert sh.out(f"torch {verb} {x}") == sh.out(f"WICK_DEVICE=cpu torch {verb} x.npy")


def test_a_compiler_leaves_no_signal_handlers(sh):
    sh.env["WICK_CACHE_DIR"] = "none"
    sh.out("torch daemon start")
    status = Path(f"/proc/{sh.status()['pid']}/status")

    def handled():
        line = next(line for line in status.read_text().splitlines() if line.startswith("SigCgt"))
        return int(line.split()[1], 16) & 0x7FFFFFFF & ~(1 << 7)  # all but SIGFPE

    before = handled()
    assert sh.out("WICK_DEVICE=opencl torch mul '[1,2,3]' '[2,2,2]' | torch value")
    assert handled() == before


def test_a_missing_driver_is_explained(sh):
    sh.env |= {"OCL_ICD_VENDORS": str(sh.folder), "CUDA_VISIBLE_DEVICES": ""}
    x = sh.out("torch tensor '[1,2]'")
    for name in ("cuda", "opencl"):
        assert device(sh, name)["problem"] in sh.error(f"torch to {x} --device {name}")
    assert "unknown device 'cuda:x'" in sh.error("torch tensor 1 --device cuda:x")
    assert "WICK_DEVICE_MEMORY" in sh.error("WICK_DEVICE_MEMORY=lots torch daemon restart")
    assert sh.out(f"torch value {x}") == "[1.0,2.0]"


def test_literals_follow_a_handle_and_handles_stay(cuda):
    x, y, z = (cuda.out(f"torch tensor '[1,2]' --device {d}") for d in ("cuda", "cuda:1", "cpu"))
    cuda.out(f"torch add {y} '[1,1]'; torch add {z} '[1,1]'")
    assert places(cuda) == ["cuda:0", "cuda:1", "cpu", "cuda:1", "cpu"]
    assert "cuda:0 and cuda:1" in cuda.error(f"torch add {x} {y}")
    assert "cuda:0 and cpu" in cuda.error(f"torch add {x} {z}")
    assert "the last is cuda:1" in cuda.error(f"torch to {x} --device cuda:2")


def test_memory_is_refused_then_reused(cuda):
    cuda.env["WICK_DEVICE_MEMORY"] = "2M"
    x = cuda.out("torch tensor '[1,2]'")
    assert "WICK_DEVICE_MEMORY" in cuda.error("torch zeros 1000000")
    big = cuda.out("torch randperm 200000 --dtype int32")
    assert "cuda:0 cannot allocate: out of memory" in cuda.error(
        "torch randperm 150000 --dtype int32"
    )
    cuda.out(f"torch free {big}")
    assert device(cuda, "cuda:0")["cached"] >= 800000
    cuda.out("torch randperm 150000 --dtype int32")
    assert device(cuda, "cuda:0")["cached"] == 0
    assert cuda.out(f"torch value {x}") == "[1.0,2.0]"


@pytest.mark.parametrize("error", [226, 700, 721, 810, 911])
def test_a_fatal_error_spares_the_daemon(cuda, error):
    cuda.env["MOCK_FAULT"] = str(error)
    x = cuda.out("torch tensor '[1,2]' --device cpu")
    assert "cuda:0 has failed" in cuda.error("torch neg '[1,2]' --print")
    assert cuda.out(f"torch value {x}") == "[1.0,2.0]"


def leave_cached(cuda):
    cuda.out("torch free $(torch randperm 200000 --dtype int32)")
    assert device(cuda, "cuda:0")["cached"] >= 800000


@pytest.mark.parametrize(
    ("before", "work"),
    [("", "neg $x"), ("torch neg $x --print", "neg $x"), ("", "mm $x $x")],
    ids=["module", "launch", "cuBLAS"],
)
def test_the_cache_gives_way_to_the_driver(cuda, before, work):
    cuda.env["x"] = cuda.out("torch tensor '[[1,2],[3,4]]'")
    cuda.out(before)
    leave_cached(cuda)
    cuda.out(f"torch {work} --print")
    assert device(cuda, "cuda:0")["cached"] < 800000


def test_cached_memory_goes_back_when_it_is_idle(cuda):
    leave_cached(cuda)
    wait_until(lambda: device(cuda, "cuda:0")["cached"] == 0)


def test_a_tensor_may_take_all_of_the_budget(cuda):
    cuda.env["WICK_DEVICE_MEMORY"] = "530000"
    for _ in range(2):
        x = cuda.out("torch randperm 132500 --dtype int32")
        assert device(cuda, "cuda:0")["used"] == 530000
        cuda.out(f"torch free {x}")


def test_uploads_take_turns_in_pinned_memory(cuda):
    cuda.env["MOCK_MEMORY"] = str(1 << 30)
    values = np.arange(13_000_001, dtype=np.int32)
    np.save(cuda.folder / "x.npy", values)
    cuda.out("torch load x.npy | torch save y.npy")
    assert device(cuda, "cuda:0")["uploaded"] == values.nbytes
    np.testing.assert_array_equal(np.load(cuda.folder / "y.npy"), values)


def test_many_arguments_go_with_the_launch(cuda):
    x = cuda.out("torch tensor '[[1,2],[3,4]]'")
    before = device(cuda, "cuda:0")["uploaded"]
    cuda.out(f"torch eval 'x * x.T + x[0] * x[1] - x[:, :1] / x[:, 1:]' x={x} --print")
    assert device(cuda, "cuda:0")["uploaded"] == before


def test_an_old_device_gets_an_old_compiler(cuda):
    cuda.env |= {"MOCK_DRIVER": "13000", "MOCK_FIRST": "7"}
    for name in ("cuda:0", "cuda:1"):
        cuda.out(f"WICK_DEVICE={name} torch neg '[1,2]' | torch value")
        assert device(cuda, name)["compilations"] == 1


def test_a_device_that_cannot_be_used_keeps_its_number(cuda):
    cuda.env["MOCK_FIRST"] = "3"
    assert "cuda is not available: NVRTC is too new" in cuda.error("torch tensor 1")
    cuda.out("WICK_DEVICE=cuda:1 torch tensor 1")
    assert places(cuda) == ["cuda:1"]


def test_a_driver_older_than_the_toolkit_is_named(cuda):
    cuda.env["MOCK_DRIVER"] = "11080"
    assert "for CUDA 11, and too old for NVRTC 12" in cuda.error("torch tensor 1")


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"MOCK_FLOATS": "128"}, "lacks subnormal float32"),
        ({"MOCK_FLOATS": "1"}, "lacks correctly rounded division"),
        ({"MOCK_THREADS": "128"}, "in groups of 128 threads, and it needs 256"),
    ],
)
def test_an_opencl_device_that_would_go_wrong_is_refused(sh, setting, cause):
    build_mock("opencl", sh.folder / "libOpenCL.so.1")
    sh.env |= setting | {"LD_LIBRARY_PATH": str(sh.folder), "WICK_CACHE_DIR": "none"}
    assert cause in sh.error("torch zeros 2 --device opencl")


def test_kernels_are_kept_on_disk_and_a_damaged_one_is_compiled_again(cuda):
    def compilations():
        cuda.out("torch daemon restart; torch neg '[1,2]' | torch value")
        return device(cuda, "cuda:0")["compilations"]

    assert [compilations(), compilations()] == [1, 0]
    (entry,) = (cuda.cache / "kernels").iterdir()
    whole = entry.read_bytes()
    for damaged in (whole[:100], whole[:-1] + bytes([whole[-1] ^ 1])):
        entry.write_bytes(damaged)
        assert compilations() == 1
        assert entry.read_bytes() == whole


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("reshape 4,6", "reshape 6,4 | torch narrow 1 1 2"),
        ("reshape 4,6 | torch t", "reshape 6,4 | torch t"),
        ("reshape 2,3,4", "reshape 4,6"),
        ("reshape 8,3", "reshape 1,2,4,3 | torch transpose 2 3"),
        ("reshape 24", "reshape 24"),
        ("reshape 24,1", "reshape 1,24"),
    ],
)
def test_products_reach_cublas_as_they_lie(cuda, left, right):
    a, b = (f"$(torch tensor '{list(range(24))}' | torch {view})" for view in (left, right))
    script = f"torch matmul {a} {b} --print"
    assert cuda.out(script) == cuda.out(f"WICK_DEVICE=cpu; {script}")
    assert device(cuda, "cuda:0")["launches"] == 1


def test_declarations_match_the_opencl_headers():
    check_declarations("opencl", ["CL/cl.h"], ["OPENCL"])
