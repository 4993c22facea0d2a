"""A daemon that is left running: what it moves out to disk, and that it does not grow."""

import json
import os
import stat
import tempfile
from pathlib import Path

import numpy as np
import pytest
from workplace import descriptors, wait_until

COUNT = 1 << 19
SIZE = 8 * COUNT  # 4 MiB
RAMP = "torch arange --dtype int64"


def ramps(sh, *firsts):
    return sh.out(";".join(f"{RAMP} {n + COUNT} --start {n}" for n in firsts)).split()


def assert_ramp(sh, handle, first):
    sh.out(f"torch save {handle} back.npy")
    np.testing.assert_array_equal(np.load(sh.folder / "back.npy"), np.arange(first, first + COUNT))


def resident_bytes(pid):
    lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
    return 1024 * next(int(line.split()[1]) for line in lines if line.startswith("Rss:"))


def files_mapped(pid, folder):
    return Path(f"/proc/{pid}/maps").read_text().count(str(folder))


def states(sh):
    return [row["state"] for row in json.loads(sh.out("torch tensors --json"))]


def test_the_listing_shows_what_was_used_least_recently(sh):
    np.save(sh.folder / "x.npy", np.zeros(COUNT))
    sh.out("WICK_MEMORY=13M torch daemon start")
    a, _, _ = ramps(sh, 0, 1, 2)
    sh.out(f"torch sum {a} --print; {RAMP} {COUNT}; torch load x.npy; torch neg {a}")
    expected = ["resident", "moved_out", "resident", "resident", "mapped", "pending"]
    assert states(sh) == expected
    assert [line.split()[6] for line in sh.out("torch tensors").splitlines()] == expected


def test_a_pending_tensor_reads_inputs_that_were_freed_and_moved(sh):
    sh.out("WICK_MEMORY=9M torch daemon start")
    shifted = sh.out(f"{RAMP} {COUNT} | torch add 5")
    ramps(sh, 0, 1)
    assert states(sh) == ["pending", "resident", "resident"]
    assert sh.status()["moved_out_bytes"] == SIZE
    assert_ramp(sh, shifted, 5)


def test_commands_at_once_share_a_small_budget(sh):
    sh.out("WICK_MEMORY=17M torch daemon start")
    job = f"for i in 1 2 3 4; do x=$({RAMP} {COUNT}); torch sum $x --print; done"
    totals = sh.out(f"{job} & {job} & {job} & wait").split()
    assert totals == [str(sum(range(COUNT)))] * 12


def test_ten_times_the_budget_stays_intact_and_leaves_nothing(sh):
    sh.out("WICK_MEMORY=9M torch daemon start")
    pid = sh.status()["pid"]
    handles = ramps(sh, *range(23))
    assert sh.status()["moved_out_bytes"] == 21 * SIZE
    assert files_mapped(pid, sh.cache) == 21
    for first, handle in enumerate(handles):
        total = sum(range(first, first + COUNT))
        assert sh.out(f"torch sum {handle} --print") == str(total)
    assert_ramp(sh, handles[0], 0)
    assert stat.S_IMODE(sh.cache.stat().st_mode) == 0o700
    assert not list(sh.cache.iterdir())
    assert not [link for link in descriptors(pid) if str(sh.cache) in link]
    sh.out("torch free --all")
    assert sh.status()["moved_out_bytes"] == files_mapped(pid, sh.cache) == 0


def test_an_idle_daemon_returns_its_ram(sh):
    np.savez_compressed(sh.folder / "x.npz", np.zeros(COUNT))
    np.save(sh.folder / "x.npy", np.zeros(COUNT))
    sh.out("WICK_MOVE_AFTER=1s torch daemon start")
    pid = sh.status()["pid"]
    empty = resident_bytes(pid)
    *handles, _, _ = sh.out(
        f"for n in 0 1 2 3 4 5; do {RAMP} $((n + {COUNT})) --start $n; done;"
        "torch load x.npz; cat x.npy | torch load -"
    ).split()
    wait_until(lambda: sh.status()["moved_out_bytes"] >= 8 * SIZE)
    wait_until(lambda: resident_bytes(pid) < empty + 3 * SIZE)
    assert_ramp(sh, handles[5], 5)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("ulimit -f 1024;", "File too large"),
        ("touch file; WICK_CACHE_DIR=file/cache", "file/cache takes nothing more: Not a directory"),
    ],
)
def test_a_disk_that_takes_nothing_refuses_the_request(sh, setting, cause):
    sh.out(f"{setting} WICK_MEMORY=9M torch daemon start")
    a, b = ramps(sh, 0, 1)
    message = sh.error(f"{RAMP} {COUNT}")
    assert "memory budget" in message
    assert f"{cause}; the largest handles: {a} " in message
    assert sh.handles() == [a, b]
    assert sh.out(f"torch sum {a} --print") == str(sum(range(COUNT)))
    sh.out(f"torch free {b}; {RAMP} {COUNT}")


def test_a_folder_in_ram_is_not_used(sh):
    if " /dev/shm tmpfs " not in Path("/proc/mounts").read_text():
        pytest.skip("no tmpfs here")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        sh.out(f"WICK_CACHE_DIR={folder} WICK_MEMORY=5M WICK_MOVE_AFTER=1 torch daemon start")
        ramps(sh, 0)
        assert "it is in RAM" in sh.error(f"{RAMP} {COUNT}")
        log = Path(sh.status()["log"])
        wait_until(lambda: "it is in RAM" in log.read_text())


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("WICK_CACHE_DIR=here XDG_CACHE_HOME=$PWD/x", "here"),
        ("WICK_CACHE_DIR= XDG_CACHE_HOME=$PWD/x HOME=$PWD/h", "x/wick"),
        ("WICK_CACHE_DIR= XDG_CACHE_HOME=relative HOME=$PWD/h", "h/.cache/wick"),
        ("WICK_CACHE_DIR=none", None),
    ],
)
def test_where_the_folder_is(sh, setting, expected):
    sh.out(f"{setting} torch daemon start")
    assert sh.status()["cache"] == (expected and str(sh.folder / expected))


def test_ten_thousand_rounds_leave_the_daemon_flat(sh):
    # A sanitized command takes 30 times as long to start. Its daemon's memory is mostly the
    # sanitizer's own, and it reports any leak as it exits.
    sanitized = "SANITIZER_RUNTIME" in os.environ
    rounds = 300 if sanitized else 10000

    def a_tenth(x):
        script = f"""x={x}
            for i in $(seq {rounds // 10}); do
                old="$old $x"; x=$(torch add $x 2 | torch sub 1)
                case $i in *0) torch free $old; old= ;; esac
            done; echo $x"""
        x = sh.out(script, shell="dash")
        assert sh.handles() == [x]
        return x

    sh.out("torch daemon start")
    pid = sh.status()["pid"]
    x = a_tenth(sh.out("torch zeros 20000"))
    memory, open_files = resident_bytes(pid), len(descriptors(pid))
    for _ in range(9):
        x = a_tenth(x)
    assert sanitized or resident_bytes(pid) < memory + (1 << 20)
    wait_until(lambda: len(descriptors(pid)) <= open_files)
    assert sh.out(f"torch min {x} --print; torch max {x} --print").split() == [f"{rounds}.0"] * 2


def test_a_bad_delay_is_refused(sh):
    assert "WICK_MOVE_AFTER must be a duration" in sh.error("WICK_MOVE_AFTER=soon torch ones 1")
