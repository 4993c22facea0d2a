/* A reduction fed chunk by chunk. Each chunk is reduced to states by the usual driver, and those
 * are merged into the total in the order that they came. docs/reducers.md gives the serialised
 * form. */
#include "base/memory.h"
#include "graph/args.h"
#include "graph/call.h"
#include "graph/reducer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <wick/reducer.h>
#include <zlib.h>

enum { FORMAT_VERSION = 1 };
static const char magic[8] = "WICKSTAT";

/* What two states must share to be merged. It has no padding, so it compares as bytes. */
typedef struct signature {
    char op[64];
    int64_t dim_count, dims[WICK_MAX_DIMS]; /* as given */
    int64_t flags, low, high;
    double p, q;
    int64_t read_as, result_dtype, lane, lane_bytes, slots;
    int64_t ndim, size[WICK_MAX_DIMS]; /* of a result */
} signature;

/* The first chunk's operands, from which the call is checked again at the end. */
typedef struct operand_record {
    int64_t dtype, is_number, ndim, size[WICK_MAX_DIMS];
} operand_record;

typedef struct header {
    char magic[8];
    uint32_t version;
    uint32_t checksum; /* of all that follows */
    int64_t has_chunk;
    int64_t length; /* elements absorbed into each result */
    operand_record operands[WK_REDUCE_MAX_INPUTS];
    signature signature;
} header;

struct wick_state {
    const wick_op *op;
    wick_value args[WK_MAX_PARAMS];
    int64_t dims[WICK_MAX_DIMS];
    header header;
    wk_storage *states; /* NULL while the length is 0 */
};

/* One chunk's worth of checked call, and the shape of its states. */
typedef struct step {
    wk_call call;
    wk_reducer_call prepared;
    wick_tensor stand_ins[WK_REDUCE_MAX_INPUTS];
    const wk_reduce_kernel *kernel;
    signature signature;
    int64_t width, pitch;
} step;

/* Keeps what the arguments point to. A reducer's only list is its dims, and its strings are
 * choices. */
static bool keep_args(wick_state *state, const wk_call *call) {
    for (int at = wk_operand_count(state->op); at < state->op->param_count; at++) {
        wick_value *value = &state->args[at];
        *value = call->args[at];
        if (value->kind == WICK_VALUE_INTS) {
            if (!wk_check_rank(value->count)) return false;
            for (int i = 0; i < value->count; i++) state->dims[i] = value->as.integers[i];
            value->as.integers = state->dims;
        } else if (value->kind == WICK_VALUE_STRING) {
            value->as.string = state->op->params[at].choices[wk_arg_choice(call, at)];
        }
    }
    return true;
}

wick_state *wick_state_new(const wick_op *op, const wick_arg *args, size_t count) {
    wick_state *state = wk_check_reducer(op) ? wk_calloc(1, sizeof *state) : NULL;
    if (!state) return NULL;
    state->op = op;
    wk_call call;
    wk_call_begin(&call, op);
    wick_tensor placeholder = {0};
    for (int k = 0; k < wk_operand_count(op); k++) call.args[k] = WICK_TENSOR(&placeholder);
    bool ok =
        wk_call_bind(&call, args, count) && wk_check_args(&call) &&
        (!(wk_has_slices(&call) || wk_weights_of(&call)) ||
         wk_fail(WICK_ERROR_ARGUMENT, "a state takes no by, window or weights")) &&
        keep_args(state, &call) &&
        (call.out.kind == WICK_VALUE_UNSET || wk_fail(WICK_ERROR_ARGUMENT, "a state takes no out"));
    wk_call_end(&call);
    if (ok || wk_fail_in(op)) return state;
    free(state);
    return NULL;
}

void wick_state_free(wick_state *state) {
    if (state) wk_storage_release(state->states);
    free(state);
}

static void sign(const wick_state *state, step *s) {
    const wk_reduction *r = &s->prepared.reduction;
    const wk_layout *result = &s->prepared.results[0];
    signature *to = &s->signature;
    *to = (signature){.flags = r->args.flags,
                      r->args.low,
                      r->args.high,
                      r->args.p,
                      r->args.q,
                      r->read_as,
                      result->dtype,
                      s->kernel->lane,
                      s->kernel->lane_bytes,
                      s->kernel->slots,
                      result->ndim};
    memcpy(to->op, state->op->schema.name, strnlen(state->op->schema.name, sizeof to->op - 1));
    for (int d = 0; d < result->ndim; d++) to->size[d] = sym_value(result->size[d]);
    int dim = wk_param_named(state->op, wk_span_of("dim"));
    to->dim_count = dim < 0 ? 0 : wk_arg_count(&s->call, dim);
    for (int i = 0; i < to->dim_count; i++) to->dims[i] = wk_arg_ints(&s->call, dim)[i];
}

