/* What a command holds: its memory, its objects, its arguments and its failure. */
#include "command/command.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wick/fusion.h>

struct allocation {
    allocation *next;
    max_align_t memory[];
};

void *command_allocate(command *self, size_t count, size_t size) {
    size_t bytes;
    bool fits = !__builtin_mul_overflow(count, size, &bytes) && bytes < PTRDIFF_MAX / 2;
    allocation *block = fits ? calloc(1, sizeof *block + bytes) : NULL;
    if (!block) return problem_null(&self->why, "out of memory");
    block->next = self->allocations;
    self->allocations = block;
    return block->memory;
}

char *command_copy(command *self, const char *bytes, size_t count) {
    char *copy = command_allocate(self, count + 1, 1);
    return copy ? memcpy(copy, bytes, count) : NULL;
}

char *command_format(command *self, const char *format, ...) {
    va_list arguments;
    char *made;
    va_start(arguments, format);
    int length = vasprintf(&made, format, arguments);
    va_end(arguments);
    if (length < 0) return problem_null(&self->why, "out of memory");
    char *copy = command_copy(self, made, (size_t)length);
    free(made);
    return copy;
}

wick_tensor *command_own(command *self, wick_tensor *tensor) {
    tensor = wick_own(self->temporaries, tensor);
    if (!tensor) command_fail_as_library(self);
    return tensor;
}

struct held_object {
    held_object *next;
    void *object;
    void (*release)(void *object);
};

void *command_hold(command *self, void *object, void (*release)(void *object)) {
    held_object *link = object ? command_allocate(self, 1, sizeof *link) : NULL;
    if (!link) {
        command_fail_as_library(self);
        if (object) release(object);
        return NULL;
    }
    *link = (held_object){self->held, object, release};
    self->held = link;
    return object;
}

static void free_archive(void *archive) { wick_archive_free(archive); }

wick_archive *command_own_archive(command *self, wick_archive *archive) {
    return command_hold(self, archive, free_archive);
}

wick_archive *command_archive_of(command *self, const char *name, wick_tensor *tensor) {
    wick_archive *archive = tensor ? command_own_archive(self, wick_archive_new()) : NULL;
    return archive && command_check(self, wick_archive_add(archive, name, tensor)) ? archive : NULL;
}

wick_sym_context *command_symbols(command *self) {
    if (!self->symbols) self->symbols = wick_sym_context_new();
    return self->symbols;
}

void command_warn(void *context, const char *line) {
    command *self = context;
    text_print(&self->warnings, "torch %s: warning: %s\n", self->verb.schema.name, line);
}

enum { LARGEST_SHOWN = 3 };

/* `context` is the largest so far, in falling order. The size of a pending tensor is not memory. */
static void keep_largest(void *context, const handle_info *info) {
    handle_info *largest = context;
    if (info->kind == &tensor_kind && wick_residence_of(info->object) == WICK_PENDING) return;
    for (int i = 0; i < LARGEST_SHOWN; i++) {
        if (info->bytes <= largest[i].bytes) continue;
        memmove(largest + i + 1, largest + i, (size_t)(LARGEST_SHOWN - 1 - i) * sizeof *largest);
        largest[i] = *info;
        return;
    }
}

static void name_largest_handles(command *self) {
    handle_info largest[LARGEST_SHOWN] = {0};
    registry_each(self->daemon->handles, keep_largest, largest);
    for (int i = 0; i < LARGEST_SHOWN && largest[i].bytes > 0; i++)
        problem_add(&self->why, "%s %s (%lld bytes)",
                    i ? "," : "; the largest handles:", largest[i].name.text,
                    (long long)largest[i].bytes);
}

bool command_fail_as_library(command *self) {
    if (*self->why.text) return false; /* a callback of ours failed, and knows the real cause */
    const char *cause = wick_error_message(), *name = verb_name_in_group(&self->verb);
    if (!name) name = self->verb.schema.name;
    size_t length = strlen(name);
    if (strncmp(cause, name, length) == 0 && strncmp(cause + length, ": ", 2) == 0)
        cause += length + 2;
    problem_set(&self->why, "%s", cause);
    if (wick_error_code() == WICK_ERROR_MEMORY && self->daemon) name_largest_handles(self);
    return false;
}

argument *command_argument(const command *self, const char *name) {
    for (argument *each = self->arguments; each < self->arguments + self->argument_count; each++)
        if (strcmp(each->param->name, name) == 0) return each;
    return NULL;
}

wick_value command_value(const command *self, const char *name) {
    const argument *found = command_argument(self, name);
    return found ? found->value : WICK_UNSET;
}

word_list command_words(const command *self, const char *name) {
    const argument *found = command_argument(self, name);
    return found ? found->words : (word_list){0};
}

const wick_arg *command_args(command *self, size_t *count) {
    wick_arg *args = command_allocate(self, self->own_count, sizeof *args);
    *count = 0;
    for (size_t i = 0; args && i < self->own_count; i++) {
        const argument *given = &self->arguments[i];
        if (given->value.kind != WICK_VALUE_UNSET)
            args[(*count)++] = (wick_arg){given->param->name, given->value};
    }
    return args;
}

void command_release(command *self) {
    for (; self->held; self->held = self->held->next) self->held->release(self->held->object);
    wick_scope_free(self->temporaries);
    origins_release(self->passed_on);
    self->temporaries = NULL;
    self->function = NULL;
    self->module = NULL;
    self->optimizer = NULL;
    self->passed_on = NULL;
    text_free(&self->reals);
    self->labels = (labels){0};
    self->checkpoints = NULL;
    self->from = NULL;
    for (size_t i = 0; i < self->argument_count; i++) self->arguments[i].is_resolved = false;
}

void command_end(command *self) {
    text_free(&self->out);
    text_free(&self->warnings);
    text_free(&self->unsent);
    text_free(&self->given);
    text_free(&self->inputs);
    wick_sym_context_free(self->symbols);
    while (self->allocations) {
        allocation *next = self->allocations->next;
        free(self->allocations);
        self->allocations = next;
    }
}
