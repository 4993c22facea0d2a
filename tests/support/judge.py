"""Judging results."""

import numpy as np
import pytest

import c_api
import wick
from c_api import to_numpy
from support.operands import FLOATS, operand, rounded, run

# The bits after the leading one, and the exponent of the smallest normal number.
FORMATS = {
    "float16": (10, -14),
    "bfloat16": (7, -126),
    "float32": (23, -126),
    "float64": (52, -1022),
}

# A float64 result has no wider type to be summed in, and its reference errs as much as it does.
FLOAT64_SLACK = 64

THREAD_COUNTS = (1, 2, 5)


def ulp(values, dtype):
    bits, lowest = FORMATS[dtype]
    exponent = np.where(values == 0, lowest, np.frexp(values)[1] - 1)
    return np.ldexp(1.0, np.maximum(exponent, lowest) - bits)


def assert_values(tensor, expected, ulps=0, scale=0.0):
    """Checks shape and values. NaN equals NaN.

    With no `ulps` a float must be `expected`, rounded. Otherwise it may be that many units in the
    last place of `expected`, or of `scale` where that is larger: the size of terms that cancel.
    """
    actual, expected = to_numpy(tensor), np.asarray(expected)
    assert actual.shape == expected.shape, f"shape {actual.shape}, expected {expected.shape}"
    if tensor.dtype in FLOATS:
        right = (actual == rounded(expected, tensor.dtype)) | np.isnan(actual) & np.isnan(expected)
        if ulps:
            allowed = ulps * (FLOAT64_SLACK if tensor.dtype == "float64" else 1)
            with np.errstate(all="ignore"):
                size = np.fmax(np.abs(expected), np.where(np.isfinite(scale), scale, 0))
                error = np.abs(actual.astype(np.float64) - expected)
                right = right | (error <= allowed * ulp(size, tensor.dtype))
    else:
        right = actual == expected
    if not right.all():
        at = tuple(np.argwhere(~right)[0].tolist())
        raise AssertionError(
            f"{np.count_nonzero(~right)} of {actual.size} values are wrong; "
            f"at {list(at)}: {actual[at].item()!r}, expected {expected[at].item()!r}"
        )


def bits(tensors):
    """What two results must share to be the same."""
    return [(tensor.dtype, tensor.shape, to_numpy(tensor).tobytes()) for tensor in tensors]


def run_into(like, layout, op, *args, **options):
    """Calls an op with `out` tensors like those given, and returns them once they are written."""
    buffers = [operand(np.full(tensor.shape, 77), tensor.dtype, layout) for tensor in like]
    out = [buffer.tensor(writable=True) for buffer in buffers]
    returned = run(op, *args, **options, out=out[0] if len(out) == 1 else out)
    assert bits(returned) == bits(out), "the results are not the `out` tensors"
    return tuple(buffer.tensor() for buffer in buffers)


def everywhere(op, *args, **options):
    """Yields an op's results on each instruction set, once 1, 2 and 5 threads gave equal bits."""
    for isa in c_api.available_isas():
        runs = []
        for threads in THREAD_COUNTS:
            with c_api.using(isa=isa, threads=threads):
                runs.append(run(op, *args, **options))
            assert bits(runs[-1]) == bits(runs[0]), f"{threads} threads differ from 1 on {isa}"
        yield runs[0]


def check(op, *args, expect, result_dtype=None, ulps=0, scale=0.0, **options):
    """Checks an op everywhere, and through `out`, against an array or a tuple of arrays.

    `result_dtype` is that of the first result. For `ulps` and `scale`, see assert_values.
    """
    expected = expect if isinstance(expect, tuple) else (expect,)
    runs = list(everywhere(op, *args, **options))
    runs += [run_into(runs[0], layout, op, *args, **options) for layout in ("dense", "transposed")]
    for results in runs:
        assert len(results) == len(expected)
        assert result_dtype is None or results[0].dtype == result_dtype
        for result, values in zip(results, expected, strict=True):
            assert_values(result, values, ulps, scale)


def check_integers(op, *args, expect, result_dtype="int64", **options):
    """`expect` holds Python's integers. Unless the dtype holds them all, the op must refuse."""
    limits, expect = np.iinfo(result_dtype), np.array(expect, object)
    if all(limits.min <= n <= limits.max for n in expect.flat):
        check(op, *args, expect=expect.astype(result_dtype), result_dtype=result_dtype, **options)
        return
    for isa in c_api.available_isas():
        with c_api.using(isa=isa), pytest.raises(wick.Error, match="--dtype float64"):
            run(op, *args, **options)
