"""The seed that all random tests draw from: WICK_SEED, a hexadecimal number, or else the first
digits of the commit, or 0 outside a repository."""

import os
import random
import subprocess

import numpy as np

from support import ROOT


def _of_the_commit():
    command = "git rev-parse --short=8 HEAD 2>/dev/null || echo 0"
    return subprocess.check_output(command, shell=True, cwd=ROOT, text=True)


SEED = int(os.environ.get("WICK_SEED") or _of_the_commit(), 16)

# Whether a test that takes a sample of an op's cases takes all of them.
ALL_CASES = os.environ.get("WICK_CASES") == "all"


def generator(*stream):
    """NumPy's. Other integers give other values."""
    return np.random.default_rng([SEED, *stream])


def chooser(stream):
    """Python's, for any name or number."""
    return random.Random(f"{SEED} {stream}")


def generator_for(name):
    """As `generator`, for a stream that has a name."""
    return generator(chooser(name).getrandbits(32))


def some(items, count, stream):
    """`count` of a list in a random order; all of it, if ALL_CASES."""
    return chooser(stream).sample(items, len(items) if ALL_CASES else min(count, len(items)))
