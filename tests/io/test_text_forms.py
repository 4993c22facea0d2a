"""JSON in, and JSON, TSV and previews out."""

import json
from decimal import Decimal, localcontext

import numpy as np
import pytest
from io_binding import NUMPY_DTYPES, assert_same, from_json, load_bytes, refusal, sample, text

from c_api import from_numpy, to_numpy
from support.seeds import generator


def printed(array):
    return text(array).strip("[]\n").split(",")


def listed(tokens):
    return f"[{','.join(tokens)}]"


def edge_floats(dtype):
    """Every power of two and of ten, with its neighbours."""
    info = np.finfo(dtype)
    twos = np.ldexp(1.0, np.arange(info.minexp - info.nmant, info.maxexp))
    tens = np.array([float(f"1e{k}") for k in range(-323, 309)])
    exact = np.concatenate([twos, tens[tens < info.max]]).astype(dtype)
    return np.concatenate(
        [exact, np.nextafter(exact, 0), np.nextafter(exact, info.max), [info.max]]
    )


def finite(array):
    return array[np.isfinite(array)]


def test_float64_prints_as_python_does():
    everyday = np.round(generator(1).normal(0, 1000, 5000), 3)
    subnormal = np.arange(2000, dtype=np.uint64).view(np.float64)
    values = np.concatenate(
        [finite(sample("float64", (50_000,))), edge_floats("float64"), everyday, subnormal, [-0.0]]
    )
    assert printed(values) == [repr(x) for x in values.tolist()]
    assert_same(from_json(text(values), dtype="float64"), values)


@pytest.mark.parametrize(
    "values",
    [
        finite(np.arange(2**16, dtype=np.uint16).view(np.float16)),
        np.concatenate([finite(sample("float32", (50_000,))), edge_floats("float32")]),
    ],
    ids=["float16", "float32"],
)
def test_narrow_floats_have_numpys_digits(values):
    assert printed(values) == [repr(float(np.format_float_scientific(x))) for x in values]
    assert_same(from_json(text(values), dtype=values.dtype.name), values)


def test_every_bfloat16_has_the_fewest_digits_that_read_back():
    bits = np.arange(1, 0x7F80, dtype=np.uint16)
    tensor = from_numpy(bits, bfloat16=True)
    values = [0.0, *to_numpy(tensor).tolist(), 2.0**128]
    for i, token in enumerate(printed(tensor), 1):
        low, high = (Decimal((values[i] + values[j]) / 2) for j in (i - 1, i + 1))
        number = Decimal(token).normalize()
        _, digits, exponent = number.as_tuple()
        # The nearest numbers on either side that have one digit fewer.
        shorter = [
            number.quantize(Decimal(f"1e{exponent + 1}"), rounding)
            for rounding in ("ROUND_FLOOR", "ROUND_CEILING")
        ]
        fits = [low < x < high or (i % 2 == 0 and x in (low, high)) for x in (number, *shorter)]
        assert fits[0] and (len(digits) == 1 or not any(fits[1:])), token
    assert_same(from_json(text(tensor), dtype="bfloat16"), to_numpy(tensor))


