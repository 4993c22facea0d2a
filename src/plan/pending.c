#include "plan/pending.h"

#include "base/error.h"
#include "base/lock.h"
#include "base/memory.h"
#include "plan/copy.h"
#include "plan/schedule.h"

#include <stdlib.h>
#include <wick/fusion.h>
#include <wick/runtime.h>

typedef struct pending {
    wk_storage storage;
    wk_storage *kept; /* holds the data, once there is no thunk */
} pending;

/* Over taking hold of a thunk and taking it away, which are a few instructions each. */
WK_LOCK(thunks)

static wk_thunk *waiting[WK_MOST_WAITING];
static atomic_int waiting_count;

static void clear(wk_node *node) {
    wk_thunk *thunk = (wk_thunk *)node;
    if (thunk->producer) thunk->producer->destroy(thunk->producer);
    free(thunk->reduction);
}

wk_thunk *wk_thunk_new(wk_thunk_kind kind, const char *name, const wk_layout *layout,
                       int64_t capacity) {
    size_t input_bytes = sizeof(wk_thunk_input) + sizeof(wick_tensor *);
    wk_thunk *thunk = wk_malloc(sizeof *thunk + (size_t)capacity * input_bytes);
    if (!thunk) return NULL;
    wk_node node = {.references = 1, clear, .inputs = (wick_tensor **)(thunk->inputs + capacity)};
    *thunk = (wk_thunk){node, kind, name, .compute = layout->dtype};
    thunk->outlook.is_shards = kind == WK_THUNK_SHARDS;
    thunk->outlook.may_fail = thunk->outlook.has_blocks = kind == WK_THUNK_BLOCKS;
    thunk->waits = kind == WK_THUNK_REDUCTION;
    wk_layout_copy(&thunk->layout, layout);
    return thunk;
}

bool wk_thunk_add(wk_thunk *thunk, const wick_tensor *input, wick_dtype via,
                  const wk_layout *shape) {
    wk_thunk_input *added = &thunk->inputs[thunk->node.input_count];
    *added = (wk_thunk_input){wk_alias(input), via, .dim = -1};
    if (!added->tensor) return false;
    thunk->node.inputs[thunk->node.input_count++] = added->tensor;

    wick_iter it;
    wk_iter_init(&it, shape);
    wk_iter_add_layout(&it, NULL, shape);
    wk_iter_add_layout(&it, NULL, &input->layout);
    wk_iter_arrange(&it);
    added->walk.ndim = it.ndim;
    for (int d = 0; d < it.ndim; d++) {
        added->walk.size[d] = it.size[d];
        added->walk.step[d] = it.operand[1].stride[d];
    }

    bool is_pending = wk_is_pending(input->storage);
    wk_outlook *own = &thunk->outlook, earlier = wk_outlook_of(input->storage);
    own->may_fail |= earlier.may_fail;
    if (!is_pending) return true;
    /* A view is read through a program of its own, which takes several times a step's stack. */
    int levels = wk_is_in_step(added, sym_value(wk_numel(shape))) ? 1 : 4;
    own->depth = (int)wk_max(own->depth, earlier.depth + levels);
    own->has_blocks |= earlier.has_blocks || own->is_shards;
    if (thunk->kind == WK_THUNK_STEP) own->span = wk_max(own->span, earlier.span);
    own->has_rows |= earlier.has_blocks && (earlier.has_rows || !earlier.span);
    if (wk_waits(input->storage)) thunk->waits = true;
    return true;
}

bool wk_is_in_step(const wk_thunk_input *input, int64_t count) {
    int64_t size = wk_itemsize(wk_dtype(input->tensor));
    return wk_walk_is_dense(&input->walk, size) &&
           input->tensor->storage->bytes == (size_t)(count * size);
}

bool wk_bound_depth(const wick_tensor *tensor) {
    return wk_outlook_of(tensor->storage).depth <= WK_LONGEST_CHAIN || wk_compute(tensor);
}

bool wk_is_small_on(const wk_device *device, size_t bytes) {
    return bytes <= (device ? device->budget : wick_memory_budget()) / 16;
}

wk_thunk *wk_hold_thunk(wk_storage *storage) {
    if (!wk_is_pending(storage)) return NULL;
    lock_thunks();
    wk_thunk *thunk = storage->thunk;
    wk_node_retain((wk_node *)thunk);
    unlock_thunks();
    return thunk;
}

wk_outlook wk_outlook_of(wk_storage *storage) {
    wk_thunk *thunk = wk_hold_thunk(storage);
    wk_outlook outlook = thunk ? thunk->outlook : (wk_outlook){.may_fail = storage->class->verify};
    wk_thunk_release(thunk);
    return outlook;
}

