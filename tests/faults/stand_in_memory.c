/* Memory, mappings and threads: each can be refused, and what is not given back is noted. */
#include "fault.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved

/* dlsym allocates, so the allocator is reached by glibc's second names for it. */
extern __typeof__(malloc) __libc_malloc;
extern __typeof__(calloc) __libc_calloc;
extern __typeof__(realloc) __libc_realloc;
extern __typeof__(memalign) __libc_memalign;
extern __typeof__(free) __libc_free;
#define ALLOCATOR(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)
DECLARE_REAL(malloc);
DECLARE_REAL(calloc);
DECLARE_REAL(realloc);
DECLARE_REAL(memalign);
DECLARE_REAL(free);
DECLARE_REAL(pthread_create);

enum { MAX_NOTES = 1 << 16 };

typedef struct note {
    void *start;
    int64_t call;
} note;

static struct {
    atomic_flag lock;
    note blocks[MAX_NOTES]; /* oldest first */
    int count;
    _Atomic int64_t mapped_bytes;
} ledger = {.lock = ATOMIC_FLAG_INIT};

/* False while a thread is started: the C library keeps that memory for the next thread, and a
 * sanitizer cannot do without it. */
static _Thread_local volatile bool watched __attribute__((tls_model("initial-exec")));

/* Without `volatile`, Clang makes this the first value in every thread. */
__attribute__((constructor)) static void watch_main_thread(void) { watched = true; }

static void lock(void) {
    while (atomic_flag_test_and_set(&ledger.lock)) sched_yield();
}

static void unlock(void) { atomic_flag_clear(&ledger.lock); }

static void *noted(void *block) {
    if (!block || !fault.armed || !watched) return block;
    lock();
    if (ledger.count == MAX_NOTES) abort();
    ledger.blocks[ledger.count++] = (note){block, fault.calls};
    unlock();
    return block;
}

static void forget(void *block) {
    if (!block) return;
    lock();
    int at = ledger.count - 1;
    while (at >= 0 && ledger.blocks[at].start != block) at--;
    if (at >= 0) {
        ledger.count--;
        for (; at < ledger.count; at++) ledger.blocks[at] = ledger.blocks[at + 1];
    }
    unlock();
}

holdings fault_take_holdings(void) {
    lock();
    holdings held = {ledger.count, atomic_exchange(&ledger.mapped_bytes, 0), ledger.blocks[0].call};
    ledger.count = 0;
    unlock();
    return held;
}

static bool is_in(void *caller, const char *library) {
    Dl_info place;
    return dladdr(caller, &place) && strstr(place.dli_fname, library);
}

/* It keeps its buffers. */
static bool is_openblas(void *caller) { return is_in(caller, "openblas"); }

/* These do not check all that they ask for, or leak the rest when one request fails. */
static bool cannot_take_refusal(void *caller) {
    return is_openblas(caller) || is_in(caller, "libblosc") || is_in(caller, "libturbojpeg");
}

static bool refuses(void *caller) {
    if (!watched || !fault_strikes(FAULT_MEMORY)) return false;
    if (cannot_take_refusal(caller)) {
        fault.strikes--;
        return false;
    }
    errno = ENOMEM;
    return true;
}

#define CALLER __builtin_return_address(0)

STAND_IN void *malloc(size_t bytes) {
    return refuses(CALLER) ? NULL : noted(ALLOCATOR(malloc)(bytes));
}

STAND_IN void *calloc(size_t count, size_t size) {
    return refuses(CALLER) ? NULL : noted(ALLOCATOR(calloc)(count, size));
}

STAND_IN void *realloc(void *block, size_t bytes) {
    if (refuses(CALLER)) return NULL;
    forget(block);
    return noted(ALLOCATOR(realloc)(block, bytes));
}

STAND_IN void *reallocarray(void *block, size_t count, size_t size) {
    size_t bytes;
    if (!__builtin_mul_overflow(count, size, &bytes)) return realloc(block, bytes);
    errno = ENOMEM;
    return NULL;
}

STAND_IN void *aligned_alloc(size_t alignment, size_t bytes) {
    return refuses(CALLER) ? NULL : noted(ALLOCATOR(memalign)(alignment, bytes));
}

STAND_IN int posix_memalign(void **block, size_t alignment, size_t bytes) {
    void *memory = refuses(CALLER) ? NULL : noted(ALLOCATOR(memalign)(alignment, bytes));
    if (memory) *block = memory;
    return memory ? 0 : ENOMEM;
}

/* AddressSanitizer's would not come by malloc. */
STAND_IN char *strdup(const char *text) {
    size_t bytes = strlen(text) + 1;
    char *copy = malloc(bytes);
    return copy ? memcpy(copy, text, bytes) : NULL;
}

STAND_IN void free(void *block) {
    forget(block);
    ALLOCATOR(free)(block);
}

static int64_t whole_pages(size_t bytes) {
    size_t page = (size_t)getpagesize();
    return (int64_t)((bytes + page - 1) / page * page);
}

static void *address_from(long result) { return (void *)result; }

STAND_IN void *mmap(void *at, size_t bytes, int access, int flags, int fd, off_t offset) {
    if (refuses(CALLER)) return MAP_FAILED;
    void *start = address_from(syscall(SYS_mmap, at, bytes, access, flags, fd, offset));
    if (start != MAP_FAILED && !(flags & MAP_FIXED) && !is_openblas(CALLER))
        ledger.mapped_bytes += whole_pages(bytes);
    return start;
}

/* Only for a move onto pages that are mapped already. */
STAND_IN void *mremap(void *from, size_t bytes, size_t new_bytes, int flags, ...) {
    if (refuses(CALLER)) return MAP_FAILED;
    va_list rest;
    va_start(rest, flags);
    void *to = flags & MREMAP_FIXED ? va_arg(rest, void *) : NULL;
    va_end(rest);
    void *start = address_from(syscall(SYS_mremap, from, bytes, new_bytes, flags, to));
    if (start != MAP_FAILED) ledger.mapped_bytes -= whole_pages(bytes);
    return start;
}

STAND_IN int munmap(void *start, size_t bytes) {
    ledger.mapped_bytes -= whole_pages(bytes);
    return (int)syscall(SYS_munmap, start, bytes);
}

typedef struct errand {
    void *(*run)(void *);
    void *argument;
} errand;

static void *run_watched(void *given) {
    errand own = *(errand *)given;
    free(given);
    watched = true;
    return own.run(own.argument);
}

STAND_IN int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*run)(void *), void *argument) {
    if (refuses(CALLER)) return EAGAIN;
    watched = false;
    errand *given = malloc(sizeof *given);
    if (!given) abort();
    *given = (errand){run, argument};
    int error = REAL(pthread_create)(thread, attributes, run_watched, given);
    if (error) free(given);
    watched = true;
    return error;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
