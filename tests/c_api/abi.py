"""The types and signatures of include/wick, as ctypes sees them."""

import ctypes
import enum
from ctypes import POINTER, c_bool, c_char_p, c_int, c_int32, c_int64, c_size_t, c_void_p
from typing import Any, get_args

import wick
from support import BUILD
from wick._errors import make_error

# In the order of wick_dtype, which starts at 1.
DTYPES: tuple[str, ...] = get_args(wick.DType)


class Status(enum.IntEnum):
    OK = 0
    ARGUMENT = 1
    DTYPE = 2
    SHAPE = 3
    INDEX = 4
    OVERFLOW = 5
    MEMORY = 6
    IO = 7
    FORMAT = 8
    UNSUPPORTED = 9
    CANCELLED = 10


class Kind(enum.IntEnum):
    UNSET = 0
    BOOL = 1
    INT = 2
    FLOAT = 3
    INTS = 4
    DTYPE = 5
    STRING = 6
    TENSOR = 7
    TENSORS = 8
    GENERATOR = 9
    SYM = 10
    SYMS = 11
    SYMBOOL = 12
    SYMFLOAT = 13


class Payload(ctypes.Union):
    _fields_ = (
        ("integer", c_int64),
        ("real", ctypes.c_double),
        ("integers", POINTER(c_int64)),
        ("string", c_char_p),
        ("handle", c_void_p),
        ("handles", POINTER(c_void_p)),
    )


class Value(ctypes.Structure):
    _fields_ = (("kind", c_int), ("count", c_int32), ("payload", Payload))


class Arg(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("value", Value))


Deleter = ctypes.CFUNCTYPE(None, c_void_p)
Writer = ctypes.CFUNCTYPE(c_bool, c_void_p, c_void_p, c_size_t)


class WrapOpts(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("strides", Value),
        ("deleter", Deleter),
        ("context", c_void_p),
        ("read_only", c_bool),
    )


class MetaOpts(ctypes.Structure):
    _fields_ = (("size", c_size_t), ("strides", Value), ("offset", Value))


class Binding(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("value", c_int64))


# The result type, then the parameter types. A wick_sym travels as the one word in it.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "wick_call": (c_void_p, c_void_p, POINTER(Arg), c_size_t),
    "wick_capture": (c_void_p, Value, Value),
    "wick_compute": (c_int, c_void_p),
    "wick_device_wait": (c_int, c_char_p),
    "wick_error_code": (c_int,),
    "wick_error_message": (c_char_p,),
    "wick_explain": (c_int, c_void_p, Writer, c_void_p),
    "wick_function_call": (c_void_p, c_void_p, Value),
    "wick_function_load": (c_void_p, c_char_p),
    "wick_function_release": (None, c_void_p),
    "wick_function_save": (c_int, c_void_p, c_char_p, c_void_p),
    "wick_isa": (c_char_p,),
    "wick_list_count": (c_int64, c_void_p),
    "wick_list_free": (None, c_void_p),
    "wick_list_get": (c_void_p, c_void_p, c_int64),
    "wick_memory_budget": (c_size_t,),
    "wick_memory_trim": (None,),
    "wick_memory_used": (c_size_t,),
    "wick_meta": (c_void_p, Value, c_int, POINTER(MetaOpts)),
    "wick_number": (c_void_p, Value),
    "wick_op_find": (c_void_p, c_char_p),
    "wick_residence_name": (c_char_p, c_int),
    "wick_residence_of": (c_int, c_void_p),
    "wick_retain": (c_void_p, c_void_p),
    "wick_scope_free": (None, c_void_p),
    "wick_scope_new_fusing": (c_void_p,),
    "wick_set_fusion": (c_int, Value),
    "wick_set_isa": (c_int, c_char_p),
    "wick_set_memory_budget": (None, c_size_t),
    "wick_set_threads": (c_int, c_int),
    "wick_sym_check": (c_int, c_void_p, POINTER(Binding), c_size_t),
    "wick_sym_context_free": (None, c_void_p),
    "wick_sym_context_new": (c_void_p,),
    "wick_sym_context_of": (c_void_p, c_void_p),
    "wick_sym_evaluate": (Value, c_void_p, Value, POINTER(Binding), c_size_t),
    "wick_sym_format": (c_size_t, Value, c_char_p, c_size_t),
    "wick_sym_guard_at": (Value, c_void_p, c_size_t),
    "wick_sym_is_plain": (c_bool, c_int64, POINTER(c_int64)),
    "wick_sym_parse": (Value, c_void_p, c_char_p),
    "wick_sym_shape": (Value, c_void_p),
    "wick_sym_storage_offset": (c_int64, c_void_p),
    "wick_sym_strides": (Value, c_void_p),
    "wick_threads": (c_int,),
    "wick_wrap": (c_void_p, c_void_p, c_int, Value, POINTER(WrapOpts)),
}


untyped = ctypes.CDLL(f"{BUILD}/lib/libwick.so")


class Library:
    """Binds each function on first use."""

    def __getattr__(self, name: str) -> Any:
        if name not in SIGNATURES:
            raise AttributeError(name)
        function = untyped[name]
        function.restype, *function.argtypes = SIGNATURES[name]
        setattr(self, name, function)
        return function


lib = Library()


def last_status() -> Status:
    return Status(lib.wick_error_code())


def last_error() -> wick.Error:
    """The calling thread's latest failure in the library."""
    return make_error(last_status(), lib.wick_error_message())


def checked(result: int | None) -> int:
    """Passes on a handle, or raises the failure that made it null."""
    if not result:
        raise last_error()
    return result


def succeed(status: int) -> None:
    if status:
        raise last_error()


def int64(number: int) -> int:
    """Refuses what ctypes would wrap around."""
    if not -(2**63) <= number < 2**63:
        raise OverflowError(f"{number} does not fit in 64 bits")
    return number


def integers_value(items: list[int]) -> Value:
    array = (c_int64 * len(items))(*map(int64, items))
    return Value(Kind.INTS, len(items), Payload(integers=array))
