"""Usage: seeds.py FOLDER. Writes each fuzz target's first inputs to FOLDER/TARGET/."""

import json
import re
import shlex
import struct
import sys
import zipfile
from collections import deque
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pyarrow

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS), str(TESTS / "io")]

import chunked_files  # noqa: E402
from io_binding import idx, npy  # noqa: E402
from model_files import Type, branching_model, external, model, small_gguf  # noqa: E402
from zip_files import Tensor, checkpoint, npz, old_checkpoint, pickled, scripted, zipped  # noqa: E402

GRID = np.arange(6).reshape(2, 3)
ARRAYS = [GRID.astype(code) for code in ("?", "u1", ">i2", "<u4", "u8", "f2", ">f8")]
ARRAYS += [np.asfortranarray(GRID), np.zeros((0, 3)), np.array(1.5, "f4")]
ARRAYS += [np.ones((2, 2), [("a", ">i2", (2,)), ("t", "m8[s]"), ("n", [("s", "U1"), ("g", "g")])])]


def pickles():
    shared = [Tensor(offset=3, size=(2, 3), stride=(1, 2)), 1.5, None, b"x", {1}, 2**70]
    shared.append(shared)
    nested = {"a": {0: Tensor(), "b": shared}, "c": (shared, Tensor(key="1", dtype="uint16"))}
    objects = SimpleNamespace(a=deque([Tensor(), GRID]), b=np.zeros((2, 3, 2), "u1").swapaxes(0, 1))
    for protocol in range(2, 6):
        yield from (pickled(value, protocol) for value in (Tensor(), nested, objects))
    module = SimpleNamespace(
        _parameters={"w": Tensor()}, _buffers={}, _modules={"m": scripted(b=Tensor())}
    )
    yield pickled(module)
    yield pickled({"p": Tensor(parameter=True), "f": Tensor(dtype="float8_e4m3fn")})


def zips():
    for save in (np.savez, np.savez_compressed):
        yield npz(save, a=ARRAYS[2], b=ARRAYS[7], c=np.array(["text"]), d=ARRAYS[-1])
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
    yield "t,x\n2024-02-29T01:02:03.5+05:30,1\n,2\n2024-03,3\n"
    yield 't;x\n"3/4/2024 5:06 PM";1,5\n3/14/2024;=1\n'
    yield "1 2  3\n4 inf 010\n"
    yield "a\tb\n1\t\n|\t2\n".encode("utf-16")


def states():
    for line in (TESTS / "unit/states_v1.txt").read_text().splitlines():
        name, _, digits = line.split()
        yield name.encode() + b"\0" + bytes.fromhex(digits.replace("-", "00" * 8))


def examples():
    """The words of each command in the reference's examples, with a handle for any variable."""
    for page in sorted((TESTS.parent / "docs/reference").glob("*.md")):
        for line in re.findall(r"^\$ (.*)", page.read_text(), re.MULTILINE):
            for command in re.findall(r"torch ((?:'[^']*'|[^|;&<>()'])*)", line):
                yield [re.sub(r"\$\w+", "$0", word) for word in shlex.split(command.strip('"'))]


# What the examples lack. A bar stands for a line break, so stdin follows it.
COMMANDS = """help nn adam; sum --help; summ; sum 1 --dmi=0; ops --json; --version; daemon ttl 2h
    complete -- su; complete -- sum --d; complete -- load ../x.safetensors:; complete -- free t
    complete -- nn l; complete -- to $0 --dtype=f; cat $0 - --dim 1|$0|../x.npy; free|$0|$1
    load ../?.npy --cat 0; load ../x.npy ../y.npy --cat 1; load - --sep , --cols a|a,b|1,2
    load ../x.npy --raw int8 --shape 2,-1 --offset 4; tensor --dtype int8|[1,2]; ls ../x.csv
    save a=$0 b=- z.npz|$1; save $5 -; neg ../x.json --out z.csv; convert ../x.npy z.safetensors
    value $0 $1 --tsv; backward $2; call $5 $0; shape $4 --bind B=2; reshape $3 [2*B]; guards $4
    forward $6 $0; step $7; nn info $6 --input [B,2]; nn sequential $6; nn save $6 -; tensors|$7
    WICK_THREADS=2 WICK_FUSE=0 WICK_ISA=baseline WICK_SCOPE=a exp $0; daemon status --socket s
    COLUMNS=30 LINES=9 LANG=C.UTF-8 COLORTERM=truecolor show $0; plot $0 --out z.png; hist $0
    stats ../x.csv --json; check ../x.npy --shape [B,2]; compare $0 ../x.npy; explain $4
    TERM=xterm-256color LANG=C.UTF-8 show [[[1,2,3]]]; show $0 --out z.png; TERM=xterm plot $1
    tensors --json|$7; daemon status|$7; daemon restart; man-page; reference pages; nn eval $6
    nn parameters $6; nn zero_grad $7; nn set_lr $7 1; nn load $6 ../x.safetensors; stride $4"""


def command_lines():
    """Each starts with a digit, whose bits say that a daemon runs, on a terminal or in pipes."""
    for words in examples():
        yield "1" + "\t".join(words) + "\n$0"
    for command in re.split(r";|\n", COMMANDS):
        yield from (bits + "\t".join(command.split()).replace("|", "\n") for bits in "035")


def message(kind, data=b"", value=0):
    return struct.pack("=QqQ", kind, value, len(data)) + data


