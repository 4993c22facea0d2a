"""The Tensor class, lists, files and seeds."""

import copy
import operator
import pickle

import numpy as np
import pytest
import torch

import wick

BINARY = "add sub mul truediv floordiv mod pow matmul and_ or_ xor lt le gt ge eq ne"


def assert_same(ours, theirs):
    torch.testing.assert_close(torch.from_dlpack(ours), theirs)


@pytest.mark.parametrize("name", BINARY.split())
def test_operators(name):
    apply, a, b = getattr(operator, name), [[7, 2], [3, 5]], [[2, 2], [4, 1]]
    dtype = torch.float64 if name == "truediv" else torch.int64
    expected = apply(torch.tensor(a, dtype=dtype), torch.tensor(b, dtype=dtype))
    for other in wick.tensor(b), b, np.array(b), torch.tensor(b):
        assert_same(apply(wick.tensor(a), other), expected)
    assert_same(apply(a, wick.tensor(b)), expected)
    if name != "matmul":
        assert_same(apply(-3, wick.tensor(b)), apply(-3, torch.tensor(b, dtype=dtype)))


def test_unary_operators_and_strangers():
    x = wick.tensor([-1, 2])
    assert [y.tolist() for y in (-x, abs(x), ~x)] == [[1, -2], [1, 2], [0, -3]]
    assert (x == "text") is False
    with pytest.raises(TypeError, match="unsupported operand"):
        x + None
    with pytest.raises(TypeError):
        wick.Tensor()


def test_one_number():
    assert repr([wick.tensor(x).item() for x in (True, [[2**62 + 1]], 0.5)]) == repr(
        [True, 2**62 + 1, 0.5]
    )
    assert (float(wick.sum([1, 2])), int(wick.tensor(2.5)), bool(wick.zeros(1))) == (3, 2, False)
    assert f"{wick.mean([1, 2]):.2f}" == "1.50"
    assert "abc"[wick.argmax([1, 5, 2])] == "b"
    for many in wick.ones(2), wick.ones(0):
        with pytest.raises(ValueError, match="is not one number"):
            bool(many)
    with pytest.raises(TypeError, match="index"):
        operator.index(wick.tensor(1.0))


S = np.s_
ROWS, MASK = np.array([[2, -3], [0, 1]]), np.array([True, False, True])


@pytest.mark.parametrize(
    "key",
    [
        *(1, -1, np.int8(2), (), ..., None, True, False, [], [2, 0], ROWS, MASK, ROWS.astype("i1")),
        *(S[1:], S[::2, None, -1], S[..., 1], S[::-1], S[:, 9:0:-2, ::-3], S[0:0:-1], S[: 10**30]),
        *(S[MASK, 1:], S[:, ROWS, ::-1], S[ROWS, ROWS], S[ROWS, :, ROWS], S[None, ..., ROWS]),
        np.eye(3, 4) > 0,
    ],
    ids=repr,
)
def test_subscripts(key):
    array = np.arange(60).reshape(3, 4, 5)
    np.testing.assert_array_equal(wick.tensor(array)[key], array[key], strict=True)


@pytest.mark.parametrize(
    "key",
    [3, -4, [3], 0.5, "a", S[0, 0, 0], S[..., ...], np.ones(2, bool), [0.5], S[[0, 1], [0, 1, 2]]],
    ids=repr,
)
def test_bad_subscripts(key):
    with pytest.raises(IndexError):
        wick.ones((3, 4))[key]


def test_methods_length_and_iteration():
    x = wick.arange(6).reshape(2, 3)
    assert (len(x), x.ndim, x.numel(), x.T.shape, 5 in x, 6 in x) == (2, 2, 6, (3, 2), True, False)
    assert [row.tolist() for row in x] == [[0, 1, 2], [3, 4, 5]]
    assert x.sum(0).tolist() == [3, 5, 7] and x.max(1)[1].tolist() == [2, 2]
    with pytest.raises(TypeError, match="0-d"):
        len(x.sum())


def test_numpys_functions_keep_their_meaning():
    x = wick.tensor([[1.0, 3.0]])
    assert (np.std(x), np.max(x, axis=1).tolist(), np.reshape(x, -1).shape) == (1, [3], (2,))
    assert np.concatenate([x, x]).shape == (2, 2)


