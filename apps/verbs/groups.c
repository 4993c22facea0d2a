/* Each row has a number whose digits are the ranks of its keys, and rows are sorted by counting. */
#include "verbs/groups.h"

#include <inttypes.h>
#include <string.h>
#include <wick/ops.h>

void *groups_allocate(command *self, int64_t count, size_t size) {
    wick_zeros_opts opts = {sizeof opts, .dtype = WICK_DTYPE(WICK_UINT8)};
    wick_tensor *bytes =
        command_own(self, wick_zeros(WICK_INT((count + 1) * (int64_t)size), &opts));
    void *memory = wick_mutable_data(bytes);
    if (!memory) command_fail_as_library(self);
    return memory;
}

enum { FEW = 1 << 20, BLOCK = 1 << 17 };

static wick_tensor *cast(wick_scope *scope, wick_tensor *x, wick_dtype dtype) {
    return wick_own(scope, wick_to(x, WICK_OPTS(wick_to_opts, .dtype = WICK_DTYPE(dtype))));
}

/* One more than there are keys, for one that is missing. */
static int64_t base_of(const groups *all, int key) {
    return wick_archive_keys(all->archive, key)->count + 1;
}

static wick_tensor *ranks_of(wick_scope *scope, const wick_keys *keys, wick_tensor *x) {
    wick_tensor *distinct = keys->distinct;
    if (wick_dtype_of(x) == WICK_BOOL8) {
        x = cast(scope, x, WICK_UINT8);
        distinct = cast(scope, distinct, WICK_UINT8);
    }
    wick_nan_to_num_opts last = {sizeof last, .nan = WICK_FLOAT((double)keys->count)};
    if (keys->distinct) return wick_own(scope, wick_searchsorted(distinct, x, NULL));
    return wick_dtype_of(x) == WICK_INT32 ? x : wick_own(scope, wick_nan_to_num(x, &last));
}

/* Of the next rows, from the first `count` keys. */
static wick_tensor *numbers_of(wick_scope *scope, const groups *all, wick_reader **keys, int count,
                               int64_t length) {
    wick_tensor *numbers = NULL;
    for (int k = 0; k < count; k++) {
        wick_tensor *own = wick_own(scope, wick_reader_next(keys[k], length));
        wick_tensor *digits = own ? ranks_of(scope, wick_archive_keys(all->archive, k), own) : NULL;
        wick_add_opts scale = {sizeof scale, .alpha = WICK_INT(base_of(all, k))};
        digits = cast(scope, digits, WICK_INT64);
        numbers = k == 0 ? digits : wick_own(scope, wick_add(digits, numbers, &scale));
        if (all->renumbering[k])
            numbers = wick_own(scope, wick_searchsorted(all->renumbering[k], numbers, NULL));
        if (!numbers) break;
    }
    return numbers;
}

wick_reader **groups_open_keys(command *self, const groups *all) {
    wick_reader **keys = command_array(self, (size_t)all->key_count, wick_reader *);
    for (int k = 0; keys && k < all->key_count; k++) {
        if ((keys[k] = wick_reader_new(all->keys, k))) continue;
        groups_close_keys(all, keys);
        command_fail_as_library(self);
        return NULL;
    }
    return keys;
}

void groups_close_keys(const groups *all, wick_reader **keys) {
    for (int k = 0; keys && k < all->key_count; k++) wick_reader_free(keys[k]);
}

/* Of the first `count` keys: marks the numbers that occur, or with no table renumbers them. */
static bool survey(command *self, groups *all, int count, int32_t *occurs) {
    wick_reader **keys = groups_open_keys(self, all);
    wick_tensor *distinct = NULL;
    bool ok = keys;
    /* Each block is sorted with all that were found before, so it is no shorter than they. */
    for (int64_t first = 0, length; ok && first < all->rows; first += length) {
        length = BLOCK + (distinct ? wick_numel(distinct) : 0);
        wick_scope *scope = wick_scope_new();
        wick_tensor *numbers = scope ? numbers_of(scope, all, keys, count, length) : NULL,
                    *before = distinct;
        const int64_t *number = occurs ? wick_data(numbers) : NULL;
        for (int64_t row = number ? wick_numel(numbers) : 0; row-- > 0;) occurs[number[row]] = true;
        if (!occurs)
            distinct = wick_unique(
                before ? wick_own(scope, wick_cat(WICK_TENSORS(before, numbers), NULL)) : numbers,
                NULL);
        ok = number || distinct || command_fail_as_library(self);
        wick_release(before);
        wick_scope_free(scope);
    }
    groups_close_keys(all, keys);
    return ok && (occurs || ((all->renumbering[count - 1] = command_own(self, distinct)) &&
                             (wick_data(distinct) || command_fail_as_library(self))));
}

