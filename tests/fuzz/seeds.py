"""Usage: seeds.py FOLDER. Writes each fuzz target's first inputs to FOLDER/TARGET/."""

import json
import struct
import sys
import zipfile
from pathlib import Path

import numpy as np

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS / "io"))

from io_binding import idx, npy  # noqa: E402
from zip_files import Tensor, checkpoint, npz, pickled, zipped  # noqa: E402

GRID = np.arange(6).reshape(2, 3)
ARRAYS = [GRID.astype(code) for code in ("?", "u1", ">i2", "<u4", "u8", "f2", ">f8")]
ARRAYS += [np.asfortranarray(GRID), np.zeros((0, 3)), np.array(1.5, "f4")]


def pickles():
    shared = [Tensor(offset=3, size=(2, 3), stride=(1, 2)), 1.5, None, b"x", {1}, 2**70]
    shared.append(shared)
    nested = {"a": {0: Tensor(), "b": shared}, "c": (shared, Tensor(key="1", dtype="uint16"))}
    for protocol in range(2, 6):
        yield from (pickled(value, protocol) for value in (Tensor(), nested))
    yield pickled({"p": Tensor(parameter=True), "f": Tensor(dtype="float8_e4m3fn")})


def zips():
    for save in (np.savez, np.savez_compressed):
        yield npz(save, a=ARRAYS[2], b=ARRAYS[7], c=np.array(["text"]))
    for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        yield checkpoint({"w": Tensor(size=(2, 2), stride=(1, 4))}, method=method)
    yield zipped({"a.npy": npy(GRID)}, comment=b"note", zip64=True)


def safetensors():
    for dtype, shape in (("F32", [2, 3]), ("BF16", [12]), ("F8_E4M3", [24]), ("U64", [3])):
        header = {
            "__metadata__": {"format": "pt"},
            "a\u00e9": {"dtype": dtype, "shape": shape, "data_offsets": [1, 25]},
            "b": {"dtype": "BOOL", "shape": [], "data_offsets": [0, 1]},
        }
        text = json.dumps(header).encode()
        yield struct.pack("<Q", len(text)) + text + bytes(range(25))


def tables():
    yield 'a,b,c\n1,2.5,x\n3,NA,"y,""z"\n'
    yield "# note\r\ntitle\r\n\r\nday;v\r\n2020-01-02;1,5\r\n2020-01-03;-2e3\r\n"
    yield "1 2  3\n4 inf 010\n"
    yield "a\tb\n1\t\n|\t2\n".encode("utf-16")


def states():
    for line in (TESTS / "unit/states_v1.txt").read_text().splitlines():
        name, _, digits = line.split()
        yield name.encode() + b"\0" + bytes.fromhex(digits.replace("-", "00" * 8))


SEEDS = {
    "npy": [npy(array, (version, 0)) for array in ARRAYS for version in (1, 3)],
    "idx": [idx(GRID.astype(dtype)) for dtype in ("uint8", "int16", "float64")],
    "json": ['[[1,2.5e3],["NaN",-Infinity]]', "true", '{"dtype":"int8","shape":[2],"data":[1,2]}'],
    "zip": zips(),
    "pickle": pickles(),
    "safetensors": safetensors(),
    "shards": ['{"metadata":{"total_size":1},"weight_map":{"a":"d/one.safetensors"}}'],
    "csv": tables(),
    "function": [(TESTS / "unit/function_v1.wick").read_bytes()],
    "expression": [
        "[B=32, (2*B + 1)//3 % T=5, min(B, 4) - max(T, 7)]",
        "B >= 2 and not (T == 3 or B*T < 9)",
        "sqrt(B=2) / 1.5e3 != 2",
    ],
    "state": states(),
}

for target, seeds in SEEDS.items():
    folder = Path(sys.argv[1], target)
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (folder / f"seed{number}").write_bytes(seed.encode() if isinstance(seed, str) else seed)
