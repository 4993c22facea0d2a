"""CSV, TSV and plain text against pandas, NumPy and Python's own float()."""

import csv
import io
import random

import numpy as np
import pandas as pd
import pytest
from io_binding import assert_same, load, refusal, sample, save
from table_binding import names, read, save_named

NAN, INF = float("nan"), float("inf")
INTS = [[1, 2], [3, 4]]
HALVES = [[1.5, 2.0], [3.0, 4.5]]

READS = [
    ("1,2\n3,4", {}, INTS),
    ("a,b\r\n1,2\r\n3,4\r\n\x1a", {}, INTS),
    ("a,b\r1,2\r3,4\r", {}, INTS),
    ("\ufeffa;b\n1;2\n\n3;4\n\n", {}, INTS),
    ("a\tb\n1\t2\n3\t4\n".encode("utf-16"), {}, INTS),
    ("a|b\n1|2\n3|4\n".encode("utf-16-le"), {"encoding": "UTF-16LE"}, INTS),
    ("  a    b\n  1    2  \n  3 \t 4 # why\n", {}, INTS),
    ("a, b\n1, 2\n3 , 4\n", {}, INTS),
    ('"a","b"\n"1","2"\n"3","4"\n', {}, INTS),
    ("'a':'b'\n'1':2\n3:4\n", {"quote": "'", "separator": ":"}, INTS),
    ("sep=;\na;b\n1;2\n3;4\n", {}, INTS),
    ("a,b,\n1,2,\n3,4,\n", {}, INTS),
    ("a,b\n1,2,\n3,4,\n", {}, INTS),
    ("Results for 2024\n\na,b\n1,2\n3,4\n", {}, INTS),
    ("Results,\n,\na,b\n1,2\n3,4\n", {}, INTS),
    ("# made by hand\na,b\n1,2\n# 9,9\n3,4\n", {}, INTS),
    ("% made by hand\n1 2\n3 4\n", {"comment": "%"}, INTS),
    ("a,b\nkg,m\n1,2\n3,4\n", {"skip": 2}, INTS),
    ("[m],[s]\n1,2\n3,4\n", {}, INTS),
    (",0,1\n0,1,2\n1,3,4\n", {"columns": "0,1"}, INTS),
    ("x,2020\n1,2\n3,4\n", {"header": True}, INTS),
    ("a,b,c\n2,5%,1\n4,oops,3\n", {"columns": "c,a"}, INTS),
    ("n,a,b\nx,1,2\ny,3,4\nTotal,4,6\n", {"comment": "Total", "columns": "a,b"}, INTS),
    ("1,5;2\n3;4,5\n", {}, HALVES),
    ("1,5 2\n3 4,5\n", {}, HALVES),
    ('"1,5",2\n3,"4,5"\n', {}, HALVES),
    ("1.5D+00 2\n3 .45e1\n", {}, HALVES),
    ("1\n2\n010\n", {}, [[1], [2], [10]]),
    ("my value\n1\n2\n", {}, [[1], [2]]),
    ("1 2 3\n", {}, [[1, 2, 3]]),
    ("x\n1,5\n2,5\n", {"decimal": ","}, [[1.5], [2.5]]),
    ('a,b\n"1,234.5",\u22122\n"1,234",+3\n', {}, [[1234.5, -2], [1234, 3]]),
    ("a;b\n1.234,5;1 000\n1.234;2\n", {}, [[1234.5, 1000], [1234, 2]]),
    ("a;b\n1,234;2\n", {"decimal": ","}, [[1.234, 2]]),
    ("a;b\n1,234;2\n", {"decimal": "."}, [[1234, 2]]),
    ("a,b\n,NA\n#N/A,null\nnan,1\n", {}, [[NAN, NAN], [NAN, NAN], [NAN, 1]]),
    ("inf,-Infinity\n+INF,1e999\n", {}, [[INF, -INF], [INF, INF]]),
    ("9223372036854775807\n-9223372036854775808\n", {}, [[2**63 - 1], [-(2**63)]]),
    ("1\n9223372036854775808\n", {"dtype": "float64"}, [[1.0], [2.0**63]]),
    ("a,b\n1,x\n2,y\n", {"name": "a"}, [1, 2]),
]


@pytest.mark.parametrize(("text", "options", "expected"), READS)
def test_reads(text, options, expected):
    assert_same(read(text, **options), np.array(expected))


