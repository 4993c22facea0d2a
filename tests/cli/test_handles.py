"""How long a handle lives."""

import json

import pytest

LEFT_BEHIND = {
    "torch ones 3 | torch neg | torch sum | torch value": 0,
    "torch ones 4 | torch chunk 4 | torch cat | torch value": 0,
    "{ torch ones 3; torch ones 3; } | torch add | torch shape": 0,
    "torch ones 3 | torch free": 0,
    # Whether or not its consumer succeeds.
    "torch ones 3 | torch sum --dim 9": 0,
    "torch ones 3 | torch sum --dim x": 0,
    "torch ones 3 | torch add missing.npy": 0,
    "torch ones 4 | torch chunk 2 | torch sum": 0,
    # Somebody else may have seen these.
    "x=$(torch ones 3); torch value $x": 1,
    "x=$(torch ones 3); echo $x | torch value": 1,
    "torch ones 3 | tee seen | torch value": 1,
    "torch ones 3 > file; torch value < file": 1,
    "mkfifo named; torch ones 3 > named & torch value < named; wait": 1,
    "torch ones 3 | { read -r x; torch value $x; }": 1,
    "x=$(torch ones 3); torch tensors | torch value": 1,
    # An op that changes nothing still makes a handle of its own.
    "x=$(torch ones 3); torch contiguous $x | torch value": 1,
}


@pytest.mark.parametrize("script", LEFT_BEHIND)
def test_a_handle_that_goes_straight_down_a_pipe_frees_itself(shared, script):
    shared.out("torch free --all")
    assert shared.run(script).returncode in (0, 2)
    assert shared.status()["tensors"] == LEFT_BEHIND[script]


def test_a_consumer_that_starts_before_the_daemon(sh):
    for consumer in ("free", "numel"):
        sh.out(f"torch daemon stop; {{ sleep 0.1; torch ones 3; }} | torch {consumer}")
        assert sh.handles() == []


def test_a_handle_that_was_delivered_survives_a_closed_pipe(sh):
    script = "x=$(torch arange 20000 | torch split 1 | head -n 1); torch value $x"
    assert sh.out(script) == "[0.0]"


def test_listing(sh):
    x, y = sh.out("torch zeros 2,3; torch ones 10 --dtype int64").split()
    rows = json.loads(sh.out("torch tensors --json"))
    assert [list(row) for row in rows] == [
        ["handle", "shape", "dtype", "bytes", "age_secs", "idle_secs", "state", "device"]
    ] * 2
    assert [list(row.values())[:4] for row in rows] == [
        [x, [2, 3], "float32", 24],
        [y, [10], "int64", 80],
    ]
    assert [line.split()[:4] for line in sh.out("torch tensors").splitlines()] == [
        [x, "[2,3]", "float32", "24"],
        [y, "[10]", "int64", "80"],
    ]
    assert sh.status()["approx_bytes"] == 104


def test_free(sh):
    a, b, c, d = sh.out("for s in '' job job other; do WICK_SCOPE=$s torch ones 1; done").split()
    assert sh.out("torch free --scope job") == ""
    assert sh.handles() == [a, d]
    assert sh.out(f"torch free {a} {a}") == ""
    assert sh.handles() == [d]
    assert sh.out("torch free --all") == ""
    assert sh.out("torch ones 1") not in (a, b, c, d)


def test_a_view_outlives_its_base(sh):
    script = "x=$(torch arange 4); v=$(torch narrow $x 0 2 2); torch free $x; torch value $v"
    assert sh.out(script) == "[2.0,3.0]"


def test_a_dead_handle_says_how_it_died(sh):
    freed, lost = sh.out("torch ones 1; torch ones 1").split()
    assert sh.error(f"torch free {freed}; torch value {freed}").endswith("it was freed")
    sh.out("torch daemon restart; torch ones 1; torch ones 1")
    assert "from an earlier daemon" in sh.error(f"torch value {lost}")


def test_many_handles(sh):
    sh.out("torch arange 20000 | torch split 1 > all; awk 'NR % 10' all | torch free")
    assert json.loads(sh.out("torch tensors | torch cat --print")) == list(range(9, 20000, 10))
