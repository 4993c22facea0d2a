"""Each unary function keeps to the error that its help states, on every instruction set."""

import re

import mpmath
import numpy as np
import pytest
from scipy import special

import c_api
from c_api import to_numpy
from support.judge import ulp
from support.operands import operand, run
from support.seeds import generator
from wick._table import ops

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

PI = 4 * np.arctan(np.longdouble(1))


def sigmoid(x):
    return np.where(x < -30, np.exp(x), 1) / (1 + np.exp(np.where(x < -30, x, -x)))


def sinc(x):
    whole = np.rint(x)
    sine = np.sin(PI * (x - whole)) * (1 - 2 * np.mod(whole, 2))
    return np.where(x == 0, 1, sine / (PI * x) + 0)


def logit(x):
    return np.where(x < 0.25, np.log(x / (1 - x)), 2 * np.arctanh(2 * x - 1))


def gelu_tanh(x):
    return x * sigmoid(np.sqrt(8 / PI) * (x + x**3 * 44715 / 1000000))


def lgamma(x):
    return np.where(np.isinf(x) | (x == 0), np.inf, special.gammaln(x))


def digamma(x):
    """SciPy's reflection loses digits near the poles."""
    rest = np.where(x == np.rint(x), np.nan, x - np.rint(x))
    return np.where(
        x < 0, special.digamma(1 - x) - np.pi / np.tan(np.pi * rest), special.digamma(x)
    )


def i0(x):
    root = np.exp(np.abs(x) / 2)
    return np.where(np.isinf(x), np.inf, root * special.i0e(x) * root)


