/* Handles in a list by age and a tree by serial, under one lock. */
#include "daemon/registry.h"

#include <inttypes.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/random.h>
#include <unistd.h>
#include <wick/runtime.h>

#include "daemon/clock.h"

static const handle_kind *const kinds[] = {&tensor_kind, &function_kind, &module_kind,
                                           &optimizer_kind};

enum { EPOCH_DIGITS = 12, MAX_SERIAL_DIGITS = 18 };

/* A handle's record, node and line of output, with the headers of a tensor, take about this much.
 * The first go uncounted, so that a tensor as large as the budget can have one. */
enum { HANDLE_BYTES = 512, UNCOUNTED_HANDLES = 1024 };

typedef struct record {
    uint64_t serial; /* first, as the key */
    const handle_kind *kind;
    void *object;
    origins *from;
    pipe_id pipe;
    double made_at, used_at;
    size_t counted_bytes;
    TAILQ_ENTRY(record) peers;
    char scope[]; /* empty for none */
} record;

typedef TAILQ_HEAD(record_list, record) record_list;

struct registry {
    pthread_mutex_t lock;
    char epoch[EPOCH_DIGITS + 1];
    uint64_t last_serial;
    record_list records, removed; /* the latter since the lock was taken */
    void *tree;
    atomic_size_t alive;
};

registry *registry_new(void) {
    registry *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    pthread_mutex_init(&self->lock, NULL);
    TAILQ_INIT(&self->records);
    TAILQ_INIT(&self->removed);
    uint64_t epoch;
    if (getrandom(&epoch, sizeof epoch, GRND_NONBLOCK) != sizeof epoch)
        epoch = (uint64_t)time(NULL) << 16 ^ (uint64_t)getpid();
    snprintf(self->epoch, sizeof self->epoch, "%012" PRIx64, epoch & 0xffffffffffff);
    return self;
}

