"""The reducer families and the losses. What PyTorch lacks is written as its formula."""

import itertools
import math
import operator

import numpy as np
import torch
from cases_reduce import all_dims_by_default, floating, inputs, many_dims, norm
from framework import Case, cases
from torch.nn import functional

from c_api.abi import DTYPES
from support.judge import FLOAT64_SLACK
from support.operands import FLOATS, LAYOUTS, operand, sample
from support.seeds import generator

INF, NAN = math.inf, math.nan
total = all_dims_by_default(torch.sum)


def reducing(reduce, term):
    return lambda x, **options: reduce(term(x), **options)


def of_sizes(reduce):
    """The size of an integer is taken where it cannot wrap."""

    def reference(x, dtype=None, **options):
        x = x.to(dtype or x.dtype)
        if x.is_floating_point():
            return reduce(x.abs(), **options)
        return (1 + reduce(x.long().abs() - 1, **options)).to(x.dtype)

    return reference


def abs_sum(x, dtype=None, **options):
    x = x.to(dtype or x.dtype)
    sizes = x.abs() if x.is_floating_point() else x.long().abs()
    return total(sizes, dtype=dtype, **options)


def aminmax(x, dtype=None, **options):
    """torch.aminmax takes one dim at most."""
    x = x.to(dtype or x.dtype)
    return x.amin(**options), x.amax(**options)


def any_of(test):
    return lambda x, dim=None, keepdim=False: test(x).any(dim=dim, keepdim=keepdim)


def entropy(x, **options):
    return total(-torch.xlogy(x, x), **options)


def with_mean(spread):
    """PyTorch's own running mean makes NaN of some that are infinite."""

    def reference(x, correction=1, **options):
        mean = all_dims_by_default(torch.mean)(x, **options)
        return spread(x, correction=correction, **options), mean

    return floating(reference)


FLOAT_FAMILY = {
    "abs_mean": floating(reducing(all_dims_by_default(torch.mean), torch.abs)),
    "norm1": floating(lambda x, **options: norm(x, 1, **options)),
    "norm2": floating(norm),
    "norm_max": floating(of_sizes(torch.amax)),
    "squared_norm": floating(reducing(total, torch.square)),
    "entropy": floating(entropy),
    "shannon_entropy": floating(lambda x, **options: entropy(x, **options) / math.log(2)),
    "log_entropy": floating(lambda x, **options: entropy(x, **options).log()),
    "nanmean": floating(all_dims_by_default(torch.nanmean)),
    "var_mean": with_mean(torch.var),
    "std_mean": with_mean(torch.std),
}
SAME_FAMILY = {
    "abs_sum": abs_sum,
    "abs_max": of_sizes(torch.amax),
    "abs_min": of_sizes(torch.amin),
    "aminmax": aminmax,
}
REFERENCES = {
    **FLOAT_FAMILY,
    **SAME_FAMILY,
    "any_inf": any_of(torch.isinf),
    "any_nan": any_of(torch.isnan),
    "count": reducing(total, lambda x: ~x.isnan()),
    "count_zero": reducing(total, lambda x: x == 0),
}


def reduction(op, x, **options):
    exact = op in ("abs_max", "abs_min", "norm_max", "aminmax")
    signed_terms = op.endswith(("entropy", "_mean", "nanmean")) and op != "abs_mean"
    scale = float(op == "log_entropy" or (signed_terms and x.dtype == "float64"))
    if x.dtype == "int64" and op in ("var_mean", "std_mean"):
        # The reference rounds each element to a double, so its mean errs by a unit of theirs.
        scale = np.abs(x.values.astype(float)).max(initial=0) / FLOAT64_SLACK
    return Case(x, **options).like(REFERENCES[op]).within(0 if exact else 2, scale)


def probabilities(shape, dtype, layout="dense", seed=0):
    """Integers can be only 0 or 1."""
    values = generator(seed).random(shape)
    return operand(values if dtype in FLOATS else np.round(values), dtype, layout)


@cases(*REFERENCES)
def over_dims(op):
    for signed in inputs("normal"):
        needs_logarithm = op.endswith("entropy") and signed.dtype in FLOATS
        x = probabilities(signed.shape, signed.dtype) if needs_logarithm else signed
        for options in many_dims(x):
            yield reduction(op, x, **options)
    for dtype, fill in itertools.product(DTYPES, ("ties", "sparse", "extreme")):
        for options in ({}, {"dim": 0}, {"dim": 1}):
            yield reduction(op, sample((4, 5), dtype, fill=fill), **options)
    for dtype in FLOATS:
        odd = list(itertools.product((0, -0.0, 0.5, 1, -2, INF, -INF, NAN), repeat=2))
        yield reduction(op, operand(odd, dtype), dim=1)


