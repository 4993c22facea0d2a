/* What llama.cpp's converter does to a model of Hugging Face, short of quantising it. */
#include "base/error.h"
#include "base/memory.h"
#include "io/formats/gguf/gguf.h"

#include <stdlib.h>
#include <wick/ops.h>
#include <wick/scope.h>

typedef enum change { SAME, TRANSPOSED, QUERY_HEADS, KEY_HEADS, DROPPED } change;

/* A module, without any prefix of the model's and without its layer; and what it becomes. */
typedef struct rule {
    const char *module, *becomes;
    change change;
} rule;

static const rule llama_rules[] = {
    {"embed_tokens", "token_embd"},
    {"norm", "output_norm"},
    {"lm_head", "output"},
    {"input_layernorm", "attn_norm"},
    {"self_attn.q_proj", "attn_q", QUERY_HEADS},
    {"self_attn.k_proj", "attn_k", KEY_HEADS},
    {"self_attn.v_proj", "attn_v"},
    {"self_attn.o_proj", "attn_output"},
    {"self_attn.q_norm", "attn_q_norm"},
    {"self_attn.k_norm", "attn_k_norm"},
    {"self_attn.rotary_emb", "", DROPPED},
    {"post_attention_layernorm", "ffn_norm"},
    {"mlp.gate_proj", "ffn_gate"},
    {"mlp.up_proj", "ffn_up"},
    {"mlp.down_proj", "ffn_down"},
    {0},
};

static const rule gpt2_rules[] = {
    {"wte", "token_embd"},
    {"wpe", "position_embd"},
    {"ln_f", "output_norm"},
    {"lm_head", "output"},
    {"ln_1", "attn_norm"},
    {"attn", "", DROPPED}, /* its causal masks */
    {"attn.c_attn", "attn_qkv", TRANSPOSED},
    {"attn.c_proj", "attn_output", TRANSPOSED},
    {"ln_2", "ffn_norm"},
    {"mlp.c_fc", "ffn_up", TRANSPOSED},
    {"mlp.c_proj", "ffn_down", TRANSPOSED},
    {0},
};

static const struct architecture {
    const char *name, *body, *layers;
    const rule *rules;
    bool interleaves; /* the two halves of each head, for its rotary embedding */
} architectures[] = {
    {"llama", "model.", "layers.", llama_rules, true},
    {"qwen2", "model.", "layers.", llama_rules},
    {"qwen3", "model.", "layers.", llama_rules},
    {"gpt2", "transformer.", "h.", gpt2_rules},
};

typedef struct interleaving {
    const wick_archive *archive;
    int64_t index, heads;
} interleaving;

static wick_tensor *interleave(void *context) {
    const interleaving *job = context;
    const wick_entry *about = wick_archive_entry(job->archive, job->index);
    int64_t half = about->shape[0] / job->heads / 2;
    wick_scope *scope = wick_scope_new();
    wick_tensor *x = wick_own(scope, wick_archive_load(job->archive, job->index));
    x = wick_own(scope, wick_reshape(x, WICK_INTS(job->heads, 2, half, -1), NULL));
    x = wick_own(scope, wick_transpose(x, 1, 2, NULL));
    x = wick_reshape(x, WICK_INT_ARRAY(about->shape, about->ndim), NULL);
    wick_scope_free(scope);
    return x;
}

typedef struct renaming {
    wick_archive *result;
    const wick_archive *original, *gguf;
    const struct architecture *architecture;
} renaming;

/* NULL if the name is not known. */
static const rule *rename_as(const struct architecture *model, const char *name,
                             wk_phrase *renamed) {
    const char *start = wk_without_prefix(name, model->body),
               *number = wk_without_prefix(start, model->layers);
    int digits = number > start ? (int)wk_min((int64_t)strspn(number, "0123456789"), 9) : 0;
    const char *module = digits && number[digits] == '.' ? number + digits + 1 : start;
    const char *suffix = strrchr(module, '.');
    const rule *found = model->rules;
    while (suffix && found->module &&
           !wk_span_is((wk_span){module, (size_t)(suffix - module)}, found->module))
        found++;
    if (!suffix || !found->module) return NULL;
    *renamed = wk_phrase_of("%s%.*s%s%s", module > start ? "blk." : "",
                            module > start ? digits + 1 : 0, number, found->becomes, suffix);
    return found;
}

