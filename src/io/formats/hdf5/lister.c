/* All but wk_load_hdf5 runs in the helper, which has one thread and ends on any grave failure. */
#include "io/formats/hdf5/lister.h"

#include "base/common.h"
#include "base/error.h"
#include "base/library.h"
#include "base/types.h"
#include "io/file/helper.h"

#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

// clang-format off
#define EACH_OF_HDF5(X) \
    X(H5open) X(H5free_memory) X(H5Eset_auto2) X(H5PLset_loading_state) X(H5FDregister) \
    X(H5P_CLS_FILE_ACCESS_ID_g) X(H5Pcreate) X(H5Pset_driver) X(H5Pclose) \
    X(H5Fopen) X(H5Fclose) X(H5Lvisit) X(H5Oopen) X(H5Oclose) X(H5Iget_type) X(H5Rcreate) \
    X(H5Aiterate2) X(H5Aopen) X(H5Aget_type) X(H5Aget_space) X(H5Aread) X(H5Aclose) \
    X(H5Sget_simple_extent_ndims) X(H5Sget_simple_extent_dims) X(H5Sget_simple_extent_npoints) \
    X(H5Sget_simple_extent_type) X(H5Sclose) \
    X(H5Tget_class) X(H5Tget_size) X(H5Tget_sign) X(H5Tget_order) X(H5Tget_ebias) \
    X(H5Tget_precision) X(H5Tget_native_type) X(H5Tis_variable_str) X(H5Tget_nmembers) \
    X(H5Tget_member_index) X(H5Tget_super) X(H5Tclose) \
    X(H5Dget_type) X(H5Dget_space) X(H5Dget_create_plist) X(H5Dget_offset) X(H5Dget_num_chunks) \
    X(H5Dget_storage_size) X(H5Dread) X(H5Dread_chunk) X(H5Pget_layout) X(H5Pget_chunk) \
    X(H5Pget_chunk_opts) X(H5Pget_external_count) X(H5Pget_nfilters) X(H5Pget_filter2) X(H5Pget_fill_value)
// clang-format on

WK_LIBRARY(h5, WK_HDF5_FILE, WK_HDF5_PACKAGE, EACH_OF_HDF5)

bool wk_load_hdf5(void) { return load_h5(); }

enum { PATIENCE_SECONDS = 20, PLACES_AT_ONCE = 1024, FEW_CHUNKS = 1024 };

static struct {
    FILE *socket; /* only writing goes through its buffer */
    wk_hdf5_request request;
    wk_hdf5_place *probed; /* while this is set, a chunk's place is noted and it is not read */
    bool is_open;
} helper;

/* ---- The socket ---- */

static void tell(wk_hdf5_message message, const char *name, const void *payload, size_t bytes) {
    message.name_bytes = strlen(name);
    message.payload_bytes = bytes;
    if (fwrite(&message, sizeof message, 1, helper.socket) != 1 || fputs(name, helper.socket) < 0 ||
        (bytes && fwrite(payload, bytes, 1, helper.socket) != 1))
        _exit(1);
}

static void await(void *into, size_t bytes) {
    if (fflush(helper.socket) != 0 ||
        (bytes && recv(fileno(helper.socket), into, bytes, MSG_WAITALL) != (ssize_t)bytes))
        _exit(0);
}

static void ask_for(uint64_t at, uint64_t bytes, void *into) {
    tell((wk_hdf5_message){WK_HDF5_READ, .at = at, bytes}, "", NULL, 0);
    await(into, bytes);
}

/* ---- A driver for the one file ---- */

static struct {
    H5FD_t public;
    haddr_t end;
    char near[16 << 10]; /* what was last read, and what follows it, since asking is slow */
    uint64_t near_at, near_bytes;
} file;

/* A link to another file would open a second. */
static H5FD_t *open_file(const char *name, unsigned flags, hid_t access, haddr_t most) {
    (void)name, (void)flags, (void)access, (void)most;
    if (helper.is_open) return NULL;
    helper.is_open = true;
    return memset(&file, 0, sizeof file);
}

static herr_t close_file(H5FD_t *self) { return (void)self, helper.is_open = false; }
static haddr_t get_end(const H5FD_t *self, H5FD_mem_t kind) {
    return (void)self, (void)kind, file.end;
}

static herr_t set_end(H5FD_t *self, H5FD_mem_t kind, haddr_t end) {
    return (void)self, (void)kind, file.end = end, 0;
}

