/* The body is cut into chunks at line ends. One parallel pass counts their rows, so that the next
 * can write each cell to its place in its column. */
#include "io/table/table.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "io/table/digits.h"

#include <inttypes.h>
#include <stdlib.h>

enum { CHUNK_BYTES = 256 << 10, CACHE_LINE = 64 };

#define LONG_INTEGER (UINT64_C(1) << 53)

typedef enum flaw { SOUND, RAGGED, UNCLOSED, DOUBTFUL_COMMENT } flaw;

typedef struct chunk {
    const char *start, *limit; /* its rows start between these */
    const char *stop;          /* where the last one ends: past `limit` if a quote spans that */
    int64_t first_row, room, rows;
    const char *gap, *flawed_row;
    flaw flaw;
} chunk;

typedef struct parser {
    wk_table *table;
    chunk *chunks;
    int64_t chunk_count;
    int workers;
    wk_tally *tallies;   /* a table's width for each worker */
    int point;           /* the decimal mark that needs no second look, if any */
    int64_t least, most; /* of the integers that may be stored */
    bool only_integers;  /* the caller asked for an integer dtype */
} parser;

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

static const char *skip_row(const wk_dialect *dialect, const char *at) {
    if (wk_line_kind_at(dialect, at) != WK_LINE_ROW) return wk_next_line(dialect, at);
    for (wk_cell cell = {0}; !cell.is_last;) at = wk_read_cell(dialect, at, &cell);
    return at;
}

static void measure_chunk(void *context, int64_t index, int worker) {
    (void)worker;
    const parser *p = context;
    const wk_dialect *dialect = &p->table->dialect;
    chunk *part = &p->chunks[index];
    const char *at = part->start;
    /* Only the lines that have a quote can hide a line end. */
    for (const char *quote; dialect->quote && at < part->limit &&
                            (quote = memchr(at, dialect->quote, (size_t)(part->limit - at)));) {
        while (quote > at && !wk_is_line_end(quote[-1])) quote--;
        at = skip_row(dialect, quote);
    }
    part->stop = at > part->limit ? at : part->limit;
    /* A row takes a byte a cell; the spare one is for a row that turns out short. */
    part->room = wk_min(count_line_ends(part->start, part->stop),
                        (part->stop - part->start + 1) / p->table->width + 1);
}

/* Gives the room that the rows need, or -1. */
static int64_t cut_chunks(parser *p) {
    const wk_dialect *dialect = &p->table->dialect;
    for (const char *at = p->table->body; at < dialect->end;) {
        const char *limit = wk_next_line(dialect, at + wk_min(CHUNK_BYTES, dialect->end - at));
        p->chunks[p->chunk_count++] = (chunk){.start = at, .limit = limit};
        at = limit;
    }
    if (!wk_parallel(p->chunk_count, measure_chunk, p)) return -1;
    int64_t room = 0;
    for (int64_t i = 0; i < p->chunk_count; i++) {
        chunk *part = &p->chunks[i];
        if (i > 0 && part->start != part[-1].stop) { /* it was cut inside quotes */
            if (!wk_checkpoint(i, p->chunk_count)) return -1;
            part->start = part[-1].stop;
            measure_chunk(p, i, 0);
        }
        part->first_row = room;
        room += part->room;
    }
    return room;
}

static void keep_first(const char **first, const char *at) {
    if (at && (!*first || at < *first)) *first = at;
}

WK_INLINE void store(const wk_column *column, int64_t row, uint64_t bits) {
    if (column->dtype == WICK_FLOAT64 || column->dtype == WICK_INT64)
        memcpy(column->data + 8 * row, &bits, 8);
    else if (column->dtype == WICK_FLOAT32)
        memcpy(column->data + 4 * row, &(uint32_t){(uint32_t)bits}, 4);
    else
        memcpy(column->data + 2 * row, &(uint16_t){(uint16_t)bits}, 2);
}

