"""CSV, TSV and plain text against pandas, NumPy and Python's own float()."""

import csv
import io
import random

import numpy as np
import pandas as pd
import pytest
from io_binding import assert_same, load, refusal
from io_binding import read_table as read

import wick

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
    # Rows that start as comments do.
    ("tag,n\n#red,1\n#blue,3\n", {"name": "n"}, [1, 3]),
    ("tag n\n#red 1\n# a remark\n#blue 3\n", {"name": "n"}, [1, 3]),
    ("#red,1\n#blue,3\n", {"name": "1"}, [1, 3]),
    ("#red,1\nblue,3\n", {"name": "1"}, [1, 3]),
    ("#by,7\ntag,n\nred,1\n# of dogs,3\n# so far, so good\n", {"name": "n"}, [1, 3]),
    ("tag,n\nred,1\n#blue,\n#,3\n", {"name": "n"}, [1, NAN, 3]),
    ('tag,n,note\nred,1,x\n#blue,3,"y\nz"\n', {"name": "n"}, [1, 3]),
    ("tag,n\nred,1\n#blue,3\n", {"name": "n", "comment": "#"}, [1]),
    ("1 #red 2\n3 #blue 4\n", {"columns": "0,2"}, INTS),
    ("#n 2\n1 2\n#9 9\n3 4 #why\n", {}, INTS),
    ("#tag,n\nred,1\n", {"name": "n"}, [1]),
    ("n\n1\n#ERROR!\n#SPILL!\n3\n", {}, [[1], [NAN], [NAN], [3]]),
    ("#####\nn\n1\n#\n# 2\n#two words\n3\n", {}, [[1], [3]]),
    ("n\n1\n#2\n3\n", {"comment": "#"}, [[1], [3]]),
    ("n\n1\n#####\n", {"comment": "", "na": "#####"}, [[1], [NAN]]),
    ("a,b\n1,2\n#so far, so good\n3,4\n", {}, INTS),
    # First rows that are data, or that a flag settles.
    ("A,1,2\nB,3,4\nC,5,6\n", {"name": "1"}, [1, 3, 5]),
    ("A,10,20,30\nB,20,40,60\n", {"name": "1"}, [10, 20]),
    ("Alexandra,1,2\nBob,3,4\nEve,5,6\n", {"name": "1"}, [1, 3, 5]),
    (
        "5.1,3.5,1.4,0.2,Iris-setosa\n4.9,3.0,1.4,0.2,Iris-setosa\n7,3.2,4.7,1.4,Iris-versicolor\n",
        {"name": "0"},
        [5.1, 4.9, 7],
    ),
    ("name,0.25,0.5\nA,10.5,11\n", {"name": "0.25", "header": True}, [10.5]),
    ("ann,30\nbob,25\n", {"name": "1"}, [30, 25]),
    ("ann,90\nbob,85.5\n", {"name": "1"}, [90, 85.5]),
    ("ann,1990\nbob,1985\n", {"name": "1"}, [1990, 1985]),
    ("a,1,2,3\nb,4,5,6\n", {"name": "1"}, [1, 4]),
    ("v\nx\t1\ny\t3\n", {"name": "v"}, [1, 3]),
    ("#made,2024\n1,2\n3,4\n", {}, INTS),
    ("price\n3 \u20ac\n1 234 \u20ac\n", {}, [[3], [1234]]),
    ("0,x\n1,y\n", {"name": "0"}, [0, 1]),
    ("0,0\n" + "0.5,1.5\n" * 9, {}, [[0, 0]] + [[0.5, 1.5]] * 9),
    ("1,2\n3.5,4.5\n", {}, [[1, 2], [3.5, 4.5]]),
    ("state,2022\nA,-2.5\nB,1.5\n", {"name": "2022", "header": True}, [-2.5, 1.5]),
    ("red\nblue,3\n", {"name": "1", "skip": 0, "header": False}, [NAN, 3]),
    (",name\n0,x\n1,y\n", {"name": "Unnamed: 0"}, [0, 1]),
    (",Unnamed: 0\n0,10\n", {"name": "Unnamed: 0"}, [10]),
    ("mean,5%,95%\n1,2,3\n", {"name": "95%"}, [3]),
    # The header's width picks the separator.
    ("id,tags\n1,10;20;30\n2,11;21;31\n", {"name": "id"}, [1, 2]),
    ("id,tags\n1,10|20\n2,11|21\n", {"name": "id"}, [1, 2]),
    ("id;tags\n1;10,20,30\n2;11,21,31\n", {"name": "id"}, [1, 2]),
    ("id\ttags\n1\t10 20 30\n2\t11 21 31\n", {"name": "id"}, [1, 2]),
    ("Tagged\nid,tags\n1,10;20;30\n", {"name": "id"}, [1]),
    ("x;1,5;a\ny;2,5;b\n", {"name": "1"}, [1.5, 2.5]),
    ("Smith, J;1\nDoe, A;2\n", {"name": "1"}, [1, 2]),
    ("Sales, 2024\na;b\n1,5;2\n3;4,5\n", {}, HALVES),
    # Quotes.
    ('a\tb\n1\t"x\n2\ty\n3\tz"\n', {"name": "a", "quote": ""}, [1, 2, 3]),
    ('a\tb\n1\t"x\n2\ty\n3\tz"\n', {"name": "a", "quote": '"'}, [1]),
    ('a,b\n1,"x\ny, z"\n2,w\n', {"name": "a"}, [1, 2]),
    ('t,a\n"a \\"b\\", c",1\n"5\\"",2\n"C:\\",3\n"x",4\n', {"name": "a"}, [1, 2, 3, 4]),
    ('"a \\"b\\"",c\n1,2\n', {"name": 'a "b"'}, [1]),
    # Cells.
    ("a,b\n5.5%,-1 %\n6%,NA\n", {}, [[5.5, -1], [6, NAN]]),
    (
        'a,b\n"$1,200.50",\u20ac3\n-$2,\u20ac-4\n($5),6 \u20ac\n',
        {},
        [[1200.5, 3], [-2, -4], [-5, 6]],
    ),
    ('a,b\n"$1,200",1\n$3,2\n', {}, [[1200, 1], [3, 2]]),
    (b"a;b\n1.200,50 \x80;\xa33\n", {}, [[1200.5, 3]]),
    ("a,b\n(3.25),3.25-\n1,2\n", {}, [[-3.25, -3.25], [1, 2]]),
    ("a,b\nTrue,FALSE\nfalse,true\n", {}, [[True, False], [False, True]]),
    ("True\nFalse\n", {}, [[True], [False]]),
    ("a,b\nTrue,2\nfalse,3\n", {}, [[1, 2], [0, 3]]),
    ("a,b\nTrue,2\n,3\n", {"name": "a"}, [1, NAN]),
    ("a,b\n#DIV/0!,1\n?,.\n4,#REF!\n", {}, [[NAN, 1], [NAN, NAN], [4, NAN]]),
    ("a,b\n-999,-\n-999.0,999\n", {"na": "-999\n-"}, [[NAN, NAN], [NAN, 999]]),
    (
        "1,2\n" * 300 + "-999,2\n" + "1,2\n" * 30,
        {"na": "-999", "name": "0"},
        [1] * 300 + [NAN] + [1] * 30,
    ),
    (
        "0x1.8p+1,-0X1P-1074\n0x1.fffffffffffffp+1023,0x.8p1\n",
        {},
        [[3, -5e-324], [1.7976931348623157e308, 1]],
    ),
    # Just above a tie, and a subnormal: each is rounded once.
    ("0x1.000000000000080001p0,0x1.00000000000001p-1075\n", {}, [[1 + 2**-52, 5e-324]]),
    # Rows that lack their last cells.
    ("a,b\n1,2\n3\n5,6\n", {}, [[1, 2], [3, NAN], [5, 6]]),
    ("a,b,c\n1,2\n3\n", {}, [[1, 2, NAN], [3, NAN, NAN]]),
    ("n,a,b\nx\ny,1\nz,2\n", {"name": "a"}, [NAN, 1, 2]),
    ("1,2,3\n4,5\n6,7\n", {}, [[1, 2, 3], [4, 5, NAN], [6, 7, NAN]]),
    ("a,b,c,d\n1,2\n" + "1\n" * 300, {"name": "a"}, [1] * 301),
]


