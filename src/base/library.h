/* Libraries that are loaded at first use, so that only the work which needs one pays for it. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

typedef void wk_any_fn(void);

/* Fills `functions` with `count` functions of a library that then stays loaded. The error names
 * the package. */
bool wk_load_functions(const char *library, const char *package, const char *const *names,
                       wk_any_fn **functions, int count);

/* The same unless `loaded` is set, which it then is. Any thread may call it. */
bool wk_load_once(atomic_bool *loaded, const char *library, const char *package,
                  const char *const *names, wk_any_fn **functions, int count);

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member */
#define WK_SYMBOL_MEMBER_(symbol) __typeof__(symbol) *symbol;
#define WK_SYMBOL_TEXT_(symbol) #symbol,
#define WK_SYMBOL_NAME_(symbol) WK_SYMBOL_TEXT_(symbol)

/* Defines `name`, with a typed pointer to each symbol that EACH lists, and `load_name()`. */
#define WK_LIBRARY(name, library, package, EACH)                                           \
    static const char *const name##_names[] = {EACH(WK_SYMBOL_NAME_)};                     \
    static union {                                                                         \
        struct {                                                                           \
            EACH(WK_SYMBOL_MEMBER_)                                                        \
        };                                                                                 \
        wk_any_fn *all[sizeof name##_names / sizeof *name##_names];                        \
    }(name);                                                                               \
    static bool load_##name(void) {                                                        \
        static atomic_bool loaded;                                                         \
        return loaded || wk_load_once(&loaded, library, package, name##_names, (name).all, \
                                      sizeof name##_names / sizeof *name##_names);         \
    }
