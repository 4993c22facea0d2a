"""Settings of the process and of a thread."""

from wick import _core


def manual_seed(seed: int) -> None:
    """Seeds the random ops, which then give PyTorch's CPU sequence. From 0 to 2**64 - 1."""
    _core.manual_seed(seed)


def set_threads(count: int) -> None:
    """Sets how many threads an op may use. Results have the same bits at any count.

    0 restores the default: WICK_THREADS, else the CPUs that the process may use.
    """
    _core.set_threads(count)


class no_grad:
    """Inside this `with` block, the thread's ops record no steps for a backward pass."""

    __module__ = "wick"

    def __enter__(self) -> None:
        if _core.is_tracing():
            raise ValueError("a fused function cannot record no_grad; use detach() there")
        self._was_enabled = _core.set_grad_enabled(False)

    def __exit__(self, *_: object) -> None:
        _core.set_grad_enabled(self._was_enabled)
