"""torch-mpi with real ranks, against `torch` on the joined shards and against NumPy.

The data is float64, in which a change in the order of any two additions shows.
"""

import ctypes
import gzip
import json
import re

import numpy as np
import pytest
import safetensors.numpy

import c_api
from c_api.abi import lib, untyped
from support import graphs
from support.seeds import chooser, generator
from wick._table import Role, ops

LENGTHS = (3, 0, 1, 700, 2, 5, 1, 1, 64, 9, 330, 4)
family_of = untyped.wick_reducer_family
REDUCERS = [name for name in ops() if family_of(ctypes.c_void_p(lib.wick_op_find(name.encode())))]
REQUIRED = {"match_condition": "gt --value 0.5"}


def write(sh, folder, shards):
    (sh.folder / folder).mkdir()
    for i, shard in enumerate(shards):
        np.save(sh.folder / folder / f"part{i}.npy", shard)


def cut(whole, dim=0):
    return np.split(whole, np.cumsum(LENGTHS)[:-1], dim)


def mpi(ranks, words):
    return f"mpirun -n {ranks} torch-mpi {words}"


def joined(words, cat=0):
    """The same command for one process."""
    return "torch " + re.sub(r"'\w+/\*\S*'", rf"$(torch load \g<0> --cat {cat})", words)


def assert_same_bits(sh, words, ranks=(3,), cat=0):
    """Gives the first result."""
    right = sh.out(joined(f"{words} --meta", cat))
    for count in ranks:
        assert sh.out(mpi(count, f"{words} --cat {cat} --meta")) == right, count
    return np.array(json.loads(right.splitlines()[0])["data"])


@pytest.fixture(scope="module")
def data(shared):
    x, y = np.random.default_rng(0).uniform(0.01, 0.99, (2, sum(LENGTHS), 4, 5))
    write(shared, "x", cut(x))
    write(shared, "y", cut(y))
    write(shared, "halves", np.split(y, 2))
    np.save(shared.folder / "y.npy", y)
    return x, y


@pytest.mark.parametrize("name", REDUCERS)
def test_every_reducer(shared, data, name):
    params = {param.name: param for param in ops()[name].params}
    pair = sum(param.role is Role.OPERAND for param in params.values()) == 2
    words = f"{name} 'x/*.npy' " + ("'y/*.npy'" if pair else REQUIRED.get(name, ""))
    at = REDUCERS.index(name)
    dims = ("", "--dim 0", "--dim 0 --keepdim") if "dim" in params else ("", "--reduction sum") * 2
    assert_same_bits(shared, f"{words} {dims[at % 3]}", ranks=[2 + at % 2])


@pytest.mark.parametrize(
    "words",
    [
        "median 'x/*.npy' --dim 0 --by keys.npy",
        "mode 'x/*.npy' --dim 1 --by '[1,0,1,1]'",
        "quantile 'x/*.npy' '[0.2,0.9]' --dim 0 --window 9 --partial --center",
        "histc 'x/*.npy' --weights 'y/*.npy'",
    ],
)
def test_order_statistics_and_bins_under_conditions(shared, data, words):
    np.save(shared.folder / "keys.npy", np.arange(sum(LENGTHS)) % 3)
    assert_same_bits(shared, words, ranks=[2])


@pytest.mark.parametrize(
    "words",
    [
        "std 'x/*.npy' --dim 0 --by keys.npy --weights keys.npy",
        "argmax 'x/*.npy' --dim 0 --by keys.npy --skipna",
        "mean 'x/*.npy' --dim 0 --window 9 --partial --center",
        "skew 'x/*.npy' --dim 0 --skipna",
    ],
)
def test_reducers_under_conditions(shared, data, words):
    np.save(shared.folder / "keys.npy", np.arange(sum(LENGTHS)) % 3 + 1)
    assert_same_bits(shared, words, ranks=[3])


