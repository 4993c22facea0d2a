"""torch eval: its operands, its results and its errors. tests/conformance has the language."""

import json

import numpy as np
import pytest

X = np.random.default_rng(0).standard_normal((300, 40), np.float32)
SALES = """date,region,unit price,qty,price,pi
2024-01-03,north,1.5,20,2.5,1
2023-05-03,south,2,5,1,2
2024-07-03,north,3,11,4,3
"""


@pytest.fixture(scope="module")
def data(shared):
    np.save(shared.folder / "x.npy", X)
    for i, part in enumerate(np.split(X, 3)):
        np.save(shared.folder / f"part{i}.npy", part)
    np.savez(shared.folder / "m.npz", **{"fc.weight": [[1, 2]], "h.0": 5})
    for name in ("sales.csv", "sales2.csv"):
        (shared.folder / name).write_text(SALES)
    return shared


@pytest.mark.parametrize(
    ("words", "printed"),
    [
        ("'(price * qty)[qty > 10].sum()' --from sales.csv", "94.0"),
        ("'(price * qty).sum()' --from 'sales*.csv'", "198.0"),
        ("'qty.sum()' --from - <sales.csv", "36"),
        (
            "'`unit price`.sum(by=region), qty.sum(by=date.year)' --from sales.csv",
            "[4.5,2.0]\n[5,31]",
        ),
        (
            """'qty[region == "north"], qty["west" != region]' --from sales.csv""",
            "[20,11]\n[20,5,11]",
        ),
        ("""'qty[date >= "2024-02-01"], date.month' --from sales.csv""", "[11]\n[1,5,7]"),
        ("'qty.sum(by=qty) * pi' --from sales.csv", "[5,22,60]"),
        ("'qty[qty > 5].sum(by=region[qty > 5])' --from sales.csv", "[31]"),
        (
            """'x[day >= "2024-01-01"]' --from - <<<$'day,x\\n2023-05-01,1\\n,2\\n2024-01-01,3'""",
            "[3]",
        ),
        ("'x - min(x.min(), 0), max(x.sum(), 0)' x=[5,7]", "[5.0,7.0]\n12.0"),
        ("'qty * k' k=2 --from sales.csv", "[40,10,22]"),
        ("'fc.weight.T * `h.0`' --from m.npz", "[[5],[10]]"),
        ("'-x * größe' x=[1,2] größe=3", "[-3.0,-6.0]"),
        ("'x == 0.1, x - y' x=[0.1] y=sales.csv:price", "[true]\n[-2.4,-0.9,-3.9]"),
        ("'10 ** 19, 2 ** 62 + 1, 1 / 3'", "1e+19\n4611686018427387905\n0.3333333333333333"),
        ("'x[:1] * 3' x=- <<<$(torch ones 2)", "[3.0]"),
        ("'a - b' a=- b=- < <(torch full 1 5; torch ones 1)", "[4.0]"),
    ],
)
def test_prints(data, words, printed):
    assert data.out(f"torch eval --print {words}") == printed


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("'x.mean(0' x=absent.npy", "column 9: expected ',' or ')', and the text ends"),
        ("'x.meen(0)' x=absent.npy", "column 3: unknown function 'meen' (did you mean mean?)"),
        (
            "'1 + wieght' weight=absent.npy",
            "column 5: unknown name 'wieght' (did you mean weight?)",
        ),
        ("'prise * 2' --from sales.csv", "column 1: unknown name 'prise' (did you mean price?)"),
        ("'x - x.mean(1)' x=x.npy", "column 3: sub: shapes [300,40] and [300] do not broadcast"),
        ("$'y = x\\ny[0, 0, 0]' x=x.npy", "line 2, column 2: the subscript has too many items"),
        ("'x.sum(dims=0)' x=x.npy", "unknown parameter 'dims' (did you mean dim?)"),
        ("'x > 0 & x < 1' x=x.npy", "as in (a < b) & (b < c)"),
        ("'x > 0 and x < 1' x=x.npy", "join conditions with & | ~"),
        ("'x - x.max(0)' x=[1,2]", "several results; choose one, such as .values"),
        ("'x.max(0), x.min(0)' x=x.npy", "it holds several results"),
        ("'x.mean' x=x.npy", "a call needs its ()"),
        (
            "'x \N{MINUS SIGN} 1' x=x.npy",
            "column 3: expected an operator or the end, not '\N{MINUS SIGN}'",
        ),
        ("'torch.linalg.norm(x, 2)' x=x.npy", "there is no torch.linalg.norm"),
        ("'[1] * 3'", "a list only beside a tensor"),
        ("'y = 1'", "expected an expression for the result"),
        ("'region * 2' --from sales.csv", "column 'region': 'north' is text"),
        ("x + 1 x=x.npy", "'+' is not NAME=OPERAND"),
        ("x x=1 x=2", "x is given twice"),
        ("'__import__(\"os\")'", "unknown function '__import__'"),
        (f"'{'(' * 500}1'", "nested deeper than the limit of 128"),
        (f"'a = [1]; {'a = [a, a, a]; ' * 15}a'", "at most 1048576 items"),
        ("@<(yes 1+ | head -c 2000000)", "longer than the limit of 1048576 bytes"),
    ],
)
def test_is_refused(data, words, cause):
    assert cause in data.error(f"torch eval {words} --print")


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_formula_from_a_file(data, start, line_end):
    lines = ["# twice", "y = (x +  # and", "\tx)", "", "y\N{NO-BREAK SPACE}+ \\", "1", ""]
    (data.folder / "f.txt").write_bytes((start + line_end.join(lines)).encode())
    assert data.out("torch eval @f.txt x=[1,2] --print") == "[3.0,5.0]"


