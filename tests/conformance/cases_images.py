"""Convolution and pooling, with their gradients."""

import numpy as np
import torch
from framework import Case, cases
from torch.nn import functional

from c_api.abi import DTYPES
from support.operands import FLOATS, LAYOUTS, operand, sample
from support.seeds import generator

# The magnitudes of the terms of a sum add up to about this: some 25 products of samples near 3.
TERMS = 256.0
# The input's shape, the weight's, and the options.
CONVOLUTIONS = (
    ((2, 2, 4, 5), (3, 2, 3, 3), {"padding": 1}),
    ((4, 5, 6), (2, 2, 2, 3), {"groups": 2, "stride": [2, 3], "padding": [0, 2]}),
    ((1, 2, 5, 6), (4, 1, 2, 2), {"groups": 2, "dilation": [3, 2], "stride": 2}),
    ((2, 3, 2, 3), (2, 3, 1, 1), {}),
    ((1, 2, 2), (1, 1, 1, 1), {"stride": 2, "padding": 1}),
    ((1, 1, 2), (2, 1, 3, 3), {"padding": 3, "dilation": 3}),
    ((0, 2, 3, 3), (1, 2, 2, 2), {}),
)
BAD_OPTIONS = (
    {"stride": 0},
    {"stride": [1, 1, 1]},
    {"stride": 2**40},
    {"padding": -1},
    {"dilation": 0},
    {"groups": 0},
    {"groups": 3},
)
POOLINGS = (
    ((2, 1, 4, 10), 2, {}),
    ((2, 5, 9), 2, {}),
    ((1, 2, 2), 2, {}),
    ((1, 2, 5, 4), 3, {"stride": 2, "padding": 1}),
    ((2, 4, 7), [1, 2], {"stride": [2, 3], "padding": [0, 1]}),
    ((0, 1, 4, 4), 2, {}),
)


def grid_shape(image, weight, options):
    return tuple(functional.conv2d(torch.zeros(image), torch.zeros(weight), **options).shape)


def in_dtype(case, dtype):
    """A 16-bit result is summed in float32, and rounded once."""
    if dtype not in FLOATS:
        return case.refused()
    return case.within(1, 1.0) if dtype.endswith("16") else case


def any_operands(x, weight, channels):
    """Every dtype and layout of a convolution's operands, and those that do not fit."""
    for dtype in DTYPES:
        case = Case(sample(x, dtype), sample(weight, dtype), bias=sample((channels,), dtype))
        yield in_dtype(case, dtype)
    for layout in LAYOUTS:
        yield Case(sample(x, layout=layout), sample(weight, layout=layout))
    yield from (Case(sample(x), sample(weight), **options).refused() for options in BAD_OPTIONS)
    yield Case(sample(x), sample(weight, "float64"))
    yield Case(sample(x), sample(weight), bias=sample((channels + 1,)))
    yield Case(sample(x), sample(weight), bias=sample((channels,), "float64")).refused()
    yield Case(sample(x), sample(weight[1:])).refused()
    yield Case(sample(x), sample((*weight[:-1], 0))).refused()
    yield Case(sample((*x[:-1], 0)), sample(weight)).refused()
    yield Case(sample((x[0] + 1, *x[1:])), sample(weight))
    yield Case(sample(x[1:]), sample(weight))


@cases("conv1d", reference=functional.conv1d, ulps=2, scale=TERMS)
def signals(op):
    yield from any_operands((2, 5), (3, 2, 2), 3)
    yield Case(sample((2, 4, 9)), sample((2, 2, 3)), stride=2, padding=[1], dilation=2, groups=2)
    yield Case(sample((2, 2, 6)), sample((1, 2, 3)), padding=1)
    yield Case(sample((1, 2)), sample((1, 1, 3)))


@cases("conv2d", reference=functional.conv2d, ulps=2, scale=TERMS)
def images(op):
    for x, weight, options in CONVOLUTIONS:
        yield Case(sample(x), sample(weight), bias=sample(weight[:1]), **options)
    yield from any_operands((2, 3, 4), (3, 2, 2, 2), 3)
    yield Case(sample((1, 4, 4)), sample((1, 1, 3, 3)), dilation=[1, 2])