bool wk_waits(wk_storage *storage) {
    wk_thunk *thunk = wk_hold_thunk(storage);
    bool waits = thunk && thunk->waits;
    wk_thunk_release(thunk);
    return waits;
}

int64_t wk_span_of_blocks(wk_storage *storage) {
    wk_outlook outlook = wk_outlook_of(storage);
    return !outlook.has_blocks ? 1 : outlook.span && !outlook.has_rows ? outlook.span : INT64_MAX;
}

bool wk_any_waits(void) { return waiting_count > 0; }

bool wk_start_waiting(wk_thunk *thunk) {
    lock_thunks();
    bool has_room = waiting_count < WK_MOST_WAITING;
    if (has_room) waiting[waiting_count++] = thunk;
    unlock_thunks();
    return has_room;
}

static bool take_off_list(const wk_thunk *thunk) {
    int left = 0, count = waiting_count;
    for (int i = 0; i < count; i++) {
        if (waiting[i] != thunk) waiting[left++] = waiting[i];
    }
    waiting_count = left;
    return left < count;
}

bool wk_stop_waiting(wk_thunk *thunk) {
    lock_thunks();
    bool was_listed = take_off_list(thunk);
    unlock_thunks();
    return was_listed;
}

int wk_hold_waiting(wk_thunk *thunks[WK_MOST_WAITING], const wk_storage *owners[WK_MOST_WAITING]) {
    lock_thunks();
    int count = waiting_count;
    for (int i = 0; i < count; i++) {
        thunks[i] = waiting[i];
        owners[i] = thunks[i]->owner;
        wk_node_retain(&thunks[i]->node);
    }
    unlock_thunks();
    return count;
}

/* Parts a thunk from its storage, under the lock. */
static void disown(wk_thunk *thunk) {
    if (thunk->reduction) take_off_list(thunk);
    thunk->owner->thunk = NULL;
    thunk->owner = NULL;
}

void wk_publish(wk_thunk *thunk, wk_storage *values) {
    wk_storage_touch(values);
    lock_thunks();
    wk_storage *storage = thunk->owner;
    if (storage) {
        ((pending *)storage)->kept = wk_storage_retain(values);
        storage->data = values->data;
        storage->buffer = values->buffer;
        disown(thunk);
    }
    unlock_thunks();
    if (storage) wk_thunk_release(thunk);
}

/* A copy of `count` elements of a storage, from `first`. */
static wk_storage *copy_of_range(wk_device *device, wk_storage *storage, wick_dtype dtype,
                                 wick_sym first, wick_sym count) {
    wick_tensor range = {.storage = storage, .layout = {dtype, 1, first, {count}, {sym_of(1)}}};
    wick_tensor *copy =
        wk_tensor_new_on(device, &(wk_layout){dtype, 1, sym_of(0), {count}, {sym_of(1)}});
    wk_storage *held =
        copy && wk_copy_pending(copy, &range) ? wk_storage_retain(copy->storage) : NULL;
    wick_release(copy);
    return held;
}

/* Threads that meet here each do the work, so none waits on one that may be cancelled. */
static bool compute(wk_storage *storage) {
    wk_thunk *thunk = wk_hold_thunk(storage);
    if (!thunk) return true;
    bool done;
    if (thunk->reduction) {
        done = wk_settle(storage, WK_READ_WHOLE);
    } else {
        wk_storage *values = copy_of_range(storage->device, storage, thunk->layout.dtype, sym_of(0),
                                           wk_numel(&thunk->layout));
        done = values;
        if (values) wk_publish(thunk, values);
        wk_storage_release(values);
    }
    wk_thunk_release(thunk);
    return done;
}

static void destroy(wk_storage *storage) {
    lock_thunks();
    wk_thunk *thunk = storage->thunk;
    if (thunk) disown(thunk);
    unlock_thunks();
    wk_thunk_release(thunk);
    wk_storage_release(((pending *)storage)->kept);
    free(storage);
}

static bool is_moved_out(const wk_storage *storage) {
    const wk_storage *kept = wk_is_pending(storage) ? NULL : ((const pending *)storage)->kept;
    return kept && kept->class->is_moved_out && kept->class->is_moved_out(kept);
}

static void touch(wk_storage *storage) {
    if (!wk_is_pending(storage)) wk_storage_touch(((pending *)storage)->kept);
}

/* Nothing else holds what was kept. */
static bool pin(wk_storage *storage) { return wk_storage_claim(((pending *)storage)->kept); }