static haddr_t get_size(const H5FD_t *self, H5FD_mem_t kind) {
    return (void)self, (void)kind, helper.request.file_bytes;
}

static herr_t read_file(H5FD_t *self, H5FD_mem_t kind, hid_t how, haddr_t at, size_t bytes,
                        void *into) {
    (void)self, (void)how;
    uint64_t size = helper.request.file_bytes;
    if (helper.probed && kind == H5FD_MEM_DRAW) {
        *helper.probed = (wk_hdf5_place){at, (uint32_t)bytes};
        return bytes <= UINT32_MAX ? 0 : -1;
    }
    if (at > size || bytes > size - at) return -1;
    if (bytes > sizeof file.near) return ask_for(at, bytes, into), 0;
    if (at < file.near_at || at + bytes > file.near_at + file.near_bytes)
        ask_for(file.near_at = at,
                file.near_bytes = size - at < sizeof file.near ? size - at : sizeof file.near,
                file.near);
    memcpy(into, file.near + (at - file.near_at), bytes);
    return 0;
}

static herr_t write_nothing(H5FD_t *self, H5FD_mem_t kind, hid_t how, haddr_t at, size_t bytes,
                            const void *from) {
    return (void)self, (void)kind, (void)how, (void)at, (void)bytes, (void)from, -1;
}

/* ---- Types and attributes ---- */

/* 0 for one that is no plain number. h5py's bool is an enum. */
static wick_dtype type_of(hid_t type) {
    static const wick_dtype whole[2][9] = {
        {[1] = WICK_UINT8, WK_UINT16, [4] = WK_UINT32, [8] = WK_UINT64},
        {[1] = WICK_INT8, WICK_INT16, [4] = WICK_INT32, [8] = WICK_INT64}};
    size_t size = h5.H5Tget_size(type);
    H5T_class_t class = h5.H5Tget_class(type);
    if (class == H5T_ENUM && size == 1 && h5.H5Tget_nmembers(type) == 2 &&
        h5.H5Tget_member_index(type, "TRUE") == 1)
        return WICK_BOOL8;
    if ((class != H5T_INTEGER && class != H5T_ENUM && class != H5T_FLOAT) ||
        size > WK_MAX_ITEMSIZE || h5.H5Tget_precision(type) != 8 * size ||
        h5.H5Tget_order(type) == H5T_ORDER_VAX)
        return WICK_NO_DTYPE;
    if (class != H5T_FLOAT) return whole[h5.H5Tget_sign(type) == H5T_SGN_2][size];
    size_t bias = h5.H5Tget_ebias(type);
    return size == 8 && bias == 1023  ? WICK_FLOAT64
           : size == 4 && bias == 127 ? WICK_FLOAT32
           : size == 2 && bias == 15  ? WICK_FLOAT16
           : size == 2 && bias == 127 ? WICK_BFLOAT16
                                      : WICK_NO_DTYPE;
}

static void tell_dims(const hvl_t *scales, size_t count) {
    for (size_t d = 0; d < count; d++) {
        if (scales[d].len)
            tell((wk_hdf5_message){WK_HDF5_DIM, .at = *(hobj_ref_t *)scales[d].p, d}, "", NULL, 0);
        h5.H5free_memory(scales[d].p);
    }
}

static void want(const char *names) {
    char *wanted = helper.request.wanted;
    size_t used = strlen(wanted), room = sizeof helper.request.wanted - used;
    if ((size_t)snprintf(wanted + used, room, ",%s", names) >= room) *wanted = '\0';
}

static bool is_list_of_references(hid_t type) {
    hid_t item = h5.H5Tget_class(type) == H5T_VLEN ? h5.H5Tget_super(type) : H5I_INVALID_HID;
    bool answer =
        h5.H5Tget_class(item) == H5T_REFERENCE && h5.H5Tget_size(item) == sizeof(hobj_ref_t);
    h5.H5Tclose(item);
    return answer;
}

/* Those that are neither numbers nor one text are passed over. One that cannot be read fails, since
 * it may be what says how to unpack the elements. With a context it only looks for coordinates. */
