#include "gpu/script.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void wk_script_append(wk_script *script, const void *bytes, size_t count) {
    if (!script->failed && script->length + count > script->capacity) {
        script->capacity = 2 * (script->length + count) + 2048;
        char *grown = wk_realloc_array(script->bytes, script->capacity, 1);
        script->failed = !grown;
        if (grown) script->bytes = grown;
    }
    if (script->failed || count == 0) return;
    memcpy(script->bytes + script->length, bytes, count);
    script->length += count;
}

void wk_script_add_line(wk_script *script, const char *format, va_list arguments) {
    wk_script_append(script, (const void *)&format, sizeof format);
    for (const char *at = format; (at = strchr(at, '%')); at += 2) {
        if (at[1] == 'd') {
            wk_script_append(script, &(int){va_arg(arguments, int)}, sizeof(int));
        } else if (at[1] == 'p') {
            wk_script_append(script, (void *)&(void *){va_arg(arguments, void *)}, sizeof(void *));
        } else if (at[1] == 's') {
            const char *text = va_arg(arguments, const char *);
            wk_script_append(script, text, strlen(text) + 1);
        }
    }
}

static const char *take(void *to, const char *from, size_t count) {
    memcpy(to, from, count);
    return from + count;
}

/* Gives where the next line starts. */
static const char *write_line(FILE *out, const char *line) {
    const char *at, *text;
    int number;
    for (line = take((void *)&at, line, sizeof at); *at; at++) {
        if (*at != '%' || *++at == '%') {
            (void)fputc(*at, out);
        } else if (*at == 'd') {
            line = take(&number, line, sizeof number);
            (void)fprintf(out, "%d", number);
        } else {
            text = line;
            line = *at == 'p' ? take((void *)&text, line, sizeof text) : line + strlen(line) + 1;
            (void)fputs(text, out);
        }
    }
    (void)fputc('\n', out);
    return line;
}

char *wk_script_text(const wk_script *script) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (const char *line = script->bytes; out && line < script->bytes + script->length;)
        line = write_line(out, line);
    bool written = out && !ferror(out);
    if (out && fclose(out) == 0 && written && text) return text;
    free(text);
    return wk_fail_null(WICK_ERROR_MEMORY, "out of memory");
}
