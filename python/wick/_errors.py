"""The library's failures. Each is a wick.Error, and also what NumPy would raise."""

import errno
import os


class Error(RuntimeError):
    """The library refused or failed. The message names the cause."""

    __module__ = "wick"


class BadValue(Error, ValueError): ...


class BadType(Error, TypeError): ...


class OutOfRange(Error, IndexError, ValueError): ...  # as NumPy's AxisError is


class TooLarge(Error, OverflowError): ...


class OutOfMemory(Error, MemoryError): ...


class BadFile(Error, OSError): ...


class NoFile(BadFile, FileNotFoundError): ...


class Unsupported(Error, NotImplementedError): ...


# By wick_status.
KINDS = (
    Error,
    BadValue,
    BadType,
    BadValue,
    OutOfRange,
    TooLarge,
    OutOfMemory,
    BadFile,
    BadValue,
    Unsupported,
    Error,
)


def make_error(status: int, message: bytes) -> Error:
    kind, text = KINDS[status], message.decode(errors="replace")
    return (NoFile if kind is BadFile and os.strerror(errno.ENOENT) in text else kind)(text)
