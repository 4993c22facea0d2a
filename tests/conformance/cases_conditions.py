"""Missing values, weights, groups and windows: each reducer's own reference, a slice at a time."""

import functools
import itertools

import framework
import torch
from framework import Case, cases

from support.operands import operand
from wick._table import ops

NAMES = {name: [param.name for param in op.params] for name, op in ops().items()}
BY_RANK = ("median", "nanmedian", "mode", "quantile")  # which cases_order.py has
REDUCERS = [op for op, names in NAMES.items() if "window" in names and op not in BY_RANK]
KEYS, EVEN, ODD = operand([7, 2, 7, 2, 7, 2, 2, 7], "int64"), [0, 2, 4, 7], [1, 3, 5, 6]
SLICINGS = (
    ({"min_count": 2}, None),
    ({"by": KEYS}, [ODD, EVEN]),
    ({"by": KEYS, "transform": True}, [EVEN if i in EVEN else ODD for i in range(8)]),
    ({"window": 4, "step": 2}, [range(4), range(2, 6), range(4, 8)]),
    ({"window": 6, "step": 7, "partial": True, "center": True}, [range(3), range(4, 8)]),
)


@functools.cache
def plain_reference(op):
    if op in ("argmax", "argmin"):
        return getattr(torch, op)
    firsts = (next(source()) for source in framework.SOURCES[op])
    return next(case.reference for case in firsts if "skipna" not in case.options)


def of_slices(op, slices, extras):
    def reference(*args, weights=None, **_):
        found, operands = [], args[: len(args) - len(extras)]
        options = {"dim": 0} if op in ("max", "min") else {}
        if weights is not None and "correction" in NAMES[op]:
            options["correction"] = 0
        for rows in map(torch.tensor, slices or [range(8)]):
            kept = rows[~operands[0][rows].isnan()]
            kept = kept if weights is None else kept.repeat_interleave(weights[kept].long())
            results = plain_reference(op)(*(x[kept] for x in operands), *extras, **options)
            results = list(results) if isinstance(results, tuple) else [results]
            if op in ("max", "min", "argmax", "argmin"):
                results[-1] = kept[results[-1]]
            found.append(results)
        return tuple(torch.stack(each) if slices else each[0] for each in zip(*found, strict=True))

    return reference


@cases(*REDUCERS, ulps=2, scale=1.0)
def conditions(op):
    extras = ("gt",) if op == "match_condition" else ()
    count = sum(name in ("input", "other", "target") for name in NAMES[op])
    weightings = [
        {},
        *[{"weights": operand([1, 3, 2, 2, 1, 0, 4, 1], "uint8")}] * ("weights" in NAMES[op]),
    ]
    for dtype, (options, slices), weights in itertools.product(
        ("float32", "float64"), SLICINGS, weightings
    ):
        x = operand([0.3, 0.9, 0.15, torch.nan, 0.7, 0.45, 0.05, 0.6], dtype)
        y = operand([0.8, 0.2, 0.35, 0.5, 0.1, 0.95, 0.4, 0.25], dtype)
        dim = {"dim": 0} if op in ("max", "min") else {}
        case = Case(*[x, y][:count], *extras, skipna=True, **dim, **options, **weights)
        yield case.like(of_slices(op, slices, extras))
