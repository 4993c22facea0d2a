/* All of the library's memory comes from here. Failure is NULL with the error set. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Bookkeeping: small, outside the budget, released with free(). */
void *wk_malloc(size_t bytes);
void *wk_calloc(size_t count, size_t size);
void *wk_realloc_array(void *memory, size_t count, size_t size);
__attribute__((format(printf, 1, 2))) char *wk_new_string(const char *format, ...);

/* Makes room for one more item in an array of `count` that has grown only by this, from NULL. It
 * takes the address of the array's pointer. */
bool wk_make_room(void *array_pointer, int64_t count, size_t size);

/* Anything that grows with the data: uninitialised, aligned to a cache line, counted against the
 * budget. Big blocks sit on huge pages and are cached. Release takes the same size, and NULL. */
void *wk_block_alloc(size_t bytes);
void wk_block_free(void *block, size_t bytes);

/* A cache besides that of blocks, which is emptied when this one is. With `only_if_idle` it gives
 * up what it has not used since the last such call. It says whether it still holds some. */
typedef bool wk_sweep_fn(bool only_if_idle);
void wk_set_other_cache(wk_sweep_fn *sweep);

/* For that cache, when it has taken something. */
void wk_sweep_later(void);

/* So many small things of one kind, such as a file's entries, are bookkeeping. The rest count. */
enum { WK_UNCOUNTED_ITEMS = 1024 };

/* Counts memory that is obtained some other way. */
bool wk_budget_reserve(size_t bytes);
void wk_budget_release(size_t bytes);

/* "1048576", "512M", "1.5G", "8GiB": units are powers of 1024. 0 if it is none of those. */
size_t wk_parse_bytes(const char *text);
