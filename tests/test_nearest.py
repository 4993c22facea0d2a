"""Fashion-MNIST by the nearest training image, from `torch` commands."""

import gzip
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support import BUILD, ROOT

DATA = Path(os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist"))
SANITIZED = "WICK_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text()


def right_answers(*counts):
    env = os.environ | {"PATH": f"{BUILD}/bin:{os.environ['PATH']}"}
    script = ROOT / "examples/nearest.sh"
    return int(subprocess.check_output([script, *map(str, counts)], env=env))


def first(count, name):
    def items(kind, header, size):
        with gzip.open(DATA / f"{name}-{kind}-ubyte.gz") as file:
            return np.frombuffer(file.read(header + count * size)[header:], np.uint8)

    return items("images-idx3", 16, 784).reshape(count, 784) * 1.0, items("labels-idx1", 8, 1)


def test_a_slice_agrees_with_numpy():
    (tests, truth), (training, labels) = first(1050, "t10k"), first(500, "train")
    nearest = ((training * training).sum(1) - 2 * tests @ training.T).argmin(1)  # exact
    assert right_answers(1050, 500) == (labels[nearest] == truth).sum()


@pytest.mark.skipif(SANITIZED, reason="5e11 products take many minutes under the sanitizers")
def test_the_whole_test_set():
    assert right_answers() == 8497
