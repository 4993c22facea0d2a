/* Linear probing, at most three quarters full. */
#include "base/map.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct wk_map_slot {
    union {
        char held[WK_MAP_HELD];
        const char *borrowed;
    };
    uint32_t length, hash; /* the hash is 0 only in a free slot */
    wk_map_value value;
} slot;

uint64_t wk_hash(uint64_t seed, const void *bytes, size_t length) {
    uint64_t hash = seed ^ length;
    for (size_t at = 0; at < length; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, length - at < 8 ? length - at : 8);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return hash;
}

/* One more round, since the top bytes of a key's last word have not reached the low bits. */
static uint32_t hash_of(const void *key, size_t length) {
    return (uint32_t)(wk_hash(0, key, length) * 0x9e3779b97f4a7c15U >> 32) | 1U << 31;
}

/* The key's slot, or the free one where it belongs. */
static slot *probe(const wk_map *map, const void *key, size_t length, uint32_t hash) {
    for (size_t at = hash;; at++) {
        slot *s = &map->slots[at & (map->capacity - 1)];
        if (!s->hash || (s->hash == hash && s->length == length &&
                         memcmp(length > WK_MAP_HELD ? s->borrowed : s->held, key, length) == 0))
            return s;
    }
}

static void put_back(const wk_map *map, slot moved) {
    size_t at = moved.hash;
    while (map->slots[at & (map->capacity - 1)].hash) at++;
    map->slots[at & (map->capacity - 1)] = moved;
}

wk_map_value *wk_map_find(const wk_map *map, const void *key, size_t length) {
    slot *s = map->count ? probe(map, key, length, hash_of(key, length)) : NULL;
    return s && s->hash ? &s->value : NULL;
}

wk_map_value *wk_map_add(wk_map *map, const void *key, size_t length) {
    if (4 * map->count >= 3 * map->capacity) {
        wk_map grown = {NULL, map->count, map->capacity ? 2 * map->capacity : 16};
        if (!(grown.slots = wk_calloc(grown.capacity, sizeof(slot)))) return NULL;
        for (size_t i = 0; i < map->capacity; i++)
            if (map->slots[i].hash) put_back(&grown, map->slots[i]);
        free(map->slots);
        *map = grown;
    }
    uint32_t hash = hash_of(key, length);
    slot *s = probe(map, key, length, hash);
    if (s->hash) return &s->value;
    *s = (slot){.borrowed = key, .length = (uint32_t)length, .hash = hash};
    if (length <= WK_MAP_HELD) memcpy(s->held, key, length);
    map->count++;
    return &s->value;
}

void wk_map_remove(wk_map *map, const void *key, size_t length) {
    size_t at = (size_t)(probe(map, key, length, hash_of(key, length)) - map->slots);
    map->slots[at].hash = 0;
    for (slot *s; (s = &map->slots[++at & (map->capacity - 1)])->hash;) {
        slot moved = *s;
        s->hash = 0;
        put_back(map, moved);
    }
    if (--map->count) return;
    free(map->slots);
    *map = (wk_map){0};
}

void wk_map_clear(wk_map *map) {
    if (map->slots) memset(map->slots, 0, map->capacity * sizeof(slot));
    map->count = 0;
}
