/* `torch devices`. */
#include <wick/device.h>

#include "command/rows.h"
#include "verbs/verbs.h"

static const column columns[] = {
    {"device"},       {"model"},          {"float64"},
    {"memory", true}, {"budget", true},   {"used", true},
    {"cached", true}, {"launches", true}, {"compilations", true},
    {"problem"},      {"uploaded", true}, {"downloaded", true},
};

enum { PROBLEM = 9, COLUMN_COUNT = sizeof columns / sizeof *columns };

static void put_device(rows *out, const char *name) {
    wick_device_info info = {.size = sizeof info};
    rows_word(out, name);
    if (wick_device_describe(name, &info) != WICK_OK) {
        for (int i = 1; i < COLUMN_COUNT; i++) {
            if (i == PROBLEM)
                rows_word(out, wick_error_message());
            else
                rows_blank(out);
        }
        return;
    }
    rows_word(out, info.model);
    rows_word(out, info.has_float64 ? "yes" : "no");
    rows_integer(out, (int64_t)info.memory);
    rows_integer(out, (int64_t)info.budget);
    rows_integer(out, (int64_t)info.used);
    rows_integer(out, (int64_t)info.cached);
    rows_integer(out, info.launches);
    rows_integer(out, info.compilations);
    rows_blank(out);
    rows_integer(out, info.uploaded);
    rows_integer(out, info.downloaded);
}

static bool run_devices(command *self) {
    rows out = rows_begin(self, columns, COLUMN_COUNT);
    for (int i = 0; wick_device_at(i); i++) put_device(&out, wick_device_at(i));
    return rows_end(&out);
}

const verb verb_devices = {
    .schema = {.name = "devices",
               .summary = "List the devices that were found, and why the rest were not.",
               .details =
                   "Memory is in bytes: in all, the budget, in use, and kept for reuse. Then "
                   "come the kernels that were run and compiled, and last the bytes that were "
                   "copied to the device and back. If a daemon runs, this is "
                   "what it sees.",
               .example = "torch devices | cut -f 1 | head -n 2",
               .example_output = "device\ncpu"},
    PARAMS(OPTION("json", BOOL, "print a JSON list of objects")),
    .need = USES_DAEMON,
    .only_looks = true,
    .run = run_devices,
};
