"""The peers beside PyTorch and NumPy. Each takes the cases that it has a function for, with the
data already in its own form. They are loaded at first use: bench/gpu.py runs without them."""

import functools
import importlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from bench import arrays
from bench.arrays import Array

Calls = dict[str, Callable[[], Any]]

# bottleneck and numbagg skip NaN, of which the inputs have none.
SKIPPING = {
    **{op: f"nan{op}" for op in ("sum", "mean", "std", "var", "argmax", "argmin")},
    "nansum": "nansum",
    "amax": "nanmax",
    "amin": "nanmin",
}
NUMKONG = {"sum": "sum", "amax": "max", "amin": "min", "argmax": "argmax", "argmin": "argmin"}
NUMKONG |= {"norm": "norm"}
NUMKONG_PAIRS = {"dot": "dot", "euclidean_distance": "euclidean", "cosine_similarity": "angular"}
POLARS = {op: op for op in ("sum", "mean", "std", "var", "max", "min")}
POLARS |= {"amax": "max", "amin": "min", "argmax": "arg_max", "argmin": "arg_min"}
POLARS |= {"cumsum": "cum_sum", "cumprod": "cum_prod", "prod": "product"}


@functools.cache
def jax() -> Any:
    module = importlib.import_module("jax")
    module.config.update("jax_enable_x64", val=True)
    return module


def jitted(function: Callable[..., Any], *inputs: Array) -> Callable[[], Any]:
    """JAX has no strides, so a view is taken inside the function."""

    def stored(x: Array) -> Any:
        values = arrays.as_numpy(replace(x, order=()))
        return jax().numpy.asarray(values.view(jax().numpy.dtype(x.dtype)))

    def on_views(*xs: Any) -> Any:
        orders = (x.order for x in inputs)
        return function(*(x.transpose(o) if o else x for x, o in zip(xs, orders, strict=True)))

    compiled, operands = jax().jit(on_views), [stored(x) for x in inputs]
    return lambda: jax().block_until_ready(compiled(*operands))


def _jax_reduction(op: str, dim: int | None, x: Any) -> Any:
    jnp = jax().numpy
    real = x.astype("float32") if x.dtype == "uint8" else x
    match op:
        case "max" | "min" if dim is not None:
            return getattr(x, op)(dim), getattr(x, f"arg{op}")(dim)
        case "std" | "var":
            return getattr(real, op)(dim, ddof=1)
        case "mean":
            return real.mean(dim)
        case "norm":
            return jnp.linalg.vector_norm(real, axis=dim)
        case "logsumexp":
            return jax().nn.logsumexp(real, dim)
    return getattr(jnp, op)(x, axis=dim)


def of_reduction(op: str, x: Array, dim: int | None) -> Calls:
    """JAX's median is a whole sort, which takes it seconds."""
    calls = {} if op == "median" else {"JAX": jitted(functools.partial(_jax_reduction, op, dim), x)}
    values = arrays.as_numpy(x)
    if op in NUMKONG:
        named = {"dtype": "bf16"} if x.dtype == "bfloat16" else {}
        function = getattr(importlib.import_module("numkong"), NUMKONG[op])
        axis = dim and dim % values.ndim
        calls["numkong"] = functools.partial(function, values, axis=axis, **named)
    if x.dtype == "bfloat16":
        return calls
    for name in ("bottleneck", "numbagg") if op in SKIPPING and x.dtype != "uint8" else ():
        function = getattr(importlib.import_module(name), SKIPPING[op])
        options = {"ddof": 1} if op in ("std", "var") else {}
        calls[name] = functools.partial(function, values, axis=dim, **options)
    if op in POLARS and dim is None and not x.order:
        calls["Polars"] = getattr(
            importlib.import_module("polars").Series(np.ravel(values)), POLARS[op]
        )
    return calls


def of_rows(op: str, *operands: Array) -> Calls:
    """For a pair reducer along the last dim."""
    if op not in NUMKONG_PAIRS:
        return {}
    function = getattr(importlib.import_module("numkong"), NUMKONG_PAIRS[op])
    return {"numkong": functools.partial(function, *map(arrays.as_numpy, operands))}
