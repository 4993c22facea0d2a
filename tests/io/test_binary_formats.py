""".npy, IDX and gzip, against NumPy and Python's gzip."""

import gzip
import io
import json
import pickle
import struct

import numpy as np
import pytest
from io_binding import (
    IDX_CODES,
    NUMPY_DTYPES,
    assert_same,
    from_json,
    idx,
    load,
    load_bytes,
    npy,
    npy_with_header,
    refusal,
    sample,
)
from zip_files import zipped

import c_api
import wick
from c_api import to_numpy
from wick import save

SHAPES = [(), (0,), (0, 3), (2, 0, 3), (5,), (2, 3), (3, 1, 4), (1,) * 15 + (2,), (70_001,)]


@pytest.fixture(params=["file", "bytes", "gzip"])
def read(request, tmp_path):
    """Each kind of source: one that lends its memory to the tensor, and one that cannot."""

    def read_bytes(data, **options):
        if request.param == "bytes":
            return load_bytes(data, **options)
        path = tmp_path / "input"
        path.write_bytes(gzip.compress(data, 1) if request.param == "gzip" else data)
        return load(path, **options)

    return read_bytes


@pytest.mark.parametrize("dtype", NUMPY_DTYPES)
def test_npy_in_every_shape_order_and_byte_order(read, dtype):
    for shape in SHAPES:
        array = sample(dtype, shape)
        swapped = array.astype(array.dtype.newbyteorder(">"))
        for stored in (array, swapped, array.copy("F"), swapped.copy("F")):
            tensor = read(npy(stored))
            assert_same(tensor, array)
            assert tensor.storage_offset() == 0


def test_fortran_order_keeps_rows(read):
    data = npy(np.array([[1, 2, 3], [4, 5, 6]], order="F"))
    assert b"'fortran_order': True" in data
    assert to_numpy(read(data)).tolist() == [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_npy_versions(version):
    array = sample("float32", (2, 3))
    assert_same(load_bytes(npy(array, version)), array)


@pytest.mark.parametrize(
    "header",
    [
        '{"shape": (2, 1), "fortran_order": False, "descr": "<f8"}',
        "{'descr':'<f8','fortran_order':False,'shape':(2L,1L,),}\n",
        " { 'fortran_order' : True ,\n 'descr' : '=f8' , 'shape' : ( 2 , 1 ) } ",
    ],
)
def test_npy_headers_as_python_reads_them_with_data_at_any_offset(read, header):
    array = np.array([[1.5], [-2.0]])
    for padding in range(8):
        assert_same(read(npy_with_header(header + " " * padding, array.tobytes())), array)


def test_any_nonzero_byte_is_true(read):
    stored = np.arange(259).astype(np.uint8)
    assert_same(read(npy(stored.view(bool))), stored != 0)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(("code", "wide"), [("u2", "int32"), ("u4", "int64"), ("u8", "int64")])
def test_unsigned_integers_widen(read, order, code, wide):
    array = np.array([0, 1, 258, min(np.iinfo(code).max, 2**63 - 1)], order + code)
    assert_same(read(npy(array)), array.astype(wide))


def test_uint64_that_does_not_fit():
    message = refusal(load_bytes, npy(np.array([1, 2**63], np.uint64)))
    assert "element 1 is 9223372036854775808" in message


@pytest.mark.parametrize(
    ("array", "word"),
    [
        (np.array([{}, None]), "object"),
        (np.zeros(2, "V5"), "raw records"),
        (np.array(["text"]), "string"),
        (np.array([b"text"]), "string"),
        (np.array([1j]), "complex"),
        (np.array(["2020-01-01"], "datetime64[5D]"), "datetime"),
    ],
)
def test_npy_types_refused_by_name(array, word):
    assert word in refusal(load_bytes, npy(array))


def header_with_shape(shape):
    return npy_with_header(f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}}}")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (header_with_shape("(1000000000000,)"), "needs 4000000000000 bytes of data, and it has 0"),
        (header_with_shape("(4294967296, 4294967296)"), "too large"),
        (header_with_shape(f"({2**64 + 1},)"), "too large"),
        (header_with_shape("(-1,)"), "expected a size"),
        (header_with_shape("(1 2)"), "expected ','"),
        (header_with_shape((1,) * 17), "17 dims"),
        (npy_with_header("{'descr': '<f4', 'shape': ()}"), "lacks 'fortran_order'"),
        (npy_with_header("{'\x1b[2J': 1}"), r"\x1b[2J"),
        (b"\x93NUMPY\x04\x00\x00\x00", "version 4.0"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "the limit is 1048576"),
        (npy(np.zeros(2)) + b"\r", "1 bytes too long"),
        (b"\0\0\x08\x02" + b"\xff" * 8, "too large"),
        (b"\0\0\x08\x01\xff\xff\xff\xff", "needs 4294967295 bytes"),
        (b"\0\0\x08\x11" + b"\0" * 68, "17 dims"),
        (idx(np.zeros(2, np.uint8)) + b"more", "4 bytes too long"),
    ],
)
def test_bad_headers(data, cause):
    assert cause in refusal(load_bytes, data)


