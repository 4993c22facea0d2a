/* Entries that are inflated, aligned or byte-swapped a piece at a time. */
#pragma once

#include "io/codec/inflate.h"

/* `count` elements in the file's order from `begin`, in new memory. `inflater` is NULL unless the
 * member is deflated, and has not passed them; then an item is one element. */
wick_tensor *wk_read_stored_run(const wk_entry *entry, wk_inflater *inflater, int64_t begin,
                                int64_t count);

/* A pending tensor that outlives the archive. Unless `in_blocks`, a pass reads it whole, and gets
 * the bits that it would from memory. Else a deflated member is checked now, since a pass may stop
 * short of its checksum. */
wick_tensor *wk_stream_entry(const wick_archive *archive, const wk_entry *entry, bool in_blocks);
