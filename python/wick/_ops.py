# Generated from the op table by `make generate`. Do not edit.
# fmt: off
# ruff: noqa: RUF022
# mypy: no-warn-return-any
from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, overload

from wick._core import Direct, Generator, Handle
from wick._core import call_into as _call
from wick._types import DType, Out, TensorLike

if TYPE_CHECKING:
    from wick._tensor import Tensor

__all__ = [
    "abs",
    "abs_max",
    "abs_mean",
    "abs_min",
    "abs_sum",
    "acos",
    "acosh",
    "add",
    "addcdiv",
    "addcmul",
    "all",
    "allclose",
    "amax",
    "amin",
    "aminmax",
    "any",
    "any_inf",
    "any_nan",
    "arange",
    "argmax",
    "argmin",
    "argsort",
    "as_strided",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "avg_pool2d",
    "avg_pool2d_backward",
    "binary_cross_entropy",
    "binary_cross_entropy_with_logits",
    "bincount",
    "bitwise_and",
    "bitwise_left_shift",
    "bitwise_not",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "bmm",
    "bucketize",
    "cat",
    "cdist",
    "ceil",
    "cholesky",
    "chunk",
    "clamp",
    "contiguous",
    "conv1d",
    "conv2d",
    "conv2d_weight",
    "conv_transpose2d",
    "copysign",
    "corrcoef",
    "cos",
    "cosh",
    "cosine_distance",
    "cosine_similarity",
    "count",
    "count_nonzero",
    "count_zero",
    "cov",
    "cross",
    "cross_entropy",
    "cummax",
    "cummin",
    "cumprod",
    "cumsum",
    "deg2rad",
    "det",
    "detach",
    "diag",
    "diff",
    "digamma",
    "div",
    "dot",
    "eigh",
    "einsum",
    "embedding",
    "embedding_backward",
    "entropy",
    "eq",
    "equal",
    "equals_with_eps",
    "erf",
    "erfc",
    "euclidean_distance",
    "exp",
    "exp2",
    "expand",
    "expm1",
    "eye",
    "flatten",
    "flip",
    "floor",
    "floor_divide",
    "fmod",
    "frac",
    "full",
    "full_like",
    "gather",
    "ge",
    "gelu",
    "group_norm",
    "gt",
    "hamming_distance",
    "histc",
    "huber_loss",
    "hypot",
    "i0",
    "index",
    "index_add",
    "index_select",
    "inverse",
    "isclose",
    "isfinite",
    "isinf",
    "isnan",
    "isneginf",
    "isposinf",
    "jaccard_distance",
    "kl_div",
    "knn",
    "kron",
    "kurtosis",
    "l1_loss",
    "layer_norm",
    "le",
    "lerp",
    "lgamma",
    "linear",
    "linspace",
    "log",
    "log10",
    "log1p",
    "log2",
    "log_entropy",
    "log_softmax",
    "logaddexp",
    "logcumsumexp",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "logit",
    "logsumexp",
    "lstsq",
    "lt",
    "manhattan_distance",
    "masked_fill",
    "masked_select",
    "match_condition",
    "matmul",
    "max",
    "max_pool2d",
    "max_pool2d_backward",
    "maximum",
    "mean",
    "median",
    "min",
    "minimum",
    "mm",
    "mode",
    "movedim",
    "mse_loss",
    "msort",
    "mul",
    "nan_to_num",
    "nanmean",
    "nanmedian",
    "nansum",
    "narrow",
    "narrow_copy",
    "native_group_norm",
    "native_group_norm_backward",
    "ne",
    "neg",
    "nll_loss",
    "nll_loss_backward",
    "nll_loss_forward",
    "nonzero",
    "norm",
    "norm1",
    "norm2",
    "norm_max",
    "normalize",
    "one_hot",
    "ones",
    "ones_like",
    "outer",
    "pad",
    "permute",
    "pow",
    "prod",
    "qr",
    "quantile",
    "rad2deg",
    "rand",
    "rand_like",
    "randint",
    "randint_like",
    "randn",
    "randn_like",
    "randperm",
    "reciprocal",
    "relu",
    "remainder",
    "repeat",
    "repeat_interleave",
    "reshape",
    "rms_norm",
    "roll",
    "round",
    "rsqrt",
    "scaled_dot_product_attention",
    "scatter",
    "scatter_add",
    "searchsorted",
    "select",
    "select_backward",
    "select_copy",
    "select_scatter",
    "sgn",
    "shannon_entropy",
    "sigmoid",
    "sign",
    "silu",
    "sin",
    "sinc",
    "sinh",
    "skew",
    "slice",
    "slice_backward",
    "slice_copy",
    "slice_scatter",
    "smooth_l1_loss",
    "softmax",
    "solve",
    "sort",
    "split",
    "split_copy",
    "sqrt",
    "square",
    "squared_norm",
    "squeeze",
    "stack",
    "std",
    "std_mean",
    "sub",
    "sum",
    "svd",
    "svdvals",
    "t",
    "take_along_dim",
    "tan",
    "tanh",
    "tensor_split",
    "tensordot",
    "to",
    "topk",
    "trace",
    "transpose",
    "tril",
    "triu",
    "trunc",
    "unbind",
    "unique",
    "unsafe_split",
    "unsqueeze",
    "var",
    "var_mean",
    "where",
    "xlogy",
    "zeros",
    "zeros_like",
]


def abs(input: TensorLike, *, out: Out = None) -> Tensor:
    """Absolute value.

    Args:
        input: the tensor

    Result dtype: the input's.
    """
    return _call("abs", out, input)


abs = Direct(abs, "abs", 1)