def requests():
    def opening(line, *variables, terminals=0):
        words = line.split()
        head = struct.pack("=4Q6I", 1, 2, 1, 3, 0o22, terminals, 40, 12, len(words), len(variables))
        strings = "".join(f"{string}\0" for string in (*words, *variables)).encode()
        return struct.pack("=4sIIIi", b"wick", 2, 0, 1, 0) + message(1, head + strings)

    # A descriptor ends a read, so each reply but the last needs one to arrive apart from the next.
    reply, missing = message(2), b"<fd>0" + message(2, value=2)
    array, table, files, writable = (b"<fd>%d" % number + reply for number in range(4))
    yield opening("add 1 2 --print", "WICK_THREADS=1", "WICK_SCOPE=a")
    yield opening("show [[1,2],[3,4]]", "TERM=xterm", "LANG=C.UTF-8", terminals=7)
    yield opening("daemon status --json")
    yield opening("cat --print") + b"<fd>0" + message(2, b"[1]\nx.npy\n") + array
    yield opening("tensor --meta") + message(2, b"[1,2]")
    yield opening("stats x.csv:a") + missing + missing + table
    yield opening("load *.npy --cat 0 --tsv") + missing + files + array + array
    yield opening("ls folder") + files + missing + array
    yield opening("neg x.npy --out y.npy") + array + writable
    yield opening("save a=1 - --format npz") + missing + reply
    yield opening("plot [1,2] --out y.png") + writable


def tables_in_columns(write, ways):
    keyed = chunked_files.keyed_table()
    plain = keyed.set_column(0, "k", keyed["k"].cast("string"))
    return [
        write(table, **way)
        for table in (keyed, plain, chunked_files.nested_table())
        for way in ways
    ]


def parquets():
    bare = {"compression": "none", "store_schema": False}
    deltas = [
        {"k": "DELTA_BYTE_ARRAY", "t": "DELTA_BINARY_PACKED"},
        {"k": "DELTA_LENGTH_BYTE_ARRAY", "x": "BYTE_STREAM_SPLIT"},
    ]
    ways = [{}, bare, bare | {"data_page_version": "2.0", "write_statistics": False}]
    ways += [bare | {"use_dictionary": False, "column_encoding": each} for each in deltas]
    return tables_in_columns(chunked_files.parquet, ways)


def zarr_arrays():
    files = chunked_files.datasets()
    old = files["old.zarr/x/.zarray"].rstrip()[:-1] + b',"_ARRAY_DIMENSIONS":["a","b"]}'
    new = json.loads(files["new.zarr/x/zarr.json"])
    new["chunk_key_encoding"]["configuration"]["separator"] = "."
    yield old + b"\0" + files["old.zarr/x/0.0"]
    yield json.dumps(new).encode() + b"\0" + files["new.zarr/x/c/0/0"]
    new["codecs"][0]["configuration"]["index_codecs"].pop()
    yield json.dumps(new).encode() + b"\0" + files["new.zarr/x/c/0/0"][:-4]
    new["codecs"] = [{"name": "transpose", "configuration": {"order": [1, 0]}}, {"name": "bytes"}]
    yield json.dumps(new).encode() + b"\0" + bytes(16)


SEEDS = {
    "netcdf": [chunked_files.datasets()["old.nc"]],
    "zarr": zarr_arrays(),
    "parquet": parquets(),
    "arrow": tables_in_columns(
        chunked_files.arrow, [{}, {"new": pyarrow.ipc.new_stream}, {"compression": "lz4"}]
    ),
    "npy": [npy(array, (version, 0)) for array in ARRAYS for version in (1, 3)],
    "idx": [idx(GRID.astype(dtype)) for dtype in ("uint8", "int16", "float64")],
    "json": ['[[1,2.5e3],["NaN",-Infinity]]', "true", '{"dtype":"int8","shape":[2],"data":[1,2]}'],
    "zip": zips(),
    "pickle": pickles(),
    "safetensors": safetensors(),
    "old_pytorch": [old_checkpoint({"w": Tensor(size=(2, 2), stride=(1, 4))})],
    "gguf": [small_gguf(kind)["m.gguf"] for kind in (Type.Q8_0, Type.Q4_K, Type.TQ1_0, Type.IQ1_S)],
    "onnx": [
        m.SerializeToString()
        for m in (branching_model(), model([], [external("w", GRID, location="d")]))
    ],
    "shards": ['{"metadata":{"total_size":1},"weight_map":{"a":"d/one.safetensors"}}'],
    "csv": tables(),
    "function": [(TESTS / "unit/function_v1.wick").read_bytes()],
    "expression": [
        "[B=32, (2*B + 1)//3 % T=5, min(B, 4) - max(T, 7)]",
        "B >= 2 and not (T == 3 or B*T < 9)",
        "sqrt(B=2) / 1.5e3 != 2",
    ],
    "formula": [
        "m = x.mean(0, keepdim=True); v, k = (x - m).max(1); v[k], -x.T ** 2 // a.b",
        "x[i, None, ...][:, :, 1::2] @ torch.ones(1, 4) # a comment",
        "F.layer_norm(h * 2 + 1, h.shape)[h > 0].to('float64'), `a.b` << 2",
        'einsum("ij,j", x, [1, 2.5, 3]).where(~(i == 0), float("inf")).item()',
        "cat([x, x]).view(-1, 2).unique(dim=0, return_counts=True).counts.size(0)",
    ],
    "state": states(),
    "grammar": command_lines(),
    "request": requests(),
}

for target, seeds in SEEDS.items():
    folder = Path(sys.argv[1], target)
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (folder / f"seed{number}").write_bytes(seed.encode() if isinstance(seed, str) else seed)