# These take float64 for a float32 op, and long double for a float64 op.
SAME_NAME = "exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh reciprocal"
WIDER = {
    **{name: getattr(np, name) for name in SAME_NAME.split()},
    **{f"a{f}": getattr(np, f"arc{f}") for f in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "deg2rad": lambda x: x * (PI / 180),
    "rad2deg": lambda x: x * (180 / PI),
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "sigmoid": sigmoid,
    "silu": lambda x: x * sigmoid(x),
    "sinc": sinc,
    "logit": logit,
    "gelu tanh": gelu_tanh,
}
# These have no long double form: one in float64, and one of any precision.
SPECIAL = {
    "erf": (special.erf, mpmath.erf),
    "erfc": (special.erfc, mpmath.erfc),
    "gelu": (lambda x: x * special.ndtr(x), lambda x: x * mpmath.ncdf(x)),
    "lgamma": (
        lambda x: np.where(abs(x) < 1e-300, -np.log(abs(x)), lgamma(x)),
        lambda x: mpmath.loggamma(x).real,
    ),
    "digamma": (digamma, mpmath.digamma),
    "i0": (i0, lambda x: mpmath.besseli(0, x)),
}
# Where the help says that the ulp is at least that of another number.
SCALES = {
    "gelu": np.abs,
    "lgamma": lambda x: 1.0 * (x < 0),
    "digamma": lambda x: 1 + np.log1p(np.maximum(-x, 0)),
}
EXACT = {
    "round": np.rint,
    "floor": np.floor,
    "ceil": np.ceil,
    "trunc": np.trunc,
    "frac": lambda x: x - np.trunc(x),
    "sign": lambda x: 1.0 * (x > 0) - (x < 0),
    "sgn": lambda x: 1.0 * (x > 0) - (x < 0),
    "relu": lambda x: np.where(x < 0, 0, x),
}
# Where a function has a zero, a pole or an end, or a kernel changes its method.
EDGES = (
    *(0, 0.25, 0.5, 0.875, 1, 1.5, 2, 2.5, 3, 4, 6, 9, 10, 20, 87, 88.72284, 89.415, 91.9, 104),
    *(126, 128, 149, 709, 709.78, 710.47, 713.98, 745, 1024, 1074, np.inf, np.nan),
    *(np.pi / 2 * k for k in (1, 2, 3, 4, 161, 20000)),
    *(2.0**k for k in (-100, -60, -40, 15, 22, 23, 24, 30, 51, 52, 53, 100)),
)


def arguments(dtype, count):
    rng, limits = generator(7), np.finfo(dtype)
    edges = np.array([*EDGES, limits.smallest_subnormal, limits.tiny, limits.max], dtype)
    sizes = [edges, np.nextafter(edges, -np.inf), np.nextafter(edges, np.inf)]
    sizes += [rng.uniform(0, high, count) for high in (1, 4, 12, 110, 760, 40000)]
    sizes += [np.exp(rng.uniform(-20, 0, count)), 1 + rng.normal(0, 0.01, count)]
    sizes += [np.exp2(rng.uniform(limits.minexp - limits.nmant, limits.maxexp, count))]
    x = np.concatenate(sizes).astype(dtype)
    return np.concatenate([x, -x])


def reference(name, x):
    if name in WIDER:
        return WIDER[name](x.astype(np.float64 if x.dtype == np.float32 else np.longdouble))
    rough, precise = SPECIAL[name]
    values = rough(x.astype(np.float64)).astype(np.longdouble)
    if x.dtype == np.float64:
        unsettled = (values != 0) | (np.abs(x) < 40) & (x != 0) & (x != 1) & (x != 2)
        with mpmath.workprec(80):
            for i in np.flatnonzero(np.isfinite(values) & unsettled & (np.abs(x) < 1e18)):
                fraction, exponent = mpmath.frexp(precise(mpmath.mpf(x[i])))
                values[i] = np.ldexp(np.longdouble(str(fraction)), max(exponent, -2000))
    return values


def results(name, x):
    """Yields the result on each instruction set, having checked that no lane minds the others."""
    op, *approximate = name.split()
    options = {"approximate": approximate[0]} if approximate else {}
    order = generator(1).permutation(x.size)
    for isa in c_api.available_isas():
        with c_api.using(isa=isa):
            y, shuffled = (
                to_numpy(run(op, operand(z, x.dtype.name), **options)[0]) for z in (x, x[order])
            )
        np.testing.assert_array_equal(y[order], shuffled)
        yield y


def errors(name, x, y, expected):
    """In ulp. A wrong NaN or infinity, or a zero of the wrong sign, is infinitely wrong."""
    scale = SCALES.get(name.split()[0], np.zeros_like)(x.astype(np.float64))
    size = np.fmax(np.abs(expected), scale).astype(np.float64)
    error = np.nan_to_num(np.abs(y - expected) / ulp(size, x.dtype.name), nan=np.inf)
    error[~np.isfinite(y) & (y == expected.astype(x.dtype)) | np.isnan(y) & np.isnan(expected)] = 0
    error[(expected == 0) & (y == 0) & (np.signbit(y) != np.signbit(expected))] = np.inf
    return error


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("name", [*WIDER, *SPECIAL])
def test_stated_error(name, dtype):
    details = ops()[name.split()[0]].details
    stated = float(re.search(rf"([\d.]+) (ulp )?in {dtype}", details)[1])
    x = arguments(dtype, 20 if name in SPECIAL and dtype == "float64" else 1000)
    expected = reference(name, x)
    for y in results(name, x):
        error = errors(name, x, y, expected)
        at = error.argmax()
        assert error[at] <= stated, f"{name}({x[at]!r}) is {y[at]!r}, not {expected[at]!r}"


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("name", EXACT)
def test_exact(name, dtype):
    x = arguments(dtype, 100)
    expected = EXACT[name](x)
    for y in results(name, x):
        np.testing.assert_array_equal(y, expected)
        assert (np.signbit(y) == np.signbit(expected))[expected == 0].all()


def test_whole_answers_are_whole():
    n = np.arange(11, dtype=np.float32)
    for name, x, expected in (("exp2", n, 2**n), ("log2", 2**n, n), ("log10", 10**n, n)):
        for y in results(name, x):
            np.testing.assert_array_equal(y, expected)
