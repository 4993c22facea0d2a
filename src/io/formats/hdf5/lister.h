/* libhdf5 is safe neither on several threads nor on damaged files, so it runs in a helper process,
 * and only lists. The helper opens no file: it asks its parent for bytes. The parent sends a
 * request, and then takes messages until one says that all is done. */
#pragma once

#include "io/codec/filters.h"

#include <wick/tensor.h>

typedef struct wk_hdf5_request {
    uint64_t file_bytes;
    char wanted[1024]; /* large arrays whose names are not in this get no places; "" for all */
} wk_hdf5_request;

typedef enum wk_hdf5_kind {
    WK_HDF5_READ,      /* `count` bytes from `at` are the answer */
    WK_HDF5_VARIABLE,  /* has a name, and `at` is its address; what follows is about it */
    WK_HDF5_ATTRIBUTE, /* has a name, a type and values; those before any variable are the file's */
    WK_HDF5_DIM,       /* number `count` is the variable whose address is `at` */
    WK_HDF5_ARRAY,     /* a wk_hdf5_array */
    WK_HDF5_ELEMENTS,  /* of a compact array */
    WK_HDF5_PLACES,    /* of the chunks from number `at` */
    WK_HDF5_LEFT_OUT,  /* the name is why; `count` says whether it holds numbers */
    WK_HDF5_DONE,      /* the name is what went wrong, if anything did */
} wk_hdf5_kind;

/* Its name and its payload follow. */
typedef struct wk_hdf5_message {
    wk_hdf5_kind kind;
    wick_dtype type;
    uint64_t at, count, name_bytes, payload_bytes;
} wk_hdf5_message;

typedef enum wk_hdf5_layout {
    WK_HDF5_UNWRITTEN,
    WK_HDF5_COMPACT,
    WK_HDF5_CONTIGUOUS,
    WK_HDF5_CHUNKED,
    WK_HDF5_UNWANTED,
} wk_hdf5_layout;

typedef struct wk_hdf5_array {
    wk_hdf5_layout layout;
    wick_dtype type;
    int32_t big_endian, ndim;
    uint32_t unlimited;
    uint64_t offset;
    int64_t size[WICK_MAX_DIMS], extent[WICK_MAX_DIMS];
    char fill[8];
    wk_filters filters;
} wk_hdf5_array;

typedef struct wk_hdf5_place {
    uint64_t offset;
    uint32_t bytes; /* 0 for a chunk that was never written */
    uint32_t skipped_filters;
} wk_hdf5_place;

enum { WK_HDF5_MOST_CHUNKS = 1 << 24, WK_HDF5_LARGEST_PAYLOAD = 16 << 20 };

/* The first is for the parent, before it starts a helper that runs the second. */
bool wk_load_hdf5(void);
void wk_serve_hdf5(int socket);
