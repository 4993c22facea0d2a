/* A thread for running fuzzed commands, which the kernel confines to a scratch folder. It can open
 * no file outside that, make no socket and start no program. libFuzzer's own thread stays free.
 *
 * The scratch folder is made under the current one, and stays there if an input fails. */
#pragma once

/* Runs `work` on that thread, in an empty folder that it may write. The folder above holds x.npy,
 * y.npy, x.csv, x.json and x.safetensors, to be read. Aborts if the kernel has no Landlock, or if
 * the work leaves a descriptor open or memory in the budget. */
void sandbox_run(void (*work)(void *context), void *context);
