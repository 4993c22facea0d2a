/* An archive is the list that a format makes of a file. Formats say where the bytes of each
 * tensor lie; loading them, whole or in pieces, is the same for all. */
#pragma once

#include "base/map.h"
#include "io/chunks/chunked.h"
#include "io/codec/checksum.h"
#include "io/dataset/variable.h"
#include "io/metadata.h"

#include <wick/archive.h>

enum { WK_MAX_ENTRIES = 1 << 20, WK_MAX_NAME_BYTES = 4096 };
enum { WK_INDEX_BYTES = 80 }; /* a name's share of the tables that list it */

/* The bytes that a stored array's offset counts from: a file, or a member of one. */
typedef struct wk_member {
    wk_source bytes;
    bool deflated; /* then `bytes` is a deflate stream, and the next four say of what */
    bool gzipped;  /* and so has its CRCs inside */
    bool measured; /* it has been inflated once, and was intact */
    size_t inflated_size;
    uint32_t crc;
    wk_checksum *checksum; /* of one that is not deflated; or NULL */
} wk_member;

typedef struct wk_entry {
    wick_entry about;
    wick_tensor *tensor; /* if it is in memory already; else it is `array` in `member` */
    wick_make_fn *make;  /* or if it is made when it is loaded */
    void *context;
    wk_chunked *chunked;   /* what `tensor` is decoded from, if that is one such array */
    wk_variable *variable; /* its dims and attributes; or NULL */
    wick_tensor *ticks; /* of a variable of times: how many of its units each is from its epoch */
    wk_member member;
    wk_stored_array array;
    const char *skipped_for; /* of an entry that is left out */
    bool is_unread_tensor;
    bool is_text;         /* or a time, that is listed and does not load */
    int64_t column;       /* its place in a table whose cells are kept; -1 for the part of a time */
    size_t counted_bytes; /* against the budget */
    char text[];          /* the strings above */
} wk_entry;

typedef struct wk_entries {
    wk_entry **items;
    int64_t count;
} wk_entries;

typedef struct wk_keys wk_keys;
typedef struct wk_cells wk_cells;

struct wick_archive {
    wk_entries entries, skipped;
    wk_entries unread;      /* columns that a formula does not name, for its errors to suggest */
    wk_entries coordinates; /* of a dataset, whichever of its entries are chosen */
    bool is_gridded;        /* it is a dataset or an image */
    char *record_dim;       /* along which a dataset's files are joined; or NULL */
    wk_map indices;         /* of the entries, by name */
    wk_map places;          /* of the first of those whose elements lie in one place */
    char *path;             /* for messages; NULL if it has none */
    wk_metadata metadata;
    wk_source typed_metadata; /* a GGUF's own, of which `metadata` is the text; else empty */
    bool has_more_metadata;   /* in shards after the first */
    /* An entry that must be inflated or copied streams if it takes more bytes than `most_held`. If
     * it takes more than `room`, it is read whole, but anew in each pass. */
    size_t most_held, room;
    bool copy; /* entries do not load as views of a mapping */

    /* For a table: its entries side by side. There is at least one. */
    wick_tensor *(*join)(const wick_archive *archive);
    bool has_header;
    /* For one that was read with its text: that, and where in it each row starts. */
    wk_cells *cells;
    wick_tensor *row_starts;

    wk_keys **keys;
    int64_t key_count;

    void *own; /* what its entries are made from */
    void (*free_own)(void *own);
};

/* Accepts NULL. */
void wk_cells_free(wk_cells *cells);

#define WK_NO_NAME ((wk_span){"", 0})

/* Frees the archive, which may be NULL, and gives NULL unless `ok`. */
wick_archive *wk_keep_archive_if(wick_archive *archive, bool ok);

/* For formats. Each copies the name, and refuses a repeat or one too many. */

/* Checks that the array lies inside the member, and holds on to the member's storage. */
bool wk_archive_add_stored(wick_archive *archive, wk_span name, const wk_member *member,
                           const wk_stored_array *array);

/* Takes over the reference, even on failure. NULL fails, keeping the error. */
bool wk_archive_add_tensor(wick_archive *archive, wk_span name, wick_tensor *tensor);

/* The same for an entry that has what `model` has, of which only `tensor` is taken over. */
wk_entry *wk_archive_add_like(wick_archive *archive, wk_span name, wk_entry model);

/* Lists a copy of an entry among the archive's coordinates. */
bool wk_archive_add_coordinate(wick_archive *archive, const char *name, const wk_entry *entry);

/* A column that is only listed, as "text" or "time". */
bool wk_archive_add_text(wick_archive *archive, wk_span name, const char *kind, int64_t rows,
                         int64_t bytes);

/* Notes something that is left out, with why in a few words: "text", "a number". The
 * user gets one warning for all, or an error on asking for it by name. */
bool wk_archive_skip(wick_archive *archive, wk_span name, const char *reason);

/* The same for what does hold numbers, so that a strict reader must not pass over it. */
bool wk_archive_skip_tensor(wick_archive *archive, wk_span name, const char *reason);

/* The same with the thread's error as the reason, unless that is a lack of memory or the like. */
#define WK_UNREADABLE "unreadable: "
bool wk_archive_skip_failed(wick_archive *archive, wk_span name);

/* Copies the notes of such tensors, so that they still stop a strict reader. */
bool wk_copy_unread_tensors(wick_archive *archive, const wick_archive *from);

bool wk_archive_note_unread(wick_archive *archive, wk_span name);

/* Under another name, and tied to it if that is in the same archive. */
wk_entry *wk_archive_add_copy(wick_archive *archive, wk_span name, const wk_entry *model);

/* The index of the entry with exactly this name, or -1. Sets no error. */
int64_t wk_archive_lookup(const wick_archive *archive, wk_span name);

/* The entry itself, or NULL. */
static inline const wk_entry *wk_entry_named(const wick_archive *archive, const char *name) {
    int64_t index = wk_archive_lookup(archive, wk_span_of(name));
    return index < 0 ? NULL : archive->entries.items[index];
}

/* Takes the keys, keeps the entries that `name` and `match` ask for, decodes those of times, and
 * warns of what was skipped. */
bool wk_archive_choose(wick_archive *archive, const wick_load_opts *opts);

/* For after entries were removed or reordered. */
void wk_archive_reindex(wick_archive *archive);
void wk_entry_free(wk_entry *entry);

/* Puts the file's path, and the entry's label unless that is NULL, before the current message.
 * Gives false. */
bool wk_blame_entry(const wick_archive *archive, const wk_entry *entry);

/* An entry, or NULL with the error set. */
const wk_entry *wk_entry_at(const wick_archive *archive, int64_t index);
const wk_entry *wk_only_entry(const wick_archive *archive);

/* Fails for an entry that is only listed. */
bool wk_check_loadable(const wick_archive *archive, const wk_entry *entry);

/* NULL fails, keeping the error. */
wick_tensor *wk_load_entry(const wick_archive *archive, const wk_entry *entry, bool may_stream);
wick_reader *wk_reader_of(const wick_archive *archive, const wk_entry *entry);

/* Gives what was read from an entry, which is NULL if that failed, once its file has verified. */
wick_tensor *wk_settle_read(const wick_archive *archive, const wk_entry *entry,
                            wick_tensor *tensor);
