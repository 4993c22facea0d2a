"""The options for tables, and the archives that tables make, through ctypes."""

import ctypes
import os
from ctypes import POINTER, c_char_p, c_int, c_int64, c_size_t, c_void_p

import numpy as np

import cwick
from cwick.abi import Kind, Payload, Value, checked
from cwick.abi import load as library
from cwick.archives import LoadOpts, Warn


def _call(name, result, *args):
    function = library()[name]
    function.restype = result
    return function(*args)


def read(text, warnings=None, dtype=None, header=None, skip=None, **strings):
    """The table as an array. A warning that nobody expects fails the test."""
    heard = [] if warnings is None else warnings
    opts = LoadOpts(ctypes.sizeof(LoadOpts), cwick.DTYPES.index(dtype) + 1 if dtype else 0)
    opts.warn = Warn(lambda _, message: heard.append(message.decode()))
    for name, value in strings.items():
        setattr(opts, name, value.encode())
    if header is not None:
        opts.header = Value(Kind.BOOL, 0, Payload(integer=header))
    if skip is not None:
        opts.skip_rows = Value(Kind.INT, 0, Payload(integer=skip))
    # A copy with no terminator after it, so that a sanitizer sees any read past the end.
    exact = np.frombuffer(text.encode() if isinstance(text, str) else text, np.uint8).copy()
    data, count = c_void_p(exact.ctypes.data), c_size_t(exact.size)
    handle = _call("wick_load_bytes", c_void_p, data, count, None, ctypes.byref(opts))
    array = cwick.Tensor(checked(handle)).numpy()
    assert warnings is not None or not heard
    return array


def names(path):
    archive = c_void_p(checked(_call("wick_archive_open", c_void_p, os.fsencode(path), None)))
    count = _call("wick_archive_count", c_int64, archive)
    entries = [
        _call("wick_archive_entry", POINTER(c_char_p), archive, c_int64(i)) for i in range(count)
    ]
    found = [entry[0].decode() for entry in entries]
    _call("wick_archive_free", None, archive)
    return found


def save_named(arrays, path):
    archive = c_void_p(checked(_call("wick_archive_new", c_void_p)))
    try:
        for name, array in arrays.items():
            tensor = cwick.from_numpy(np.asarray(array))
            if _call("wick_archive_add", c_int, archive, name.encode(), c_void_p(tensor.handle)):
                raise cwick.Error
        if _call("wick_archive_save", c_int, archive, os.fsencode(path), None):
            raise cwick.Error
    finally:
        _call("wick_archive_free", None, archive)
