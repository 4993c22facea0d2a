"""Shape inference on symbols, beside PyTorch's FakeTensorMode with a ShapeEnv and warm caches."""

import subprocess
import timeit

import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.fx.experimental.symbolic_shapes import DimDynamic, ShapeEnv, StatelessSymbolicContext

import c_api
from bench.targets import Target
from support import BUILD


def chain(x: torch.Tensor) -> torch.Tensor:
    """The same as in bench/meta_chain.c."""
    y = x - x.mean(2, keepdim=True)
    y = (y * y).reshape(x.shape[0], x.shape[1], 8, -1).transpose(1, 2).contiguous()
    return torch.cat([y, y], 2).flatten(0, 2).abs().sum(1)


def target() -> Target:
    shape, ours = subprocess.check_output([BUILD / "bench/meta_chain"], text=True).split("\t")
    mode = FakeTensorMode(shape_env=ShapeEnv())
    dims = [DimDynamic.DYNAMIC, DimDynamic.DYNAMIC, DimDynamic.STATIC]
    x = mode.from_tensor(
        torch.empty(32, 128, 64), symbolic_context=StatelessSymbolicContext(dynamic_sizes=dims)
    )
    with mode:
        names = str(list(chain(x).shape))
        theirs = min(timeit.repeat(lambda: chain(x), number=1, repeat=50))
    names = names.replace(str(x.shape[0]), "B").replace(str(x.shape[1]), "T")
    if c_api.sym(names) != c_api.sym(shape):
        raise SystemExit(f"shape inference: the shape is {shape}, and PyTorch's {names}")
    figures = {"chain": theirs / float(ours)}
    times = f"{float(ours) * 1e6:.1f} us against {theirs * 1e6:.0f}"
    return Target(f"shape inference ({times}), speed over PyTorch", figures, at_least=100)
