/* Merging a LoRA adapter, as PEFT saves one, into the model that it was trained on. */
#include "base/memory.h"
#include "io/codec/encoding.h"
#include "io/formats/json/members.h"
#include "io/open.h"
#include "io/report.h"
#include "text/number.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>
#include <wick/fusion.h>
#include <wick/ops.h>

#define CONFIG "adapter_config.json"

/* ---- Its settings ---- */

typedef struct settings {
    double rank, alpha;
    bool is_lora, has_ranks, scales_by_root, is_transposed, gives_no_words;
} settings;

static bool is_empty(wk_scanner text) {
    return wk_accept_word(&text, "null") || wk_accept_word(&text, "false") ||
           (wk_accept(&text, '{') && wk_accept(&text, '}')) ||
           (wk_accept(&text, '[') && wk_accept(&text, ']'));
}

static double number_at(wk_scanner text) {
    wk_decimal number;
    wk_peek(&text);
    return wk_scan_decimal(text.at, text.end, &number) ? wk_decimal_to_double(&number) : NAN;
}

/* A switch that is on and that we do not know may change what the tensors mean. */
static bool read_setting(void *context, wk_scanner *text, wk_span name) {
    static const char harmless[] = "inference_mode init_lora_weights use_rslora fan_in_fan_out";
    static const char others[] = "alpha_pattern layer_replication target_parameters arrow_config "
                                 "alora_invocation_tokens megatron_config trainable_token_indices";
    settings *s = context;
    wk_scanner value = *text;
    bool is_on = wk_accept_word(&value, "true");
    if (wk_span_is(name, "r")) s->rank = number_at(value);
    if (wk_span_is(name, "lora_alpha")) s->alpha = number_at(value);
    if (wk_span_is(name, "peft_type")) s->is_lora = wk_accept_word(&value, "\"LORA\"");
    if (wk_span_is(name, "task_type"))
        s->gives_no_words = wk_peek(&value) == '"' && !wk_accept_word(&value, "\"CAUSAL_LM\"") &&
                            !wk_accept_word(&value, "\"SEQ_2_SEQ_LM\"");
    if (wk_span_is(name, "rank_pattern")) s->has_ranks = !is_empty(value);
    if (wk_span_is(name, "use_rslora")) s->scales_by_root = is_on;
    if (wk_span_is(name, "fan_in_fan_out")) s->is_transposed = is_on;
    /* These ways to start change the base, so the adapter is not of the published one. */
    bool changes_base = wk_span_is(name, "init_lora_weights") && wk_peek(&value) == '"' &&
                        !wk_accept_word(&value, "\"gaussian\"") &&
                        !wk_accept_word(&value, "\"eva\"") &&
                        !wk_accept_word(&value, "\"orthogonal\"");
    if (changes_base || (is_on && !wk_lists(harmless, name, false)) ||
        (wk_lists(others, name, false) && !is_empty(value)))
        return wk_fail(WICK_ERROR_UNSUPPORTED, "an adapter with this %s cannot be merged",
                       wk_quote(name).chars);
    return wk_skip_value(text);
}

static bool read_settings(settings *s, const char *folder, const wick_load_opts *opts) {
    char *path = wk_new_string("%s/" CONFIG, folder);
    if (!path) return false;
    wk_source source;
    bool ok = wk_open_source(&source, path, opts) && wk_decode_text(&source);
    wk_scanner text = {source.data, source.data, ok ? source.data + source.size : NULL};
    *s = (settings){NAN, NAN};
    ok = ok && wk_each_member(&text, read_setting, s) && wk_expect_end(&text) &&
         wk_source_verify(&source) &&
         ((s->is_lora && s->rank >= 1 && isfinite(s->alpha)) ||
          wk_fail(WICK_ERROR_FORMAT, "it must have the peft_type LORA, a rank r and a lora_alpha"));
    if (!ok) wk_error_prefix(path);
    wk_source_close(&source);
    free(path);
    return ok;
}

/* ---- Pairing its tensors with the base's ---- */

/* What becomes of one of the base's tensors. */
typedef struct change {
    const struct merging *all;
    const wk_entry *base;
    const wk_entry *whole; /* the adapter's, in its place */
    const wk_entry *down, *up;
    bool is_transposed;
} change;

typedef struct merging {
    const wick_archive *base;
    wick_archive *adapter;
    settings settings;
    change changes[];
} merging;

static void free_merging(void *all) {
    wick_archive_free(((merging *)all)->adapter);
    free(all);
}

static bool take_off_end(wk_span *name, const char *end) {
    bool has = wk_ends_with(*name, end);
    if (has) name->length -= strlen(end);
    return has;
}

/* A model with a head puts a prefix, such as "transformer.", before the names of its body; and
 * either of the two may have been saved with a head. */