@cases(*FLOAT_FAMILY, *SAME_FAMILY)
def input_cast_first(op):
    for source, target in itertools.product(DTYPES, repeat=2):
        case = reduction(op, sample((3, 4), source, fill="positive"), dim=0, dtype=target)
        yield case if target in FLOATS or op in SAME_FAMILY else case.refused()


@cases("var_mean", "std_mean")
def correction(op):
    for dtype, value in itertools.product(DTYPES, (0, 2, 0.5, -1, 4, 30)):
        yield reduction(op, sample((4, 5), dtype), correction=value, dim=0)


def standard_moment(power, less):
    def reference(x, **options):
        mean = all_dims_by_default(torch.mean)
        distances = x - mean(x, **options | {"keepdim": True})
        spread = mean(distances**2, **options)
        return mean(distances**power, **options) / spread ** (power / 2) - less

    return floating(reference)


@cases("skew", "kurtosis", ulps=4, scale=1.0)
def shapes_of_distributions(op):
    reference = standard_moment(3, 0) if op == "skew" else standard_moment(4, 3)
    for dtype, options in itertools.product(
        DTYPES, ({}, {"dim": 0, "keepdim": True}, {"dim": [1], "dtype": "float64"}, {"dim": 2})
    ):
        yield Case(sample((14, 15), dtype), **options).like(reference)


COMPARISONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
CONDITIONS = (
    *COMPARISONS,
    *("eps_eq", "eps_ne", "abs_lt", "abs_le", "abs_gt", "abs_ge"),
    *("isnan", "isinf", "isfinite", "not_finite"),
)


def meets(x, condition, value, eps):
    """On Python's numbers, which compare an integer with a float exactly."""
    if condition.startswith("eps_"):
        whole = isinstance(x, int) and math.isfinite(value) and value == int(value)
        near = x == value or abs(x - (int(value) if whole else value)) <= eps
        return near == (condition == "eps_eq")
    if condition.startswith("abs_"):
        return COMPARISONS[condition[4:]](abs(x), value)
    if condition in COMPARISONS:
        return COMPARISONS[condition](x, value)
    return not math.isfinite(x) if condition == "not_finite" else getattr(math, condition)(x)


def match_condition(x, condition, value=0, eps=1e-5, dtype=torch.int64, **options):
    if x.is_floating_point():
        value = torch.tensor(value, dtype=torch.float64).to(x.dtype).item()
    met = [meets(element, condition, value, eps) for element in x.flatten().tolist()]
    return total(torch.tensor(met, dtype=torch.bool).reshape(x.shape), **options).to(dtype)


def landmarks(dtype):
    """One to a row, so that each is judged alone."""
    if dtype in FLOATS:
        values = [0, -0.0, 0.1, 1e-6, 2, 2.5, -2.5, 3, 6e4, 2.0**53, INF, -INF, NAN]
    elif dtype == "bool":
        values = [0, 1]
    else:
        low, high = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
        wanted = (low, low + 1, -3, -2, 0, 1, 2, 3, 2**24 + 1, 2**53, 2**53 + 1, high - 1, high)
        values = [value for value in wanted if low <= value <= high]
    return operand(np.array(values)[:, None], dtype)


@cases("match_condition", reference=match_condition)
def conditions(op):
    values = (0, 2, -2, 0.1, 2.5, -2.5, 255, 256, 2**24, 2**53 + 1, 2.0**53, 2**63 - 1, -(2**63))
    for dtype, condition in itertools.product(DTYPES, CONDITIONS):
        x = landmarks(dtype)
        for value in (*values, 2.0**63, 1e300, INF, -INF, NAN):
            yield Case(x, condition, value=value, dim=1)
    for dtype, eps in itertools.product(DTYPES, (0, 0.5, 1, INF)):
        for condition, value in itertools.product(("eps_eq", "eps_ne"), (2, 2.5, 2**53, INF)):
            yield Case(landmarks(dtype), condition, value=value, eps=eps, dim=1)
    for x in inputs("ties"):
        for options in many_dims(x):
            yield Case(x, "ne", value=1, **options)
    x = sample((4, 5))
    yield Case(x, "gt", dtype="float32")
    yield Case(x, "near").refused()
    yield Case(x, "eps_eq", eps=-1).refused()
    yield Case(x, "eps_eq", eps=NAN).refused()


