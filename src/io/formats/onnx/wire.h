/* The fields of a message of Protocol Buffers, as they lie. */
#pragma once

#include "io/span.h"

#include <stdint.h>

typedef struct wk_field {
    uint64_t number;
    wk_span bytes; /* of its value, without any length */
} wk_field;

/* A walk over the fields of one message. The first failure ends it, and sticks. */
typedef struct wk_wire {
    wk_span rest;
    bool failed;
    wk_field field;
} wk_wire;

bool wk_next_field(wk_wire *message);

/* Takes one off the start. */
bool wk_take_varint(wk_span *bytes, uint64_t *number);
