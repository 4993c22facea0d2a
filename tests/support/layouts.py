"""Comparing the layout of a meta tensor with that of a real one."""

import math

# These give a view where the strides certainly allow one, and otherwise a row-major copy.
MAY_COPY = ("reshape", "flatten", "contiguous")


def significant(layout):
    """The strides, but for those of dims of size 1, which are free."""
    return [s for size, s in zip(layout.shape, layout.strides, strict=True) if size != 1]


def is_row_major_copy(layout):
    dense = [math.prod(layout.shape[d + 1 :]) for d, size in enumerate(layout.shape) if size != 1]
    return layout.offset == 0 and significant(layout) == dense
