/* What a reducer is told beside its elements. Compiled for the GPU too. */
#ifndef WK_REDUCE_ARGS_H
#define WK_REDUCE_ARGS_H

/* Last steps that let related ops share one reducer. */
enum { WK_TAKE_MEAN = 1, WK_TAKE_ROOT = 2 };

enum { WK_MAX_SLOTS = 6 };

typedef struct wk_reduce_args {
    double count; /* elements that each result covers; known to `finish` only */
    double p, q;  /* the op's own numbers, such as a norm's order */
    int flags;
} wk_reduce_args;

#endif
