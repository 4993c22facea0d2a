/* Stand-ins for the C library's allocating and writing calls, which fail on cue. They are defined
 * in the program itself, so they also serve zlib, libdeflate and the C library's own
 * needs. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum fault_kind {
    FAULT_MEMORY,      /* malloc and its kin, mmap, mremap and pthread_create fail */
    FAULT_FULL,        /* a call on a file fails with ENOSPC */
    FAULT_BROKEN,      /* the same with EIO */
    FAULT_INTERRUPTED, /* a write fails with EINTR */
    FAULT_SHORT,       /* a write takes half of what it is given */
    FAULT_KILL,        /* SIGKILL comes before a call on a file, or halfway through a write */
    FAULT_REFUSED,     /* a callback that asks fault_strikes says no */
} fault_kind;

typedef struct fault_state {
    /* The plan. */
    fault_kind kind;
    int64_t at;            /* which call fails, from 1; 0 for none */
    bool lasting;          /* all later calls fail too */
    bool no_unnamed_files; /* as on a file system without O_TMPFILE */
    bool traced;           /* prints the stack of the call that fails */
    atomic_bool armed;     /* only then are calls counted, and is memory noted */
    /* What came of it. */
    _Atomic int64_t calls, strikes;
    atomic_bool lost_data; /* a write or a sync of a file failed */
} fault_state;

extern fault_state fault;

/* Counts a call of this kind, and says whether it is to fail. */
bool fault_strikes(fault_kind kind);

/* What was obtained while armed and has not been given back. */
typedef struct holdings {
    int64_t blocks, mapped_bytes;
    int64_t first_call; /* the count of calls when the first of the blocks was made */
} holdings;

/* Reports them and forgets them. */
holdings fault_take_holdings(void);

/* For the stand-ins. A sanitizer's version of a function comes before the C library's. */
#define STAND_IN __attribute__((visibility("default")))
#define DECLARE_REAL(name) extern __typeof__(name) __interceptor_##name __attribute__((weak))
#define REAL(name) \
    (__interceptor_##name ? __interceptor_##name : (__typeof__(name) *)dlsym(RTLD_NEXT, #name))
