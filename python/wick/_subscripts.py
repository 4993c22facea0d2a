"""x[...], by the library's `index` op for a view and by a formula for masks and indices."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

from wick import _core
from wick._errors import Error, OutOfRange

if TYPE_CHECKING:
    from wick._tensor import Tensor

LARGEST = 2**62 - 1  # that a bound is clipped to


def _read_item(item: Any) -> Any:
    """An int, a slice, None, the ellipsis, or a Tensor of bools or of indices with dims."""
    if item is None or item is ... or isinstance(item, slice) or type(item) is int:
        return item
    if isinstance(item, bool | list | tuple) or hasattr(item, "__array__"):
        from wick._operands import convert

        index = convert(item, positions=True)
        assert index is not None
        if "float" not in index.dtype:
            return index if index.ndim or index.dtype == "bool" else int(index)
    elif hasattr(item, "__index__"):
        return operator.index(item)
    raise IndexError(
        "a subscript takes integers, slices, None, ..., and arrays of integers or bools"
    )


def _dims_of(item: Any) -> int:
    if isinstance(item, _core.Handle) and item.dtype == "bool":
        return item.ndim
    return item is not None and item is not ...


def _text_of(item: Any) -> str:
    if isinstance(item, slice):
        bounds = item.start, item.stop, item.step
        return ":".join(
            "" if n is None else str(max(-LARGEST, min(operator.index(n), LARGEST))) for n in bounds
        )
    return "..." if item is ... else str(item)


def read_subscript(key: Any, ndim: int) -> list[Any]:
    """Its items, with the ellipsis written out unless it stands for nothing."""
    items = [_read_item(item) for item in (key if isinstance(key, tuple) else (key,))]
    unnamed = ndim - sum(map(_dims_of, items))
    dots = [at for at, item in enumerate(items) if item is ...]
    if unnamed < 0 or len(dots) > 1:
        raise IndexError(
            f"the subscript has too many {'items' if unnamed < 0 else 'of ...'} for {ndim} dims"
        )
    if dots and unnamed:
        items[dots[0] : dots[0] + 1] = [slice(None)] * unnamed
    return items


def _is_reversed(item: Any) -> bool:
    return isinstance(item, slice) and item.step is not None and operator.index(item.step) < 0


def gives_view(items: list[Any]) -> bool:
    return not any(isinstance(item, _core.Handle) or _is_reversed(item) for item in items)


def subscript(x: Tensor, items: list[Any]) -> Tensor:
    """No view has a negative stride, so a reversed range is taken forwards and then flipped."""
    indices: dict[str, Tensor] = {}
    texts, dim = [], 0
    for item in items:
        text, dims = ":", _dims_of(item)
        if _is_reversed(item):
            picked = range(*item.indices(x.shape[dim]))[::-1]
            start, step = (picked[0], min(picked.step, LARGEST)) if picked else (0, 1)
            x = x.slice(dim=dim, start=start, end=picked[-1] + 1 if picked else 0, step=step).flip(
                dim
            )
        elif isinstance(item, _core.Handle):
            text = f"index{len(indices)}"
            indices[text] = _core.call("reshape", item, item.shape or 1)
            if not item.ndim:
                x, dims = x.unsqueeze(dim), 1
        else:
            text = _text_of(item)
        texts.append(text)
        dim += dims
    if not indices:
        return x.index(",".join(texts) or "...")
    try:
        return _core.eval(f"x[{','.join(texts)}]", ("x", *indices), (x, *indices.values()))[0]
    except Error as error:
        message = str(error).split(": ", 1)[-1]  # less the place in the formula
        raise (OutOfRange if isinstance(error, ValueError) else type(error))(message) from None
