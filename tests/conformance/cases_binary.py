"""Pointwise ops of several operands, logic, and the creation ops that follow a tensor."""

import itertools
import math

import torch
from framework import Case, cases

from c_api.abi import DTYPES
from support.operands import FLOATS, INTEGERS, LAYOUTS, operand, sample

SHAPE_PAIRS = [((), ()), ((2, 0), (1,)), ((3, 1), (4,)), ((2, 3), (2, 4))]
# Each pair converts to its promoted dtype without rounding.
MIXED = [("uint8", "int8"), ("int16", "int64"), ("int8", "float16"), ("float32", "float64")]


def pairs(dtypes=DTYPES, fills=("normal", "extreme")):
    for dtype, fill in itertools.product(dtypes, fills):
        yield sample((37,), dtype, fill=fill), sample((37,), dtype, fill=fill, seed=1)
    for left, right in SHAPE_PAIRS:
        yield sample(left, dtypes[-1]), sample(right, dtypes[-1], fill="positive", seed=1)
    for layout in LAYOUTS:
        yield sample((3, 4, 5), dtypes[-1], layout), sample((4, 5), dtypes[-1], fill="positive")
    for left, right in MIXED:
        yield sample((9,), left), sample((9,), right, fill="positive", seed=1)


def singles():
    for dtype in DTYPES:
        yield sample((37,), dtype, fill="extreme")
    yield from (sample(shape) for shape in ((), (2, 0)))
    yield from (sample((3, 4), layout=layout) for layout in LAYOUTS)
    yield from (operand([0, 1, math.nan, math.inf, -math.inf], dtype) for dtype in FLOATS)


def on_floats(function):
    """Wick takes integers and bool."""

    def reference(*args, **options):
        tensors = [x for x in args if torch.is_tensor(x)]
        dtype = torch.result_type(*tensors[:2])
        dtype = dtype if dtype.is_floating_point else torch.get_default_dtype()
        return function(*(x.to(dtype) if torch.is_tensor(x) else x for x in args), **options)

    return reference


@cases("maximum", "minimum", "logical_and", "logical_or", "logical_xor")
def exact(op):
    yield from (Case(x, y) for x, y in pairs())


@cases("maximum", "minimum")
def number_as_bound(op):
    harmless = -300 if op == "maximum" else 300
    yield Case(sample((9,)), 0.5).like(lambda x, bound: getattr(torch, op)(x, torch.tensor(bound)))
    yield Case(sample((9,), "uint8"), harmless).like(lambda x, bound: x.clone())
    yield Case(sample((9,), "uint8"), -harmless).refused()


@cases("logical_not", "isnan", "isinf", "isfinite", "isposinf", "isneginf", "bitwise_not")
def one_operand(op):
    yield from (Case(x) for x in singles())


@cases("bitwise_and", "bitwise_or", "bitwise_xor", "bitwise_left_shift", "bitwise_right_shift")
def bitwise(op):
    yield from (Case(x, y) for x, y in pairs((*FLOATS, "bool", *INTEGERS)))
    yield from (Case(sample((9,), dtype), 3) for dtype in INTEGERS)


@cases("fmod", "remainder", "floor_divide")
def division(op):
    for dtype in DTYPES:
        x = sample((37,), dtype)
        yield Case(x, sample((37,), dtype, fill="positive"))
        yield Case(x, sample((37,), dtype, fill="unit"))
        yield from (Case(x, number) for number in (3, 2.5, 0))
    yield from (Case(x, y) for x, y in pairs(("int32", "float32"), ["normal"]))
    yield Case(sample((0,), "int32"), 0)
    yield Case(sample((9,), "int8"), operand(256, "int64"))
    yield Case(sample((9,), "int8"), 300).refused()


@cases("atan2", "hypot", "copysign", "xlogy", "logaddexp")
def floating(op):
    ulps = {"copysign": 0, "xlogy": 3, "logaddexp": 2}.get(op, 1)
    for x, y in pairs(fills=["normal"]):
        yield Case(x, y).like(on_floats(getattr(torch, op))).within(ulps, int(op == "logaddexp"))


@cases("pow", ulps=1)
def powers(op):
    for x, y in pairs(fills=["normal"]):
        yield Case(x, y)
    for dtype, exponent in itertools.product(DTYPES, (0, 1, 2, 3, 5, 0.5, -0.5, -1, -2, 2.0, 1.5)):
        ulps = 2 if exponent in (3, -0.5, -2) else 1
        yield Case(sample((9,), dtype), exponent).within(ulps)
    yield Case(2, sample((9,)))
    yield Case(sample((9,), "int8"), 256).refused()


