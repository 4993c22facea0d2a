/* A split function, run over the shards of all ranks. */
#pragma once

#include "capture/split.h"
#include "mpi/shards.h"

/* `sets` has one for each input, with a count of 0 where every rank has the input whole. The root
 * gives the outputs. */
bool fold_run(job *self, const wk_split *split, const shard_set *sets, const shard_set *leader);
