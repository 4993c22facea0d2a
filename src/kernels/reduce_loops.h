/* The loops around each reducer in kernels/reduce/. They are written once, over a constant
 * description of the reducer, which inlining turns into straight code with the state in registers.
 */
#pragma once

#define COUNTED 0
#include "kernels/reducer_lanes.h"

#include "kernels/reduce_bytes.h"

enum { MOST_CHAINS = 4 };

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument names a variable
#define EACH_CHAIN(u, count) _Pragma("GCC unroll 4") for (int64_t u = 0; u < (count); u++)

/* Independent states that hide the latency of an addition, as many as fit in registers. */
FN int chains_of(const reducer *r) {
    return r->slots <= 4 || WK_VECTOR_BYTES == 64 ? MOST_CHAINS : 2;
}

/* Leaves in lane j of the first state the merge of all lanes of state j. Each merge serves two
 * states, so many cost about one merge each. The order of a state's merges is always the same. */
FN void fold_lanes(const reducer *r, vec *states, int count, datum in) {
#pragma GCC unroll 8
    for (int distance = LANES / 2; distance > 0; distance /= 2) {
        const mask first = (v_lane_numbers() & (lane_bits)distance) == 0;
#pragma GCC unroll 1
        for (int j = 0; j < count && j < distance; j++) {
            vec *a = states + (int64_t)j * r->slots, s[WK_MAX_SLOTS], other[WK_MAX_SLOTS];
            const vec *b = j + distance < count ? a + (int64_t)distance * r->slots : a;
            EACH_SLOT(r, i) {
                s[i] = v_select(first, a[i], v_swap_lanes(b[i], distance));
                other[i] = v_select(first, v_swap_lanes(a[i], distance), b[i]);
            }
            r->merge(s, other, in);
            EACH_SLOT(r, i) a[i] = s[i];
        }
    }
}

/* The last elements of a run of `length`, which do not fill a vector. */
FN void absorb_tail(const reducer *r, vec *s, const char *x, const char *y, int64_t length,
                    datum in, lane index_step) {
    /* Where it can, the vector is moved back over elements that are then masked out. */
    int64_t left = length % LANES;
    int64_t back = length > LANES ? LANES - left : 0;
    int64_t end = length * (int64_t)sizeof(element);
    int64_t at = end - (left + back) * (int64_t)sizeof(element);
    in.x = v_load_before(x + at, x + end);
    if (r->pairs) in.y = v_load_before(y + at, y + end);
    in.index -= (lane)((lane)back * index_step);
    vec after[WK_MAX_SLOTS];
    EACH_SLOT(r, i) after[i] = s[i];
    r->absorb(after, in);
    tally(r, after, 1);
    settle(r, after);
    mask fresh = (v_iota() >= (lane)back) & (v_iota() < (lane)(back + left));
    EACH_SLOT(r, i) s[i] = v_select(fresh, after[i], s[i]);
}

/* How the chains walk a run, in bytes. They take turns; or in a long run each has a part of its
 * own. A Zen 3 reads four such streams a fifth faster than one, but a Zen 5 two fifths slower, so
 * the widest vectors do without. */
typedef struct walk {
    const char *x, *y;
    int64_t apart, hop; /* from a chain to the next, and from a step to the next */
    int64_t ahead[2];
    int shift;
    lane index_step;
} walk;

/* Once the chains have read a line each. At the end of its part, a chain looks into the next run.
 */
FN void prefetch_chains(const reducer *r, walk w, int64_t at) {
    const int64_t chains = chains_of(r), apart = wk_max(w.apart, WK_CACHE_LINE) >> w.shift;
    if (w.hop == LOAD_BYTES && w.ahead[0] == WK_RUN_AHEAD) {
        const int64_t near = WK_RUN_AHEAD / chains;
        w.ahead[0] = w.ahead[1] = at + near < w.apart ? near : near + (chains - 1) * w.apart;
    }
    at >>= w.shift;
    EACH_CHAIN(u, chains) {
        prefetch(r, w.x + at + u * apart, w.y + at + u * apart, w.ahead[0], w.ahead[1], 1);
        if (chains * apart <= WK_CACHE_LINE) break; /* the rest would ask for the same line */
    }
}

