/* FlatBuffers, in which Arrow describes itself. What is absent reads as zeros. So does what lies
 * outside the buffer, which is then marked as damaged. */
#pragma once

#include "io/codec/little_endian.h"
#include "text/scan.h"

typedef struct wk_flatbuffer {
    wk_span bytes;
    bool is_damaged;
} wk_flatbuffer;

/* Tables and vectors are known by their places, of which 0 is none. */

static inline uint64_t wk_fb_at(wk_flatbuffer *self, uint64_t place, int width) {
    bool is_inside = place <= self->bytes.length && (uint64_t)width <= self->bytes.length - place;
    self->is_damaged |= !is_inside;
    return is_inside ? wk_little_endian(self->bytes.data + place, width) : 0;
}

static inline uint64_t wk_fb_follow(wk_flatbuffer *self, uint64_t place) {
    return place + wk_fb_at(self, place, 4);
}

static inline uint64_t wk_fb_field(wk_flatbuffer *self, uint64_t table, int field) {
    if (!table) return 0;
    uint64_t index = table - (uint64_t)(int32_t)wk_fb_at(self, table, 4),
             slot = 4 + 2 * (uint64_t)field;
    uint64_t offset = slot < wk_fb_at(self, index, 2) ? wk_fb_at(self, index + slot, 2) : 0;
    return offset ? table + offset : 0;
}

/* Numbers of fewer than 4 bytes have no sign. */
static inline int64_t wk_fb_number(wk_flatbuffer *self, uint64_t table, int field, int width,
                                   int64_t usual) {
    uint64_t place = wk_fb_field(self, table, field);
    return !place       ? usual
           : width == 4 ? (int32_t)wk_fb_at(self, place, 4)
                        : (int64_t)wk_fb_at(self, place, width);
}

static inline uint64_t wk_fb_child(wk_flatbuffer *self, uint64_t table, int field) {
    uint64_t place = wk_fb_field(self, table, field);
    return place ? wk_fb_follow(self, place) : 0;
}

/* The bytes of a string, or of a vector of items that have `width` each. */
static inline wk_span wk_fb_vector(wk_flatbuffer *self, uint64_t table, int field, uint64_t width) {
    uint64_t place = wk_fb_child(self, table, field),
             bytes = place ? width * wk_fb_at(self, place, 4) : 0;
    self->is_damaged |= bytes && bytes > self->bytes.length - place - 4;
    return !bytes || self->is_damaged ? (wk_span){self->bytes.data, 0}
                                      : (wk_span){self->bytes.data + place + 4, bytes};
}

/* From a vector of tables, whose width is 4. */
static inline uint64_t wk_fb_item(wk_flatbuffer *self, wk_span vector, size_t index) {
    return wk_fb_follow(self, (uint64_t)(vector.data - self->bytes.data) + 4 * index);
}
