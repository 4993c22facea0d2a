/* The files that one operand stands for, and this rank's run of them. */
#pragma once

#include "mpi/job.h"

typedef struct shard {
    const char *path;
    const char *name;   /* of the tensor or column in it, or NULL */
    int64_t bytes;      /* of the file */
    int64_t begin, end; /* along the joined dim; known only for this rank's */
} shard;

typedef struct shard_set {
    word_list words;
    shard *items;
    int64_t count;
    int64_t first, last; /* this rank's are from `first` up to, not with, `last` */
    int64_t filled;      /* how many of all have a length */
    /* Of the joined tensor. */
    wick_dtype dtype;
    int ndim, dim;
    int64_t shape[WICK_MAX_DIMS];
} shard_set;

/* Whether a word is a pattern, and not a plain path or a literal. */
bool shards_is_pattern(const char *word);

/* Lists the files, deals them out as `leader`'s were or else by their sizes, and reads their
 * headers. The memory is the command's. */
bool shards_survey(job *self, shard_set *set, word_list words, const shard_set *leader);

/* Alone. A new reference to one of this rank's, in the dtype and layout that it has when joined. */
wick_tensor *shards_load(job *self, const shard_set *set, int64_t index);

/* Alone. All of them, as `torch load --cat` gives it; borrowed from the temporaries. */
wick_tensor *shards_load_all(job *self, const shard_set *set);
