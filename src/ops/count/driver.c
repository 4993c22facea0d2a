/* The input is cut into parts by its size alone. Each part has bins of its own, rows of one table,
 * and the result is the table's sum. */
#include "ops/count/driver.h"

#include "base/parallel.h"
#include "plan/copy.h"

#include <wick/ops.h>

enum {
    MAX_PARTS = 32,
    PER_BIN = 16,          /* elements for each bin that make a part worth its table */
    MAX_COPIED = 1024,     /* copies of more bins would crowd the cache */
    TASK_LENGTH = 1 << 20, /* a longer part takes several rounds, so that it can be cancelled */
};

enum { INPUT, WEIGHTS };

typedef struct job {
    wick_iter elements;
    wk_copier widen[2];
    const wk_bin_kernels *kernels;
    const wk_bin_range *range;
    int64_t parts, part_length, done; /* of each part, in earlier rounds */
    wk_bins first;                    /* the first part's */
    int64_t part_bytes;
} job;

typedef struct part {
    const job *job;
    wk_bins bins;
} part;

static void fill_tile(void *context, const wk_block *tile) {
    const part *p = context;
    const job *j = p->job;
    _Alignas(WK_CACHE_LINE) union {
        int64_t integers[WK_BINS_TILE];
        double reals[WK_BINS_TILE];
    } tiles[2];
    const void *words[2] = {0};
    int64_t count = tile->length * tile->rows;
    for (int i = 0; i < j->elements.operand_count; i++)
        words[i] = wk_read_memory(&j->widen[i], wk_block_plane(tile, i), tile->length, tile->rows,
                                  &tiles[i]);
    if (j->range && words[WEIGHTS]) {
        int64_t places[WK_BINS_TILE];
        j->kernels->place_reals(places, p->bins, words[INPUT], count, *j->range);
        j->kernels->add_weights(p->bins, places, words[WEIGHTS], count);
    } else if (j->range) {
        j->kernels->count_reals(p->bins, words[INPUT], count, *j->range);
    } else if (words[WEIGHTS]) {
        j->kernels->add_weights(p->bins, words[INPUT], words[WEIGHTS], count);
    } else {
        j->kernels->count_integers(p->bins, words[INPUT], count);
    }
}

static void fill_block(void *context, const wk_block *block) {
    int operands = ((const part *)context)->job->elements.operand_count;
    wk_each_part(block, operands, WK_BINS_TILE, wk_max(WK_BINS_TILE / block->length, 1), fill_tile,
                 context);
}

static void fill_task(void *context, int64_t task, int worker) {
    (void)worker;
    const job *j = context;
    part p = {j, j->first};
    p.bins.data += task * j->part_bytes;
    int64_t begin = task * j->part_length + j->done;
    int64_t end = wk_min(begin + wk_min(TASK_LENGTH, j->part_length - j->done), j->elements.numel);
    if (begin < end) wk_iter_range(&j->elements, begin, end, fill_block, &p);
}

static void add_operand(job *j, const wick_tensor *tensor, wick_dtype wide) {
    j->widen[j->elements.operand_count] = wk_copier_for(wk_dtype(tensor), wk_dtype(tensor), wide);
    wk_iter_add(&j->elements, tensor);
}

static bool sum_rows(wick_tensor *result, wick_tensor *table) {
    wick_tensor *bins = wick_narrow(table, 1, WICK_INT(0), WICK_INT(wk_count(result)), NULL);
    wick_tensor *total = wk_size(table, 0) == 1
                             ? wick_reshape(bins, WICK_INT(-1), NULL)
                             : wick_sum(bins, WICK_OPTS(wick_sum_opts, .dim = WICK_INT(0)));
    bool ok = total && wk_copy(result, total);
    wick_release(total);
    wick_release(bins);
    return ok;
}

bool wk_fill_bins(wick_tensor *result, const wick_tensor *input, const wick_tensor *weights,
                  const wk_bin_range *range) {
    int64_t bins = wk_count(result), count = wk_count(input);
    if (bins == 0) return true;
    job j = {.kernels = wk_binning(), .range = range};
    wk_iter_init(&j.elements, &input->layout);
    add_operand(&j, input, range ? WICK_FLOAT64 : WICK_INT64);
    if (weights) add_operand(&j, weights, WICK_FLOAT64);
    wk_iter_arrange(&j.elements);
    j.parts = wk_max(wk_min(wk_min(count / WK_GRAIN, count / PER_BIN / bins), MAX_PARTS), 1);
    j.part_length = wk_ceil_div(count, j.parts);

    int64_t copies = bins <= MAX_COPIED && count >= WK_GRAIN ? WK_BINS_COPIES : 1;
    int64_t word = sizeof(int64_t), line = WK_CACHE_LINE / word;
    int64_t size[] = {j.parts * copies, (wk_ceil_div(bins + 1, line) | 1) * line};
    wick_value dtype = WICK_DTYPE(weights ? WICK_FLOAT64 : WICK_INT64);
    wick_tensor *table =
        wick_zeros(WICK_INT_ARRAY(size, 2), WICK_OPTS(wick_zeros_opts, .dtype = dtype));
    if (!table) return false;
    j.first = (wk_bins){wk_data(table), bins, copies > 1 ? size[1] : 0};
    j.part_bytes = copies * size[1] * word;

    bool ok = true;
    for (; ok && j.done < j.part_length; j.done += TASK_LENGTH)
        ok = wk_checkpoint(j.done, j.part_length) && wk_parallel(j.parts, fill_task, &j);
    ok = ok && sum_rows(result, table);
    wick_release(table);
    return ok;
}
