"""Formulas, against Python evaluating the same text on PyTorch's tensors."""

import math
import os

import numpy as np
import pytest
import torch

import wick
from c_api import to_numpy
from support.seeds import generator

EXAMPLES = 10 * int(os.environ.get("WICK_EXAMPLES", "60"))
SCOPE = {"torch": torch, "F": torch.nn.functional, "math": math, "pi": math.pi, "inf": math.inf}


def variables(rng):
    x, y, v = (rng.standard_normal(shape) for shape in [(3, 4, 5), (4, 5), (5,)])
    v[0], y[0, 0] = abs(v[0]), abs(y[0, 0])
    whole = {
        "i": rng.integers(-3, 3, (2, 3)),
        "j": rng.integers(0, 3, 3),
        "n": rng.integers(1, 9, 5),
    }
    return {"x": x, "y": y, "v": v} | whole


def by_pytorch(text, given):
    *steps, last = text.split(";")
    names = SCOPE | {name: torch.from_numpy(value) for name, value in given.items()}
    torch.set_default_dtype(torch.float64)  # which int64 makes in Wick
    try:
        exec("\n".join(step.strip() for step in steps), names)
        result = eval(last.strip(), names)
        is_several = isinstance(result, tuple) and not isinstance(result, torch.Size)
        return [torch.as_tensor(x).numpy() for x in (result if is_several else [result])]
    finally:
        torch.set_default_dtype(torch.float32)


def assert_agrees(text, given, right):
    results = wick.eval(text, **given)
    found = [to_numpy(x) for x in (results if isinstance(results, tuple) else [results])]
    assert [(x.dtype, x.shape) for x in found] == [(x.dtype, x.shape) for x in right], text
    for ours, theirs in zip(found, right, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-9, atol=1e-11, err_msg=text)


SPELLINGS = """
    x.gather(1, j[:, None, None].expand(3, 2, 5))
    torch.index_select(x, 0, j), x.index_select(-1, j)
    y.scatter(0, j[None], y), y.scatter_add(1, j[None], y), y.index_add(0, j, y[:3], alpha=2)
    x.std(0, False), x.var(False), x.var((0, 1), True, True)
    x.std(unbiased=False), torch.std_mean(x, 1)[1]
    x.norm(1), x.norm(3, -1, True), torch.diff(x, 2, 1)
    x.sum(axis=1, keepdims=True), x.mean((0, -1))
    x.topk(2, 0, False).values, x.topk(3, largest=False).indices
    x.sort(1, True)[1], x.max(1).indices
    values, indices = x.min(dim=-1, keepdim=True); values * indices
    torch.max(x, y), x.min(y), x.max(), min(2, 3), max(2.5, 1), abs(-x), len(x), x.numel(), x.dim()
    x.where(x > 0, y), torch.where(x > y, 1.5, x)
    x.masked_fill(y < 0, float("-inf")), x.clamp(max=0)
    torch.arange(5), torch.arange(1, 9, 3), torch.arange(2, 4), x[torch.arange(3), j]
    torch.einsum("ijk,k->ji", x, v), torch.einsum("jk,k", [y, v])
    torch.cat([y, y], 1), torch.stack((v, v))
    x.view(-1, 5), x.reshape((6, 10)), x.permute(2, 0, 1), y.T, x.mT, v.repeat(2, 1), x.flip(0, 2)
    x.size(1), x.size()[-1], x.shape[0] * x.shape[1], x.ndim, x.shape[1:], x.reshape(x.shape[0], -1)
    x.long(), x.float().double(), x.to(torch.int16), x.to(n)
    x.type(torch.long), x.bool(), x.to(n.dtype)
    torch.ones(2, 3, dtype=torch.float64), torch.tensor([[1, 2], [3, 4]])
    torch.tensor([True]), x.clone()
    F.embedding(j, y), F.softmax(x, 1)
    torch.nn.functional.gelu(x, approximate="tanh"), F.pad(y, (1, 2))
    F.layer_norm(x, (5,), v, v), F.linear(x, y), F.normalize(y, 1, 0), torch.linalg.svdvals(y)
    F.scaled_dot_product_attention(x, x, x, None, 0.0, True)
    torch.linalg.inv(y @ y.T), x.roll(1, 0)
    torch.unique(i, return_counts=True, return_inverse=True)
    torch.unique(i, dim=1, return_counts=True)
    a, b = x.split(2); a, b, x.chunk(1)[0], x.unbind(1)[-1]
    -2 ** 2, 2 ** -1, 2 ** 3 ** 2, 7 // -2, -7 % 3, 7 / 2, 1 << 40, ~5
    True + True, True & False, 1e3, .5
    int(v[0] * 10), float(n[0]), v[n[0] % 5].item(), math.sqrt(2) * pi
    3 - 2 - 1, 2 * 3 % 4, 1 | 2 ^ 3 & 4
    n << 2, n >> 1, n & 3 | 8, ~n, 2 ** n, 7 // n, n % -3, -n // 2, n / 2, ~(n > 3) ^ (n < 6), 1 - v
    x[:, j, j], x[j, :, j], x[i, None, j], x[..., i], x[0, :, j]
    x[:, y > 0], x[x > 0], x[v[:3] > 0, 1:]
    x[[0, -1]], x[:, [[0], [2]], [1, 3]], x[j[0]], x[(0, 1)]
    x[[True, False, True]], x[[]], y[:j[1]]
    x[3:, j], x[:, :0].sum(1), x[1:, :-1], x[:, y > 99], x[None][1:, [0, -2]]
    x[(0, 1),], x[0,], F.cosine_similarity(x, x + 1), max(v.sum(), 0) + v, torch.max(x, 0)[1]
"""


