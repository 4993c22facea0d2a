/* `torch man-page`: torch(1), with an entry for every op and verb. */
#include <wick/runtime.h>

#include "command/help.h"
#include "verbs/verbs.h"

static const unsigned char opening[] = {
#include "torch.1.in.inc"
};

/* As lines that roff prints as they are, with `code` in bold unless `literal`. */
static void put_escaped(text *out, const char *words, bool literal) {
    bool bold = false;
    text_put(out, "\\&");
    for (const char *c = words; *c; c++) {
        switch (*c) {
        case '\\': text_put(out, "\\e"); break;
        case '-': text_put(out, "\\-"); break;
        case '\'': text_put(out, "\\(aq"); break;
        case '^': text_put(out, "\\(ha"); break;
        case '~': text_put(out, "\\(ti"); break;
        case '\n': text_put(out, c[1] ? "\n\\&" : ""); break;
        case '`':
            bold = !bold;
            text_put(out, literal ? "\\(ga" : bold ? "\\fB" : "\\fR");
            break;
        default: text_add(out, c, 1);
        }
    }
    text_put(out, "\n");
}

/* Takes over the words. */
static void put_under(text *out, const char *request, text *words, bool literal) {
    text_put(out, request);
    put_escaped(out, words->size > 0 ? words->data : "", literal);
    out->failed |= words->failed;
    text_free(words);
}

/* `words` may be NULL. */
static void put_paragraph(text *out, const char *lead, const char *words) {
    if (!words) return;
    text_print(out, ".PP\n%s", lead);
    put_escaped(out, words, false);
}

static void put_param(text *out, const wick_param *param) {
    text words = {0};
    help_syntax(&words, param);
    put_under(out, ".TP\n.B\n", &words, true);
    help_meaning(&words, param);
    put_under(out, "", &words, false);
}

static void put_entry(text *out, const verb *subject) {
    const wick_schema *schema = &subject->schema;
    text words = {0};
    text_put(&words, schema->name);
    put_under(out, ".SS ", &words, true);
    help_usage(&words, subject);
    put_under(out, ".B\n", &words, true);
    put_paragraph(out, "", schema->summary);
    put_paragraph(out, "", schema->details);
    put_paragraph(out, "Result dtype:\n", schema->result_dtype);
    for (size_t i = 0; verb_param(subject, i); i++) put_param(out, verb_param(subject, i));
    help_example(&words, subject, "");
    put_under(out, ".PP\n.EX\n", &words, true);
    text_put(out, ".EE\n");
}

static bool run_man_page(command *self) {
    text *out = &self->out;
    text_print(out, ".TH TORCH 1 \"\" \"Wick %s\" \"User Commands\"\n", wick_version());
    text_add(out, (const char *)opening, sizeof opening);
    for (int i = 0; i < OUTPUT_FLAG_COUNT; i++) put_param(out, &output_flags[i]);
    for (const char *family = verb_family_after(""); family; family = verb_family_after(family)) {
        text_print(out, ".SH \"REFERENCE: %s\"\n", family);
        verb each;
        for (size_t i = 0; verb_next_in(family, &i, &each);) put_entry(out, &each);
    }
    return true;
}

const verb verb_man_page = {
    .schema = {.name = "man-page", .summary = "Print the man page."},
    .hidden = true,
    .run = run_man_page,
};
