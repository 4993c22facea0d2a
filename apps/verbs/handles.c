/* Verbs that list and free handles. */
#include <inttypes.h>
#include <string.h>
#include <unistd.h>
#include <wick/fusion.h>

#include "daemon/clock.h"
#include "verbs/verbs.h"

typedef struct listing {
    text *out;
    size_t rows;
    text shape;                    /* of the row at hand */
    int handle_width, shape_width; /* of the columns */
} listing;

static int64_t seconds_since(double moment) { return (int64_t)(clock_now() - moment); }

static const char *shape_of(listing *list, const handle_info *info) {
    if (info->kind != &tensor_kind) return "null";
    list->shape.size = 0;
    text_put_sizes(&list->shape, wick_sym_shape(info->object));
    list->out->failed |= list->shape.failed;
    return list->shape.failed ? "" : list->shape.data;
}

static const char *type_of(const handle_info *info) {
    return info->kind == &tensor_kind ? wick_dtype_name(wick_dtype_of(info->object))
                                      : info->kind->noun;
}

static const char *state_of(const handle_info *info) {
    return wick_residence_name(info->kind == &tensor_kind ? wick_residence_of(info->object)
                                                          : WICK_RESIDENT);
}

static const char *device_of(const handle_info *info) {
    const char *device = info->kind->device(info->object);
    return device ? device : "cpu";
}

static void put_object(void *context, const handle_info *info) {
    listing *list = context;
    text_print(list->out,
               "%s{\"handle\":\"%s\",\"shape\":%s,\"dtype\":\"%s\",\"bytes\":%" PRId64
               ",\"age_secs\":%" PRId64 ",\"idle_secs\":%" PRId64
               ",\"state\":\"%s\",\"device\":\"%s\"}",
               list->rows++ ? "," : "", info->name.text, shape_of(list, info), type_of(info),
               info->bytes, seconds_since(info->made_at), seconds_since(info->used_at),
               state_of(info), device_of(info));
}

static void widen(int *width, size_t length) {
    if ((int)length > *width) *width = (int)length;
}

static void measure_row(void *context, const handle_info *info) {
    listing *list = context;
    widen(&list->shape_width, strlen(shape_of(list, info)));
    widen(&list->handle_width, strlen(info->name.text));
}

static void put_row(void *context, const handle_info *info) {
    listing *list = context;
    text_print(list->out, "%-*s  %-*s  %-8s  %" PRId64 "  %" PRId64 "s  %" PRId64 "s  %s  %s\n",
               list->handle_width, info->name.text, list->shape_width, shape_of(list, info),
               type_of(info), info->bytes, seconds_since(info->made_at),
               seconds_since(info->used_at), state_of(info), device_of(info));
}

static bool run_tensors(command *self) {
    registry *handles = command_handles(self);
    listing list = {.out = &self->out};
    if (command_flag(self, "json")) {
        text_put(&self->out, "[");
        if (handles) registry_each(handles, put_object, &list);
        text_put(&self->out, "]\n");
    } else if (handles) {
        registry_each(handles, measure_row, &list);
        registry_each(handles, put_row, &list);
    }
    text_free(&list.shape);
    return true;
}

const verb verb_tensors = {
    .schema = {.name = "tensors",
               .summary = "List the handles that the daemon holds, oldest first.",
               .details = "The columns are handle, shape, dtype, bytes, seconds since it was made, "
                          "seconds since it was used, state (pending, resident, mapped, "
                          "moved_out or meta) and device. A meta tensor holds 0 bytes. A function "
                          "has the shape null, the dtype function, and the bytes of its constants. "
                          "Modules and optimizers are listed likewise.",
               .example =
                   "x=$(torch zeros 2,3); torch tensors | grep \"^$x \" | awk '{print $2, $3, $4}'",
               .example_output = "[2,3] float32 24"},
    PARAMS(OPTION("json", BOOL, "print a JSON list of objects")),
    .need = USES_DAEMON,
    .only_looks = true,
    .run = run_tensors,
};

/* Leaves the handles in `words`. Stdin is read before the daemon is looked for, since the command
 * that writes to it may be starting one. */
static bool prepare_free(command *self) {
    const char *scope = command_string(self, "scope");
    int ways = command_flag(self, "all") + (scope != NULL) + (self->words.count > 0);
    if (ways > 1)
        return problem_set(&self->why, "--all, --scope and handles are mutually exclusive");
    if (scope && !*scope) return problem_set(&self->why, "--scope needs a name");
    bool dash = self->words.count == 1 && strcmp(self->words.items[0], "-") == 0;
    if (ways == 1 && !dash) return true;
    if ((dash || !invocation_on_terminal(self->call, STDIN_FILENO)) && !command_read_lines(self))
        return false;
    self->words = self->piped;
    /* An empty pipe is a filter that matched nothing. */
    return self->words.count > 0 || dash || self->call->around.stdin_pipe.inode != 0 ||
           problem_set(&self->why, "pass handles as arguments, pipe them in, or use --all");
}

static bool run_free(command *self) {
    registry *handles = command_handles(self);
    const char *scope = command_string(self, "scope");
    if (!scope && !command_flag(self, "all"))
        return registry_remove(handles, self->words.items, self->words.count, &self->why);
    if (handles) registry_clear(handles, scope);
    return true;
}

const verb verb_free = {
    .schema = {.name = "free",
               .summary = "Free handles.",
               .details = "If one of them is dead, none is freed. Memory is returned once no other "
                          "handle views it.",
               .example = "x=$(WICK_SCOPE=job torch ones 3); torch free --scope job; torch value "
                          "$x 2>&1 | grep -o 'it was freed'",
               .example_output = "it was freed"},
    .words = "[HANDLE...]",
    .max_words = SIZE_MAX,
    .prepare = prepare_free,
    PARAMS(OPTION("all", BOOL, "free every handle"),
           OPTION("scope", STRING, "free those made while WICK_SCOPE had this value")),
    .need = USES_DAEMON,
    .frees = true,
    .run = run_free,
};
