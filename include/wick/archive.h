/* Named tensors: those in a file of any format, or those gathered to be saved together. */
#ifndef WICK_ARCHIVE_H
#define WICK_ARCHIVE_H

#include <wick/io.h>

typedef struct wick_archive wick_archive;

/* What the headers say of a tensor. The archive owns it. */
typedef struct wick_entry {
    const char *name;      /* as in the file; empty for a lone array, as of a .npy */
    const char *label;     /* the name fit to print: control characters and bad UTF-8 as \x1b */
    const char *stored_as; /* the dtype's name, or one that widens to it, such as "uint16"; or
                              "text", "time", "duration" or "decimal" */
    wick_dtype dtype;
    int ndim;
    const int64_t *shape;
    int64_t stored_bytes; /* of its elements, before any compression */
    int64_t tied_to; /* the first entry that is the very same tensor, if that is another; or -1 */
    const char *const *dims; /* each dim's name, fit to print, or ""; NULL if the file names none */
    bool is_coordinate;      /* it describes the dims of others, as latitudes do */
} wick_entry;

/* What `stored_as` calls the type that has this name or alias, or NULL if there is none. Sets no
 * error. */
WICK_API const char *wick_stored_type_name(const char *name);

/* Reads the headers of whatever wick_load reads; a table is parsed whole, and its entries are its
 * numeric columns. `name` and `match` choose entries; `dtype` and `meta` are refused. An archive
 * may be read from several threads at once. */
WICK_API wick_archive *wick_archive_open(const char *path, const wick_load_opts *opts);

WICK_API wick_archive *wick_archive_new(void);

/* Holds on to the tensor's value. A name that is there already is an error. */
WICK_API wick_status wick_archive_add(wick_archive *archive, const char *name, wick_tensor *tensor);

/* The same with a name for each dim, for .nc and .zarr. The coordinates of `from`, which may be
 * NULL, come with it where their dims have those names and sizes. */
WICK_API wick_status wick_archive_add_with_dims(wick_archive *archive, const char *name,
                                                wick_tensor *tensor, const char *const *dims,
                                                const wick_archive *from);

/* Fails if both have a coordinate for a dim, and those differ by more than float32 rounds. */
WICK_API wick_status wick_archive_match_dim(const wick_archive *archive, const wick_archive *other,
                                            const char *dim);

/* An empty one with the model's metadata, which is a table if that is. */
WICK_API wick_archive *wick_archive_new_like(const wick_archive *model);

/* Adds another archive's entry without loading it. With a NULL name it keeps its own. */
WICK_API wick_status wick_archive_add_entry(wick_archive *archive, const char *name,
                                            const wick_archive *from, int64_t index);

/* Adds an entry that is made each time it is loaded or saved, so that a checkpoint can be computed
 * on its way to a file. `make` gives a new tensor with the shape and dtype of `model`, which may be
 * meta; or NULL, from a call that failed. Entries with one context are tied. */
typedef wick_tensor *wick_make_fn(void *context);
WICK_API wick_status wick_archive_add_later(wick_archive *archive, const char *name,
                                            const wick_tensor *model, wick_make_fn *make,
                                            void *context);

/* Keeps the entries that the options' `match` chooses, and applies their `strict`. */
WICK_API wick_status wick_archive_choose(wick_archive *archive, const wick_load_opts *opts);

/* The base with the PEFT adapter in a folder merged into it, as each tensor is loaded. Of the
 * options, `open` and `warn` apply. The base outlives the result. */
WICK_API wick_archive *wick_archive_with_lora(const wick_archive *base, const char *folder,
                                              const wick_load_opts *opts);

WICK_API bool wick_archive_is_gguf(const wick_archive *archive);

/* The original of a GGUF under the names and in the layout that llama.cpp's converter gives it, so
 * that the two can be compared. Nothing changes for an
 * architecture other than llama, qwen2, qwen3 and gpt2. The original outlives the result. */
WICK_API wick_archive *wick_archive_as_gguf(const wick_archive *original, const wick_archive *gguf);

/* What safetensors keeps as __metadata__, but for the ties, which are entries. */
typedef struct wick_metadata {
    const char *key, *value;
    const char *key_label, *value_label; /* fit to print */
} wick_metadata;

typedef void wick_metadata_fn(void *context, const wick_metadata *item);
WICK_API wick_status wick_archive_each_metadata(const wick_archive *archive,
                                                wick_metadata_fn *visit, void *context);
WICK_API wick_status wick_archive_set_metadata(wick_archive *archive, const char *key,
                                               const char *value);

/* Accepts NULL. Tensors that were taken from it live on. */
WICK_API void wick_archive_free(wick_archive *archive);

/* Entries are in the file's order. */
WICK_API int64_t wick_archive_count(const wick_archive *archive);
WICK_API const wick_entry *wick_archive_entry(const wick_archive *archive, int64_t index);
WICK_API bool wick_archive_is_table(const wick_archive *archive);

/* Whether it is a table whose names come from a header. Without one they are 0, 1, 2 and so on. */
WICK_API bool wick_archive_has_header(const wick_archive *archive);

/* The index of the entry with this name or label; -1, with the error set, if there is none. */
WICK_API int64_t wick_archive_find(const wick_archive *archive, const char *name);

/* One entry, without a copy where its bytes can be used as they lie. */
WICK_API wick_tensor *wick_archive_load(const wick_archive *archive, int64_t index);

/* What wick_load gives: the only entry that is no coordinate, or the columns of a table side by
 * side. */
WICK_API wick_tensor *wick_archive_whole(const wick_archive *archive);

/* What to group by, and the way back from a group to its key. The archive owns all of it. */
typedef struct wick_keys {
    const char *name, *label; /* as of an entry */
    /* For a reducer's `by`. It holds each key's rank: int32, or float64 with NaN if some are
     * missing. Text is ordered by its bytes, and times and numbers by value. */
    wick_tensor *tensor;
    /* Keys from an array of numbers, or the parts of an array of times, stay as they are in
     * `tensor`. Then these are their distinct values, ascending; else NULL. */
    wick_tensor *distinct;
    int64_t count;                            /* of groups */
    const char *const *texts, *const *labels; /* each group's key as written, and fit to print */
    bool are_numbers;
    const char *const *dims; /* as of an entry */
} wick_keys;

/* In the order of the option `keys`. NULL past the last, with no error. */
WICK_API const wick_keys *wick_archive_keys(const wick_archive *archive, int64_t index);

/* As wick_save, a tensor at a time and in bounded memory. A format for one tensor takes
 * wick_archive_whole. */
WICK_API wick_status wick_archive_save(const wick_archive *archive, const char *path,
                                       const wick_save_opts *opts);
WICK_API wick_status wick_archive_save_stream(const wick_archive *archive, const char *name,
                                              wick_write_fn *write, void *context,
                                              const wick_save_opts *opts);

/* A reader hands out an entry's elements in row-major order, a piece at a time, so that an entry
 * that must be inflated, aligned or widened is never in memory whole. The archive outlives it. */
typedef struct wick_reader wick_reader;

WICK_API wick_reader *wick_reader_new(const wick_archive *archive, int64_t index);

/* The next `count` elements as a contiguous 1-D tensor; fewer at the end, and then none. A
 * checksum that does not match fails wick_reader_new, or if the data is deflated the last piece. */
WICK_API wick_tensor *wick_reader_next(wick_reader *reader, int64_t count);

WICK_API void wick_reader_free(wick_reader *reader);

#endif
