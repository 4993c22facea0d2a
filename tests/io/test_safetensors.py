"""safetensors against its own package: single files, shards and folders."""

import json
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from io_binding import NUMPY_DTYPES
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

import wick
from c_api import Archive, from_numpy, to_numpy
from support.seeds import generator


def sample():
    """Every dtype from narrow to wide with odd counts, as would misalign a naive writer."""
    rng = generator()
    arrays = {
        dtype: rng.integers(0, 2 if dtype == "bool" else 256, 15 * np.dtype(dtype).itemsize, "u1")
        .view(dtype)
        .reshape(3, 5)
        for dtype in NUMPY_DTYPES
    }
    return arrays | {
        'a "quote", a \\, é😀\n:0': np.array(2.5, "f4"),
        "empty": np.zeros((0, 3), "f8"),
    }


def assert_same(got, expected):
    assert got.keys() == expected.keys()
    for name, array in expected.items():
        assert (got[name].dtype, got[name].shape) == (array.dtype, array.shape), name
        assert got[name].tobytes() == array.tobytes(), name


def read(path, **options):
    return {name: to_numpy(tensor) for name, tensor in Archive.open(path, **options).items()}


def write(arrays, path, **options):
    Archive.of({name: from_numpy(a) for name, a in arrays.items()}).save(path, **options)


def refusal(path):
    with pytest.raises(wick.Error) as caught:
        Archive.open(path)
    return str(caught.value)


def item(dtype, shape, begin, end):
    return {"dtype": dtype, "shape": shape, "data_offsets": [begin, end]}


def made(path, header, data=b""):
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    path.write_bytes(struct.pack("<Q", len(text)) + text + data)
    return path


@pytest.fixture
def path(tmp_path):
    return tmp_path / "x.safetensors"


def test_reads_what_the_package_writes(path):
    save_file(sample(), path)
    assert_same(read(path), sample())
    assert_same(read(path.rename(path.with_name("no ending"))), sample())


def test_the_package_reads_what_is_written(path):
    arrays = sample() | {"turned": np.arange(6.0).reshape(2, 3).T}
    write(arrays, path)
    assert_same(load_file(path), arrays)
    assert list(Archive.open(path)) == list(arrays)
    content = path.read_bytes()
    (length,) = struct.unpack_from("<Q", content)
    header = json.loads(content[8 : 8 + length])
    assert header.pop("__metadata__") == {"format": "pt"}
    for name, about in header.items():
        assert (8 + length + about["data_offsets"][0]) % arrays[name].itemsize == 0


def test_no_tensors(path):
    write({}, path)
    assert load_file(path) == {} == read(path)


@pytest.mark.parametrize("name", ["__metadata__", "\udcff"])
def test_names_that_it_cannot_hold(path, name):
    with pytest.raises(wick.Error, match="must be UTF-8, and not __metadata__"):
        write({name: np.ones(1)}, path)
    assert not path.exists()


def test_a_cast_keeps_metadata_and_integers_and_makes_no_infinities(path):
    metadata = {"note": 'é "}{\0', "format": "np"}
    big = np.array([1e5, np.inf], "f4")
    save_file(
        {"big": big, "fine": np.array([np.inf, 0.1]), "step": np.array([10**9])}, path, metadata
    )
    with pytest.raises(wick.Error, match="big has a value too large for float16"):
        Archive.open(path).save(path, dtype="float16")
    Archive.open(path, match="!(big)").save(path, dtype="float16")
    assert_same(load_file(path), {"fine": np.array([np.inf, 0.1], "f2"), "step": np.array([10**9])})
    with safe_open(path, "np") as file:
        assert file.metadata() == metadata


def test_unsigned_types_widen(path):
    save_file(
        {t: np.array([0, min(np.iinfo(t).max, 2**63 - 1)], t) for t in ("u2", "u4", "u8")}, path
    )
    expected = {"u2": ("i4", 2**16 - 1), "u4": ("i8", 2**32 - 1), "u8": ("i8", 2**63 - 1)}
    assert_same(read(path), {name: np.array([0, top], t) for name, (t, top) in expected.items()})


