/* The cells of the body to their columns, a chunk at a time on all threads. */
#include "io/formats/table/chunks.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "io/formats/table/digits.h"
#include "io/keys.h"

#include <inttypes.h>
#include <stdlib.h>
#include <wick/runtime.h>

#define LONG_INTEGER (UINT64_C(1) << 53)

typedef struct parser {
    wk_table *table;
    wk_chunks chunks;
    int workers;
    int64_t most_words;    /* that a worker may have of one column */
    wk_tally *tallies;     /* a table's width for each worker */
    const char *plain_end; /* of the text in which a bare number needs no second look */
    int point;             /* the decimal mark that needs no second look, if any */
    int64_t least, most;   /* of the integers that may be stored */
    bool only_integers;    /* the caller asked for an integer dtype */
} parser;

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

static void count_text(wk_tally *tally, const char *at, wk_span text) {
    tally->texts++;
    tally->text_bytes += (int64_t)text.length;
    keep_first(&tally->first[WK_FOUND_TEXT], at);
}

static void set_code(const parser *p, wk_text_chunk *part, const wk_coding *coding, int32_t code) {
    ((int32_t *)coding->codes->data)[part->first_row + part->rows] = code;
    if (code < 0 || code >= p->most_words) part->flaw = WK_NO_ROOM_FOR_KEYS;
}

/* Says whether it is a time, which also counts as text. */
WK_INLINE bool convert_time(const parser *p, wk_text_chunk *part, const wk_column *column,
                            wk_tally *tally, const char *at, const wk_cell *cell) {
    const wk_dialect *dialect = &p->table->dialect;
    const wk_coding *hours = &column->codings[WK_BY_HOUR];
    wk_time time;
    wk_date_order order = wk_read_time(cell->text, column->date_order, &time);
    if ((!order || dialect->na) && wk_is_missing_time(dialect, cell->text))
        order = WK_NO_ORDER;
    else if (order != WK_NEEDS_NO_ORDER)
        keep_first(&tally->first[WK_FOUND_NO_TIME + order], at);
    if (!order) time = (wk_time){WK_NO_TIME};
    if (column->times) ((wk_time *)column->times->data)[part->first_row + part->rows] = time;
    if (column->has_key_parts)
        set_code(p, part, hours,
                 wk_intern_number(&hours->words[part->worker], wk_hour_of(time), cell));
    if (order) count_text(tally, at, cell->text);
    return order;
}

