/* Parsers of numbers, lists, dtypes and bindings. */
#include "command/values.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "command/dims.h"
#include "command/help.h"

/* Reads an integer at `*next` and moves past it. */
static bool take_integer(const char **next, int64_t *integer) {
    if (!isdigit((unsigned char)(*next)[**next == '-' || **next == '+'])) return false;
    char *end;
    errno = 0;
    *integer = strtoll(*next, &end, 10);
    *next = end;
    return errno == 0;
}

bool value_as_integer(const char *word, int64_t *integer) {
    return take_integer(&word, integer) && !*word;
}

static bool as_bool(const char *word, wick_value *value) {
    *value = WICK_BOOL(strcasecmp(word, "true") == 0);
    return value->as.integer || strcasecmp(word, "false") == 0;
}

static bool as_float(const char *word, wick_value *value) {
    /* strtod would also take leading space, hexadecimal and nan(...). */
    if (isspace((unsigned char)*word) || strpbrk(word, "xX(")) return false;
    char *end;
    *value = WICK_FLOAT(strtod(word, &end));
    return end > word && !*end;
}

static bool as_integer(const char *word, wick_value *value) {
    *value = WICK_INT(0);
    return value_as_integer(word, &value->as.integer);
}

bool value_as_number(const char *word, wick_value *number) {
    return as_bool(word, number) || as_integer(word, number) || as_float(word, number);
}

static const char *skip_space(const char *next) { return next + strspn(next, " \t\r\n"); }

bool word_is_json(const char *word) { return *skip_space(word) == '[' || *skip_space(word) == '{'; }

static bool take_pattern(const char **next, int64_t *size) {
    if (isdigit((unsigned char)**next)) return take_integer(next, size);
    *size = ANY_SIZE;
    return *(*next)++ == '*';
}

bool value_as_list(const char *word, bool is_pattern, int64_t *items, wick_value *list) {
    const char *next = skip_space(word);
    bool brackets = *next == '[';
    next = skip_space(next + brackets);
    int32_t count = 0;
    for (bool more = !brackets || *next != ']'; more; next = skip_space(next + more)) {
        if (!(is_pattern ? take_pattern : take_integer)(&next, &items[count++])) return false;
        next = skip_space(next);
        more = *next == ',';
    }
    *list = WICK_INT_ARRAY(items, count);
    return brackets ? *next == ']' && !*skip_space(next + 1) : !*next;
}

static bool refuse(command *self, const argument *given, const char *expected) {
    return problem_set(&self->why, "%s must be %s, got '" WORD "'", help_label(given->param).text,
                       expected, given->words.items[0]);
}

static bool parse_expression(command *self, argument *given, bool list, const char *expected) {
    given->value = wick_sym_parse(command_symbols(self), given->words.items[0]);
    wick_value_kind kind = given->value.kind;
    if (kind == WICK_VALUE_INT || kind == WICK_VALUE_SYM ||
        (list && (kind == WICK_VALUE_INTS || kind == WICK_VALUE_SYMS)))
        return true;
    refuse(self, given, expected);
    return kind == WICK_VALUE_UNSET && problem_add(&self->why, ": %s", wick_error_message());
}

/* An integer, or with `list` several. A size may also be an expression. */
static bool parse_integers(command *self, argument *given, bool list) {
    const char *word = given->words.items[0];
    if (as_integer(word, &given->value)) return true;
    int64_t *items = command_allocate(self, strlen(word) / 2 + 1, sizeof *items);
    if (!items) return false;
    if (list && value_as_list(word, false, items, &given->value)) return true;
    const char *expected =
        list ? "a list of 64-bit integers, such as [0,2] or 0,2" : "a 64-bit integer";
    if (given->param->type != WICK_PARAM_SIZE && given->param->type != WICK_PARAM_SIZES)
        return refuse(self, given, expected);
    return parse_expression(self, given, list,
                            list ? "a list of integers or integer expressions"
                                 : "an integer or an integer expression");
}

bool values_suggest_dtype(command *self, const char *word) {
    const char *dot = strrchr(word, '.'), *nearest = NULL;
    if (dot) word = dot + 1; /* as in torch.float32 */
    for (int dtype = WICK_BOOL8; wick_dtype_name((wick_dtype)dtype); dtype++)
        nearest = wick_nearer_name(word, nearest, wick_dtype_name((wick_dtype)dtype));
    return nearest && problem_add(&self->why, " (did you mean %s?)", nearest);
}

static bool parse_dtype(command *self, argument *given) {
    given->value = WICK_DTYPE(wick_dtype_from_name(given->words.items[0]));
    if (given->value.as.integer != WICK_NO_DTYPE) return true;
    problem names = {"a dtype ("};
    for (int dtype = WICK_BOOL8; wick_dtype_name((wick_dtype)dtype); dtype++)
        problem_add(&names, "%s%s", dtype > WICK_BOOL8 ? " " : "",
                    wick_dtype_name((wick_dtype)dtype));
    problem_add(&names, ")");
    refuse(self, given, names.text);
    return values_suggest_dtype(self, given->words.items[0]);
}

static bool parse(command *self, argument *given) {
    const char *word = given->words.items[0];
    wick_value *value = &given->value;
    if (dims_are_named(self, given)) return true;
    switch (given->param->type) {
    case WICK_PARAM_BOOL: return as_bool(word, value) || refuse(self, given, "true or false");
    case WICK_PARAM_INT:
    case WICK_PARAM_SIZE: return parse_integers(self, given, false);
    case WICK_PARAM_INTS:
    case WICK_PARAM_SIZES: return parse_integers(self, given, true);
    case WICK_PARAM_FLOAT: return as_float(word, value) || refuse(self, given, "a number");
    case WICK_PARAM_NUMBER:
        if (value_as_number(word, value)) return true;
        return given->param->symbolic ? parse_expression(self, given, false, "a number")
                                      : refuse(self, given, "a number");
    case WICK_PARAM_DTYPE: return parse_dtype(self, given);
    case WICK_PARAM_STRING: *value = WICK_STRING(word); return true;
    default: return true;
    }
}

bool values_parse(command *self) {
    for (size_t i = 0; i < self->argument_count; i++)
        if (self->arguments[i].words.count > 0 && !parse(self, &self->arguments[i])) return false;
    return true;
}

static bool read_binding(char *pair, wick_binding *binding) {
    pair += strspn(pair, " ");
    binding->name = strsep(&pair, "=");
    const char *end = binding->name;
    while (isalnum((unsigned char)*end) || *end == '_') end++;
    return pair && !*end && end > binding->name && !isdigit((unsigned char)*binding->name) &&
           value_as_integer(pair, &binding->value);
}

bool values_read_bindings(command *self, binding_list *bindings) {
    *bindings = (binding_list){0};
    const char *word = command_string(self, "bind");
    if (!word) return true;
    char *rest = command_copy(self, word, strlen(word));
    bindings->items = command_allocate(self, strlen(word) / 2 + 1, sizeof(wick_binding));
    if (!rest || !bindings->items) return false;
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
