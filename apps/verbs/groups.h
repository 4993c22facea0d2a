/* The combinations of an archive's keys, and its rows in their order, a block at a time. The
 * command owns all that is made here. */
#pragma once

#include "command/command.h"

typedef struct groups {
    const wick_archive *archive;
    int key_count;
    int64_t rows;
    int64_t count;   /* of the combinations that occur with no key missing, ascending */
    int32_t **ranks; /* for each key, its rank in each of them */

    const wick_archive *keys; /* their tensors, as entries */
    /* For each key: the numbers that occur once it is appended, whose places then stand for them;
     * or NULL. */
    wick_tensor **renumbering;
    const int32_t *group_of; /* by number, and `count` for none */
} groups;

bool groups_find(command *self, const wick_archive *archive, groups *found);

/* Fails unless an entry has a row for each key. */
bool groups_check_entry(command *self, const groups *all, const wick_entry *entry);

/* A reader for each key, from its first row. */
wick_reader **groups_open_keys(command *self, const groups *all);
void groups_close_keys(const groups *all, wick_reader **keys);

/* Sorts the next `length` rows by group, stably. Group g is then from starts[g] to starts[g + 1] of
 * `order`. `starts` has room for three more than there are groups. It fails as the library does. */
bool groups_sort(const groups *all, wick_reader **keys, int64_t length, int64_t *order,
                 int64_t *starts);

/* Zeroed memory that counts against the budget, and lasts as the temporaries do. */
void *groups_allocate(command *self, int64_t count, size_t size);
