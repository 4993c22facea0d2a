"""The package under test is the one that tools/install_package.sh put on PYTHONPATH."""

import subprocess
import sys
import textwrap
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture
def program(tmp_path):
    """Runs source in a fresh interpreter, which must end well and silently. Gives its output."""

    def run(source):
        command = [sys.executable, "-X", "dev", "-c", textwrap.dedent(source)]
        result = subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, timeout=120, check=False
        )
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    return run
