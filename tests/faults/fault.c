#include "fault.h"

#include <execinfo.h>
#include <unistd.h>

fault_state fault;

static void print_stack(void) {
    void *frames[32];
    fault.armed = false;
    backtrace_symbols_fd(frames, backtrace(frames, sizeof frames / sizeof *frames), STDERR_FILENO);
    fault.armed = true;
}

bool fault_strikes(fault_kind kind) {
    if (!fault.armed || kind != fault.kind) return false;
    int64_t call = ++fault.calls;
    if (fault.at == 0 || call < fault.at || (call > fault.at && !fault.lasting)) return false;
    if (fault.traced && call == fault.at) print_stack();
    fault.strikes++;
    return true;
}
