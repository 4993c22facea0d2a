"""The convolutions and pools of a small network on 28 by 28 images, and their gradients."""

import functools
from collections.abc import Iterator
from typing import Any

from torch.nn import functional
from torch.nn.grad import conv2d_weight

from bench.arrays import Array
from bench.cases import Case

GROUP = "images"
BATCH = 128
EXACT = "counts"  # small integers, whose sums do not depend on their order
LAYERS = ((1, 16, 28), (16, 32, 14))  # channels in and out, and the side of an image


def _weight_gradient(x: Any, grad: Any, size: list[int], padding: int) -> Any:
    return conv2d_weight(x, size, grad, padding=padding)  # type: ignore[no-untyped-call]


def cases() -> Iterator[Case]:
    for channels, filters, side in LAYERS:
        label = f"{channels} to {filters}"
        image = Array((BATCH, channels, side, side), fill=EXACT)
        weight = Array((filters, channels, 3, 3), fill=EXACT, seed=1)
        grid = Array((BATCH, filters, side, side), fill=EXACT, seed=2)
        for op, peer, args in (
            ("conv2d", functional.conv2d, (image, weight)),
            ("conv_transpose2d", functional.conv_transpose2d, (grid, weight)),
            ("conv2d_weight", _weight_gradient, (image, grid, list(weight.shape))),
        ):
            padded = functools.partial(peer, padding=1)
            yield Case(GROUP, label, op, args, {"padding": 1}, padded, None)
        for op in ("max_pool2d", "avg_pool2d"):
            yield Case(GROUP, f"of {filters}", op, (grid, 2), {}, getattr(functional, op), None)