def test_arrays_saved_one_after_another_go_by_their_places(tmp_path):
    first, second = np.arange(3, dtype="u1"), np.ones((2, 2))
    (tmp_path / "a.npy").write_bytes(npy(first) + npy(second))
    assert "holds 2 tensors" in refusal(load, tmp_path / "a.npy")
    assert_same(load(f"{tmp_path}/a.npy:0"), first)
    assert_same(load(f"{tmp_path}/a.npy:1"), second)
    assert "cut short" in refusal(load_bytes, npy(first) + npy(second)[:-1])


SPELLINGS = "<d >d =f >H >L bool float32 float64 half double float int uint8 intc longlong uint16"


@pytest.mark.parametrize("descr", [*"?ebBhiIlq", *SPELLINGS.split()])
def test_types_in_any_of_numpys_spellings(descr):
    values = np.arange(3).astype(descr)
    header = f"{{'descr': '{descr}', 'fortran_order': False, 'shape': (3,)}}"
    data = npy_with_header(header, values.tobytes())
    assert np.load(io.BytesIO(data)).dtype == values.dtype
    assert_same(load_bytes(data), to_numpy(load_bytes(npy(values))))


def test_zeros_between_gzip_members():
    values = np.arange(20000.0)
    data = npy(values)
    packed = gzip.compress(data[:99]) + bytes(513) + gzip.compress(data[99:]) + bytes(7)
    assert gzip.decompress(packed) == data
    assert_same(load_bytes(packed), values)


@pytest.mark.parametrize("dtype", IDX_CODES)
def test_idx(read, dtype):
    for shape in SHAPES:
        array = sample(dtype, shape)
        assert_same(read(idx(array)), array)


SMALL = np.arange(6, dtype=np.int16).reshape(2, 3)
VALID = {
    "npy": npy(SMALL),
    "npy2": npy(SMALL, (2, 0)),
    "idx": idx(SMALL),
    "json": json.dumps(SMALL.tolist()).encode(),
    "meta": json.dumps({"dtype": "int16", "shape": [2, 3], "data": SMALL.tolist()}).encode(),
    "utf16": json.dumps(SMALL.tolist()).encode("utf-16"),
}
VALID |= {f"{name}.gz": gzip.compress(data, mtime=0) for name, data in VALID.items()}


@pytest.mark.parametrize("name", VALID)
def test_every_proper_prefix_fails(name):
    data, used = VALID[name], c_api.memory_used()
    assert to_numpy(load_bytes(data)).tolist() == SMALL.tolist()
    for length in range(len(data)):
        message = refusal(load_bytes, data[:length])
        if length >= 4 and (name.endswith("gz") or name.startswith(("npy", "idx"))):
            assert "cut short" in message
    assert c_api.memory_used() <= used