REFUSALS = [
    ("a,b\n1,2\n3,x\n5,6\n", {}, ["line 3, column 'b': 'x'", "--cols"]),
    ("a,b\nkg,m\n1,2\n3,4\n", {}, ["line 2, column 'a': 'kg'", "--skip"]),
    ("a,b\n1,2\n3\n5,6\n", {}, ["line 3 has 1 cell where the table has 2"]),
    ("1,2\n3,4,5\n6,7\n", {}, ["line 2 has 3 cells"]),
    ("1\n3 4\n6 7\n", {}, ["line 1 has 1 cell"]),
    ("1 2\n3 \n" + "6 7\n" * 40, {}, ["line 2 has 1 cell"]),
    ("a,b,c\n1,2\n3,4\n", {}, ["line 1", "--skip"]),
    ("a;b\n1,234;2\n", {}, ["line 2, column 'a': '1,234'", "--decimal"]),
    ("a;b\n1.234;2\n", {}, ["line 2, column 'a': '1.234'", "--decimal"]),
    ("a;b\n1.5;2,5\n", {}, ["line 2, column 'b': '2,5'", "--decimal"]),
    ("x\n1,5\n2,5\n", {}, ["line 1", "--decimal"]),
    ("1,234\n12,000\n", {}, ["line 1: '1,234'", "--sep"]),
    ("a,b\n1,5%\n2,6%\n", {}, ["line 2, column 'b': '5%'", "--cols"]),
    ("a,b\n1,$5\n2,$6\n", {}, ["line 2, column 'b': '$5'", "--cols"]),
    ("a,b\n#DIV/0!,1\n2,3\n4,5\n", {}, ["line 2, column 'a': '#DIV/0!'"]),
    ("n,a\nx,1\ny,2\nTotal,3\n", {}, ["line 4", "--comment 'Total'"]),
    ("c,a\nred,1\n#00ff00,2\n", {}, ["line 3", "--comment"]),
    ("x,2020\n1,2\n3,4\n", {}, ["line 1", "--header"]),
    ("land,2019,2020\nx,1,2\n", {}, ["line 1", "--header"]),
    ("0,1\n0.5,2.5\n", {}, ["line 1", "--header"]),
    ('a,b\n1,2\n3,"x\n4,5\n', {}, ["line 3", "never closed"]),
    ("1\n9223372036854775808\n", {}, ["line 2", "9223372036854775808", "--dtype float64"]),
    ("1,2\n3,\n", {"dtype": "int32"}, ["line 2", "does not fit"]),
    ("1,2\n3,256\n", {"dtype": "uint8"}, ["line 2", "'256'"]),
    ("a,b\n1,x\n2,y\n", {"name": "b"}, ["column 'b'", "text"]),
    ("a,b\n1,2\n", {"columns": "a,c"}, ["'c'", "a, b"]),
    ("a,b\n1,2\n", {"separator": "ab"}, ["--sep"]),
    ("a,b\n1,2\n", {"encoding": "klingon"}, ["klingon"]),
    ("just some\nwords\n", {}, ["no column of numbers"]),
]


@pytest.mark.parametrize(("text", "options", "parts"), REFUSALS)
def test_refusals(text, options, parts):
    message = refusal(read, text, **options)
    assert all(part in message for part in parts), message


@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        ('when,a,who\n2024-01-02,1,"x,\n""y"""\n2024-01-03,2,z\n', [[1], [2]], "who"),
        ('"a" "b"\n"1" 1 2\n"2" 3 4\n', INTS, "row names"),
        ("1\n\n2\n", [[1], [2]], "line 2 is blank"),
        ("a,b\r\n1,2\r\n3,4\r\n,\r\n,\r\n", INTS, "after line 3"),
        ("Results,\n,\n1,2\n3,4\n", INTS, "line 1 is left out"),
        ("a,b\n1,2\n,\n3,4\n", [[1, 2], [NAN, NAN], [3, 4]], "line 3"),
        ("9007199254740993,0.5\n", [[2.0**53, 0.5]], "9007199254740993"),
    ],
)
def test_what_is_left_out_is_told(text, expected, note):
    warnings = []
    assert_same(read(text, warnings), np.array(expected))
    assert len(warnings) == 1
    assert note in warnings[0]


