"""The network ops against NumPy, at sizes that take many tasks, on every thread count."""

import numpy as np
import pytest
from scipy.special import log_softmax

import c_api
import wick
from support.judge import check
from support.operands import operand, run, sample
from support.seeds import generator


def doubles(x):
    return x.stored.astype(np.float64)


def labels(shape, count):
    return operand(generator().integers(0, count, shape), "int64")


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_table_gradient(dtype):
    grad, at = sample((5000, 33), dtype, fill="positive"), labels(5000, 300)
    table = np.zeros((310, 33))
    np.add.at(table, at.stored, doubles(grad))
    check("embedding_backward", grad, at, 310, expect=table, ulps=1)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("shape", [(3000, 7, 1), (3, 5, 900), (9, 3001, 1)])
def test_class_losses(shape, dtype):
    x, target = sample(shape, dtype, fill="positive"), labels((shape[0], shape[2]), shape[1])
    chosen = np.arange(shape[1])[:, None] == target.stored[:, None]
    logs = log_softmax(doubles(x), 1)
    check("nll_loss", x, target, expect=-doubles(x)[chosen].mean(), ulps=2)
    check("cross_entropy", x, target, expect=-logs[chosen].mean(), ulps=2)
    check("cross_entropy", x, x, reduction="none", expect=-(logs * doubles(x)).sum(1), ulps=2)
    check("nll_loss_backward", 1, x, target, 4, expect=chosen * -0.25)


def test_a_tiny_cross_entropy_keeps_its_digits():
    x = operand(np.array([[50.0, 0.0]]))
    check("cross_entropy", x, labels(1, 1), expect=np.exp(-50.0), ulps=1)


@pytest.mark.parametrize("threads", [1, 5])
@pytest.mark.parametrize("op", ["nll_loss", "cross_entropy"])
def test_the_first_bad_target_is_named(op, threads):
    target = np.zeros(5000, np.int64)
    target[[1500, 1501, 4000]] = 7, 9, 8
    with c_api.using(threads=threads), pytest.raises(wick.Error, match="target 7 is out of range"):
        run(op, sample((5000, 3)), operand(target, "int64"))


@pytest.mark.parametrize("offset", [0, 1e6])
def test_group_norm_and_its_gradients(offset):
    x = operand(doubles(sample((8, 6, 1500))) + offset)
    groups = doubles(x).reshape(8, 2, -1)
    mean, rstd = groups.mean(2), 1 / np.sqrt(groups.var(2) + 1e-5)
    normal = (groups - mean[..., None]) * rstd[..., None]
    expect = normal.reshape(x.shape), mean, rstd
    check("native_group_norm", x, 2, expect=expect, ulps=1, scale=1.0)

    grad, mean, rstd = sample(x.shape, seed=1), operand(mean), operand(rstd)
    normal = (groups - doubles(mean)[..., None]) * doubles(rstd)[..., None]
    flow = doubles(grad).reshape(groups.shape)
    inner = flow - flow.mean(2, keepdims=True) - normal * (flow * normal).mean(2, keepdims=True)
    expect = (
        (inner * doubles(rstd)[..., None]).reshape(x.shape),
        (flow * normal).reshape(x.shape).sum((0, 2)),
        doubles(grad).sum((0, 2)),
    )
    check("native_group_norm_backward", grad, x, mean, rstd, 2, expect=expect, ulps=1, scale=1.0)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize("shape", [(3, 7, 5), (3, 7, 3000), (1, 2, 20001)])
def test_groups_of_any_length(shape, dtype):
    """Short ones are measured together, and a long one in runs."""
    x = sample(shape, dtype)
    mean, rstd = doubles(x).mean(2), 1 / np.sqrt(doubles(x).var(2) + 1e-5)
    normal = (doubles(x) - mean[..., None]) * rstd[..., None]
    check("native_group_norm", x, shape[1], expect=(normal, mean, rstd), ulps=4, scale=1.0)


def shapes(op, *args, **options):
    return [c_api.layout(result).shape for result in c_api.Call(op, *args, **options).results()]


def test_symbolic_sizes():
    image, plane, moments = ("B", "C", "H", "W"), ("B", "H", "W"), ("B", "G")
    x, target, channels = c_api.meta(image), c_api.meta(plane, "int64"), c_api.meta(["C"])
    assert shapes("embedding", c_api.meta(["V", "D"]), target, padding_idx="P") == [(*plane, "D")]
    assert shapes("embedding_backward", c_api.meta([*plane, "D"]), target, "V") == [("V", "D")]
    assert shapes("nll_loss", x, target, weight=channels, ignore_index="C") == [()]
    assert shapes("nll_loss_forward", x, target, reduction="none") == [plane, ()]
    assert shapes("nll_loss_backward", 1, x, target, 1) == [image]
    assert shapes("cross_entropy", x, x, reduction="none") == [plane]
    assert shapes("native_group_norm", x, "G", bias=channels) == [image, moments, moments]
    saved = c_api.meta(moments)
    assert shapes("native_group_norm_backward", x, x, saved, saved, "G") == [image, ("C",), ("C",)]
    with pytest.raises(wick.Error, match="C%4"):
        c_api.layout(wick.group_norm(x, 4), {"B": 1, "C": 6, "H": 2, "W": 2})
