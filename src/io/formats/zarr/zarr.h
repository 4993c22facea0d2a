/* Zarr: a folder for each group and array, JSON that describes it, and a file for each chunk or
 * for each shard of chunks. */
#pragma once

#include "io/codec/filters.h"
#include "io/dataset/dataset.h"

#include <sys/stat.h>

/* What the `file` of each of a store's arrays holds. */
typedef struct wk_zarr_store {
    int folder;
    struct timespec opened;
} wk_zarr_store;

typedef struct wk_zarr_array {
    wk_chunked array;
    wk_filters filters;
    char separator;
    bool has_prefix;                 /* its chunks' names start with c */
    int64_t in_shard[WICK_MAX_DIMS]; /* chunks in each dim */
    size_t index_bytes; /* of a shard, without its checksum; 0 if there are no shards */
    wk_filters index_filters;
    bool index_is_first;
    char *folder;          /* from the store's: "" or such as "group/name/" */
    const char *document;  /* the name of the file that describes it, */
    struct stat described; /* and how that was */
} wk_zarr_array;

extern const wk_chunked_class wk_zarr_class;

/* Reads .zarray or zarr.json into a new array. The second also has the attributes. */
bool wk_describe_zarr_array(wk_zarr_array *self, wk_variable *variable, wk_scanner document,
                            int version);
bool wk_read_zarr_attributes(wk_variable *variable, wk_scanner object, int ndim, wick_dtype type);

/* Sets a scanner to the value of each named member of an object, or to nothing if it is absent or
 * null. `names` ends with NULL. */
bool wk_pick_members(wk_scanner object, const char *const *names, wk_scanner *values);

/* A string as it is written, with any escapes; empty for any other value. */
static inline wk_span wk_string_in(wk_scanner value) {
    wk_span content = {"", 0};
    if (value.at) wk_accept_quoted(&value, &content);
    return content;
}

static inline bool wk_is_string(wk_scanner value, const char *string) {
    return wk_span_is(wk_string_in(value), string);
}
