#include "io/codec/filters.h"

#include "base/error.h"
#include "base/library.h"
#include "io/codec/little_endian.h"
#include "kernels/move/decode.h"

#include <blosc.h>
#include <brotli/decode.h>
#include <libdeflate.h>
#include <limits.h>
#include <lz4.h>
#include <lz4frame.h>
#include <snappy-c.h>
#include <zstd.h>
#include <zstd_errors.h>

#define EACH_OF_ZSTD(X) X(ZSTD_decompress) X(ZSTD_compress) X(ZSTD_getErrorCode)
#define EACH_OF_BLOSC(X) X(blosc_cbuffer_validate) X(blosc_decompress_ctx)
#define EACH_OF_SNAPPY(X) X(snappy_uncompress)
#define EACH_OF_BROTLI(X) X(BrotliDecoderDecompress)
#define EACH_OF_LZ4(X)     \
    X(LZ4_decompress_safe) \
    X(LZ4F_createDecompressionContext) X(LZ4F_decompress) X(LZ4F_freeDecompressionContext)

WK_LIBRARY(zstd, "libzstd.so.1", "libzstd1", EACH_OF_ZSTD)
WK_LIBRARY(blosc, "libblosc.so.1", "libblosc1", EACH_OF_BLOSC)
WK_LIBRARY(snappy, "libsnappy.so.1", "libsnappy1v5", EACH_OF_SNAPPY)
WK_LIBRARY(brotli, "libbrotlidec.so.1", "libbrotli1", EACH_OF_BROTLI)
WK_LIBRARY(lz4, "liblz4.so.1", "liblz4-1", EACH_OF_LZ4)

static bool check_intact(bool is_intact, const char *codec) {
    return is_intact || wk_fail(WICK_ERROR_FORMAT, "a chunk is damaged: it is not valid %s", codec);
}

static bool fail_memory(void) { return wk_fail(WICK_ERROR_MEMORY, "out of memory"); }

/* The decoders take the room in `size`, and leave there what they used. */

static bool inflate_members(bool is_gzip, wk_span from, char *into, size_t *size) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater) return fail_memory();
    size_t filled = 0, taken = 0, made = 0;
    bool ok;
    do {
        ok = (is_gzip ? libdeflate_gzip_decompress_ex : libdeflate_zlib_decompress_ex)(
                 inflater, from.data, from.length, into + filled, *size - filled, &taken, &made) ==
             LIBDEFLATE_SUCCESS;
        from = wk_past(from, taken);
        filled += made;
    } while (ok && is_gzip && from.length);
    libdeflate_free_decompressor(inflater);
    *size = filled;
    return check_intact(ok, is_gzip ? "gzip" : "zlib");
}

static bool check_zstd(size_t result) {
    ZSTD_ErrorCode code = zstd.ZSTD_getErrorCode(result);
    return code == ZSTD_error_memory_allocation ? fail_memory() : check_intact(!code, "zstd");
}

bool wk_compress_zstd(wk_span from, char *into, size_t *size) {
    return load_zstd() &&
           check_zstd(*size = zstd.ZSTD_compress(into, *size, from.data, from.length, 1));
}

static bool unblosc(wk_span from, char *into, size_t *size) {
    size_t room = *size;
    return check_intact(blosc.blosc_cbuffer_validate(from.data, from.length, size) == 0 &&
                            *size <= room &&
                            blosc.blosc_decompress_ctx(from.data, into, *size, 1) == (int)*size,
                        "blosc");
}

static bool is_lz4_block(wk_span from, char *into, size_t *size) {
    int made = from.length > INT_MAX
                   ? -1
                   : lz4.LZ4_decompress_safe(from.data, into, (int)from.length,
                                             (int)wk_min((int64_t)*size, INT_MAX));
    *size = (size_t)made;
    return made >= 0;
}

static bool is_hadoop_lz4(wk_span from, char *into, size_t size) {
    enum { HEADER = 8 };
    while (from.length >= HEADER) {
        size_t whole = wk_big_endian(from.data, 4), made = size;
        wk_span block = {from.data + HEADER, wk_big_endian(from.data + 4, 4)};
        if (block.length > from.length - HEADER || !is_lz4_block(block, into, &made) ||
            made != whole)
            return false;
        from = wk_past(from, HEADER + block.length);
        into += made, size -= made;
    }
    return from.length == 0 && size == 0;
}

static bool decode_lz4_frame(wk_span from, char *into, size_t *size) {
    LZ4F_dctx *context;
    if (lz4.LZ4F_createDecompressionContext(&context, LZ4F_VERSION)) return fail_memory();
    size_t lacking = lz4.LZ4F_decompress(context, into, size, from.data, &from.length, NULL);
    lz4.LZ4F_freeDecompressionContext(context);
    return check_intact(lacking == 0, "lz4");
}

