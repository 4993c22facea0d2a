/* A sweep runs a scenario once with no fault, then again and again, failing its first call, its
 * second, and so on. Each fault comes once alone, and once with all later calls failing too.
 *
 * A step that fails must say so cleanly. It is then repeated with no fault, and has to succeed. In
 * the end the scenario must have observed just what it did with no fault, which shows that the
 * failure changed no input and no state, and nothing may be left allocated, mapped or open. */
#pragma once

#include "fault.h"

#include <wick/wick.h>

typedef struct scenario {
    const char *name;
    void (*run)(const void *subject);
    const void *subject;
    const char *blames;                         /* words that every error has; may be NULL */
    void (*after_failure)(const void *subject); /* further checks; may be NULL */
    bool may_be_refused;                        /* it is dropped if it fails with no fault */
    /* Each run has a process of its own, in which all is yet to be set up. What is set up is kept,
     * so nothing counts as a leak. */
    bool is_first_use;
} scenario;

void sweep(const scenario *what, fault_kind kind);

/* How many allocations the scenario makes; -1 if it is dropped. */
int64_t count_allocations(const scenario *what);

/* One step of a scenario. Faults strike only here. */
#define STEP(succeeded) \
    do begin_step();    \
    while (!end_step((succeeded), #succeeded))
#define STEP_OK(status) STEP((status) == WICK_OK)
#define STEP_TENSOR(variable, call) STEP((variable) = keep(call))
#define STEP_LIST(variable, call) STEP((variable) = keep_list(call))

void begin_step(void);
bool end_step(bool succeeded, const char *text);

/* These live to the end of the run. */
wick_tensor *keep(wick_tensor *tensor);
wick_list *keep_list(wick_list *list);

/* Turns deferring on for the rest of the run. It is a step. */
void start_fusing(void);

void observe_bytes(const void *bytes, size_t count);
void observe_text(const char *text);
void observe_number(double number);

/* The dtype, shape and values. Reading them is a step. */
void observe(wick_tensor *tensor);
void observe_list(const wick_list *list);

enum { OUTPUT_BYTES = 16 << 20 };

/* Output that a step collects. */
typedef struct output {
    char *bytes;
    size_t count;
} output;

/* Empties and gives the one there is. Its writer is subject to FAULT_REFUSED. */
output *fresh_output(void);
wick_write_fn write_output;

/* Reports that the library misbehaved, and ends the sweep. Outside one it ends the program. */
__attribute__((format(printf, 1, 2))) _Noreturn void complain(const char *format, ...);

/* For setting up: complains of the library's error unless the condition holds. */
#define MUST(condition) \
    ((condition) ? (void)0 : complain("%s: %s", #condition, wick_error_message()))

/* Seeded values in (0, 1), times `scale` and cast. The caller releases it. */
wick_tensor *sample(wick_dtype dtype, wick_value shape, double scale);

/* Values that rise from 0 to 1, kept as above. */
wick_tensor *grid(wick_dtype dtype, int64_t rows, int64_t columns);

/* It lies in shared memory, for the process that watches this one. */
typedef struct progress {
    char trial[320]; /* what is running */
    int64_t sweeps, faults, complaints;
} progress;

extern progress *so_far;