wick_tensor *wk_pending_tensor(wk_thunk *thunk, wk_device *device) {
    static const wk_storage_class class = {destroy, .is_moved_out = is_moved_out, .touch = touch,
                                           .compute = compute, .pin = pin};
    pending *self = thunk ? wk_calloc(1, sizeof *self) : NULL;
    if (!self) {
        wk_thunk_release(thunk);
        return NULL;
    }
    size_t bytes = (size_t)(sym_value(wk_numel(&thunk->layout)) * wk_itemsize(thunk->layout.dtype));
    wk_storage_init(&self->storage, &class, device ? WK_NO_MEMORY : NULL, bytes);
    self->storage.thunk = thunk;
    self->storage.device = device;
    thunk->owner = &self->storage;
    thunk->device = device;
    wick_tensor *tensor = wk_tensor_view(&self->storage, &thunk->layout);
    wk_storage_release(&self->storage);
    return tensor;
}

wick_tensor *wk_applied_tensor(const char *name, const wk_layout *layout, wk_producer *producer,
                               const wk_cut_tensor *inputs, int count, int weight) {
    wk_thunk *thunk = producer ? wk_thunk_new(WK_THUNK_BLOCKS, name, layout, count) : NULL;
    if (!thunk) {
        if (producer) producer->destroy(producer);
        return NULL;
    }
    thunk->producer = producer;
    thunk->outlook.span = producer->span;
    thunk->outlook.weight = weight;
    for (int k = 0; k < count; k++) {
        const wick_tensor *input = inputs[k].tensor;
        if (!wk_thunk_add(thunk, input, wk_dtype(input), &input->layout)) {
            wk_thunk_release(thunk);
            return NULL;
        }
        thunk->inputs[k].dim = inputs[k].dim;
    }
    return wk_pending_tensor(thunk, producer->device);
}

wick_tensor *wk_produced_tensor(const char *name, const wk_layout *layout, wk_producer *producer) {
    wick_tensor *tensor = wk_applied_tensor(name, layout, producer, NULL, 0, 0);
    wk_cuts *cuts = tensor ? tensor->storage->cuts = wk_cuts_new(0) : NULL;
    if (cuts) cuts->block = WK_BLOCK;
    return wk_keep_if(tensor, cuts);
}

wick_tensor *wk_realize(const wick_tensor *tensor) {
    wk_storage *storage = tensor->storage;
    if (wk_has_memory(storage)) return wk_alias(tensor);
    wick_sym extent = wk_extent(&tensor->layout);
    size_t bytes = (size_t)(sym_value(extent) * wk_itemsize(wk_dtype(tensor)));
    bool is_sparse = wk_count(tensor) <= sym_value(extent) / 2 && bytes > wick_memory_budget() / 4;
    wk_outlook outlook = wk_outlook_of(storage);
    /* A copy of such a view alone decodes no chunk that it does not need. */
    bool is_part_of_boxes = outlook.span && (size_t)wick_nbytes(tensor) < storage->bytes;
    if (is_sparse || is_part_of_boxes) return wk_dense_copy(tensor, wk_dtype(tensor));
    /* Shards are as cheap to read again as a copy would be. */
    if (bytes > storage->bytes / 2 && !outlook.is_shards && !storage->device)
        return compute(storage) ? wk_alias(tensor) : NULL;
    return wk_move_to(NULL, tensor);
}

wick_tensor *wk_move_to(wk_device *device, const wick_tensor *tensor) {
    wk_storage *part = copy_of_range(device, tensor->storage, wk_dtype(tensor),
                                     tensor->layout.offset, wk_extent(&tensor->layout));
    wick_tensor *moved = part ? wk_tensor_view(part, &tensor->layout) : NULL;
    wk_storage_release(part);
    if (!moved) return NULL;
    moved->layout.offset = sym_of(0);
    moved->is_number = tensor->is_number;
    return moved;
}

wick_status wick_compute(wick_tensor *tensor) { return wk_status(wk_compute(tensor)); }

wick_residence wick_residence_of(const wick_tensor *tensor) {
    if (!wk_present(tensor, "the tensor") || wk_is_meta(tensor)) return WICK_NOWHERE;
    wk_storage *storage = tensor->storage;
    wk_outlook outlook = wk_outlook_of(storage);
    if (outlook.is_shards || (storage->stored_as && wk_is_pending(storage)))
        return outlook.may_fail ? WICK_MAPPED : WICK_RESIDENT;
    if (wk_is_pending(storage)) return WICK_PENDING;
    if (storage->class->verify) return WICK_MAPPED;
    bool moved = storage->class->is_moved_out && storage->class->is_moved_out(storage);
    return moved ? WICK_MOVED_OUT : WICK_RESIDENT;
}

const char *wick_residence_name(wick_residence residence) {
    static const char *const names[] = {"meta", "pending", "resident", "mapped", "moved_out"};
    return (unsigned)residence < WK_COUNT(names) ? names[residence] : "unknown";
}