def test_an_array_on_the_left_stays_one():
    array = same = np.zeros(2)
    array += wick.ones(2)
    assert array is same and same.tolist() == [1, 1] and type(array * wick.ones(2)) is np.ndarray


def test_pickles_and_copies():
    x = wick.tensor([[1.5, 2]], dtype="bfloat16", requires_grad=True)
    for y in pickle.loads(pickle.dumps(x)), copy.deepcopy(x):
        assert (y.tolist(), y.dtype, y.requires_grad) == ([[1.5, 2]], "bfloat16", True)
    assert wick.tensor([np.True_, False]).dtype == "bool"


def test_out():
    array, tensor = np.zeros((2, 3)), wick.zeros(3)
    wick.add([1, 2, 3], 1, out=array[1])
    assert array.tolist() == [[0, 0, 0], [2, 3, 4]]
    wick.sum(array, 0, out=tensor)
    wick.mul(array, array, out=array)
    assert (tensor.tolist(), array[1].tolist()) == ([2, 3, 4], [4, 9, 16])
    places = np.zeros(2, np.int64)
    wick.max(array, 1, out=(array[0, :2], places))
    assert (array[0].tolist(), places.tolist()) == ([0, 16, 0], [0, 2])
    whole = wick.zeros((2, 3))
    for out in (
        np.zeros(2),
        np.broadcast_to(0.0, 3),
        np.zeros(3)[::-1],
        np.zeros(3, int),
        "x",
        whole[0],
    ):
        with pytest.raises((ValueError, TypeError)):
            wick.neg(tensor, out=out)


@pytest.mark.parametrize(
    ("call", "kind"),
    [
        (lambda: wick.ones(2) + wick.ones(3), ValueError),
        (lambda: wick.sum([1], 1), IndexError),
        (lambda: wick.sum([1], 1), ValueError),
        (lambda: ~wick.ones(2), TypeError),
        (lambda: wick.ones((2**30, 2**20)), MemoryError),
        (lambda: wick.sum([2**62, 2**62]), OverflowError),
        (lambda: wick.load("/no/such.npy"), FileNotFoundError),
    ],
)
def test_an_error_is_also_of_numpys_kind(call, kind):
    with pytest.raises(kind) as raised:
        call()
    assert isinstance(raised.value, wick.Error)


def test_named_tensors(tmp_path):
    path = tmp_path / "model.safetensors"
    wick.save({"fc.weight": np.eye(2), "fc.bias": [1, 2], "zoë": wick.ones(1)}, path)
    model = wick.load_all(path)
    assert sorted(model) == ["fc.bias", "fc.weight", "zoë"] and "other" not in model
    assert model["fc.bias"].tolist() == [1, 2] and len(wick.load_all(path, match="fc.*")) == 2
    (tmp_path / "x.csv").write_text("a|b\n1|?\n")
    table = wick.load_all(tmp_path / "x.csv", separator="|", na="?", header=True)
    assert repr({name: x.tolist() for name, x in table.items()}) == "{'a': [1], 'b': [nan]}"
    with pytest.raises(TypeError, match="sep"):
        wick.load(tmp_path / "x.csv", sep="|")


def test_repr():
    assert repr(wick.tensor([1, 2])) == "int64 [2]  [1, 2]"
    assert repr(wick.expand(1.5, (10**6, 10**6))).count("\n") < 10


@pytest.mark.parametrize(
    "data", [3, 0.1, False, [], [[], []], [True, 2], [1, 0.1], ((True,), (False,)), [np.int64(3)]]
)
@pytest.mark.parametrize("dtype", [None, "bool", "uint8", "bfloat16", "float64"])
def test_lists_are_read_as_pytorch_reads_them(data, dtype):
    theirs = torch.tensor(data, dtype=dtype and getattr(torch, dtype))
    ours = wick.tensor(data, dtype=dtype)
    assert (f"torch.{ours.dtype}", ours.shape) == (str(theirs.dtype), theirs.shape)
    assert repr(ours.tolist()) == repr(theirs.tolist())


def endless():
    nested = []
    nested += [nested, nested]
    return nested


