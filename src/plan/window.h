/* Windows: how tensors that are made a block at a time are read.
 *
 * A window has the values and strides of some rows of such a tensor, but the blocks behind those
 * rows have been made, so that tiles can be read from it on any thread. Each pending storage on the
 * way keeps its latest window until a later one passes it by, so blocks are made once however many
 * steps read them, and however the reads fall across them. Where a producer can fill any box, only
 * the columns that the tensor views are made. */
#pragma once

#include "plan/pending.h"

/* Windows are kept on this thread from the first hold to the last drop. The calls nest. */
void wk_hold_windows(void);
void wk_drop_windows(void);

/* Zeros are none. A reader that outlives a call swaps its own with the thread's, and back. */
typedef struct wk_kept_windows {
    struct wk_kept_window *items;
    int count, capacity, holds;
} wk_kept_windows;

void wk_swap_windows(wk_kept_windows *other);

/* Around the work on one piece of a pass, which is all done here and now: no op defers, cuts its
 * inputs or shares them among ranks. They hold windows too. */
void wk_begin_piece(void);
void wk_end_piece(void);
bool wk_is_in_piece(void);

/* A new tensor: the window on some positions of a dim, or with -1 on all. The tensor is settled. */
wick_tensor *wk_window_on(const wick_tensor *tensor, int dim, wk_range rows);
