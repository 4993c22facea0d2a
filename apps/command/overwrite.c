/* Inputs are known by their inodes, so links, folders and shard indexes are seen through. */
#include "command/overwrite.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "command/reading.h"

#define REFUSAL ", so " WORD " is not replaced; write to another file"

static bool identify(int at, const char *name, input_file *file) {
    struct statx status;
    if (statx(at, name, AT_EMPTY_PATH, STATX_INO | STATX_BTIME, &status) != 0) return false;
    file->device = makedev(status.stx_dev_major, status.stx_dev_minor);
    file->inode = status.stx_ino;
    if (status.stx_mask & STATX_BTIME)
        file->born = (uint64_t)status.stx_btime.tv_sec << 30 | status.stx_btime.tv_nsec;
    return true;
}

void overwrite_note_open(command *self, int fd, bool is_whole) {
    input_file file = {.is_whole = is_whole};
    if (identify(fd, "", &file)) text_add(&self->inputs, (const char *)&file, sizeof file);
}

/* Clears `is_whole` unless every read of it was. */
static bool was_read(const command *self, int folder, const char *path, bool *is_whole) {
    input_file target = {0};
    if (!self->inputs.size || !identify(folder, base_name(path), &target)) return false;
    const input_file *files = (const input_file *)self->inputs.data;
    bool found = false;
    for (size_t i = 0; i < self->inputs.size / sizeof *files; i++) {
        if (files[i].device != target.device || files[i].inode != target.inode ||
            (files[i].born && files[i].born != target.born))
            continue;
        found = true;
        *is_whole &= files[i].is_whole;
    }
    return found;
}

/* The label of the first entry that is not written again, or NULL. */
static const char *first_lost(const wick_archive *old, const wick_archive *written) {
    for (int64_t i = 0; i < wick_archive_count(old); i++) {
        const wick_entry *entry = wick_archive_entry(old, i);
        if (wick_archive_find(written, entry->name) < 0) return entry->label;
    }
    return NULL;
}

static bool check_entries(command *self, const char *path, const wick_archive *old, bool is_whole,
                          const wick_archive *written) {
    bool is_table = wick_archive_is_table(old);
    if (wick_archive_count(old) < 2 || (is_table && is_whole)) return true;
    if (!written)
        return problem_set(&self->why, "the file's other %s would be deleted" REFUSAL,
                           is_table ? "columns" : "tensors", path);
    if (command_word(self, "rename") && wick_archive_count(written) == wick_archive_count(old))
        return true;
    const char *lost = first_lost(old, written);
    return !lost || problem_set(&self->why, "'" WORD "' would be deleted" REFUSAL, lost, path);
}

bool overwrite_check(command *self, int folder, const char *path, const wick_archive *written,
                     const wick_archive **replaced) {
    if (self->inputs.failed) return problem_set(&self->why, "out of memory");
    bool is_whole = true;
    if (!was_read(self, folder, path, &is_whole)) return true;
    wick_load_opts opts = command_load_opts(self);
    opts.match = opts.columns = NULL;
    opts.with_text = command_word(self, "rows");
    opts.more_paths = NULL;
    opts.cat = WICK_UNSET;
    if (!opts.raw) opts.shape = opts.offset = WICK_UNSET; /* they are an op's own */

    size_t warned = self->warnings.size;
    const wick_archive *old = command_load_archive(self, path, opts);
    if (!old) return problem_add(&self->why, REFUSAL, path);
    if (!check_entries(self, path, old, is_whole, written)) return false;
    /* A reader warns of whatever it leaves out. */
    if (self->warnings.failed) return problem_set(&self->why, "out of memory");
    if (self->warnings.size > warned) {
        const char *loss = strstr(self->warnings.data + warned, "warning: ") + strlen("warning: ");
        return problem_set(&self->why, "%.*s" REFUSAL, (int)strcspn(loss, "\n"), loss, path);
    }
    /* An op may have moved the columns, so their names are not carried over. */
    if (wick_archive_is_table(old))
        return written || !wick_archive_has_header(old) ||
               problem_set(&self->why, "the header would be lost" REFUSAL, path);
    *replaced = old;
    return true;
}
