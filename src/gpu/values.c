/* Emitting reads, writes, conversions, and the steps of pending chains. */
#include "gpu/kernel.h"
#include "plan/program.h"
#include "plan/schedule.h"

/* A small kernel treats every grid as having this many dims, so that layouts share a text. */
enum { SMALL_RANK = 4 };

static wk_grid grid_from(int ndim, const int64_t *size, const int64_t *step, wick_dtype dtype) {
    wk_grid grid = {0};
    for (int d = 0; d < ndim; d++) {
        if (size[d] == 1 && d > 0) continue;
        grid.size[grid.ndim] = size[d];
        grid.stride[grid.ndim++] = step[d] / wk_itemsize(dtype);
    }
    return grid;
}

wk_grid wk_grid_of(const wick_iter *it, int operand, wick_dtype dtype) {
    return grid_from(it->ndim, it->size, it->operand[operand].stride, dtype);
}

wk_place wk_place_of(const wick_iter *it, int operand, int width) {
    const wk_operand *own = &it->operand[operand];
    int64_t start = (own->data - WK_NO_MEMORY) / wk_itemsize(own->dtype);
    return (wk_place){start, wk_grid_of(it, operand, own->dtype), "i", .width = width};
}

wk_code wk_emit_offset(wk_kernel *k, const wk_grid *grid, const char *index) {
    wk_code offset = wk_fresh(k);
    int ndim = (int)(k->small ? wk_round_up(wk_max(grid->ndim, 1), SMALL_RANK) : grid->ndim);
    wk_emit(k, "position %s = 0;\n{ position rest = %s;", offset.text, index);
    for (int d = 0, last = grid->ndim - 1; d < ndim; d++) {
        /* What pads a grid lies before its last dim, which takes all that is left of the index. */
        int64_t step = d < last                     ? grid->stride[d]
                       : d == ndim - 1 && last >= 0 ? grid->stride[last]
                                                    : 0;
        wk_code stride = d == 0 && step == 1 ? wk_setting(k, 1) : wk_word(k, step);
        if (d == ndim - 1) {
            wk_emit(k, "%s += rest * %s;", offset.text, stride.text);
            break;
        }
        int64_t count = d < last ? wk_max(grid->size[d], 1) : 1;
        wk_code size = wk_word(k, count);
        wk_code above = wk_emit_quotient(k, "rest", size, count);
        wk_emit(k, "%s += (rest - %s * %s) * %s; rest = %s;", offset.text, above.text, size.text,
                stride.text, above.text);
    }
    wk_emit(k, "}");
    return offset;
}

/* Declares an array of values. The next line gives element j. */
static wk_code open_each(wk_kernel *k, wick_dtype dtype, int width) {
    wk_code values = wk_fresh(k);
    wk_emit(k,
            "%s %s[%d];\n#pragma unroll\nfor (int j = 0; j < %d; j++) %s[j] =", wk_type_name(dtype),
            values.text, width, width, values.text);
    return values;
}

static wk_code emit_each(wk_kernel *k, wick_dtype dtype, int width, const char *expression) {
    wk_code values = open_each(k, dtype, width);
    wk_emit(k, "%s;", expression);
    return values;
}

static bool is_half(wick_dtype dtype) { return dtype == WICK_FLOAT16 || dtype == WICK_BFLOAT16; }

/* What brings a number, which is no 16-bit float, to where a plain cast or a packing is right. */
static const char *preparation(wick_dtype from, wick_dtype to) {
    bool from_double = from == WICK_FLOAT64;
    if (is_half(to))
        return from_double                                ? "convert_odd_of_double"
               : from == WICK_INT32 || from == WICK_INT64 ? "convert_odd_of_long"
                                                          : "(float)";
    if (!wk_is_floating(from) || wk_category_of(to) != WK_INTEGRAL) return "";
    if (to == WICK_INT64) return from_double ? "convert_long_of_double" : "convert_long_of_float";
    return from_double ? "convert_int_of_double" : "convert_int_of_float";
}

wk_code wk_emit_convert(wk_kernel *k, wk_code values, wick_dtype from, wick_dtype to, int width) {
    if (from == to) return values;
    wk_code unpack =
        is_half(from) ? wk_code_of("convert_from_%s", wick_dtype_name(from)) : wk_code_of("%s", "");
    wk_code pack = is_half(to)        ? wk_code_of("convert_to_%s", wick_dtype_name(to))
                   : to == WICK_BOOL8 ? wk_code_of("0 != ")
                                      : wk_code_of("(%s)", wk_type_name(to));
    wk_code converted = open_each(k, to, width);
    wk_emit(k, "%s(%s(%s(%s[j])));", pack.text, preparation(from, to), unpack.text, values.text);
    return converted;
}

