#include "io/keys.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "plan/copy.h"
#include "plan/pending.h"
#include "plan/shards.h"
#include "tensor/list.h"
#include "text/label.h"
#include "text/number.h"

#include <math.h>
#include <stdlib.h>
#include <wick/ops.h>

/* Copies the text, and gives the label that it puts after that. */
static const char *put_with_label(char *zeros, wk_span text) {
    if (text.length) memcpy(zeros, text.data, text.length);
    wk_write_label(zeros + text.length + 1, text);
    return zeros + text.length + 1;
}

static size_t bytes_with_label(wk_span text) {
    return text.length + wk_write_label(NULL, text) + 2;
}

wk_keys *wk_add_keys(wick_archive *archive, wk_span name, wick_tensor *tensor, bool is_coded) {
    wk_keys *keys =
        tensor && wk_make_room((void *)&archive->keys, archive->key_count, sizeof(wk_keys *))
            ? wk_calloc(1, sizeof *keys + bytes_with_label(name))
            : NULL;
    if (!keys) {
        wick_release(tensor);
        return NULL;
    }
    keys->about = (wick_keys){keys->name, put_with_label(keys->name, name), tensor};
    keys->is_coded = is_coded;
    return archive->keys[archive->key_count++] = keys;
}

void wk_keys_free(wk_keys *keys) {
    for (int64_t i = 0; i < keys->word_count; i++) free(keys->words[i]);
    free((void *)keys->words);
    free((void *)keys->about.texts);
    wick_release(keys->about.tensor);
    wick_release(keys->about.distinct);
    wk_variable_release(keys->variable);
    wk_budget_release(keys->counted_bytes);
    free(keys);
}

static bool make_room_for_word(wk_keys *keys) {
    return (keys->word_count < INT32_MAX ||
            wk_fail(WICK_ERROR_OVERFLOW, "there can be at most %d keys", INT32_MAX)) &&
           wk_make_room((void *)&keys->words, keys->word_count, sizeof(wk_key_word *));
}

bool wk_add_word(wk_keys *keys, wk_span text, wk_word_kind kind, long double value) {
    size_t bytes = bytes_with_label(text);
    if (keys->word_count >= WK_UNCOUNTED_ITEMS) {
        if (!wk_budget_reserve(WK_BYTES_A_WORD + bytes)) return false;
        keys->counted_bytes += WK_BYTES_A_WORD + bytes;
    }
    wk_key_word *word = make_room_for_word(keys) ? wk_calloc(1, sizeof *word + bytes) : NULL;
    if (!word) return false;
    *word = (wk_key_word){value, kind, (int32_t)keys->word_count, .length = text.length};
    word->label = put_with_label(word->text, text);
    keys->words[keys->word_count++] = word;
    return true;
}

/* Gives the codes that the keys have once their words follow those of `all`. */
static wick_tensor *take_words(wk_keys *all, wk_keys *keys) {
    wick_tensor *first = wick_number(WICK_INT(all->word_count));
    wick_tensor *codes = wick_add(keys->about.tensor, first, NULL);
    wick_release(first);
    all->counted_bytes += keys->counted_bytes;
    keys->counted_bytes = 0;
    for (int64_t i = 0; codes && i < keys->word_count; i++) {
        if (!make_room_for_word(all)) return wk_keep_if(codes, false);
        keys->words[i]->code = (int32_t)all->word_count;
        all->words[all->word_count++] = keys->words[i];
        keys->words[i] = NULL;
    }
    return codes;
}

/* Vectors that are decoded as they are read stay so. */
static wick_tensor *end_to_end(wick_tensor *const *parts, int64_t count) {
    bool streams = true;
    wick_dtype dtype = WICK_BOOL8;
    for (int64_t i = 0; i < count; i++) {
        streams &= wk_ndim(parts[i]) == 1 && wk_has_blocks(parts[i]->storage);
        dtype = wk_joined_dtype(dtype, wk_dtype(parts[i]));
    }
    return count == 1 ? wick_retain(*parts)
           : streams  ? wk_join_shards(parts, count, 0, dtype)
                      : wick_cat(WICK_TENSOR_ARRAY(parts, (int32_t)count), NULL);
}

