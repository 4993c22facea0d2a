/* A command line and its stdin, from the words to the output. The input is a byte of `circumstance`
 * bits, a line of words between tabs, and then stdin. As in a shell, NAME=value before the verb is
 * a variable. $0 to $7 are the handles that `made_first` gives. */
#include "harness.h"

#include "command/mutate.h"
#include "command/sandbox.h"
#include "command/user.h"

#include <ctype.h>
#include <stdlib.h>

enum circumstance { DAEMON_RUNS = 1, ON_TERMINAL = 2, IN_PIPES = 4 };
enum { MOST_WORDS = 64, MOST_VARIABLES = 8, COLUMNS = 40, ROWS = 12 };

static const char *const made_first[] = {
    "tensor\t[[1,2],[3,4]]",
    "tensor\t[0.5,-1]\t--requires_grad",
    "sum\t$1",
    "meta\t[B,2]",
    "cumsum\t$3\t--dim\t0",
    "capture\t$4\t--inputs\t$3",
    "nn\tlinear\t2\t2",
    "nn\tadam\t$6",
};

static daemon_state daemon;
static handle handles[WK_COUNT(made_first)];

/* The number of the handle that the text starts by naming, or -1. */
static int handle_at(const char *script) {
    bool named = script[0] == '$' && script[1] >= '0' && script[1] < '0' + (int)WK_COUNT(handles);
    return named ? script[1] - '0' : -1;
}

static text expand(const char *script) {
    text expanded = {0};
    text_put(&expanded, "");
    for (; *script; script++) {
        if (handle_at(script) < 0)
            text_add(&expanded, script, 1);
        else
            text_put(&expanded, handles[handle_at(script++)].text);
    }
    demand(!expanded.failed, "there is memory");
    return expanded;
}

static surroundings surroundings_for(unsigned bits) {
    if (bits & ON_TERMINAL) return (surroundings){.terminals = 7, .columns = COLUMNS, .rows = ROWS};
    pipe_id pipe = {bits & IN_PIPES, bits & IN_PIPES};
    return (surroundings){pipe, pipe};
}

/* As wickd does: a command that needs a daemon begins again in one. */
static int run_call(const invocation *call, user *typist, bool daemon_runs) {
    command self;
    command_begin(&self, &typist->base, call, daemon_runs ? &daemon : NULL);
    if (!daemon_runs && command_need(&self) == NEEDS_DAEMON) {
        command_end(&self);
        command_begin(&self, &typist->base, call, &daemon);
    }
    int status = command_run(&self);
    command_end(&self);
    return status;
}

static void check_outcome(int status, const user *typist) {
    demand(status >= STATUS_DONE && status <= STATUS_ERROR, "the status is 0, 1 or 2");
    if (status != STATUS_ERROR || typist->gone) return;
    const text *errors = &typist->errors;
    demand(typist->out.size == 0, "an error prints nothing on stdout");
    demand(errors->size > 0 && strncmp(errors->data, "torch", strlen("torch")) == 0 &&
               strcspn(errors->data, "\n") == errors->size - 1,
           "an error is one line");
    demand(strstr(errors->data, ": ")[2] != '\n', "an error gives a cause");
}

/* `made`, unless NULL, gets the handle that it must print. */
static void run_script(const char *script, unsigned bits, handle *made) {
    text expanded = expand(script);
    char *input = expanded.data, *line = strsep(&input, "\n");
    const char *variables[MOST_VARIABLES + 1] = {0};
    for (int i = 0; i < MOST_VARIABLES && line && isupper((unsigned char)*line); i++)
        variables[i] = strsep(&line, "\t");
    char *words[MOST_WORDS] = {"torch"};
    int count = 1;
    while (count < MOST_WORDS && line) words[count++] = strsep(&line, "\t");

    invocation call;
    user typist = user_with(input ? input : "");
    if (invocation_capture(&call, count, words, &(problem){""})) {
        call.around = surroundings_for(bits);
        call.variables = variables;
        check_outcome(run_call(&call, &typist, bits & DAEMON_RUNS), &typist);
    }
    if (made) {
        demand(typist.out.size > 0 && is_handle(typist.out.data), "a handle is made");
        *made = (handle){""};
        memcpy(made->text, typist.out.data, typist.out.size - 1);
    }
    user_free(&typist);
    invocation_free(&call);
    text_free(&expanded);
}

static void run_input(void *context) {
    const char *input = context, *script = input + 1;
    daemon.handles = registry_new();
    int last = -1;
    for (const char *at = script; *at; at++) last = (int)wk_max(last, handle_at(at));
    for (int i = 0; i <= last; i++) run_script(made_first[i], DAEMON_RUNS, &handles[i]);
    run_script(script, (unsigned char)*input, NULL);
    registry_free(daemon.handles);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) return 0;
    char *input = terminated(data, size);
    sandbox_run(run_input, input);
    free(input);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    return mutate_command((char *)data, size, capacity, seed);
}
