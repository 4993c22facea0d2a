/* Setting the daemon up, watching its socket and its lease, and leaving. */
#include "wickd/server.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>
#include <wick/runtime.h>

#include "daemon/claim.h"
#include "daemon/clock.h"
#include "daemon/launch.h"
#include "wickd/workers.h"

/* How often the lease and the socket are looked at. */
enum { TICK_MILLISECONDS = 1000 };

typedef struct server {
    daemon_state state;
    struct stat socket_file, lock_file; /* as we made them */
    int doorbell;
    double moved_out_at; /* when everything was last moved out, or that failed */
} server;

static void log_event(const char *event) {
    char moment[32];
    time_t now = time(NULL);
    struct tm parts;
    strftime(moment, sizeof moment, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
    fprintf(stderr, "%s wickd %s pid %d: %s\n", moment, wick_version(), getpid(), event);
}

/* Sheds what it has from the command that happened to start it. */
static bool detach(void) {
    closefrom(LIFE_LOCK_FD + 1);
    umask(077);
    /* These come with each request; the library would take ours for its defaults. */
    static const char *const travelling[] = {"WICK_THREADS", "WICK_ISA", "WICK_FUSE", "WICK_GRAD",
                                             "WICK_DEVICE"};
    for (size_t i = 0; i < sizeof travelling / sizeof *travelling; i++) unsetenv(travelling[i]);
    return chdir("/") == 0;
}

/* An eventfd that is written to when the daemon is to go. */
static int alarm_fd = -1;

static void on_signal(int number) {
    int error = errno;
    if (number == SIGTERM || number == SIGINT) eventfd_write(alarm_fd, 1);
    errno = error;
}

/* The last two are caught so that the write that raised them fails, and no more. */
static void catch_signals(void) {
    static const int numbers[] = {SIGTERM, SIGINT, SIGPIPE, SIGXFSZ};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaction(numbers[i], &action, NULL);
}

static bool set_up(server *self, problem *why) {
    daemon_state *state = &self->state;
    /* Listening again makes us the peer that clients see, and fails if we were given no socket. */
    if (listen(LISTENER_FD, SOMAXCONN) != 0 || fstat(LIFE_LOCK_FD, &self->lock_file) != 0)
        return problem_set(why, SERVE_FLAG " is not for use by hand: run `torch daemon start`");
    ttl life;
    if (!ttl_from_environment(&life, why) || !cache_from_environment(&state->cache, why))
        return false;
    if (*state->cache.folder && wick_set_cache_folder(state->cache.folder) != WICK_OK)
        return problem_set(why, "%s", wick_error_message());
    lstat(state->place.path, &self->socket_file);
    state->started_at = clock_now();
    daemon_set_ttl(state, life);
    if (detach()) {
        state->handles = registry_new();
        self->doorbell = doorbell_install(&state->place);
        alarm_fd = eventfd(0, EFD_CLOEXEC);
        catch_signals();
        if (state->handles && alarm_fd >= 0 && workers_start(state, alarm_fd)) return true;
    }
    return problem_set(why, "cannot start: %s", strerror(errno));
}

/* Fails if the file was deleted and another daemon has locked its successor. */
static bool hold_lock(server *self) {
    if (claim_is_intact(&self->state.place, ".lock", &self->lock_file)) return true;
    problem ignored;
    int fd = claim_open(&self->state.place, ".lock", O_RDWR, &ignored);
    if (fd < 0) return false;
    bool held = claim_take(fd, LOCK_LIFE, false) && dup2(fd, LIFE_LOCK_FD) >= 0 &&
                fstat(fd, &self->lock_file) == 0;
    close(fd);
    return held;
}

/* Puts back what was deleted. The folder only when somebody asks, so as not to fight `rm -r`. */
static void restore_socket(server *self, bool asked) {
    const endpoint *place = &self->state.place;
    problem ignored;
    if (!endpoint_check_folder(place, asked, &ignored) || !hold_lock(self) ||
        claim_is_intact(place, "", &self->socket_file))
        return;
    int old = dup(LISTENER_FD);
    if (old < 0) return;
    int fresh = claim_listen(place, &ignored);
    if (fresh >= 0) {
        lstat(place->path, &self->socket_file);
        dup2(fresh, LISTENER_FD);
        close(fresh);
        shutdown(old, SHUT_RD); /* wakes the workers, who then find the new one */
        log_event("the socket was deleted; bound it again");
    }
    close(old);
}

static void answer_doorbell(server *self) {
    int visitor = accept4(self->doorbell, NULL, NULL, SOCK_CLOEXEC);
    if (visitor < 0) return;
    if (endpoint_peer_is_us(visitor)) restore_socket(self, true);
    close(visitor);
}

/* Moving out gives way to new work, and to whatever else the daemon watches for. */
static bool is_undisturbed(void *context, int64_t done, int64_t total) {
    (void)done, (void)total;
    server *self = context;
    struct pollfd events[] = {{alarm_fd, POLLIN}, {self->doorbell, POLLIN}};
    return daemon_idle(&self->state) >= (double)self->state.cache.idle_seconds &&
           poll(events, sizeof events / sizeof *events, 0) == 0;
}

/* Once in each idle spell. */
static void move_out_if_idle(server *self) {
    const cache_settings *cache = &self->state.cache;
    double idle = daemon_idle(&self->state);
    if (!*cache->folder || cache->idle_seconds == TTL_NONE || idle < (double)cache->idle_seconds ||
        clock_now() - self->moved_out_at < idle || !workers_are_idle())
        return;
    wick_set_progress(is_undisturbed, self);
    wick_status status = wick_memory_move_out();
    wick_set_progress(NULL, NULL);
    if (status == WICK_ERROR_CANCELLED) return;
    self->moved_out_at = clock_now();
    if (status != WICK_OK) log_event(wick_error_message());
}

/* Returns the reason to exit. */
static const char *watch(server *self) {
    for (;;) {
        struct pollfd events[] = {{alarm_fd, POLLIN}, {self->doorbell, POLLIN}};
        int ready = poll(events, sizeof events / sizeof *events, TICK_MILLISECONDS);
        if (events[0].revents) return "exiting: told to stop, or to make way for another version";
        if (workers_retire(true)) return "exiting: idle for its ttl";
        if (events[1].revents) answer_doorbell(self);
        if (ready == 0) restore_socket(self, false);
        move_out_if_idle(self);
    }
}

/* Those who have connected already are still answered, so that they know to try again. */
static bool leave(server *self) {
    const endpoint *place = &self->state.place;
    workers_retire(false);
    if (claim_is_intact(place, ".lock", &self->lock_file) &&
        claim_is_intact(place, "", &self->socket_file))
        unlink(place->path);
    shutdown(LISTENER_FD, SHUT_RD);
    bool finished = workers_finish();
    close(LIFE_LOCK_FD);
    if (self->doorbell >= 0) close(self->doorbell);
    return finished;
}

int server_main(const char *socket_path, bool own_folder) {
    static server self;
    problem why;
    if (!endpoint_locate(&self.state.place, socket_path, &why) || !set_up(&self, &why))
        return problem_report(why.text, "daemon");
    self.state.place.own_folder = own_folder;
    log_event("started");
    log_event(watch(&self));
    if (!leave(&self)) _exit(STATUS_DONE); /* exit handlers are not safe beside a running op */
    registry_free(self.state.handles);
    return STATUS_DONE;
}