def test_names(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text(',x,x,x.1,"a ""b""",x\n0,1,2,3,4,5\n')
    assert names(path) == list(pd.read_csv(path).columns)
    path.write_bytes("gr\u00f6\u00dfe,\u20ac\n1,2\n".encode("cp1252"))
    assert names(path) == ["gr\u00f6\u00dfe", "\u20ac"]
    path.write_bytes("a,b\n1,2\n".encode("utf-16-le"))
    assert "--encoding" in refusal(load, path)
    np.savetxt(path, HALVES)
    assert names(path) == ["0", "1"]
    np.savetxt(path, HALVES, header="u v")
    assert names(path) == ["u", "v"]
    assert_same(load(f"{path}:v"), np.array([2.0, 4.5]))


def test_text_is_rounded_once():
    just_over_a_tie = "1.00000005960464477539062500001"
    assert read(f"{just_over_a_tie},2\n", dtype="float32")[0, 0] == np.float32(1 + 2**-23)


def random_cell(rng, style):
    if style == "int":
        return str(rng.randrange(-(10 ** rng.randrange(1, 16)), 10 ** rng.randrange(1, 16)))
    if rng.random() < 0.02:
        return rng.choice(["NaN", "inf", "-inf", "-0", "7"])
    scale = rng.randrange(-300, 300) if style == "%.18e" else rng.randrange(-6, 9)
    return style % (rng.gauss(0, 1) * 10.0**scale)


@pytest.mark.parametrize("seed", range(60))
def test_any_dialect(seed):
    rng = random.Random(seed)
    separator = rng.choice(",;\t| ")
    decimal = "." if separator == "," else rng.choice(".,")
    styles = rng.choices(["int", "%r", "%.2f", "%.6f", "%g", "%.18e", "%.25f"], k=rng.randint(2, 5))
    rows = [[random_cell(rng, style) for style in styles] for _ in range(rng.randint(20, 60))]
    notes = ["plain", "two\nlines", f'1{separator}2\n"3"', "5' 2\""] if rng.random() < 0.5 else []
    ending = rng.choice(["\n", "\r\n", "\r"])
    quoting = csv.QUOTE_ALL if rng.random() < 0.2 else csv.QUOTE_MINIMAL
    body = io.StringIO()
    writer = csv.writer(body, delimiter=separator, lineterminator="\r\n", quoting=quoting)
    for row in rows:
        writer.writerow([c.replace(".", decimal) for c in row] + (notes and [rng.choice(notes)]))
        body.write(rng.choice(["", "", "", "", "\r\n", "# remark\r\n"]))
    header = separator.join("abcdef"[: len(styles) + bool(notes)]) + "\r\n"
    repeats = 1 if seed % 3 else 900_000 // body.tell()  # to span several chunks
    text = (rng.choice(["", header]) + body.getvalue() * repeats).replace("\r\n", ending)
    kind = int if set(styles) == {"int"} else float
    expected = np.array([[kind(cell) for cell in row] for row in rows])
    warnings = []
    assert_same(read(text, warnings), np.tile(expected, (repeats, 1)))
    assert len(warnings) == bool(notes)


def test_later_chunks():
    body = "-0,2\n" * 200_000
    expected = np.array([[-0.0, 2]] * 200_000 + [[0.5, NAN]])
    assert_same(read(body + "0.5,\n"), expected)
    assert "line 200001, column '1': 'x'" in refusal(read, body + "1,x\n" + body)
    long_cell = '"' + "7,7\n" * 200_000 + '"'
    assert_same(read(f"a,b\n1,{long_cell}\n2,x\n", name="a"), np.array([1, 2]))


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
    for got in frame.to_numpy(), plain, load(path, dtype=dtype).numpy():
        assert_same(np.ascontiguousarray(got, dtype), array)


def test_written_names_stay_text(tmp_path):
    path = tmp_path / "t.csv"
    given = ["#a", "=1+1", " @x", "-2", 'b,"c"', "7", "nan", "\x1b[2J\n"]
    save_named({name: [i, i + 0.5] for i, name in enumerate(given)}, path)
    frame = pd.read_csv(path)
    written = ["#a", "'=1+1", "' @x", "'-2", 'b,"c"', "7", "nan", "\\x1b[2J\\x0a"]
    assert list(frame.columns) == written == names(path)
    assert_same(load(path), np.ascontiguousarray(frame.to_numpy()))
    assert "one length" in refusal(save_named, {"a": [1], "b": [1, 2]}, path)
    assert "2 dims" in refusal(save, np.zeros((1, 1, 1)), path)
