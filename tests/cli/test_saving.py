"""What a save keeps of the file that it replaces, and what a mapped file's handles survive."""

import os
import struct
from pathlib import Path

import numpy as np
import pytest
from test_load import connections, write_many
from workplace import wait_until

from support.mocks import build_library

ACL, DEFAULT_ACL = "system.posix_acl_access", "system.posix_acl_default"
COUNT = 1 << 20  # of float32, which is enough to be mapped


@pytest.fixture(scope="module")
def spy(tmp_path_factory):
    library = tmp_path_factory.mktemp("spy") / "spy.so"
    build_library(Path(__file__).with_name("spy.c"), library)
    return f"ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD={library}"


@pytest.mark.parametrize("line", ["save [1] x.npy", "neg [1] --out x.npy", "convert y.npy x.npy"])
def test_a_cancelled_save_never_renames(sh, spy, line):
    sh.out(f"torch save [1] y.npy; mkfifo gate; SPY_GATE=$PWD/gate {spy} torch daemon start")
    pid = sh.status()["pid"]
    with sh.start(f"exec torch {line}") as client, (sh.folder / "gate").open("w"):
        client.kill()  # the daemon is in its fsync
        client.wait()
        (sh.folder / "gate").unlink()
        (sh.folder / "x.npy").write_text("later")
    wait_until(lambda: connections(pid) == 0)
    assert (sh.folder / "x.npy").read_bytes() == b"later"
    assert not list(sh.folder.glob(".wick*"))


def test_a_table_of_many_mapped_tensors_checks_the_file_in_linear_time(sh, spy):
    def checks(count):
        write_many(sh.folder / "many.safetensors", count, 600)
        sh.out(f"SPY_COUNT=count {spy} torch convert many.safetensors many.csv")
        last = (sh.folder / "many.csv").read_text().splitlines()[-1]
        assert [float(cell) for cell in last.split(",")] == list(range(count))
        return int((sh.folder / "count").read_text())

    assert 2000 < checks(4000) < 2.1 * checks(2000)


def acl(mask):
    """The owner and user 12345 may read and write; the group and others may do nothing."""
    nobody = 2**32 - 1
    entries = [(1, 6, nobody), (2, 6, 12345), (4, 0, nobody), (16, mask, nobody), (32, 0, nobody)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in entries)


def rights(path):
    return path.stat().st_mode, {name: os.getxattr(path, name) for name in os.listxattr(path)}


def test_the_acl_and_user_attributes_carry_over(sh):
    path = sh.folder / "x.npy"
    path.touch(0o600)
    os.setxattr(path, ACL, acl(6))
    os.setxattr(path, "user.origin", b"run\x007")
    os.setxattr(path, "user.empty", b"")
    before = rights(path)
    sh.out("torch save [1] x.npy")
    assert (rights(path), np.load(path).tolist()) == (before, [1])


def test_a_folders_default_acl_is_for_new_files_alone(sh):
    folder = sh.folder / "shared"
    folder.mkdir()
    (folder / "old.npy").touch(0o640)
    before = rights(folder / "old.npy")
    os.setxattr(folder, DEFAULT_ACL, acl(6))
    sh.out("umask 022; cd shared; torch save [1] old.npy; torch save [1] new.npy; : > by_the_shell")
    assert rights(folder / "old.npy") == before
    assert rights(folder / "new.npy") == rights(folder / "by_the_shell")


@pytest.fixture
def mapped(sh):
    np.save(sh.folder / "x.npy", np.ones(COUNT, "f4"))
    np.save(sh.folder / "other.npy", np.zeros(COUNT, "f4"))
    return sh.out("torch load x.npy; torch load x.npy other.npy --cat 0").split()


HARMLESS = {  # each leaves the file at y.npy; with the name that an error then gives it
    "mv x.npy y.npy": "y.npy",
    "chmod 600 x.npy; ln -s x.npy y.npy": "x.npy",
    "ln x.npy y.npy": "x.npy",
    "ln x.npy y.npy; torch save [5] x.npy": "x.npy (deleted)",
}
REWRITE = "touch -r y.npy times; cat other.npy 1<> y.npy; touch -r times y.npy"


@pytest.mark.parametrize("change", HARMLESS)
def test_handles_survive_what_changes_no_byte_but_not_a_rewrite(sh, mapped, change):
    sh.out(f"{change}; torch load y.npy | torch free")
    for handle in mapped:
        assert sh.out(f"torch sum {handle} --print") == f"{COUNT}.0"
    sh.out(REWRITE)
    name = sh.folder.resolve() / HARMLESS[change]
    for handle in mapped:
        assert f"{name}: file changed" in sh.error(f"torch neg {handle} --out out.npy")
    assert sh.out("x=$(torch load y.npy); chmod 644 y.npy; torch sum $x --print") == "0.0"


def test_a_rewrite_is_caught_though_the_file_is_then_deleted(sh, mapped):
    sh.out(f"mv x.npy y.npy; {REWRITE}; rm y.npy")
    assert "y.npy (deleted): file changed" in sh.error(f"torch sum {mapped[0]}")


def test_a_write_through_a_mapping_that_puts_the_time_back_is_caught(sh, mapped):
    path = sh.folder / "x.npy"
    before = path.stat()
    live = np.load(path, mmap_mode="r+")
    live[0] = 7
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "x.npy: file changed" in sh.error(f"torch sum {mapped[0]}")
    del live
    assert "x.npy: file changed" in sh.error(f"torch sum {mapped[1]} --print")
