/* A model's folder stands for the checkpoint in it. */
#include "base/memory.h"
#include "io/file/glob.h"
#include "io/open.h"
#include "io/report.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* The best first. The first four are in the order in which transformers looks for them. */
static const char *const ranks[][6] = {
    {"model.safetensors"},
    {"model.safetensors.index.json"},
    {"pytorch_model.bin"},
    {"pytorch_model.bin.index.json"},
    {"adapter_model.safetensors"},
    {"*.index.json"},
    {"*.safetensors", "*.bin", "*.pt", "*.pth", "*.ckpt", "*.npz"},
    {"*-00001-of-?????.gguf"},
    {"*.gguf", "*.onnx"},
};

typedef struct choice {
    size_t rank, count;
    char names[2][NAME_MAX + 1]; /* the first two of that rank */
} choice;

static size_t rank_of(const char *name) {
    for (size_t rank = 0; rank < WK_COUNT(ranks); rank++)
        for (size_t i = 0; i < WK_COUNT(ranks[rank]) && ranks[rank][i]; i++)
            if (fnmatch(ranks[rank][i], name, FNM_PERIOD) == 0) return rank;
    return SIZE_MAX;
}

static bool offer(void *context, const char *name) {
    choice *best = context;
    size_t rank = rank_of(name), length = strlen(name);
    if (rank > best->rank || length > NAME_MAX) return true;
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)name[i] < ' ') return true; /* it would be in every message */
    if (rank < best->rank) *best = (choice){.rank = rank};
    if (best->count < WK_COUNT(best->names)) memcpy(best->names[best->count], name, length + 1);
    best->count++;
    return true;
}

static bool choose(int fd, choice *best) {
    *best = (choice){.rank = WK_COUNT(ranks)};
    if (!wk_each_name(fd, offer, best)) return false;
    if (best->count == 0)
        return wk_fail(WICK_ERROR_IO, "it is a directory with no checkpoint in it");
    wk_span first = wk_span_of(best->names[0]);
    wk_span second = wk_span_of(best->names[1]);
    if (best->count > 1)
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "it is a directory with %zu checkpoints, such as %s and %s; name one",
                       best->count, wk_quote(first).chars, wk_quote(second).chars);
    return fnmatch("*-[0-9]*-of-[0-9]*", first.data, 0) != 0 ||
           fnmatch("*-00001-of-?????.gguf", first.data, 0) == 0 ||
           wk_fail(WICK_ERROR_FORMAT, "it is a directory with the shard %s and no index",
                   wk_quote(first).chars);
}

bool wk_list_folder(wick_archive *archive, int fd, const wick_load_opts *opts) {
    choice best;
    if (!choose(fd, &best)) return false;
    char *path =
        wk_new_string("%s%s%s", archive->path,
                      wk_ends_with(wk_span_of(archive->path), "/") ? "" : "/", best.names[0]);
    if (!path) return false;
    free(archive->path);
    archive->path = path;
    wk_source source;
    return wk_open_source(&source, path, opts) && wk_list_source(archive, &source, NULL, opts);
}
