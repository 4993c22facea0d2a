"""Tests that run on the device named by WICK_TEST_DEVICE (default: opencl)."""

import pytest

from support.devices import DEVICE


@pytest.fixture
def device():
    return DEVICE
