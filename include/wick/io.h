/* Tensors to and from files and text. docs/formats.md has the formats. */
#ifndef WICK_IO_H
#define WICK_IO_H

#include <wick/error.h>
#include <wick/value.h>

/* Takes the next piece of output. Returning false fails the call with WICK_ERROR_IO. */
typedef bool wick_write_fn(void *context, const void *bytes, size_t count);

/* Takes one line, with no newline, about a read that succeeded but lost something. */
typedef void wick_warn_fn(void *context, const char *message);

/* Opens a file or a folder for reading. Gives a descriptor, which the library closes, or -1 with
 * errno set. Messages call the path "-" stdin. */
typedef int wick_open_fn(void *context, const char *path);

typedef struct wick_load_opts {
    size_t size;
    wick_dtype dtype;         /* convert to this; text is rounded to it directly */
    wick_dtype default_dtype; /* for numbers in JSON that names no dtype */
    bool copy;                /* the result is a snapshot, never a mapping */
    wick_warn_fn *warn;
    void *context;
    bool meta;          /* give a meta tensor, reading only the header where the format has one */
    wick_open_fn *open; /* in place of open(2), for shards too; it gets `context` */

    const char *name;  /* the one tensor or column to take, as after the colon in PATH:NAME */
    const char *match; /* globs as in bash with extglob, one a line; each must match a name */

    /* For bare elements in this machine's byte order. */
    wick_dtype raw;
    wick_value shape;  /* one size may be -1; by default it is 1-D */
    wick_value offset; /* bytes to pass over first */

    /* For tables. What is unset is told from the content. */
    const char *columns;   /* "a,b": these, in this order */
    const char *separator; /* one character, "tab" or "space" */
    const char *decimal;   /* "." or "," */
    const char *comment;   /* what starts a comment line; "" for none */
    const char *quote;     /* one character; "" for none */
    const char *encoding;  /* as iconv names it */
    wick_value header;     /* whether the first row holds names */
    wick_value skip_rows;  /* lines to pass over first */

    bool strict; /* a tensor that cannot be read, such as a complex one, is an error, not a warning
                  */
    /* For an archive of a table: all columns are entries. Those of text and of times are listed,
     * and saved to a table with the rest as the cells that they were, but do not load. */
    bool with_text;

    /* The path is a pattern with *, ? or [...], and the files that match are joined along this dim,
     * in natural order, with no copy: see docs/shards.md. */
    wick_value cat;
    const char *const *more_paths; /* with cat: paths or patterns that follow, ending with NULL */

    const char *na;    /* for tables: more ways to write a missing value, one a line */
    const char *dates; /* for tables: "dmy" or "mdy", the order of a date such as 3/4/2024 */

    /* "a,b.year": these columns or tensors are also read as keys, for wick_archive_keys. With ""
     * the one that `name` or the path stands for is, and nothing else is read; wick_load then gives
     * the keys' tensor. */
    const char *keys;

    /* For an archive of a table, in place of `columns` and `keys`: those that this formula reads.
     */
    const char *formula;

    /* Fail with WICK_ERROR_UNSUPPORTED, before any work, unless it is NetCDF, HDF5, Zarr or an
     * image. */
    bool only_gridded;
} wick_load_opts;

/* Reads a file of any format, gzipped or not; the content tells which. Where no file has the path,
 * PATH:NAME is one tensor or column of PATH. A big file is mapped, and once it has been written to
 * or cut, what reads the tensor fails with "file changed". */
WICK_API wick_tensor *wick_load(const char *path, const wick_load_opts *opts);

/* A view of each shard that has elements, for a tensor that was loaded with `cat` or made from one
 * by views and pointwise ops. Any other tensor is its own one shard. They carry no gradient. */
WICK_API wick_list *wick_shards(wick_tensor *tensor);

/* As wick_load, from an open file or pipe, from its position to its end, or from memory. Both are
 * only borrowed. `name` is for messages and may be NULL. */
WICK_API wick_tensor *wick_load_fd(int fd, const char *name, const wick_load_opts *opts);
WICK_API wick_tensor *wick_load_bytes(const void *bytes, size_t count, const char *name,
                                      const wick_load_opts *opts);

