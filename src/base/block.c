/* The caching allocator. Faulting in fresh pages costs more than most kernels, so a released block
 * waits here for the next request of its size class. */
#include "base/common.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/pages.h"
#include "base/system.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wick/runtime.h>

enum {
    SMALLEST_CACHED = WK_SMALLEST_PAGES,
    HUGE_PAGE = 2 << 20,
    CACHE_SLOTS = 64,
    IDLE_SECONDS = 3,
};

typedef struct cached_block {
    void *memory;
    size_t capacity;
    bool is_mapping; /* and not from malloc */
} cached_block;

static struct {
    pthread_mutex_t lock;
    cached_block blocks[CACHE_SLOTS]; /* oldest first */
    int count;
    int idle_count; /* how many of the oldest the janitor saw on its last round too */
    size_t bytes;
    bool janitor_running;
    _Atomic(wk_sweep_fn *) other;
    bool other_has_grown; /* since the janitor's last round */
} cache = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Eight classes to each power of two. The pages past the end of the request stay untouched. */
size_t wk_pages_capacity(size_t bytes) {
    size_t step = ((size_t)1 << (63 - __builtin_clzll(bytes))) / 8;
    return (bytes + step - 1) & ~(step - 1);
}

/* What a request gets, but for the memory. */
static cached_block class_of(size_t bytes, bool must_be_mapping) {
    size_t capacity = wk_pages_capacity(bytes);
    return (cached_block){NULL, capacity, must_be_mapping || capacity >= HUGE_PAGE};
}

static void *map_anonymous(size_t length) {
    void *start = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

static void *system_allocate(cached_block wanted) {
    size_t capacity = wanted.capacity;
    if (!wanted.is_mapping) return aligned_alloc(WK_CACHE_LINE, capacity);
    if (capacity < HUGE_PAGE) return map_anonymous(capacity);

    char *start = map_anonymous(capacity + HUGE_PAGE);
    if (!start) return NULL;
    size_t lead = -(uintptr_t)start % HUGE_PAGE;
    if (lead) munmap(start, lead);
    munmap(start + lead + capacity, HUGE_PAGE - lead);
    wk_prefer_huge_pages(start + lead, capacity);
    return start + lead;
}

static void system_release(cached_block block) {
    if (!block.is_mapping) {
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

static void *take_matching(cached_block wanted) {
    for (int slot = cache.count - 1; slot >= 0; slot--) {
        const cached_block *block = &cache.blocks[slot];
        if (block->capacity == wanted.capacity && block->is_mapping == wanted.is_mapping)
            return take(slot).memory;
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
        wk_sweep_fn *other = cache.other;
        bool other_holds_some = other && other(true);
        lock_cache();
        while (cache.idle_count > 0) system_release(take(0));
        cache.idle_count = cache.count;
        running = cache.janitor_running =
            cache.count > 0 || other_holds_some || cache.other_has_grown;
        cache.other_has_grown = false;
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

void wk_set_other_cache(wk_sweep_fn *sweep) { cache.other = sweep; }

void wk_sweep_later(void) {
    lock_cache();
    cache.other_has_grown = true;
    if (!cache.janitor_running) cache.janitor_running = wk_start_thread(janitor);
    unlock_cache();
}

void wick_memory_trim(void) {
    wk_sweep_fn *other = cache.other;
    if (other) other(false);
    lock_cache();
    while (cache.count > 0) system_release(take(0));
    unlock_cache();
}

static void *obtain(size_t bytes, bool must_be_mapping) {
    if (bytes > PTRDIFF_MAX) return NULL;
    cached_block wanted = class_of(bytes, must_be_mapping);
    lock_cache();
    void *memory = take_matching(wanted);
    if (!memory) shrink_to_bound();
    unlock_cache();
    if (memory || (memory = system_allocate(wanted))) return memory;
    wick_memory_trim();
    return system_allocate(wanted);
}

/* AddressSanitizer sees overruns and late uses only in blocks that come straight from malloc. */
static bool bypass_cache(void) {
#if defined(__SANITIZE_ADDRESS__)
    return true;
#else
    return false;
#endif
}

/* The end of an allocation whose bytes are reserved. */
static void *checked(void *memory, size_t bytes) {
    if (memory) return memory;
    wk_budget_release(bytes);
    return wk_fail_null(WICK_ERROR_MEMORY, "the system has no %zu bytes to give", bytes);
}

static void keep(void *memory, size_t bytes, bool must_be_mapping) {
    cached_block block = class_of(bytes, must_be_mapping);
    block.memory = memory;
    lock_cache();
    if (cache.count == CACHE_SLOTS) system_release(take(0));
    cache.blocks[cache.count++] = block;
    cache.bytes += block.capacity;
    shrink_to_bound();
    if (!cache.janitor_running && cache.count > 0) cache.janitor_running = wk_start_thread(janitor);
    unlock_cache();
}

void *wk_block_alloc(size_t bytes) {
    if (!wk_budget_reserve(bytes)) return NULL;
    void *memory = NULL;
    if (bypass_cache()) {
        if (posix_memalign(&memory, WK_CACHE_LINE, bytes) != 0) memory = NULL;
    } else if (bytes < SMALLEST_CACHED) {
        memory = aligned_alloc(WK_CACHE_LINE, (bytes | (WK_CACHE_LINE - 1)) + 1);
    } else {
        memory = obtain(bytes, false);
    }
    return checked(memory, bytes);
}

void wk_block_free(void *block, size_t bytes) {
    if (!block) return;
    wk_budget_release(bytes);
    if (bytes < SMALLEST_CACHED || bypass_cache()) {
        free(block);
    } else {
        keep(block, bytes, false);
    }
}

void *wk_pages_alloc(size_t bytes) {
    return wk_budget_reserve(bytes) ? checked(obtain(bytes, true), bytes) : NULL;
}

void wk_pages_free(void *pages, size_t bytes) { keep(pages, bytes, true); }
