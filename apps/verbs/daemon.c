/* `torch daemon`. Status and ttl are the daemon's to answer; the rest is done from outside. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <wick/runtime.h>

#include "daemon/clock.h"
#include "daemon/launch.h"
#include "verbs/verbs.h"

static bool fail_not_running(command *self, const endpoint *place) {
    return problem_set(&self->why, "daemon not running (socket: %s)", place->path);
}

typedef struct holdings {
    int64_t bytes;
    char devices[1024]; /* names between commas, starting with the CPU's */
} holdings;

static void add_holding(void *context, const handle_info *info) {
    holdings *all = context;
    if (__builtin_add_overflow(all->bytes, info->bytes, &all->bytes)) all->bytes = INT64_MAX;
    const char *name = info->kind->device(info->object);
    if (!name) return;
    size_t length = strlen(name), end = strlen(all->devices);
    for (const char *at = all->devices; (at = strstr(at, name)); at += length)
        if (at[length] == ',' || !at[length]) return;
    snprintf(all->devices + end, sizeof all->devices - end, ",%s", name);
}

typedef struct report {
    text *out;
    bool json;
} report;

/* A field is `"key":value` in JSON, and otherwise a line, `title: value`. */
static void begin_field(report *to, const char *key, const char *title) {
    if (to->json)
        text_print(to->out, "%s\"%s\":", to->out->size ? "," : "{", key);
    else
        text_print(to->out, "%s%s: ", to->out->size ? "\n" : "", title);
}

static void put_string(report *to, const char *key, const char *value) {
    begin_field(to, key, key);
    (to->json ? text_put_json : text_put)(to->out, value);
}

/* A negative number stands for none. */
static void put_number(report *to, const char *key, const char *title, int64_t value,
                       const char *unit) {
    begin_field(to, key, title);
    if (value < 0)
        text_put(to->out, to->json ? "null" : "none");
    else
        text_print(to->out, "%" PRId64 "%s", value, to->json ? "" : unit);
}

static bool show_status(command *self, const endpoint *place) {
    daemon_state *daemon = self->daemon;
    if (!daemon) return fail_not_running(self, place);
    double remaining = daemon_remaining(daemon);
    holdings held = {0, "cpu"};
    registry_each(daemon->handles, add_holding, &held);
    char log[PATH_MAX];
    memcpy(stpcpy(log, place->path), ".log", sizeof ".log");

    report to = {&self->out, command_flag(self, "json")};
    put_string(&to, "version", wick_version());
    put_number(&to, "pid", "pid", getpid(), "");
    put_number(&to, "uptime_secs", "uptime", (int64_t)(clock_now() - daemon->started_at), "s");
    put_string(&to, "device", held.devices);
    put_number(&to, "ttl_secs", "ttl", daemon->ttl_seconds, "s");
    put_number(&to, "idle_secs", "idle", (int64_t)daemon_idle(daemon), "s");
    put_number(&to, "remaining_secs", "remaining", isinf(remaining) ? -1 : (int64_t)ceil(remaining),
               "s");
    put_number(&to, "tensors", "tensors", (int64_t)registry_count(daemon->handles), "");
    begin_field(&to, "approx_bytes", "memory");
    text_print(to.out, to.json ? "%" PRId64 : "~%" PRId64 " bytes", held.bytes);
    put_string(&to, "socket", place->path);
    put_string(&to, "log", log);
    put_number(&to, "moved_out_bytes", "moved out", (int64_t)wick_memory_moved_out(), " bytes");
    if (*daemon->cache.folder)
        put_string(&to, "cache", daemon->cache.folder);
    else
        put_number(&to, "cache", "cache", -1, "");
    text_put(to.out, to.json ? "}\n" : "\n");
    return true;
}