wk_code wk_emit_convert_via(wk_kernel *k, wk_code values, wick_dtype from, wick_dtype via,
                            wick_dtype to, int width) {
    if (wk_holds_exactly(via, from)) via = from;
    return wk_emit_convert(k, wk_emit_convert(k, values, from, via, width), via, to, width);
}

typedef enum spacing { SCATTERED, ALIGNED_RUN, REPEATED } spacing;

static bool keeps_alignment(const wk_grid *grid, int first_dim, int width) {
    for (int d = first_dim; grid && d < grid->ndim; d++) {
        if (grid->size[d] > 1 && grid->stride[d] % width) return false;
    }
    return true;
}

static spacing spacing_of(const wk_place *place) {
    const wk_grid *grid = &place->grid;
    if (place->width == 1 || place->is_aligned) return ALIGNED_RUN;
    if (grid->ndim > 1 && grid->size[0] % place->width) return SCATTERED;
    if (grid->stride[0] == 0) return REPEATED;
    bool aligned = place->start % place->width == 0 && keeps_alignment(grid, 1, place->width) &&
                   keeps_alignment(place->outer, 0, place->width);
    return grid->stride[0] == 1 && aligned ? ALIGNED_RUN : SCATTERED;
}

static wk_code emit_place(wk_kernel *k, const wk_place *place, const char *index) {
    wk_code offset = wk_emit_offset(k, &place->grid, index);
    wk_emit(k, "%s += %s;", offset.text, wk_word(k, place->start).text);
    if (place->outer) {
        wk_code outer = wk_emit_offset(k, place->outer, place->outer_index);
        wk_emit(k, "%s += %s;", offset.text, outer.text);
    }
    return offset;
}

/* A type that moves `width` elements in one instruction, or a few. */
static wk_code emit_pack_type(wk_kernel *k, wick_dtype dtype, int width) {
    enum { WIDEST_ACCESS = 16 };
    wk_code type = wk_fresh(k);
    wk_emit(k, "typedef struct ALIGNED(%d) { %s at[%d]; } %s;",
            (int)wk_min(width * wk_itemsize(dtype), WIDEST_ACCESS), wk_type_name(dtype), width,
            type.text);
    return type;
}

/* Where values come from: the device's memory, or a program that computes them. */
typedef struct origin {
    wk_storage *storage;
    const wk_program *program;
    wick_dtype dtype;
} origin;

static wk_code emit_program(wk_kernel *k, const wk_program *program, const char *index, int width);

static wk_code read_run(wk_kernel *k, origin from, const char *offset, int width) {
    if (from.program) return emit_program(k, from.program, offset, width);
    wk_code type = emit_pack_type(k, from.dtype, width);
    wk_code pack = wk_fresh(k);
    wk_emit(k, "%s %s = *(GLOBAL %s *)(%s + %s);", type.text, pack.text, type.text,
            wk_buffer(k, from.storage, from.dtype).text, offset);
    return wk_code_of("%s.at", pack.text);
}

/* Opens a loop over a place's elements, and gives the offset of the one whose number is `each`. */
static wk_code open_scattered(wk_kernel *k, const wk_place *place, wk_code each) {
    wk_emit(k, "#pragma unroll\nfor (int %s = 0; %s < %d; %s++) {", each.text, each.text,
            place->width, each.text);
    return emit_place(k, place, wk_code_of("%s + %s", place->index, each.text).text);
}

static wk_code read_place(wk_kernel *k, origin from, const wk_place *place) {
    if (!from.storage->device) {
        const char *element = from.storage->data + place->start * wk_itemsize(from.dtype);
        return emit_each(k, from.dtype, place->width, wk_element_word(k, element, from.dtype).text);
    }
    spacing how = spacing_of(place);
    if (how != SCATTERED) {
        wk_code run = read_run(k, from, emit_place(k, place, place->index).text,
                               how == REPEATED ? 1 : place->width);
        if (how == ALIGNED_RUN) return run;
        return emit_each(k, from.dtype, place->width, wk_code_of("%s[0]", run.text).text);
    }
    wk_code values = wk_fresh(k);
    wk_code each = wk_fresh(k);
    wk_emit(k, "%s %s[%d];", wk_type_name(from.dtype), values.text, place->width);
    wk_code one = read_run(k, from, open_scattered(k, place, each).text, 1);
    wk_emit(k, "%s[%s] = %s[0];\n}", values.text, each.text, one.text);
    return values;
}

