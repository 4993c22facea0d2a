"""Where work runs: on the device where the reference says so, and on the host where it must."""

import os
import re
import signal
import subprocess
import sys
import threading

import pytest

import c_api
import wick
from c_api import to_numpy
from c_api.runtime import describe_device
from support import ROOT
from support.devices import on_device, on_host, run_on_device
from support.judge import assert_values
from support.operands import run, sample
from wick._table import ops


def run_alone(function, kernels, **settings):
    """Calls a function of this file in a new process, and gives the kernels that it generated."""
    script = f"import runpy; runpy.run_path({__file__!r})[{function.__name__!r}]()"
    settings |= {"WICK_DUMP_KERNELS": str(kernels), "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", script], env=os.environ | settings, check=True)
    return [path.read_text() for path in kernels.iterdir()]


def one_chain_and_one_mode():
    for length, factor in ((5, 2.0), (900, 3.5)):
        x = on_device(sample((length,)))
        with c_api.fusing():
            y = wick.exp(wick.mul(x, factor))
        on_host(wick.sum(y))
        on_host(wick.mode(x)[0])


def test_a_chain_is_one_kernel_for_any_size_and_scalar(tmp_path):
    (kernel,) = run_alone(one_chain_and_one_mode, tmp_path)
    assert "mul_of" in kernel and "exp_of" in kernel and "sum_do_absorb" in kernel


def test_the_reference_says_where():
    pages = "".join(path.read_text() for path in ROOT.glob("docs/reference/*.md"))
    said = dict(re.findall(r"^## (\w+)\n(?:(?!^## ).)*?On a GPU[^:]*: (.*?)\.", pages, re.M | re.S))
    assert set(said) == set(ops())
    assert said["exp"] == said["sum"] == "has a kernel"
    through_the_host = [op for op, where in said.items() if where == "goes through the host"]
    assert "svd" in through_the_host and len(through_the_host) <= 15


def ops_that_want_float64():
    singles, doubles = sample((4, 5)), sample((4, 5), "float64", "transposed")
    for op, args, options in (
        ("mul", (singles, 0.1), {}),
        ("add", (singles, doubles), {}),
        ("gt", (doubles, 0.1), {}),
        ("gelu", (singles,), {}),
        ("std", (singles,), {"dim": 0}),
        ("cumsum", (singles,), {"dim": 0}),
        ("sort", (singles,), {}),
        ("mm", (sample((4, 5), fill="ties"), sample((5, 3), fill="ties")), {}),
        ("one_hot", (sample((4,), "int64", fill="ties"),), {}),
        ("contiguous", (doubles,), {}),
        ("flip", (doubles, [0]), {}),
        ("to", (singles,), {"dtype": "float64"}),
        ("to", (doubles,), {"dtype": "float16"}),
    ):
        result, right = run_on_device(op, *args, **options)[0], run(op, *args, **options)[0]
        assert (result.dtype, result.device) == (right.dtype, "opencl:0"), op
        assert_values(on_host(result), to_numpy(right), 8 if op == "gelu" else 0)


def test_a_device_without_float64(tmp_path, device):
    if not device.startswith("opencl"):
        pytest.skip("every CUDA device has float64")
    settings = {"WICK_OPENCL_NO_FLOAT64": "1", "WICK_TEST_DEVICE": "opencl"}
    kernels = run_alone(ops_that_want_float64, tmp_path, **settings)
    assert kernels
    for kernel in kernels:
        # PoCL would take a double all the same. The prelude names it only for CUDA.
        assert not re.search(r"\bdouble\b", kernel.split("#endif")[-1])


def test_out_cannot_be_on_a_device():
    x, out = on_device([sample((3,)), sample((3,), seed=1)])
    with pytest.raises(wick.Error, match="move it to the cpu"):
        wick.neg(x, out=out)
    assert_values(on_host(out), sample((3,), seed=1).values)


def use_after_a_fork():
    x = on_device(sample((5,)))
    on_host(wick.neg(x))
    if (child := os.fork()) == 0:
        signal.alarm(20)
        for use, argument in ((on_host, x), (wick.sum, x), (on_device, sample((2,)))):
            with pytest.raises(wick.Error, match="after a fork"):
                use(argument)
        del x
        c_api.trim_memory()
        os._exit(int(wick.sum([1, 2]).item() != 3))
    assert os.waitpid(child, 0)[1] == 0
    assert_values(on_host(x), sample((5,)).values)


def test_a_forked_child_is_told_and_keeps_the_cpu(tmp_path):
    run_alone(use_after_a_fork, tmp_path)


def test_trimming_returns_a_devices_cache(device):
    on_host(wick.ones(100_000, device=device))
    assert describe_device(device).cached >= 400_000
    c_api.trim_memory()
    assert describe_device(device).cached == 0


def fork_while_compiling():
    compiling = threading.Thread(target=lambda: on_host(wick.erf(on_device(sample((5,))))))
    compiling.start()
    while compiling.is_alive():
        if (child := os.fork()) == 0:
            signal.alarm(20)
            c_api.abi.untyped.wick_device_at(100)  # which looks for every driver
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0
        compiling.join(0.1)


def test_a_fork_during_a_drivers_work_leaves_no_lock(tmp_path):
    run_alone(fork_while_compiling, tmp_path)
