#include "command/symbols.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "command/values.h"

wick_sym_context *symbols_context(command *self) {
    if (!self->symbols) self->symbols = wick_sym_context_new();
    return self->symbols;
}

static bool read_binding(char *pair, wick_binding *binding) {
    pair += strspn(pair, " ");
    binding->name = strsep(&pair, "=");
    const char *end = binding->name;
    while (isalnum((unsigned char)*end) || *end == '_') end++;
    return pair && !*end && end > binding->name && !isdigit((unsigned char)*binding->name) &&
           value_as_integer(pair, &binding->value);
}

bool symbols_read_bindings(command *self, binding_list *bindings) {
    *bindings = (binding_list){0};
    const char *word = command_value(self, "bind").as.string;
    if (!word) return true;
    size_t length = strlen(word);
    char *rest = command_allocate(self, length + 1, 1);
    bindings->items = command_allocate(self, length / 2 + 1, sizeof(wick_binding));
    if (!rest || !bindings->items) return false;
    memcpy(rest, word, length + 1);
    while (rest) {
        wick_binding *added = &bindings->items[bindings->count++];
        if (!read_binding(strsep(&rest, ","), added))
            return problem_set(&self->why,
                               "--bind must be names with 64-bit integers, such as B=2,T=5, "
                               "got '" WORD "'",
                               word);
        for (const wick_binding *earlier = bindings->items; earlier < added; earlier++)
            if (strcmp(earlier->name, added->name) == 0)
                return problem_set(&self->why, "--bind gives " WORD " twice", added->name);
    }
    return true;
}

void symbols_put(text *out, wick_value value) {
    size_t length = wick_sym_format(value, NULL, 0);
    char *formatted = malloc(length + 1);
    if (formatted && wick_sym_format(value, formatted, length + 1) > 0)
        text_add(out, formatted, length);
    else
        out->failed = true;
    free(formatted);
}

/* An expression has nothing that JSON escapes. */
static void put_size(text *out, wick_sym size) {
    const char *quote = wick_sym_is_plain(size, NULL) ? "" : "\"";
    text_put(out, quote);
    symbols_put(out, WICK_SYM(size));
    text_put(out, quote);
}

void symbols_put_json(text *out, wick_value sizes) {
    if (sizes.kind == WICK_VALUE_SYM) {
        put_size(out, wick_value_sym(sizes));
    } else if (sizes.kind == WICK_VALUE_SYMS) {
        for (int i = 0; i < sizes.count; i++) {
            text_put(out, i ? "," : "[");
            put_size(out, sizes.as.syms[i]);
        }
        text_put(out, "]");
    } else {
        symbols_put(out, sizes);
    }
}