/* Notes the ranks of a number's keys as those of the next group, unless one is missing. */
static bool split(groups *all, int64_t number) {
    for (int k = all->key_count - 1; k >= 0; number /= base_of(all, k--)) {
        if (all->renumbering[k]) number = ((const int64_t *)wick_data(all->renumbering[k]))[number];
        if ((all->ranks[k][all->count] = (int32_t)(number % base_of(all, k))) ==
            base_of(all, k) - 1)
            return false;
    }
    return true;
}

static bool number_groups(command *self, groups *all) {
    int64_t limit = 1, most = 0;
    for (int k = 0; k < all->key_count; k++) {
        limit *= base_of(all, k);
        if (k == 0 || limit <= (k + 1 < all->key_count ? INT32_MAX : FEW)) continue;
        if (!survey(self, all, k + 1, NULL)) return false;
        if ((limit = wick_numel(all->renumbering[k])) > INT32_MAX)
            return problem_set(&self->why, "there are too many groups");
    }
    int32_t *group_of = groups_allocate(self, limit, sizeof *group_of);
    bool all_occur = all->key_count == 1 || all->renumbering[all->key_count - 1];
    if (!group_of || (!all_occur && !survey(self, all, all->key_count, group_of))) return false;
    for (int64_t n = 0; n < limit; n++) most += all_occur || group_of[n];
    for (int k = 0; k < all->key_count; k++)
        if (!(all->ranks[k] = groups_allocate(self, most, sizeof **all->ranks))) return false;
    for (int64_t n = 0; n < limit; n++)
        group_of[n] = (all_occur || group_of[n]) && split(all, n) ? (int32_t)all->count++ : -1;
    for (int64_t n = 0; n < limit; n++)
        group_of[n] = group_of[n] < 0 ? (int32_t)all->count : group_of[n];
    all->group_of = group_of;
    return true;
}

static bool check_rows(command *self, const groups *all, const char *label, int ndim,
                       const int64_t *shape) {
    return (ndim > 0 && *shape == all->rows) ||
           problem_set(&self->why, "'" WORD "' does not have the %" PRId64 " rows of '" WORD "'",
                       label, all->rows, wick_archive_keys(all->archive, 0)->label);
}

bool groups_check_entry(command *self, const groups *all, const wick_entry *entry) {
    return check_rows(self, all, entry->label, entry->ndim, entry->shape);
}

bool groups_find(command *self, const wick_archive *archive, groups *found) {
    wick_archive *tensors = command_own_archive(self, wick_archive_new());
    *found = (groups){archive, .rows = wick_numel(wick_archive_keys(archive, 0)->tensor),
                      .keys = tensors};
    for (const wick_keys *keys; tensors && (keys = wick_archive_keys(archive, found->key_count));
         found->key_count++) {
        const char *name = command_format(self, "%d", found->key_count);
        if (wick_ndim(keys->tensor) != 1)
            return problem_set(&self->why, "the key '" WORD "' is not a vector", keys->label);
        if (!name || !check_rows(self, found, keys->label, 1, wick_shape(keys->tensor)) ||
            !command_check(self, wick_archive_add(tensors, name, keys->tensor)))
            return false;
    }
    size_t count = (size_t)found->key_count;
    return tensors &&
           (found->rows == 0 || ((found->ranks = command_array(self, count, int32_t *)) &&
                                 (found->renumbering = command_array(self, count, wick_tensor *)) &&
                                 number_groups(self, found)));
}

bool groups_sort(const groups *all, wick_reader **keys, int64_t length, int64_t *order,
                 int64_t *starts) {
    wick_scope *scope = wick_scope_new();
    const int64_t *number =
        scope ? wick_data(numbers_of(scope, all, keys, all->key_count, length)) : NULL;
    const int32_t *group_of = all->group_of;
    memset(starts, 0, (size_t)(all->count + 3) * sizeof *starts);
    for (int64_t row = 0; number && row < length; row++) starts[group_of[number[row]] + 2]++;
    for (int64_t g = 2; g <= all->count + 1; g++) starts[g] += starts[g - 1];
    for (int64_t row = 0; number && row < length; row++)
        order[starts[group_of[number[row]] + 1]++] = row;
    wick_scope_free(scope);
    return number;
}
