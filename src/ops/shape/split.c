/* Ops that cut a dim into pieces, each a view. */
#include "base/memory.h"
#include "ops/shape/inverse.h"
#include "ops/shape/slice.h"

#include <inttypes.h>
#include <wick/ops.h>

/* An expanded or empty tensor could ask for any number of pieces while holding no memory. */
enum { MAX_PIECES = 1 << 20 };

enum { INPUT, PIECES };

/* Every op here lists its dim last. */
static bool find_dim(const wk_call *call, int *dim, wick_sym *size) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    if (input->ndim == 0) return wk_fail(WICK_ERROR_SHAPE, "a 0-d tensor has no dim to cut");
    if (!wk_wrap_dim(wk_arg_int(call, call->op->param_count - 1), input->ndim, dim)) return false;
    *size = input->size[*dim];
    return true;
}

/* Many pieces count against the budget while the call lasts, by way of a temporary as large as
 * they are, whose pages are never touched. After that it is for their holder to count them. */
static bool check_count(wk_call *call, int64_t count) {
    if (count > MAX_PIECES)
        return wk_fail(WICK_ERROR_OVERFLOW, "%" PRId64 " pieces are over the limit of %d", count,
                       MAX_PIECES);
    int64_t bytes = (count - WK_UNCOUNTED_ITEMS) * (int64_t)sizeof(wick_tensor);
    return bytes <= 0 || wk_temp(call, wk_tensor_empty(WICK_UINT8, &bytes, 1));
}

/* Returns the piece at `start`, and moves `start` past it. */
static bool return_piece(wk_call *call, int dim, wick_sym *start, wick_sym length) {
    wick_tensor *piece = wick_narrow(wk_arg_tensor(call, INPUT), dim, wk_size_value(*start),
                                     wk_size_value(length), NULL);
    *start = sym_add(*start, length);
    return wk_return(call, piece);
}

/* Each piece is `length` long, but for the last, which takes what is left. */
static bool cut_evenly(wk_call *call, int dim, wick_sym size, wick_sym length, wick_sym pieces) {
    int64_t count;
    if (!sym_specialize(pieces, &count) || !check_count(call, count)) return false;
    wick_sym start = sym_of(0);
    for (int64_t i = 1; i < count; i++)
        if (!return_piece(call, dim, &start, length)) return false;
    return return_piece(call, dim, &start, sym_sub(size, start));
}

static bool cut_by_list(wk_call *call, int dim, wick_sym size) {
    const wick_sym *lengths = wk_arg_sizes(call, PIECES);
    int count = wk_arg_count(call, PIECES);
    if (!check_count(call, count)) return false;

    wick_sym total = sym_of(0);
    for (int i = 0; i < count; i++) {
        if (!sym_require(sym_ge(lengths[i], sym_of(0))))
            return wk_fail(WICK_ERROR_ARGUMENT, "split_size %s is negative",
                           wk_sym_text(lengths[i]).chars);
        total = sym_add(total, lengths[i]);
    }
    if (!sym_is_valid(total)) return false;
    if (!sym_require(sym_eq(total, size)))
        return wk_fail(WICK_ERROR_SHAPE, "the pieces add up to %s, but dim %d has size %s",
                       wk_sym_text(total).chars, dim, wk_sym_text(size).chars);

    wick_sym start = sym_of(0);
    for (int i = 0; i < count; i++)
        if (!return_piece(call, dim, &start, lengths[i])) return false;
    return true;
}

/* For a >= 0 and b > 0. This form cannot overflow. */
static wick_sym ceil_div(wick_sym a, wick_sym b) {
    return sym_add(sym_div(sym_sub(a, sym_of(1)), b), sym_of(1));
}

static bool split(wk_call *call) {
    int dim;
    wick_sym size;
    if (!find_dim(call, &dim, &size)) return false;
    if (wk_arg_is_list(call, PIECES)) return cut_by_list(call, dim, size);

    wick_sym length = wk_arg_size(call, PIECES);
    if (!sym_require(sym_ge(length, sym_min(size, sym_of(1)))))
        return wk_fail(WICK_ERROR_ARGUMENT, "split_size must be positive, got %s",
                       wk_sym_text(length).chars);
    wick_sym pieces = ceil_div(size, sym_max(length, sym_of(1)));
    return cut_evenly(call, dim, size, length, sym_max(pieces, sym_of(1)));
}