def test_any_count_of_ranks(shared, data):
    found = assert_same_bits(shared, "std 'x/*.npy' --dim 0", ranks=(1, 2, 5, 13))
    np.testing.assert_allclose(found, data[0].std(0, ddof=1), rtol=1e-14)


def test_a_kept_dim_with_one_shard_to_a_rank(sh):
    write(sh, "x", np.arange(6.0).reshape(3, 1, 2))
    assert sh.out(mpi(3, "sum 'x/*.npy' --dim 1")) == "[1.0,5.0,9.0]"


def test_all_pairs_of_rows_that_span_the_shards(sh):
    x, y = np.random.default_rng(7).normal(size=(2, 3, sum(LENGTHS)))
    write(sh, "x", cut(x, 1))
    np.save(sh.folder / "y.npy", y)
    found = assert_same_bits(sh, "dot 'x/*.npy' y.npy --all_pairs", cat=1)
    np.testing.assert_allclose(found, x @ y.T, rtol=1e-12)


def test_a_table_of_embeddings_is_never_cut(sh):
    write(sh, "w", [np.float32([[1], [2]]), np.float32([[30], [40]])])
    write(sh, "i", [np.int64([[0], [1]])] * 2)
    sh.out(
        """w=$(torch meta N,1) i=$(torch meta N,1 --dtype int64)
        torch embedding $w $i | torch sum | torch capture --inputs $w,$i --out both.wick
        torch embedding '[[1],[2]]' $i | torch sum | torch capture --inputs $i --out one.wick"""
    )
    assert sh.out(joined("call both.wick 'w/*.npy' 'i/*.npy' --print")) == "6.0"
    assert sh.out(mpi(2, "call both.wick 'w/*.npy' 'i/*.npy'")) == "6.0"
    assert sh.out(mpi(2, "call one.wick 'i/*.npy'")) == "6.0"


def test_the_result_goes_to_a_file(shared, data):
    assert shared.out(mpi(2, "mean 'x/*.npy' --dim 0,2 --out mean.npy")) == ""
    np.testing.assert_allclose(np.load(shared.folder / "mean.npy"), data[0].mean((0, 2)), 1e-14)


@pytest.mark.parametrize(
    ("words", "expect"),
    [
        ("std 'x/*.npy' --dim 1,2", lambda x, y: x.std((1, 2), ddof=1)),
        ("max 'x/*.npy' --dim 2", lambda x, y: x.max(2)),
        ("argmin 'x/*.npy'", lambda x, y: x.argmin()),
        ("mse_loss 'x/*.npy' y.npy", lambda x, y: ((x - y) ** 2).mean()),
        ("l1_loss y.npy 'x/*.npy'", lambda x, y: abs(x - y).mean()),
        ("dot 'x/*.npy' '[1,2,3,4,5]' --dim 2", lambda x, y: x @ np.arange(1, 6)),
    ],
)
def test_kept_dims_and_whole_operands(shared, data, words, expect):
    np.testing.assert_allclose(
        assert_same_bits(shared, words, ranks=(1, 3)), expect(*data), rtol=1e-13
    )


@pytest.mark.parametrize("operands", ["'x/*.npy' q.npy", "q.npy 'x/*.npy'"])
def test_all_pairs(sh, operands):
    x, q = np.random.default_rng(6).standard_normal((2, sum(LENGTHS), 40), np.float32)
    write(sh, "x", cut(x))
    np.save(sh.folder / "q.npy", q[:9])
    found = assert_same_bits(sh, f"euclidean_distance {operands} --all_pairs")
    right = np.linalg.norm(x[:, None].astype(float) - q[:9], axis=2)
    np.testing.assert_allclose(found, right.T if operands[0] == "q" else right, rtol=1e-6)


