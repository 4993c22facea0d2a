"""Mapped files that change, and files that are replaced."""

import gzip
import os
import resource
import stat
import subprocess

import numpy as np
import pytest
from io_binding import (
    MAPPED_BYTES,
    assert_same,
    guard_mapped_files,
    load,
    load_bytes,
    load_fd,
    npy,
    refusal,
    text,
)

import c_api
import wick
from wick import save

BIG = np.arange(MAPPED_BYTES // 4, dtype=np.int32)
SMALL = np.arange(6).reshape(2, 3)


@pytest.fixture
def big(tmp_path):
    guard_mapped_files()
    path = tmp_path / "big.npy"
    np.save(path, BIG)
    return path


def is_mapped(path):
    with open("/proc/self/maps") as maps:
        return str(path) in maps.read()


def cut(path):
    os.truncate(path, 200)


def rewrite(path):
    with open(path, "r+b") as file:
        file.write(npy(BIG + 1))


def rewrite_keeping_times(path):
    before = path.stat()
    rewrite(path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = [cut, rewrite, rewrite_keeping_times]


def test_a_big_file_is_mapped_until_released(big):
    load(big)  # the first opens the process's one inotify descriptor
    used, descriptors = c_api.memory_used(), len(os.listdir("/proc/self/fd"))
    tensor = load(big)
    assert is_mapped(big) and c_api.memory_used() <= used
    assert_same(tensor, BIG)
    del tensor
    assert not is_mapped(big) and len(os.listdir("/proc/self/fd")) == descriptors


@pytest.mark.parametrize("change", CHANGES)
def test_every_reader_notices_a_change(big, change):
    readers = [
        wick.neg,
        text,
        lambda t: text(t, form="preview"),
        lambda t: save(t, big.with_name("out.npy")),
    ]
    for reader in readers:
        np.save(big, BIG)
        tensor = load(big)
        change(big)
        assert "file changed" in refusal(reader, tensor)
    assert os.listdir(big.parent) == ["big.npy"]


@pytest.mark.parametrize("change", CHANGES)
def test_copies_and_small_files_are_snapshots(big, change):
    copied = load(big, copy=True)
    np.save(big, SMALL)
    small = load(big)
    change(big)
    assert_same(wick.neg(copied), -BIG)
    assert_same(wick.neg(small), -SMALL)


def test_a_file_that_somebody_has_mapped_for_writing_is_copied(big):
    live = np.load(big, mmap_mode="r+")
    live[0] = 0  # later writes to this page move no timestamp
    tensor = load(big)
    live[0] = 7
    assert_same(wick.neg(tensor), -BIG)


def test_a_mapping_outlives_its_name(big):
    tensor = load(big)
    save(wick.neg(tensor), big)
    assert_same(np.load(big), -BIG)
    save(tensor, big)
    assert_same(np.load(big), BIG)
    again = load(big)
    save(again, big)
    big.unlink()
    assert_same(wick.neg(again), -BIG)


def test_a_forked_child_leaves_the_news_of_a_write_to_its_parent(big):
    tensor = load(big)
    rewrite_keeping_times(big)
    if (child := os.fork()) == 0:
        noticed = False
        try:
            noticed = "file changed" in refusal(text, tensor)
        finally:
            os._exit(0 if noticed else 1)
    assert os.waitpid(child, 0)[1] == 0
    assert "big.npy: file changed" in refusal(text, tensor)


def test_more_loads_than_mappings(big):
    held = [load(big) for _ in range(514)]
    assert_same(wick.neg(held[-1]), -BIG)


@pytest.mark.parametrize("array", [SMALL, BIG])
def test_descriptors_are_read_from_their_position(tmp_path, array):
    path = tmp_path / "x"
    path.write_bytes(b"odd" + npy(array))
    with open(path, "rb", buffering=0) as file:
        file.seek(3)
        assert_same(load_fd(file.fileno()), array)
        assert file.read() == b""
    with subprocess.Popen(["tail", "-c+4", path], stdout=subprocess.PIPE) as pipe:
        assert_same(load(f"/dev/fd/{pipe.stdout.fileno()}"), array)


def test_what_cannot_be_opened(tmp_path):
    assert refusal(load, tmp_path / "x") == f"{tmp_path}/x: cannot open: No such file or directory"
    assert "directory" in refusal(load, tmp_path)
    assert "No such file" in refusal(save, SMALL, tmp_path / "none/x.npy")
    assert "Is a directory" in refusal(save, SMALL, tmp_path)
    assert "too long" in refusal(save, SMALL, tmp_path / ("x" * 300))
    assert "format 'xlsx'; use .npy, .npz" in refusal(save, SMALL, tmp_path / "x.xlsx")
    assert not os.listdir(tmp_path)


def test_the_memory_budget_bounds_inflating():
    bomb = gzip.compress(bytes(1 << 20)) * 1000
    with c_api.using(budget=c_api.memory_used() + (8 << 20)):
        assert "memory budget" in refusal(load_bytes, bomb)


def test_the_old_mode_or_the_umask_applies(tmp_path):
    path = tmp_path / "x.npy"
    before = os.umask(0o027)
    try:
        save(SMALL, path)
        assert stat.S_IMODE(path.stat().st_mode) == 0o640
        path.chmod(0o606)
        save(SMALL, path)
        assert stat.S_IMODE(path.stat().st_mode) == 0o606
    finally:
        os.umask(before)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "x.npy"
    save(SMALL, path)
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, before[1]))
    try:
        assert "File too large" in refusal(save, BIG, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert_same(np.load(path), SMALL)
    assert os.listdir(tmp_path) == ["x.npy"]


def test_symbolic_links_are_followed(tmp_path):
    (tmp_path / "data").mkdir()
    link, loop = tmp_path / "link.npy", tmp_path / "loop.npy"
    link.symlink_to("data/x.npy")
    for array in (SMALL, SMALL + 1):
        save(array, link)
        assert link.is_symlink()
        assert_same(np.load(tmp_path / "data/x.npy"), array)
    loop.symlink_to("loop.npy")
    assert "symbolic links" in refusal(save, SMALL, loop)


def test_pipes_and_open_files_are_written_in_place(tmp_path):
    fifo = tmp_path / "fifo"
    os.mkfifo(fifo)
    with subprocess.Popen(["cat", fifo], stdout=subprocess.PIPE) as reader:
        save(SMALL, fifo)
        assert_same(load_bytes(reader.stdout.read()), SMALL)
    with open(tmp_path / "log", "a+b", buffering=0) as log:
        log.write(b"kept")
        save(SMALL, f"/dev/fd/{log.fileno()}")
        log.seek(0)
        assert log.read(10) == b"kept\x93NUMPY"