@cases("count", "count_zero")
def result_cast(op):
    for target in DTYPES:
        case = Case(sample((5, 4), fill="ties"), dtype=target)
        counted = case.like(lambda x, dtype: REFERENCES[op](x).to(dtype))
        yield case.refused() if target == "bool" else counted


REGRESSIONS = ("mse_loss", "l1_loss", "smooth_l1_loss", "huber_loss")
CROSS_ENTROPIES = ("binary_cross_entropy", "binary_cross_entropy_with_logits")
REDUCTIONS = ("none", "mean", "sum")


def loss(op, x, y, **options):
    def reference(x, y, **options):
        """Wick promotes the operands, and takes integers."""
        dtype = torch.result_type(x, y)
        dtype = dtype if dtype.is_floating_point else torch.get_default_dtype()
        return getattr(functional, op)(x.double(), y.double(), **options).to(dtype)

    # These two subtract terms of a few units, in the reference too.
    cancels = op in ("kl_div", "binary_cross_entropy_with_logits")
    return Case(x, y, **options).like(reference).within(3, float(cancels))


def predictions(op, shape, dtype, layout="dense"):
    make = probabilities if op == "binary_cross_entropy" else sample
    return make(shape, dtype, layout)


def targets(op, shape, dtype, layout="dense"):
    return (sample if op in REGRESSIONS else probabilities)(shape, dtype, layout, seed=1)


@cases(*REGRESSIONS, *CROSS_ENTROPIES, "kl_div")
def losses(op):
    def case(shapes, dtypes=("float32", "float32"), layout="dense", **options):
        x = predictions(op, shapes[0], dtypes[0], layout)
        return loss(op, x, targets(op, shapes[1], dtypes[1]), **options)

    for how in REDUCTIONS:
        for dtype, shape in itertools.product(DTYPES, ((), (0,), (1,), (2, 0, 3), (37,))):
            yield case((shape, shape), (dtype, dtype), reduction=how)
        for dtypes in itertools.product(FLOATS, FLOATS):
            yield case(((4, 5), (4, 5)), dtypes, reduction=how)
        for layout in LAYOUTS:
            yield case(((3, 4, 5), (3, 4, 5)), layout=layout, reduction=how)
        for shapes in (((4, 5), (5,)), ((4, 1), (1, 5)), ((), (3,)), ((4,), (5,))):
            yield case(shapes, reduction=how)
    yield case(((4,), (4,)))
    yield case(((4,), (4,)), reduction="most")


@cases(*REGRESSIONS)
def extreme_errors(op):
    for dtype, how in itertools.product(DTYPES, REDUCTIONS):
        x, y = (sample((9,), dtype, fill="extreme", seed=seed) for seed in (0, 1))
        yield loss(op, x, y, reduction=how)
    for dtype, how in itertools.product(FLOATS, REDUCTIONS):
        for x, y in itertools.product((1, INF, -INF, NAN), repeat=2):
            yield loss(op, operand([x], dtype), operand([y], dtype), reduction=how)


@cases("smooth_l1_loss", "huber_loss")
def thresholds(op):
    name = "beta" if op == "smooth_l1_loss" else "delta"
    for dtype, how in itertools.product(FLOATS, REDUCTIONS):
        x, y = sample((21,), dtype), sample((21,), dtype, seed=1)
        for value in (0, 1e-30, 0.1, 2.5, 1e6, -1, NAN):
            yield loss(op, x, y, reduction=how, **{name: value})


@cases(*CROSS_ENTROPIES, "kl_div")
def ends_of_the_range(op):
    logits = (0, 1e-9, 30, -30, 200, -200, 6e4, -6e4, NAN)
    xs = (0, 1e-30, 1e-7, 0.999, 1, -0.5, 1.5, INF) if op == "binary_cross_entropy" else logits
    for dtype, how in itertools.product(FLOATS, REDUCTIONS):
        for x, y in itertools.product(xs, (0, 0.25, 1, -1, 2)):
            yield loss(op, operand([x], dtype), operand([y], dtype), reduction=how)


@cases("kl_div")
def log_target(op):
    for dtype, how in itertools.product(DTYPES, REDUCTIONS):
        x, y = sample((21,), dtype), sample((21,), dtype, seed=1)
        yield loss(op, x, y, reduction=how, log_target=True)