WK_OP(split) = {
    {.name = "split",
     .family = "shape",
     .summary = "Cuts a dim into views of a given size",
     .details = "With one size, the last piece may be shorter. A list of sizes must add up to the "
                "size of the dim. There can be at most 1048576 pieces.",
     .result_dtype = "the input's",
     .example = "torch split '[1,2,3,4,5]' 2 --print",
     .example_output = "[1.0,2.0]\n[3.0,4.0]\n[5.0]",
     .returns_list = true},
    WK_PARAMS(WK_INPUT, WK_SPLIT_PARAMS),
    WK_COMPOSITE(split),
    WK_DERIVATIVE(wk_derive_split),
};

static bool chunk(wk_call *call) {
    int dim;
    wick_sym size;
    if (!find_dim(call, &dim, &size)) return false;
    wick_sym chunks = wk_arg_size(call, PIECES);
    if (!sym_require(sym_gt(chunks, sym_of(0))))
        return wk_fail(WICK_ERROR_ARGUMENT, "chunks must be positive, got %s",
                       wk_sym_text(chunks).chars);

    wick_sym length = ceil_div(size, chunks);
    wick_sym pieces = sym_choose(sym_is(size, 0)) ? chunks : ceil_div(size, length);
    return cut_evenly(call, dim, size, length, pieces);
}

WK_OP(chunk) = {
    {.name = "chunk",
     .family = "shape",
     .summary = "Cuts a dim into at most a given number of views",
     .details =
         "The size of a piece is that of the dim divided by chunks, rounded up, so the last "
         "may be shorter and there may be fewer than asked for. There can be at most 1048576.",
     .result_dtype = "the input's",
     .example = "torch chunk '[1,2,3,4,5]' 2 --print",
     .example_output = "[1.0,2.0,3.0]\n[4.0,5.0]",
     .returns_list = true},
    WK_PARAMS(WK_INPUT, WK_POSITIONAL("chunks", SIZE, "the most pieces to make"),
              WK_OPTION("dim", INT, "the dim to cut", WK_DEFAULT_INT(0))),
    WK_COMPOSITE(chunk),
    WK_DERIVATIVE(wk_derive_split),
};

WK_OP(unsafe_split) = {
    {.name = "unsafe_split",
     .family = "shape",
     .summary = "The same as split",
     .details = "PyTorch's differs from split only in how later writes to the pieces are tracked.",
     .result_dtype = "the input's",
     .example = "torch unsafe_split '[1,2,3]' 2 --print",
     .example_output = "[1.0,2.0]\n[3.0]",
     .returns_list = true},
    WK_PARAMS(WK_INPUT, WK_SPLIT_PARAMS),
    WK_COMPOSITE(split),
    WK_DERIVATIVE(wk_derive_split),
};

static bool cut_at_positions(wk_call *call, int dim) {
    int cuts = wk_arg_count(call, PIECES);
    if (!check_count(call, (int64_t)cuts + 1)) return false;
    for (int i = 0; i <= cuts; i++) {
        wk_stepped_range range = WK_WHOLE_RANGE;
        if (i > 0) range.start = wk_arg_sizes(call, PIECES)[i - 1];
        if (i < cuts) range.end = wk_arg_sizes(call, PIECES)[i];
        wk_layout piece = *wk_arg_layout(call, INPUT);
        if (!wk_keep_range(&piece, dim, range) || !wk_return(call, wk_view_of_input(call, &piece)))
            return false;
    }
    return true;
}

/* The first size % count pieces are one longer than the rest. */
static bool cut_into_sections(wk_call *call, int dim, wick_sym size, int64_t count) {
    wick_sym shorter = sym_div(size, sym_of(count)), longer_count = sym_mod(size, sym_of(count));
    for (int64_t i = 0; i < count; i++) {
        wk_layout piece = *wk_arg_layout(call, INPUT);
        wick_sym start = sym_add(sym_mul(sym_of(i), shorter), sym_min(sym_of(i), longer_count));
        piece.offset = sym_add(piece.offset, sym_mul(start, piece.stride[dim]));
        piece.size[dim] = ceil_div(sym_sub(size, sym_of(i)), sym_of(count));
        if (!sym_is_valid(piece.offset) || !sym_is_valid(piece.size[dim]) ||
            !wk_return(call, wk_view_of_input(call, &piece)))
            return false;
    }
    return true;
}