def test_header_order_is_not_data_order_and_data_is_unaligned(path):
    header = {"b": item("F64", [1], 1, 9), "a": item("U8", [], 0, 1), "__metadata__": None}
    made(path, header, b"\7" + struct.pack("<d", 0.1))
    assert_same(read(path), {"b": np.array([0.1]), "a": np.array(7, "u1")})


@pytest.mark.parametrize("length", [0xFEFF, 0xFFFE, 0xBFBBEF, 0x088B1F, 0x080000, 0x5B, 0x7B])
def test_a_length_that_looks_like_another_signature(path, length):
    made(path, json.dumps({"a": item("U8", [], 0, 1)}).encode().ljust(length), b"\7")
    assert read(path)["a"] == 7


def test_unknown_types_are_left_out(path):
    made(path, {"z": item("C64", [1], 0, 8), "a": item("U8", [], 8, 9)}, bytes(9))
    warnings = []
    assert list(read(path, warn=warnings.append)) == ["a"]
    assert "C64" in warnings[0]
    assert "C64" in refusal(f"{path}:z")


def test_every_prefix_fails(path):
    save_file({"a": np.ones(3, "f4"), "b": np.ones((2, 2), "i2")}, path, {"k": "v"})
    content = path.read_bytes()
    for size in range(len(content)):
        path.write_bytes(content[:size])
        assert ("cut short" if size else "empty") in refusal(path), size


ONE = json.dumps(item("U8", [4], 0, 4)).encode()
BAD_HEADERS = [
    ({"a": item("U8", [3], 0, 3)}, "1 bytes after its last tensor"),
    ({"a": item("U8", [3], 1, 4)}, "leave a gap at byte 0"),
    ({"a": item("U8", [4], 0, 4), "b": item("U8", [2], 2, 4)}, "overlap at byte 2"),
    ({"a": item("F32", [2], 0, 4)}, "take 8 bytes, and its data_offsets span 4"),
    ({"a": item("U8", [4], 4, 0)}, "two rising"),
    ({"a": item("U8", [-4], 0, 4)}, "list of sizes"),
    ({"a": item("U8", [4.0], 0, 4)}, "list of sizes"),
    ({"a": item("F32", [2**62, 4], 0, 4)}, "a: "),
    ({"a": item("U8", [4], 0, 2**64)}, "too big"),
    ({"a": 1}, "no dtype"),
    ({"a\0b": item("U8", [4], 0, 4)}, "zero byte"),
    ({"__metadata__": {"a": 1}}, "'a' is not a string"),
    (b'{"a":%s,"a":%s}' % (ONE, ONE), "two tensors are named 'a'"),
    (b'{"a":%s,}' % ONE, "expected a name"),
    (b'{"a":%s}x' % ONE, "expected the end"),
    (b'{"\xff":%s}' % ONE, "bad JSON"),
    (rb'{"\ud83d":%s}' % ONE, "valid escapes"),
    (b'{"a', "a closing quote"),
    (b'{"a":{"shape":[4],%s}' % ONE[1:], "its shape twice"),
    (b'{"a":' + b"[" * 10000, "nested more than 32 deep"),
    (b'{"a":[' + b"{}," * 100000, "longer than 262144 bytes"),
]


@pytest.mark.parametrize(("header", "words"), BAD_HEADERS, ids=[w for _, w in BAD_HEADERS])
def test_bad_headers(path, header, words):
    assert words in refusal(made(path, header, bytes(4)))


def test_header_limit(path):
    path.write_bytes(struct.pack("<Q", 100_000_001) + b"{}")
    assert "the limit is 100000000" in refusal(path)


INDEX = "model.safetensors.index.json"
FIRST, SECOND = (f"model-0000{n}-of-00002.safetensors" for n in (1, 2))
WEIGHTS = {"a": np.arange(3.0), "b": np.arange(4), "c": np.ones(2, "f2")}


def write_index(folder, **changes):
    places = {"a": FIRST, "b": SECOND, "c": FIRST} | changes
    index = {"metadata": {"total_size": 60}, "weight_map": {k: v for k, v in places.items() if v}}
    (folder / INDEX).write_text(json.dumps(index, indent=2))