@cases("conv_transpose2d", reference=functional.conv_transpose2d, ulps=2, scale=TERMS)
def transposed_images(op):
    for x, weight, options in CONVOLUTIONS:
        grid = sample(grid_shape(x, weight, options))
        yield Case(grid, sample(weight), bias=sample((x[-3],)), **options)
    yield from any_operands((2, 3, 4), (2, 3, 2, 2), 3)
    x, weight = sample((1, 2, 3, 3)), sample((2, 1, 2, 2))
    yield Case(x, weight, stride=[2, 3], output_padding=[1, 2], padding=1)
    yield Case(x, weight, dilation=3, output_padding=[2, 1], padding=1)
    yield Case(x, weight, stride=2, output_padding=2)
    yield Case(x, weight, padding=2).refused()


def weight_gradient(x, grad, size, **options):
    if x.ndim == 3:
        x, grad = x[None], grad[None]
    return torch.nn.grad.conv2d_weight(x, size, grad, **options)


@cases("conv2d_weight", reference=weight_gradient, ulps=2, scale=TERMS)
def weight_gradients(op):
    for x, weight, options in CONVOLUTIONS:
        yield Case(sample(x), sample(grid_shape(x, weight, options)), list(weight), **options)
    x, grad, size = (2, 3, 4), (3, 2, 3), [3, 2, 2, 2]
    for dtype in DTYPES:
        case = Case(sample(x, dtype, "transposed"), sample(grad, dtype, "sliced"), size)
        yield in_dtype(case, dtype)
    yield Case(sample(x), sample(grad, "float64"), size).refused()
    for wrong in ([3, 2, 2], [3, 2, 2, 1], [3, 2, 2, -1], [2, 2, 2, 2]):
        yield Case(sample(x), sample(grad), wrong).refused()


def poolings():
    """The input, kernel_size and options, and whether they are valid."""
    for shape, kernel, options in POOLINGS:
        yield sample(shape), kernel, options, True
    yield from ((sample((1, 3, 10), dtype), 2, {}, dtype in FLOATS) for dtype in DTYPES)
    yield from ((sample((2, 3, 4), layout=layout), 2, {}, True) for layout in LAYOUTS)
    for kernel in (0, 4, [1, 1, 1]):
        yield sample((1, 3, 4)), kernel, {}, False
    for options in ({"padding": 2}, {"padding": -1}, {"stride": 0}):
        yield sample((1, 3, 4)), 3, options, False
    yield from ((sample(shape), 1, {}, False) for shape in ((3, 4), (1, 0, 4), (1, 0, 2, 2)))


def with_ties():
    values = generator().choice([-np.inf, 0, 1, 1, np.nan], (2, 8, 18))
    for dtype in ("float32", "float64"):
        yield operand(values, dtype), 2, {}, True
        yield operand(values, dtype), 2, {"stride": 1, "padding": 1}, True


def pooling_cases(op):
    yield from poolings()
    if op.startswith("max"):
        yield from with_ties()


@cases("max_pool2d", reference=functional.max_pool2d)
@cases("avg_pool2d", reference=functional.avg_pool2d, ulps=1, scale=2.0)
def pools(op):
    for x, kernel, options, valid in pooling_cases(op):
        case = Case(x, kernel, **options)
        yield case if valid else case.refused()


def gradient_of(pool):
    def gradient(grad, x, kernel, **options):
        x = x.detach().requires_grad_()
        return torch.autograd.grad(pool(x, kernel, **options), x, grad)

    return gradient


@cases("max_pool2d_backward", reference=gradient_of(functional.max_pool2d), ulps=1, scale=4.0)
@cases("avg_pool2d_backward", reference=gradient_of(functional.avg_pool2d), ulps=1, scale=2.0)
def pool_gradients(op):
    for x, kernel, options, valid in pooling_cases(op):
        if valid:
            grid = functional.max_pool2d(torch.zeros(x.shape), kernel, **options).shape
            yield Case(sample(tuple(grid), x.dtype, "transposed"), x, kernel, **options)
        else:
            yield Case(sample((1, 1, 5), x.dtype), x, kernel, **options).refused()
    yield Case(sample((1, 2, 1)), sample((1, 4, 4)), 2).refused()
    yield Case(sample((1, 2, 2), "float64"), sample((1, 4, 4)), 2).refused()