/* Any cell, which starts at `at`. */
static void convert_cell(const parser *p, const wk_column *column, wk_tally *tally, int64_t row,
                         const char *at, wk_span text) {
    wk_content content;
    wk_content_kind kind = wk_read_content(&p->table->dialect, text, &content);
    const wk_decimal *number = &content.number;
    if (kind == WK_TEXT) {
        count_text(tally, at, text);
        return;
    }
    if (kind == WK_MISSING) {
        tally->missing++;
        tally->nans += text.length >= 3 && (text.data[text.length - 1] | 0x20) == 'n';
    } else if (kind == WK_TRUTH) {
        tally->truths++;
        keep_first(&tally->first[WK_FOUND_TRUTH], at);
        kind = WK_NUMBER;
    } else if (content.unit) {
        tally->with_unit++;
        tally->units |= content.unit;
        keep_first(&tally->first[WK_FOUND_UNIT], at);
    }
    int64_t value = 0;
    bool had_fraction;
    bool fits = kind == WK_NUMBER && wk_decimal_to_int(number, &value, &had_fraction) &&
                value >= p->least && value <= p->most;
    if (kind == WK_AMBIGUOUS || kind == WK_MISMARKED || (p->only_integers && !fits)) {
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

WK_INLINE void take_cell(const parser *p, wk_text_chunk *part, wk_tally *tallies, int64_t c,
                         const char *at, const wk_cell *cell) {
    const wk_column *column = &p->table->columns[c];
    const wk_coding *texts = &column->codings[WK_BY_TEXT];
    if (column->wanted &&
        !(column->tries_times && convert_time(p, part, column, &tallies[c], at, cell)))
        convert_cell(p, column, &tallies[c], part->first_row + part->rows, at, cell->text);
    if (column->is_key)
        set_code(p, part, texts,
                 wk_intern_cell(&texts->words[part->worker], cell, p->table->dialect.end));
}

/* As convert_plain, for a short cell of any content with no quote before it and no padding. */
WK_INLINE const char *take_bare(const parser *p, wk_text_chunk *part, wk_tally *tallies, int64_t c,
                                const char *at, bool is_last) {
    const wk_dialect *dialect = &p->table->dialect;
    if (*at == ' ' || *at == dialect->quote || dialect->separator == WK_BLANKS) return NULL;
    const char *end = wk_scan_word(at, dialect->separator);
    if (!end || end == at || end[-1] == ' ') return NULL;
    const char *mark = end + (is_last && *end == '\r');
    if (*mark != (is_last ? '\n' : dialect->separator)) return NULL;
    take_cell(p, part, tallies, c, at, &(wk_cell){{at, (size_t)(end - at)}});
    return mark + 1;
}

static bool spans_lines(const wk_dialect *dialect, const wk_cell *cell) {
    wk_span text = cell->text;
    return text.length && (cell->quoted || *text.data == dialect->quote) &&
           (memchr(text.data, '\n', text.length) || memchr(text.data, '\r', text.length));
}

/* For a row that lacks the cells from column `c` on. They are missing, as in pandas. */
static wk_flaw pad_row(const parser *p, wk_text_chunk *part, wk_tally *tallies, int64_t c,
                       const char *at, const char *next) {
    const wk_table *table = p->table;
    if (table->dialect.separator == WK_BLANKS) return WK_RAGGED;
    if (next == table->dialect.end && table->lacks_line_end) return WK_CUT_SHORT;
    for (; c < table->width; c++) take_cell(p, part, tallies, c, at, &(wk_cell){{at, 0}});
    return part->flaw;
}

/* Gives the start of the next line. It may set the chunk's flaw. */
static const char *parse_row(const parser *p, wk_text_chunk *part, wk_tally *tallies,
                             const char *at) {
    const wk_dialect *dialect = &p->table->dialect;
    const wk_column *columns = p->table->columns;
    const char *start = at, *end = p->plain_end;
    const char separator = dialect->separator;
    int64_t row = part->first_row + part->rows, last = p->table->width - 1, blanks = 0, c = 0;
    bool is_odd = false;
    wk_cell cell = {0};
    for (; c <= last; c++) {
        const char *next = end - at < WK_SCAN_REACH ? NULL
                           : columns[c].is_plain
                               ? convert_plain(p, &columns[c], row, at, separator, c == last)
                               : take_bare(p, part, tallies, c, at, c == last);
        if (next && c == last && !is_odd) return next;
        if (next) {
            cell.is_last = c == last;
            at = next;
            continue;
        }
        /* A run of blanks may have led to the end of the line. */
        bool ran_out = separator == WK_BLANKS && wk_line_kind_at(dialect, at) == WK_LINE_BLANK;
        next = wk_read_cell(dialect, at, &cell);
        if (ran_out || cell.unclosed) {
            part->flaw = ran_out ? WK_RAGGED : WK_UNCLOSED;
            return next;
        }
        is_odd |= spans_lines(dialect, &cell);
        blanks += cell.text.length == 0;
        take_cell(p, part, tallies, c, at, &cell);
        at = next;
        if (cell.is_last) break;
    }
    if (c < last) part->flaw = pad_row(p, part, tallies, c + 1, start, at);
    if (!cell.is_last && separator == WK_BLANKS && wk_starts_comment(dialect, at))
        return wk_next_line(dialect, at);
    while (!cell.is_last) {
        at = wk_read_cell(dialect, at, &cell);
        if (cell.text.length) part->flaw = WK_RAGGED;
    }
    if ((is_odd || c < last) && wk_has_doubtful_quotes(p->table, start, at))
        part->flaw = WK_QUOTE_IN_DOUBT;
    if (last > 0 && blanks > last) keep_first(&part->gap, start);
    return at;
}

static void parse_chunk(void *context, int64_t index, int worker) {
    const parser *p = context;
    const wk_table *table = p->table;
    const wk_dialect *dialect = &table->dialect;
    wk_text_chunk part = p->chunks.items[index]; /* a copy, as its neighbours are other threads' */
    part.rows = 0;
    part.worker = worker;
    int64_t *starts = table->starts ? (int64_t *)table->starts->data + part.first_row : NULL;
    for (const char *at = part.start; !part.flaw && at < part.stop;) {
        part.flawed_row = at;
        bool is_plain = dialect->comment_is_guess && *at > '#';
        wk_line_kind kind = is_plain ? WK_LINE_ROW : wk_line_kind_at(dialect, at);
        wk_verdict verdict = kind == WK_LINE_COMMENT ? wk_judge_comment(table, at) : WK_NO_ROW;
        if (kind != WK_LINE_ROW && verdict != WK_A_ROW) {
            if (kind == WK_LINE_BLANK && table->width == 1) keep_first(&part.gap, at);
            if (verdict == WK_MAYBE_A_ROW) part.flaw = WK_COMMENT_IN_DOUBT;
            at = wk_next_line(dialect, at);
        } else if (part.rows == part.room) { /* the file is changing, which its source will tell */
            part.flaw = WK_RAGGED;
        } else {
            if (starts) starts[part.rows] = at - dialect->start;
            at = parse_row(p, &part, p->tallies + worker * table->width, at);
            part.rows++;
        }
    }
    p->chunks.items[index] = part;
}

static bool fail_chunk(const wk_table *table, const wk_text_chunk *part) {
    static const char *const problems[] = {
        [WK_UNCLOSED] = "has a quote that is never closed; --quote '' makes it text",
        [WK_QUOTE_IN_DOUBT] = WK_DOUBTFUL_QUOTES,
        [WK_COMMENT_IN_DOUBT] = WK_DOUBTFUL_COMMENT,
    };
    if (part->flaw == WK_NO_ROOM_FOR_KEYS)
        return wk_fail(WICK_ERROR_MEMORY, "out of memory: its distinct keys are too many");
    if (problems[part->flaw]) return wk_fail_line(table, part->flawed_row, problems[part->flaw]);
    int64_t width = wk_survey_row(&table->dialect, part->flawed_row).width;
    return wk_fail(WICK_ERROR_FORMAT,
                   "line %" PRId64 " has %" PRId64 " cell%s where the table has %" PRId64 "%s",
                   wk_line_number(&table->dialect, part->flawed_row), width, width == 1 ? "" : "s",
                   table->width,
                   part->flaw == WK_CUT_SHORT
                       ? ", and no line end: the file is cut short"
                       : "; see --sep, --decimal, --quote, --skip and --comment");
}

static bool parse_chunks(parser *p) {
    wk_table *table = p->table;
    memset(p->tallies, 0, (size_t)(p->workers * table->width) * sizeof *p->tallies);
    if (!wk_parallel_on(p->workers, p->chunks.count, parse_chunk, p)) return false;
    for (int64_t i = 0; i < p->chunks.count; i++) {
        if (p->chunks.items[i].flaw) return fail_chunk(table, &p->chunks.items[i]);
        keep_first(&table->gap, p->chunks.items[i].gap);
    }
    for (int64_t c = 0; c < table->width; c++) {
        wk_tally total = {0};
        for (int worker = 0; worker < p->workers; worker++) {
            const wk_tally *own = &p->tallies[worker * table->width + c];
            total.texts += own->texts;
            total.truths += own->truths;
            total.missing += own->missing;
            total.text_bytes += own->text_bytes;
            total.nans += own->nans;
            total.with_unit += own->with_unit;
            total.units |= own->units;
            for (int k = 0; k < WK_FINDING_KINDS; k++) keep_first(&total.first[k], own->first[k]);
        }
        table->columns[c].tally = total;
    }
    return true;
}

/* Says whether any column must be parsed again: it was taken for integers and is not, or its times
 * start late, or its days were taken to come first and do not. */
static bool promote_columns(wk_table *table) {
    bool any = false;
    for (wk_column *column = table->columns; column < table->columns + table->width; column++) {
        const char *const *first = column->tally.first;
        if (column->loads_times && column->tries_times && !column->times && column->tally.texts &&
            !first[WK_FOUND_NO_TIME])
            any = column->keeps_times = true;
        if ((column->keeps_times || column->has_key_parts) && first[WK_FOUND_EITHER_ORDER] &&
            first[WK_FOUND_MONTH_FIRST] && !first[WK_FOUND_DAY_FIRST]) {
            column->date_order = WK_MONTH_FIRST;
            wk_empty_dictionaries(&column->codings[WK_BY_HOUR], table->workers);
            any = true;
        }
        if (!column->data || column->dtype != WICK_INT64 || !column->tally.first[WK_FOUND_FLOAT])
            continue;
        column->dtype = WICK_FLOAT64;
        any = true;
    }
    return any;
}

/* A column that starts with text ends up left out or refused, and needs no room. */
static bool needs_room(const wk_column *column) { return column->wanted && !column->sampled.texts; }

static bool place_extra(bool is_needed, wk_storage **storage, int64_t room, size_t size) {
    return !is_needed || (*storage = wk_storage_new((size_t)wk_max(room, 1) * size));
}

static bool place_times(wk_table *table, int64_t room) {
    for (wk_column *column = table->columns; column < table->columns + table->width; column++) {
        if (!place_extra(column->keeps_times && !column->times, &column->times, room,
                         sizeof(wk_time)))
            return false;
    }
    return true;
}

static bool place_coding(bool is_needed, wk_coding *coding, int64_t room, int workers) {
    size_t bytes = (size_t)workers * sizeof *coding->words;
    return !is_needed ||
           (place_extra(true, &coding->codes, room, sizeof(int32_t)) &&
            (coding->words = wk_block_alloc(bytes)) && memset(coding->words, 0, bytes));
}

static bool place_columns(const parser *p, int64_t room) {
    wk_table *table = p->table;
    wick_dtype asked = table->opts->dtype;
    bool to_float = asked != WICK_NO_DTYPE && wk_is_floating(asked);
    int64_t step = room * (to_float ? wk_itemsize(asked) : 8), count = 0;
    /* An odd number of cache lines apart, long columns do not compete for one set. */
    if (step > WK_CACHE_LINE) step = ((step / WK_CACHE_LINE + 1) | 1) * WK_CACHE_LINE;
    for (int64_t c = 0; c < table->width; c++) count += needs_room(&table->columns[c]);
    table->storage = wk_storage_new((size_t)wk_max(count * step, 1));
    if (!table->storage) return false;
    count = 0;
    for (wk_column *column = table->columns; column < table->columns + table->width; column++) {
        column->dtype =
            column->sampled.needs_float && !p->only_integers ? WICK_FLOAT64 : WICK_INT64;
        if (to_float) column->dtype = asked;
        if (needs_room(column)) column->data = table->storage->data + count++ * step;
        column->is_plain =
            column->data && !column->is_key && !column->keeps_times && !column->has_key_parts;
        if (!place_coding(column->is_key, &column->codings[WK_BY_TEXT], room, p->workers) ||
            !place_coding(column->has_key_parts, &column->codings[WK_BY_HOUR], room, p->workers))
            return false;
    }
    return place_extra(table->opts->with_text, &table->starts, room, sizeof(int64_t));
}

/* Lines that were no rows have left room unused. */
static void close_gaps(const parser *p, char *data, int64_t size) {
    for (int64_t i = 0, rows = 0; i < p->chunks.count; i++) {
        const wk_text_chunk *part = &p->chunks.items[i];
        if (rows != part->first_row)
            memmove(data + rows * size, data + part->first_row * size, (size_t)(part->rows * size));
        rows += part->rows;
    }
}

/* Each worker's codes come to follow those of the workers before it. */
static void shift_codes(const parser *p, const wk_coding *coding) {
    for (const wk_text_chunk *part = p->chunks.items; part < p->chunks.items + p->chunks.count;
         part++) {
        int32_t *codes = (int32_t *)coding->codes->data + part->first_row, before = 0;
        for (int w = 0; w < part->worker; w++) before += (int32_t)coding->words[w].codes.count;
        for (int64_t i = 0, rows = before ? part->rows : 0; i < rows; i++) codes[i] += before;
    }
}

static void finish_column(void *context, int64_t index, int worker) {
    (void)worker;
    const parser *p = context;
    const wk_column *column = &p->table->columns[index];
    if (column->data) close_gaps(p, column->data, wk_itemsize(column->dtype));
    if (column->times) close_gaps(p, column->times->data, sizeof(wk_time));
    for (const wk_coding *coding = column->codings; coding < column->codings + WK_CODINGS;
         coding++) {
        if (!coding->codes) continue;
        shift_codes(p, coding);
        close_gaps(p, coding->codes->data, sizeof(int32_t));
    }
}

static bool parse(parser *p, int64_t room) {
    wk_table *table = p->table;
    if (!place_columns(p, room) || !place_times(table, room) || !parse_chunks(p)) return false;
    if (promote_columns(table) && !(place_times(table, room) && parse_chunks(p))) return false;
    for (int64_t i = 0; i < p->chunks.count; i++) table->rows += p->chunks.items[i].rows;
    if (table->starts) close_gaps(p, table->starts->data, sizeof(int64_t));
    return (table->rows == room && !table->opts->keys) ||
           wk_parallel(table->width, finish_column, p);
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
    parser p = {table, {table}, .point = dialect->decimal};
    int64_t room = wk_cut_chunks(&p.chunks);
    p.workers = table->workers = wk_workers_for(p.chunks.count + 1);
    p.most_words = wk_min((int64_t)(wick_memory_budget() / WK_BYTES_A_WORD), INT32_MAX) / p.workers;
    p.plain_end = wk_has_numeric_na(dialect) ? dialect->start : dialect->end;
    if (!dialect->decimal) p.point = dialect->separator == ';' ? NO_CHARACTER : '.';
    if (dialect->decimal == dialect->separator) p.point = NO_CHARACTER;
    set_integer_range(&p, table->opts->dtype);
    size_t tally_bytes = (size_t)(p.workers * table->width) * sizeof *p.tallies;
    p.tallies = room < 0 ? NULL : wk_block_alloc(tally_bytes);
    bool ok = p.tallies && parse(&p, room);
    wk_block_free(p.tallies, tally_bytes);
    free(p.chunks.items);
    return ok;
}
