/* einsum and tensordot, which only put labels on dims. */
#include "base/memory.h"
#include "ops/linalg/contract.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TENSORS, EQUATION };

/* One operand's or the output's part of an equation. */
typedef struct subscripts {
    wk_labels letters;
    int ellipsis; /* how many letters stand before it, or -1 */
} subscripts;

/* In the order of an implicit output: capitals first. */
static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

static bool is_arrow(const char *text) { return text[0] == '-' && text[1] == '>'; }

static bool fail_at(const char *equation, const char *at, const char *what) {
    return wk_fail(WICK_ERROR_ARGUMENT, "the equation has %s at character %td", what,
                   at - equation + 1);
}

/* Reads up to a comma, an arrow or the end. */
static bool read_subscripts(const char *equation, const char **cursor, subscripts *read) {
    *read = (subscripts){.ellipsis = -1};
    const char *at = *cursor;
    for (; *at && *at != ',' && !is_arrow(at); at++) {
        const char *letter = strchr(letters, *at);
        if (letter) {
            if (!wk_check_rank(read->letters.count + 1)) return false;
            read->letters.at[read->letters.count++] = letter - letters;
        } else if (strncmp(at, "...", 3) == 0) {
            if (read->ellipsis >= 0) return fail_at(equation, at, "a second '...' in one term");
            read->ellipsis = read->letters.count;
            at += 2;
        } else if (*at != ' ') {
            return fail_at(equation, at, "something other than a letter, ',', '...' or '->'");
        }
    }
    *cursor = at;
    return true;
}

/* The dims of an ellipsis take the last labels of all, so that they align from the right. */
static bool spell_out(const subscripts *read, int hidden, wk_labels *labels) {
    if (!wk_check_rank(read->letters.count + hidden)) return false;
    labels->count = 0;
    for (int i = 0; i <= read->letters.count; i++) {
        for (int d = hidden; i == read->ellipsis && d > 0; d--)
            labels->at[labels->count++] = WK_LABELS - d;
        if (i < read->letters.count) labels->at[labels->count++] = read->letters.at[i];
    }
    return true;
}

/* What the operands' subscripts say about the output. */
typedef struct census {
    int64_t uses[WK_LETTERS];
    int hidden; /* dims of the longest ellipsis */
} census;

static bool label_operand(const subscripts *read, int number, wk_term *term, census *seen) {
    int hidden = wk_ndim(term->tensor) - read->letters.count;
    if (hidden < 0 || (hidden > 0 && read->ellipsis < 0))
        return wk_fail(WICK_ERROR_SHAPE,
                       "the equation has %d letter(s) for operand %d, of shape %s",
                       read->letters.count, number, wk_shape_text(&term->tensor->layout).chars);
    for (int i = 0; i < read->letters.count; i++) seen->uses[read->letters.at[i]]++;
    if (hidden > seen->hidden) seen->hidden = hidden;
    return spell_out(read, hidden, &term->labels);
}

static bool implicit_output(const census *seen, wk_labels *output) {
    subscripts once = {.ellipsis = 0};
    for (int letter = 0; letter < WK_LETTERS; letter++) {
        if (seen->uses[letter] != 1) continue;
        if (!wk_check_rank(once.letters.count + 1)) return false;
        once.letters.at[once.letters.count++] = letter;
    }
    return spell_out(&once, seen->hidden, output);
}

static bool read_output(const char *equation, const char *at, const census *seen,
                        wk_labels *output) {
    subscripts read;
    if (!read_subscripts(equation, &at, &read)) return false;
    if (*at) return fail_at(equation, at, "a second output");
    for (int i = 0; i < read.letters.count; i++) {
        int letter = read.letters.at[i];
        if (wk_find_label(&read.letters, letter) < i)
            return wk_fail(WICK_ERROR_ARGUMENT, "the output has '%c' twice", letters[letter]);
        if (!seen->uses[letter])
            return wk_fail(WICK_ERROR_ARGUMENT, "the output has '%c', which no operand has",
                           letters[letter]);
    }
    return spell_out(&read, read.ellipsis < 0 ? 0 : seen->hidden, output);
}

