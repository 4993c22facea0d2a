/* Sorting a command line's words into a verb, flags, parameters and operands. */
#include "command/grammar.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "command/help.h"
#include "command/repeats.h"
#include "command/values.h"

static bool is(const char *word, const char *expected) { return strcmp(word, expected) == 0; }

static bool fail_unknown(const char *name, bool in_group, problem *why) {
    const char *nearest = NULL;
    verb each;
    for (size_t i = 0; verb_at(i, &each); i++) {
        const char *its = in_group ? verb_name_in_group(&each) : each.schema.name;
        if (its && !each.hidden) nearest = wick_nearer_name(name, nearest, its);
    }
    problem_set(why, "unknown %s: " WORD, in_group ? VERB_GROUP " kind" : "op", name);
    if (nearest) return problem_add(why, " (did you mean %s?)", nearest);
    return problem_add(why, " (see torch %s)", in_group ? VERB_GROUP : "ops");
}

bool grammar_find_verb(const char *name, const char *next, verb *found, problem *why) {
    if (strchr(name, ' ') || !verb_find(name, found)) return fail_unknown(name, false, why);
    if (!is(name, VERB_GROUP) || !next || *next == '-') return true;
    return verb_find_in_group(next, found) || fail_unknown(next, true, why);
}

static bool list_arguments(command *self) {
    while (verb_param(&self->verb, self->own_count)) self->own_count++;
    size_t count = self->own_count + verb_output_flag_count(&self->verb);
    self->arguments = command_allocate(self, count, sizeof(argument));
    if (!self->arguments) return false;
    for (size_t i = 0; i < count; i++)
        self->arguments[i].param =
            i < self->own_count ? verb_param(&self->verb, i) : &output_flags[i - self->own_count];
    self->argument_count = count;
    return true;
}

/* -1, -.5 and -inf are numbers, and a lone dash is stdin. */
static bool looks_like_flag(const char *word) {
    wick_value number;
    if (word[0] != '-') return false;
    return word[1] == '-' || (isalpha((unsigned char)word[1]) && !value_as_number(word, &number));
}

bool grammar_spells(const char *word, size_t length, const char *name) {
    for (size_t i = 0; i < length; i++)
        if ((word[i] == '-' ? '_' : word[i]) != name[i]) return false;
    return name[length] == '\0';
}

/* `word` is "--name" or "--name=value". */
static argument *find_flag(command *self, const char *word) {
    size_t dashes = word[1] == '-' ? 2 : 1, length = strcspn(word + dashes, "=");
    for (size_t i = 0; dashes == 2 && i < self->argument_count; i++) {
        const wick_param *param = self->arguments[i].param;
        if (param->role == WICK_OPTION && grammar_spells(word + 2, length, param->name))
            return &self->arguments[i];
    }
    const char *name = command_copy(self, word + dashes, length), *nearest = NULL;
    for (size_t i = 0; i < self->argument_count; i++)
        if (self->arguments[i].param->role == WICK_OPTION)
            nearest = wick_nearer_name(name, nearest, self->arguments[i].param->name);
    nearest = wick_nearer_name(name, wick_nearer_name(name, nearest, "socket"), "help");
    problem_set(&self->why, "unknown flag: %.*s", length < 200 ? (int)(dashes + length) : 200,
                word);
    if (nearest)
        problem_add(&self->why, " (did you mean --%s?)", nearest);
    else
        problem_add(&self->why, " (see torch %s --help)", self->verb.schema.name);
    return NULL;
}

/* Leaves `*word` at the last word that the flag took. */
static bool read_flag(command *self, const char *const **word) {
    argument *flag = find_flag(self, **word);
    if (!flag) return false;
    word_list *values = &flag->words;
    if (!values->items) values->items = command_array(self, self->call->word_count, const char *);
    if (!values->items) return false;
    const char **value = &values->items[values->count];
    const char *equals = strchr(**word, '=');
    if (equals)
        *value = equals + 1;
    else if (flag->param->type == WICK_PARAM_BOOL)
        *value = "true";
    else if ((*word)[1] && strncmp((*word)[1], "--", 2) != 0)
        *value = *++*word;
    else
        return problem_set(&self->why, "--%s needs a value", flag->param->name);
    values->count++;
    return true;
}

