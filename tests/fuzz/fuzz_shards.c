/* The index of a sharded checkpoint. Every shard that it names is the same file in memory. */
#include "harness.h"

#include <sys/mman.h>
#include <unistd.h>

static int open_shard(void *context, const char *path) {
    (void)context, (void)path;
    static const char header[] = "{\"a\":{\"dtype\":\"U8\",\"shape\":[1],\"data_offsets\":[0,1]}}";
    const char length[8] = {sizeof header - 1};
    int fd = memfd_create("shard", MFD_CLOEXEC);
    /* The header's terminator is the tensor's byte. */
    demand(write(fd, length, sizeof length) > 0 && write(fd, header, sizeof header) > 0 &&
               lseek(fd, 0, SEEK_SET) == 0,
           "the shard is written");
    return fd;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_format(&wk_shards_format, data, size, &(wick_load_opts){.open = open_shard});
    return 0;
}
