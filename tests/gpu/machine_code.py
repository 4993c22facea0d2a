"""Reports on the sm_90 code of the benchmark's kernels, and fails if a bound is missed.

The kernels are generated at their real sizes for a stand-in driver, so it needs no GPU.
"""

import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import compile_cuda

import c_api
import wick
from support.mocks import build_mock_cuda

N = 16384
SHAPES = {
    "all": ([N * N], 0),
    "square first": ([N, N], 0),
    "square last": ([N, N], 1),
    "middle": ([64, N // 16, N // 4], 1),
    "tall first": ([N * N // 64, 64], 0),
    "tall last": ([N * N // 64, 64], 1),
    "odd all": ([N * N - 1], 0),
    "odd last": ([N - 1, N - 1], 1),
}
REDUCTIONS = ("sum", "prod", "amax", "argmax", "var", "norm", "count_nonzero", "logsumexp")
ROW_SHARE = 32  # elements of a row of 64 that one thread takes


@dataclass(frozen=True)
class Case:
    name: str
    formula: str
    shape: list
    dtype: str = "float32"
    bits: int = 128  # of its widest load, at least
    inputs: int = 1


CASES = [
    *(
        Case(f"{op} {label}", f"{op}(x, dim={dim})", shape)
        for op in REDUCTIONS
        for label, (shape, dim) in SHAPES.items()
    ),
    Case("sum float16", "x.sum()", [N, N], "float16"),
    Case("sum odd first", "x.sum(0)", [N - 1, N - 1], bits=32),
    Case("mean, std, min and max", "x.mean(), x.std(), x.amin(), x.amax()", [N, N]),
    Case("squared distance", "(x - y).square().sum()", [N, N], inputs=2),
    Case("add", "x + y", [N, N], inputs=2),
    Case("add odd", "x + y", [N - 1, N - 1], inputs=2),
    Case("transpose", "x.T.contiguous()", [N, N], bits=32),
    Case("softmax", "x.softmax(1)", [N, N]),
    Case("softmax tall", "x.softmax(1)", [N * N // 64, 64]),
]


def source_of(case):
    """Of the kernel that reads the data. It must run in a process that has compiled none."""
    x, y = (wick.zeros(case.shape, dtype=case.dtype, device="cuda") for _ in range(2))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WICK_DUMP_KERNELS"] = folder
        results = wick.eval(case.formula, x=x, y=y)
        c_api.compute(results[0] if isinstance(results, tuple) else results)
        sources = [path.read_bytes() for path in Path(folder).iterdir()]
    (large,) = (source for source in sources if b"(quantity)(rest) /" not in source)
    return large


def instructions_of(code):
    """Up to the routines for rare operands, and the place of each label."""
    (nvdisasm,) = compile_cuda.from_wheels("bin/nvdisasm")
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(code)
        listing = subprocess.check_output([nvdisasm, "-c", file.name], text=True)
    instructions, labels = [], {}
    for label, instruction in re.findall(r"(?m)^(?:(\S+):$|\s+/\*\w+\*/\s+(.*?) ?;)", listing):
        if "$" in label:
            break
        if label:
            labels[label] = len(instructions)
        elif instruction != "NOP":
            instructions.append(instruction)
    return instructions, labels


def load_bits(instructions):
    widths = (re.search(r"LDG\.E\S*?(128|64|16|8|$| )", each) for each in instructions)
    return [int(found[1].strip() or 32) for found in widths if found]


def target_of(instruction, labels):
    jump = re.search(r"BRA.*`\((\S+)\)", instruction)
    return jump and labels.get(jump[1])


def main_loop(instructions, labels):
    """The span of the innermost loop that loads most; or else of all."""
    loops = [(target_of(each, labels), at + 1) for at, each in enumerate(instructions)]
    loops = [(a, b) for a, b in loops if a is not None and load_bits(instructions[a:b])]
    inner = [(a, b) for a, b in loops if not any(a <= c < d < b for c, d in loops)]
    spans = inner or [(0, len(instructions))]
    return max(spans, key=lambda span: sum(load_bits(instructions[slice(*span)])))


def usual_path(instructions, labels, begin, end):
    """A loop's instructions, less the branches for rare values: those that load nothing."""
    path, at = [], begin
    while at < end:
        path.append(instructions[at])
        target = target_of(instructions[at], labels) or 0
        at = target if at < target < end and not load_bits(instructions[at:target]) else at + 1
    return path


def budget_of(case):
    """At 40 instructions an element an H100 keeps up with its memory. Short rows should leave half
    of that spare, unless they take an exponential of each."""
    return 20 if "tall last" in case.name and "logsumexp" not in case.name else 40


def judged(case):
    """A line of the report, and the bounds that it misses."""
    code, log = compile_cuda.compiled(source_of(case), case.name, b"--ptxas-options=-v")
    registers = int(re.search(r"Used (\d+) registers", log)[1])
    spilled = sum(map(int, re.findall(r"(\d+) bytes (?:spill|stack)", log)))
    instructions, labels = instructions_of(code)
    begin, end = main_loop(instructions, labels)
    loop = usual_path(instructions, labels, begin, end) if begin else instructions
    elements = sum(load_bits(loop)) / (16 if case.dtype == "float16" else 32) / case.inputs
    each = len(loop) / elements
    if "tall last" in case.name:  # all that lies outside the loop counts, even branches not taken
        each += (len(instructions) - (end - begin)) / ROW_SHARE
    bounds = {
        "spills": spilled == 0,
        "narrow loads": max(load_bits(loop)) >= case.bits,
        "over 64 registers": registers <= 64 or not case.name.startswith("var"),
        "too many instructions": each < budget_of(case),
    }
    missed = [name for name, is_met in bounds.items() if not is_met]
    figures = f"{registers:>10}{spilled:>8}{max(load_bits(loop)):>11}{each:>14.1f}"
    return f"{case.name:<28}{figures}  {', '.join(missed)}".rstrip(), missed


def judged_apart(case):
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
        return process.submit(judged, case).result()


def main():
    with tempfile.TemporaryDirectory() as folder:
        build_mock_cuda(Path(folder))
        os.environ.update(LD_LIBRARY_PATH=folder, CUDA_HOME="")
        os.environ.update(WICK_CACHE_DIR="none", MOCK_MEMORY=str(1 << 34))
        print(f"{'kernel':<28} registers  spills  load bits  instructions an element")
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            lines, misses = zip(*pool.map(judged_apart, CASES), strict=True)
    print(*lines, sep="\n")
    sys.exit(any(misses))


if __name__ == "__main__":
    main()
