/* Usage lines and --help, wrapped to the page. */
#include "command/help.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { PAGE_WIDTH = 80, MEANING_COLUMN = 26 };

label help_label(const wick_param *param) {
    label name;
    bool flag = param->role == WICK_OPTION;
    snprintf(name.text, sizeof name.text, "%s%s", flag ? "--" : "", param->name);
    for (char *c = name.text; !flag && *c; c++) *c = (char)toupper((unsigned char)*c);
    return name;
}

static const char *string_placeholder(const wick_param *param) {
    static const char *const by_name[][2] = {
        {"bind", "NAME=INT,..."}, {"cols", "NAME,..."},     {"inputs", "HANDLE,..."},
        {"input", "SHAPE"},       {"match", "GLOB"},        {"comment", "TEXT"},
        {"na", "TEXT"},           {"sep", "CHAR"},          {"decimal", "CHAR"},
        {"quote", "CHAR"},        {"rename", "REGEX=TEXT"}, {"metadata", "KEY=VALUE"},
        {"shard", "SIZE"},        {"lora", "FOLDER"},       {"from", "FILE"},
        {"sort", "COLUMN"},       {"dtype", "DTYPE"}};
    for (size_t i = 0; i < sizeof by_name / sizeof *by_name; i++)
        if (strcmp(param->name, by_name[i][0]) == 0) return by_name[i][1];
    return param == &output_flags[OUTPUT_FILE] ? "FILE" : "NAME";
}

static const char *placeholder(const wick_param *param) {
    switch (param->type) {
    case WICK_PARAM_INT:
    case WICK_PARAM_SIZE: return "INT";
    case WICK_PARAM_INTS:
    case WICK_PARAM_SIZES: return "INTS";
    case WICK_PARAM_FLOAT:
    case WICK_PARAM_NUMBER: return "NUMBER";
    case WICK_PARAM_DTYPE: return "DTYPE";
    case WICK_PARAM_STRING: return string_placeholder(param);
    default: return "TENSOR";
    }
}

void help_syntax(text *out, const wick_param *param) {
    text_put(out, help_label(param).text);
    if (param->role == WICK_OPTION && param->type != WICK_PARAM_BOOL)
        text_print(out, " %s", placeholder(param));
    if (param->type == WICK_PARAM_TENSORS) text_put(out, "...");
}

void help_usage(text *out, const verb *subject) {
    text_print(out, "torch %s", subject->schema.name);
    if (subject->words) text_print(out, " %s", subject->words);
    for (size_t i = 0; verb_param(subject, i); i++) {
        const wick_param *param = verb_param(subject, i);
        text_put(out, param->role == WICK_OPTION ? " [" : " ");
        help_syntax(out, param);
        if (param->role == WICK_OPTION) text_put(out, "]");
    }
}

static void put_default(text *out, wick_value value) {
    if (value.kind == WICK_VALUE_UNSET || (value.kind == WICK_VALUE_BOOL && !value.as.integer))
        return;
    text_put(out, " (default: ");
    switch (value.kind) {
    case WICK_VALUE_FLOAT: text_print(out, "%g", value.as.real); break;
    case WICK_VALUE_DTYPE: text_put(out, wick_dtype_name((wick_dtype)value.as.integer)); break;
    case WICK_VALUE_STRING: text_put(out, value.as.string); break;
    default: text_put_value(out, value);
    }
    text_put(out, ")");
}

void help_meaning(text *out, const wick_param *param) {
    text_put(out, param->help ? param->help : "");
    for (size_t i = 0; param->choices && param->choices[i]; i++)
        text_print(out, "%s%s", i ? ", " : "; one of ", param->choices[i]);
    put_default(out, param->fallback);
}

static void put_lines(text *out, const char *lines, const char *indent, const char *prompt) {
    while (lines && *lines) {
        size_t length = strcspn(lines, "\n");
        text_print(out, "%s%s%.*s\n", indent, prompt, (int)length, lines);
        lines += length + (lines[length] == '\n');
    }
}

void help_example(text *out, const verb *subject, const char *indent) {
    put_lines(out, subject->schema.example, indent, "$ ");
    put_lines(out, subject->schema.example_output, indent, "");
}

/* Continues a line that has reached `margin`, and comes back to it at each break. */
static void put_wrapped(text *out, const char *words, size_t margin) {
    for (size_t column = margin; *words; words += strspn(words, " \n")) {
        size_t length = strcspn(words, " \n");
        /* "default:" stays with what follows it. */
        if (length > 0 && words[length - 1] == ':' && words[length] == ' ')
            length += 1 + strcspn(words + length + 1, " \n");
        if (column > margin && column + 1 + length > PAGE_WIDTH) {
            text_print(out, "\n%*s", (int)margin, "");
            column = margin;
        }
        text_print(out, "%s%.*s", column > margin ? " " : "", (int)length, words);
        column += (column > margin) + length;
        words += length;
    }
    text_put(out, "\n");
}

static void describe_param(text *out, const wick_param *param) {
    size_t start = out->size;
    text_put(out, "  ");
    help_syntax(out, param);
    int gap = MEANING_COLUMN - (int)(out->size - start);
    text_print(out, "%s%*s", gap < 2 ? "\n" : "", gap < 2 ? MEANING_COLUMN : gap, "");
    text meaning = {0};
    help_meaning(&meaning, param);
    out->failed |= meaning.failed;
    put_wrapped(out, meaning.failed ? "" : meaning.data, MEANING_COLUMN);
    text_free(&meaning);
}

void help_describe(text *out, const verb *subject) {
    const wick_schema *schema = &subject->schema;
    text_put(out, "usage: ");
    help_usage(out, subject);
    text_put(out, "\n\n");
    put_wrapped(out, schema->summary, 0);
    if (schema->details) {
        text_put(out, "\n");
        put_wrapped(out, schema->details, 0);
    }
    if (verb_param(subject, 0)) text_put(out, "\n");
    for (size_t i = 0; verb_argument(subject, i); i++)
        describe_param(out, verb_argument(subject, i));
    if (schema->result_dtype) {
        text_put(out, "\nresult dtype: ");
        put_wrapped(out, schema->result_dtype, strlen("result dtype: "));
    }
    if (schema->example) {
        text_put(out, "\nexample:\n");
        help_example(out, subject, "  ");
    }
}
