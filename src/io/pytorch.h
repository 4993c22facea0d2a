/* The parts of the reader for torch.save's files: a zip of FOLDER/data.pkl, which describes the
 * tensors, and FOLDER/data/KEY, a member for each storage. */
#pragma once

#include "io/pickle.h"
#include "io/zip.h"

typedef struct wk_checkpoint_file {
    const wk_zip *zip;
    wk_span storages; /* "FOLDER/data/" */
    bool big_endian;
    wk_pickle pickle;
} wk_checkpoint_file;

/* The member that holds the pickle, or NULL if the zip is not PyTorch's. Sets no error. */
const wk_zip_item *wk_find_pickle(const wk_zip *zip);

bool wk_list_pytorch(wick_archive *archive, const wk_zip *zip, const wk_zip_item *pickle);

/* Adds all that the pickle's containers hold, under dotted names. */
bool wk_list_pickled(wick_archive *archive, wk_checkpoint_file *file, size_t pickle_bytes);

/* Whether it is a tensor of some kind, a storage or a module: something that a user would miss. */
bool wk_holds_weights(const wk_pickle *pickle, const wk_py_value *value);

/* Adds a value as a tensor, or else as a skipped entry. `name` is NULL for the whole file's value,
 * which it is an error to skip. */
bool wk_add_pickled(wick_archive *archive, const wk_checkpoint_file *file, const wk_span *name,
                    const wk_py_value *value);
