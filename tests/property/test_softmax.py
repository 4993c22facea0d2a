"""softmax's stated errors, in each of its loops, on every instruction set and thread count."""

import numpy as np
import pytest

from support.judge import assert_values, everywhere
from support.operands import operand
from support.seeds import generator

FORMS = {
    "lines": ((70, 1003), 1),
    "short lines": ((20_001, 2), 1),
    "columns": ((300, 131), 0),
    "few columns": ((500, 9, 3), 1),
    "one long line": ((140_003,), 0),
    "long columns": ((2, 8200, 3), 1),
}


def check_both(x, dim):
    with np.errstate(all="ignore"):
        gaps = x.exact.astype(np.longdouble) - x.exact.max(dim, keepdims=True)
        logs = (gaps - np.log(np.exp(gaps).sum(dim, keepdims=True))).astype(np.float64)
    narrow = x.dtype in ("float16", "bfloat16")
    for (result,) in everywhere("softmax", x, dim=dim):
        assert_values(result, np.exp(logs), 1 if narrow else 8)
    for (result,) in everywhere("log_softmax", x, dim=dim):
        assert_values(result, logs, 1 if narrow else 3, 1.0)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("form", FORMS)
def test_error_with_terms_of_every_size(form, dtype):
    shape, dim = FORMS[form]
    rng = generator()
    values = rng.normal(0, 1, shape) * rng.choice([1, 15], shape)
    check_both(operand(np.where(rng.random(shape) < 0.01, -np.inf, values), dtype), dim)


@pytest.mark.parametrize("dim", [0, 1])
def test_error_at_any_height_of_the_peak(dim):
    heights = np.linspace(-300, 300, 201)[:, None]
    values = heights - generator().uniform(0, 110, (201, 130))
    check_both(operand(values if dim else values.T.copy()), dim)


@pytest.mark.parametrize("length", [5, 101, 8200])
@pytest.mark.parametrize("layout", ["dense", "transposed", "stepped"])
def test_special_values_stay_in_their_line(length, layout):
    values = generator().normal(0, 1, (6, length))
    values[0, -1], values[1, -1], values[2], values[3, :-1] = np.nan, np.inf, -np.inf, -np.inf
    values[4] *= 1e37
    check_both(operand(values, "float32", layout), 1)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_narrow_floats(dtype):
    check_both(operand(generator().normal(0, 3, (40, 200)), dtype, "transposed"), 1)
