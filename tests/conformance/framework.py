"""Cases that compare an op with PyTorch. Each cases_*.py file holds those of a family:

    @cases("flip")
    def flips(op):
        for x in assorted():
            yield Case(x, [0])

A case gives the same arguments to the op and to its reference, by default torch.OP, with Operands
as tensors and the `dtype` option as a torch.dtype. If the reference raises, the op must fail with
one line that starts with its name. Otherwise they must agree in the number of results, in dtypes,
shapes and values, and in the strides and offset of a view; and the op must write the same through
`out`. Floats are judged against the reference run in float64.

Two differences hold for all ops: int32 and int64 make float64, and a sum or product of integers
that does not fit is an error. Where Wick otherwise differs on purpose, the case says so with `like`
or `refused`. Between them an op's cases must use every option, and every dtype if it has operands;
and some must fail.
"""

import functools
import warnings
from collections import defaultdict

import numpy as np
import pytest
import torch

import wick
from support.judge import assert_values, run_into
from support.operands import FLOATS, WRITABLE_LAYOUTS, Operand, operand, rounded, run

torch.set_num_threads(1)  # the inputs are tiny, and waking its threads would take most of the time

SOURCES = defaultdict(list)

MUST_FIT = {
    *("sum", "nansum", "abs_sum", "abs_max", "abs_min", "prod", "cumsum", "cumprod", "dot"),
    *("matmul", "mm", "bmm", "einsum", "tensordot", "scatter_add", "index_add"),
}


class Case:
    def __init__(self, *args, **options):
        self.args, self.options = args, options
        self.reference = self.tolerance = self.seed = None

    def __repr__(self):
        named = (f"{name}={value!r}" for name, value in self.options.items())
        return f"({', '.join([*map(repr, self.args), *named])})"

    def like(self, reference):
        """Compares with this function of the same arguments."""
        self.reference = reference
        return self

    def refused(self):
        """The op must fail, whatever PyTorch does."""
        return self.like(_refuse)

    def within(self, ulps, scale=0.0):
        """Allows rounding error: see assert_values. Without this, floats are correctly rounded."""
        self.tolerance = ulps, scale
        return self

    def seeded(self, seed):
        """Seeds both libraries first. Random floats are judged in their own dtype."""
        self.seed = seed
        return self

    @property
    def operands(self):
        return [leaf for leaf in _leaves(self.args, self.options) if isinstance(leaf, Operand)]


def cases(*ops, reference=None, ulps=0, scale=0.0):
    """Registers a function that yields the cases of the op it is given, with their defaults."""

    def register(source):
        def with_defaults(op):
            for case in source(op):
                case.reference = case.reference or reference or getattr(torch, op)
                case.tolerance = case.tolerance or (ulps, scale)
                yield case

        for op in ops:
            SOURCES[op].append(functools.partial(with_defaults, op))
        return source

    return register


def _refuse(*args, **options):
    raise ValueError("Wick refuses this")


def _leaves(args, options):
    for arg in (*args, *options.values()):
        yield from arg if isinstance(arg, list | tuple) else [arg]


