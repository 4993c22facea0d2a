"""The stated errors of the ops of several operands, and the edges of integer arithmetic."""

import itertools

import numpy as np
import pytest

import c_api
import wick
from c_api import to_numpy
from support.judge import ulp
from support.operands import INTEGERS, operand, run
from support.seeds import generator

WIDE = np.longdouble
REALS = ("float32", "float64")


def on_each_isa(op, *args, **options):
    for isa in c_api.available_isas():
        with c_api.using(isa=isa):
            yield to_numpy(run(op, *args, **options)[0])


def assert_within(ulps, op, args, expected, scale=0, **options):
    """Against a long double, so that float64 is held to its own ulp."""
    dtype = args[0].dtype
    nearest = expected.astype(dtype)
    allowed = ulps * ulp(np.fmax(np.abs(nearest), scale).astype(np.float64), dtype).astype(WIDE)
    for actual in on_each_isa(op, *args, **options):
        right = (actual == nearest) | np.isnan(actual) & np.isnan(nearest)
        right |= np.isfinite(nearest) & (np.abs(actual - expected) <= allowed)
        if op in ("atan2", "copysign", "fmod", "floor_divide"):
            right &= np.isnan(nearest) | (np.signbit(actual) == np.signbit(nearest))
        at = np.argmin(right)
        inputs = [x.values[at] if hasattr(x, "values") else x for x in args]
        assert right.all(), f"{op}{inputs} is {actual[at]!r}, not {expected[at]!r}"


def real_pairs(dtype):
    """Special values in every pairing, everyday ones, close ones, and some of every size."""
    rng, info = generator(7), np.finfo(dtype)
    sizes = [0, info.smallest_subnormal, info.tiny, 0.1, 0.5, 1, 2, 3, info.max, np.inf]
    special = list(itertools.product([np.nan, *sizes, *(-float(x) for x in sizes)], repeat=2))
    everyday = rng.normal(0, 5, (4000, 2))
    multiples = everyday[:, 1:] * np.c_[rng.integers(1, 2**20, 4000), np.ones(4000)]
    exponents = rng.integers(info.minexp - info.nmant, info.maxexp, (4000, 2))
    any_size = np.ldexp(rng.uniform(-1, 1, (4000, 2)), exponents)
    return [operand(x, dtype) for x in np.concatenate([special, everyday, multiples, any_size]).T]


def xlogy(x, y):
    return np.where((x == 0) & ~np.isnan(y), 0, x * np.log(y))


@pytest.fixture(autouse=True)
def quiet():
    with np.errstate(all="ignore"):
        yield


@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize(
    ("op", "reference", "ulps", "scale"),
    [
        ("pow", np.power, 1, 0),
        ("atan2", np.arctan2, 1, 0),
        ("hypot", np.hypot, 1, 0),
        ("xlogy", xlogy, 3, 0),
        ("logaddexp", np.logaddexp, 2, 1),
        ("copysign", np.copysign, 0, 0),
        ("maximum", np.maximum, 0, 0),
        ("minimum", np.minimum, 0, 0),
        ("fmod", np.fmod, 0, 0),
        ("remainder", np.remainder, 0.5, 0),
        ("floor_divide", np.floor_divide, 3, 0),
    ],
)
def test_stated_error(op, reference, ulps, scale, dtype):
    x, y = real_pairs(dtype)
    assert_within(ulps, op, (x, y), reference(x.values.astype(WIDE), y.values.astype(WIDE)), scale)


@pytest.mark.parametrize(("dtype", "limit"), [("float32", 2**21), ("float64", 2**50)])
def test_small_quotients_are_exact(dtype, limit):
    rng = generator(1)
    y = operand(rng.normal(0, 5, 4000), dtype)
    x = operand(y.values * rng.integers(1 - limit, limit, 4000), dtype)
    assert_within(0, "floor_divide", (x, y), x.values.astype(WIDE) // y.values.astype(WIDE))


@pytest.mark.parametrize("dtype", REALS)
def test_usual_exponents(dtype):
    x, _ = real_pairs(dtype)
    wide = x.values.astype(WIDE)
    for exponent, ulps in {1: 0, 2: 0.5, 0.5: 0.5, -1: 0.5, 3: 2, -0.5: 2, -2: 2}.items():
        base, power = (np.sqrt(wide), 2 * exponent) if abs(exponent) == 0.5 else (wide, exponent)
        assert_within(ulps, "pow", (x, exponent), base ** int(power))


@pytest.mark.parametrize("dtype", REALS)
def test_sums_that_may_cancel(dtype):
    rng = generator(2)
    args = [operand(rng.normal(0, 5, 4000), dtype) for _ in range(3)]
    x, y, z = (arg.values.astype(WIDE) for arg in args)
    for op, term in (("addcmul", WIDE(0.75) * y * z), ("addcdiv", WIDE(0.75) * y / z)):
        assert_within(3, op, args, x + term, np.maximum(abs(x), abs(term)), value=0.75)
    weight = operand(rng.uniform(0, 1, 4000), dtype)
    expected = x + weight.values * (y - x)
    assert_within(2, "lerp", (*args[:2], weight), expected, np.maximum(abs(x), abs(y)))


def power(base, exponent, width):
    return pow(base, abs(exponent), 2**width) if exponent >= 0 or abs(base) == 1 else 0


INTEGER_RULES = {
    "floor_divide": lambda a, b, width: a // b,
    "remainder": lambda a, b, width: a % b,
    "fmod": lambda a, b, width: abs(a) % abs(b) * (-1 if a < 0 else 1),
    "bitwise_left_shift": lambda a, b, width: a << b if 0 <= b < width else 0,
    "bitwise_right_shift": lambda a, b, width: a >> (b if 0 <= b < width else width),
    "pow": power,
}
DIVISIONS = ("floor_divide", "remainder", "fmod")


@pytest.mark.parametrize("dtype", INTEGERS)
@pytest.mark.parametrize("op", INTEGER_RULES)
def test_integer_edges(op, dtype):
    info = np.iinfo(dtype)
    sizes = [0, 1, 2, 3, 7, 8, 9, 15, 16, 31, 32, 33, 63, 64, 65, info.max - 1, info.max]
    values = sorted({n for n in (*sizes, *(-n for n in sizes), info.min) if n >= info.min})
    pairs = [(a, b) for a in values for b in values if b or op not in DIVISIONS]
    exact = (INTEGER_RULES[op](a, b, info.bits) for a, b in pairs)
    expected = [(n - info.min) % 2**info.bits + info.min for n in exact]
    for actual in on_each_isa(op, *(operand(x, dtype) for x in np.array(pairs, dtype).T)):
        assert actual.tolist() == expected


@pytest.mark.parametrize("op", DIVISIONS)
def test_a_deferred_division_by_zero_fails_at_once(op):
    x = operand(np.arange(1, 100), "int32").tensor()
    with c_api.fusing():
        divisor = wick.sub(x, 50)
        assert c_api.residence(getattr(wick, op)(divisor, x)) == "pending"
        with pytest.raises(wick.Error, match=f"^{op}: integer division by zero"):
            getattr(wick, op)(x, divisor)


def test_a_tolerance_is_not_rounded_to_the_operands():
    x, y = operand([0, 0], "float16"), operand([2**-24, 0], "float16")
    assert to_numpy(run("isclose", x, y, atol=0.9 * 2**-24)[0]).tolist() == [False, True]
