/* The body is cut into chunks at line ends. One parallel pass counts their rows, so that the next
 * can write each cell to its place in its column. */
#include "io/formats/table/chunks.h"

#include "base/memory.h"
#include "base/parallel.h"

enum { CHUNK_BYTES = 256 << 10 };

/* Short rows under a long header would take time and memory out of all proportion to the file. */
enum { FEW_CELLS = 1 << 22, CELLS_A_BYTE = 16 };

static int64_t count_line_ends(const char *at, const char *end) {
    enum { RUN = 128 }; /* a fixed count, which compilers turn into vector code */
    int64_t count = 0;
    for (; end - at > RUN; at += RUN) {
        uint8_t in_run = 0;
        for (int i = 0; i < RUN; i++)
            in_run += (at[i] == '\n') | ((at[i] == '\r') & (at[i + 1] != '\n'));
        count += in_run;
    }
    for (; end - at > 1; at++) count += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return count + (at < end);
}

static bool is_row(const wk_table *table, const char *at) {
    wk_line_kind kind = wk_line_kind_at(&table->dialect, at);
    return kind == WK_LINE_COMMENT ? wk_judge_comment(table, at) != WK_NO_ROW : kind == WK_LINE_ROW;
}

static const char *skip_row(const wk_table *table, const char *at) {
    const wk_dialect *dialect = &table->dialect;
    if (!is_row(table, at)) return wk_next_line(dialect, at);
    for (wk_cell cell = {0}; !cell.is_last;) at = wk_read_cell(dialect, at, &cell);
    return at;
}

static int64_t count_rows(const wk_table *table, const char *at, const char *end) {
    int64_t count = 0;
    for (; at < end; at = skip_row(table, at)) count += is_row(table, at);
    return count;
}

static void measure_chunk(void *context, int64_t index, int worker) {
    (void)worker;
    const wk_chunks *all = context;
    const wk_dialect *dialect = &all->table->dialect;
    wk_text_chunk *part = &all->items[index];
    const char *at = part->start;
    /* Only the lines that have a quote can hide a line end. */
    for (const char *quote; dialect->quote && at < part->limit &&
                            (quote = memchr(at, dialect->quote, (size_t)(part->limit - at)));) {
        while (quote > at && !wk_is_line_end(quote[-1])) quote--;
        at = skip_row(all->table, quote);
    }
    part->stop = at > part->limit ? at : part->limit;
    part->room = count_line_ends(part->start, part->stop);
    /* A full row takes a byte a cell. With more lines than that, many may be no rows at all. */
    if (part->room > (part->stop - part->start + 1) / all->table->width + 1)
        part->room = count_rows(all->table, part->start, part->stop);
}

int64_t wk_cut_chunks(wk_chunks *all) {
    const wk_dialect *dialect = &all->table->dialect;
    size_t most = (size_t)(dialect->end - all->table->body) / CHUNK_BYTES + 1;
    all->items = wk_calloc(most, sizeof *all->items);
    if (!all->items) return -1;
    for (const char *at = all->table->body; at < dialect->end;) {
        const char *limit = wk_next_line(dialect, at + wk_min(CHUNK_BYTES, dialect->end - at));
        all->items[all->count++] = (wk_text_chunk){.start = at, .limit = limit};
        at = limit;
    }
    if (!wk_parallel(all->count, measure_chunk, all)) return -1;
    int64_t room = 0;
    for (int64_t i = 0; i < all->count; i++) {
        wk_text_chunk *part = &all->items[i];
        if (i > 0 && part->start != part[-1].stop) { /* it was cut inside quotes */
            if (!wk_checkpoint(i, all->count)) return -1;
            part->start = part[-1].stop;
            measure_chunk(all, i, 0);
        }
        part->first_row = room;
        room += part->room;
    }
    int64_t most_cells = FEW_CELLS + CELLS_A_BYTE * (dialect->end - all->table->body);
    if (room <= most_cells / all->table->width) return room;
    wk_set_error(WICK_ERROR_FORMAT, "its rows lack nearly all their cells; see --sep and --skip");
    return -1;
}