static uint64_t float_bits(wk_content_kind kind, const wk_decimal *number, wick_dtype dtype) {
    wk_float_format format = wk_float_format_of(dtype);
    if (kind == WK_NUMBER) return wk_decimal_to_float(number, dtype);
    if (kind == WK_INFINITE)
        return wk_infinity_bits(format) | number->negative * wk_sign_bit(format);
    return wk_infinity_bits(format) | UINT64_C(1) << (format.fraction_bits - 1);
}

/* Any cell, which starts at `at`. */
static void convert_cell(const parser *p, const wk_column *column, wk_tally *tally, int64_t row,
                         const char *at, wk_span text) {
    wk_content content;
    wk_content_kind kind = wk_read_content(&p->table->dialect, text, &content);
    const wk_decimal *number = &content.number;
    tally->missing += kind == WK_MISSING;
    if (kind == WK_TEXT) {
        tally->texts++;
        keep_first(&tally->first[WK_FOUND_TEXT], at);
        return;
    }
    int64_t value = 0;
    bool had_fraction;
    bool fits = kind == WK_NUMBER && wk_decimal_to_int(number, &value, &had_fraction) &&
                value >= p->least && value <= p->most;
    if (kind == WK_AMBIGUOUS || kind == WK_DECORATED || (p->only_integers && !fits)) {
        keep_first(&tally->first[WK_FOUND_UNREADABLE], at);
        return;
    }
    bool is_integer = kind == WK_NUMBER && number->is_integer;
    if (is_integer && number->digits > LONG_INTEGER)
        keep_first(&tally->first[fits ? WK_FOUND_LONG : WK_FOUND_HUGE], at);
    if (!is_integer && !p->only_integers) keep_first(&tally->first[WK_FOUND_FLOAT], at);
    if (!column->data) return;
    store(column, row,
          column->dtype == WICK_INT64 ? (uint64_t)value : float_bits(kind, number, column->dtype));
}

/* A short, bare number and what ends it. Gives the start of the next cell or line; or NULL, for
 * anything else. It may have written to its place all the same. */
WK_INLINE const char *convert_plain(const parser *p, const wk_column *column, int64_t row,
                                    const char *at, char separator, bool is_last) {
    while (*at == ' ' && p->table->dialect.end - at > WK_SCAN_REACH) at++;
    wk_decimal number;
    at = wk_scan_short(at, p->point, &number);
    if (!at || (number.is_integer && number.digits > LONG_INTEGER)) return NULL;
    if (is_last) {
        at += *at == '\r';
        if (*at != '\n') return NULL;
    } else if (*at != separator || (separator == WK_BLANKS && at[1] <= '#' && at[1] != ' ')) {
        return NULL;
    }
    if (column->dtype != WICK_INT64) {
        store(column, row, wk_short_to_float(&number, column->dtype));
        return at + 1;
    }
    int64_t value = (int64_t)(number.negative ? -number.digits : number.digits);
    if (!number.is_integer || value < p->least || value > p->most) return NULL;
    store(column, row, (uint64_t)value);
    return at + 1;
}

/* Gives the start of the next line, or NULL with the chunk's flaw set. */
static const char *parse_row(const parser *p, chunk *part, wk_tally *tallies, const char *at) {
    const wk_dialect *dialect = &p->table->dialect;
    const wk_column *columns = p->table->columns;
    const char *start = at, *end = dialect->end;
    const char separator = dialect->separator;
    int64_t row = part->first_row + part->rows, last = p->table->width - 1, blanks = 0;
    wk_cell cell = {0};
    for (int64_t c = 0; c <= last; c++) {
        const char *next = columns[c].data && end - at >= WK_SCAN_REACH
                               ? convert_plain(p, &columns[c], row, at, separator, c == last)
                               : NULL;
        if (next) {
            if (c == last) return next;
            at = next;
            continue;
        }
        /* A run of blanks may have led to the end of the line. */
        bool ran_out = separator == WK_BLANKS && wk_line_kind_at(dialect, at) != WK_LINE_ROW;
        next = wk_read_cell(dialect, at, &cell);
        if (ran_out || cell.unclosed || (cell.is_last && c < last)) {
            part->flaw = cell.unclosed ? UNCLOSED : RAGGED;
            return NULL;
        }
        blanks += cell.text.length == 0;
        if (columns[c].wanted) convert_cell(p, &columns[c], &tallies[c], row, at, cell.text);
        at = next;
    }
    while (!cell.is_last) {
        at = wk_read_cell(dialect, at, &cell);
        if (cell.text.length) part->flaw = RAGGED;
    }
    if (last > 0 && blanks > last) keep_first(&part->gap, start);
    return part->flaw ? NULL : at;
}

