/* A scope owns temporaries, so that a chain of ops needs one clean-up. One thread at a time. */
#ifndef WICK_SCOPE_H
#define WICK_SCOPE_H

#include <wick/api.h>

typedef struct wick_scope wick_scope;

WICK_API wick_scope *wick_scope_new(void);

/* Releases all that the scope owns. Accepts NULL. */
WICK_API void wick_scope_free(wick_scope *scope);

/* Hands a result to the scope and returns it, borrowed. On failure it is released at once. */
WICK_API wick_tensor *wick_own(wick_scope *scope, wick_tensor *tensor);
WICK_API wick_list *wick_own_list(wick_scope *scope, wick_list *list);

#endif
