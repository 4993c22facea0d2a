/* Reading a chunk, from its own file or from a shard. */
#include "io/formats/zarr/zarr.h"

#include "io/codec/little_endian.h"
#include "io/report.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* A worker's scratch has this, the index that it names, and then room for filters. */
typedef struct latest_shard {
    const wk_zarr_array *array;
    int64_t number;
} latest_shard;

static const wk_zarr_store *store_of(const wk_chunked *array) {
    return (const wk_zarr_store *)array->file.data;
}

static bool is_before(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

static bool fail_changed(void) {
    return wk_fail(WICK_ERROR_IO, "file changed since it was loaded; load it again");
}

/* A time that is still to come is another clock's. */
static bool check_age(const wk_chunked *array, const struct stat *status) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return !is_before(store_of(array)->opened, status->st_mtim) ||
           is_before(now, status->st_mtim) || is_before(status->st_ctim, status->st_mtim) ||
           fail_changed();
}

/* Gives the chunk's place in its shard, and the shard's number. */
static int64_t name_file(const wk_zarr_array *self, const wk_chunk *chunk, char *name,
                         int64_t *shard) {
    const wk_chunked *array = &self->array;
    int64_t inside = 0;
    int length = sprintf(name, "%s", self->has_prefix ? "c" : array->ndim ? "" : "0");
    *shard = 0;
    for (int d = 0; d < array->ndim; d++) {
        if (length) name[length++] = self->separator;
        length += sprintf(name + length, "%" PRId64, chunk->at[d] / self->in_shard[d]);
        inside = inside * self->in_shard[d] + chunk->at[d] % self->in_shard[d];
        *shard = *shard * wk_ceil_div(array->size[d], array->extent[d]) +
                 chunk->at[d] / self->in_shard[d];
    }
    return inside;
}

static bool read_index(const wk_zarr_array *self, int fd, uint64_t file_bytes, char *index) {
    size_t stored = self->index_bytes + sizeof(uint32_t) * (size_t)self->index_filters.count;
    char *work = index + wk_filtered_bound(self->index_bytes);
    return wk_read_at(fd, self->index_is_first || stored > file_bytes ? 0 : file_bytes - stored,
                      stored, work) &&
           wk_unfilter(&self->index_filters, 0, work, stored, index, self->index_bytes);
}

static bool read_from(const wk_zarr_array *self, int fd, latest_shard shard, int64_t inside,
                      wk_chunk *chunk) {
    const wk_chunked *array = &self->array;
    struct stat status;
    if (fstat(fd, &status) != 0) return wk_fail_errno("read");
    if (!S_ISREG(status.st_mode)) return wk_fail(WICK_ERROR_FORMAT, "it is not a file");
    uint64_t size = (uint64_t)wk_itemsize(array->type),
             whole = (uint64_t)wk_chunk_elements(array) * size;
    uint64_t offset = 0, bytes = (uint64_t)status.st_size;
    char *index = chunk->scratch + WK_CACHE_LINE,
         *work = index + 3 * wk_filtered_bound(self->index_bytes);
    latest_shard *latest = (latest_shard *)chunk->scratch;
    if (!check_age(array, &status)) return false;
    if (latest->array != self || latest->number != shard.number) {
        latest->array = NULL;
        if (self->index_bytes && !read_index(self, fd, bytes, index)) return false;
        *latest = shard;
    }
    if (self->index_bytes) {
        offset = wk_little_endian(index + 16 * inside, 8);
        bytes = wk_little_endian(index + 16 * inside + 8, 8);
        if ((chunk->is_absent = offset == UINT64_MAX && bytes == UINT64_MAX)) return true;
    }
    if (offset > INT64_MAX ||
        (array->reads_parts ? bytes != whole : bytes > wk_filtered_bound(whole)))
        return wk_fail(WICK_ERROR_FORMAT, "a chunk is damaged: it has the wrong size");
    if (array->reads_parts)
        return wk_read_at(fd, (uint64_t)chunk->wanted.begin * size,
                          (uint64_t)wk_length_of(chunk->wanted) * size, chunk->elements);
    return wk_read_at(fd, offset, bytes, work) &&
           wk_unfilter(&self->filters, 0, work, bytes, chunk->elements, whole);
}

static bool read_chunk(const wk_chunked *array, wk_chunk *chunk) {
    const wk_zarr_array *self = (const wk_zarr_array *)array;
    char name[WICK_MAX_DIMS * 21 + 2], path[WK_MAX_NAME_BYTES + 1 + sizeof name];
    latest_shard shard = {self};
    int64_t inside = name_file(self, chunk, name, &shard.number);
    (void)snprintf(path, sizeof path, "%s%s", self->folder, name);
    int folder = store_of(array)->folder,
        fd = openat(folder, path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct stat link; /* one that leads nowhere is data that has not been fetched */
    chunk->is_absent =
        fd < 0 && errno == ENOENT && fstatat(folder, path, &link, AT_SYMLINK_NOFOLLOW) != 0;
    bool ok = fd < 0 ? chunk->is_absent || wk_fail_errno("open")
                     : read_from(self, fd, shard, inside, chunk);
    if (fd >= 0) close(fd);
    if (!ok) wk_error_prefix(name);
    return ok;
}

/* The chunks of an array that has been removed would pass for absent ones. */
static bool verify(const wk_chunked *array) {
    const wk_zarr_array *self = (const wk_zarr_array *)array;
    char path[WK_MAX_NAME_BYTES + sizeof "/zarr.json"];
    struct stat now;
    (void)snprintf(path, sizeof path, "%s%s", self->folder, self->document);
    return (fstatat(store_of(array)->folder, path, &now, 0) == 0 &&
            now.st_ino == self->described.st_ino &&
            !is_before(self->described.st_mtim, now.st_mtim)) ||
           fail_changed();
}

static void destroy(wk_chunked *array) { free(((wk_zarr_array *)array)->folder); }

const wk_chunked_class wk_zarr_class = {"zarr", read_chunk, destroy, verify};
