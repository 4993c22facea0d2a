/* A call of an op or of a module's kind, read from a command line such as its schema's example.
 * Beside JSON, a tensor may be written `float32[300,200]` for seeded values in (0, 1), and
 * `int64[300]<7` for values below 7. A last `'` transposes it. */
#pragma once

#include "graph/op.h"

enum { MAX_LINE_TENSORS = 8, MAX_LINE_ARGS = 16 };

/* A copy may be changed: its tensors are found by position. */
typedef struct line {
    const wick_op *op;
    wick_value values[MAX_LINE_ARGS]; /* by parameter; a tensor's gives only its kind and count */
    int first_tensor[MAX_LINE_ARGS];
    wick_tensor *tensors[MAX_LINE_TENSORS];
    int tensor_count;
    wick_value out;
} line;

/* Runs what comes before the command `op` in a pipeline. Without an `op` it takes the last command.
 * All that it makes lasts until the next call. */
line line_read(const char *text, const wick_op *op);

/* Gives how many there are. They point into the line. */
size_t line_args(const line *call, wick_arg args[MAX_LINE_ARGS]);

wick_list *line_call(const line *call);
