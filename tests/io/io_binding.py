"""wick/io.h through ctypes, and makers of files for the tests beside this."""

import ctypes
import io
import os
import struct
from ctypes import c_bool, c_int, c_size_t, c_void_p

import numpy as np
import pytest

import c_api
import wick
from c_api import from_numpy, to_numpy
from c_api.abi import DTYPES, Value, untyped
from c_api.archives import LoadOpts, options_of
from c_api.tensors import take, tensors_value
from support.seeds import generator

Write = ctypes.CFUNCTYPE(c_bool, c_void_p, c_void_p, c_size_t)

NUMPY_DTYPES = [dtype for dtype in DTYPES if dtype != "bfloat16"]
FORMS = ("json", "meta", "tsv", "preview")
MAPPED_BYTES = 4 << 20


class TextOpts(ctypes.Structure):
    _fields_ = (("size", c_size_t), ("form", c_int), ("width", Value), ("height", Value))


def _read(name, /, *args, warnings=None, **options):
    """A warning that nobody expects fails the test."""
    heard = [] if warnings is None else warnings
    function = untyped[name]
    function.restype = c_void_p
    tensor = take(function(*args, options_of(LoadOpts, options | {"warn": heard.append})))
    assert warnings is not None or not heard
    return tensor


def load(path, **options):
    return _read("wick_load", os.fsencode(path), **options)


def load_fd(fd, **options):
    return _read("wick_load_fd", fd, None, **options)


def load_bytes(data, name=None, /, **options):
    # A copy with no terminator after it, so that a sanitizer sees any read past the end.
    exact = np.frombuffer(data, np.uint8).copy()
    address, count = c_void_p(exact.ctypes.data), c_size_t(len(data))
    return _read("wick_load_bytes", address, count, name and name.encode(), **options)


def read_table(text, warnings=None, skip=None, **options):
    data = text.encode() if isinstance(text, str) else text
    return to_numpy(load_bytes(data, warnings=warnings, skip_rows=skip, **options))


def from_json(text, **options):
    exact = np.frombuffer(text.encode(), np.uint8).copy()
    return _read("wick_from_json", c_void_p(exact.ctypes.data), c_size_t(exact.size), **options)


def _tensor(x):
    return x if isinstance(x, wick.Tensor) else from_numpy(np.asarray(x))


def text(*xs, form="json"):
    tensors = [_tensor(x) for x in xs]
    out = io.BytesIO()
    write = Write(lambda _, data, count: out.write(ctypes.string_at(data, count)) == count)
    opts = TextOpts(ctypes.sizeof(TextOpts), FORMS.index(form))
    if untyped.wick_to_text(tensors_value(tensors), write, None, ctypes.byref(opts)):
        assert out.getvalue() == b""
        raise c_api.last_error()
    return out.getvalue().decode()


def guard_mapped_files():
    assert untyped.wick_guard_mapped_files() == 0


def refusal(function, *args, **options):
    """The message of a call that must fail."""
    with pytest.raises(wick.Error) as caught:
        function(*args, **options)
    return str(caught.value)


def assert_same(tensor, expected):
    """The same dtype, shape and bits."""
    got = to_numpy(tensor) if isinstance(tensor, wick.Tensor) else tensor
    assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
    assert got.tobytes() == expected.tobytes()


def sample(dtype, shape, seed=0):
    """Values from the dtype's whole range, NaN left out."""
    dtype = np.dtype(dtype)
    count = int(np.prod(shape))
    values = np.frombuffer(generator(seed).bytes(count * dtype.itemsize), dtype)
    if dtype.kind == "b":
        values = values.view(np.uint8) > 127
    return np.where(np.isnan(values), dtype.type(1), values).reshape(shape)


def npy(array, version=None):
    out = io.BytesIO()
    np.lib.format.write_array(out, array, version)
    return out.getvalue()


def npy_with_header(header, data=b""):
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode() + data


IDX_CODES = {"uint8": 8, "int8": 9, "int16": 11, "int32": 12, "float32": 13, "float64": 14}


def idx(array):
    header = struct.pack(
        f">xxBB{array.ndim}I", IDX_CODES[array.dtype.name], array.ndim, *array.shape
    )
    return header + array.astype(array.dtype.newbyteorder(">")).tobytes()
