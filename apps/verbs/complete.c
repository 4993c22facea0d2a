/* `torch complete -- WORD...`: what may stand for the last word, for the scripts in shells/.
 *
 * The first line is `files` if file names will do as well, or else `words`, then a tab and the
 * stem: the start of the word that is settled, such as `--dtype=` or `x.npz:`. Each other line is
 * what may follow the stem, a tab and a description. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "command/grammar.h"
#include "command/values.h"
#include "verbs/verbs.h"

typedef struct completion {
    command *owner;
    word_list before;        /* from the verb on */
    const char *word, *rest; /* all that is being completed, and what follows its stem */
    bool files;
    text candidates;
} completion;

static bool is(const char *word, const char *expected) { return strcmp(word, expected) == 0; }

static bool starts_with(const char *word, const char *start) {
    return strncmp(word, start, strlen(start)) == 0;
}

static bool was_given(const completion *self, const char *word) {
    for (size_t i = 0; i < self->before.count; i++)
        if (is(self->before.items[i], word)) return true;
    return false;
}

/* Whether it fits the word. If so, more of its description may be added to the candidates. */
static bool offer(completion *self, const char *candidate, const char *description) {
    if (!starts_with(candidate, self->rest)) return false;
    text_print(&self->candidates, "\n%s\t%s", candidate, description ? description : "");
    return true;
}

static void offer_each(completion *self, const char *const *choices) {
    for (; choices && *choices; choices++) offer(self, *choices, NULL);
}

static void offer_verbs(completion *self, bool of_group) {
    verb each;
    for (size_t i = 0; verb_at(i, &each); i++) {
        const char *member = verb_name_in_group(&each);
        if (!each.hidden && of_group == (member != NULL))
            offer(self, member ? member : each.schema.name, each.schema.summary);
    }
}

/* In the spelling that was begun: - and _ are the same in a flag's name. */
static void offer_flag(completion *self, const char *name, const char *help) {
    char *flag = command_format(self->owner, "--%s", name);
    for (size_t i = 0; flag && flag[i] && self->rest[i]; i++)
        if (flag[i] == '_' && self->rest[i] == '-') flag[i] = '-';
    if (flag) offer(self, flag, help);
}

static void offer_flags(completion *self, const verb *subject) {
    const wick_param *param;
    for (size_t i = 0; (param = verb_argument(subject, i)); i++)
        if (param->role == WICK_OPTION) offer_flag(self, param->name, param->help);
    offer_flag(self, "socket", "where the daemon listens");
    offer_flag(self, "help", "show usage and an example");
}

static void offer_handle(void *context, const handle_info *info) {
    completion *self = context;
    bool is_tensor = info->kind == &tensor_kind;
    if (offer(self, info->name.text, is_tensor ? NULL : info->kind->noun) && is_tensor)
        text_put_type(&self->candidates, info->object);
}

/* The line's own --socket names a daemon other than the one that would be asked. */
static void offer_handles(completion *self) {
    for (size_t i = 0; i < self->before.count; i++)
        if (starts_with(self->before.items[i], "--socket")) return;
    registry *handles = command_handles(self->owner);
    if (handles) registry_each(handles, offer_handle, self);
}

