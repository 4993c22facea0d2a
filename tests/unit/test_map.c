/* The hash table against a plain array, with keys that it copies and keys that it borrows. */
#include "base/map.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

static void a_map_agrees_with_an_array(void **state) {
    (void)state;
    enum { KEYS = 3000, STEPS = 60000 };
    static char keys[KEYS][40];
    static int64_t values[KEYS];
    for (int k = 1; k < KEYS; k++) (void)snprintf(keys[k], sizeof *keys, "%*d", k % 33, k);
    wk_map map = {0};
    uint64_t random = 1;
    for (int64_t step = 1; step <= STEPS; step++) {
        random = random * 6364136223846793005U + 1;
        size_t k = (random >> 33) % KEYS, length = strlen(keys[k]);
        const wk_map_value *found = wk_map_find(&map, keys[k], length);
        assert_int_equal(found ? found->number : -1, values[k] ? values[k] : -1);
        if (found && random >> 63) {
            wk_map_remove(&map, keys[k], length);
            values[k] = 0;
            continue;
        }
        wk_map_value *added = wk_map_add(&map, keys[k], length);
        assert_int_equal(added->number, values[k]);
        added->number = values[k] = step;
    }
    for (int k = 0; k < KEYS; k++)
        if (values[k]) wk_map_remove(&map, keys[k], strlen(keys[k]));
    assert_true(map.count == 0 && !map.slots);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_map_agrees_with_an_array)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
