"""Random programs on symbols, against the same programs on data."""

import hypothesis
import pytest

import wick
from support.layouts import MAY_COPY, is_row_major_copy, significant
from support.programs import Program

PROGRAMS_PER_BATCH = hypothesis.settings().max_examples


def programs(batch):
    return (Program(f"{batch}/{number}") for number in range(PROGRAMS_PER_BATCH))


def view_hangs_on_values(program, step, result, bindings):
    """The one way for layouts to differ. A choice of layout never guards, so on symbols a step
    copies unless a view is certain. The real one may find a view all the same where a symbolic size
    turns out to be 1, or where it splits a dim by a division that only the numbers settle."""
    if step.op not in MAY_COPY or not is_row_major_copy(wick.layout(result, bindings)):
        return False
    source = program.values[step.args[0].index]
    sizes = [n for x in (source, result) for n in wick.layout(x).shape if isinstance(n, str)]
    return 1 in wick.sym(sizes, bindings) or wick.guards(result) != wick.guards(source)


def check_layouts(program, bindings):
    reals = program.real_values(bindings)[len(program.inputs) :]
    results = program.values[len(program.inputs) :]
    strides_agree = True
    for step, result, real in zip(program.steps, results, reals, strict=True):
        layout = wick.layout(result, bindings)
        where = f"{step} at {bindings} gives {layout}, not {real}, in\n{program}"
        assert (layout.dtype, layout.shape) == (real.dtype, real.shape), where
        strides_agree &= 0 not in real.shape  # strides of no elements mean nothing
        same = significant(layout) == significant(real) and layout.offset == real.storage_offset
        if strides_agree and not same:
            assert view_hangs_on_values(program, step, result, bindings), where
            strides_agree = False
    return strides_agree


@pytest.mark.parametrize("batch", range(4))
def test_layouts_are_those_of_the_real_run(batch):
    agreed = []
    for program in programs(batch):
        others = filter(program.admits, (program.random_bindings() for _ in range(4)))
        agreed += [check_layouts(program, bindings) for bindings in (program.hints, *others)]
    assert sum(agreed) > 0.9 * len(agreed), "the exception has become the rule"
