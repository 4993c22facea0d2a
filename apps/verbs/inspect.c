/* Opening an operand as an archive, and summarising an entry a piece at a time. */
#include "verbs/inspect.h"

#include <fnmatch.h>

#include "command/values.h"

static const char *word_of(const command *self, size_t operand) {
    return self->arguments[operand].words.items[0];
}

wick_archive *inspect_open(command *self, size_t operand, wick_load_opts how) {
    wick_load_opts opts = command_load_opts(self);
    opts.strict = how.strict;
    opts.keys = how.keys;
    opts.with_text = how.with_text;
    if (operand > 0) { /* raw flags are about the first operand */
        opts.raw = WICK_NO_DTYPE;
        opts.shape = opts.offset = WICK_UNSET;
    }
    wick_archive *archive = command_open_archive(self, word_of(self, operand), opts);
    if (!archive || !opts.match) return archive;
    /* The library matches a file's names, but a handle or a literal has none. */
    if (*wick_archive_entry(archive, 0)->name || fnmatch(opts.match, "", 0) == 0) return archive;
    return problem_null(&self->why, WORD " has no name to match '" WORD "'", word_of(self, operand),
                        opts.match);
}

bool inspect_require_entries(command *self, size_t operand, const wick_archive *archive) {
    return wick_archive_count(archive) > 0 ||
           problem_set(&self->why, WORD " holds no tensor", word_of(self, operand));
}

bool inspect_stored_type(command *self, const char **name) {
    const char *word = command_string(self, "dtype");
    if ((*name = wick_stored_type_name(word)) || !word) return true;
    problem_set(&self->why, "--dtype must be a dtype, or a type that ls prints, got '" WORD "'",
                word);
    return values_suggest_dtype(self, word);
}

int64_t inspect_count(const wick_entry *entry) {
    uint64_t count = 1; /* which may wrap on the way to a size of 0 */
    for (int d = 0; d < entry->ndim; d++) count *= (uint64_t)entry->shape[d];
    return (int64_t)count;
}

bool inspect_summarise(command *self, const wick_archive *archive, int64_t index,
                       wick_summary *summary) {
    const wick_entry *entry = wick_archive_entry(archive, index);
    int64_t step = PIECE_BYTES / (int64_t)wick_dtype_size(entry->dtype);
    wick_reader *reader = wick_reader_new(archive, index);
    bool ok = reader;
    *summary = (wick_summary){0};
    for (int64_t left = inspect_count(entry); ok && left > 0; left -= step) {
        wick_tensor *piece = wick_reader_next(reader, step);
        ok = wick_summary_add(summary, piece) == WICK_OK;
        wick_release(piece);
    }
    wick_reader_free(reader);
    return ok || command_fail_as_library(self);
}
