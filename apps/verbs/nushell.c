/* `torch nu-module`: shells/prelude.nu, then a command for each verb that hands over to it. */
#include <string.h>

#include "command/help.h"
#include "verbs/verbs.h"

static const unsigned char prelude[] = {
#include "prelude.nu.inc"
};

static bool is_json_flag(const wick_param *param) { return strcmp(param->name, "json") == 0; }

/* As `from-stdout` in the prelude takes it. */
static const char *form_of(const verb *subject) {
    if (subject->schema.returns_list) return subject->op ? "several" : "listing";
    if (subject->op || subject->gives_tensors || subject->prints_json) return "results";
    for (size_t i = 0; verb_param(subject, i); i++)
        if (is_json_flag(verb_param(subject, i))) return "report";
    return "text";
}

/* A declared switch cannot tell =false from absent, so one that is on by default is passed on. */
static bool is_declared(const wick_param *param) {
    return param->role == WICK_OPTION &&
           !(param->type == WICK_PARAM_BOOL && param->fallback.as.integer);
}

/* Only a wrapped command takes a negative number and a handle in the same place. It also passes on
 * the flags that it does not declare, such as --requires-grad for --requires_grad. */
static void put_signature(text *out, const verb *subject) {
    text_print(out, "\n# %s\n#\n# ", subject->schema.summary);
    help_usage(out, subject);
    text_print(out, "\nexport def --wrapped \"nutorch %s\" [\n", subject->schema.name);
    const wick_param *param;
    for (size_t i = 0; (param = verb_argument(subject, i)); i++) {
        if (!is_declared(param)) continue;
        text_print(out, "  --%s%s # ", param->name, param->type == WICK_PARAM_BOOL ? "" : ": any");
        help_meaning(out, param);
        text_put(out, "\n");
    }
    text_put(out, "  ...arguments\n]");
}

static void put_command(text *out, const verb *subject) {
    const char *name = subject->schema.name;
    put_signature(out, subject);
    text_print(out, " {\n  invoke '%s' %s $arguments {", name, form_of(subject));
    const wick_param *param;
    for (size_t i = 0; (param = verb_argument(subject, i)); i++) {
        if (!is_declared(param)) continue;
        if (is_json_flag(param))
            text_put(out, " json: true");
        else if (param->type == WICK_PARAM_BOOL)
            text_print(out, " '%s': (switch $%s)", param->name, param->name);
        else
            text_print(out, " '%s': $%s", param->name, param->name);
    }
    text_print(out, " }\n}\nexport alias \"torch %s\" = nutorch %s\n", name, name);
}

static bool run_nu_module(command *self) {
    text_add(&self->out, (const char *)prelude, sizeof prelude);
    verb each;
    for (size_t i = 0; verb_at(i, &each); i++)
        if (!each.hidden) put_command(&self->out, &each);
    return true;
}

const verb verb_nu_module = {
    .schema = {.name = "nu-module",
               .summary = "Print a Nushell module with a command for every op and verb.",
               .details = "Save it as nutorch.nu, and `use nutorch.nu *`. Its commands take and "
                          "give Nushell's own lists, numbers and tables.",
               .example = "torch nu-module | grep -o '\"nutorch sum\"'",
               .example_output = "\"nutorch sum\""},
    .run = run_nu_module,
};
