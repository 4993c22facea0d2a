#include "capture/split.h"

#include "base/memory.h"
#include "capture/bind.h"
#include "tensor/list.h"

#include <stdlib.h>
#include <string.h>
#include <wick/ops.h>

static const wk_statement *first_step(const wk_split *split) {
    return split->whole.function->statements + split->whole.function->input_count;
}

static const wk_statement *end_of_steps(const wk_split *split) {
    return split->whole.function->statements + split->whole.function->statement_count;
}

static wk_stage stage_of(const wk_split *split, const wk_statement *statement) {
    return split->roles[statement->value].stage;
}

static bool find_length(wk_split *split, int leader, int dim) {
    const wk_known *known = &split->whole.known;
    wick_sym size = split->whole.function->statements[leader].shape.size[dim];
    const char *name = wk_solvable_symbol(&(wk_known){0}, size);
    for (split->length_at = 0; name && split->length_at < known->count; split->length_at++) {
        const wick_binding *symbol = &known->items[split->length_at];
        if (strcmp(symbol->name, name) == 0 &&
            symbol->value == wk_size(split->whole.values[leader], dim))
            return true;
    }
    return wk_fail(WICK_ERROR_UNSUPPORTED,
                   "dim %d of input %d was captured with size %s, and shards need a bare symbol",
                   dim, leader + 1, wk_sym_text(size).chars);
}

static bool prepare(wk_split *split, wick_tensor *const *inputs, int count, int leader, int dim) {
    const wick_function *function = split->whole.function;
    if (!wk_bind_inputs(function, inputs, count, &split->whole.known)) return false;
    for (int i = 0; i < count; i++) split->whole.values[i] = wick_retain(inputs[i]);
    split->roles = wk_calloc((size_t)function->value_count, sizeof *split->roles);
    if (!split->roles || !find_length(split, leader, dim) || !wk_plan_split(split)) return false;
    for (const wk_statement *at = first_step(split); at < end_of_steps(split); at++) {
        if (stage_of(split, at) == WK_STAGE_BEFORE && !wk_frame_run(&split->whole, at))
            return false;
    }
    return true;
}

wk_split *wk_split_new(const wick_function *function, wick_tensor *const *inputs, int count,
                       int leader, int dim) {
    wk_split *split = wk_calloc(1, sizeof *split);
    if (split && wk_frame_open(&split->whole, function) &&
        prepare(split, inputs, count, leader, dim))
        return split;
    wk_split_free(split);
    return NULL;
}

void wk_split_free(wk_split *split) {
    if (!split) return;
    wk_frame_close(&split->whole);
    free(split->roles);
    free(split);
}

/* The frame must be closed either way. */
static bool open_for_shard(wk_frame *frame, const wk_split *split, int64_t length) {
    if (!wk_frame_copy(frame, &split->whole)) return false;
    frame->known.items[split->length_at].value = length;
    return wk_check_guards(frame->function, &frame->known);
}

bool wk_split_accepts(const wk_split *split, int64_t length) {
    wk_frame frame;
    bool accepted = open_for_shard(&frame, split, length);
    wk_frame_close(&frame);
    return accepted;
}

static wick_state *new_state(const wk_split *split, const wk_statement *step) {
    wick_arg options[WK_MAX_PARAMS];
    size_t count = 0;
    wk_step_args args;
    bool found = wk_step_args_find(&args, &split->whole, step);
    for (int i = 0; i < args.count; i++) {
        if (step->step.args[i].param->role != WICK_OPERAND) options[count++] = args.items[i];
    }
    wick_state *state = found ? wick_state_new(step->step.op, options, count) : NULL;
    wk_step_args_free(&args);
    return state;
}

wick_state **wk_split_new_states(const wk_split *split) {
    wick_state **states =
        (wick_state **)wk_calloc((size_t)split->state_count + 1, sizeof(wick_state *));
    wick_state **next = states;
    for (const wk_statement *at = first_step(split); states && at < end_of_steps(split); at++) {
        if (stage_of(split, at) != WK_STAGE_MERGING) continue;
        *next = new_state(split, at);
        if (*next++) continue;
        wk_split_free_states(states);
        return NULL;
    }
    return states;
}

void wk_split_free_states(wick_state **states) {
    for (wick_state **each = states; each && *each; each++) wick_state_free(*each);
    free((void *)states);
}

