/* The two halves of `stats` on shards. */
#pragma once

#include "verbs/inspect.h"

bool stats_summarise(command *self, wick_tensor *shard, wick_summary *summary);

/* The table for one tensor with no name. */
bool stats_print(command *self, const wick_summary *summary, wick_dtype dtype);