static bool stack_one(wk_keys *all, wick_archive *const *archives, int64_t count, int64_t index) {
    wick_list *parts = wk_list_new(count);
    bool ok = parts;
    for (int64_t i = 0; ok && i < count; i++) {
        wk_keys *keys = archives[i]->keys[index];
        ok = (keys->is_coded == all->is_coded ||
              wk_fail(WICK_ERROR_DTYPE, "%s has keys of another kind than %s", archives[i]->path,
                      archives[0]->path)) &&
             (parts->items[parts->count++] =
                  all->is_coded ? take_words(all, keys) : wick_retain(keys->about.tensor));
    }
    wick_release(all->about.tensor);
    all->about.tensor = ok ? end_to_end(parts->items, count) : NULL;
    wick_list_free(parts);
    return all->about.tensor;
}

bool wk_stack_keys(wick_archive *stack, wick_archive *const *archives, int64_t count) {
    for (int64_t index = 0; index < archives[0]->key_count; index++) {
        const wk_keys *first = archives[0]->keys[index];
        wk_keys *all = wk_add_keys(stack, wk_span_of(first->name), wick_retain(first->about.tensor),
                                   first->is_coded);
        if (!all || !stack_one(all, archives, count, index)) return false;
        all->about.dims = wk_dims_of(all->variable = wk_variable_retain(first->variable));
    }
    return true;
}

