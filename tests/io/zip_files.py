"""Makers of zip files and of PyTorch's pickles, without PyTorch."""

import io
import pickle
import sys
import types
import zipfile
from collections import OrderedDict
from dataclasses import dataclass
from unittest import mock

import numpy as np

import c_api

STORAGE = np.arange(24, dtype="<f4")


def zipped(members, method=zipfile.ZIP_STORED, comment=b"", zip64=False):
    out = io.BytesIO()
    with (
        mock.patch("zipfile.ZIP64_LIMIT", -1 if zip64 else zipfile.ZIP64_LIMIT),
        zipfile.ZipFile(out, "w", method) as archive,
    ):
        archive.comment = comment
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


def npz(save=np.savez, **arrays):
    out = io.BytesIO()
    save(out, **arrays)
    return out.getvalue()


# Classes that pickle under PyTorch's names, from modules that exist only while it does.
MODULES = {name: types.ModuleType(name) for name in ("torch", "torch._utils", "__torch__")}


def named(module, name):
    return vars(MODULES[module]).setdefault(name, type(name, (), {"__module__": module}))


@dataclass
class Storage:
    key: str
    kind: str
    length: int


@dataclass
class Tensor:
    """A view of a storage of 96 bytes: of float32, or of `dtype`."""

    offset: int = 0
    size: tuple = (24,)
    stride: tuple = (1,)
    key: str = "0"
    dtype: str = ""
    length: int = 24
    parameter: bool = False

    def __reduce__(self):
        if self.parameter:
            return named("torch._utils", "_rebuild_parameter"), (Tensor(), True, OrderedDict())
        view = (self.offset, self.size, self.stride, False, OrderedDict())
        if self.dtype:
            args = (Storage(self.key, "UntypedStorage", 96), *view, named("torch", self.dtype))
            return named("torch._utils", "_rebuild_tensor_v3"), args
        args = (Storage(self.key, "FloatStorage", self.length), *view)
        return named("torch._utils", "_rebuild_tensor_v2"), args


class Pickler(pickle.Pickler):
    def persistent_id(self, value):
        if isinstance(value, Storage):
            return "storage", named("torch", value.kind), value.key, "cuda:0", value.length
        return None


def pickled(value, protocol=2):
    out = io.BytesIO()
    with mock.patch.dict(sys.modules, MODULES):
        Pickler(out, protocol).dump(value)
    return out.getvalue()


def checkpoint(value, storage=STORAGE, method=zipfile.ZIP_STORED, **records):
    """`value` is pickled unless it is bytes."""
    data = value if isinstance(value, bytes) else pickled(value)
    members = {"data.pkl": data, "data/0": storage.tobytes(), **records}
    return zipped({f"m/{name}": content for name, content in members.items()}, method)


def old_checkpoint(value):
    """In the format before PyTorch 1.6, with the one storage."""
    pickles = [0x1950A86A20F9469CFC6C, 1001, {"little_endian": True}, value, ["0"]]
    return b"".join(map(pickled, pickles)) + len(STORAGE).to_bytes(8, "little") + STORAGE.tobytes()


def scripted(**attributes):
    """A module as TorchScript pickles it."""
    module = named("__torch__", "Net")()
    vars(module).update(attributes, training=False)
    return module


def entries(path, warnings=None):
    """Every tensor of a file, by name and in order."""
    heard = [] if warnings is None else warnings
    archive = c_api.Archive.open(path, warn=heard.append)
    assert warnings is not None or not heard
    return dict(archive)
