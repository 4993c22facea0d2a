/* A user's formula: where its names come from, its dry run, and its results. */
#include "base/memory.h"
#include "base/options.h"
#include "capture/rehearse.h"
#include "graph/call.h"
#include "graph/formula/machine.h"
#include "graph/fusion.h"
#include "io/archive.h"
#include "tensor/list.h"

#include <stdio.h>
#include <stdlib.h>
#include <wick/formula.h>

enum { LONGEST_RESULT_NAME = 256 };

typedef struct host {
    wk_machine machine;
    const wick_arg *variables;
    size_t count;
    const char *const *names; /* for a check, in place of the variables */
    wick_eval_opts opts;
    wick_tensor **loaded; /* of each entry, so that all its readers share a pass */
} host;

/* ---- Names ---- */

static bool give(wk_machine *m, wick_value value, wk_object *found) {
    if (value.kind == WICK_VALUE_STRING) {
        if (!wk_present(value.as.string, "a string")) return false;
        *found = (wk_object){WK_TEXT, .text = wk_span_of(value.as.string)};
        return true;
    }
    wick_tensor *x = value.kind == WICK_VALUE_TENSOR ? value.as.tensor : NULL;
    if (x && m->is_dry && !x->is_number) {
        if (!wk_all_plain(x->layout.size, wk_ndim(x))) return (found->sort = WK_UNKNOWN);
        value = WICK_TENSOR(wk_keep(m, wk_meta_like(&x->layout)));
    }
    return wk_object_of(value, found);
}

static bool give_entry(host *h, int64_t index, wk_object *found) {
    wk_machine *m = &h->machine;
    const wick_archive *from = h->opts.from;
    const wk_entry *entry = from->entries.items[index];
    wk_layout layout;
    if (m->is_dry)
        return wk_check_loadable(from, entry) && wk_stored_layout(&entry->array, &layout) &&
               wk_object_of(WICK_TENSOR(wk_keep(m, wk_meta_like(&layout))), found);
    if (!h->loaded[index]) h->loaded[index] = wick_archive_load(from, index);
    return wk_object_of(WICK_TENSOR(h->loaded[index]), found);
}

/* 1 if there is such a name, 0 if not, and -1 on failure. */
static int find(host *h, const wk_reference *wanted, wk_object *found) {
    for (size_t i = 0; i < h->count; i++) {
        if (strcmp(h->variables[i].name, wanted->name) == 0)
            return give(&h->machine, h->variables[i].value, found) ? 1 : -1;
    }
    for (const char *const *name = h->names; name && *name; name++)
        if (strcmp(*name, wanted->name) == 0) found->sort = WK_UNKNOWN;
    const wick_archive *from = h->opts.from;
    if (!from) return found->sort == WK_UNKNOWN;
    const wick_keys *keys;
    for (int64_t i = 0; wanted->is_key && (keys = wick_archive_keys(from, i)); i++) {
        if (strcmp(keys->name, wanted->name) != 0) continue;
        if (!give(&h->machine, WICK_TENSOR(keys->tensor), found)) return -1;
        found->keys = keys->distinct ? NULL : keys;
        return 1;
    }
    int64_t index = wk_archive_lookup(from, wk_span_of(wanted->name));
    if (index >= 0) return give_entry(h, index, found) ? 1 : -1;
    wick_archive_find(from, wanted->name);
    return wick_error_code() == WICK_ERROR_DTYPE ? -1 : 0; /* it is there, and cannot be loaded */
}

/* The longest name that there is, so that `fc.weight.T` is of the tensor fc.weight. */
static int64_t look_up(wk_machine *m, int64_t at, wk_object *found) {
    wk_reference wanted;
    for (int attributes = WK_MOST_DOTS; attributes >= 0; attributes--) {
        int outcome = wk_read_reference(m->code, at, attributes, &wanted)
                          ? find((host *)m, &wanted, found)
                          : 0;
        if (outcome) return outcome < 0 ? -1 : wanted.end;
    }
    return at;
}

/* A constant may be hidden by a variable, so it is unknown too, unless it is a module. */
static int64_t take_any_name(wk_machine *m, int64_t at, wk_object *found) {
    if (!wk_find_constant(m->code->items[at].text, found) || !wk_span_is(found->text, "torch"))
        *found = (wk_object){WK_UNKNOWN};
    return at + 1;
}

static const char *nearer(wk_machine *m, const char *word, const char *best) {
    const host *h = (host *)m;
    for (size_t i = 0; i < h->count; i++) best = wick_nearer_name(word, best, h->variables[i].name);
    for (const char *const *name = h->names; name && *name; name++)
        best = wick_nearer_name(word, best, *name);
    for (int list = 0; h->opts.from && list < 2; list++) {
        const wk_entries *entries = list ? &h->opts.from->unread : &h->opts.from->entries;
        for (int64_t i = 0; i < entries->count; i++)
            best = wick_nearer_name(word, best, entries->items[i]->about.name);
    }
    return best;
}

/* ---- Results ---- */

/* Its variable's, or else the op's own, or else its number; and that too where a name is taken. */
static bool name_result(const wk_object *all, int index, wk_map *taken, char *name) {
    const wk_sequence *tuple = all->sort == WK_TUPLE ? all->sequence : NULL;
    wk_span own = !tuple         ? all->variable
                  : tuple->names ? wk_span_of(tuple->names[index])
                                 : tuple->items[index].variable;
    if (own.length >= LONGEST_RESULT_NAME ||
        (own.length && wk_map_find(taken, own.data, own.length)))
        own.length = 0;
    if (own.length) memcpy(name, own.data, own.length);
    name[own.length] = '\0';
    if (tuple && !own.length) (void)snprintf(name, LONGEST_RESULT_NAME, "%d", index);
    return wk_map_add(taken, name, strlen(name));
}

