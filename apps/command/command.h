/* A command's state, and what a verb may ask of it. */
#pragma once

#include <wick/archive.h>
#include <wick/function.h>
#include <wick/nn.h>
#include <wick/scope.h>
#include <wick/sym.h>

#include "command/text.h"
#include "command/verb.h"
#include "daemon/state.h"
#include <fnmatch.h>
#include <string.h>

/* The user's process. */
typedef struct client client;
struct client {
    /* Sends a message, and with `answer` waits for its reply, whose data lasts until the next. */
    bool (*send)(client *self, const message *order, reply *answer);
    /* Whether anybody still waits for the command. NULL in the user's own process. */
    bool (*is_waiting)(client *self);
};

typedef struct word_list {
    const char **items;
    size_t count;
} word_list;

typedef struct argument {
    const wick_param *param;
    word_list words; /* as given: none, one, or for a list of tensors any number */
    wick_value value;
    bool is_resolved; /* ahead of its turn, in this attempt */
} argument;

/* The tensor that one of its words became, or NULL if that became none. */
static inline wick_tensor **argument_tensor(argument *given, size_t word) {
    if (given->value.kind == WICK_VALUE_TENSOR) return &given->value.as.tensor;
    if (given->value.kind != WICK_VALUE_TENSORS) return NULL;
    return (wick_tensor **)given->value.as.tensors + word;
}

/* What --tsv prints before each row of a result. */
typedef struct labels {
    const char *const *items;
    int64_t count;
    bool are_numbers;
    bool head_columns; /* they are printed above the columns too */
} labels;

typedef struct allocation allocation;
typedef struct checkpoint checkpoint;
typedef struct held_object held_object;

struct command {
    client *client;
    const invocation *call;
    daemon_state *daemon; /* NULL in a command's own process */

    verb verb;
    bool wants_help;
    argument *arguments; /* the verb's own parameters in order, then any output flags */
    size_t own_count, argument_count;
    word_list words; /* all that is not a flag */
    word_list piped; /* the lines of stdin, if it was read for operands */
    /* With `cat` set, an operand that is a pattern is shards, as is one that has `more_paths`. */
    wick_load_opts shards;

    const char *const *operand_names; /* that were taken off NAME=T, ending with NULL */

    /* These are released with the temporaries. */
    labels labels;
    checkpoint *checkpoints;  /* among the operands: see each.h */
    const wick_archive *from; /* a formula's */
    /* Where the first operand is from, if dims.h has resolved it; and then its keys, or NULL. */
    const wick_archive *dataset;
    const wick_entry *variable;
    const wick_keys *keys;

    problem why;
    bool says_no;  /* a gate that did its work, and whose answer is no */
    text out;      /* bound for stdout; what is still here when the command fails is dropped */
    text warnings; /* bound for stderr, likewise */
    text unsent;   /* bound for a stream that is being saved to, likewise */
    text reals;    /* that rows.c has yet to put into `out` */
    text given;    /* notes of the handles that it has made */
    wick_scope *temporaries;
    held_object *held;
    wick_function *function;   /* that it was given or has made, and holds */
    wick_module *module;       /* likewise */
    wick_optimizer *optimizer; /* likewise */
    wick_sym_context *symbols; /* made when first needed */
    text inputs;        /* an input_file for each that it has read, or that a handle came from */
    origins *passed_on; /* those, for its own handles; released with the temporaries */
    allocation *allocations;

    double work_began_at, checked_at;
    bool wrote_stdout;
    int attempts; /* in a crowded daemon, `run` may fail for want of room and be called again */
};

/* Lets go of the temporaries and of what is held. */
void command_release(command *self);
void command_end(command *self);

/* For verbs. What returns bool or a pointer sets `why` on failure. */

/* Zeroed memory that lasts as long as the command. */
void *command_allocate(command *self, size_t count, size_t size);
#define command_array(self, count, type) ((type *)command_allocate(self, count, sizeof(type)))

/* Strings in such memory. */
char *command_copy(command *self, const char *bytes, size_t count);
char *command_format(command *self, const char *format, ...) PRINTF_LIKE(2);

/* Hands a tensor to the temporaries and returns it, borrowed. It is NULL if the library failed. */
wick_tensor *command_own(command *self, wick_tensor *tensor);

/* The same for any other object, which is released with the temporaries. */
void *command_hold(command *self, void *object, void (*release)(void *object));
wick_archive *command_own_archive(command *self, wick_archive *archive);

/* One that holds this tensor, which may be NULL after a failure. */
wick_archive *command_archive_of(command *self, const char *name, wick_tensor *tensor);

/* For symbolic sizes, which last as long as the command. The library passes a NULL on. */
wick_sym_context *command_symbols(command *self);

/* A wick_warn_fn whose context is the command. */
void command_warn(void *context, const char *line);

/* Takes over the library's latest error, and returns false. */
bool command_fail_as_library(command *self);

/* As the client's `send`. */
static inline bool command_send(command *self, message order, reply *answer) {
    return self->client->send(self->client, &order, answer) ||
           (!*self->why.text && problem_set(&self->why, "the client went away"));
}

/* NULL if the verb has no such parameter or output flag. */
argument *command_argument(const command *self, const char *name);

