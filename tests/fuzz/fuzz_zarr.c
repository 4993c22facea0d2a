/* An input is an array's description, a zero byte, and what each of its first chunks holds. Its
 * attributes in version 2 are the description again. */
#include "harness.h"

#include "io/file/descriptor.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[] = "/tmp/wick-fuzz-XXXXXX";

static void remove_folder(void) { wk_remove_tree(AT_FDCWD, folder); }

static void put(const char *name, const void *bytes, size_t count) {
    int fd = open(wk_phrase_of("%s/%s", folder, name).chars,
                  O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    demand(write(fd, bytes, count) == (ssize_t)count && close(fd) == 0, "a file is written");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static bool is_ready;
    if (!is_ready)
        demand(is_ready = mkdtemp(folder) && atexit(remove_folder) == 0, "there is a folder");
    size_t length = strnlen((const char *)data, size), rest = size - length - (length < size);
    bool is_new = memmem(data, length, "node_type", strlen("node_type"));
    (void)unlink(wk_phrase_of("%s/zarr.json", folder).chars);
    put(is_new ? "zarr.json" : ".zarray", data, length);
    if (!is_new) put(".zattrs", data, length);
    put(is_new ? "c.0.0" : "0.0", data + size - rest, rest);
    fuzz_archive(wick_archive_open(folder, NULL));
    return 0;
}
