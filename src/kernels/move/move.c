/* The loops are inlined with a constant `width`, once for each element size. */
#include "kernels/move/move.h"

#include "kernels/move/uncached.h"

#include <stdlib.h>
#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

enum {
    SHORT_ROW = 4,     /* the longest that has loops of its own */
    READ_AHEAD = 6144, /* bytes; so that memory still has work when a move has ended */
};

WK_INLINE char *at(wk_plane plane, int64_t row, int64_t i) {
    return plane.data + row * plane.pitch + i * plane.step;
}

WK_INLINE wk_plane from_element(wk_plane plane, int64_t row, int64_t i) {
    return (wk_plane){at(plane, row, i), plane.step, plane.pitch};
}

WK_INLINE wk_plane turned(wk_plane plane) {
    return (wk_plane){plane.data, plane.pitch, plane.step};
}

/* The plain loops. Given constant steps or a constant length, the compiler vectorises them. */

WK_INLINE void move_row(char *restrict to, int64_t to_step, const char *restrict from,
                        int64_t from_step, int64_t length, int64_t width) {
    for (int64_t i = 0; i < length; i++) memcpy(to + i * to_step, from + i * from_step, width);
}

WK_INLINE void move_rows(wk_plane to, wk_plane from, int64_t length, int64_t rows, int64_t width) {
    for (int64_t r = 0; r < rows; r++)
        move_row(at(to, r, 0), to.step, at(from, r, 0), from.step, length, width);
}

/* To contiguous rows. */
WK_INLINE void move_stepping(wk_plane to, wk_plane from, int64_t step, int64_t length, int64_t rows,
                             int64_t width) {
    to.step = width;
    from.step = step;
    move_rows(to, from, length, rows, width);
}

WK_INLINE void move_any(wk_plane to, wk_plane from, int64_t length, int64_t rows, int64_t width) {
    enum { BAND = 128 };
    if (length > SHORT_ROW) {
        for (int64_t r = 0; r < rows; r++) {
#pragma GCC unroll 4
            for (int64_t i = 0; i < length; i++) memcpy(at(to, r, i), at(from, r, i), width);
        }
        return;
    }
    /* Short rows go column by column, in bands that stay in the cache. */
    for (int64_t first = 0; first < rows; first += BAND) {
        int64_t last = wk_min(first + BAND, rows);
        for (int64_t i = 0; i < length; i++) {
#pragma GCC unroll 4
            for (int64_t r = first; r < last; r++) memcpy(at(to, r, i), at(from, r, i), width);
        }
    }
}

/* Contiguous runs. */

/* For runs of `piece` to twice as many bytes: two moves, which may overlap. */
WK_INLINE void move_ends(wk_plane to, wk_plane from, int64_t bytes, int64_t rows, int64_t piece) {
#pragma GCC unroll 2
    for (int64_t r = 0; r < rows; r++) {
        char *target = to.data + r * to.pitch;
        const char *source = from.data + r * from.pitch;
        wk_prefetch(source, READ_AHEAD);
        memcpy(target, source, piece);
        memcpy(target + bytes - piece, source + bytes - piece, piece);
    }
}

/* For runs of at least two bytes. */
static void move_runs(wk_plane to, wk_plane from, int64_t bytes, int64_t rows) {
    enum { ROWS_AHEAD = 8, SHORT_RUN = 512 };
    if (to.pitch == bytes && from.pitch == bytes) {
        memcpy(to.data, from.data, bytes * rows);
    } else if (bytes < 4) {
        move_ends(to, from, bytes, rows, 2);
    } else if (bytes == 8) {
        move_ends(to, from, 8, rows, 8);
    } else if (bytes < 8) {
        move_ends(to, from, bytes, rows, 4);
    } else if (bytes <= 16) {
        move_ends(to, from, bytes, rows, 8);
    } else if (bytes <= 32) {
        move_ends(to, from, bytes, rows, 16);
    } else {
        for (int64_t r = 0; r < rows; r++) {
            if (bytes <= SHORT_RUN &&
                r + ROWS_AHEAD < rows) { /* too short for the hardware to follow */
                wk_prefetch_run(at(from, r + ROWS_AHEAD, 0), bytes);
                wk_prefetch_run(at(to, r + ROWS_AHEAD, 0), bytes);
            }
            memcpy(at(to, r, 0), at(from, r, 0), bytes);
        }
    }
}

/* Transposes. In all of them the target's rows and the source's columns are contiguous. */

/* Shuffles are cheap only within groups of 16 bytes. So a square is one group a side, and a vector
 * holds a line of each of several squares. */
