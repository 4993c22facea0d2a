"""Writes .safetensors files from NumPy arrays."""

import json
import struct

CODES = {"f": "F", "i": "I", "u": "U"}


def header_of(layouts):
    """From names to (dtype code, shape, bytes)."""
    header, at = {}, 0
    for name, (code, shape, size) in layouts.items():
        header[name] = {"dtype": code, "shape": list(shape), "data_offsets": [at, at + size]}
        at += size
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    return struct.pack("<Q", len(text)) + text


def save(path, tensors):
    layouts = {
        name: (f"{CODES[x.dtype.kind]}{8 * x.itemsize}", x.shape, x.nbytes)
        for name, x in tensors.items()
    }
    path.write_bytes(header_of(layouts) + b"".join(x.tobytes() for x in tensors.values()))
