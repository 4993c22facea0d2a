/* PNG, through libpng. A palette becomes its colours, and fewer than 8 bits are stretched to 8. */
#include "io/formats/image/image.h"

#include "base/error.h"
#include "base/library.h"
#include "base/memory.h"

#include <png.h>
#include <stdlib.h>

// clang-format off
#define EACH_OF_PNG(X) \
    X(png_create_read_struct_2) X(png_create_info_struct) X(png_destroy_read_struct) X(png_set_read_fn) \
    X(png_get_io_ptr) X(png_get_error_ptr) X(png_get_mem_ptr) X(png_error) X(png_read_info) X(png_read_update_info) \
    X(png_set_palette_to_rgb) X(png_set_expand_gray_1_2_4_to_8) X(png_set_interlace_handling) \
    X(png_get_color_type) X(png_get_bit_depth) X(png_get_channels) X(png_get_image_width) \
    X(png_get_image_height) X(png_read_row) X(png_read_end)
// clang-format on

WK_LIBRARY(png, "libpng16.so.16", "libpng16-16", EACH_OF_PNG)

typedef struct reading {
    wk_span rest;
    png_structp decoder;
    png_infop info;
    bool lacks_memory;
    jmp_buf on_error;
} reading;

static void take_bytes(png_structp decoder, png_bytep into, size_t count) {
    reading *self = png.png_get_io_ptr(decoder);
    if (count > self->rest.length) png.png_error(decoder, "it is cut short");
    memcpy(into, self->rest.data, count);
    self->rest = wk_past(self->rest, count);
}

static void *allocate(png_structp decoder, png_alloc_size_t bytes) {
    void *memory = wk_malloc(bytes);
    ((reading *)png.png_get_mem_ptr(decoder))->lacks_memory |= !memory;
    return memory;
}

static void release(png_structp decoder, void *memory) { (void)decoder, free(memory); }
static void ignore(png_structp decoder, const char *warning) { (void)decoder, (void)warning; }

static void give_up(png_structp decoder, const char *problem) {
    reading *self = png.png_get_error_ptr(decoder);
    if (!self->lacks_memory) wk_set_error(WICK_ERROR_FORMAT, "a damaged PNG: %s", problem);
    longjmp(self->on_error, 1);
}

static void decode(reading *self, wk_picture *picture, char *elements, int64_t room) {
    png_structp decoder = self->decoder;
    png.png_set_read_fn(decoder, self, take_bytes);
    png.png_read_info(decoder, self->info);
    if (png.png_get_color_type(decoder, self->info) == PNG_COLOR_TYPE_PALETTE)
        png.png_set_palette_to_rgb(decoder);
    else if (png.png_get_bit_depth(decoder, self->info) < 8)
        png.png_set_expand_gray_1_2_4_to_8(decoder);
    int passes = png.png_set_interlace_handling(decoder);
    png.png_read_update_info(decoder, self->info);
    *picture = (wk_picture){
        png.png_get_image_height(decoder, self->info), png.png_get_image_width(decoder, self->info),
        png.png_get_channels(decoder, self->info),
        png.png_get_bit_depth(decoder, self->info) == 16 ? WK_UINT16 : WICK_UINT8};
    if (!elements) return;
    int64_t pitch = picture->width * picture->channels * wk_itemsize(picture->type);
    if (pitch * picture->height != room) png.png_error(decoder, "it has changed");
    for (int64_t row = 0; row < passes * picture->height; row++)
        png.png_read_row(decoder, (png_bytep)elements + row % picture->height * pitch, NULL);
    png.png_read_end(decoder, NULL);
}

static bool try_to_decode(reading *self, wk_picture *picture, char *elements, int64_t room) {
    if (setjmp(self->on_error)) return false;
    self->decoder = png.png_create_read_struct_2(PNG_LIBPNG_VER_STRING, self, give_up, ignore, self,
                                                 allocate, release);
    if (!self->decoder || !(self->info = png.png_create_info_struct(self->decoder)))
        return wk_fail(WICK_ERROR_MEMORY, "out of memory");
    decode(self, picture, elements, room);
    return !self->lacks_memory;
}

static bool read_png(wk_span bytes, wk_picture *picture, char *elements, int64_t room) {
    reading self = {bytes};
    if (!load_png()) return false;
    bool ok = try_to_decode(&self, picture, elements, room);
    png.png_destroy_read_struct(&self.decoder, &self.info, NULL);
    return ok;
}

static bool sniff_png(const wk_source *source) {
    return wk_source_starts(source, "\x89PNG\r\n\x1a\n", 8);
}

static bool list_png(wick_archive *archive, const wk_source *source, const wick_load_opts *opts) {
    static const wk_picture_class class = {{"png", wk_read_picture}, read_png};
    return wk_add_picture(archive, source, opts, &class);
}

const wk_format wk_png_format = {"png", sniff_png, list_png, .is_binary = true, .is_gridded = true};
