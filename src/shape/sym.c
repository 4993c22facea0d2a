#include "shape/sym.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdio.h>

static wick_sym overflow(void) {
    wk_set_error(WICK_ERROR_OVERFLOW, "a size overflows 64 bits");
    return SYM_INVALID;
}

wick_sym wk_sym_apply(sym_operator op, wick_sym a, wick_sym b) {
    if (!sym_both_plain(a, b)) return SYM_INVALID;
    if (op != SYM_DIV && op != SYM_MOD) return overflow();
    if (b.word == 0) {
        wk_set_error(WICK_ERROR_ARGUMENT, "a size is divided by zero");
        return SYM_INVALID;
    }
    int64_t remainder = a.word % b.word;
    bool round_down = remainder != 0 && (remainder < 0) != (b.word < 0);
    wick_sym result = sym_of(op == SYM_DIV ? a.word / b.word - round_down
                                           : remainder + (round_down ? b.word : 0));
    return sym_is_plain(result) ? result : overflow();
}

wk_text wk_sym_text(wick_sym a) {
    wk_text text = {"(overflow)"};
    if (sym_is_valid(a)) (void)snprintf(text.chars, sizeof text.chars, "%" PRId64, a.word);
    return text;
}

wk_text wk_syms_text(const wick_sym *items, int count) {
    wk_text text = {"["};
    size_t room = sizeof text.chars - sizeof "...]";
    size_t length = 1;
    for (int i = 0; i < count && length < room; i++) {
        length += snprintf(text.chars + length, room - length, "%s%s", i ? "," : "",
                           wk_sym_text(items[i]).chars);
    }
    bool cut = length >= room;
    (void)snprintf(text.chars + (cut ? room - 1 : length), sizeof "...]", "%s", cut ? "...]" : "]");
    return text;
}