/* The step must be ended whether or not this succeeds. */
static bool begin_step(step *s, const wick_state *state, wick_tensor *const *operands) {
    wk_call_begin(&s->call, state->op);
    memcpy(s->call.args, state->args, sizeof state->args);
    for (int k = 0; k < wk_operand_count(state->op); k++)
        s->call.args[k] = WICK_TENSOR(operands[k]);
    if (!wk_prepare_reducer(&s->call, &s->prepared)) return false;
    if (s->prepared.unreduced)
        return wk_fail(WICK_ERROR_ARGUMENT, "a state needs the reduction mean or sum");

    s->prepared.reduction.open_ended = true;
    s->kernel = wk_reduce_kernel_for(&s->prepared.reduction);
    s->width = sym_value(wk_numel(&s->prepared.results[0]));
    if (s->width > INT64_MAX / 2 / WK_MAX_SLOTS / s->kernel->lane_bytes)
        return wk_fail(WICK_ERROR_OVERFLOW, "the state is too large");
    s->pitch = wk_states_pitch(s->kernel, s->width);
    sign(state, s);
    return true;
}

static bool begin_recorded_step(step *s, const wick_state *state, const header *h) {
    wick_tensor *operands[WK_REDUCE_MAX_INPUTS];
    wk_call_begin(&s->call, state->op);
    for (int k = 0; k < WK_REDUCE_MAX_INPUTS; k++) {
        const operand_record *record = &h->operands[k];
        operands[k] = &s->stand_ins[k];
        s->stand_ins[k] = (wick_tensor){0};
        /* A number's value is not recorded, so it stands as the dtype that it led to. */
        int64_t dtype = record->is_number ? h->signature.read_as : record->dtype;
        if (record->ndim < 0 || !wk_check_dtype(dtype) ||
            !wk_layout_of_numbers(&s->stand_ins[k].layout, (wick_dtype)dtype, record->size,
                                  record->ndim)) {
            return wk_fail(WICK_ERROR_FORMAT, "the serialised state is damaged");
        }
    }
    return begin_step(s, state, operands);
}

static bool check_signatures(const signature *ours, const signature *theirs) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits of p and q are what is meant
    if (memcmp(ours, theirs, sizeof *ours) == 0) return true;
    if (ours->read_as != theirs->read_as && wk_is_dtype(theirs->read_as)) {
        return wk_fail(WICK_ERROR_DTYPE, "the chunks differ in dtype: %s and %s",
                       wick_dtype_name((wick_dtype)ours->read_as),
                       wick_dtype_name((wick_dtype)theirs->read_as));
    }
    if (ours->ndim != theirs->ndim || memcmp(ours->size, theirs->size, sizeof ours->size) != 0) {
        return wk_fail(WICK_ERROR_SHAPE,
                       "the chunks differ in the dims that are kept: the result so far is %s",
                       wk_syms_text((const wick_sym *)ours->size, (int)ours->ndim).chars);
    }
    return wk_fail(WICK_ERROR_ARGUMENT, "the states differ in their op or its arguments");
}

/* Zeroed, so that the lanes past the last are the same from run to run. */
static wk_storage *new_states(const step *s) {
    wk_storage *states = wk_storage_new(s->kernel->slots * s->pitch);
    if (states) memset(states->data, 0, states->bytes);
    return states;
}

/* Takes over `states`, those of the chunks that `h` describes. */
static bool take_in(wick_state *state, const step *s, const header *h, wk_storage *states) {
    int64_t before = state->header.length;
    bool fits =
        (!state->header.has_chunk || check_signatures(&state->header.signature, &h->signature)) &&
        (h->length <= (INT64_C(1) << 53) - before ||
         wk_fail(WICK_ERROR_OVERFLOW, "a state covers 2^53 elements at most"));
    if (fits && !state->header.has_chunk) state->header = *h;
    if (fits && states && !state->states) {
        state->states = wk_storage_retain(states);
    } else if (fits && states) {
        s->kernel->merge((wk_states){state->states->data, s->pitch},
                         (wk_states){states->data, s->pitch}, s->width, before,
                         &s->prepared.reduction.args);
    }
    if (fits) state->header.length = before + h->length;
    wk_storage_release(states);
    return fits;
}