static herr_t tell_attribute(hid_t owner, const char *name, const H5A_info_t *info, void *context) {
    (void)info;
    hid_t attribute = h5.H5Aopen(owner, name, H5P_DEFAULT), stored = h5.H5Aget_type(attribute);
    hid_t type = h5.H5Tget_native_type(stored, H5T_DIR_ASCEND), space = h5.H5Aget_space(attribute);
    size_t count = (size_t)h5.H5Sget_simple_extent_npoints(space), size = h5.H5Tget_size(type);
    wk_hdf5_message message = {WK_HDF5_ATTRIBUTE, type_of(type)};
    bool is_text = h5.H5Tget_class(type) == H5T_STRING && count == 1;
    bool is_dims = strcmp(name, "DIMENSION_LIST") == 0 && is_list_of_references(type);
    bool is_wanted =
        (message.type || is_text || is_dims) && size && count <= WK_HDF5_LARGEST_PAYLOAD / size;
    char *values = is_wanted ? calloc(count * size + 1, 1) : NULL;
    bool ok = stored >= 0 && (!is_wanted || (values && h5.H5Aread(attribute, type, values) >= 0));
    char *own =
        ok && values && is_text && h5.H5Tis_variable_str(type) > 0 ? *(char **)values : NULL;
    const char *text = own ? own : values;
    if (ok && values && context && is_text && strcmp(name, "coordinates") == 0)
        want(text);
    else if (ok && values && !context && is_dims)
        tell_dims((const hvl_t *)values, count);
    else if (ok && values && !context)
        tell(message, name, text, is_text ? strnlen(text, WK_HDF5_LARGEST_PAYLOAD) : count * size);
    h5.H5free_memory(own);
    free(values);
    h5.H5Sclose(space), h5.H5Tclose(type), h5.H5Tclose(stored), h5.H5Aclose(attribute);
    return ok ? 0 : -1;
}

static bool tell_attributes(hid_t owner) {
    return h5.H5Aiterate2(owner, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, tell_attribute, NULL) >= 0;
}

/* The coordinates of the array that is asked for by name are wanted with it. */
static void want_coordinates(hid_t root) {
    char *wanted = helper.request.wanted, *end = strchr(wanted, ',');
    if (!end) return;
    *end = '\0';
    hid_t id = h5.H5Oopen(root, wanted, H5P_DEFAULT);
    *end = ',';
    h5.H5Aiterate2(id, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, tell_attribute, wanted);
    h5.H5Oclose(id);
}

/* ---- Arrays ---- */

typedef struct dataset {
    hid_t id, type, space, creation;
    wk_hdf5_array array;
} dataset;

static bool leave_out(const char *reason, bool holds_numbers) {
    tell((wk_hdf5_message){WK_HDF5_LEFT_OUT, .count = holds_numbers}, reason, NULL, 0);
    return false;
}

static bool read_filters(dataset *self) {
    enum { BLOSC = 32001, ZSTANDARD = 32015 };
    wk_filters *filters = &self->array.filters;
    unsigned flags = 0;
    filters->count = h5.H5Pget_nfilters(self->creation);
    if (filters->count < 0 || filters->count > WK_MOST_FILTERS)
        return leave_out("behind too many filters", true);
    for (int i = 0; i < filters->count; i++) {
        char name[32] = "";
        H5Z_filter_t id = h5.H5Pget_filter2(self->creation, (unsigned)i, &flags, &(size_t){0}, NULL,
                                            sizeof name - 1, name, NULL);
        wk_codec codec = id == H5Z_FILTER_DEFLATE      ? WK_ZLIB
                         : id == H5Z_FILTER_SHUFFLE    ? WK_SHUFFLED
                         : id == H5Z_FILTER_FLETCHER32 ? WK_FLETCHER32
                         : id == BLOSC                 ? WK_BLOSC
                         : id == ZSTANDARD             ? WK_ZSTD
                                                       : WK_STORED;
        if (!codec)
            return leave_out(wk_phrase_of("behind an unknown filter, %s (%d)", name, id).chars,
                             true);
        filters->items[i] = (struct wk_filter){codec, wk_itemsize(self->array.type)};
    }
    h5.H5Pget_chunk_opts(self->creation, &flags);
    return !filters->count || !(flags & H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS) ||
           leave_out("filtered in all chunks but those at its edges", true);
}

