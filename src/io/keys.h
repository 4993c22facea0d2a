/* An archive's keys. A reader gives numbers, or codes with a word for each. Words may repeat, so
 * threads and files code theirs apart, and ranking brings them together. */
#pragma once

#include "io/archive.h"
#include "text/time.h"

/* Keys are ordered by value if all that are not missing are of one kind, and else by bytes. */
typedef enum wk_word_kind {
    WK_WORD_MISSING,
    WK_WORD_TEXT,
    WK_WORD_TIME,
    WK_WORD_TRUTH,
    WK_WORD_NUMBER, /* plus the bit of its unit */
} wk_word_kind;

typedef struct wk_key_word {
    long double value;
    wk_word_kind kind;
    int32_t code;
    const char *label;
    size_t length;
    char text[]; /* with a terminator, and then the label */
} wk_key_word;

struct wk_keys {
    wick_keys about;
    wk_variable *variable; /* for the names of its dims; or NULL */
    bool is_coded;         /* the tensor is dense int32, and holds places in `words` */
    wk_key_word **words;
    int64_t word_count;
    size_t counted_bytes; /* against the budget */
    char name[];          /* and then its label */
};

enum { WK_BYTES_A_WORD = 128 }; /* but for its text: in a hash table, or here */

static inline long double wk_value_of_time(wk_time time) {
    return (long double)(time.seconds - time.offset) * WK_NANOS_A_SECOND + time.nanos;
}

/* Whether the options ask for one tensor or column as keys, and for nothing else. */
static inline bool wk_wants_only_keys(const wick_load_opts *opts) {
    return opts->keys && !*opts->keys;
}

/* Takes over the reference, even on failure. NULL fails, keeping the error. */
wk_keys *wk_add_keys(wick_archive *archive, wk_span name, wick_tensor *tensor, bool is_coded);

/* For the next code. It copies the text. */
bool wk_add_word(wk_keys *keys, wk_span text, wk_word_kind kind, long double value);

/* Gives `stack` the keys of all the archives, end to end, and takes their words. */
bool wk_stack_keys(wick_archive *stack, wick_archive *const *archives, int64_t count);

/* Turns codes into ranks. `spells` also fills in the rest of each wick_keys. */
bool wk_rank_keys(wick_archive *archive, bool spells);

void wk_keys_free(wk_keys *keys);
