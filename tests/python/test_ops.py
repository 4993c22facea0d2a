"""Every generated function runs. The ops' values are the business of tests/conformance."""

import inspect
import itertools
import pickle
import pydoc
import typing
from collections.abc import Sequence

import numpy as np
import pytest
import torch

import wick
from wick import _ops

MATRIX = [[0.75, 0.25], [0.25, 0.5]]
IMAGES = [[MATRIX, MATRIX]] * 2

# An op gets the first of these that it accepts.
SAMPLES = {
    wick.TensorLike: [MATRIX, MATRIX[0], [1, 0], [[1, 0], [0, 1]], [True, False], IMAGES, 0.5],
    Sequence[wick.TensorLike]: [[MATRIX, MATRIX]],
    int: [1, 2, 0],
    int | Sequence[int]: [[1], [1, 0], [2, 2], 1],
    float: [2.0],
    str: ["0"],
}
ARGUMENTS = {
    "bmm": (IMAGES[0], IMAGES[0]),
    "conv1d": (IMAGES[0], IMAGES[0]),
    "conv2d_weight": (IMAGES, IMAGES, [2, 2, 1, 1]),
    "cross": ([1, 2, 3], [3, 1, 2]),
    "einsum": ([MATRIX, MATRIX],),
}
OPTIONS = {"clamp": {"min": 0.5}, "einsum": {"equation": "ij,jk"}}


def first_success(name):
    function = getattr(wick, name)
    hints = typing.get_type_hints(function)
    params = inspect.signature(function).parameters.values()
    required = [hints[p.name] for p in params if p.default is p.empty]
    choices = [SAMPLES.get(hint) or typing.get_args(hint) for hint in required]
    errors = set()
    for args in [ARGUMENTS[name]] if name in ARGUMENTS else itertools.product(*choices):
        try:
            return function(*args, **OPTIONS.get(name, {})), hints["return"]
        except wick.Error as error:
            errors.add(str(error))
    pytest.fail(f"give {name} arguments here: {errors}")


@pytest.mark.parametrize("name", _ops.__all__)
def test_a_function_gives_what_it_declares_and_that_exports_in_place(name):
    result, declared = first_success(name)
    several = isinstance(result, tuple)
    actual = tuple[wick.Tensor, ...] if several else type(result)
    assert actual == declared or actual in typing.get_args(declared)
    assert getattr(wick, name).__doc__
    tensors = [] if declared is bool else list(result) if several else [result]
    del result
    while tensors:  # the last to be left of several views has the storage to itself
        last = tensors.pop()
        assert isinstance(last, wick.Tensor)
        if not tensors or not ("split" in name or name in ("chunk", "unbind")):
            assert np.from_dlpack(last, copy=False).shape == last.shape


def test_a_function_behaves_as_one():
    assert pickle.loads(pickle.dumps(wick.sum)) is wick.sum and wick.sum.__name__ == "sum"
    assert "keepdim" in pydoc.render_doc(wick.sum) and "Args:" in pydoc.render_doc(wick.sum)
    for args in (), ([1], 0, True):
        with pytest.raises(TypeError, match=r"sum\(\) .* positional"):
            wick.sum(*args)


def test_each_kind_of_argument_reaches_the_op():
    x = torch.arange(24.0).reshape(2, 3, 4) % 7
    pairs = [
        (wick.var(x, dim=(0, -1), keepdim=True, correction=0), x.var((0, -1), False, True)),
        (wick.sum(x, dim=np.int64(1), dtype="int16"), x.sum(1, dtype=torch.int16)),
        (wick.reshape(x, x.shape[::-1]), x.reshape(4, 3, 2)),
        (wick.permute(x, np.array([2, 0, 1])), x.permute(2, 0, 1)),
        (wick.add(x, 2, alpha=np.float32(0.5)), x + 1),
        (wick.add(x.long(), True, alpha=np.int8(3)), x.long() + 3),
        (wick.clamp(x, max=[1, 2, 3, 4]), x.clamp(max=torch.tensor([1, 2, 3, 4]))),
        (wick.quantile(x, 0.3, interpolation="lower"), x.quantile(0.3, interpolation="lower")),
        (wick.cat([x, x.numpy(), wick.tensor(x)], dim=1), x.repeat(1, 3, 1)),
        (wick.stack([1, 2.5]), torch.tensor([1, 2.5])),
        (wick.index_select(x, []), x[:0]),
        (wick.max(x), x.max()),
        (wick.max(x, dim=1)[1], x.argmax(1)),
    ]
    for ours, theirs in pairs:
        torch.testing.assert_close(torch.from_dlpack(ours), theirs)
    assert wick.allclose(x, x + 0.1, atol=0.2) is True and wick.equal(x, x + 1) is False


def test_floats_in_a_list_keep_their_digits():
    assert wick.std([1000000.01, 1000000.02, 1000000.03]).item() == pytest.approx(0.01)
    assert wick.eq([286.49], np.array([286.49])).item()
    assert wick.sub(np.array([1700000001]), [1.7e9]).item() == 1
    assert wick.sum([0.1], dtype="float64").item() == 0.1
    assert wick.tensor([0.1, 286.49, 0.33333334, 2.0**100, float("nan")]).dtype == "float32"
    assert wick.matmul(wick.ones(1), [1 / 3]).dtype == "float32"
    assert [wick.tensor([x]).item() for x in (1 / 3, 1e39, 1e-50)] == [1 / 3, 1e39, 1e-50]


def test_quantiles_in_a_list_keep_their_digits():
    assert wick.quantile(np.array([0.0, 1.0]), [0.1]).item() == 0.1


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: wick.sum("text"), TypeError, "sum: input takes a tensor, .* not str"),
        (lambda: wick.sum(None), TypeError, "not NoneType"),
        (lambda: wick.sum([1], dim=0.0), TypeError, "sum: dim takes an integer, not float"),
        (lambda: wick.sum([1], dim=[0, True]), TypeError, "not bool"),
        (lambda: wick.sum([1], dim=2**63), OverflowError, "sum: dim does not fit in int64"),
        (lambda: wick.sum([1], dim=3), wick.Error, "^sum: .*3"),
        (lambda: wick.sum([1], keepdim=1), TypeError, "keepdim takes a bool"),
        (lambda: wick.sum([1], dtype=np.float32), TypeError, 'dtype takes a name such as "float'),
        (lambda: wick.sum([1], dtype="float128"), wick.Error, "float128"),
        (lambda: wick.sum([1], dtype="int8\0"), ValueError, "null character"),
        (lambda: wick.var([1], correction="1"), TypeError, "correction takes a number"),
        (lambda: wick.gelu([1.0], approximate="no"), wick.Error, "one of none, tanh"),
        (lambda: wick.add(2**63, 1), OverflowError, "add: input does not fit"),
        (lambda: wick.cat(wick.ones(2)), TypeError, "a list of tensors"),
        (lambda: wick.cat([[1], "2"]), TypeError, "not str"),
        (lambda: wick.cat([]), wick.Error, "not 0"),
        (lambda: wick.ones((2**40, 2**10)), wick.Error, "^ones: "),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_conditions_are_keywords():
    x = np.array([1, np.nan, 3, 8])
    assert wick.mean(x, by=[7, 5, 7, 5], skipna=True).tolist() == [8, 2]
    assert wick.sum(x, window=2, partial=True, skipna=True).tolist() == [1, 1, 3, 11]
    assert wick.mean(x, weights=[1, 1, 0, 1], skipna=True).item() == 4.5
