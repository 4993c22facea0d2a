"""Whatever is written as a table reads back, in Wick, pandas and NumPy."""

import random

import numpy as np
import pandas as pd
import pytest
from io_binding import assert_same, load, refusal, sample
from io_binding import read_table as read

import c_api
import wick
from c_api import to_numpy
from wick import save

NAN, INF = float("nan"), float("inf")


@pytest.mark.filterwarnings("ignore:The .float_precision. argument")
@pytest.mark.parametrize(("ending", "separator"), [("csv", ","), ("tsv", "\t")])
@pytest.mark.parametrize("dtype", ["float64", "float32", "float16", "int64", "bool"])
def test_writes_read_back(tmp_path, ending, separator, dtype):
    path = tmp_path / f"t.{ending}"
    array = sample(dtype, (50, 3))
    if array.dtype.kind == "f":
        array[1] = NAN, INF, -INF
    save(array, path)
    frame = pd.read_csv(path, sep=separator, header=None, float_precision="round_trip")
    plain = np.loadtxt(path, delimiter=separator, dtype="int64" if dtype == "bool" else dtype)
    for got in frame.to_numpy(), plain, to_numpy(load(path, dtype=dtype)):
        assert_same(np.ascontiguousarray(got, dtype), array)


def test_written_names_stay_text(tmp_path):
    path = tmp_path / "t.csv"
    given = ["#a", "=1+1", " @x", "-2", 'b,"c"', "7", "nan", "\x1b[2J\n"]
    wick.save({name: np.array([i, i + 0.5]) for i, name in enumerate(given)}, path)
    frame = pd.read_csv(path)
    written = ["#a", "'=1+1", "' @x", "'-2", 'b,"c"', "7", "nan", "\\x1b[2J\\x0a"]
    assert list(frame.columns) == written
    assert list(wick.load_all(path)) == [*given[:-1], written[-1]]
    assert_same(load(path), np.ascontiguousarray(frame.to_numpy()))
    assert "one length" in refusal(wick.save, {"a": [1], "b": [1, 2]}, path)
    assert "2 dims" in refusal(save, np.zeros((1, 1, 1)), path)


def lookalike(rng, shape):
    """Values that are easily taken for a header, or for halves of one number."""
    size = int(np.prod(shape))
    pool = rng.choice(
        [range(100, 1000), range(-999, -99), range(1990, 2030), range(3), range(-(2**61), 2**61)]
    )
    values = np.array([rng.choice(pool) for _ in range(size)], "int64")
    if rng.random() < 0.2:
        values = np.arange(size) + rng.choice([0, 2020])
    if size and rng.random() < 0.1:
        values[: shape[-1]] = 2020 + np.arange(shape[-1]) * rng.choice([1, -1])
    dtype = rng.choice(["int64", "int64", "float64", "float32", "bool"])
    values = values.astype(dtype)
    for i in range(rng.choice([0, shape[-1]]), size if dtype.startswith("float") else 0):
        values[i] = rng.choice([values[i], rng.random(), 1.234, 1e16, NAN, -INF])
    return values.reshape(shape)


@pytest.mark.parametrize("ending", ["csv", "tsv"])
def test_any_tensor_reads_back(tmp_path, ending):
    rng = random.Random(ending)
    path = tmp_path / f"t.{ending}"
    for _ in range(500):
        array = lookalike(rng, (rng.choice([0, 1, 2, 3, 12, 250]), rng.choice([1, 2, 2, 3, 5])))
        if array.size == 1:  # a lone number is JSON
            continue
        save(array, path)
        got = read(path.read_bytes(), [], dtype=str(array.dtype))
        np.testing.assert_array_equal(got, array, path.read_text(), strict=True)


@pytest.mark.parametrize("ending", ["csv", "tsv"])
def test_any_names_read_back(tmp_path, ending):
    kept = ["a", "a b", "#", "#a", "0", "1", "2022", "1.5", "nan", "?", "true", "5%", "(1)", "a,b"]
    kept += ["a;b", "a|b", '"', "a\\", "[a]", "{a", "sep=;", "Total", "par1", "0x1p0", "#N/A", "é"]
    kept += ["1,5", "1,234", " ", "-1", "=a", "'=a", "''-x", "'a", "'1,5"]
    rng = random.Random(ending)
    path = tmp_path / f"t.{ending}"
    for _ in range(500):
        rows = rng.choice([0, 1, 2, 12])
        given = rng.sample(kept, rng.randint(1, 3))
        arrays = {name: lookalike(rng, (rows,)) for name in given}
        wick.save(arrays, path)
        expected = ["'" if name == " " else name for name in given]
        assert list(c_api.Archive.open(path)) == expected, path.read_text()
        for name, array in zip(expected, arrays.values(), strict=True):
            got = read(path.read_bytes(), name=name, dtype=str(array.dtype))
            np.testing.assert_array_equal(got, array, path.read_text(), strict=True)


def test_a_plus_sign_settles_doubt(tmp_path):
    path = tmp_path / "t.csv"
    array = np.array([[123, 456], [789, 101]])
    save(array, path)
    assert path.read_text() == "123,+456\n789,101\n"
    assert_same(load(path), array)
    assert_same(np.loadtxt(path, "int64", delimiter=","), array)
    assert pd.read_csv(path, header=None).to_numpy().tolist() == array.tolist()
    spectra = np.array([[400.5, 401, 402], [0.5, 0.25, 1], [1, 2, 3]])
    save(spectra, path)
    assert path.read_text().startswith("400.5,+401.0,402.0\n")
    assert_same(load(path), spectra)
    save(np.array([[123, 456], [7, 8]]), path)
    assert path.read_text() == "123,456\n7,8\n"