/* Absorbs steps `first` to `end`, a vector for each chain, into a started state. */
FN void absorb_chained(const reducer *r, vec *s, walk w, int64_t first, int64_t end, datum in) {
    const int64_t chains = chains_of(r), size = sizeof(element);
    const int64_t elements[] = {w.apart / size, w.hop / size};
    const vec apart = v_splat((lane)((lane)elements[0] * w.index_step));
    const vec hop = v_splat((lane)((lane)elements[1] * w.index_step));
    vec chain[MOST_CHAINS][WK_MAX_SLOTS], index = in.index;
    EACH_CHAIN(u, chains) EACH_SLOT(r, i) chain[u][i] = s[i];
    int unsettled = 1;
    for (int64_t at = first * w.hop; at < end * w.hop;) {
        const int64_t stop = wk_min(at + WK_CACHE_LINE / LOAD_BYTES * w.hop, end * w.hop);
        prefetch_chains(r, w, at);
#pragma GCC unroll 1
        do {
            in.index = index;
            EACH_CHAIN(u, chains) {
                in.x = v_load_elements(w.x + at + u * w.apart);
                if (r->pairs) in.y = v_load_elements(w.y + at + u * w.apart);
                r->absorb(chain[u], in);
                in.index += apart;
            }
            index += hop;
            if (!r->settle || unsettled++ < WK_ROW_GROUP) continue;
            EACH_CHAIN(u, chains) settle(r, chain[u]);
            unsettled = 1;
        } while ((at += w.hop) < stop);
    }
    EACH_CHAIN(u, chains) settle(r, chain[u]);
    EACH_CHAIN(u, chains) tally(r, chain[u], end - first);
    EACH_CHAIN(u, chains / 2) r->merge(chain[u], chain[u + chains / 2], in);
    if (chains == MOST_CHAINS) r->merge(chain[0], chain[1], in);
    EACH_SLOT(r, i) s[i] = chain[0][i];
}

/* A sum of n like doubles can be n/3 ulp out, so their chains are short. Large states cost more to
 * merge. Any other element has digits to spare in its lane. */
FN void absorb_steps(const reducer *r, vec *s, walk w, int64_t steps, datum in) {
    if (!SHORT_SUMS || r->index_slot) {
        absorb_chained(r, s, w, 0, steps, in);
        return;
    }
    const int64_t longest = r->slots <= 4 ? 128 : 256;
    vec started[WK_MAX_SLOTS], part[WK_MAX_SLOTS];
    EACH_SLOT(r, i) started[i] = s[i];
#pragma GCC unroll 1
    for (int64_t done = 0; done < steps; done += longest) {
        EACH_SLOT(r, i) part[i] = started[i];
        absorb_chained(r, part, w, done, wk_min(done + longest, steps), in);
        if (done > 0) r->merge(part, s, in);
        EACH_SLOT(r, i) s[i] = part[i];
    }
}

FN void absorb_run(const reducer *r, vec *s, const char *x, const char *y, int64_t length, datum in,
                   lane index_step, const int64_t *ahead, int shift) {
    enum { LONG_RUN = 12 << 10 }; /* bytes; in a shorter one, parts would share pages */
    const int64_t chains = chains_of(r);
    const int64_t bytes = length / LANES * LOAD_BYTES, steps = length / LANES / chains;
    in.index += v_iota() * index_step;
    int64_t at = 0;
    if (steps >= 2) {
        walk w = {x,     y,         LOAD_BYTES, chains * LOAD_BYTES, {ahead[0], ahead[r->pairs]},
                  shift, index_step};
        if (WK_VECTOR_BYTES < 64 && bytes >= LONG_RUN)
            w.apart = steps * LOAD_BYTES, w.hop = LOAD_BYTES;
        absorb_steps(r, s, w, steps, in);
        at = steps * chains * LOAD_BYTES;
        in.index += (lane)((lane)(steps * chains * LANES) * index_step);
    }
#pragma GCC unroll 1
    for (; at < bytes; at += LOAD_BYTES) {
        prefetch(r, x + (at >> shift), y + (at >> shift), ahead[0], ahead[r->pairs], 1);
        in.x = v_load_elements(x + at);
        if (r->pairs) in.y = v_load_elements(y + at);
        r->absorb(s, in);
        tally(r, s, 1);
        settle(r, s);
        if (r->index_slot) in.index += (lane)(LANES * index_step);
    }
    if (length % LANES != 0) absorb_tail(r, s, x, y, length, in, index_step);
}

