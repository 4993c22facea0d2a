/* What the library sets up when it is first needed. The other suites start once that is done. */
#include "base/common.h"
#include "suites.h"
#include "sweep.h"

static void start_threads(const void *unused) {
    (void)unused;
    wick_tensor *x, *total;
    wick_set_threads(3);
    STEP_TENSOR(x, wick_ones(WICK_INTS(600, 1000), NULL));
    STEP_TENSOR(total, wick_sum(x, NULL));
    observe(total);
}

static void set_cache_folder(const void *unused) {
    (void)unused;
    STEP_OK(wick_set_cache_folder("cache"));
}

static void map_file(const void *unused) {
    (void)unused;
    wick_tensor *x;
    STEP_TENSOR(x, wick_load("x*.npy", WICK_OPTS(wick_load_opts, .cat = WICK_INT(0))));
    observe(x);
}

static void save_file(const void *unused) {
    (void)unused;
    MUST(wick_save(grid(WICK_FLOAT32, 2, 2), "x.npy", NULL) == WICK_OK);
}

void sweep_first_uses(void) {
    scenario all[] = {
        {"saving", save_file},
        {"threads", start_threads},
        {"the cache folder", set_cache_folder},
        {"a mapping", map_file},
    };
    for (size_t i = 0; i < WK_COUNT(all); i++) {
        all[i].is_first_use = true;
        sweep(&all[i], FAULT_MEMORY);
    }
}
