"""Small things: one op from C, and one command."""

import os
import subprocess
import tempfile

from support import BUILD

TORCH = str(BUILD / "bin/torch")


def small_ops() -> dict[str, float]:
    lines = subprocess.check_output([BUILD / "bench/small_op"], text=True).splitlines()
    return {name: float(seconds) for name, seconds in (line.split("\t") for line in lines)}


def commands() -> dict[str, float]:
    """The best seconds of /bin/true, and of a command with and without a daemon waiting."""
    times: dict[str, list[float]] = {"true": [], "warm": [], "cold": []}
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {"WICK_SOCKET": f"{folder}/socket"}

        def timed(name: str, *command: str) -> str:
            launch = [f"{BUILD}/bench/launch", *command]
            *printed, seconds = subprocess.check_output(launch, env=env, text=True).splitlines()
            times[name].append(float(seconds))
            return "".join(printed)

        for _ in range(15):
            try:
                x = timed("cold", TORCH, "tensor", "[1,2,3]")
                for _ in range(15):
                    timed("true", "/bin/true")
                    total = timed("warm", TORCH, "sum", x)
                if subprocess.check_output([TORCH, "value", total], env=env) != b"6.0\n":
                    raise SystemExit("command: the result is wrong")
            finally:
                subprocess.check_output([TORCH, "daemon", "stop"], env=env)
    return {name: min(seconds) for name, seconds in times.items()}
