/* The chunks that a box lies in, decoded on all threads and put in their places. */
#include "io/chunks/chunked.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "kernels/move/convert.h"

#include <stdalign.h>
#include <stdlib.h>
#include <wick/runtime.h>

enum { TILE = 2048 };

/* One of the arrays, and the chunks of it that are wanted. */
typedef struct share {
    const wk_chunked *array;
    int64_t first_row, first_job;
    wk_range rows; /* its own */
} share;

/* Of those that a worker meets, the first. */
typedef struct failure {
    int64_t job; /* from 1; 0 for none */
    const wk_chunked *array;
    wk_earlier_error error;
} failure;

typedef struct decoding {
    const wk_box *box;
    char *elements;
    int64_t step[WICK_MAX_DIMS]; /* of those, in bytes */
    bool raw;
    const wk_decode_kernels *kernels;
    const wk_convert_kernels *casts;
    share *shares; /* and one more, for the end of the jobs */
    int64_t jobs_in_task, job_count;
    char *scratch;
    size_t chunk_bytes, worker_bytes;
    failure *failures;
} decoding;

/* The elements that a chunk and the box have in common. Dims are merged, and innermost first. */
typedef struct overlap {
    int ndim;
    int64_t size[WICK_MAX_DIMS + 1], from_step[WICK_MAX_DIMS + 1], to_step[WICK_MAX_DIMS + 1];
    wk_range from; /* in the chunk */
    char *to;
} overlap;

static wk_range positions_wanted(const decoding *job, const share *of, int dim) {
    return dim == 0 ? of->rows : job->box->of[dim];
}

static overlap locate(const decoding *job, const share *of, int64_t index, wk_chunk *chunk) {
    const wk_chunked *array = of->array;
    int64_t size = wk_itemsize(array->type), chunks_after = 1;
    overlap part = {1,      {1},          {size}, {wk_itemsize(wk_chunked_dtype(array, job->raw))},
                    {0, 1}, job->elements};
    for (int d = array->ndim - 1; d >= 0; d--) {
        wk_range wanted = positions_wanted(job, of, d), chunks = wk_chunks_over(array, d, wanted);
        chunk->at[d] = chunks.begin + index % wk_length_of(chunks);
        index /= wk_length_of(chunks);
        chunk->number += chunk->at[d] * chunks_after;
        chunks_after *= wk_ceil_div(array->size[d], array->extent[d]);
        wk_range own = wk_positions_in(array, d, chunk->at[d]);
        int64_t first = wk_max(own.begin, wanted.begin),
                length = wk_min(own.end, wanted.end) - first;
        part.from.begin += (first - own.begin) * array->stride[d];
        part.from.end += (first - own.begin + length - 1) * array->stride[d];
        part.to += (first + (d ? 0 : of->first_row) - job->box->of[d].begin) * job->step[d];
        int last = part.ndim - 1;
        if (length == 1) continue;
        if (part.size[last] * part.from_step[last] == array->stride[d] * size &&
            part.size[last] * part.to_step[last] == job->step[d]) {
            part.size[last] *= length;
            continue;
        }
        part.size[++last] = length;
        part.from_step[last] = array->stride[d] * size;
        part.to_step[last] = job->step[d];
        part.ndim++;
    }
    int64_t whole = array->starts ? wk_length_of(wk_positions_in(array, 0, chunk->number))
                                  : wk_chunk_elements(array);
    chunk->wanted = array->reads_parts ? part.from : (wk_range){0, whole};
    return part;
}

/* The type that the elements are cast from. A file may hold any byte for true. */
static wick_dtype type_to_cast(const wk_chunked *array, bool raw) {
    wick_dtype type = array->packed_as && !raw ? array->packed_as : array->type;
    return type == WICK_BOOL8 ? WICK_UINT8 : type;
}