static bool absorb_step(wick_state *state, step *s) {
    wk_reduction *r = &s->prepared.reduction;
    header h = {
        .has_chunk = true, .length = sym_value(wk_reduced_length(r)), .signature = s->signature};
    for (int k = 0; k < WK_REDUCE_MAX_INPUTS; k++) {
        const wick_tensor *operand = wk_arg_tensor(&s->call, k < r->input_count ? k : 0);
        h.operands[k] = (operand_record){wk_dtype(operand), operand->is_number, wk_ndim(operand)};
        for (int d = 0; d < wk_ndim(operand); d++) h.operands[k].size[d] = wk_size(operand, d);
    }
    if (h.length == 0) return take_in(state, s, &h, NULL);

    const wk_reducer_op *op = state->op->reducer;
    wk_storage *states = !op->validate || op->validate(&s->call) ? new_states(s) : NULL;
    if (!states) return false;
    if (wk_reduce_to_states(r, &s->prepared.results[0], (wk_states){states->data, s->pitch}) &&
        wk_storage_verify(r->inputs[0]->storage) &&
        wk_storage_verify(r->inputs[r->input_count - 1]->storage)) {
        return take_in(state, s, &h, states);
    }
    wk_storage_release(states);
    return false;
}

static wick_status absorb(wick_state *state, wick_tensor *const *operands, int count) {
    if (!wk_present(state, "the state") || !wk_check_values(operands[0]) ||
        !wk_check_values(operands[count - 1]))
        return wick_error_code();
    for (int k = 0; k < count; k++) {
        if (wk_device_of(operands[k]) && !wk_check_data(operands[k])) return wick_error_code();
    }
    if (count != wk_operand_count(state->op)) {
        wk_set_error(WICK_ERROR_ARGUMENT, "%s: it takes %d operand(s)", state->op->schema.name,
                     wk_operand_count(state->op));
        return WICK_ERROR_ARGUMENT;
    }
    step s;
    bool done = begin_step(&s, state, operands) && absorb_step(state, &s);
    wk_call_end(&s.call);
    return wk_status(done || wk_fail_in(state->op));
}

wick_status wick_state_absorb(wick_state *state, wick_tensor *chunk) {
    return absorb(state, (wick_tensor *[]){chunk, chunk}, 1);
}

wick_status wick_state_absorb_pair(wick_state *state, wick_tensor *chunk, wick_tensor *other) {
    return absorb(state, (wick_tensor *[]){chunk, other}, 2);
}

static int64_t row_bytes(const signature *sig) {
    return sig->lane_bytes * wk_product_of(sig->size, sig->ndim);
}

static void copy_rows(wk_states to, wk_states from, const signature *sig) {
    for (int slot = 0; slot < sig->slots; slot++)
        memcpy(to.data + slot * to.pitch, from.data + slot * from.pitch, row_bytes(sig));
}

/* Release 0.1 gave float32 of wide integers, and stored sums and products of integers as their
 * first slot alone. The other slots are 0 for a result that fits. */
static signature as_of_today(signature stored, const signature *today) {
    if (stored.result_dtype == WICK_FLOAT32 && !wk_is_floating((wick_dtype)stored.read_as) &&
        today->result_dtype == WICK_FLOAT64)
        stored.result_dtype = WICK_FLOAT64;
    if (stored.lane == WICK_INT64 && stored.slots == 1) stored.slots = today->slots;
    return stored;
}

/* The rows of `from` take `bytes` in all, and lie evenly spaced. */
static bool merge_step(wick_state *state, const step *s, header *h, const char *from, size_t bytes,
                       bool packed) {
    const signature stored = h->signature;
    h->signature = as_of_today(stored, &s->signature);
    if (!check_signatures(&s->signature, &h->signature)) return false;
    int64_t row = row_bytes(&stored);
    if (h->length < 0 || (packed && bytes != (size_t)(h->length > 0 ? row * stored.slots : 0)))
        return wk_fail(WICK_ERROR_FORMAT, "the serialised state is damaged");
    if (h->length == 0) return take_in(state, s, h, NULL);
    wk_storage *states = new_states(s);
    if (!states) return false;
    copy_rows((wk_states){states->data, s->pitch},
              (wk_states){(char *)from, packed ? row : s->pitch}, &stored);
    return take_in(state, s, h, states);
}

