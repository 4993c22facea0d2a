/* Only the central directory is trusted for sizes: a local header may hold zeros or zip64 markers.
 * Each number is read once, since a mapped file can change between a check and a use. */
#include "base/memory.h"
#include "io/codec/inflate.h"
#include "io/codec/little_endian.h"
#include "io/codec/zip.h"
#include "io/report.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    STORED = 0,
    DEFLATED = 8,
    ENCRYPTED_FLAG = 1,
};

typedef struct directory {
    uint64_t count, start, bytes;
} directory;

static bool fail_damaged(const char *how) {
    return wk_fail(WICK_ERROR_FORMAT, "its zip directory is damaged: %s", how);
}

bool wk_looks_like_zip(const wk_source *source) {
    return wk_source_starts(source, "PK\3\4", 4) || wk_source_starts(source, "PK\5\6", 4);
}

/* The end record is followed by its comment and nothing else. */
static bool find_end(const wk_source *source, size_t *at) {
    for (size_t comment = 0; comment <= UINT16_MAX; comment++) {
        if (source->size < WK_ZIP_END_BYTES + comment) break;
        *at = source->size - WK_ZIP_END_BYTES - comment;
        const char *record = source->data + *at;
        if (wk_little_endian(record, 4) == WK_ZIP_END_MARK &&
            wk_little_endian(record + 20, 2) == comment)
            return true;
    }
    return wk_fail(WICK_ERROR_FORMAT, "it is cut short or damaged: it starts as a zip archive, "
                                      "but does not end with a zip directory");
}

static bool find_directory(const wk_source *source, directory *found) {
    size_t end;
    if (!find_end(source, &end)) return false;
    const char *record = source->data + end;
    uint64_t disk = wk_little_endian(record + 4, 2);
    *found = (directory){wk_little_endian(record + 10, 2), wk_little_endian(record + 16, 4),
                         wk_little_endian(record + 12, 4)};

    if (end >= WK_ZIP_LOCATOR_BYTES + WK_ZIP_END64_BYTES &&
        wk_little_endian(record - WK_ZIP_LOCATOR_BYTES, 4) == WK_ZIP_LOCATOR_MARK) {
        uint64_t end64 = wk_little_endian(record - WK_ZIP_LOCATOR_BYTES + 8, 8);
        if (end64 > end - WK_ZIP_LOCATOR_BYTES - WK_ZIP_END64_BYTES ||
            wk_little_endian(source->data + end64, 4) != WK_ZIP_END64_MARK)
            return fail_damaged("the zip64 record is not where it is said to be");
        end = end64;
        record = source->data + end;
        disk = wk_little_endian(record + 16, 4);
        *found = (directory){wk_little_endian(record + 32, 8), wk_little_endian(record + 48, 8),
                             wk_little_endian(record + 40, 8)};
    }
    if (disk != 0) return wk_fail(WICK_ERROR_FORMAT, "it is one part of a split zip archive");
    if (found->count > WK_MAX_ENTRIES)
        return wk_fail(WICK_ERROR_OVERFLOW, "it claims %" PRIu64 " zip members; the limit is %d",
                       found->count, WK_MAX_ENTRIES);
    if (found->start > end || found->bytes != end - found->start)
        return fail_damaged("it is not where it is said to be");
    return found->count <= found->bytes / WK_ZIP_CENTRAL_BYTES ||
           fail_damaged("it is too short for its members");
}

static wk_span zip64_field(wk_span extra) {
    while (extra.length >= 4) {
        size_t length = wk_little_endian(extra.data + 2, 2);
        if (length > extra.length - 4) break;
        if (wk_little_endian(extra.data, 2) == WK_ZIP_ZIP64_FIELD)
            return (wk_span){extra.data + 4, length};
        extra = wk_past(extra, 4 + length);
    }
    return (wk_span){0};
}

/* A 32-bit number, or the next in the zip64 field where it is all ones. */
static uint64_t take_number(const char *narrow, wk_span *wide) {
    uint64_t number = wk_little_endian(narrow, 4);
    if (number != UINT32_MAX || wide->length < 8) return number;
    *wide = wk_past(*wide, 8);
    return wk_little_endian(wide->data - 8, 8);
}

static bool check_packing(const char *record, wk_member *member) {
    uint64_t method = wk_little_endian(record + 10, 2);
    if (wk_little_endian(record + 8, 2) & ENCRYPTED_FLAG)
        return wk_fail(WICK_ERROR_UNSUPPORTED, "it is encrypted");
    if (method != STORED && method != DEFLATED)
        return wk_fail(WICK_ERROR_UNSUPPORTED,
                       "it is compressed by zip method %" PRIu64 "; only deflate is read", method);
    member->deflated = method == DEFLATED;
    bool possible = member->deflated
                        ? member->inflated_size / WK_BEST_DEFLATE_RATIO <= member->bytes.size
                        : member->inflated_size == member->bytes.size;
    return possible ||
           wk_fail(WICK_ERROR_FORMAT, "its %zu bytes cannot hold the %zu that it claims",
                   member->bytes.size, member->inflated_size);
}

