"""Several ops as one plan, which reads memory as few times as it can."""

import functools
import re
from collections.abc import Callable, Hashable
from typing import Any, ParamSpec, TypeVar

from wick import _core
from wick._errors import BadValue, Error
from wick._operands import required
from wick._tensor import Tensor
from wick._types import TensorLike

Params = ParamSpec("Params")
Result = TypeVar("Result", bound=Tensor | tuple[Tensor, ...])

MOST_TRACES = 32  # of a function, and of each kind of call to it


def eval(formula: str, /, **variables: TensorLike | str) -> Any:
    """Computes a formula, written as in PyTorch. Gives a Tensor, or a tuple if it has several.

    No text is run as Python code.
    """
    if _core.is_tracing() and re.search(r"\brand(n|int|perm)?\s*\(", formula):
        raise ValueError("eval: a fused function can draw only as rand_like does")
    results = _core.eval(formula, tuple(variables), tuple(variables.values()))
    return results[0] if len(results) == 1 else results


def _is_array(value: object) -> bool:
    return hasattr(value, "__dlpack__")


def _unwrapped(value: Any) -> Any:
    """A table or the like as its array. A NumPy scalar stays a number."""
    is_wrapper = (
        not _is_array(value) and hasattr(value, "__array__") and getattr(value, "ndim", 1) != 0
    )
    return value.__array__() if is_wrapper else value


def _kind_of(value: Any) -> tuple[Any, ...]:
    """What a trace is bound to: an array's dtype and rank, and any other value itself."""
    if _is_array(value):
        return value.dtype, value.ndim
    if isinstance(value, list | tuple):
        if any(map(_is_array, value)):
            raise TypeError("a fused function takes arrays as arguments, not inside lists")
        return type(value), *map(_kind_of, value)
    return type(value), value.hex() if isinstance(value, float) else value


def _stand_in(place: int, value: TensorLike, *, symbolic: bool) -> Tensor:
    """Sizes of 0 and 1 broadcast and reduce in ways of their own, so they stay numbers."""
    tensor = required(value)
    sizes = (
        f"size_{place}_{d}={n}" if symbolic and n > 1 else str(n)
        for d, n in enumerate(tensor.shape)
    )
    return _core.meta(f"[{','.join(sizes)}]", tensor.dtype)


def _trace(
    call: Callable[[list[Any]], Any], values: list[Any], *, symbolic: bool
) -> tuple[object, bool]:
    """The steps, and whether they give a tuple."""
    metas = {i: _stand_in(i, x, symbolic=symbolic) for i, x in enumerate(values) if _is_array(x)}
    _core.set_tracing(True)
    try:
        result = call([metas.get(i, x) for i, x in enumerate(values)])
    finally:
        _core.set_tracing(False)
    several = isinstance(result, tuple)
    return _core.capture(result if several else (result,), tuple(metas.values())), several


def fuse(function: Callable[Params, Result]) -> Callable[Params, Result]:
    """Records the ops that a function calls on its arrays, and from then on runs them as one plan.

    It is recorded once for arrays of any size; or once for each shape, if it reads a size. Other
    arguments, and all else that it reads, are fixed in the record.
    """

    @functools.lru_cache(MOST_TRACES)
    def traces_for(_kind: Hashable) -> list[tuple[object, bool]]:
        return []

    @functools.wraps(function)
    def fused(*args: Any, **named: Any) -> Any:
        if _core.is_tracing():  # a fused function has called this one
            return function(*args, **named)
        values = [_unwrapped(value) for value in (*args, *named.values())]
        inputs = tuple(filter(_is_array, values))
        traces = traces_for((*named, *map(_kind_of, values)))
        for steps, several in traces.copy():
            try:
                results = _core.replay(steps, inputs)
            except BadValue:  # the sizes are not those that it holds for
                continue
            return results if several else results[0]

        def call(given: list[Any]) -> Any:
            return function(
                *given[: len(args)], **dict(zip(named, given[len(args) :], strict=True))
            )

        try:
            steps, several = trace = _trace(call, values, symbolic=True)
            results = _core.replay(steps, inputs)
        except Error:  # it reads a size; or it is wrong, which numbers say best
            steps, several = trace = _trace(call, values, symbolic=False)
            results = _core.replay(steps, inputs)
        traces[:] = [trace, *traces[: MOST_TRACES - 1]]
        return results if several else results[0]

    return fused