/* NULL unless the path is a readable file or folder: a pipe would block, or lose its data. */
static wick_archive *open_quietly(const char *path, size_t length) {
    const char *home = starts_with(path, "~/") ? getenv("HOME") : NULL;
    size_t skipped = home ? 1 : 0;
    text full = {0};
    text_print(&full, "%s%.*s", home ? home : "", (int)(length - skipped), path + skipped);
    struct stat status;
    bool plain = !full.failed && stat(full.data, &status) == 0 &&
                 (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
    wick_archive *archive = plain ? wick_archive_open(full.data, NULL) : NULL;
    text_free(&full);
    return archive;
}

/* Whether the word is FILE:NAME. Labels hold no control characters, and do in place of names. */
static bool offer_names(completion *self) {
    if (self->owner->daemon) return false; /* whose folder is not the user's */
    for (size_t length = strlen(self->rest); length-- > 1;) {
        wick_archive *archive = self->rest[length] == ':' ? open_quietly(self->rest, length) : NULL;
        if (!archive) continue;
        self->rest += length + 1;
        for (int64_t i = 0; i < wick_archive_count(archive); i++) {
            const wick_entry *entry = wick_archive_entry(archive, i);
            if (!*entry->label || !offer(self, entry->label, entry->stored_as)) continue;
            text_put(&self->candidates, " ");
            text_put_value(&self->candidates, WICK_INT_ARRAY(entry->shape, entry->ndim));
        }
        wick_archive_free(archive);
        return true;
    }
    return false;
}

static bool param_is_path(const wick_param *param) {
    static const char *const names[] = {"file", "in", "out", "socket"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(param->name, names[i]) == 0) return param->type == WICK_PARAM_STRING;
    return false;
}

static void offer_value(completion *self, const wick_param *param) {
    static const char *const switches[] = {"true", "false", NULL};
    static const char *const formats[] = {"npy",  "npz", "safetensors", "pt", "gguf",
                                          "json", "csv", "tsv",         NULL};
    offer_each(self, param->choices);
    if (param->type == WICK_PARAM_BOOL) offer_each(self, switches);
    if (is(param->name, "format")) offer_each(self, formats);
    if (param->type == WICK_PARAM_DTYPE || is(param->name, "dtype"))
        for (int dtype = WICK_BOOL8; wick_dtype_name((wick_dtype)dtype); dtype++)
            offer(self, wick_dtype_name((wick_dtype)dtype), NULL);
    if (param_takes_tensors(param) || is(param->name, "inputs")) offer_handles(self);
    if (param_takes_tensors(param) || param_is_path(param))
        self->files = !is_handle(self->rest) && !offer_names(self);
}

/* The parameter of "--name" or "--name=value", or NULL. */
static const wick_param *flag_of(const verb *subject, const char *word) {
    static const wick_param socket = {"socket", WICK_OPTION, WICK_PARAM_STRING};
    if (!starts_with(word, "--")) return NULL;
    size_t length = strcspn(word + 2, "=");
    const wick_param *param;
    for (size_t i = 0; (param = verb_argument(subject, i)); i++)
        if (param->role == WICK_OPTION && grammar_spells(word + 2, length, param->name))
            return param;
    return grammar_spells(word + 2, length, socket.name) ? &socket : NULL;
}

/* For a verb that reads its words itself, their usage tells: "status|ttl DURATION", "[OP]". */
static void offer_by_usage(completion *self, const char *usage) {
    if (strstr(usage, "HANDLE")) offer_handles(self);
    if (self->before.count > 1) return;
    if (is(usage, "[OP]")) offer_verbs(self, false);
    for (const char *next = usage; islower((unsigned char)*next); next += *next == '|') {
        const char *action = command_copy(self->owner, next, strcspn(next, "| "));
        if (action) offer(self, action, NULL);
        next += strcspn(next, "|");
    }
}

/* Which slot a word fills depends on those still to come, so every kind of slot is served. */
static void offer_arguments(completion *self, const verb *subject) {
    const char *equals = strchr(self->word, '=');
    if (equals && subject->names_operands) self->rest = equals + 1;
    const wick_param *param, *operand = NULL;
    for (size_t i = 0; (param = verb_param(subject, i)); i++) {
        if (param->role == WICK_OPTION) continue;
        if (!param_takes_tensors(param) && !param_is_path(param))
            offer_value(self, param);
        else if (!operand)
            operand = param;
    }
    if (operand) offer_value(self, operand);
}

static void offer_after_verb(completion *self, const verb *subject) {
    bool flags = !was_given(self, "--");
    const char *previous = self->before.items[self->before.count - 1];
    const wick_param *open = flags && !strchr(previous, '=') ? flag_of(subject, previous) : NULL;
    const char *equals = strchr(self->word, '=');
    if (flags && equals && flag_of(subject, self->word)) {
        self->rest = equals + 1;
        offer_value(self, flag_of(subject, self->word));
    } else if (open && open->type != WICK_PARAM_BOOL) {
        offer_value(self, open);
    } else if (flags && *self->word == '-') {
        offer_flags(self, subject);
    } else if (is(subject->schema.name, VERB_GROUP)) {
        offer_verbs(self, true);
    } else if (subject->words) {
        offer_by_usage(self, subject->words);
    } else {
        offer_arguments(self, subject);
    }
}

static const char *last_word(const command *self) {
    return self->words.count > 0 ? self->words.items[self->words.count - 1] : "";
}

/* A daemon is asked only about what may become a handle, and none is ever started. */
static bool prepare_complete(command *self) {
    const char *word = last_word(self), *equals = strchr(word, '=');
    if (equals) word = equals + 1;
    size_t letters = strspn(word, "abcdefghijklmnopqrstuvwxyz");
    struct stat status;
    char scheme[16] = "";
    if (letters < sizeof scheme) memcpy(scheme, word, letters);
    bool begins_handle = !word[letters] || is(word + letters, ":/") ||
                         (is(word + letters, ":") && stat(scheme, &status) != 0);
    if (self->words.count > 1 && (begins_handle || is_handle(word))) self->verb.need = USES_DAEMON;
    return true;
}

static bool run_complete(command *self) {
    completion work = {self, self->words, last_word(self), last_word(self)};
    work.before.count -= work.before.count > 0;
    verb subject;
    if (work.before.count == 0 && *work.word == '-')
        offer_each(&work, (const char *const[]){"--help", "--version", NULL});
    else if (work.before.count == 0)
        offer_verbs(&work, false);
    else if (grammar_find_verb(work.before.items[0],
                               work.before.count > 1 ? work.before.items[1] : NULL, &subject,
                               &(problem){0}))
        offer_after_verb(&work, &subject);
    /* A line break in the stem would pass for a candidate. */
    if (!strchr(work.word, '\n')) {
        bool files = work.files && !(work.candidates.size > 0 && strchr(work.rest, ':'));
        text_print(&self->out, "%s\t%.*s%s\n", files ? "files" : "words",
                   (int)(work.rest - work.word), work.word,
                   work.candidates.size > 0 ? work.candidates.data : "");
    }
    self->out.failed |= work.candidates.failed;
    text_free(&work.candidates);
    return !*self->why.text;
}

const verb verb_complete = {
    .schema = {.name = "complete",
               .summary = "List what may stand for the last word, for a shell."},
    .words = "-- WORD...",
    .max_words = SIZE_MAX,
    .prepare = prepare_complete,
    .only_looks = true,
    .hidden = true,
    .run = run_complete,
};
