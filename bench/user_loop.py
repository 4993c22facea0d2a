"""A user's plain loop through the public iterator, beside the library's own `add`."""

import subprocess

import cwick
from bench.targets import Target


def target() -> Target:
    lines = subprocess.check_output([cwick.BUILD / "bench/user_loop"], text=True).splitlines()
    rows = (line.split("\t") for line in lines)
    figures = {name: float(users) / float(ours) for name, users, ours in rows}
    return Target("a user's loop through the iterator, times add", figures, at_most=1.2)
