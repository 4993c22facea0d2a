/* The zip container, as .npz and PyTorch files use it. Members are located and not extracted, so
 * that their bytes can be used where they lie. */
#pragma once

#include "io/archive.h"

enum {
    WK_ZIP_LOCAL_MARK = 0x04034b50,
    WK_ZIP_DESCRIPTOR_MARK = 0x08074b50,
    WK_ZIP_CENTRAL_MARK = 0x02014b50,
    WK_ZIP_END64_MARK = 0x06064b50,
    WK_ZIP_LOCATOR_MARK = 0x07064b50,
    WK_ZIP_END_MARK = 0x06054b50,

    /* Of the records' fixed parts. */
    WK_ZIP_LOCAL_BYTES = 30,
    WK_ZIP_CENTRAL_BYTES = 46,
    WK_ZIP_END64_BYTES = 56,
    WK_ZIP_LOCATOR_BYTES = 20,
    WK_ZIP_END_BYTES = 22,

    WK_ZIP_ZIP64_FIELD = 1, /* the extra field for numbers that 32 bits cannot hold */
};

typedef struct wk_zip_item {
    wk_span name;
    wk_member member;
    size_t header_at;
} wk_zip_item;

/* It borrows the source. */
typedef struct wk_zip {
    wk_zip_item *items; /* in the directory's order */
    wk_map by_name;
    size_t count;
} wk_zip;

bool wk_looks_like_zip(const wk_source *source);

/* Members lie inside the file, do not overlap, and have different names. No data is read. */
bool wk_zip_open(wk_zip *zip, const wk_source *source);
void wk_zip_close(wk_zip *zip);

/* NULL if there is none. Sets no error. */
const wk_zip_item *wk_zip_find(const wk_zip *zip, wk_span name);

/* A member's bytes, inflated and checked, as a source that the caller closes. */
bool wk_zip_read(const wk_zip_item *item, size_t limit, wk_source *content);

/* A writer stores members without compression, and never seeks. */
typedef struct wk_zip_record {
    const char *name;
    uint64_t header_at, size;
    uint32_t crc;
} wk_zip_record;

typedef struct wk_zip_writer {
    wick_write_fn *write;
    void *context;
    const char *suffix;     /* of every name */
    wk_zip_record *records; /* the caller's, with room for all members */
    size_t count;
    uint64_t position;
} wk_zip_writer;

/* Starts a member of `size` bytes at a multiple of 64. The name is UTF-8, and outlives the writer.
 */
bool wk_zip_begin(wk_zip_writer *writer, const char *name, uint64_t size);

/* A wick_write_fn for the member's bytes; its context is the writer. */
bool wk_zip_put(void *writer, const void *bytes, size_t count);

bool wk_zip_end(wk_zip_writer *writer);

/* Writes the directory. */
bool wk_zip_finish(wk_zip_writer *writer);