static bool tensor_split(wk_call *call) {
    int dim;
    wick_sym size;
    if (!find_dim(call, &dim, &size)) return false;
    if (wk_arg_is_list(call, PIECES)) return cut_at_positions(call, dim);
    int64_t count;
    if (!sym_specialize(wk_arg_size(call, PIECES), &count) || !check_count(call, count))
        return false;
    if (count <= 0)
        return wk_fail(WICK_ERROR_ARGUMENT, "sections must be positive, got %" PRId64, count);
    return cut_into_sections(call, dim, size, count);
}

/* For positions that are out of order, whose pieces overlap. */
static wick_tensor *add_pieces(wk_backward *b) {
    const int64_t *cuts = wk_arg_ints(&b->call, PIECES);
    wick_tensor *total = wk_formula(b, "0");
    for (int64_t i = 0; total && i < b->result_count; i++) {
        if (!b->grads[i]) continue;
        wk_bind(b, "total", WICK_TENSOR(total));
        wk_bind(b, "piece", WICK_TENSOR(b->grads[i]));
        wk_bind(b, "start", WICK_INT(i > 0 ? cuts[i - 1] : 0));
        wk_bind(b, "end", i + 1 < b->result_count ? WICK_INT(cuts[i]) : WICK_UNSET);
        total =
            wk_formula(b, "total + slice_backward(piece, sizes, dim=dim, start=start, end=end)");
    }
    return total;
}

static wick_tensor *tensor_split_derivative(wk_backward *b) {
    int64_t covered = 0;
    for (int64_t i = 0; i < b->result_count; i++) covered += wk_count(b->results[i]);
    if (covered == 0) return wk_formula(b, "0");
    bool overlap = covered > wk_count(wk_arg_tensor(&b->call, INPUT));
    return overlap ? add_pieces(b) : wk_derive_split(b);
}

WK_OP(tensor_split) = {
    {.name = "tensor_split",
     .family = "shape",
     .summary = "Cuts a dim into exactly a given number of views, or at given positions",
     .details = "With a number, sizes differ by at most 1 and the longer pieces come first. With a "
                "list [a,b], the pieces are the slices :a, a:b and b:. There can be at most "
                "1048576 pieces.",
     .result_dtype = "the input's",
     .example = "torch tensor_split '[1,2,3,4]' 3 --print",
     .example_output = "[1.0,2.0]\n[3.0]\n[4.0]",
     .returns_list = true},
    WK_PARAMS(WK_INPUT,
              WK_POSITIONAL("sections", SIZES, "how many pieces, or a list of positions to cut at"),
              WK_OPTION("dim", INT, "the dim to cut", WK_DEFAULT_INT(0))),
    WK_COMPOSITE(tensor_split),
    WK_DERIVATIVE(tensor_split_derivative),
};

static bool unbind(wk_call *call) {
    wick_tensor *input = wk_arg_tensor(call, INPUT);
    int dim;
    wick_sym size;
    int64_t count;
    if (!find_dim(call, &dim, &size) || !sym_specialize(size, &count) || !check_count(call, count))
        return false;
    for (int64_t i = 0; i < count; i++)
        if (!wk_return(call, wick_select(input, dim, WICK_INT(i), NULL))) return false;
    return true;
}

WK_OP(unbind) = {
    {.name = "unbind",
     .family = "shape",
     .summary = "A view of each position of a dim, without that dim",
     .details = "There can be at most 1048576 pieces.",
     .result_dtype = "the input's",
     .example = "torch unbind '[[1,2],[3,4]]' --print",
     .example_output = "[1.0,2.0]\n[3.0,4.0]",
     .returns_list = true},
    WK_PARAMS(WK_INPUT, WK_OPTION("dim", INT, "the dim to remove", WK_DEFAULT_INT(0))),
    WK_COMPOSITE(unbind),
    WK_DERIVATIVE(wk_derive_split),
};
