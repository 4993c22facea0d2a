"""The demo prints the figures that PyTorch gives for Fashion-MNIST."""

import os
import re
import subprocess

import pytest

import wick


def test_demo(tmp_path):
    env = os.environ | {"PATH": f"{wick.BUILD}/bin:{os.environ['PATH']}", "TMPDIR": str(tmp_path)}
    printed = subprocess.check_output([wick.ROOT / "examples/demo.sh"], env=env, text=True)
    answers = re.findall(r"^(\S+) +\([\d.]+ ms\)$", printed, re.MULTILINE)

    shape, pixel, total, mean, deviation, classified = answers
    assert shape == "[60000,28,28]"
    assert pixel == "43"
    assert total == "3431114169"
    assert float(mean) == pytest.approx(72.940352, abs=1e-5)
    assert float(deviation) == pytest.approx(90.021183, abs=1e-5)
    assert classified == "6768"
    assert not list(tmp_path.iterdir())
