/* safetensors: an 8-byte length, that much JSON, and the tensors' bytes with nothing between. */
#pragma once

#include "io/format.h"

enum {
    WK_SAFETENSORS_LENGTH_BYTES = 8,
    WK_SAFETENSORS_MAX_HEADER = 100000000,
    WK_MOST_SHARDS = 4096
};

#define WK_SAFETENSORS_METADATA "__metadata__"

bool wk_safetensors_write(const wk_export *export, wick_write_fn *write, void *context);

/* The options are from wk_read_save_options. */
bool wk_save_folder(const wick_archive *archive, const char *path, const wick_save_opts *opts);

void wk_put_json_string(wk_sink *sink, const char *text);

/* The start of an object's member, behind a comma if there are `earlier` ones. */
void wk_put_json_key(wk_sink *sink, int64_t earlier, const char *key);

/* As the first members of an object. Gives their count. */
int64_t wk_put_json_notes(wk_sink *sink, const wk_metadata *all);

/* Whether an item of the metadata can say that a tensor is tied to its twin. The key must look like
 * a parameter's name, or else best=w would make a tensor. */
static inline bool wk_can_note_tie(const char *name, const char *twin) {
    const char *last = strrchr(name, '.'), *twins = strrchr(twin, '.');
    return last && *twin && strlen(name) <= WK_MAX_NAME_BYTES &&
           (strcmp(last + 1, twins ? twins + 1 : twin) == 0 || strcmp(last, ".weight") == 0 ||
            strcmp(last, ".bias") == 0);
}

/* The entry that such an item would stand for; or -1. */
static inline int64_t wk_noted_twin(const wick_archive *archive, int64_t index) {
    wk_entry *const *all = archive->entries.items;
    int64_t twin = all[index]->about.tied_to;
    return twin >= 0 && wk_can_note_tie(all[index]->about.name, all[twin]->about.name) ? twin : -1;
}