/* `h` is a copy, since a state may be merged with itself. */
static bool merge(wick_state *state, header h, const char *from, size_t bytes, bool packed) {
    if (!h.has_chunk) return true;
    if (strncmp(h.signature.op, state->op->schema.name, sizeof h.signature.op) != 0) {
        return wk_fail(WICK_ERROR_ARGUMENT, "the other state is of %.63s", h.signature.op);
    }
    step s;
    bool done =
        begin_recorded_step(&s, state, &h) && merge_step(state, &s, &h, from, bytes, packed);
    wk_call_end(&s.call);
    return done;
}

wick_status wick_state_merge(wick_state *state, const wick_state *later) {
    if (!wk_present(state, "the state") || !wk_present(later, "the state"))
        return wick_error_code();
    return wk_status(
        merge(state, later->header, later->states ? later->states->data : NULL, 0, false) ||
        wk_fail_in(state->op));
}

static uint32_t checksum_of(const void *serialised, size_t size) {
    size_t start = offsetof(header, has_chunk);
    return (uint32_t)crc32_z(0, (const unsigned char *)serialised + start, size - start);
}

size_t wick_state_serialize(const wick_state *state, void *buffer, size_t capacity) {
    if (!wk_present(state, "the state")) return 0;
    header h = state->header;
    int64_t row = row_bytes(&h.signature);
    size_t size = sizeof h + (state->states ? row * h.signature.slots : 0);
    if (!buffer || capacity < size) return size;

    memcpy(h.magic, magic, sizeof magic);
    h.version = FORMAT_VERSION;
    memcpy(buffer, &h, sizeof h);
    if (state->states) {
        wk_states from = {state->states->data, (int64_t)state->states->bytes / h.signature.slots};
        copy_rows((wk_states){(char *)buffer + sizeof h, row}, from, &h.signature);
    }
    h.checksum = checksum_of(buffer, size);
    memcpy(buffer, &h, sizeof h);
    return size;
}

static bool read_header(header *h, const void *bytes, size_t size) {
    if (!bytes || size < sizeof *h || memcmp(bytes, magic, sizeof magic) != 0) {
        return wk_fail(WICK_ERROR_FORMAT, "these %zu bytes are not a serialised state", size);
    }
    memcpy(h, bytes, sizeof *h);
    if (h->version != FORMAT_VERSION) {
        return wk_fail(WICK_ERROR_UNSUPPORTED,
                       "the state has format version %" PRIu32 ", and this library reads %d",
                       h->version, FORMAT_VERSION);
    }
    return h->checksum == checksum_of(bytes, size) ||
           wk_fail(WICK_ERROR_FORMAT, "the serialised state is damaged or cut short");
}

wick_status wick_state_merge_serialized(wick_state *state, const void *bytes, size_t size) {
    if (!wk_present(state, "the state")) return wick_error_code();
    header h;
    bool done = read_header(&h, bytes, size) &&
                merge(state, h, (const char *)bytes + sizeof h, size - sizeof h, true);
    return wk_status(done || wk_fail_in(state->op));
}

static bool finish_step(const wick_state *state, step *s) {
    wk_reduction *r = &s->prepared.reduction;
    if (!wk_check_length(&s->call, r, sym_of(state->header.length))) return false;
    for (int i = 0; i < r->result_count; i++) {
        if (!wk_return(&s->call, wk_tensor_new(&s->prepared.results[i]))) return false;
        r->results[i] = s->call.results[i];
    }
    wk_storage *copy = new_states(s);
    if (!copy) return false;
    if (state->states) memcpy(copy->data, state->states->data, copy->bytes);
    bool done = wk_finish_states(r, (wk_states){copy->data, s->pitch}, state->header.length);
    wk_storage_release(copy);
    return done;
}

wick_list *wick_state_finish(const wick_state *state) {
    if (!wk_present(state, "the state")) return NULL;
    if (!state->header.has_chunk)
        return wk_fail_null(WICK_ERROR_ARGUMENT, "%s: the state has had no chunk",
                            state->op->schema.name);
    step s;
    bool done = (begin_recorded_step(&s, state, &state->header) && finish_step(state, &s)) ||
                wk_fail_in(state->op);
    return wk_call_end_with_list(&s.call, done);
}
