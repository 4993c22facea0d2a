#include "line.h"

#include "sweep.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 32, MAX_TEXT = 256 };

static struct {
    char text[MAX_TEXT];
    wick_scope *scope;
    wick_sym_context *lists;
} held;

/* Cuts the text at spaces and drops the quotes around a word. The words end with NULL. */
static void split(char *text, char **words) {
    for (char *rest = NULL; (*words = strtok_r(text, " ", &rest)); text = NULL, words++) {
        if (**words != '\'') continue;
        *strrchr(*words, '\'') = '\0';
        ++*words;
    }
}

static bool is(const char *word, const char *text) { return word && strcmp(word, text) == 0; }
static bool ends_command(const char *word) { return !word || is(word, "|") || is(word, "&&"); }
static bool is_flag(const char *word) { return strncmp(word, "--", 2) == 0; }

static wick_value read_number(const char *word) {
    if (is(word, "true") || is(word, "false")) return WICK_BOOL(is(word, "true"));
    char *end;
    int64_t integer = strtoll(word, &end, 10);
    return *end ? WICK_FLOAT(strtod(word, NULL)) : WICK_INT(integer);
}

static wick_tensor *read_sample(char *word) {
    char *shape = strchr(word, '['), *rest = strchr(word, ']') + 1;
    double scale = *rest == '<' ? strtod(rest + 1, &rest) : 1;
    bool transposed = *rest == '\'';
    *strchr(word, ']') = '\0';
    *shape++ = '\0';
    wick_tensor *tensor =
        sample(wick_dtype_from_name(word), wick_sym_parse(held.lists, shape), scale);
    return transposed ? wick_transpose(wick_own(held.scope, tensor), 0, -1, NULL) : tensor;
}

static wick_tensor *read_tensor(char *word, wick_dtype dtype) {
    if (!strchr(word, '[')) return wick_number(read_number(word));
    if (isalpha((unsigned char)*word)) return read_sample(word);
    return wick_from_json(word, strlen(word), WICK_OPTS(wick_load_opts, .default_dtype = dtype));
}

static void add_tensor(line *call, int at, wick_tensor *tensor) {
    MUST(tensor && call->tensor_count < MAX_LINE_TENSORS);
    wick_value *value = &call->values[at];
    if (value->count++ == 0) call->first_tensor[at] = call->tensor_count;
    bool is_list = call->op->params[at].type == WICK_PARAM_TENSORS;
    value->kind = is_list ? WICK_VALUE_TENSORS : WICK_VALUE_TENSOR;
    call->tensors[call->tensor_count++] = tensor;
}

static void read_value(line *call, int at, char *word) {
    MUST(word);
    wick_value *value = &call->values[at];
    wick_dtype literal = WICK_FLOAT32;
    switch (call->op->params[at].type) {
    case WICK_PARAM_INTS:
    case WICK_PARAM_SIZES: *value = wick_sym_parse(held.lists, word); return;
    case WICK_PARAM_DTYPE: *value = WICK_DTYPE(wick_dtype_from_name(word)); return;
    case WICK_PARAM_STRING: *value = WICK_STRING(word); return;
    case WICK_PARAM_INDEX: literal = WICK_INT64; break;
    case WICK_PARAM_REALS: literal = WICK_FLOAT64; break;
    case WICK_PARAM_TENSOR:
    case WICK_PARAM_TENSORS: break;
    default: *value = read_number(word); return;
    }
    add_tensor(call, at, wick_own(held.scope, read_tensor(word, literal)));
}

static int position_of(const wick_op *op, const char *name) {
    for (int at = 0; at < op->param_count; at++) {
        if (is(name, op->params[at].name)) return at;
    }
    complain("%s has no parameter %s", op->schema.name, name);
}

/* `piped` fills the first operand. */
static line read_arguments(const wick_op *op, char **words, wick_tensor *piped) {
    MUST(op->param_count < MAX_LINE_ARGS);
    line call = {op};
    int next = 0;
    if (piped) add_tensor(&call, next++, piped);
    for (; !ends_command(*words) && !is(*words, "--print"); words++) {
        if (is(*words, "$m")) continue;
        if (!is_flag(*words)) {
            read_value(&call, next, *words);
            next += op->params[next].type != WICK_PARAM_TENSORS;
            continue;
        }
        int at = position_of(op, *words + 2);
        if (op->params[at].type == WICK_PARAM_BOOL)
            call.values[at] = WICK_BOOL(true);
        else
            read_value(&call, at, *++words);
    }
    return call;
}

/* The one verb that examples pipe from. */
static wick_tensor *read_tensor_verb(char **words) {
    MUST(words[0]);
    wick_dtype dtype = is(words[1], "--dtype") ? wick_dtype_from_name(words[2]) : WICK_FLOAT32;
    return wick_own(held.scope, read_tensor(words[0], dtype));
}

static char **next_command(char **words) {
    while (!ends_command(*words)) words++;
    return *words ? words + 1 : NULL;
}

line line_read(const char *text, const wick_op *op) {
    wick_scope_free(held.scope);
    wick_sym_context_free(held.lists);
    MUST(strlen(text) < MAX_TEXT && (held.scope = wick_scope_new()) &&
         (held.lists = wick_sym_context_new()));
    char *all[MAX_WORDS] = {0};
    split(memcpy(held.text, text, strlen(text) + 1), all);
    wick_tensor *piped = NULL;
    for (char **words = all; words && *words; words = next_command(words)) {
        while (is(*words, "torch") || is(*words, "nn")) words++;
        if (op && is(*words, op->schema.name)) return read_arguments(op, words + 1, piped);
        if (is(*words, "tensor")) piped = read_tensor_verb(words + 1);
        if (is(*words, "tensor") || is(*words, "manual_seed")) continue;
        const wick_op *named = wick_op_find(*words);
        MUST(named);
        line call = read_arguments(named, words + 1, piped);
        if (!next_command(words)) return call;
        MUST(piped = wick_list_get(wick_own_list(held.scope, line_call(&call)), 0));
    }
    complain("'%s' does not call its op", text);
}

size_t line_args(const line *call, wick_arg args[MAX_LINE_ARGS]) {
    size_t count = 0;
    for (int at = 0; at < call->op->param_count; at++) {
        wick_value value = call->values[at];
        wick_tensor *const *tensors = &call->tensors[call->first_tensor[at]];
        if (value.kind == WICK_VALUE_TENSOR) value = WICK_TENSOR(*tensors);
        if (value.kind == WICK_VALUE_TENSORS) value.as.tensors = tensors;
        if (value.kind) args[count++] = (wick_arg){call->op->params[at].name, value};
    }
    if (call->out.kind) args[count++] = (wick_arg){"out", call->out};
    return count;
}

wick_list *line_call(const line *call) {
    wick_arg args[MAX_LINE_ARGS];
    size_t count = line_args(call, args);
    wick_manual_seed(0);
    return wick_call(call->op, args, count);
}
