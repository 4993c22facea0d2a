"""Deferred work, from a shell."""

import os
import re

import numpy as np
import pytest

HANDLE = re.compile(r"tensor://\S+")
X = "x=$(torch arange 100000 --dtype float32); "
SHAPE = (2048, 2048)  # 16 MB of float32, which is mapped and so outside the budget


def is_pending(sh, handle):
    return "no pending steps" not in sh.out(f"torch explain {handle}")


@pytest.fixture
def tight(sh):
    """a.npy and b.npy are each twice the budget."""
    rng = np.random.default_rng(0)
    a, b = rng.integers(0, 2, (2, *SHAPE)).astype(np.float32)
    np.save(sh.folder / "a.npy", a)
    np.save(sh.folder / "b.npy", b)
    sh.env["WICK_THREADS"] = "2"
    sh.out("WICK_MEMORY=8M torch daemon start")
    return sh, a, b


def test_explain_shows_the_steps_and_computes_nothing(shared):
    y = shared.out(X + "torch sub $x 1 | torch square | torch to --dtype float64")
    text = shared.out(f"torch explain {y}")
    assert text.index("sub") < text.index("square") < text.rindex("float64")
    assert "1 pass" in text
    assert shared.out(f"torch explain {y}") == text
    assert not is_pending(shared, shared.out("torch ones 100000"))


def test_explain_tells_two_views_of_an_input_apart(shared):
    text = shared.out(X + "torch sub $(torch index $x 1:) $(torch index $x :-1) | torch explain")
    assert "sub %0 view(%0, [99999])" in text


def test_a_refusal_does_not_blame_a_pending_handle(tight):
    sh, _, _ = tight
    held, pending = sh.out(
        "x=$(torch ones 1000); echo $x; torch expand $x 9999,-1 | torch neg"
    ).split()
    message = sh.error(f"torch contiguous {pending}")
    assert f"{held} (" in message
    assert f"{pending} (" not in message


def test_the_setting_travels_with_each_request(shared):
    x = shared.out(X + "echo $x")
    assert not is_pending(shared, shared.out(f"WICK_FUSE=0 torch neg {x}"))
    y = shared.out(f"torch neg {x}")
    assert is_pending(shared, y)
    assert shared.out(f"export WICK_FUSE=0; torch abs {y} | torch amax --print") == "99999.0"


@pytest.mark.parametrize(
    ("script", "start"),
    [
        ("torch neg $x | torch add $(torch ones 3)", "torch add: "),
        ("torch gt $x 1 | torch neg", "torch neg: "),
        ("torch neg $x | torch reshape 7,-1", "torch reshape: "),
        ("torch neg $x | torch sum --dim 1", "torch sum: "),
        ("torch mul $x 2 | torch to --dtype int64 | torch index_select $x -", "torch index_select"),
    ],
)
def test_an_error_comes_from_the_command_that_caused_it(shared, script, start):
    message = shared.error(X + script)
    assert message.startswith(start)
    assert shared.error("export WICK_FUSE=0; " + X + script) == message


def test_a_chain_outlives_its_input(shared):
    script = "y=$(torch mul $x 2); torch free $x; torch ones 100000 >/dev/null; torch amax $y"
    assert shared.out(X + script + " --print") == "199998.0"


def test_chains_need_no_room_for_a_temporary(tight):
    sh, a, b = tight
    squares = "a=$(torch load a.npy); b=$(torch load b.npy); torch sub $a $b | torch square"
    assert float(sh.out(f"{squares} | torch sum --print")) == np.square(a - b).sum()
    sh.out(f"{squares} | torch t | torch sum --dim 1 --out sums.npy; {squares} --out all.npy")
    assert np.array_equal(np.load(sh.folder / "sums.npy"), np.square(a - b).sum(0))
    assert np.array_equal(np.load(sh.folder / "all.npy"), np.square(a - b))
    assert "budget" in sh.error(f"export WICK_FUSE=0; {squares.rpartition('|')[0]}")


def test_a_function_fuses(tight):
    sh, a, b = tight
    f = sh.out(
        "a=$(torch meta '[N,M]'); b=$(torch meta '[N,M]');"
        "torch sub $a $b | torch square | torch sum | torch capture --inputs $a,$b"
    )
    call = f"torch call {f} $(torch load a.npy) $(torch load b.npy) --print"
    assert float(sh.out(call)) == np.square(a - b).sum()
    assert "budget" in sh.error(f"WICK_FUSE=0 {call}")


def test_a_costly_value_is_kept_when_it_is_used_again(shared):
    cheap = shared.out(X + "torch neg $x")
    costly = shared.out(X + "torch add $x 1 | torch log | torch exp | torch log | torch exp")
    for y in cheap, costly:
        first = shared.out(f"torch sum {y} --print")
        assert is_pending(shared, y)
        assert [shared.out(f"torch sum {y} --print") for _ in range(2)] == [first] * 2
    assert is_pending(shared, cheap)
    assert not is_pending(shared, costly)


def test_contiguous_computes(shared):
    assert not is_pending(shared, shared.out(X + "torch neg $x | torch contiguous"))


def test_pending_work_shares_the_fate_of_a_mapped_file(sh):
    np.save(sh.folder / "big.npy", np.ones(SHAPE, np.float32))
    pending = sh.out("torch load big.npy | torch mul 2")
    computed = sh.out("torch load big.npy | torch mul 2 | torch contiguous")
    os.truncate(sh.folder / "big.npy", 100)
    for use in ("sum", "contiguous", "cumsum --dim 0", "neg --out out.npy", "stats", "sum"):
        assert "file changed" in sh.error(f"torch {use} {pending}"), use
    assert not (sh.folder / "out.npy").exists()
    assert sh.out(f"torch sum {computed} --print") == "8388608.0"


@pytest.mark.parametrize(
    "use",
    [
        "value $y",
        "stats $y",
        "show $y",
        "hist $y",
        "check $y --finite",
        "compare $y $x",
        "select $y 0 3 | torch plot",
        "select $y 0 3 | torch select 0 5 --print",
        "slice $y --end 0 --print",
        "mul $m $y | torch capture --inputs $m | torch call $x | torch value",
        *(f"save $y y.{kind}; cksum y.{kind}" for kind in ("npy", "npz", "safetensors", "csv")),
        "to $y --dtype uint8 --out y.png; cksum y.png",
    ],
)
def test_verbs_read_a_pending_tensor(shared, use):
    script = (
        "m=$(torch meta 70,70); x=$(torch arange 4900 --dtype float32 | torch reshape 70,70);"
        f"y=$(torch div $x 19.5 | torch t); torch {use}"
    )
    fused, plain = (shared.run(f"export WICK_FUSE={on}; {script}") for on in (1, 0))
    assert plain.returncode in (0, 1), plain.stderr
    assert fused.returncode == plain.returncode
    assert HANDLE.sub("", fused.stdout) == HANDLE.sub("", plain.stdout)
