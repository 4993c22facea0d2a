/* Finding a store's groups and arrays. A link to a folder is not followed. */
#include "io/formats/zarr/zarr.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "io/report.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { DEEPEST = 32, LARGEST_DOCUMENT = 100000000 };

typedef struct document {
    char *text; /* NULL if there is no such file */
    struct stat status;
} document;

static wk_scanner scanner_of(document own) {
    return own.text ? (wk_scanner){own.text, own.text, own.text + own.status.st_size}
                    : (wk_scanner){0};
}

/* Free its text even after a failure. */
static bool read_document(int folder, const char *name, document *own) {
    *own = (document){0};
    int fd = openat(folder, name, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0) return errno == ENOENT || wk_fail_errno("open");
    bool ok = (fstat(fd, &own->status) == 0 || wk_fail_errno("read")) &&
              (own->status.st_size <= LARGEST_DOCUMENT ||
               wk_fail(WICK_ERROR_OVERFLOW, "its %s is too large", name)) &&
              (own->text = wk_malloc((size_t)own->status.st_size + 1)) &&
              wk_read_at(fd, 0, (uint64_t)own->status.st_size, own->text);
    close(fd);
    return ok;
}

static bool has(int folder, const char *name) { return faccessat(folder, name, F_OK, 0) == 0; }

bool wk_is_zarr(int fd) { return has(fd, "zarr.json") || has(fd, ".zgroup") || has(fd, ".zarray"); }

static bool read_old_attributes(int folder, wk_variable *variable, const wk_chunked *array) {
    document own;
    bool ok = read_document(folder, ".zattrs", &own) &&
              wk_read_zarr_attributes(variable, scanner_of(own), array ? array->ndim : 0,
                                      array ? array->type : 0);
    free(own.text);
    return ok;
}

/* Only xarray, which names the dims, means "missing" by the fill value of version 2. */
static void settle_old_fill(wk_variable *variable) {
    if (variable->dims[0] || !variable->attribute_count ||
        strcmp(variable->attributes[0]->name, "_FillValue") != 0)
        return;
    free(variable->attributes[0]);
    memmove((void *)variable->attributes, (void *)(variable->attributes + 1),
            (size_t)--variable->attribute_count * sizeof(wk_attribute *));
}

static bool add_array(wk_dataset *self, int folder, wk_span name, document own, int version) {
    struct wk_found *found = wk_add_found(self, name);
    wk_zarr_array *made =
        found ? wk_chunked_new(sizeof *made, &wk_zarr_class, &self->file, self->archive->path, name)
              : NULL;
    if (!made) return false;
    made->document = version == 2 ? ".zarray" : "zarr.json";
    made->described = own.status;
    if ((made->folder = wk_new_string("%s%s", found->name, name.length ? "/" : "")) &&
        wk_describe_zarr_array(made, found->variable, scanner_of(own), version) &&
        (version == 3 || read_old_attributes(folder, found->variable, &made->array))) {
        if (version == 2) settle_old_fill(found->variable);
        return (found->array = &made->array);
    }
    wk_chunked_release(&made->array);
    return name.length &&
           (wick_error_code() == WICK_ERROR_DTYPE ? wk_archive_skip(self->archive, name, "text")
                                                  : wk_archive_skip_failed(self->archive, name));
}

static bool list_node(wk_dataset *self, int folder, const char *name, int depth);

static bool list_child(wk_dataset *self, int folder, const char *group, const char *own,
                       int depth) {
    int child = openat(folder, own, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (child < 0) return errno == ENOTDIR || errno == ENOENT || wk_fail_errno("open");
    struct stat status;
    char *name = wk_new_string("%s%s%s", group, *group ? "/" : "", own);
    bool is_link =
        fstatat(folder, own, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISLNK(status.st_mode);
    bool ok =
        name &&
        (!wk_is_zarr(child) ||
         (is_link ? wk_archive_skip_tensor(self->archive, wk_span_of(name), "a link to a folder")
                  : list_node(self, child, name, depth)));
    free(name);
    close(child);
    return ok;
}

static int is_visible(const struct dirent *file) { return file->d_name[0] != '.'; }

static bool list_children(wk_dataset *self, int folder, const char *group, int depth) {
    struct dirent **files;
    int count = scandirat(folder, ".", &files, is_visible, versionsort);
    if (count < 0) return wk_fail_errno("list");
    bool ok = true;
    for (int i = 0; i < count; free(files[i++]))
        ok = ok && wk_checkpoint(i, count) &&
             list_child(self, folder, group, files[i]->d_name, depth + 1);
    free((void *)files);
    return ok;
}

static bool list_node(wk_dataset *self, int folder, const char *name, int depth) {
    if (depth > DEEPEST || strlen(name) > WK_MAX_NAME_BYTES)
        return wk_fail(WICK_ERROR_OVERFLOW,
                       "its groups are more than %d deep, or their names too long", DEEPEST);
    int version = has(folder, "zarr.json") ? 3 : 2;
    document own;
    wk_scanner m[2] = {0};
    bool ok =
        read_document(folder, version == 3 ? "zarr.json" : ".zarray", &own) &&
        (version == 2 ||
         wk_pick_members(scanner_of(own), (const char *[]){"node_type", "attributes", NULL}, m));
    if (!ok) {
        ok = *name && wk_archive_skip_failed(self->archive, wk_span_of(name));
    } else if (own.text && !wk_is_string(m[0], "group")) {
        ok = add_array(self, folder, wk_span_of(name), own, version);
    } else {
        ok = (*name || (version == 3 ? wk_read_zarr_attributes(self->globals, m[1], 0, 0)
                                     : read_old_attributes(folder, self->globals, NULL))) &&
             list_children(self, folder, name, depth);
    }
    free(own.text);
    return ok;
}

static void close_store(void *store) {
    close(((wk_zarr_store *)store)->folder);
    free(store);
}

bool wk_list_zarr(wick_archive *archive, int fd) {
    wk_zarr_store *store = wk_malloc(sizeof *store);
    if (!store) return false;
    clock_gettime(CLOCK_REALTIME, &store->opened);
    store->folder = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    wk_source file = {(const char *)store};
    if ((store->folder < 0 && !wk_fail_errno("open")) ||
        !(file.storage = wk_storage_wrap(store, sizeof *store, true, close_store, store))) {
        close_store(store);
        return false;
    }
    wk_dataset self;
    bool ok = wk_begin_dataset(&self, archive, &file) && list_node(&self, fd, "", 0);
    wk_source_close(&file);
    return wk_finish_dataset(&self, ok);
}

const wk_format wk_zarr_format = {"zarr", .is_gridded = true, .has_metadata = true};
