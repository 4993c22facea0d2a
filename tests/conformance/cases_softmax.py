"""softmax and log_softmax."""

import itertools

import numpy as np
import torch
from cases_mixed import few
from framework import Case, cases

from support.operands import operand, sample


@cases("softmax", "log_softmax")
def softmaxes(op):
    def reference(x, dim=-1, dtype=None):
        if not (dtype or x.dtype).is_floating_point:
            raise TypeError("PyTorch lets empty integers through")
        return getattr(torch, op)(x, dim, dtype=dtype)

    special = operand(np.array([*itertools.product([0, -np.inf, np.inf, np.nan, -3e38], repeat=2)]))
    found = [Case(x, dim=dim) for x in (*few(), special) for dim in (0, 1, -1)]
    found += [Case(sample((2, 5), "int16"), dtype=to) for to in ("float64", "float16", "int32")]
    found += [Case(sample((2, 5)), dtype="bfloat16"), Case(sample((2, 100), fill="extreme"))]
    for case in found:
        yield case.like(reference).within(*((8,) if op == "softmax" else (3, 1.0)))
