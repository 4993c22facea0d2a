#include "verbs/inspect.h"

bool inspect_require_entries(command *self, size_t operand, const wick_archive *archive) {
    if (wick_archive_count(archive) > 0) return true;
    const char *word = self->arguments[operand].words.items[0];
    const char *glob = command_value(self, "match").as.string;
    return glob ? problem_set(&self->why, "no name in " WORD " matches '" WORD "'", word, glob)
                : problem_set(&self->why, WORD " holds no tensor", word);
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
