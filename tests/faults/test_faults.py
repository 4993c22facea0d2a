"""The library with each allocation and each write failed in turn. sweep.h says what is checked."""

import gzip
import json
import subprocess
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pytest
from chunked_files import chunked_files
from io_binding import idx, npy
from model_files import Type, branching_model, external, model, small_gguf
from workplace import BUILD, ROOT
from zip_files import Tensor, checkpoint, npz, old_checkpoint

GRID = np.arange(6).reshape(2, 3)
LONG_NAME = "model.layers.0.self_attention.query.weight\u00e9"


def safetensors(**arrays):
    header, data = {"__metadata__": {"note": "a note of more than a few bytes"}}, b""
    for name, (dtype, array) in arrays.items():
        offsets = [len(data), len(data) + array.nbytes]
        header[name] = {"dtype": dtype, "shape": array.shape, "data_offsets": offsets}
        data += array.tobytes()
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + data


def checkpoints():
    first = safetensors(a=("F32", GRID.astype("f4")), odd=("C64", GRID))
    second = safetensors(**{LONG_NAME: ("U16", GRID.astype("u2")), "b": ("I64", GRID)})
    places = {"a": "model-1-of-2.safetensors", LONG_NAME: "model-2-of-2.safetensors"}
    index = {"metadata": {"total_size": 1234567890123456789}, "weight_map": places}
    state = {"w": Tensor(size=(2, 2), stride=(1, 4)), "inner": [Tensor(parameter=True), 1.5, "x"]}
    state["array"] = GRID
    state["steps"] = list(range(1000))
    return {
        "x.safetensors": second,
        "matched.safetensors": second,
        "model/model-1-of-2.safetensors": first,
        "model/model-2-of-2.safetensors": second,
        "model/model.safetensors.index.json": json.dumps(index).encode(),
        "index.json": json.dumps({"weight_map": {"b": "x.safetensors"}}).encode(),
        "stored.npz": npz(a=GRID.astype(">i2"), text=np.array(["x"]), b=GRID),
        "deflated.npz": npz(np.savez_compressed, a=GRID.astype("u4"), b=np.asfortranarray(GRID)),
        "keyed.npz": npz(k=np.ones(3), t=np.array([5, "NaT", 5], "M8[D]"), x=np.arange(3)),
        "records.npz": npz(np.savez_compressed, r=np.ones(3, [("a", "u1"), ("b", "f4", (2,))])),
        "old.bin": old_checkpoint(state),
        **small_gguf(Type.Q4_K),
        **small_gguf(Type.Q8_0, split_max_tensors=1),
        "m.onnx": branching_model().SerializeToString(),
        "external.onnx": model(
            [], [external("w", np.ones(3, "f4"), location="x.raw")]
        ).SerializeToString(),
        "stored.pt": checkpoint(state),
        "deflated.pt": checkpoint(state, method=zipfile.ZIP_DEFLATED),
    }


def texts():
    return {
        "x.json": b'{"dtype":"int8","shape":[2,2],"data":[1,2,3,4]}',
        "utf16.json": "[[1,2.5],[NaN,16777217]]".encode("utf-16"),
        "large.json": json.dumps([[0.5] * 100] * 100).encode(),
        "x.csv": b'# note\na,b,a,day\n1,2.5,"3",2020-01-02\n4,NA,6,2020-01-03\n',
        "keyed.csv": b'k,t,x\n"a""b",1/2/2024,1\n\xe9,,2\n=c,1/13/2024,3\n',
        "chosen.csv": b"a;b;c\n1,5;2;3\n",
        "x.tsv": b"1\t2\n3\t4\n",
        "latin1.csv": "caf\u00e9,b\n1,2\n".encode("latin1"),
        "windows.csv": "price \u20ac,b\n1,2\n".encode("cp1252"),
        "large.csv": b"a,b\n" + b"1234567,7654321\n" * 20000 + b"0.5,1\n",
        "x.wick": (ROOT / "tests/unit/function_v1.wick").read_bytes(),
    }


def arrays():
    plain = npy(GRID.astype("f4"))
    return {
        "x.npy": plain,
        "several.npy": plain + plain,
        "swapped.npy": npy(np.asfortranarray(GRID.astype(">u2"))),
        "mapped.npy": npy(np.zeros(1 << 20, "f4")),
        "mapped_unsigned.npy": npy(np.zeros(1 << 20, "u4")),
        "x.npy.gz": gzip.compress(plain),
        "members.npy.gz": gzip.compress(plain[:50]) + gzip.compress(plain[50:]),
        "long.npy.gz": gzip.compress(npy(np.arange(40000, dtype="u2"))),
        "x.idx": idx(GRID.astype("int16")),
        "x.raw": bytes(range(12)),
    } | {f"parts/{i}.npy": npy(GRID.astype(dtype)) for i, dtype in enumerate(["f4", "i2", "f4"])}


def run_suite(name, files=None):
    # In the build's folder, since a temporary one may be in RAM, where no tensor moves out.
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        for path, content in (files or {}).items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_bytes(content)
        done = subprocess.run(
            [BUILD / "tests/faults/faults", name],
            cwd=folder,
            capture_output=True,
            text=True,
            check=False,
        )
    assert (done.returncode, done.stderr) == (0, ""), done.stderr


@pytest.mark.parametrize(
    "suite",
    ["ops", "large", "objects", "reducers", "modules", "first_uses", "writers"],
)
def test_suite(suite):
    run_suite(suite)


def test_readers():
    run_suite("readers", arrays() | texts() | checkpoints() | chunked_files())
