/* The values of one run of a function, and the running of its statements. */
#pragma once

#include "capture/function.h"

typedef struct wk_frame {
    const wick_function *function;
    wick_tensor **values; /* owned; NULL before a value is set and after its last use */
    wk_known known;
} wk_frame;

/* A frame must be closed whether or not it could be opened or copied. */
bool wk_frame_open(wk_frame *frame, const wick_function *function);
bool wk_frame_copy(wk_frame *frame, const wk_frame *original);
void wk_frame_close(wk_frame *frame);

/* A step's arguments as the op takes them. They must be freed even if they could not be found. */
typedef struct wk_step_args {
    wick_arg items[WK_MAX_PARAMS];
    void *lists[WK_MAX_PARAMS];
    int count;
} wk_step_args;

bool wk_step_args_find(wk_step_args *args, const wk_frame *frame, const wk_statement *step);
void wk_step_args_free(wk_step_args *args);

/* Sets a step's values. It consumes the list, which is NULL if the step failed. */
bool wk_frame_take(wk_frame *frame, const wk_statement *step, wick_list *results);

/* Any statement but an input. */
bool wk_frame_run(wk_frame *frame, const wk_statement *statement);

/* Lets go of the values that no statement after this one uses. */
void wk_frame_drop_finished(wk_frame *frame, const wk_statement *statement);

wick_list *wk_frame_outputs(const wk_frame *frame);

/* Puts the step's number before the current message, and gives false. */
bool wk_fail_in_step(const wk_statement *step);

/* The numbers of the values that an argument reads. */
static inline int wk_values_read(const wk_argument *arg, const int64_t **values) {
    return wk_takes_tensors(arg->param) ? wk_words_of(&arg->value, values) : 0;
}