/* `from` may be `to`, if the elements keep their size. */
static bool put_run(const decoding *job, const wk_chunked *array, char *to, const char *from,
                    int64_t count) {
    wick_dtype type = type_to_cast(array, job->raw), dtype = wk_chunked_dtype(array, job->raw);
    int64_t size = wk_itemsize(type), seen = 0;
    bool swaps = size > 1 && array->big_endian != WK_BIG_ENDIAN_HOST;
    for (int64_t at = 0; at < count; at += TILE, to += TILE * wk_itemsize(dtype)) {
        alignas(WK_CACHE_LINE) char tile[TILE * WK_MAX_ITEMSIZE];
        int64_t length = wk_min(TILE, count - at);
        const char *ready = from + at * size;
        if (swaps) job->kernels->swap(tile, ready, length, size), ready = tile;
        for (int64_t i = 0; type == WK_UINT64 && dtype == WICK_INT64 && i < length; i++)
            seen |= ((const int64_t *)ready)[i];
        if (type == WK_UINT64 && dtype == WICK_FLOAT64) {
            for (int64_t i = 0; i < length; i++)
                ((double *)to)[i] = (double)((const uint64_t *)ready)[i];
            ready = to;
        } else if (type != WK_UINT64 && type != dtype) {
            job->casts->run[type][dtype](to, ready, length);
            ready = to;
        }
        if (array->packed_as && !job->raw && wk_is_floating(dtype))
            (dtype == WICK_FLOAT32 ? job->kernels->rescale_floats : job->kernels->rescale_doubles)(
                to, ready, length, &array->rescaling);
        else if (ready != to)
            memcpy(to, ready, (size_t)(length * size));
    }
    return seen >= 0 ||
           wk_fail(WICK_ERROR_OVERFLOW, "uint64 loads as int64, and a value does not fit");
}

WK_INLINE void gather_each(char *to, const char *from, int64_t step, int64_t count, size_t size) {
    for (int64_t i = 0; i < count; i++) memcpy(to + (size_t)i * size, from + i * step, size);
}

/* A run whose elements lie `step` apart. */
static bool put_scattered(const decoding *job, const wk_chunked *array, char *to, const char *from,
                          int64_t step, int64_t count) {
    int64_t size = wk_itemsize(array->type);
    if (step == size) return put_run(job, array, to, from, count);
    for (int64_t at = 0; at < count; at += TILE) {
        alignas(WK_CACHE_LINE) char tile[TILE * WK_MAX_ITEMSIZE];
        int64_t length = wk_min(TILE, count - at);
        if (size == 4)
            gather_each(tile, from + at * step, step, length, 4);
        else
            gather_each(tile, from + at * step, step, length, (size_t)size);
        if (!put_run(job, array, to + at * wk_itemsize(wk_chunked_dtype(array, job->raw)), tile,
                     length))
            return false;
    }
    return true;
}

static bool put_overlap(const decoding *job, const wk_chunked *array, const overlap *part,
                        const char *from) {
    /* In a transposed chunk no two neighbours merge, and the box's innermost dim is the second. */
    int inner = part->size[0] == 1 && part->ndim > 1 && part->to_step[1] == part->to_step[0];
    int64_t runs = wk_product_of(part->size + inner + 1, part->ndim - inner - 1);
    for (int64_t run = 0; run < runs; run++) {
        int64_t to_at = 0, from_at = 0, rest = run;
        for (int d = inner + 1; d < part->ndim; rest /= part->size[d++]) {
            to_at += rest % part->size[d] * part->to_step[d];
            from_at += rest % part->size[d] * part->from_step[d];
        }
        if (!(from
                  ? put_scattered(job, array, part->to + to_at, from + from_at,
                                  part->from_step[inner], part->size[inner])
                  : put_scattered(job, array, part->to + to_at, array->fill, 0, part->size[inner])))
            return false;
    }
    return true;
}

/* Whether a chunk can be read straight into the box. */
static bool lies_inside(const decoding *job, const wk_chunked *array, const overlap *part,
                        const wk_chunk *chunk) {
    return type_to_cast(array, job->raw) == wk_chunked_dtype(array, job->raw) && part->ndim == 1 &&
           part->size[0] == wk_length_of(chunk->wanted);
}

static bool decode_chunk(const decoding *job, const share *of, int64_t index, char *scratch) {
    const wk_chunked *array = of->array;
    wk_chunk chunk = {.elements = scratch, .scratch = scratch + job->chunk_bytes};
    overlap part = locate(job, of, index, &chunk);
    if (lies_inside(job, array, &part, &chunk)) chunk.elements = part.to;
    if (!array->class->read(array, &chunk)) return false;
    int64_t skipped = (part.from.begin - chunk.wanted.begin) * wk_itemsize(array->type);
    return put_overlap(job, array, &part, chunk.is_absent ? NULL : chunk.elements + skipped);
}

