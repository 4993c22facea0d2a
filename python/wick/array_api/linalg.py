"""The standard's linear algebra, but for `eig` and `eigvals`, whose results are complex."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import wick
from wick.array_api._array import Array
from wick.array_api._creation import asarray, eye, promoted
from wick.array_api._dtypes import DType, finfo
from wick.array_api._shapes import Axes, axes_of, broadcast_shapes, broadcast_to, moveaxis
from wick.array_api._shapes import matrix_transpose as matrix_transpose
from wick.array_api._statistics import name_if_given, reduce


class Eigh(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class QR(NamedTuple):
    Q: Array
    R: Array


class SVD(NamedTuple):
    U: Array
    S: Array
    Vh: Array


class Slogdet(NamedTuple):
    sign: Array
    logabsdet: Array


def _real(x: Array) -> Array:
    return promoted(x, least=0.0)[0]


def matmul(x1: Array, x2: Array, /) -> Array:
    return Array(wick.matmul(*promoted(x1, x2)))


def tensordot(
    x1: Array, x2: Array, /, *, axes: int | tuple[Sequence[int], Sequence[int]] = 2
) -> Array:
    if not isinstance(axes, int):
        first, second = axes_of(axes[0], x1.ndim), axes_of(axes[1], x2.ndim)
        axes = len(first)
        x1, x2 = moveaxis(x1, first, range(-axes, 0)), moveaxis(x2, second, range(axes))
    a, b = promoted(x1, x2)
    return Array(wick.tensordot(a, b, dims=axes))


def vecdot(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    a, b = (moveaxis(x, axis, -1) for x in promoted(x1, x2))
    if a.shape[-1] != b.shape[-1]:
        raise ValueError(f"shapes {list(x1.shape)} and {list(x2.shape)} differ along axis {axis}")
    return Array(wick.dot(a, b, -1).to(dtype=a.dtype.name))


def outer(x1: Array, x2: Array, /) -> Array:
    return Array(wick.outer(*promoted(x1, x2)))


def cross(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    a, b = (moveaxis(x, axis, -1) for x in promoted(x1, x2))
    if (a.shape[-1], b.shape[-1]) != (3, 3):
        raise ValueError(f"shapes {list(x1.shape)} and {list(x2.shape)} need size 3 on axis {axis}")
    shape = broadcast_shapes(a.shape, b.shape)
    return Array(wick.cross(broadcast_to(a, shape), broadcast_to(b, shape), -1).movedim(-1, axis))


def diagonal(x: Array, /, *, offset: int = 0) -> Array:
    corner = x[..., max(-offset, 0) :, max(offset, 0) :]
    places = wick.arange(min(corner.shape[-2:]), dtype="int64")
    return corner[..., places, places]


def trace(x: Array, /, *, offset: int = 0, dtype: DType | None = None) -> Array:
    return reduce("sum", diagonal(x, offset=offset), -1, False, dtype=name_if_given(dtype))


def cholesky(x: Array, /, *, upper: bool = False) -> Array:
    return Array(wick.cholesky(_real(x), upper=upper))


def det(x: Array, /) -> Array:
    return Array(wick.det(_real(x)))


def slogdet(x: Array, /) -> Slogdet:
    """The diagonal of R in x = QR says what power of two to take out of each column, for a
    determinant near 1."""
    real = _real(x)
    wide = wick.to(real, dtype="float64")
    sizes = diagonal(Array(wide.qr()[1]))._wick_tensor.abs().log2().clamp(min=-1000, max=1000)
    powers = sizes.cumsum(-1).round().pad([1, 0]).diff()
    rest = (wide * (-powers).exp2().unsqueeze(-2)).det()
    results = rest.sign(), rest.abs().log() + powers.sum(-1) * math.log(2)
    return Slogdet(*(Array(y.to(dtype=real.dtype.name)) for y in results))


def inv(x: Array, /) -> Array:
    return Array(wick.inverse(_real(x)))


def solve(x1: Array, x2: Array, /) -> Array:
    """Only a 1-D `x2` is a vector, where PyTorch also takes a batch of them."""
    a, b = promoted(x1, x2, least=0.0)
    if b.ndim == 1:
        return solve(a, b[:, None])[..., 0]
    batch = broadcast_shapes(a.shape[:-2], b.shape[:-2])
    return Array(wick.solve(*(broadcast_to(x, (*batch, *x.shape[-2:])) for x in (a, b))))


def eigh(x: Array, /) -> Eigh:
    return Eigh(*map(Array, wick.eigh(_real(x))))


def eigvalsh(x: Array, /) -> Array:
    return eigh(x).eigenvalues


def qr(x: Array, /, *, mode: Literal["reduced", "complete"] = "reduced") -> QR:
    return QR(*map(Array, wick.qr(_real(x), mode=mode)))


def svd(x: Array, /, *, full_matrices: bool = True) -> SVD:
    u, s, v = wick.svd(_real(x), some=not full_matrices)
    return SVD(Array(u), Array(s), Array(v.mT))


def svdvals(x: Array, /) -> Array:
    return Array(wick.svdvals(_real(x)))


def _significant(x: Array, values: Array, rtol: Array | float | None) -> Array:
    """Which singular values count."""
    if rtol is None:
        rtol = max(x.shape[-2:]) * finfo(values).eps
    return values > values[..., :1] * asarray(rtol)[..., None]


def matrix_rank(x: Array, /, *, rtol: Array | float | None = None) -> Array:
    return reduce("count_nonzero", _significant(x, svdvals(x), rtol), -1, False)


def pinv(x: Array, /, *, rtol: Array | float | None = None) -> Array:
    u, s, vh = svd(x, full_matrices=False)
    inverted = Array(wick.where(_significant(x, s, rtol), 1 / s, 0))
    return (vh.mT * inverted[..., None, :]) @ u.mT


def matrix_power(x: Array, n: int, /) -> Array:
    if x.ndim < 2 or x.shape[-1] != x.shape[-2]:
        raise ValueError(f"matrix_power takes square matrices, not shape {list(x.shape)}")
    if n < 0:
        return matrix_power(inv(x), -n)
    if n < 2:
        return asarray(
            x if n else broadcast_to(eye(x.shape[-1], dtype=x.dtype), x.shape), copy=True
        )
    half = matrix_power(x @ x, n // 2)
    return half @ x if n % 2 else half


def vector_norm(
    x: Array, /, *, axis: Axes | None = None, keepdims: bool = False, ord: float = 2
) -> Array:
    return reduce("norm", _real(x), axis, keepdims, p=ord)


def matrix_norm(x: Array, /, *, keepdims: bool = False, ord: float | str = "fro") -> Array:
    if ord == "fro":
        return vector_norm(x, axis=(-2, -1), keepdims=keepdims)
    if ord in ("nuc", 2, -2):
        sizes = svdvals(x)
    elif ord in (1, -1, math.inf, -math.inf):
        sizes = vector_norm(x, axis=-2 if ord in (1, -1) else -1, ord=1)
    else:
        raise ValueError(f"a matrix has no norm of order {ord!r}")
    norm = reduce(
        "sum" if isinstance(ord, str) else "amax" if ord > 0 else "amin", sizes, -1, False
    )
    return norm[..., None, None] if keepdims else norm
