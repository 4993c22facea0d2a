/* Arithmetic and decisions, where the inline paths of sym.h do not reach. */
#include "shape/expression.h"

static wick_sym divide_numbers(sym_operator op, int64_t a, int64_t b) {
    int64_t remainder = a % b;
    bool round_down = remainder != 0 && (remainder < 0) != (b < 0);
    wick_sym result = sym_of(op == SYM_DIV ? a / b - round_down : remainder + (round_down ? b : 0));
    return sym_is_plain(result) ? result : (wick_sym){wk_sym_overflow()};
}

wick_sym wk_sym_apply(sym_operator op, wick_sym a, wick_sym b) {
    if (!sym_is_valid(a) || !sym_is_valid(b)) return SYM_INVALID;
    bool divides = op == SYM_DIV || op == SYM_MOD;
    if (divides && b.word == 0)
        return (wick_sym){wk_sym_fail(WICK_ERROR_ARGUMENT, "division by zero")};
    if (sym_both_plain(a, b))
        return divides ? divide_numbers(op, a.word, b.word) : (wick_sym){wk_sym_overflow()};
    if (!wk_sym_current())
        return (wick_sym){
            wk_sym_fail(WICK_ERROR_ARGUMENT, "a size is symbolic, and a number is needed")};
    switch (op) {
    case SYM_ADD: return wk_sym_combine(a, 1, b);
    case SYM_SUB: return wk_sym_combine(a, -1, b);
    case SYM_MUL: return wk_sym_multiply(a, b);
    case SYM_DIV: return wk_sym_floor_divide(a, b);
    case SYM_MOD: return wk_sym_remainder(a, b);
    default: return wk_sym_extreme(op == SYM_MIN ? NODE_MIN : NODE_MAX, a, b);
    }
}

bool wk_sym_known(wick_symbool condition) {
    const wick_sym_context *context = wk_sym_current();
    if (!is_node(condition.word) || !context) return condition.word == 1;
    if (wk_sym_has_guard(condition, context->guard_count)) return true;
    const sym_node *node = node_of(condition.word);
    wick_symbool a = {node->operand[0]}, b = {node->operand[1]};
    if (node->kind == NODE_AND) return wk_sym_known(a) && wk_sym_known(b);
    return node->kind == NODE_OR && (wk_sym_known(a) || wk_sym_known(b));
}

/* A comparison of one atom with a number: the range that it allows, or the one value that it bars.
 */
typedef struct bound {
    const sym_node *atom; /* NULL for any other condition */
    sym_range range;
    bool bars;
} bound;

static bound bound_of(wick_symbool condition) {
    const sym_node *node = node_of(condition.word);
    if (node->kind > NODE_NONNEGATIVE) return (bound){0};
    sym_terms terms = node_of(node->operand[0])->terms;
    sym_term first = terms.items[0];
    int64_t constant = constant_of(terms);
    if (first.degree != 1 || terms.count != 1 + (constant != 0) ||
        (first.coefficient != 1 && first.coefficient != -1))
        return (bound){0};
    int64_t edge = -constant * first.coefficient;
    bound b = {first.factors[0], {edge, edge}, node->kind == NODE_NONZERO};
    if (node->kind == NODE_NONNEGATIVE)
        b.range =
            first.coefficient > 0 ? (sym_range){edge, INT64_MAX} : (sym_range){INT64_MIN, edge};
    return b;
}

bool wk_sym_contradicts(wick_symbool condition) {
    const wick_sym_context *context = wk_sym_current();
    bound own = bound_of(condition);
    if (!own.atom) return wk_sym_known(wk_sym_not(condition));
    /* The first round narrows the range, and the second sees whether what is left is barred. */
    sym_range left = own.atom->range;
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i <= context->guard_count; i++) {
            bound b = i < context->guard_count ? bound_of(context->guards[i]) : own;
            if (!b.atom || wk_sym_order_nodes(b.atom, own.atom) != 0) continue;
            if (!b.bars)
                left = (sym_range){wk_max(left.low, b.range.low), wk_min(left.high, b.range.high)};
            if (left.low > left.high ||
                (b.bars && left.low == left.high && left.low == b.range.low))
                return true;
        }
    }
    return false;
}

bool wk_sym_require(wick_symbool condition) {
    if (wk_sym_known(condition)) return true;
    if (!is_node(condition.word) || !wk_sym_current() || wk_sym_contradicts(condition))
        return false;
    const sym_node *node = node_of(condition.word);
    if (node->kind != NODE_AND) return wk_sym_add_guard(condition);
    return wk_sym_require((wick_symbool){node->operand[0]}) &&
           wk_sym_require((wick_symbool){node->operand[1]});
}

static int64_t at_hints(int64_t word) {
    wk_sym_current()->trying++;
    word = wk_sym_substitute(word, &(wk_bindings){.hints = true});
    wk_sym_current()->trying--;
    return word;
}

bool wk_sym_choose(wick_symbool condition) {
    if (!is_node(condition.word) || !wk_sym_current() || wk_sym_known(condition))
        return wk_sym_known(condition);
    return at_hints(condition.word) == 1
               ? wk_sym_require(condition)
               : !wk_sym_require(wk_sym_not(condition)) && wk_sym_require(condition);
}

bool wk_sym_stretches(wick_sym size, wick_sym wanted) {
    wick_symbool is_one = sym_is(size, 1);
    if (!is_node(is_one.word) || wk_sym_known(is_one)) return wk_sym_known(is_one);
    return at_hints(is_one.word) == 1 && at_hints(sym_ne(size, wanted).word) == 1 &&
           wk_sym_require(is_one);
}

bool wk_sym_specialize(wick_sym a, int64_t *value) {
    if (!sym_is_valid(a)) return false;
    wick_sym number = {wk_sym_current() ? at_hints(a.word) : WORD_INVALID};
    *value = number.word;
    if (sym_is_plain(number) && sym_require(sym_eq(a, number))) return true;
    const char *name = wk_sym_some_symbol(is_node(number.word) ? number.word : a.word);
    wk_sym_fail(WICK_ERROR_SHAPE, "%s must be a known number here; give %s a hint, as in %s=8",
                wk_sym_text(a).chars, name, name);
    return false;
}

wick_sym wk_sym_calculate(sym_operator op, wick_sym a, wick_sym b) {
    static wick_sym (*const functions[])(wick_sym, wick_sym) = {sym_add, sym_sub, sym_mul, sym_div,
                                                                sym_mod, sym_min, sym_max};
    return functions[op](a, b);
}
