#include "tensor/storage.h"

#include "base/common.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/movable.h"
#include "tensor/tensor.h"

#include <stdalign.h>
#include <stdlib.h>
#include <wick/runtime.h>

/* Up to this size, the data shares one malloc with its header. */
enum { LARGEST_INLINE = 768 };

typedef struct inline_storage {
    wk_storage base;
    alignas(max_align_t) char data[];
} inline_storage;

typedef struct movable_storage {
    wk_storage base;
    wk_movable block;
} movable_storage;

typedef struct foreign_storage {
    wk_storage base;
    wick_allocator allocator;
    void (*deleter)(void *context);
} foreign_storage;

/* Set rarely and read for every storage, so readers take no lock and a replaced one is kept. */
typedef struct allocator_record {
    wick_allocator allocator;
    struct allocator_record *previous;
} allocator_record;

static _Atomic(allocator_record *) latest_allocator;

static void destroy_inline(wk_storage *storage) {
    wk_budget_release(storage->bytes);
    free(storage);
}

static void destroy_block(wk_storage *storage) {
    wk_block_free(storage->data, storage->bytes);
    free(storage);
}

static wk_movable *block_of(const wk_storage *storage) {
    return &((movable_storage *)storage)->block;
}

static void destroy_movable(wk_storage *storage) {
    wk_movable_free(block_of(storage));
    free(storage);
}

static void drop_moved_pages(wk_storage *storage, size_t offset, size_t bytes) {
    wk_movable_drop_pages(block_of(storage), offset, bytes);
}

static bool has_moved(const wk_storage *storage) { return wk_has_moved(block_of(storage)); }
static void touch_movable(wk_storage *storage) { wk_movable_touch(block_of(storage)); }
static bool pin_movable(wk_storage *storage) { return wk_movable_pin(block_of(storage)); }

static void destroy_allocated(wk_storage *storage) {
    const wick_allocator *allocator = &((foreign_storage *)storage)->allocator;
    allocator->release(allocator->context, storage->data, storage->bytes);
    destroy_inline(storage);
}

static void destroy_wrapped(wk_storage *storage) {
    const foreign_storage *wrapped = (foreign_storage *)storage;
    if (wrapped->deleter) wrapped->deleter(wrapped->allocator.context);
    free(storage);
}

static const wk_storage_class inline_class = {destroy_inline};
static const wk_storage_class block_class = {destroy_block};
static const wk_storage_class movable_class = {destroy_movable, .drop_pages = drop_moved_pages,
                                               .is_moved_out = has_moved, .touch = touch_movable,
                                               .pin = pin_movable};
static const wk_storage_class allocated_class = {destroy_allocated};
static const wk_storage_class wrapped_class = {destroy_wrapped};
static const wk_storage_class read_only_class = {destroy_wrapped, .read_only = true};

void wk_storage_init(wk_storage *storage, const wk_storage_class *class, void *data, size_t bytes) {
    *storage = (wk_storage){.references = 1, .class = class, .data = data, .bytes = bytes};
}

static wk_storage *new_inline(size_t bytes) {
    inline_storage *storage = wk_malloc(sizeof *storage + bytes);
    if (!storage || !wk_budget_reserve(bytes)) {
        free(storage);
        return NULL;
    }
    wk_storage_init(&storage->base, &inline_class, storage->data, bytes);
    return &storage->base;
}

static wk_storage *new_block(size_t bytes) {
    wk_storage *storage = wk_malloc(sizeof *storage);
    void *data = storage ? wk_block_alloc(bytes) : NULL;
    if (!data) {
        free(storage);
        return NULL;
    }
    wk_storage_init(storage, &block_class, data, bytes);
    return storage;
}

static wk_storage *new_movable(size_t bytes) {
    movable_storage *storage = wk_malloc(sizeof *storage);
    if (!storage || !wk_movable_alloc(&storage->block, bytes)) {
        free(storage);
        return NULL;
    }
    wk_storage_init(&storage->base, &movable_class, storage->block.data, bytes);
    return &storage->base;
}

static wk_storage *new_allocated(const wick_allocator *allocator, size_t bytes) {
    foreign_storage *storage = wk_malloc(sizeof *storage);
    if (!storage || !wk_budget_reserve(bytes)) {
        free(storage);
        return NULL;
    }
    storage->allocator = *allocator;
    void *data = allocator->allocate(allocator->context, bytes, WK_CACHE_LINE);
    wk_storage_init(&storage->base, &allocated_class, data, bytes);
    if (data) return &storage->base;
    destroy_inline(&storage->base);
    return wk_fail_null(WICK_ERROR_MEMORY, "the caller's allocator has no %zu bytes to give",
                        bytes);
}

wk_storage *wk_storage_new(size_t bytes) {
    const allocator_record *record = atomic_load_explicit(&latest_allocator, memory_order_acquire);
    if (record && record->allocator.allocate && bytes > 0)
        return new_allocated(&record->allocator, bytes);
    if (bytes <= LARGEST_INLINE) return new_inline(bytes);
    return wk_movable_suits(bytes) ? new_movable(bytes) : new_block(bytes);
}

bool wk_storage_claim(wk_storage *storage) {
    const wk_storage_class *class = storage->class;
    if (class->read_only) return false;
    if (storage->writable) return true;
    if (atomic_load(&storage->references) > 1 || (class->pin && !class->pin(storage))) return false;
    storage->writable = true;
    return true;
}

void wick_touch(wick_tensor *tensor) {
    if (tensor && !wk_is_meta(tensor)) wk_storage_touch(tensor->storage);
}

wk_storage *wk_storage_wrap(void *data, size_t bytes, bool read_only, void (*deleter)(void *),
                            void *context) {
    foreign_storage *storage = wk_malloc(sizeof *storage);
    if (!storage) return NULL;
    wk_storage_init(&storage->base, read_only ? &read_only_class : &wrapped_class, data, bytes);
    storage->base.writable = !read_only;
    storage->allocator.context = context;
    storage->deleter = deleter;
    return &storage->base;
}

wk_storage *wk_storage_retain(wk_storage *storage) {
    atomic_fetch_add_explicit(&storage->references, 1, memory_order_relaxed);
    return storage;
}

void wk_storage_release(wk_storage *storage) {
    if (!storage || !wk_drop_reference(&storage->references)) return;
    if (storage->cuts) free(storage->cuts);
    storage->class->destroy(storage);
}

wick_status wick_set_allocator(const wick_allocator *allocator) {
    if (allocator &&
        (allocator->size != sizeof *allocator || !allocator->allocate || !allocator->release))
        return wk_status(
            wk_fail(WICK_ERROR_ARGUMENT, "an allocator needs its size, allocate and release"));
    allocator_record *record = wk_calloc(1, sizeof *record);
    if (!record) return wick_error_code();
    if (allocator) record->allocator = *allocator;
    record->previous = atomic_exchange(&latest_allocator, record);
    return WICK_OK;
}