static int64_t find_in_base(const wick_archive *base, const char *name) {
    int64_t index = wk_archive_lookup(base, wk_span_of(name)), found = 0;
    if (index < 0 && strchr(name, '.'))
        index = wk_archive_lookup(base, wk_span_of(strchr(name, '.') + 1));
    if (index >= 0) return index;
    for (int64_t i = 0; i < base->entries.count; i++) {
        const char *dot = strchr(base->entries.items[i]->about.name, '.');
        if (dot && strcmp(dot + 1, name) == 0) index = i, found++;
    }
    return found == 1 ? index : -1;
}

static bool pair(merging *all, const wk_entry *entry) {
    wk_span name = wk_span_of(wk_without_prefix(entry->about.name, "base_model.model."));
    bool embeds_down = take_off_end(&name, ".lora_embedding_A"),
         embeds_up = take_off_end(&name, ".lora_embedding_B");
    bool is_down = embeds_down || take_off_end(&name, ".lora_A.weight"),
         is_up = embeds_up || take_off_end(&name, ".lora_B.weight");
    const char *part = is_down || is_up || take_off_end(&name, ".base_layer.weight") ? ".weight"
                       : take_off_end(&name, ".base_layer.bias")                     ? ".bias"
                                                                                     : "";
    char *wanted = wk_new_string("%.*s%s", (int)name.length, name.data, part);
    if (!wanted) return false;
    int64_t index = find_in_base(all->base, wanted);
    if (index < 0)
        wk_set_error(WICK_ERROR_ARGUMENT, "the base has no '%s'%s", wk_quote_name(wanted).chars,
                     strcmp(wanted, "lm_head.weight") == 0 ? "; it may be tied to the embedding"
                                                           : "");
    free(wanted);
    if (index < 0) return false;
    change *c = &all->changes[index];
    const wk_entry **slot = is_down ? &c->down : is_up ? &c->up : &c->whole;
    if (*slot)
        return wk_fail(WICK_ERROR_FORMAT, "it is for the same tensor as '%s'",
                       wk_quote_name((*slot)->about.name).chars);
    *slot = entry;
    if (is_down) c->is_transposed = embeds_down || all->settings.is_transposed;
    return true;
}

/* The size of a tensor as a matrix, past its first dim. */
static int64_t columns_of(const wick_entry *entry) {
    return wk_product_of(entry->shape + 1, entry->ndim - 1);
}

static bool check(const change *c) {
    const wick_entry *base = &c->base->about;
    if (c->whole &&
        (c->whole->about.ndim != base->ndim ||
         memcmp(c->whole->about.shape, base->shape, (size_t)base->ndim * sizeof *base->shape) != 0))
        return wk_fail(WICK_ERROR_SHAPE, "it is %s, and the adapter's is %s",
                       wk_stored_shape_text(&c->base->array).chars,
                       wk_stored_shape_text(&c->whole->array).chars);
    if (!c->down && !c->up) return true;
    if (!c->down || !c->up)
        return wk_fail(WICK_ERROR_FORMAT, "the adapter has only one of lora_A and lora_B for it");
    if (!wk_is_dtype(c->base->array.type) || !wk_is_floating(base->dtype))
        return wk_fail(WICK_ERROR_DTYPE, "it is %s, to which an adapter cannot be added",
                       base->stored_as);
    const wick_entry *down = &c->down->about, *up = &c->up->about;
    const settings *s = &c->all->settings;
    bool fits = base->ndim >= 2 && down->ndim == base->ndim && up->ndim == base->ndim &&
                down->shape[0] == columns_of(up) &&
                base->shape[0] == (c->is_transposed ? columns_of(down) : up->shape[0]) &&
                columns_of(base) == (c->is_transposed ? up->shape[0] : columns_of(down));
    if (!fits)
        return wk_fail(WICK_ERROR_SHAPE, "it is %s, which lora_A %s and lora_B %s do not fit%s",
                       wk_stored_shape_text(&c->base->array).chars,
                       wk_stored_shape_text(&c->down->array).chars,
                       wk_stored_shape_text(&c->up->array).chars,
                       s->is_transposed ? " under fan_in_fan_out" : "");
    return (s->has_ranks && down->shape[0] > 0) || (double)down->shape[0] == s->rank ||
           wk_fail(WICK_ERROR_SHAPE, "its lora_A is %s, and " CONFIG " gives the rank %g",
                   wk_stored_shape_text(&c->down->array).chars, s->rank);
}

/* ---- The merge ---- */

static wick_tensor *as(wick_scope *scope, wick_tensor *x, wick_dtype dtype) {
    return wick_own(scope, wick_to(x, WICK_OPTS(wick_to_opts, .dtype = WICK_DTYPE(dtype))));
}

static wick_tensor *matrix_of(wick_scope *scope, const change *c, const wk_entry *entry,
                              wick_dtype dtype) {
    wick_tensor *x = as(scope, wick_own(scope, wk_load_entry(c->all->adapter, entry, true)), dtype);
    return wick_own(scope, wick_flatten(x, WICK_OPTS(wick_flatten_opts, .start_dim = WICK_INT(1))));
}

