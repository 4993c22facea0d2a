/* NetCDF 3: a big-endian header of dims, attributes and variables, and then their elements. Those
 * with the unlimited dim take turns, a record at a time. libnetcdf does not say where they lie. */
#pragma once

#include "io/dataset/dataset.h"

enum { WK_NC_DIMS = 10, WK_NC_VARIABLES = 11, WK_NC_ATTRIBUTES = 12 };
enum { WK_NC_CHAR = 2, WK_NC_DOUBLE = 6, WK_NC_LAST_TYPE = 11 }; /* past double, CDF-5 only */

/* By code; text has none. */
extern const wick_dtype wk_netcdf_types[WK_NC_LAST_TYPE + 1];

bool wk_netcdf_write(const wk_export *export, wick_write_fn *write, void *context);