@pytest.mark.parametrize(("text", "options", "expected"), READS)
def test_reads(text, options, expected):
    assert_same(read(text, **options), np.array(expected))


REFUSALS = [
    ("a,b\n1,2\n3,x\n5,6\n", {}, ["line 3, column 'b': 'x'", "--cols"]),
    ("a,b\nkg,m\n1,2\n3,4\n", {}, ["line 2, column 'a': 'kg'", "--skip"]),
    ("a,b\n1,2\n3", {}, ["line 3 has 1 cell where the table has 2", "cut short"]),
    ("n,a\nx,1\nSource: me\n", {}, ["line 3", "--comment 'Source:'"]),
    ("n,a\nSmith, J,1\nx,2\ny,3\n", {}, ["line 2 has 3 cells"]),
    ("1,2\n3,4,5\n6,7\n", {}, ["line 2 has 3 cells"]),
    ("1\n3 4\n6 7\n", {}, ["line 1 has 1 cell"]),
    ("1 2\n3 \n" + "6 7\n" * 40, {}, ["line 2 has 1 cell"]),
    ("a,b\n1,2,3\n4,5,6\n", {}, ["line 1", "--skip"]),
    ("1,5\n2\n3,25\n", {}, ["line 1", "--sep"]),
    ("price\n1 234\n2 345\n", {}, ["line 1", "--sep"]),
    ("price\n$1,200.50\n$3\n", {}, ["--sep"]),
    ("id,tags,more\n1,10;20;30\n", {}, ["line 1", "--sep"]),
    ("a;b\n1,234;2\n", {}, ["line 2, column 'a': '1,234'", "--decimal"]),
    ("a;b\n1.234;2\n", {}, ["line 2, column 'a': '1.234'", "--decimal"]),
    ("a;b\n1.5;2,5\n", {}, ["line 2, column 'b': '2,5'", "--decimal"]),
    ("x\n1,5\n2,5\n", {}, ["line 1", "--decimal"]),
    ("1,234\n12,000\n", {}, ["line 1: '1,234'", "--sep"]),
    ("a,b\n1,5%\n2,0.06\n", {}, ["line 2, column 'b': '5%'", "unit"]),
    ("a,b\n1,$5\n2,\u20ac6\n", {}, ["line 2, column 'b': '$5'", "unit"]),
    ("a,b\n1,2\n3,true\n", {}, ["line 3, column 'b': 'true'"]),
    ("a,b\n1,2\n3,(-4)\n5,6\n", {}, ["line 3, column 'b': '(-4)'"]),
    ("a,b\n1,2\n3,0x1f\n5,6\n", {}, ["line 3, column 'b': '0x1f'"]),
    ("z,n\n02138,1\n10001,2\nK1A0B1,3\n", {"name": "z"}, ["line 4, column 'z': 'K1A0B1'"]),
    ("n,a\nx,1\ny,2\nTotal,3\n", {}, ["line 4", "--comment 'Total'"]),
    ("id,a\n1,1\n#2,2\n", {}, ["line 3", "--comment"]),
    ("n,tag\n1,a\n#2,b\n3,c\n", {}, ["line 3", "--comment"]),
    ("n,tag\n1,a\n#####,b\n3,c\n", {}, ["line 3", "--comment"]),
    ("n,tag\n1,a\n#2\n3,c\n", {}, ["line 3", "--comment"]),
    ("a,b\n1,2\n#2,oops\n3,4\n", {}, ["line 3", "--comment"]),
    ("a\n1\n#####\n5\n", {}, ["line 3", "--comment"]),
    ("n\n1\n#2\n3\n", {}, ["line 3", "--comment"]),
    ("#1\n2\n3\n", {}, ["line 1", "--comment"]),
    ("sample,400.5,401.0,401.5\nA,0.12,0.15,0.13\nB,0.2,0.22,0.25\n", {}, ["line 1", "--header"]),
    ("Probe,400.5,401.1,401.9\nEins,0.12,0.15,0.13\nZwei,0.2,0.22,0.25\n", {}, ["--header"]),
    ("400.5,401.1,401.9\n0.12,0.15,0.13\n0.2,0.22,0.25\n", {}, ["line 1", "--header"]),
    ("name,0.25,0.5,0.75\nA,10.2,11.5,13.1\nB,20.4,22.5,25.0\n", {}, ["line 1", "--header"]),
    ("wer,0.25,0.5,0.75\nann,0.2,0.5,0.1\nbob,0.4,0.5,0.9\n", {}, ["line 1", "--header"]),
    ("item,10,20,50\nA,1,2,3\nB,4,5,6\n", {}, ["line 1", "--header"]),
    ("Ware,10,20,50\nA,1,2,3\nB,4,5,6\n", {}, ["line 1", "--header"]),
    ("tag,-5,5\n2024-01-01,1,2\n2024-01-02,4,5\n", {}, ["line 1", "--header"]),
    ("name,25%,50%,75%\nA,10%,11%,13%\nB,20%,22%,25%\n", {}, ["line 1", "--header"]),
    ("state,2022\nA,2100\nB,1900\n", {}, ["line 1", "--header"]),
    ("state,2022\nohio,2100\nutah,1900\n", {}, ["line 1", "--header"]),
    ("a\n1\n2\ngr\u00f6\u00dfer\x1b\n", {}, ["'gr\u00f6\u00dfer\\x1b'"]),
    ("a\n1\n2\n3\u200b\n", {}, [r"'3\xe2\x80\x8b'"]),
    ("red,\nblue,3\n", {}, ["line 1", "--skip"]),
    ("x,y,\nz,w,3\n", {}, ["line 1", "--header"]),
    ("state,2022\nA,-2.5\nB,1.5\n", {}, ["line 1", "--header"]),
    ("state,2022\nA,5\nB,7\n", {}, ["line 1", "--header"]),
    ("#state,2022\nA,-2.5\nB,1.5\n", {}, ["line 1", "--header"]),
    ("region,2024,2023\nA,1.5,2.5\n", {}, ["line 1", "--header"]),
    ("id,0,1\nA,1.5,2.5\n", {}, ["line 1", "--header"]),
    ("id,0\nA,1.5\n", {}, ["line 1", "--header"]),
    ("0,1,label\n1.5,2.5,cat\n", {}, ["line 1", "--header"]),
    ("dose,10,20\nA,1.5,2.5\n", {}, ["line 1", "--header"]),
    ("400,410,420\n.1,.2,.3\n", {}, ["line 1", "--header"]),
    ("2022,2023\n5,7\n", {}, ["line 1", "--header"]),
    ("```\na,b\n1,2\n```\n", {}, ["line 4", "--comment '```'"]),
    ("a,b\n1,2\nEND\n", {"name": "b"}, ["line 3", "--comment 'END'"]),
    ("state,1,2,3\nA,50,70,20\n", {}, ["line 1", "--header"]),
    ("state,202201,202202\nA,5,7\n", {}, ["line 1", "--header"]),
    (",10,20\n0,1,2\n1,3,4\n", {}, ["line 1", "--header"]),
    ('a\tb\tc\n1\t"x\t2\n3\ty"\n', {}, ["line 2", "--quote"]),
    ("2022\n-2.5\n1.5\n", {}, ["line 1", "--header"]),
    ("0\n" + "1.5\n" * 8, {}, ["line 1", "--header"]),
    ("True,False\n3,4\n", {}, ["line 1", "--header"]),
    ("$5\n6\n7\n", {}, ["line 1", "--header"]),
    ('a\tb\tc\n1\t"x\t2\n3\ty\t4\n5\tz"\t6\n', {}, ["line 2", "--quote"]),
    ('a,b\n1,"x\n2,y\n3,"z\n4,w\n', {}, ["line 2", "--quote"]),
    ('a,b,c\n1,",2\n3,",4\n', {}, ["line 2", "--quote"]),
    ('a\tb\tc\td\n1\t"x\ty"\t2\n3\tx\ty\t4\n', {"name": "a"}, ["line 2", "--quote"]),
    ('a\t"b\n1\t2"\n3\t4\n', {}, ["line 1", "--quote"]),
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
    assert list(wick.load_all(path)) == list(pd.read_csv(path).columns)
    path.write_text(",Unnamed: 0\n0,10\n")
    assert list(wick.load_all(path)) == list(pd.read_csv(path).columns)
    path.write_text("par1,matlab\n1,2\n")
    assert list(wick.load_all(path)) == ["par1", "matlab"]
    path.write_bytes("gr\u00f6\u00dfe,\u20ac\n1,2\n".encode("cp1252"))
    assert list(wick.load_all(path)) == ["gr\u00f6\u00dfe", "\u20ac"]
    path.write_bytes("a,b\n1,2\n".encode("utf-16-le"))
    assert "--encoding" in refusal(load, path)
    np.savetxt(path, HALVES)
    assert list(wick.load_all(path)) == ["0", "1"]
    np.savetxt(path, HALVES, header="u v")
    assert list(wick.load_all(path)) == ["u", "v"]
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
    assert_same(read(body + "3\n" + body)[200_000], np.array([3, NAN]))
    words = "x,1\n" * 200_000
    assert read(words + "#red,5\n" + words, name="1").sum() == 400_005
    assert "line 200001" in refusal(read, words + '"y,2\nz",3\n' + words)


def test_short_rows_cannot_make_a_huge_table():
    text = ",".join(f"c{i}" for i in range(20_000)) + "\n" + "1,2\n" * 20_000
    assert "lack nearly all their cells" in refusal(read, text)


@pytest.mark.parametrize("seed", range(20))
def test_untidy_tables_agree_with_pandas(seed):
    rng = random.Random(seed)
    makers = [
        lambda: rng.choice(["#red", "blue", "a, b", "1;2;3", "4|5", 'say "hi"', "x\ny"]),
        lambda: rng.randrange(-999, 999),
        lambda: rng.choice([round(rng.gauss(0, 9), 2), 0.25, "?", ""]),
        lambda: rng.choice(["True", "false"]),
    ]
    columns = makers[:2] + rng.choices(makers[:3], k=rng.randrange(4))
    is_ragged = seed % 2
    columns += [] if is_ragged else makers[3:]
    text = io.StringIO()
    separator = rng.choice(",\t")
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(f"c{i}" for i in range(len(columns)))
    for _ in range(rng.randrange(5, 40)):
        kept = rng.randint(2, len(columns)) if is_ragged else None
        writer.writerow(make() for make in columns[:kept])
    frame = pd.read_csv(io.StringIO(text.getvalue()), sep=separator, na_values="?")
    for name, column in frame.select_dtypes(["number", "bool"]).items():
        got = read(text.getvalue(), name=name)
        np.testing.assert_array_equal(got, column.to_numpy(), text.getvalue(), strict=True)
