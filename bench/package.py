"""The Python package as `pip install .` gives it, called on NumPy arrays."""

import json
import os
import subprocess
import sys

import cwick
from bench.targets import Target


def targets() -> list[Target]:
    """In a process of its own, which sees the installed package."""
    env = os.environ | {"WICK_BUILD": str(cwick.BUILD), "PYTHONPATH": str(cwick.BUILD / "site")}
    subprocess.run([cwick.ROOT / "tools/install_package.sh", sys.executable], env=env, check=True)
    command = [sys.executable, "-m", "bench.package_timing"]
    seconds = json.loads(subprocess.check_output(command, env=env, cwd=cwick.ROOT))

    for name, times in seconds.items():
        cells = "".join(f"{who:>8} {time * 1e6:9.2f} us" for who, time in times.items())
        print(f"{'python ' + name:<40}{cells}")
    small = {name: t["wick"] * 1e6 for name, t in seconds.items() if name.startswith("small")}
    over_peer = {
        name: min(t["numpy"], t["torch"]) / t["wick"]
        for name, t in seconds.items()
        if name not in small
    }
    return [
        Target("a small op from Python, us", small, at_most=2),
        Target(
            "reductions of a NumPy array from Python, speed over the fastest peer", over_peer, 1
        ),
    ]
