"""What the namespace says of itself."""

from __future__ import annotations

from typing import Any

from wick._operands import MAX_DIMS
from wick.array_api._array import check_device
from wick.array_api._dtypes import BY_NAME, DType, float64, int64, isdtype


class Info:
    def capabilities(self) -> dict[str, Any]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": MAX_DIMS}

    def default_device(self) -> str:
        return "cpu"

    def devices(self) -> tuple[str, ...]:
        return ("cpu",)

    def default_dtypes(self, *, device: str | None = None) -> dict[str, DType | None]:
        check_device(device)
        return {
            "real floating": float64,
            "complex floating": None,
            "integral": int64,
            "indexing": int64,
        }

    def dtypes(
        self, *, device: str | None = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        check_device(device)
        return {name: d for name, d in BY_NAME.items() if kind is None or isdtype(d, kind)}


def __array_namespace_info__() -> Info:
    return Info()
