/* Verbs that describe the command itself. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <wick/runtime.h>

#include "command/grammar.h"
#include "command/help.h"
#include "command/rows.h"
#include "verbs/verbs.h"

static bool list_as_json(command *self) {
    static const column columns[] = {{"name"}, {"category"}, {"summary"}};
    rows out = rows_begin(self, columns, sizeof columns / sizeof *columns);
    verb each;
    for (size_t i = 0; verb_at(i, &each); i++) {
        if (each.hidden) continue;
        rows_word(&out, each.schema.name);
        rows_word(&out, each.schema.family);
        rows_word(&out, each.schema.summary);
    }
    return rows_end(&out);
}

static bool run_ops(command *self) {
    if (command_flag(self, "json")) return list_as_json(self);
    for (const char *family = verb_family_after(""); family; family = verb_family_after(family)) {
        text_print(&self->out, "%s%s:\n", self->out.size ? "\n" : "", family);
        verb each;
        for (size_t i = 0; verb_next_in(family, &i, &each);)
            text_print(&self->out, "  %-18s %s\n", each.schema.name, each.schema.summary);
    }
    return true;
}

const verb verb_ops = {
    .schema = {.name = "ops",
               .summary = "List every op and verb.",
               .example = "torch ops | awk '$1 ~ /^arg(max|min)$/ {print $1}'",
               .example_output = "argmax\nargmin"},
    PARAMS(OPTION("json", BOOL, "print a JSON list of name, category and summary")),
    .run = run_ops,
};

static const char overview[] =
    "usage: torch OP [TENSOR...] [PARAM...] [--flag VALUE]...\n"
    "\n"
    "PyTorch's tensors for the shell. An op prints a handle, which the next one takes\n"
    "as an argument or from a pipe. A file, a JSON list or a number will do as well.\n"
    "\n"
    "  a=$(torch tensor '[[1,2],[3,4]]')\n"
    "  torch sum $a --dim 0 | torch value\n"
    "  torch std images.npy --dim 0,1,2 --print\n"
    "\n"
    "  torch ops             list the ops\n"
    "  torch OP --help       usage, defaults, result dtype and an example\n"
    "  torch nn              list the modules and optimizers\n"
    "  torch tensors         list the handles; torch free frees them\n"
    "  torch daemon status   the process that holds them, which starts by itself\n"
    "  torch --version\n"
    "\n"
    "Any op takes --print, for values instead of a handle, --out FILE and --socket PATH.\n";

static bool run_help(command *self) {
    verb subject;
    if (self->words.count == 0)
        text_put(&self->out, overview);
    else if (grammar_find_verb(self->words.items[0],
                               self->words.count > 1 ? self->words.items[1] : NULL, &subject,
                               &self->why))
        help_describe(&self->out, &subject);
    return !*self->why.text;
}

const verb verb_help = {
    .schema = {.name = "help", .summary = "Describe the command, or an op."},
    .words = "[OP]",
    .max_words = 2,
    .hidden = true,
    .run = run_help,
};

static bool run_version(command *self) {
    text_print(&self->out, "torch (Wick) %s\n", wick_version());
    return true;
}

const verb verb_version = {
    .schema = {.name = "version", .summary = "Print the version."},
    .hidden = true,
    .run = run_version,
};

static void put_cell(text *page, const text *content) {
    for (size_t i = 0; i < content->size; i++) {
        if (content->data[i] == '|') text_put(page, "\\");
        text_add(page, &content->data[i], 1);
    }
    page->failed |= content->failed;
}

static void put_parameters(text *page, const verb *subject) {
    if (verb_param(subject, 0)) text_put(page, "\n| argument | meaning |\n| --- | --- |\n");
    for (size_t i = 0; verb_param(subject, i); i++) {
        const wick_param *param = verb_param(subject, i);
        text meaning = {0};
        help_meaning(&meaning, param);
        text_put(page, "| `");
        help_syntax(page, param);
        text_put(page, "` | ");
        put_cell(page, &meaning);
        text_put(page, " |\n");
        text_free(&meaning);
    }
}

static void put_gpu_support(text *page, const wick_op *op) {
    static const char *const words[] = {
        [WICK_GPU_HOST] = "goes through the host",
        [WICK_GPU_KERNEL] = "has a kernel",
        [WICK_GPU_VIEW] = "a view, as on the CPU",
        [WICK_GPU_COMPOSITE] = "made of other ops",
    };
    text_print(page, "\n[On a GPU](../gpu.md#what-runs-where): %s.\n",
               words[wick_op_gpu_support(op)]);
}

static void put_section(text *page, const verb *subject) {
    const wick_schema *schema = &subject->schema;
    text_print(page, "\n## %s\n\n%s\n\n    ", schema->name, schema->summary);
    help_usage(page, subject);
    text_put(page, "\n");
    if (schema->details) text_print(page, "\n%s\n", schema->details);
    put_parameters(page, subject);
    if (schema->result_dtype) text_print(page, "\nResult dtype: %s\n", schema->result_dtype);
    if (subject->op) put_gpu_support(page, subject->op);
    text_put(page, "\n```console\n");
    help_example(page, subject, "");
    text_put(page, "```\n");
}

static void put_page(text *page, const char *family) {
    text_print(
        page,
        "<!-- Generated by `make generate` from the definitions. Do not edit. -->\n"
        "# Reference: %s\n\n"
        "[The command](../command.md) has the grammar, and the flags that every op takes.\n\n",
        family);
    verb each;
    for (size_t i = 0; verb_next_in(family, &i, &each);) {
        const char *member = verb_name_in_group(&each);
        text_print(page, "[%s](#%s%s)\n", each.schema.name, member ? VERB_GROUP "-" : "",
                   member ? member : each.schema.name);
    }
    for (size_t i = 0; verb_next_in(family, &i, &each);) put_section(page, &each);
}

static bool write_page(command *self, const char *folder, const char *family) {
    const char *path = command_format(self, "%s/%s.md", folder, family);
    text page = {0};
    put_page(&page, family);
    bool written = page.failed ? problem_set(&self->why, "out of memory")
                               : path && command_save_bytes(self, page.data, page.size, path);
    text_free(&page);
    return written;
}

static bool run_reference(command *self) {
    if (self->daemon) return problem_set(&self->why, "this is not for a daemon to do");
    const char *folder = command_string(self, "folder");
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return problem_set(&self->why, "cannot make " WORD ": %s", folder, strerror(errno));
    for (const char *family = verb_family_after(""); family; family = verb_family_after(family))
        if (!write_page(self, folder, family)) return false;
    return true;
}

const verb verb_reference = {
    .schema = {.name = "reference", .summary = "Write a Markdown page for each family of ops."},
    PARAMS(POSITIONAL("folder", STRING, "where to put them")),
    .hidden = true,
    .run = run_reference,
};