static bool cut_inputs(wk_frame *frame, const wk_split *split, int64_t begin, int64_t end,
                       wick_tensor *const *shards) {
    for (int64_t i = 0; i < frame->function->input_count; i++) {
        if (split->roles[i].stage != WK_STAGE_SHARD) continue;
        wick_tensor *whole = frame->values[i];
        frame->values[i] = shards && shards[i]
                               ? wick_retain(shards[i])
                               : wick_narrow(whole, split->roles[i].dim, WICK_INT(begin),
                                             WICK_INT(end - begin), NULL);
        wick_release(whole);
        if (!frame->values[i]) return false;
    }
    return true;
}

static bool absorb_step(const wk_frame *frame, const wk_statement *step, wick_state *state) {
    wick_tensor *operands[2] = {0};
    for (const wk_argument *arg = step->step.args; arg < step->step.args + step->step.arg_count;
         arg++) {
        if (arg->param->role == WICK_OPERAND)
            operands[arg->param - step->step.op->params] = frame->values[arg->value.as.integer];
    }
    wick_status status = operands[1] ? wick_state_absorb_pair(state, operands[0], operands[1])
                                     : wick_state_absorb(state, operands[0]);
    return status == WICK_OK || wk_fail_in_step(step);
}

static bool run_shard(wk_frame *frame, const wk_split *split, wick_state *const *states) {
    for (const wk_statement *at = first_step(split); at < end_of_steps(split); at++) {
        if (stage_of(split, at) == WK_STAGE_SHARD && !wk_frame_run(frame, at)) return false;
        if (stage_of(split, at) == WK_STAGE_MERGING && !absorb_step(frame, at, *states++))
            return false;
        wk_frame_drop_finished(frame, at);
    }
    return true;
}

/* Steps through the values of the outputs that are cut. Start `*index` at 0; -1 after the last. */
static int64_t next_cut_output(const wk_split *split, int *index) {
    wick_value outputs = split->whole.function->outputs;
    while (*index < outputs.count) {
        int64_t value = outputs.as.integers[(*index)++];
        if (split->roles[value].stage == WK_STAGE_SHARD) return value;
    }
    return -1;
}

wick_list *wk_split_absorb(const wk_split *split, wick_state *const *states, int64_t begin,
                           int64_t end, wick_tensor *const *shards) {
    wk_frame frame;
    bool done = open_for_shard(&frame, split, end - begin) &&
                cut_inputs(&frame, split, begin, end, shards) && run_shard(&frame, split, states);
    wick_list *pieces = done ? wk_list_new(split->piece_count) : NULL;
    int index = 0;
    for (int64_t value; pieces && (value = next_cut_output(split, &index)) >= 0;)
        pieces->items[pieces->count++] = wick_retain(frame.values[value]);
    wk_frame_close(&frame);
    return pieces;
}

wick_list *wk_split_join(const wk_split *split, wick_list *const *pieces, int64_t count) {
    wick_tensor **row = (wick_tensor **)wk_calloc((size_t)count, sizeof(wick_tensor *));
    wick_list *joined = row ? wk_list_new(split->piece_count) : NULL;
    int index = 0;
    for (int64_t value; joined && (value = next_cut_output(split, &index)) >= 0;) {
        for (int64_t i = 0; i < count; i++) row[i] = pieces[i]->items[joined->count];
        wick_cat_opts along = {sizeof along, .dim = WICK_INT(split->roles[value].dim)};
        joined->items[joined->count] =
            count == 1 ? wick_retain(*row)
                       : wick_cat(WICK_TENSOR_ARRAY(row, (int32_t)count), &along);
        if (joined->items[joined->count++]) continue;
        wick_list_free(joined);
        joined = NULL;
    }
    free((void *)row);
    return joined;
}

static bool run_after(wk_frame *frame, const wk_split *split, wick_state *const *states) {
    for (const wk_statement *at = first_step(split); at < end_of_steps(split); at++) {
        if (stage_of(split, at) == WK_STAGE_MERGING &&
            !wk_frame_take(frame, at, wick_state_finish(*states++)))
            return false;
        if (stage_of(split, at) == WK_STAGE_AFTER && !wk_frame_run(frame, at)) return false;
        wk_frame_drop_finished(frame, at);
    }
    return true;
}

wick_list *wk_split_finish(const wk_split *split, wick_state *const *states,
                           const wick_list *joined) {
    wk_frame frame;
    bool done = wk_frame_copy(&frame, &split->whole) && run_after(&frame, split, states);
    int index = 0;
    for (int64_t value, i = 0; done && (value = next_cut_output(split, &index)) >= 0; i++) {
        if (!frame.values[value]) frame.values[value] = wick_retain(joined->items[i]);
    }
    wick_list *results = done ? wk_frame_outputs(&frame) : NULL;
    wk_frame_close(&frame);
    return results;
}
