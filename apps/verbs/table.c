/* Finding a verb among the library's ops and the verbs of this folder. */
#include <string.h>

#include "command/each.h"
#include "verbs/verbs.h"

#define ADDRESS_OF(name) &verb_##name,

static const verb *const defined[] = {EACH_VERB(ADDRESS_OF)};
enum { DEFINED_COUNT = sizeof defined / sizeof(const verb *) };

static bool own_verb_at(size_t index, verb *found) {
    const verb *own = index < DEFINED_COUNT ? defined[index] : verb_maker_at(index - DEFINED_COUNT);
    if (!own) return false;
    *found = *own;
    if (!found->schema.family) found->schema.family = "verb";
    return true;
}

static wick_list *call_op(command *self, const wick_arg *args, size_t count) {
    return wick_call(self->verb.op, args, count);
}

static bool run_op(command *self) {
    const wick_schema *schema = &self->verb.schema;
    bool is_pointwise = strcmp(schema->family, "pointwise") == 0 ||
                        (strcmp(schema->family, "comparison") == 0 && !schema->gives_verdict);
    size_t count;
    const wick_arg *args = command_args(self, &count);
    return args && each_run(self, call_op, args, count, is_pointwise);
}

static bool op_as_verb(const wick_op *op, verb *found) {
    if (!op) return false;
    const wick_param *first = wick_op_param(op, 0);
    *found = (verb){.schema = *wick_op_schema(op),
                    .op = op,
                    .run = run_op,
                    .places_operands = true,
                    .gives_tensors = true,
                    .maps_checkpoints = first && first->role == WICK_OPERAND};
    for (size_t i = 0; wick_op_param(op, i); i++)
        if (wick_op_param(op, i)->type == WICK_PARAM_GENERATOR) found->need = NEEDS_DAEMON;
    return true;
}

bool verb_at(size_t index, verb *found) {
    if (op_as_verb(wick_op_at(index), found)) return true;
    size_t op_count = 0;
    while (wick_op_at(op_count)) op_count++;
    return own_verb_at(index - op_count, found);
}

bool verb_find_in_group(const char *name, verb *found) {
    verb each;
    for (size_t i = 0; own_verb_at(i, &each); i++)
        if (verb_name_in_group(&each) && strcmp(verb_name_in_group(&each), name) == 0)
            return own_verb_at(i, found);
    return false;
}

bool verb_find(const char *name, verb *found) {
    for (size_t i = 0; i < DEFINED_COUNT; i++)
        if (strcmp(defined[i]->schema.name, name) == 0) return own_verb_at(i, found);
    return op_as_verb(wick_op_find(name), found);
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
