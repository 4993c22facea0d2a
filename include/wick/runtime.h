/* How ops run: threads, instruction set, progress and memory. */
#ifndef WICK_RUNTIME_H
#define WICK_RUNTIME_H

#include <wick/error.h>
#include <wick/tensor.h>

#define WICK_MAX_THREADS 256

/* The version of the library that is loaded, in the form of WICK_VERSION. */
WICK_API const char *wick_version(void);

/* The next three settings belong to the calling thread. */

/* 0 restores the default: WICK_THREADS, else the CPUs that the process may use. Results have the
 * same bits at any count. */
WICK_API wick_status wick_set_threads(int count);
WICK_API int wick_threads(void);

/* "baseline", "avx2" or "avx512"; one that the CPU lacks is refused. NULL restores the default:
 * WICK_ISA, else the best there is. */
WICK_API wick_status wick_set_isa(const char *name);
WICK_API const char *wick_isa(void);

/* Called on the calling thread between pieces of a long loop, as often as every few microseconds.
 * An op may run several loops. Returning false fails the op with WICK_ERROR_CANCELLED. It must
 * not call ops. NULL removes it. */
typedef bool wick_progress_fn(void *context, int64_t done, int64_t total);
WICK_API void wick_set_progress(wick_progress_fn *callback, void *context);

/* The memory settings belong to the process. */

/* The most bytes that tensors and scratch space may hold, checked before allocating. 0 restores
 * the default: WICK_MEMORY ("512M", "8G"), else three quarters of RAM or of the cgroup's limit. */
WICK_API void wick_set_memory_budget(size_t bytes);
WICK_API size_t wick_memory_budget(void);

/* Bytes that count against the budget now. Wrapped, mapped and moved-out memory does not. */
WICK_API size_t wick_memory_used(void);

/* Returns cached blocks to the system now; otherwise that happens after a few idle seconds. */
WICK_API void wick_memory_trim(void);

/* With a cache folder, a request that would pass the budget first moves the least recently used
 * tensors to unnamed files in it. They keep their addresses and values, and any thread may go on
 * reading them. This holds for tensors of 64 KiB or more that are made from now on by the built-in
 * allocator and are not writable. The folder is made when needed, with mode 0700; one in RAM takes
 * nothing. NULL, the default, moves no more. */
WICK_API wick_status wick_set_cache_folder(const char *path);

/* Notes a use of a tensor, as an op does for its inputs and results. One that was loaded or copied
 * in stays in memory until its first use. */
WICK_API void wick_touch(wick_tensor *tensor);

/* Moves out now all that can be moved. A failure loses nothing. */
WICK_API wick_status wick_memory_move_out(void);

/* Bytes that are in the cache folder now. */
WICK_API size_t wick_memory_moved_out(void);

typedef struct wick_allocator {
    size_t size; /* of this struct */
    void *(*allocate)(void *context, size_t bytes, size_t alignment);
    void (*release)(void *context, void *memory, size_t bytes);
    void *context;
} wick_allocator;

/* New storages take their memory from `allocator`, which must outlive them and be safe to call
 * from any thread. NULL restores the built-in one. */
WICK_API wick_status wick_set_allocator(const wick_allocator *allocator);

#endif
