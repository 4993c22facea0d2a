"""PyTorch files that PyTorch would not write. tests/conformance has those that it does."""

import pickle
import zipfile
from collections import OrderedDict
from types import SimpleNamespace

import pytest
from io_binding import assert_same, load, load_bytes, refusal
from zip_files import (
    STORAGE,
    Tensor,
    checkpoint,
    entries,
    old_checkpoint,
    pickled,
    scripted,
    zipped,
)

import wick
from c_api import to_numpy
from c_api.archives import Archive


class Opener:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return open, (self.path, "w")


def test_no_code_runs(tmp_path):
    trace = tmp_path / "trace"
    (tmp_path / "a.pt").write_bytes(checkpoint({"w": Tensor(), "trap": Opener(trace)}))
    warnings = []
    assert list(entries(tmp_path / "a.pt", warnings)) == ["w"]
    assert "trap (a Python object made by" in warnings[0]
    assert not trace.exists()
    pickle.loads(pickled(Opener(trace))).close()
    assert trace.exists()


def test_big_endian_and_deflated():
    view = Tensor(offset=1, size=(2, 3), stride=(1, 2))
    data = checkpoint(view, STORAGE.astype(">f4"), zipfile.ZIP_DEFLATED, byteorder="big")
    assert_same(load_bytes(data), STORAGE[1:7].reshape(3, 2).T)


def test_cycles_and_shared_containers(tmp_path):
    inner = [Tensor()]
    outer = {"a": inner, -5: inner, 1.5: inner}
    inner.append(outer)
    (tmp_path / "a.pt").write_bytes(checkpoint(outer))
    assert list(entries(tmp_path / "a.pt", [])) == ["a.0", "-5.0", "#2.0"]
    assert "a circular reference" in refusal(load, f"{tmp_path}/a.pt:a.1")


def nested(value, depth, width):
    for _ in range(depth):
        value = [value] * width
    return value


def test_exponential_sharing_without_tensors_is_one_entry():
    warnings = []
    assert_same(load_bytes(checkpoint([Tensor(), nested(0, 60, 2)]), warnings=warnings), STORAGE)
    assert warnings == ["the input: left out 1 (a list without tensors)"]


