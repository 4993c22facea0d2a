#include "sweep.h"

#include <inttypes.h>
#include <poll.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_KEPT = 512, MAX_DESCRIPTORS = 48 };

typedef enum ending { FINISHED, COMPLAINED, DROPPED } ending;

typedef struct outcome {
    ending end;
    uint64_t observed;
    int64_t calls;
    bool goes_on; /* there were calls after the fault, before any step failed */
} outcome;

progress *so_far;

static struct {
    const scenario *what; /* NULL outside a run */
    jmp_buf escape;
    outcome result;
    int64_t strikes_before_step;
    wick_tensor *tensors[MAX_KEPT];
    wick_list *lists[MAX_KEPT];
    int tensor_count, list_count;
    wick_scope *fusing;
} run;

void complain(const char *format, ...) {
    fault.armed = false;
    so_far->complaints++;
    va_list arguments;
    va_start(arguments, format);
    (void)fprintf(stderr, "%s: ", so_far->trial);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    if (!run.what) exit(EXIT_FAILURE);
    longjmp(run.escape, COMPLAINED);
}

void begin_step(void) {
    wick_error_clear();
    run.strikes_before_step = fault.strikes;
    fault.lost_data = false;
    fault.armed = true;
}

static void check_error(const char *step) {
    const char *message = wick_error_message(), *blames = run.what->blames;
    if (fault.kind == FAULT_INTERRUPTED || fault.kind == FAULT_SHORT)
        complain("%s gives up: %s", step, message);
    wick_status expected = fault.kind == FAULT_MEMORY ? WICK_ERROR_MEMORY : WICK_ERROR_IO;
    if (wick_error_code() != expected || !*message)
        complain("%s fails with status %d: '%s'", step, wick_error_code(), message);
    if (blames && !strstr(message, blames)) complain("'%s' does not name %s", message, blames);
}

bool end_step(bool succeeded, const char *text) {
    fault.armed = false;
    if (fault.at) run.result.goes_on = fault.calls > fault.at;
    if (succeeded) {
        if (fault.lost_data) complain("%s succeeds though a write failed", text);
        if (wick_error_code() != WICK_OK)
            complain("%s succeeds and leaves '%s'", text, wick_error_message());
        return true;
    }
    if (run.what->may_be_refused && fault.strikes == 0) longjmp(run.escape, DROPPED);
    if (fault.strikes == run.strikes_before_step)
        complain("%s fails with no fault: %s", text, wick_error_message());
    check_error(text);
    fault.at = 0;
    if (run.what->after_failure) run.what->after_failure(run.what->subject);
    return false;
}

wick_tensor *keep(wick_tensor *tensor) {
    if (run.tensor_count == MAX_KEPT) complain("too many tensors");
    return run.tensors[run.tensor_count++] = tensor;
}

wick_list *keep_list(wick_list *list) {
    if (run.list_count == MAX_KEPT) complain("too many lists");
    return run.lists[run.list_count++] = list;
}

void start_fusing(void) { STEP(run.fusing = wick_scope_new_fusing()); }

static void release_kept(void) {
    fault.armed = true;
    while (run.list_count > 0) wick_list_free(run.lists[--run.list_count]);
    while (run.tensor_count > 0) wick_release(run.tensors[--run.tensor_count]);
    wick_scope_free(run.fusing);
    run.fusing = NULL;
    fault.armed = false;
}

__attribute__((no_sanitize("address", "undefined"))) void observe_bytes(const void *bytes,
                                                                        size_t count) {
    static const uint64_t odd = 0x9e3779b97f4a7c15;
    const unsigned char *at = bytes;
    uint64_t hash = run.result.observed + count;
    for (uint64_t word; count >= sizeof word; at += sizeof word, count -= sizeof word) {
        __builtin_memcpy(&word, at, sizeof word);
        hash = ((hash << 23 | hash >> 41) ^ word) * odd;
    }
    while (count-- > 0) hash = (hash ^ *at++) * odd;
    run.result.observed = hash;
}

/* A size that depends on data is "u" and a number that is new each time. */
void observe_text(const char *text) {
    while (*text) {
        size_t length = strcspn(text, "u");
        observe_bytes(text, length);
        text += length;
        if (*text) text += 1 + strspn(text + 1, "0123456789");
    }
}

void observe_number(double number) { observe_bytes(&number, sizeof number); }

void observe(wick_tensor *tensor) {
    static _Alignas(8) char values[OUTPUT_BYTES];
    char shape[1024];
    STEP(wick_sym_format(wick_sym_shape(tensor), shape, sizeof shape));
    observe_text(shape);
    observe_number(wick_dtype_of(tensor));
    if (wick_is_meta(tensor)) return;
    STEP_OK(wick_to_data(tensor, wick_dtype_of(tensor), values, sizeof values));
    observe_bytes(values, (size_t)wick_nbytes(tensor));
}

void observe_list(const wick_list *list) {
    for (int64_t i = 0; i < wick_list_count(list); i++) observe(wick_list_get(list, i));
}

output *fresh_output(void) {
    static char bytes[OUTPUT_BYTES];
    static output only = {bytes};
    only.count = 0;
    return &only;
}