/* In a column of text, #ff0000 may well be a value. */
static bool may_be_data(const wk_table *table, const char *at) {
    if (!table->dialect.comment_is_guess || !table->columns->sampled_texts) return false;
    wk_row row = wk_survey_row(&table->dialect, at);
    return row.numbers && row.width >= table->width && row.filled <= table->width;
}

static void parse_chunk(void *context, int64_t index, int worker) {
    const parser *p = context;
    const wk_table *table = p->table;
    const wk_dialect *dialect = &table->dialect;
    chunk part = p->chunks[index]; /* a copy, as its neighbours are other threads' */
    part.rows = 0;
    for (const char *at = part.start; !part.flaw && at < part.stop;) {
        part.flawed_row = at;
        bool is_plain = dialect->comment_is_guess && *at > '#';
        wk_line_kind kind = is_plain ? WK_LINE_ROW : wk_line_kind_at(dialect, at);
        if (kind != WK_LINE_ROW) {
            if (kind == WK_LINE_BLANK && table->width == 1) keep_first(&part.gap, at);
            if (kind == WK_LINE_COMMENT && may_be_data(table, at)) part.flaw = DOUBTFUL_COMMENT;
            at = wk_next_line(dialect, at);
        } else if (part.rows == part.room) { /* the file is changing, which its source will tell */
            part.flaw = RAGGED;
        } else {
            at = parse_row(p, &part, p->tallies + worker * table->width, at);
            part.rows++;
        }
    }
    p->chunks[index] = part;
}

static bool fail_chunk(const wk_table *table, const chunk *part) {
    int64_t line = wk_line_number(&table->dialect, part->flawed_row);
    if (part->flaw == UNCLOSED)
        return wk_fail(WICK_ERROR_FORMAT,
                       "line %" PRId64 ": a quote is never closed; --quote '' makes it text", line);
    if (part->flaw == DOUBTFUL_COMMENT)
        return wk_fail(WICK_ERROR_FORMAT,
                       "line %" PRId64
                       " may be a comment or a row; say which with --comment '#' or "
                       "--comment ''",
                       line);
    int64_t width = wk_survey_row(&table->dialect, part->flawed_row).width;
    return wk_fail(WICK_ERROR_FORMAT,
                   "line %" PRId64 " has %" PRId64 " cell%s where the table has %" PRId64
                   "; see --sep, --decimal, --skip and --comment",
                   line, width, width == 1 ? "" : "s", table->width);
}

static bool parse_chunks(parser *p) {
    wk_table *table = p->table;
    memset(p->tallies, 0, (size_t)(p->workers * table->width) * sizeof *p->tallies);
    if (!wk_parallel_on(p->workers, p->chunk_count, parse_chunk, p)) return false;
    for (int64_t i = 0; i < p->chunk_count; i++) {
        if (p->chunks[i].flaw) return fail_chunk(table, &p->chunks[i]);
        keep_first(&table->gap, p->chunks[i].gap);
    }
    for (int64_t c = 0; c < table->width; c++) {
        wk_tally total = {0};
        for (int worker = 0; worker < p->workers; worker++) {
            const wk_tally *own = &p->tallies[worker * table->width + c];
            total.texts += own->texts;
            total.missing += own->missing;
            for (int k = 0; k < WK_FINDING_KINDS; k++) keep_first(&total.first[k], own->first[k]);
        }
        table->columns[c].tally = total;
    }
    return true;
}

