/* The daemon's end of a connection. */
#pragma once

#include "daemon/state.h"
#include "link/wire.h"

/* After the greetings: reads the request, runs it, and sends the exit status. */
void session_serve(wire *link, daemon_state *daemon);