static bool asks_for_help(const char *word) { return is(word, "--help") || is(word, "-h"); }

bool grammar_read_words(command *self) {
    const char *name = invocation_name(self->call);
    const char *const *rest = self->call->words + (name ? 1 : 0);
    if (!name || asks_for_help(name)) name = "help";
    if (is(name, "--version")) name = "version";
    if (!grammar_find_verb(name, *rest, &self->verb, &self->why) || !list_arguments(self))
        return false;
    if (verb_name_in_group(&self->verb)) rest++;

    for (const char *const *word = rest; *word && !is(*word, "--"); word++)
        self->wants_help |= asks_for_help(*word);
    if (self->wants_help) return true;

    self->words.items = command_array(self, self->call->word_count, const char *);
    if (!self->words.items) return false;
    bool flags = true;
    for (const char *const *word = rest; *word; word++) {
        if (flags && is(*word, "--"))
            flags = false;
        else if (!flags || !looks_like_flag(*word) ||
                 (self->verb.leads_with_text && self->words.count == 0 && (*word)[1] != '-'))
            self->words.items[self->words.count++] = *word;
        else if (!read_flag(self, &word))
            return false;
    }
    for (size_t i = 0; i < self->argument_count; i++)
        if (!repeats_join(self, &self->arguments[i])) return false;
    return true;
}

static bool add_usage(command *self) {
    text usage = {0};
    help_usage(&usage, &self->verb);
    if (!usage.failed) problem_add(&self->why, " (usage: %s)", usage.data);
    text_free(&usage);
    return false;
}

static bool fail_too_many(command *self) {
    problem_set(&self->why, "too many arguments");
    return add_usage(self);
}

/* Takes them off the end of `words`, or off the start if they lead. */
static bool fill_positionals(command *self, word_list *words) {
    size_t count = 0;
    for (size_t i = 0; i < self->own_count; i++)
        count += self->arguments[i].param->role == WICK_POSITIONAL;
    bool lead = self->verb.leads_with_text;
    size_t first = words->count > count && !lead ? words->count - count : 0, next = first;
    /* A handle where a parameter should be is an operand, and the parameter was left out. */
    for (size_t i = 0; i < self->own_count; i++) {
        argument *slot = &self->arguments[i];
        if (slot->param->role != WICK_POSITIONAL) continue;
        if (next == words->count ||
            (is_handle(words->items[next]) && !param_takes_tensors(slot->param))) {
            problem_set(&self->why, "missing required parameter");
            if (count == 1) problem_add(&self->why, " %s", help_label(slot->param).text);
            return add_usage(self);
        }
        slot->words = (word_list){words->items + next++, 1};
    }
    *words = lead ? (word_list){words->items + next, words->count - next}
                  : (word_list){words->items, first};
    return true;
}

typedef struct arity {
    size_t least;
    bool open_ended;
} arity;

static arity count_slots(const command *self) {
    arity slots = {0};
    for (size_t i = 0; i < self->own_count; i++) {
        const wick_param *param = self->arguments[i].param;
        if (param->role != WICK_OPERAND) continue;
        slots.open_ended |= param->type == WICK_PARAM_TENSORS;
        slots.least += param->type == WICK_PARAM_TENSORS ? (size_t)param->min_count : 1;
    }
    return slots;
}

/* Reads the lines that `given` arguments leave room for. */
static bool read_piped(command *self, arity slots, size_t given, bool asked) {
    bool of_tensors = self->verb.first_operand <= OPERAND_FUNCTION;
    const char *missing = of_tensors ? "missing tensor operand: " : "missing operand: ";
    if (!asked && invocation_on_terminal(self->call, STDIN_FILENO)) {
        problem_set(&self->why, "%spass it as an argument or pipe it in", missing);
        return add_usage(self);
    }
    if (!command_read_lines(self)) return false;
    size_t got = self->piped.count;
    if (given + got == slots.least || (given + got > slots.least && slots.open_ended)) return true;
    if (given + got > slots.least) missing = "";
    if (slots.open_ended)
        return problem_set(&self->why, "%sneeds at least %zu %s%s, got %zu", missing, slots.least,
                           of_tensors ? "tensor" : "module", slots.least == 1 ? "" : "s",
                           given + got);
    bool may_be_data = self->verb.resolves_operands && !*missing && !is_handle(*self->piped.items);
    return problem_set(&self->why, "%sexpected %zu piped handle(s), got %zu%s", missing,
                       slots.least - given, got,
                       may_be_data ? "; for data on stdin, give /dev/stdin as the operand" : "");
}

