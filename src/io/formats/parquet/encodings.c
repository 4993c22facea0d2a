#include "io/formats/parquet/parquet.h"

#include "io/codec/little_endian.h"
#include "io/formats/onnx/wire.h"

/* Number `index` of those that are packed from the lowest bit on. */
WK_INLINE uint64_t packed_at(wk_span bytes, int bits, int64_t index) {
    size_t bit = (size_t)index * (size_t)bits, at = bit / 8;
    uint64_t word;
    if (WK_LIKELY(at + sizeof word <= bytes.length))
        memcpy(&word, bytes.data + at, sizeof word);
    else
        word = wk_little_endian(bytes.data + at, (int)(bytes.length - at));
    word >>= bit % 8;
    if (bits > 56 && bit % 8 + (size_t)bits > 64)
        word |= (uint64_t)(unsigned char)bytes.data[at + 8] << (64 - bit % 8);
    return bits == 64 ? word : word & ((UINT64_C(1) << bits) - 1);
}

/* Eight of them take whole bytes, so that with constant `bits` every shift is one. */
WK_INLINE void unpack_groups(const char *from, int bits, int64_t groups, uint32_t *into) {
    for (int64_t group = 0; group < groups; group++, from += bits, into += 8) {
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++)
            into[i] = (uint32_t)packed_at((wk_span){from, SIZE_MAX}, bits, i);
    }
}

static void unpack_words(wk_span bytes, int bits, int64_t count, uint32_t *into) {
    int64_t groups =
        bits && bytes.length > 8 ? wk_min(count / 8, (int64_t)(bytes.length - 8) / bits) : 0;
    switch (bits) {
#define CASE(n) \
    case n: unpack_groups(bytes.data, n, groups, into); break
        CASE(1);
        CASE(2);
        CASE(3);
        CASE(4);
        CASE(5);
        CASE(6);
        CASE(7);
        CASE(8);
        CASE(9);
        CASE(10);
        CASE(11);
        CASE(12);
    default: unpack_groups(bytes.data, bits & 63, groups, into);
    }
    for (int64_t i = 8 * groups; i < count; i++) into[i] = (uint32_t)packed_at(bytes, bits, i);
}

typedef struct run {
    int64_t count;
    bool is_packed;
    uint32_t value;
    wk_span packed; /* and all that follows */
} run;

/* The last group may be cut short. */
WK_INLINE bool take_run(wk_span *bytes, int bits, int64_t left, run *next) {
    uint64_t header;
    if (!wk_take_varint(bytes, &header) || header > UINT32_MAX) return false;
    bool is_packed = header & 1;
    int64_t count = wk_min((int64_t)(header >> 1) * (is_packed ? 8 : 1), left);
    size_t size = (size_t)wk_ceil_div((is_packed ? count : 1) * bits, 8);
    if (size > bytes->length) return false;
    *next = (run){count, is_packed,
                  is_packed ? 0 : (uint32_t)wk_little_endian(bytes->data, (int)size), *bytes};
    *bytes = wk_past(*bytes, size);
    return true;
}

bool wk_take_words(wk_span *bytes, int bits, int64_t count, uint32_t *into) {
    for (run next; count > 0; count -= next.count, into += next.count) {
        if (bits > 32 || !take_run(bytes, bits, count, &next)) return false;
        if (next.is_packed) unpack_words(next.packed, bits, next.count, into);
        for (int64_t i = 0; !next.is_packed && i < next.count; i++) into[i] = next.value;
    }
    return true;
}

bool wk_take_levels(wk_span *bytes, int bits, int64_t count, uint8_t *into, int sought,
                    int64_t *found) {
    int64_t matches = 0;
    for (run next; count > 0; count -= next.count, into += next.count) {
        if (!take_run(bytes, bits, count, &next)) return false;
        int64_t i = next.is_packed ? 0 : next.count;
        if (!next.is_packed) memset(into, (int)next.value, (size_t)next.count);
        if (!next.is_packed && next.value == (uint32_t)sought) matches += next.count;
        for (; bits == 1 && i + 8 <= next.count; i += 8) {
            const uint64_t ones = 0x0101010101010101;
            uint64_t spread =
                ((unsigned char)next.packed.data[i / 8] * ones & 0x8040201008040201) + 0x7f * ones;
            spread = spread >> 7 & ones;
            memcpy(into + i, &spread, sizeof spread);
            matches += (int64_t)((sought ? spread : spread ^ ones) * ones >> 56);
        }
        for (; i < next.count; i++)
            matches += (into[i] = (uint8_t)packed_at(next.packed, bits, i)) == sought;
    }
    *found = matches;
    return true;
}

WK_INLINE void put_integer(char *into, int64_t index, int64_t width, uint64_t value) {
    if (width == 8) ((uint64_t *)into)[index] = value;
    if (width == 4) ((uint32_t *)into)[index] = (uint32_t)value;
}

/* Blocks of differences above their least, each in parts that have bits of their own. */
bool wk_take_deltas(wk_span *bytes, int64_t count, int64_t width, char *into) {
    uint64_t in_block, parts, total, value, least;
    if (!wk_take_varint(bytes, &in_block) || !wk_take_varint(bytes, &parts) ||
        !wk_take_varint(bytes, &total) || !wk_take_varint(bytes, &value) ||
        total != (uint64_t)count || parts == 0 || in_block > INT32_MAX || in_block / parts == 0 ||
        in_block / parts % 8)
        return false;
    int64_t in_part = (int64_t)(in_block / parts), done = count > 0;
    if (count) put_integer(into, 0, width, value = (uint64_t)wk_unzigzag(value));
    while (done < count) {
        if (!wk_take_varint(bytes, &least) || parts > bytes->length) return false;
        least = (uint64_t)wk_unzigzag(least);
        const unsigned char *bits = (const unsigned char *)bytes->data;
        *bytes = wk_past(*bytes, parts);
        for (const unsigned char *end = bits + parts; bits < end && done < count; bits++) {
            int64_t length = wk_min(in_part, count - done);
            if (*bits > 64 || (size_t)wk_ceil_div(length * *bits, 8) > bytes->length) return false;
            wk_span packed = *bytes;
            for (int64_t i = 0, own = *bits; i < length; i++)
                put_integer(into, done++, width, value += least + packed_at(packed, (int)own, i));
            *bytes = wk_past(*bytes, (size_t)wk_min(in_part / 8 * *bits, (int64_t)bytes->length));
        }
    }
    return true;
}
