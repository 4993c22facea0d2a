"""A user's plain loop through the public iterator, beside the library's own `add`."""

import subprocess

from bench.targets import Target
from support import BUILD


def target() -> Target:
    lines = subprocess.check_output([BUILD / "bench/user_loop"], text=True).splitlines()
    rows = (line.split("\t") for line in lines)
    figures = {name: float(users) / float(ours) for name, users, ours in rows}
    return Target("a user's loop through the iterator, times add", figures, at_most=1.2)
