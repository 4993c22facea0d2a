/* Each thread keeps the code and message of its latest failure. Success leaves them alone. */
#ifndef WICK_ERROR_H
#define WICK_ERROR_H

#include <wick/api.h>

typedef enum wick_status {
    WICK_OK = 0,
    WICK_ERROR_ARGUMENT = 1,    /* unknown, missing, or not a value that the parameter takes */
    WICK_ERROR_DTYPE = 2,       /* the op does not take this dtype */
    WICK_ERROR_SHAPE = 3,       /* sizes that do not fit together */
    WICK_ERROR_INDEX = 4,       /* a dim or an index out of range */
    WICK_ERROR_OVERFLOW = 5,    /* a size or a number too large for its type, or past a limit */
    WICK_ERROR_MEMORY = 6,      /* over the memory budget, or the system has none left */
    WICK_ERROR_IO = 7,          /* a file cannot be read or written, or changed while mapped */
    WICK_ERROR_FORMAT = 8,      /* a file or text is not what it should be */
    WICK_ERROR_UNSUPPORTED = 9, /* not available on this machine or in this build */
    WICK_ERROR_CANCELLED = 10,  /* the progress callback asked to stop */
} wick_status;

WICK_API wick_status wick_error_code(void);

/* One line, never NULL, valid until this thread's next failure. An op's starts with its name:
 * "cat: sizes differ outside dim 0: [2,3] and [2,4]". */
WICK_API const char *wick_error_message(void);

WICK_API void wick_error_clear(void);

#endif