static int64_t heads_of(const renaming *r, change kind) {
    const wk_metadata *notes = &r->gguf->metadata;
    int64_t heads = wk_gguf_number(notes, "llama.attention.head_count", 0);
    if (!r->architecture || !r->architecture->interleaves ||
        (kind != QUERY_HEADS && kind != KEY_HEADS))
        return 0;
    return kind == KEY_HEADS ? wk_gguf_number(notes, "llama.attention.head_count_kv", heads)
                             : heads;
}

static bool add_changed(const renaming *r, int64_t index, const char *name, change kind) {
    wk_entry entry = *r->original->entries.items[index];
    wk_stored_array *array = &entry.array;
    int64_t heads = heads_of(r, kind), rows = array->ndim ? array->size[0] : 0;
    wk_layout layout;
    if (heads > 0 && rows > 0 && rows % heads == 0 && rows / heads % 2 == 0) {
        interleaving *job = (interleaving *)r->result->own + index;
        *job = (interleaving){r->original, index, heads};
        entry = (wk_entry){entry.about, .make = interleave, job, .array = *array};
    } else if (kind == TRANSPOSED && array->ndim == 2 && !entry.tensor && !entry.make &&
               wk_elements_in_item(array->type) == 1 && wk_stored_layout(array, &layout)) {
        array->order = WK_STRIDED;
        for (int d = 0; d < 2; d++) {
            array->size[d] = sym_value(layout.size[!d]);
            array->stride[d] = sym_value(layout.stride[!d]);
        }
    }
    return wk_archive_add_copy(r->result, wk_span_of(name), &entry);
}

static bool is_tied(const wick_archive *archive, int64_t index) {
    bool found = archive->entries.items[index]->about.tied_to >= 0;
    for (int64_t i = index; !found && i < archive->entries.count; i++)
        found = archive->entries.items[i]->about.tied_to == index;
    return found;
}

/* Either file may leave out an output layer that is the embedding. */
static bool add_all(const renaming *r) {
    for (int64_t i = 0; i < r->original->entries.count; i++) {
        const wick_entry *about = &r->original->entries.items[i]->about;
        wk_phrase name;
        const rule *found = r->architecture ? rename_as(r->architecture, about->name, &name) : NULL;
        if (found && (found->change == DROPPED ||
                      (strcmp(name.chars, "output.weight") == 0 && is_tied(r->original, i) &&
                       !wk_entry_named(r->gguf, name.chars))))
            continue;
        if (!add_changed(r, i, found ? name.chars : about->name, found ? found->change : SAME))
            return false;
    }
    const wk_entry *words = wk_entry_named(r->result, "token_embd.weight");
    return !r->architecture || !words || wk_entry_named(r->original, "token_embd.weight") ||
           wk_entry_named(r->result, "output.weight") ||
           !wk_entry_named(r->gguf, "output.weight") ||
           wk_archive_add_copy(r->result, wk_span_of("output.weight"), words);
}

bool wick_archive_is_gguf(const wick_archive *archive) {
    return archive && archive->typed_metadata.data;
}

wick_archive *wick_archive_as_gguf(const wick_archive *original, const wick_archive *gguf) {
    if (!wk_present(original, "the original") || !wk_present(gguf, "the GGUF")) return NULL;
    const char *name = wk_find_note(&gguf->metadata, "general.architecture");
    renaming r = {wick_archive_new_like(original), original, gguf};
    for (size_t i = 0; name && i < WK_COUNT(architectures); i++)
        if (strcmp(name, architectures[i].name) == 0) r.architecture = &architectures[i];
    if (!r.result) return NULL;
    r.result->own = wk_calloc((size_t)original->entries.count + 1, sizeof(interleaving));
    r.result->free_own = free;
    return wk_keep_archive_if(
        r.result, r.result->own && wk_copy_unread_tensors(r.result, original) && add_all(&r));
}
