"""Ops whose result is an answer, and ops that refuse their data."""


def test_a_verdict_is_printed_and_is_no_failure(shared):
    shared.out("torch free --all")
    assert shared.out("torch ones 2 | torch equal '[1,1]'") == "true"
    assert shared.out("torch equal '[1,1]' '[[1,1]]'") == "false"
    assert shared.out("torch ones 2 | torch allclose 1.5") == "false"
    assert shared.out("torch allclose 1 1.5 --atol 1 --out v.npy; torch value v.npy") == "true"
    assert shared.handles() == []


def test_the_command_that_divides_by_zero_is_the_one_that_fails(shared):
    script = "x=$(torch arange 99 --dtype int32 | torch sub 7); torch remainder 1 $x"
    assert "remainder: integer division by zero" in shared.error(script)
