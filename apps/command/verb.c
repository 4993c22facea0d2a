/* Walking a verb's parameters. */
#include "command/verb.h"

#include <string.h>

const wick_param output_flags[OUTPUT_FLAG_COUNT] = {
    [OUTPUT_PRINT] = OPTION("print", BOOL, "print values instead of handles"),
    [OUTPUT_META] = OPTION("meta", BOOL, "print them with dtype and shape"),
    [OUTPUT_TSV] = OPTION("tsv", BOOL, "print them as tab-separated rows"),
    [OUTPUT_FILE] = OPTION("out", STRING, "write the result to this file"),
    [OUTPUT_MATCH] = OPTION("match", STRING, "of a checkpoint, only the names that match"),
    [OUTPUT_KEEP] = OPTION("keep", BOOL, "copy the first checkpoint's other tensors"),
};

const char *verb_name_in_group(const verb *self) {
    const char *space = strchr(self->schema.name, ' ');
    return space ? space + 1 : NULL;
}

const wick_param *verb_param(const verb *self, size_t index) {
    for (const wick_param *param = self->params; param && param->name; param++)
        if (index-- == 0) return param;
    const wick_op *table = self->op ? self->op : self->kind;
    const wick_param *param;
    for (size_t i = 0; table && (param = wick_op_param(table, i)); i++)
        if (param->type != WICK_PARAM_GENERATOR && index-- == 0) return param;
    return NULL;
}

const wick_param *verb_argument(const verb *self, size_t index) {
    size_t own = 0;
    while (verb_param(self, own)) own++;
    if (index < own) return verb_param(self, index);
    return index - own < verb_output_flag_count(self) ? &output_flags[index - own] : NULL;
}
