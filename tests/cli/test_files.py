"""Paths mean what they mean to the client, whether or not a daemon does the work."""

import os
import stat

import numpy as np
import pytest
from workplace import descriptors, wait_until


@pytest.fixture(params=["in the daemon", "alone"])
def here(request, sh):
    if request.param == "in the daemon":
        sh.out("cd /; umask 077; torch daemon start")
    np.save(sh.folder / "x.npy", np.array([1, 2, 3], np.int16))
    return sh


def test_reading(here):
    for script in (
        "mkdir -p sub; cd sub; torch value ../x.npy",
        "torch value /dev/stdin < x.npy",
        "cat x.npy | torch value /dev/stdin",
        "gzip < x.npy | torch load - --print",
        "torch value <(cat x.npy)",
        "torch value /dev/fd/7 7< x.npy",
        "mkfifo in; cat x.npy > in & torch value in",
    ):
        assert here.out(script) == "[1,2,3]", script


def test_writing(here):
    for script in (
        "mkdir sub; cd sub; torch save ../x.npy ../y.npy",
        "torch contiguous x.npy --out $PWD/y.npy",
        "torch save x.npy /dev/stdout | cat > y.npy",
        "torch save x.npy - > y.npy",
        "ln -s /dev/stdout link; torch save x.npy link > y.npy",
        "torch save x.npy /dev/fd/7 7> y.npy",
        "torch save x.npy >(cat > y.npy); wait $!",
        "mkfifo out; cat out > y.npy & torch save x.npy out; wait",
    ):
        assert here.out(f"rm -f y.npy; {script}") == ""
        assert np.load(here.folder / "y.npy").tolist() == [1, 2, 3], script
    assert here.out("echo a; torch save x.npy /dev/stdout --format json").startswith("a\n{")


def test_umask_and_an_old_mode(here):
    def mode():
        return stat.S_IMODE((here.folder / "y.npy").stat().st_mode)

    here.out("umask 027; torch save x.npy y.npy")
    assert mode() == 0o640
    here.out("chmod 604 y.npy; torch neg y.npy --out y.npy")
    assert mode() == 0o604
    assert np.load(here.folder / "y.npy").tolist() == [-1, -2, -3]


def test_a_mapped_file_that_is_cut(sh):
    np.save(sh.folder / "big.npy", np.ones(1 << 23, np.float32))
    mapped, copied = sh.out("torch load big.npy; torch load big.npy --copy").split()
    os.truncate(sh.folder / "big.npy", 100)
    assert "file changed" in sh.error(f"torch sum {mapped}")
    assert sh.out(f"torch sum {copied} --print") == "8388608.0"


def test_the_daemon_holds_no_pipe(sh):
    sh.out("torch daemon start; mkfifo in out")
    pid = sh.status()["pid"]
    reader = sh.start("torch load in --out out")
    with open(sh.folder / "in", "w") as source:
        assert not [
            link for link in descriptors(pid) if link.startswith("pipe:") or link.endswith("/in")
        ]
        source.write("[" + "1," * 100_000 + "1]")
    with open(sh.folder / "out", "rb") as sink:
        assert not [link for link in descriptors(pid) if link.endswith("/out")]
        assert len(sink.read()) > 400_000
    assert reader.wait() == 0


def test_descriptors_stay_flat(sh):
    sh.out("torch ones 3 | torch save x.npy")
    pid = sh.status()["pid"]
    before = len(descriptors(pid))
    sh.out("for i in $(seq 10); do torch neg <(cat x.npy) --out y.npy; torch sum y.npy; done")
    wait_until(lambda: len(descriptors(pid)) <= before)
