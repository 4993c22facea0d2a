"""Sorting, searching and sets."""

from __future__ import annotations

from typing import NamedTuple

import wick
from wick.array_api._array import Array
from wick.array_api._creation import promoted

# fmt: off
__all__ = [
    "argsort", "isin", "nonzero", "searchsorted", "sort", "unique_all", "unique_counts",
    "unique_inverse", "unique_values",
]
# fmt: on


def sort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    return Array(wick.sort(x, axis, descending=descending)[0])


def argsort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    return Array(wick.argsort(x, axis, descending=descending))


def nonzero(x: Array, /) -> tuple[Array, ...]:
    if not x.ndim:
        raise ValueError("nonzero takes an array that has dims")
    return tuple(map(Array, wick.nonzero(x).unbind(1)))


def searchsorted(
    x1: Array, x2: Array | float, /, *, side: str = "left", sorter: Array | None = None
) -> Array:
    if side not in ("left", "right"):
        raise ValueError(f'side is "left" or "right", not {side!r}')
    return Array(
        wick.searchsorted(
            *promoted(x1 if sorter is None else x1[sorter], x2), right=side == "right"
        )
    )


def isin(x1: Array | float, x2: Array | float, /, *, invert: bool = False) -> Array:
    values, known = promoted(x1, x2)
    ordered = wick.flatten(known).sort()[0]
    found = wick.searchsorted(ordered, values, right=True) > wick.searchsorted(ordered, values)
    return Array((found & ~wick.isnan(values)) != invert)


class Counts(NamedTuple):
    values: Array
    counts: Array


class Inverse(NamedTuple):
    values: Array
    inverse_indices: Array


class Unique(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


def unique_values(x: Array, /) -> Array:
    return Array(wick.unique(x))


def unique_counts(x: Array, /) -> Counts:
    return Counts(*map(Array, wick.unique(x, counts=True)))


def unique_inverse(x: Array, /) -> Inverse:
    return Inverse(*map(Array, wick.unique(x, inverse=True)))


def unique_all(x: Array, /) -> Unique:
    """Of the places that are scattered to a value the last stays, so they go in reverse."""
    values, inverse, counts = wick.unique(x, inverse=True, counts=True)
    places = wick.arange(x.size, dtype="int64").flip(0)
    firsts = counts.scatter(inverse.flatten().flip(0), places)
    return Unique(*map(Array, (values, firsts, inverse, counts)))
