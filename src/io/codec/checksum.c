/* A CRC is linear: that of the whole is the XOR of its pieces', each carried past the bytes after
 * it. So threads may take the pieces in any order. */
#include "io/codec/checksum.h"

#include "base/common.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <zlib.h>

enum { PIECE_BYTES = 512 << 10 };

struct wk_checksum {
    atomic_int references;
    atomic_bool verified;
    uint32_t crc;
};

wk_checksum *wk_checksum_new(uint32_t crc) {
    wk_checksum *self = wk_malloc(sizeof *self);
    if (self) *self = (wk_checksum){.references = 1, .crc = crc};
    return self;
}

void wk_checksum_retain(wk_checksum *self) {
    if (self) self->references++;
}

void wk_checksum_release(wk_checksum *self) {
    if (self && --self->references == 0) free(self);
}

typedef struct summing {
    const char *data;
    int64_t size;
    _Atomic uint32_t crc;
} summing;

static void sum_piece(void *context, int64_t begin, int64_t end) {
    summing *job = context;
    uint32_t crc = libdeflate_crc32(0, job->data + begin, (size_t)(end - begin));
    job->crc ^= (uint32_t)crc32_combine(crc, 0, job->size - end);
}

bool wk_checksum_verify(wk_checksum *self, const wk_source *bytes) {
    if (!self || self->verified) return true;
    summing job = {bytes->data, (int64_t)bytes->size};
    if (!wk_parallel_for(job.size, PIECE_BYTES, sum_piece, &job)) return false;
    if (job.crc != self->crc)
        return wk_fail(WICK_ERROR_FORMAT, "it is damaged: its checksum does not match");
    self->verified = true;
    return true;
}
