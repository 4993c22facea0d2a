"""Settings of the process."""

import operator

from wick import _core


def manual_seed(seed: int) -> None:
    """Seeds the random ops, which then give PyTorch's CPU sequence. From 0 to 2**64 - 1."""
    _core.manual_seed(operator.index(seed))


def set_threads(count: int) -> None:
    """Sets how many threads an op may use. Results have the same bits at any count.

    0 restores the default: WICK_THREADS, else the CPUs that the process may use.
    """
    _core.set_threads(count)
