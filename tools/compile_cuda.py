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


@functools.cache
def nvrtc() -> ctypes.CDLL:
    """From NVIDIA's wheel. It finds its builtins only if they are loaded already."""
    for folder in sys.path:
        for path in Path(folder).glob("nvidia/*/lib/libnvrtc.so.*"):
            for builtins in path.parent.glob("libnvrtc-builtins.so.*"):
                ctypes.CDLL(str(builtins))
            return ctypes.CDLL(str(path))
    raise SystemExit("compile_cuda: install the wheel nvidia-cuda-nvrtc")


def complaint(path: Path) -> str:
    """The compiler's log if it refuses the program, and else nothing."""
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    if nvrtc().nvrtcCreateProgram(
        ctypes.byref(program), path.read_bytes(), bytes(path), 0, None, None
    ):
        return f"{path}: NVRTC cannot start"
    options = (ctypes.c_char_p * len(OPTIONS))(*OPTIONS)
    status = nvrtc().nvrtcCompileProgram(program, len(OPTIONS), options)
    nvrtc().nvrtcGetProgramLogSize(program, ctypes.byref(size))
    log = ctypes.create_string_buffer(size.value)
    nvrtc().nvrtcGetProgramLog(program, log)
    nvrtc().nvrtcDestroyProgram(ctypes.byref(program))
    return f"{path}: error {status}\n{log.value.decode()}" if status else ""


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