@pytest.mark.parametrize("dims", ["1", "0,2"])
def test_another_joined_dim_in_fortran_order(sh, dims):
    x = np.random.default_rng(1).normal(size=(30, sum(LENGTHS), 70))
    write(sh, "x", [np.asfortranarray(part) for part in cut(x, 1)])
    found = assert_same_bits(sh, f"var 'x/*.npy' --dim {dims}", cat=-2)
    np.testing.assert_allclose(found, x.var(tuple(json.loads(f"[{dims}]")), ddof=1), rtol=1e-13)


def test_states_too_wide_for_a_cache(sh):
    x = np.random.default_rng(2).normal(size=(12, 3, 200_000))
    write(sh, "x", np.split(x, [5, 6, 9]))
    words = "std 'x/*.npy' --dim 0 --out"
    sh.out(f"{joined(words)} one.npy; {mpi(3, words)} three.npy; cmp one.npy three.npy")
    np.testing.assert_allclose(np.load(sh.folder / "one.npy"), x.std(0, ddof=1), rtol=1e-13)


def test_shards_of_any_format_and_dtype(sh):
    rng = np.random.default_rng(3)
    parts = [rng.integers(0, 99, (n, 3)).astype(t) for n, t in [(9, "u1"), (4, "f4"), (7, "f8")]]
    write(sh, "x", parts)
    plain = sh.folder / "x/part1.npy"
    plain.write_bytes(gzip.compress(plain.read_bytes()))
    np.save(sh.folder / "x/part3.npy", np.zeros(0, "i2"))
    np.savetxt(sh.folder / "x/part4.csv", parts[0], "%d", ",")
    found = assert_same_bits(sh, "mean 'x/*' --dim 0", ranks=(2, 4))
    np.testing.assert_allclose(found, np.concatenate([*parts, parts[0]]).mean(0), rtol=1e-14)


def test_a_named_tensor_of_each_file(sh):
    (sh.folder / "m").mkdir()
    for i in range(3):
        tensors = {"a": np.full(2, i, "f4"), "b": np.ones(5)}
        safetensors.numpy.save_file(tensors, sh.folder / f"m/{i}.safetensors")
    assert sh.out(mpi(2, "sum 'm/*.safetensors:a'")) == "6.0"
    assert sh.out(mpi(2, "sum m/{2,0}.safetensors:b m/1.safetensors:a")) == "12.0"


def test_one_shard_or_none_with_elements(sh):
    write(sh, "one", [np.zeros((0, 2)), np.array([[1.0, 2], [3, 6]])])
    write(sh, "none", [np.zeros((0, 2))] * 2)
    assert sh.out(mpi(2, "mean 'one/*.npy' --dim 0")) == "[2.0,4.0]"
    assert sh.out(mpi(2, "mean one/part1.npy")) == "3.0"
    assert sh.out(mpi(2, "sum 'none/*.npy' --dim 0")) == "[0.0,0.0]"


@pytest.mark.parametrize("cat", [0, 1])
def test_stats(sh, cat):
    x = np.random.default_rng(4).normal(5, 1, (sum(LENGTHS), 300))
    x[[0, 500, 1000], 7] = np.nan, np.inf, 0
    write(sh, "x", [part.T if cat else part for part in cut(x)])
    words = f"stats 'x/*.npy' --cat {cat} --json"
    right = sh.out(f"torch {words}")
    assert [sh.out(mpi(ranks, words)) for ranks in (1, 4)] == [right, right]
    (row,) = json.loads(right)
    finite = x[np.isfinite(x)]
    assert [row[key] for key in ("count", "zeros", "nan", "inf")] == [x.size, 1, 1, 1]
    np.testing.assert_allclose(
        [row["mean"], row["std"]], [finite.mean(), finite.std(ddof=1)], 1e-14
    )


def capture(sh, name, steps, inputs="$x"):
    meta = "$(torch meta '[B,4,5]' --dtype float64)"
    sh.out(f"x={meta} y={meta}; {{ {steps}; }} | torch capture - --inputs {inputs} --out {name}")


def softmax(x):
    return np.exp(x) / np.exp(x).sum(1, keepdims=True)


