"""Factorisations. Where signs are free, tests/property/test_factorisations.py reconstructs."""

import itertools

import numpy as np
import torch
from framework import Case, cases

from c_api import to_numpy
from c_api.abi import DTYPES
from support.operands import FLOATS, LAYOUTS, operand, run, sample
from support.seeds import generator

SQUARES = ((1, 1), (4, 4), (2, 3, 3, 3), (0, 0), (0, 3, 3), (2, 0, 0))
WRITTEN = LAYOUTS[:5]


def matrices(shape, dtype="float32", layout="dense"):
    """Well conditioned, with values far apart. Either triangle makes a positive definite one."""
    noise = generator(*shape).uniform(-0.2, 0.2, shape)
    return operand(noise + np.eye(*shape[-2:]) * np.arange(1, shape[-1] + 1), dtype, layout)


def assorted(shapes):
    for dtype, shape in itertools.product(DTYPES, shapes):
        yield matrices(shape, dtype)
    for layout in WRITTEN:
        yield matrices((2, 4, 4), layout=layout)
    yield sample((3,))


def with_halves(function):
    def reference(*tensors, **options):
        dtype = tensors[0].dtype
        wide = [x.float() if x.dtype in (torch.float16, torch.bfloat16) else x for x in tensors]
        results = function(*wide, **options)
        return [r.to(dtype) for r in (results if isinstance(results, tuple) else [results])]

    return reference


@cases("det", "inverse", "cholesky", ulps=8, scale=1.0)
def of_squares(op):
    reference = with_halves(getattr(torch.linalg, "inv" if op == "inverse" else op))
    for x in (*assorted(SQUARES), sample((3, 4)), operand([[1, 2], [2, 4]])):
        yield Case(x).like(reference)
    yield Case(operand([[0, 1], [1, 0]])).like(reference)
    not_finite = Case(operand([[1, 0], [np.nan, 1]]))
    yield not_finite.like(reference) if op == "det" else not_finite.refused()
    if op == "cholesky":
        yield Case(matrices((2, 4, 4)), upper=True).like(reference)
        yield Case(operand([[1, np.nan], [0, 1]])).like(reference)


@cases("solve", reference=with_halves(torch.linalg.solve), ulps=8, scale=8.0)
def solutions(op):
    pairs = (
        ((4, 4), (4,)),
        ((4, 4), (2, 4, 3)),
        ((2, 3, 3), (2, 3)),
        ((2, 3, 3), (3, 2)),
        ((2, 1, 3, 3), (4, 3, 1)),
        ((0, 0), (0, 2)),
        ((3, 3), (3, 0)),
    )
    for dtype, (a, b) in itertools.product(DTYPES, pairs):
        yield Case(matrices(a, dtype), sample(b, dtype))
    for layout in LAYOUTS:
        yield Case(matrices((2, 4, 4)), sample((2, 4, 3), layout=layout))
    for a, b in (((3, 4), (3,)), ((3, 3), (4,)), ((3, 3), ()), ((2, 3, 3), (4, 3, 1))):
        yield Case(matrices(a), sample(b))
    yield Case(matrices((3, 3)), sample((3,), "float64"))
    yield Case(operand([[1, 2], [2, 4]]), sample((2,)))


def lstsq(a, b, rcond=None):
    """Wick takes integers, and solves in float64."""
    dtype = a.dtype if a.is_floating_point() else torch.get_default_dtype()
    return torch.linalg.lstsq(a.double(), b.double(), rcond, driver="gelsd").solution.to(dtype)


@cases("lstsq", reference=lstsq, ulps=16, scale=8.0)
def fits(op):
    pairs = (((5, 3), (5,)), ((3, 5), (3, 2)), ((2, 5, 3), (2, 5)), ((2, 4, 4), (1, 4, 2)))
    for dtype, (a, b) in itertools.product(DTYPES, pairs):
        yield Case(matrices(a, dtype), sample(b, dtype))
    yield Case(matrices((0, 3)), sample((0, 2))).like(lambda a, b: a.T @ b)
    yield Case(operand([[1, 2], [2, 4], [0, 0]]), sample((3,)), rcond=1e-4)
    yield Case(matrices((4, 4)), sample((4,)), rcond=0.4)
    yield Case(matrices((4, 3)), sample((3,)))
    for rcond in (-1.0, 1.0, np.nan):
        yield Case(matrices((4, 4)), sample((4,)), rcond=rcond).refused()


def signed_like_ours(op, x, options, function):
    """Gives each of PyTorch's vectors the sign of ours."""

    def reference(tensor, **_):
        theirs = with_halves(function)(tensor, **options)
        given = x
        if tensor.requires_grad:  # the test of gradients may have widened it, and so turned a sign
            given = operand(tensor.double().numpy(force=True), str(tensor.dtype).split(".")[1])
        ours = [torch.from_numpy(to_numpy(r)).double() for r in run(op, given, **options)]
        for at in {"eigh": [1], "svd": [0, 2], "qr": [0]}[op]:
            signs = (theirs[at].double() * ours[at]).sum(-2, keepdim=True).sign().to(tensor.dtype)
            theirs[at] = theirs[at] * signs
            if op == "qr":
                theirs[1] = theirs[1] * signs.mT
        return theirs

    return reference


def svd(x, some=False):
    u, s, vh = torch.linalg.svd(x, full_matrices=not some)
    return u, s, vh.mT


@cases("eigh", "qr", "svd", ulps=16, scale=4.0)
def decompositions(op):
    function = svd if op == "svd" else getattr(torch.linalg, op)
    other_form = {"eigh": {"UPLO": "U"}, "qr": {"mode": "complete"}, "svd": {"some": True}}[op]
    # With one dim to spare, the vector that completes a basis is fixed but for its sign.
    for x in assorted((*SQUARES, (4, 3), (2, 3, 4), (1, 0), (0, 1))):
        for options in ({}, other_form):
            case = Case(x, **options).like(signed_like_ours(op, x, options, function))
            yield case if x.dtype in FLOATS else case.refused()
    for bad in (np.nan, np.inf):
        yield Case(operand([[1, 0], [bad, 1]])).refused()
