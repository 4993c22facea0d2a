"""A user's program, for mypy --strict. It must report the marked lines and no others."""

from pathlib import Path

import numpy as np

import wick


def spread(x: wick.TensorLike, dtype: wick.DType) -> float:
    return float(wick.std(x, dim=(0, 1), correction=0, dtype=dtype))


def right() -> tuple[int, ...]:
    array = np.ones((2, 3))
    x = wick.from_dlpack(array)
    values, indices = wick.max(x, dim=0)
    scaled: wick.Tensor = -(1 - values) / wick.max([[1, 2.5]]) + array * 2 + (indices == 0)
    same: bool = wick.allclose(wick.gelu(np.float32(1), approximate="tanh"), 0.84)
    wick.save(wick.cat([x, array]), Path("x.npy"))
    print(np.asarray(scaled).sum(), np.from_dlpack(x).shape, same, spread(x, "float64"))
    return wick.load("x.npy", dtype="int8").shape


def wrong(x: wick.Tensor) -> None:
    wick.sum("text")  # wrong: arg-type
    wick.sum(x, dim=1.5)  # wrong: arg-type
    wick.sum(x, axis=0)  # wrong: call-arg
    wick.sum(x, dtype="float33")  # wrong: arg-type
    wick.gelu(x, approximate="roughly")  # wrong: arg-type
    wick.max(x, dim=0).item()  # wrong: attr-defined
    wick.summ(x)  # wrong: attr-defined
    x + "text"  # wrong: arg-type