/* Starts a state, and absorbs row `j` into its lanes. */
FN void absorb_row(const reducer *r, const wk_reduce_job *job, int64_t j, vec *into, datum in) {
    const char *x = job->input[0].data + j * job->input[0].pitch;
    const char *y = job->input[r->pairs].data + j * job->input[r->pairs].pitch;
    in.x = v_splat(lane_of(x));
    in.y = v_splat(lane_of(y));
    vec s[WK_MAX_SLOTS];
    r->start(s, in);
    if (takes_blocks(r) && !r->index_slot && job->length >= BLOCK_COLUMNS)
        absorb_bytes_along(r, s, x, job->length, in, job->ahead[0]);
    else if (!r->absorb_run || job->length < r->shortest_run ||
             !r->absorb_run(s, x, job->length, in, job->index_step))
        absorb_run(r, s, x, y, job->length, in, (lane)job->index_step, job->ahead,
                   job->ahead_shift);
    EACH_SLOT(r, i) into[i] = s[i];
}

FN void along(const reducer *r, const wk_reduce_job *shared) {
    const wk_reduce_job job = *shared; /* a copy that the stores cannot alias */
    const datum in = {.index = v_splat((lane)job.first_index), .args = *job.args};
    vec states[LANES * (WIDE ? WK_MAX_SLOTS : 2)];
    for (int64_t first = 0; first < job.width; first += LANES) {
        const int count = (int)wk_min(LANES, job.width - first);
#pragma GCC unroll 1
        for (int64_t j = 0; j < count; j++)
            absorb_row(r, &job, first + j, states + j * r->slots, in);
        fold_lanes(r, states, count, in);
        EACH_SLOT(r, i) v_store_first(slot_at(job.states, i, first), states[i], count);
    }
}

/* Where a row of each input starts, and how far a lone vector may reach past its last column. */
typedef struct row_span {
    const char *start[2], *end[2];
} row_span;

/* In a plane a vector may reach to the end of the last row; a scattered row has only its own. */
FN row_span span_of_row(const reducer *r, const wk_reduce_job *job, int64_t row) {
    row_span span = {0};
    for (int k = 0; k <= r->pairs; k++) {
        wk_plane plane = job->rows ? (wk_plane){job->rows[row]} : job->input[k];
        span.start[k] = plane.data + row * plane.pitch;
        span.end[k] =
            plane.data + wk_max(job->length - 1, 0) * plane.pitch + job->width * sizeof(element);
    }
    return span;
}

FN void load_columns(const reducer *r, const row_span *row, int64_t column, bool lone, datum *in) {
    for (int k = 0; k <= r->pairs; k++) {
        const char *from = row->start[k] + column * sizeof(element);
        *(k ? &in->y : &in->x) = lone ? v_load_before(from, row->end[k]) : v_load_elements(from);
    }
}

/* Absorbs rows `row` to `end_row` of a few vectors of columns. The count is settled elsewhere. */
FN void absorb_columns(const reducer *r, const wk_reduce_job *job, int64_t vectors, bool fresh,
                       int64_t column, const row_span *row, const row_span *end_row, datum in) {
    vec s[MOST_CHAINS][WK_MAX_SLOTS];
    EACH_CHAIN(u, vectors) {
        if (fresh) {
            load_columns(r, row, column + u * LANES, vectors == 1, &in);
            r->start(s[u], in);
        } else {
            load_state(r, s[u], job->states, column + u * LANES);
        }
    }
    if (vectors > 1 && row >= end_row) __builtin_unreachable();
#pragma GCC unroll 1
    for (; row < end_row; row++) {
        int64_t at = column * (int64_t)sizeof(element);
        prefetch(r, row->start[0] + at, row->start[r->pairs] + at, job->ahead[0],
                 job->ahead[r->pairs], vectors * LOAD_BYTES);
        EACH_CHAIN(u, vectors) {
            load_columns(r, row, column + u * LANES, vectors == 1, &in);
            r->absorb(s[u], in);
        }
        if (r->index_slot) in.index += (lane)job->index_step;
    }
    EACH_CHAIN(u, vectors) settle(r, s[u]);
    EACH_SLOT(r, i) {
        if (i > 0 && i == r->count_slot) continue;
        EACH_CHAIN(u, vectors) v_store(slot_at(job->states, i, column + u * LANES), s[u][i]);
    }
}