static bool parse(const char *equation, wk_term *terms, int count, wk_labels *output) {
    size_t written = 1;
    for (const char *at = equation; *at && !is_arrow(at); at++) written += *at == ',';
    if (written != (size_t)count)
        return wk_fail(WICK_ERROR_ARGUMENT, "the equation has %zu term(s) for %d operand(s)",
                       written, count);
    const char *at = equation;
    census seen = {0};
    for (int i = 0; i < count; i++) {
        subscripts read;
        if (!read_subscripts(equation, &at, &read) || !label_operand(&read, i, &terms[i], &seen))
            return false;
        at += *at == ',';
    }
    return *at ? read_output(equation, at + 2, &seen, output) : implicit_output(&seen, output);
}

static bool einsum(wk_call *call) {
    if (!wk_given(call, EQUATION))
        return wk_fail(WICK_ERROR_ARGUMENT, "equation must be given, as in 'ij,jk->ik'");
    int count = wk_arg_count(call, TENSORS);
    wk_term *terms = wk_calloc(count, sizeof *terms);
    if (!terms) return false;
    for (int i = 0; i < count; i++) terms[i].tensor = wk_arg_tensors(call, TENSORS)[i];
    wk_labels output;
    bool done = parse(wk_arg_string(call, EQUATION), terms, count, &output) &&
                wk_contract(call, terms, count, &output);
    free(terms);
    return done;
}

WK_OP(einsum) = {
    {.name = "einsum",
     .family = "linalg",
     .summary = "Sums of products, written in Einstein's notation",
     .details = "The equation gives each operand a letter for each dim, and '...' for any others. "
                "Letters that the output lacks are summed; without '->' it has those that occur "
                "once, in alphabetical order. A letter repeated in one operand takes a diagonal. "
                "Sizes of 1 broadcast. Operands are multiplied in pairs, smallest results first.",
     .result_dtype = "the operands', promoted; the sums of a single operand are as for sum",
     .example = "torch einsum '[[1,2],[3,4]]' '[1,1]' --equation 'ij,j->i' --print",
     .example_output = "[3.0,7.0]"},
    WK_PARAMS(WK_OPERAND("tensors", TENSORS, "the operands", .min_count = 1),
              WK_OPTION("equation", STRING, "such as 'ij,jk->ik'; it must be given")),
    WK_COMPOSITE(einsum),
};

enum { INPUT, OTHER, DIMS };

static bool tensordot(wk_call *call) {
    wk_term terms[] = {{wk_arg_tensor(call, INPUT)}, {wk_arg_tensor(call, OTHER)}};
    int left = wk_ndim(terms[0].tensor), right = wk_ndim(terms[1].tensor);
    int64_t dims = wk_arg_int(call, DIMS);
    if (dims < 0 || dims > wk_min(left, right))
        return wk_fail(WICK_ERROR_ARGUMENT, "dims must be from 0 to %d, not %" PRId64,
                       (int)wk_min(left, right), dims);
    if (!wk_check_rank(left + right - 2 * dims)) return false;
    wk_labels *a = &terms[0].labels, *b = &terms[1].labels, output = {0};
    for (int label = 0; label < left + right - dims; label++) {
        bool in_a = label < left, in_b = label >= left - dims;
        if (in_a) a->at[a->count++] = label;
        if (in_b) b->at[b->count++] = label;
        if (in_a != in_b) output.at[output.count++] = label;
    }
    return wk_contract(call, terms, 2, &output);
}

WK_OP(tensordot) = {
    {.name = "tensordot",
     .family = "linalg",
     .summary = "Sums products over the last dims of one tensor and the first dims of another",
     .result_dtype = "the operands', promoted; not bool",
     .example = "torch tensordot '[[1,2],[3,4]]' '[[1,0],[0,1]]' --print",
     .example_output = "5.0"},
    WK_PARAMS(WK_INPUT, WK_OPERAND("other", TENSOR, "the right factor"),
              WK_OPTION("dims", INT, "how many dims to sum over", WK_DEFAULT_INT(2))),
    WK_COMPOSITE(tensordot),
};