def to_torch(x):
    if x.dtype == "bfloat16":
        return torch.from_numpy(x.stored.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(x.stored)


def _rounded_once(x, case):
    """PyTorch casts to a 16-bit float by way of float32, and so may round twice."""
    dtype = case.options.get("dtype")
    if dtype not in FLOATS[:2] or np.array_equal(x.exact, rounded(x.exact, "float32"), True):
        return x
    return operand(rounded(x.exact, dtype), "float64")


def _default_float(case):
    """Tensors with dims outrank those without, unless they are bool."""
    numeric = [x for x in case.operands if x.dtype != "bool"]
    ranking = [x for x in numeric if x.ndim] or numeric
    wide = any(x.dtype in ("int32", "int64") for x in ranking)
    return "float64" if wide and not any(x.dtype in FLOATS for x in numeric) else "float32"


def reference_results(case, convert, dtype, default_float=None):
    def converted(arg):
        if isinstance(arg, list | tuple):
            return [converted(item) for item in arg]
        return convert(_rounded_once(arg, case)) if isinstance(arg, Operand) else arg

    options = {name: converted(value) for name, value in case.options.items()}
    if dtype:
        options["dtype"] = getattr(torch, dtype)
    if case.seed is not None:
        torch.manual_seed(case.seed)
    torch.set_default_dtype(getattr(torch, default_float or _default_float(case)))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            results = case.reference(*converted(case.args), **options)
    finally:
        torch.set_default_dtype(torch.float32)
    return tuple(results) if isinstance(results, tuple | list) else (results,)


def _float64_results(case):
    """The reference on the same numbers, computed in float64."""
    dtype = case.options.get("dtype")
    any_floats = any(x.dtype in FLOATS for x in case.operands)

    def widened(x):
        tensor = to_torch(x)
        if dtype in FLOATS:
            return tensor.to(getattr(torch, dtype)).double()
        # Beside floats an integer tensor may be an index or a mask.
        return tensor.double() if x.dtype in FLOATS or not any_floats else tensor

    return reference_results(case, widened, "float64" if dtype in FLOATS else dtype, "float64")


def _refuse_if_wrapped(op, case, result):
    """float64 is exact enough to tell, for wrapping changes a number by the whole range."""
    if result.is_floating_point() or result.dtype == torch.bool:
        return
    dtype = case.options.get("dtype")
    positions = case.operands[1] if op in ("scatter_add", "index_add") else None

    def widened(x):
        tensor = to_torch(x)
        return tensor if x is positions else tensor.to(getattr(torch, dtype or x.dtype)).double()

    (near,) = reference_results(case, widened, dtype and "float64", "float64")
    if ((near - result).abs() > torch.iinfo(result.dtype).max).any():
        raise OverflowError("PyTorch's result has wrapped")


def _expected_values(case, results):
    """Only what was rounded needs a second, wider run."""
    inexact = [result.is_floating_point() for result in results]
    wide = results
    if any(inexact) and case.seed is None:
        try:
            wide = _float64_results(case)
        except (RuntimeError, IndexError):
            # An integer condition or index was widened too: no float was computed on.
            if any(x.dtype in FLOATS for x in case.operands):
                raise
    return [
        (wider.double() if is_float else result).numpy()
        for result, wider, is_float in zip(results, wide, inexact, strict=True)
    ]


def _check_view(case, result, expected):
    storage = expected.untyped_storage().data_ptr()
    if expected.numel() == 0 or all(x.stored.ctypes.data != storage for x in case.operands):
        return
    assert result.data_ptr() == expected.data_ptr(), (
        "PyTorch gives a view; this is not the same one"
    )
    for size, ours, theirs in zip(result.shape, result.stride(), expected.stride(), strict=True):
        assert size == 1 or ours == theirs, f"strides {result.stride()}, not {expected.stride()}"


def _check_failure(op, case, reason):
    try:
        results = run(op, *case.args, **case.options)
    except (wick.Error, TypeError) as error:
        message = str(error)
        assert message.startswith(f"{op}: ") and "\n" not in message, f"bad message: {message!r}"
    else:
        pytest.fail(f"gave {results}; expected an error: {str(reason).splitlines()[0]}")


def check(op, case, number):
    """Raises unless the op agrees with the reference. Says whether the reference gave a result."""
    try:
        expected = reference_results(case, to_torch, case.options.get("dtype"))
        if op in MUST_FIT:
            _refuse_if_wrapped(op, case, *expected)
    except (RuntimeError, IndexError, ValueError, TypeError, OverflowError) as reason:
        _check_failure(op, case, reason)
        return False

    def seeded(function, *args):
        if case.seed is not None:
            wick.manual_seed(case.seed)
        return function(*args, *case.args, **case.options)

    results = seeded(run, op)
    assert len(results) == len(expected), f"{len(results)} results, expected {len(expected)}"
    values = _expected_values(case, expected)
    for result, theirs, right in zip(results, expected, values, strict=True):
        assert f"torch.{result.dtype}" == str(theirs.dtype), f"{result.dtype}, not {theirs.dtype}"
        assert_values(result, right, *case.tolerance)
        _check_view(case, result, theirs)

    if results:
        layout = WRITABLE_LAYOUTS[number % len(WRITABLE_LAYOUTS)]
        for written, right in zip(seeded(run_into, results, layout, op), values, strict=True):
            assert_values(written, right, *case.tolerance)
    return True
