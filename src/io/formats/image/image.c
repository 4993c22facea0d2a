#include "io/formats/image/image.h"

bool wk_read_picture(const wk_chunked *array, wk_chunk *chunk) {
    const wk_picture_class *class = (const wk_picture_class *)array->class;
    return wk_source_read(&array->file, 0, array->file.size, chunk->scratch) &&
           class->decode((wk_span){chunk->scratch, array->file.size}, &(wk_picture){0},
                         chunk->elements, wk_chunk_elements(array) * wk_itemsize(array->type));
}

bool wk_add_picture(wick_archive *archive, const wk_source *source, const wick_load_opts *opts,
                    const wk_picture_class *class) {
    wk_picture picture;
    if (!class->decode((wk_span){source->data, source->size}, &picture, NULL, 0)) return false;
    wk_chunked *array =
        wk_chunked_new(sizeof *array, &class->chunks, source, archive->path, WK_NO_NAME);
    if (!array) return false;
    if (opts->cat.kind && opts->cat.as.integer == 0) array->size[array->ndim++] = 1;
    array->size[array->ndim++] = picture.height;
    array->size[array->ndim++] = picture.width;
    if (picture.channels > 1) array->size[array->ndim++] = picture.channels;
    memcpy(array->extent, array->size, sizeof array->extent);
    array->type = picture.type;
    array->big_endian = true;
    array->scratch_bytes = source->size;
    archive->is_gridded = true;
    bool ok = wk_lay_out_chunks(array) &&
              wk_archive_add_like(
                  archive, WK_NO_NAME,
                  (wk_entry){.tensor = wk_chunked_tensor(&array, 1, false), .chunked = array});
    wk_chunked_release(array);
    wk_source_drop_pages(source);
    return ok;
}
