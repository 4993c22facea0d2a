/* Symbolic sizes in a command: from words, and to text. Values live as long as the command. */
#pragma once

#include "command/command.h"

/* NULL without memory, which the library's functions pass on. */
wick_sym_context *symbols_context(command *self);

typedef struct binding_list {
    wick_binding *items;
    size_t count;
} binding_list;

/* The verb's --bind B=2,T=5; empty if that was not given. */
bool symbols_read_bindings(command *self, binding_list *bindings);

/* As wick_sym_format writes it. */
void symbols_put(text *out, wick_value value);

/* An integer or a list of them as JSON, where what is symbolic is a string: ["B*T",64]. */
void symbols_put_json(text *out, wick_value sizes);