@cases("clamp")
def bounds(op):
    for dtype in DTYPES:
        x = sample((37,), dtype, fill="extreme" if dtype in FLOATS else "normal")
        for options in ({"min": 1}, {"max": 2}, {"min": 1, "max": 2.5}, {"min": 3, "max": 1}):
            yield Case(x, **options)
        if dtype != "bool":
            low, high = sample((2, 1), dtype), sample((37,), dtype, fill="extreme", seed=1)
            yield Case(x, min=low, max=high)
    yield from (Case(sample((9,)), **{side: math.nan}) for side in ("min", "max"))
    yield Case(sample((9,)))
    yield Case(sample((9,)), min=sample((2,)))
    for dtype in ("uint8", "int8", "int32"):
        x = sample((37,), dtype, fill="extreme")
        yield Case(x, min=-(2**40), max=2**40).like(lambda x, **bounds: x.clone())
        yield Case(x, min=2**40).refused()
        yield Case(x, max=-(2**40)).refused()


@cases("nan_to_num")
def replacements(op):
    for x in singles():
        yield Case(x, nan=1.5, posinf=7, neginf=-8)
        # The defaults are the limits of the dtype, also when the reference runs in float64.
        own = getattr(torch, x.dtype)
        yield Case(x).like(lambda x, own=own: x.to(own).nan_to_num())
    yield Case(sample((3,)), nan="none")


@cases("masked_fill")
def fills(op):
    for dtype, value in itertools.product(DTYPES, (True, 3, 2.5, 1e6, -math.inf)):
        yield Case(sample((2, 9), dtype), sample((9,), "bool"), value)
    yield Case(sample((9,), "int32"), sample((9,), "bool"), operand(2.5))
    yield Case(sample((9,)), sample((2,), "bool"), 0)
    yield Case(sample((9,)), sample((9,), fill="ties"), 0).like(
        lambda x, mask, value: x.masked_fill(mask != 0, value)
    )


@cases("lerp", reference=on_floats(torch.lerp), ulps=2, scale=16)
def interpolation(op):
    for x, y in pairs(fills=["normal"]):
        yield from (Case(x, y, weight) for weight in (0.25, 0.75))
    for dtype in FLOATS:
        x, y = sample((9,), dtype), sample((9,), dtype, seed=1)
        yield Case(x, y, sample((2, 1), dtype, fill="positive"))
        yield from (Case(x, y, weight).within(0) for weight in (0, 1))


@cases("addcmul", "addcdiv", ulps=3, scale=16)
def scaled(op):
    reference = on_floats(torch.addcdiv) if op == "addcdiv" else None
    for dtype, options in itertools.product(DTYPES, ({}, {"value": 2}, {"value": 0.5})):
        x, y = sample((2, 9), dtype), sample((9,), dtype, seed=1)
        case = Case(x, y, sample((2, 1), dtype, fill="positive"), **options).like(reference)
        fraction_of_integers = op == "addcmul" and dtype in INTEGERS and options == {"value": 0.5}
        yield case.refused() if fraction_of_integers else case
    yield Case(sample((2,)), sample((3,)), sample((3,)))


@cases("isclose", "allclose", "equal")
def closeness(op):
    def reference(x, y, **options):
        dtype = torch.result_type(x, y)
        x, y = x.to(dtype), y.to(dtype)
        if dtype in (torch.float16, torch.bfloat16):  # it would round the gap and the bound
            x, y = x.float(), y.float()
        return torch.as_tensor(getattr(torch, op)(x, y, **options))

    near = operand([1, 1.000001, 1.01, 0, 1e-9]), operand([1, 1, 1, 1e-9, 1e-7])
    for x, y in (*pairs(), *((x, x) for x in singles()), near):
        yield Case(x, y).like(reference)
        if op != "equal":
            yield Case(x, y, rtol=0.25, atol=1, equal_nan=True).like(reference)
    yield Case(sample((3,)), "text").refused()
    if op != "equal":
        yield from (Case(*near, **{name: -1}) for name in ("rtol", "atol"))


@cases("zeros_like", "ones_like", "full_like", "rand_like", "randn_like")
def alike(op):
    value = [3] if op == "full_like" else []
    for x in (*singles(), sample((3, 4, 5), layout="permuted")):
        # PyTorch draws normals in another way for a result that is not row-major.
        if op != "randn_like" or x.stored.flags.c_contiguous:
            yield Case(x, *value).seeded(1).within(4 if op == "randn_like" else 0, 1)
    for dtype in ("float64", "int16"):
        yield Case(sample((3,)), *value, dtype=dtype).seeded(2).within(op == "randn_like", 1)
    yield Case(sample((3,)), *value, device="nowhere")
    if value:
        yield Case(sample((3,), "int8"), 300)


@cases("linspace", ulps=1, scale=1)
def spaced(op):
    for dtype, steps in itertools.product(DTYPES, (0, 1, 2, 5, 9)):
        case = Case(1.5, 17.5, steps, dtype=dtype)
        yield case.refused() if dtype == "bool" else case
    yield from (Case(*args) for args in ((3, -1, 70_001), (2, 2, 3), (0, 1, -1), (0, 1e39, 3)))
    yield Case(0, math.inf, 3).refused()
    yield Case(-1.5e308, 1.5e308, 3, dtype="float64").like(
        lambda start, end, steps, dtype: torch.tensor([start, 0, end], dtype=dtype)
    )
