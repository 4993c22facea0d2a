/* The parts of the reader for torch.save's files: a zip of FOLDER/data.pkl, which describes the
 * tensors, and FOLDER/data/KEY, a member for each storage; or the older run of pickles. */
#pragma once

#include "io/codec/pickle.h"
#include "io/codec/zip.h"
#include "io/format.h"
#include "io/formats/numpy/npy.h"

typedef struct wk_checkpoint_file {
    const wk_zip *zip; /* or in the old format its storages, as members named by their keys */
    wk_span folder;    /* with its slash; or empty */
    bool big_endian;
    wk_pickle pickle;
    const char *records; /* the folder of its storages, with its slash */
    wk_source arrays;    /* the data of the NumPy arrays in the pickle that have been listed */
} wk_checkpoint_file;

/* What a persistent id says of a storage. */
typedef struct wk_storage_id {
    wk_span class, key;
    int64_t length;
    bool is_view; /* of a part of it, as before PyTorch 0.4 */
} wk_storage_id;

/* False for any other value. Sets no error. */
bool wk_read_storage_id(const wk_pickle *pickle, const wk_py_value *value, wk_storage_id *id);

/* Of a member's name, up to and with the first slash; empty if there is none. */
wk_span wk_top_folder(wk_span name);

/* The member that holds the pickle, or NULL if the zip is not PyTorch's. Sets no error. */
const wk_zip_item *wk_find_pickle(const wk_zip *zip);

/* The member FOLDER/PREFIX + NAME, or NULL. Sets no error. */
const wk_zip_item *wk_find_record(const wk_checkpoint_file *file, const char *prefix, wk_span name);

bool wk_list_pytorch(wick_archive *archive, const wk_zip *zip, const wk_zip_item *pickle);

bool wk_list_old_pytorch(wick_archive *archive, const wk_source *source);

/* Adds all that the pickle's containers and objects hold, under dotted names that start with
 * `prefix` unless that is NULL. */
bool wk_list_pickled(wick_archive *archive, wk_checkpoint_file *file, const char *prefix);

enum { WK_MAX_WRAPPERS = 4 };

/* What is under a parameter, a tensor's subclass or a device's tensor. */
typedef struct wk_unwrapped {
    wk_py_call call; /* that makes the data */
    int count;
    const wk_py_value *attributes[WK_MAX_WRAPPERS]; /* those that the wrappers set on it */
} wk_unwrapped;

wk_unwrapped wk_unwrap(const wk_pickle *pickle, const wk_py_value *value);

/* Whether it is a tensor or an array of some kind, or a storage: something that a user would miss.
 */
bool wk_is_weights(const wk_pickle *pickle, const wk_py_value *value);

/* Adds a value as a tensor, or else as a skipped entry. `name` is NULL for the whole file's value,
 * which it is an error to skip. */
bool wk_add_pickled(wick_archive *archive, wk_checkpoint_file *file, const wk_span *name,
                    const wk_py_value *value);

/* Whether it makes a NumPy array. One of Python objects does not count: it is a container. */
bool wk_is_pickled_array(const wk_pickle *pickle, wk_py_call call);

/* Reads such an array, unless it sets `found->refused`. The member is borrowed from the file. */
bool wk_read_pickled_array(wk_checkpoint_file *file, wk_py_call call, wk_npy_array *found,
                           wk_member *member);

bool wk_pytorch_write(const wk_export *export, wick_write_fn *write, void *context);
