/* One command line, run by every rank. A function that returns bool gives all ranks the same
 * answer, unless it says "alone": then the caller must pass that to job_agree. */
#pragma once

#include "command/command.h"
#include "mpi/team.h"

typedef struct job {
    command line; /* first, so that a verb's `run` finds the job */
    team team;
    int64_t dim; /* along which shards are joined */
    int64_t shards_read;
    bool began; /* the ranks have met */
} job;

static inline bool job_agree(job *self, bool well) {
    return team_agree(&self->team, well, &self->line.why) && well;
}

static inline bool job_is_root(const job *self) { return self->team.rank == ROOT; }

/* Alone. */
static inline bool job_check_text(job *self, const text *bytes) {
    return !bytes->failed || problem_set(&self->line.why, "out of memory");
}

/* The library's latest message, less the step's name where the user named a reducer. */
const char *job_cause(const job *self);

/* Alone. Fails for a pipe or a device, which only one rank could read, and only once. */
bool job_check_rereadable(job *self, const char *path);

/* reduce.c and summarise.c. Only the root gives output, and only it can fail after the rest. */
bool job_run_reducer(job *self);
bool job_run_function(job *self);
bool job_run_stats(job *self);
