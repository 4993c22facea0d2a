/* The caching allocator. Faulting in fresh pages costs more than most kernels, so a released block
 * waits here for the next request of its size class. */
#include "base/common.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/system.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wick/runtime.h>

enum {
    SMALLEST_CACHED = 64 << 10, /* malloc keeps smaller blocks well enough */
    HUGE_PAGE = 2 << 20,
    CACHE_SLOTS = 64,
    IDLE_SECONDS = 3,
};

typedef struct cached_block {
    void *memory;
    size_t capacity;
} cached_block;

static struct {
    pthread_mutex_t lock;
    cached_block blocks[CACHE_SLOTS]; /* oldest first */
    int count;
    int idle_count; /* how many of the oldest the janitor saw on its last round too */
    size_t bytes;
    bool janitor_running;
} cache = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Eight classes to each power of two. The pages past the end of the request stay untouched. */
static size_t capacity_for(size_t bytes) {
    size_t step = ((size_t)1 << (63 - __builtin_clzll(bytes))) / 8;
    return (bytes + step - 1) & ~(step - 1);
}

static void *system_allocate(size_t capacity) {
    if (capacity < HUGE_PAGE) return aligned_alloc(WK_CACHE_LINE, capacity);

    char *start = mmap(NULL, capacity + HUGE_PAGE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return NULL;
    size_t lead = -(uintptr_t)start % HUGE_PAGE;
    if (lead) munmap(start, lead);
    munmap(start + lead + capacity, HUGE_PAGE - lead);
    madvise(start + lead, capacity, MADV_HUGEPAGE);
    return start + lead;
}

static void system_release(cached_block block) {
    if (block.capacity < HUGE_PAGE) {
        free(block.memory);
    } else {
        munmap(block.memory, block.capacity);
    }
}

/* The next three need the lock. */

static cached_block take(int slot) {
    cached_block block = cache.blocks[slot];
    cache.count--;
    cache.idle_count -= slot < cache.idle_count;
    cache.bytes -= block.capacity;
    memmove(&cache.blocks[slot], &cache.blocks[slot + 1], (cache.count - slot) * sizeof block);
    return block;
}

static void *take_matching(size_t capacity) {
    for (int slot = cache.count - 1; slot >= 0; slot--) {
        if (cache.blocks[slot].capacity == capacity) return take(slot).memory;
    }
    return NULL;
}

/* The cache holds at most a quarter of the budget, and only what tensors leave of it. */
static void shrink_to_bound(void) {
    size_t budget = wick_memory_budget();
    size_t used = wick_memory_used();
    size_t bound = used < budget ? budget - used : 0;
    if (bound > budget / 4) bound = budget / 4;
    while (cache.bytes > bound) system_release(take(0));
}

static void lock_cache(void) { pthread_mutex_lock(&cache.lock); }
static void unlock_cache(void) { pthread_mutex_unlock(&cache.lock); }

/* Returns the blocks that nobody wanted for a whole round, and ends when none is left. */
static void *janitor(void *unused) {
    for (bool running = true; running;) {
        sleep(IDLE_SECONDS);
        lock_cache();
        while (cache.idle_count > 0) system_release(take(0));
        cache.idle_count = cache.count;
        running = cache.janitor_running = cache.count > 0;
        unlock_cache();
    }
    return unused;
}

static void after_fork_in_child(void) {
    cache.janitor_running = false;
    unlock_cache();
}

__attribute__((constructor)) static void prepare_for_forks(void) {
    pthread_atfork(lock_cache, unlock_cache, after_fork_in_child);
}

void wick_memory_trim(void) {
    lock_cache();
    while (cache.count > 0) system_release(take(0));
    unlock_cache();
}

static void *obtain(size_t bytes) {
    if (bytes < SMALLEST_CACHED) return system_allocate((bytes | (WK_CACHE_LINE - 1)) + 1);

    size_t capacity = capacity_for(bytes);
    lock_cache();
    void *memory = take_matching(capacity);
    if (!memory) shrink_to_bound();
    unlock_cache();
    if (memory || (memory = system_allocate(capacity))) return memory;
    wick_memory_trim();
    return system_allocate(capacity);
}

/* AddressSanitizer sees overruns and late uses only in blocks that come straight from malloc. */
static bool bypass_cache(void) {
#if defined(__SANITIZE_ADDRESS__)
    return true;
#else
    return false;
#endif
}

void *wk_block_alloc(size_t bytes) {
    if (!wk_budget_reserve(bytes)) return NULL;
    void *memory = NULL;
    if (bypass_cache()) {
        if (posix_memalign(&memory, WK_CACHE_LINE, bytes) != 0) memory = NULL;
    } else if (bytes <= PTRDIFF_MAX) {
        memory = obtain(bytes);
    }
    if (memory) return memory;
    wk_budget_release(bytes);
    return wk_fail_null(WICK_ERROR_MEMORY, "the system has no %zu bytes to give", bytes);
}

void wk_block_free(void *block, size_t bytes) {
    if (!block) return;
    wk_budget_release(bytes);
    if (bytes < SMALLEST_CACHED || bypass_cache()) {
        free(block);
        return;
    }
    lock_cache();
    if (cache.count == CACHE_SLOTS) system_release(take(0));
    cache.blocks[cache.count++] = (cached_block){block, capacity_for(bytes)};
    cache.bytes += capacity_for(bytes);
    shrink_to_bound();
    if (!cache.janitor_running && cache.count > 0) cache.janitor_running = wk_start_thread(janitor);
    unlock_cache();
}