W = np.arange(60).reshape(20, 3) / 64
FUNCTIONS = {
    "a chain": (
        "torch mul $x 3 | torch exp | torch var --dim 0",
        lambda x: np.exp(3 * x).var(0, ddof=1),
    ),
    "steps after": (
        "torch sub $(torch amax $x --dim 0) $(torch mean $x) | torch sqrt",
        lambda x: np.sqrt(x.max(0) - x.mean()),
    ),
    "views": (
        "torch reshape $x 'B*2,10' | torch t | torch narrow 0 2 3 | torch sum --dim 1",
        lambda x: x.reshape(-1, 10)[:, 2:5].sum(0),
    ),
    "rows first": (
        "torch norm2 $x --dim 2 | torch std",
        lambda x: np.linalg.norm(x, axis=2).std(ddof=1),
    ),
    "a layer": (
        f"torch flatten $x --start_dim 1 | torch matmul $(torch tensor '{W.tolist()}' --dtype "
        "float64) | torch softmax --dim 1 | torch mean --dim 0",
        lambda x: softmax(x.reshape(-1, 20) @ W).mean(0),
    ),
    "several outputs": (
        "torch sum $x --dim 1; torch aminmax $x; torch argmax $x --dim 2",
        lambda x: x.sum(1),
    ),
}


@pytest.mark.parametrize("case", FUNCTIONS)
def test_a_function(shared, data, case):
    steps, expect = FUNCTIONS[case]
    capture(shared, "f.wick", steps)
    found = assert_same_bits(shared, "call f.wick 'x/*.npy'")
    np.testing.assert_allclose(found, expect(data[0]), rtol=1e-13)


def test_a_function_of_two(shared, data):
    capture(shared, "f.wick", "torch sub $x $y | torch abs | torch mean --dim 0", "$x,$y")
    for second in ("'y/*.npy'", "y.npy"):
        found = assert_same_bits(shared, f"call f.wick 'x/*.npy' {second}")
        np.testing.assert_allclose(found, abs(data[0] - data[1]).mean(0), rtol=1e-13)


