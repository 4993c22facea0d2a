#pragma once

/* From now on this thread, and those that it starts, can open files only beneath `readable` and
 * change them only beneath `writable`, and can make no socket and start no program. Aborts unless
 * the kernel holds it to that. The folder above `readable` must be the caller's own. */
void confine_thread(const char *readable, const char *writable);