static bool read_shape(dataset *self) {
    wk_hdf5_array *array = &self->array;
    H5T_class_t class = h5.H5Tget_class(self->type);
    hsize_t size[WICK_MAX_DIMS], most[WICK_MAX_DIMS];
    if (class == H5T_STRING || class == H5T_REFERENCE)
        return leave_out(class == H5T_STRING ? "text" : "references", false);
    if (h5.H5Sget_simple_extent_type(self->space) == H5S_NULL) return leave_out("null", false);
    if (!(array->type = type_of(self->type)))
        return leave_out(class == H5T_COMPOUND ? "records or complex numbers"
                         : class == H5T_VLEN   ? "ragged"
                                               : "of a type that has no dtype",
                         true);
    array->big_endian = h5.H5Tget_order(self->type) == H5T_ORDER_BE;
    array->ndim = h5.H5Sget_simple_extent_ndims(self->space);
    if (array->ndim < 0 || array->ndim > WICK_MAX_DIMS) return leave_out("of too many dims", true);
    h5.H5Sget_simple_extent_dims(self->space, size, most);
    for (int d = 0; d < array->ndim; d++) {
        array->size[d] = (int64_t)size[d];
        array->unlimited |= (unsigned)(most[d] == H5S_UNLIMITED) << d;
    }
    (void)h5.H5Pget_fill_value(self->creation, self->type, array->fill); /* or there is none */
    return true;
}

static void tell_array(dataset *self, wk_hdf5_layout layout) {
    self->array.layout = layout;
    tell((wk_hdf5_message){WK_HDF5_ARRAY}, "", &self->array, sizeof self->array);
}

/* The call that gives a chunk's place searches all that come before it, but a read of it does not.
 * That fails alike for one that is absent and for a damaged index, which the count tells apart. */
static void tell_places(const dataset *self, uint64_t count, hsize_t written) {
    const wk_hdf5_array *array = &self->array;
    hsize_t at[WICK_MAX_DIMS] = {0};
    for (uint64_t first = 0; first < count && written; first += PLACES_AT_ONCE) {
        wk_hdf5_place places[PLACES_AT_ONCE];
        size_t length = (size_t)wk_min((int64_t)(count - first), PLACES_AT_ONCE);
        wk_helper_allow(PATIENCE_SECONDS);
        for (wk_hdf5_place *place = places; place < places + length; place++) {
            uint32_t skipped = 0;
            helper.probed = memset(place, 0, sizeof *place);
            if (h5.H5Dread_chunk(self->id, H5P_DEFAULT, at, &skipped, place) < 0) place->bytes = 0;
            helper.probed = NULL;
            place->skipped_filters = skipped;
            written -= place->bytes > 0;
            for (int d = array->ndim - 1;
                 d >= 0 && (at[d] += (hsize_t)array->extent[d]) >= (hsize_t)array->size[d]; d--)
                at[d] = 0;
        }
        tell((wk_hdf5_message){WK_HDF5_PLACES, .at = first}, "", places, length * sizeof *places);
    }
    if (written) leave_out("damaged in its index of chunks", true);
}

static void tell_chunks(dataset *self, const char *name) {
    wk_hdf5_array *array = &self->array;
    hsize_t extent[WICK_MAX_DIMS] = {0}, written = 0;
    uint64_t count = 1;
    h5.H5Pget_chunk(self->creation, WICK_MAX_DIMS, extent);
    for (int d = 0; d < array->ndim; d++) {
        array->extent[d] = (int64_t)extent[d];
        if (array->extent[d] > 0 && array->size[d] >= 0)
            count *= (uint64_t)wk_min(wk_ceil_div(array->size[d], array->extent[d]),
                                      WK_HDF5_MOST_CHUNKS + 1);
        count = (uint64_t)wk_min((int64_t)count, WK_HDF5_MOST_CHUNKS + 1);
    }
    const char *wanted = helper.request.wanted;
    if (!read_filters(self)) return;
    if (count > FEW_CHUNKS && array->ndim > 1 && *wanted && !strstr(wanted, wk_base_name(name)))
        tell_array(self, WK_HDF5_UNWANTED);
    else if (count > WK_HDF5_MOST_CHUNKS)
        leave_out(wk_phrase_of("in more than %d chunks", WK_HDF5_MOST_CHUNKS).chars, true);
    else if (h5.H5Dget_num_chunks(self->id, self->space, &written) < 0)
        leave_out("damaged in its index of chunks", true);
    else
        tell_array(self, written ? WK_HDF5_CHUNKED : WK_HDF5_UNWRITTEN),
            tell_places(self, count, written);
}