@pytest.mark.parametrize(
    ("data", "dtype", "error", "message"),
    [
        ([[1, 2], [3]], None, ValueError, "ragged"),
        ([[1], 2], None, ValueError, "ragged"),
        ([1, [2]], None, ValueError, "ragged"),
        (endless(), None, ValueError, "16 deep"),
        (["1"], None, TypeError, "not str"),
        ([np.ones(2)], None, TypeError, "`stack`"),
        ({1}, None, TypeError, "of set"),
        ([2**63], None, OverflowError, "int64"),
        ([1, 256], "uint8", OverflowError, "uint8"),
        ([1, float("nan")], "int32", OverflowError, "int32"),
        ([1], "complex64", wick.Error, "complex64"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_bad_lists(data, dtype, error, message):
    with pytest.raises(error, match=message):
        wick.tensor(data, dtype=dtype)


def test_what_has_only_an_array_method():
    class Column:
        def __array__(self):
            return np.array([1.0, 2.0])

    assert wick.sum(Column()).item() == 3
    assert wick.sqrt(np.float64(2)).item() == 2**0.5
    assert wick.tensor(np.int16(2)).dtype == "int16"


def test_files(tmp_path):
    array = np.arange(6.0).reshape(2, 3)
    wick.save(array.T, tmp_path / "x.npy")
    assert np.array_equal(np.load(tmp_path / "x.npy"), array.T)
    np.savez(tmp_path / "two.npz", a=array, b=-array)
    second = wick.load(str(tmp_path / "two.npz"), name="b", dtype="int8")
    assert (second.dtype, second.tolist()) == ("int8", (-array).tolist())
    with pytest.raises(wick.Error, match=r"missing\.npy"):
        wick.load(tmp_path / "missing.npy")
    with pytest.raises(wick.Error, match="nowhere"):
        wick.save([1], tmp_path / "nowhere/x.npy")


def test_keys(tmp_path):
    table = tmp_path / "x.csv"
    table.write_text("who,day,n\nzoë,3/4/2024,1\nal,3/5/2024,2\n,4/5/2024,4\nzoë,,8\n", "utf-8")
    keys, names = wick.load_keys(table, name="who")
    assert (names, wick.sum(wick.load(f"{table}:n"), by=keys).tolist()) == (["al", "zoë"], [2, 9])
    assert wick.load_keys(f"{table}:day.month", dates="mdy")[1] == ["3", "4"]
    assert wick.load(table, name="day.month", dates="dmy").tolist()[:3] == [4, 5, 5]
    with pytest.raises(wick.Error, match="no column"):
        wick.load_keys(table, name="what")


def test_a_lossy_load_warns(tmp_path):
    (tmp_path / "x.csv").write_text("name,n\nred,1\n")
    with pytest.warns(UserWarning, match="left out"):
        wick.load(tmp_path / "x.csv")


def test_a_mapped_file_that_is_cut_gives_an_error(program):
    assert "file changed" in program("""
        import os, wick
        wick.save(wick.ones(1 << 21), "x.npy")
        mapped, snapshot = wick.load("x.npy"), wick.load("x.npy", copy=True)
        os.truncate("x.npy", 0)
        assert wick.sum(snapshot).item() == 1 << 21
        try:
            wick.sum(mapped)
        except wick.Error as error:
            print(error)
    """)


def test_a_seed_gives_pytorchs_sequence():
    for seed in 7, 2**64 - 1:
        wick.manual_seed(seed)
        torch.manual_seed(seed)
        assert wick.rand(5).tolist() == torch.rand(5).tolist()
    with pytest.raises(OverflowError):
        wick.manual_seed(-1)


def test_a_layout_is_told_as_by_pytorch():
    theirs = torch.arange(24.0).reshape(2, 3, 4)
    ours = wick.from_dlpack(theirs)[1:, :, 1::2]
    theirs = theirs[1:, :, 1::2]
    assert (ours.stride(), ours.stride(-1)) == (theirs.stride(), theirs.stride(-1))
    assert (ours.storage_offset(), ours.data_ptr()) == (theirs.storage_offset(), theirs.data_ptr())


def test_a_generator_needs_a_seed_and_nothing_stands_in_for_it():
    with pytest.raises(OverflowError):
        wick.Generator(-1)
    with pytest.raises(TypeError, match=r"generator takes a wick\.Generator, not int"):
        wick.rand(3, generator=1)
