"""Parquet and Arrow, against pyarrow, on files from it, Polars and DuckDB."""

import datetime
import decimal
import re

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from numpy.testing import assert_array_equal
from stored import NUMBERS, WIDENED

import c_api
import wick
from c_api import Archive, to_numpy
from support.seeds import generator_for

ROWS = 3000


def with_nulls(array, name):
    return pc.if_else(generator_for(f"nulls {name}").random(len(array)) < 0.2, None, array)


def columns():
    random = generator_for("columns")
    found = {"bool": pa.array(random.random(ROWS) < 0.5)}
    for name in NUMBERS:
        if name.startswith("float"):
            found[name] = pa.array(random.normal(size=ROWS).astype(name))
        else:
            limits = np.iinfo(name)
            found[name] = pa.array(
                random.integers(limits.min, min(limits.max, 2**63 - 1), ROWS, name)
            )
    found["few"] = pa.array(np.repeat(random.integers(0, 5, ROWS // 30), 30))
    for digits, scale in [(7, 2), (17, 0), (18, 5), (38, 20)]:
        whole = [
            int(x) * 10 ** max(digits - 17, 0) + 1
            for x in random.integers(-9, 9, ROWS) * 10 ** (min(digits, 17) - 2)
        ]
        values = [decimal.Decimal(f"{x}e-{scale}") for x in whole]
        found[f"decimal{digits}"] = pa.array(values, pa.decimal128(digits, scale))
    found["date"] = pa.array(random.integers(-9999, 29999, ROWS, "i4"), pa.date32())
    found["stamp"] = pa.array(random.integers(-(10**15), 2 * 10**15, ROWS), pa.timestamp("us"))
    words = ["", "north", "a word of more than twelve bytes", "a word of more", "s\u00fcd", "NA"]
    found["word"] = pa.array(random.choice(words, ROWS))
    short = found | {
        name: pc.shift_right(found[name], pa.scalar(12, name)) for name in ["int64", "uint64"]
    }
    del short["decimal17"]
    return found | {f"{name}?": with_nulls(array, name) for name, array in short.items()}


def expected(column):
    kind = column.type
    if pa.types.is_decimal(kind):
        is_whole = kind.scale == 0 and not column.null_count
        return np.array(
            [np.nan if x is None else (int if is_whole else float)(x) for x in column.to_pylist()]
        )
    if pa.types.is_temporal(kind):
        unit = (
            pa.duration("ns")
            if pa.types.is_duration(kind)
            else pa.timestamp("ns", getattr(kind, "tz", None))
        )
        column = column.cast(unit).cast(pa.int64())
    if column.null_count and not pa.types.is_floating(column.type):
        column = column.cast(pa.float64(), safe=False)
    values = column.to_numpy(zero_copy_only=False)
    return values.astype(WIDENED.get(values.dtype.name, values.dtype))


def load(path, **options):
    return to_numpy(c_api.load(path, **options))


def refusal(path, **options):
    with pytest.raises(wick.Error) as caught:
        load(path, **options)
    return str(caught.value)


def ranks(column):
    words = column.to_pylist()
    order = sorted({word for word in words if word is not None}, key=lambda word: word.encode())
    return [np.nan if word is None else order.index(word) for word in words]


def assert_reads(path, table):
    for name in table.column_names:
        if name.startswith("word"):
            assert_array_equal(load(f"{path}:{name}", keys=""), ranks(table[name]), name)
        else:
            found, right = load(f"{path}:{name}"), expected(table[name])
            assert found.dtype == right.dtype, name
            assert_array_equal(found, right, name)


def write_arrow(path, table, stream=False, rows=700, **options):
    new = pa.ipc.new_stream if stream else pa.ipc.new_file
    with new(path, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(table, rows)


def encodings(table, integers, floats, texts):
    def choose(kind):
        if pa.types.is_integer(kind) or pa.types.is_temporal(kind):
            return integers
        if pa.types.is_floating(kind):
            return floats
        return "RLE" if kind == pa.bool_() else texts[pa.types.is_decimal(kind)]

    chosen = {field.name: choose(field.type) for field in table.schema}
    return {"use_dictionary": False, "column_encoding": chosen}


TABLE = pa.table(columns())
SPLIT = "BYTE_STREAM_SPLIT"
PARQUET = [
    {},
    {"compression": "none", "use_dictionary": False, "write_statistics": False},
    {"compression": "zstd", "data_page_version": "2.0", "write_page_checksum": True},
    {"compression": "gzip", "store_decimal_as_integer": True, "dictionary_pagesize_limit": 500},
    {"compression": "brotli", "use_deprecated_int96_timestamps": True, "store_schema": False},
    {"compression": "lz4", "data_page_version": "2.0"}
    | encodings(TABLE, "DELTA_BINARY_PACKED", SPLIT, ["DELTA_BYTE_ARRAY"] * 2),
    encodings(TABLE, SPLIT, "PLAIN", ["DELTA_LENGTH_BYTE_ARRAY", SPLIT]),
]


def by_duckdb(options):
    def write(path, table):
        duckdb.from_arrow(table).query("t", f"COPY t TO '{path}' (FORMAT parquet, {options})")

    return write


WRITERS = {
    **{
        f"pyarrow{i}": lambda path, table, way=way: pq.write_table(
            table, path, row_group_size=1100, data_page_size=600, write_batch_size=97, **way
        )
        for i, way in enumerate(PARQUET)
    },
    "polars": lambda path, table: pl.from_arrow(table).write_parquet(path, row_group_size=1100),
    "duckdb": by_duckdb("COMPRESSION snappy"),
    "duckdb2": by_duckdb("PARQUET_VERSION v2, COMPRESSION lz4"),
    "file": write_arrow,
    "one batch": lambda path, table: write_arrow(path, table, rows=None),
    "stream": lambda path, table: write_arrow(path, table, True, compression="zstd"),
    "old stream": lambda path, table: write_arrow(path, table, True, use_legacy_format=True),
    "lz4": lambda path, table: write_arrow(path, table, compression="lz4"),
    "polars file": lambda path, table: pl.from_arrow(table).write_ipc(path),
    "polars stream": lambda path, table: pl.from_arrow(table).write_ipc_stream(
        path, compression="zstd"
    ),
}
SOME = [
    "pyarrow0",
    "pyarrow1",
    "pyarrow2",
    "polars",
    "duckdb",
    "file",
    "one batch",
    "lz4",
    "polars file",
]


@pytest.mark.parametrize("writer", WRITERS)
def test_every_type(tmp_path, writer):
    WRITERS[writer](tmp_path / "x.arrow", TABLE)
    assert_reads(tmp_path / "x.arrow", TABLE)
    for part, name in [("year", "date"), ("month", "stamp?"), ("hour", "stamp"), ("day", "date?")]:
        assert_array_equal(
            load(f"{tmp_path}/x.arrow:{name}.{part}"), expected(getattr(pc, part)(TABLE[name]))
        )


@pytest.mark.parametrize("writer", ["pyarrow0", "file", "stream"])
def test_types_that_only_arrow_has(tmp_path, writer):
    unused = pa.DictionaryArray.from_arrays(pa.array([2, None, 0, 2], "int8"), ["z", "unused", "a"])
    table = pa.table(
        {
            "half": pa.array(np.float16([1.5, -2, 0, 65504])),
            "wait": pa.array([1, None, -3, 4], pa.duration("ms")),
            "word": unused,
            "zoned": pa.array([0, 1, 2, 3], pa.timestamp("s", "Asia/Tokyo")),
            "utc": pa.array([0, 3600, 2, 3], pa.timestamp("ms", "UTC")),
            "wide": pa.array([decimal.Decimal("-1" + "7" * 60 + ".25")] * 4, pa.decimal256(70, 2)),
        }
    )
    WRITERS[writer](tmp_path / "x", table)
    assert_reads(tmp_path / "x", table)
    assert_array_equal(load(f"{tmp_path}/x:utc.hour"), [0, 0, 0, 0])
    assert "time zone" in refusal(f"{tmp_path}/x:zoned.hour")


def test_dictionaries_that_grow_or_change(tmp_path):
    def batch(indices, words):
        return pa.record_batch({"word": pa.DictionaryArray.from_arrays(pa.array(indices), words)})

    batches = [batch([0, 1], ["b", "a"]), batch([2, 0], ["b", "a", "c"]), batch([0, 1], ["d", "b"])]
    options = pa.ipc.IpcWriteOptions(emit_dictionary_deltas=True)
    with pa.ipc.new_stream(tmp_path / "x", batches[0].schema, options=options) as writer:
        for each in batches:
            writer.write_batch(each)
    assert_array_equal(load(f"{tmp_path}/x:word", keys=""), [1, 0, 2, 1, 3, 1])


@pytest.mark.parametrize("writer", SOME)
@pytest.mark.parametrize("length", [1, 3, 385])
def test_lists_of_one_length_are_matrices(tmp_path, writer, length):
    random = generator_for("lists")
    values = random.normal(size=(ROWS // 3, length)).astype("f4")
    fixed = pa.FixedSizeListArray.from_arrays(values.ravel(), length)
    absent, holes = random.random(len(values)) < 0.1, random.random(values.shape) < 0.1
    absent[0] = True
    whole = (values * 99).astype("i2")
    holed = [
        None if gone else [None if hole else int(x) for x, hole in zip(row, gaps, strict=True)]
        for row, gone, gaps in zip(whole, absent, holes, strict=True)
    ]
    table = pa.table(
        {
            "fixed": fixed,
            "list": fixed.cast(pa.list_(pa.float32())),
            "holed": pa.array(holed, pa.large_list(pa.int16())),
            "s": pa.StructArray.from_arrays([fixed, pa.array(whole[:, 0])], ["v", "n"]),
        }
    )
    WRITERS[writer](tmp_path / "x", table)
    for name in ["fixed", "list", "s.v"]:
        assert_array_equal(load(f"{tmp_path}/x:{name}"), values, strict=True)
    assert_array_equal(
        load(f"{tmp_path}/x:holed"), np.where(holes | absent[:, None], np.nan, whole)
    )
    assert_array_equal(load(f"{tmp_path}/x:s.n"), whole[:, 0])
    assert "choose one as FILE:NAME" in refusal(tmp_path / "x")


@pytest.mark.parametrize("writer", SOME)
def test_what_cannot_be_read_is_named(tmp_path, writer):
    table = pa.table(
        {
            "ragged": [[1.0], [2.0, 3.0], [4.0, 5.0]],
            "even_on_average": [[1.0], [2.0, 3.0], [4.0, 5.0, 6.0]],
            "one_empty": [[], [2.0, 3.0, 4.0], [4.0, 5.0, 6.0]],
            "nested": [[[1]], [[2]], [[3]]],
            "map": pa.array([[("a", 1)]] * 3, pa.map_(pa.string(), pa.int32())),
            "s": pa.array([{"n": 1}, None, {"n": 3}]),
            "word": ["a", "b", "c"],
            "good": [1, 2, 3],
        }
    )
    WRITERS[writer](tmp_path / "x", table)
    assert {"good", "s.n"} <= set(Archive.open(tmp_path / "x"))
    assert_array_equal(load(f"{tmp_path}/x:good"), [1, 2, 3])
    assert_array_equal(load(f"{tmp_path}/x:s.n"), [1, np.nan, 3])
    reasons = dict.fromkeys(["ragged", "even_on_average", "one_empty"], "ragged")
    for name, reason in (reasons | {"nested": "lists in lists", "word": "text"}).items():
        assert re.search(f"/x: '?{name}.*{reason}", refusal(f"{tmp_path}/x:{name}"))
    with pytest.raises(wick.Error, match="cannot be read"):
        Archive.open(tmp_path / "x", strict=True)


def test_damage_names_the_file_and_the_column(tmp_path):
    table = pa.table({"a": np.arange(999.0), "b": np.arange(999.0)})
    pq.write_table(
        table, tmp_path / "x", use_dictionary=False, compression="none", write_page_checksum=True
    )
    data = bytearray((tmp_path / "x").read_bytes())
    data[500] ^= 1
    (tmp_path / "x").write_bytes(data)
    assert "/x: a: a page is damaged: its checksum" in refusal(f"{tmp_path}/x:a")
    assert_array_equal(load(f"{tmp_path}/x:b"), range(999))
    (tmp_path / "x").write_bytes(data[:-99])
    assert "cut short" in refusal(tmp_path / "x")


def test_a_number_in_place_of_the_list_of_row_groups_is_no_count(tmp_path):
    root, leaf = b"\x48\x01r\x15\x02\x00", b"\x15\x0a\x25\x00\x18\x01a\x00"
    footer = b"\x15\x02\x19\x2c" + root + leaf + b"\x16\x06" + b"\x16\x47\x00"  # 3 rows, -36
    (tmp_path / "x").write_bytes(b"PAR1" + footer + len(footer).to_bytes(4, "little") + b"PAR1")
    assert "its footer" in refusal(tmp_path / "x")


def test_numbers_that_do_not_fit(tmp_path):
    table = pa.table(
        {
            "u": pa.array([2**64 - 1], pa.uint64()),
            "d": pa.array([decimal.Decimal(10**30)], pa.decimal128(38, 0)),
            "t": [datetime.date(9999, 12, 31)],
        }
    )
    pq.write_table(table, tmp_path / "x")
    for name, value in [("u", 2.0**64), ("d", 1e30)]:
        assert "not fit" in refusal(f"{tmp_path}/x:{name}")
        assert load(f"{tmp_path}/x:{name}", dtype="float64") == value
    assert "2262" in refusal(f"{tmp_path}/x:t")
    assert load(f"{tmp_path}/x:t.year") == 9999


@pytest.mark.parametrize("writer", ["pyarrow0", "file"])
@pytest.mark.parametrize("rows", [0, 5, 200_000])
def test_a_table_is_a_matrix_of_its_numbers(tmp_path, writer, rows):
    a, b = np.arange(rows, dtype="i4"), generator_for("b").random(rows, "f4")
    table = pa.table(
        {"a": a, "word": pa.array(["x"] * rows, "string"), "b": b, "__index_level_0__": a}
    )
    (pq.write_table if writer == "pyarrow0" else lambda t, p: write_arrow(p, t, rows=70_000))(
        table, tmp_path / "x"
    )
    warnings = []
    assert_array_equal(load(tmp_path / "x", warn=warnings.append), np.stack([a, b], 1))
    assert warnings == [f"{tmp_path}/x: left out word (text), __index_level_0__ (row names)"]
    assert_array_equal(load(tmp_path / "x", columns="b,a"), np.stack([b, a], 1))


def test_large_batches_are_mapped(tmp_path):
    values = generator_for("mapped").random((3, 400_000), "f4")
    write_arrow(tmp_path / "x", pa.table({"v": values.ravel()}), rows=400_000)
    with c_api.using(budget=1 << 20):
        top = wick.amax(wick.load(f"{tmp_path}/x:v"))
    assert to_numpy(top) == values.max()


@pytest.mark.parametrize("rows", [0, 1, 9, 300_000])
def test_others_read_the_parquet_that_is_written(tmp_path, rows):
    random = generator_for("written")
    arrays = {name: random.uniform(0, 99, rows).astype(name) for name in [*NUMBERS, "float16"]}
    arrays |= {"bool": random.random(rows) < 0.5, "m": random.random((rows, 3), "f4")}
    arrays |= {"column": np.ones((rows, 1), bool), "t": np.arange(rows).astype("M8[ns]")}
    np.savez(tmp_path / "x.npz", **arrays)
    Archive.open(tmp_path / "x.npz").save(tmp_path / "x.parquet")
    table = pq.read_table(tmp_path / "x.parquet", page_checksum_verification=True)
    frame = pl.read_parquet(tmp_path / "x.parquet")
    fetched = duckdb.read_parquet(str(tmp_path / "x.parquet")).to_arrow_table()
    for name, array in arrays.items():
        for own in [table[name], fetched[name], frame[name].to_arrow()]:
            flat = pc.list_flatten(own) if array.ndim == 2 else own
            assert_array_equal(flat.to_numpy(zero_copy_only=False), array.ravel(), name)
        assert array.ndim == 2 or table[name].to_numpy().dtype == array.dtype
        assert_array_equal(
            load(f"{tmp_path}/x.parquet:{name}").ravel(),
            array.ravel().astype("i8" if name == "t" else array.dtype),
        )


@pytest.mark.parametrize("writer", ["pyarrow0", "file"])
def test_long_integers_are_not_rounded_unasked(tmp_path, writer):
    first = 1234567890123456789
    WRITERS[writer](
        tmp_path / "x", pa.table({"id": [first + 1, None, first], "f": np.float32([1, 2, 3])})
    )
    assert_array_equal(load(f"{tmp_path}/x:id", keys=""), [1, np.nan, 0])
    assert "would round" in refusal(f"{tmp_path}/x:id")
    assert "would round" in refusal(tmp_path / "x", strict=True)
    assert load(f"{tmp_path}/x:id", dtype="float64")[0] == float(first)
    WRITERS[writer](tmp_path / "x", pa.table({"n": [2**24 + 1], "f": np.float16([1])}))
    assert_array_equal(load(tmp_path / "x"), [[2**24 + 1, 1]])


@pytest.mark.parametrize("writer", ["pyarrow0", "file"])
def test_shards_that_are_empty_null_or_of_other_types(tmp_path, writer):
    full = pa.table({"y": [2**24 + 1], "e": [[1.0, 2.0]], "word": pa.array([b"ab"], pa.binary(2))})
    for i, table in enumerate(
        [
            full[:0],
            full,
            full.set_column(0, "y", [[None]]),
            full.set_column(0, "y", [np.float32([2])]),
        ]
    ):
        WRITERS[writer](tmp_path / f"{i}.x", table)
    assert_array_equal(load(f"{tmp_path}/*.x:y", cat=0), [2**24 + 1, np.nan, 2])
    assert_array_equal(load(f"{tmp_path}/*.x:e", cat=0), [[1, 2]] * 3)
    assert_array_equal(load(f"{tmp_path}/*.x:word", cat=0, keys=""), [0] * 3)


def test_odd_lists_and_integers(tmp_path):
    masked = pa.ListArray.from_arrays(
        [0, 2, 4, 6], np.arange(6.0), mask=pa.array([True, False, False])
    )
    write_arrow(tmp_path / "x", pa.table({"e": masked}), compression="lz4")
    assert_array_equal(load(tmp_path / "x"), [[np.nan] * 2, [2, 3], [4, 5]])
    pq.write_table(pa.table({"e": [[1.0, 2.0], [], [3.0, 4.0]], "n": [1, 2, 3]}), tmp_path / "x")
    assert list(Archive.open(tmp_path / "x")) == ["n"]
    pl.DataFrame({"n": pl.Series([-5, 7], dtype=pl.Int128)}).write_ipc(tmp_path / "x")
    assert_array_equal(load(f"{tmp_path}/x:n"), [-5, 7])
