"""Tests that run on the device named by WICK_TEST_DEVICE (default: opencl)."""

import os

import pytest

from support.devices import DEVICE

# Compiling takes nearly all the time on PoCL, and these cut it. Other drivers ignore them.
os.environ.setdefault("POCL_WORK_GROUP_METHOD", "loops")


@pytest.fixture
def device():
    return DEVICE
