/* What the fuzz targets share. */
#pragma once

#include "io/format.h"

#include <wick/wick.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Aborts, which the fuzzer reports, unless the claim holds. */
void demand(bool claim, const char *what);

/* Lists the bytes as a file of this format, then reads every entry whole and in pieces, which must
 * agree. `opts` may be NULL. */
void fuzz_format(const wk_format *format, const void *data, size_t size,
                 const wick_load_opts *opts);

/* The reading alone. It frees the archive, which may be NULL. */
void fuzz_archive(wick_archive *archive);

/* A terminated copy, to be freed. */
char *terminated(const uint8_t *data, size_t size);

typedef struct collected {
    char *data; /* to be freed */
    size_t size;
} collected;

/* A wick_write_fn whose context is a `collected`. */
bool collect(void *context, const void *bytes, size_t count);

/* For a format that names other files: each is the same 96 zeros in memory. */
int open_zeros(void *context, const char *path);