/* Walks in memory order, a few rows at a time, with the states in L1. */
FN void across(const reducer *r, const wk_reduce_job *shared) {
    const wk_reduce_job job = *shared;
    const int64_t chains = chains_of(r);
    const int64_t first = takes_blocks(r) ? absorb_bytes_across(r, &job) : 0;
    const int64_t whole = job.length > 0 ? job.width - job.width % (chains * LANES) : 0;
    datum in = {.args = *job.args};
    int64_t row = 0;
    do {
        int64_t count = wk_min(WK_ROW_GROUP, job.length - row);
        row_span group[WK_ROW_GROUP];
#pragma GCC unroll 1
        for (int64_t i = 0; i < wk_max(count, 1); i++) group[i] = span_of_row(r, &job, row + i);
        bool fresh = row == 0 && !job.resume;
        in.index = v_splat((lane)(job.first_index + row * job.index_step));
        for (int64_t at = first; fresh && at < whole; at += chains * LANES)
            absorb_columns(r, &job, chains, true, at, group, group + count, in);
        for (int64_t at = first; !fresh && at < whole; at += chains * LANES)
            absorb_columns(r, &job, chains, false, at, group, group + count, in);
#pragma GCC unroll 1
        for (int64_t at = wk_max(first, whole); at < job.width; at += LANES)
            absorb_columns(r, &job, 1, fresh, at, group, group + count, in);
        row += count;
    } while (row < job.length);

    for (int64_t at = first; r->count_slot && at < job.width; at += LANES) {
        lane *count = slot_at(job.states, r->count_slot, at);
        v_store(count, (job.resume ? v_load(count) : v_splat(0)) + (lane)job.length);
    }
}

FN void merge_all(const reducer *r, wk_states into, wk_states from, int64_t width,
                  int64_t index_offset, const wk_reduce_args *args) {
    datum in = {.args = *args};
    for (int64_t at = 0; at < width; at += LANES) {
        vec s[WK_MAX_SLOTS];
        vec other[WK_MAX_SLOTS];
        load_state(r, s, into, at);
        load_state(r, other, from, at);
        if (r->index_slot) other[r->index_slot] += (lane)index_offset;
        r->merge(s, other, in);
        store_state(r, s, into, at);
    }
}

/* Only the two slots that can hold results are written back. */
FN void finish_all(const reducer *r, wk_states states, int64_t width, const wk_reduce_args *args) {
    datum in = {.args = *args};
    for (int64_t at = 0; r->finish != finish_as_is && at < width; at += LANES) {
        vec s[WK_MAX_SLOTS];
        load_state(r, s, states, at);
        r->finish(s, in);
        v_store(slot_at(states, 0, at), s[0]);
        if (r->slots > 1) v_store(slot_at(states, 1, at), s[1]);
    }
}

#if PLAIN
#define DECLARE_COUNTED(name) extern const wk_reduce_kernel COUNTED_KERNEL(name);
#define POINT_AT_COUNTED(name) &COUNTED_KERNEL(name)
#else
#define DECLARE_COUNTED(name)
#define POINT_AT_COUNTED(name) NULL
#endif

#define REDUCER_OF(dtype, name, slot_count, ...)                                                 \
    DECLARE_COUNTED(name)                                                                        \
    static const reducer name##_text = {slot_count, __VA_ARGS__};                                \
    static void name##_along(const wk_reduce_job *job) { along(&name##_text, job); }             \
    static void name##_across(const wk_reduce_job *job) { across(&name##_text, job); }           \
    static void name##_merge_all(wk_states into, wk_states from, int64_t width, int64_t offset,  \
                                 const wk_reduce_args *args) {                                   \
        merge_all(&name##_text, into, from, width, offset, args);                                \
    }                                                                                            \
    static void name##_finish_all(wk_states states, int64_t width, const wk_reduce_args *args) { \
        finish_all(&name##_text, states, width, args);                                           \
    }                                                                                            \
    static wk_reducer_traits name##_traits(void) {                                               \
        return (wk_reducer_traits){#name, name##_text.settle != NULL, name##_text.count_slot};   \
    }                                                                                            \
    const wk_reduce_kernel FOR_VARIANT(wk_reduce_##name, WK_ELEMENT,                             \
                                       WK_LANE) = {name##_along,                                 \
                                                   name##_across,                                \
                                                   name##_merge_all,                             \
                                                   name##_finish_all,                            \
                                                   dtype,                                        \
                                                   WK_PASTE(WK_DTYPE, WK_LANE),                  \
                                                   LANES,                                        \
                                                   slot_count,                                   \
                                                   sizeof(lane),                                 \
                                                   name##_traits,                                \
                                                   POINT_AT_COUNTED(name)}
