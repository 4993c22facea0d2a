/* The table of file formats. To add one, define its wk_format and list it in format.c. */
#pragma once

#include "io/archive.h"
#include "io/file/sink.h"

typedef struct wk_export wk_export;

typedef struct wk_format {
    const char *endings; /* of a file's name, without dots: "pt pth bin"; NULL if it has none */
    /* Whether the content starts as this format does. The source is not empty. May be NULL. */
    bool (*sniff)(const wk_source *source);
    /* Adds the file's tensors to the archive, whose `path` is the file's. The caller verifies the
     * source, chooses among the entries and converts to opts->dtype. */
    bool (*list)(wick_archive *archive, const wk_source *source, const wick_load_opts *opts);
    /* A format that is written has one of these. Each fails, before writing anything, on what the
     * format cannot hold; the first by setting sink->failed. */
    void (*write)(wk_sink *sink, const wick_tensor *tensor);
    bool (*write_named)(const wk_export *export, wick_write_fn *write, void *context);
    bool is_binary; /* so what it starts with is never a byte order mark */
    bool is_gridded;
    bool has_metadata; /* when it is written */
} wk_format;

extern const wk_format wk_safetensors_format, wk_shards_format;
extern const wk_format wk_csv_format, wk_tsv_format;

extern const wk_format wk_npy_format, wk_idx_format, wk_json_format;
extern const wk_format wk_literal_format; /* JSON that was typed, and is no file */
extern const wk_format wk_npz_format, wk_pytorch_format, wk_gguf_format, wk_onnx_format;

extern const wk_format wk_netcdf_format, wk_hdf5_format, wk_zarr_format;
extern const wk_format wk_parquet_format, wk_arrow_format, wk_png_format, wk_jpeg_format;

/* Zarr is a folder, of which `fd` is borrowed. */
bool wk_is_zarr(int fd);
bool wk_list_zarr(wick_archive *archive, int fd);
bool wk_save_zarr(const wk_export *export, const char *path);

/* Between these, this thread lists all its HDF5 files with one helper process. They nest. */
void wk_keep_hdf5_helper(void);
void wk_dismiss_hdf5_helper(void);

/* Bare elements, as `opts` describes them. `size` is the file's, once inflated. */
bool wk_list_raw(wick_archive *archive, const wk_member *file, size_t size,
                 const wick_load_opts *opts);

/* NULL past the last. */
const wk_format *wk_format_at(size_t index);

/* NULL if it starts as none does. */
const wk_format *wk_binary_format_of(const wk_source *source);

/* Tells by content, then by name, which may be NULL. The error says what the content looks like. */
const wk_format *wk_format_to_read(const wk_source *source, const char *name);

/* From `choice` ("npy", "json.gz") if it is not NULL, else from the name's ending. */
const wk_format *wk_format_to_write(const char *choice, const char *name, bool *gzip);