def test_float64_parses_as_python_does():
    rng = generator(2)
    tokens = ["0e999", "1e-999", "1e999", "1e99999999999999999999", "2.4703282292062327e-324"]
    tokens += ["2.4703282292062328e-324", "1.7976931348623158e308", "1.7976931348623159e308"]
    tokens += [
        "9007199254740993",
        "1e23",
        "0." + "0" * 5000 + "1e5001",
        "1" + "0" * 5000 + "e-5000",
    ]
    for _ in range(20_000):
        digits = "".join(map(str, rng.integers(0, 10, rng.integers(1, 30))))
        point = rng.integers(0, len(digits) + 1)
        tokens.append(f"{digits[:point]}.{digits[point:]}e{rng.integers(-345, 320)}")
    assert_same(from_json(listed(tokens), dtype="float64"), np.array([float(t) for t in tokens]))


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64"])
def test_numbers_at_and_beside_a_tie_round_once(dtype):
    width = {"float32": np.uint32, "float64": np.uint64}.get(dtype, np.uint16)
    top = {"float16": 0x7BFF, "bfloat16": 0x7F7F, "float32": 0x7F7FFFFF}.get(dtype, 0x7FEF << 48)
    bits = np.append(generator(3).integers(0, top, 400), [0, 1, top - 1]).astype(width)

    def floats(b):
        return to_numpy(from_numpy(b, bfloat16=True)) if dtype == "bfloat16" else b.view(dtype)

    with localcontext() as exact:
        exact.prec = 2000
        pairs = zip(floats(bits).tolist(), floats(bits + 1).tolist(), strict=True)
        ties = [(Decimal(low) + Decimal(high)) / 2 for low, high in pairs]
        assert_same(from_json(listed(map(str, ties)), dtype=dtype), floats(bits + bits % 2))
        for nudge in map(Decimal, ("1e-18", "1e-30", "1e-900")):
            below = listed(str(tie * (1 - nudge)) for tie in ties)
            above = listed(str(tie * (1 + nudge)) for tie in ties)
            assert_same(from_json(below, dtype=dtype), floats(bits))
            assert_same(from_json(above, dtype=dtype), floats(bits + 1))


@pytest.mark.parametrize("dtype", NUMPY_DTYPES)
@pytest.mark.parametrize("shape", [(), (0,), (0, 3), (2, 0, 3), (2, 3, 4), (1,) * 16])
def test_meta_reads_back_exactly(dtype, shape):
    array = sample(dtype, shape)
    line = text(array, form="meta")
    document = json.loads(line)
    assert (document["dtype"], document["shape"]) == (dtype, list(shape))
    assert document["data"] == json.loads(text(array))
    assert_same(from_json(line), array)
    assert_same(from_json(json.dumps(json.loads(line), sort_keys=True, indent=2)), array)


@pytest.mark.parametrize("dtype", ["uint8", "int8", "int16", "int32", "int64"])
def test_integers_to_their_limits(dtype):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    line = f"[{low},0,9,10,99,100,{high}]\n"
    assert text(from_json(line, dtype=dtype)) == line
    for outside in (low - 1, high + 1, "1e30", "NaN"):
        assert f"{outside} is not a value of {dtype}" in refusal(
            from_json, f"[{outside}]", dtype=dtype
        )


@pytest.mark.parametrize(
    ("source", "options", "dtype", "line"),
    [
        ("[[1,2],[3,4]]", {}, "float32", "[[1.0,2.0],[3.0,4.0]]"),
        (" 5 ", {}, "float32", "5.0"),
        ("[]", {}, "float32", "[]"),
        ("[[], [ ]]", {}, "float32", "[[],[]]"),
        ("[[true],[False]]", {}, "bool", "[[true],[false]]"),
        ("[.5,1.,+2,-0,010,1E2,0.1]", {}, "float32", "[0.5,1.0,2.0,-0.0,10.0,100.0,0.1]"),
        ('["NaN","Infinity","-Infinity"]', {}, "float32", '["NaN","Infinity","-Infinity"]'),
        (
            "[NaN,Infinity,-Infinity]",
            {"dtype": "float16"},
            "float16",
            '["NaN","Infinity","-Infinity"]',
        ),
        ("[nan,inf,-inf]", {"dtype": "bfloat16"}, "bfloat16", '["NaN","Infinity","-Infinity"]'),
        ("[true,false,2]", {"dtype": "float64"}, "float64", "[1.0,0.0,2.0]"),
        ("[0,2,0.1,-0.0,NaN]", {"dtype": "bool"}, "bool", "[false,true,true,false,true]"),
        ("[1.9,-1.9,1e3,true]", {"dtype": "int64"}, "int64", "[1,-1,1000,1]"),
        ("[1,2.0]", {"default_dtype": "int64"}, "int64", "[1,2]"),
        ("[true]", {"default_dtype": "int64"}, "bool", "[true]"),
        ('{"data":[1,2],"shape":[2.0,1]}', {}, "float32", "[[1.0],[2.0]]"),
        ('{"dtype":"int8","data":[1]}', {"dtype": "float64"}, "float64", "[1.0]"),
    ],
)
def test_json_forms(source, options, dtype, line):
    typed, stored = from_json(source, **options), load_bytes(source.encode(), **options)
    assert (typed.dtype, text(typed)) == (dtype, line + "\n")
    is_data = dtype == "float32"  # a file's numbers are int64 or float64
    assert stored.dtype in (("int64", "float64") if is_data else (dtype,))
    np.testing.assert_array_equal(to_numpy(stored).astype(to_numpy(typed).dtype), to_numpy(typed))


