#include "mutate.h"

#include "../harness.h"

#include "command/text.h"
#include "command/verb.h"

#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

/* clang-format off */
static const char *const awkward[] = {
    "", "-", "--", "0", "1", "-1", "2", "-2", "3", "17", "65536", "2147483648", "4000000000000",
    "4611686018427387904", "9223372036854775807", "-9223372036854775808", "0.5", "1e-320", "1e308",
    "nan", "-inf", "true", "bool", "int8", "int64", "bfloat16", "float64", "cpu", "B", "B=0", "a,b",
    "0,0", "1,0", "-1,-1", "[0,4611686018427387904]", "[4294967296,4294967296]", "[B,-1]", "[]",
    "[[]]", "[[[1]]]", "[[[[1,2],[3,4]]]]", "[true,false]", "[\"NaN\",\"Infinity\",-1e38]",
    "{\"dtype\":\"int64\",\"shape\":[2],\"data\":[9223372036854775807,-9223372036854775808]}",
    "{\"dtype\":\"float64\",\"shape\":[1,2],\"data\":[[1.7e308,-1.7e308]]}",
    "{\"dtype\":\"float64\",\"shape\":[2],\"data\":[0,5e-324]}",
    "$0", "$1", "$2", "$3", "$4", "$5", "$6", "$7", "..", "../x.npy", "../x.csv", "../*", "z.png",
};
/* clang-format on */

static size_t below(unsigned *seed, size_t limit) { return (size_t)rand_r(seed) % limit; }

/* One of the flags of the verb that the line starts with, if it has any. */
static void put_flag(text *out, char *line, unsigned *seed) {
    const char *name = strsep(&line, "\t");
    verb found;
    bool in_group = line && strcmp(name, VERB_GROUP) == 0;
    if (!(in_group ? verb_find_in_group(strsep(&line, "\t"), &found) : verb_find(name, &found)))
        return;
    const wick_param *param, *chosen = NULL;
    for (size_t i = 0, flags = 0; (param = verb_argument(&found, i)); i++)
        if (param->role == WICK_OPTION && below(seed, ++flags) == 0) chosen = param;
    if (!chosen) return;
    text_print(out, "\t--%s", chosen->name);
    size_t choices = 0;
    while (chosen->choices && chosen->choices[choices]) choices++;
    if (choices > 0)
        text_print(out, "=%s", chosen->choices[below(seed, choices)]);
    else if (chosen->type != WICK_PARAM_BOOL)
        text_print(out, "=%s", awkward[below(seed, WK_COUNT(awkward))]);
}

/* Adds a flag or a word to the first line, or replaces a word after the verb. */
static text change_a_word(const char *input, unsigned *seed) {
    size_t end = strcspn(input, "\n"), from = end, to = end;
    bool adds_flag = below(seed, 2);
    for (size_t at = 0, places = 1; !adds_flag && at < end; at++) {
        if (input[at] != '\t' || below(seed, ++places) != 0) continue;
        from = at;
        to = at + 1 + strcspn(input + at + 1, "\t\n");
    }
    text changed = {0};
    text_add(&changed, input, from);
    char *line = terminated((const uint8_t *)input, end);
    if (adds_flag)
        put_flag(&changed, line, seed);
    else
        text_print(&changed, "\t%s", awkward[below(seed, WK_COUNT(awkward))]);
    free(line);
    text_put(&changed, input + to);
    return changed;
}

size_t mutate_command(char *data, size_t size, size_t capacity, unsigned seed) {
    const char *tab = memchr(data, '\t', size);
    size_t way = below(&seed, 8), kept = way > 0 && tab ? (size_t)(tab - data) + 1 : 0;
    if (way < 3 || size == 0 || kept == capacity) {
        if (kept == size) kept = 0;
        return kept + LLVMFuzzerMutate((uint8_t *)data + kept, size - kept, capacity - kept);
    }
    char *input = terminated((const uint8_t *)data + 1, size - 1);
    text changed = change_a_word(input, &seed);
    if (!changed.failed && changed.size < capacity) {
        memcpy(data + 1, changed.data, changed.size);
        size = 1 + changed.size;
    }
    text_free(&changed);
    free(input);
    return size;
}
