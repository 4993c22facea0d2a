"""Tensors from other libraries' arrays, and from lists."""

import sys
from typing import Any

from wick import _core
from wick._errors import Error
from wick._tensor import Tensor
from wick._types import DType, SupportsDLPack, TensorLike

MAX_DIMS = 16

# As for files. uint64 has no type that holds it.
WIDER = {"uint16": "int32", "uint32": "int64"}

INTEGER_RANGES = {"uint8": (0, 255)} | {
    f"int{bits}": (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for bits in (8, 16, 32, 64)
}


def _plain(source: Any, copy: bool | None) -> Any:
    """DLPack carries memory alone, without a mask, a sign that is yet to be applied or a graph."""
    masked = sys.modules.get("numpy.ma")
    if masked and isinstance(source, masked.MaskedArray) and masked.is_masked(source):
        raise ValueError("the array has masked elements; pass its .compressed() or .filled(value)")
    torch = sys.modules.get("torch")
    if not (torch and isinstance(source, torch.Tensor)):
        return source
    if copy is False and source.is_neg():
        raise BufferError("a view with PyTorch's negative bit needs a copy")
    return source.detach().resolve_conj().resolve_neg()


def from_dlpack(source: SupportsDLPack, /, *, copy: bool | None = None) -> Tensor:
    """A tensor over the memory of an array, so later writes to the array show in it.

    Args:
        copy: True always copies, and False fails where a copy is needed, as for a negative stride
    """
    export = _plain(source, copy).__dlpack__
    try:
        capsule = export(max_version=(1, 0))
    except TypeError:  # a producer from before DLPack 1
        capsule = export()
    return _core.from_capsule(capsule, copy)


def _from_array(array: Any) -> Tensor:
    try:
        return from_dlpack(array)
    except (BufferError, Error):
        numpy = sys.modules.get("numpy")
        if not (numpy and isinstance(array, numpy.ndarray) and array.dtype.kind in "biuf"):
            raise
    # DLPack cannot describe swapped bytes or a field of a record, nor NumPy 1 a read-only array.
    return from_dlpack(array.astype(WIDER.get(array.dtype.name, array.dtype.name)))


def flatten(nested: Any) -> tuple[list[int], list[Any]]:
    """The shape and the leaves."""
    shape: list[int] = []
    first = nested
    while isinstance(first, list | tuple):
        if len(shape) == MAX_DIMS:
            raise ValueError(f"the lists are nested more than {MAX_DIMS} deep")
        shape.append(len(first))
        first = first[0] if first else None
    items = [nested]
    for dim, size in enumerate(shape):
        if not all(isinstance(row, list | tuple) and len(row) == size for row in items):
            raise ValueError(f"the lists are ragged: not all in dim {dim} have {size} items")
        items = [item for row in items for item in row]
    return shape, items


def _check_range(items: list[Any], dtype: DType) -> None:
    if not items or dtype not in INTEGER_RANGES:
        return
    lowest, highest = INTEGER_RANGES[dtype]
    if not all(lowest <= item <= highest for item in items):
        raise OverflowError(f"a number of the list does not fit in {dtype}")


def _float32_keeps(items: list[Any]) -> bool:
    """Whether each number is a float32, or is no int and prints back from one as itself."""
    import array

    def printed(single: float) -> float:
        texts = (f"{single:.{digits}g}" for digits in range(6, 10))
        return next(x for x in map(float, texts) if array.array("f", [x])[0] == single)

    pairs = zip(array.array("f", items), items, strict=True)
    return all(
        single == x or x != x or (not isinstance(x, int) and printed(single) == x)
        for single, x in pairs
    )


def _from_lists(nested: Any, dtype: DType | None, floats: DType | None, empty: DType) -> Tensor:
    """Numbers go straight to a given dtype, and otherwise to bool, int64 or `floats`, which by
    default is float32 if that keeps their digits."""
    import array
    import numbers

    shape, items = flatten(nested)
    types = set(map(type, items))
    if numpy_bool := types & {getattr(sys.modules.get("numpy"), "bool_", None)}:
        types = types - numpy_bool | {bool}
        items = [bool(item) if type(item) in numpy_bool else item for item in items]
    for odd in types:
        if issubclass(odd, list | tuple):
            raise ValueError("the lists are ragged: some are nested deeper than others")
        if not issubclass(odd, numbers.Real):
            raise TypeError(f"a list must hold numbers, not {odd.__name__}; `stack` joins tensors")
    whole = all(issubclass(each, numbers.Integral) for each in types)
    if dtype is None:
        dtype = empty if not items else "bool" if types == {bool} else "int64" if whole else floats
    if dtype is None:
        dtype = "float32" if _float32_keeps(items) else "float64"
    _check_range(items, dtype)
    if whole and dtype in INTEGER_RANGES:
        flat = _core.from_bytes(array.array("q", items).tobytes(), "int64")
    else:
        flat = _core.from_bytes(array.array("d", items).tobytes(), "float64")
    result: Tensor = _core.call("reshape", _core.call("to", flat, dtype), shape)
    return result


def convert(value: Any, positions: bool = False, floats: DType | None = None) -> Tensor | None:
    """None for what is no operand. A list may stand for `positions`, as the op table says."""
    value = getattr(value, "_wick_tensor", value)
    if hasattr(value, "__dlpack__"):
        return value if isinstance(value, Tensor) else _from_array(value)
    if hasattr(value, "__array__"):
        return _from_array(value.__array__())
    if not isinstance(value, list | tuple | int | float):
        return None
    return _from_lists(value, None, floats, "int64" if positions else floats or "float32")


def convert_out(out: Any) -> list[Tensor]:
    """Tensors over the very memory that is to be written."""
    if isinstance(out, list | tuple):
        return [tensor for item in out for tensor in convert_out(item)]
    if not hasattr(out, "__dlpack__"):
        raise TypeError(f"out takes a tensor or an array, not {type(out).__name__}")
    if not getattr(getattr(out, "flags", None), "writeable", True):
        raise ValueError("out is a read-only array")
    if isinstance(out, Tensor):
        return [_alone(out)]
    try:
        return [from_dlpack(out, copy=False)]
    except (Error, BufferError) as error:
        raise ValueError(f"out cannot be written in place: {error}") from None


def _alone(out: Tensor) -> Tensor:
    """The library would write a copy of shared memory. That suits only a leaf, which is itself what
    is meant, whatever steps have kept its old value."""
    if out.device == "cpu" and out.numel() and out.grad is None:
        try:
            _core.to_capsule(out, True, False)
        except BufferError as error:
            raise ValueError(f"out cannot be written in place: {error}") from None
    return out


def required(value: TensorLike) -> Tensor:
    converted = convert(value)
    if converted is None:
        raise TypeError(f"cannot make a tensor of {type(value).__name__}")
    return converted


def _copied(data: TensorLike, dtype: DType | None) -> Tensor:
    if isinstance(data, list | tuple | int | float) and not hasattr(data, "__array__"):
        return _from_lists(data, dtype, None, "float32")
    source = required(data).detach()
    converted = source.to(dtype=dtype, device="cpu")
    if (converted.dtype, converted.device) != (source.dtype, source.device):
        return converted
    return _core.from_capsule(_core.to_capsule(source, True, True), None)


def tensor(data: TensorLike, *, dtype: DType | None = None, requires_grad: bool = False) -> Tensor:
    """A new tensor with a copy of the data.

    Args:
        dtype: by default that of an array; for numbers and lists, bool, int64 or float32,
            or float64 where float32 would change a number
        requires_grad: make it a leaf, which a backward pass gives a gradient
    """
    copy = _copied(data, dtype)
    return copy.requires_grad_() if requires_grad else copy
