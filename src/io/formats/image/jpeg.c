/* JPEG, through libjpeg-turbo. Its warnings are errors, since it makes up what it cannot read. */
#include "io/formats/image/image.h"

#include "base/error.h"
#include "base/library.h"

#include <turbojpeg.h>

#define EACH_OF_TURBO(X) \
    X(tjInitDecompress) X(tjDecompressHeader3) X(tjDecompress2) X(tjGetErrorStr2) X(tjDestroy)

WK_LIBRARY(turbo, "libturbojpeg.so.0", "libturbojpeg0", EACH_OF_TURBO)

static bool check(tjhandle decoder, int status) {
    const char *problem = status ? turbo.tjGetErrorStr2(decoder) : "";
    if (strcasestr(problem, "memory")) return wk_fail(WICK_ERROR_MEMORY, "out of memory");
    return !status || wk_fail(WICK_ERROR_FORMAT, "a JPEG that cannot be read: %s", problem);
}

static bool read_jpeg(wk_span file, wk_picture *picture, char *elements, int64_t room) {
    if (!load_turbo()) return false;
    tjhandle decoder = turbo.tjInitDecompress();
    if (!decoder) return wk_fail(WICK_ERROR_MEMORY, "out of memory");
    const unsigned char *bytes = (const unsigned char *)file.data;
    int width = 0, height = 0, sampling, colours = TJCS_RGB;
    int status = turbo.tjDecompressHeader3(decoder, bytes, file.length, &width, &height, &sampling,
                                           &colours);
    *picture = (wk_picture){height, width, colours == TJCS_GRAY ? 1 : 3, WICK_UINT8};
    /* It gives the sizes, and then fails, for an unusual sampling that it can decode. */
    bool ok = (width > 0 && height > 0) || check(decoder, status ? status : -1);
    if (ok && (colours == TJCS_CMYK || colours == TJCS_YCCK))
        ok = wk_fail(WICK_ERROR_UNSUPPORTED, "it is a JPEG in CMYK; convert it to RGB");
    if (ok && elements)
        ok = (picture->height * picture->width * picture->channels == room ||
              wk_fail(WICK_ERROR_IO, "file changed")) &&
             check(decoder, turbo.tjDecompress2(
                                decoder, bytes, file.length, (unsigned char *)elements, width, 0,
                                height, colours == TJCS_GRAY ? TJPF_GRAY : TJPF_RGB,
                                TJFLAG_STOPONWARNING | TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS));
    turbo.tjDestroy(decoder);
    return ok;
}

static bool sniff_jpeg(const wk_source *source) {
    return wk_source_starts(source, "\xff\xd8\xff", 3);
}

static bool list_jpeg(wick_archive *archive, const wk_source *source, const wick_load_opts *opts) {
    static const wk_picture_class class = {{"jpeg", wk_read_picture}, read_jpeg};
    return wk_add_picture(archive, source, opts, &class);
}

const wk_format wk_jpeg_format = {"jpg jpeg", sniff_jpeg, list_jpeg, .is_binary = true,
                                  .is_gridded = true};
