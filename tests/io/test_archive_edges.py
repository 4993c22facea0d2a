"""What is easy to lose on the way from one archive to another, or from an archive to a message."""

import json
import struct

import numpy as np
import pytest

import wick
from c_api.archives import Archive

ENCODED = {"U16": 2, "U32": 4, "U64": 8, "F8_E4M3": 1, "F8_E5M2": 1}


def write_safetensors(path, tensors):
    header, data = {}, b""
    for name, (dtype, shape, content) in tensors.items():
        offsets = [len(data), len(data) + len(content)]
        header[name] = {"dtype": dtype, "shape": shape, "data_offsets": offsets}
        data += content
    text = json.dumps(header).encode()
    path.write_bytes(struct.pack("<Q", len(text)) + text + data)


def read_safetensors(path):
    content = path.read_bytes()
    start = 8 + struct.unpack_from("<Q", content)[0]
    return {
        name: (about["dtype"], about["shape"], content[start:][slice(*about["data_offsets"])])
        for name, about in json.loads(content[8:start]).items()
        if name != "__metadata__"
    }


def test_safetensors_keeps_the_types_that_widen_on_load(tmp_path):
    tensors = {name: (name, [256 // size], bytes(range(256))) for name, size in ENCODED.items()}
    write_safetensors(tmp_path / "in", tensors)
    Archive.open(tmp_path / "in").save(tmp_path / "out.safetensors")
    assert read_safetensors(tmp_path / "out.safetensors") == tensors


def test_a_cast_takes_float8_and_leaves_unsigned_integers(tmp_path):
    packed = ("U32", [1], b"\xff\xfe\xfd\xfc")
    write_safetensors(tmp_path / "in", {"f": ("F8_E5M2", [1], b"\x3c"), "u": packed})
    Archive.open(tmp_path / "in").save(tmp_path / "out.safetensors", dtype="float32")
    expected = {"f": ("F32", [1], struct.pack("<f", 1)), "u": packed}
    assert read_safetensors(tmp_path / "out.safetensors") == expected


def test_a_kept_type_is_written_little_endian_and_row_major(tmp_path):
    array = np.arange(65530, 65536, dtype="<u2").reshape(2, 3)
    np.save(tmp_path / "in.npy", np.asfortranarray(array.astype(">u2")))
    Archive.open(tmp_path / "in.npy").save(tmp_path / "out.safetensors")
    expected = {"tensor": ("U16", [2, 3], array.tobytes())}
    assert read_safetensors(tmp_path / "out.safetensors") == expected


def test_a_reader_counts_a_bad_element_from_the_start(tmp_path):
    np.save(tmp_path / "in.npy", np.array([0] * 9 + [2**63], np.uint64))
    with pytest.raises(wick.Error, match="element 9 is"):
        list(Archive.open(tmp_path / "in.npy").pieces("", 4))
