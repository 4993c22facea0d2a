/* The header keeps the archive's order. The data starts at a multiple of 8 and has the widest
 * elements first, so that every tensor is aligned although no padding is allowed. */
#include "io/safetensors.h"

#include "base/memory.h"
#include "io/export.h"
#include "io/members.h"
#include "io/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDEST = 8 };

/* transformers refuses a file that names no framework. */
static const char default_metadata[] = "{\"format\":\"pt\"}";

static int64_t itemsize_of(const wk_export *export, int64_t index) {
    return wk_stored_itemsize(&(wk_stored_array){.dtype = wk_export_dtype(export, index),
                                                 .encoding = wk_export_encoding(export, index)});
}

static const wick_entry *about(const wk_export *export, int64_t index) {
    return &export->archive->entries.items[index]->about;
}

/* Sets each entry's range of the data. */
static bool place_entries(const wk_export *export, int64_t (*ranges)[2]) {
    int64_t end = 0;
    for (int64_t width = WIDEST; width > 0; width /= 2) {
        for (int64_t i = 0; i < export->archive->entries.count; i++) {
            if (itemsize_of(export, i) != width) continue;
            const wick_entry *entry = about(export, i);
            int64_t bytes = width;
            bool overflows = false;
            for (int d = 0; d < entry->ndim; d++)
                overflows |= __builtin_mul_overflow(bytes, entry->shape[d], &bytes);
            ranges[i][0] = end;
            if (overflows || __builtin_add_overflow(end, bytes, &end))
                return wk_fail(WICK_ERROR_OVERFLOW, "the tensors' bytes do not fit in 64 bits");
            ranges[i][1] = end;
        }
    }
    return true;
}

static bool put_name(FILE *header, const wick_entry *entry) {
    json_t *name = json_string(*entry->name ? entry->name : "tensor");
    bool ok = name && strcmp(entry->name, WK_SAFETENSORS_METADATA) != 0;
    if (ok) json_dumpf(name, header, JSON_ENCODE_ANY);
    json_decref(name);
    return ok || wk_fail(WICK_ERROR_ARGUMENT,
                         "a name in safetensors must be UTF-8, and not " WK_SAFETENSORS_METADATA
                         "; got '%s'",
                         entry->label);
}

/* The stream remembers a failed write. */
// NOLINTBEGIN(cert-err33-c)
static bool put_header(FILE *header, const wk_export *export, int64_t (*ranges)[2]) {
    const wick_archive *archive = export->archive;
    fprintf(header, "%*s{\"" WK_SAFETENSORS_METADATA "\":%s", WK_SAFETENSORS_LENGTH_BYTES, "",
            archive->metadata ? archive->metadata : default_metadata);
    for (int64_t i = 0; i < archive->entries.count; i++) {
        const wick_entry *entry = about(export, i);
        fputc(',', header);
        if (!put_name(header, entry)) return false;
        fprintf(
            header, ":{\"dtype\":\"%s\",\"shape\":[",
            wk_safetensors_type_name(wk_export_dtype(export, i), wk_export_encoding(export, i)));
        for (int d = 0; d < entry->ndim; d++)
            fprintf(header, "%s%" PRId64, d ? "," : "", entry->shape[d]);
        fprintf(header, "],\"data_offsets\":[%" PRId64 ",%" PRId64 "]}", ranges[i][0],
                ranges[i][1]);
        if (ftell(header) > WK_SAFETENSORS_MAX_HEADER)
            return wk_fail(WICK_ERROR_OVERFLOW, "the header would be longer than %d bytes",
                           WK_SAFETENSORS_MAX_HEADER);
    }
    fputc('}', header);
    fprintf(header, "%*s", (int)(-ftell(header) & (WIDEST - 1)), "");
    return !ferror(header) || wk_fail(WICK_ERROR_MEMORY, "out of memory for the header");
}
// NOLINTEND(cert-err33-c)

static bool write_header(const wk_export *export, int64_t (*ranges)[2], wick_write_fn *write,
                         void *context) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *header = open_memstream(&bytes, &size);
    if (!header) return wk_fail_errno("make the header");
    bool ok = put_header(header, export, ranges);
    if (fclose(header) != 0 || !bytes) ok = wk_fail_errno("make the header");
    for (int i = 0; ok && bytes && i < WK_SAFETENSORS_LENGTH_BYTES; i++)
        bytes[i] = (char)((uint64_t)(size - WK_SAFETENSORS_LENGTH_BYTES) >> (8 * i));
    ok = ok && (write(context, bytes, size) || wk_fail(WICK_ERROR_IO, "cannot write the output"));
    free(bytes);
    return ok;
}

bool wk_safetensors_write(const wk_export *export, wick_write_fn *write, void *context) {
    int64_t count = export->archive->entries.count;
    if (wk_archive_lookup(export->archive, (wk_span){"", 0}) >= 0 &&
        wk_archive_lookup(export->archive, (wk_span){"tensor", strlen("tensor")}) >= 0)
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "a tensor with no name is saved as 'tensor', and that name is taken");
    int64_t(*ranges)[2] = wk_calloc((size_t)count + 1, sizeof *ranges);
    bool ok =
        ranges && place_entries(export, ranges) && write_header(export, ranges, write, context);
    free(ranges);
    for (int64_t width = WIDEST; width > 0; width /= 2)
        for (int64_t i = 0; ok && i < count; i++)
            ok = itemsize_of(export, i) != width || wk_export_encoded(export, i, write, context);
    return ok;
}