def test_an_index_is_not_rounded():
    assert "1.5 is not a value of int64" in refusal(from_json, "[1.5]", default_dtype="int64")


@pytest.mark.parametrize(
    ("number", "dtype"),
    [(2**24 + 1, "int64"), (-(2**53) - 1, "int64"), (2**64 + 2**20, "float64"), (1e39, "float64")],
)
def test_a_literal_widens_where_float32_would_change_a_number(number, dtype):
    tensor = from_json(f"[1,{number},16777219]")
    assert (tensor.dtype, to_numpy(tensor).tolist()) == (dtype, [1, number, 16777219])


def test_a_literal_is_float32_when_nothing_is_lost_or_that_is_named():
    assert from_json(f"[{2**24},{2**24 + 2},{2**63},{2**100},0.1]").dtype == "float32"
    assert to_numpy(from_json("16777217", dtype="float32")) == 2**24


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_json_as_windows_saves_it(encoding):
    assert text(load_bytes("\ufeff[\r\n\t1,\r\n\t2\r\n]\r\n".encode(encoding))) == "[1,2]\n"
    message = refusal(load_bytes, "\ufeff[é\U0001f600]".encode(encoding))
    assert "é😀" in message


def test_damaged_utf16_is_refused():
    whole = "\ufeff[1,2]".encode("utf-16-le")
    assert "UTF-16 text is cut short" in refusal(load_bytes, whole[:-1])
    assert "not UTF-16 text at byte 4" in refusal(load_bytes, whole[:4] + b"\0\xdc" + whole[4:])


def test_several_tensors_and_views():
    grid = np.arange(6).reshape(2, 3)
    assert text(grid.T, grid[1, ::2], np.float32(0.1)) == "[[0,3],[1,4],[2,5]]\n[3,5]\n0.1\n"


def test_tsv():
    grid = np.arange(6).reshape(3, 2).T
    column = np.array([0.5, -np.inf], np.float32)
    assert text(column, form="tsv") == "0.5\n-Infinity\n"
    assert text(np.int8(3), np.True_, form="tsv") == "3\ttrue\n"
    assert text(grid[:, :0], grid, column, form="tsv") == "0\t2\t4\t0.5\n1\t3\t5\t-Infinity\n"
    assert text(grid[:0], form="tsv") == ""
    assert "[2,3] and [3,2]" in refusal(text, grid, grid.T, form="tsv")
    assert "at most 2 dims" in refusal(text, grid[None], form="tsv")


def test_previews():
    assert text(np.float32(2), np.arange(100), np.zeros((0, 3)), form="preview") == (
        "float32 []  2.0\nint64 [100]  [0, 1, 2, ..., 97, 98, 99]\nfloat64 [0,3]  empty\n"
    )
    assert text(np.arange(40).reshape(2, 2, 10), form="preview") == (
        "int64 [2,2,10], at [0,:,:]\n   0   1   2  ...   7   8   9\n  10  11  12  ...  17  18  19\n"
    )
    floats = [2 / 3, 0.9999999, -1234567.891, 1e20 / 3, 1e-7 / 3, np.nan]
    assert text(floats, form="preview") == (
        "float64 [6]  [0.66667, 1.0, -1234567.9, 3.3333e+19, 3.3333e-08, NaN]\n"
    )
    assert text(np.broadcast_to(1, (10**6, 10**6)), form="preview").count("\n") == 8
