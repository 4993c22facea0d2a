"""The Python package, called on NumPy arrays."""

import json
import os
import subprocess
import sys

from bench.targets import Target
from bench.timing import median_times
from support import BUILD, ROOT

IMPORT = "import time; start = time.perf_counter(); import {}; print(time.perf_counter() - start)"


def _import_target() -> Target:
    """Of the package as `pip install .` gives it."""
    subprocess.run([ROOT / "tools/install_package.sh", sys.executable], check=True)
    env = os.environ | {"PYTHONPATH": f"{BUILD}/site"}

    def seconds(name: str) -> float:
        return float(subprocess.check_output([sys.executable, "-c", IMPORT.format(name)], env=env))

    times = median_times({"wick": lambda: seconds("wick"), "numpy": lambda: seconds("numpy")}, 9)
    print(f"python import, ms: wick {times['wick'] * 1e3:.1f}, numpy {times['numpy'] * 1e3:.1f}")
    return Target(
        "import wick, over import numpy", {"import": times["wick"] / times["numpy"]}, at_most=0.25
    )


def targets() -> list[Target]:
    command = [sys.executable, "-m", "bench.package_timing"]
    seconds = json.loads(subprocess.check_output(command, cwd=ROOT))
    for name, times in seconds.items():
        cells = "".join(f"{who:>8} {time * 1e6:9.2f} us" for who, time in times.items())
        print(f"{'python ' + name:<40}{cells}")

    small, big, chains = (
        {name: t for name, t in seconds.items() if name.startswith(start)}
        for start in ("small", "big", "chain")
    )
    plans = {
        f"{name}, {how}": (t[how], t) for name, t in chains.items() for how in ("eval", "fuse")
    }
    over_numpy = {name: t["wick"] / t["numpy"] for name, t in small.items() if "array" in name}
    over_peer = {name: min(t["numpy"], t["torch"]) / t["wick"] for name, t in big.items()}
    over_c = {name: own / t["C"] for name, (own, t) in plans.items()}
    over_numexpr = {name: t["numexpr"] / own for name, (own, t) in plans.items()}
    return [
        _import_target(),
        Target(
            "a small op from Python, us",
            {name: t["wick"] * 1e6 for name, t in small.items()},
            at_most=2,
        ),
        Target("a small op on a NumPy array, times NumPy's", over_numpy, at_most=1),
        Target("reductions from Python, speed over the fastest peer", over_peer, at_least=1),
        Target("eval and fuse, times the chain from C", over_c, at_most=1.1),
        Target("eval and fuse, speed over numexpr", over_numexpr, at_least=3),
    ]