ACROSS_SHARDS = {
    "torch cumsum $x --dim 0 | torch mean": lambda x: x.cumsum(0).mean(),
    "torch flip $x 0 | torch argmax": lambda x: x[::-1].argmax(),
    "torch median $x": lambda x: np.sort(x, None)[(x.size - 1) // 2],
    "torch select $x 0 0 | torch sum": lambda x: x[0].sum(),
    "torch index $x 1: | torch sum": lambda x: x[1:].sum(),
    "torch reshape $x 20,B | torch sum --dim 1": lambda x: x.reshape(20, -1).sum(1),
    "torch as_strided $x B 20 --storage_offset 0 | torch sum": lambda x: x[:, 0, 0].sum(),
    "torch permute $x 1,0,2 | torch argmax": lambda x: x.swapaxes(0, 1).argmax(),
    "torch sub $x $(torch mean $x) | torch abs_max": lambda x: abs(x - x.mean()).max(),
    "r=$(torch sum $x --dim 1,2); torch l1_loss $r $(torch unsqueeze $r 1)": (
        lambda x: abs(x.sum((1, 2)) - x.sum((1, 2))[:, None]).mean()
    ),
    "torch masked_select $x $(torch gt $x 0.5) | torch sum": lambda x: x[x > 0.5].sum(),
    "torch squeeze $x | torch sum --dim 0": lambda x: x.sum(0),
    "torch exp $x": np.exp,
}


@pytest.mark.parametrize("steps", ACROSS_SHARDS)
def test_a_function_that_works_across_shards(shared, data, steps):
    capture(shared, "f.wick", steps)
    found = assert_same_bits(shared, "call f.wick 'x/*.npy'", ranks=[2])
    np.testing.assert_allclose(found, ACROSS_SHARDS[steps](data[0]), rtol=1e-12)


def test_a_function_on_one_shard_or_with_a_fixed_length(shared, data):
    script = "x=$(torch meta {},4,5 --dtype float64); torch amax $x | torch capture --inputs $x"
    shared.out(f"{script.format(700)} --out g.wick")
    assert float(shared.out(mpi(2, "call g.wick 'x/part3*'"))) == data[0][4:704].max()
    shared.out(f"{script.format(sum(LENGTHS))} --out g.wick")
    assert float(shared.out(mpi(2, "call g.wick x/part{0..11}.npy"))) == data[0].max()


def test_a_reduction_of_blocks_reads_no_freed_cuts(sh):
    x = generator(1).normal(size=(33, 4, 96))
    (sh.folder / "x").mkdir()
    for i, part in enumerate(np.split(x, [33])):
        np.save(sh.folder / f"x/{i}.npy", part)
    (sh.folder / "f.wick").write_text("""wick function 1
input %0 float64 [33,4,96]
step %1 %2 = var_mean input=%0 dim=-1 keepdim=true
step %3 = mul input=%0 other=%2
step %4 = neg input=%3
step %5 = abs input=%4
step %6 = tanh input=%5
step %7 = mul input=%6 other=%6
step %8 = add input=%7 other=%7
step %9 = square input=%8
step %10 = add input=%9 other=%6
step %11 = square input=%10
step %12 = softmax input=%11 dim=0
return [%12]
""")
    y = np.tanh(abs(x * x.mean(-1, keepdims=True)))
    terms = np.exp((4 * y**4 + y) ** 2)
    for ranks in 1, 2:
        sh.out(mpi(ranks, "call f.wick 'x/*.npy' --cat 0 --out found.npy"))
        found = np.load(sh.folder / "found.npy")
        np.testing.assert_allclose(found, terms / terms.sum(0), rtol=1e-12)


@pytest.mark.parametrize("seed", range(12))
def test_a_random_graph(sh, seed):
    rng = chooser(seed)
    shape = rng.choice([(70, 100), (33, 4, 96), (3100, 256), (140_000, 4), (9, 70_000)])
    graph = graphs.draw(rng, shape, "float64", 14)
    meta = c_api.meta(shape, "float64")
    values = graphs.run(graph, meta)
    result = rng.choice([values[-1], max(reversed(values), key=lambda x: np.prod(x.shape))])
    c_api.Function.capture([result], [meta]).save(sh.folder / "f.wick")
    dim = rng.choice([0, 0, 0, 1])
    graphs.save_shards(rng, generator(seed).normal(size=shape), sh.folder / "x", dim)
    words = "call f.wick 'x/*.npy'"
    sh.out(f"export WICK_FUSE=0; {joined(words, dim)} --out right.npy")
    for ranks in 1, 2, 3:
        sh.out(f"{mpi(ranks, words)} --cat {dim} --out found.npy")
        found, right = (np.load(sh.folder / f"{name}.npy") for name in ("found", "right"))
        np.testing.assert_array_equal(found, right, strict=True, err_msg=f"{ranks}: {graph}")


@pytest.mark.parametrize(
    "words",
    [
        "median 'x/*.npy' --dim 0",
        "quantile 'x/*.npy' '[0.1,0.5]'",
        "topk 'x/*.npy' 3 --dim 0",
        "histc 'x/*.npy' --bins 7",
        "sort 'x/*.npy' --dim 0",
        "sort 'x/*.npy' --dim 1",
        "softmax 'x/*.npy'",
        "matmul 'x/*.npy' '[1,2,3,4,5]'",
        "add 'x/*.npy' 'y/*.npy'",
        "cat 'x/*.npy' y.npy",
        "l1_loss 'x/*.npy' y.npy --reduction none",
        "mse_loss 'x/*.npy' 'halves/*.npy'",
        "linspace 0 1 5",
    ],
)
def test_any_op(shared, data, words):
    assert assert_same_bits(shared, words).size


def test_ranks_draw_the_same_numbers(shared, data):
    noise = "torch randn_like $x | torch amax"
    capture(shared, "f.wick", f"torch mul $x 0 | torch add $({noise}) | torch std")
    assert shared.out(mpi(3, "call f.wick 'x/*.npy'")) == "0.0"


def test_quantiles_of_stats(shared, data):
    words = "stats 'x/*.npy' --cat 0 --quantiles 0.25,0.5 --json"
    assert shared.out(mpi(3, words)) == shared.out(f"torch {words}")


@pytest.mark.parametrize("ending", ["npy", "safetensors"])
def test_ranks_write_their_own_shards(sh, ending):
    write(sh, "x", np.random.default_rng(8).normal(size=(6, 2000, 64)))
    words = "softmax 'x/*.npy' --out"
    report = sh.run(mpi(3, f"{words} three.{ending} --traffic")).stderr
    sh.out(f"{joined(words)} one.{ending}; cmp one.{ending} three.{ending}")
    counts = np.array(re.findall(r"read (\d+) shards, sent (\d+) bytes", report), int)
    assert counts[:, 0].tolist() == [2, 2, 2]
    assert counts[:, 1].max() < 2000


@pytest.mark.parametrize("out", ["y.csv", "y.npz", "y.npy.gz", "- >y.npy"])
def test_the_root_writes_what_cannot_be_shared(sh, out):
    x = np.random.default_rng(9).normal(size=(6, 20, 3))
    write(sh, "x", x)
    sh.out(mpi(3, f"neg 'x/*.npy' --out {out}"))
    found = json.loads(sh.out(f"torch value {out.removeprefix('- >')}"))
    assert found == (-x).reshape(-1, 3).tolist()


def test_a_rank_that_fails_to_write_leaves_the_old_file(sh):
    write(sh, "x", np.ones((4, 1 << 20)))
    (sh.folder / "old.npy").write_text("old")
    words = "torch-mpi neg 'x/*.npy' --out old.npy"
    limited = f"""bash -c "trap '' XFSZ; ulimit -f 20000; exec {words}" """
    assert "too large" in sh.error(f"mpirun -n 1 {words} : -n 1 {limited}")
    assert (sh.folder / "old.npy").read_text() == "old"
    assert sorted(path.name for path in sh.folder.iterdir()) == ["old.npy", "x"]


def test_a_stream_that_is_full_fails_all_ranks(sh):
    write(sh, "x", np.ones((6, 1 << 16)))
    assert "No space left" in sh.error(mpi(3, "neg 'x/*.npy' --out /dev/full"))


@pytest.mark.parametrize("ending", ["npz", "safetensors"])
def test_several_results_go_to_one_file(shared, data, ending):
    shared.out(mpi(2, f"sort 'x/*.npy' --dim 1 --out both.{ending}"))
    values, indices = (
        json.loads(shared.out(f"torch value both.{ending}:{n}")) for n in ("values", "indices")
    )
    assert (values, indices) == (np.sort(data[0], 1).tolist(), data[0].argsort(1).tolist())


def test_a_quantile_that_is_nan_has_the_usual_bits(sh):
    write(sh, "x", [np.array([1, np.nan]), np.ones(3)])
    words = "quantile 'x/*.npy' 0.3 --out"
    sh.out(f"{joined(words)} one.npy; {mpi(2, words)} two.npy; cmp one.npy two.npy")


def test_tables_are_joined_by_their_names(sh):
    (sh.folder / "t").mkdir()
    for i, text in enumerate(["a,b\n", "a,b\n1,20\n", "b,a\n40,3\n", "a,b\n5,60\n"]):
        (sh.folder / f"t/{i}.csv").write_text(text)
    assert sh.out(mpi(3, "sum 't/*.csv' --dim 0")) == "[9,120]"
    assert sh.out(mpi(3, "stats 't/*.csv'")) == sh.out("torch stats 't/*.csv' --cat 0")


def test_gradients_go_back_through_a_function_of_shards(shared, data):
    printed = shared.out(
        """x=$(torch meta B,4,5 --dtype float64) w=$(torch meta 5 --dtype float64)
        f=$(torch mul $x $w | torch sum | torch capture --inputs $x,$w)
        w=$(torch ones 5 --dtype float64 --requires_grad)
        torch call $f $(torch load 'x/*.npy' --cat 0) $w | torch backward; torch grad $w --print"""
    )
    np.testing.assert_allclose(json.loads(printed), data[0].sum((0, 1)), rtol=1e-13)


def damage_gzip(path):
    packed = bytearray(gzip.compress(path.read_bytes()))
    packed[-6] ^= 1  # in the checksum, which only reading the whole can show
    path.write_bytes(packed)


DAMAGE = {
    "missing": lambda path: path.unlink(),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-1]),
    "a bad checksum": damage_gzip,
    "another shape": lambda path: np.save(path, np.ones((2, 7))),
}


