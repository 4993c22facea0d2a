"""Settings for every test. The build under test is the folder in WICK_BUILD (default: build/)."""

import os
import subprocess
import tempfile
from pathlib import Path

import hypothesis
import pytest
from workplace import Workplace

pytest.register_assert_rewrite("support")

# Only later imports have their asserts rewritten.
from support import BUILD, ROOT  # noqa: E402
from support.seeds import SEED  # noqa: E402

# WICK_EXAMPLES=2000 searches harder.
hypothesis.settings.register_profile(
    "wick",
    max_examples=int(os.environ.get("WICK_EXAMPLES", "60")),
    database=None,
    deadline=None,
    report_multiple_bugs=False,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("wick")

# What tools/pytest.sh set for a worker is not for the programs that its tests start.
if "asan" in os.environ.get("LD_PRELOAD", "") and "PYTEST_XDIST_WORKER" in os.environ:
    os.environ["SANITIZER_RUNTIME"] = os.environ.pop("LD_PRELOAD")
    # GCC 12's leak checker can misjudge the thread-local blocks of a loaded library, and crash.
    os.environ["ASAN_OPTIONS"] = "allocator_may_return_null=1:intercept_tls_get_addr=0"
    os.environ["LSAN_OPTIONS"] = f"print_suppressions=0:suppressions={ROOT}/tests/leaks.supp"
    os.environ["HWLOC_PLUGINS_PATH"] = os.devnull  # MPI loads them, and they leak


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(f"WICK_SEED={SEED:x} repeats this run")


def pytest_runtest_setup(item):
    if hypothesis.is_hypothesis_test(item.function):
        hypothesis.seed(f"{SEED} {item.name}")(item.function)


def pytest_make_parametrize_id(val, argname):
    """A file's bytes may hold the time of day, and all test processes must agree on the names."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session", autouse=True)
def private_socket():
    """Keeps a test that names no socket of its own away from the user's daemon and cache."""
    with tempfile.TemporaryDirectory(prefix="wick-") as folder, pytest.MonkeyPatch.context() as env:
        socket = f"{folder}/socket"
        env.setenv("WICK_SOCKET", socket)
        env.setenv("WICK_CACHE_DIR", "none")
        yield
        if os.path.exists(socket):
            subprocess.run([BUILD / "bin/torch", "daemon", "stop"], check=True)


def workplace():
    # Not tmp_path, which can be too long for a socket that a test opens itself.
    with tempfile.TemporaryDirectory(prefix="wick-") as folder:
        place = Workplace(Path(folder))
        yield place
        place.close()


@pytest.fixture
def sh():
    """No daemon runs here yet."""
    yield from workplace()


@pytest.fixture(scope="module")
def shared():
    """One daemon for a whole file's tests."""
    yield from workplace()