@pytest.mark.parametrize("protocol", [2, 5])
def test_every_proper_prefix_of_the_pickle_fails(protocol):
    data = pickled({"w": Tensor(), "n": [2**70, 0.5, b"x"]}, protocol)
    assert_same(load_bytes(checkpoint(data), warnings=[]), STORAGE)
    for length in range(len(data)):
        assert "pickle is cut short" in refusal(load_bytes, checkpoint(data[:length]))


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ({"w": Tensor(offset=1)}, "w: it is cut short"),
        (Tensor(stride=(2,)), "cut short"),
        (Tensor(offset=2**62), "malformed offset"),
        (Tensor(stride=(-1,)), "malformed strides"),
        (Tensor(stride=(2**62,)), "out of range"),
        (Tensor(stride=()), "malformed strides"),
        (Tensor(size=(1,) * 17, stride=(1,) * 17), "more than 16 dims"),
        (Tensor(key="9"), "data/9, is not in the file"),
        (Tensor(length=25), "96 bytes, not 25 times 4"),
        ({"a.b": Tensor(), "a": {"b": Tensor()}}, "two tensors are named 'a.b'"),
        ({"x" * 4097: Tensor()}, "limit is 4096 bytes"),
        (nested(Tensor(), 101, 1), "nest too deeply"),
        (nested(Tensor(), 60, 2), "too many names"),
        (b"\x80\x02N" + b"\x85" * 100_000 + b".", "nest too deeply"),
        (b"\x80\x02Nr\xff\xff\xff\x7f.", "memo index"),
        (b"\x80\x02h\x00.", "never stored"),
        (b"\x80\x02N(\x85.", "too few values"),
        (b"\x80\x02)Na.", "cannot take them"),
        (b"\x80\x02}(Nu.", "key without a value"),
        (b"\x80\x02\x82\x01.", "unknown opcode 0x82"),
        (b"\x80\x06N.", "protocol from 2 to 5"),
        ([1, 2], "only a list without tensors"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(value, cause):
    assert refusal(load_bytes, checkpoint(value)).count(cause) == 1


def test_an_unknown_byte_order_and_a_misleading_name():
    assert "'middle'" in refusal(load_bytes, checkpoint(Tensor(), byteorder="middle"))
    assert "--raw" in refusal(load_bytes, STORAGE[1:].tobytes(), "logits.bin")


def test_a_second_checkpoint_in_the_zip_fails_a_strict_reader(tmp_path):
    members = {"data.pkl": pickled(Tensor()), "data/0": STORAGE.tobytes()}
    both = {f"{folder}/{name}": data for folder in "ab" for name, data in members.items()}
    (tmp_path / "a.pt").write_bytes(zipped(both))
    assert "'b/data.pkl' cannot be read" in refusal(Archive.open, tmp_path / "a.pt", strict=True)


@pytest.mark.parametrize("protocol", [2, 4, 5])
def test_a_damaged_array_or_object_is_read_or_refused(protocol):
    data = pickled(
        SimpleNamespace(a=STORAGE.reshape(2, 3, 4)[:, :1].copy().swapaxes(0, 2)), protocol
    )
    assert load_bytes(checkpoint(data)).shape == (4, 1, 2)
    for at in range(len(data)):
        damaged = data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]
        try:
            tensor = load_bytes(checkpoint(damaged), warnings=[])
        except wick.Error:
            continue
        assert to_numpy(tensor).nbytes == 32


def test_torchscript_gives_its_attributes_and_constants(tmp_path):
    root = scripted(fc=scripted(weight=Tensor(), bias=None), act=scripted())
    others = {"constants.pkl": pickled((Tensor(),)), "constants/0": (STORAGE + 1).tobytes()}
    (tmp_path / "m.pt").write_bytes(checkpoint(root, **others))
    warnings, right = [], to_numpy(load_bytes(checkpoint(Tensor())))
    found = entries(tmp_path / "m.pt", warnings)
    assert (list(found), warnings) == (["fc.weight", "CONSTANTS.0"], [])
    assert_same(found["fc.weight"], right)
    assert_same(found["CONSTANTS.0"], right + 1)


def test_an_ordered_dict_of_python_2(tmp_path):
    class Pairs:
        def __reduce__(self):
            return OrderedDict, (
                [
                    ["conv.weight", Tensor()],
                    ["conv.bias", Tensor(offset=1, size=(2,), stride=(1,))],
                ],
            )

    (tmp_path / "m.pth").write_bytes(old_checkpoint(Pairs()))
    found = entries(tmp_path / "m.pth", [])
    assert list(found) == ["conv.weight", "conv.bias"]
    assert_same(found["conv.bias"], STORAGE[1:3])


@pytest.mark.parametrize("protocol", [4, 5])
def test_other_values_are_named_and_left_out(tmp_path, protocol):
    loop = ([], 1, 2, 3)
    loop[0].append(loop)  # its pickle pops a mark
    others = {
        "s": {1, 2},
        "f": frozenset("a"),
        "b": b"x",
        "g": len,
        "t": (1,),
        "n": None,
        "l": loop,
    }
    (tmp_path / "a.pt").write_bytes(checkpoint(pickled({"w": Tensor(), **others}, protocol)))
    assert list(entries(tmp_path / "a.pt", [])) == ["w"]
    words = {
        "s": "a set",
        "f": "a set",
        "b": "bytes",
        "g": "a Python name",
        "t": "a tuple",
        "n": "None",
    }
    for name, kind in words.items():
        assert kind in refusal(load, f"{tmp_path}/a.pt:{name}")