def test_a_long_sum_needs_no_deep_stack(data):
    (data.folder / "long.txt").write_text("x" + "+x" * 20000)
    assert data.out("torch eval @long.txt x=[1,2] --print") == "[20001.0,40002.0]"


def test_it_has_the_bits_of_a_pipeline_and_needs_no_daemon(sh):
    np.save(sh.folder / "x.npy", X)
    found = sh.out("torch eval '(x - x.mean(0)) / x.std(0)' x=x.npy --print")
    assert not sh.has_daemon()
    steps = "torch mean x.npy --dim 0 | torch sub x.npy - | torch div - $(torch std x.npy --dim 0)"
    assert found == sh.out(f"{steps} --print")


def test_results_are_saved_by_name(data):
    formula = "'m = x.mean(0); s = x.std(0); m, s, m, x.max(0).indices, -s' 'x=part*.npy'"
    data.out(f"torch eval {formula} --out r.npz; torch topk x.npy 2 --out t.npz")
    assert list(np.load(data.folder / "r.npz")) == ["m", "s", "2", "indices", "4"]
    np.testing.assert_allclose(np.load(data.folder / "r.npz")["s"], X.std(0, ddof=1), rtol=1e-5)
    assert list(np.load(data.folder / "t.npz")) == ["values", "indices"]
    data.out("torch eval 'total = price * qty; qty, total' --from sales.csv --out t.csv")
    assert (data.folder / "t.csv").read_text().startswith("qty,total\n20,50.0\n")


def test_explain_reads_no_data(data):
    """Reading a tebibyte would outlast the test."""
    np.lib.format.open_memmap(data.folder / "huge.npy", "w+", "f4", (1 << 22, 1 << 16))
    words = "'z = x - x.mean(0); (z / x.std(0)).sum(), (z @ z[0]).max()' x=huge.npy --explain"
    lines = data.out(f"torch eval {words}").splitlines()
    assert next(line for line in lines if line.startswith("pass 1")).count("%") == 2
    median = data.out("torch eval 'x - x.median()' x=huge.npy --explain")
    assert median.startswith("median runs by itself, in passes that are not counted below\n")
    assert "do not broadcast" in data.error(
        "torch eval 'x.sum() + x.sort().values + x[0, :9]' x=huge.npy --print"
    )


def test_a_seed_gives_pytorchs_numbers_once(data):
    drawn = data.out("torch manual_seed 1; torch randn 3 --print; torch randn 3 --print")
    assert data.out("torch manual_seed 1; torch eval 'randn(3), randn(3)' --print") == drawn


def test_no_gradient_graph_is_recorded_on_request(data):
    start = "x=$(torch ones 2 --requires_grad)"
    data.out(f"{start}; torch eval '(x * x).sum()' x=$x | torch backward")
    assert "gradient" in data.error(f"{start}; WICK_GRAD=0 torch sum $x | torch backward")


def test_ranks_give_the_same(data):
    words = "eval '((x - x.mean(0)) ** 2).sum(0)[:3]' 'x=part*.npy'"
    one = data.out(f"torch {words} --print")
    assert data.out(f"mpirun -n 2 torch-mpi {words}") == one
    np.testing.assert_allclose(json.loads(one), len(X) * X.var(0)[:3], rtol=1e-5)