static wk_code emit_input(wk_kernel *k, const wk_term *term, const char *index, int width) {
    const wk_thunk_input *from = term->source.from;
    wick_dtype dtype = wk_dtype(from->tensor);
    if (!from->tensor->storage->device) {
        /* A number is converted here, so that its own dtype asks nothing of the device. */
        int64_t element;
        wk_copy_plane(&term->copier, (wk_plane){(char *)&element}, (wk_plane){term->source.data}, 1,
                      1);
        return emit_each(k, term->dtype, width, wk_element_word(k, &element, term->dtype).text);
    }
    wk_grid grid = grid_from(from->walk.ndim, from->walk.size, from->walk.step, dtype);
    wk_place place = {sym_value(from->tensor->layout.offset), grid, index, .width = width};
    wk_code values =
        read_place(k, (origin){from->tensor->storage, term->source.inner, dtype}, &place);
    return wk_emit_convert_via(k, values, dtype, from->via, term->dtype, width);
}

static wk_code emit_step(wk_kernel *k, const wk_program *program, const wk_term *term,
                         const wk_code *values, int width) {
    wick_dtype lane = program->terms[term->inputs[0]].dtype;
    if (term->kind == WK_TERM_CONVERT)
        return wk_emit_convert_via(k, values[term->inputs[0]], lane, term->via, term->dtype, width);
    wk_code results = open_each(k, term->dtype, width);
    wk_emit(k, "%s%s_of(", term->loop->predicate ? "0 != " : "",
            wk_pointwise_name(term->via, term->loop->name).text);
    for (int i = 0; i < term->arity; i++)
        wk_emit(k, "%s[j]%s", values[term->inputs[i]].text, i + 1 < term->arity ? "," : ");");
    return results;
}

/* The recursion through inner programs is as deep as a chain, which is bounded. */
static wk_code emit_program(wk_kernel *k, const wk_program *program, const char *index, int width) {
    wk_code values[WK_MAX_STEPS * (WK_POINTWISE_MAX_INPUTS + 2)];
    k->wide |= program->count > INT32_MAX / 2;
    for (int t = 0; t < program->term_count; t++) {
        const wk_term *term = &program->terms[t];
        values[t] = term->kind == WK_TERM_READ ? emit_input(k, term, index, width)
                                               : emit_step(k, program, term, values, width);
    }
    return values[program->term_count - 1];
}

wk_code wk_emit_read(wk_kernel *k, wk_storage *storage, wick_dtype dtype, const wk_place *place) {
    k->failed |= !(wk_has_blocks(storage) ? storage->class->compute(storage)
                                          : wk_settle(storage, WK_READ_SCATTERED));
    wk_thunk *thunk = k->failed ? NULL : wk_hold_thunk(storage);
    wk_program *program = thunk ? wk_program_new(thunk) : NULL;
    k->failed |= thunk && !program;
    if (k->failed) {
        wk_program_free(program);
        return wk_fresh(k);
    }
    if (program) wk_program_note_use(program, k->work);
    origin from = {storage, program, dtype};
    wk_code values = read_place(k, from, place);
    wk_program_free(program);
    return values;
}

void wk_emit_write(wk_kernel *k, wk_storage *storage, wick_dtype dtype, const wk_place *place,
                   wk_code values) {
    wk_code buffer = wk_buffer(k, storage, dtype);
    wk_code each = wk_fresh(k);
    if (spacing_of(place) != ALIGNED_RUN) {
        wk_code offset = open_scattered(k, place, each);
        wk_emit(k, "%s[%s] = %s[%s];\n}", buffer.text, offset.text, values.text, each.text);
        return;
    }
    wk_code offset = emit_place(k, place, place->index);
    wk_code type = emit_pack_type(k, dtype, place->width);
    wk_emit(k, "%s %s;\n#pragma unroll\nfor (int j = 0; j < %d; j++) %s.at[j] = %s[j];", type.text,
            each.text, place->width, each.text, values.text);
    wk_emit(k, "*(GLOBAL %s *)(%s + %s) = %s;", type.text, buffer.text, offset.text, each.text);
}

int wk_width_for(const wk_kernel *k, int64_t size, wick_dtype dtype) {
    int width = wk_itemsize(dtype) <= 2 ? WK_MAX_WIDTH : WK_MAX_WIDTH / 2;
    while (size % width) width /= 2;
    return k->small ? 1 : width;
}