/* Takes one record from the front of `rest`. */
static bool read_record(wk_span *rest, wk_zip_item *item) {
    const char *record = rest->data;
    if (rest->length < WK_ZIP_CENTRAL_BYTES || wk_little_endian(record, 4) != WK_ZIP_CENTRAL_MARK)
        return fail_damaged("a member's record is missing");
    size_t name = wk_little_endian(record + 28, 2);
    size_t extra = wk_little_endian(record + 30, 2);
    size_t length = WK_ZIP_CENTRAL_BYTES + name + extra + wk_little_endian(record + 32, 2);
    if (length > rest->length) return fail_damaged("a member's record runs past its end");
    *rest = wk_past(*rest, length);

    *item = (wk_zip_item){.name = {record + WK_ZIP_CENTRAL_BYTES, name}};
    wk_span wide = zip64_field((wk_span){item->name.data + name, extra});
    item->member.crc = (uint32_t)wk_little_endian(record + 16, 4);
    item->member.inflated_size = take_number(record + 24, &wide);
    item->member.bytes.size = take_number(record + 20, &wide);
    item->header_at = take_number(record + 42, &wide);
    return check_packing(record, &item->member) || wk_blame(item->name);
}

/* Finds the data behind the local header. Both must end by `limit`. */
static bool locate(wk_zip_item *item, const wk_source *source, size_t limit) {
    if (item->header_at <= limit && limit - item->header_at >= WK_ZIP_LOCAL_BYTES) {
        const char *header = source->data + item->header_at;
        size_t name = wk_little_endian(header + 26, 2);
        size_t length = WK_ZIP_LOCAL_BYTES + name + wk_little_endian(header + 28, 2);
        size_t room = limit - item->header_at;
        if (length <= room && item->member.bytes.size <= room - length) {
            item->member.bytes.data = header + length;
            item->member.bytes.storage = source->storage;
            return (wk_little_endian(header, 4) == WK_ZIP_LOCAL_MARK && name == item->name.length &&
                    memcmp(header + WK_ZIP_LOCAL_BYTES, item->name.data, name) == 0) ||
                   wk_fail(WICK_ERROR_FORMAT, "it is not where the zip directory says");
        }
    }
    return wk_fail(WICK_ERROR_FORMAT, "it overlaps the next zip member or the directory");
}

/* PyTorch can be told to leave the CRC at 0. */
static bool note_checksum(wk_member *member) {
    if (member->deflated || member->crc == 0) return true;
    member->checksum = wk_checksum_new(member->crc);
    return member->checksum != NULL;
}

static int compare_positions(const void *a, const void *b) {
    size_t first = (*(const wk_zip_item *const *)a)->header_at;
    size_t second = (*(const wk_zip_item *const *)b)->header_at;
    return (first > second) - (first < second);
}

/* Goes from the last member to the first, so that each is bounded by a checked position. */
static bool locate_all(wk_zip *zip, const wk_source *source, size_t limit) {
    wk_zip_item **sorted = wk_calloc(zip->count, sizeof(wk_zip_item *));
    if (!sorted) return false;
    for (size_t i = 0; i < zip->count; i++) sorted[i] = &zip->items[i];
    qsort((void *)sorted, zip->count, sizeof(wk_zip_item *), compare_positions);
    bool ok = true;
    for (size_t i = zip->count; ok && i-- > 0; limit = sorted[i]->header_at)
        ok = (locate(sorted[i], source, limit) || wk_blame(sorted[i]->name)) &&
             note_checksum(&sorted[i]->member);
    free((void *)sorted);
    return ok;
}

static bool read_directory(wk_zip *zip, const wk_source *source, const directory *where) {
    wk_span rest = {source->data + where->start, where->bytes};
    for (wk_zip_item *item = zip->items; item < zip->items + zip->count; item++) {
        if (!read_record(&rest, item)) return false;
        wk_map_value *named = wk_map_add(&zip->by_name, item->name.data, item->name.length);
        if (!named) return false;
        if (named->pointer)
            return wk_fail(WICK_ERROR_FORMAT, "%s: two zip members have this name",
                           wk_quote(item->name).chars);
        named->pointer = item;
    }
    if (rest.length) return fail_damaged("it has more members than it counts");
    return locate_all(zip, source, where->start);
}

static size_t counted_bytes(size_t count) {
    return count > WK_UNCOUNTED_ITEMS ? count * (sizeof(wk_zip_item) + WK_INDEX_BYTES) : 0;
}

bool wk_zip_open(wk_zip *zip, const wk_source *source) {
    directory where;
    if (!find_directory(source, &where) || !wk_budget_reserve(counted_bytes(where.count)))
        return false;
    *zip = (wk_zip){wk_calloc(where.count, sizeof *zip->items), .count = where.count};
    if (zip->items && read_directory(zip, source, &where)) return true;
    wk_zip_close(zip);
    return false;
}

void wk_zip_close(wk_zip *zip) {
    for (size_t i = 0; zip->items && i < zip->count; i++)
        wk_checksum_release(zip->items[i].member.checksum);
    wk_budget_release(counted_bytes(zip->count));
    free(zip->items);
    free(zip->by_name.slots);
}

const wk_zip_item *wk_zip_find(const wk_zip *zip, wk_span name) {
    const wk_map_value *named = wk_map_find(&zip->by_name, name.data, name.length);
    return named ? named->pointer : NULL;
}

bool wk_zip_read(const wk_zip_item *item, size_t limit, wk_source *content) {
    const wk_member *member = &item->member;
    *content = (wk_source){member->bytes.data, member->bytes.size};
    if (member->inflated_size > limit) {
        wk_set_error(WICK_ERROR_OVERFLOW, "it has %zu bytes; the limit is %zu",
                     member->inflated_size, limit);
        return wk_blame(item->name);
    }
    return (member->deflated ? wk_inflate_member(member, content)
                             : wk_checksum_verify(member->checksum, content)) ||
           wk_blame(item->name);
}
