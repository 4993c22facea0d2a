"""Times Wick beside its peers and the floor, and judges the speed targets.

A case is named by its input, op and dims, as in "square argmax first". WICK_THREADS sets the
threads of all contenders, and WICK_ISA Wick's instruction set. Times are medians of rounds,
allocation included. The figures also go to bench.json in the build folder.
"""

import argparse
import dataclasses
import json
import os
import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

import c_api
from bench import (
    THREADS,
    arithmetic,
    chains,
    clusters,
    columnar,
    elementary,
    families,
    files,
    formulas,
    gridded,
    groups,
    images,
    latency,
    linalg,
    meta_chain,
    package,
    pairs,
    passes,
    quantised,
    shards,
    softmax,
    sorting,
    sweep,
    targets,
    topk,
    training,
    user_loop,
)
from bench.cases import INPUTS, all_cases
from bench.statistics_cases import statistics_cases
from bench.timing import Timing, measure
from c_api.abi import lib
from support import BUILD

COLUMNS = ("wick ms", "torch ms", "fastest ms", "floor ms", "peer/wick", "wick/floor", "fastest")


def row(name: str, cells: tuple[str, ...]) -> str:
    return f"{name:<40}" + "".join(f"{cell:>11}" for cell in cells)


def timing_row(t: Timing) -> str:
    times = t.wick, t.peers["PyTorch"], t.peers[t.fastest_peer], t.floor
    ratios = (f"{ratio:.2f}" for ratio in (t.over_fastest_peer, t.of_floor))
    return row(t.name, (*(f"{s * 1e3:.3f}" for s in times), *ratios, t.fastest_peer))


def setting() -> str:
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{cpu[1] if cpu else 'unknown CPU'}, {THREADS} threads, {lib.wick_isa().decode()}; "
        f"PyTorch {torch.__version__}, NumPy {np.__version__}; load {os.getloadavg()[0]:.1f}"
    )


def time_chains(
    wanted: Callable[[str], object], rounds: int, *, peers: bool
) -> list[chains.ChainTiming]:
    timings: list[chains.ChainTiming] = []
    with c_api.using(threads=THREADS):
        for chain in chains.CHAINS:
            if wanted(chain.name):
                if not timings:
                    print(row("", chains.COLUMNS))
                timings.append(chains.measure(chain, THREADS, rounds, peers=peers))
                print(row(chain.name, timings[-1].cells), flush=True)
    return timings


def main() -> None:
    parser = argparse.ArgumentParser(
        "bench", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--filter",
        default="",
        metavar="REGEX",
        help="matching cases; also 'small op', 'command', 'user loop', "
        "'shape inference', 'big files', 'shards', 'passes in memory', 'passes over files', "
        "'groups', 'formulas', 'GGUF', 'gridded', 'Parquet', 'clusters', 'training', "
        "'python', 'sweep'",
    )
    parser.add_argument("--rounds", type=int, default=3, help="turns for each contender")
    parser.add_argument(
        "--no-peers", action="store_true", help="chains, passes and groups beside the floor alone"
    )
    options = parser.parse_args()
    wanted = re.compile(options.filter).search

    machine = setting()
    print(machine)
    print("; ".join(f"{name}: {x.dtype} {list(x.shape)}" for name, x in INPUTS.items()))
    print(row("", COLUMNS))
    timings = []
    with c_api.using(threads=THREADS):
        for case in (
            *all_cases(),
            *statistics_cases(),
            *elementary.cases(),
            *families.cases(),
            *pairs.cases(),
            *topk.cases(),
            *arithmetic.cases(),
            *sorting.cases(),
            *softmax.cases(),
            *images.cases(),
        ):
            if wanted(case.name):
                timings.append(measure(case, THREADS, options.rounds))
                print(timing_row(timings[-1]), flush=True)
    fused = time_chains(wanted, options.rounds, peers=not options.no_peers)
    small_ops = latency.small_ops() if wanted("small op") else {}
    commands = latency.commands() if wanted("command") else {}
    for name, seconds in commands.items():
        print(row(f"command {name}", (f"{seconds * 1e3:.3f}",)))
    big_files = files.seconds() if wanted("big files") else {}
    for name, seconds in big_files.items():
        print(row(f"big files {name}", (f"{seconds * 1e3:.3f}",)))

    judged = [*targets.throughput(timings), *targets.latency(small_ops, commands)]
    judged += [*families.targets(timings), *pairs.targets(timings), topk.target(timings)]
    judged += sorting.targets(timings)
    judged += softmax.targets(timings)
    judged += [arithmetic.target(timings)]
    judged += elementary.targets(timings)
    judged += chains.targets(fused)
    judged += sweep.targets(wanted, options.rounds)
    judged += [linalg.target(wanted, options.rounds)]
    judged += files.targets(big_files)
    judged += shards.targets() if wanted("shards") else []
    judged += passes.targets(wanted, options.rounds, peers=not options.no_peers)
    judged += groups.targets(wanted, options.rounds, peers=not options.no_peers)
    judged += formulas.targets(wanted, options.rounds)
    judged += quantised.targets(options.rounds) if wanted("GGUF") else []
    judged += gridded.targets(options.rounds) if wanted("gridded") else []
    judged += columnar.targets(options.rounds) if wanted("Parquet") else []
    judged += clusters.targets() if wanted("clusters") else []
    judged += training.targets(wanted, options.rounds)
    judged += [user_loop.target()] if wanted("user loop") else []
    judged += [meta_chain.target()] if wanted("shape inference") else []
    judged += package.targets() if wanted("python") else []
    judged = [target for target in judged if target.figures]
    if not judged and not timings and not fused:
        parser.error(f"no case matches {options.filter!r}")
    print("", *judged, sep="\n")
    report = {
        "setting": machine,
        "cases": [dataclasses.asdict(timing) for timing in timings],
        "chains": [dataclasses.asdict(timing) for timing in fused],
        "small_ops": small_ops,
        "commands": commands,
        "big_files": big_files,
        "targets": [{"target": t.text, "figure": t.figure, "met": t.met} for t in judged],
    }
    (BUILD / "bench.json").write_text(json.dumps(report, indent=1) + "\n")


main()
