/* For LD_PRELOAD: arms the stand-ins as FAULT says, which is "KIND AT LASTING" in numbers. At exit
 * the count of calls goes to the file that FAULT_REPORT names. */
#include "fault.h"

#include <stdio.h>
#include <stdlib.h>

__attribute__((constructor)) static void arm(void) {
    char *plan = getenv("FAULT");
    if (!plan) return;
    fault.kind = (fault_kind)strtol(plan, &plan, 10);
    fault.at = strtoll(plan, &plan, 10);
    fault.lasting = strtol(plan, &plan, 10);
    fault.armed = true;
}

__attribute__((destructor)) static void report(void) {
    fault.armed = false;
    const char *path = getenv("FAULT_REPORT");
    FILE *file = path ? fopen(path, "we") : NULL;
    if (!file) return;
    (void)fprintf(file, "%lld\n", (long long)fault.calls);
    (void)fclose(file);
}