/* Puts the lines of stdin in place of a dash, or in front if operands are missing. */
static bool complete_operands(command *self, arity slots, word_list *operands) {
    size_t at = 0, dashes = 0;
    for (size_t i = 0; i < operands->count; i++) {
        if (!is(operands->items[i], "-")) continue;
        at = i;
        dashes++;
    }
    size_t given = operands->count - dashes;
    if (dashes > 1) return problem_set(&self->why, "- stands for all of stdin, so give it once");
    if (given > slots.least && !slots.open_ended) return fail_too_many(self);
    if (dashes == 0 && given >= slots.least) return true;
    if (!read_piped(self, slots, given, dashes > 0)) return false;

    const char **all = command_array(self, given + self->piped.count, const char *);
    if (!all) return false;
    size_t count = 0;
    for (size_t i = 0; i < at; i++) all[count++] = operands->items[i];
    for (size_t i = 0; i < self->piped.count; i++) all[count++] = self->piped.items[i];
    for (size_t i = at + dashes; i < operands->count; i++) all[count++] = operands->items[i];
    *operands = (word_list){all, count};
    return true;
}

/* The words after the first are more files. */
static bool check_joining(command *self) {
    if (command_word(self, "cat")) return true;
    problem_set(&self->why, "too many arguments; to join several files, give --cat DIM");
    return add_usage(self);
}

const char *grammar_after_name(const char *word) {
    const char *equals = strchr(word, '=');
    return equals && equals > word ? equals + 1 : NULL;
}

/* Whether it is the - of a flag that takes a tensor, or NAME=-. */
static bool asks_for_line(const command *self, const argument *given, const char *word) {
    if (!param_takes_tensors(given->param)) return false;
    if (given->param->role == WICK_OPTION) return is(word, "-");
    const char *operand = self->verb.names_operands ? grammar_after_name(word) : NULL;
    return operand && is(operand, "-");
}

/* Puts the lines of stdin in place of those dashes. It only counts them if there are no lines. */
static size_t deal_lines(command *self, const char *const *lines) {
    size_t count = 0;
    for (argument *given = self->arguments; given < self->arguments + self->own_count; given++) {
        for (size_t i = 0; i < given->words.count; i++) {
            const char **word = &given->words.items[i];
            if (!asks_for_line(self, given, *word)) continue;
            if (lines && !(*word = command_format(self, "%.*s%s", (int)strlen(*word) - 1, *word,
                                                  lines[count])))
                return 0;
            count++;
        }
    }
    return count;
}

static bool fill_dashes(command *self) {
    size_t dashes = deal_lines(self, NULL);
    if (dashes == 0) return true;
    if (self->piped.items)
        return problem_set(&self->why, "stdin cannot hold both an operand and what - stands for");
    if (!command_read_lines(self)) return false;
    if (self->piped.count == dashes) return deal_lines(self, self->piped.items);
    return problem_set(&self->why, "expected %zu piped handle(s), got %zu", dashes,
                       self->piped.count);
}

bool grammar_fill_slots(command *self) {
    if (self->verb.words) return self->words.count <= self->verb.max_words || fail_too_many(self);
    word_list operands = self->words;
    if (self->verb.joins_files && operands.count > 1) {
        if (!check_joining(self)) return false;
        operands.count = 1;
    }
    arity slots = count_slots(self);
    if (!fill_positionals(self, &operands) || !complete_operands(self, slots, &operands))
        return false;
    const char **next = operands.items;
    for (size_t i = 0; i < self->own_count; i++) {
        argument *slot = &self->arguments[i];
        if (slot->param->role != WICK_OPERAND) continue;
        size_t count = slot->param->type == WICK_PARAM_TENSORS
                           ? (size_t)slot->param->min_count + operands.count - slots.least
                           : 1;
        slot->words = (word_list){next, count};
        next += count;
    }
    return fill_dashes(self);
}
