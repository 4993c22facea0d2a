/* How a pointwise op states its error. tests/property/test_elementary.py reads the figures back. */
#pragma once

#define WK_WITHIN_ULP(float32, float64) \
    "The error is at most " #float32 " ulp in float32 and " #float64 " in float64."