static void tell_compact(dataset *self) {
    static char elements[64 << 10]; /* the format's limit */
    size_t count = (size_t)h5.H5Sget_simple_extent_npoints(self->space),
           size = h5.H5Tget_size(self->type);
    if (count > sizeof elements / size || count * size > h5.H5Dget_storage_size(self->id) ||
        h5.H5Dread(self->id, self->type, H5S_ALL, H5S_ALL, H5P_DEFAULT, elements) < 0) {
        leave_out("damaged", true);
        return;
    }
    tell_array(self, WK_HDF5_COMPACT);
    tell((wk_hdf5_message){WK_HDF5_ELEMENTS}, "", elements, count * size);
}

static void tell_dataset(hid_t id, const char *name) {
    dataset self = {id, h5.H5Dget_type(id), h5.H5Dget_space(id), h5.H5Dget_create_plist(id)};
    H5D_layout_t layout = h5.H5Pget_layout(self.creation);
    if ((tell_attributes(id) || leave_out("damaged in its attributes", true)) &&
        read_shape(&self)) {
        if (layout == H5D_CHUNKED)
            tell_chunks(&self, name);
        else if (layout == H5D_COMPACT)
            tell_compact(&self);
        else if (layout != H5D_CONTIGUOUS || h5.H5Pget_external_count(self.creation) != 0)
            leave_out("kept in other files", true);
        else if (h5.H5Dget_storage_size(id) == 0)
            tell_array(&self, WK_HDF5_UNWRITTEN);
        else
            self.array.offset = h5.H5Dget_offset(id), tell_array(&self, WK_HDF5_CONTIGUOUS);
    }
    h5.H5Pclose(self.creation), h5.H5Sclose(self.space), h5.H5Tclose(self.type);
}

static herr_t visit(hid_t root, const char *name, const H5L_info_t *link, void *context) {
    (void)context;
    wk_helper_allow(PATIENCE_SECONDS);
    bool is_inside = link->type == H5L_TYPE_HARD || link->type == H5L_TYPE_SOFT;
    hid_t id = is_inside ? h5.H5Oopen(root, name, H5P_DEFAULT) : H5I_INVALID_HID;
    if (id < 0 || h5.H5Iget_type(id) == H5I_DATASET) {
        hobj_ref_t address = 0;
        if (id >= 0 && link->type == H5L_TYPE_HARD) h5.H5Rcreate(&address, id, ".", H5R_OBJECT, -1);
        tell((wk_hdf5_message){WK_HDF5_VARIABLE, .at = address}, name, NULL, 0);
        if (id >= 0)
            tell_dataset(id, name);
        else
            leave_out(link->type == H5L_TYPE_HARD ? "damaged" : "a link that leads out of the file",
                      true);
    }
    h5.H5Oclose(id);
    return 0;
}

void wk_serve_hdf5(int socket) {
    static const H5FD_class_t driver = {
#ifdef H5FD_CLASS_VERSION
        .version = H5FD_CLASS_VERSION,
        .value = H5_VFD_RESERVED + 1,
#endif
        .name = "wick",
        .maxaddr = INT64_MAX,
        .fc_degree = H5F_CLOSE_STRONG,
        .open = open_file,
        .close = close_file,
        .get_eoa = get_end,
        .set_eoa = set_end,
        .get_eof = get_size,
        .read = read_file,
        .write = write_nothing,
        .fl_map = H5FD_FLMAP_DICHOTOMY};
    static char unsent[64 << 10];
    if (!(helper.socket = fdopen(socket, "w")) ||
        setvbuf(helper.socket, unsent, _IOFBF, sizeof unsent))
        return;
    h5.H5open();
    h5.H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    h5.H5PLset_loading_state(0);
    hid_t access = h5.H5Pcreate(*h5.H5P_CLS_FILE_ACCESS_ID_g);
    if (h5.H5Pset_driver(access, h5.H5FDregister(&driver), NULL) < 0) return;
    while (!helper.is_open) {
        await(&helper.request, sizeof helper.request);
        wk_helper_allow(PATIENCE_SECONDS);
        hid_t id = h5.H5Fopen("file", 0 /* to read */, access);
        want_coordinates(id);
        bool is_listed = id >= 0 && tell_attributes(id) &&
                         h5.H5Lvisit(id, H5_INDEX_CRT_ORDER, H5_ITER_INC, visit, NULL) >= 0;
        tell((wk_hdf5_message){WK_HDF5_DONE},
             is_listed ? ""
             : id < 0  ? "it is cut short or damaged, or too new for this libhdf5"
                       : "its list of arrays is damaged",
             NULL, 0);
        (void)fflush(helper.socket);
        h5.H5Fclose(id);
    }
}