void registry_free(registry *self) {
    registry_clear(self, NULL);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

static int compare_serials(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void remove_record(registry *self, record *held) {
    tdelete(held, &self->tree, compare_serials);
    TAILQ_REMOVE(&self->records, held, peers);
    TAILQ_INSERT_HEAD(&self->removed, held, peers);
    self->alive--;
}

/* Releasing an object can take long, so what was removed is released outside the lock. */
static void unlock(registry *self) {
    record *next = TAILQ_FIRST(&self->removed);
    TAILQ_INIT(&self->removed);
    pthread_mutex_unlock(&self->lock);
    for (record *removed; (removed = next); free(removed)) {
        next = TAILQ_NEXT(removed, peers);
        removed->kind->release(removed->object);
        origins_release(removed->from);
        wick_memory_release(removed->counted_bytes);
    }
}

const handle_kind *handle_kind_of(const char *word) {
    for (size_t i = 0; i < sizeof kinds / sizeof(handle_kind *); i++) {
        size_t length = strlen(kinds[i]->scheme);
        if (strncmp(word, kinds[i]->scheme, length) == 0 && strncmp(word + length, "://", 3) == 0)
            return kinds[i];
    }
    return NULL;
}

bool is_handle(const char *word) { return handle_kind_of(word); }

/* A handle's serial, or 0 if the word is not one. */
static uint64_t parse(const char *word, const char **epoch) {
    if (!is_handle(word)) return 0;
    *epoch = strchr(word, ':') + strlen("://");
    if (strspn(*epoch, "0123456789abcdef") != EPOCH_DIGITS || (*epoch)[EPOCH_DIGITS] != '-')
        return 0;
    const char *digits = *epoch + EPOCH_DIGITS + 1;
    size_t count = strspn(digits, "0123456789");
    return digits[count] || count > MAX_SERIAL_DIGITS ? 0 : strtoull(digits, NULL, 10);
}

static record *record_of(registry *self, uint64_t serial) {
    record **node = (record **)tfind(&serial, &self->tree, compare_serials);
    return node ? *node : NULL;
}

/* A living handle's record. */
static record *find(registry *self, const char *word, problem *why) {
    const char *epoch;
    uint64_t serial = parse(word, &epoch);
    if (serial == 0) return problem_null(why, "malformed handle: '" WORD "'", word);
    if (!self || memcmp(epoch, self->epoch, EPOCH_DIGITS) != 0)
        return problem_null(
            why, "unknown handle %s: it is from an earlier daemon, or one on another socket", word);
    record *held = record_of(self, serial);
    if (held && held->kind == handle_kind_of(word)) return held;
    bool was_made = serial <= self->last_serial && !held;
    return problem_null(why, "unknown handle %s: it was %s", word,
                        was_made ? "freed" : "never made");
}

static handle name_of(const registry *self, const record *held) {
    handle name = {.serial = held->serial};
    snprintf(name.text, sizeof name.text, "%s://%s-%" PRIu64, held->kind->scheme, self->epoch,
             held->serial);
    return name;
}

bool registry_add(registry *self, const handle_kind *kind, void *object, origins *from,
                  const char *scope, pipe_id pipe, handle *made, problem *why) {
    size_t scope_size = scope ? strlen(scope) + 1 : 1;
    record *added = malloc(sizeof *added + scope_size);
    if (!added) return problem_set(why, "out of memory");
    size_t counted = self->alive < UNCOUNTED_HANDLES ? 0 : HANDLE_BYTES + scope_size;
    if (counted && wick_memory_reserve(counted) != WICK_OK) {
        free(added);
        return false;
    }
    double now = clock_now();
    *added = (record){0,    kind,           object,         from,
                      pipe, .made_at = now, .used_at = now, .counted_bytes = counted};
    memcpy(added->scope, scope ? scope : "", scope_size);

    pthread_mutex_lock(&self->lock);
    added->serial = self->last_serial + 1;
    bool fits = tsearch(added, &self->tree, compare_serials);
    if (fits) {
        kind->retain(object);
        origins_retain(from);
        TAILQ_INSERT_TAIL(&self->records, added, peers);
        *made = name_of(self, added);
        self->last_serial++;
        self->alive++;
    } else {
        wick_memory_release(counted);
        free(added);
    }
    unlock(self);
    return fits || problem_set(why, "out of memory");
}

void *registry_get(registry *self, const handle_kind *kind, const char *word, origins **from,
                   problem *why) {
    if (handle_kind_of(word) != kind)
        return problem_null(why, "wrong kind of handle: " WORD " is not %s://", word, kind->scheme);
    if (!self) return find(NULL, word, why);
    pthread_mutex_lock(&self->lock);
    record *held = find(self, word, why);
    void *object = held ? held->object : NULL;
    if (held) {
        kind->retain(object);
        *from = origins_retain(held->from);
        held->used_at = clock_now();
    }
    unlock(self);
    return object;
}

bool registry_remove(registry *self, const char *const *words, size_t count, problem *why) {
    if (!self) return count == 0 || find(NULL, words[0], why);
    pthread_mutex_lock(&self->lock);
    bool alive = true;
    for (size_t i = 0; alive && i < count; i++) alive = find(self, words[i], why);
    for (size_t i = 0; alive && i < count; i++) {
        problem named_twice;
        record *held = find(self, words[i], &named_twice);
        if (held) remove_record(self, held);
    }
    unlock(self);
    return alive;
}

void registry_consume(registry *self, const char *word, pipe_id pipe) {
    if (pipe.inode == 0) return;
    problem dead;
    pthread_mutex_lock(&self->lock);
    record *held = find(self, word, &dead);
    if (held && held->pipe.inode == pipe.inode && held->pipe.device == pipe.device)
        remove_record(self, held);
    unlock(self);
}

void registry_drop(registry *self, uint64_t serial) {
    pthread_mutex_lock(&self->lock);
    record *held = record_of(self, serial);
    if (held) remove_record(self, held);
    unlock(self);
}

void registry_clear(registry *self, const char *scope) {
    pthread_mutex_lock(&self->lock);
    for (record *next = TAILQ_FIRST(&self->records), *held; (held = next);) {
        next = TAILQ_NEXT(held, peers);
        if (!scope || strcmp(held->scope, scope) == 0) remove_record(self, held);
    }
    unlock(self);
}

size_t registry_count(registry *self) { return self->alive; }

void registry_each(registry *self, void (*visit)(void *context, const handle_info *info),
                   void *context) {
    pthread_mutex_lock(&self->lock);
    for (record *held = TAILQ_FIRST(&self->records); held; held = TAILQ_NEXT(held, peers)) {
        handle_info info = {name_of(self, held), held->kind,
                            held->object,        held->kind->bytes(held->object),
                            held->made_at,       held->used_at};
        visit(context, &info);
    }
    unlock(self);
}