bool write_output(void *context, const void *bytes, size_t count) {
    output *to = context;
    if (fault_strikes(FAULT_REFUSED)) {
        fault.lost_data = true;
        return false;
    }
    if (count > OUTPUT_BYTES - to->count) complain("too much output");
    memcpy(to->bytes + to->count, bytes, count);
    to->count += count;
    return true;
}

wick_tensor *sample(wick_dtype dtype, wick_value shape, double scale) {
    static uint64_t seed;
    wick_manual_seed(++seed);
    wick_scope *scope = wick_scope_new();
    wick_tensor *values = wick_own(scope, wick_rand(shape, NULL));
    wick_tensor *factor = wick_own(scope, wick_number(WICK_FLOAT(scale)));
    values = wick_own(scope, wick_mul(values, factor, NULL));
    wick_tensor *result = wick_to(values, WICK_OPTS(wick_to_opts, .dtype = WICK_DTYPE(dtype)));
    wick_scope_free(scope);
    MUST(result);
    return result;
}

wick_tensor *grid(wick_dtype dtype, int64_t rows, int64_t columns) {
    wick_tensor *ramp = keep(wick_linspace(0, 1, WICK_INT(rows * columns), NULL));
    ramp = keep(wick_reshape(ramp, WICK_INTS(rows, columns), NULL));
    return keep(wick_to(ramp, WICK_OPTS(wick_to_opts, .dtype = WICK_DTYPE(dtype))));
}

static int open_descriptors(void) {
    struct pollfd all[MAX_DESCRIPTORS];
    for (int fd = 0; fd < MAX_DESCRIPTORS; fd++) all[fd] = (struct pollfd){.fd = fd};
    (void)poll(all, MAX_DESCRIPTORS, 0);
    int count = 0;
    for (int fd = 0; fd < MAX_DESCRIPTORS; fd++) count += !(all[fd].revents & POLLNVAL);
    return count;
}

typedef struct resources {
    size_t budget, moved_out;
    int descriptors;
    holdings held;
} resources;

static resources take_stock(void) {
    wick_memory_trim();
    return (resources){wick_memory_used(), wick_memory_moved_out(), open_descriptors(),
                       fault_take_holdings()};
}

static void check_nothing_left(resources before) {
    resources now = take_stock();
    if (now.held.blocks)
        complain("%" PRId64 " blocks leak, the first from call %" PRId64, now.held.blocks,
                 now.held.first_call);
    if (now.held.mapped_bytes) complain("%" PRId64 " mapped bytes leak", now.held.mapped_bytes);
    if (now.budget != before.budget || now.moved_out != before.moved_out)
        complain("the budget leaks");
    if (now.descriptors != before.descriptors) complain("a descriptor leaks");
}

/* With no `expected`, the run also warms up what is set up once and kept. */
static outcome run_here(const scenario *what, const outcome *expected) {
    resources before = take_stock();
    fault.calls = fault.strikes = 0;
    run.result = (outcome){FINISHED};
    run.what = what;
    switch (setjmp(run.escape)) {
    case FINISHED:
        what->run(what->subject);
        release_kept();
        if (expected && run.result.observed != expected->observed) complain("the results differ");
        if (expected && !what->is_first_use) check_nothing_left(before);
        break;
    case DROPPED: run.result.end = DROPPED; break;
    default: run.result.end = COMPLAINED;
    }
    release_kept();
    run.what = NULL;
    run.result.calls = fault.calls;
    so_far->faults += fault.strikes > 0;
    return run.result;
}

static outcome run_in_child(const scenario *what, const outcome *expected) {
    int channel[2];
    MUST(pipe(channel) == 0);
    outcome result;
    pid_t child = fork();
    if (child == 0) {
        result = run_here(what, expected);
        _exit(write(channel[1], &result, sizeof result) != sizeof result);
    }
    int status = -1;
    if (child > 0) waitpid(child, &status, 0);
    if (status != 0) complain("it ends with status %#x", status);
    MUST(read(channel[0], &result, sizeof result) == sizeof result);
    close(channel[0]);
    close(channel[1]);
    return result;
}

static outcome run_once(const scenario *what, int64_t at, bool lasting, const outcome *expected) {
    (void)snprintf(so_far->trial, sizeof so_far->trial, "%s, fault %d at call %" PRId64 "%s",
                   what->name, fault.kind, at, lasting ? " and after" : "");
    fault.at = at;
    fault.lasting = lasting;
    outcome result = (what->is_first_use ? run_in_child : run_here)(what, expected);
    if (result.end == COMPLAINED && at > 0 && !fault.traced) {
        fault.traced = true;
        run_once(what, at, lasting, expected);
        fault.traced = false;
    }
    return result;
}

int64_t count_allocations(const scenario *what) {
    fault.kind = FAULT_MEMORY;
    outcome result = run_once(what, 0, false, NULL);
    return result.end == FINISHED ? result.calls : -1;
}

void sweep(const scenario *what, fault_kind kind) {
    fault.kind = kind;
    outcome expected = run_once(what, 0, false, NULL);
    so_far->sweeps += expected.end == FINISHED;
    for (int64_t at = 1; expected.end == FINISHED; at++) {
        outcome once = run_once(what, at, false, &expected);
        if (once.end != FINISHED || once.calls < at) break;
        /* Unless it goes on, a lasting fault is the same run. */
        if (once.goes_on && kind != FAULT_INTERRUPTED &&
            run_once(what, at, true, &expected).end != FINISHED)
            break;
    }
}
