/* A verb is whatever can follow `torch`: an op of the library's table, or one of verbs/.
 * Both are described by the same schema, so one parser and one help text serve them all. */
#pragma once

#include <wick/call.h>

typedef struct command command;

/* In rising order. */
typedef enum daemon_need {
    NEEDS_NO_DAEMON,
    USES_DAEMON,  /* if one runs; without, there are no handles */
    NEEDS_DAEMON, /* which is started if none runs */
} daemon_need;

/* What a verb's first operand is. What is no tensor goes to the command's field of that name. */
typedef enum operand_kind {
    OPERAND_TENSOR,
    OPERAND_FUNCTION,
    OPERAND_MODULE,
    OPERAND_OPTIMIZER,
    OPERAND_MODULE_OR_OPTIMIZER,
} operand_kind;

/* The one verb with commands of its own. They are verbs too, with names such as "nn linear". */
#define VERB_GROUP "nn"

typedef struct verb {
    wick_schema schema;       /* with no family, that is "verb" */
    const wick_param *params; /* ends with a NULL name */
    const wick_op *op;        /* in place of `params` */
    const wick_op *kind;      /* of a module or an optimizer: its parameters follow `params` */
    bool (*run)(command *self);

    /* For a verb that reads its arguments itself, from `words`: their usage, and how many. */
    const char *words;
    size_t max_words;
    /* Optional. Runs before it is settled where the command runs, so it may read stdin's lines and
     * change the command's copy of `need`, and must do nothing else. */
    bool (*prepare)(command *self);

    operand_kind first_operand;
    bool resolves_operands; /* itself, from their words, as with command_open_archive */
    bool leads_with_text;   /* its first word is its parameter, even if that starts with a dash */
    bool maps_checkpoints;  /* through each_run, so it takes --match and --keep */
    bool names_operands;    /* as NAME=T, where T may be a handle, or - for a line of stdin */
    bool places_operands;   /* as an op does: files and literals go to the handles' device */
    bool frees;             /* handles, so that what waits on their tensors is computed */
    bool judges_numbers;    /* so a literal is read at float64, not float32 */
    bool joins_files;       /* with --cat, so more words may follow its one file */
    bool gives_tensors;     /* through command_give, so it takes --print and --out */
    bool prints_json;       /* a value on each line */
    bool only_looks;        /* so running it leaves a daemon idle */
    bool hidden;
    daemon_need need; /* beyond what its operands and results call for */
} verb;

/* For a verb's definition. A parameter has a name, a wick_param_type less its prefix, the help
 * text, then any other fields. */
#define PARAMS(...) .params = ((const wick_param[]){__VA_ARGS__, {0}})
#define OPERAND(name, type, ...) \
    { name, WICK_OPERAND, WICK_PARAM_##type, __VA_ARGS__ }
#define POSITIONAL(name, type, ...) \
    { name, WICK_POSITIONAL, WICK_PARAM_##type, __VA_ARGS__ }
#define OPTION(name, type, ...) \
    { name, WICK_OPTION, WICK_PARAM_##type, __VA_ARGS__ }

/* "linear" for "nn linear"; NULL for a verb outside the group. */
const char *verb_name_in_group(const verb *self);

/* Its own parameters; NULL past the last. A generator is none: random ops use the daemon's. */
const wick_param *verb_param(const verb *self, size_t index);

/* Its own parameters, then its output flags. */
const wick_param *verb_argument(const verb *self, size_t index);

/* The flags of every verb that gives tensors, in this order; the last two if it maps checkpoints.
 */
enum {
    OUTPUT_PRINT,
    OUTPUT_META,
    OUTPUT_TSV,
    OUTPUT_FILE,
    OUTPUT_MATCH,
    OUTPUT_KEEP,
    OUTPUT_FLAG_COUNT
};
extern const wick_param output_flags[OUTPUT_FLAG_COUNT];

static inline size_t verb_output_flag_count(const verb *self) {
    return self->maps_checkpoints ? OUTPUT_FLAG_COUNT : self->gives_tensors ? OUTPUT_MATCH : 0;
}

/* verbs/table.c. What returns bool is false if there is no such verb. */

/* Every op, then every other verb. */
bool verb_at(size_t index, verb *found);
bool verb_find(const char *name, verb *found);
bool verb_find_in_group(const char *name, verb *found);

/* The next family in the alphabet, or NULL. Start from "". */
const char *verb_family_after(const char *previous);

/* Steps through a family's visible verbs. Start `*index` at 0. */
bool verb_next_in(const char *family, size_t *index, verb *found);