static bool decompress(wk_codec codec, wk_span from, char *into, size_t *size) {
    switch (codec) {
    case WK_ZLIB:
    case WK_GZIP: return inflate_members(codec == WK_GZIP, from, into, size);
    case WK_ZSTD:
        return load_zstd() &&
               check_zstd(*size = zstd.ZSTD_decompress(into, *size, from.data, from.length));
    case WK_BLOSC: return load_blosc() && unblosc(from, into, size);
    case WK_SNAPPY:
        return load_snappy() && check_intact(snappy.snappy_uncompress(from.data, from.length, into,
                                                                      size) == SNAPPY_OK,
                                             "snappy");
    case WK_BROTLI:
        return load_brotli() && check_intact(brotli.BrotliDecoderDecompress(
                                                 from.length, (const uint8_t *)from.data, size,
                                                 (uint8_t *)into) == BROTLI_DECODER_RESULT_SUCCESS,
                                             "brotli");
    case WK_LZ4_BLOCK:
    case WK_LZ4_HADOOP:
        return load_lz4() &&
               check_intact((codec == WK_LZ4_HADOOP && is_hadoop_lz4(from, into, *size)) ||
                                is_lz4_block(from, into, size),
                            "lz4");
    case WK_LZ4_FRAME: return load_lz4() && decode_lz4_frame(from, into, size);
    default:
        if (from.length && from.length <= *size) memcpy(into, from.data, from.length);
        *size = from.length;
        return true;
    }
}

static bool check_size(size_t found, size_t expected) {
    return found == expected ||
           wk_fail(WICK_ERROR_FORMAT, "a chunk is damaged: it has %zu bytes, and should have %zu",
                   found, expected);
}

bool wk_decompress(wk_codec codec, wk_span from, char *into, size_t size) {
    size_t made = size;
    return decompress(codec, from, into, &made) && check_size(made, size);
}

/* HDF5's, over big-endian words. Its sums are 65535 and not 0, unless all the words are 0. */
static uint32_t fletcher32(const char *bytes, size_t count) {
    uint64_t low = 0, high = 0;
    for (size_t i = 0; i < count; i += 2) {
        high += low +=
            i + 1 < count ? wk_big_endian(bytes + i, 2) : wk_big_endian(bytes + i, 1) << 8;
        bool folds = i % (1 << 16) == 0 || i + 2 >= count;
        if (folds && low) low = (low - 1) % 65535 + 1, high = (high - 1) % 65535 + 1;
    }
    return (uint32_t)(high << 16 | low);
}

/* Takes a checksum off the end. */
static bool check_sum(wk_codec codec, wk_span *bytes) {
    if (bytes->length < 4) return check_size(bytes->length, 4);
    bytes->length -= 4;
    return (codec == WK_CRC32C ? wk_decode()->crc32c(bytes->data, bytes->length)
                               : fletcher32(bytes->data, bytes->length)) ==
               wk_little_endian(bytes->data + bytes->length, 4) ||
           wk_fail(WICK_ERROR_FORMAT, "a chunk is damaged: its checksum does not match");
}

static void unshuffle(wk_span from, char *into, int64_t item_bytes) {
    int64_t count = (int64_t)from.length / item_bytes, whole = count * item_bytes;
    wk_decode()->interleave(into, from.data, count, item_bytes, count);
    memcpy(into + whole, from.data + whole, from.length - (size_t)whole);
}

/* The first writes the result, and a checksum writes nothing. */
size_t wk_filter_room(const wk_filters *filters, size_t size, size_t stored) {
    size_t bound = wk_filtered_bound(size);
    for (int i = 1; i < filters->count; i++)
        if (filters->items[i].codec < WK_FLETCHER32) return 2 * bound;
    return stored < bound ? stored : bound;
}

bool wk_unfilter(const wk_filters *filters, uint32_t skipped, char *work, size_t length, char *into,
                 size_t size) {
    size_t bound = wk_filtered_bound(size);
    wk_span bytes = {work, length};
    for (int i = filters->count - 1; i >= 0; i--) {
        const struct wk_filter *filter = &filters->items[i];
        if (skipped >> i & 1) continue;
        if (filter->codec == WK_FLETCHER32 || filter->codec == WK_CRC32C) {
            if (!check_sum(filter->codec, &bytes)) return false;
            continue;
        }
        char *to = i == 0 ? into : bytes.data == work ? work + bound : work;
        size_t made = i == 0 ? size : bound;
        if (filter->codec == WK_SHUFFLED) {
            if (i == 0 && !check_size(bytes.length, size)) return false;
            unshuffle(bytes, to, filter->item_bytes);
            made = bytes.length;
        } else if (!decompress(filter->codec, bytes, to, &made)) {
            return false;
        }
        bytes = (wk_span){to, made};
    }
    return bytes.data == into ? check_size(bytes.length, size)
                              : wk_decompress(WK_STORED, bytes, into, size);
}
