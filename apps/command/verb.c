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
    size_t count;
    const wick_arg *args = command_args(self, &count);
    return args && command_give_list(self, wick_call(self->verb.op, args, count));
}

static verb verb_of(const wick_op *op) {
    verb made = {.schema = *wick_op_schema(op),
                 .op = op,
                 .run = run_op,
                 .places_operands = true,
                 .gives_tensors = true};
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
    index -= op_count;
    for (const verb *const *entry = verb_table; *entry; entry++) {
        if (index-- > 0) continue;
        *found = **entry;
        return true;
    }
    return verb_maker_at(index, found);
}

const char *verb_name_in_group(const verb *self) {
    const char *space = strchr(self->schema.name, ' ');
    return space ? space + 1 : NULL;
}

static bool has_name_in_group(const verb *self, const char *name) {
    return verb_name_in_group(self) && strcmp(verb_name_in_group(self), name) == 0;
}

bool verb_find_in_group(const char *name, verb *found) {
    for (const verb *const *entry = verb_table; *entry; entry++) {
        if (!has_name_in_group(*entry, name)) continue;
        *found = **entry;
        return true;
    }
    verb each;
    for (size_t i = 0; verb_maker_at(i, &each); i++) {
        if (!has_name_in_group(&each, name)) continue;
        *found = each;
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
    for (const wick_param *param = self->params; param && param->name; param++)
        if (index-- == 0) return param;
    return self->kind ? wick_op_param(self->kind, index) : NULL;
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
