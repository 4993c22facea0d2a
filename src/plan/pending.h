/* A pending storage has a thunk in place of memory: a node that says how to compute any range of
 * its elements. So tensors can view it with any layout, as they do any other storage.
 *
 * Any thread may compute it for good, after which it has `data` and no thunk. So a reader takes
 * hold of the thunk first, and uses `data` only if there was none. */
#pragma once

#include "base/common.h"
#include "kernels/pointwise.h"
#include "tensor/box.h"
#include "tensor/device.h"

/* Where the elements of an operand lie, in the order of the storage that it goes into. Dims are
 * merged and innermost first, and there are at least two. */
typedef struct wk_walk {
    int ndim;
    int64_t size[WICK_MAX_DIMS];
    int64_t step[WICK_MAX_DIMS]; /* in bytes */
} wk_walk;

/* How a step reads an input that it broadcasts. */
typedef enum wk_use {
    WK_USE_AS_IT_COMES,
    WK_USE_WHOLE,   /* it is computed first, once the reductions that it waits for have been */
    WK_USE_BY_LINE, /* it has a value for each line, which is computed while that is in cache */
} wk_use;

typedef struct wk_thunk_input {
    wick_tensor *tensor; /* the node's */
    wick_dtype via;      /* elements are rounded to this as they are read */
    wk_use use;
    int dim; /* for blocks: the one that runs along the result's rows, or -1 */
    wk_walk walk;
} wk_thunk_input;

/* Makes the elements of a pending storage a block at a time. A maker with state embeds this first.
 * It is called on the thread that reads, perhaps by several at once, and mostly in rising order. */
typedef struct wk_producer {
    /* Gives a new tensor whose storage, from the tensor's offset, holds the elements of `range`,
     * which it may widen. */
    wick_tensor *(*produce)(struct wk_producer *self, wk_range *range);
    void (*destroy)(struct wk_producer *self);
    /* In place of `produce`, for a thunk with inputs: gives some rows from the same of those, or
     * if it has a `reach`, from the rows which that gives. */
    wick_tensor *(*apply)(struct wk_producer *self, wick_tensor *const *inputs, wk_range rows);
    wk_range (*reach)(const struct wk_producer *self, wk_range rows);
    /* In place of `produce`, for a row-major storage of which any box can be made alone. The first
     * says how far it is worth going on in a box's rows, from those before `needed`. */
    int64_t (*read_ahead)(const struct wk_producer *self, const wk_box *box, int64_t needed);
    bool (*fill)(struct wk_producer *self, const wk_box *box, char *elements);
    int64_t span;      /* so many of a row's elements are made together */
    wk_device *device; /* where they are made */
} wk_producer;

typedef enum wk_thunk_kind {
    WK_THUNK_STEP,      /* a pointwise loop, or with none a cast */
    WK_THUNK_SHARDS,    /* the inputs, one after another */
    WK_THUNK_BLOCKS,    /* what a producer gives for each block of the storage's cuts */
    WK_THUNK_REDUCTION, /* one result of one; see plan/schedule.h */
} wk_thunk_kind;

/* What reading a storage involves, at any depth, as it was when its thunk was made. */
typedef struct wk_outlook {
    bool is_shards;    /* itself */
    bool may_fail;     /* after some of it has been read, as a file can */
    bool has_blocks;   /* so it is read through plan/window.h */
    bool has_rows;     /* some of those are made of whole rows */
    int depth, weight; /* the longest way to a source, and the steps of its chain */
    int64_t span;      /* the largest of the producers that fill boxes for it; or 0 */
} wk_outlook;

typedef struct wk_thunk {
    wk_node node;
    wk_thunk_kind kind;
    const char *name;
    wk_layout layout;  /* dense */
    wk_device *device; /* its storage's */
    wk_storage *owner; /* until that is computed or freed; under the lock in pending.c */

    wk_outlook outlook;
    atomic_bool waits;        /* for a reduction, at any depth */
    _Atomic int64_t computed; /* elements so far, over all runs */

    const wk_pointwise_loop *loop;
    wick_dtype compute; /* what the loop reads */
    bool costly;        /* the loop is much slower than reading its result would be */
    int64_t per_line;   /* each element comes of a line this long, and can be computed with it */
    int64_t by_line;    /* it reads such elements, so its own are best computed in such lines */

    const wk_cuts *cuts; /* of shards: its storage's, one between each two inputs */
    wk_producer *producer;
    struct wk_deferred_reduction *reduction;

    wk_thunk_input inputs[];
} wk_thunk;

