/* A hash table from runs of bytes to one word each. All zeros is an empty one.
 *
 * A key of up to WK_MAP_HELD bytes, such as two pointers, is copied. A longer one is borrowed until
 * it is removed. A value's address holds until the next addition or removal. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { WK_MAP_HELD = 16 };

typedef union wk_map_value {
    int64_t number;
    void *pointer;
} wk_map_value;

typedef struct wk_map {
    struct wk_map_slot *slots; /* released with free() */
    size_t count, capacity;
} wk_map;

uint64_t wk_hash(uint64_t seed, const void *bytes, size_t length);

/* NULL if the key is not there. Sets no error. */
wk_map_value *wk_map_find(const wk_map *map, const void *key, size_t length);

/* The key's value, which is 0 if it is new. NULL without memory. */
wk_map_value *wk_map_add(wk_map *map, const void *key, size_t length);

/* The key must be there. The last one takes the map's memory with it. */
void wk_map_remove(wk_map *map, const void *key, size_t length);

/* Keeps the room, so that as many keys can be added again without failure. */
void wk_map_clear(wk_map *map);