static wick_tensor *merged(void *context) {
    const change *c = context;
    const wick_entry *about = &c->base->about;
    wick_dtype work = wk_working_float(about->dtype);
    wick_scope *scope = wick_scope_new_fusing();
    if (!scope) return NULL;
    wick_tensor *x = wick_own(scope, c->whole ? wk_load_entry(c->all->adapter, c->whole, true)
                                              : wk_load_entry(c->all->base, c->base, true));
    if (x && c->down) {
        double rank = (double)c->down->about.shape[0];
        double scale =
            c->all->settings.alpha / (c->all->settings.scales_by_root ? sqrt(rank) : rank);
        wick_tensor *down = matrix_of(scope, c, c->down, work),
                    *up = matrix_of(scope, c, c->up, work);
        wick_tensor *delta = c->is_transposed ? wick_matmul(wick_own(scope, wick_t(down, NULL)),
                                                            wick_own(scope, wick_t(up, NULL)), NULL)
                                              : wick_matmul(up, down, NULL);
        delta = wick_own(scope, wick_reshape(wick_own(scope, delta),
                                             WICK_INT_ARRAY(about->shape, about->ndim), NULL));
        x = wick_own(scope, wick_add(as(scope, x, work), delta,
                                     WICK_OPTS(wick_add_opts, .alpha = WICK_FLOAT(scale))));
    }
    x = wick_retain(as(scope, x, about->dtype));
    wick_scope_free(scope);
    return x;
}

static bool is_changed(const change *c) { return c->whole || c->down || c->up; }

/* transformers does not save an output layer that is the embedding. */
static bool is_output_layer_too(const merging *all, const char *name) {
    return !all->settings.gives_no_words && find_in_base(all->base, "lm_head.weight") < 0 &&
           fnmatch("?(*.)@(embed_tokens|wte|shared).weight", name, FNM_EXTMATCH) == 0;
}

static bool add_tensor(wick_archive *archive, merging *all, int64_t index) {
    change *c = &all->changes[index];
    const wick_entry *about = &c->base->about;
    if (about->tied_to >= 0 && (is_changed(c) || is_changed(&all->changes[about->tied_to])))
        return wk_fail(WICK_ERROR_UNSUPPORTED,
                       "it is tied to '%s', so the adapter cannot change one of them alone",
                       wk_quote_name(all->changes[about->tied_to].base->about.name).chars);
    if (is_changed(c) && is_output_layer_too(all, about->name))
        return wk_fail(WICK_ERROR_UNSUPPORTED,
                       "the base has no lm_head.weight, so that is tied to it, and the adapter "
                       "cannot change one of them alone");
    if (!is_changed(c)) return wick_archive_add_entry(archive, NULL, all->base, index) == WICK_OK;
    wick_tensor *meta =
        check(c) ? wick_meta(WICK_INT_ARRAY(about->shape, about->ndim), about->dtype, NULL) : NULL;
    bool ok = meta && wick_archive_add_later(archive, about->name, meta, merged, c) == WICK_OK;
    wick_release(meta);
    return ok;
}

static bool add_tensors(wick_archive *archive, merging *all) {
    const wk_entries *base = &all->base->entries, *adapter = &all->adapter->entries;
    if (adapter->count == 0) return wk_only_entry(all->adapter);
    for (int64_t i = 0; i < base->count; i++) all->changes[i] = (change){all, base->items[i]};
    for (int64_t i = 0; i < adapter->count; i++)
        if (!pair(all, adapter->items[i])) return wk_blame_entry(all->adapter, adapter->items[i]);
    for (int64_t i = 0; i < base->count; i++)
        if (!add_tensor(archive, all, i)) return wk_blame_entry(all->base, base->items[i]);
    return true;
}

wick_archive *wick_archive_with_lora(const wick_archive *base, const char *folder,
                                     const wick_load_opts *opts) {
    wick_load_opts given;
    if (!wk_present(base, "archive") || !wk_present(folder, "folder") ||
        !wk_read_load_options(&given, opts))
        return NULL;
    wick_load_opts reading = {sizeof reading, .warn = given.warn, .context = given.context,
                              .open = given.open, .strict = true};
    wick_archive *archive = wick_archive_new_like(base);
    merging *all =
        archive ? wk_calloc(1, sizeof *all + (size_t)base->entries.count * sizeof *all->changes)
                : NULL;
    if (all) {
        all->base = base;
        archive->own = all;
        archive->free_own = free_merging;
    }
    return wk_keep_archive_if(archive, all && read_settings(&all->settings, folder, &reading) &&
                                           (all->adapter = wk_open_archive(folder, &reading)) &&
                                           add_tensors(archive, all));
}
