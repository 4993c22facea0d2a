/* The library's per-thread settings, for the length of one command. */
#pragma once

#include "command/command.h"

/* Obeys the client's variables, and watches the work: it is cancelled when the client goes away,
 * and shows its progress on a terminal when it takes long. */
bool settings_apply(command *self);
void settings_restore(void);
