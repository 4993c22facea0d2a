/* An archive on its way to a file, its floating entries cast as the options ask. A cast that
 * makes a finite value infinite fails. */
#pragma once

#include "io/format.h"

struct wk_export {
    const wick_archive *archive; /* a lone tensor has an empty name */
    const wick_save_opts *opts;
};

/* A stored type if the format has a name for it, and else the dtype that it decodes to. */
static inline wick_dtype wk_type_to_write(wick_dtype stored, wk_naming format) {
    return wk_types[stored].names[format] ? stored : wk_decoded(stored);
}

/* The type that the options ask for, and that to which they cast an entry; or WICK_NO_DTYPE. The
 * scale of a quantised tensor is not cast. */
wick_dtype wk_cast_type(const wick_save_opts *opts);
wick_dtype wk_export_cast(const wk_export *export, int64_t index);

/* wk_type_to_write for an entry, unless it is cast. */
wick_dtype wk_export_type(const wk_export *export, int64_t index, wk_naming format);

int64_t wk_export_bytes(const wk_export *export, int64_t index, wick_dtype type);

/* A wick_write_fn that adds to an int64, for a header whose length comes before it. */
bool wk_count_bytes(void *length, const void *bytes, size_t count);

/* Writes an entry's elements as that type, in row-major order and bounded memory. */
bool wk_export_elements(const wk_export *export, int64_t index, wick_dtype type,
                        wick_write_fn *write, void *context);

/* An entry whole. */
wick_tensor *wk_export_entry(const wk_export *export, int64_t index);

/* The one tensor that the archive stands for. */
wick_tensor *wk_export_whole(const wk_export *export);

/* Along dim 0, as `rows` of wick_save_opts says; with NULL for that, all. A NULL tensor fails,
 * keeping the error. */
wick_tensor *wk_choose_rows(wick_tensor *tensor, wick_tensor *choice);
wick_archive *wk_archive_of_rows(const wick_archive *archive, const wick_save_opts *opts);

/* Warns of the metadata that a file of this format will lack. */
void wk_export_tell_losses(const wk_export *export, const wk_format *format);