enum {
    WK_BLOCK = 1 << 18,      /* elements that an op makes at a time, which stay in the last cache */
    WK_LONGEST_CHAIN = 1024, /* steps, on data too large to keep any */
    WK_MOST_WAITING = 64,    /* reductions */
};

/* With room for `capacity` inputs. */
wk_thunk *wk_thunk_new(wk_thunk_kind kind, const char *name, const wk_layout *layout,
                       int64_t capacity);

/* `shape` is the part of the result that the input broadcasts to. */
bool wk_thunk_add(wk_thunk *thunk, const wick_tensor *input, wick_dtype via,
                  const wk_layout *shape);

/* Accepts NULL. */
static inline void wk_thunk_release(wk_thunk *thunk) { wk_node_release((wk_node *)thunk); }

/* Takes over the thunk, even on failure. NULL fails, keeping the error. */
wick_tensor *wk_pending_tensor(wk_thunk *thunk, wk_device *device);

/* Takes over the producer, even on failure. The layout is dense. */
wick_tensor *wk_produced_tensor(const char *name, const wk_layout *layout, wk_producer *producer);

/* The same for one that `apply`s itself to rows of some inputs; NULL fails, keeping the error. The
 * caller gives the result its cuts. `weight` is 1 for work that is worth keeping, and else 0. */
wick_tensor *wk_applied_tensor(const char *name, const wk_layout *layout, wk_producer *producer,
                               const wk_cut_tensor *inputs, int count, int weight);

/* A new reference, or NULL if the storage has its data. */
wk_thunk *wk_hold_thunk(wk_storage *storage);

/* Gives a thunk's storage the memory of `values`, unless it has its data or is gone. */
void wk_publish(wk_thunk *thunk, wk_storage *values);

/* The process lists small reductions that are pending, oldest first, so that those of one input can
 * share a pass. Starting is false if the list is full, and stopping if it was not there. */
bool wk_start_waiting(wk_thunk *thunk);
bool wk_stop_waiting(wk_thunk *thunk);
bool wk_any_waits(void);

/* Gives new references, and their count. */
int wk_hold_waiting(wk_thunk *thunks[WK_MOST_WAITING], const wk_storage *owners[WK_MOST_WAITING]);

wk_outlook wk_outlook_of(wk_storage *storage);
bool wk_waits(wk_storage *storage);

static inline bool wk_has_blocks(wk_storage *storage) { return wk_outlook_of(storage).has_blocks; }
static inline bool wk_may_fail_to_read(wk_storage *storage) {
    return wk_outlook_of(storage).may_fail;
}

/* How many of a row's elements are made for any one of them; INT64_MAX for all. */
int64_t wk_span_of_blocks(wk_storage *storage);

/* Whether an input covers all of its storage, in the order of a result of `count` elements. */
bool wk_is_in_step(const wk_thunk_input *input, int64_t count);

/* Computes a new pending tensor if it is past the depth that a thread's stack is sure to hold. */
bool wk_bound_depth(const wick_tensor *tensor);

/* Whether so many bytes are few beside the budget. Ranks that share work agree on this. */
bool wk_is_small_on(const wk_device *device, size_t bytes);
static inline bool wk_is_small(size_t bytes) { return wk_is_small_on(NULL, bytes); }

/* A tensor with the same values in the CPU's memory, for a loop that reads no other. It has
 * the same strides, unless those would take much more memory or work than its elements. */
wick_tensor *wk_realize(const wick_tensor *tensor);

/* A copy with the same strides on a device, or on the CPU. */
wick_tensor *wk_move_to(wk_device *device, const wick_tensor *tensor);

/* A dense tensor on a device that cannot hold it all, whose rows are sent there as they are read.
 * The original is on the CPU, and is never written. */
wick_tensor *wk_stream_to(wk_device *device, const wick_tensor *tensor);

static inline bool wk_walk_is_dense(const wk_walk *walk, int64_t itemsize) {
    return walk->size[1] == 1 && (walk->step[0] == itemsize || walk->size[0] == 1);
}

/* The distance in bytes to an element. */
static inline int64_t wk_walk_offset(const wk_walk *walk, int64_t position) {
    int64_t offset = 0;
    int d = 0;
    for (; position >= walk->size[d]; position /= walk->size[d++])
        offset += position % walk->size[d] * walk->step[d];
    return offset + position * walk->step[d];
}