enum { GROUP = 16, GROUPS = WK_VECTOR_BYTES / GROUP };
typedef long long group __attribute__((vector_size(GROUP), aligned(1), may_alias));
typedef long long vector __attribute__((vector_size(WK_VECTOR_BYTES)));

/* In each group, the elements of the low or the high halves of `a` and `b` in turn. */
WK_INLINE vector zip(vector a, vector b, bool high, int64_t width) {
#if defined(X86)
#define ZIP(bits, ...) return high ? X86(unpackhi_epi##bits)(a, b) : X86(unpacklo_epi##bits)(a, b)
#else
#define ZIP(bits, ...)                                                \
    typedef uint##bits##_t lanes __attribute__((vector_size(GROUP))); \
    return (vector)WK_SHUFFLE(lanes, (lanes)a, (lanes)b, __VA_ARGS__)
    if (high) a = (vector){a[1], a[1]}, b = (vector){b[1], b[1]};
#endif
    if (width == 1) {
        ZIP(8, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    }
    if (width == 2) {
        ZIP(16, 0, 8, 1, 9, 2, 10, 3, 11);
    }
    if (width == 4) {
        ZIP(32, 0, 4, 1, 5);
    }
    ZIP(64, 0, 2);
}

WK_INLINE vector load_groups(const char *from, int64_t apart, int64_t groups) {
    const group first = *(const group *)from;
#if defined(__AVX512F__)
    vector x = _mm512_castsi128_si512(first);
    if (groups == 1) return x;
    x = _mm512_inserti32x4(x, *(const group *)(from + apart), 1);
    x = _mm512_inserti32x4(x, *(const group *)(from + 2 * apart), 2);
    return _mm512_inserti32x4(x, *(const group *)(from + 3 * apart), 3);
#elif defined(__AVX2__)
    vector x = _mm256_castsi128_si256(first);
    if (groups == 1) return x;
    return _mm256_inserti128_si256(x, *(const group *)(from + apart), 1);
#else
    (void)apart, (void)groups;
    return first;
#endif
}

/* Squares side by side, of which the first `rows` rows are stored. Zipping a square's halves
 * log2(side) times transposes it. */
WK_INLINE void transpose_squares(wk_plane to, wk_plane from, int64_t rows, int64_t groups,
                                 int64_t width) {
    const int64_t side = GROUP / width;
    vector lines[GROUP];
#pragma GCC unroll 16
    for (int64_t i = 0; i < side; i++)
        lines[i] = load_groups(at(from, 0, i), side * from.step, groups);
#pragma GCC unroll 4
    for (int round = 0; round < __builtin_ctzll(side); round++) {
        vector zipped[GROUP];
#pragma GCC unroll 16
        for (int64_t i = 0; i < side; i++)
            zipped[i] = zip(lines[i / 2], lines[i / 2 + side / 2], i % 2, width);
#pragma GCC unroll 16
        for (int64_t i = 0; i < side; i++) lines[i] = zipped[i];
    }
#pragma GCC unroll 16
    for (int64_t r = 0; r < side; r++) {
        if (r < rows) memcpy(at(to, r, 0), &lines[r], groups * GROUP);
    }
}

enum { MAX_TILE_ROWS = 256, MAX_COLUMN_BYTES = 256 /* of elements of one or two bytes */ };

/* Columns a power of two apart compete for one set of the cache, which has fewer ways than a strip
 * of narrow elements has columns. So those are first copied side by side. */
WK_INLINE wk_plane gather_strip(char *near, wk_plane from, int64_t strip, int64_t bytes) {
    for (int64_t k = 0; k < strip; k++) {
        for (int64_t next = 0; next < bytes; next += WK_CACHE_LINE) {
            int64_t line = wk_min(next, bytes - WK_CACHE_LINE);
            wk_prefetch(at(from, 0, k), strip * from.step + line);
            memcpy(near + k * MAX_COLUMN_BYTES + line, at(from, 0, k) + line, WK_CACHE_LINE);
        }
    }
    return (wk_plane){near, MAX_COLUMN_BYTES, from.pitch};
}

/* The last squares of a row or a column overlap those before. With fewer rows than a square has, it
 * reads on past each column. */
WK_INLINE void transpose_strips(wk_plane to, wk_plane from, int64_t length, int64_t rows,
                                int64_t groups, int64_t width) {
    const int64_t side = GROUP / width, strip = groups * side, height = wk_min(side, rows);
    const bool is_scattered = llabs(from.step) > rows * width + WK_CACHE_LINE;
    const bool gathers = is_scattered && width <= 2 && rows * width >= WK_CACHE_LINE;
    _Alignas(WK_CACHE_LINE) char near[WK_VECTOR_BYTES * MAX_COLUMN_BYTES];
    for (int64_t next = 0; next < length; next += strip) {
        int64_t i = wk_min(next, length - strip);
        wk_plane columns = from_element(from, 0, i);
        if (gathers) columns = gather_strip(near, columns, strip, rows * width);
        for (int64_t k = i + strip; is_scattered && !gathers && k < wk_min(i + 2 * strip, length);
             k++)
            wk_prefetch_run(at(from, 0, k), rows * width);
        for (int64_t below = 0; below < rows; below += side) {
            int64_t done = i * from.step + below * strip * width;
            for (int64_t line = 0; !is_scattered && line < strip * GROUP; line += WK_CACHE_LINE)
                wk_prefetch(from.data, done + line + READ_AHEAD);
            int64_t r = wk_min(below, rows - height);
            transpose_squares(from_element(to, r, i), from_element(columns, r, 0), height, groups,
                              width);
        }
    }
}

/* The target should be in the cache. The length is at least a square's side. */
WK_INLINE void transpose_tile(wk_plane to, wk_plane from, int64_t length, int64_t rows,
                              int64_t width) {
    to.step = from.pitch = width;
    if (GROUPS > 1 && length * width >= WK_VECTOR_BYTES)
        transpose_strips(to, from, length, rows, GROUPS, width);
    else
        transpose_strips(to, from, length, rows, 1, width);
}

/* The next piece of a range, such that what is left is either nothing or at least `least`. */
WK_INLINE int64_t next_piece(int64_t left, int64_t most, int64_t least) {
    return left <= most ? left : wk_min(most, left - least);
}

/* Rows a power of two apart compete for a few sets of the cache, and evict each other half written.
 * So tiles pass through a buffer with an odd pitch, and memory sees only whole runs. */
WK_INLINE void transpose(wk_plane to, wk_plane from, int64_t length, int64_t rows, int64_t width,
                         const wk_uncached_kernels *uncached) {
    enum { TILE_BYTES = 1 << 16 };
    _Alignas(WK_CACHE_LINE) char buffer[TILE_BYTES + MAX_TILE_ROWS * WK_CACHE_LINE];
    const int64_t side = GROUP / width;
    const int64_t tile_rows = width == 1 ? MAX_TILE_ROWS : MAX_TILE_ROWS / 2;
    const int64_t row_bytes = TILE_BYTES / tile_rows;
    bool buffered = rows > 8 && rows * llabs(to.pitch) > TILE_BYTES;
    if (!buffered && rows <= tile_rows) {
        transpose_tile(to, from, length, rows, width);
        return;
    }
    for (int64_t r = 0, height; r < rows; r += height) {
        height = next_piece(rows - r, tile_rows, side);
        for (int64_t i = 0, run; i < length; i += run) {
            run = next_piece(length - i, row_bytes / width, side);
            wk_plane target = from_element(to, r, i);
            wk_plane tile =
                buffered ? (wk_plane){buffer, width, row_bytes + WK_CACHE_LINE} : target;
            transpose_tile(tile, from_element(from, r, i), run, height, width);
            if (buffered && !uncached) move_runs(target, tile, run * width, height);
            for (int64_t k = 0; buffered && uncached && k < height; k++)
                uncached->store(at(target, k, 0), at(tile, k, 0), run * width);
        }
    }
}

/* Out of line, so that other moves do not pay for the buffer's stack. */
__attribute__((noinline)) static void transpose_any(wk_plane to, wk_plane from, int64_t length,
                                                    int64_t rows, int64_t width,
                                                    const wk_uncached_kernels *uncached) {
    switch (width) {
    case 1: transpose(to, from, length, rows, 1, uncached); break;
    case 2: transpose(to, from, length, rows, 2, uncached); break;
    case 4: transpose(to, from, length, rows, 4, uncached); break;
    default: transpose(to, from, length, rows, 8, uncached); break;
    }
}

/* Zips `length` columns into rows that follow each other without a gap. */
WK_INLINE void interleave(char *restrict to, const char *restrict from, int64_t step,
                          int64_t length, int64_t rows, int64_t width) {
    for (int64_t r = 0; r < rows; r++) {
#pragma GCC unroll 4
        for (int64_t i = 0; i < length; i++)
            memcpy(to + (r * length + i) * width, from + i * step + r * width, width);
    }
}

/* The target's rows do not overlap, which the compiler cannot see. */
#if defined(__clang__)
#define INDEPENDENT
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

WK_INLINE void deal(char *restrict to, int64_t pitch, const char *restrict from, int64_t length,
                    int64_t rows, int64_t width) {
    INDEPENDENT
    for (int64_t i = 0; i < length; i++) {
#pragma GCC unroll 4
        for (int64_t r = 0; r < rows; r++)
            memcpy(to + r * pitch + i * width, from + (i * rows + r) * width, width);
    }
}

/* The reverse of interleave: deals groups of `rows` elements out to as many rows. */
WK_INLINE void deinterleave(char *restrict to, int64_t pitch, const char *restrict from,
                            int64_t length, int64_t rows, int64_t width) {
    const int64_t stretch = 2 * WK_CACHE_LINE / width;
    for (int64_t first = 0; first < length; first += stretch) {
        for (int64_t line = 0; line < 2 * rows; line++)
            wk_prefetch(from, first * rows * width + line * WK_CACHE_LINE + READ_AHEAD);
        if (first + stretch <= length)
            deal(to + first * width, pitch, from + first * rows * width, stretch, rows, width);
        else
            deal(to + first * width, pitch, from + first * rows * width, length - first, rows,
                 width);
    }
}

WK_INLINE void move_across(wk_plane to, wk_plane from, int64_t length, int64_t rows,
                           int64_t width) {
    if (length == 2 && to.pitch == 2 * width)
        interleave(to.data, from.data, from.step, 2, rows, width);
    else if (length == 3 && to.pitch == 3 * width)
        interleave(to.data, from.data, from.step, 3, rows, width);
    else if (length == 4 && to.pitch == 4 * width)
        interleave(to.data, from.data, from.step, 4, rows, width);
    else if (rows == 2 && from.step == 2 * width)
        deinterleave(to.data, to.pitch, from.data, length, 2, width);
    else if (rows == 3 && from.step == 3 * width)
        deinterleave(to.data, to.pitch, from.data, length, 3, width);
    else if (rows == 4 && from.step == 4 * width)
        deinterleave(to.data, to.pitch, from.data, length, 4, width);
    else {
        /* Short columns that adjoin can be read past their ends, but for the last few. */
        int64_t most = rows * width >= GROUP       ? length
                       : from.step == rows * width ? length - GROUP / width / rows
                                                   : 0;
        if (most * width < GROUP) most = 0;
        if (most) transpose_any(to, from, most, rows, width, NULL);
        if (most < length)
            move_any(from_element(to, 0, most), from_element(from, 0, most), length - most, rows,
                     width);
    }
}

WK_INLINE void move(wk_plane to, wk_plane from, int64_t length, int64_t rows, int64_t width) {
    if (length == 0 || rows == 0) return;
    if (length == 1 || (rows > 1 && to.step != width && to.pitch == width)) {
        int64_t columns = length;
        length = rows;
        rows = columns;
        to = turned(to);
        from = turned(from);
    }
    bool long_rows = length > SHORT_ROW && to.step == width;
    if (length > 1 && to.step == width && from.step == width)
        move_runs(to, from, length * width, rows);
    else if (long_rows && from.step == 0)
        move_stepping(to, from, 0, length, rows, width);
    else if (long_rows && from.step == -width)
        move_stepping(to, from, -width, length, rows, width);
    else if (rows > 1 && to.step == width && from.pitch == width)
        move_across(to, from, length, rows, width);
    else
        move_any(to, from, length, rows, width);
}

static void move1(wk_plane to, wk_plane from, int64_t length, int64_t rows) {
    move(to, from, length, rows, 1);
}
static void move2(wk_plane to, wk_plane from, int64_t length, int64_t rows) {
    move(to, from, length, rows, 2);
}
static void move4(wk_plane to, wk_plane from, int64_t length, int64_t rows) {
    move(to, from, length, rows, 4);
}
static void move8(wk_plane to, wk_plane from, int64_t length, int64_t rows) {
    move(to, from, length, rows, 8);
}

static bool transpose_uncached(wk_plane to, wk_plane from, int64_t length, int64_t rows,
                               int64_t width) {
    const wk_uncached_kernels *uncached = &WK_FOR_ISA(wk_uncached);
    /* A line that is written in parts would go to memory once for each. */
    if (!uncached->store || to.step != width || from.pitch != width ||
        wk_min(length, rows) < GROUP ||
        ((uintptr_t)to.data | (uintptr_t)to.pitch) % WK_CACHE_LINE != 0)
        return false;
    transpose_any(to, from, length, rows, width, uncached);
    uncached->finish();
    return true;
}

const wk_move_kernels WK_FOR_ISA(wk_move) = {{[1] = move1, [2] = move2, [4] = move4, [8] = move8},
                                             transpose_uncached};
