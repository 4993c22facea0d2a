/* A storage is a reference-counted run of bytes that tensors view. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct wk_storage wk_storage;

/* Where a storage's memory came from. */
typedef struct wk_storage_class {
    /* Gives the memory back and frees the struct. */
    void (*destroy)(wk_storage *storage);
    /* For memory that can change underneath, as a mapped file can; otherwise NULL. Called after
     * the memory was read: fails unless all that was read is the original. */
    bool (*verify)(wk_storage *storage);
    bool read_only;
    /* Optional. Lets the system take back the pages of a range that has been read, which a later
     * read brings in again. Safe on any thread. */
    void (*drop_pages)(wk_storage *storage, size_t offset, size_t bytes);
    /* Optional. Whether the memory is in a file of the cache folder now. */
    bool (*is_moved_out)(const wk_storage *storage);
    /* Optional. Notes a use, so that what is least recently used is moved out first. Ops touch
     * their inputs, so a storage that has been passed to one must not be written any more. */
    void (*touch)(wk_storage *storage);
    /* For a storage that can be pending; otherwise NULL. Gives it its data. */
    bool (*compute)(wk_storage *storage);
    /* For memory that can be moved out; otherwise NULL. Keeps it in place, unless it is too late.
     */
    bool (*pin)(wk_storage *storage);
} wk_storage_class;

/* A class with state of its own embeds this as its first member. */
struct wk_storage {
    atomic_long references;
    const wk_storage_class *class;
    char *data; /* aligned to the element size of every tensor that views it */
    size_t bytes;
    /* Someone may write it: see wick/tensor.h. In a read-only class, that is its owner alone. */
    bool writable;
    /* Of one that was loaded and may need decoding: the type in base/types.h that its file has. */
    unsigned char stored_as;
    /* While this is set the storage is pending, and `data` must not be read: see plan/pending.h. */
    _Atomic(struct wk_thunk *) thunk;
    struct wk_cuts *cuts;     /* where shards meet in it; or NULL */
    struct wk_device *device; /* NULL for the CPU */
    void *buffer;             /* the device's handle to the memory, unless it is pending */
    int64_t index_limit; /* on a device, if it is known: its int64 are from 0 up to this; else 0 */
};

static inline bool wk_is_pending(const wk_storage *storage) {
    return atomic_load_explicit(&storage->thunk, memory_order_acquire) != NULL;
}

/* Whether the CPU can read `data`. */
static inline bool wk_has_memory(const wk_storage *storage) {
    return !storage->device && !wk_is_pending(storage);
}

static inline void wk_storage_touch(wk_storage *storage) {
    if (storage->class->touch) storage->class->touch(storage);
}

/* Uninitialised memory from the current allocator. */
wk_storage *wk_storage_new(size_t bytes);

/* The caller's memory. `deleter` may be NULL, and does not run on failure. */
wk_storage *wk_storage_wrap(void *data, size_t bytes, bool read_only, void (*deleter)(void *),
                            void *context);

/* Marks a storage that has memory writable. False if it must be copied for that, being read-only,
 * shared or moved out. */
bool wk_storage_claim(wk_storage *storage);

/* Starts with one reference. */
void wk_storage_init(wk_storage *storage, const wk_storage_class *class, void *data, size_t bytes);

wk_storage *wk_storage_retain(wk_storage *storage);
void wk_storage_release(wk_storage *storage);

static inline bool wk_storage_verify(wk_storage *storage) {
    return !storage->class->verify || storage->class->verify(storage);
}

/* True for the last reference. A sole holder has nobody to race, and skips the locked write. */
static inline bool wk_drop_reference(atomic_long *references) {
    return atomic_load_explicit(references, memory_order_acquire) == 1 ||
           atomic_fetch_sub_explicit(references, 1, memory_order_acq_rel) == 1;
}