@pytest.fixture
def model(tmp_path):
    """Links to blobs, as in the Hugging Face cache."""
    folder, blobs = tmp_path / "snapshot", tmp_path / "blobs"
    folder.mkdir()
    blobs.mkdir()
    for number, name in enumerate((INDEX, FIRST, SECOND)):
        (folder / name).symlink_to(f"../blobs/{number}")
    save_file({name: WEIGHTS[name] for name in "ac"}, blobs / "1", {"format": "flax"})
    save_file({"b": WEIGHTS["b"]}, blobs / "2")
    write_index(folder)
    return folder


def test_shards_through_links(model, path, monkeypatch):
    assert_same(read(model / INDEX), WEIGHTS)
    assert_same(read(f"{model}/"), WEIGHTS)
    assert wick.load(f"{model}:b").shape == (4,)
    monkeypatch.chdir(model)
    Archive.open(INDEX).save(path)
    assert_same(load_file(path), WEIGHTS)
    with safe_open(path, "np") as file:
        assert file.metadata() == {"format": "flax"}


@pytest.mark.parametrize(
    ("place", "words"),
    [
        ("../blobs/2", "not inside the index's folder"),
        ("x/../../blobs/2", "not inside the index's folder"),
        ("/", "not inside the index's folder"),
        ("gone.safetensors", "shard gone.safetensors: cannot open: No such file"),
        (FIRST, "lacks 'b'"),
        (INDEX, "it is an index itself"),
        (".", "directory"),
        (7, "no file name for 'b'"),
    ],
)
def test_bad_indexes(model, place, words):
    write_index(model, b=place)
    assert words in refusal(model)


def test_an_index_as_people_leave_it(model):
    text = (model / INDEX).read_text()
    (model / INDEX).write_text(text.replace("60", "[NaN, Infinity, -Infinity]"))
    assert_same(read(model), WEIGHTS)
    (model / INDEX).write_text(f"// a note\n{text}")
    assert "bad JSON at byte 0: expected an object at '// a note" in refusal(model)


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@given(st.text().filter(lambda name: "\0" not in name), JSON_VALUES, st.booleans(), st.data())
def test_a_header_is_read_as_python_reads_json(tmp_path_factory, name, extra, escaped, data):
    path = tmp_path_factory.getbasetemp() / "random.safetensors"
    value = json.dumps(extra, ensure_ascii=escaped)
    at = data.draw(st.integers(0, len(value)))
    value = value[:at] + data.draw(st.sampled_from(["", "", *'"\\,:[]{}0.e- \n'])) + value[at:]
    start = json.dumps({name: item("U8", [4], 0, 4)}, ensure_ascii=escaped)[:-2]
    header = f'{start},"extra":{value}}}}}'
    made(path, header.encode(), bytes(4))
    try:
        json.dumps(json.loads(header), ensure_ascii=False).encode()
    except ValueError:  # which a lone surrogate raises too
        assert "bad JSON" in refusal(path)
    else:
        assert list(read(path)) == [name]


def test_a_tensor_that_the_index_forgets_is_read(model):
    write_index(model, c=None)
    assert_same(read(model), WEIGHTS)


def test_a_single_file_goes_before_an_index(model):
    save_file({"single": np.ones(1)}, model / "model.safetensors")
    assert list(read(model)) == ["single"]


def test_which_file_a_folder_stands_for(tmp_path):
    assert "no checkpoint" in refusal(tmp_path)
    save_file({"shard": np.ones(1)}, tmp_path / FIRST)
    assert "and no index" in refusal(tmp_path)
    (tmp_path / FIRST).rename(tmp_path / "only.safetensors")
    assert list(read(tmp_path)) == ["shard"]
    (tmp_path / "other.pt").touch()
    assert "2 checkpoints" in refusal(tmp_path)
    for name in ("pytorch_model.bin", "model.safetensors"):
        save_file({name: np.ones(1)}, tmp_path / name)
        assert list(read(tmp_path)) == [name]
