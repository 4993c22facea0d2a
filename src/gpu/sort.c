/* An element finds its place in a merge by itself: it keeps its distance into its own run, and
 * counts by binary search those of the other run that go before it. Runs grow in shared memory up
 * to a tile, and from there by a launch for each doubling. */
#include "gpu/sort.h"

#include "gpu/kernel.h"
#include "gpu/map.h"
#include "text/floats.h"

enum { HELD = 8, TILE = HELD * WK_GROUP_SIZE };

static wick_dtype key_dtype(wick_dtype dtype) {
    return wk_itemsize(dtype) == 8 ? WICK_INT64 : WICK_INT32;
}

int64_t wk_gpu_key_of_nan(wick_dtype dtype) { return INT64_MAX >> (64 - 8 * wk_itemsize(dtype)); }

wick_tensor *wk_gpu_keys(const wick_tensor *tensor, wick_dtype dtype, bool descending) {
    static const char text[] = WK_GPU_TEXT(T size = x[i] & largest; y = !infinity         ? x[i]
                                                                        : size > infinity ? largest
                                                                        : x[i] < 0        ? -size
                                                                                          : size;
                                           if (descending) y = ~y;);
    wick_tensor *dense = wk_gpu_row_major(tensor, dtype);
    wick_tensor *keys = dense ? wk_gpu_new_like(dense, key_dtype(dtype)) : NULL;
    bool ok = keys;
    if (ok) {
        wick_tensor bits = wk_as_bits(dense);
        int64_t infinity = wk_is_floating(dtype) ? wk_infinity_bits(wk_float_format_of(dtype)) : 0;
        ok = WK_GPU_MAP(
            keys, wk_dtype(keys), text, {"x", WICK_TENSOR(wk_is_floating(dtype) ? &bits : dense)},
            {"largest", WICK_INT(wk_gpu_key_of_nan(dtype)), WICK_INT64},
            {"infinity", WICK_INT(infinity), WICK_INT64}, {"descending", WICK_INT(descending)});
    }
    wick_release(dense);
    return wk_keep_if(keys, ok);
}

static void begin(wk_kernel *k, const wk_sorted *to, const wick_tensor *keys) {
    wick_dtype dtype = wk_dtype(keys);
    wk_kernel_begin(k, wk_device_of(keys), wk_count(keys));
    wk_emit(k, "typedef %s T;\nposition count = %s;", wk_type_name(dtype),
            wk_word(k, wk_count(keys)).text);
    wk_emit(k, "GLOBAL T *keys = %s;", wk_buffer(k, keys->storage, dtype).text);
    wk_emit(k, "keys += %s;", wk_word(k, sym_value(keys->layout.offset)).text);
    wk_emit(k, "GLOBAL T *to_keys = %s;", wk_buffer(k, to->keys->storage, dtype).text);
    wk_emit(k, "GLOBAL int *to_order = %s;", wk_buffer(k, to->order->storage, WICK_INT32).text);
}

/* clang-format off */
static const char tile_text[] = WK_GPU_TEXT(
    SHARED T tile[TILE];
    SHARED ushort origins[TILE];
    position skipped = GROUP % pieces * TILE, first = GROUP / pieces * span + skipped;
    position filled = min(min(span - skipped, count - first), (position)TILE);
    position length = min(whole, filled);
    T held[HELD];
    int origin[HELD], start[HELD], place[HELD];
    for (int j = 0, e = THREAD; j < HELD && e < filled; j++, e += THREADS) {
        held[j] = keys[first + e], place[j] = origin[j] = e % length;
        start[j] = e - place[j];
    }
    for (position width = 1;; width *= 2) {
        for (int j = 0; j < HELD && THREAD + j * THREADS < filled; j++)
            tile[start[j] + place[j]] = held[j], origins[start[j] + place[j]] = origin[j];
        BARRIER;
        if (width >= length) break;
        for (int j = 0, e = THREAD; j < HELD && e < filled; j++, e += THREADS) {
            held[j] = tile[e], origin[j] = origins[e];
            PLACE_IN_MERGE(tile + start[j], length, width, e - start[j], held[j]);
            place[j] = goes;
        }
        BARRIER;
    }
    for (int e = THREAD; e < filled; e += THREADS)
        to_keys[first + e] = tile[e], to_order[first + e] = skipped + origins[e];);
/* clang-format on */

/* A group takes as many whole lines as a tile holds, or else one piece of a line. */
static bool sort_tiles(const wk_sorted *to, const wick_tensor *keys, int64_t length) {
    int64_t pieces = wk_ceil_div(length, TILE), span = wk_max(TILE / length, 1) * length;
    wk_kernel k;
    begin(&k, to, keys);
    wk_emit(&k, "enum { HELD = %d, THREADS = %d, TILE = %d };", HELD, WK_GROUP_SIZE, TILE);
    wk_emit(&k, "position whole = %s;", wk_word(&k, length).text);
    wk_emit(&k, "position pieces = %s;", wk_word(&k, pieces).text);
    wk_emit(&k, "position span = %s;", wk_word(&k, span).text);
    wk_emit(&k, "%p", (const void *)tile_text);
    return wk_kernel_run(&k, wk_ceil_div(wk_count(keys), span) * pieces);
}

static bool merge_runs(const wk_sorted *to, const wk_sorted *from, int64_t length, int64_t width) {
    wk_kernel k;
    begin(&k, to, from->keys);
    wk_code word = wk_word(&k, length);
    wk_emit(&k, "position i = GROUP * %d + THREAD, length = %s;\nif (i >= count) return;",
            WK_GROUP_SIZE, word.text);
    wk_emit(&k, "position start = %s * length;", wk_emit_quotient(&k, "i", word, length).text);
    wk_emit(&k, "PLACE_IN_MERGE(keys + start, length, %s, i - start, keys[i]);",
            wk_word(&k, width).text);
    wk_emit(&k, "to_keys[start + goes] = keys[i], to_order[start + goes] = %s[i];",
            wk_buffer(&k, from->order->storage, WICK_INT32).text);
    return wk_kernel_run(&k, wk_ceil_div(wk_count(from->keys), WK_GROUP_SIZE));
}

static bool make_room(wk_sorted *room, const wick_tensor *keys) {
    room->keys = wk_gpu_new_like(keys, wk_dtype(keys));
    room->order = room->keys ? wk_gpu_new_like(keys, WICK_INT32) : NULL;
    return room->order;
}

bool wk_gpu_sort(const wick_tensor *keys, int64_t length, wk_sorted *sorted) {
    wk_sorted spare = {0};
    bool ok = make_room(sorted, keys) && sort_tiles(sorted, keys, length) &&
              (length <= TILE || make_room(&spare, keys));
    for (int64_t width = TILE; ok && width < length; width *= 2) {
        wk_sorted runs = *sorted;
        *sorted = spare;
        spare = runs;
        ok = merge_runs(sorted, &runs, length, width);
    }
    wick_release(spare.keys);
    wick_release(spare.order);
    return ok;
}