@pytest.mark.parametrize(("damage", "verb"), [*((d, "sum") for d in DAMAGE), ("missing", "stats")])
def test_a_bad_shard_fails_the_job_and_writes_nothing(sh, damage, verb):
    write(sh, "x", np.random.default_rng(5).normal(size=(6, 3000, 8)))
    DAMAGE[damage](sh.folder / "x/part4.npy")
    (sh.folder / "old.npy").write_text("old")
    out = "--out old.npy" * (verb == "sum")
    assert "x/part4.npy" in sh.error(mpi(3, f"{verb} x/part{{0..5}}.npy {out}"))
    assert (sh.folder / "old.npy").read_text() == "old"
    assert sorted(path.name for path in sh.folder.iterdir()) == ["old.npy", "x"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("dot 'x/*.npy' /dev/stdin", "/dev/stdin is a stream"),
        ("sum", "does not read stdin"),
        ("sum 'z/*.npy'", "no file matches 'z/*.npy'"),
        ("sum 'x/*.npy' --dim 3", "out of range"),
        ("sum 'x/*.npy' --cat 0 --cat=1", "--cat is given more than once"),
        ("argmax 'x/*.npy' --dim 0 --dim 1", "--dim is given more than once"),
        ("sum 'x/*.npy' --cat", "--cat needs an integer"),
        ("mse_loss 'x/*.npy' 'y/part1*.npy'", "do not broadcast"),
        ("ls y.npy", "runs ops, eval, call and stats"),
        ("sum 'x/*.npy' --out no/such.npy", "cannot write no/such.npy"),
    ],
)
def test_bad_input_gets_one_line(shared, data, words, message):
    assert message in shared.error(mpi(2, words))


