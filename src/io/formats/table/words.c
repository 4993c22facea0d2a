/* Cells as words: their text without its escapes, and a column of them as keys. */
#include "io/formats/table/table.h"

#include "base/memory.h"
#include "io/codec/encoding.h"
#include "io/keys.h"
#include "io/span.h"

#include <math.h>
#include <stdlib.h>

char *wk_text_of_cell(const wk_cell *cell, size_t room, size_t *length) {
    wk_span text = cell->text;
    if (text.length && *text.data == '\'' && wk_needs_apostrophe(text)) text = wk_past(text, 1);
    char *out = wk_malloc((WK_MOST_UTF8_GROWTH + 1) * text.length + room + 1);
    if (!out) return NULL;
    char *bare = out + WK_MOST_UTF8_GROWTH * text.length;
    *length = 0;
    for (size_t i = 0; i < text.length; i++) {
        i += cell->quoted && text.data[i] == cell->escape && i + 1 < text.length;
        bare[(*length)++] = text.data[i];
    }
    if (*length == 0 || wk_name_to_utf8(out, bare, length)) return out;
    free(out);
    return NULL;
}

int32_t wk_intern(wk_dictionary *words, wk_span key, const wk_cell *cell) {
    int64_t count = (int64_t)words->codes.count;
    wk_map_value *code = wk_map_add(&words->codes, key.data, key.length);
    if (!code || (int64_t)words->codes.count == count) return code ? (int32_t)code->number : -1;
    if (!wk_make_room((void *)&words->cells, count, sizeof *cell)) return -1;
    words->cells[count] = *cell;
    return (int32_t)(code->number = count);
}

void wk_empty_dictionaries(const wk_coding *coding, int workers) {
    for (int worker = 0; coding->words && worker < workers; worker++) {
        free(coding->words[worker].codes.slots);
        free(coding->words[worker].cells);
        memset(&coding->words[worker], 0, sizeof *coding->words);
    }
}

/* The one order in which all the dates can be read, if there is one. */
static wk_date_order settle_order(const wk_table *table, const wk_coding *coding) {
    wk_date_order order = table->date_order;
    wk_time time;
    for (const wk_dictionary *words = coding->words; words < coding->words + table->workers;
         words++) {
        for (size_t i = 0; i < words->codes.count; i++) {
            wk_date_order own = wk_read_time(words->cells[i].text, table->date_order, &time);
            if (own == WK_DAY_FIRST || own == WK_MONTH_FIRST) order &= own;
        }
    }
    return order == WK_EITHER_ORDER ? WK_NO_ORDER : order;
}

static wk_word_kind read_word(const wk_table *table, wk_span text, wk_date_order order,
                              long double *value) {
    wk_content content;
    wk_time time;
    int64_t integer = 0;
    bool had_fraction;
    wk_content_kind kind = wk_read_content(&table->dialect, text, &content);
    if (kind == WK_MISSING || wk_span_is(text, "NaT")) return WK_WORD_MISSING;
    if (kind == WK_TEXT && wk_read_time(text, order, &time)) {
        *value = wk_value_of_time(time);
        return WK_WORD_TIME;
    }
    if (kind == WK_INFINITE) {
        *value = content.number.negative ? -INFINITY : INFINITY;
    } else if (kind != WK_NUMBER && kind != WK_TRUTH) {
        return WK_WORD_TEXT;
    } else if (content.number.is_integer) { /* rounding would make one key of two long ids */
        if (!wk_decimal_to_int(&content.number, &integer, &had_fraction)) return WK_WORD_TEXT;
        *value = integer;
    } else {
        *value = wk_decimal_to_double(&content.number);
    }
    return kind == WK_TRUTH ? WK_WORD_TRUTH : WK_WORD_NUMBER + content.unit;
}

static bool add_word(wk_keys *keys, const wk_table *table, const wk_cell *cell,
                     wk_date_order order) {
    long double value = 0;
    wk_word_kind kind = read_word(table, cell->text, order, &value);
    if (!kind && wk_is_declared_missing(&table->dialect, cell->text))
        return wk_add_word(keys, WK_NO_NAME, kind, 0);
    size_t length;
    char *text = wk_text_of_cell(cell, 0, &length);
    bool ok = text && wk_add_word(keys, (wk_span){text, length}, kind, value);
    free(text);
    return ok;
}

static bool add_part(wk_keys *keys, const wk_table *table, const wk_cell *cell, wk_choice key) {
    wk_time time;
    int64_t value;
    char digits[WK_NUMBER_ROOM];
    if (wk_is_missing_time(&table->dialect, cell->text) ||
        !wk_read_time(cell->text, key.column->date_order, &time))
        return wk_add_word(keys, WK_NO_NAME, WK_WORD_MISSING, 0);
    wk_part_of_time(time, key.part, &value);
    wk_span text = {digits, (size_t)(wk_print_int(digits, value) - digits)};
    return wk_add_word(keys, text, WK_WORD_NUMBER, value);
}

bool wk_add_column_as_keys(wick_archive *archive, const wk_table *table, wk_choice key) {
    const wk_coding *coding = &key.column->codings[key.part ? WK_BY_HOUR : WK_BY_TEXT];
    wk_keys *keys = wk_add_keys(
        archive, key.name, wk_rows_of(table, coding->codes, coding->codes->data, WICK_INT32), true);
    if (!keys) return false;
    wk_date_order order = settle_order(table, coding);
    for (const wk_dictionary *words = coding->words; words < coding->words + table->workers;
         words++) {
        for (size_t i = 0; i < words->codes.count; i++) {
            const wk_cell *cell = &words->cells[i];
            if (key.part ? !add_part(keys, table, cell, key) : !add_word(keys, table, cell, order))
                return false;
        }
    }
    return true;
}
