/* Reducing bytes a block at a time in integer lanes, which hold four times as many as doubles do.
 * The sums are exact either way, so the bits are those of the other loops. */
#pragma once

enum { BLOCK_ROWS = 256, BLOCK_COLUMNS = WK_VECTOR_BYTES };

typedef uint32_t words __attribute__((vector_size(WK_VECTOR_BYTES)));

/* Column c is in lane c / 2 of total[c % 2], and in lane c / 4 of squares[c % 4]. */
typedef struct columns {
    halves total[2];
    words squares[4];
} columns;

FN bool takes_blocks(const reducer *r) { return ELEMENT_IS(u8) && WIDE && r->absorb_block; }

/* An assignment would go through memory. */
FN void copy_columns(const reducer *r, columns *to, const columns *from) {
    for (int i = 0; i < 2; i++) to->total[i] = from->total[i];
    for (int i = 0; r->reads_squares && i < 4; i++) to->squares[i] = from->squares[i];
}

FN halves load_row(const char *row) {
    halves both;
    memcpy(&both, row, sizeof both);
    return both;
}

/* The bytes that whole rows leave of a run, among zeros. */
FN halves last_bytes(const char *run, int64_t length) {
    typedef uint8_t bytes __attribute__((vector_size(BLOCK_COLUMNS)));
    bytes places;
    for (int i = 0; i < BLOCK_COLUMNS; i++) places[i] = (uint8_t)(BLOCK_COLUMNS - 1 - i);
    return load_row(run + length - BLOCK_COLUMNS) &
           (halves)(places < (uint8_t)(length % BLOCK_COLUMNS));
}

FN void gather_row(const reducer *r, columns *c, halves both, int64_t place) {
#pragma GCC unroll 2
    for (int odd = 0; odd < 2; odd++) {
        halves x = odd ? both >> 8 : both & 0xff;
        c->total[odd] = r->gather(c->total[odd], x, (uint16_t)place);
        if (!r->reads_squares) continue;
        c->squares[odd] += (words)(x * x) & 0xffff;
        c->squares[2 + odd] += (words)(x * x) >> 16;
    }
}

/* For a reducer whose totals add up, and to which a zero adds nothing. The run fills a row. */
FN void absorb_bytes_along(const reducer *r, vec *s, const char *run, int64_t length, datum in,
                           int64_t ahead) {
    words totals = {0}, squares = {0};
    for (int64_t at = 0; at < length;) {
        columns c = {0};
        const int64_t end = wk_min(length, at + (int64_t)BLOCK_ROWS * BLOCK_COLUMNS);
#pragma GCC unroll 2
        for (; at + BLOCK_COLUMNS <= end; at += BLOCK_COLUMNS) {
            wk_prefetch(run + at, ahead);
            gather_row(r, &c, load_row(run + at), 0);
        }
        if (at < end) {
            gather_row(r, &c, last_bytes(run, length), 0);
            at = end;
        }
        for (int i = 0; i < 2; i++)
            totals += ((words)c.total[i] & 0xffff) + ((words)c.total[i] >> 16);
        for (int i = 0; i < 4; i++) squares += c.squares[i];
    }
    uint32_t total = 0, square = 0; /* the squares of wk_longest_run bytes fit */
    for (size_t i = 0; i < sizeof totals / sizeof total; i++)
        total += totals[i], square += squares[i];
    const gathered b = {{(lane)total}, {(lane)square}, {(lane)length}};
    r->absorb_block(s, b, in);
    if (r->count_slot) s[r->count_slot] += b.count;
}

FN vec v_load_integers(const int32_t *from) {
    vec x = {0};
    for (int i = 0; i < LANES; i++) x[i] = (lane)from[i];
    return x;
}

/* Rows `row` to `row + count` of the columns from `column`. */
FN void absorb_gathered(const reducer *r, const wk_reduce_job *job, const columns *c,
                        int64_t column, int64_t row, int64_t count) {
    int32_t totals[BLOCK_COLUMNS], squares[BLOCK_COLUMNS];
    for (int i = 0; i < BLOCK_COLUMNS / 2; i++)
        for (int k = 0; k < 2; k++) totals[2 * i + k] = c->total[k][i];
    for (int i = 0; r->reads_squares && i < BLOCK_COLUMNS / 4; i++)
        for (int k = 0; k < 4; k++) squares[4 * i + k] = (int32_t)c->squares[k][i];
    datum in = {.index = v_splat((lane)(job->first_index + row * job->index_step)),
                .args = *job->args};
#pragma GCC unroll 1
    for (int at = 0; at < BLOCK_COLUMNS; at += LANES) {
        vec s[WK_MAX_SLOTS];
        gathered b = {.count = v_splat((lane)count), .index_step = (lane)job->index_step};
        b.total = v_load_integers(totals + at);
        if (r->reads_squares) b.squares = v_load_integers(squares + at);
        in.x = v_load_elements(job->input[0].data + column + at);
        if (row == 0 && !job->resume)
            r->start(s, in);
        else
            load_state(r, s, job->states, column + at);
        r->absorb_block(s, b, in);
        tally(r, s, count);
        store_state(r, s, job->states, column + at);
    }
}

/* In memory order, a few rows at a time. Gives how many columns it has done. */
FN int64_t absorb_bytes_across(const reducer *r, const wk_reduce_job *job) {
    enum { STRIP = 1024, VISIT = 8 };
    const wk_plane x = job->input[0];
    const int64_t width = job->length > 2 ? job->width - job->width % BLOCK_COLUMNS : 0;
    static const columns none;
    columns held[STRIP / BLOCK_COLUMNS];
    for (int64_t left = 0; left < width; left += STRIP) {
        for (int64_t row = 0; row < job->length; row += VISIT) {
            const int64_t end = wk_min(row + VISIT, job->length), top = row - row % BLOCK_ROWS;
            for (int64_t at = left, i = 0; at < wk_min(left + STRIP, width);
                 at += BLOCK_COLUMNS, i++) {
                columns c;
                copy_columns(r, &c, row > top ? &held[i] : &none);
#pragma GCC unroll 2
                for (int64_t k = row; k < end; k++) {
                    wk_prefetch(x.data + k * x.pitch + at, VISIT * x.pitch);
                    gather_row(r, &c, load_row(x.data + k * x.pitch + at), k - top);
                }
                copy_columns(r, &held[i], &c);
                if (end == job->length || end == top + BLOCK_ROWS)
                    absorb_gathered(r, job, &held[i], at, top, end - top);
            }
        }
    }
    return width;
}