def test_a_part_of_a_file_does_not_replace_it(sh):
    np.savez(sh.folder / "z.npz", a=[1], b=[2])
    assert "z.npz is not replaced" in sh.error(mpi(2, "sum z.npz:a --out z.npz"))


def test_a_setting_that_is_wrong_on_one_rank(shared, data):
    words = "torch-mpi sum 'x/*.npy'"
    assert "WICK_ISA" in shared.error(f"mpirun -n 1 {words} : -n 1 env WICK_ISA=no {words}")


def test_ranks_agree_on_an_instruction_set(shared, data):
    words = "logsumexp 'x/*.npy' --dim 0 --print"
    mixed = f"mpirun -n 1 torch-mpi {words} : -n 1 env WICK_ISA=baseline torch-mpi {words}"
    assert shared.out(mixed) == shared.out(f"WICK_ISA=baseline {joined(words)}")


def test_traffic_does_not_grow_with_the_data(sh):
    def traffic(folder, shape):
        write(sh, folder, np.ones(shape))
        report = sh.run(mpi(3, f"std '{folder}/*.npy' --dim 0 --traffic")).stderr
        return np.array(re.findall(r"read (\d+) shards, sent (\d+) bytes", report), int).T

    (few, sent), (many, sent_for_more) = traffic("a", (3, 2, 64)), traffic("b", (30, 900, 64))
    assert (few.tolist(), many.tolist()) == ([1, 1, 1], [10, 10, 10])
    assert sent.tolist() == sent_for_more.tolist()


