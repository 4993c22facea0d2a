/* Rules as in sed's s command, applied to the names of an archive. */
#include "verbs/renaming.h"

#include <ctype.h>
#include <errno.h>
#include <regex.h>
#include <string.h>

enum { GROUPS = 10, LONGEST_NAME = 1 << 16 };

typedef struct rule {
    regex_t pattern;
    const char *word, *replacement;
    bool has_matched;
} rule;

static void free_rule(void *own) { regfree(&((rule *)own)->pattern); }

/* It ends at the first = that has no backslash. */
static bool read_rule(command *self, const char *word, rule *made) {
    const char *equals = word;
    while (*equals && *equals != '=') equals += 1 + (*equals == '\\' && equals[1]);
    if (!*equals)
        return problem_set(&self->why, "--rename must be REGEX=TEXT, got '" WORD "'", word);
    const char *pattern = command_copy(self, word, (size_t)(equals - word));
    if (!pattern) return false;
    if (strstr(pattern, "\\d"))
        return problem_set(&self->why,
                           "--rename '" WORD "': a POSIX expression has no \\d; write [0-9]", word);
    *made = (rule){.word = word, equals + 1};
    int error = regcomp(&made->pattern, pattern, REG_EXTENDED);
    if (error == REG_ESPACE) return problem_set(&self->why, "out of memory");
    if (error) {
        char cause[128];
        regerror(error, &made->pattern, cause, sizeof cause);
        return problem_set(&self->why, "--rename '" WORD "': %s", word, cause);
    }
    if (!command_hold(self, made, free_rule)) return false;
    for (const char *at = made->replacement; (at = strchr(at, '\\')) && at[1]; at += 2) {
        if (isdigit((unsigned char)at[1]) && (size_t)(at[1] - '0') > made->pattern.re_nsub)
            return problem_set(&self->why, "--rename '" WORD "': there is no group %c", word,
                               at[1]);
    }
    return true;
}

static void put_replacement(text *out, const rule *by, const char *name, const regmatch_t *groups) {
    for (const char *at = by->replacement; *at; at++) {
        bool is_escaped = *at == '\\' && at[1] && ++at;
        const regmatch_t *group =
            is_escaped && isdigit((unsigned char)*at) ? &groups[*at - '0'] : NULL;
        if (!group) text_add(out, at, 1);
        if (group && group->rm_so >= 0)
            text_add(out, name + group->rm_so, (size_t)(group->rm_eo - group->rm_so));
    }
}

/* Every match, as sed's g flag has it. */
static text replace(rule *by, const char *name) {
    text out = {0};
    regmatch_t groups[GROUPS];
    for (regoff_t at = 0, length = (regoff_t)strlen(name), last_end = -1;
         at <= length && out.size < LONGEST_NAME;) {
        *groups = (regmatch_t){at, length};
        errno = 0;
        int status = regexec(&by->pattern, name, GROUPS, groups, REG_STARTEND);
        out.failed |= status && errno == ENOMEM; /* which glibc reports as no match */
        if (status) *groups = (regmatch_t){length, length};
        text_add(&out, name + at, (size_t)(groups->rm_so - at));
        if (status) break;
        by->has_matched = true;
        if (groups->rm_eo > last_end) put_replacement(&out, by, name, groups);
        at = last_end = groups->rm_eo;
        if (groups->rm_so == groups->rm_eo) text_add(&out, name + at, at < length), at++;
    }
    return out;
}

static bool add_renamed(command *self, wick_archive *to, const wick_archive *from, int64_t index,
                        rule *rules, size_t count) {
    const wick_entry *entry = wick_archive_entry(from, index);
    text name = {0};
    text_put(&name, entry->name);
    for (size_t i = 0; *entry->name && i < count && !name.failed; i++) {
        text next = replace(&rules[i], name.data);
        text_free(&name);
        name = next;
    }
    bool ok = !name.failed || problem_set(&self->why, "out of memory");
    if (ok && *entry->name && !*name.data)
        ok = problem_set(&self->why, "--rename leaves '" WORD "' with no name", entry->label);
    if (ok && wick_archive_add_entry(to, name.data, from, index) != WICK_OK)
        ok = problem_set(&self->why, "--rename of '" WORD "': %s", entry->label,
                         wick_error_message());
    text_free(&name);
    return ok;
}

wick_archive *renaming_apply(command *self, wick_archive *archive, bool warns_of_no_match) {
    word_list words = command_words(self, "rename");
    if (!archive || words.count == 0) return archive;
    rule *rules = command_allocate(self, words.count, sizeof *rules);
    for (size_t i = 0; rules && i < words.count; i++)
        if (!read_rule(self, words.items[i], &rules[i])) return NULL;
    wick_archive *renamed =
        rules ? command_own_archive(self, wick_archive_new_like(archive)) : NULL;
    for (int64_t i = 0; renamed && i < wick_archive_count(archive); i++)
        if (!add_renamed(self, renamed, archive, i, rules, words.count)) return NULL;
    for (size_t i = 0; renamed && warns_of_no_match && i < words.count; i++) {
        problem note = {""};
        problem_set(&note, "--rename '" WORD "' matches no name", rules[i].word);
        if (!rules[i].has_matched) command_warn(self, note.text);
    }
    return renamed;
}
