/* Composing a failure's line, and making it safe to print. */
#include "protocol/problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool problem_set(problem *why, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(why->text, sizeof why->text, format, values);
    va_end(values);
    return false;
}

bool problem_add(problem *why, const char *format, ...) {
    size_t length = strlen(why->text);
    va_list values;
    va_start(values, format);
    vsnprintf(why->text + length, sizeof why->text - length, format, values);
    va_end(values);
    return false;
}

problem_line problem_format(const char *why, const char *name) {
    problem_line line;
    int length = snprintf(line.text, sizeof line.text, "torch%s%.40s: %.*s\n", name ? " " : "",
                          name ? name : "", (int)sizeof(problem) - 1, why);
    for (int i = 0; i < length - 1; i++)
        if ((unsigned char)line.text[i] < ' ' || line.text[i] == '\177') line.text[i] = '?';
    return line;
}

int problem_report(const char *why, const char *name) {
    fputs(problem_format(why, name).text, stderr);
    return STATUS_ERROR;
}
