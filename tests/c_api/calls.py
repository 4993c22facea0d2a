"""wick_call itself, which also takes symbolic sizes."""

import numbers
import operator
from collections.abc import Mapping, Sequence
from typing import Any

from c_api.abi import DTYPES, Arg, Kind, Payload, Value, int64, integers_value, lib
from c_api.symbols import Context
from c_api.tensors import from_numpy, pointer, take, take_list, tensors_value
from wick import Tensor
from wick._table import Param, ParamType, ops

OF_TENSORS = (ParamType.TENSOR, ParamType.INDEX, ParamType.REALS, ParamType.TENSORS)
SYMBOLIC = (ParamType.SIZE, ParamType.SIZES, ParamType.NUMBER)


def _number_value(number: Any) -> Value:
    if isinstance(number, bool):
        return Value(Kind.BOOL, 0, Payload(integer=number))
    if isinstance(number, numbers.Integral):
        return Value(Kind.INT, 0, Payload(integer=int64(int(number))))
    return Value(Kind.FLOAT, 0, Payload(real=float(number)))


class Arguments:
    """An array of wick_arg, and what that borrows. With no `params`, values keep their types."""

    def __init__(
        self, params: Sequence[Param], args: Sequence[Any], options: Mapping[str, Any]
    ) -> None:
        self._borrowed: list[object] = [args, options]
        types = {"dtype": ParamType.DTYPE} | {param.name: param.type for param in params}
        in_order = (param.type for param in params)
        encoded = [Arg(None, self._encode(arg, next(in_order, None))) for arg in args]
        encoded += [Arg(k.encode(), self._encode(v, types.get(k))) for k, v in options.items()]
        self.array = (Arg * len(encoded))(*encoded)

    def _tensor(self, operand: Any) -> Tensor:
        if isinstance(operand, int | float):
            operand = take(lib.wick_number(_number_value(operand)))
        tensor = operand if isinstance(operand, Tensor) else from_numpy(operand)
        self._borrowed.append(tensor)
        return tensor

    def _encode(self, arg: Any, expected: ParamType | None) -> Value:
        is_list = isinstance(arg, list | tuple)
        if arg is None:
            return Value()
        if expected in SYMBOLIC and str in map(type, arg if is_list else [arg]):
            self._borrowed.append(context := Context())
            return context.parse(arg)
        if expected is ParamType.DTYPE and arg in DTYPES:
            return Value(Kind.DTYPE, 0, Payload(integer=DTYPES.index(arg) + 1))
        if isinstance(arg, str):
            return Value(Kind.STRING, 0, Payload(string=arg.encode()))
        if is_list and expected in OF_TENSORS:
            return tensors_value([self._tensor(item) for item in arg])
        if is_list:
            return integers_value([operator.index(item) for item in arg])
        if expected in OF_TENSORS or not isinstance(arg, numbers.Real):
            return Value(Kind.TENSOR, 0, Payload(handle=pointer(self._tensor(arg))))
        return _number_value(arg)


class Call(Arguments):
    """An op with its arguments. A size may be an expression's text."""

    def __init__(self, name: str, /, *args: Any, **options: Any) -> None:
        self.op = ops()[name]
        super().__init__(self.op.params, args, options)

    def results(self) -> tuple[Tensor, ...]:
        op = lib.wick_op_find(self.op.name.encode())
        return take_list(lib.wick_call(op, self.array, len(self.array)))


def call(name: str, /, *args: Any, **options: Any) -> Any:
    """Gives a Tensor, or a tuple of them if the op may have several."""
    results = Call(name, *args, **options).results()
    return results if ops()[name].returns_list or len(results) > 1 else results[0]
