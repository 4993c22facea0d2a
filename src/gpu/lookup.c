/* A thread serves one index. A scatter whose writes may collide runs twice: first each thread
 * claims its place with an integer maximum of the positions, which no order can change, and then
 * the winners write. */
#include "gpu/lookup.h"

#include "gpu/move.h"

typedef enum pass { CLAIM, WRITE_IF_WON, WRITE } pass;

typedef struct lookup {
    const wk_gpu_lookup *job;
    wk_storage *alarm;   /* an int32, set by an index out of range */
    wk_storage *winners; /* an int32 for each element of the table */
} lookup;

/* Leaves `entry`, which is in range. */
static void emit_entry(wk_kernel *k, const lookup *l) {
    const wk_gpu_lookup *job = l->job;
    wk_place place = wk_place_of(&job->it, WK_LOOKUP_INDEX, 1);
    wk_code index = wk_emit_read(k, job->index, job->it.operand[WK_LOOKUP_INDEX].dtype, &place);
    wk_emit(k, "long wanted = %s[0];", index.text);
    wk_emit(k, "if (wanted < 0) wanted += %s;", wk_word(k, job->from_end ? job->entries : 0).text);
    wk_emit(k, "if (wanted < 0 || wanted >= %s) {", wk_word(k, job->entries).text);
    wk_emit(k, "%s[0] = 1;\nreturn;\n}", wk_buffer(k, l->alarm, WICK_INT32).text);
    wk_emit(k, "position entry = (position)wanted;");
}

static bool gather(const lookup *l) {
    const wk_gpu_lookup *job = l->job;
    wick_dtype dtype = wk_moved_as(job->table, job->it.operand[WK_LOOKUP_TABLE].dtype);
    int64_t line = job->it.operand[WK_LOOKUP_INDEX].stride[0] == 0 ? job->it.size[0] : 1;
    wk_kernel k;
    int width = wk_kernel_begin_runs(&k, job->table->device, job->it.numel, line, dtype);
    emit_entry(&k, l);
    wk_grid entries = {1, {job->entries}, {job->entry_step / wk_itemsize(dtype)}};
    wk_place from = wk_place_of(&job->it, WK_LOOKUP_TABLE, width);
    from.outer = &entries;
    from.outer_index = "entry";
    wk_place to = wk_place_of(&job->it, WK_LOOKUP_VALUES, width);
    wk_emit_write(&k, job->values, dtype, &to, wk_emit_read(&k, job->table, dtype, &from));
    return wk_kernel_run(&k, wk_ceil_div(job->it.numel / width, WK_GROUP_SIZE));
}

static wk_code emit_value(wk_kernel *k, const wk_gpu_lookup *job, wick_dtype dtype) {
    if (!job->values) return wk_element_word(k, job->it.operand[WK_LOOKUP_VALUES].data, dtype);
    wk_place place = wk_place_of(&job->it, WK_LOOKUP_VALUES, 1);
    return wk_code_of("%s[0]", wk_emit_read(k, job->values, dtype, &place).text);
}

static bool scatter_pass(const lookup *l, pass which) {
    const wk_gpu_lookup *job = l->job;
    wick_dtype dtype = wk_moved_as(job->values, job->it.operand[WK_LOOKUP_TABLE].dtype);
    wk_place table = wk_place_of(&job->it, WK_LOOKUP_TABLE, 1);
    wk_grid steps = wk_grid_of(&job->it, WK_LOOKUP_STEP, WICK_INT8);
    wk_kernel k;
    wk_kernel_begin_runs(&k, job->table->device, job->it.numel, 1, dtype);
    emit_entry(&k, l);
    wk_emit(&k, "position at = %s;", wk_emit_offset(&k, &table.grid, "i").text);
    wk_emit(&k, "at += %s;", wk_word(&k, table.start).text);
    wk_emit(&k, "at += entry * %s;", wk_word(&k, job->entry_step / wk_itemsize(dtype)).text);
    wk_emit(&k, "int turn = (int)%s;", wk_emit_offset(&k, &steps, "i").text);
    wk_emit(&k, "GLOBAL int *winners = %s;",
            wk_buffer(&k, l->winners ? l->winners : l->alarm, WICK_INT32).text);
    wk_emit(&k, "position pass = %s;", wk_word(&k, which).text);
    wk_emit(&k, "if (pass == %d) ATOMIC_MAX(winners + at, turn);", CLAIM);
    wk_emit(&k, "else if (pass == %d || winners[at] == turn) {", WRITE);
    wk_code value = emit_value(&k, job, dtype);
    wk_emit(&k, "%s[at] = %s;\n}", wk_buffer(&k, job->table, dtype).text, value.text);
    return wk_kernel_run(&k, wk_ceil_div(job->it.numel, WK_GROUP_SIZE));
}

/* That many int32 of 0. */
static wk_storage *new_zeros(wk_device *device, int64_t count) {
    const int32_t zero = 0;
    wk_storage *zeros = device->new_storage(device, (size_t)count * sizeof zero);
    wick_iter it;
    wk_iter_init_sizes(&it, &count, 1);
    wk_iter_add_strided(&it, WK_NO_MEMORY, WICK_INT32, (int64_t[]){sizeof zero});
    if (zeros && wk_gpu_fill_iter(&it, zeros, &zero)) return zeros;
    wk_storage_release(zeros);
    return NULL;
}

static bool scatter(lookup *l) {
    if (!l->job->contested) return scatter_pass(l, WRITE);
    const wk_storage *table = l->job->table;
    int64_t itemsize = wk_itemsize(l->job->it.operand[WK_LOOKUP_TABLE].dtype);
    l->winners = new_zeros(table->device, (int64_t)table->bytes / itemsize);
    return l->winners && scatter_pass(l, CLAIM) && scatter_pass(l, WRITE_IF_WON);
}

bool wk_gpu_look_up(wk_gpu_lookup *job, bool *in_range) {
    wk_iter_arrange(&job->it);
    wk_device *device = job->table->device;
    bool is_safe = wk_is_known_below(job->index, job->entries);
    lookup l = {job, is_safe ? device->new_storage(device, sizeof(int32_t)) : new_zeros(device, 1)};
    int32_t alarm = 0;
    bool done = l.alarm && (job->scatter ? scatter(&l) : gather(&l)) &&
                (is_safe || wk_gpu_download(&alarm, l.alarm, 0, sizeof alarm));
    if (!job->scatter && !wk_is_pending(job->table))
        job->values->index_limit = job->table->index_limit;
    wk_storage_release(l.alarm);
    wk_storage_release(l.winners);
    *in_range = !alarm;
    return done;
}
