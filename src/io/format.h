/* The table of file formats. To add one, define its wk_format and list it in format.c. */
#pragma once

#include "io/sink.h"
#include "io/source.h"

typedef struct wk_format {
    const char *ending; /* of a file's name, without the dot; NULL if it has none */
    /* Whether the content starts as this format does. The source is not empty. */
    bool (*sniff)(const wk_source *source);
    /* The caller verifies the source afterwards, and converts the result to opts->dtype. */
    wick_tensor *(*read)(const wk_source *source, const wick_load_opts *opts);
    /* Fails, before writing anything, on a tensor that the format cannot hold. NULL if the format
     * is only read. */
    bool (*write)(wk_sink *sink, const wick_tensor *tensor);
} wk_format;

extern const wk_format wk_npy_format, wk_idx_format, wk_json_format;

/* Tells by content, then by name, which may be NULL. The error says what the content looks like. */
const wk_format *wk_format_to_read(const wk_source *source, const char *name);

/* From `choice` ("npy", "json.gz") if it is not NULL, else from the name's ending. */
const wk_format *wk_format_to_write(const char *choice, const char *name, bool *gzip);