/* The names follow the tensors, in the list's own memory. */
static wick_list *list_of(wk_machine *m, const wk_object *all) {
    int count = all->sort == WK_TUPLE ? all->sequence->count : 1;
    const wk_object *items = all->sort == WK_TUPLE ? all->sequence->items : all;
    wick_list *list = wk_list_new(count * (int64_t)(2 + LONGEST_RESULT_NAME / sizeof(char *)));
    if (!list) return NULL;
    char **names = (char **)(list->items + count);
    list->names = (const char *const *)names;
    wk_map taken = {0};
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        names[i] = (char *)(names + count) + (ptrdiff_t)i * LONGEST_RESULT_NAME;
        ok = name_result(all, i, &taken, names[i]) &&
             (items[i].sort != WK_TUPLE ||
              wk_fail(WICK_ERROR_ARGUMENT, "it holds %s", wk_describe(&items[i]).chars)) &&
             (list->items[i] = wick_retain(wk_as_tensor(
                  m, &items[i], wk_is_number(&items[i]) ? WICK_FLOAT64 : WICK_NO_DTYPE)));
        list->count += ok;
    }
    free(taken.slots);
    wk_end_instruction(m);
    if (ok) return list;
    wk_error_prefix("the result");
    wick_list_free(list);
    return NULL;
}

/* ---- Runs ---- */

static wick_list *call_op(wk_machine *m, const wick_op *op, const wick_value *args) {
    const wick_eval_opts *opts = &((host *)m)->opts;
    if (m->is_dry) return wk_call_for_shapes(op, args);
    return opts->explain ? wk_rehearse(op, args, opts->explain, opts->context)
                         : wk_call_again(op, args);
}

static bool run_dry(host *h) {
    wk_earlier_error earlier;
    wk_save_error(&earlier);
    wk_object result;
    h->machine.is_dry = true;
    bool ok = wk_run_formula(&h->machine, &result);
    h->machine.is_dry = false;
    wk_object_clear(&result);
    if (ok) wk_restore_error(&earlier);
    return ok;
}

static wick_list *run(host *h) {
    wk_object result;
    wick_list *list = wk_run_formula(&h->machine, &result) ? list_of(&h->machine, &result) : NULL;
    wk_object_clear(&result);
    return list;
}

static wick_list *explain(host *h) {
    wk_begin_deferring(WK_DEFER_ALL);
    wick_list *results = run(h);
    bool ok = results && wk_explain_all(results, h->opts.explain, h->opts.context);
    wick_list_free(results);
    wk_end_deferring(WK_DEFER_ALL);
    return ok ? wk_list_new(0) : NULL;
}

static wick_list *compute(host *h) {
    wk_begin_deferring(WK_DEFER_ALL);
    wick_list *results = run(h);
    if (wk_finish_deferring(WK_DEFER_ALL, results ? results->items : NULL,
                            results ? results->count : 0))
        return results;
    wick_list_free(results);
    return NULL;
}

static bool check_variables(const wick_arg *variables, size_t count) {
    if (count > 0 && !wk_present(variables, "the variables")) return false;
    for (const wick_arg *each = variables; count-- > 0; each++) {
        wick_value_kind kind = each->value.kind;
        if (!wk_present(each->name, "a variable's name") ||
            (kind == WICK_VALUE_TENSOR && !wk_present(each->value.as.tensor, each->name)))
            return false;
        if (kind == WICK_VALUE_INTS || kind > WICK_VALUE_TENSOR)
            return wk_fail(WICK_ERROR_ARGUMENT,
                           "%.100s must be a tensor, a number, a dtype or a string", each->name);
    }
    return true;
}

wick_list *wick_eval(const char *formula, const wick_arg *variables, size_t count,
                     const wick_eval_opts *opts) {
    wk_code code;
    host h = {{&code, look_up, nearer, call_op}, variables, count};
    if (!wk_present(formula, "the formula") || !check_variables(variables, count) ||
        !wk_read_options(&h.opts, sizeof h.opts, opts))
        return NULL;
    int64_t entries = h.opts.from ? h.opts.from->entries.count : 0;
    bool ready = wk_parse_formula(&code, formula) && run_dry(&h) &&
                 (h.loaded = (wick_tensor **)wk_calloc((size_t)entries + 1, sizeof(wick_tensor *)));
    wick_list *results = !ready ? NULL : h.opts.explain ? explain(&h) : compute(&h);
    for (int64_t i = 0; h.loaded && i < entries; i++) wick_release(h.loaded[i]);
    free((void *)h.loaded);
    free(code.items);
    return results;
}

wick_status wick_formula_check(const char *formula, const char *const *names, bool *is_pointwise) {
    if (!wk_present(formula, "the formula")) return wk_status(false);
    wk_code code;
    host h = {{&code, names ? look_up : take_any_name, nearer, call_op}, .names = names};
    bool ok = wk_parse_formula(&code, formula) && run_dry(&h);
    free(code.items);
    if (is_pointwise) *is_pointwise = !h.machine.moves_values;
    return wk_status(ok);
}
