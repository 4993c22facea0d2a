"""What a call gives, in a form that compares bit for bit, all NaNs being one."""

import re

import numpy as np

import wick
from c_api import to_numpy


def described(tensor):
    """Computes a pending tensor."""
    values = to_numpy(tensor)
    if values.dtype.kind == "f":
        values[np.isnan(values)] = np.nan
    return tensor.dtype, tensor.shape, tensor.stride(), tensor.storage_offset(), values.tobytes()


def is_refusal(error):
    """The package itself refuses an argument of the wrong type."""
    return isinstance(error, wick.Error) or re.match(r"\w+: \w+ takes ", str(error))


def attempt(function, *args, **options):
    """The result and None, or None and the error, less what other tensors are alive."""
    try:
        return function(*args, **options), None
    except (wick.Error, TypeError) as error:
        if not is_refusal(error):
            raise
        return None, (type(error), re.sub(r", with \d+ in use", "", str(error)))
