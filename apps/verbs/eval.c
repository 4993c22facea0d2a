/* A formula on operands that are given by name. */
#include <fnmatch.h>
#include <string.h>
#include <wick/formula.h>

#include "command/each.h"
#include "command/grammar.h"
#include "command/operands.h"
#include "command/reading.h"
#include "verbs/verbs.h"

enum { FORMULA, VARIABLES, LONGEST_FILE = 1 << 20 };

static const char *copy_name(command *self, const char *word) {
    size_t length = strcspn(word, "="),
           quoted = length > 2 && word[0] == '`' && word[length - 1] == '`';
    return command_copy(self, word + quoted, length - 2 * quoted);
}

/* Takes the names off the operands, which are then as any op's. */
static bool prepare_eval(command *self) {
    word_list *given = &self->arguments[VARIABLES].words;
    const char **operands = command_array(self, given->count + 1, const char *);
    const char **names = command_array(self, given->count + 1, const char *);
    if (!operands || !names) return false;
    for (size_t i = 0; i < given->count; i++) {
        if (!(operands[i] = grammar_after_name(given->items[i])))
            return problem_set(
                &self->why,
                "'" WORD "' is not NAME=OPERAND; is all of the formula in one pair of quotes?",
                given->items[i]);
        if (!(names[i] = copy_name(self, given->items[i]))) return false;
        for (size_t k = 0; k < i; k++)
            if (strcmp(names[k], names[i]) == 0)
                return problem_set(&self->why, WORD " is given twice", names[i]);
    }
    *given = (word_list){operands, given->count};
    self->operand_names = names;
    /* The daemon has the generator that manual_seed sets. */
    const char *formula = command_string(self, "formula");
    if (!formula || *formula == '@' || fnmatch("*rand*([a-z_])[(]*", formula, FNM_EXTMATCH) == 0)
        self->verb.need = USES_DAEMON;
    return true;
}

static bool read_formula(command *self) {
    const char *path = command_word(self, "formula");
    if (!path || *path++ != '@' || self->arguments[FORMULA].is_resolved) return true;
    wick_tensor *bytes = command_load(self, path, (wick_load_opts){.raw = WICK_UINT8});
    const char *data = wick_data(bytes);
    if (!data) return command_fail_as_library(self);
    size_t size =
        (size_t)wick_numel(bytes) > LONGEST_FILE ? LONGEST_FILE + 1 : (size_t)wick_numel(bytes);
    if (memchr(data, 0, size))
        return problem_set(&self->why, WORD " has zero bytes; a formula must be saved as UTF-8",
                           path);
    self->arguments[FORMULA].is_resolved = true;
    return (self->arguments[FORMULA].value = WICK_STRING(command_copy(self, data, size))).as.string;
}

static bool open_from(command *self, const char *path) {
    wick_load_opts opts = command_load_opts(self);
    opts.match = NULL;
    opts.formula = opts.columns ? NULL : command_string(self, "formula");
    if (command_is_pattern(self, path)) opts.cat = command_cat(self);
    size_t warned = self->warnings.size;
    self->from = command_load_archive(self, path, opts);
    if (self->from && !wick_archive_is_table(self->from))
        self->warnings.size = warned; /* of what it does not read */
    return self->from;
}

static wick_list *evaluate(command *self, const wick_arg *variables, size_t count) {
    return wick_eval(command_string(self, "formula"), variables, count,
                     WICK_OPTS(wick_eval_opts, .from = self->from,
                               .explain = command_flag(self, "explain") ? text_write : NULL,
                               .context = &self->out));
}

static bool run_eval(command *self) {
    const char *from = command_string(self, "from");
    argument *given = &self->arguments[VARIABLES];
    bool is_pointwise;
    if (command_flag(self, "explain") && command_string(self, "out"))
        return problem_set(&self->why, "--explain computes nothing for --out to write");
    if (!read_formula(self) ||
        !command_check(self, wick_formula_check(command_string(self, "formula"),
                                                from ? NULL : self->operand_names, &is_pointwise)))
        return false;
    if (!given->is_resolved && (!operands_resolve(self) || (from && !open_from(self, from))))
        return false;
    given->is_resolved = true;
    wick_arg *variables = command_allocate(self, given->words.count, sizeof *variables);
    for (size_t i = 0; variables && i < given->words.count; i++)
        variables[i] = (wick_arg){self->operand_names[i], WICK_TENSOR(given->value.as.tensors[i])};
    return variables && each_run(self, evaluate, variables, given->words.count, is_pointwise);
}

const verb verb_eval = {
    .schema =
        {.name = "eval",
         .summary = "Compute a formula, written as in PyTorch.",
         .details =
             "It has Python's operators and subscripts, every op as f(x) or x.f(), and assignments "
             "between semicolons. The last expression, or tuple, is the result. It runs as one "
             "plan, "
             "and once for each name if an operand is a checkpoint.",
         .result_dtype = "as its ops give",
         .example = "torch eval '(x - x.mean(0)) / x.std(0)' x='[1,2,3]' --print",
         .example_output = "[-1.0,0.0,1.0]"},
    PARAMS(POSITIONAL("formula", STRING, "its text, or @FILE"),
           OPERAND("variable", TENSORS, "NAME=OPERAND for each; NAME=- takes a line of stdin"),
           OPTION("from", STRING, "a file whose columns or tensors are variables too"),
           OPTION("explain", BOOL, "print the passes, and compute nothing"), TABLE_PARAMS),
    .prepare = prepare_eval,
    .leads_with_text = true,
    .names_operands = true,
    .resolves_operands = true,
    .places_operands = true,
    .gives_tensors = true,
    .maps_checkpoints = true,
    .run = run_eval,
};
