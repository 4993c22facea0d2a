""".npz against NumPy, and the zip container's damage and limits."""

import struct
import zipfile

import numpy as np
import pytest
from io_binding import (
    MAPPED_BYTES,
    NUMPY_DTYPES,
    assert_same,
    load,
    load_bytes,
    npy,
    refusal,
    sample,
)
from zip_files import entries, npz, zipped

import c_api
import wick
from c_api import from_numpy
from wick import save

X = np.arange(6.0).reshape(2, 3)
ARRAYS = {dtype: sample(np.dtype(dtype.replace("bool8", "bool")), (3, 5)) for dtype in NUMPY_DTYPES}
ARRAYS |= {"a/b é": np.array(2.5), "empty": np.zeros((0, 3)), "fortran": np.asfortranarray(X)}
SAVERS = pytest.mark.parametrize("saver", [np.savez, np.savez_compressed])


def assert_all_same(found, expected):
    assert list(found) == list(expected)
    for name, array in expected.items():
        assert_same(found[name], array)


@SAVERS
def test_reads_what_numpy_writes(tmp_path, saver):
    saver(tmp_path / "a.npz", **ARRAYS, swapped=X.astype(">f8"), wide=X.astype("u2"))
    expected = ARRAYS | {"swapped": X, "wide": X.astype("i4")}
    assert_all_same(entries(tmp_path / "a.npz"), expected)
    assert_same(load(f"{tmp_path}/a.npz:a/b é"), ARRAYS["a/b é"])


def test_numpy_reads_what_is_written(tmp_path):
    wick.save({name: from_numpy(array) for name, array in ARRAYS.items()}, tmp_path / "a.npz")
    with np.load(tmp_path / "a.npz") as found:
        assert_all_same(found, ARRAYS)
    assert_all_same(entries(tmp_path / "a.npz"), ARRAYS)


def test_a_lone_tensor_is_arr_0_and_is_mapped_in_place(tmp_path):
    big = sample("float64", (MAPPED_BYTES // 8,))
    save(big, tmp_path / "a.npz")
    with np.load(tmp_path / "a.npz") as found:
        assert_all_same(found, {"arr_0": big})
    assert (tmp_path / "a.npz").read_bytes().index(big[:4].tobytes()) % 64 == 0
    used = c_api.memory_used
    before = used()
    tensor = load(tmp_path / "a.npz")
    assert used() <= before
    assert_same(tensor, big)


def test_what_npz_cannot_hold_leaves_no_file(tmp_path):
    x = from_numpy(X)
    half = load_bytes(b"[1]", dtype="bfloat16")
    for tensors, cause in [
        ({"x": x, "h": half}, "h: .npy has no bfloat16"),
        ({"\udcff": x}, "printable UTF-8"),
        ({"": x, "arr_0": x}, "second arr_0"),
    ]:
        assert cause in refusal(wick.save, tensors, tmp_path / "a.npz")
    assert not list(tmp_path.iterdir())


@SAVERS
def test_members_without_a_dtype_are_left_out(tmp_path, saver):
    records = np.zeros(1, [(f"field{i}", "f4") for i in range(80)] + [("last", "O")])
    saver(tmp_path / "a.npz", x=X, words=np.array(["a"]), things=np.array([{}]), records=records)
    warnings = []
    assert_all_same(entries(tmp_path / "a.npz", warnings), {"x": X})
    assert len(warnings) == 1
    assert "words (an array of strings" in warnings[0]
    for name in ("things", "records"):
        assert "cannot be loaded" in refusal(load, f"{tmp_path}/a.npz:{name}")


@pytest.mark.parametrize("options", [{"zip64": True}, {"comment": b"PK\5\6" + bytes(range(99))}])
def test_zip64_comments_and_clutter(options):
    members = {"d/": b"", "d/x.npy": npy(X), "__MACOSX/d/._x.npy": b"\0\5\26\7"}
    assert_same(load_bytes(zipped(members, **options)), X)


@SAVERS
def test_every_proper_prefix_fails(saver):
    data = npz(saver, x=X)
    for length in range(len(data)):
        message = refusal(load_bytes, data[:length], "a.npz")
        assert length < 4 or "cut short" in message


@SAVERS
def test_a_damaged_byte_never_gives_other_numbers(saver):
    data = npz(saver, x=X)
    for at in range(len(data)):
        try:
            tensor = load_bytes(data[:at] + bytes([data[at] ^ 0x10]) + data[at + 1 :])
        except wick.Error:
            continue
        assert_same(tensor, X)


def patched(data, mark, offset, form, *numbers):
    """With other numbers in the last record that starts with `mark`."""
    out = bytearray(data)
    struct.pack_into(form, out, data.rindex(mark) + offset, *numbers)
    return bytes(out)


TWO = zipped({"a.npy": npy(X), "b.npy": npy(X)})
CENTRAL = b"PK\1\2"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (patched(TWO, CENTRAL, 42, "<I", 0), "not where the zip directory says"),
        (patched(TWO, CENTRAL, 20, "<II", 999, 999), "overlaps"),
        (patched(TWO, CENTRAL, 8, "<H", 1), "b.npy: it is encrypted"),
        (patched(npz(b=X), CENTRAL, 16, "<I", 1), "b: it is damaged: its checksum"),
        (patched(npz(np.savez_compressed, x=X), CENTRAL, 24, "<I", 2**31), "cannot hold"),
        (patched(zipped({"a": b""}, zip64=True), b"PK\6\6", 32, "<Q", 2**40), "limit is 1048576"),
        (patched(TWO, b"PK\5\6", 10, "<H", 1), "more members than it counts"),
        (patched(TWO, b"PK\5\6", 4, "<H", 1), "split"),
        (TWO.replace(b"b.npy", b"a.npy"), "two zip members"),
        (zipped({"a.npy": npy(X)}, zipfile.ZIP_BZIP2), "method 12"),
        (zipped({"a.npy": npy(X) + b"\n"}), "too long"),
        (zipped({"a.npy": npy(X)[:-1]}), "a.npy: it is cut short"),
        (zipped({"\x1b.csv": b"1"}), r"other files, such as '\x1b.csv'"),
        (zipped({}), "holds no tensor"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(data, cause):
    assert cause in refusal(load_bytes, data)
