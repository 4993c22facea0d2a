/* What commands share in a daemon: its handles, and the lease on its life. */
#pragma once

#include <math.h>

#include "daemon/clock.h"
#include "daemon/environment.h"
#include "daemon/registry.h"
#include "protocol/endpoint.h"

typedef struct daemon_state {
    endpoint place;
    registry *handles;
    cache_settings cache;
    double started_at;
    _Atomic double used_at;      /* when the latest work ended */
    _Atomic int64_t ttl_seconds; /* these two are a `ttl` */
    atomic_bool ttl_is_chosen;
} daemon_state;

static inline double daemon_idle(const daemon_state *self) {
    double used_at = self->used_at; /* read first, so that it is not after now */
    return clock_now() - used_at;
}

/* Seconds until an idle daemon exits, or infinity. */
static inline double daemon_remaining(const daemon_state *self) {
    int64_t seconds = self->ttl_seconds;
    bool expires = seconds != TTL_NONE && (self->ttl_is_chosen || !registry_count(self->handles));
    return expires ? fmax(0, (double)seconds - daemon_idle(self)) : INFINITY;
}

/* Starts the idle time again. */
static inline void daemon_set_ttl(daemon_state *self, ttl life) {
    self->used_at = clock_now();
    self->ttl_seconds = life.seconds;
    self->ttl_is_chosen = life.chosen;
}
