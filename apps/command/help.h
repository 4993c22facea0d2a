/* What the schema of a verb says, in words. */
#pragma once

#include "command/text.h"
#include "command/verb.h"

typedef struct label {
    char text[64];
} label;

/* As usage shows a parameter: "SHAPE", or "--dim". */
label help_label(const wick_param *param);

/* "torch sum INPUT [--dim INTS] [--keepdim]" */
void help_usage(text *out, const verb *subject);

/* A parameter as it is typed ("--dim INTS"), and what it means, with its choices and default. */
void help_syntax(text *out, const wick_param *param);
void help_meaning(text *out, const wick_param *param);

/* The example as a transcript: each line after `indent`, and the command's after a prompt. */
void help_example(text *out, const verb *subject, const char *indent);

/* All of `torch VERB --help`. */
void help_describe(text *out, const verb *subject);