static int compare_bytes(const wk_key_word *a, const wk_key_word *b) {
    int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

/* Of the spellings of one value, the shortest comes first. */
static int compare_words(const void *left, const void *right) {
    const wk_key_word *a = *(wk_key_word *const *)left, *b = *(wk_key_word *const *)right;
    if (a->kind != b->kind) return a->kind ? -1 : 1;
    if (a->kind == WK_WORD_TEXT) return compare_bytes(a, b);
    if (a->value != b->value) return a->value < b->value ? -1 : 1;
    return a->length != b->length ? (a->length < b->length ? -1 : 1) : compare_bytes(a, b);
}

/* Gives all the words that are not missing one kind. Among text, NA may well be Namibia. */
static wk_word_kind settle_kind(wk_keys *keys) {
    wk_word_kind kind = WK_WORD_MISSING;
    for (int64_t i = 0; i < keys->word_count; i++) {
        wk_word_kind own = keys->words[i]->kind;
        if (own && own != kind) kind = kind ? WK_WORD_TEXT : own;
    }
    for (int64_t i = 0; i < keys->word_count; i++) {
        wk_key_word *word = keys->words[i];
        if (word->kind || (kind == WK_WORD_TEXT && word->length)) word->kind = kind;
    }
    return kind;
}

/* Sorts the words, and moves one of each key to the front. Gives the rank of each code. */
static wick_tensor *rank_words(wk_keys *keys) {
    wick_tensor *ranks = wk_tensor_empty(WICK_FLOAT64, &keys->word_count, 1);
    if (!ranks || keys->word_count == 0) return ranks;
    wk_word_kind kind = settle_kind(keys);
    wk_key_word **words = keys->words;
    qsort((void *)words, (size_t)keys->word_count, sizeof(wk_key_word *), compare_words);
    int64_t count = 0;
    for (int64_t i = 0; i < keys->word_count; i++) {
        wk_key_word *word = words[i];
        if (word->kind &&
            (!count || (kind == WK_WORD_TEXT ? compare_bytes(word, words[count - 1])
                                             : word->value != words[count - 1]->value))) {
            words[i] = words[count];
            words[count++] = word;
        }
        ((double *)wk_data(ranks))[word->code] = word->kind ? (double)(count - 1) : NAN;
    }
    keys->about.count = count;
    keys->about.are_numbers = kind >= WK_WORD_NUMBER;
    return ranks;
}

typedef struct ranking {
    const wick_tensor *table, *codes;
    wick_tensor *ranks;
} ranking;

static void rank_range(void *context, int64_t begin, int64_t end) {
    const ranking *job = context;
    const int32_t *codes = (const int32_t *)wk_data(job->codes);
    const void *table = wk_data(job->table);
    void *ranks = wk_data(job->ranks);
    int64_t i = begin;
    if (wk_dtype(job->ranks) == WICK_INT32)
        for (; i < end; i++) ((int32_t *)ranks)[i] = ((const int32_t *)table)[codes[i]];
    for (; i < end; i++) ((double *)ranks)[i] = ((const double *)table)[codes[i]];
}

static wick_tensor *look_up(const wick_tensor *table, const wick_tensor *given) {
    wick_tensor *codes = wk_realize(given);
    ranking job = {table, codes,
                   codes ? wk_tensor_empty(wk_dtype(table), wick_shape(codes), wk_ndim(codes))
                         : NULL};
    bool ok = job.ranks && wk_parallel_for(wk_count(codes), WK_GRAIN, rank_range, &job);
    wick_release(codes);
    return wk_keep_if(job.ranks, ok);
}

typedef struct ranker {
    wk_producer producer;
    wick_tensor *table;
} ranker;

static wick_tensor *rank_block(wk_producer *self, wick_tensor *const *codes, wk_range rows) {
    (void)rows;
    return look_up(((ranker *)self)->table, *codes);
}

static void destroy_ranker(wk_producer *self) {
    wick_release(((ranker *)self)->table);
    free(self);
}

/* For a vector of codes that is made in blocks. */
static wick_tensor *look_up_later(wick_tensor *table, const wick_tensor *codes) {
    wk_layout layout = {wk_dtype(table), 1, sym_of(0), {codes->layout.size[0]}, {sym_of(1)}};
    ranker *self = wk_malloc(sizeof *self);
    if (!self) return NULL;
    *self = (ranker){{.destroy = destroy_ranker, .apply = rank_block}, wick_retain(table)};
    wick_tensor *ranks =
        wk_applied_tensor("ranks", &layout, &self->producer, &(wk_cut_tensor){codes, 0}, 1, 0);
    return wk_keep_if(ranks, ranks && wk_cut_like(ranks, 0, wk_blocks_of(codes, WK_BLOCK)));
}

static bool rank_codes(wk_keys *keys) {
    wick_tensor *codes = keys->about.tensor, *exact = rank_words(keys);
    bool has_missing = keys->word_count && !keys->words[keys->word_count - 1]->kind;
    wick_tensor *table =
        exact ? wk_dense_copy(exact, has_missing ? WICK_FLOAT64 : WICK_INT32) : NULL;
    bool streams = wk_has_blocks(codes->storage) && wk_count(codes) > WK_BLOCK;
    keys->about.tensor = !table    ? NULL
                         : streams ? look_up_later(table, codes)
                                   : look_up(table, codes);
    wick_release(codes);
    wick_release(table);
    wick_release(exact);
    return keys->about.tensor;
}

static bool spell_numbers(wk_keys *keys) {
    wick_keys *about = &keys->about;
    wick_tensor *found =
        wick_amax(about->tensor, WICK_OPTS(wick_amax_opts, .by = WICK_TENSOR(about->tensor)));
    about->distinct = found ? wk_dense_copy(found, wk_dtype(about->tensor)) : NULL;
    wick_release(found);
    if (!about->distinct) return false;
    wick_dtype dtype = wk_dtype(about->distinct);
    about->are_numbers = dtype != WICK_BOOL8;
    wk_span name = wk_span_of(keys->name);
    bool is_part = wk_take_time_part(&name); /* and so whole, though it is a float beside NaN */
    for (; about->count < wk_count(about->distinct); about->count++) {
        char text[WK_NUMBER_ROOM];
        char *end =
            wk_print_element(text, wk_data(about->distinct) + about->count * wk_itemsize(dtype),
                             dtype, WK_STYLE_EXACT);
        if (is_part && end - text > 2 && memcmp(end - 2, ".0", 2) == 0) end -= 2;
        if (!wk_add_word(keys, (wk_span){text, (size_t)(end - text)}, WK_WORD_NUMBER, 0))
            return false;
    }
    return true;
}

static bool spell(wk_keys *keys) {
    wick_keys *about = &keys->about;
    const char **texts = keys->is_coded || spell_numbers(keys)
                             ? (const char **)wk_calloc(2 * (size_t)about->count + 1, sizeof *texts)
                             : NULL;
    if (!texts) return false;
    about->texts = texts;
    about->labels = texts + about->count;
    for (int64_t i = 0; i < about->count; i++) {
        texts[i] = keys->words[i]->text;
        texts[about->count + i] = keys->words[i]->label;
    }
    return true;
}

bool wk_rank_keys(wick_archive *archive, bool spells) {
    for (int64_t i = 0; i < archive->key_count; i++) {
        wk_keys *keys = archive->keys[i];
        if ((keys->is_coded && !rank_codes(keys)) || (spells && !spell(keys))) return false;
    }
    return true;
}

const wick_keys *wick_archive_keys(const wick_archive *archive, int64_t index) {
    return archive && index >= 0 && index < archive->key_count ? &archive->keys[index]->about
                                                               : NULL;
}
