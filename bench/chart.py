"""Draws docs/reductions.svg from the bench.json of a run that had all the basic reductions."""

import json
import statistics

import matplotlib.pyplot as plt
import numpy as np

from bench.cases import INPUTS
from support import BUILD, ROOT

WINS, LOSES = "#2a6fb0", "#c8401f"


def main() -> None:
    cases = json.loads((BUILD / "bench.json").read_text())["cases"]
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "wick", "font.size": 9})
    figure, axes = plt.subplots(figsize=(8, 3.6), layout="constrained")
    for row, group in enumerate(INPUTS):
        speeds = [
            case["peers"]["PyTorch"] / case["wick"] for case in cases if case["group"] == group
        ]
        if not speeds:
            raise SystemExit(f"chart: the last run of make bench had no case of {group}")
        heights = row + np.random.default_rng(row).uniform(-0.25, 0.25, len(speeds))
        axes.scatter(speeds, heights, 12, [WINS if s >= 1 else LOSES for s in speeds], linewidths=0)
        axes.vlines(statistics.geometric_mean(speeds), row - 0.4, row + 0.4, "black")
    labels = [f"{name}: {x.dtype} {list(x.shape)}" for name, x in INPUTS.items()]
    axes.set_yticks(range(len(INPUTS)), labels)
    axes.invert_yaxis()
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.axvline(1, color="grey", linewidth=0.8)
    axes.set_xlabel("times as fast as PyTorch: a dot for each case, a bar at the geometric mean")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(ROOT / "docs/reductions.svg", metadata={"Date": None, "Creator": None})


main()