@pytest.mark.parametrize("name", VALID)
def test_a_changed_byte_gives_a_tensor_or_one_printable_line(name):
    data = VALID[name]
    for at in range(len(data)):
        for byte in b"\x00\xff[,9'":
            try:
                tensor = load_bytes(data[:at] + bytes([byte]) + data[at + 1 :], warnings=[])
            except wick.Error as error:
                assert str(error).isprintable()
            else:
                assert not name.endswith("gz") or to_numpy(tensor).tolist() == SMALL.tolist()


def test_gzip_in_members_padded_or_doubled():
    array = sample("float32", (50_000,))
    data = npy(array)
    members = b"".join(gzip.compress(part, 1) for part in (data[:9], b"", data[9:99], data[99:]))
    for stored in (members, members + bytes(512), gzip.compress(members, 1)):
        assert_same(load_bytes(stored), array)


def test_gzip_faults():
    good = gzip.compress(VALID["npy"])
    assert "damaged" in refusal(load_bytes, good[:-8] + bytes(4) + good[-4:])
    assert "damaged" in refusal(load_bytes, good[:-4] + b"\xff" * 4)
    assert "damaged" in refusal(load_bytes, good + b"garbage")
    assert "empty" in refusal(load_bytes, gzip.compress(b""))
    for _ in range(4):
        good = gzip.compress(good)
    assert "gzipped more than 4 times" in refusal(load_bytes, good)


@pytest.mark.parametrize(
    ("data", "looks"),
    [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "Git LFS"),
        (b"\n<!DOCTYPE html>\n<html>", "HTML page"),
        (gzip.compress(b"<html><body>404"), "HTML page"),
        (zipped({"notes.txt": b""}), "zip archive"),
        (pickle.dumps([1]), "pickle"),
        (struct.pack("<Q", ord("[")) + b'{"a":{"dtype":"F32"}}', "cut short"),
        (b"\xfd7zXZ\0\0", "xz"),
        (b"404: Not Found", "404: Not Found"),
    ],
)
@pytest.mark.parametrize("name", ["x", "x.npy"])
def test_a_wrong_file_is_described(data, looks, name):
    message = refusal(load_bytes, data, name)
    assert message.startswith(f"{name}: ") and looks in message


def test_content_outranks_the_name():
    assert_same(load_bytes(VALID["npy"], "x.json"), SMALL)
    assert_same(load_bytes(VALID["idx.gz"], "x.npy"), SMALL)


def test_the_dtype_option_converts(read):
    assert_same(read(VALID["npy"], dtype="float64"), SMALL.astype(np.float64))


@pytest.mark.parametrize("dtype", NUMPY_DTYPES)
def test_npy_is_written_as_numpy_reads_it(tmp_path, dtype):
    path = tmp_path / "x.npy"
    for shape in SHAPES:
        array = sample(dtype, shape)
        save(array, path)
        assert_same(np.load(path), array)
        assert (path.stat().st_size - array.nbytes) % 64 == 0


@pytest.mark.parametrize("name", ["x.npy", "x.NPY.GZ", "x.json", "x.json.gz", "x", "x.gz"])
def test_views_round_trip(tmp_path, name):
    base = sample("float64", (301, 7, 101))
    for view in (base.transpose(2, 0, 1), base[1::5, :, 3], np.broadcast_to(base[0, 0], (3, 101))):
        save(view, tmp_path / name)
        data = (tmp_path / name).read_bytes()
        data = gzip.decompress(data) if name.lower().endswith("gz") else data
        other = (
            np.array(json.loads(data)["data"], float)
            if "json" in name
            else np.load(io.BytesIO(data))
        )
        assert_same(other, view)
        assert_same(load(tmp_path / name), view)


def test_bfloat16_has_no_npy(tmp_path):
    tensor = from_json("[1.5]", dtype="bfloat16")
    assert "no bfloat16; convert to float32" in refusal(save, tensor, tmp_path / "x.npy")
    assert not list(tmp_path.iterdir())
    save(tensor, tmp_path / "x.json")
    assert load(tmp_path / "x.json").dtype == "bfloat16"
