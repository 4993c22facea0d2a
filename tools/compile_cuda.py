"""Usage: compile_cuda.py FOLDER

Compiles every program in the folder to machine code for an H100, with NVRTC. It needs no GPU.
"""

import ctypes
import functools
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

# As in src/gpu/driver/nvrtc.c.
OPTIONS = b"""--gpu-architecture=sm_90 --std=c++17 --fmad=false --ftz=false --prec-div=true
    --prec-sqrt=true --device-as-default-execution-space""".split()
FAILURES_SHOWN = 5


def from_wheels(pattern: str) -> list[Path]:
    """Files of NVIDIA's packages."""
    found = {path for folder in sys.path for path in Path(folder).glob(f"nvidia/*/{pattern}")}
    if not found:
        raise SystemExit(f"compile_cuda: there is no {pattern}; run tools/setup.sh gpu")
    return sorted(found)


@functools.cache
def nvrtc() -> ctypes.CDLL:
    """It finds its builtins only if they are loaded already."""
    for builtins in from_wheels("lib/libnvrtc-builtins.so.*"):
        ctypes.CDLL(str(builtins))
    return ctypes.CDLL(str(from_wheels("lib/libnvrtc.so.*")[0]))


def compiled(source: bytes, name: str, *more_options: bytes) -> tuple[bytes, str]:
    """The code, which is empty if the program is refused, and the compiler's log."""
    program = ctypes.c_void_p()
    if nvrtc().nvrtcCreateProgram(ctypes.byref(program), source, name.encode(), 0, None, None):
        return b"", "NVRTC cannot start"
    options = [*OPTIONS, *more_options]
    array = (ctypes.c_char_p * len(options))(*options)
    failed = nvrtc().nvrtcCompileProgram(program, len(options), array)

    def part(kind: str) -> bytes:
        size = ctypes.c_size_t()
        nvrtc()[f"nvrtcGet{kind}Size"](program, ctypes.byref(size))
        text = ctypes.create_string_buffer(size.value)
        nvrtc()[f"nvrtcGet{kind}"](program, text)
        return text.raw

    both = b"" if failed else part("CUBIN"), part("ProgramLog").decode()
    nvrtc().nvrtcDestroyProgram(ctypes.byref(program))
    return both


def complaint(path: Path) -> str:
    """The compiler's log if it refuses the program, and else nothing."""
    code, log = compiled(path.read_bytes(), str(path))
    return "" if code else f"{path}:\n{log}"


def main() -> None:
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    paths = sorted(Path(sys.argv[1]).iterdir())
    if not paths:
        raise SystemExit(f"compile_cuda: there is no program in {sys.argv[1]}")
    with ProcessPoolExecutor(int(os.environ.get("JOBS", "0")) or None) as pool:
        failures = [text for text in pool.map(complaint, paths) if text]
    print(*failures[:FAILURES_SHOWN], sep="\n", end="")
    print(f"{len(paths) - len(failures)} of {len(paths)} programs compile for sm_90")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
