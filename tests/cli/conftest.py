import tempfile
from pathlib import Path

import pytest
from workplace import Workplace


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
