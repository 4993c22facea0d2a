"""A gate does not vouch for, and `convert` does not drop, a tensor that it cannot read."""

import numpy as np
import pytest


@pytest.mark.parametrize("command", ["check c.npz", "compare c.npz c.npz", "convert c.npz out.npz"])
def test_an_unreadable_tensor_is_an_error_until_left_out(sh, command):
    np.savez(sh.folder / "c.npz", w=np.ones(2), c=np.array([np.nan], "c8"))
    assert "'c' cannot be read: it is an array of complex" in sh.error(f"torch {command}")
    sh.out(f"torch {command} --match '!(c)'")


def test_what_holds_no_numbers_is_only_a_warning(sh):
    np.savez(sh.folder / "s.npz", w=np.ones(2), labels=np.array(["a"]))
    done = sh.run("torch check s.npz")
    assert (done.returncode, "left out labels" in done.stderr) == (0, True)


def test_a_raw_dump_compares_with_its_reference(sh):
    x = np.arange(6, dtype="f4").reshape(2, 3)
    np.save(sh.folder / "reference.npy", x)
    x.tofile(sh.folder / "port.bin")
    assert "\tequal\t" in sh.out("torch compare port.bin reference.npy --raw float32 --shape -1,3")


def test_rows_that_may_be_something_else_are_not_read_silently(sh):
    (sh.folder / "grouped.csv").write_text("1 000,5\n2 000,5\n")
    assert "may be two cells or one number" in sh.error("torch value grouped.csv")
    (sh.folder / "frame.csv").write_text("0,1,2\n7,8,9\n")
    assert "the first row, 0 to 2, is read as data" in sh.run("torch value frame.csv").stderr