static bool set_ttl(command *self, const endpoint *place) {
    ttl chosen;
    if (!ttl_parse(self->words.items[1], "ttl", &chosen, &self->why)) return false;
    if (!self->daemon) return fail_not_running(self, place);
    daemon_set_ttl(self->daemon, chosen);
    report to = {&self->out, false};
    put_number(&to, "ttl_secs", "ttl", chosen.seconds, "s");
    text_put(to.out, "\n");
    return true;
}

static bool stop_if_running(command *self, const endpoint *place, bool *was_running) {
    int socket = launch_find(place, &self->why);
    *was_running = socket >= 0;
    return *was_running ? launch_stop(place, socket, &self->why) : !*self->why.text;
}

static bool start_as(command *self, const endpoint *place, const char *outcome) {
    pid_t pid;
    bool started;
    if (!launch_start(place, &pid, &started, &self->why)) return false;
    text_print(&self->out, "%s (pid %d)\n", started ? outcome : "already running", pid);
    return true;
}

static bool start(command *self, const endpoint *place) { return start_as(self, place, "started"); }

static bool stop(command *self, const endpoint *place) {
    bool was_running;
    if (!stop_if_running(self, place, &was_running)) return false;
    text_put(&self->out,
             was_running ? "daemon stopped\n" : "daemon not running (nothing to stop)\n");
    return true;
}

static bool restart(command *self, const endpoint *place) {
    bool was_running;
    /* The check comes first, lest a bad setting cost the old daemon and give no new one. */
    return daemon_check_environment(&self->why) && stop_if_running(self, place, &was_running) &&
           start_as(self, place, "daemon restarted");
}

typedef struct action {
    const char *name;
    bool (*run)(command *self, const endpoint *place);
    size_t word_count;
    bool from_outside;
} action;

static const action actions[] = {
    {"status", show_status, 1, false}, {"ttl", set_ttl, 2, false},    {"start", start, 1, true},
    {"stop", stop, 1, true},           {"restart", restart, 1, true}, {0},
};

#define ACTIONS "status|start|stop|restart|ttl DURATION"

static const action *find_action(const command *self) {
    for (const action *each = actions; self->words.count > 0 && each->name; each++)
        if (strcmp(each->name, self->words.items[0]) == 0) return each;
    return NULL;
}

static bool prepare_daemon(command *self) {
    const action *found = find_action(self);
    if (found && !found->from_outside) self->verb.need = USES_DAEMON;
    return true;
}

static bool perform(command *self, const action *chosen) {
    endpoint place;
    if (!self->daemon)
        return endpoint_locate(&place, self->call->socket, &self->why) && chosen->run(self, &place);
    return chosen->from_outside ? problem_set(&self->why, "a daemon cannot do that to itself")
                                : chosen->run(self, &self->daemon->place);
}

static bool run_daemon(command *self) {
    const action *found = find_action(self);
    if (found && self->words.count == found->word_count) return perform(self, found);
    if (found || self->words.count == 0)
        return problem_set(&self->why, "usage: torch daemon " ACTIONS);
    const char *word = self->words.items[0];
    const char *nearest = NULL;
    for (const action *each = actions; each->name; each++)
        nearest = wick_nearer_name(word, nearest, each->name);
    return problem_set(&self->why, "unknown daemon verb: " WORD " (did you mean %s?)", word,
                       nearest ? nearest : ACTIONS);
}

const verb verb_daemon = {
    .schema = {.name = "daemon",
               .summary = "Look at, start or stop the daemon that holds the tensors.",
               .details =
                   "Commands start it when they need it. `stop` and `restart` lose its "
                   "tensors, and so does a ttl (90s, 30m, 2h or none): the daemon exits when "
                   "it has been idle for so long.",
               .example = "torch daemon start >/dev/null && torch daemon ttl 2h",
               .example_output = "ttl: 7200s"},
    .words = ACTIONS,
    .max_words = 2,
    PARAMS(OPTION("json", BOOL, "print the status as a JSON object")),
    .prepare = prepare_daemon,
    .only_looks = true,
    .run = run_daemon,
};