def test_tasks_of_slurm_that_are_not_ranks(shared, data):
    assert "--mpi=pmi2" in shared.error("SLURM_STEP_NUM_TASKS=4 torch-mpi sum 'x/*.npy'")
    assert shared.out("SLURM_STEP_NUM_TASKS=4 " + mpi(1, "any 'x/*.npy'")) == "true"


@pytest.mark.parametrize("variable", ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE"])
def test_tasks_of_another_mpi(shared, data, variable):
    said = shared.error(f"{variable}=4 torch-mpi sum 'x/*.npy' --out apart.npy")
    assert "4 tasks that MPI sees apart; use the mpirun" in said
    assert not (shared.folder / "apart.npy").exists()
    assert shared.out(f"{variable}=1 torch-mpi any 'x/*.npy'") == "true"


ONE_THREAD = """
#include <mpi.h>
int MPI_Init_thread(int *argc, char ***argv, int wanted, int *granted) {
    return PMPI_Init_thread(argc, argv, MPI_THREAD_SINGLE, granted);
}
"""


def test_an_mpi_without_threads(shared, data):
    (shared.folder / "single.c").write_text(ONE_THREAD)
    shared.out("mpicc -shared -fPIC single.c -o single.so")
    preload = "ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD=$PWD/single.so"
    said = shared.error(f"mpirun -n 2 env {preload} torch-mpi sum 'x/*.npy'")
    assert "MPI_THREAD_FUNNELED" in said


def test_help(sh):
    assert sh.out(mpi(2, "--help")).count("Usage:") == 1
    assert sh.out("torch-mpi std --help") == sh.out("torch std --help")


def test_unsigned_shards_are_saved_in_their_type(sh):
    x = np.random.default_rng(0).integers(0, 2**16, (sum(LENGTHS), 5)).astype("u2")
    write(sh, "u", cut(x))
    sh.out(mpi(3, "narrow 'u/*.npy' 1 1 3 --cat 0 --out y.npy"))
    np.testing.assert_array_equal(np.load(sh.folder / "y.npy"), x[:, 1:4], strict=True)


def test_gzipped_shards_past_the_budget_give_the_same_bits(sh):
    sh.env |= {"WICK_MEMORY": "16M", "WICK_CACHE_DIR": "none"}
    x = np.random.default_rng(0).uniform(size=(8, 300_000))
    write(sh, "z", x)
    for path in list((sh.folder / "z").iterdir()):
        path.with_suffix(".gz").write_bytes(gzip.compress(path.read_bytes(), 0))
    assert assert_same_bits(sh, "sum 'z/*.gz'") == pytest.approx(x.sum(), rel=1e-12)


def test_text_keys_are_ranked_alike_on_every_rank(sh):
    for i, keys in enumerate(["bc", "a", "cab", "d"]):
        rows = "".join(f"{key},202{j}-01-02,{i + j / 7},{j + 1}\n" for j, key in enumerate(keys))
        (sh.folder / f"t{i}.csv").write_text("k,day,x,w\n" + rows)
        np.save(sh.folder / f"k{i}.npy", [ord(key) for key in keys])
    for words in (
        "mean 't*.csv:x' --by k --weights w --tsv",
        "sum 't*.csv:x' --by 't*.csv:day.year' --tsv",
        "amax 't*.csv:x' --by 'k*.npy' --tsv",
        "stats 't*.csv' --cat 0 --by k,day.year --quantiles 0.5",
    ):
        assert sh.out(mpi(3, words)) == sh.out(f"torch {words}")
    listed = mpi(2, "count t0.csv:x t1.csv:x --by k --tsv")
    assert sh.out(listed) == "a\t1\nb\t1\nc\t1"
