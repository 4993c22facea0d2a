/* A command's course: it is read, given its operands, run, and answered. */
#include "command/run.h"

#include <string.h>
#include <wick/fusion.h>
#include <wick/runtime.h>

#include "command/grammar.h"
#include "command/help.h"
#include "command/literals.h"
#include "command/operands.h"
#include "command/settings.h"
#include "command/values.h"

void command_begin(command *self, client *user, const invocation *call, daemon_state *daemon) {
    *self = (command){.client = user, .call = call, .daemon = daemon};
    /* Operands before values, so that a piped handle is consumed even if a value is wrong. */
    bool parsed = grammar_read_words(self) && !self->wants_help && grammar_fill_slots(self) &&
                  values_parse(self);
    if (parsed && self->verb.prepare) self->verb.prepare(self);
}

static bool has_handle(const command *self, word_list words) {
    for (size_t i = 0; i < words.count; i++) {
        const char *named = self->verb.names_operands ? grammar_after_name(words.items[i]) : NULL;
        if (is_handle(named ? named : words.items[i])) return true;
    }
    return false;
}

daemon_need command_need(const command *self) {
    daemon_need least = has_handle(self, self->piped) ? USES_DAEMON : NEEDS_NO_DAEMON;
    if (*self->why.text || self->wants_help) return least;
    if (command_makes_handles(self)) return NEEDS_DAEMON;
    for (size_t i = 0; i < self->argument_count; i++)
        if (has_handle(self, self->arguments[i].words)) least = USES_DAEMON;
    if (self->verb.resolves_operands && has_handle(self, self->words)) least = USES_DAEMON;
    return self->verb.need > least ? self->verb.need : least;
}

/* Otherwise settings do not matter, and a bad one should not keep a daemon from being stopped. */
static bool computes(const command *self) {
    for (size_t i = 0; i < self->own_count; i++)
        if (param_takes_tensors(self->arguments[i].param)) return true;
    return self->verb.gives_tensors || self->verb.kind || self->verb.resolves_operands;
}

/* Forgets an attempt that found no room. */
static void start_over(command *self) {
    *self->why.text = '\0';
    self->says_no = false;
    text_free(&self->out);
    text_free(&self->warnings);
    text_free(&self->unsent);
    self->client->send(self->client, &(message){MESSAGE_START_OVER}, NULL);
}

bool command_resolve_and_run(command *self, bool resolves_operands) {
    if (!resolves_operands && !operands_resolve(self)) return false;
    return self->verb.run(self) || (literals_give_way(self) && self->verb.run(self));
}

static bool attempt(void *context) {
    command *self = context;
    if (self->attempts++ > 0) start_over(self);
    self->temporaries = wick_scope_new_fusing();
    bool done = self->temporaries ? command_resolve_and_run(self, self->verb.resolves_operands)
                                  : command_fail_as_library(self);
    if (!done && !self->wrote_stdout) command_take_back(self, 0);
    command_release(self);
    return done;
}

static bool work(command *self) {
    if (self->wants_help) {
        help_describe(&self->out, &self->verb);
        return true;
    }
    if (!computes(self)) return self->verb.run(self);
    bool done = settings_apply(self) && wick_job_run(attempt, self);
    settings_restore();
    return done;
}

static void write_stderr(command *self, const char *bytes, size_t count) {
    self->client->send(self->client, &(message){MESSAGE_WRITE, STREAM_ERR, bytes, count}, NULL);
}

/* A pending reduction does not keep alive what has lost its handle. */
static bool release_inputs(command *self) {
    bool done = settings_apply(self) && command_check(self, wick_release_inputs());
    settings_restore();
    if (!done && !self->wrote_stdout) command_take_back(self, 0);
    return done;
}

int command_run(command *self) {
    bool done = !*self->why.text && work(self);

    /* Memory is settled before the client hears, so that the next command finds it so. */
    command_release(self);
    for (size_t i = 0; self->daemon && i < self->piped.count; i++)
        registry_consume(self->daemon->handles, self->piped.items[i],
                         self->call->around.stdin_pipe);
    if (done && self->daemon && (self->piped.count > 0 || self->verb.frees))
        done = release_inputs(self);

    if (done && command_flush(self)) {
        if (self->warnings.size > 0) write_stderr(self, self->warnings.data, self->warnings.size);
        return self->says_no ? STATUS_NO : STATUS_DONE;
    }
    problem_line line = problem_format(self->why.text, self->verb.schema.name);
    write_stderr(self, line.text, strlen(line.text));
    return STATUS_ERROR;
}
