"""The layers that are formulas of other ops, singular values, and nearest rows."""

import itertools

import numpy as np
import torch
from framework import Case, cases
from torch.nn import functional

from c_api.abi import DTYPES
from support.operands import FLOATS, LAYOUTS, operand, sample


def if_floating(case):
    return case if case.args[0].dtype in FLOATS else case.refused()


def in_float32(function):
    """PyTorch's own rounds on the way, or takes no 16-bit floats."""

    def reference(*args, **options):
        def wide(x):
            is_half = torch.is_tensor(x) and x.dtype in (torch.float16, torch.bfloat16)
            return x.float() if is_half else x

        options = {name: wide(value) for name, value in options.items()}
        return function(*map(wide, args), **options).to(args[0].dtype)

    return reference


@cases("layer_norm", "rms_norm", ulps=4, scale=2.0)
def norms(op):
    made = []
    extras = {"bias": sample((5,), seed=2)} if op == "layer_norm" else {}
    for dtype, layout in itertools.product(DTYPES, LAYOUTS):
        weight = sample((4, 5), dtype, layout, seed=1)
        made.append(Case(sample((3, 4, 5), dtype, layout), [4, 5], weight=weight, eps=1e-5))
    for shape, last in itertools.product([(5,), (0, 5), (2, 3, 5), (2, 300, 5)], ([5], [3, 5], [])):
        made.append(Case(sample(shape), last, eps=0.25, **extras))
    made.append(Case(sample((3, 500), "float64"), [500]))
    made.append(Case(sample((2, 5)), [5], weight=sample((4,))))
    return (if_floating(case.like(getattr(functional, op))) for case in made)


@cases("normalize", reference=in_float32(functional.normalize), ulps=2)
def unit_vectors(op):
    for dtype, layout in itertools.product(DTYPES, LAYOUTS):
        yield if_floating(Case(sample((3, 4, 5), dtype, layout)))
    for p, dim in itertools.product((1.0, 2.0, 3.5, np.inf), (0, -1, [0, 1], 2)):
        yield Case(sample((4, 6)), p=p, dim=dim)
    yield Case(operand([[0, 0], [3e-3, 4e-3]]), eps=0.01)


@cases("linear", reference=functional.linear, ulps=4, scale=4.0)
def linears(op):
    for dtype, layout in itertools.product(DTYPES, LAYOUTS):
        x, weight = (sample(shape, dtype, layout, "ties") for shape in [(3, 4, 2), (5, 2)])
        case = Case(x, weight, bias=sample((5,), dtype, fill="ties"))
        yield case.refused() if dtype == "bool" else case
    for shape, weight in itertools.product([(3,), (0, 3), (2, 3), (2, 4)], [(3,), (5, 3)]):
        yield Case(sample(shape), sample(weight, seed=1))
    yield Case(sample((2, 3)), sample((2, 5, 3)))
    yield Case(sample((2, 3)), sample((5, 3), "float64"))


@cases(
    "scaled_dot_product_attention",
    reference=in_float32(functional.scaled_dot_product_attention),
    ulps=4,
    scale=2.0,
)
def attentions(op):
    def operands(dtype="float32", layout="dense", heads=4, batch=(2,)):
        shapes = (*batch, 4, 3, 6), (*batch, heads, 5, 6), (*batch, heads, 5, 2)
        # Scores are summed in float32, so large ones that cancel would decide the error.
        return [sample(shape, dtype, layout, "positive", seed=i) for i, shape in enumerate(shapes)]

    for dtype, layout in itertools.product(DTYPES, LAYOUTS):
        yield if_floating(Case(*operands(dtype, layout), is_causal=layout == "dense"))
    blind = operand([[1, 0, 1, 1, 0], [0] * 5, [1] * 5], "bool")
    for mask in (blind, sample((4, 3, 5)), sample((3, 4))):
        yield Case(*operands(), attn_mask=mask, scale=0.3)
    yield Case(*operands(), attn_mask=blind, is_causal=True).refused()
    for heads, shared in itertools.product((1, 2, 3), (False, True)):
        yield Case(*operands(heads=heads), enable_gqa=shared)
    yield Case(*operands(batch=()))
    yield Case(sample((3,)), sample((3,)), sample((3,)))


@cases("svdvals", reference=in_float32(torch.linalg.svdvals), ulps=16, scale=4.0)
def singular_values(op):
    for dtype, shape in itertools.product(DTYPES, [(4, 3), (2, 3, 5), (0, 2), (3,)]):
        yield if_floating(Case(sample(shape, dtype)))


def nearest(queries, base, k, metric="euclidean"):
    q, b = queries.double().unsqueeze(-2), base.double()
    if queries.ndim not in (1, 2) or base.ndim != 2 or q.shape[-1] != b.shape[-1]:
        raise ValueError("the shapes do not fit")
    scores = (q - b).square().sum(-1).sqrt() if metric == "euclidean" else (q * b).sum(-1)
    if metric == "cosine":
        scores = scores / (q.norm(dim=-1) * b.norm(dim=-1))
    ranked = scores if metric == "euclidean" else -scores
    order = ranked.argsort(dim=-1, stable=True).narrow(-1, 0, k)
    dtype = torch.promote_types(queries.dtype, base.dtype)
    dtype = dtype if dtype.is_floating_point else torch.get_default_dtype()
    return scores.gather(-1, order).to(dtype), order


@cases("knn", reference=nearest, ulps=1, scale=1.0)
def neighbours(op):
    for dtype, layout in itertools.product(DTYPES, LAYOUTS):
        fill = "normal" if dtype in FLOATS else "ties"
        queries, base = sample((3, 6), dtype, layout, fill), sample((40, 6), dtype, layout, fill, 1)
        # Among parallel rows only rounding ranks the cosines, and two programs round apart.
        has_parallel_rows = dtype not in FLOATS or layout == "smeared"
        for metric in ("euclidean", "dot", "cosine")[: 2 if has_parallel_rows else 3]:
            yield Case(queries, base, 5, metric=metric)
    for queries, base, k in itertools.product(
        [(4,), (0, 4), (2, 3), (1, 2, 4)], [(3, 4), (4,)], (0, 3, 4)
    ):
        yield Case(sample(queries), sample(base, seed=1), k)
    yield Case(sample((2, 0)), sample((3, 0)), 2)
    yield Case(sample((2, 4)), sample((9, 4), "float64", seed=1), 2)