/* Says whether any column that was taken for integers is not, and must be parsed again. */
static bool promote_columns(wk_table *table) {
    bool any = false;
    for (wk_column *column = table->columns; column < table->columns + table->width; column++) {
        if (!column->data || column->dtype != WICK_INT64 || !column->tally.first[WK_FOUND_FLOAT])
            continue;
        column->dtype = WICK_FLOAT64;
        any = true;
    }
    return any;
}

/* A column that starts with text ends up left out or refused, and needs no room. */
static bool needs_room(const wk_column *column) { return column->wanted && !column->sampled_texts; }

static bool place_columns(const parser *p, int64_t room) {
    wk_table *table = p->table;
    wick_dtype asked = table->opts->dtype;
    bool to_float = asked != WICK_NO_DTYPE && wk_is_floating(asked);
    int64_t step = room * (to_float ? wk_itemsize(asked) : 8), count = 0;
    /* An odd number of cache lines apart, long columns do not compete for one set. */
    if (step > CACHE_LINE) step = ((step / CACHE_LINE + 1) | 1) * CACHE_LINE;
    for (int64_t c = 0; c < table->width; c++) count += needs_room(&table->columns[c]);
    table->storage = wk_storage_new((size_t)wk_max(count * step, 1));
    if (!table->storage) return false;
    count = 0;
    for (wk_column *column = table->columns; column < table->columns + table->width; column++) {
        column->dtype = column->sampled_float && !p->only_integers ? WICK_FLOAT64 : WICK_INT64;
        if (to_float) column->dtype = asked;
        if (needs_room(column)) column->data = table->storage->data + count++ * step;
    }
    return true;
}

/* Lines that were no rows have left room unused. */
static void close_gaps(void *context, int64_t index, int worker) {
    (void)worker;
    const parser *p = context;
    const wk_column *column = &p->table->columns[index];
    int64_t size = wk_itemsize(column->dtype), rows = 0;
    for (const chunk *part = p->chunks; column->data && part < p->chunks + p->chunk_count; part++) {
        if (rows != part->first_row)
            memmove(column->data + rows * size, column->data + part->first_row * size,
                    (size_t)(part->rows * size));
        rows += part->rows;
    }
}

static bool parse(parser *p) {
    wk_table *table = p->table;
    int64_t room = cut_chunks(p);
    if (room < 0 || !place_columns(p, room) || !parse_chunks(p)) return false;
    if (promote_columns(table) && !parse_chunks(p)) return false;
    for (int64_t i = 0; i < p->chunk_count; i++) table->rows += p->chunks[i].rows;
    return table->rows == room || wk_parallel(table->width, close_gaps, p);
}

static void set_integer_range(parser *p, wick_dtype dtype) {
    p->only_integers = dtype != WICK_NO_DTYPE && !wk_is_floating(dtype);
    int64_t bits = p->only_integers && dtype != WICK_BOOL8 ? 8 * wk_itemsize(dtype) : 64;
    p->most = dtype == WICK_UINT8 ? UINT8_MAX : INT64_MAX >> (64 - bits);
    p->least = dtype == WICK_UINT8 ? 0 : -p->most - 1;
}

bool wk_parse_body(wk_table *table) {
    enum { NO_CHARACTER = 256 };
    const wk_dialect *dialect = &table->dialect;
    int64_t most_chunks = (dialect->end - table->body) / CHUNK_BYTES + 1;
    parser p = {table, .workers = wk_workers_for(most_chunks), .point = dialect->decimal};
    if (!dialect->decimal) p.point = dialect->separator == ';' ? NO_CHARACTER : '.';
    if (dialect->decimal == dialect->separator) p.point = NO_CHARACTER;
    set_integer_range(&p, table->opts->dtype);
    size_t tally_bytes = (size_t)(p.workers * table->width) * sizeof *p.tallies;
    p.chunks = wk_calloc((size_t)most_chunks, sizeof *p.chunks);
    p.tallies = wk_block_alloc(tally_bytes);
    bool ok = p.chunks && p.tallies && parse(&p);
    wk_block_free(p.tallies, tally_bytes);
    free(p.chunks);
    return ok;
}
