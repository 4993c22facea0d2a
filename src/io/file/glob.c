#include "io/file/glob.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "io/open.h"
#include "io/report.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_MATCHES = 1 << 20 };

static const char wildcards[] = "*?[", digits[] = "0123456789";

void wk_paths_free(wk_paths *paths) {
    for (int64_t i = 0; i < paths->count; i++) free(paths->items[i]);
    free((void *)paths->items);
    *paths = (wk_paths){0};
}

/* Adds the three strings as one. */
static bool add_path(wk_paths *paths, const char *folder, const char *name, const char *end) {
    if (paths->count == MAX_MATCHES)
        return wk_fail(WICK_ERROR_OVERFLOW, "more than %d files match", MAX_MATCHES);
    if (!wk_make_room((void *)&paths->items, paths->count, sizeof(char *))) return false;
    char *path = wk_new_string("%s%s%s", folder, name, end);
    if (path) paths->items[paths->count++] = path;
    return path != NULL;
}

bool wk_each_name(int folder, bool (*visit)(void *context, const char *name), void *context) {
    int own = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *stream = own < 0 ? NULL : fdopendir(own);
    bool ok = stream;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this stream
    for (const struct dirent *file; ok && (errno = 0, file = readdir(stream));)
        ok = wk_lists_word(". ..", file->d_name) || visit(context, file->d_name);
    if (!stream || (ok && errno)) ok = wk_fail_errno("list");
    if (own >= 0) (void)(stream ? closedir(stream) : close(own));
    return ok;
}

/* Of one folder, for what lies between two slashes of a pattern. */
typedef struct search {
    wk_paths *found;
    const char *part;
    bool is_last;
    const char *folder; /* is empty or ends in a slash */
    int fd;
} search;

static bool add_match(const search *s, const char *name) {
    /* A bare dash would be stdin. */
    if (s->is_last)
        return add_path(s->found, *s->folder || strcmp(name, "-") != 0 ? s->folder : "./", name,
                        "");
    struct stat status;
    if (fstatat(s->fd, name, &status, 0) != 0 || !S_ISDIR(status.st_mode)) return true;
    return add_path(s->found, s->folder, name, "/");
}

static bool add_if_matching(void *context, const char *name) {
    const search *s = context;
    bool matches;
    return wk_match(s->part, name, WK_FILE_PATTERN, &matches) && (!matches || add_match(s, name));
}

/* A file that is named as the part is its only match. */
static bool add_matches(search s, const wick_load_opts *opts) {
    bool is_literal = !strpbrk(s.part, wildcards), ok;
    if (is_literal && !s.is_last) return add_path(s.found, s.folder, s.part, "/");
    const char *path = *s.folder ? s.folder : ".";
    struct stat status;
    if ((s.fd = wk_open_path(path, opts)) < 0)
        ok = wk_is_missing(errno) || wk_fail_errno("list");
    else if (fstatat(s.fd, s.part, &status, AT_SYMLINK_NOFOLLOW) == 0)
        ok = add_match(&s, s.part);
    else
        ok = is_literal || errno == ENOTDIR || wk_each_name(s.fd, add_if_matching, &s);
    if (s.fd >= 0) close(s.fd);
    if (!ok && wick_error_code() == WICK_ERROR_IO) wk_error_prefix(path);
    return ok;
}

/* Goes down one part at a time, cutting `pattern` up. */
static bool expand(char *pattern, const wick_load_opts *opts, wk_paths *found) {
    bool ok = add_path(found, "", "", "");
    while (ok && pattern) {
        const char *part = strsep(&pattern, "/");
        wk_paths folders = *found;
        *found = (wk_paths){0};
        for (int64_t i = 0; ok && i < folders.count; i++)
            ok = wk_checkpoint(i, folders.count) &&
                 add_matches((search){found, part, !pattern, folders.items[i]}, opts);
        wk_paths_free(&folders);
    }
    return ok;
}

/* Runs of digits compare as numbers, so 02 ties with 2. */
static int compare_naturally(const char *a, const char *b) {
    while (*a && *b) {
        size_t a_length = 1, b_length = 1;
        if (strchr(digits, *a) && strchr(digits, *b)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            a_length = strspn(a, digits);
            b_length = strspn(b, digits);
            if (a_length != b_length) return a_length < b_length ? -1 : 1;
        }
        int order = memcmp(a, b, a_length);
        if (order) return order;
        a += a_length;
        b += b_length;
    }
    return strcmp(a, b);
}

static int compare_paths(const void *first, const void *second) {
    const char *a = *(char *const *)first, *b = *(char *const *)second;
    int order = compare_naturally(a, b);
    return order ? order : strcmp(a, b);
}

bool wk_glob(const char *word, const wick_load_opts *opts, wk_paths *found, const char **name) {
    /* The longest start that matches wins, since a file's name may hold colons too. */
    for (const char *end = word + strlen(word); end;) {
        size_t length = (size_t)(end - word);
        if (strcspn(word, wildcards) >= length) return add_path(found, "", word, "");
        char *pattern = wk_new_string("%.*s", (int)length, word);
        bool ok = pattern && expand(pattern, opts, found);
        free(pattern);
        if (!ok) return false;
        if (found->count > 0) {
            qsort((void *)found->items, (size_t)found->count, sizeof(char *), compare_paths);
            if (*end) *name = end + 1;
            return true;
        }
        wk_paths_free(found);
        end = opts->name ? NULL : memrchr(word, ':', length);
    }
    return wk_fail(WICK_ERROR_IO, "no file matches '%s'", word);
}