static void decode_task(void *context, int64_t task, int worker) {
    const decoding *job = context;
    failure *failed = &job->failures[worker];
    char *scratch = job->scratch + (size_t)worker * job->worker_bytes;
    const share *of = job->shares;
    int64_t end = wk_min((task + 1) * job->jobs_in_task, job->job_count);
    for (int64_t i = task * job->jobs_in_task; i < end && !(failed->job && failed->job <= i); i++) {
        while (of[1].first_job <= i) of++;
        if (decode_chunk(job, of, i - of->first_job, scratch)) continue;
        *failed = (failure){i + 1, of->array};
        wk_save_error(&failed->error);
    }
}

static void list_shares(decoding *job, wk_chunked *const *parts, const int64_t *first_rows,
                        int64_t count) {
    wk_range rows = job->box->of[0];
    for (int64_t i = 0; i < count; i++) {
        const wk_chunked *array = parts[i];
        int64_t first = first_rows[i], chunks = 1;
        share *own = &job->shares[i];
        *own = (share){array,
                       first,
                       job->job_count,
                       {wk_max(rows.begin - first, 0), wk_min(rows.end - first, array->size[0])}};
        for (int d = 0; d < array->ndim; d++)
            chunks *= wk_length_of(wk_chunks_over(array, d, positions_wanted(job, own, d)));
        job->job_count += chunks;
        int64_t elements = wk_chunk_elements(array);
        job->jobs_in_task = wk_min(job->jobs_in_task, wk_ceil_div(WK_GRAIN, elements));
        for (int64_t k = 0; k < chunks; k++) {
            wk_chunk chunk = {0};
            overlap part = locate(job, own, k, &chunk);
            int64_t bytes =
                wk_round_up(wk_length_of(chunk.wanted) * wk_itemsize(array->type), WK_CACHE_LINE);
            if (!lies_inside(job, array, &part, &chunk))
                job->chunk_bytes = (size_t)wk_max((int64_t)job->chunk_bytes, bytes);
        }
        job->worker_bytes =
            (size_t)wk_max((int64_t)job->worker_bytes, (int64_t)array->scratch_bytes);
    }
    job->shares[count].first_job = job->job_count;
    job->worker_bytes =
        job->chunk_bytes + (size_t)wk_round_up((int64_t)job->worker_bytes + 1, WK_CACHE_LINE);
}

static bool blame(const wk_chunked *array) {
    if (*array->label) wk_error_prefix(array->label);
    return false;
}

/* A change to a file would be the true cause of any other failure. */
static bool check_outcome(const decoding *job, int64_t count, int workers) {
    for (const share *of = job->shares; of < job->shares + count; of++) {
        if (!wk_source_verify(&of->array->file)) return false;
        if (of->array->class->verify && !of->array->class->verify(of->array))
            return blame(of->array);
    }
    const failure *first = NULL;
    for (const failure *each = job->failures; each < job->failures + workers; each++)
        if (each->job && (!first || each->job < first->job)) first = each;
    if (first) wk_restore_error(&first->error);
    return !first || blame(first->array);
}

bool wk_decode_box(wk_chunked *const *parts, const int64_t *first_rows, int64_t count, bool raw,
                   const wk_box *box, char *elements) {
    decoding job = {
        box,     .raw = raw, wk_decode(), wk_convert(), wk_calloc((size_t)count + 1, sizeof(share)),
        WK_GRAIN};
    if (!job.shares) return false;
    job.elements = elements;
    int64_t step = wk_itemsize(wk_chunked_dtype(*parts, raw));
    for (int d = parts[0]->ndim - 1; d >= 0; step *= wk_length_of(box->of[d--])) job.step[d] = step;
    list_shares(&job, parts, first_rows, count);
    int64_t tasks = wk_ceil_div(job.job_count, job.jobs_in_task);
    int64_t spare = ((int64_t)wick_memory_budget() - (int64_t)wick_memory_used()) / 4 * 3;
    int workers = wk_workers_for(wk_min(tasks, spare / (int64_t)job.worker_bytes));
    size_t bytes = (size_t)workers * job.worker_bytes;
    bool ok = (job.failures = wk_calloc((size_t)workers, sizeof(failure))) &&
              ((job.scratch = wk_block_alloc(bytes)) || blame(*parts));
    for (int worker = 0; ok && worker < workers; worker++)
        memset(job.scratch + (size_t)worker * job.worker_bytes + job.chunk_bytes, 0, WK_CACHE_LINE);
    ok = ok && wk_parallel_on(workers, tasks, decode_task, &job) &&
         check_outcome(&job, count, workers);
    wk_block_free(job.scratch, bytes);
    free(job.failures);
    free(job.shares);
    return ok;
}
