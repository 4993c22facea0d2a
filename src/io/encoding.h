/* Text as editors and shells save it. */
#pragma once

#include "io/source.h"

/* Drops a byte order mark, and turns UTF-16 or UTF-32 that starts with one into UTF-8. */
bool wk_decode_text(wk_source *source);
