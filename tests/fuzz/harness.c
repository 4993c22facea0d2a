#include "harness.h"

#include "io/open.h"
#include "plan/copy.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    BUDGET = 64 << 20,
    PIECE = 37,
    MOST_PIECES = 100, /* a broadcast tensor can have any size */
    MOST_ENTRIES = 64,
};

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    wick_set_memory_budget(BUDGET);
    return wick_set_threads(1);
}

void demand(bool claim, const char *what) {
    if (claim) return;
    (void)fprintf(stderr, "it is not true that %s; the last error: %s\n", what,
                  wick_error_message());
    abort();
}

char *terminated(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    demand(text, "there is memory");
    return memcpy(text, data, size);
}

bool collect(void *context, const void *bytes, size_t count) {
    collected *all = context;
    if (count == 0) return true;
    all->data = realloc(all->data, all->size + count); // NOLINT: failure aborts
    demand(all->data, "there is memory");
    memcpy(all->data + all->size, bytes, count);
    all->size += count;
    return true;
}

static void demand_printable(const char *text) {
    for (; *text; text++)
        demand((unsigned char)*text >= ' ' && *text != 0x7f, "no control character is printed");
}

static void check_warning(void *context, const char *message) {
    (void)context;
    demand_printable(message);
}

static void compare_piece(const wick_tensor *piece, const wick_tensor *whole, int64_t at) {
    int64_t expected[PIECE];
    int64_t count = wk_count(piece);
    demand(count == wk_min(PIECE, wk_count(whole) - at), "the pieces add up to the whole");
    if (count == 0) return;
    if (!wk_copy_range((char *)expected, whole, at, at + count))
        return; /* it reads further ahead */
    size_t bytes = (size_t)(count * wk_itemsize(wk_dtype(whole)));
    demand(memcmp(expected, wk_data(piece), bytes) == 0, "a piece equals its part of the whole");
}

static void read_entry(const wick_archive *archive, int64_t index) {
    demand_printable(wick_archive_entry(archive, index)->label);
    wick_tensor *whole = wick_archive_load(archive, index);
    wick_reader *reader = wick_reader_new(archive, index);
    bool more = reader != NULL;
    for (int64_t i = 0; more && i < MOST_PIECES; i++) {
        wick_tensor *piece = wick_reader_next(reader, PIECE);
        if (piece && whole) compare_piece(piece, whole, i * PIECE);
        more = piece && wk_count(piece) == PIECE;
        wick_release(piece);
    }
    wick_reader_free(reader);
    wick_release(whole);
}

void fuzz_archive(wick_archive *archive) {
    if (archive) {
        for (int64_t i = 0; i < wk_min(wick_archive_count(archive), MOST_ENTRIES); i++)
            read_entry(archive, i);
        wick_release(wick_archive_whole(archive));
    }
    demand_printable(wick_error_message());
    wick_archive_free(archive);
}

void fuzz_format(const wk_format *format, const void *data, size_t size,
                 const wick_load_opts *opts) {
    /* A format with no ending is reached only through its signature. */
    if (size == 0 || (!format->endings && !format->sniff(&(wk_source){data, size}))) return;
    wick_load_opts known = opts ? *opts : (wick_load_opts){0};
    known.warn = check_warning;
    /* A storage lets tensors view the bytes, and its exact size shows any read past them. */
    wk_storage *storage = wk_storage_wrap((void *)data, size, true, NULL, NULL);
    wick_archive *archive = wk_archive_for("input");
    bool listed = wk_list_source(archive, &(wk_source){data, size, storage}, format, &known);
    fuzz_archive(wk_finish_archive(archive, listed, &known));
}

int open_zeros(void *context, const char *path) {
    (void)context, (void)path;
    int fd = memfd_create("zeros", MFD_CLOEXEC);
    demand(ftruncate(fd, 96) == 0, "the file is made");
    return fd;
}