def abs_max(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Largest absolute value.

    No elements is an error. An integer result is exact, or an error if its dtype cannot hold it.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's (family same).
    """
    return _call(
        "abs_max",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


abs_max = Direct(abs_max, "abs_max", 2)


def abs_mean(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Mean of absolute values.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating; float64 for int32 and int64; else float32 (family float).
    """
    return _call(
        "abs_mean",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


abs_mean = Direct(abs_mean, "abs_mean", 2)


def abs_min(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Smallest absolute value.

    No elements is an error.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's (family same).
    """
    return _call(
        "abs_min",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


abs_min = Direct(abs_min, "abs_min", 2)


def abs_sum(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Sum of absolute values.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating, else int64 (family same).
    """
    return _call(
        "abs_sum",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


abs_sum = Direct(abs_sum, "abs_sum", 2)


def acos(input: TensorLike, *, out: Out = None) -> Tensor:
    """Inverse cosine, in radians.

    The error is at most 2 ulp in float32 and 1 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("acos", out, input)


acos = Direct(acos, "acos", 1)


def acosh(input: TensorLike, *, out: Out = None) -> Tensor:
    """Inverse hyperbolic cosine.

    The error is at most 3.5 ulp in float32 and 3 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("acosh", out, input)


acosh = Direct(acosh, "acosh", 1)


def add(
    input: TensorLike,
    other: TensorLike,
    *,
    alpha: float | None = None,
    out: Out = None,
) -> Tensor:
    """Add: input + alpha * other.

    Args:
        input: the first operand
        other: the second; the two broadcast
        alpha: multiplies the second operand; 1 if not given

    Result dtype: the operands' promoted dtype.
    """
    return _call("add", out, input, other, alpha)


add = Direct(add, "add", 2)


def addcdiv(
    input: TensorLike,
    tensor1: TensorLike,
    tensor2: TensorLike,
    *,
    value: float = 1,
    out: Out = None,
) -> Tensor:
    """input + value * tensor1 / tensor2.

    Within 3 ulp of the larger term.

    Args:
        input: the tensor
        tensor1: the dividend
        tensor2: the divisor; all three broadcast
        value: multiplies the quotient

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32.
    """
    return _call("addcdiv", out, input, tensor1, tensor2, value)


addcdiv = Direct(addcdiv, "addcdiv", 3)


def addcmul(
    input: TensorLike,
    tensor1: TensorLike,
    tensor2: TensorLike,
    *,
    value: float = 1,
    out: Out = None,
) -> Tensor:
    """input + value * tensor1 * tensor2.

    Within 3 ulp of the larger term.

    Args:
        input: the tensor
        tensor1: a factor
        tensor2: the other factor; all three broadcast
        value: multiplies the product

    Result dtype: the operands' promoted dtype.
    """
    return _call("addcmul", out, input, tensor1, tensor2, value)


addcmul = Direct(addcmul, "addcmul", 3)


def all(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Whether no element is zero.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: bool (family bool).
    """
    return _call(
        "all",
        out,
        input,
        dim,
        keepdim,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


all = Direct(all, "all", 2)


def allclose(
    input: TensorLike,
    other: TensorLike,
    *,
    rtol: float = 1e-05,
    atol: float = 1e-08,
    equal_nan: bool = False,
) -> bool:
    """Whether isclose holds everywhere.

    The command prints true or false, and exits with 0 for both.

    Args:
        input: the first operand
        other: the second; the two broadcast
        rtol: the tolerance relative to other
        atol: the absolute tolerance
        equal_nan: let NaN match NaN

    Result dtype: bool.
    """
    return bool(_call("allclose", None, input, other, rtol, atol, equal_nan))


def amax(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Largest element.

    NaN wins, and no elements is an error.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's (family same).
    """
    return _call(
        "amax",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


amax = Direct(amax, "amax", 2)


def amin(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Smallest element.

    NaN wins, and no elements is an error.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's (family same).
    """
    return _call(
        "amin",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


amin = Direct(amin, "amin", 2)


def aminmax(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> tuple[Tensor, ...]:
    """Smallest and largest element, in one pass.

    NaN wins, and no elements is an error.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's (family same).
    """
    return _call(
        "aminmax",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


aminmax = Direct(aminmax, "aminmax", 2)


def any(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Whether any element is not zero.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: bool (family bool).
    """
    return _call(
        "any",
        out,
        input,
        dim,
        keepdim,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


any = Direct(any, "any", 2)


def any_inf(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Whether any element is infinite.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: bool (family bool).
    """
    return _call(
        "any_inf",
        out,
        input,
        dim,
        keepdim,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


any_inf = Direct(any_inf, "any_inf", 2)


def any_nan(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Whether any element is NaN.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: bool (family bool).
    """
    return _call(
        "any_nan",
        out,
        input,
        dim,
        keepdim,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


any_nan = Direct(any_nan, "any_nan", 2)


def arange(
    end: float,
    *,
    start: float = 0,
    step: float = 1,
    dtype: DType | None = None,
    device: str = "cpu",
    requires_grad: bool = False,
    out: Out = None,
) -> Tensor:
    """Evenly spaced values from start up to, but not including, end.

    Element i is start + i * step, computed exactly if all three numbers are integers and otherwise
    in float64, then converted to the dtype.

    Args:
        end: where the values stop
        start: the first value
        step: the distance from a value to the next
        dtype: the result's dtype
        device: where the result lives
        requires_grad: mark the result as needing a gradient; floating dtypes only

    Result dtype: float32, or wider where that would round an integer or repeat a value.
    """
    return _call("arange", out, end, start, step, dtype, device, requires_grad)


arange = Direct(arange, "arange", 1)


def argmax(
    input: TensorLike,
    dim: int | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Index of the largest element.

    Without a dim, the index is into the flattened tensor. Ties go to the lowest index. NaN wins,
    and no elements is an error.

    Args:
        input: the tensor
        dim: the dim to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: int64 (family long).
    """
    return _call(
        "argmax",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


argmax = Direct(argmax, "argmax", 2)


def argmin(
    input: TensorLike,
    dim: int | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Index of the smallest element.

    Without a dim, the index is into the flattened tensor. Ties go to the lowest index. NaN wins,
    and no elements is an error.

    Args:
        input: the tensor
        dim: the dim to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: int64 (family long).
    """
    return _call(
        "argmin",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


argmin = Direct(argmin, "argmin", 2)


def argsort(
    input: TensorLike,
    dim: int = -1,
    *,
    descending: bool = False,
    out: Out = None,
) -> Tensor:
    """The indices that put the values in order along a dim.

    Equal values keep their order, and -0 equals 0. NaN is larger than any number. The dim can have
    at most 4294967296 elements.

    Args:
        input: the tensor
        dim: the dim to sort along
        descending: put the largest first

    Result dtype: int64.
    """
    return _call("argsort", out, input, dim, descending)


argsort = Direct(argsort, "argsort", 2)


def as_strided(
    input: TensorLike,
    size: int | Sequence[int],
    stride: int | Sequence[int],
    *,
    storage_offset: int | None = None,
    out: Out = None,
) -> Tensor:
    """A view of the input's storage with any sizes and strides.

    The view must lie inside the storage, which may hold more than the input shows. So the result
    depends on how the input is laid out, not only on its values.

    Args:
        input: the tensor
        size: the result's sizes
        stride: its strides, in elements; not negative
        storage_offset: where it starts in the storage; without it, where the input does

    Result dtype: the input's.
    """
    return _call("as_strided", out, input, size, stride, storage_offset)


as_strided = Direct(as_strided, "as_strided", 3)


def asin(input: TensorLike, *, out: Out = None) -> Tensor:
    """Inverse sine, in radians.

    The error is at most 3 ulp in float32 and 1 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("asin", out, input)


asin = Direct(asin, "asin", 1)


def asinh(input: TensorLike, *, out: Out = None) -> Tensor:
    """Inverse hyperbolic sine.

    The error is at most 3 ulp in float32 and 3 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("asinh", out, input)


asinh = Direct(asinh, "asinh", 1)


def atan(input: TensorLike, *, out: Out = None) -> Tensor:
    """Inverse tangent, in radians.

    The error is at most 2.5 ulp in float32 and 1 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("atan", out, input)


atan = Direct(atan, "atan", 1)


def atan2(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """The angle of the point (other, input), from -pi to pi.

    Within 1 ulp.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32.
    """
    return _call("atan2", out, input, other)


atan2 = Direct(atan2, "atan2", 2)


def atanh(input: TensorLike, *, out: Out = None) -> Tensor:
    """Inverse hyperbolic tangent.

    The error is at most 3 ulp in float32 and 3 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("atanh", out, input)


atanh = Direct(atanh, "atanh", 1)


def avg_pool2d(
    input: TensorLike,
    kernel_size: int | Sequence[int],
    *,
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    out: Out = None,
) -> Tensor:
    """The mean of each window of an image.

    Padding counts, as zeros.

    Args:
        input: [N,C,H,W] or [C,H,W]
        kernel_size: the window's size: one number, or one per dim
        stride: the step between windows; by default their size
        padding: added on each side; at most half a window

    Result dtype: the input's, which must be floating.
    """
    return _call("avg_pool2d", out, input, kernel_size, stride, padding)


avg_pool2d = Direct(avg_pool2d, "avg_pool2d", 2)


def avg_pool2d_backward(
    grad: TensorLike,
    input: TensorLike,
    kernel_size: int | Sequence[int],
    *,
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    out: Out = None,
) -> Tensor:
    """The gradient of avg_pool2d's input.

    Args:
        grad: the gradient of the pooled result
        input: [N,C,H,W] or [C,H,W]
        kernel_size: the window's size: one number, or one per dim
        stride: the step between windows; by default their size
        padding: added on each side; at most half a window

    Result dtype: the input's, which must be floating.
    """
    return _call("avg_pool2d_backward", out, grad, input, kernel_size, stride, padding)


avg_pool2d_backward = Direct(avg_pool2d_backward, "avg_pool2d_backward", 3)


def binary_cross_entropy(
    input: TensorLike,
    target: TensorLike,
    *,
    reduction: Literal["none", "mean", "sum"] = "mean",
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Cross entropy of predicted probabilities.

    No logarithm counts as less than -100. A value outside 0 to 1 is an error.

    Args:
        input: probabilities
        target: probabilities of the same shape
        reduction: what to make of the elements' losses
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32 (family loss).
    """
    return _call(
        "binary_cross_entropy",
        out,
        input,
        target,
        reduction,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


binary_cross_entropy = Direct(binary_cross_entropy, "binary_cross_entropy", 2)


def binary_cross_entropy_with_logits(
    input: TensorLike,
    target: TensorLike,
    *,
    reduction: Literal["none", "mean", "sum"] = "mean",
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Cross entropy of predicted logits.

    Args:
        input: logits
        target: probabilities of the same shape
        reduction: what to make of the elements' losses
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32 (family loss).
    """
    return _call(
        "binary_cross_entropy_with_logits",
        out,
        input,
        target,
        reduction,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


binary_cross_entropy_with_logits = Direct(
    binary_cross_entropy_with_logits,
    "binary_cross_entropy_with_logits",
    2,
)


def bincount(
    input: TensorLike,
    *,
    weights: TensorLike | None = None,
    minlength: int = 0,
    out: Out = None,
) -> Tensor:
    """How often each integer from 0 to the largest occurs.

    The input is a vector of integers, none negative. With weights, a bin holds the sum of its
    elements' weights, taken in float64.

    Args:
        input: the integers
        weights: a weight for each element
        minlength: the least number of bins

    Result dtype: int64; float32 with float32 weights, and float64 with any others.
    """
    return _call("bincount", out, input, weights, minlength)


bincount = Direct(bincount, "bincount", 1)


def bitwise_and(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """The bits that are set in both.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: the operands' promoted dtype.
    """
    return _call("bitwise_and", out, input, other)


bitwise_and = Direct(bitwise_and, "bitwise_and", 2)


def bitwise_left_shift(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """Shift left by other bits.

    A count that is negative, or the dtype's width or more, gives 0.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: the operands' promoted dtype.
    """
    return _call("bitwise_left_shift", out, input, other)


bitwise_left_shift = Direct(bitwise_left_shift, "bitwise_left_shift", 2)


def bitwise_not(input: TensorLike, *, out: Out = None) -> Tensor:
    """Invert each bit; for bool, negate.

    Args:
        input: the tensor

    Result dtype: the input's.
    """
    return _call("bitwise_not", out, input)


bitwise_not = Direct(bitwise_not, "bitwise_not", 1)


def bitwise_or(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """The bits that are set in either.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: the operands' promoted dtype.
    """
    return _call("bitwise_or", out, input, other)


bitwise_or = Direct(bitwise_or, "bitwise_or", 2)


def bitwise_right_shift(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """Shift right by other bits, keeping the sign.

    A count that is negative, or the dtype's width or more, gives -1 for a negative input and
    otherwise 0.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: the operands' promoted dtype.
    """
    return _call("bitwise_right_shift", out, input, other)


bitwise_right_shift = Direct(bitwise_right_shift, "bitwise_right_shift", 2)


def bitwise_xor(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """The bits that are set in just one.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: the operands' promoted dtype.
    """
    return _call("bitwise_xor", out, input, other)


bitwise_xor = Direct(bitwise_xor, "bitwise_xor", 2)


def bmm(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """The products of two batches of matrices.

    [B,N,K] and [B,K,M] give [B,N,M]. The operands share a dtype, not bool. Halves are summed in
    float32. An integer result is exact, or an error if its dtype cannot hold it.

    Args:
        input: the left factor
        other: the right factor

    Result dtype: the operands'.
    """
    return _call("bmm", out, input, other)


bmm = Direct(bmm, "bmm", 2)


def bucketize(
    values: TensorLike,
    boundaries: TensorLike,
    *,
    right: bool = False,
    out: Out = None,
) -> Tensor:
    """The bucket of each value: how many boundaries are below it.

    The order is that of sort, with NaN last. It is not checked.

    Args:
        values: what to put in buckets
        boundaries: an ascending vector
        right: go after equal elements, not before them

    Result dtype: int64.
    """
    return _call("bucketize", out, values, boundaries, right)


bucketize = Direct(bucketize, "bucketize", 2)


def cat(tensors: Sequence[TensorLike], dim: int = 0, *, out: Out = None) -> Tensor:
    """Joins tensors along one of their dims.

    Their sizes must agree in every other dim. A tensor of shape [0] is skipped.

    Args:
        tensors: the tensors to join
        dim: the dim along which they join

    Result dtype: the inputs', promoted.
    """
    return _call("cat", out, tensors, dim)


cat = Direct(cat, "cat", 2)


def cdist(input: TensorLike, other: TensorLike, *, p: float = 2.0, out: Out = None) -> Tensor:
    """The distance of order p from each row of one matrix to each row of another.

    [...,N,D] and [...,M,D] give [...,N,M], and the leading dims broadcast. Order 0 counts the
    elements that differ, and inf gives the largest difference. Euclidean distances among many
    float32 or 16-bit float rows come from float32 products of the centred rows, and pairs too close
    for that are done again in float64: the relative error is usually a few ulp, at worst 5e-5, and
    equal rows give exactly 0.

    Args:
        input: the tensor
        other: the rows to measure to
        p: the order: 0 or more, or inf

    Result dtype: the promoted dtype if floating; float64 for int32 and int64; else float32.
    """
    return _call("cdist", out, input, other, p)


cdist = Direct(cdist, "cdist", 2)


def ceil(input: TensorLike, *, out: Out = None) -> Tensor:
    """Round up.

    The result is exact.

    Args:
        input: the tensor

    Result dtype: the input's.
    """
    return _call("ceil", out, input)


ceil = Direct(ceil, "ceil", 1)


def cholesky(input: TensorLike, *, upper: bool = False, out: Out = None) -> Tensor:
    """The lower triangular L for which L L' is a symmetric, positive definite matrix.

    Only the lower triangle is read. Leading dims are a batch. NaN or infinity is an error. So is a
    matrix that is not positive definite.

    Args:
        input: the tensor
        upper: read the upper triangle, and give L'

    Result dtype: the input's, which is floating; halves are computed in float32.
    """
    return _call("cholesky", out, input, upper)


cholesky = Direct(cholesky, "cholesky", 1)


def chunk(input: TensorLike, chunks: int, dim: int = 0, *, out: Out = None) -> tuple[Tensor, ...]:
    """Cuts a dim into at most a given number of views.

    The size of a piece is that of the dim divided by chunks, rounded up, so the last may be shorter
    and there may be fewer than asked for. There can be at most 1048576.

    Args:
        input: the tensor
        chunks: the most pieces to make
        dim: the dim to cut

    Result dtype: the input's.
    """
    return _call("chunk", out, input, chunks, dim)


chunk = Direct(chunk, "chunk", 3)


def clamp(
    input: TensorLike,
    *,
    min: TensorLike | None = None,
    max: TensorLike | None = None,
    out: Out = None,
) -> Tensor:
    """Limit to a range.

    At least one bound is needed. Where min is above max, the result is max. NaN in any of the three
    gives NaN.

    Args:
        input: the tensor
        min: the lower bound, a number or a tensor
        max: the upper bound, a number or a tensor

    Result dtype: the promoted dtype of the input and the bounds.
    """
    return _call("clamp", out, input, min, max)


clamp = Direct(clamp, "clamp", 1)


def contiguous(input: TensorLike, *, out: Out = None) -> Tensor:
    """The same values in dense row-major memory.

    A tensor that is already so is not copied. A pending one is computed, unless it is shards too
    large to hold.

    Args:
        input: the tensor

    Result dtype: the input's.
    """
    return _call("contiguous", out, input)


contiguous = Direct(contiguous, "contiguous", 1)


def conv1d(
    input: TensorLike,
    weight: TensorLike,
    *,
    bias: TensorLike | None = None,
    stride: int | Sequence[int] = 1,
    padding: int | Sequence[int] = 0,
    dilation: int | Sequence[int] = 1,
    groups: int = 1,
    out: Out = None,
) -> Tensor:
    """Slides filters along a signal, without flipping them.

    Args:
        input: [N,C,L] or [C,L]
        weight: the filters, [O,C/groups,K]
        bias: added to each channel of the result
        stride: the step between windows: one number, or one per dim
        padding: zeros added on each side of the input
        dilation: the step between the kernel's elements
        groups: how many separate sets the channels form

    Result dtype: that of the operands, which must be one floating dtype.
    """
    return _call("conv1d", out, input, weight, bias, stride, padding, dilation, groups)


conv1d = Direct(conv1d, "conv1d", 2)


def conv2d(
    input: TensorLike,
    weight: TensorLike,
    *,
    bias: TensorLike | None = None,
    stride: int | Sequence[int] = 1,
    padding: int | Sequence[int] = 0,
    dilation: int | Sequence[int] = 1,
    groups: int = 1,
    out: Out = None,
) -> Tensor:
    """Slides filters over an image, without flipping them.

    Args:
        input: [N,C,H,W] or [C,H,W]
        weight: the filters, [O,C/groups,KH,KW]
        bias: added to each channel of the result
        stride: the step between windows: one number, or one per dim
        padding: zeros added on each side of the input
        dilation: the step between the kernel's elements
        groups: how many separate sets the channels form

    Result dtype: that of the operands, which must be one floating dtype.
    """
    return _call("conv2d", out, input, weight, bias, stride, padding, dilation, groups)


conv2d = Direct(conv2d, "conv2d", 2)


def conv2d_weight(
    input: TensorLike,
    grad: TensorLike,
    weight_size: int | Sequence[int],
    *,
    stride: int | Sequence[int] = 1,
    padding: int | Sequence[int] = 0,
    dilation: int | Sequence[int] = 1,
    groups: int = 1,
    out: Out = None,
) -> Tensor:
    """The gradient of conv2d's weight.

    Args:
        input: [N,C,H,W] or [C,H,W]
        grad: the gradient of conv2d's result
        weight_size: the weight's shape
        stride: the step between windows: one number, or one per dim
        padding: zeros added on each side of the input
        dilation: the step between the kernel's elements
        groups: how many separate sets the channels form

    Result dtype: that of the operands, which must be one floating dtype.
    """
    return _call("conv2d_weight", out, input, grad, weight_size, stride, padding, dilation, groups)


conv2d_weight = Direct(conv2d_weight, "conv2d_weight", 3)


def conv_transpose2d(
    input: TensorLike,
    weight: TensorLike,
    *,
    bias: TensorLike | None = None,
    stride: int | Sequence[int] = 1,
    padding: int | Sequence[int] = 0,
    dilation: int | Sequence[int] = 1,
    groups: int = 1,
    output_padding: int | Sequence[int] = 0,
    out: Out = None,
) -> Tensor:
    """Adds up a copy of the filters for each element of an image, scaled by it.

    This is the gradient of conv2d's input.

    Args:
        input: [N,C,H,W] or [C,H,W]
        weight: the filters, [C,O/groups,KH,KW]
        bias: added to each channel of the result
        stride: the step between windows: one number, or one per dim
        padding: cut from each side of the result
        dilation: the step between the kernel's elements
        groups: how many separate sets the channels form
        output_padding: added at the end of each dim; less than the stride or the dilation

    Result dtype: that of the operands, which must be one floating dtype.
    """
    return _call(
        "conv_transpose2d",
        out,
        input,
        weight,
        bias,
        stride,
        padding,
        dilation,
        groups,
        output_padding,
    )


conv_transpose2d = Direct(conv_transpose2d, "conv_transpose2d", 2)


def copysign(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """The input's size with the other's sign.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32.
    """
    return _call("copysign", out, input, other)


copysign = Direct(copysign, "copysign", 2)


def corrcoef(input: TensorLike, *, columns: bool = False, out: Out = None) -> Tensor:
    """Pearson's correlation of each pair of rows.

    Computed as cov is, and kept in [-1,1]. A constant row gives NaN.

    Args:
        input: a row for each variable, a column for each observation
        columns: the variables are the columns, as in a table

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("corrcoef", out, input, columns)


corrcoef = Direct(corrcoef, "corrcoef", 1)


def cos(input: TensorLike, *, out: Out = None) -> Tensor:
    """Cosine of an angle in radians.

    The error is at most 2.5 ulp in float32 and 1 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("cos", out, input)


cos = Direct(cos, "cos", 1)


def cosh(input: TensorLike, *, out: Out = None) -> Tensor:
    """Hyperbolic cosine.

    The error is at most 3 ulp in float32 and 3 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("cosh", out, input)


cosh = Direct(cosh, "cosh", 1)


def cosine_distance(
    input: TensorLike,
    other: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    all_pairs: bool = False,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """1 less the cosine similarity.

    Args:
        input: the first operand
        other: the second; the two broadcast
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        all_pairs: every row of [N,D] with every row of [M,D], giving [N,M]
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32 (family pair).
    """
    return _call(
        "cosine_distance",
        out,
        input,
        other,
        dim,
        keepdim,
        dtype,
        all_pairs,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


cosine_distance = Direct(cosine_distance, "cosine_distance", 3)


def cosine_similarity(
    input: TensorLike,
    other: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    all_pairs: bool = False,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Cosine of the angle between two vectors.

    It stays from -1 to 1, uses no epsilon, and is 0 for a zero vector.

    Args:
        input: the first operand
        other: the second; the two broadcast
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        all_pairs: every row of [N,D] with every row of [M,D], giving [N,M]
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32 (family pair).
    """
    return _call(
        "cosine_similarity",
        out,
        input,
        other,
        dim,
        keepdim,
        dtype,
        all_pairs,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


cosine_similarity = Direct(cosine_similarity, "cosine_similarity", 3)


def count(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """How many elements are not NaN.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: int64 (family long).
    """
    return _call(
        "count",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


count = Direct(count, "count", 2)


def count_nonzero(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """How many elements are not zero.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: int64 (family long).
    """
    return _call(
        "count_nonzero",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


count_nonzero = Direct(count_nonzero, "count_nonzero", 2)


def count_zero(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """How many elements are zero.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: int64 (family long).
    """
    return _call(
        "count_zero",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


count_zero = Direct(count_zero, "count_zero", 2)


def cov(
    input: TensorLike,
    *,
    correction: float = 1.0,
    fweights: TensorLike | None = None,
    aweights: TensorLike | None = None,
    columns: bool = False,
    out: Out = None,
) -> Tensor:
    """The covariance of each pair of rows.

    Rows are centred and multiplied in float64. One variable gives a 0-d result.

    Args:
        input: a row for each variable, a column for each observation
        correction: what is taken from the number of observations
        fweights: how many times each observation counts
        aweights: the importance of each observation
        columns: the variables are the columns, as in a table

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("cov", out, input, correction, fweights, aweights, columns)


cov = Direct(cov, "cov", 1)


def cross(
    input: TensorLike,
    other: TensorLike,
    dim: int | None = None,
    *,
    out: Out = None,
) -> Tensor:
    """The cross product of vectors of 3 elements.

    Args:
        input: the tensor
        other: broadcasts with the input in the other dims
        dim: the dim of the vectors; when not given, the first of size 3

    Result dtype: the operands', which must be the same.
    """
    return _call("cross", out, input, other, dim)


cross = Direct(cross, "cross", 3)


def cross_entropy(
    input: TensorLike,
    target: TensorLike,
    *,
    weight: TensorLike | None = None,
    reduction: Literal["none", "mean", "sum"] = "mean",
    ignore_index: int = -100,
    label_smoothing: float = 0.0,
    out: Out = None,
) -> Tensor:
    """Cross entropy of logits with classes, or with their probabilities.

    With classes, the mean divides by the total weight of those that are not ignored; with
    probabilities, by the number of samples. A literal target is read as classes, so give
    probabilities as a handle or a file.

    Args:
        input: logits, as [C] or [N,C,...]
        target: classes from 0, in the input's shape without C; or floating probabilities, in the
            input's shape
        weight: a weight for each class
        reduction: what to make of the samples' losses
        ignore_index: a target that counts for nothing
        label_smoothing: the part of the target that is spread over all classes

    Result dtype: the input's, which is floating; with probabilities, the promoted dtype.
    """
    return _call(
        "cross_entropy",
        out,
        input,
        target,
        weight,
        reduction,
        ignore_index,
        label_smoothing,
    )


cross_entropy = Direct(cross_entropy, "cross_entropy", 2)


def cummax(
    input: TensorLike,
    dim: int | None = None,
    *,
    dtype: DType | None = None,
    skipna: bool = False,
    out: Out = None,
) -> tuple[Tensor, ...]:
    """The largest value so far along a dim, and its index.

    Of equal values the latest gives the index. From a NaN on, the value is NaN and the index is the
    latest NaN's. With skipna that holds only before the first number.

    Args:
        input: the tensor
        dim: the dim to run along; without it, the flattened tensor
        dtype: the result's dtype, to which the input is cast first
        skipna: carry the value so far over a NaN

    Result dtype: the input's; int64 for the indices.
    """
    return _call("cummax", out, input, dim, dtype, skipna)


cummax = Direct(cummax, "cummax", 2)


def cummin(
    input: TensorLike,
    dim: int | None = None,
    *,
    dtype: DType | None = None,
    skipna: bool = False,
    out: Out = None,
) -> tuple[Tensor, ...]:
    """The smallest value so far along a dim, and its index.

    Of equal values the latest gives the index. From a NaN on, the value is NaN and the index is the
    latest NaN's. With skipna that holds only before the first number.

    Args:
        input: the tensor
        dim: the dim to run along; without it, the flattened tensor
        dtype: the result's dtype, to which the input is cast first
        skipna: carry the value so far over a NaN

    Result dtype: the input's; int64 for the indices.
    """
    return _call("cummin", out, input, dim, dtype, skipna)


cummin = Direct(cummin, "cummin", 2)


def cumprod(
    input: TensorLike,
    dim: int | None = None,
    *,
    dtype: DType | None = None,
    skipna: bool = False,
    out: Out = None,
) -> Tensor:
    """The running product along a dim.

    Floats are multiplied with float64's precision and no limit to the exponent, so a result that
    overflows or underflows does not spoil later ones. An integer result is exact, or an error if
    its dtype cannot hold it.

    Args:
        input: the tensor
        dim: the dim to run along; without it, the flattened tensor
        dtype: the result's dtype, to which the input is cast first
        skipna: carry the value so far over a NaN

    Result dtype: the input's if floating, else int64.
    """
    return _call("cumprod", out, input, dim, dtype, skipna)


cumprod = Direct(cumprod, "cumprod", 2)


def cumsum(
    input: TensorLike,
    dim: int | None = None,
    *,
    dtype: DType | None = None,
    skipna: bool = False,
    out: Out = None,
) -> Tensor:
    """The running sum along a dim.

    Floats are summed in float64, and each result is rounded from that. An integer result is exact,
    or an error if its dtype cannot hold it.

    Args:
        input: the tensor
        dim: the dim to run along; without it, the flattened tensor
        dtype: the result's dtype, to which the input is cast first
        skipna: carry the value so far over a NaN

    Result dtype: the input's if floating, else int64.
    """
    return _call("cumsum", out, input, dim, dtype, skipna)


cumsum = Direct(cumsum, "cumsum", 2)


def deg2rad(input: TensorLike, *, out: Out = None) -> Tensor:
    """Degrees to radians.

    The error is at most 1 ulp in float32 and 1 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("deg2rad", out, input)


deg2rad = Direct(deg2rad, "deg2rad", 1)


def det(input: TensorLike, *, out: Out = None) -> Tensor:
    """The determinant of a square matrix.

    Leading dims are a batch. A matrix with NaN gives NaN, and one with an infinity gives an
    infinity or NaN.

    Args:
        input: the tensor

    Result dtype: the input's, which is floating; halves are computed in float32.
    """
    return _call("det", out, input)


det = Direct(det, "det", 1)


def detach(input: TensorLike, *, out: Out = None) -> Tensor:
    """The same values, through which no gradient goes back.

    Args:
        input: the tensor

    Result dtype: the input's.
    """
    return _call("detach", out, input)


detach = Direct(detach, "detach", 1)


def diag(input: TensorLike, *, diagonal: int = 0, out: Out = None) -> Tensor:
    """A diagonal of a matrix, or a matrix with a vector on a diagonal.

    Args:
        input: the tensor
        diagonal: 0 for the main diagonal, positive above it

    Result dtype: the input's.
    """
    return _call("diag", out, input, diagonal)


diag = Direct(diag, "diag", 1)


def diff(
    input: TensorLike,
    *,
    dim: int = -1,
    n: int = 1,
    dtype: DType | None = None,
    out: Out = None,
) -> Tensor:
    """Each element less the one before it along a dim.

    Each of the n times makes the dim shorter by one, until it is empty. Integers wrap. For bool the
    result says whether the neighbours differ.

    Args:
        input: the tensor
        dim: the dim to run along
        n: how many times to take differences
        dtype: the result's dtype, to which the input is cast first

    Result dtype: the input's.
    """
    return _call("diff", out, input, dim, n, dtype)


diff = Direct(diff, "diff", 1)


def digamma(input: TensorLike, *, out: Out = None) -> Tensor:
    """The derivative of lgamma.

    The error is at most 10 ulp in float32 and 10 in float64. The ulp is at least that of 1, and for
    a negative input that of 1 + log(1 - input). Negative integers give NaN.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("digamma", out, input)


digamma = Direct(digamma, "digamma", 1)


def div(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """Divide, without rounding to an integer.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32.
    """
    return _call("div", out, input, other)


div = Direct(div, "div", 2)


def dot(
    input: TensorLike,
    other: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    all_pairs: bool = False,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Sum of products.

    An integer result is exact, or an error if its dtype cannot hold it.

    Args:
        input: the first operand
        other: the second; the two broadcast
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        all_pairs: every row of [N,D] with every row of [M,D], giving [N,M]
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the operands' promoted dtype if floating, else int64 (family pair).
    """
    return _call(
        "dot",
        out,
        input,
        other,
        dim,
        keepdim,
        dtype,
        all_pairs,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


dot = Direct(dot, "dot", 3)


def eigh(
    input: TensorLike,
    *,
    UPLO: Literal["L", "U"] = "L",
    out: Out = None,
) -> tuple[Tensor, ...]:
    """The eigenvalues and eigenvectors of a symmetric matrix.

    The values ascend. The vectors are the columns, of length 1 and either sign. Leading dims are a
    batch. NaN or infinity is an error.

    Args:
        input: the tensor
        UPLO: the triangle to read: lower or upper

    Result dtype: the input's, which is floating; halves are computed in float32.
    """
    return _call("eigh", out, input, UPLO)


eigh = Direct(eigh, "eigh", 1)


def einsum(
    tensors: Sequence[TensorLike],
    *,
    equation: str | None = None,
    out: Out = None,
) -> Tensor:
    """Sums of products, written in Einstein's notation.

    The equation gives each operand a letter for each dim, and '...' for any others. Letters that
    the output lacks are summed; without '->' it has those that occur once, in alphabetical order. A
    letter repeated in one operand takes a diagonal. Sizes of 1 broadcast. Operands are multiplied
    in pairs, smallest results first.

    Args:
        tensors: the operands
        equation: such as 'ij,jk->ik'; it must be given

    Result dtype: the operands', promoted; the sums of a single operand are as for sum.
    """
    return _call("einsum", out, tensors, equation)


einsum = Direct(einsum, "einsum", 1)


def embedding(
    weight: TensorLike,
    indices: TensorLike,
    *,
    padding_idx: int | None = None,
    scale_grad_by_freq: bool = False,
    out: Out = None,
) -> Tensor:
    """The rows of a table that indices pick.

    The result has the shape of the indices, and then the length of a row. The options bear only on
    the gradient.

    Args:
        weight: the table, a matrix
        indices: rows from 0, in any shape
        padding_idx: a row that gets no gradient; from the end when negative
        scale_grad_by_freq: divide a row's gradient by the number of its uses

    Result dtype: the weight's.
    """
    return _call("embedding", out, weight, indices, padding_idx, scale_grad_by_freq)


embedding = Direct(embedding, "embedding", 2)


def embedding_backward(
    grad: TensorLike,
    indices: TensorLike,
    num_weights: int,
    *,
    padding_idx: int | None = None,
    scale_grad_by_freq: bool = False,
    out: Out = None,
) -> Tensor:
    """The dense gradient of embedding's table.

    Args:
        grad: the gradient of embedding's result
        indices: the rows that were picked
        num_weights: the number of rows in the table
        padding_idx: a row that gets no gradient; from the end when negative
        scale_grad_by_freq: divide a row's gradient by the number of its uses

    Result dtype: the gradient's, which is floating.
    """
    return _call(
        "embedding_backward",
        out,
        grad,
        indices,
        num_weights,
        padding_idx,
        scale_grad_by_freq,
    )


embedding_backward = Direct(embedding_backward, "embedding_backward", 3)


def entropy(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Entropy in nats: -sum(x ln x).

    The elements are not normalised. 0 counts as 0, and a negative one gives NaN.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating; float64 for int32 and int64; else float32 (family float).
    """
    return _call(
        "entropy",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


entropy = Direct(entropy, "entropy", 2)


def eq(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """Where input == other.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: bool.
    """
    return _call("eq", out, input, other)


eq = Direct(eq, "eq", 2)


def equal(input: TensorLike, other: TensorLike) -> bool:
    """Whether two tensors have the same shape and values.

    NaN equals nothing. The command prints true or false, and exits with 0 for both.

    Args:
        input: the first tensor
        other: the second; they do not broadcast

    Result dtype: bool.
    """
    return bool(_call("equal", None, input, other))


def equals_with_eps(
    input: TensorLike,
    other: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    all_pairs: bool = False,
    eps: float = 1e-05,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Whether every pair of elements is within eps.

    Within eps absolutely, or relative to the larger of the two. An infinity equals only itself, and
    NaN nothing.

    Args:
        input: the first operand
        other: the second; the two broadcast
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        all_pairs: every row of [N,D] with every row of [M,D], giving [N,M]
        eps: the tolerance
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: bool (family pair).
    """
    return _call(
        "equals_with_eps",
        out,
        input,
        other,
        dim,
        keepdim,
        all_pairs,
        eps,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


equals_with_eps = Direct(equals_with_eps, "equals_with_eps", 3)


def erf(input: TensorLike, *, out: Out = None) -> Tensor:
    """The error function.

    The error is at most 2.5 ulp in float32 and 1 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("erf", out, input)


erf = Direct(erf, "erf", 1)


def erfc(input: TensorLike, *, out: Out = None) -> Tensor:
    """1 - erf(input), accurate for large inputs.

    The error is at most 5 ulp in float32 and 1.5 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("erfc", out, input)


erfc = Direct(erfc, "erfc", 1)


def euclidean_distance(
    input: TensorLike,
    other: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    all_pairs: bool = False,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Root of the sum of squared differences.

    With all_pairs it is cdist. Euclidean distances among many float32 or 16-bit float rows come
    from float32 products of the centred rows, and pairs too close for that are done again in
    float64: the relative error is usually a few ulp, at worst 5e-5, and equal rows give exactly 0.

    Args:
        input: the first operand
        other: the second; the two broadcast
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        all_pairs: every row of [N,D] with every row of [M,D], giving [N,M]
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32 (family pair).
    """
    return _call(
        "euclidean_distance",
        out,
        input,
        other,
        dim,
        keepdim,
        dtype,
        all_pairs,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


euclidean_distance = Direct(euclidean_distance, "euclidean_distance", 3)


def exp(input: TensorLike, *, out: Out = None) -> Tensor:
    """e to the power of the input.

    The error is at most 1 ulp in float32 and 1 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("exp", out, input)


exp = Direct(exp, "exp", 1)


def exp2(input: TensorLike, *, out: Out = None) -> Tensor:
    """2 to the power of the input.

    The error is at most 2.5 ulp in float32 and 1 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("exp2", out, input)


exp2 = Direct(exp2, "exp2", 1)


def expand(input: TensorLike, shape: int | Sequence[int], *, out: Out = None) -> Tensor:
    """A view that repeats dims of size 1, and adds leading dims, without a copy.

    Args:
        input: the tensor
        shape: the new sizes; -1 keeps a size as it is

    Result dtype: the input's.
    """
    return _call("expand", out, input, shape)


expand = Direct(expand, "expand", 2)


def expm1(input: TensorLike, *, out: Out = None) -> Tensor:
    """exp(input) - 1, accurate near 0.

    The error is at most 2 ulp in float32 and 1 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("expm1", out, input)


expm1 = Direct(expm1, "expm1", 1)


def eye(
    n: int,
    *,
    m: int | None = None,
    dtype: DType = "float32",
    device: str = "cpu",
    requires_grad: bool = False,
    out: Out = None,
) -> Tensor:
    """A matrix with ones on its diagonal and zeros elsewhere.

    Args:
        n: the number of rows
        m: the number of columns; without it, n
        dtype: the result's dtype
        device: where the result lives
        requires_grad: mark the result as needing a gradient; floating dtypes only

    Result dtype: float32, unless dtype is given.
    """
    return _call("eye", out, n, m, dtype, device, requires_grad)


eye = Direct(eye, "eye", 1)


def flatten(input: TensorLike, *, start_dim: int = 0, end_dim: int = -1, out: Out = None) -> Tensor:
    """Merges a range of dims into one.

    The result is a view where the strides allow one, and otherwise a copy.

    Args:
        input: the tensor
        start_dim: the first dim to merge
        end_dim: the last dim to merge

    Result dtype: the input's.
    """
    return _call("flatten", out, input, start_dim, end_dim)


flatten = Direct(flatten, "flatten", 1)


def flip(input: TensorLike, dims: int | Sequence[int], *, out: Out = None) -> Tensor:
    """A copy with dims reversed.

    Args:
        input: the tensor
        dims: the dims to reverse

    Result dtype: the input's.
    """
    return _call("flip", out, input, dims)


flip = Direct(flip, "flip", 2)


def floor(input: TensorLike, *, out: Out = None) -> Tensor:
    """Round down.

    The result is exact.

    Args:
        input: the tensor

    Result dtype: the input's.
    """
    return _call("floor", out, input)


floor = Direct(floor, "floor", 1)


def floor_divide(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """Divide and round down.

    An integer divisor of 0 is an error. The lowest integer divided by -1 wraps to itself. A
    floating quotient is exact up to 2^21 (float64: 2^50) if the dtype holds it, and within 3 ulp
    beyond.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: the operands' promoted dtype.
    """
    return _call("floor_divide", out, input, other)


floor_divide = Direct(floor_divide, "floor_divide", 2)


def fmod(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """The remainder with the input's sign, as in C.

    It is exact. An integer divisor of 0 is an error.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: the operands' promoted dtype.
    """
    return _call("fmod", out, input, other)


fmod = Direct(fmod, "fmod", 2)


def frac(input: TensorLike, *, out: Out = None) -> Tensor:
    """The fractional part: input - trunc(input).

    The result is exact.

    Args:
        input: the tensor

    Result dtype: the input's.
    """
    return _call("frac", out, input)


frac = Direct(frac, "frac", 1)


def full(
    shape: int | Sequence[int],
    value: float,
    *,
    dtype: DType | None = None,
    device: str = "cpu",
    requires_grad: bool = False,
    out: Out = None,
) -> Tensor:
    """A tensor of one value.

    A value outside the range of the dtype is an error. An integer dtype drops the fraction.

    Args:
        shape: the result's sizes
        value: the value of every element
        dtype: the result's dtype
        device: where the result lives
        requires_grad: mark the result as needing a gradient; floating dtypes only

    Result dtype: float32, or wider where that would round an integer.
    """
    return _call("full", out, shape, value, dtype, device, requires_grad)


full = Direct(full, "full", 2)


def full_like(
    input: TensorLike,
    value: float,
    *,
    dtype: DType | None = None,
    device: str | None = None,
    requires_grad: bool = False,
    out: Out = None,
) -> Tensor:
    """One value in the shape of a tensor.

    A value outside the range of the dtype is an error. An integer dtype drops the fraction.

    Args:
        input: the tensor to take the shape of
        value: the value of every element
        dtype: the result's dtype; the input's if not given
        device: where the result lives; where the input does if not given
        requires_grad: mark the result as needing a gradient; floating dtypes only

    Result dtype: the input's, unless dtype is given.
    """
    return _call("full_like", out, input, value, dtype, device, requires_grad)


full_like = Direct(full_like, "full_like", 2)


def gather(input: TensorLike, index: TensorLike, dim: int = 0, *, out: Out = None) -> Tensor:
    """Picks an element along a dim for each element of an index.

    Along dim 0 of a matrix, result[i][j] is input[index[i][j]][j]. The result has the shape of the
    index, which may be no bigger than the input in the other dims.

    Args:
        input: the tensor
        index: positions from 0, with as many dims as the input
        dim: the dim that the index runs along

    Result dtype: the input's.
    """
    return _call("gather", out, input, index, dim)


gather = Direct(gather, "gather", 3)


def ge(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """Where input >= other.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: bool.
    """
    return _call("ge", out, input, other)


ge = Direct(ge, "ge", 2)


def gelu(
    input: TensorLike,
    *,
    approximate: Literal["none", "tanh"] = "none",
    out: Out = None,
) -> Tensor:
    """input times the normal distribution function of it.

    The error is at most 3 ulp in float32 and 3 in float64. The ulp is that of the input.

    Args:
        input: the tensor
        approximate: tanh takes the usual formula in place of erf

    Result dtype: the input's.
    """
    return _call("gelu", out, input, approximate)


gelu = Direct(gelu, "gelu", 1)


def group_norm(
    input: TensorLike,
    groups: int,
    *,
    weight: TensorLike | None = None,
    bias: TensorLike | None = None,
    eps: float = 1e-05,
    out: Out = None,
) -> Tensor:
    """Gives each group of channels of each sample mean 0 and variance 1.

    The weight and bias have the input's dtype, or may be float32 beside a 16-bit one.

    Args:
        input: a floating tensor of shape [N,C,...]
        groups: how many groups the C channels form
        weight: a factor for each channel
        bias: a term to add for each channel
        eps: what is added to the variance

    Result dtype: the input's.
    """
    return _call("group_norm", out, input, groups, weight, bias, eps)


group_norm = Direct(group_norm, "group_norm", 2)


def gt(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """Where input > other.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: bool.
    """
    return _call("gt", out, input, other)


gt = Direct(gt, "gt", 2)


def hamming_distance(
    input: TensorLike,
    other: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    all_pairs: bool = False,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """The fraction of elements that differ.

    Args:
        input: the first operand
        other: the second; the two broadcast
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        all_pairs: every row of [N,D] with every row of [M,D], giving [N,M]
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32 (family pair).
    """
    return _call(
        "hamming_distance",
        out,
        input,
        other,
        dim,
        keepdim,
        dtype,
        all_pairs,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


hamming_distance = Direct(hamming_distance, "hamming_distance", 3)


def histc(
    input: TensorLike,
    *,
    bins: int = 100,
    min: float = 0.0,
    max: float = 0.0,
    weights: TensorLike | None = None,
    out: Out = None,
) -> Tensor:
    """How many elements fall in each of some equal bins.

    A bin holds its lower edge, and the last also its upper one. NaNs and elements outside the range
    are left out. When min equals max the range is the input's own, which must be finite; if that is
    one value, the middle bin holds it. Elements are placed in float64. With weights, a bin holds
    the sum of its elements' weights, taken in float64.

    Args:
        input: the tensor
        bins: the number of bins, below 2^31
        min: the lower end of the range
        max: the upper end of the range
        weights: 0 or more for each element; they broadcast

    Result dtype: int64; float32 with float32 weights, and float64 with any others.
    """
    return _call("histc", out, input, bins, min, max, weights)


histc = Direct(histc, "histc", 1)


def huber_loss(
    input: TensorLike,
    target: TensorLike,
    *,
    reduction: Literal["none", "mean", "sum"] = "mean",
    delta: float = 1.0,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Half the squared error, continued as a straight line.

    Args:
        input: the predictions
        target: the true values; the two broadcast
        reduction: what to make of the elements' losses
        delta: the error at which the line starts
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32 (family loss).
    """
    return _call(
        "huber_loss",
        out,
        input,
        target,
        reduction,
        delta,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


huber_loss = Direct(huber_loss, "huber_loss", 2)


def hypot(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """The root of the sum of two squares.

    Within 1 ulp. The squares neither overflow nor underflow.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32.
    """
    return _call("hypot", out, input, other)


hypot = Direct(hypot, "hypot", 2)


def i0(input: TensorLike, *, out: Out = None) -> Tensor:
    """Modified Bessel function of the first kind and order 0.

    The error is at most 10 ulp in float32 and 12 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("i0", out, input)


i0 = Direct(i0, "i0", 1)


def index(input: TensorLike, subscript: str, *, out: Out = None) -> Tensor:
    """A view by a subscript as Python writes it.

    Items are separated by commas. An integer picks a position and drops the dim, start:end:step
    keeps a range, None adds a dim of size 1, and ... stands for all the dims not named. Steps are
    positive. For a symbolic position or bound, use select or slice.

    Args:
        input: the tensor
        subscript: what goes between Python's brackets

    Result dtype: the input's.
    """
    return _call("index", out, input, subscript)


index = Direct(index, "index", 2)


def index_add(
    input: TensorLike,
    index: TensorLike,
    source: TensorLike,
    dim: int = 0,
    *,
    alpha: float = 1,
    out: Out = None,
) -> Tensor:
    """A copy with slices of source added to the slices that an index picks.

    Terms are added in the order of the index at any thread count. Floats are summed in float64 and
    rounded once. An integer sum that leaves int64, or ends outside its dtype, is an error.

    Args:
        input: the tensor
        index: a vector of positions from 0
        source: a slice for each index, in the input's dtype
        dim: the dim that the index runs along
        alpha: a factor for source

    Result dtype: the input's.
    """
    return _call("index_add", out, input, index, source, dim, alpha)


index_add = Direct(index_add, "index_add", 4)


def index_select(input: TensorLike, index: TensorLike, dim: int = 0, *, out: Out = None) -> Tensor:
    """Picks whole slices of a dim, in the order of an index.

    Args:
        input: the tensor
        index: a vector of positions from 0
        dim: the dim that the index runs along

    Result dtype: the input's.
    """
    return _call("index_select", out, input, index, dim)


index_select = Direct(index_select, "index_select", 3)


def inverse(input: TensorLike, *, out: Out = None) -> Tensor:
    """The inverse of a square matrix.

    Leading dims are a batch. NaN or infinity is an error. So is a singular matrix, which has a
    pivot of exactly zero, and a pivot that overflows or is subnormal.

    Args:
        input: the tensor

    Result dtype: the input's, which is floating; halves are computed in float32.
    """
    return _call("inverse", out, input)


inverse = Direct(inverse, "inverse", 1)


def isclose(
    input: TensorLike,
    other: TensorLike,
    *,
    rtol: float = 1e-05,
    atol: float = 1e-08,
    equal_nan: bool = False,
    out: Out = None,
) -> Tensor:
    """Where |input - other| <= atol + rtol * |other|.

    An infinity is close only to itself. Integers are compared as float64.

    Args:
        input: the first operand
        other: the second; the two broadcast
        rtol: the tolerance relative to other
        atol: the absolute tolerance
        equal_nan: let NaN match NaN

    Result dtype: bool.
    """
    return _call("isclose", out, input, other, rtol, atol, equal_nan)


isclose = Direct(isclose, "isclose", 2)


def isfinite(input: TensorLike, *, out: Out = None) -> Tensor:
    """Where the input is neither NaN nor infinite.

    Args:
        input: the tensor

    Result dtype: bool.
    """
    return _call("isfinite", out, input)


isfinite = Direct(isfinite, "isfinite", 1)


def isinf(input: TensorLike, *, out: Out = None) -> Tensor:
    """Where the input is infinite.

    Args:
        input: the tensor

    Result dtype: bool.
    """
    return _call("isinf", out, input)


isinf = Direct(isinf, "isinf", 1)


def isnan(input: TensorLike, *, out: Out = None) -> Tensor:
    """Where the input is NaN.

    Args:
        input: the tensor

    Result dtype: bool.
    """
    return _call("isnan", out, input)


isnan = Direct(isnan, "isnan", 1)


def isneginf(input: TensorLike, *, out: Out = None) -> Tensor:
    """Where the input is negative infinity.

    Args:
        input: the tensor

    Result dtype: bool.
    """
    return _call("isneginf", out, input)


isneginf = Direct(isneginf, "isneginf", 1)


def isposinf(input: TensorLike, *, out: Out = None) -> Tensor:
    """Where the input is positive infinity.

    Args:
        input: the tensor

    Result dtype: bool.
    """
    return _call("isposinf", out, input)


isposinf = Direct(isposinf, "isposinf", 1)


def jaccard_distance(
    input: TensorLike,
    other: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    all_pairs: bool = False,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """1 - sum(min) / sum(max).

    It is 0 for two zero vectors.

    Args:
        input: the first operand
        other: the second; the two broadcast
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        all_pairs: every row of [N,D] with every row of [M,D], giving [N,M]
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32 (family pair).
    """
    return _call(
        "jaccard_distance",
        out,
        input,
        other,
        dim,
        keepdim,
        dtype,
        all_pairs,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


jaccard_distance = Direct(jaccard_distance, "jaccard_distance", 3)


def kl_div(
    input: TensorLike,
    target: TensorLike,
    *,
    reduction: Literal["none", "mean", "sum"] = "mean",
    log_target: bool = False,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Kullback-Leibler divergence: target * (ln target - input).

    The mean is over all elements, as in PyTorch.

    Args:
        input: log-probabilities
        target: probabilities; the two broadcast
        reduction: what to make of the elements' losses
        log_target: the target holds log-probabilities too
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32 (family loss).
    """
    return _call(
        "kl_div",
        out,
        input,
        target,
        reduction,
        log_target,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


kl_div = Direct(kl_div, "kl_div", 2)


def knn(
    queries: TensorLike,
    base: TensorLike,
    k: int,
    *,
    metric: Literal["euclidean", "cosine", "dot"] = "euclidean",
    out: Out = None,
) -> tuple[Tensor, ...]:
    """The k nearest rows of a base for each query: their distances and their indices.

    The best comes first, ties go to the lowest index, and NaN is the worst. For cosine and dot the
    best is the largest similarity. Rows are ranked by their measure in float64. All pairs are never
    held, and the base may be larger than memory.

    Args:
        queries: [Q,D], or one of [D]
        base: [N,D]
        k: how many rows to find
        metric: what to rank by

    Result dtype: the operands', promoted, if floating; float64 for int32 and int64; else float32;
    int64 for the indices.
    """
    return _call("knn", out, queries, base, k, metric)


knn = Direct(knn, "knn", 3)


def kron(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """The Kronecker product: a scaled copy of other for each element of the input.

    Between them the operands can have 16 dims of a size other than 1.

    Args:
        input: the tensor
        other: the block that is repeated

    Result dtype: the operands' common dtype.
    """
    return _call("kron", out, input, other)


kron = Direct(kron, "kron", 2)


def kurtosis(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Excess kurtosis.

    The mean fourth power of the standard scores, less 3. As in SciPy, it is not corrected for bias,
    and is NaN if all elements are equal.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating; float64 for int32 and int64; else float32 (family float).
    """
    return _call(
        "kurtosis",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


kurtosis = Direct(kurtosis, "kurtosis", 2)


def l1_loss(
    input: TensorLike,
    target: TensorLike,
    *,
    reduction: Literal["none", "mean", "sum"] = "mean",
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Absolute error.

    Args:
        input: the predictions
        target: the true values; the two broadcast
        reduction: what to make of the elements' losses
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32 (family loss).
    """
    return _call(
        "l1_loss",
        out,
        input,
        target,
        reduction,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


l1_loss = Direct(l1_loss, "l1_loss", 2)


def layer_norm(
    input: TensorLike,
    normalized_shape: int | Sequence[int],
    *,
    weight: TensorLike | None = None,
    bias: TensorLike | None = None,
    eps: float = 1e-05,
    out: Out = None,
) -> Tensor:
    """Standardise over the last dims, then scale and shift.

    (x - mean) / sqrt(variance + eps), where the variance divides by the count.

    Args:
        input: the tensor
        normalized_shape: the last sizes of the input, to work over
        weight: a scale of that shape
        bias: a shift of that shape
        eps: added to the variance

    Result dtype: the input's, which is floating.
    """
    return _call("layer_norm", out, input, normalized_shape, weight, bias, eps)


layer_norm = Direct(layer_norm, "layer_norm", 2)


def le(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """Where input <= other.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: bool.
    """
    return _call("le", out, input, other)


le = Direct(le, "le", 2)


def lerp(input: TensorLike, end: TensorLike, weight: TensorLike, *, out: Out = None) -> Tensor:
    """Interpolate: input + weight * (end - input).

    It is exact at weights 0 and 1, and between them within 2 ulp of the end that is larger in size.

    Args:
        input: the result at weight 0
        end: the result at weight 1
        weight: a number or a tensor; all three broadcast

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32.
    """
    return _call("lerp", out, input, end, weight)


lerp = Direct(lerp, "lerp", 3)


def lgamma(input: TensorLike, *, out: Out = None) -> Tensor:
    """Logarithm of the size of the gamma function.

    The error is at most 6 ulp in float32 and 4 in float64. For a negative input, the ulp is at
    least that of 1.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("lgamma", out, input)


lgamma = Direct(lgamma, "lgamma", 1)


def linear(
    input: TensorLike,
    weight: TensorLike,
    *,
    bias: TensorLike | None = None,
    out: Out = None,
) -> Tensor:
    """The input times the weight's transpose, plus a bias.

    Args:
        input: [...,in]
        weight: [out,in], or [in]
        bias: [out]

    Result dtype: the operands', which must be the same.
    """
    return _call("linear", out, input, weight, bias)


linear = Direct(linear, "linear", 2)


def linspace(
    start: float,
    end: float,
    steps: int,
    *,
    dtype: DType | None = None,
    device: str = "cpu",
    requires_grad: bool = False,
    out: Out = None,
) -> Tensor:
    """Evenly spaced values from start to end, both included.

    They are computed in float64. An integer dtype drops the fractions of the ends, and then of the
    values.

    Args:
        start: the first value
        end: the last value
        steps: how many values
        dtype: the result's dtype
        device: where the result lives
        requires_grad: mark the result as needing a gradient; floating dtypes only

    Result dtype: float32, or wider where that would round an integer or repeat a value.
    """
    return _call("linspace", out, start, end, steps, dtype, device, requires_grad)


linspace = Direct(linspace, "linspace", 3)


def log(input: TensorLike, *, out: Out = None) -> Tensor:
    """Natural logarithm.

    The error is at most 1 ulp in float32 and 1 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("log", out, input)


log = Direct(log, "log", 1)


def log10(input: TensorLike, *, out: Out = None) -> Tensor:
    """Logarithm to base 10.

    The error is at most 3 ulp in float32 and 1 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("log10", out, input)


log10 = Direct(log10, "log10", 1)


def log1p(input: TensorLike, *, out: Out = None) -> Tensor:
    """log(1 + input), accurate near 0.

    The error is at most 2 ulp in float32 and 1 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("log1p", out, input)


log1p = Direct(log1p, "log1p", 1)


def log2(input: TensorLike, *, out: Out = None) -> Tensor:
    """Logarithm to base 2.

    The error is at most 2.5 ulp in float32 and 1 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("log2", out, input)


log2 = Direct(log2, "log2", 1)


def log_entropy(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Natural logarithm of the entropy in nats.

    The elements are not normalised. 0 counts as 0, and a negative one gives NaN.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating; float64 for int32 and int64; else float32 (family float).
    """
    return _call(
        "log_entropy",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


log_entropy = Direct(log_entropy, "log_entropy", 2)


def log_softmax(
    input: TensorLike,
    dim: int = -1,
    *,
    dtype: DType | None = None,
    out: Out = None,
) -> Tensor:
    """The logarithm of softmax, finite even where that is too small to hold.

    Within 3 ulp in float32 at any length, and 1 in 16-bit floats: of the result, or of 1 where that
    is larger. A line that holds NaN or inf, or only -inf, is all NaN.

    Args:
        input: the tensor
        dim: the dim to normalise
        dtype: the result's dtype, to which the input is cast first

    Result dtype: the input's, which must be floating.
    """
    return _call("log_softmax", out, input, dim, dtype)


log_softmax = Direct(log_softmax, "log_softmax", 2)


def logaddexp(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """log(exp(input) + exp(other)), without overflow.

    Within 2 ulp of the result or of 1, whichever is larger in size.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32.
    """
    return _call("logaddexp", out, input, other)


logaddexp = Direct(logaddexp, "logaddexp", 2)


def logcumsumexp(
    input: TensorLike,
    dim: int | None = None,
    *,
    dtype: DType | None = None,
    skipna: bool = False,
    out: Out = None,
) -> Tensor:
    """The logarithm of the running sum of exponentials along a dim.

    It is computed in float64, relative to the largest element so far, so nothing overflows on the
    way.

    Args:
        input: the tensor
        dim: the dim to run along; without it, the flattened tensor
        dtype: the result's dtype, to which the input is cast first
        skipna: carry the value so far over a NaN

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("logcumsumexp", out, input, dim, dtype, skipna)


logcumsumexp = Direct(logcumsumexp, "logcumsumexp", 2)


def logical_and(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """Where neither is 0.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: bool.
    """
    return _call("logical_and", out, input, other)


logical_and = Direct(logical_and, "logical_and", 2)


def logical_not(input: TensorLike, *, out: Out = None) -> Tensor:
    """Where the input is 0.

    Args:
        input: the tensor

    Result dtype: bool.
    """
    return _call("logical_not", out, input)


logical_not = Direct(logical_not, "logical_not", 1)


def logical_or(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """Where either is not 0.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: bool.
    """
    return _call("logical_or", out, input, other)


logical_or = Direct(logical_or, "logical_or", 2)


def logical_xor(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """Where just one is not 0.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: bool.
    """
    return _call("logical_xor", out, input, other)


logical_xor = Direct(logical_xor, "logical_xor", 2)


def logit(input: TensorLike, *, eps: float | None = None, out: Out = None) -> Tensor:
    """The inverse of sigmoid: log(input / (1 - input)).

    The error is at most 3 ulp in float32 and 3 in float64.

    Args:
        input: the tensor
        eps: first clamp the input to [eps, 1 - eps]

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("logit", out, input, eps)


logit = Direct(logit, "logit", 1)


def logsumexp(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Logarithm of the sum of exponentials, without overflow.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating; float64 for int32 and int64; else float32 (family float).
    """
    return _call(
        "logsumexp",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


logsumexp = Direct(logsumexp, "logsumexp", 2)


def lstsq(
    input: TensorLike,
    other: TensorLike,
    *,
    rcond: float | None = None,
    out: Out = None,
) -> Tensor:
    """The X that brings A X nearest to B, by least squares.

    A may have any shape and rank; of equally good solutions it gives the one of least norm. It is
    solved in float64. Leading dims are a batch. NaN or infinity is an error.

    Args:
        input: the matrix A
        other: the right side B: a matrix, a vector, or a vector for each A
        rcond: singular values below this share of the largest count as 0; if not given, float64's
            epsilon times the longer side

    Result dtype: the operands' if floating; float64 for int32 and int64; else float32.
    """
    return _call("lstsq", out, input, other, rcond)


lstsq = Direct(lstsq, "lstsq", 2)


def lt(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """Where input < other.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: bool.
    """
    return _call("lt", out, input, other)


lt = Direct(lt, "lt", 2)


def manhattan_distance(
    input: TensorLike,
    other: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    all_pairs: bool = False,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Sum of absolute differences.

    Args:
        input: the first operand
        other: the second; the two broadcast
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        all_pairs: every row of [N,D] with every row of [M,D], giving [N,M]
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32 (family pair).
    """
    return _call(
        "manhattan_distance",
        out,
        input,
        other,
        dim,
        keepdim,
        dtype,
        all_pairs,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


manhattan_distance = Direct(manhattan_distance, "manhattan_distance", 3)


def masked_fill(
    input: TensorLike,
    mask: TensorLike,
    value: TensorLike,
    *,
    out: Out = None,
) -> Tensor:
    """Put a value where a mask holds.

    A number outside the range of the input's dtype is an error. A tensor is converted as by `to`.

    Args:
        input: the tensor
        mask: anything but 0 is true
        value: a number or a tensor; all three broadcast

    Result dtype: the input's.
    """
    return _call("masked_fill", out, input, mask, value)


masked_fill = Direct(masked_fill, "masked_fill", 3)


def masked_select(input: TensorLike, mask: TensorLike, *, out: Out = None) -> Tensor:
    """A vector of the elements where a mask is true, in row-major order.

    Args:
        input: the tensor
        mask: broadcasts with the input; a number other than 0 is true

    Result dtype: the input's.
    """
    return _call("masked_select", out, input, mask)


masked_select = Direct(masked_select, "masked_select", 2)


def match_condition(
    input: TensorLike,
    condition: Literal["eq", "ne", "lt", "le", "gt", "ge", "eps_eq", "eps_ne", "abs_lt", "abs_le",
        "abs_gt", "abs_ge", "isnan", "isinf", "isfinite", "not_finite"],
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    value: float = 0,
    eps: float = 1e-05,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """How many elements meet a condition.

    An integer tensor is compared with the value as given, and a floating one with the value in its
    own dtype. NaN meets only ne, eps_ne, isnan and not_finite.

    Args:
        input: the tensor
        condition: what an element must be
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype
        value: what it is compared with
        eps: how far from the value eps_eq reaches
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: int64 (family long).
    """
    return _call(
        "match_condition",
        out,
        input,
        condition,
        dim,
        keepdim,
        dtype,
        value,
        eps,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


match_condition = Direct(match_condition, "match_condition", 3)


def matmul(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """The matrix product of vectors, matrices or batches of them.

    [...,N,K] and [...,K,M] give [...,N,M], and the leading dims broadcast. A vector is a row on the
    left and a column on the right, and the result lacks that dim. The operands share a dtype, not
    bool. Halves are summed in float32. An integer result is exact, or an error if its dtype cannot
    hold it.

    Args:
        input: the left factor
        other: the right factor

    Result dtype: the operands'.
    """
    return _call("matmul", out, input, other)


matmul = Direct(matmul, "matmul", 2)


@overload
def max(
    input: TensorLike,
    dim: None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor: ...
@overload
def max(
    input: TensorLike,
    dim: int,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> tuple[Tensor, ...]: ...
def max(
    input: TensorLike,
    dim: int | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor | tuple[Tensor, ...]:
    """Largest element; along a dim, its index too.

    Ties go to the lowest index. NaN wins, and no elements is an error.

    Args:
        input: the tensor
        dim: the dim to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's (family same); int64 indices.
    """
    results = _call(
        "max",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )
    return results[0] if dim is None else results


def max_pool2d(
    input: TensorLike,
    kernel_size: int | Sequence[int],
    *,
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    out: Out = None,
) -> Tensor:
    """The largest element of each window of an image.

    NaN wins, and padding never does.

    Args:
        input: [N,C,H,W] or [C,H,W]
        kernel_size: the window's size: one number, or one per dim
        stride: the step between windows; by default their size
        padding: added on each side; at most half a window

    Result dtype: the input's, which must be floating.
    """
    return _call("max_pool2d", out, input, kernel_size, stride, padding)


max_pool2d = Direct(max_pool2d, "max_pool2d", 2)


def max_pool2d_backward(
    grad: TensorLike,
    input: TensorLike,
    kernel_size: int | Sequence[int],
    *,
    stride: int | Sequence[int] | None = None,
    padding: int | Sequence[int] = 0,
    out: Out = None,
) -> Tensor:
    """The gradient of max_pool2d's input.

    A window's gradient goes to its last NaN, or else to the first of its maxima.

    Args:
        grad: the gradient of the pooled result
        input: [N,C,H,W] or [C,H,W]
        kernel_size: the window's size: one number, or one per dim
        stride: the step between windows; by default their size
        padding: added on each side; at most half a window

    Result dtype: the input's, which must be floating.
    """
    return _call("max_pool2d_backward", out, grad, input, kernel_size, stride, padding)


max_pool2d_backward = Direct(max_pool2d_backward, "max_pool2d_backward", 3)


def maximum(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """The larger of two; NaN if either is.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: the operands' promoted dtype.
    """
    return _call("maximum", out, input, other)


maximum = Direct(maximum, "maximum", 2)


def mean(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    weights: TensorLike | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Mean.

    The mean of no elements is NaN.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        weights: 0 or more for each element; they broadcast, and a vector lies along a lone reduced
            dim
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: float64 for float64, int32 and int64; else float32 (family float).
    """
    return _call(
        "mean",
        out,
        input,
        dim,
        keepdim,
        dtype,
        weights,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


mean = Direct(mean, "mean", 2)


@overload
def median(
    input: TensorLike,
    dim: None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor: ...
@overload
def median(
    input: TensorLike,
    dim: int,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> tuple[Tensor, ...]: ...
def median(
    input: TensorLike,
    dim: int | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor | tuple[Tensor, ...]:
    """The middle value; with a dim, the values and their indices.

    Of an even number of elements it is the lower of the middle two. Any NaN makes it NaN. The index
    is the lowest that holds the value. The median of nothing is an error. With skipna, NaNs alone
    give NaN and the index of the first. min_count changes no index.

    Args:
        input: the tensor
        dim: the dim to reduce; without it, all of them
        keepdim: keep each reduced dim, with size 1
        dtype: the values' dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's; int64 for the indices.
    """
    results = _call(
        "median",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )
    return results[0] if dim is None else results


@overload
def min(
    input: TensorLike,
    dim: None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor: ...
@overload
def min(
    input: TensorLike,
    dim: int,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> tuple[Tensor, ...]: ...
def min(
    input: TensorLike,
    dim: int | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor | tuple[Tensor, ...]:
    """Smallest element; along a dim, its index too.

    Ties go to the lowest index. NaN wins, and no elements is an error.

    Args:
        input: the tensor
        dim: the dim to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's (family same); int64 indices.
    """
    results = _call(
        "min",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )
    return results[0] if dim is None else results


def minimum(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """The smaller of two; NaN if either is.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: the operands' promoted dtype.
    """
    return _call("minimum", out, input, other)


minimum = Direct(minimum, "minimum", 2)


def mm(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """The product of two matrices.

    [N,K] and [K,M] give [N,M]. The operands share a dtype, not bool. Halves are summed in float32.
    An integer result is exact, or an error if its dtype cannot hold it.

    Args:
        input: the left factor
        other: the right factor

    Result dtype: the operands'.
    """
    return _call("mm", out, input, other)


mm = Direct(mm, "mm", 2)


def mode(
    input: TensorLike,
    dim: int | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> tuple[Tensor, ...]:
    """The most frequent values along a dim, and their indices.

    Of equally frequent values it is the smallest. All NaNs count as one value, the largest. The
    index is the lowest that holds the value. The mode of nothing is an error. With skipna, NaNs
    alone give NaN and the index of the first. min_count changes no index.

    Args:
        input: the tensor
        dim: the dim to reduce; without it the last, or with by the first dims
        keepdim: keep each reduced dim, with size 1
        dtype: the values' dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's; int64 for the indices.
    """
    return _call(
        "mode",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


mode = Direct(mode, "mode", 2)


def movedim(
    input: TensorLike,
    source: int | Sequence[int],
    destination: int | Sequence[int],
    *,
    out: Out = None,
) -> Tensor:
    """A view with dims moved to new places, and the others kept in order.

    Args:
        input: the tensor
        source: the dims to move
        destination: the place of each in the result

    Result dtype: the input's.
    """
    return _call("movedim", out, input, source, destination)


movedim = Direct(movedim, "movedim", 3)


def mse_loss(
    input: TensorLike,
    target: TensorLike,
    *,
    reduction: Literal["none", "mean", "sum"] = "mean",
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Squared error.

    Args:
        input: the predictions
        target: the true values; the two broadcast
        reduction: what to make of the elements' losses
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32 (family loss).
    """
    return _call(
        "mse_loss",
        out,
        input,
        target,
        reduction,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


mse_loss = Direct(mse_loss, "mse_loss", 2)


def msort(input: TensorLike, *, out: Out = None) -> Tensor:
    """The values in ascending order along the first dim, without indices.

    Equal values keep their order, and -0 equals 0. NaN is larger than any number. The dim can have
    at most 4294967296 elements.

    Args:
        input: the tensor

    Result dtype: the input's.
    """
    return _call("msort", out, input)


msort = Direct(msort, "msort", 1)


def mul(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """Multiply.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: the operands' promoted dtype.
    """
    return _call("mul", out, input, other)


mul = Direct(mul, "mul", 2)


def nan_to_num(
    input: TensorLike,
    *,
    nan: float = 0.0,
    posinf: float | None = None,
    neginf: float | None = None,
    out: Out = None,
) -> Tensor:
    """Replace NaN and the infinities.

    Args:
        input: the tensor
        nan: replaces NaN
        posinf: replaces infinity; the dtype's largest value if not given
        neginf: replaces -infinity; the dtype's lowest value if not given

    Result dtype: the input's.
    """
    return _call("nan_to_num", out, input, nan, posinf, neginf)


nan_to_num = Direct(nan_to_num, "nan_to_num", 1)


def nanmean(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Mean, leaving NaN out.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating; float64 for int32 and int64; else float32 (family float).
    """
    return _call(
        "nanmean",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


nanmean = Direct(nanmean, "nanmean", 2)


@overload
def nanmedian(
    input: TensorLike,
    dim: None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor: ...
@overload
def nanmedian(
    input: TensorLike,
    dim: int,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> tuple[Tensor, ...]: ...
def nanmedian(
    input: TensorLike,
    dim: int | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor | tuple[Tensor, ...]:
    """The middle value, leaving out NaNs; with a dim, the values and their indices.

    Of an even number it is the lower of the middle two, and of NaNs alone it is NaN. The index is
    the lowest that holds the value. An empty input is an error.

    Args:
        input: the tensor
        dim: the dim to reduce; without it, all of them
        keepdim: keep each reduced dim, with size 1
        dtype: the values' dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's; int64 for the indices.
    """
    results = _call(
        "nanmedian",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )
    return results[0] if dim is None else results


def nansum(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Sum, leaving NaN out.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating, else int64 (family same).
    """
    return _call(
        "nansum",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


nansum = Direct(nansum, "nansum", 2)


def narrow(input: TensorLike, dim: int, start: int, length: int, *, out: Out = None) -> Tensor:
    """A view of a range of one dim.

    Args:
        input: the tensor
        dim: the dim to narrow
        start: the first position kept; from the end when negative
        length: how many positions are kept

    Result dtype: the input's.
    """
    return _call("narrow", out, input, dim, start, length)


narrow = Direct(narrow, "narrow", 4)


def narrow_copy(input: TensorLike, dim: int, start: int, length: int, *, out: Out = None) -> Tensor:
    """A copy of what narrow views.

    Args:
        input: the tensor
        dim: the dim to narrow
        start: the first position kept; from the end when negative
        length: how many positions are kept

    Result dtype: the input's.
    """
    return _call("narrow_copy", out, input, dim, start, length)


narrow_copy = Direct(narrow_copy, "narrow_copy", 4)


def native_group_norm(
    input: TensorLike,
    groups: int,
    *,
    weight: TensorLike | None = None,
    bias: TensorLike | None = None,
    eps: float = 1e-05,
    out: Out = None,
) -> tuple[Tensor, ...]:
    """group_norm, with each group's mean and reciprocal standard deviation.

    The mean and rstd have shape [N,groups].

    Args:
        input: a floating tensor of shape [N,C,...]
        groups: how many groups the C channels form
        weight: a factor for each channel
        bias: a term to add for each channel
        eps: what is added to the variance

    Result dtype: the input's; for mean and rstd that of the weight or bias, if given.
    """
    return _call("native_group_norm", out, input, groups, weight, bias, eps)


native_group_norm = Direct(native_group_norm, "native_group_norm", 2)


def native_group_norm_backward(
    grad: TensorLike,
    input: TensorLike,
    mean: TensorLike,
    rstd: TensorLike,
    groups: int,
    *,
    weight: TensorLike | None = None,
    bias: TensorLike | None = None,
    eps: float = 1e-05,
    out: Out = None,
) -> tuple[Tensor, ...]:
    """The gradients of group_norm's input, weight and bias.

    It takes group_norm's options, of which only the weight changes the results.

    Args:
        grad: the gradient of group_norm's result
        input: a floating tensor of shape [N,C,...]
        mean: as native_group_norm gave it
        rstd: as native_group_norm gave it
        groups: how many groups the C channels form
        weight: a factor for each channel
        bias: a term to add for each channel
        eps: what is added to the variance

    Result dtype: the input's; for the weight and bias that of the mean.
    """
    return _call(
        "native_group_norm_backward",
        out,
        grad,
        input,
        mean,
        rstd,
        groups,
        weight,
        bias,
        eps,
    )


native_group_norm_backward = Direct(native_group_norm_backward, "native_group_norm_backward", 5)


def ne(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """Where input != other.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: bool.
    """
    return _call("ne", out, input, other)


ne = Direct(ne, "ne", 2)


def neg(input: TensorLike, *, out: Out = None) -> Tensor:
    """Negate.

    Args:
        input: the tensor

    Result dtype: the input's.
    """
    return _call("neg", out, input)


neg = Direct(neg, "neg", 1)


def nll_loss(
    input: TensorLike,
    target: TensorLike,
    *,
    weight: TensorLike | None = None,
    reduction: Literal["none", "mean", "sum"] = "mean",
    ignore_index: int = -100,
    out: Out = None,
) -> Tensor:
    """Negative log likelihood: minus the input at each sample's class.

    The mean divides by the total weight of the targets that are not ignored.

    Args:
        input: log-probabilities, as [C] or [N,C,...]
        target: classes from 0, in the input's shape without C
        weight: a weight for each class
        reduction: what to make of the samples' losses
        ignore_index: a target that counts for nothing

    Result dtype: the input's, which is floating.
    """
    return _call("nll_loss", out, input, target, weight, reduction, ignore_index)


nll_loss = Direct(nll_loss, "nll_loss", 2)


def nll_loss_backward(
    grad: TensorLike,
    input: TensorLike,
    target: TensorLike,
    total_weight: TensorLike,
    *,
    weight: TensorLike | None = None,
    reduction: Literal["none", "mean", "sum"] = "mean",
    ignore_index: int = -100,
    out: Out = None,
) -> Tensor:
    """The gradient of nll_loss's input.

    Args:
        grad: the gradient of the loss
        input: log-probabilities, as [C] or [N,C,...]
        target: classes from 0, in the input's shape without C
        total_weight: as nll_loss_forward gave it
        weight: a weight for each class
        reduction: what to make of the samples' losses
        ignore_index: a target that counts for nothing

    Result dtype: the input's, which is floating.
    """
    return _call(
        "nll_loss_backward",
        out,
        grad,
        input,
        target,
        total_weight,
        weight,
        reduction,
        ignore_index,
    )


nll_loss_backward = Direct(nll_loss_backward, "nll_loss_backward", 4)


def nll_loss_forward(
    input: TensorLike,
    target: TensorLike,
    *,
    weight: TensorLike | None = None,
    reduction: Literal["none", "mean", "sum"] = "mean",
    ignore_index: int = -100,
    out: Out = None,
) -> tuple[Tensor, ...]:
    """nll_loss, with the total weight of the targets.

    As in PyTorch, the total is 0 for a batch that is not reduced.

    Args:
        input: log-probabilities, as [C] or [N,C,...]
        target: classes from 0, in the input's shape without C
        weight: a weight for each class
        reduction: what to make of the samples' losses
        ignore_index: a target that counts for nothing

    Result dtype: the input's, which is floating.
    """
    return _call("nll_loss_forward", out, input, target, weight, reduction, ignore_index)


nll_loss_forward = Direct(nll_loss_forward, "nll_loss_forward", 2)


def nonzero(input: TensorLike, *, out: Out = None) -> Tensor:
    """The position of each element that is not 0, a row each, in row-major order.

    Args:
        input: the tensor

    Result dtype: int64.
    """
    return _call("nonzero", out, input)


nonzero = Direct(nonzero, "nonzero", 1)


def norm(
    input: TensorLike,
    *,
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    dtype: DType | None = None,
    p: float = 2.0,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Vector norm of order p.

    The sum of |x|^p, to the power 1/p. Order 0 counts the elements that are not zero; inf and -inf
    give the largest and the smallest |x|.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        p: the order
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating; float64 for int32 and int64; else float32 (family float).
    """
    return _call(
        "norm",
        out,
        input,
        dim,
        keepdim,
        dtype,
        p,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


norm = Direct(norm, "norm", 1)


def norm1(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Sum of absolute values, as a float.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating; float64 for int32 and int64; else float32 (family float).
    """
    return _call(
        "norm1",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


norm1 = Direct(norm1, "norm1", 2)


def norm2(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Euclidean norm.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating; float64 for int32 and int64; else float32 (family float).
    """
    return _call(
        "norm2",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


norm2 = Direct(norm2, "norm2", 2)


def norm_max(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Largest absolute value, as a float.

    No elements is an error.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating; float64 for int32 and int64; else float32 (family float).
    """
    return _call(
        "norm_max",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


norm_max = Direct(norm_max, "norm_max", 2)


def normalize(
    input: TensorLike,
    *,
    p: float = 2.0,
    dim: int | Sequence[int] = 1,
    eps: float = 1e-12,
    out: Out = None,
) -> Tensor:
    """Divide by the norm along a dim, to make unit vectors.

    Args:
        input: the tensor
        p: the norm's order
        dim: the dims of each vector
        eps: the least that is divided by

    Result dtype: the input's, which is floating.
    """
    return _call("normalize", out, input, p, dim, eps)


normalize = Direct(normalize, "normalize", 1)


def one_hot(input: TensorLike, *, num_classes: int = -1, out: Out = None) -> Tensor:
    """A new last dim that is 1 at each element's class and 0 elsewhere.

    Args:
        input: int64 classes, from 0
        num_classes: the new dim's size; -1 for the largest class plus 1

    Result dtype: int64.
    """
    return _call("one_hot", out, input, num_classes)


one_hot = Direct(one_hot, "one_hot", 1)


def ones(
    shape: int | Sequence[int],
    *,
    dtype: DType = "float32",
    device: str = "cpu",
    requires_grad: bool = False,
    out: Out = None,
) -> Tensor:
    """A tensor of ones.

    Args:
        shape: the result's sizes
        dtype: the result's dtype
        device: where the result lives
        requires_grad: mark the result as needing a gradient; floating dtypes only

    Result dtype: float32, unless dtype is given.
    """
    return _call("ones", out, shape, dtype, device, requires_grad)


ones = Direct(ones, "ones", 1)


def ones_like(
    input: TensorLike,
    *,
    dtype: DType | None = None,
    device: str | None = None,
    requires_grad: bool = False,
    out: Out = None,
) -> Tensor:
    """Ones in the shape of a tensor.

    Args:
        input: the tensor to take the shape of
        dtype: the result's dtype; the input's if not given
        device: where the result lives; where the input does if not given
        requires_grad: mark the result as needing a gradient; floating dtypes only

    Result dtype: the input's, unless dtype is given.
    """
    return _call("ones_like", out, input, dtype, device, requires_grad)


ones_like = Direct(ones_like, "ones_like", 1)


def outer(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """The matrix of each element of a vector times each of another.

    Args:
        input: a vector, with an element for each row
        other: a vector, with an element for each column

    Result dtype: the operands' common dtype.
    """
    return _call("outer", out, input, other)


outer = Direct(outer, "outer", 2)


def pad(
    input: TensorLike,
    pad: int | Sequence[int],
    *,
    mode: Literal["constant", "reflect", "replicate", "circular"] = "constant",
    value: float | None = None,
    out: Out = None,
) -> Tensor:
    """A copy with elements added or cut at both ends of the last dims.

    reflect mirrors about the edge element, so its pads must be below the dim's size. replicate
    repeats the edge element. circular wraps what is not cut, at most once.

    Args:
        input: the tensor
        pad: how many to add before and after each dim, the last dim first; a negative number cuts
        mode: what the new elements hold
        value: the constant; 0 when not given

    Result dtype: the input's.
    """
    return _call("pad", out, input, pad, mode, value)


pad = Direct(pad, "pad", 2)


def permute(input: TensorLike, dims: int | Sequence[int], *, out: Out = None) -> Tensor:
    """A view with the dims in another order.

    Args:
        input: the tensor
        dims: every dim of the input, in the order wanted

    Result dtype: the input's.
    """
    return _call("permute", out, input, dims)


permute = Direct(permute, "permute", 2)


def pow(input: TensorLike, exponent: TensorLike, *, out: Out = None) -> Tensor:
    """Raise to a power.

    Within 1 ulp. Some numbers as exponents are as quick as arithmetic: 1, 2, 0.5 (which is sqrt)
    and -1 are correctly rounded, and 3, -0.5 and -2 within 2 ulp. Integers wrap. For them a
    negative number as the exponent is an error, and one in a tensor gives 0 unless the base is 1 or
    -1.

    Args:
        input: the base
        exponent: a number or a tensor; the two broadcast

    Result dtype: the operands' promoted dtype.
    """
    return _call("pow", out, input, exponent)


pow = Direct(pow, "pow", 2)


def prod(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Product.

    A product neither overflows nor underflows on the way to a result that fits. An integer result
    is exact, or an error if its dtype cannot hold it.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating, else int64 (family same).
    """
    return _call(
        "prod",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


prod = Direct(prod, "prod", 2)


def qr(
    input: TensorLike,
    *,
    mode: Literal["reduced", "complete"] = "reduced",
    out: Out = None,
) -> tuple[Tensor, ...]:
    """A matrix as Q R: orthonormal columns times an upper triangle.

    [M,N] gives [M,K] and [K,N], where K is the lesser of M and N. Leading dims are a batch. NaN or
    infinity is an error.

    Args:
        input: the tensor
        mode: complete makes K equal M

    Result dtype: the input's, which is floating; halves are computed in float32.
    """
    return _call("qr", out, input, mode)


qr = Direct(qr, "qr", 1)


def quantile(
    input: TensorLike,
    q: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    interpolation: Literal["linear", "midpoint", "lower", "higher", "nearest"] = "linear",
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """The value that a fraction q of the elements lie below.

    It lies at q * (n - 1) among the n sorted elements, reckoned in float64. A vector of fractions
    gives the result a first dim. Any NaN makes it NaN. An empty input is an error.

    Args:
        input: the tensor
        q: a number from 0 to 1, or a vector of them
        dim: the dims to reduce; without it, all of them
        keepdim: keep each reduced dim, with size 1
        interpolation: what to give between two elements
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call(
        "quantile",
        out,
        input,
        q,
        dim,
        keepdim,
        interpolation,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


quantile = Direct(quantile, "quantile", 3)


def rad2deg(input: TensorLike, *, out: Out = None) -> Tensor:
    """Radians to degrees.

    The error is at most 1 ulp in float32 and 1 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("rad2deg", out, input)


rad2deg = Direct(rad2deg, "rad2deg", 1)


def rand(
    shape: int | Sequence[int],
    *,
    dtype: DType = "float32",
    device: str = "cpu",
    requires_grad: bool = False,
    generator: Generator | None = None,
    out: Out = None,
) -> Tensor:
    """Random values, uniform in [0, 1).

    For a given seed they are exactly those of PyTorch on the CPU.

    Args:
        shape: the result's sizes
        dtype: the result's dtype
        device: where the result lives
        requires_grad: mark the result as needing a gradient; floating dtypes only
        generator: the source of values; when not given, the one that manual_seed seeds

    Result dtype: float32, unless dtype is given.
    """
    return _call("rand", out, shape, dtype, device, requires_grad, generator)


rand = Direct(rand, "rand", 1)


def rand_like(
    input: TensorLike,
    *,
    dtype: DType | None = None,
    device: str | None = None,
    requires_grad: bool = False,
    generator: Generator | None = None,
    out: Out = None,
) -> Tensor:
    """Random values, uniform in [0, 1), in the shape of a tensor.

    They are the values of rand, laid out in the memory order of the input.

    Args:
        input: the tensor to take the shape of
        dtype: the result's dtype; the input's if not given
        device: where the result lives; where the input does if not given
        requires_grad: mark the result as needing a gradient; floating dtypes only
        generator: the source of values; when not given, the one that manual_seed seeds

    Result dtype: the input's, unless dtype is given.
    """
    return _call("rand_like", out, input, dtype, device, requires_grad, generator)


rand_like = Direct(rand_like, "rand_like", 1)


def randint(
    high: int,
    shape: int | Sequence[int],
    *,
    low: int = 0,
    dtype: DType = "int64",
    device: str = "cpu",
    requires_grad: bool = False,
    generator: Generator | None = None,
    out: Out = None,
) -> Tensor:
    """Random integers, uniform in [low, high).

    For a given seed they are exactly those of PyTorch on the CPU. The dtype must hold every integer
    of the range exactly.

    Args:
        high: one more than the largest value
        shape: the result's sizes
        low: the smallest value
        dtype: the result's dtype
        device: where the result lives
        requires_grad: mark the result as needing a gradient; floating dtypes only
        generator: the source of values; when not given, the one that manual_seed seeds

    Result dtype: int64, unless dtype is given.
    """
    return _call("randint", out, high, shape, low, dtype, device, requires_grad, generator)


randint = Direct(randint, "randint", 2)


def randint_like(
    input: TensorLike,
    high: int,
    *,
    low: int = 0,
    dtype: DType | None = None,
    device: str | None = None,
    requires_grad: bool = False,
    generator: Generator | None = None,
    out: Out = None,
) -> Tensor:
    """Random integers, uniform in [low, high), in the input's shape.

    For a given seed they are exactly those of PyTorch on the CPU. The dtype must hold every integer
    of the range exactly.

    Args:
        input: the tensor
        high: one more than the largest value
        low: the smallest value
        dtype: the result's dtype; without it, the input's
        device: where the result lives; where the input does if not given
        requires_grad: mark the result as needing a gradient; floating dtypes only
        generator: the source of values; when not given, the one that manual_seed seeds

    Result dtype: the input's, unless dtype is given.
    """
    return _call("randint_like", out, input, high, low, dtype, device, requires_grad, generator)


randint_like = Direct(randint_like, "randint_like", 2)


def randn(
    shape: int | Sequence[int],
    *,
    dtype: DType = "float32",
    device: str = "cpu",
    requires_grad: bool = False,
    generator: Generator | None = None,
    out: Out = None,
) -> Tensor:
    """Random values, normal with mean 0 and variance 1.

    For a given seed they are those of PyTorch on the CPU, within rounding.

    Args:
        shape: the result's sizes
        dtype: the result's dtype
        device: where the result lives
        requires_grad: mark the result as needing a gradient; floating dtypes only
        generator: the source of values; when not given, the one that manual_seed seeds

    Result dtype: float32, unless dtype is given.
    """
    return _call("randn", out, shape, dtype, device, requires_grad, generator)


randn = Direct(randn, "randn", 1)


def randn_like(
    input: TensorLike,
    *,
    dtype: DType | None = None,
    device: str | None = None,
    requires_grad: bool = False,
    generator: Generator | None = None,
    out: Out = None,
) -> Tensor:
    """Standard normal random values, in the shape of a tensor.

    They are the values of randn, laid out in the memory order of the input.

    Args:
        input: the tensor to take the shape of
        dtype: the result's dtype; the input's if not given
        device: where the result lives; where the input does if not given
        requires_grad: mark the result as needing a gradient; floating dtypes only
        generator: the source of values; when not given, the one that manual_seed seeds

    Result dtype: the input's, unless dtype is given.
    """
    return _call("randn_like", out, input, dtype, device, requires_grad, generator)


randn_like = Direct(randn_like, "randn_like", 1)


def randperm(
    n: int,
    *,
    dtype: DType = "int64",
    device: str = "cpu",
    requires_grad: bool = False,
    generator: Generator | None = None,
    out: Out = None,
) -> Tensor:
    """The integers from 0 to n - 1 in a random order.

    For a given seed they are exactly those of PyTorch on the CPU. The dtype must hold every integer
    of the range exactly.

    Args:
        n: how many integers
        dtype: the result's dtype
        device: where the result lives
        requires_grad: mark the result as needing a gradient; floating dtypes only
        generator: the source of values; when not given, the one that manual_seed seeds

    Result dtype: int64, unless dtype is given.
    """
    return _call("randperm", out, n, dtype, device, requires_grad, generator)


randperm = Direct(randperm, "randperm", 1)


def reciprocal(input: TensorLike, *, out: Out = None) -> Tensor:
    """1 / input.

    The error is at most 0.5 ulp in float32 and 0.5 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("reciprocal", out, input)


reciprocal = Direct(reciprocal, "reciprocal", 1)


def relu(input: TensorLike, *, out: Out = None) -> Tensor:
    """0 in place of negative numbers.

    The result is exact.

    Args:
        input: the tensor

    Result dtype: the input's.
    """
    return _call("relu", out, input)


relu = Direct(relu, "relu", 1)


def remainder(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """The remainder with the divisor's sign, as in Python.

    It is correctly rounded. An integer divisor of 0 is an error.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: the operands' promoted dtype.
    """
    return _call("remainder", out, input, other)


remainder = Direct(remainder, "remainder", 2)


def repeat(input: TensorLike, repeats: int | Sequence[int], *, out: Out = None) -> Tensor:
    """Tiles copies of the whole tensor.

    Args:
        input: the tensor
        repeats: the copies along each dim; extra ones add leading dims

    Result dtype: the input's.
    """
    return _call("repeat", out, input, repeats)


repeat = Direct(repeat, "repeat", 2)


def repeat_interleave(
    input: TensorLike,
    repeats: TensorLike,
    dim: int | None = None,
    *,
    output_size: int | None = None,
    out: Out = None,
) -> Tensor:
    """Repeats each slice of a dim in place.

    Args:
        input: the tensor
        repeats: one count for all slices, or a vector with the count of each
        dim: the dim to repeat along; when not given, the input is flattened
        output_size: the size of that dim in the result, if it is known

    Result dtype: the input's.
    """
    return _call("repeat_interleave", out, input, repeats, dim, output_size)


repeat_interleave = Direct(repeat_interleave, "repeat_interleave", 3)


def reshape(input: TensorLike, shape: int | Sequence[int], *, out: Out = None) -> Tensor:
    """The same elements, in row-major order, under another shape.

    The result is a view where the strides allow one, and otherwise a copy.

    Args:
        input: the tensor
        shape: the new sizes; one may be -1, for what is left

    Result dtype: the input's.
    """
    return _call("reshape", out, input, shape)


reshape = Direct(reshape, "reshape", 2)


def rms_norm(
    input: TensorLike,
    normalized_shape: int | Sequence[int],
    *,
    weight: TensorLike | None = None,
    eps: float | None = None,
    out: Out = None,
) -> Tensor:
    """Divide by the root mean square over the last dims, then scale.

    Args:
        input: the tensor
        normalized_shape: the last sizes of the input, to work over
        weight: a scale of that shape
        eps: added to the mean square; without it, the epsilon of float32, or for float64 its own

    Result dtype: the input's, which is floating.
    """
    return _call("rms_norm", out, input, normalized_shape, weight, eps)


rms_norm = Direct(rms_norm, "rms_norm", 2)


def roll(
    input: TensorLike,
    shifts: int | Sequence[int],
    *,
    dims: int | Sequence[int] | None = None,
    out: Out = None,
) -> Tensor:
    """Shifts elements along dims; those that pass the end come round to the start.

    Args:
        input: the tensor
        shifts: how far to shift each dim; backward when negative
        dims: a dim for each shift; when not given, the tensor rolls as if flattened

    Result dtype: the input's.
    """
    return _call("roll", out, input, shifts, dims)


roll = Direct(roll, "roll", 2)


def round(input: TensorLike, *, out: Out = None) -> Tensor:
    """Round to the nearest integer, the even one in a tie.

    The result is exact.

    Args:
        input: the tensor

    Result dtype: the input's.
    """
    return _call("round", out, input)


round = Direct(round, "round", 1)


def rsqrt(input: TensorLike, *, out: Out = None) -> Tensor:
    """1 / sqrt(input).

    The error is at most 1.5 ulp in float32 and 1.5 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("rsqrt", out, input)


rsqrt = Direct(rsqrt, "rsqrt", 1)


def scaled_dot_product_attention(
    query: TensorLike,
    key: TensorLike,
    value: TensorLike,
    *,
    attn_mask: TensorLike | None = None,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
    out: Out = None,
) -> Tensor:
    """softmax(query key' scale) value.

    The dims before the last two are a batch. All the scores, [...,L,S], are held at once. A row
    that its mask leaves nothing gives zeros. There is no dropout.

    Args:
        query: [...,L,E]
        key: [...,S,E]
        value: [...,S,V]
        attn_mask: bools that say what each row sees, or floats to add to the scores
        is_causal: row i sees positions 0 to i
        scale: of the scores; 1 / sqrt(E) if not given
        enable_gqa: key and value have fewer heads, in dim -3, each shared by a run of the query's

    Result dtype: the operands', which must be the same and floating.
    """
    return _call(
        "scaled_dot_product_attention",
        out,
        query,
        key,
        value,
        attn_mask,
        is_causal,
        scale,
        enable_gqa,
    )


scaled_dot_product_attention = Direct(
    scaled_dot_product_attention,
    "scaled_dot_product_attention",
    3,
)


def scatter(
    input: TensorLike,
    index: TensorLike,
    src: TensorLike,
    dim: int = 0,
    *,
    out: Out = None,
) -> Tensor:
    """A copy with elements of src written where an index says.

    Along dim 0 of a matrix, result[index[i][j]][j] becomes src[i][j]. Where a position comes up
    more than once, the last write wins.

    Args:
        input: the tensor
        index: positions from 0, with as many dims as the input
        src: a number, or a tensor of the input's dtype and at least the index's sizes
        dim: the dim that the index runs along

    Result dtype: the input's.
    """
    return _call("scatter", out, input, index, src, dim)


scatter = Direct(scatter, "scatter", 4)


def scatter_add(
    input: TensorLike,
    index: TensorLike,
    src: TensorLike,
    dim: int = 0,
    *,
    out: Out = None,
) -> Tensor:
    """A copy with elements of src added where an index says.

    Along dim 0 of a matrix, src[i][j] is added to result[index[i][j]][j]. Terms are added in the
    order of the index at any thread count. Floats are summed in float64 and rounded once. An
    integer sum that leaves int64, or ends outside its dtype, is an error.

    Args:
        input: the tensor
        index: positions from 0, with as many dims as the input
        src: a number, or a tensor of the input's dtype and at least the index's sizes
        dim: the dim that the index runs along

    Result dtype: the input's.
    """
    return _call("scatter_add", out, input, index, src, dim)


scatter_add = Direct(scatter_add, "scatter_add", 4)


def searchsorted(
    sorted: TensorLike,
    values: TensorLike,
    *,
    right: bool = False,
    out: Out = None,
) -> Tensor:
    """The index at which each value would go into a sorted row.

    The order is that of sort, with NaN last. It is not checked.

    Args:
        sorted: ascending: one vector, or a row for each row of values
        values: what to look for
        right: go after equal elements, not before them

    Result dtype: int64.
    """
    return _call("searchsorted", out, sorted, values, right)


searchsorted = Direct(searchsorted, "searchsorted", 2)


def select(input: TensorLike, dim: int, index: int, *, out: Out = None) -> Tensor:
    """A view of one position of a dim, without that dim.

    Args:
        input: the tensor
        dim: the dim to index
        index: the position; from the end when negative

    Result dtype: the input's.
    """
    return _call("select", out, input, dim, index)


select = Direct(select, "select", 3)


def select_backward(
    grad_output: TensorLike,
    input_sizes: int | Sequence[int],
    dim: int,
    index: int,
    *,
    out: Out = None,
) -> Tensor:
    """The gradient of select's input: zeros, but for the part selected.

    Args:
        grad_output: the gradient of the forward result
        input_sizes: the shape of the forward input
        dim: the dim to index
        index: the position; from the end when negative

    Result dtype: that of grad_output.
    """
    return _call("select_backward", out, grad_output, input_sizes, dim, index)


select_backward = Direct(select_backward, "select_backward", 4)


def select_copy(input: TensorLike, dim: int, index: int, *, out: Out = None) -> Tensor:
    """A copy of what select views.

    Args:
        input: the tensor
        dim: the dim to index
        index: the position; from the end when negative

    Result dtype: the input's.
    """
    return _call("select_copy", out, input, dim, index)


select_copy = Direct(select_copy, "select_copy", 3)


def select_scatter(
    input: TensorLike,
    src: TensorLike,
    dim: int,
    index: int,
    *,
    out: Out = None,
) -> Tensor:
    """A copy with src in place of what select views.

    Args:
        input: the tensor
        src: the new values, in the shape of the part; they are cast
        dim: the dim to index
        index: the position; from the end when negative

    Result dtype: the input's.
    """
    return _call("select_scatter", out, input, src, dim, index)


select_scatter = Direct(select_scatter, "select_scatter", 4)


def sgn(input: TensorLike, *, out: Out = None) -> Tensor:
    """The same as sign.

    The result is exact.

    Args:
        input: the tensor

    Result dtype: the input's.
    """
    return _call("sgn", out, input)


sgn = Direct(sgn, "sgn", 1)


def shannon_entropy(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Entropy in bits: -sum(x log2 x).

    The elements are not normalised. 0 counts as 0, and a negative one gives NaN.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating; float64 for int32 and int64; else float32 (family float).
    """
    return _call(
        "shannon_entropy",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


shannon_entropy = Direct(shannon_entropy, "shannon_entropy", 2)


def sigmoid(input: TensorLike, *, out: Out = None) -> Tensor:
    """The logistic function: 1 / (1 + exp(-input)).

    The error is at most 3 ulp in float32 and 3 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("sigmoid", out, input)


sigmoid = Direct(sigmoid, "sigmoid", 1)


def sign(input: TensorLike, *, out: Out = None) -> Tensor:
    """-1, 0 or 1 by the sign; 0 for NaN.

    The result is exact.

    Args:
        input: the tensor

    Result dtype: the input's.
    """
    return _call("sign", out, input)


sign = Direct(sign, "sign", 1)


def silu(input: TensorLike, *, out: Out = None) -> Tensor:
    """input * sigmoid(input).

    The error is at most 4 ulp in float32 and 4 in float64.

    Args:
        input: the tensor

    Result dtype: the input's.
    """
    return _call("silu", out, input)


silu = Direct(silu, "silu", 1)


def sin(input: TensorLike, *, out: Out = None) -> Tensor:
    """Sine of an angle in radians.

    The error is at most 2.5 ulp in float32 and 1 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("sin", out, input)


sin = Direct(sin, "sin", 1)


def sinc(input: TensorLike, *, out: Out = None) -> Tensor:
    """sin(pi * input) / (pi * input), and 1 at 0.

    The error is at most 4 ulp in float32 and 4 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("sinc", out, input)


sinc = Direct(sinc, "sinc", 1)


def sinh(input: TensorLike, *, out: Out = None) -> Tensor:
    """Hyperbolic sine.

    The error is at most 3 ulp in float32 and 3 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("sinh", out, input)


sinh = Direct(sinh, "sinh", 1)


def skew(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Skewness.

    The mean cube of the standard scores. As in SciPy, it is not corrected for bias, and is NaN if
    all elements are equal.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating; float64 for int32 and int64; else float32 (family float).
    """
    return _call(
        "skew",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


skew = Direct(skew, "skew", 2)


def slice(
    input: TensorLike,
    dim: int = 0,
    *,
    start: int = 0,
    end: int | None = None,
    step: int = 1,
    out: Out = None,
) -> Tensor:
    """A view of start:end:step along a dim.

    As in Python, a bound that lies outside the dim is moved to its edge.

    Args:
        input: the tensor
        dim: the dim to slice
        start: the first position; from the end when negative
        end: the position to stop before; without it, the end of the dim
        step: the distance between positions; positive

    Result dtype: the input's.
    """
    return _call("slice", out, input, dim, start, end, step)


slice = Direct(slice, "slice", 2)


def slice_backward(
    grad_output: TensorLike,
    input_sizes: int | Sequence[int],
    dim: int = 0,
    *,
    start: int = 0,
    end: int | None = None,
    step: int = 1,
    out: Out = None,
) -> Tensor:
    """The gradient of slice's input: zeros, but for the part sliced.

    Args:
        grad_output: the gradient of the forward result
        input_sizes: the shape of the forward input
        dim: the dim to slice
        start: the first position; from the end when negative
        end: the position to stop before; without it, the end of the dim
        step: the distance between positions; positive

    Result dtype: that of grad_output.
    """
    return _call("slice_backward", out, grad_output, input_sizes, dim, start, end, step)


slice_backward = Direct(slice_backward, "slice_backward", 3)


def slice_copy(
    input: TensorLike,
    dim: int = 0,
    *,
    start: int = 0,
    end: int | None = None,
    step: int = 1,
    out: Out = None,
) -> Tensor:
    """A copy of what slice views.

    Args:
        input: the tensor
        dim: the dim to slice
        start: the first position; from the end when negative
        end: the position to stop before; without it, the end of the dim
        step: the distance between positions; positive

    Result dtype: the input's.
    """
    return _call("slice_copy", out, input, dim, start, end, step)


slice_copy = Direct(slice_copy, "slice_copy", 2)


def slice_scatter(
    input: TensorLike,
    src: TensorLike,
    dim: int = 0,
    *,
    start: int = 0,
    end: int | None = None,
    step: int = 1,
    out: Out = None,
) -> Tensor:
    """A copy with src in place of what slice views.

    Args:
        input: the tensor
        src: the new values, in the shape of the part; they are cast
        dim: the dim to slice
        start: the first position; from the end when negative
        end: the position to stop before; without it, the end of the dim
        step: the distance between positions; positive

    Result dtype: the input's.
    """
    return _call("slice_scatter", out, input, src, dim, start, end, step)


slice_scatter = Direct(slice_scatter, "slice_scatter", 3)


def smooth_l1_loss(
    input: TensorLike,
    target: TensorLike,
    *,
    reduction: Literal["none", "mean", "sum"] = "mean",
    beta: float = 1.0,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Absolute error, rounded into a parabola near 0.

    Args:
        input: the predictions
        target: the true values; the two broadcast
        reduction: what to make of the elements' losses
        beta: the error at which the parabola ends
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32 (family loss).
    """
    return _call(
        "smooth_l1_loss",
        out,
        input,
        target,
        reduction,
        beta,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


smooth_l1_loss = Direct(smooth_l1_loss, "smooth_l1_loss", 2)


def softmax(
    input: TensorLike,
    dim: int = -1,
    *,
    dtype: DType | None = None,
    out: Out = None,
) -> Tensor:
    """Exponentials, scaled so that each line along a dim adds up to 1.

    Within 8 ulp in float32 at any length, and 1 in 16-bit floats. A line that holds NaN or inf, or
    only -inf, is all NaN.

    Args:
        input: the tensor
        dim: the dim to normalise
        dtype: the result's dtype, to which the input is cast first

    Result dtype: the input's, which must be floating.
    """
    return _call("softmax", out, input, dim, dtype)


softmax = Direct(softmax, "softmax", 2)


def solve(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """Solves A X = B for a square A.

    Leading dims are a batch. NaN or infinity is an error. So is a singular matrix, which has a
    pivot of exactly zero, and a pivot that overflows or is subnormal.

    Args:
        input: the matrix A
        other: the right side B: a matrix, a vector, or a vector for each A

    Result dtype: the input's, which is floating; halves are computed in float32.
    """
    return _call("solve", out, input, other)


solve = Direct(solve, "solve", 2)


def sort(
    input: TensorLike,
    dim: int = -1,
    *,
    descending: bool = False,
    out: Out = None,
) -> tuple[Tensor, ...]:
    """The values in order along a dim, and the indices that they had.

    Equal values keep their order, and -0 equals 0. NaN is larger than any number. The dim can have
    at most 4294967296 elements.

    Args:
        input: the tensor
        dim: the dim to sort along
        descending: put the largest first

    Result dtype: the input's; int64 for the indices.
    """
    return _call("sort", out, input, dim, descending)


sort = Direct(sort, "sort", 2)


def split(
    input: TensorLike,
    split_size: int | Sequence[int],
    dim: int = 0,
    *,
    out: Out = None,
) -> tuple[Tensor, ...]:
    """Cuts a dim into views of a given size.

    With one size, the last piece may be shorter. A list of sizes must add up to the size of the
    dim. There can be at most 1048576 pieces.

    Args:
        input: the tensor
        split_size: the size of every piece, or a list with the size of each
        dim: the dim to cut

    Result dtype: the input's.
    """
    return _call("split", out, input, split_size, dim)


split = Direct(split, "split", 3)


def split_copy(
    input: TensorLike,
    split_size: int | Sequence[int],
    dim: int = 0,
    *,
    out: Out = None,
) -> tuple[Tensor, ...]:
    """Copies of what split views.

    Args:
        input: the tensor
        split_size: the size of every piece, or a list with the size of each
        dim: the dim to cut

    Result dtype: the input's.
    """
    return _call("split_copy", out, input, split_size, dim)


split_copy = Direct(split_copy, "split_copy", 3)


def sqrt(input: TensorLike, *, out: Out = None) -> Tensor:
    """Square root.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("sqrt", out, input)


sqrt = Direct(sqrt, "sqrt", 1)


def square(input: TensorLike, *, out: Out = None) -> Tensor:
    """Square.

    Args:
        input: the tensor

    Result dtype: the input's; int64 for bool.
    """
    return _call("square", out, input)


square = Direct(square, "square", 1)


def squared_norm(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Sum of squares.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating; float64 for int32 and int64; else float32 (family float).
    """
    return _call(
        "squared_norm",
        out,
        input,
        dim,
        keepdim,
        dtype,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


squared_norm = Direct(squared_norm, "squared_norm", 2)


def squeeze(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    out: Out = None,
) -> Tensor:
    """A view without dims of size 1.

    Args:
        input: the tensor
        dim: the dims to remove if their size is 1; all when not given

    Result dtype: the input's.
    """
    return _call("squeeze", out, input, dim)


squeeze = Direct(squeeze, "squeeze", 2)


def stack(tensors: Sequence[TensorLike], dim: int = 0, *, out: Out = None) -> Tensor:
    """Joins tensors of one shape along a new dim.

    Args:
        tensors: the tensors to join
        dim: the new dim's place in the result

    Result dtype: the inputs', promoted.
    """
    return _call("stack", out, tensors, dim)


stack = Direct(stack, "stack", 2)


def std(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    correction: float | None = None,
    weights: TensorLike | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Standard deviation.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        correction: taken from the count, or the total weight, before dividing by it (default: 1),
            or 0 with weights
        weights: 0 or more for each element; they broadcast, and a vector lies along a lone reduced
            dim
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating; float64 for int32 and int64; else float32 (family float).
    """
    return _call(
        "std",
        out,
        input,
        dim,
        keepdim,
        dtype,
        correction,
        weights,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


std = Direct(std, "std", 2)


def std_mean(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    correction: float | None = None,
    weights: TensorLike | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> tuple[Tensor, ...]:
    """Standard deviation and mean, in one pass.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        correction: taken from the count, or the total weight, before dividing by it (default: 1),
            or 0 with weights
        weights: 0 or more for each element; they broadcast, and a vector lies along a lone reduced
            dim
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating; float64 for int32 and int64; else float32 (family float).
    """
    return _call(
        "std_mean",
        out,
        input,
        dim,
        keepdim,
        dtype,
        correction,
        weights,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


std_mean = Direct(std_mean, "std_mean", 2)


def sub(
    input: TensorLike,
    other: TensorLike,
    *,
    alpha: float | None = None,
    out: Out = None,
) -> Tensor:
    """Subtract: input - alpha * other.

    Args:
        input: the first operand
        other: the second; the two broadcast
        alpha: multiplies the second operand; 1 if not given

    Result dtype: the operands' promoted dtype.
    """
    return _call("sub", out, input, other, alpha)


sub = Direct(sub, "sub", 2)


def sum(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    weights: TensorLike | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Sum.

    Floats are added in float64. To avoid overflow, a float64 sum with a term above 1e283 drops
    terms below 1e-299. An integer result is exact, or an error if its dtype cannot hold it.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        weights: 0 or more for each element; they broadcast, and a vector lies along a lone reduced
            dim
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating, else int64 (family same).
    """
    return _call(
        "sum",
        out,
        input,
        dim,
        keepdim,
        dtype,
        weights,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


sum = Direct(sum, "sum", 2)


def svd(input: TensorLike, *, some: bool = False, out: Out = None) -> tuple[Tensor, ...]:
    """The singular value decomposition: U, S and V, for a matrix U diag(S) V'.

    [M,N] gives [M,M], [K] and [N,N], where K is the lesser of M and N. The values descend, and a
    pair of vectors may have either sign. Leading dims are a batch. NaN or infinity is an error.

    Args:
        input: the tensor
        some: give only the first K columns of U and V

    Result dtype: the input's, which is floating; halves are computed in float32.
    """
    return _call("svd", out, input, some)


svd = Direct(svd, "svd", 1)


def svdvals(input: TensorLike, *, out: Out = None) -> Tensor:
    """The singular values, descending.

    Leading dims are a batch. NaN or infinity is an error.

    Args:
        input: the tensor

    Result dtype: the input's, which is floating; halves are computed in float32.
    """
    return _call("svdvals", out, input)


svdvals = Direct(svdvals, "svdvals", 1)


def t(input: TensorLike, *, out: Out = None) -> Tensor:
    """A transposed view of a matrix.

    A vector or a 0-d tensor stays as it is.

    Args:
        input: the tensor

    Result dtype: the input's.
    """
    return _call("t", out, input)


t = Direct(t, "t", 1)


def take_along_dim(
    input: TensorLike,
    index: TensorLike,
    dim: int | None = None,
    *,
    out: Out = None,
) -> Tensor:
    """Picks elements along a dim, by an index that broadcasts with the input.

    Args:
        input: the tensor
        index: int64 positions; from the end when negative
        dim: the dim that the index runs along; when not given, both tensors are flattened

    Result dtype: the input's.
    """
    return _call("take_along_dim", out, input, index, dim)


take_along_dim = Direct(take_along_dim, "take_along_dim", 3)


def tan(input: TensorLike, *, out: Out = None) -> Tensor:
    """Tangent of an angle in radians.

    The error is at most 3.5 ulp in float32 and 1 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("tan", out, input)


tan = Direct(tan, "tan", 1)


def tanh(input: TensorLike, *, out: Out = None) -> Tensor:
    """Hyperbolic tangent.

    The error is at most 3 ulp in float32 and 3 in float64.

    Args:
        input: the tensor

    Result dtype: the input's if floating; float64 for int32 and int64; else float32.
    """
    return _call("tanh", out, input)


tanh = Direct(tanh, "tanh", 1)


def tensor_split(
    input: TensorLike,
    sections: int | Sequence[int],
    dim: int = 0,
    *,
    out: Out = None,
) -> tuple[Tensor, ...]:
    """Cuts a dim into exactly a given number of views, or at given positions.

    With a number, sizes differ by at most 1 and the longer pieces come first. With a list [a,b],
    the pieces are the slices :a, a:b and b:. There can be at most 1048576 pieces.

    Args:
        input: the tensor
        sections: how many pieces, or a list of positions to cut at
        dim: the dim to cut

    Result dtype: the input's.
    """
    return _call("tensor_split", out, input, sections, dim)


tensor_split = Direct(tensor_split, "tensor_split", 3)


def tensordot(input: TensorLike, other: TensorLike, *, dims: int = 2, out: Out = None) -> Tensor:
    """Sums products over the last dims of one tensor and the first dims of another.

    Args:
        input: the tensor
        other: the right factor
        dims: how many dims to sum over

    Result dtype: the operands', promoted; not bool.
    """
    return _call("tensordot", out, input, other, dims)


tensordot = Direct(tensordot, "tensordot", 2)


def to(
    input: TensorLike,
    *,
    dtype: DType | None = None,
    device: str | None = None,
    out: Out = None,
) -> Tensor:
    """Convert to another dtype or device.

    Floats round to nearest, and integers wrap. A float becomes an integer by truncation: NaN gives
    0, and one out of range saturates at the limits of int64, or else of int32, from which it wraps
    into a narrower type.

    Args:
        input: the tensor
        dtype: the new dtype; the input's if not given
        device: the new device; the input's if not given

    Result dtype: the one asked for.
    """
    return _call("to", out, input, dtype, device)


to = Direct(to, "to", 1)


def topk(
    input: TensorLike,
    k: int,
    dim: int = -1,
    *,
    smallest: bool = False,
    unsorted: bool = False,
    out: Out = None,
) -> tuple[Tensor, ...]:
    """The k largest values along a dim, largest first, and their indices.

    Of equal values the one with the lowest index comes first. NaN is larger than any number. k can
    be at most 536870912.

    Args:
        input: the tensor
        k: how many values to take
        dim: the dim to take them from
        smallest: take the smallest, smallest first
        unsorted: leave them in the order of their indices

    Result dtype: the input's; int64 for the indices.
    """
    return _call("topk", out, input, k, dim, smallest, unsorted)


topk = Direct(topk, "topk", 3)


def trace(input: TensorLike, *, out: Out = None) -> Tensor:
    """The sum of a matrix's main diagonal.

    Args:
        input: the tensor

    Result dtype: the input's if floating, else int64.
    """
    return _call("trace", out, input)


trace = Direct(trace, "trace", 1)


def transpose(input: TensorLike, dim0: int, dim1: int, *, out: Out = None) -> Tensor:
    """A view with two dims swapped.

    Args:
        input: the tensor
        dim0: one dim
        dim1: the dim to swap it with

    Result dtype: the input's.
    """
    return _call("transpose", out, input, dim0, dim1)


transpose = Direct(transpose, "transpose", 3)


def tril(input: TensorLike, *, diagonal: int = 0, out: Out = None) -> Tensor:
    """The lower triangle of each matrix, with zeros above a diagonal.

    Args:
        input: the tensor
        diagonal: 0 for the main diagonal, positive above it

    Result dtype: the input's.
    """
    return _call("tril", out, input, diagonal)


tril = Direct(tril, "tril", 1)


def triu(input: TensorLike, *, diagonal: int = 0, out: Out = None) -> Tensor:
    """The upper triangle of each matrix, with zeros below a diagonal.

    Args:
        input: the tensor
        diagonal: 0 for the main diagonal, positive above it

    Result dtype: the input's.
    """
    return _call("triu", out, input, diagonal)


triu = Direct(triu, "triu", 1)


def trunc(input: TensorLike, *, out: Out = None) -> Tensor:
    """Round towards zero.

    The result is exact.

    Args:
        input: the tensor

    Result dtype: the input's.
    """
    return _call("trunc", out, input)


trunc = Direct(trunc, "trunc", 1)


def unbind(input: TensorLike, dim: int = 0, *, out: Out = None) -> tuple[Tensor, ...]:
    """A view of each position of a dim, without that dim.

    There can be at most 1048576 pieces.

    Args:
        input: the tensor
        dim: the dim to remove

    Result dtype: the input's.
    """
    return _call("unbind", out, input, dim)


unbind = Direct(unbind, "unbind", 2)


@overload
def unique(
    input: TensorLike,
    *,
    dim: int | None = None,
    inverse: Literal[False] = False,
    counts: Literal[False] = False,
    out: Out = None,
) -> Tensor: ...
@overload
def unique(
    input: TensorLike,
    *,
    dim: int | None = None,
    inverse: Literal[True],
    counts: bool = False,
    out: Out = None,
) -> tuple[Tensor, ...]: ...
@overload
def unique(
    input: TensorLike,
    *,
    dim: int | None = None,
    inverse: bool = False,
    counts: Literal[True],
    out: Out = None,
) -> tuple[Tensor, ...]: ...
def unique(
    input: TensorLike,
    *,
    dim: int | None = None,
    inverse: bool = False,
    counts: bool = False,
    out: Out = None,
) -> Tensor | tuple[Tensor, ...]:
    """The distinct values, or the distinct slices along a dim, in ascending order.

    Each NaN is distinct, and they come last. Of -0 and 0 the first is kept. There can be at most
    4294967296 values or slices. The inverse and then the counts are further results, which in C
    come from wick_call.

    Args:
        input: the tensor
        dim: compare whole slices along this dim, such as rows for 0
        inverse: also give the place of each in the result
        counts: also give how often each occurs

    Result dtype: the input's; int64 for the inverse and the counts.
    """
    return _call("unique", out, input, dim, inverse, counts)


def unsafe_split(
    input: TensorLike,
    split_size: int | Sequence[int],
    dim: int = 0,
    *,
    out: Out = None,
) -> tuple[Tensor, ...]:
    """The same as split.

    PyTorch's differs from split only in how later writes to the pieces are tracked.

    Args:
        input: the tensor
        split_size: the size of every piece, or a list with the size of each
        dim: the dim to cut

    Result dtype: the input's.
    """
    return _call("unsafe_split", out, input, split_size, dim)


unsafe_split = Direct(unsafe_split, "unsafe_split", 3)


def unsqueeze(input: TensorLike, dim: int, *, out: Out = None) -> Tensor:
    """A view with a new dim of size 1.

    Args:
        input: the tensor
        dim: the new dim's place in the result

    Result dtype: the input's.
    """
    return _call("unsqueeze", out, input, dim)


unsqueeze = Direct(unsqueeze, "unsqueeze", 2)


def var(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    correction: float | None = None,
    weights: TensorLike | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> Tensor:
    """Variance.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        correction: taken from the count, or the total weight, before dividing by it (default: 1),
            or 0 with weights
        weights: 0 or more for each element; they broadcast, and a vector lies along a lone reduced
            dim
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating; float64 for int32 and int64; else float32 (family float).
    """
    return _call(
        "var",
        out,
        input,
        dim,
        keepdim,
        dtype,
        correction,
        weights,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


var = Direct(var, "var", 2)


def var_mean(
    input: TensorLike,
    dim: int | Sequence[int] | None = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    correction: float | None = None,
    weights: TensorLike | None = None,
    skipna: bool = False,
    min_count: int | None = None,
    by: TensorLike | None = None,
    transform: bool = False,
    window: int | None = None,
    step: int | None = None,
    partial: bool = False,
    center: bool = False,
    out: Out = None,
) -> tuple[Tensor, ...]:
    """Variance and mean, in one pass.

    Args:
        input: the tensor
        dim: the dims to reduce; all if not given
        keepdim: keep each reduced dim, with size 1
        dtype: the result's dtype, to which the input is cast first
        correction: taken from the count, or the total weight, before dividing by it (default: 1),
            or 0 with weights
        weights: 0 or more for each element; they broadcast, and a vector lies along a lone reduced
            dim
        skipna: leave NaN out
        min_count: give NaN for a slice of fewer elements; without it 1, but 0 for sums, products
            and counts
        by: keys in the shape of the reduced dims, or of the first dims: gives a result for each,
            ascending
        transform: with by, give each element the result of its group
        window: give a result for each run of so many neighbours along the dim
        step: with window, keep one window in so many
        partial: with window, have one end at each element, cut short at the edge
        center: with partial, have each window centred on its element

    Result dtype: the input's if floating; float64 for int32 and int64; else float32 (family float).
    """
    return _call(
        "var_mean",
        out,
        input,
        dim,
        keepdim,
        dtype,
        correction,
        weights,
        skipna,
        min_count,
        by,
        transform,
        window,
        step,
        partial,
        center,
    )


var_mean = Direct(var_mean, "var_mean", 2)


def where(
    condition: TensorLike,
    input: TensorLike,
    other: TensorLike,
    *,
    out: Out = None,
) -> Tensor:
    """Take from one operand where a condition holds, and from the other elsewhere.

    Args:
        condition: a mask; anything but 0 is true
        input: taken where it holds
        other: taken elsewhere; all three broadcast

    Result dtype: the promoted dtype of input and other.
    """
    return _call("where", out, condition, input, other)


where = Direct(where, "where", 3)


def xlogy(input: TensorLike, other: TensorLike, *, out: Out = None) -> Tensor:
    """input * log(other), and 0 where input is 0.

    Within 3 ulp. NaN in other gives NaN.

    Args:
        input: the first operand
        other: the second; the two broadcast

    Result dtype: the operands' promoted dtype if floating; float64 for int32 and int64; else
    float32.
    """
    return _call("xlogy", out, input, other)


xlogy = Direct(xlogy, "xlogy", 2)


def zeros(
    shape: int | Sequence[int],
    *,
    dtype: DType = "float32",
    device: str = "cpu",
    requires_grad: bool = False,
    out: Out = None,
) -> Tensor:
    """A tensor of zeros.

    Args:
        shape: the result's sizes
        dtype: the result's dtype
        device: where the result lives
        requires_grad: mark the result as needing a gradient; floating dtypes only

    Result dtype: float32, unless dtype is given.
    """
    return _call("zeros", out, shape, dtype, device, requires_grad)


zeros = Direct(zeros, "zeros", 1)


def zeros_like(
    input: TensorLike,
    *,
    dtype: DType | None = None,
    device: str | None = None,
    requires_grad: bool = False,
    out: Out = None,
) -> Tensor:
    """Zeros in the shape of a tensor.

    Args:
        input: the tensor to take the shape of
        dtype: the result's dtype; the input's if not given
        device: where the result lives; where the input does if not given
        requires_grad: mark the result as needing a gradient; floating dtypes only

    Result dtype: the input's, unless dtype is given.
    """
    return _call("zeros_like", out, input, dtype, device, requires_grad)


zeros_like = Direct(zeros_like, "zeros_like", 1)


class Methods(Handle):
    """The ops that start with a tensor."""

    __slots__ = ()

    abs = abs
    abs_max = abs_max
    abs_mean = abs_mean
    abs_min = abs_min
    abs_sum = abs_sum
    acos = acos
    acosh = acosh
    add = add
    addcdiv = addcdiv
    addcmul = addcmul
    all = all
    allclose = allclose
    amax = amax
    amin = amin
    aminmax = aminmax
    any = any
    any_inf = any_inf
    any_nan = any_nan
    argmax = argmax
    argmin = argmin
    argsort = argsort
    as_strided = as_strided
    asin = asin
    asinh = asinh
    atan = atan
    atan2 = atan2
    atanh = atanh
    avg_pool2d = avg_pool2d
    avg_pool2d_backward = avg_pool2d_backward
    binary_cross_entropy = binary_cross_entropy
    binary_cross_entropy_with_logits = binary_cross_entropy_with_logits
    bitwise_and = bitwise_and
    bitwise_left_shift = bitwise_left_shift
    bitwise_not = bitwise_not
    bitwise_or = bitwise_or
    bitwise_right_shift = bitwise_right_shift
    bitwise_xor = bitwise_xor
    bmm = bmm
    bucketize = bucketize
    cdist = cdist
    ceil = ceil
    cholesky = cholesky
    chunk = chunk
    clamp = clamp
    contiguous = contiguous
    conv1d = conv1d
    conv2d = conv2d
    conv2d_weight = conv2d_weight
    conv_transpose2d = conv_transpose2d
    copysign = copysign
    corrcoef = corrcoef
    cos = cos
    cosh = cosh
    cosine_distance = cosine_distance
    cosine_similarity = cosine_similarity
    count = count
    count_nonzero = count_nonzero
    count_zero = count_zero
    cov = cov
    cross = cross
    cross_entropy = cross_entropy
    cummax = cummax
    cummin = cummin
    cumprod = cumprod
    cumsum = cumsum
    deg2rad = deg2rad
    det = det
    detach = detach
    diag = diag
    diff = diff
    digamma = digamma
    div = div
    dot = dot
    eigh = eigh
    embedding = embedding
    embedding_backward = embedding_backward
    entropy = entropy
    eq = eq
    equal = equal
    equals_with_eps = equals_with_eps
    erf = erf
    erfc = erfc
    euclidean_distance = euclidean_distance
    exp = exp
    exp2 = exp2
    expm1 = expm1
    flatten = flatten
    flip = flip
    floor = floor
    floor_divide = floor_divide
    fmod = fmod
    frac = frac
    full_like = full_like
    gather = gather
    ge = ge
    gelu = gelu
    group_norm = group_norm
    gt = gt
    hamming_distance = hamming_distance
    histc = histc
    huber_loss = huber_loss
    hypot = hypot
    i0 = i0
    index = index
    index_add = index_add
    index_select = index_select
    inverse = inverse
    isclose = isclose
    isfinite = isfinite
    isinf = isinf
    isnan = isnan
    isneginf = isneginf
    isposinf = isposinf
    jaccard_distance = jaccard_distance
    kl_div = kl_div
    knn = knn
    kron = kron
    kurtosis = kurtosis
    l1_loss = l1_loss
    layer_norm = layer_norm
    le = le
    lerp = lerp
    lgamma = lgamma
    linear = linear
    log = log
    log10 = log10
    log1p = log1p
    log2 = log2
    log_entropy = log_entropy
    log_softmax = log_softmax
    logaddexp = logaddexp
    logcumsumexp = logcumsumexp
    logical_and = logical_and
    logical_not = logical_not
    logical_or = logical_or
    logical_xor = logical_xor
    logit = logit
    logsumexp = logsumexp
    lstsq = lstsq
    lt = lt
    manhattan_distance = manhattan_distance
    masked_fill = masked_fill
    masked_select = masked_select
    match_condition = match_condition
    matmul = matmul
    max = max
    max_pool2d = max_pool2d
    max_pool2d_backward = max_pool2d_backward
    maximum = maximum
    mean = mean
    median = median
    min = min
    minimum = minimum
    mm = mm
    mode = mode
    movedim = movedim
    mse_loss = mse_loss
    msort = msort
    mul = mul
    nan_to_num = nan_to_num
    nanmean = nanmean
    nanmedian = nanmedian
    nansum = nansum
    narrow = narrow
    narrow_copy = narrow_copy
    native_group_norm = native_group_norm
    native_group_norm_backward = native_group_norm_backward
    ne = ne
    neg = neg
    nll_loss = nll_loss
    nll_loss_backward = nll_loss_backward
    nll_loss_forward = nll_loss_forward
    nonzero = nonzero
    norm = norm
    norm1 = norm1
    norm2 = norm2
    norm_max = norm_max
    normalize = normalize
    ones_like = ones_like
    outer = outer
    pad = pad
    pow = pow
    prod = prod
    qr = qr
    quantile = quantile
    rad2deg = rad2deg
    rand_like = rand_like
    randint_like = randint_like
    randn_like = randn_like
    reciprocal = reciprocal
    relu = relu
    remainder = remainder
    repeat = repeat
    repeat_interleave = repeat_interleave
    rms_norm = rms_norm
    roll = roll
    round = round
    rsqrt = rsqrt
    scaled_dot_product_attention = scaled_dot_product_attention
    scatter = scatter
    scatter_add = scatter_add
    searchsorted = searchsorted
    select = select
    select_backward = select_backward
    select_copy = select_copy
    select_scatter = select_scatter
    sgn = sgn
    shannon_entropy = shannon_entropy
    sigmoid = sigmoid
    sign = sign
    silu = silu
    sin = sin
    sinc = sinc
    sinh = sinh
    skew = skew
    slice = slice
    slice_backward = slice_backward
    slice_copy = slice_copy
    slice_scatter = slice_scatter
    smooth_l1_loss = smooth_l1_loss
    softmax = softmax
    solve = solve
    sort = sort
    split = split
    split_copy = split_copy
    sqrt = sqrt
    square = square
    squared_norm = squared_norm
    squeeze = squeeze
    std = std
    std_mean = std_mean
    sub = sub
    sum = sum
    svd = svd
    svdvals = svdvals
    t = t
    take_along_dim = take_along_dim
    tan = tan
    tanh = tanh
    tensor_split = tensor_split
    tensordot = tensordot
    to = to
    topk = topk
    trace = trace
    transpose = transpose
    tril = tril
    triu = triu
    trunc = trunc
    unbind = unbind
    unique = unique
    unsafe_split = unsafe_split
    unsqueeze = unsqueeze
    var = var
    var_mean = var_mean
    xlogy = xlogy
    zeros_like = zeros_like