/* Its value; unset if it was not given. */
wick_value command_value(const command *self, const char *name);

word_list command_words(const command *self, const char *name);

/* The first of those, or NULL. */
static inline const char *command_word(const command *self, const char *name) {
    word_list words = command_words(self, name);
    return words.count > 0 ? *words.items : NULL;
}

/* The verb's own arguments that have a value, by name. */
const wick_arg *command_args(command *self, size_t *count);

/* Whether a status is WICK_OK; if not, as command_fail_as_library. */
static inline bool command_check(command *self, wick_status status) {
    return status == WICK_OK || command_fail_as_library(self);
}

static inline bool command_flag(const command *self, const char *name) {
    return command_value(self, name).as.integer != 0;
}

static inline const char *command_string(const command *self, const char *name) {
    return command_value(self, name).as.string;
}

static inline wick_dtype command_dtype(const command *self, const char *name) {
    return (wick_dtype)command_value(self, name).as.integer;
}

/* The dim along which an operand's shards are joined. */
static inline wick_value command_cat(const command *self) {
    return self->shards.cat.kind ? self->shards.cat : WICK_INT(0);
}

/* The last part of a path. */
static inline const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Whether a path or a format matches a pattern as in bash with extglob, in either case. */
static inline bool path_matches(const char *path, const char *pattern) {
    return fnmatch(pattern, path, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static inline registry *command_handles(const command *self) {
    return self->daemon ? self->daemon->handles : NULL;
}

/* input.c. Tensors are returned borrowed, from `temporaries`. */

/* All of stdin, valid until the client's next reply. */
bool command_read_stdin(command *self, size_t limit, const char **data, size_t *size);

/* Fills `piped` with the lines of stdin that are not blank. */
bool command_read_lines(command *self);

wick_tensor *command_read_json(command *self, const char *json, size_t size, wick_load_opts opts);

/* Has the client open a path. Gives a regular file or a folder, or -1 with errno set. A stream is
 * copied if its start suits `opts`. With none, a long one is left unread, as EINPROGRESS. */
int command_open_input(command *self, const char *path, const wick_load_opts *opts);

/* `error` is the errno value of a client that was asked for at most `limit` bytes. */
bool command_fail_to_read(command *self, const char *name, int error, size_t limit);

/* operands.c. */

/* Any tensor operand, or - for the content of stdin. A handle or a literal is one entry with an
 * empty name. The archive is the command's. */
wick_archive *command_open_archive(command *self, const char *word, wick_load_opts opts);

/* loading.c. A path may be FILE:NAME, and FILE may be - for stdin. */

wick_tensor *command_load(command *self, const char *path, wick_load_opts opts);
wick_archive *command_load_archive(command *self, const char *path, wick_load_opts opts);

/* The base with the adapter in a folder merged into it. */
wick_archive *command_load_lora(command *self, const wick_archive *base, const char *folder);

/* By its name alone, since one entry's label could be another's name; -1 if there is none. */
int64_t command_find_entry(const wick_archive *archive, const char *name);

/* Whether the word is a file's path, with or without :NAME. */
bool command_names_file(command *self, const char *word);

/* Whether it has wildcards and names no file. */
bool command_is_pattern(command *self, const char *word);

/* Whether it is stdin or a descriptor, with or without :NAME, and so can be read only once. */
bool command_is_stream(const char *word);

/* The length of FILE, where the word is a file's path or a pattern, with or without :NAME. */
size_t command_file_length(command *self, const char *word);

/* Sets `function`. Given `tensor`, a file that is no function is loaded into that instead. */
bool command_load_function(command *self, const char *path, wick_tensor **tensor,
                           wick_load_opts opts);

/* delivery.c. */

/* A new reference to a handle's object, whose origins become the command's. */
void *command_take_handle(command *self, const handle_kind *kind, const char *word);

/* Prints a new handle, which retains the object. All are made before any is flushed. */
bool command_give_handle(command *self, const handle_kind *kind, void *object);

/* Frees the command's handles but for those in the first `written` bytes of stdout. */
void command_take_back(command *self, size_t written);

/* Frees those that a closed pipe on stdout still held. It writes on the text. */
void command_take_back_unread(command *self, char *unread);

/* output.c. */

/* Sends `out` to the client now. */
bool command_flush(command *self);

/* Results go out as handles, as values or to a file, as the output flags say. */
bool command_give(command *self, wick_tensor *const *results, size_t count);
bool command_give_function(command *self);

/* The tensor is borrowed, or NULL after a failure. */
static inline bool command_give_one(command *self, wick_tensor *result) {
    return result && command_give(self, &result, 1);
}

/* Takes over the list, which is NULL if the library failed. */
bool command_give_list(command *self, wick_list *results);

/* To a file, or printed with their names. */
bool command_give_archive(command *self, const wick_archive *results);

bool command_makes_handles(const command *self);

/* A whole file, put in place as by command_save. */
bool command_save_bytes(command *self, const void *bytes, size_t count, const char *path);

/* As --meta and --tsv say. */
bool command_print(command *self, wick_value tensors);

/* With no tensor, it saves the command's function. */
bool command_save(command *self, wick_tensor *tensor, const char *path, const char *format);
bool command_save_archive(command *self, const wick_archive *archive, const char *path,
                          wick_save_opts opts);
