#include "plan/columns.h"

void wk_columns_init(wk_columns *c, const wk_reduction *r) {
    enum { SHORT_LINE = 16 };
    *c = (wk_columns){r, wk_reduce_kernel_for(r)};
    wk_reduce_dims(&c->kept, r, false);
    wk_iter_arrange(&c->kept);
    int best = 0, dim = wk_first_reduced(r);
    for (int d = 1; d < c->kept.ndim && c->kept.size[best] < SHORT_LINE; d++) {
        if (c->kept.size[d] > c->kept.size[best]) best = d;
    }
    wk_iter_swap_dims(&c->kept, 0, best);
    for (int k = 0; k < r->input_count; k++) {
        c->down[k] = wk_input_step(r, k, dim);
        c->unpack[k] = wk_unpacker_for(r, c->kernel, k);
    }
    for (int i = 0; i < r->result_count; i++) {
        c->down[r->input_count + i] = r->keepdim ? wk_step(r->results[i], dim) : 0;
        c->deliver[i] = wk_copier_for(c->kernel->lane, r->result_dtypes[i], r->result_dtypes[i]);
    }
}

bool wk_columns_open(wk_columns *c, const wick_tensor *const *inputs, int workers) {
    c->reader[0] = c->reader[1] = (wk_reader){0};
    for (int k = 0; k < c->reduction->input_count; k++) {
        if (!wk_reader_open(&c->reader[k], inputs[k], wk_count(inputs[k]), workers)) return false;
    }
    return true;
}

bool wk_columns_close(wk_columns *c, bool ok) {
    for (int k = 0; k < c->reduction->input_count; k++) ok &= wk_reader_close(&c->reader[k]);
    return ok && wk_check_flaw(c->reduction, c->flaw);
}

wk_strip wk_strip_at(const wk_columns *c, int64_t width, int64_t number) {
    int64_t in_line = wk_ceil_div(c->kept.size[0], width), first = number % in_line * width;
    wk_strip strip = {.width = wk_min(width, c->kept.size[0] - first)};
    wk_iter_offsets(&c->kept, 1, number / in_line, strip.offset);
    for (int k = 0; k < c->kept.operand_count; k++) {
        strip.across[k] = c->kept.operand[k].stride[0];
        strip.offset[k] += first * strip.across[k];
    }
    return strip;
}

void wk_read_strip(const wk_columns *c, int worker, const wk_strip *strip, wk_range rows,
                   bool packs, char *buffers, int64_t buffer_bytes, wk_plane *input) {
    const wk_reduction *r = c->reduction;
    int64_t size = wk_itemsize(c->kernel->element), count = rows.end - rows.begin;
    for (int k = 0; k < r->input_count; k++) {
        const wk_reader *reader = &c->reader[k];
        wk_plane from = {reader->data + strip->offset[k] + rows.begin * c->down[k],
                         strip->across[k], c->down[k]};
        wk_plane to = {buffers + k * buffer_bytes, size, strip->width * size};
        bool is_real = wk_reader_locate(reader, worker, &from, strip->width, count);
        /* A kernel takes the rows of a strip at any pitch, but a single column side by side. */
        bool is_ready = wk_is_tile(&c->unpack[k], from, strip->width, strip->width > 1 ? 1 : count);
        input[k] = to;
        if (is_real && is_ready && !packs && !wk_subtracts_first(r))
            input[k] = from;
        else if (is_real)
            wk_copy_plane(&c->unpack[k], to, from, strip->width, count);
        else
            wk_reader_copy(reader, worker, &c->unpack[k], to, from, strip->width, count);
    }
    if (wk_subtracts_first(r))
        wk_subtract_exactly(buffers, buffers + buffer_bytes, strip->width * count);
}

void wk_deliver_strip(wk_columns *c, const wk_strip *strip, wk_range rows, wk_states states) {
    const wk_reduction *r = c->reduction;
    int64_t count = rows.end - rows.begin, bytes = c->kernel->lane_bytes;
    wk_flaw flaw = wk_flaw_of(r, c->kernel, states, count * strip->width);
    if (flaw) c->flaw = flaw;
    for (int i = 0; i < r->result_count; i++) {
        int k = r->input_count + i;
        wk_plane to = {wk_data(r->results[i]) + strip->offset[k] + rows.begin * c->down[k],
                       strip->across[k], c->down[k]};
        wk_plane slot = {states.data + (r->first_slot + i) * states.pitch, bytes,
                         strip->width * bytes};
        wk_copy_plane(&c->deliver[i], to, slot, strip->width, count);
    }
}