@pytest.mark.parametrize("text", [line.strip() for line in SPELLINGS.strip().split("\n")])
def test_spellings(text):
    given = variables(generator())
    assert_agrees(text, given, by_pytorch(text, given))


# Each keeps something, since with nothing left PyTorch lets an index that is out of range pass.
SUBSCRIPTS = ["0", "-1", ":", "-2:", ":2", "::2", "None", "..."]
SUBSCRIPTS += ["j", "i", "[0, -2]", "v > 0", "y > 0"]
ENDINGS = [".abs()", ".tanh()", ".sum(0)", ".mean(-1, keepdim=True)", ".amax(-1)", ".softmax(-1)"]
ENDINGS += [
    ".cumsum(0)",
    ".flatten()",
    ".movedim(0, -1)",
    ".sort(-1).values",
    ".unsqueeze(0)",
    ".clamp(-1, 1)",
]


def expression(rng, depth):
    """With few brackets, so that precedence decides."""
    choice = rng.integers(7) if depth else -1
    if choice < 0:
        return rng.choice(["x", "y", "v", "x", "y"])
    inner = expression(rng, depth - 1)
    if choice < 3:
        other = rng.choice([expression(rng, depth - 1), "2", "-0.3", "n", "v ** 2"])
        sign = (
            rng.choice(["+", "-", "*", "/"])
            if other in ("2", "-0.3", "n")
            else rng.choice(["+", "-", "*"])
        )
        return f"{inner} {sign} {other}" if choice else f"{other} {sign.replace('/', '*')} {inner}"
    if choice == 3:
        return rng.choice(
            [f"-{inner}", f"{inner} @ v", f"torch.where((v > 0) | (n < 4), {inner}, 0)"]
        )
    if choice == 4:
        return f"({inner}){rng.choice(ENDINGS)}"
    return f"({inner})[{', '.join(rng.choice(SUBSCRIPTS, rng.integers(1, 4)))}]"


def test_generated_formulas():
    rng, valid = generator(1), 0
    for _ in range(EXAMPLES):
        text, given = expression(rng, rng.integers(1, 5)), variables(rng)
        if any(part.count("...") > 1 for part in text.split("(")):
            continue  # which PyTorch lets pass, and NumPy does not
        try:
            right = by_pytorch(text, given)
        except (RuntimeError, IndexError, TypeError):
            with pytest.raises(wick.Error, match=r"^column \d+: "):
                wick.eval(text, **given)
            continue
        valid += 1
        assert_agrees(text, given, right)
    assert valid > EXAMPLES / 3


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_16_bit_floats_are_rounded_once(dtype):
    a, b = (
        torch.from_numpy(generator(i).standard_normal((9, 70))).to(getattr(torch, dtype))
        for i in (0, 1)
    )
    given = {
        "a": wick.to(a.float().numpy(), dtype=dtype),
        "b": wick.to(b.float().numpy(), dtype=dtype),
    }
    for text in ("a + 0.7 * (b - a)", "((a * b).T[1:] * 3 - 1).abs()"):
        found = wick.eval(text, **given)
        right = eval(text, {"a": a.float(), "b": b.float()}).to(a.dtype)
        assert found.dtype == dtype
        np.testing.assert_array_equal(to_numpy(found), right.float().numpy())


def test_a_formula_has_a_gradient():
    x = wick.ones([3], requires_grad=True)
    loss = wick.eval("(x[[0, 0, 2]] ** 2).sum()", x=x)
    loss.backward()
    assert to_numpy(x.grad).tolist() == [4, 0, 2]
