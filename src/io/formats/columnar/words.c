/* Columns of text, times or integers as keys. One pass finds the distinct values, and keeps the
 * codes if they are few; else they are decoded again when they are read. */
#include "io/formats/columnar/column.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/keys.h"
#include "io/times.h"
#include "plan/pending.h"

#include <pthread.h>
#include <stdlib.h>

enum { RECENT = 1 << 12, STEP = 4 * WK_BLOCK };

typedef struct word {
    int32_t code;
    bool is_null;
    size_t length;
    char text[];
} word;

typedef struct wk_words {
    _Atomic(const word *) recent[RECENT]; /* by hash, so that most are found without the lock */
    _Atomic(const word *) null;
    pthread_mutex_t lock;
    wk_map by_text;
    word **all;
    int64_t count;
    size_t bytes;
    bool is_complete; /* then nothing above changes but `recent`, and there is no need to lock */
} wk_words;

void wk_free_words(wk_words *words) {
    if (!words) return;
    for (int64_t i = 0; i < words->count; i++) free(words->all[i]);
    free((void *)words->all);
    free(words->by_text.slots);
    pthread_mutex_destroy(&words->lock);
    free(words);
}

static const word *find_or_add(wk_words *words, wk_span text) {
    const wk_map_value *known =
        text.data ? wk_map_find(&words->by_text, text.data, text.length) : NULL;
    if (known || (!text.data && words->null)) return known ? known->pointer : words->null;
    if (words->is_complete) return wk_fail_null(WICK_ERROR_IO, "file changed since it was loaded");
    if (words->count == INT32_MAX)
        return wk_fail_null(WICK_ERROR_OVERFLOW, "there can be at most %d keys", INT32_MAX);
    word *added = wk_make_room((void *)&words->all, words->count, sizeof(word *))
                      ? wk_malloc(sizeof *added + text.length)
                      : NULL;
    if (!added) return NULL;
    *added = (word){(int32_t)words->count, !text.data, text.length};
    words->all[words->count++] = added;
    words->bytes += words->count > WK_UNCOUNTED_ITEMS ? WK_BYTES_A_WORD + text.length : 0;
    if (!text.data) return atomic_store(&words->null, added), added;
    wk_map_value *place =
        wk_map_add(&words->by_text, memcpy(added->text, text.data, text.length), text.length);
    return place ? place->pointer = added : NULL;
}

bool wk_code_of_word(wk_words *words, wk_span text, int32_t *code) {
    _Atomic(const word *) *slot =
        text.data ? &words->recent[wk_hash(0, text.data, text.length) % RECENT] : &words->null;
    const word *found = atomic_load_explicit(slot, memory_order_acquire);
    if (!found || (text.data && (found->length != text.length ||
                                 memcmp(found->text, text.data, text.length) != 0))) {
        if (!words->is_complete) pthread_mutex_lock(&words->lock);
        found = find_or_add(words, text);
        if (!words->is_complete) pthread_mutex_unlock(&words->lock);
        if (!found) return false;
        atomic_store_explicit(slot, found, memory_order_release);
    }
    *code = found->code;
    return true;
}

static int compare_words(const void *left, const void *right) {
    const word *a = *(word *const *)left, *b = *(word *const *)right;
    if (a->is_null != b->is_null) return a->is_null - b->is_null;
    return a->length != b->length ? (a->length < b->length ? -1 : 1)
                                  : memcmp(a->text, b->text, a->length);
}

/* Every rank reads all of it. Codes that are given again must be the same on each. */
static wick_tensor *read_codes(wk_column_reader *reader) {
    wk_chunked *array = &reader->array;
    wk_words *words = reader->words;
    int64_t rows = array->size[0], most = STEP + array->extent[0];
    bool keeps = rows <= most || wk_is_small((size_t)rows * sizeof(int32_t));
    wick_tensor *codes = wk_tensor_empty(WICK_INT32, keeps ? &rows : &most, 1);
    bool ok = codes;
    for (wk_box box = {0}; ok && (box.of->begin = box.of->end) < rows;) {
        wk_range next = {box.of->begin, wk_min(box.of->begin + STEP, rows)};
        box.of->end = array->starts[wk_chunks_over(array, 0, next).end];
        size_t before = words->bytes;
        ok = wk_decode_box(&array, &(int64_t){0}, 1, false, &box,
                           wk_data(codes) + (keeps ? box.of->begin * sizeof(int32_t) : 0)) &&
             wk_count_chunk_table(array, words->bytes - before);
    }
    words->is_complete = true;
    if (!ok || keeps) return wk_keep_if(codes, ok);
    wick_release(codes);
    qsort((void *)words->all, (size_t)words->count, sizeof(word *), compare_words);
    for (int32_t i = 0; i < words->count; i++) words->all[i]->code = i;
    return wk_chunked_tensor(&array, 1, false);
}

static bool add_integer(wk_keys *keys, const wk_value_type *of, wk_span value) {
    long double integer;
    if (!wk_integer_of_value(of, value, &integer))
        return wk_fail(WICK_ERROR_OVERFLOW, "a key does not fit in 64 bits");
    if (of->type == WICK_BOOL8)
        return wk_add_word(keys, wk_span_of(integer ? "true" : "false"), WK_WORD_TRUTH, integer);
    return wk_add_word(keys, wk_span_of(wk_phrase_of("%.0Lf", integer).chars), WK_WORD_NUMBER,
                       integer);
}

static bool add_word(wk_keys *keys, const wk_value_type *of, const word *own) {
    wk_time time;
    if (own->is_null) return wk_add_word(keys, WK_NO_NAME, WK_WORD_MISSING, 0);
    if (of->kind == WK_TEXTS)
        return wk_add_word(keys, (wk_span){own->text, own->length}, WK_WORD_TEXT, 0);
    if (of->kind == WK_NUMBERS || of->kind == WK_DECIMALS)
        return add_integer(keys, of, (wk_span){own->text, own->length});
    return wk_time_of_value(of, own->text, &time) &&
           wk_add_time_word(keys, time, of->unit > WK_NANOS_A_SECOND ? WK_CLOCK_CHARS : -1);
}

bool wk_add_coded_column(wick_archive *archive, wk_span name, wk_column_reader *reader) {
    wk_words *words = reader->words = wk_calloc(1, sizeof *words);
    if (!words) return false;
    pthread_mutex_init(&words->lock, NULL);
    reader->array.type = WICK_INT32;
    wk_keys *keys = wk_add_keys(archive, name, read_codes(reader), true);
    for (int64_t i = 0; keys && i < words->count; i++)
        if (!add_word(keys, &reader->of, words->all[i])) return false;
    return keys;
}
