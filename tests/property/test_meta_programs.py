"""Random programs on symbols, against the same programs on data."""

import re

import hypothesis
import pytest

import c_api
import wick
from c_api import to_numpy
from support.layouts import MAY_COPY, is_row_major_copy, significant
from support.programs import Program, Slot

PROGRAMS_PER_BATCH = hypothesis.settings().max_examples


def programs(batch):
    return (Program(f"{batch}/{number}") for number in range(PROGRAMS_PER_BATCH))


def view_hangs_on_values(program, step, result, bindings):
    """One way for layouts to differ. A choice of layout never guards, so on symbols a step
    copies unless a view is certain. The real one may find a view all the same where a symbolic size
    turns out to be 1 or a size asked for, or where it splits a dim by a division that only the
    numbers settle."""
    if step.op not in MAY_COPY or not is_row_major_copy(c_api.layout(result, bindings)):
        return False
    source = program.values[step.args[0].index]
    sizes = [n for x in (source, result) for n in c_api.layout(x).shape if isinstance(n, str)]
    sizes += re.findall("[A-Z]", str(c_api.layout(source).strides))  # of dims that were cut away
    meets = {1, *c_api.layout(result).shape} & {*c_api.sym(sizes, bindings)}
    return meets or c_api.guards(result) != c_api.guards(source)


def order_hangs_on_values(program, step, result, bindings):
    """The other way. A new tensor's dims take the order of its operand's, but a broadcast dim has
    none, and lands where the others push it. One whose symbolic size turns out to be 1 does not."""
    operands = [program.values[arg.index] for arg in step.args if isinstance(arg, Slot)]
    shapes = {c_api.layout(x).shape for x in operands}
    sizes = [n for n in c_api.layout(result).shape if isinstance(n, str)]
    return (
        (len(shapes) > 1 or any(0 in c_api.layout(x).strides for x in operands))
        and 0 not in c_api.layout(result).strides
        and 1 in c_api.sym(sizes, bindings)
    )


def check_layouts(program, bindings):
    reals = program.real_values(bindings)[len(program.inputs) :]
    results = program.values[len(program.inputs) :]
    strides_agree = True
    for step, result, real in zip(program.steps, results, reals, strict=True):
        layout = c_api.layout(result, bindings)
        where = f"{step} at {bindings} gives {layout}, not {real}, in\n{program}"
        assert (layout.dtype, layout.shape) == (real.dtype, real.shape), where
        strides_agree &= 0 not in real.shape  # strides of no elements mean nothing
        same = (
            significant(layout) == significant(c_api.layout(real))
            and layout.offset == real.storage_offset()
        )
        if strides_agree and not same:
            reasons = (view_hangs_on_values, order_hangs_on_values)
            assert any(reason(program, step, result, bindings) for reason in reasons), where
            strides_agree = False
    return strides_agree


@pytest.mark.parametrize("batch", range(4))
def test_layouts_are_those_of_the_real_run(batch):
    agreed = []
    for program in programs(batch):
        for bindings in (program.hints, *(program.random_bindings() for _ in range(4))):
            if program.admits(bindings) and not program.overflows(bindings):
                agreed.append(check_layouts(program, bindings))
    assert sum(agreed) > 0.9 * len(agreed), "the exceptions have become the rule"


def bits(tensor):
    return tensor.dtype, tensor.shape, to_numpy(tensor).tobytes()


def check_call(program, function, bindings):
    if program.overflows(bindings):
        with pytest.raises(wick.Error, match="does not fit"):
            function(*program.real_inputs(bindings))
        return
    results = function(*program.real_inputs(bindings))
    expected = program.real_values(bindings)[len(program.inputs) :]
    assert [*map(bits, results)] == [*map(bits, expected)], f"at {bindings}, in\n{program}"


def check_refusal(program, function, bindings):
    """The error names a guard of the steps that the bindings break, and its symbols' values."""
    with pytest.raises(wick.Error) as failure:
        function(*program.real_inputs(bindings))
    found = re.search(r"the guard (.+) fails for (.+)", str(failure.value))
    assert found, f"{failure.value} at {bindings}, in\n{program}"
    guard, values = found.groups()
    assert guard in {text for value in program.values for text in c_api.guards(value)}
    assert c_api.sym(guard, bindings) is False
    for name in re.findall("[A-Z]", guard):
        assert f"{name}={bindings[name]}" in values


@pytest.mark.parametrize("batch", range(4, 6))
def test_a_call_gives_the_bits_of_the_real_run_or_names_the_guard(batch, tmp_path):
    outcomes = set()
    for number in range(PROGRAMS_PER_BATCH + 200):
        if number >= PROGRAMS_PER_BATCH and len(outcomes) == 2:  # few programs have a guard
            break
        program = Program(f"{batch}/{number}")
        captured = c_api.Function.capture(program.values[len(program.inputs) :], program.inputs)
        path = tmp_path / f"{number}.wick"
        captured.save(path)
        loaded = c_api.Function.load(path)
        for bindings in (program.hints, *(program.random_bindings() for _ in range(3))):
            check = check_call if program.admits(bindings) else check_refusal
            check(program, captured, bindings)
            check(program, loaded, bindings)
            outcomes.add(check)
    assert outcomes == {check_call, check_refusal}


def test_a_symbolic_range_is_captured_and_saved(tmp_path):
    x = c_api.meta(["T"])
    y = c_api.call("add", x, c_api.call("arange", "2*T", start="T"))
    captured = c_api.Function.capture([y], [x])
    captured.save(tmp_path / "f.wick")
    for function in (captured, c_api.Function.load(tmp_path / "f.wick")):
        (result,) = function(c_api.call("ones", [3]))
        assert to_numpy(result).tolist() == [4, 5, 6]