/* Fails if the first bytes of a longer input show that it is in no format, as with /dev/zero. A
 * few KiB tell; their count must be a multiple of 4. */
WICK_API wick_status wick_check_start(const void *bytes, size_t count, const char *name,
                                      const wick_load_opts *opts);

/* Reads a number, a boolean, nested lists of them, or {"dtype":..,"shape":[..],"data":..}. NaN,
 * Infinity and -Infinity may be quoted or bare. The text needs no terminator. With no dtype named,
 * numbers are float32 if each prints back from one as itself; else int64 if they can be; else
 * float64. */
WICK_API wick_tensor *wick_from_json(const char *text, size_t length, const wick_load_opts *opts);

/* Reading a mapped file that has been cut raises SIGBUS. This installs a handler that turns it
 * into "file changed" and passes other faults to the handler before it. Calling it again does
 * nothing. */
WICK_API wick_status wick_guard_mapped_files(void);

/* A mapped file is watched with inotify, by which a move or a new mode is told from a write that
 * put the time back. That adds some 10 ms to the end of the process. After this call no more files
 * are watched, and such a change counts as a write. */
WICK_API void wick_stop_watching_files(void);

typedef struct wick_save_opts {
    size_t size;
    const char *format;   /* such as "npy" or "csv.gz", in place of the name's ending */
    wick_value directory; /* a descriptor that a relative path starts from, as for openat */
    wick_value umask;     /* for a new file, in place of the process's */
    wick_dtype dtype;     /* floating tensors are cast to this; to overflow it is an error */
    wick_warn_fn *warn;   /* told when metadata is dropped */
    void *context;
    const struct wick_archive *replaces; /* its metadata is kept, if what is saved has none */
    wick_tensor *rows; /* keep only these, along dim 0: a vector of bools, or of indices */
    /* A size such as "2G". With it, or if the path ends with a slash, the path is a model's folder,
     * and gets safetensors of at most that size: see docs/checkpoints.md. */
    const char *shard;
    /* In place of `dtype`, a type that only files have: "float8_e4m3fn" or "float8_e5m2" for
     * safetensors and .pt, or "Q8_0" for GGUF. It may also name a dtype. */
    const char *stored_as;
} wick_save_opts;

/* Writes the format that the name ends in; .npy if it has no ending. A file is replaced whole or
 * not at all and keeps its mode; a symbolic link is followed; a pipe or device is written to. */
WICK_API wick_status wick_save(wick_tensor *tensor, const char *path, const wick_save_opts *opts);

/* Passes the bytes that wick_save would put in a file called `name`, which may be NULL. */
WICK_API wick_status wick_save_stream(wick_tensor *tensor, const char *name, wick_write_fn *write,
                                      void *context, const wick_save_opts *opts);

/* Writes any bytes to a file as wick_save does. Of the options, `directory` and `umask` apply. */
WICK_API wick_status wick_save_bytes(const void *bytes, size_t count, const char *path,
                                     const wick_save_opts *opts);

typedef enum wick_text_form {
    WICK_TEXT_JSON = 0,    /* a line for each tensor: [[1.0,2.5],[3.0,"NaN"]] */
    WICK_TEXT_META = 1,    /* a line for each: {"dtype":"int64","shape":[2],"data":[1,2]} */
    WICK_TEXT_TSV = 2,     /* a line for each row, tensors of at most 2 dims side by side */
    WICK_TEXT_PREVIEW = 3, /* for people, and free to change: dtype, shape and corner values */
} wick_text_form;

typedef struct wick_text_opts {
    size_t size;
    wick_text_form form;
    /* The characters across and the lines that a preview fills, if they are enough for both ends of
     * each dim. Unset, it is a glimpse of the first matrix. */
    wick_value width, height;
} wick_text_opts;

/* Writes whole lines of text, in bounded memory, for a WICK_TENSOR or a WICK_TENSORS. A float has
 * the fewest digits that read back as the same value of its dtype, in any locale. Arguments are
 * checked before anything is written. */
WICK_API wick_status wick_to_text(wick_value tensors, wick_write_fn *write, void *context,
                                  const wick_text_opts *opts);

#endif
