/* Bytes as the text that Zarr and Parquet keep them in. Nothing here sets an error. */
#pragma once

#include "text/scan.h"

/* `into` has room for the text's length. False if it is not base64. */
bool wk_from_base64(wk_span text, char *into, size_t *count);

/* Adds a terminator. */
void wk_to_base64(wk_span bytes, char *into);
