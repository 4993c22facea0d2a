/* A dataset is arrays with named dims and attributes, read by the CF conventions as xarray does. */
#pragma once

#include "io/export.h"

/* What a format has found. */
typedef struct wk_dataset {
    wick_archive *archive;
    wk_source file;
    struct wk_found {
        char *name;
        wk_chunked *array; /* NULL for one that is left out */
        wk_variable *variable;
    } * items;
    int64_t count;
    wk_variable *globals; /* the file's own attributes */
} wk_dataset;

/* Holds on to the file. End with wk_finish_dataset, even after a failure. */
bool wk_begin_dataset(wk_dataset *self, wick_archive *archive, const wk_source *file);

/* With a new variable, and no array yet. It stays where it is until the next is added. */
struct wk_found *wk_add_found(wk_dataset *self, wk_span name);

/* Makes entries of it if it was `listed`, and frees it. */
bool wk_finish_dataset(wk_dataset *self, bool listed);

/* Sets how an array is unpacked, and a variable's epoch and unit if it counts time. */
bool wk_read_packing(wk_chunked *array, const wk_variable *variable);
void wk_read_clock(wk_variable *variable, const wk_variable *described_by);

/* Whether an attribute says how stored elements are unpacked. */
bool wk_is_about_packing(const wk_attribute *attribute);

/* Whether its one dim is named as it is. */
static inline bool wk_is_axis(const wk_variable *variable, const char *name) {
    return wk_find_dim(variable, wk_base_name(name)) == 0 && !variable->dims[1];
}

/* Searches a list from the place where the name is `likely` to be. NULL if it is not there. */
wk_entry *wk_find_entry(const wk_entries *list, const char *name, int64_t likely);

/* Elements that lie row-major in a file from the array's `offset`. Its rows are `pitch` bytes
 * apart, or with 0 side by side. It fails unless the file has them all. */
wk_chunked *wk_plain_array(const wick_archive *archive, wk_span name, const wk_source *file,
                           const wk_stored_array *array);

/* A view of the file if such an array needs no decoding, and else as wk_chunked_tensor. */
wick_tensor *wk_tensor_of_array(wk_chunked *array);

/* ---- Many files ---- */

/* Checks that a file fits the first, and lets go of what the two have in common. */
bool wk_fit_dataset(wick_archive *later, const wick_archive *first, int64_t cat);
wick_archive *wk_stack_datasets(wick_archive *const *files, int64_t count, int64_t cat);

/* ---- Writing ---- */

typedef struct wk_outgoing {
    const char *name;
    wick_tensor *tensor;
    wick_dtype type;
    wk_variable *variable; /* with a name for each dim, and the attributes to write */
} wk_outgoing;

/* An archive's entries, and the coordinates that they need. */
typedef struct wk_outgoing_set {
    wk_outgoing *items;
    int64_t count;
    wk_map sizes; /* of the dims */
} wk_outgoing_set;

/* `storable` gives the type that the format has for one. Free the set even after a failure. */
bool wk_gather_outgoing(wk_outgoing_set *set, const wk_export *export,
                        wick_dtype (*storable)(wick_dtype type));
void wk_free_outgoing(wk_outgoing_set *set);
