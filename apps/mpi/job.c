#include "mpi/job.h"

#include <stdio.h>
#include <sys/stat.h>

const char *job_cause(const job *self) {
    const char *cause = wick_error_message();
    int prefix = 0;
    if (self->line.verb.op) (void)sscanf(cause, "step %%%*[0-9]: %*[^:]: %n", &prefix);
    return cause + prefix;
}

bool job_check_rereadable(job *self, const char *path) {
    struct stat status;
    return stat(path, &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode) ||
           problem_set(&self->line.why, WORD " is a stream, and the ranks need a file", path);
}
