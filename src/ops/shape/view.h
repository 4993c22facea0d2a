/* What the view rules share. */
#pragma once

#include "graph/op.h"

/* wk_fail, for a view rule. */
#define wk_view_fail(...) (wk_set_error(__VA_ARGS__), WK_VIEW_FAILED)
