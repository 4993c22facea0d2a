/* Whether the calling thread defers pointwise work. */
#pragma once

#include <stdbool.h>

/* These nest. */
void wk_begin_deferring(void);
void wk_end_deferring(void);

bool wk_defers(void);
