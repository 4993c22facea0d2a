/* Python's basic indexing, from text such as "0,:4,::2,None,...". */
#include "ops/shape/inverse.h"
#include "ops/shape/slice.h"

#include <stdlib.h>
#include <string.h>

/* Each dim may be indexed, as many may be added, and there is one ellipsis. */
enum { MAX_ITEMS = 2 * WICK_MAX_DIMS + 1 };

typedef struct item {
    enum { POSITION, RANGE, NEW_DIM, REST } kind;
    wk_stepped_range range; /* a position is its start */
} item;

typedef struct subscript {
    const char *text, *next;
    item items[MAX_ITEMS];
    int count;
    int indexed; /* how many dims the items use up, the ellipsis aside */
    bool has_rest;
} subscript;

static void skip_spaces(subscript *s) { s->next += strspn(s->next, " \t\n"); }

static bool take(subscript *s, const char *word) {
    skip_spaces(s);
    bool found = strncmp(s->next, word, strlen(word)) == 0;
    if (found) s->next += strlen(word);
    return found;
}

/* A number beyond the range of a size is as far outside any dim as the nearest one within it. */
static bool take_integer(subscript *s, wick_sym *number) {
    skip_spaces(s);
    char *end;
    int64_t value = strtoll(s->next, &end, 10);
    if (end == s->next) return false;
    s->next = end;
    *number = sym_of(wk_max(value, SYM_PLAIN_MIN));
    return true;
}

static bool fail_here(const subscript *s, const char *problem) {
    return wk_fail(WICK_ERROR_ARGUMENT, "%s at position %td of the subscript", problem,
                   s->next - s->text + 1);
}

static bool parse_item(subscript *s, item *parsed) {
    *parsed = (item){NEW_DIM, WK_WHOLE_RANGE};
    if (take(s, "None")) return true;
    if (take(s, "...")) {
        if (s->has_rest) return wk_fail(WICK_ERROR_INDEX, "the subscript has more than one '...'");
        parsed->kind = REST;
        s->has_rest = true;
        return true;
    }
    s->indexed++;
    bool has_start = take_integer(s, &parsed->range.start);
    parsed->kind = take(s, ":") ? RANGE : POSITION;
    if (parsed->kind == POSITION)
        return has_start || fail_here(s, "expected an integer, ':', 'None' or '...'");
    take_integer(s, &parsed->range.end);
    if (take(s, ":")) take_integer(s, &parsed->range.step);
    return true;
}

static bool parse(subscript *s) {
    do {
        if (s->count == MAX_ITEMS) return fail_here(s, "too many items");
        if (!parse_item(s, &s->items[s->count++])) return false;
        if (!take(s, ",") && *s->next) return fail_here(s, "expected ','");
        skip_spaces(s);
    } while (*s->next);
    return true;
}

/* Moves `count` dims of `from`, starting at `*dim`, to the end of `view`. */
static bool pass_dims(wk_layout *view, const wk_layout *from, int *dim, int count) {
    for (int end = *dim + count; *dim < end; ++*dim)
        if (!wk_insert_dim(view, view->ndim, from->size[*dim], from->stride[*dim])) return false;
    return true;
}

static bool apply_item(wk_layout *view, wk_layout *from, int *dim, const item *it, int unindexed) {
    switch (it->kind) {
    case POSITION: return wk_keep_position(from, (*dim)++, it->range.start);
    case RANGE: return wk_keep_range(from, *dim, it->range) && pass_dims(view, from, dim, 1);
    case REST: return pass_dims(view, from, dim, unindexed);
    default:
        return wk_insert_dim(view, view->ndim, sym_of(1),
                             *dim < from->ndim ? sym_mul(from->size[*dim], from->stride[*dim])
                                               : sym_of(1));
    }
}

static wk_view_result index_view(const wk_call *call, wk_layout *view) {
    subscript s = {.text = wk_arg_string(call, 1), .next = wk_arg_string(call, 1)};
    if (!parse(&s)) return WK_VIEW_FAILED;
    if (s.indexed > view->ndim)
        return wk_fail(WICK_ERROR_INDEX, "%d indices are too many for shape %s", s.indexed,
                       wk_shape_text(view).chars);
    wk_layout from = *view;
    view->ndim = 0;
    int dim = 0;
    for (int i = 0; i < s.count; i++)
        if (!apply_item(view, &from, &dim, &s.items[i], from.ndim - s.indexed))
            return WK_VIEW_FAILED;
    view->offset = from.offset;
    return pass_dims(view, &from, &dim, from.ndim - dim) ? WK_VIEW_DONE : WK_VIEW_FAILED;
}

WK_OP(index) = {
    {.summary = "A view by a subscript as Python writes it",
     .details = "Items are separated by commas. An integer picks a position and drops the dim, "
                "start:end:step keeps a range, None adds a dim of size 1, and ... stands for all "
                "the dims not named. Steps are positive. For a symbolic position or bound, use "
                "select or slice.",
     .example = "torch index '[[1,2,3],[4,5,6]]' '1,None,::2' --print",
     .example_output = "[[4.0,6.0]]"},
    WK_PARAMS(WK_INPUT, WK_POSITIONAL("subscript", STRING, "what goes between Python's brackets")),
    WK_VIEW(index, index_view),
    WK_DERIVATIVE(wk_derive_by_positions),
};
