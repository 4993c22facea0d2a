/* Why a command failed, in one line. */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Shows a user's word in a message. Words can be megabytes long. */
#define WORD "%.200s"

enum { STATUS_DONE = 0, STATUS_NO = 1, STATUS_ERROR = 2 };

typedef struct problem {
    char text[1024]; /* empty until something fails */
} problem;

/* For `return problem_set(...)`: they give false, or NULL. */
bool problem_set(problem *why, const char *format, ...) PRINTF_LIKE(2);
bool problem_add(problem *why, const char *format, ...) PRINTF_LIKE(2);
#define problem_null(...) (problem_set(__VA_ARGS__), NULL)

typedef struct problem_line {
    char text[sizeof(problem) + 64];
} problem_line;

/* "torch NAME: WHY\n", with no control character inside. `name` may be NULL. */
problem_line problem_format(const char *why, const char *name);

/* Writes that line to this process's stderr and returns STATUS_ERROR. */
int problem_report(const char *why, const char *name);
