#include "command/verb.h"

#include <string.h>

#include "command/command.h"

const wick_param output_flags[OUTPUT_FLAG_COUNT] = {
    [OUTPUT_PRINT] = {"print", WICK_OPTION, WICK_PARAM_BOOL, "print values instead of handles"},
    [OUTPUT_META] = {"meta", WICK_OPTION, WICK_PARAM_BOOL, "print them with dtype and shape"},
    [OUTPUT_TSV] = {"tsv", WICK_OPTION, WICK_PARAM_BOOL, "print them as tab-separated rows"},
    [OUTPUT_FILE] = {"out", WICK_OPTION, WICK_PARAM_STRING, "write the result to this file"},
};

static bool run_op(command *self) {
    wick_arg *args = command_allocate(self, self->own_count, sizeof *args);
    if (!args) return false;
    size_t count = 0;
    for (const argument *given = self->arguments; given < self->arguments + self->own_count;
         given++)
        if (given->value.kind != WICK_VALUE_UNSET)
            args[count++] = (wick_arg){given->param->name, given->value};
    return command_give_list(self, wick_call(self->verb.op, args, count));
}

static verb verb_of(const wick_op *op) {
    verb made = {.schema = *wick_op_schema(op), .op = op, .run = run_op, .gives_tensors = true};
    for (size_t i = 0; wick_op_param(op, i); i++)
        if (wick_op_param(op, i)->type == WICK_PARAM_GENERATOR) made.need = NEEDS_DAEMON;
    return made;
}

bool verb_at(size_t index, verb *found) {
    size_t op_count = 0;
    while (op_count <= index && wick_op_at(op_count)) op_count++;
    if (index < op_count) {
        *found = verb_of(wick_op_at(index));
        return true;
    }
    for (size_t i = 0; verb_table[i]; i++) {
        if (op_count + i != index) continue;
        *found = *verb_table[i];
        return true;
    }
    return false;
}

bool verb_find(const char *name, verb *found) {
    for (const verb *const *entry = verb_table; *entry; entry++) {
        if (strcmp((*entry)->schema.name, name) != 0) continue;
        *found = **entry;
        return true;
    }
    const wick_op *op = wick_op_find(name);
    if (op) *found = verb_of(op);
    return op;
}

const wick_param *verb_param(const verb *self, size_t index) {
    if (self->op) return wick_op_param(self->op, index);
    for (size_t i = 0; self->params && self->params[i].name; i++)
        if (i == index) return &self->params[i];
    return NULL;
}

const wick_param *verb_argument(const verb *self, size_t index) {
    size_t own = 0;
    while (verb_param(self, own)) own++;
    if (index < own) return verb_param(self, index);
    return self->gives_tensors && index - own < OUTPUT_FLAG_COUNT ? &output_flags[index - own]
                                                                  : NULL;
}

const char *verb_family_after(const char *previous) {
    const char *next = NULL;
    verb each;
    for (size_t i = 0; verb_at(i, &each); i++)
        if (strcmp(each.schema.family, previous) > 0 &&
            (!next || strcmp(each.schema.family, next) < 0))
            next = each.schema.family;
    return next;
}

bool verb_next_in(const char *family, size_t *index, verb *found) {
    while (verb_at((*index)++, found))
        if (!found->hidden && strcmp(found->schema.family, family) == 0) return true;
    return false;
}
